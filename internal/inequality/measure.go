package inequality

import (
	"context"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/team"
)

// Measurement is a case being measured at one precision. A case that stays
// undecided is measured again at a finer one.
type Measurement struct {
	*Case
	// Effort is for suprema over μ, and Width is the target width of a total cost.
	Effort simplex.Budget
	Width  exact.Q

	bound      *Bound
	pass       Pass
	values     map[string]exact.Interval // of quantities and of totals
	totals     []string                  // the total costs that the quantities were computed from, for the reader
	costRanges [2][]exact.Interval
	solutions  [2]*limit.Solution
}

// Of measures a quantity of the case, once. A quantity that uses another must need what that one needs.
func (m *Measurement) Of(name string) (value exact.Interval, err error) {
	value, isKnown := m.values[name]
	switch v := m.bound.Claim.Scope.FindVariable(name); {
	case isKnown:
	case name == MaxCostGap:
		value = m.encloseMaxCostGap(True)
	case name == MaxModelGap:
		value = m.encloseMaxCostGap(Learned)
	case name == MaxDistance:
		value = encloseInt(1)
	case v == nil:
		err = fmt.Errorf("unknown quantity %q", name)
	default:
		value, err = m.bound.quantities[v.Index].Measure(m)
	}
	if err == nil {
		m.values[name] = value
	}
	return value, err
}

// recordTotal measures a total cost once, and records it under its description.
func (m *Measurement) recordTotal(description string, measure func() exact.Interval) exact.Interval {
	if _, isKnown := m.values[description]; !isKnown {
		m.values[description] = measure()
		m.totals = append(m.totals, description)
	}
	return m.values[description]
}

// encloseExcess encloses a − b where that is known not to be negative.
func encloseExcess(a, b exact.Interval) exact.Interval { return a.Sub(b).Max(exact.Interval{}) }

// sumWeights returns Σβᵗ over the horizon.
func (m *Measurement) sumWeights() exact.Q {
	beta, horizon := m.True.Discount, m.True.Horizon
	switch {
	case horizon == 0:
		return exact.One.Div(exact.One.Sub(beta))
	case beta.Equal(exact.One):
		return exact.Int(horizon)
	}
	return exact.One.Sub(beta.Pow(horizon)).Div(exact.One.Sub(beta))
}

// encloseMaxCostGap encloses the most that a total cost in the true model can differ from one in the given model.
func (m *Measurement) encloseMaxCostGap(side Side) exact.Interval {
	inf, sup := m.CostRange(True)
	otherInf, otherSup := m.CostRange(side)
	return sup.Sub(otherInf).Max(otherSup.Sub(inf)).Scale(m.sumWeights())
}

// Solution solves one model for the infinite population, once.
func (m *Measurement) Solution(side Side) *limit.Solution {
	if m.solutions[side] == nil {
		effort := limit.Effort{Width: m.Width, Work: precisions[m.pass].work, Jobs: 1}
		m.solutions[side] = limit.Solve(context.Background(), m.Model(side), []ref.Law{m.True.Start}, effort)
	}
	return m.solutions[side]
}

func (m *Measurement) encloseOptimum(side Side) exact.Interval {
	return m.encloseOptimumFrom(fmt.Sprintf("the optimum in the %v model", side), side, m.True.Start)
}

func (m *Measurement) encloseOptimumFrom(description string, side Side, start ref.Law) exact.Interval {
	return m.recordTotal(description, func() exact.Interval {
		if model := m.Model(side); ignoresActions(model) {
			return limit.PlanCost(model, start, newFirstActionPlan(model), m.Width.Mul(exact.Frac(1, 8)))
		}
		return m.Solution(side).Value(start)
	})
}

// ignoresActions reports whether all actions are written alike, so that every plan is optimal.
func ignoresActions(m *ref.Model) bool {
	for x := range m.States {
		for u := range m.Actions {
			if !m.Cost[x][u].Equal(m.Cost[x][0]) || !slices.EqualFunc(m.Kernel[x][u], m.Kernel[x][0], (*ref.Func).Equal) {
				return false
			}
		}
	}
	return true
}

func newFirstActionPlan(m *ref.Model) ref.Plan {
	return ref.Stationary(ref.Pure(len(m.Actions), make([]int, len(m.States))))
}

// fineWidth is the width for costs that are cheap to narrow.
func (m *Measurement) fineWidth() exact.Q { return m.Width.Mul(exact.Frac(1, 1024)) }

func (m *Measurement) encloseValueSlope() *exact.Interval {
	distance := ref.TV(m.True.Start, m.Other)
	if distance.IsZero() {
		return nil
	}
	difference := m.encloseOptimum(True).Sub(m.encloseOptimumFrom("the optimum from the other start", True, m.Other))
	return new(difference.Abs().Scale(exact.One.Div(distance)))
}

// encloseLoss encloses the cost of a plan in one model, minus the optimum there.
func (m *Measurement) encloseLoss(side Side, planName string, plan *ref.Plan) exact.Interval {
	cost := m.recordTotal(fmt.Sprintf("the cost of the %s in the %v model", planName, side), func() exact.Interval {
		return limit.PlanCost(m.Model(side), m.True.Start, *plan, m.fineWidth())
	})
	return encloseExcess(cost, m.encloseOptimum(side))
}

// encloseTeamOptimum encloses V_N. The mean cost and the mean next distribution
// of an MDP are linear, so there N agents pay what the infinite population pays.
func (m *Measurement) encloseTeamOptimum() exact.Interval {
	return m.recordTotal("the optimum of N agents", func() exact.Interval {
		if _, isMDP := limit.AsMDP(m.True); isMDP {
			return m.encloseOptimum(True)
		} else if ignoresActions(m.True) {
			return team.PlanCost(m.True, m.HeadCounts(), newFirstActionPlan(m.True), m.fineWidth())
		}
		return team.Value(m.True, m.HeadCounts(), m.fineWidth())
	})
}

func (m *Measurement) encloseOpenTeamLoss() exact.Interval {
	if _, isMDP := limit.AsMDP(m.True); isMDP {
		return m.encloseLoss(True, "plan", m.Plan)
	}
	return encloseExcess(m.recordTotal("the cost of the plan for N agents", func() exact.Interval {
		return team.PlanCost(m.True, m.HeadCounts(), *m.Plan, m.fineWidth())
	}), m.encloseTeamOptimum())
}

func (m *Measurement) encloseClosedTeamLoss() exact.Interval {
	return encloseExcess(m.recordTotal("the cost of the feedback for N agents", func() exact.Interval {
		return team.FeedbackCost(m.True, m.HeadCounts(), m.Feedback, m.fineWidth())
	}), m.encloseTeamOptimum())
}

// encloseEps encloses the largest regret among the loops that the claim executes.
func (m *Measurement) encloseEps() (eps exact.Interval) {
	if ignoresActions(m.Learned) {
		return eps
	}
	if m.bound.Needs.Any(NeedsOpenLoop) {
		eps = m.encloseLoss(Learned, "plan", m.Plan)
	}
	if m.bound.Needs.Any(NeedsClosedLoop) {
		eps = eps.Max(m.Solution(Learned).ClosedLoopRegret(m.True, m.True.Start, *m.Closed))
	}
	if m.bound.Needs.Any(NeedsFeedback) {
		lattice := team.Lattice(m.HeadCounts())
		for t, isVisited := range team.Visits(m.True, m.HeadCounts(), m.Feedback) {
			for rank, counts := range lattice.All() {
				if isVisited[rank] {
					eps = eps.Max(m.encloseRegret(t, lattice.Point(counts), m.Feedback[t][rank]))
				}
			}
		}
	}
	return eps
}

// encloseRegret encloses the one-step regret of a rule in the learned model. With an infinite horizon,
// V(μ) ≥ min_γ k(μ,γ) + β·inf c/(1 − β) caps it, which is tight where one step reaches the least cost.
func (m *Measurement) encloseRegret(t int, mu ref.Law, rule ref.Rule) exact.Interval {
	solution := m.Solution(Learned)
	regret := solution.Regret(t, mu, rule)
	if regret.IsPoint() || m.Learned.Horizon > 0 {
		return regret
	}
	stage := m.Learned.At(mu)
	excessCost, next := stage.Step(mu, rule)
	for x, costs := range stage.Cost {
		excessCost = excessCost.Sub(mu[x].Mul(slices.MinFunc(costs, exact.Q.Cmp)))
	}
	minCost, _ := m.CostRange(Learned)
	excessValue := solution.Value(next).Sub(minCost.Scale(m.sumWeights()))
	return regret.Min(exact.Point(excessCost.Add(m.Learned.Discount.Mul(excessValue.Hi))))
}

func (m *Measurement) encloseFinalLaw(side Side) []exact.Interval {
	return limit.Flow(m.Model(side), m.True.Start, *m.Plan, m.True.Horizon)[m.True.Horizon]
}

func (m *Measurement) encloseDrift() exact.Interval {
	difference := m.encloseFinalLaw(True)
	for x, planned := range m.encloseFinalLaw(Learned) {
		difference[x] = difference[x].Sub(planned)
	}
	return simplex.HalfL1(difference)
}

// encloseTeamDrift encloses the cost of the plan when the only cost is the final
// distance from a point ν, widened by how far ν can be from the planned distribution.
func (m *Measurement) encloseTeamDrift() exact.Interval {
	offsets, distance := m.encloseFinalLaw(Learned), ref.Const(exact.Zero)
	for x, planned := range offsets {
		fraction := planned.Round(32).Lo
		offsets[x] = planned.Sub(exact.Point(fraction))
		distance = distance.Add(ref.Fraction(x).Sub(ref.Const(fraction)).Abs().Scale(exact.Half))
	}
	states, model := len(offsets), *m.True
	model.Discount, model.Terminal = exact.One, slices.Repeat([]*ref.Func{distance}, states)
	model.Cost = slices.Repeat([][]*ref.Func{rewrite.Consts(make([]exact.Q, len(model.Actions)))}, states)
	return team.PlanCost(&model, m.HeadCounts(), *m.Plan, exact.Frac(1, 1<<30)).Widen(simplex.HalfL1(offsets).Hi).Max(exact.Interval{})
}

func (m *Measurement) enclosePolicyCost(side Side) exact.Interval {
	return m.recordTotal(fmt.Sprintf("the cost of the policy in the %v model", side), func() exact.Interval {
		controlled := rewrite.CloseLoop(m.Model(side), m.Policy)
		return limit.PlanCost(controlled, m.True.Start, newFirstActionPlan(controlled), m.fineWidth())
	})
}

func (m *Measurement) encloseTeamPolicyGap() exact.Interval {
	return m.recordTotal("the cost of the policy for N agents", func() exact.Interval {
		controlled := rewrite.CloseLoop(m.True, m.Policy)
		return team.PlanCost(controlled, m.HeadCounts(), newFirstActionPlan(controlled), m.fineWidth())
	}).Sub(m.enclosePolicyCost(True)).Abs()
}

func (m *Measurement) encloseFitError(theta []exact.Q) exact.Interval {
	return simplex.Sup(simplex.Standard(len(m.True.States)), simplex.MaxNorm, []*ref.Func{m.newResidual(theta)}, m.Effort)
}
