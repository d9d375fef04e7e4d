package dual

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
)

// square is weight times the square of the mean of the values.
type square struct {
	weight exact.Q
	values []form.Sum
}

// population is the formula Σ μ(x)γ(u|x)·values(x,u), plus squares of such means, plus a formula in μ.
// Its variables are μ and then γ by x·actions + u.
type population struct {
	graph   *form.Graph
	values  []form.Sum
	squares []square
	offset  form.Sum
}

// average is the objective of a population formula.
type average struct {
	stateCount, actionCount int
	forms                   *form.Evaluator
	distributions           []span
	variables               []form.Node   // those that the formulas read: μ, or all
	columns                 [][]form.Node // the values, then those of each square
	weights                 []float64     // at most the weight of each square
	isAffine                bool          // the columns are
	offset                  form.Node

	zeros       []form.Form   // enclose 1 minus the sum of each distribution that the formulas read
	tables      [][]form.Form // enclose the columns on enclosedBox
	enclosedBox []exact.Bounds
	box         []exact.Bounds
	middles     []float64
	relaxation

	// Buffers.
	radius      float64 // of the last state's forms, weighted by the rule
	combined    []form.Form
	differences []form.Form // by state and action
	hinges      []hinge
	total, own  form.Form
	atMiddle    []float64 // by state and action, of the last mean
}

// minimise bounds the formula over a box of μ and all rules.
func (p population) minimise(ctx context.Context, muBox []exact.Bounds, search Search) Minimum {
	box := slices.Concat(muBox, slices.Repeat([]exact.Bounds{{Hi: 1}}, len(p.values)))
	a := p.newAverage(box)
	return minimise(ctx, a, box, a.distributions, search)
}

// newAverage returns an objective that may be relaxed on parts of the box.
func (p population) newAverage(box []exact.Bounds) *average {
	g, values, n := p.graph, p.values, len(box)-len(p.values)
	a := &average{stateCount: n, actionCount: len(values) / n, distributions: []span{{0, n}}, isAffine: true, offset: g.ToNode(p.offset)}
	for first := n; first < len(box); first += a.actionCount {
		a.distributions = append(a.distributions, span{first, first + a.actionCount})
	}
	dimension := n
	for i, s := range slices.Concat([]square{{values: values}}, p.squares) {
		a.columns, a.weights = append(a.columns, nil), append(a.weights, s.weight.Bounds().Lo)
		for _, value := range s.values {
			node := g.ToNode(value)
			a.columns[i], a.isAffine = append(a.columns[i], node), a.isAffine && g.IsAffine(node)
			if int(g.LastVariable(node)) >= n {
				dimension = len(box)
			}
		}
	}
	for variable := range dimension {
		a.variables = append(a.variables, form.Node(variable))
	}
	newForms := func(count int) (forms []form.Form) {
		for _, slopes := range floats.NewMatrix(count, dimension) {
			forms = append(forms, form.Form{Slopes: slopes})
		}
		return forms
	}
	a.tables, a.combined = slices.Collect(slices.Chunk(newForms(len(a.columns)*len(values)), len(values))), newForms(len(values))
	a.total, a.own, a.differences = newForms(1)[0], newForms(1)[0], newForms(len(values))
	a.middles, a.reducedCosts, a.sensitivities = make([]float64, len(box)), make([]float64, len(box)), make([]float64, len(box))
	a.forms, a.atMiddle = g.NewEvaluator(), make([]float64, len(values))
	a.forms.EnterBox(a.variables, box)
	a.zeros = newForms(1 + (dimension-n)/a.actionCount)
	for i := range a.zeros {
		a.zeros[i].AddConstant(1, 0)
		for _, variable := range a.variables[a.distributions[i].first:a.distributions[i].end] {
			a.zeros[i].AddScaled(-1, a.forms.Form(variable))
		}
	}
	a.enter(box)
	return a
}

// enter moves to a box. The columns are enclosed again only if they are not affine, and a variable that they read has changed.
func (a *average) enter(box []exact.Bounds) {
	const entryWork = 24
	read := box[:len(a.variables)]
	a.forms.EnterBox(a.variables, read)
	a.box, a.work = box, entryWork*len(a.columns)*len(a.combined)*(len(read)+1)
	for i, r := range box {
		a.middles[i], _ = form.ToMiddle(r)
	}
	if a.enclosedBox != nil && (a.isAffine || slices.Equal(a.enclosedBox, read)) {
		return
	}
	a.enclosedBox = append(a.enclosedBox[:0], read...)
	for i, column := range a.columns {
		for pair, node := range column {
			// Slopes of μ with the mean 0 give the narrowest range on a cube.
			f := &a.tables[i][pair]
			f.Set(1, a.forms.Form(node))
			f.AddScaled(floats.Sum(f.Slopes[:a.stateCount])/float64(a.stateCount), &a.zeros[0])
		}
	}
}

func (a *average) estimate(point []float64) (value float64) {
	a.enter(toBox(point))
	value, _ = form.ToMiddle(a.forms.Bounds(a.offset))
	for i, table := range a.tables {
		mean := 0.0
		for pair := range table {
			if mass := point[pair/a.actionCount] * point[a.stateCount+pair]; mass > 0 {
				mean += float64(mass * (table[pair].Constant + floats.Dot(table[pair].Slopes, point)))
			}
		}
		if i > 0 {
			mean *= a.weights[i] * mean
		}
		value += float64(mean)
	}
	return value
}

// relax replaces each square by a line: w·s² = 2wm·s − w·m² + w·(s − m)², where m is the middle
// of the range of s, and the last term is at least min(w, 0)·radius². What remains is one mean.
func (a *average) relax(box []exact.Bounds) relaxation {
	a.enter(box)
	clear(a.sensitivities)
	for pair := range a.combined {
		a.combined[pair].Set(1, &a.tables[0][pair])
	}
	offset := a.forms.NewForm()
	offset.Set(1, a.forms.Form(a.offset))
	width := form.Tiny
	for _, r := range box[:a.stateCount] {
		width += r.Width()
	}
	for x := range a.stateCount {
		a.sensitivities[x] = 2 * offset.Radius / width
	}
	for i := 1; i < len(a.tables); i++ {
		weight := a.weights[i]
		middle, radius := form.ToMiddle(exact.Bounds{Hi: -a.boundMean(a.tables[i], -1, nil), Lo: a.boundMean(a.tables[i], 1, nil)})
		for pair := range a.combined {
			a.combined[pair].AddScaled(2*weight*middle, &a.tables[i][pair])
		}
		offset.AddConstant(-weight*middle*middle, 0)
		offset.AddConstant(min(weight, 0)*radius*radius, 0)
		a.blameRange(math.Abs(weight) * radius)
	}
	a.lower = a.boundMean(a.combined, 1, &offset)
	a.work += 2 * a.forms.Work // an estimate usually follows
	return a.relaxation
}

// boundMean bounds sign·Σ μ(x)γ(u|x)·q(x,u) from below, through the form a.total, and sets the reduced costs.
// If there is an offset, it adds that to the mean, adds its own loss to the sensitivities, and keeps the deepest hinges exact.
func (a *average) boundMean(q []form.Form, sign float64, offset *form.Form) float64 {
	// A sensitivity is a loss per unit of width, so the radius is divided by the width of the variables that the formulas read.
	const maxExactHinges, radiusWeight = 4, 4
	a.total.Clear()
	a.hinges = a.hinges[:0]
	blame, width := 0.0, form.Tiny
	for _, r := range a.box[:len(a.variables)] {
		width += r.Width()
	}
	if offset != nil {
		a.total.Set(1, offset)
		blame = 1
	}
	for x := range a.stateCount {
		a.boundState(q, x, sign, blame)
		own := a.forms.Range(&a.own)
		a.total.AddProduct(a.forms.Form(form.Node(x)), &a.own, a.box[x], own)
		if blame > 0 {
			a.sensitivities[x] += float64(own.Width() / 4)
			for j, slope := range a.own.Slopes {
				a.sensitivities[j] += float64(a.box[x].Width()/4*math.Abs(slope)) + float64(radiusWeight*a.box[x].Hi*a.radius/width)
			}
		}
	}
	exactCount := 0
	if offset != nil {
		exactCount = min(maxExactHinges, len(a.hinges))
		slices.SortStableFunc(a.hinges, func(g, h hinge) int { return cmp.Compare(h.estimateSecantLoss(), g.estimateSecantLoss()) })
	}
	for _, h := range a.hinges[exactCount:] {
		// For any slope, weight·min(0, d) − slope·d is concave, so it is least at an end of the range of d.
		slope := float64(h.weight * min(1, -h.bounds.Lo/h.bounds.Width()))
		a.total.AddScaled(slope, h.difference)
		a.total.AddConstant(-max(slope*h.bounds.Hi, (h.weight-slope)*-h.bounds.Lo), 0)
	}
	return a.minimiseTotal(a.hinges[:exactCount])
}

// hinge is the concave function weight·min(0, difference), where the difference has both signs within the bounds.
type hinge struct {
	difference *form.Form
	bounds     exact.Bounds
	weight     float64
}

// estimateSecantLoss returns the most that the secant of the hinge loses, up to a factor of 2.
func (h hinge) estimateSecantLoss() float64 { return h.weight * min(h.bounds.Hi, -h.bounds.Lo) }

// minimiseTotal bounds a.total plus the hinges from below. That is the least of the forms in which each
// hinge is either 0 or weight·difference. It sets the reduced costs of μ to those that hold for all of these forms.
func (a *average) minimiseTotal(hinges []hinge) float64 {
	least := math.Inf(1)
	for subset := range 1 << len(hinges) {
		a.own.Set(1, &a.total)
		for i, h := range hinges {
			if subset>>i&1 == 1 {
				a.own.AddScaled(h.weight, h.difference)
			}
		}
		for i, d := range a.distributions[:len(a.zeros)] { // the minimum on the box is then that on its distributions
			slopes := a.own.Slopes[d.first:d.end]
			a.own.AddScaled(slopes[findPivot(a.box[d.first:d.end], slopes)], &a.zeros[i])
		}
		least = min(least, a.forms.Range(&a.own).Lo)
		for x, slope := range a.own.Slopes[:a.stateCount] {
			if subset > 0 { // the number nearest to 0 between the two
				slope = min(max(0, min(slope, a.reducedCosts[x])), max(slope, a.reducedCosts[x]))
			}
			a.reducedCosts[x] = slope
		}
	}
	return least
}

// boundState bounds sign·Σ γ(u|x)·q(x,u) = qₖ + Σ γ(u|x)·dᵤ from below, where dᵤ = qᵤ − qₖ for a pivot action k.
// Each γ(u|x) in [lo, hi] gives γ(u|x)·dᵤ ≥ lo·dᵤ + (hi − lo)·min(0, dᵤ). The affine part goes to a.own. If the sign
// of dᵤ is not known, the last term becomes a hinge. That is not positive, so it takes the largest μ(x) as a factor.
// Each sign·qᵤ is first replaced by its lower edge, so that the radius of qₖ cancels in dᵤ.
func (a *average) boundState(q []form.Form, x int, sign, blame float64) {
	first := x * a.actionCount
	q, atMiddle, rules := q[first:][:a.actionCount], a.atMiddle[first:][:a.actionCount], a.box[a.stateCount+first:][:a.actionCount]
	for u := range q {
		atMiddle[u] = sign * (q[u].Constant + floats.Dot(q[u].Slopes, a.middles))
	}
	pivot := findPivot(rules, atMiddle)
	a.own.Clear()
	a.own.AddLowerEdge(1, sign, &q[pivot])
	a.radius = 0
	for u, rule := range rules {
		input := a.stateCount + first + u
		a.reducedCosts[input], a.radius = 0, a.radius+float64(rule.Hi*q[u].Radius)
		if u == pivot || rule.Hi == 0 {
			continue
		}
		difference := &a.differences[first+u]
		difference.Clear()
		difference.AddLowerEdge(1, sign, &q[u])
		difference.AddLowerEdge(-1, sign, &q[pivot])
		d, p := a.forms.Range(difference), rule.Lo
		switch {
		case d.Lo >= 0:
			a.reducedCosts[input] = a.box[x].Lo * d.Lo / form.Up
		case d.Hi <= 0:
			a.reducedCosts[input], p = a.box[x].Lo*d.Hi/form.Up, rule.Hi
		default:
			a.hinges = append(a.hinges, hinge{difference, d, float64(a.box[x].Hi*rule.Width()*form.Up) + form.Tiny})
			a.sensitivities[input] += float64(blame * a.box[x].Hi * min(d.Hi, -d.Lo) / 4)
		}
		if p != 0 {
			a.own.AddScaled(p, difference)
		}
	}
}

// findPivot returns the last entry of a distribution in the box that gets mass when the cheapest are filled first.
func findPivot(box []exact.Bounds, costs []float64) (pivot int) {
	pivot = floats.ArgMax(costs)
	for j, candidate := range costs {
		if candidate >= costs[pivot] {
			continue
		}
		mass := 0.0
		for i, r := range box {
			if costs[i] <= candidate {
				mass += r.Hi
			} else {
				mass += r.Lo
			}
		}
		if mass >= 1 {
			pivot = j
		}
	}
	return pivot
}

// blameRange adds to the sensitivities how much each input widened the range of the last mean.
func (a *average) blameRange(factor float64) {
	slopes := a.total.Slopes[:a.stateCount]
	centre := float64((slices.Min(slopes) + slices.Max(slopes)) / 2)
	for x, slope := range slopes {
		a.sensitivities[x] += float64(factor * math.Abs(slope-centre))
		atMiddle, first := a.atMiddle[x*a.actionCount:][:a.actionCount], a.stateCount+x*a.actionCount
		base := atMiddle[findPivot(a.box[first:][:a.actionCount], atMiddle)]
		for u, value := range atMiddle {
			a.sensitivities[first+u] += float64(factor * a.box[x].Hi * math.Abs(value-base))
		}
	}
}
