package team

import (
	"cmp"
	"context"
	"errors"

	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/internal/solver/headcounts"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// PlanCost encloses the cost of agents who each draw their own action from the plan's rule: open loop.
// For a table it is exact at tiny sizes, and wide if the context ends. An indexed model needs
// a horizon, and its enclosure is as narrow as floats allow.
func (p *Problem) PlanCost(ctx context.Context, plan ref.Plan, width exact.Q) (exact.Interval, error) {
	return p.encloseCost(ctx, schedule{len(plan.First), len(plan.Cycle), func(t, _ int) ref.Rule { return plan.At(t) }}, width)
}

// FeedbackCost is PlanCost for agents who draw from the rule of the present head counts: closed loop.
func (p *Problem) FeedbackCost(ctx context.Context, feedback Feedback, width exact.Q) (exact.Interval, error) {
	return p.encloseCost(ctx, schedule{len(feedback) - 1, 1, func(t, rank int) ref.Rule { return feedback.At(t)[rank] }}, width)
}

// schedule gives a rule for each time and rank. After the first times it has the given period.
type schedule struct {
	first, period int
	rule          func(t, rank int) ref.Rule
}

func (p *Problem) encloseCost(ctx context.Context, rules schedule, width exact.Q) (cost exact.Interval, err error) {
	if p.horizon > 0 {
		rules.first, rules.period = p.horizon, 0
	} else if p.table == nil {
		return cost, errors.New("the cost of a plan or a feedback in an indexed model needs a horizon")
	}
	if p.table == nil {
		p.run(ctx, func() { cost = p.floatCost(ctx, rules, width) })
		return cost, cmp.Or(p.err, ctx.Err())
	}
	if steps := rules.first + rules.period; !width.IsZero() && !p.isTiny(steps) {
		cost = p.floatCost(ctx, rules, width)
		if cost.Width().AtMost(width) || ctx.Err() != nil || !p.isSmall(steps) {
			return cost, nil
		}
	}
	return exact.Point(p.exactCost(rules)), nil
}

func (p *Problem) exactCost(rules schedule) exact.Q {
	step := func(t, rank int) (exact.Q, ref.Law, error) {
		costs, rows := p.table.frozen[rank].Under(rules.rule(t, rank))
		return rationals.Dot(costs, p.Point(p.counts[rank])), p.convolve(p.counts[rank], rows), nil
	}
	values, _ := toExact(p.terminal) // a table is rational
	if rules.period > 0 {
		values = p.evaluateCycle(context.Background(), rules.period, func(phase, rank int) (exact.Q, ref.Law, error) { return step(rules.first+phase, rank) })
	}
	for t := rules.first - 1; t >= 0; t-- {
		earlier := make([]exact.Q, len(values))
		for rank := range earlier {
			cost, next, _ := step(t, rank)
			earlier[rank] = cost.Add(p.discount.Mul(rationals.Dot(next, values)))
		}
		values = earlier
	}
	return values[p.Rank(p.start)]
}

func (p *Problem) floatCost(ctx context.Context, rules schedule, width exact.Q) exact.Interval {
	e, steps := p.encloseTerminal(), rules.first
	if rules.period > 0 {
		e, steps = p.encloseTail(ctx, rules, width)
	}
	e = p.evaluateBackward(ctx, e, steps, 0, rules)
	if p.isStopped(ctx) {
		return p.valueRange
	}
	return p.encloseValue(e.w[p.Rank(p.start)], p.slack(e))
}

// encloseTail returns a time of an infinite horizon, and encloses the rules' cost from then on.
// That is the start of the cycle, or the time after which nothing moves the cost by half the width.
func (p *Problem) encloseTail(ctx context.Context, rules schedule, width exact.Q) (e enclosure, time int) {
	// The proposer keeps a matrix for each phase. A cycle too long for that is truncated as well.
	const maxTruncatedSteps = 100_000
	end, discount := rules.first+rules.period, p.discount.Float()
	isCycleTooLong := rules.period > 1 && rules.period*len(p.counts)*len(p.counts) > MaxHeadCounts*MaxHeadCounts
	if isCycleTooLong {
		end += maxTruncatedSteps
	}
	for tail := p.valueRange.Width().Div(width).Float(); tail > 0.5 && time < end; tail *= discount {
		time++
	}
	if time < end || isCycleTooLong {
		return enclosure{w: make([]float64, len(p.counts)), offset: p.valueRange.Scale(exact.One.Div(p.unit))}, time
	}
	cycle := make([][]headcounts.Move, rules.period)
	for phase := range cycle {
		cycle[phase] = p.movesOfRules(ctx, rules.first+phase, rules.rule)
	}
	w := headcounts.NewProposer(p.successors, p.sizes, discount).ProposeValues(ctx, cycle...)
	e = p.evaluateBackward(ctx, enclosure{w: w}, end, rules.first, rules)
	if p.isStopped(ctx) {
		return e, 0
	}
	return p.encloseFixedPoint(w, e), rules.first
}

// evaluateBackward turns the enclosure of the rules' cost from time end into that from time start.
func (p *Problem) evaluateBackward(ctx context.Context, e enclosure, end, start int, rules schedule) enclosure {
	for t := end - 1; t >= start && !p.isStopped(ctx); t-- {
		if !p.readsActions {
			e = p.stepBack(e, p.average(ctx, p.movesOfRules(ctx, t, rules.rule), e.w, p.discount.Float()))
			continue
		}
		w, means := e.w, make([]float64, len(e.w))
		p.forEachRank(ctx, p.backupWork(), func(rank int) (err error) {
			means[rank], err = p.enumerate(ctx, t, rank, w, rules.rule(t, rank), nil)
			return err
		})
		e = p.stepBack(e, means)
		e.radius += p.mixtureErrorBound(w)
	}
	return e
}
