package limit

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/solver/descent"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/limit/internal/dual"
)

const (
	// workUnit converts Effort.Work to the unit of the solvers, which is roughly a nanosecond.
	workUnit = 1000
	// usableWidth is the fraction of the width that the search may use. The rest is left for rounding the plan.
	usableWidth = 31.0 / 32
	// A search gets what is left of the budget, divided by one of these.
	firstSearch, longSearch, shortSearch, restartSearch = 4, 8, 32, 96
)

// planner narrows the optimum from one start: local search proposes plans, and package dual
// proves lower bounds. Only the field lower is a proof, and only proven bounds are stored in it.
type planner struct {
	ctx     context.Context
	effort  Effort
	problem dual.Problem
	search  descent.Problem
	width   float64
	work    int   // what is left of the budget
	err     error // the first point at which the model is not valid; it ends all work

	weight exact.Q    // of the penalty
	table  *ref.Model // set if there is a target, and cells can solve the model

	best         descent.Trajectory
	proven       *Optimum // the best of the plans that have been evaluated
	hasRestarted bool
	lower        float64
}

// newPlanner takes a target that may be nil.
func newPlanner(ctx context.Context, m *indexed.Model, target ref.Law, effort Effort) *planner {
	const minWidth, maxWidth = 0x1p-40, 0x1p200
	width := min(max(effort.Width.Float(), minWidth), maxWidth)
	p := &planner{ctx: ctx, effort: effort, width: width, work: cmp.Or(effort.Work, DefaultWork) * workUnit, lower: math.Inf(-1)}
	p.problem = dual.Problem{Model: m, Target: target}
	p.search = descent.Problem{Model: m, Start: floats.FromRationals(m.Start), Target: floats.FromRationals(target), Tolerance: width / 8}
	if target == nil || m.Discount.IsZero() {
		return p
	}
	if table, err := m.Tabulate(); err == nil && checkSize(table) == nil {
		p.table = table
	}
	return p
}

// estimate returns about the cost of a trajectory, with its penalty.
func (p *planner) estimate(trajectory descent.Trajectory) float64 {
	return trajectory.Cost + float64(p.search.Weight*trajectory.Miss)
}

// isDone reports whether the bound is near enough to the best plan, or the work must stop.
func (p *planner) isDone() bool {
	isNarrow := p.estimate(p.best)-p.lower <= p.width*usableWidth || p.proven != nil && p.proven.Value.Hi.Float()-p.lower <= p.width*usableWidth
	return isNarrow || p.work <= 0 || p.err != nil || p.ctx.Err() != nil
}

// raiseLower ignores NaN.
func (p *planner) raiseLower(lower float64) {
	if !(lower > p.lower) {
		return
	}
	p.lower = lower
	if gap, isFinite := (exact.Bounds{Lo: lower, Hi: max(lower, p.estimate(p.best))}).Interval(); isFinite && p.effort.Progress != nil {
		p.effort.Progress(gap)
	}
}

// start finds the first plan over a finite horizon.
func (p *planner) start() error {
	if err := CheckIndexed(p.search.Model); err != nil {
		return err
	}
	p.descend(descent.UniformRules(p.search.Model, p.search.Model.Horizon), firstSearch)
	return p.err
}

// descend runs a local search from the rules, with a fraction of the budget. It reports whether the best plan became clearly better.
func (p *planner) descend(rules [][]float64, budgetDivisor int) (hasImproved bool) {
	trajectory, err := p.search.Minimise(p.ctx, rules, p.work/budgetDivisor)
	p.work, p.err = p.work-trajectory.Work, cmp.Or(p.err, err)
	if p.err != nil {
		return false
	}
	gain := p.estimate(p.best) - p.estimate(trajectory)
	if p.best.Rules == nil || gain > 0 {
		p.best = trajectory
	}
	return gain > p.width/8
}

// restart searches from other plans: random ones, and the best with a few random steps.
// It reports whether the best plan became clearly better.
func (p *planner) restart() (hasImproved bool) {
	const randomStarts, partialStarts, redrawnSteps = 4, 8, 3
	p.hasRestarted = true
	m, random := p.search.Model, rand.New(rand.NewPCG(1, 1))
	for i := 0; i < randomStarts+partialStarts && !p.isDone(); i++ {
		rules := descent.RandomRules(m, len(p.best.Rules), random)
		if i >= randomStarts {
			first := random.IntN(max(m.Horizon, 1))
			end := min(first+1+i%redrawnSteps, len(rules))
			copy(rules, p.best.Rules[:first])
			copy(rules[end:], p.best.Rules[end:])
		}
		hasImproved = p.descend(rules, restartSearch) || hasImproved
	}
	return p.switchActions() || hasImproved
}

// switchActions searches from the best plan with single actions replaced. It reports whether that became clearly better.
func (p *planner) switchActions() (hasImproved bool) {
	if p.isDone() {
		return false
	}
	rules, work := p.search.SwitchActions(p.ctx, p.best.Rules, p.work/shortSearch)
	p.work -= work
	return p.descend(rules, shortSearch)
}

// boundByAffineFunctions bounds the optimum over a finite horizon by ranges, and by tangents at the best plan.
func (p *planner) boundByAffineFunctions() {
	p.raiseLower(p.problem.BoundByRanges())
	var joints [][]float64
	tangent := cmp.Or(p.best.Tangent, &p.best)
	for t, rule := range tangent.Rules {
		joints = append(joints, descent.ToJoint(make([]float64, len(rule)), tangent.Mu[t], rule))
	}
	joints = append(joints, tangent.Mu[len(tangent.Rules)])
	lower, work := p.problem.BoundByTangents(p.ctx, joints, p.best.Prices, dual.Search{Tolerance: p.width / 4, MaxWork: p.work / longSearch})
	p.work -= work
	p.raiseLower(lower)
}
