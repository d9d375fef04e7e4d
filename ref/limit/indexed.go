package limit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/game"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
)

// Optimum is a plan over a finite horizon, with a proof of how good it is.
type Optimum struct {
	Plan ref.Plan
	// Value encloses the least Cost + Weight·Miss of any plan. Its upper end is that of Plan.
	Value exact.Interval
	Cost  exact.Interval
	Flow  [][]exact.Interval // μ_0 … μ_H under the plan
	// With a target, Miss is ‖μ_H − target‖ in total variation, and its Weight is not discounted. A plan
	// that ends at the target pays no penalty, so the lower end of Value also bounds the constrained optimum.
	Weight exact.Q
	Miss   exact.Interval
}

// MaxIndexedSize limits the horizon times the number of a model's formula nodes and transitions.
const MaxIndexedSize = 20_000_000

// CheckIndexed refuses a model that SolveIndexed does not cover.
func CheckIndexed(m *indexed.Model) error {
	if m.Horizon == 0 {
		return errors.New("the infinite population of this model is solved only over a finite horizon, and it has none")
	}
	entryCount := m.Graph.Size()
	for _, row := range m.Kernel {
		for _, entry := range row {
			entryCount++
			if m.Graph.Dependence(entry.Next)&^indexed.OnTime != 0 {
				entryCount += len(m.States) // one for each possible next state
			}
		}
	}
	if longest := MaxIndexedSize / entryCount; m.Horizon > longest {
		return fmt.Errorf("the horizon is %d, and the infinite population of a model with %d formula nodes and transitions is solved for at most %d steps", m.Horizon, entryCount, longest)
	}
	return nil
}

// SolveIndexed encloses the optimum of a model with a horizon, from its start. The enclosure may
// be wider than the effort asks for, above all if the problem is not convex in the joint distributions.
// If the context ends, it returns the enclosure so far. Its errors are refusals.
func SolveIndexed(ctx context.Context, m *indexed.Model, effort Effort) (Optimum, error) {
	return SolvePenalised(ctx, m, nil, exact.Zero, effort)
}

// solve bounds the optimum from the first plan, at the current weight, and proves the best plan.
func (p *planner) solve() (Optimum, error) {
	p.boundByAffineFunctions()
	if p.table != nil {
		p.boundByCells()
	} else {
		hasImproved := p.restart()
		if hasImproved {
			p.boundByAffineFunctions()
		}
		p.boundByQuadratics()
	}
	if p.err != nil {
		return Optimum{}, p.err
	}
	err := p.proveBest()
	if p.proven == nil {
		return Optimum{}, err
	}
	lower, isFinite := form.Point(p.lower).Interval()
	if !isFinite {
		return Optimum{}, errors.New("no finite lower bound is proven: a cost or reward is unbounded or undefined at some distributions, as log(mu[x]) is where mu[x] = 0; add a small constant inside it")
	}
	p.proven.Value.Lo = lower.Lo
	return *p.proven, nil
}

// roundingFraction is the part of the width that rounding a plan may cost, and that its evaluation may take.
const roundingFraction = 1.0 / 64

// proveBest rounds the best plan to short fractions, or to long ones if those cost too much, and proves it.
func (p *planner) proveBest() (err error) {
	actionCount := len(p.search.Model.Actions)
	for _, tolerance := range []float64{0x1p-16, 0x1p-32, 0} {
		rules := game.Expand(game.Weights{ActionCount: actionCount, Rules: p.best.Rules}, len(p.best.Rules)).Cycle
		for t := 0; tolerance > 0 && t < len(rules); t++ {
			rules[t] = roundRule(p.best.Rules[t], actionCount, tolerance)
		}
		err = p.prove(shortenPlan(repeatLast(rules)))
		if err == nil && (p.proven.Value.Hi.Float() <= p.estimate(p.best)+float64(p.width*roundingFraction) || p.ctx.Err() != nil) {
			break
		}
	}
	return err
}

// prove encloses a plan's cost, with the penalty as the Value, and keeps the result if it is the best so far.
func (p *planner) prove(plan ref.Plan) (err error) {
	var result Optimum
	m, width := p.problem.Model, exact.FromFloat(p.width*roundingFraction/(1+p.search.Weight))
	if p.table != nil {
		result = Optimum{Plan: plan, Cost: PlanCost(p.table, m.Start, plan, width), Flow: Flow(p.table, m.Start, plan, m.Horizon)}
	} else {
		result, err = EvaluateIndexed(p.ctx, m, plan, width)
	}
	if err != nil {
		return err
	}
	for x, mass := range p.problem.Target {
		result.Miss = result.Miss.Add(result.Flow[m.Horizon][x].Sub(exact.Point(mass)).Abs().Scale(exact.Half))
	}
	result.Weight, result.Value = p.weight, result.Cost.Add(result.Miss.Scale(p.weight))
	if p.proven == nil || result.Value.Hi.Less(p.proven.Value.Hi) {
		p.proven = &result
	}
	return nil
}

// EvaluateIndexed encloses the cost and the flow of a plan, aiming at the width. Its Value is its Cost.
// It gives a result even after the context has ended.
func EvaluateIndexed(ctx context.Context, m *indexed.Model, plan ref.Plan, width exact.Q) (Optimum, error) {
	if ctx.Err() != nil {
		width = exact.FromFloat(math.MaxFloat64)
	}
	result, err := game.EvaluateIndexed(context.WithoutCancel(ctx), m, plan, width)
	if err != nil {
		return Optimum{}, err
	}
	evaluation := Optimum{Plan: plan, Value: result.Cost, Cost: result.Cost}
	for t := range m.Horizon + 1 {
		evaluation.Flow = append(evaluation.Flow, result.Mu(t))
	}
	return evaluation, nil
}

func toFloatRules(plan ref.Plan, steps int) [][]float64 {
	rules := make([][]float64, steps)
	for t := range rules {
		rules[t] = floats.FromRationals(slices.Concat(plan.At(t)...))
	}
	return rules
}
