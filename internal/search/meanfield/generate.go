package meanfield

import (
	"iter"
	"slices"
	"sync"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/candidate"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
	"github.com/mfcheck/mfcheck/ref/fit"
)

// AttemptFrom decides a case that is drawn from r, with no search.
func (t *Trial) AttemptFrom(r *rapid.T) check.Attempt {
	if t.unmetNote != "" || t.IsFixed() {
		return t.Attempt(rapid.Uint64().Draw(r, "seed"), 0)
	}
	return t.decideGenerated(t.newCaseGenerator().Draw(r, "case"))
}

// newCaseGenerator yields cases straight from the generators, with no search. They
// reach shapes that no candidate has, and do not depend on the estimates.
func (t *Trial) newCaseGenerator() *rapid.Generator[*inequality.Case] {
	return rapid.Custom(func(r *rapid.T) *inequality.Case {
		drawSize := func(axis candidate.Axis, choiceCount int) int {
			return t.Sizes[axis][generators.Size(min(choiceCount, len(t.Sizes[axis]))).Draw(r, "size")-1]
		}
		states, actions := drawSize(candidate.States, 3), drawSize(candidate.Actions, 2)
		shape := []generators.Shape{inequality.AnyModel: generators.Kinked, inequality.Affine: generators.Affine, inequality.MDP: generators.Constant}[t.Class]
		shape -= generators.Shape(rapid.IntRange(0, int(shape)).Draw(r, "shape reduction"))
		c := &inequality.Case{True: generators.Model(states, actions, shape).Draw(r, "true")}
		c.True.Horizon = drawSize(candidate.Horizon, 4)
		if t.Needs.Any(inequality.NeedsAgents) {
			c.Agents = drawSize(candidate.Agents, 4)
		}
		if t.HeadCounts {
			c.True.Start = ref.Empirical(c.HeadCounts())
		}
		if t.Needs.Any(inequality.NeedsLearned) {
			if shape == generators.Kinked {
				shape = generators.Jumping
			}
			c.Learned = generators.Near(c.True, shape).Draw(r, "learned")
		}
		if t.Needs.Any(inequality.NeedsOther) {
			c.Other = generators.Law(states).Draw(r, "other start")
		}
		if t.Needs.Any(inequality.NeedsPlan) {
			c.Plan = new(generators.Plan(states, actions).Draw(r, "plan"))
		}
		if t.Needs.Any(inequality.NeedsPolicy) {
			shape = generators.Kinked
			if t.PolicyIgnoresMu() {
				shape = generators.Constant
			}
			c.Policy = generators.Policy(states, actions, shape).Draw(r, "policy")
		}
		if t.Needs.Any(inequality.NeedsFit) {
			features := fit.Polynomials(states, rapid.IntRange(0, 2).Draw(r, "degree"))
			d := len(features)
			c.Fit = &inequality.Fit{Features: features, Linear: rapid.SliceOfN(generators.Number(), d, d).Draw(r, "linear model")}
			c.Fit.Training.Points = rapid.SliceOfN(generators.Law(states), d+2, d+2).Draw(r, "points")
			c.Fit.Training.Weights = generators.PositiveLaw(d+2).Draw(r, "weights")
		}
		return c
	})
}

// decideGenerated decides a generated case. While an assumption fails, it makes the costs positive, and then halves the discount a few times.
func (t *Trial) decideGenerated(c *inequality.Case) check.Attempt {
	const maxHalvings, maxShrinkChecks = 4, 500
	if !t.canSolveTeam(candidate.Sizes{States: len(c.True.States), Actions: len(c.True.Actions), Agents: c.Agents, Horizon: c.True.Horizon}, true) {
		return tooLarge
	}
	m := t.Measure(c, inequality.RoughPass)
	measureConstant := func(name string) (exact.Interval, error) {
		if name == "eps" || t.NeedsOf(name).Any(inequality.AnyLoop) {
			return exact.Interval{}, expr.ErrUndecided // there is no plan yet
		}
		return m.Of(name)
	}
	for i := 0; i <= maxHalvings && t.CheckAssumptions(measureConstant).Status == check.StatusUnmet; i++ {
		minCost, _ := m.CostRange(inequality.True)
		m = t.Measure(editModels(m.Case, func(model *ref.Model) {
			if i > 0 {
				model.Discount = model.Discount.Mul(exact.Half)
				return
			}
			costs := slices.Concat(model.Cost...)
			for row, cost := range costs {
				costs[row] = cost.Sub(ref.Const(minCost.Lo.Floor().Min(exact.Zero)))
			}
			model.Cost = slices.Collect(slices.Chunk(costs, len(model.Actions)))
		}), inequality.RoughPass)
	}
	t.choosePlans(m, nil, func(inequality.Needs) bool { return false })
	attempt := t.decide(m, "a generated model and no search")
	if attempt.Outcome.Status == check.StatusRefuted {
		decide := func(c *inequality.Case) check.Attempt { return t.Decide(t.Measure(c, inequality.RoughPass)) }
		refutes := func(c *inequality.Case) bool { return decide(c).Outcome.Status == check.StatusRefuted }
		attempt.Shrunk = sync.OnceValue(func() check.Attempt { return decide(check.Minimise(m.Case, shrinkCase, maxShrinkChecks, refutes)) })
	}
	return attempt
}

// editModels returns the case with an edit made to a copy of each model.
func editModels(c *inequality.Case, edit func(*ref.Model)) *inequality.Case {
	edited := *c
	for _, m := range []**ref.Model{&edited.True, &edited.Learned} {
		if *m != nil {
			*m = new(**m)
			edit(*m)
		}
	}
	return &edited
}

// shrinkCase yields the case with one of its models smaller.
func shrinkCase(c *inequality.Case) iter.Seq[*inequality.Case] {
	return func(yield func(*inequality.Case) bool) {
		for side := inequality.True; side <= inequality.Learned && c.Model(side) != nil; side++ {
			for smaller := range generators.ShrinkModel(c.Model(side)) {
				edited := editModels(c, func(m *ref.Model) { m.Start, m.Discount = smaller.Start, smaller.Discount })
				*edited.Model(side) = *smaller
				if !yield(edited) {
					return
				}
			}
		}
	}
}
