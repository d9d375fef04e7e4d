package steer

import (
	"context"
	"slices"

	"github.com/mfcheck/mfcheck/internal/solver/mixture"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/linear"
	"github.com/mfcheck/mfcheck/ref/mdp"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// chain is a problem whose model is an MDP. Costs and final laws then mix as plans do.
type chain struct {
	Problem
	stage    ref.Stage
	terminal []exact.Q
}

func (p Problem) asChain() (chain, bool) {
	if n := len(p.Model.States); p.Model.Horizon*n*n*n > MaxSize {
		return chain{}, false
	}
	stage, ok := limit.AsMDP(p.Model)
	terminal := make([]exact.Q, len(p.Model.States))
	for x := range terminal {
		terminal[x] = p.Model.TerminalCost(ref.Dirac(len(terminal), x))
	}
	return chain{p, stage, terminal}, ok
}

// trajectory is a plan with its cost and its flow μ_0 … μ_H.
type trajectory struct {
	plan ref.Plan
	cost exact.Q
	flow []ref.Law
}

func (j trajectory) final() ref.Law { return j.flow[len(j.flow)-1] }

func (c chain) followPlan(plan ref.Plan) trajectory {
	j, discount := trajectory{plan: plan, flow: []ref.Law{c.Model.Start}}, exact.One
	for t := range c.Model.Horizon {
		cost, next := c.stage.Step(j.final(), plan.At(t))
		j.cost, j.flow, discount = j.cost.Add(discount.Mul(cost)), append(j.flow, next), discount.Mul(c.Model.Discount)
	}
	j.cost = j.cost.Add(discount.Mul(exact.Dot(c.terminal, j.final())))
	return j
}

// boundDual returns the least Cost + ∫φ d(target − μ_H) of any plan, by backward
// induction, and a plan that has it. That bounds the constrained optimum from
// below, and the penalised one too if the span of φ is at most the weight.
func (c chain) boundDual(phi []exact.Q) (exact.Q, ref.Plan) {
	m, value, rules := c.Model, make([]exact.Q, len(phi)), make([]ref.Rule, c.Model.Horizon)
	for x := range value {
		value[x] = m.Discount.Pow(m.Horizon).Mul(c.terminal[x]).Sub(phi[x])
	}
	for t := m.Horizon - 1; t >= 0; t-- {
		discounted, discount := ref.Stage{Cost: linear.Zeros(len(phi), len(m.Actions)), Kernel: c.stage.Kernel}, m.Discount.Pow(t)
		for x, costs := range c.stage.Cost {
			for u, cost := range costs {
				discounted.Cost[x][u] = discount.Mul(cost)
			}
		}
		var choice []int
		value, choice = mdp.Backup(discounted, exact.One, value)
		rules[t] = ref.Pure(len(m.Actions), choice)
	}
	return exact.Dot(m.Start, value).Add(exact.Dot(phi, c.Target)), ref.Plan{Cycle: rules}
}

// combination is a mixture of trajectories, with prices φ whose dual bound is its value.
type combination struct {
	trajectories []trajectory
	weights, phi []exact.Q
	value        exact.Q
}

// optimise finds the cheapest mixture of the trajectories known so far. Its prices
// either prove it optimal or point to a new trajectory: column generation.
// A nil weight asks for the target itself, which the given plans must then span.
func (c chain) optimise(ctx context.Context, weight *exact.Q, plans ...ref.Plan) (combination, error) {
	var trajectories []trajectory
	for _, plan := range append(mixture.Propose(c.Model, c.stage, c.terminal, c.Target, weight), plans...) {
		trajectories = append(trajectories, c.followPlan(plan))
	}
	for ctx.Err() == nil {
		answer := linear.Minimise(c.buildProgram(trajectories, weight))
		phi := answer.Y[:len(c.Target)]
		bound, plan := c.boundDual(phi)
		if bound.Equal(answer.Value) {
			return combination{trajectories, answer.X, phi, bound}, nil
		}
		trajectories = append(trajectories, c.followPlan(plan))
	}
	return combination{}, ctx.Err()
}

// buildProgram returns the linear program of a mixture. Its variables are the weight of each
// trajectory and, with a weight, the mass that each state lacks and has in excess.
func (c chain) buildProgram(trajectories []trajectory, weight *exact.Q) linear.Program {
	var costs []exact.Q
	var columns linear.Matrix
	for _, j := range trajectories {
		costs, columns = append(costs, j.cost), append(columns, slices.Concat(j.final(), ref.Law{exact.One}))
	}
	for x := 0; weight != nil && x < len(c.Target); x++ {
		lack, excess := ref.Dirac(len(c.Target)+1, x), make([]exact.Q, len(c.Target)+1)
		excess[x] = exact.One.Neg()
		costs, columns = append(costs, *weight, exact.Zero), append(columns, lack, excess)
	}
	return linear.Program{Cost: costs, A: linear.Transpose(columns), B: slices.Concat(c.Target, ref.Law{exact.One})}
}

// mixPlans returns the plan under which each state and action has the mass that it has in the mixture.
func (c chain) mixPlans(b combination) (plan ref.Plan) {
	for t := range c.Model.Horizon {
		rule := slices.Clone(b.trajectories[0].plan.At(t)) // stays where there is no mass
		for x := range rule {
			masses := make([]exact.Q, len(rule[x]))
			for k, j := range b.trajectories {
				for u, probability := range j.plan.At(t)[x] {
					masses[u] = masses[u].Add(probability.Mul(b.weights[k]).Mul(j.flow[t][x]))
				}
			}
			if !exact.Sum(masses).IsZero() {
				rule[x] = ref.Project(masses)
			}
		}
		plan.Cycle = append(plan.Cycle, rule)
	}
	return plan
}

// prove follows the combination's plan, and requires it to meet the dual bound. It trusts only followPlan and boundDual.
func (c chain) prove(b combination, weight *exact.Q) Result {
	plan, phi, bound := c.mixPlans(b), b.phi, b.value
	j, least := c.followPlan(plan), slices.MinFunc(phi, exact.Q.Cmp)
	miss := ref.TV(j.final(), c.Target)
	result := Result{Plan: plan, Cost: exact.Point(j.cost), Miss: exact.Point(miss), Optimum: exact.Point(bound)}
	for x, mass := range j.final() {
		result.Final, result.Potential = append(result.Final, exact.Point(mass)), append(result.Potential, phi[x].Sub(least))
	}
	proven := miss.IsZero() && j.cost.Equal(bound)
	if weight != nil {
		proven = slices.MaxFunc(result.Potential, exact.Q.Cmp).AtMost(*weight) && j.cost.Add(weight.Mul(miss)).Equal(bound)
	}
	if !proven || simplex.ValidatePlan(plan, len(phi), len(c.Model.Actions)) != nil {
		panic("steer: the plan and the potential do not prove each other optimal")
	}
	return result
}
