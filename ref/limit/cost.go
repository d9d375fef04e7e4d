// Package limit encloses costs and optimal values for an infinite population.
// docs/dev/limit.md says why the enclosures hold.
package limit

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

const (
	// How long the numbers of an exact flow may grow: usually, while rules are chosen near jumps, and at most.
	shortBits, jumpBits, longBits = 96, 384, 3000

	shortHorizon = 6            // costs up to here are exact, unless longBits is passed
	maxSteps     = 1 << 17      // of a flow with an infinite horizon
	settledGap   = 4 * form.Eps // a flow that returns this near has converged as far as floats can
)

// PlanCost encloses the cost of following a plan from start. It is exact for an
// MDP (see AsMDP), over a short horizon, and when the flow repeats exactly.
// Otherwise it targets the width, and can miss it where the flow amplifies rounding
// or approaches a jump. For the cost of a policy, pass rewrite.CloseLoop(m, policy).
func PlanCost(m *ref.Model, start ref.Law, plan ref.Plan, width exact.Q) exact.Interval {
	if l := asLinear(m); l != nil && len(plan.First)+len(plan.Cycle) <= maxExactSteps {
		return exact.Point(exact.Dot(start, l.planValue(plan)))
	}
	return newDynamics(m).planCost(0, start, plan, width.Float())
}

// Flow encloses each mass of μ₀ … μ_steps under a plan.
func Flow(m *ref.Model, start ref.Law, plan ref.Plan, steps int) [][]exact.Interval {
	d, maxBits := newDynamics(m), shortBits
	if d.hasJumps() { // a flow can land exactly on a threshold
		maxBits = longBits
	}
	path := d.followExactly(start, plan, steps, maxBits).extend(steps)
	flow, b := make([][]exact.Interval, steps+1), encloseLaw(path.last())
	for t := range flow {
		var law ref.Law
		var radius exact.Q
		if t < len(path.laws) {
			law = path.laws[t]
		} else {
			_, b = d.step(b, plan.At(t-1))
			law, radius = b.centreLaw(), exact.FromFloat(b.radius)
		}
		for _, mass := range law {
			flow[t] = append(flow[t], exact.Point(mass).Widen(radius).Meet(exact.Interval{Hi: exact.One}))
		}
	}
	return flow
}

// path is the exact beginning of a flow.
type path struct {
	laws   []ref.Law
	costs  []exact.Q // one fewer than laws
	period int       // if positive, the last law and the plan from there on are those of so many steps earlier
}

func (p path) last() ref.Law { return p.laws[len(p.costs)] }

func countBits(mu ref.Law) (longest int) {
	for _, mass := range mu {
		longest = max(longest, mass.Bits())
	}
	return longest
}

// followExactly follows the plan until the flow repeats, or the steps or the bits run out.
func (d *dynamics) followExactly(start ref.Law, plan ref.Plan, steps, maxBits int) path {
	p := path{laws: []ref.Law{start}}
	for t := 0; t < min(steps, maxExactSteps) && p.period == 0 && (t == 0 || countBits(p.last()) <= maxBits); t++ {
		cost, next := d.At(p.last()).Step(p.last(), plan.At(t))
		p.laws, p.costs = append(p.laws, next), append(p.costs, cost)
		for period := len(plan.Cycle); t+1-period >= len(plan.First) && p.period == 0; period += len(plan.Cycle) {
			if p.laws[t+1-period].Equal(next) {
				p.period = period
			}
		}
	}
	return p
}

// extend continues a path to the given number of steps, if it repeats.
func (p path) extend(steps int) path {
	for t := len(p.costs); p.period > 0 && t < steps; t++ {
		p.laws, p.costs = append(p.laws, p.laws[t+1-p.period]), append(p.costs, p.costs[t-p.period])
	}
	return p
}

// sumDiscounted returns Σ βⁱ·costs[i] + βⁿ·then.
func (d *dynamics) sumDiscounted(costs []exact.Q, then exact.Q) exact.Q {
	for _, cost := range slices.Backward(costs) {
		then = cost.Add(d.Discount.Mul(then))
	}
	return then
}

// planCost is PlanCost for a plan that begins at time t.
func (d *dynamics) planCost(t int, start ref.Law, plan ref.Plan, width float64) exact.Interval {
	steps := d.countStepsLeft(t)
	if d.Discount.IsZero() && steps > 0 {
		return exact.Point(d.StageCost(start, plan.At(0)))
	} else if steps <= shortHorizon {
		return d.enclosePathCost(t, d.followExactly(start, plan, steps, longBits), plan, width)
	}
	cost := d.enclosePathCost(t, d.followExactly(start, plan, steps, shortBits), plan, width)
	if !d.hasJumps() || cost.Width().Float() <= width {
		return cost
	}
	// The flow may land exactly on a threshold.
	steps = min(steps, len(plan.First)+2*len(plan.Cycle)+2*shortHorizon)
	return cost.Meet(d.enclosePathCost(t, d.followExactly(start, plan, steps, longBits), plan, width))
}

// enclosePathCost encloses the cost of a plan whose flow from time t begins with the path.
func (d *dynamics) enclosePathCost(t int, p path, plan ref.Plan, width float64) exact.Interval {
	p = p.extend(d.Horizon - t)
	steps := len(p.costs)
	var cost exact.Bounds
	switch {
	case p.period > 0 && d.Horizon == 0:
		turn := d.sumDiscounted(p.costs[steps-p.period:], exact.Zero)
		return exact.Point(d.sumDiscounted(p.costs[:steps-p.period], turn.Div(exact.One.Sub(d.Discount.Pow(p.period)))))
	case steps < d.countStepsLeft(t):
		cost = d.encloseBallCost(t, steps, encloseLaw(p.last()), plan, width)
	case steps <= maxExactSteps:
		return exact.Point(d.sumDiscounted(p.costs, d.TerminalCost(p.last())))
	default:
		cost = d.TerminalCost(p.last()).Bounds()
	}
	for _, earlier := range slices.Backward(p.costs) {
		cost = earlier.Bounds().Add(d.discount.Mul(cost))
	}
	return d.toInterval(t, cost)
}

// toInterval converts bounds on a cost from time t. If floats overflowed, it uses the range of the costs.
func (d *dynamics) toInterval(t int, cost exact.Bounds) exact.Interval {
	if interval, ok := cost.Interval(); ok && !d.overflows {
		return interval
	}
	all, steps := simplex.Standard(len(d.States)), exact.Int(d.countStepsLeft(t)+1)
	if d.Horizon == 0 {
		steps = exact.One.Div(exact.One.Sub(d.Discount))
	}
	largest := simplex.Sup(all, simplex.MaxNorm, slices.Concat(slices.Concat(d.Cost...), d.Terminal), simplex.Quick)
	return exact.Interval{}.Widen(largest.Hi.Mul(steps))
}

var one = exact.Bounds{Lo: 1, Hi: 1}

// encloseBallCost encloses the cost, from every law in b, of a plan that began at time t and has done some steps.
func (d *dynamics) encloseBallCost(t, done int, b ball, plan ref.Plan, width float64) exact.Bounds {
	sum, weight := exact.Bounds{}, one
	advance := func(i int) {
		cost, next := d.step(b, plan.At(i))
		sum, weight, b = sum.Add(weight.Mul(cost)), weight.Mul(d.discount), next
	}
	if d.Horizon > 0 {
		for i := done; i < d.countStepsLeft(t); i++ {
			advance(i)
		}
		return sum.Add(weight.Mul(d.encloseTerminalCost(b)))
	}
	anyCost := d.ranges[0]
	var history [][]float64
	for i, retry := done, 0; ; i++ {
		// The tail may take half the width, or a small part of what is lost already.
		allowed := max(float64(width/2), float64(sum.Width()/16)) / weight.Hi
		if !(anyCost.Width() > allowed) || i >= maxSteps+len(plan.First) {
			return sum.Add(weight.Mul(anyCost))
		}
		history = append(history, b.centre)
		if period, gap := findNearPeriod(history, plan, i); i >= retry && gap <= max(allowed/anyCost.Width(), b.radius) {
			tail, ok := d.encloseTail(b, plan, i, period, anyCost)
			if ok && (tail.Width() <= allowed || gap <= settledGap) {
				return sum.Add(weight.Mul(tail))
			}
			retry = findRetryTime(i, period)
		}
		advance(i)
	}
}

// findRetryTime spaces the searches for an invariant set geometrically.
func findRetryTime(t, period int) int { return t + t/8 + period }

// findNearPeriod returns the short period, in whole turns of the plan's cycle, after
// which the flow comes back nearest, and how near. The history ends at time t.
func findNearPeriod(history [][]float64, plan ref.Plan, t int) (period int, gap float64) {
	const maxTurns, minGainOfLongerPeriod = 6, 4
	gap, last := math.Inf(1), len(history)-1
	for p := len(plan.Cycle); p <= min(last, t-len(plan.First), maxTurns*len(plan.Cycle)); p += len(plan.Cycle) {
		if near := floats.TV(history[last], history[last-p]); near < gap/minGainOfLongerPeriod {
			period, gap = p, near
		}
	}
	return period, gap
}

// encloseTail encloses the cost of a flow in an invariant set. What follows the turns for which
// it stays there weighs less than e⁻⁴⁰ < 2⁻⁵⁷, and may be anyCost.
func (d *dynamics) encloseTail(b ball, plan ref.Plan, t, period int, anyCost exact.Bounds) (exact.Bounds, bool) {
	const timeConstants, laterWeight = 41, 0x1p-57
	rest := exact.One.Sub(d.Discount).Bounds()
	set, ok := d.findInvariantSet(b, plan, t, period, timeConstants/rest.Lo+1)
	if !ok {
		return exact.Bounds{}, false
	}
	// 1 − βᵖ = (1 − β)·Σβⁱ, with no cancellation.
	turn, weights := exact.Bounds{}, exact.Bounds{}
	for _, cost := range slices.Backward(set.costs) {
		turn, weights = cost.Add(d.discount.Mul(turn)), one.Add(d.discount.Mul(weights))
	}
	inSet := turn.Div(weights.Mul(rest))
	return inSet.Add(exact.Bounds{Hi: laterWeight}.Mul(anyCost.Sub(inSet))), true
}
