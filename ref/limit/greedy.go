package limit

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
	"github.com/mfcheck/mfcheck/ref/limit/minorant"
)

// This file chooses rules. Whatever it chooses, their cost is enclosed elsewhere.

// position is where a flow is: in the ball, and at the law unless that is nil.
type position struct {
	law ref.Law
	ball
}

func newPosition(mu ref.Law) position { return position{mu, encloseLaw(mu)} }

// advance takes one step. It stays exact up to the given length of numbers.
func (d *dynamics) advance(at position, rule ref.Rule, maxBits int) position {
	const maxRadius = 0x1p-30 // a wider ball would blur the centre
	if at.law != nil && countBits(at.law) <= maxBits {
		return newPosition(d.Flow(at.law, rule))
	}
	_, next := d.stepWithHistory(at.withRadius(min(at.radius, maxRadius)), rule)
	return position{nil, next}
}

// greedy returns the best rule against the bound, rounded within the tolerance, and the floats that it came from.
func (g *general) greedy(t int, at position, hint []float64, tolerance float64) (rule ref.Rule, probabilities []float64) {
	if g.solver == nil || g.countStepsLeft(t) == 0 {
		choice := make([]int, len(at.centre))
		for x, costs := range g.At(at.centreLaw()).Cost {
			choice[x] = slices.IndexFunc(costs, slices.MinFunc(costs, exact.Q.Cmp).Equal)
		}
		return ref.Pure(len(g.Actions), choice), nil
	}
	point := minorant.NewPoint(t, at.centre, 0, nil)
	if at.law != nil && g.hasJumps() {
		point = g.minorant.NewExactPoint(t, at.law)
	}
	probabilities, piece := g.solver.Greedy(point, hint)
	if !g.hasJumps() || g.countStepsLeft(t) == 1 && g.Terminal == nil {
		return roundRule(probabilities, len(g.Actions), tolerance), probabilities
	}
	return g.roundIntoPiece(at, probabilities, piece, tolerance), probabilities
}

// roundRule returns a rule of short fractions near the probabilities, which are by x·actionCount + u.
func roundRule(probabilities []float64, actionCount int, tolerance float64) (rule ref.Rule) {
	const minTolerance, maxTolerance = 0x1p-46, 0x1p-7
	if !(tolerance < maxTolerance) {
		tolerance = maxTolerance
	}
	for own := range slices.Chunk(probabilities, actionCount) {
		rule = append(rule, floats.RoundLaw(own, max(minTolerance, tolerance/float64(actionCount))))
	}
	return rule
}

// roundIntoPiece returns a rule near the probabilities that ends on the piece's side of each jump,
// if it can. The best move often ends on a threshold. Unless short fractions hit that
// exactly, the rule keeps a margin, or rounding would leave the side in doubt.
func (g *general) roundIntoPiece(at position, probabilities []float64, piece *minorant.Piece, tolerance float64) ref.Rule {
	const minMargin, maxMargin, fineRounding, fractionGrowth = 0x1p-42, 0x1p-12, 0x1p-40, 16
	margin := max(minMargin, min(maxMargin, tolerance/4))
	fraction := margin
	var first, inside ref.Rule
	for attempt, rounding := range []float64{tolerance, fineRounding, margin / 8, margin / 8, margin / 8, margin / 8} {
		rule := roundRule(probabilities, len(g.Actions), rounding)
		next := g.advance(at, rule, jumpBits)
		test := g.findFailedTest(next, piece, margin)
		if test < 0 {
			return rule
		} else if inside == nil && g.findFailedTest(next, piece, 0) < 0 {
			inside = rule
		}
		if attempt == 0 {
			first = rule
			continue
		}
		fraction = min(fraction*fractionGrowth, 0.5)
		probabilities = g.mixToward(at, probabilities, test, piece.Side(test), fraction)
	}
	if inside == nil {
		return first
	}
	return inside
}

// findFailedTest returns a test that a position does not pass as the piece does, by the margin or exactly; or −1.
func (g *general) findFailedTest(at position, piece *minorant.Piece, margin float64) int {
	const roundingMargin = 0x1p-48
	for test, plane := range g.table.Tests {
		side, values := piece.Side(test), floats.FromRationals(plane)
		if side == 0 || float64(side)*floats.Dot(values, at.centre) > 2*form.Magnitude(values)*(margin+at.radius+roundingMargin) {
			continue
		} else if at.law == nil {
			return test
		}
		if sign := exact.Dot(plane, at.law).Sign(); (sign >= 0) != (side > 0) || sign != 0 && margin > 0 {
			return test
		}
	}
	return -1
}

// mixToward mixes in a fraction of the rule that goes furthest to one side of a test.
func (g *general) mixToward(at position, probabilities []float64, test, side int, fraction float64) []float64 {
	g.forms.EnterBall(at.centre, 0)
	mixed, gains := slices.Clone(probabilities), make([]float64, len(g.Actions))
	for x, mass := range at.centre {
		clear(gains)
		for u := range gains {
			for y, value := range g.table.Tests[test] {
				gains[u] += float64(float64(side) * value.Float() * g.forms.Bounds(g.table.Kernel[x*len(gains)+u][y]).Lo)
			}
		}
		if own := mixed[x*len(gains):][:len(gains)]; mass > 0 && floats.Dot(own, gains) < slices.Max(gains) {
			for u := range own {
				own[u] *= 1 - fraction
			}
			own[floats.ArgMax(gains)] += fraction
		}
	}
	return mixed
}

// chooseRule returns the greedy rule at one law.
func (g *general) chooseRule(t int, mu ref.Law) ref.Rule {
	rule, _ := g.greedy(t, newPosition(mu), nil, g.planTolerance()/16)
	return rule
}

// planTolerance is a distance between flows that changes a cost by about a quarter of the width.
func (g *general) planTolerance() float64 { return g.width / g.scale / 4 }

// planGreedily returns the greedy plan from μ at time t, and an upper bound on its cost.
func (g *general) planGreedily(t int, mu ref.Law, tolerance float64) (ref.Plan, exact.Q) {
	plan := g.follow(g.dynamics, t, mu, tolerance, 0, g.newGreedyPolicy(tolerance))
	return plan, g.planCost(t, mu, plan, g.width/8).Hi
}

// policy gives the rule at a time and position.
type policy func(t int, at position) ref.Rule

// newGreedyPolicy returns the greedy policy, for positions that follow one another.
func (g *general) newGreedyPolicy(tolerance float64) policy {
	var hint []float64
	return func(t int, at position) (rule ref.Rule) {
		rule, hint = g.greedy(t, at, hint, tolerance/4)
		return rule
	}
}

// follow records the rules of a policy along a model's flow from time t. The plan
// closes its cycle when the flow returns to within the tolerance of an earlier
// law. After the first steps, that distance counts only with its discount.
func (g *general) follow(d *dynamics, t int, start ref.Law, tolerance float64, first int, rule policy) ref.Plan {
	const jumpToleranceDivisor, jumpUndiscountedSteps = 256, 32
	var rules []ref.Rule
	var passed []position
	maxBits := 0
	if d.hasJumps() || g.hasJumps() {
		maxBits, tolerance, first = jumpBits, tolerance/jumpToleranceDivisor, max(first, jumpUndiscountedSteps)
	} else if d != g.dynamics {
		maxBits = shortBits // ClosedLoopRegret will ask about the same laws
	}
	at, weight, discount := newPosition(start), 1.0, d.Discount.Float()
	for step := 0; step < d.countStepsLeft(t); step++ {
		if step > 0 && d.Horizon == 0 {
			loop, gap := findNearestReturn(passed, at)
			if step >= first {
				gap *= weight
			}
			if gap <= tolerance || step >= g.countAffordableSteps() {
				return shortenPlan(ref.Plan{First: rules[:loop:loop], Cycle: rules[loop:]})
			}
		}
		rules, passed = append(rules, rule(t+step, at)), append(passed, at)
		at, weight = d.advance(at, rules[step], maxBits), weight*discount
	}
	return shortenPlan(repeatLast(rules))
}

// countAffordableSteps returns the length of the longest plan that the budget allows.
func (g *general) countAffordableSteps() int {
	const minSteps, maxSteps, workPerStep = 256, 1 << 14, 16
	if g.solver == nil || g.ctx.Err() != nil {
		return minSteps
	}
	return min(maxSteps, max(minSteps, (g.solver.Budget-g.solver.Spent())/workPerStep))
}

// findNearestReturn returns the recent step that is nearest to a position. Longer cycles must be much nearer.
func findNearestReturn(passed []position, at position) (loop int, gap float64) {
	const maxCycle, maxGapRatio = 64, 0.75
	gap = math.Inf(1)
	for step := len(passed) - 1; step >= max(0, len(passed)-maxCycle); step-- {
		if near := floats.TV(passed[step].centre, at.centre); near < maxGapRatio*gap {
			loop, gap = step, near
		}
	}
	return loop, gap
}

// shortenPlan writes the same plan with fewer rules.
func shortenPlan(plan ref.Plan) ref.Plan {
	for period := 1; period < len(plan.Cycle); period++ {
		if len(plan.Cycle)%period == 0 && slices.EqualFunc(plan.Cycle[period:], plan.Cycle[:len(plan.Cycle)-period], ref.Rule.Equal) {
			plan.Cycle = plan.Cycle[:period]
		}
	}
	for len(plan.First) > 0 && plan.First[len(plan.First)-1].Equal(plan.Cycle[len(plan.Cycle)-1]) {
		last := len(plan.First) - 1
		plan.First, plan.Cycle = plan.First[:last:last], slices.Concat(plan.First[last:], plan.Cycle[:len(plan.Cycle)-1])
	}
	return plan
}
