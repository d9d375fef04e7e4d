package fuzz_test

import (
	"slices"

	"github.com/mfcheck/mfcheck/fuzz"
	"github.com/mfcheck/mfcheck/internal/floats"
)

// Flow implements fuzz.Flower.
func (s floatSolver) Flow(kernel fuzz.Kernel, mu []float64, rule [][]float64) ([]float64, error) {
	if s.hasFault("updated-in-place") {
		mu = slices.Clone(mu)
		for y := range mu {
			mu[y] = floatSolver{}.flow(kernel, mu, mu, rule)[y]
		}
		return mu, nil
	}
	return s.flow(kernel, mu, mu, rule), nil
}

// flow moves the law mu by the kernel at the law seen.
func (s floatSolver) flow(kernel fuzz.Kernel, mu, seen []float64, rule [][]float64) []float64 {
	next := make([]float64, len(mu))
	for x, probabilities := range rule {
		if s.hasFault("own-vertex") {
			seen = unitVector(len(mu), x)
		} else if s.hasFault("likeliest-action") {
			probabilities = unitVector(len(probabilities), slices.Index(probabilities, slices.Max(probabilities)))
		}
		for u, probability := range probabilities {
			floats.AddScaled(next, mu[x]*probability, mixRows(seen, kernel[x][u]))
		}
	}
	return next
}

func stageCost(m fuzz.Model, mu, seen []float64, rule [][]float64) float64 {
	return floats.Dot(mu, tabulate(len(mu), func(x int) float64 { return floats.Dot(seen, mixRows(rule[x], m.Cost[x])) }))
}

func ruleAt(policy fuzz.Policy, mu []float64) [][]float64 {
	return tabulate(len(policy), func(x int) []float64 { return mixRows(mu, policy[x]) })
}

// PlanCost implements fuzz.PlanCoster.
func (s floatSolver) PlanCost(m fuzz.Model, start []float64, plan fuzz.Plan) (total float64, _ error) {
	mu, weight := start, 1.0
	if s.hasFault("discounts-first-step") {
		weight = m.Discount
	}
	for _, rule := range plan {
		seen := mu
		if s.hasFault("frozen-law") {
			seen = start
		}
		next := s.flow(m.Kernel, mu, seen, rule)
		if s.hasFault("cost-after-move") {
			seen = next
		}
		total += float64(weight * stageCost(m, mu, seen, rule))
		mu, weight = next, weight*m.Discount
	}
	return total, nil
}

// buildPlanAlong returns the rules that the policy takes along the kernel's flow.
func (s floatSolver) buildPlanAlong(kernel fuzz.Kernel, mu []float64, policy fuzz.Policy, horizon int) (plan fuzz.Plan) {
	for before := mu; len(plan) < horizon; {
		rule := ruleAt(policy, mu)
		if s.hasFault("stale-law") {
			rule = ruleAt(policy, before)
		}
		plan, before, mu = append(plan, rule), mu, s.flow(kernel, mu, mu, rule)
	}
	return plan
}

// OpenLoopCost implements fuzz.OpenLooper.
func (s floatSolver) OpenLoopCost(m fuzz.Model, learned fuzz.Kernel, start []float64, policy fuzz.Policy, horizon int) (float64, error) {
	switch s.fault {
	case "fed-true-flow":
		learned = m.Kernel
	case "paid-on-learned-flow":
		m.Kernel = learned
	}
	return s.PlanCost(m, start, s.buildPlanAlong(learned, start, policy, horizon))
}

// ClosedLoopCost implements fuzz.ClosedLooper.
func (s floatSolver) ClosedLoopCost(m fuzz.Model, start []float64, policy fuzz.Policy, horizon int) (float64, error) {
	if s.hasFault("one-step-more") {
		horizon++
	}
	return s.OpenLoopCost(m, m.Kernel, start, policy, horizon)
}

// followPlan returns the distribution of states at each step of the plan.
func (s floatSolver) followPlan(kernel fuzz.Kernel, start []float64, plan fuzz.Plan) [][]float64 {
	flow := [][]float64{start}
	for t, rule := range plan[:len(plan)-1] {
		flow = append(flow, s.flow(kernel, flow[t], flow[t], rule))
	}
	return flow
}

// computeQ returns the cost of each action in the state x now, plus the discounted value of the next state.
func computeQ(m fuzz.Model, mu []float64, x int, discount float64, nextValue []float64) []float64 {
	return tabulate(len(m.Cost[x]), func(u int) float64 {
		return floats.Dot(mu, m.Cost[x][u]) + float64(discount*floats.Dot(mixRows(mu, m.Kernel[x][u]), nextValue))
	})
}

// Exploitability implements fuzz.Exploiter.
func (s floatSolver) Exploitability(m fuzz.Model, start []float64, plan fuzz.Plan) (float64, error) {
	flow := s.followPlan(m.Kernel, start, plan)
	planValue, bestValue := make([]float64, len(start)), make([]float64, len(start))
	for t, rule := range slices.Backward(plan) {
		discount := m.Discount
		if s.hasFault("myopic-response") {
			bestValue = planValue
		} else if s.hasFault("undiscounted-response") {
			discount = 1
		}
		bestValue = tabulate(len(start), func(x int) float64 { return slices.Min(computeQ(m, flow[t], x, discount, bestValue)) })
		planValue = tabulate(len(start), func(x int) float64 { return floats.Dot(rule[x], computeQ(m, flow[t], x, m.Discount, planValue)) })
	}
	return floats.Dot(start, planValue) - floats.Dot(start, bestValue), nil
}

// Equilibrium implements fuzz.EquilibriumSolver by fictitious play, which converges in monotone games.
func (s floatSolver) Equilibrium(m fuzz.Model, start []float64, horizon int) (fuzz.Plan, error) {
	const roundCount = 300
	actions := len(m.Cost[0])
	// weights[t][x][u] sums the mass that each best response so far gives to (x, u).
	weights := tabulate(horizon, func(int) [][]float64 {
		return tabulate(len(start), func(int) []float64 { return make([]float64, actions) })
	})
	average := tabulate(horizon, func(int) [][]float64 {
		return tabulate(len(start), func(int) []float64 { return unitVector(actions, 0) })
	})
	response := make(fuzz.Plan, horizon)
	for round := range roundCount {
		flow, value := s.followPlan(m.Kernel, start, average), make([]float64, len(start))
		for t, mu := range slices.Backward(flow) {
			if s.hasFault("frozen-law") {
				mu = start
			}
			q := tabulate(len(start), func(x int) []float64 { return computeQ(m, mu, x, m.Discount, value) })
			value = tabulate(len(q), func(x int) float64 { return slices.Min(q[x]) })
			response[t] = tabulate(len(q), func(x int) []float64 { return unitVector(actions, slices.Index(q[x], value[x])) })
		}
		for t, mu := range s.followPlan(m.Kernel, start, response) {
			for x, mass := range mu {
				floats.AddScaled(weights[t][x], float64(round+1)*mass, response[t][x])
				if total := floats.Sum(weights[t][x]); total > 0 {
					average[t][x] = mixRows([]float64{1 / total}, weights[t][x:x+1])
				}
			}
		}
	}
	if s.hasFault("last-response") {
		return response, nil
	}
	return average, nil
}
