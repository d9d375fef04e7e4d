package mdp_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/exact/exactcmp"
	"github.com/mfcheck/mfcheck/ref/mdp"
)

// random returns an MDP whose states have up to the given number of actions, and whose numbers are below most.
func random(r *rand.Rand, states, actions, most int) ref.Stage {
	stage := ref.Stage{Cost: make([][]exact.Q, states), Kernel: make([][]ref.Law, states)}
	for x := range states {
		for range 1 + r.IntN(actions) {
			weights := make([]int, states)
			for y := range weights {
				weights[y] = r.IntN(most)
			}
			weights[r.IntN(states)]++
			stage.Cost[x], stage.Kernel[x] = append(stage.Cost[x], exact.Int(r.IntN(most)-1)), append(stage.Kernel[x], ref.Empirical(weights))
		}
	}
	return stage
}

// censored returns a chain's values by folding its last state into the others, with no linear algebra.
// Row x holds the cost of x and then the discounted probability of each state.
func censored(rows [][]exact.Q) []exact.Q {
	n := len(rows)
	if n == 0 {
		return nil
	}
	visits := exact.One.Div(exact.One.Sub(rows[n-1][n]))
	folded := make([][]exact.Q, n-1)
	for x := range folded {
		for k := range n {
			folded[x] = append(folded[x], rows[x][k].Add(rows[x][n].Mul(visits).Mul(rows[n-1][k])))
		}
	}
	values := censored(folded)
	return append(values, visits.Mul(rows[n-1][0].Add(exact.Dot(values, rows[n-1][1:]))))
}

func TestSolveAgreesWithEveryPolicy(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for trial := range 300 {
		states, actions := 1+r.IntN(4), 3
		if trial%100 == 0 {
			states, actions = 7, 2
		}
		stage := random(r, states, actions, 2+trial%2*20)
		discount := exact.MustParse([]string{"0", "1/2", "0.9", "0.999999999999999999999"}[r.IntN(4)])
		var want []exact.Q
		var wantChoice []int
		for rule := range mdp.PureRules(states, actions) {
			choice, rows := make([]int, states), make([][]exact.Q, states)
			for x := range rule {
				choice[x] = min(slices.IndexFunc(rule[x], exact.One.Equal), len(stage.Cost[x])-1)
				rows[x] = []exact.Q{stage.Cost[x][choice[x]]}
				for _, probability := range stage.Kernel[x][choice[x]] {
					rows[x] = append(rows[x], discount.Mul(probability))
				}
			}
			if values := censored(rows); want == nil || exact.Sum(values).Less(exact.Sum(want)) {
				want, wantChoice = values, choice
			}
		}
		got, choice := mdp.Solve(stage, discount)
		if diff := cmp.Diff(want, got, exactcmp.Exact()) + cmp.Diff(wantChoice, choice); diff != "" {
			t.Fatalf("%v at the discount %v:\n%s", stage, discount, diff)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, states := range []int{1, 2, 4, 20, 200} {
		b.Run(fmt.Sprint(states), func(b *testing.B) {
			for stage := random(rand.New(rand.NewPCG(2, 2)), states, 4, 10); b.Loop(); {
				mdp.Solve(stage, exact.Frac(9, 10))
			}
		})
	}
}
