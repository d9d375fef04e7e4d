// Package labelled is the team problem as it is first posed: the agents are told
// apart, so a state is a tuple in X^N and an action a tuple in U^N. It is brute
// force, and shares no logic with ref/team, which is checked against it.
package labelled

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/mdp"
)

// Team is a model with a number of agents. Its results are indexed as States is.
type Team struct {
	Model           *ref.Model
	States, Actions [][]int
}

// New lists the tuples of a team.
func New(m *ref.Model, agents int) Team {
	return Team{m, Tuples(len(m.States), agents), Tuples(len(m.Actions), agents)}
}

// Tuples lists the tuples of the given length whose entries are below labels, in lexicographic order.
func Tuples(labels, length int) (all [][]int) {
	if length == 0 {
		return [][]int{nil}
	}
	for _, rest := range Tuples(labels, length-1) {
		for label := range labels {
			all = append(all, append(slices.Clone(rest), label))
		}
	}
	return all
}

// Counts returns the head counts of a tuple of states.
func (t Team) Counts(tuple []int) []int {
	counts := make([]int, len(t.Model.States))
	for _, x := range tuple {
		counts[x]++
	}
	return counts
}

// Step is the mean cost and the law of the next tuple when agent i draws its action from actions[i].
func (t Team) Step(tuple []int, actions []ref.Law) (cost exact.Q, next ref.Law) {
	stage := t.Model.At(ref.Empirical(t.Counts(tuple)))
	next = ref.Law{exact.One}
	for i, x := range tuple {
		cost = cost.Add(exact.Dot(actions[i], stage.Cost[x]).Div(exact.Int(len(tuple))))
		var longer ref.Law
		own := ref.Mix(actions[i], stage.Kernel[x])
		for _, others := range next {
			for _, probability := range own {
				longer = append(longer, others.Mul(probability))
			}
		}
		next = longer
	}
	return cost, next
}

// MDP returns the team as an ordinary MDP.
func (t Team) MDP() ref.Stage {
	stage := ref.Stage{Cost: make([][]exact.Q, len(t.States)), Kernel: make([][]ref.Law, len(t.States))}
	for i, tuple := range t.States {
		for _, actions := range t.Actions {
			cost, next := t.Step(tuple, ref.Pure(len(t.Model.Actions), actions))
			stage.Cost[i], stage.Kernel[i] = append(stage.Cost[i], cost), append(stage.Kernel[i], next)
		}
	}
	return stage
}

func (t Team) terminal() (costs []exact.Q) {
	for _, tuple := range t.States {
		costs = append(costs, t.Model.TerminalCost(ref.Empirical(t.Counts(tuple))))
	}
	return costs
}

// Optimum returns the optimal cost from each tuple.
func (t Team) Optimum() []exact.Q {
	stage, values := t.MDP(), t.terminal()
	if t.Model.Horizon == 0 {
		values, _ = mdp.Solve(stage, t.Model.Discount)
	}
	for range t.Model.Horizon {
		values, _ = mdp.Backup(stage, t.Model.Discount, values)
	}
	return values
}

// Behaviour gives each agent of a tuple its law on actions at a time.
type Behaviour func(time int, tuple []int) []ref.Law

// Flow returns the law of the tuple one step after the given time.
func (t Team) Flow(law ref.Law, time int, act Behaviour) ref.Law {
	next := slices.Repeat([]ref.Law{law}, len(law))
	for i, tuple := range t.States {
		if !law[i].IsZero() {
			_, next[i] = t.Step(tuple, act(time, tuple))
		}
	}
	return ref.Mix(law, next)
}

// Cost returns the cost from each tuple of a behaviour that has the period after its first times.
func (t Team) Cost(act Behaviour, first, period int) []exact.Q {
	backUp := func(values []exact.Q, from, to int) []exact.Q {
		for time := from - 1; time >= to; time-- {
			var earlier []exact.Q
			for _, tuple := range t.States {
				cost, next := t.Step(tuple, act(time, tuple))
				earlier = append(earlier, cost.Add(t.Model.Discount.Mul(exact.Dot(next, values))))
			}
			values = earlier
		}
		return values
	}
	if t.Model.Horizon > 0 {
		return backUp(t.terminal(), t.Model.Horizon, 0)
	}
	afterPeriod := make([]ref.Law, len(t.States))
	for i := range afterPeriod {
		afterPeriod[i] = ref.Dirac(len(t.States), i)
		for phase := range period {
			afterPeriod[i] = t.Flow(afterPeriod[i], first+phase, act)
		}
	}
	ofPeriod := backUp(make([]exact.Q, len(t.States)), first+period, first)
	return backUp(mdp.Evaluate(ofPeriod, afterPeriod, t.Model.Discount.Pow(period)), first, 0)
}

// AssignByRank is the behaviour in which the agents of each state, in their order,
// take the actions of a split: split(time, counts)[x][u] of those in x take u.
func (t Team) AssignByRank(split func(time int, counts []int) [][]int) Behaviour {
	return func(time int, tuple []int) (actions []ref.Law) {
		quotas, rank := split(time, t.Counts(tuple)), make([]int, len(t.Model.States))
		for _, x := range tuple {
			u := 0
			for filled := quotas[x][0]; filled <= rank[x]; filled += quotas[x][u] {
				u++
			}
			rank[x]++
			actions = append(actions, ref.Dirac(len(t.Model.Actions), u))
		}
		return actions
	}
}
