// Package dual proves lower bounds on the optimum of an indexed model by duality.
// For any bounded functions W_t, and residuals ρ_t ≤ k + βW_{t+1}(F) − W_t(μ) at all
// reachable μ and all rules, the sum telescopes: every plan costs at least W_0(μ_0) + Σ βᵗρ_t.
//
// Its arguments are proposals, which affect only how high a bound is. The bounds hold for every
// plan along whose flow the model is defined and its rows are distributions. −∞ or NaN is no bound.
package dual

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
)

// Problem is a model whose terminal cost is raised by Weight·‖μ_H − Target‖, in total variation.
type Problem struct {
	Model  *indexed.Model
	Target ref.Law // nil if there is no penalty
	Weight float64 // finite and not negative
}

var arithmetic indexed.Bounds

// affine is the function offset + slopes·μ, which lies below the optimum from some time on.
type affine struct {
	offset float64
	slopes []float64 // finite and not negative
}

// newAffine returns an affine function below offset + Σ joint(x,u)·coefficients(x,u), for every rule.
func newAffine(offset exact.Bounds, coefficients []exact.Bounds, actionCount int) affine {
	slopes := slices.Repeat([]float64{math.Inf(1)}, len(coefficients)/actionCount)
	for pair, coefficient := range coefficients {
		slopes[pair/actionCount] = min(slopes[pair/actionCount], coefficient.Lo)
	}
	if !(form.Magnitude(slopes) < form.Huge) {
		return affine{math.Inf(-1), make([]float64, len(slopes))}
	}
	least := slices.Min(slopes)
	for x, slope := range slopes {
		slopes[x] = arithmetic.Add(form.Point(slope), form.Point(-least)).Lo
	}
	return affine{offset.Add(form.Point(least)).Lo, slopes}
}

// boundAt bounds the function at μ from below.
func (w affine) boundAt(mu ref.Law) float64 {
	sum := form.Point(w.offset)
	for x, mass := range mu {
		sum = sum.Add(mass.Bounds().Mul(form.Point(w.slopes[x])))
	}
	return sum.Lo
}

// BoundByRanges lets each agent meet the distribution that suits it best, over a finite
// horizon: it takes the least value of each cost and of each probability.
func (p Problem) BoundByRanges() float64 {
	m, unitRange := p.Model, []exact.Bounds{{Hi: 1}}
	evaluator, discount := indexed.NewEvaluator(m, arithmetic), arithmetic.FromRational(m.Discount)
	at := indexed.Point[exact.Bounds]{Mu: slices.Repeat(unitRange, len(m.States)), Joint: slices.Repeat(unitRange, len(m.Cost))}
	terminal, err := evaluator.Terminal(at)
	if err != nil {
		return math.Inf(-1)
	}
	w := newAffine(exact.Bounds{}, terminal, 1)
	for at.Time = m.Horizon - 1; at.Time >= 0; at.Time-- {
		costs, err := evaluator.Costs(at)
		if err != nil {
			return math.Inf(-1)
		}
		coefficients := slices.Clone(costs)
		// The slopes are not negative, so rows that have no enclosure may be left out.
		rows, err := evaluator.Rows(at)
		for pair := 0; err == nil && pair < len(coefficients); pair++ {
			next, probabilities := rows.Row(pair)
			for i, y := range next {
				coefficients[pair] = coefficients[pair].Add(discount.Mul(form.Point(max(0, probabilities[i].Lo)).Mul(form.Point(w.slopes[y]))))
			}
		}
		w = newAffine(discount.Mul(form.Point(w.offset)), coefficients, len(m.Actions))
	}
	return w.boundAt(m.Start)
}

// BoundByTangents is the bound with affine W over a finite horizon, which touch at the joint distribution of each
// time and then μ_H. The prices are a subgradient of the penalty there. It reaches the optimum if the problem is
// convex in the joint distributions and they are optimal. The search's tolerance and work are for all times together.
func (p Problem) BoundByTangents(ctx context.Context, joints [][]float64, prices []float64, search Search) (lower float64, work int) {
	m, discount := p.Model, arithmetic.FromRational(p.Model.Discount)
	w, tolerances := affine{}, []float64{search.Tolerance / float64(m.Horizon+1)}
	for t := range m.Horizon {
		tolerances = append(tolerances, min(tolerances[t]/discount.Hi, form.Huge))
	}
	for t := m.Horizon; t >= 0; t-- {
		if ctx.Err() != nil {
			return math.Inf(-1), work
		}
		h, offset := newHamiltonian(m, t, w), discount.Mul(form.Point(w.offset))
		if t == m.Horizon {
			offset = offset.Add(p.addPenalty(h.coefficients, prices))
		}
		parts := separate(h.Graph, h.nonlinear)
		forms := h.NewEvaluator()
		for i, part := range parts {
			own := Search{Tolerance: tolerances[t] / float64(len(parts)), MaxWork: (search.MaxWork - work) / ((t+1)*len(parts) - i)}
			part.forms = forms
			minimum := h.linearise(ctx, part, joints[t], own)
			offset, work = offset.Add(form.Point(minimum.Lower)), work+minimum.Work
		}
		w = newAffine(offset, h.coefficients, h.ActionCount)
	}
	return w.boundAt(m.Start), work
}

// addPenalty uses Weight·‖μ − Target‖ ≥ φ·(μ − Target) for |φ| ≤ Weight/2. It adds φ to the coefficients, and returns −φ·Target.
func (p Problem) addPenalty(coefficients []exact.Bounds, prices []float64) (offset exact.Bounds) {
	limit := arithmetic.Mul(form.Point(p.Weight), form.Point(0.5)).Lo
	for x, mass := range p.Target {
		price := form.Point(min(max(prices[x], -limit), limit))
		coefficients[x], offset = coefficients[x].Add(price), offset.Sub(price.Mul(mass.Bounds()))
	}
	return offset
}

// hamiltonian is k + β·slopes·F, written as coefficients·joint + nonlinear(joint). The variables are the joint distribution.
type hamiltonian struct {
	*form.Stage
	coefficients []exact.Bounds
	nonlinear    form.Sum
	masses       ref.Law // μ, if it is known
}

func newHamiltonian(m *indexed.Model, t int, w affine) *hamiltonian {
	actionCount := form.CountActions(m, t)
	pairCount := len(m.States) * actionCount
	h := &hamiltonian{coefficients: make([]exact.Bounds, pairCount)}
	h.Stage = form.NewStage(m, t, form.NewGraph(pairCount), bindToJoint(len(m.States), actionCount, form.FromNode))
	if t == 0 {
		h.masses = m.Start
	}
	// Σ joint(x,u)·Σ α(x,u,φ)·φ = Σ φ·(Σ α(x,u,φ)·joint(x,u)), over the nodes φ of the entries.
	discount, weights := arithmetic.FromRational(m.Discount), map[form.Node][]form.Term{}
	for pair, cost := range h.Costs {
		parts, future := []form.Sum{cost}, exact.Bounds{}
		for _, entry := range h.Rows[pair] {
			future = arithmetic.Add(future, arithmetic.Mul(arithmetic.FromRational(entry.Probability.Constant), form.Point(w.slopes[entry.Next])))
			if !entry.Probability.IsConstant() {
				parts = append(parts, form.Sum{Terms: entry.Probability.Terms}.Scale(m.Discount.Mul(exact.FromFloat(w.slopes[entry.Next]))))
			}
		}
		h.coefficients[pair] = arithmetic.FromRational(cost.Constant).Add(discount.Mul(future))
		for _, term := range h.GroupVariables(form.Add(parts...)).Terms {
			weights[term.Node] = append(weights[term.Node], form.Term{Node: form.Node(pair), Coefficient: term.Coefficient})
		}
	}
	var products []form.Sum
	for _, node := range slices.Sorted(maps.Keys(weights)) {
		weight := form.Sum{Terms: weights[node]}
		first := weight.Terms[0].Coefficient
		if len(weight.Terms) == pairCount && !slices.ContainsFunc(weight.Terms, func(term form.Term) bool { return !term.Coefficient.Equal(first) }) {
			weight = form.Sum{Constant: first} // the joint distribution sums to 1
		}
		products = append(products, h.Mul(weight, form.FromNode(node)))
	}
	h.nonlinear = form.Add(products...)
	return h
}

// bindToJoint writes mu, nu and joint as sums of the given formulas of the joint distribution.
func bindToJoint(stateCount, actionCount int, jointAt func(pair int) form.Sum) form.Binding {
	return func(op indexed.Op, index int) form.Sum {
		first, count, stride := index, 1, 1
		if op == indexed.OpMu {
			first, count = index*actionCount, actionCount
		}
		if op == indexed.OpNu {
			count, stride = stateCount, actionCount
		}
		parts := make([]form.Sum, count)
		for i := range parts {
			parts[i] = jointAt(first + i*stride)
		}
		return form.Add(parts...)
	}
}

// linearise bounds one part G(z) of the nonlinear term by y·z + min(G − y·z), where z are
// its features and y its gradient at the joint distribution. It adds y·z to the coefficients.
func (h *hamiltonian) linearise(ctx context.Context, g *part, joint []float64, search Search) Minimum {
	const minMass = 0x1p-100 // the slope of z·log z is infinite at 0
	box, point := make([]exact.Bounds, len(g.features)), make([]float64, len(g.features))
	for j, feature := range g.features {
		box[j] = h.encloseFeature(h.Feature(feature))
		for _, term := range h.Feature(feature) {
			point[j] += float64(term.Coefficient.Float() * max(joint[term.Node], minMass))
		}
		point[j] = min(max(point[j], box[j].Lo), box[j].Hi)
	}
	g.tilt = slices.Clone(g.relax(toBox(point)).reducedCosts)
	for j, slope := range g.tilt {
		for _, term := range h.Feature(g.features[j]) {
			h.coefficients[term.Node] = h.coefficients[term.Node].Add(form.Point(slope).Mul(arithmetic.FromRational(term.Coefficient)))
		}
	}
	search.Hint = point
	return minimise(ctx, g, box, nil, search)
}

// encloseFeature encloses a linear form on all joint distributions, or on those with the known masses.
func (h *hamiltonian) encloseFeature(terms []form.Term) (sum exact.Bounds) {
	// The form is a mean of its coefficients over each block of variables. Those that it omits are 0.
	masses, blockSize := ref.Law{exact.One}, len(h.coefficients)
	if h.masses != nil {
		masses, blockSize = h.masses, h.ActionCount
	}
	for len(terms) > 0 {
		block, count, hull := int(terms[0].Node)/blockSize, 0, arithmetic.FromRational(terms[0].Coefficient)
		for ; count < len(terms) && int(terms[count].Node)/blockSize == block; count++ {
			hull = hull.Hull(arithmetic.FromRational(terms[count].Coefficient))
		}
		if count < blockSize {
			hull = hull.Hull(exact.Bounds{})
		}
		sum, terms = arithmetic.Add(sum, arithmetic.Mul(arithmetic.FromRational(masses[block]), hull)), terms[count:]
	}
	return sum
}
