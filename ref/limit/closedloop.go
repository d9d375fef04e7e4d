package limit

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
	"github.com/mfcheck/mfcheck/ref/limit/minorant"
)

// ClosedLoop returns the rules that the solution's policy takes along the true
// model's flow from start. They end in a cycle once the flow has settled, or
// what is left costs less than the width. The models must have the same sizes and horizon.
func (s *Solution) ClosedLoop(trueModel *ref.Model, start ref.Law, width exact.Q) ref.Plan {
	if s.linear != nil {
		return s.linear.plan()
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	g, d := s.general, newDynamics(trueModel)
	tolerance := min(max(width.Float(), g.width/256)/d.ranges[0].Width(), g.width/g.scale) / 4
	const undiscountedSteps = 64 // a regret counts in full at any time
	return g.follow(d, 0, start, tolerance, undiscountedSteps, func(t int, at position) ref.Rule {
		if at.law == nil {
			at.law = at.centreLaw()
		}
		return g.ruleAt(t, at.law)
	})
}

// ClosedLoopRegret encloses the sup over all t of Regret(t, μ_t, plan.At(t)),
// where μ_t is the true model's flow from start under the plan.
func (s *Solution) ClosedLoopRegret(trueModel *ref.Model, start ref.Law, plan ref.Plan) (sup exact.Interval) {
	if len(s.model.Actions) == 1 || s.linear != nil && s.linear.isOptimal(plan) {
		return sup
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	d, maxBits := newDynamics(trueModel), shortBits
	if d.hasJumps() || s.linear == nil && s.general.hasJumps() || d.countStepsLeft(0) <= shortHorizon {
		maxBits = jumpBits
	}
	p := d.followExactly(start, plan, d.countStepsLeft(0), maxBits).extend(d.Horizon)
	if p.period == 0 && len(p.costs) != d.Horizon {
		return s.regretAlong(d, p, plan)
	}
	for t := range p.costs {
		sup = sup.Max(s.regret(t, p.laws[t], plan.At(t)))
	}
	return sup
}

// regretAlong follows the true flow, past its exact beginning, until it is in an invariant set.
func (s *Solution) regretAlong(d *dynamics, p path, plan ref.Plan) (sup exact.Interval) {
	// A set is sought once the flow returns within near. It may add the width, unless maxDelay steps have passed.
	near, width, maxDelay := 0x1p-44, math.Inf(1), 4096
	if g := s.general; g != nil {
		near, width, maxDelay = max(near, g.width/g.scale/16), 4*g.width, 256
	}
	var history [][]float64
	b := encloseLaw(p.laws[0])
	for t, retry := 0, 0; t < d.countStepsLeft(0); t++ {
		history = append(history, b.centre)
		period, gap := findNearPeriod(history, plan, t)
		last := t >= len(plan.First)+maxDelay+len(plan.Cycle) || gap <= settledGap
		if d.Horizon == 0 && period > 0 && (last || t >= retry && gap <= near) {
			set, ok := d.findInvariantSet(b, plan, t, period, math.Inf(1))
			if !ok {
				set.balls = slices.Repeat([]ball{b.withRadius(1)}, period)
			}
			if last || set.balls[0].radius <= 4*near {
				all := sup
				for i, ball := range set.balls {
					all = all.Max(s.regretOn(t+i, ball, plan.At(t+i)))
				}
				if last || all.Width().Float() <= sup.Width().Float()+width {
					return all
				}
				near /= 256 // a smaller set may stay clear of a jump
			}
			retry = findRetryTime(t, period)
		}
		if t < len(p.costs) {
			sup, b = sup.Max(s.regret(t, p.laws[t], plan.At(t))), encloseLaw(p.laws[t+1])
		} else {
			sup = sup.Max(s.regretOn(t, b, plan.At(t)))
			_, b = d.step(b, plan.At(t))
		}
	}
	return sup
}

// regretOn encloses the one-step regret of a rule at every law of a ball.
func (s *Solution) regretOn(t int, b ball, rule ref.Rule) exact.Interval {
	if s.linear != nil {
		regrets := s.linear.computeRegrets(t, rule)
		all := exact.Interval{Lo: slices.MinFunc(regrets, exact.Q.Cmp), Hi: slices.MaxFunc(regrets, exact.Q.Cmp)}
		return exact.Point(exact.Dot(b.centreLaw(), regrets)).Widen(all.Width().Mul(exact.FromFloat(b.radius))).Meet(all)
	}
	g := s.general
	if g.dominatesOn(t, b, rule) {
		return exact.Interval{}
	}
	stageCost, image := g.step(b, rule)
	var after exact.Interval
	if next := g.findFixedImage(b, rule); next != nil {
		after = g.at(t+1, next).value
	} else {
		after = g.valueOn(t+1, image)
	}
	now := g.valueOn(t, b)
	cost, ok := stageCost.Interval()
	if !ok || g.overflows {
		return exact.Interval{Hi: g.toInterval(t, g.ranges[min(t, g.Horizon)]).Width()}
	}
	return cost.Add(after.Scale(g.Discount)).Sub(now).Max(exact.Interval{})
}

// valueOn encloses V at every law of a ball.
func (g *general) valueOn(t int, b ball) exact.Interval {
	t = min(t, g.Horizon)
	switch {
	case g.countStepsLeft(t) == 0:
		return g.toInterval(t, g.encloseTerminalCost(b))
	case g.solver == nil:
		return g.toInterval(t, g.ranges[t])
	}
	plan := g.at(t, b.centreLaw()).plan
	lower := g.boundBelow(t, minorant.NewPoint(t, b.centre, 2*b.radius, nil))
	upper := g.encloseBallCost(t, 0, b, plan, g.width/8).Hi
	if next := g.findFixedImage(b, plan.At(0)); next != nil {
		cost, _ := g.step(b, plan.At(0))
		upper = min(upper, cost.Add(g.discount.Mul(g.at(t+1, next).value.Bounds())).Hi)
	}
	return exact.Interval{Lo: lower, Hi: g.toInterval(t, exact.Bounds{Lo: g.ranges[t].Lo, Hi: min(upper, g.ranges[t].Hi)}).Hi}
}

// findFixedImage returns F(μ,γ) if it is plainly the same for every μ in the ball,
// which lets a flow that is not known exactly land exactly on a threshold.
func (g *general) findFixedImage(b ball, rule ref.Rule) ref.Law {
	if !g.hasJumps() {
		return nil
	}
	_, rows := g.At(b.centreLaw()).Under(rule)
	g.forms.EnterBall(b.centre, b.radius)
	for pair, probability := range slices.Concat(rule...) {
		isVariable := slices.ContainsFunc(g.table.Kernel[pair], func(node form.Node) bool { return !g.forms.IsConstant(node) })
		if isVariable && !probability.IsZero() || !rows[pair/len(g.Actions)].Equal(rows[0]) {
			return nil
		}
	}
	return rows[0]
}
