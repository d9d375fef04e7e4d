package game_test

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/game"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parseModel(text string) *indexed.Model { return must(modelfile.ParseIndexed("m", []byte(text))) }

// drawPlan builds the pseudo-random plan of scripts/peers/compare_games.py.
func drawPlan(m *indexed.Model, seed int) game.Weights {
	weights, state := make([]float64, m.Horizon*len(m.Cost)), int64(seed)
	for i := range weights {
		state = (state*1103515245 + 12345) % (1 << 31)
		weights[i] = float64(1 + state>>16%100)
	}
	return game.Weights{ActionCount: len(m.Actions), Rules: slices.Collect(slices.Chunk(weights, len(m.Cost)))}
}

func isNear(enclosure exact.Interval, expected float64) bool {
	return max(math.Abs(enclosure.Lo.Float()-expected), math.Abs(enclosure.Hi.Float()-expected)) <= 1e-9
}

func TestExploitabilitiesAreThoseOfMFGLib(t *testing.T) {
	var recorded map[string][]float64
	if err := json.Unmarshal(must(os.ReadFile("testdata/mfglib.json")), &recorded); err != nil || len(recorded) != 10 {
		t.Fatal(err, len(recorded))
	}
	for name, values := range recorded {
		m := must(examples.IndexedModel(name))
		for i, expected := range values {
			if got := must(game.EvaluateIndexed(t.Context(), m, drawPlan(m, i+1), tolerance)).Exploitability; !isNear(got, expected) {
				t.Errorf("%s, seed %d: got %v, expected %v", name, i+1, got, expected)
			}
		}
	}
}

// The values are those of a separate float program.
func TestUniformPlansHaveTheKnownValues(t *testing.T) {
	for name, expected := range map[string][2]float64{
		"beach-bar": {0.5562216296366688, 1.22126225529653}, "crowd": {133.87491436526958, 9.92051242770485},
		"market-price": {-26.96518569323782, 22.21518569323782}, "treasure": {0.925925925925926, 1.8518518518518514},
	} {
		m := must(examples.IndexedModel(name))
		result := must(game.EvaluateIndexed(t.Context(), m, game.Uniform(len(m.States), len(m.Actions)), tolerance))
		if !isNear(result.Cost.Neg(), expected[0]) || !isNear(result.Exploitability, expected[1]) {
			t.Errorf("%s: got the cost %v and the exploitability %v, expected %v", name, result.Cost, result.Exploitability, expected)
		}
	}
}

func TestFloatEnclosuresContainRationalOnes(t *testing.T) {
	for _, name := range []string{"beach-bar", "linear-quadratic", "market-price", "susceptible-infected", "treasure"} {
		m := must(examples.IndexedModel(name))
		wide, narrow := must(game.EvaluateIndexed(t.Context(), m, drawPlan(m, 4), exact.One)), must(game.EvaluateIndexed(t.Context(), m, drawPlan(m, 4), exact.MustParse("1e-25")))
		outer, inner := append(wide.Mu(m.Horizon), wide.Cost, wide.Best), append(narrow.Mu(m.Horizon), narrow.Cost, narrow.Best)
		for i := range outer {
			if !outer[i].Contains(inner[i].Mid()) || inner[i].Width().Float() > 1e-25 {
				t.Errorf("%s, number %d: %v does not enclose %v", name, i, outer[i], inner[i])
			}
		}
	}
}

const corridor = `{states: 3, actions: 2, horizon: 1, discount: 1, start: [1, 0, 0],
  "cost[x, u]": "log(mu[x])", "transition[x, u, y]": "if(y == min(x + u, 2), exp(x), 0)"}`

func TestOnlyReachableStatesMustHaveValues(t *testing.T) {
	m, stay := parseModel(corridor), game.Weights{ActionCount: 2, Rules: [][]float64{{1, 0, 1, 0, 1, 0}}}
	if result := must(game.EvaluateIndexed(t.Context(), m, stay, exact.Zero)); !result.Cost.IsZero() {
		t.Errorf("got the cost %v, expected 0", result.Cost)
	}
	// Nobody enters state 1, but an agent who deviates could.
	m.Horizon = 2
	_, err := game.EvaluateIndexed(t.Context(), m, stay, exact.Zero)
	if _, isModelError := errors.AsType[*indexed.Error](err); !isModelError || !strings.Contains(err.Error(), "state 1, action 0, at t = 1 and mu = (1, 0, 0): the row is no distribution: it sums to 2.718") {
		t.Errorf("got the error %v", err)
	}
}

func TestInvalidWeightsAreRefused(t *testing.T) {
	for _, rules := range [][][]float64{nil, {{1, 0}}, {{1, 0, 0, 0, 1, 0}}, {{2, -1, 1, 0, 1, 0}}, {{math.NaN(), 1, 1, 0, 1, 0}}} {
		if _, err := game.EvaluateIndexed(t.Context(), parseModel(corridor), game.Weights{ActionCount: 2, Rules: rules}, tolerance); err == nil {
			t.Errorf("the weights %v were accepted", rules)
		}
	}
}

// The mass of state 1 is squared at each step, and ends at 2^(−2^200).
func TestAVanishingMassKeepsItsEnclosureShort(t *testing.T) {
	m := parseModel(`{states: 2, actions: 1, horizon: 200, discount: 1, start: uniform,
  "cost[x, u]": x, "transition[x, u, y]": "if(y == 1, x*mu[1], 1 - x*mu[1])"}`)
	if result := must(game.EvaluateIndexed(t.Context(), m, game.Uniform(2, 1), exact.MustParse("1e-30"))); !isNear(result.Cost, 0.8164215090218931) || result.Mu(200)[1].Hi.IsZero() {
		t.Errorf("got the cost %v and the final masses %v", result.Cost, result.Mu(200))
	}
}

// The next state is 1 exactly if sqrt(2)^2 ≥ 2, which no enclosure decides.
func TestAnUndecidedNextStateIsEnclosed(t *testing.T) {
	m := parseModel(`{states: 2, actions: 1, horizon: 1, discount: 1, start: [1, 0],
  "cost[x, u]": 0, "terminal[x]": 5 + x, "next[x, u]": "floor(sqrt(2)^2/2)"}`)
	if cost := must(game.EvaluateIndexed(t.Context(), m, game.Uniform(2, 1), tolerance)).Cost; !cost.Contains(exact.Int(6)) || !cost.Contains(exact.Int(5)) {
		t.Errorf("got the cost %v, expected an enclosure of 5 and 6", cost)
	}
}

func TestSolveFindsAnEquilibriumOfEachExample(t *testing.T) {
	for _, name := range examples.Names() {
		m := must(examples.IndexedModel(name))
		if m.Horizon == 0 {
			continue
		}
		search := game.DefaultSearch(t.Context(), m)
		if search.FirstOnly = true; len(m.States) > 100 {
			search.Tolerance = exact.MustParse("1e-2")
		}
		if found := must(game.SolveIndexed(t.Context(), m, search)); !found[0].Within(search.Tolerance) {
			t.Errorf("%s: got the exploitability %v, expected at most %v", name, found[0].Exploitability, search.Tolerance)
		}
	}
}

func TestAnInterruptedSearchReturnsItsBestPlan(t *testing.T) {
	m := must(examples.IndexedModel("predator-prey"))
	ctx, cancel := context.WithCancel(t.Context())
	search, iterationCount := game.DefaultSearch(ctx, m), 0
	search.Progress = func(float64) {
		if iterationCount++; iterationCount == 20 {
			cancel()
		}
	}
	// Only the machine's speed decides whether the proof ends within its timeout.
	if found, err := game.SolveIndexed(ctx, m, search); err != nil && !errors.Is(err, context.Canceled) || err == nil && found[0].Within(search.Tolerance) || iterationCount > 21 {
		t.Errorf("got the error %v after %d iterations", err, iterationCount)
	}
}

// newGrid returns a crowd on a square grid, with about 21 transitions for each state.
func newGrid(side, horizon int) *indexed.Model {
	text := string(must(os.ReadFile("../../examples/models/crowd.yaml")))
	return parseModel(strings.NewReplacer("states: 400", fmt.Sprint("states: ", side*side), "side: 20", fmt.Sprint("side: ", side),
		"horizon: 10", fmt.Sprint("horizon: ", horizon)).Replace(text))
}

func BenchmarkEvaluateGrid(b *testing.B) {
	for _, size := range [][2]int{{32, 10}, {32, 100}, {100, 100}} {
		b.Run(fmt.Sprintf("states=%d/horizon=%d", size[0]*size[0], size[1]), func(b *testing.B) {
			m := newGrid(size[0], size[1])
			for b.Loop() {
				must(game.EvaluateIndexed(b.Context(), m, game.Uniform(len(m.States), len(m.Actions)), exact.One))
			}
		})
	}
}

func BenchmarkExamples(b *testing.B) {
	for _, name := range []string{"beach-bar", "crowd-motion", "left-right", "market-price", "random-linear", "treasure"} {
		m := must(examples.IndexedModel(name))
		b.Run("evaluate/"+name, func(b *testing.B) {
			for plan := drawPlan(m, 1); b.Loop(); {
				must(game.EvaluateIndexed(b.Context(), m, plan, tolerance))
			}
		})
		b.Run("solve/"+name, func(b *testing.B) {
			bound := game.DefaultSearch(b.Context(), m).CostRange.Mul(exact.MustParse("1e-6"))
			for b.Loop() {
				must(game.SolveIndexed(b.Context(), m, game.Search{Tolerance: bound, Width: bound, Paths: 1, FirstOnly: true}))
			}
		})
	}
}
