package dual

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/mdp"
)

func drawFloats(random *rand.Rand, count int, scale float64) (values []float64) {
	for range count {
		values = append(values, scale*random.NormFloat64())
	}
	return values
}

// findLeastCost tries every sequence of pure rules from time t, with a penalty for the distance to the first state.
func findLeastCost(m *ref.Model, t int, mu ref.Law, weight exact.Q) exact.Q {
	if t == m.Horizon {
		return m.TerminalCost(mu).Add(weight.Mul(exact.One.Sub(mu[0])))
	}
	var costs []exact.Q
	for rule := range mdp.PureRules(len(m.States), len(m.Actions)) {
		cost, next := m.At(mu).Step(mu, rule)
		costs = append(costs, cost.Add(m.Discount.Mul(findLeastCost(m, t+1, next, weight))))
	}
	return slices.MinFunc(costs, exact.Q.Cmp)
}

func TestArbitraryProposalsGiveTrueBounds(t *testing.T) {
	const caseCount = 150
	var nearCounts [3]int
	for seed := range caseCount {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		table, scale := generators.Game(2, 2, 1+seed%2, generators.Shape(seed%5)).Example(seed), float64(seed%3)
		p := Problem{Model: indexed.FromTable(table), Target: ref.Dirac(2, 0), Weight: float64(seed % 4)}
		best := findLeastCost(table, 0, table.Start, exact.FromFloat(p.Weight))

		var joints [][]float64
		var functions []Quadratic
		for range table.Horizon + 1 {
			joints = append(joints, drawFloats(random, 4, 1))
			functions = append(functions, Quadratic{Centre: drawFloats(random, 2, 1), Slopes: drawFloats(random, 2, scale),
				Curvatures: drawFloats(random, 1, scale), Axes: [][]float64{drawFloats(random, 2, 1)}})
		}
		byTangents, _ := p.BoundByTangents(t.Context(), joints, drawFloats(random, 2, 3), Search{Tolerance: 1e-3, MaxWork: 1e6})
		searches := slices.Repeat([]Search{{Tolerance: 1e-3, MaxWork: 300_000}}, len(functions))
		byQuadratics, _ := p.NewVerifier(t.Context(), table.Horizon).Bound(t.Context(), functions, searches)
		for i, bound := range []float64{p.BoundByRanges(), byTangents, byQuadratics} {
			if bound > math.Inf(-1) && best.Less(exact.FromFloat(bound)) {
				t.Fatalf("seed %d: bound %d is %v, above the cost %v", seed, i, bound, best.Float())
			} else if bound > best.Float()-1 {
				nearCounts[i]++
			}
		}
	}
	if slices.Min(nearCounts[:]) < caseCount/10 {
		t.Errorf("only %v of %d bounds came near the least cost", nearCounts, caseCount)
	}
}

// Half of the mass in a leaves at each step, and a step costs μ(a) − 2. So V = Σ (9/10)ᵗ·(2⁻ᵗ − 2) = 20/11 − 20.
func TestTheLastLayerCoversAllLaterTimes(t *testing.T) {
	m, err := modelfile.ParseIndexed("decay", []byte(`{states: [a, b], actions: [u], discount: 9/10, start: {a: 1},
cost: {a: {u: -1}, b: {u: -2}}, transition: {a: {u: {a: 1/2, b: 1/2}}, b: {u: {b: 1}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	const optimum = 20.0/11 - 20
	verifier, searches := Problem{Model: m}.NewVerifier(t.Context(), 1), slices.Repeat([]Search{{Tolerance: 1e-6, MaxWork: 1e6}}, 2)
	for slope, expected := range map[float64]float64{0: -1 - 0.9*20, 20.0 / 11: optimum} {
		w := Quadratic{Centre: []float64{0, 1}, Slopes: []float64{slope, 0}}
		if bound, _ := verifier.Bound(t.Context(), []Quadratic{w, w}, searches); bound > optimum || math.Abs(bound-expected) > 1e-4 {
			t.Errorf("slope %v: got %v, expected %v", slope, bound, expected)
		}
	}
}
