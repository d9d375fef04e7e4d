package limit

import (
	"context"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/parallel"
	"github.com/mfcheck/mfcheck/internal/solver/descent"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// ClosedLoopIndexed returns the rules that are taken along the true model's flow, if the rest of
// the horizon is planned in the learned model at each step. Each plan is only locally optimal.
// The models must have the same sizes and horizon.
func ClosedLoopIndexed(ctx context.Context, learned, trueModel *indexed.Model, effort Effort) (plan ref.Plan, err error) {
	fromTrueStart := *learned
	fromTrueStart.Start = trueModel.Start
	p := newPlanner(ctx, &fromTrueStart, nil, effort)
	if err := p.start(); err != nil {
		return ref.Plan{}, err
	}
	p.boundByAffineFunctions() // a tight bound saves the restarts
	p.restart()
	stepper, mu, rules := descent.NewStepper(trueModel), slices.Clone(p.search.Start), p.best.Rules
	for t := 0; t < learned.Horizon && p.err == nil; t++ {
		rule, trajectory, err := p.replan(t, mu, rules, p.work/(learned.Horizon-t))
		if err != nil {
			return ref.Plan{}, err
		}
		_, p.err = stepper.Step(t, mu, floats.FromRationals(slices.Concat(rule...)), mu)
		plan.Cycle, rules, p.work = append(plan.Cycle, rule), trajectory.Rules[1:], p.work-trajectory.Work
	}
	return plan, p.err
}

// replan improves the rules of the times from t on, for the distribution μ. It also returns the first, rounded.
func (p *planner) replan(t int, mu []float64, rules [][]float64, maxWork int) (ref.Rule, descent.Trajectory, error) {
	const roundingTolerance = 0x1p-32
	search := p.search
	search.FirstTime, search.Start = t, mu
	trajectory, err := search.Minimise(p.ctx, rules, maxWork)
	return roundRule(trajectory.Rules[0], len(search.Model.Actions), roundingTolerance), trajectory, err
}

// ReplanOnLattice returns, indexed [time][rank], the first rule of a plan for the rest of the horizon from
// each time and law of the lattice. Each is a local search from the given plan, and proves nothing.
// Where the model has an error, or after the context has ended, the rule is the given plan's.
func ReplanOnLattice(ctx context.Context, m *indexed.Model, plan ref.Plan, lattice simplex.Lattice, effort Effort) [][]ref.Rule {
	// A search leaves a pure rule only slowly, so it starts with this weight on the uniform rule.
	const uniformWeight = 0x1p-6
	p, initial := newPlanner(ctx, m, nil, effort), toFloatRules(plan, m.Horizon)
	for _, rule := range initial {
		for pair, probability := range rule {
			rule[pair] = float64((1-uniformWeight)*probability) + uniformWeight/float64(len(m.Actions))
		}
	}
	var laws [][]float64
	for _, counts := range lattice.All() {
		laws = append(laws, floats.FromRationals(lattice.Point(counts)))
	}
	rules, workPerStep := make([][]ref.Rule, m.Horizon), p.work/longSearch/len(laws)/(m.Horizon*(m.Horizon+1)/2)
	for t := range rules {
		rules[t] = slices.Repeat([]ref.Rule{plan.At(t)}, len(laws))
		work := workPerStep * (m.Horizon - t)
		parallel.For(ctx, len(laws), work, func(rank int) {
			if rule, _, err := p.replan(t, laws[rank], initial[t:], work); err == nil {
				rules[t][rank] = rule
			}
		})
	}
	return rules
}
