package limit_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

func parseIndexed(t testing.TB, text string) *indexed.Model {
	t.Helper()
	m, err := modelfile.ParseIndexed("model.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func loadIndexed(t testing.TB, name string) *indexed.Model {
	t.Helper()
	m, err := examples.IndexedModel(name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// drawIndexed returns a model of two states, two actions and two steps, with every kind of formula.
func drawIndexed(t testing.TB, seed int) *indexed.Model {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	// Each of these lies in [0, 1].
	fractions := []string{"mu[x]", "nu[u]", "joint[x, u]", "mu[u]*nu[x]", "1/(1 + t + nu[1])", "exp(-mu[0]*(1 + u))", "sqrt(mu[x])", "mu[1]^1.5",
		"if(mu[0] >= 0.43, u, 1/3)", "abs(nu[0] - mu[x])", "max(mu[0], joint[1, u])", "min(1/2, nu[x]^2)", "log(1 + mu[x])", "(x + u + t)/3", "floor(2.7*mu[0])/2"}
	draw := func() string { return fractions[random.IntN(len(fractions))] }
	kernel := fmt.Sprintf(`"transition[x, u, y]": "if(y == u, (1 + %[1]s)/2, (1 - %[1]s)/2)"`, draw())
	if seed%5 == 0 {
		kernel = `"next[x, u]": "mod(u + floor(1.7*mu[x]), 2)"`
	}
	return parseIndexed(t, fmt.Sprintf(`{states: 2, actions: 2, horizon: 2, discount: 0.9, start: [0.3, 0.7], %s,
"cost[x, u]": "(%d)*%s + (%d)*%s + u/4", "terminal[x]": "(%d)*log(mu[x] + 0.1)"}`, kernel, random.IntN(7)-3, draw(), random.IntN(7)-2, draw(), random.IntN(4)-1))
}

// findLeastOnGrid encloses the least cost plus penalty from time t, over the rules whose probabilities are multiples of 1/4.
func findLeastOnGrid(e *indexed.Evaluator[exact.Bounds], m *indexed.Model, t int, mu []exact.Bounds, penalty func(mu []exact.Bounds) float64) float64 {
	var numbers indexed.Bounds
	dot := func(a, b []exact.Bounds) (sum exact.Bounds) {
		for i := range a {
			sum = numbers.Add(sum, numbers.Mul(a[i], b[i]))
		}
		return sum
	}
	least := math.Inf(1)
	if t == m.Horizon {
		if costs, err := e.Terminal(indexed.Point[exact.Bounds]{Mu: mu}); err == nil {
			least = dot(mu, costs).Hi + penalty(mu)
		}
		return least
	}
	for choice := range 25 {
		at := indexed.Point[exact.Bounds]{Time: t, Mu: mu}
		for pair, quarters := range []int{choice % 5, 4 - choice%5, choice / 5, 4 - choice/5} {
			at.Joint = append(at.Joint, numbers.Mul(mu[pair/2], numbers.FromRational(exact.Frac(quarters, 4))))
		}
		costs, costErr := e.Costs(at)
		rows, rowErr := e.Rows(at)
		if costErr != nil || rowErr != nil {
			continue
		}
		cost, next := dot(at.Joint, costs), make([]exact.Bounds, 2)
		for pair, mass := range at.Joint {
			states, probabilities := rows.Row(pair)
			for i, y := range states {
				next[y] = numbers.Add(next[y], numbers.Mul(mass, probabilities[i]))
			}
		}
		least = min(least, cost.Hi+m.Discount.Float()*findLeastOnGrid(e, m, t+1, next, penalty))
	}
	return least
}

func TestIndexedOptimaAgainstEnumeration(t *testing.T) {
	narrowCount, caseCount := 0, 24*depth
	for seed := range caseCount {
		m, weight, effort := drawIndexed(t, seed), seed%3, limit.Effort{Width: q("1e-2"), Work: 40_000}
		best, err := limit.SolveIndexed(t.Context(), m, effort)
		if weight > 0 {
			best, err = limit.SolvePenalised(t.Context(), m, ref.Uniform(2), exact.Int(weight), effort)
		}
		if err != nil || simplex.ValidatePlan(best.Plan, 2, 2) != nil {
			t.Fatalf("seed %d: %v with the plan %v", seed, err, best.Plan)
		}
		start := []exact.Bounds{m.Start[0].Bounds(), m.Start[1].Bounds()}
		least := findLeastOnGrid(indexed.NewEvaluator(m, indexed.Bounds{}), m, 0, start, func(mu []exact.Bounds) float64 {
			return float64(weight) * math.Abs(mu[0].Hi-0.5) / 0.81
		})
		if best.Value.Lo.Float() > least+1e-12 || best.Value.Hi.Less(best.Value.Lo) {
			t.Fatalf("seed %d: got %v, but a plan costs %v", seed, best.Value, least)
		}
		if best.Value.Width().AtMost(effort.Width) {
			narrowCount++
		}
	}
	if narrowCount < caseCount/4 {
		t.Errorf("only %d of %d enclosures were narrow", narrowCount, caseCount)
	}
}

func TestIndexedOptimaAgreeWithCells(t *testing.T) {
	for seed := range 25 * depth {
		m := anyModel(3, 3, 2, 4).Example(seed)
		best, err := limit.SolveIndexed(t.Context(), indexed.FromTable(m), limit.Effort{Width: q("1e-3"), Work: 40_000})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if byCells := solve(m, "1e-4", 20_000).Value(m.Start); !best.Value.Overlaps(byCells) || !best.Cost.Contains(exactCost(m, 0, m.Start, best.Plan)) {
			t.Fatalf("seed %d: got %v, and by cells %v", seed, best.Value, byCells)
		}
	}
}

func TestConvexIndexedModelsReachTheWidth(t *testing.T) {
	// By symmetry the uniform plan is optimal, and costs log(1/3) at each of two steps and once more at the end.
	entropy := parseIndexed(t, `{states: 3, actions: 3, horizon: 2, discount: 1, start: uniform, "cost[x, u]": "log(mu[x])", "terminal[x]": "log(mu[x])", "next[x, u]": u}`)
	for _, m := range []*indexed.Model{entropy, loadIndexed(t, "beach-bar"), loadIndexed(t, "market-price"), loadIndexed(t, "crowd-modelling")} {
		best, err := limit.SolveIndexed(t.Context(), m, limit.Effort{Width: q("1e-5")})
		if err != nil || q("1e-5").Less(best.Value.Width()) || m == entropy && !near(best.Value, -3*math.Log(3)) {
			t.Errorf("%s: got %v, %v", m.About, best.Value, err)
		}
	}
}

func TestIndexedModelsAreRefusedByName(t *testing.T) {
	const common = `{states: 2, actions: 2, start: uniform, discount: 0.9, `
	for expected, text := range map[string]string{
		"finite horizon":        `"cost[x, u]": "nu[u]", "next[x, u]": u}`,
		"no finite lower bound": `horizon: 2, "cost[x, u]": "log(mu[1 - x])", "next[x, u]": u}`,
		"no distribution":       `horizon: 2, "cost[x, u]": "-x", "transition[x, u, y]": "if(y == 1, 1.5*nu[1], 1 - 1.5*nu[1])"}`,
	} {
		if _, err := limit.SolveIndexed(t.Context(), parseIndexed(t, common+text), limit.Effort{Width: q("1e-3"), Work: 10_000}); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
}

func TestACancelledIndexedSolveHasAnEnclosure(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if best, err := limit.SolveIndexed(ctx, loadIndexed(t, "market-price"), limit.Effort{}); err != nil || !best.Value.Contains(q("4.538")) {
		t.Errorf("got %v, %v", best.Value, err)
	}
}

// The learned model expects everybody in state 0, where the action 1 is free. The true flow moves them to state 1.
func TestClosedLoopPlansAtTheTrueDistribution(t *testing.T) {
	const common = `{states: 2, actions: 2, horizon: 2, discount: 1, start: [1, 0], "cost[x, u]": "if(u == 0, t/2 + 0.1, mu[1])", "next[x, u]": `
	plan, err := limit.ClosedLoopIndexed(t.Context(), parseIndexed(t, common+"0}"), parseIndexed(t, common+"1}"), limit.Effort{Width: q("1e-9")})
	if err != nil || plan.At(0)[0][1].Less(q("0.999")) || plan.At(1)[1][0].Less(q("0.999")) {
		t.Errorf("got %v, %v", plan, err)
	}
}

func TestConstrainedPlansMeetReachableTargets(t *testing.T) {
	const caseCount = 12
	metCount := 0
	for seed := range caseCount {
		table := generators.Game(2, 2, 3, generators.Affine).Example(seed)
		table.Discount = table.Discount.Max(exact.Half)
		known, target := ref.Stationary(slices.Repeat(ref.Rule{ref.Uniform(2)}, 2)), table.Start
		for step := range table.Horizon {
			target = table.Flow(target, known.At(step))
		}
		best, isMet, err := limit.SolveConstrained(t.Context(), indexed.FromTable(table), target, q("1e-4"), limit.Effort{Width: q("1e-3"), Work: 200_000})
		if err != nil || !isMet && best.Value.Lo.Sign() > 0 {
			t.Fatalf("seed %d: the least miss of a reachable target is %v, %v", seed, best.Value, err)
		} else if !isMet {
			continue
		}
		final := table.Start
		for step := range table.Horizon {
			final = table.Flow(final, best.Plan.At(step))
		}
		if miss := ref.TV(final, target); q("1e-4").Less(miss) || !best.Miss.Contains(miss) || exactCost(table, 0, table.Start, known).Less(best.Value.Lo) {
			t.Fatalf("seed %d: the plan misses by %v, with the bound %v", seed, miss.Float(), best.Value)
		}
		metCount++
	}
	if metCount < caseCount-1 {
		t.Errorf("only %d of %d targets were met", metCount, caseCount)
	}
}

// After 64 steps the discount is below 1e-18. An unreachable target adds the weight times the least miss, which is 1 − 0.63.
func TestPenaltiesOverALongHorizon(t *testing.T) {
	m := loadIndexed(t, "sis")
	m.Horizon, m.Discount = 64, exact.Half
	free, err := limit.SolvePenalised(t.Context(), m, ref.Uniform(2), exact.Zero, limit.Effort{Width: q("1e-3")})
	if err != nil {
		t.Fatal(err)
	}
	for target, miss := range map[string]float64{"0.2": 0, "1": 0.3 / 0.81} {
		best, err := limit.SolvePenalised(t.Context(), m, ref.Law{exact.One.Sub(q(target)), q(target)}, exact.Int(10), limit.Effort{Width: q("1e-2"), Work: 1_000_000})
		if err != nil || q("1e-2").Less(best.Value.Width()) || math.Abs(best.Value.Sub(free.Value).Mid().Float()-10*miss) > 1e-2 {
			t.Errorf("target %s: got %v, %v; without the penalty %v", target, best.Value, err, free.Value)
		}
	}
}
