package limit

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/minorant"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Feedback is a greedy policy for the laws that a team can be at. Solution.Rule and
// Solution.Regret refine the whole bound again for each law; this refines it once,
// for all of them. It is not safe for concurrent use.
type Feedback struct {
	solution  *Solution
	reference referenceFlow
}

// SolveFeedback finds the policy at every time and law of the lattices. It uses a
// fraction of the effort's work, so its regrets may stay above the effort's width.
func SolveFeedback(ctx context.Context, m *ref.Model, lattices []simplex.Lattice, effort Effort) *Feedback {
	const workDivisor = 32
	effort.Work = max(1, cmp.Or(effort.Work, DefaultWork)/workDivisor)
	f := &Feedback{solution: Solve(ctx, m, nil, effort)}
	if g := f.solution.general; g != nil && g.solver != nil {
		g.solver.MergesFlows = true
		// Coarse widths come first, so that a limited budget goes to the worst laws.
		probes, factors := g.sampleProbes(lattices), []float64{512, 64, 8, 1}
		if m.Horizon == 0 && len(m.States) == 2 { // the budget is ample
			factors = []float64{1}
		}
		for _, factor := range factors {
			if !g.solver.Refine(probes, factor*g.width/2, nil) {
				break
			}
		}
		f.reference = g.recordReference()
	}
	return f
}

// sampleProbes returns the times and laws of the lattices, latest first, or a sample of them if they are many.
func (g *general) sampleProbes(lattices []simplex.Lattice) (probes []minorant.Point) {
	// Only the flows of a finite horizon merge, which makes each probe cheaper.
	const maxProbesIfFinite, maxProbesIfInfinite = 5000, 500
	times, maxProbes, total := g.Horizon, maxProbesIfFinite, 0
	if g.Horizon == 0 {
		times, maxProbes = 1, maxProbesIfInfinite
	}
	for _, lattice := range lattices {
		total += times * lattice.Size()
	}
	random := rand.New(rand.NewPCG(1, 1))
	for t := times - 1; t >= 0; t-- {
		for _, lattice := range lattices {
			for _, counts := range lattice.All() {
				if random.IntN(total) < maxProbes {
					probes = append(probes, g.minorant.NewExactPoint(t, lattice.Point(counts)))
				}
			}
		}
	}
	return probes
}

// Rule returns the rule at μ and time t, with ties as in Solution.Rule.
func (f *Feedback) Rule(t int, mu ref.Law) ref.Rule {
	g := f.solution.general
	if g == nil {
		return f.solution.Rule(t, mu)
	}
	return g.chooseRule(t, mu)
}

// Regret encloses what Solution.Regret does.
func (f *Feedback) Regret(t int, mu ref.Law, rule ref.Rule) exact.Interval {
	g := f.solution.general
	if g == nil || g.solver == nil {
		return f.solution.Regret(t, mu, rule)
	}
	stage := g.At(mu)
	if g.dominates(t, mu, stage, rule) {
		return exact.Interval{}
	}
	lower := g.boundBelow(t, g.minorant.NewExactPoint(t, mu))
	cost, next := stage.Step(mu, rule)
	upper := g.boundValueAbove(min(t+1, g.Horizon), next, &f.reference)
	return exact.Interval{Hi: cost.Add(upper.Mul(g.Discount)).Sub(lower)}
}

// referenceFlow is one greedy flow from time 0 to the horizon. Other greedy flows usually
// approach it within a few steps, and from there its rules bound their cost.
type referenceFlow struct {
	rules   []ref.Rule
	centres [][]float64
	// tails encloses, by time, the cost of the remaining rules from a ball around the centre.
	tails map[int]exact.Bounds
}

// recordReference starts inside the simplex, since flows along a face are rarely typical.
func (g *general) recordReference() referenceFlow {
	reference, greedy := referenceFlow{tails: map[int]exact.Bounds{}}, g.newGreedyPolicy(g.planTolerance())
	at := position{nil, encloseLaw(ref.Uniform(len(g.States)))}
	for t := range g.Horizon {
		rule := greedy(t, at)
		reference.rules, reference.centres = append(reference.rules, rule), append(reference.centres, at.centre)
		at = g.advance(at, rule, 0)
	}
	return reference
}

// boundValueAbove returns an upper bound of V(μ) at time t: the cost of greedy rules.
func (g *general) boundValueAbove(t int, mu ref.Law, reference *referenceFlow) exact.Q {
	if g.countStepsLeft(t) == 0 {
		return g.TerminalCost(mu)
	} else if g.ctx.Err() != nil {
		return g.toInterval(t, g.ranges[t]).Hi
	}
	if g.Horizon > 0 && !g.hasJumps() {
		// A flow that stays at an unstable point needs the exact steps of planCost.
		if cost := g.rollOut(t, mu, reference); cost.Width() <= g.width {
			return g.toInterval(t, cost).Hi
		}
	}
	_, cost := g.planGreedily(t, mu, g.planTolerance())
	return cost
}

// rollOut encloses the cost of some plan from μ at time t, which is greedy until
// findTail is narrow. It stops early if the enclosure gets wide.
func (g *general) rollOut(t int, mu ref.Law, reference *referenceFlow) exact.Bounds {
	sum, weight, b, ruleAt := exact.Bounds{}, one, encloseLaw(mu), g.newGreedyPolicy(g.planTolerance())
	for now := t; now < g.Horizon; now++ {
		if tail := g.findTail(now, b, reference); weight.Hi*tail.Width() <= g.width/2 || sum.Width() > g.width {
			return sum.Add(weight.Mul(tail))
		}
		cost, next := g.step(b, ruleAt(now, position{nil, b}))
		sum, weight, b = sum.Add(weight.Mul(cost)), weight.Mul(g.discount), next
	}
	return sum.Add(weight.Mul(g.encloseTerminalCost(b)))
}

// findTail encloses the cost of some plan from every law of b at time t.
func (g *general) findTail(t int, b ball, reference *referenceFlow) exact.Bounds {
	// Each tail takes a pass to the horizon, so only some times have one.
	const minSpacing, maxTails = 2, 256
	// The radius changes the cost by about the range of one step's costs for each step that it lasts.
	const radiusDivisor = 16
	radius := min(g.width/g.ranges[g.Horizon-1].Width()/radiusDivisor, 1)
	// Half the radius leaves ample room for the rounding of the distance.
	if t%max(minSpacing, g.Horizon/maxTails) != 0 || !(floats.TV(b.centre, reference.centres[t])+b.radius <= radius/2) {
		return g.ranges[t]
	}
	tail, isKnown := reference.tails[t]
	if !isKnown {
		tail = g.encloseBallCost(t, 0, ball{centre: reference.centres[t], radius: radius}, ref.Plan{First: reference.rules[t:]}, 0)
		reference.tails[t] = tail
	}
	return tail
}
