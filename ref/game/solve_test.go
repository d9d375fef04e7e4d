package game_test

import (
	"context"
	"encoding/json/v2"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/game"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

var tolerance = exact.MustParse("1e-9")

func TestSolveFindsAnEquilibriumOfEachContinuousGame(t *testing.T) {
	for seed := range 60 {
		m := generators.Game(2+seed%2, 2+seed%3/2, 6, generators.Kinked).Example(seed)
		found, err := game.Solve(t.Context(), m, tolerance, 1+seed%7/6)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range found {
			if err := simplex.ValidatePlan(e.Plan, len(m.States), len(m.Actions)); err != nil || !e.Within(tolerance) {
				t.Errorf("seed %d: exploitability %v, error %v", seed, e.Exploitability, err)
			}
		}
	}
}

// drawSmoothGame returns a 2 × 2 game whose costs and rows are affine in μ.
func drawSmoothGame(seed uint64, horizon int) *indexed.Model {
	random := rand.New(rand.NewPCG(seed, 0))
	drawTable := func(least, greatest int) string {
		var entries []any
		for range 8 {
			entries = append(entries, least+random.IntN(greatest-least+1))
		}
		return fmt.Sprintf("[[[%d, %d], [%d, %d]], [[%d, %d], [%d, %d]]]", entries...)
	}
	return parseModel(fmt.Sprintf(`{states: 2, actions: 2, horizon: %d, discount: %s, start: [9/10, 1/10], params: {c: %s, p: %s},
  "cost[x, u]": "c[x, u] @ mu", "transition[x, u, y]": "if(y == 0, p[x, u] @ mu/10, 1 - p[x, u] @ mu/10)"}`,
		horizon, []string{"9/10", "1"}[seed%2], drawTable(-10, 10), drawTable(0, 10)))
}

var minHorizon = flag.Int("min-horizon", 0, "the least horizon of the random smooth games")

func TestSolveFindsAnEquilibriumOfEachSmoothGame(t *testing.T) {
	for seed := range uint64(200) {
		m := drawSmoothGame(seed, max(*minHorizon, []int{100, 30, 20, 10, 10, 5, 5}[seed%7]))
		found := must(game.SolveIndexed(t.Context(), m, game.Search{Tolerance: tolerance, Width: tolerance, Paths: 1, FirstOnly: true}))
		if !found[0].Within(tolerance) {
			t.Errorf("seed %d, horizon %d: got the exploitability %v", seed, m.Horizon, found[0].Exploitability)
		}
	}
}

// Each location costs base − benefit·μ. Everybody choosing one is an equilibrium
// exactly if its cost when full is at most every other location's cost when empty.
func TestSolveFindsTheWorstPureEquilibrium(t *testing.T) {
	for seed := range uint64(60) {
		random, count := rand.New(rand.NewPCG(seed, 1)), 3+int(seed%4)
		bases, benefits := []int{100}, []int{0}
		for range count {
			bases, benefits = append(bases, 10+random.IntN(4)), append(benefits, 1+random.IntN(9))
		}
		worst := 0
		for x := 1; x <= count; x++ {
			if full := bases[x] - benefits[x]; full <= slices.Min(bases) {
				worst = max(worst, full)
			}
		}
		m := parseModel(fmt.Sprintf(`{states: %d, actions: %d, horizon: 1, discount: 1, start: {0: 1}, params: {base: %s, benefit: %s},
  "cost[x, u]": 0, "terminal[x]": "base[x] - benefit[x]*mu[x]", "next[x, u]": 1 + u}`, count+1, count, must(json.Marshal(bases)), must(json.Marshal(benefits))))
		if found := must(game.SolveIndexed(t.Context(), m, game.DefaultSearch(t.Context(), m))); found[0].Cost.Hi.Less(exact.Int(worst)) {
			t.Errorf("seed %d: the worst equilibrium found costs %v, and a pure one costs %d", seed, found[0].Cost, worst)
		}
	}
}

func TestTheDefaultSearchDoesNotDependOnUnits(t *testing.T) {
	solve := func(unit string) (costs []string) {
		table, scale := must(examples.Model("sis")), exact.MustParse(unit)
		table.Horizon = 30
		for _, row := range table.Cost {
			for u := range row {
				row[u] = row[u].Scale(scale)
			}
		}
		m := indexed.FromTable(table)
		search := game.DefaultSearch(t.Context(), m)
		for _, result := range must(game.SolveIndexed(t.Context(), m, search)) {
			costs = append(costs, fmt.Sprintf("%.7g %v", result.Cost.Lo.Div(scale).Float(), result.Within(search.Tolerance)))
		}
		return costs
	}
	if expected := solve("1"); cmp.Diff(expected, solve("1e6"))+cmp.Diff(expected, solve("1e-12")) != "" || !strings.HasSuffix(expected[0], "true") {
		t.Errorf("got %v, %v and %v in three units", expected, solve("1e6"), solve("1e-12"))
	}
}

// A road that costs its load, beside one that costs 1/3.
func TestSolveFindsAnExactMixedEquilibrium(t *testing.T) {
	m, err := modelfile.Parse("roads", []byte(`{states: [a, b], actions: [a, b], discount: 1, horizon: 1, start: {a: 1},
  cost: {a: {any: 0}, b: {any: 0}}, terminal: {a: mu(a), b: 1/3},
  transition: {a: {a: {a: 1}, b: {b: 1}}, b: {any: {b: 1}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	found, _ := game.Solve(t.Context(), m, exact.Zero, game.DefaultPaths)
	if diff := cmp.Diff(ref.Law{exact.Frac(1, 3), exact.Frac(2, 3)}, found[0].Plan.At(0)[0]); diff != "" || len(found) != 1 || !found[0].Exploitability.IsZero() {
		t.Errorf("%d equilibria, the first with exploitability %v: %s", len(found), found[0].Exploitability, diff)
	}
}

func TestSolveRefusesWhatIsBeyondItsLimits(t *testing.T) {
	for horizon, expected := range map[int]string{0: "needs a horizon", 1001: "limit of 1000"} {
		m := generators.Model(5, 2, generators.Constant).Example(0)
		m.Horizon = horizon
		if _, err := game.Solve(t.Context(), m, tolerance, 1); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("horizon %d: got the error %v, expected %q", horizon, err, expected)
		}
	}
}

func TestPriceOfAnarchy(t *testing.T) {
	for _, c := range []struct {
		reward        bool
		cost, optimum int
		expected      string
	}{{false, 4, 3, "4/3"}, {true, -3, -4, "4/3"}, {false, 1, 0, "<nil>"}, {false, -3, -4, "<nil>"}, {true, 1, -4, "<nil>"}} {
		got := game.PriceOfAnarchy(c.reward, exact.Point(exact.Int(c.cost)), exact.Point(exact.Int(c.optimum)))
		if fmt.Sprint(got) != c.expected {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func ExampleSolve() {
	sis, _ := examples.Model("sis")
	sis.Horizon = 50
	found, _ := game.Solve(context.Background(), sis, exact.MustParse("1e-12"), game.DefaultPaths)
	for _, e := range found {
		fmt.Printf("cost %.6f, proven: %v\n", e.Cost.Lo.Float(), e.Within(exact.MustParse("1e-12")))
	}
	// Output:
	// cost 5.448215, proven: true
	// cost 5.348385, proven: true
	// cost 5.210608, proven: true
}

func BenchmarkSolveHorizon(b *testing.B) {
	for _, horizon := range []int{100, 1000} {
		b.Run(fmt.Sprint("horizon=", horizon), func(b *testing.B) {
			m := must(examples.IndexedModel("sis"))
			m.Horizon = horizon
			for b.Loop() {
				if found := must(game.SolveIndexed(b.Context(), m, game.Search{Tolerance: tolerance, Width: tolerance, Paths: 1, FirstOnly: true})); !found[0].Within(tolerance) {
					b.Fatal("no equilibrium")
				}
			}
		})
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, name := range []string{"sis", "taxi", "cyber"} {
		b.Run(name, func(b *testing.B) {
			m, _ := examples.Model(name)
			m.Horizon = 50
			for b.Loop() {
				if found, err := game.Solve(b.Context(), m, tolerance, 1); err != nil || !found[0].Within(tolerance) {
					b.Fatal("no equilibrium", err)
				}
			}
		})
	}
}
