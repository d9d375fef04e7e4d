package estimate

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/team"
)

func (e *Estimator) lattice() simplex.Lattice {
	return simplex.Lattice{Parts: e.States, Total: e.Agents}
}

var computeM = memoize(func(l simplex.Lattice) float64 { return team.M(l.Parts, l.Total).Mid().Float() })

// headCounts lists the points of a lattice by rank, with its Successors and Sizes.
type headCounts struct {
	counts     [][]int
	laws       [][]float64
	successors [][]int32
	sizes      []int
}

var listHeadCounts = memoize(func(l simplex.Lattice) *headCounts {
	h := &headCounts{successors: l.Successors(), sizes: l.Sizes()}
	for _, counts := range l.All() {
		h.counts, h.laws = append(h.counts, slices.Clone(counts)), append(h.laws, floats.FromRationals(l.Point(counts)))
	}
	return h
})

func (e *Estimator) findStartRank() int {
	counts := make([]int, e.States)
	for x, fraction := range e.start {
		counts[x] = int(math.Round(fraction * float64(e.Agents)))
	}
	return e.lattice().Rank(counts)
}

// addAgent returns the distribution of the head counts of k agents, which is law, and one more, who moves by row.
func (e *Estimator) addAgent(h *headCounts, k int, law, row []float64) []float64 {
	next := e.allocate(h.sizes[k+1])
	for y, probability := range row {
		for rank, mass := range law {
			next[h.successors[y][rank]] += float64(mass * probability)
		}
	}
	e.Work += 15 + 2*len(law)*len(row)
	return next
}

// group is a number of agents who each pay one cost, and draw their next state from one distribution.
type group struct {
	option
	size int
}

// convolve writes the mean cost of the groups, and the distribution of their next head counts.
func (e *Estimator) convolve(h *headCounts, groups []group, out *option) {
	const maxAgentsAddedSingly = 8
	arenaUsed, law, firstRank, k := e.arenaUsed, append(e.allocate(1)[:0], 1), 0, 0
	out.cost = 0
	for i, g := range groups {
		out.cost += float64(float64(g.size)*g.cost) / float64(e.Agents)
		switch {
		case e.States != 2 || e.Agents <= maxAgentsAddedSingly:
			for range g.size {
				law, k = e.addAgent(h, k, law, g.next), k+1
			}
		case i+1 < len(groups) && groups[i+1].next[1] == g.next[1]:
			k += g.size
		default: // on two states the rank is the count in state 1
			firstCount, masses := computeBinomial(g.next[1], e.allocate(k+g.size+1))
			product := e.allocate(len(law) + len(masses) - 1)
			for rank, mass := range law {
				floats.AddScaled(product[rank:][:len(masses)], mass, masses)
			}
			e.Work += 30 + len(masses)*(10+len(law))
			law, firstRank, k = product, firstRank+firstCount, 0
		}
	}
	clear(out.next)
	copy(out.next[firstRank:], law)
	e.arenaUsed = arenaUsed
}

// computeBinomial writes the masses of Binomial(len(buffer) − 1, p) that are not negligible, and returns them with the first count.
func computeBinomial(p float64, buffer []float64) (first int, masses []float64) {
	const negligible = 1e-15
	n, p := len(buffer)-1, max(0, min(1, p))
	first = min(n, int(float64(n+1)*p))
	last := first
	buffer[first] = 1
	for ; first > 0 && p < 1 && buffer[first] > negligible; first-- {
		buffer[first-1] = buffer[first] * float64(first) * (1 - p) / (float64(n-first+1) * p)
	}
	for ; last < n && buffer[last] > negligible; last++ {
		buffer[last+1] = buffer[last] * float64(n-last) * p / (float64(last+1) * (1 - p))
	}
	floats.Normalise(buffer[first : last+1])
	return first, buffer[first : last+1]
}

// computeTeamChain writes the true chain of the head counts at time t, to a new one if chain is nil. Each agent
// draws its own action or, if isCoordinated, the whole team splits as near to the rule as it can.
func (e *Estimator) computeTeamChain(t int, control control, isCoordinated bool, chain []option) []option {
	h, s, rule := listHeadCounts(e.lattice()), e.newStage(), e.newRule()
	for len(chain) < len(h.laws) {
		chain = append(slices.Grow(chain, len(h.laws)-len(chain)), option{next: e.allocate(len(h.laws))})
	}
	mixed, deficits, groups := e.allocate(e.States*e.States), e.allocate(e.Actions), make([]group, 0, e.States)
	for rank, mu := range h.laws {
		control(t, mu, rule)
		e.evaluateStage(trueModel, mu, s)
		clear(mixed)
		clear(deficits)
		groups = groups[:0]
		for x, count := range h.counts[rank] {
			if isCoordinated {
				groups = e.appendSplit(groups, s, x, count, rule[x*e.Actions:][:e.Actions], deficits)
				continue
			}
			groups = append(groups, group{option{next: mixed[x*e.States:][:e.States]}, count})
			for row := x * e.Actions; row < (x+1)*e.Actions; row++ {
				groups[x].addScaled(rule[row], e.optionAt(s, row))
			}
		}
		e.convolve(h, groups, &chain[rank])
	}
	return chain
}

// appendSplit adds a group for each action in state x. Each agent takes the action whose
// deficit is largest: the agents that the rule has given it so far, minus those assigned.
func (e *Estimator) appendSplit(groups []group, s stage, x, count int, law, deficits []float64) []group {
	for u := range law {
		groups = append(groups, group{option: e.optionAt(s, x*e.Actions+u)})
	}
	floats.AddScaled(deficits, float64(count), law)
	for range count {
		best := floats.ArgMax(law)
		for u, deficit := range deficits {
			if law[u] > 0 && deficit > deficits[best] {
				best = u
			}
		}
		deficits[best]--
		groups[len(groups)-len(law)+best].size++
	}
	return groups
}

// teamCost is the true cost of a control that is taken to be stationary from the given time on.
func (e *Estimator) teamCost(control control, stationaryFrom int, isCoordinated bool) float64 {
	chain := e.computeTeamChain(stationaryFrom, control, isCoordinated, nil)
	v, earlier, stepCount := e.allocate(len(chain)), e.allocate(len(chain)), e.Horizon
	if stepCount == 0 {
		v, stepCount = e.solveChain(chain), stationaryFrom
	}
	for t := stepCount - 1; t >= 0; t-- {
		if t < stationaryFrom {
			e.computeTeamChain(t, control, isCoordinated, chain)
		}
		for rank, o := range chain {
			earlier[rank] = e.qValue(o, v)
		}
		v, earlier = earlier, v
	}
	return v[e.findStartRank()]
}

// teamValue is V_N. For an MDP it is V. For a team with many splits it is the cost
// of splitting as the infinite population does, which is a little too high.
func (e *Estimator) teamValue() float64 {
	const maxEntries = 50_000
	switch splits := (simplex.Lattice{Parts: e.States * e.Actions, Total: e.Agents}); {
	case e.isMDP[trueModel]:
		return e.value(trueModel, e.start)
	case e.IgnoresActions(trueModel):
		return e.teamCost(e.optimum(trueModel).greedy, 0, false)
	case splits.Size() > maxEntries/e.lattice().Size():
		value := e.teamCost(e.optimum(trueModel).greedy, max(0, e.Horizon-1), true)
		if e.Mask.Steering && e.Space.Plan && !e.Mask.AnyPlan { // the greedy rule may be pure, where the optimum mixes
			value = min(value, e.teamCost(e.ownPlan().apply, 0, true))
		}
		return value
	}
	h, s := listHeadCounts(e.lattice()), e.newStage()
	options := make([][]option, len(h.laws))
	for rank, counts := range h.counts {
		e.evaluateStage(trueModel, h.laws[rank], s)
		// assign gives an action, from u upward, to each of the agents that remain in x, then goes on to the next state.
		var assign func(x, remaining, u, k int, partial option)
		assign = func(x, remaining, u, k int, partial option) {
			if k == e.Agents {
				options[rank] = append(options[rank], partial)
			} else if remaining == 0 {
				assign(x+1, counts[x+1], 0, k, partial)
			}
			for ; remaining > 0 && u < e.Actions; u++ {
				o := e.optionAt(s, x*e.Actions+u)
				assign(x, remaining-1, u, k+1, option{partial.cost + o.cost/float64(e.Agents), e.addAgent(h, k, partial.next, o.next)})
			}
		}
		assign(0, counts[0], 0, 0, option{next: []float64{1}})
	}
	return e.solveListedMDP(options)[0][e.findStartRank()]
}

func (e *Estimator) estimateOpenTeamLoss() float64 {
	const maxRules = 6
	if e.isMDP[trueModel] {
		return e.estimateOpenLoss()
	}
	p := e.findOpenPlan()
	return e.excess(e.teamCost(p.apply, min(maxRules, len(p)-1), false), e.teamValue())
}

func (e *Estimator) estimateClosedTeamLoss() float64 {
	if e.TakesRule(inequality.NeedsFeedback) {
		return e.excess(e.teamCost(e.ownPlan().apply, 0, false), e.teamValue())
	}
	return e.excess(e.teamCost(e.optimum(learned).greedy, max(0, e.Horizon-1), false), e.teamValue())
}

// estimateTeamDrift returns the mean distance of N agents from the planned flow under the candidate's rule, at the horizon.
func (e *Estimator) estimateTeamDrift() float64 {
	chain, planned := e.computeTeamChain(0, e.ownPlan().apply, false, nil), e.finalLaw(learned)
	distances, earlier := e.allocate(len(chain)), e.allocate(len(chain))
	for rank, mu := range listHeadCounts(e.lattice()).laws {
		distances[rank] = floats.TV(mu, planned)
	}
	for range e.Horizon {
		for rank, o := range chain {
			earlier[rank] = floats.Dot(o.next, distances)
		}
		e.Work += len(chain) * len(chain)
		distances, earlier = earlier, distances
	}
	return distances[e.findStartRank()]
}
