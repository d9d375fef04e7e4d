package limit

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
)

// dynamics moves balls under a model.
type dynamics struct {
	*ref.Model
	table     *form.Table
	forms     *form.Evaluator
	discount  exact.Bounds
	ranges    []exact.Bounds // of the cost of every plan, by time; one if the horizon is infinite
	overflows bool           // the costs are too large for floats
}

func newDynamics(m *ref.Model) *dynamics {
	const maxCost = 0x1p200
	table := form.Compile(m)
	d := &dynamics{Model: m, table: table, forms: table.NewEvaluator(), discount: m.Discount.Bounds()}
	d.forms.EnterBall(floats.FromRationals(ref.Dirac(table.States, 0)), 1)
	encloseAll := func(nodes []form.Node) exact.Bounds {
		hull := d.forms.Bounds(nodes[0])
		for _, node := range nodes {
			hull = hull.Hull(d.forms.Bounds(node))
		}
		return hull
	}
	costs, terminal := encloseAll(table.Cost), encloseAll(table.Terminal)
	d.ranges = make([]exact.Bounds, m.Horizon+1)
	d.ranges[m.Horizon] = terminal
	if m.Horizon == 0 {
		d.ranges[0] = costs.Div(exact.One.Sub(m.Discount).Bounds())
	}
	for t := m.Horizon - 1; t >= 0; t-- {
		d.ranges[t] = costs.Add(d.discount.Mul(d.ranges[t+1]))
	}
	all := d.ranges[0].Hull(costs).Hull(terminal)
	d.overflows = !(max(-all.Lo, all.Hi) < maxCost)
	return d
}

func (d *dynamics) hasJumps() bool { return len(d.table.Tests) > 0 }

// countStepsLeft returns the steps that remain at time t.
func (d *dynamics) countStepsLeft(t int) int {
	if d.Horizon == 0 {
		return math.MaxInt
	}
	return max(0, d.Horizon-t)
}

// encloseMean encloses Σ μ(x)γ(u|x)·f(x,u,μ) on the current ball, where f(x,u,·) is nodeOf(x·actions + u).
func (d *dynamics) encloseMean(rule ref.Rule, nodeOf func(pair int) form.Node) *form.Form {
	sum, own := d.forms.NewForm(), d.forms.NewForm()
	for x, probabilities := range rule {
		own.Clear()
		for u, probability := range probabilities {
			if !probability.IsZero() {
				own.AddScaled(probability.Float(), d.forms.Form(nodeOf(x*len(probabilities)+u)))
			}
		}
		sum.AddProduct(d.forms.Form(form.Node(x)), &own, d.forms.Bounds(form.Node(x)), d.forms.Range(&own))
	}
	return &sum
}

// stepWithHistory encloses the cost k and the image F on a ball. Each entry of F is an affine
// form, so F(μ) is its value at the centre, plus a linear map of the offset, plus a remainder.
func (d *dynamics) stepWithHistory(b ball, rule ref.Rule) (exact.Bounds, ball) {
	d.forms.EnterBall(b.centre, b.radius)
	jacobian, image, remainder := make(linearMap, len(rule)-1), make([]float64, len(rule)-1), 0.0
	for y := range jacobian {
		f := d.encloseMean(rule, func(pair int) form.Node { return d.table.Kernel[pair][y+1] })
		jacobian[y], image[y], remainder = slices.Clone(f.Slopes), f.Constant+floats.Dot(f.Slopes, b.centre), remainder+f.BoundRounding()
	}
	cost := d.encloseMean(rule, func(pair int) form.Node { return d.table.Cost[pair] })
	return d.forms.Range(cost), mapBall(b, jacobian, newBall(image, remainder))
}

// step is stepWithHistory, but it drops a history that has contracted or says nothing.
func (d *dynamics) step(b ball, rule ref.Rule) (exact.Bounds, ball) {
	const contractedNorm = 0.5
	cost, next := d.stepWithHistory(b, rule)
	if next.history.product.boundNorm() <= contractedNorm || !(next.history.remainderSize < 1) {
		next.history = nil
	}
	return cost, next
}

func (d *dynamics) encloseTerminalCost(b ball) exact.Bounds {
	d.forms.EnterBall(b.centre, b.radius)
	return d.forms.Range(d.encloseMean(slices.Repeat(ref.Rule{{exact.One}}, len(b.centre)), func(x int) form.Node { return d.table.Terminal[x] }))
}

// invariantSet is a ball for each step of a turn, which hold a flow turn after turn, with the cost on each.
type invariantSet struct {
	balls []ball
	costs []exact.Bounds
}

// findInvariantSet looks for balls that hold the flow from b at time t for the given number of
// turns, which may be infinite. The plan must repeat with the period from t on. One turn is a
// whole number of periods. A set is accepted if the flow stays within the radius on which it was enclosed.
func (d *dynamics) findInvariantSet(b ball, plan ref.Plan, t, period int, turns float64) (invariantSet, bool) {
	const maxAttempts, maxTurnSteps, radiusGrowth = 5, 256, 1.25
	radius := b.radius
	for range maxAttempts {
		var set invariantSet
		at, reach := b.withRadius(radius), 1.0
		for reach == 1 && (set.balls == nil || len(set.balls) < maxTurnSteps && at.radius < 1) {
			for i := range period {
				cost, next := d.stepWithHistory(at, plan.At(t+i))
				set.balls, set.costs, at = append(set.balls, at), append(set.costs, cost), next
			}
			drift := at.history.remainderSize + floats.TV(at.centre, b.centre)
			reach = boundIterates(b.radius, at.history.product.boundNorm(), drift, turns)
		}
		if reach <= radius {
			return set, true
		}
		radius = min(1, radiusGrowth*reach)
	}
	return invariantSet{}, false
}

// boundIterates bounds the distances r₀ = first and rᵢ₊₁ ≤ factor·rᵢ + drift, for i up to count. It is at most 1.
func boundIterates(first, factor, drift, count float64) float64 {
	const maxGrowth = 0.5
	bound := 1.0
	if factor < 1 { // they never pass the fixed point
		bound = roundRadiusUp(max(first, drift/(1-factor)))
	}
	// rᵢ ≤ (first + n·drift)·(1 + g)ⁿ, and (1 + g)ⁿ ≤ 1/(1 − n·g) by Bernoulli's inequality.
	if growth := float64(count * max(factor-1, 0)); growth < maxGrowth {
		bound = min(bound, roundRadiusUp((first+float64(count*drift))/(1-growth)))
	}
	return bound
}
