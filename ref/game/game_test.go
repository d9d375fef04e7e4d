package game_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/game"
	"github.com/mfcheck/mfcheck/ref/mdp"
)

// leastForward follows one agent's own law forward through every sequence of the allowed rules.
func leastForward(m *ref.Model, flow []ref.Law, own ref.Law, t int, allowed func(t int) []ref.Rule) (least exact.Q) {
	if t == m.Horizon {
		return exact.Dot(ref.ValuesAt(m.Terminal, flow[t]), own)
	}
	for i, rule := range allowed(t) {
		cost, next := m.At(flow[t]).Step(own, rule)
		if total := cost.Add(m.Discount.Mul(leastForward(m, flow, next, t+1, allowed))); i == 0 || total.Less(least) {
			least = total
		}
	}
	return least
}

func TestEvaluationIsThatOfBruteForce(t *testing.T) {
	rounded := 0
	for seed := range 150 {
		m := generators.Game(2, 2+seed%2, 3-seed%2, generators.Jumping).Example(seed)
		if seed%5 == 0 {
			m.Kernel[0][0] = ref.Projected([]*ref.Func{m.Cost[0][0], m.Cost[1][1]})
		}
		plan, flow := generators.Schedule(m).Example(seed), []ref.Law{m.Start}
		for t := range m.Horizon {
			flow = append(flow, m.Flow(flow[t], plan.At(t)))
		}
		costOf := func(plan ref.Plan) exact.Q {
			return leastForward(m, flow, m.Start, 0, func(t int) []ref.Rule { return []ref.Rule{plan.At(t)} })
		}
		cost, best := costOf(plan), leastForward(m, flow, m.Start, 0, func(int) []ref.Rule {
			return slices.Collect(mdp.PureRules(2, len(m.Actions)))
		})
		got := game.EvaluateAt(m, plan, game.LastPrecision)
		expected := game.Evaluation{Flow: game.Given(flow...), Cost: exact.Point(cost), Best: exact.Point(best), Response: got.Response,
			Exploitability: exact.Point(cost.Sub(best))}
		if diff := cmp.Diff(expected, got) + cmp.Diff(best, costOf(got.Response)) +
			cmp.Diff(expected.Exploitability, game.Evaluate(m, plan, exact.Zero).Exploitability); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
		floats := game.Evaluate(m, plan, exact.Int(1_000_000))
		if !floats.Cost.Contains(cost) || !floats.Best.Contains(best) || !floats.Best.Contains(costOf(floats.Response)) {
			t.Fatalf("seed %d: in floats, %v and %v do not enclose %v and %v", seed, floats.Cost, floats.Best, cost, best)
		}
		if least, _ := game.BestResponse(m, game.Given(flow...), game.LastPrecision); !least.IsPoint() || !least.Contains(best) {
			t.Fatalf("seed %d: the best response costs %v, expected %v", seed, least, best)
		}
		coarse := game.EvaluateAt(m, plan, 2+seed%4)
		if !coarse.Cost.Contains(cost) || !coarse.Best.Contains(best) || !coarse.Best.Contains(costOf(coarse.Response)) {
			t.Fatalf("seed %d: %v and %v do not enclose %v and %v", seed, coarse.Cost, coarse.Best, cost, best)
		}
		if !coarse.Exploitability.IsPoint() {
			rounded++
		}
	}
	if rounded < 50 {
		t.Errorf("only %d cases were rounded", rounded)
	}
}

func ExampleEvaluate() {
	sis, _ := examples.Model("sis")
	mingle := ref.Stationary(ref.Pure(2, []int{0, 0}))
	for _, sis.Horizon = range []int{3, 50} {
		fmt.Println(game.Evaluate(sis, mingle, exact.MustParse("1e-20")).Exploitability)
	}
	// Output:
	// 26643109/3906250000
	// [0.427427552742, 0.427427552743]
}
