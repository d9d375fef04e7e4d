package fuzz_test

import (
	"slices"

	"github.com/mfcheck/mfcheck/fuzz"
	"github.com/mfcheck/mfcheck/internal/floats"
)

// team is N agents in a model.
type team struct {
	floatSolver
	fuzz.Model
	agents int
	counts [][]int // every head count
	start  int     // its index among them
}

func (s floatSolver) newTeam(m fuzz.Model, counts []int) *team {
	t := &team{floatSolver: s, Model: m}
	for _, count := range counts {
		t.agents += count
	}
	t.counts = listCompositions(t.agents, len(counts))
	t.start = slices.IndexFunc(t.counts, func(other []int) bool { return slices.Equal(other, counts) })
	return t
}

// listCompositions lists the ways to write total as a sum of the given number of parts.
func listCompositions(total, parts int) (all [][]int) {
	if parts == 1 {
		return [][]int{{total}}
	}
	for last := range total + 1 {
		for _, rest := range listCompositions(total-last, parts-1) {
			all = append(all, append(rest, last))
		}
	}
	return all
}

func (t *team) law(counts []int) []float64 {
	return tabulate(len(counts), func(x int) float64 { return float64(counts[x]) / float64(t.agents) })
}

// advance lets each agent in turn draw its action from the law that choose gives for its state and its index in it.
func (t *team) advance(counts []int, choose func(x, index int) []float64) (m action) {
	probabilities := []float64{1} // by the number whose digits count the arrivals in each state but the last
	for x, count := range counts {
		seen := t.law(counts)
		if t.hasFault("agent-left-out") && t.agents > 1 {
			seen = tabulate(len(counts), func(z int) float64 { return (float64(counts[z]) - unitVector(len(counts), x)[z]) / float64(t.agents-1) })
		}
		for index := range count {
			actions := choose(x, index)
			m.cost += floats.Dot(seen, mixRows(actions, t.Cost[x]))
			after := make([]float64, len(probabilities)+t.digit(len(counts)-2))
			for y, probability := range mixRows(actions, tabulate(len(actions), func(u int) []float64 { return mixRows(seen, t.Kernel[x][u]) })) {
				floats.AddScaled(after[t.digit(y):][:len(probabilities)], probability, probabilities)
			}
			probabilities = after
		}
	}
	if !t.hasFault("total-not-mean") {
		m.cost /= float64(t.agents)
	}
	m.next = tabulate(len(t.counts), func(i int) float64 {
		number := 0
		for y, count := range t.counts[i] {
			number += count * t.digit(y)
		}
		return probabilities[number]
	})
	return m
}

func (t *team) digit(y int) int {
	if y < 0 || y == len(t.Cost)-1 {
		return 0
	}
	return max(1, (t.agents+1)*t.digit(y-1))
}

// TeamValue implements fuzz.TeamSolver.
func (s floatSolver) TeamValue(m fuzz.Model, counts []int) (float64, error) {
	t, actions := s.newTeam(m, counts), len(m.Cost[0])
	actionSets := tabulate(len(t.counts), func(i int) (actionSets []action) {
		var extend func(orders [][]int) // each state's agents, by their actions
		extend = func(orders [][]int) {
			if len(orders) == len(counts) {
				actionSets = append(actionSets, t.advance(t.counts[i], func(x, index int) []float64 { return unitVector(actions, orders[x][index]) }))
				return
			}
			count := t.counts[i][len(orders)]
			for _, split := range listCompositions(count, actions) {
				if !s.hasFault("agents-act-alike") || slices.Max(split) == count {
					extend(append(orders, slices.Concat(tabulate(actions, func(u int) []int { return slices.Repeat([]int{u}, split[u]) })...)))
				}
			}
		}
		extend(nil)
		return actionSets
	})
	return iteratePolicies(actionSets, m.Discount)[t.start], nil
}

func (t *team) cost(horizon int, ruleAt func(time int, mu []float64) [][]float64) float64 {
	value := make([]float64, len(t.counts))
	for time := horizon - 1; time >= 0; time-- {
		value = tabulate(len(value), func(i int) float64 { return t.qValue(t.counts[i], ruleAt(time, t.law(t.counts[i])), 0, value) })
	}
	return value[t.start]
}

// qValue is the cost of a rule now and the value later. The fault of a common draw is made from the state x on.
func (t *team) qValue(counts []int, rule [][]float64, x int, nextValue []float64) float64 {
	if x == len(rule) || !t.hasFault("common-draw") {
		return t.advance(counts, func(x, _ int) []float64 { return rule[x] }).qValue(t.Discount, nextValue)
	}
	return floats.Dot(rule[x], tabulate(len(rule[x]), func(u int) float64 {
		drawn := slices.Clone(rule)
		drawn[x] = unitVector(len(rule[x]), u)
		return t.qValue(counts, drawn, x+1, nextValue)
	}))
}

// TeamOpenLoopCost implements fuzz.TeamOpenLooper.
func (s floatSolver) TeamOpenLoopCost(m fuzz.Model, counts []int, plan fuzz.Plan) (float64, error) {
	t := s.newTeam(m, counts)
	if s.hasFault("mean-field-flow") {
		return s.PlanCost(m, t.law(counts), plan)
	}
	return t.cost(len(plan), func(time int, _ []float64) [][]float64 { return plan[time] }), nil
}

// TeamClosedLoopCost implements fuzz.TeamClosedLooper.
func (s floatSolver) TeamClosedLoopCost(m fuzz.Model, counts []int, policy fuzz.Policy, horizon int) (float64, error) {
	return s.newTeam(m, counts).cost(horizon, func(_ int, mu []float64) [][]float64 { return ruleAt(policy, mu) }), nil
}
