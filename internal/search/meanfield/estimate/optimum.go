package estimate

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/candidate"
)

func (e *Estimator) qValue(o option, later []float64) float64 {
	e.Work += 4 + len(later)
	return o.cost + float64(e.Discount*floats.Dot(o.next, later))
}

// solveChain solves (I − βP)v = c. The matrix is diagonally dominant, so it needs no pivots.
func (e *Estimator) solveChain(chain []option) []float64 {
	n := len(chain)
	matrix, v := e.allocate(n*n), e.allocate(n)
	for i, o := range chain {
		row := matrix[i*n:][:n]
		floats.AddScaled(row, -e.Discount, o.next)
		row[i], v[i] = row[i]+1, o.cost
		for k := range i {
			if row[k] != 0 {
				factor := -row[k] / matrix[k*n+k]
				floats.AddScaled(row[k:], factor, matrix[k*n+k:])
				v[i] += float64(factor * v[k])
				e.Work += 5 + n - k
			}
		}
	}
	for i := n - 1; i >= 0; i-- {
		v[i] = (v[i] - floats.Dot(v[i+1:], matrix[i*n+i+1:])) / matrix[i*n+i]
	}
	e.Work += 50 + 4*n*n
	return v
}

// values are the optimal values of a finite MDP, by time. The last time stands for all later ones.
type values [][]float64

func (v values) at(t int) []float64 { return v[min(t, len(v)-1)] }

// solveMDP solves a finite MDP, given the best option in each state for the values that follow.
func (e *Estimator) solveMDP(stateCount int, findBest func(state int, later []float64) option) values {
	const maxImprovements = 12
	v := make(values, e.Horizon+1)
	v[e.Horizon] = e.allocate(stateCount)
	for t := e.Horizon - 1; t >= 0; t-- {
		v[t] = e.allocate(stateCount)
		for i := range stateCount {
			v[t][i] = e.qValue(findBest(i, v[t+1]), v[t+1])
		}
	}
	chain := make([]option, stateCount)
	for round := 0; e.Horizon == 0 && round < maxImprovements; round++ {
		isImproved := false
		for i, value := range v[0] {
			if o := findBest(i, v[0]); round == 0 || e.qValue(o, v[0]) < value-float64(1e-13*(1+math.Abs(value))) {
				chain[i], isImproved = o, true
			}
		}
		if !isImproved {
			break
		}
		v[0] = e.solveChain(chain)
	}
	return v
}

// findBestOption returns the index of the first best option.
func (e *Estimator) findBestOption(options []option, later []float64) (best int) {
	minimum := math.Inf(1)
	for i, o := range options {
		if qValue := e.qValue(o, later); qValue < minimum {
			best, minimum = i, qValue
		}
	}
	return best
}

// solveListedMDP is solveMDP for a list of options in each state.
func (e *Estimator) solveListedMDP(options [][]option) values {
	return e.solveMDP(len(options), func(i int, later []float64) option { return options[i][e.findBestOption(options[i], later)] })
}

// optimum is a guess at one model's optimal value function and policy.
type optimum struct {
	value          func(t int, mu []float64) float64
	greedy         control
	isInterpolated bool
}

func (e *Estimator) optimum(side inequality.Side) optimum {
	switch o := &e.optima[side]; {
	case o.value != nil:
	case e.isMDP[side]:
		*o = e.newMDPOptimum(side)
	case e.States == 2 && !e.IgnoresActions(side):
		*o = e.newLineOptimum(side)
	case e.Mask.Steering && e.Mask.AnyPlan && !e.IgnoresActions(side):
		*o = e.newSteeredOptimum(side)
	default:
		*o = e.newStationaryOptimum(side)
	}
	return e.optima[side]
}

// newMDPOptimum is exact for a model that is an MDP.
func (e *Estimator) newMDPOptimum(side inequality.Side) optimum {
	all, options := make([]option, e.States*e.Actions), make([][]option, e.States)
	for row := range all {
		x := row / e.Actions
		all[row], options[x] = e.optionAt(e.stageAtVertex(side, x), row), all[x*e.Actions:row+1]
	}
	v := e.solveListedMDP(options)
	return optimum{value: func(t int, mu []float64) float64 { return floats.Dot(mu, v.at(t)) }, greedy: func(t int, _, rule []float64) bool {
		clear(rule)
		for x := range options {
			rule[x*e.Actions+e.findBestOption(options[x], v.at(t+1))] = 1
		}
		return e.Horizon == 0
	}}
}

// newStationaryOptimum repeats the one pure rule that a descent finds best from the start. It is exact if actions do not matter.
func (e *Estimator) newStationaryOptimum(side inequality.Side) optimum {
	best, trial := plan{e.newRule()}, plan{e.newRule()}
	e.newMDPOptimum(side).greedy(0, nil, best[0])
	if !e.IgnoresActions(side) {
		minimum := e.planCost(side, best)
		for row := range best[0] {
			if best[0][row] == 1 {
				continue
			}
			copy(trial[0], best[0])
			clear(trial[0][row-row%e.Actions:][:e.Actions])
			trial[0][row] = 1
			if cost := e.planCost(side, trial); cost < minimum {
				minimum, best, trial = cost, trial, best
			}
		}
	}
	return optimum{value: func(t int, mu []float64) float64 { return e.controlCost(side, t, mu, best.apply) }, greedy: best.apply}
}

// newSteeredOptimum is a lower bound: the cheapest first step, and the least cost ever after. It is attained
// where a rule can move the flow to the least cost at once. It keeps the search from taking a bad plan for an optimal one.
func (e *Estimator) newSteeredOptimum(side inequality.Side) optimum {
	s := e.newStage()
	return optimum{greedy: e.ownPlan().apply, value: func(t int, mu []float64) (value float64) {
		if e.Horizon > 0 && t >= e.Horizon {
			return 0
		}
		e.evaluateStage(side, mu, s)
		for x, mass := range mu {
			value += float64(mass * slices.Min(s.cost[x*e.Actions:][:e.Actions]))
		}
		return value + float64(e.inf(candidate.Cost.Of(side))*(e.sumWeights(t)-1))
	}}
}

// line is the increasing values of μ(1) between which the value of two states is interpolated.
type line []float64

// locate returns the node below a fraction and the weight of the node above it.
func (nodes line) locate(fraction float64) (below int, weight float64) {
	for below < len(nodes)-2 && nodes[below+1] <= fraction {
		below++
	}
	return below, (fraction - nodes[below]) / (nodes[below+1] - nodes[below])
}

func (nodes line) interpolate(v []float64, fraction float64) float64 {
	below, weight := nodes.locate(fraction)
	return v[below] + float64(weight*(v[below+1]-v[below]))
}

func (e *Estimator) newLineOptimum(side inequality.Side) optimum {
	nodes := line(append(e.ListBreaks(), 0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1))
	slices.Sort(nodes)
	nodes = slices.Compact(nodes)
	stages, buffer := make([]stage, len(nodes)), e.newStage()
	for i, fraction := range nodes {
		stages[i] = e.evaluateStage(side, []float64{1 - fraction, fraction}, e.newStage())
	}
	v := e.solveMDP(len(nodes), func(i int, later []float64) option {
		best, next := e.findBestMixture(nodes, stages[i], nodes[i], later), e.allocate(len(nodes))
		below, weight := nodes.locate(best.next)
		next[below], next[below+1] = 1-weight, weight
		return option{best.cost, next}
	})
	greedy := func(t int, mu, rule []float64) bool {
		m := e.findBestMixture(nodes, e.evaluateStage(side, mu, buffer), mu[1], v.at(t+1))
		clear(rule)
		rule[m.rows[0]], rule[m.rows[1]] = 1, 1
		rule[m.rows[m.other/e.Actions]] -= m.probability
		rule[m.other] += m.probability
		return e.Horizon == 0
	}
	return optimum{func(t int, mu []float64) float64 { return nodes.interpolate(v.at(t), mu[1]) }, greedy, true}
}

// mixture is a rule that takes one row in each of two states, except that the row other is taken with the probability.
type mixture struct {
	rows                    [2]int
	other                   int
	probability, cost, next float64
}

// findBestMixture tries each pure rule, and each mixture of two that lands on a node.
func (e *Estimator) findBestMixture(nodes line, s stage, fraction float64, later []float64) (best mixture) {
	minimum, masses := math.Inf(1), [2]float64{1 - fraction, fraction}
	consider := func(m mixture, laterValue float64) {
		if qValue := m.cost + float64(e.Discount*laterValue); qValue < minimum {
			best, minimum = m, qValue-float64(1e-13*math.Abs(qValue))
		}
	}
	for pair := range e.Actions * e.Actions {
		pure := mixture{rows: [2]int{pair / e.Actions, e.Actions + pair%e.Actions}}
		for x, row := range pure.rows {
			pure.cost, pure.next = pure.cost+float64(masses[x]*s.cost[row]), pure.next+float64(masses[x]*s.kernel[2*row+1])
		}
		consider(pure, nodes.interpolate(later, pure.next))
		for x, row := range pure.rows {
			for other := row + 1; other < (x+1)*e.Actions; other++ {
				costChange, nextChange := masses[x]*(s.cost[other]-s.cost[row]), masses[x]*(s.kernel[2*other+1]-s.kernel[2*row+1])
				for i, node := range nodes {
					if probability := (node - pure.next) / nextChange; probability > 0 && probability < 1 {
						consider(mixture{pure.rows, other, probability, pure.cost + float64(probability*costChange), node}, later[i])
					}
				}
			}
		}
	}
	e.Work += 40 * e.Actions * e.Actions * e.Actions
	return best
}
