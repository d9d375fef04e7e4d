package dual

import (
	"context"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
)

// Quadratic is W(μ) = Slopes·d + Σ Curvatures[i]·(Axes[i]·d)², where d = μ − Centre.
type Quadratic struct {
	Centre, Slopes, Curvatures []float64
	Axes                       [][]float64
}

// Verifier proves the bound with a quadratic W for each layer. A layer is one time, up to the
// horizon. If that is infinite, the last layer stands for all times from its own on.
// Its formulas are in the variables μ and then γ(·|x) for each state x.
type Verifier struct {
	Problem
	// Boxes enclose the reachable μ of each layer.
	Boxes [][]exact.Bounds
	// Work is that of finding the boxes, as in Search.
	Work int
}

// NewVerifier returns a verifier with the layers 0 … lastLayer, which must be the horizon if that is finite.
// With an infinite horizon the model must not depend on the time.
func (p Problem) NewVerifier(ctx context.Context, lastLayer int) *Verifier {
	v := &Verifier{Problem: p, Boxes: make([][]exact.Bounds, lastLayer+1)}
	for _, mass := range p.Model.Start {
		v.Boxes[0] = append(v.Boxes[0], arithmetic.FromRational(mass))
	}
	for t := range lastLayer {
		v.Boxes[t+1] = v.encloseImage(ctx, t, v.Boxes[t])
	}
	if p.Model.Horizon == 0 {
		v.Boxes[lastLayer] = v.findInvariantBox(ctx, v.Boxes[lastLayer])
	}
	return v
}

// findInvariantBox returns a box that holds the first one and its own image. It grows the box until that
// is so, as it is of the whole simplex. Any part of such a box that holds the box's image is invariant too.
func (v *Verifier) findInvariantBox(ctx context.Context, first []exact.Bounds) []exact.Bounds {
	const firstMargin, marginGrowth, shrinkCount = 0x1p-7, 1.5, 6
	box := slices.Clone(first)
	for margin, hasGrown := firstMargin, true; hasGrown; margin *= marginGrowth {
		hasGrown = false
		for y, image := range v.encloseImage(ctx, 0, box) {
			if image.Lo < box[y].Lo {
				box[y].Lo, hasGrown = max(0, image.Lo-margin), true
			}
			if image.Hi > box[y].Hi {
				box[y].Hi, hasGrown = min(1, image.Hi+margin), true
			}
		}
	}
	for range shrinkCount {
		for y, image := range v.encloseImage(ctx, 0, box) {
			box[y] = exact.Bounds{Lo: max(box[y].Lo, image.Lo), Hi: min(box[y].Hi, image.Hi)}.Hull(first[y])
		}
	}
	return box
}

// encloseImage encloses F(μ,γ) at time t, for all μ in the box and all rules γ.
func (v *Verifier) encloseImage(ctx context.Context, t int, box []exact.Bounds) []exact.Bounds {
	const tolerance, workPerVertex = 0x1p-9, 30_000
	s, image := v.newStage(t), make([]exact.Bounds, len(box))
	boundMass := func(y, sign int) float64 {
		direction := make([]exact.Q, len(box))
		direction[y] = exact.Int(sign)
		minimum := population{graph: s.Graph, values: projectRows(s, direction)}.minimise(ctx, box, Search{Tolerance: tolerance, MaxWork: workPerVertex << len(box)})
		v.Work += minimum.Work
		return minimum.Lower
	}
	for y := range image {
		image[y].Hi = min(1, max(0, -boundMass(y, -1)))
		image[y].Lo = min(image[y].Hi, max(0, boundMass(y, 1)))
	}
	return image
}

// Bound returns a lower bound on the optimum, from the W of each layer; that of layer 0 is taken as 0.
// It also returns the search for each layer's least residual.
func (v *Verifier) Bound(ctx context.Context, functions []Quadratic, searches []Search) (float64, []Minimum) {
	m, last := v.Model, len(v.Boxes)-1
	minima, sum := make([]Minimum, last+1), exact.Bounds{}
	for t := last; t >= 0; t-- {
		minima[t] = v.minimiseResidual(ctx, t, functions[t], functions[min(t+1, last)], searches[t])
		sum = form.Point(minima[t].Lower).Add(m.Discount.Bounds().Mul(sum))
		if t == last && m.Horizon == 0 {
			sum = sum.Div(exact.One.Sub(m.Discount).Bounds())
		}
	}
	return sum.Lo, minima
}

// minimiseResidual bounds k + βW′(F) − W(μ). At the horizon, the terminal cost with the penalty stands for k + βW′(F).
func (v *Verifier) minimiseResidual(ctx context.Context, t int, w, next Quadratic, search Search) Minimum {
	s := v.newStage(t)
	p := population{graph: s.Graph, values: s.Costs}
	if t > 0 {
		p.offset = form.Sum{}.Sub(w.toOffset(w.Slopes))
		for i, curvature := range w.Curvatures {
			offset := w.toOffset(w.Axes[i])
			p.offset = p.offset.Sub(s.Mul(offset, offset).Scale(toRational(curvature)))
		}
	}
	if discount := v.Model.Discount; v.Model.Horizon == 0 || t < v.Model.Horizon {
		for pair, value := range next.project(s, next.Slopes) {
			p.values[pair] = form.Add(p.values[pair], value.Scale(discount))
		}
		for i, curvature := range next.Curvatures {
			p.squares = append(p.squares, square{discount.Mul(toRational(curvature)), next.project(s, next.Axes[i])})
		}
	} else {
		for x, mass := range v.Target {
			p.offset = form.Add(p.offset, s.Abs(form.FromNode(x).Sub(form.Sum{Constant: mass})).Scale(exact.FromFloat(v.Weight).Mul(exact.Half)))
		}
	}
	return p.minimise(ctx, v.Boxes[t], search)
}

// toRational converts a proposed number. One that is too large, or NaN, becomes 0.
func toRational(value float64) exact.Q {
	if math.Abs(value) < form.Huge {
		return exact.FromFloat(value)
	}
	return exact.Zero
}

// toOffset returns vector·(μ − Centre).
func (w Quadratic) toOffset(vector []float64) (sum form.Sum) {
	for x, entry := range vector {
		sum = form.Add(sum, form.FromNode(x).Sub(form.Sum{Constant: toRational(w.Centre[x])}).Scale(toRational(entry)))
	}
	return sum
}

// project returns a formula for each state and action, whose mean is vector·(F − Centre).
func (w Quadratic) project(s *form.Stage, vector []float64) []form.Sum {
	direction, atOrigin := make([]exact.Q, len(vector)), w.toOffset(vector).Constant
	for y, entry := range vector {
		direction[y] = toRational(entry).Add(atOrigin) // F sums to 1
	}
	return projectRows(s, direction)
}

func (v *Verifier) newStage(t int) *form.Stage {
	stateCount, actionCount := len(v.Model.States), form.CountActions(v.Model, t)
	g := form.NewGraph(stateCount + stateCount*actionCount)
	bind := bindToJoint(stateCount, actionCount, func(pair int) form.Sum {
		return g.Mul(form.FromNode(pair/actionCount), form.FromNode(stateCount+pair))
	})
	return form.NewStage(v.Model, t, g, func(op indexed.Op, index int) form.Sum {
		if op == indexed.OpMu {
			return form.FromNode(index)
		}
		return bind(op, index)
	})
}

// projectRows returns direction·T(·|x,u) for each state and action. Its mean is direction·F.
func projectRows(s *form.Stage, direction []exact.Q) []form.Sum {
	values := make([]form.Sum, len(s.Rows))
	for pair, row := range s.Rows {
		for _, entry := range row {
			values[pair] = form.Add(values[pair], entry.Probability.Scale(direction[entry.Next]))
		}
	}
	return values
}
