// Package mdp solves finite discounted Markov decision processes exactly.
// States may have different numbers of actions, and ties go to the first action.
package mdp

import (
	"iter"
	"slices"

	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/linear"
)

// Evaluate returns the discounted cost of a Markov chain from each state: the v
// with (I − βP)v = c. It needs 0 ≤ β < 1.
func Evaluate(cost []exact.Q, next []ref.Law, discount exact.Q) []exact.Q {
	a := linear.Identity(len(cost))
	for x, law := range next {
		for y, probability := range law {
			a[x][y] = a[x][y].Sub(discount.Mul(probability))
		}
	}
	value, ok := linear.Solve(a, cost)
	if !ok {
		panic("mdp: an infinite horizon needs a discount below 1")
	}
	return value
}

// Q returns Q(x,u) = c(x,u) + β·Σ T(y|x,u)·v(y).
func Q(stage ref.Stage, discount exact.Q, value []exact.Q) [][]exact.Q {
	q := make([][]exact.Q, len(stage.Cost))
	for x, costs := range stage.Cost {
		q[x] = make([]exact.Q, len(costs))
		for u, cost := range costs {
			q[x][u] = cost.Add(discount.Mul(rationals.Dot(stage.Kernel[x][u], value)))
		}
	}
	return q
}

// Backup returns the least Q(x,u) of each state, and the first action that attains it.
func Backup(stage ref.Stage, discount exact.Q, value []exact.Q) (minima []exact.Q, choice []int) {
	minima, choice = make([]exact.Q, len(stage.Cost)), make([]int, len(stage.Cost))
	for x, q := range Q(stage, discount, value) {
		minima[x] = slices.MinFunc(q, exact.Q.Cmp)
		choice[x] = slices.IndexFunc(q, minima[x].Equal)
	}
	return minima, choice
}

// Solve returns the optimal cost from each state and the first optimal action
// there. It needs 0 ≤ β < 1. Policy iteration ends only at a v that Backup
// leaves as it is, and that proves v optimal.
func Solve(stage ref.Stage, discount exact.Q) (value []exact.Q, choice []int) {
	states := len(stage.Cost)
	cost, next := make([]exact.Q, states), make([]ref.Law, states)
	_, choice = Backup(stage, discount, make([]exact.Q, states))
	for {
		for x, u := range choice {
			cost[x], next[x] = stage.Cost[x][u], stage.Kernel[x][u]
		}
		evaluated := Evaluate(cost, next, discount)
		value, choice = Backup(stage, discount, evaluated)
		if slices.EqualFunc(value, evaluated, exact.Q.Equal) {
			return value, choice
		}
	}
}

// PureRules yields every rule that does not randomise.
func PureRules(states, actions int) iter.Seq[ref.Rule] {
	return func(yield func(ref.Rule) bool) {
		for choice := make([]int, states); yield(ref.Pure(actions, choice)); {
			x := slices.IndexFunc(choice, func(u int) bool { return u < actions-1 })
			if x < 0 {
				return
			}
			clear(choice[:x])
			choice[x]++
		}
	}
}
