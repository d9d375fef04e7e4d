package limit

import (
	"cmp"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/mdp"
)

// AsMDP returns the ordinary MDP that the model is, if every entry is affine and
// additive: c(x,u,μ) = c₀(x,u) + Σμ(z)b(z), and likewise T and the terminal cost.
// Then k and F are linear in μ(x)γ(u|x), and equal those of the MDP with the cost
// c(x,u,δₓ) and the kernel T(·|x,u,δₓ). Models that ignore μ are such.
func AsMDP(m *ref.Model) (ref.Stage, bool) {
	states, rows := len(m.States), slices.Concat(m.Kernel...)
	if !isAdditive(states, slices.Concat(m.Cost...)) || !isAdditive(states, m.Terminal) {
		return ref.Stage{}, false
	}
	column := make([]*ref.Func, len(rows))
	for y := range states {
		for i, row := range rows {
			column[i] = row[y]
		}
		if !isAdditive(states, column) {
			return ref.Stage{}, false
		}
	}
	var stage ref.Stage
	for x := range states {
		own, next := ref.Dirac(states, x), make([]ref.Law, len(m.Actions))
		for u, row := range m.Kernel[x] {
			next[u] = ref.ValuesAt(row, own)
		}
		stage.Cost, stage.Kernel = append(stage.Cost, ref.ValuesAt(m.Cost[x], own)), append(stage.Kernel, next)
	}
	return stage, true
}

// isAdditive reports whether the functions are affine and differ only by constants.
func isAdditive(states int, fs []*ref.Func) bool {
	for _, f := range fs {
		if !f.IsAffine() {
			return false
		}
		gap, vertex := f.Sub(fs[0]), ref.Dirac(states, 0)
		for x := 1; x < states && gap.Degree() > 0; x++ {
			if !gap.At(ref.Dirac(states, x)).Equal(gap.At(vertex)) {
				return false
			}
		}
	}
	return true
}

// maxExactSteps bounds the steps that are summed exactly, since each adds digits.
const maxExactSteps = 256

// linear is a model that is an MDP, in which every value is linear in μ.
type linear struct {
	*ref.Model
	stage ref.Stage
	// The optimal value and the first optimal actions, by time; one row if the horizon is infinite.
	values [][]exact.Q
	rules  []ref.Rule
}

// asLinear returns nil unless the model is an MDP with a horizon that is infinite or short.
func asLinear(m *ref.Model) *linear {
	if stage, ok := AsMDP(m); ok && m.Horizon <= maxExactSteps {
		return &linear{Model: m, stage: stage}
	}
	return nil
}

func (l *linear) terminal() []exact.Q {
	value := make([]exact.Q, len(l.States))
	for x, f := range l.Terminal {
		value[x] = f.At(ref.Dirac(len(value), x))
	}
	return value
}

func (l *linear) solve() {
	if l.Horizon == 0 {
		value, choice := mdp.Solve(l.stage, l.Discount)
		l.values, l.rules = [][]exact.Q{value}, []ref.Rule{ref.Pure(len(l.Actions), choice)}
		return
	}
	l.values, l.rules = make([][]exact.Q, l.Horizon+1), make([]ref.Rule, l.Horizon)
	l.values[l.Horizon] = l.terminal()
	for t := l.Horizon - 1; t >= 0; t-- {
		value, choice := mdp.Backup(l.stage, l.Discount, l.values[t+1])
		l.values[t], l.rules[t] = value, ref.Pure(len(l.Actions), choice)
	}
}

func (l *linear) plan() ref.Plan { return repeatLast(l.rules) }

// repeatLast returns the plan that follows the rules, and then keeps the last.
func repeatLast(rules []ref.Rule) ref.Plan {
	last := len(rules) - 1
	return ref.Plan{First: rules[:last:last], Cycle: rules[last:]}
}

// stepBack returns the cost from each state of following the rule and then paying value.
func (l *linear) stepBack(rule ref.Rule, value []exact.Q) []exact.Q {
	cost, next := l.stage.Under(rule)
	for x := range cost {
		cost[x] = cost[x].Add(l.Discount.Mul(exact.Dot(next[x], value)))
	}
	return cost
}

// planValue returns the plan's cost from each state.
func (l *linear) planValue(plan ref.Plan) []exact.Q {
	steps, value := l.Horizon, l.terminal()
	if steps == 0 {
		// One turn of the cycle is one step of a chain, with a smaller discount.
		cost, next := l.stage.Under(plan.Cycle[len(plan.Cycle)-1])
		for _, rule := range slices.Backward(plan.Cycle[:len(plan.Cycle)-1]) {
			_, earlier := l.stage.Under(rule)
			for x := range earlier {
				earlier[x] = ref.Mix(earlier[x], next)
			}
			cost, next = l.stepBack(rule, cost), earlier
		}
		steps, value = len(plan.First), mdp.Evaluate(cost, next, l.Discount.Pow(len(plan.Cycle)))
	}
	for t := steps - 1; t >= 0; t-- {
		value = l.stepBack(plan.At(t), value)
	}
	return value
}

// computeRegrets returns the one-step regret of the rule in each state.
func (l *linear) computeRegrets(t int, rule ref.Rule) []exact.Q {
	regrets := l.stepBack(rule, l.values[min(t+1, l.Horizon)])
	for x, value := range l.values[min(t, l.Horizon)] {
		regrets[x] = regrets[x].Sub(value)
	}
	return regrets
}

// isOptimal reports whether every rule of the plan has no regret in any state.
func (l *linear) isOptimal(plan ref.Plan) bool {
	for t := range cmp.Or(l.Horizon, len(plan.First)+len(plan.Cycle)) {
		if !exact.Sum(l.computeRegrets(t, plan.At(t))).IsZero() {
			return false
		}
	}
	return true
}
