package indexed_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

func TestEvaluatorAgreesWithTheTable(t *testing.T) {
	for seed := range 100 {
		table := generators.Game(3, 2, 1, generators.Jumping).Example(seed)
		if seed%3 == 0 {
			table.Kernel[0][0] = ref.Projected([]*ref.Func{table.Cost[0][0], table.Cost[1][1], table.Cost[2][0]})
		}
		var at indexed.Point[exact.Interval]
		for _, mass := range table.Start {
			at.Mu = append(at.Mu, exact.Point(mass))
		}
		evaluator := indexed.NewEvaluator(indexed.FromTable(table), indexed.Rationals{})
		costs, costErr := evaluator.Costs(at)
		rows, rowErr := evaluator.Rows(at)
		if costErr != nil || rowErr != nil {
			t.Fatalf("seed %d: %v, %v", seed, costErr, rowErr)
		}
		expected := table.At(table.Start)
		for pair, cost := range costs {
			row := make(ref.Law, len(table.States))
			next, probabilities := rows.Row(pair)
			for i, y := range next {
				row[y] = row[y].Add(probabilities[i].Hi)
			}
			if diff := cmp.Diff(exact.Point(expected.Cost[pair/2][pair%2]), cost) + cmp.Diff(expected.Kernel[pair/2][pair%2], row); diff != "" {
				t.Fatalf("seed %d, pair %d: %s", seed, pair, diff)
			}
		}
	}
}

// drawBounds returns a narrow enclosure of any sign and scale, often with integer or zero ends.
func drawBounds(random *rand.Rand) exact.Bounds {
	drawEnd := func() float64 {
		switch random.IntN(6) {
		case 0:
			return float64(random.IntN(7) - 3)
		case 1:
			return math.Ldexp(random.NormFloat64(), random.IntN(1200)-1070)
		}
		return math.Ldexp(random.NormFloat64(), random.IntN(12)-6)
	}
	a, b := drawEnd(), drawEnd()
	if random.IntN(2) == 0 {
		b = a
	}
	return exact.Bounds{Lo: min(a, b), Hi: max(a, b)}
}

func TestBoundsEncloseTheRationalResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for op := indexed.OpAdd; op <= indexed.OpRealPow; op++ {
		comparedCount := 0
		for range 400 {
			a, b, exponent := drawBounds(random), drawBounds(random), 2+random.IntN(4)
			if op == indexed.OpFraction || op == indexed.OpRealPow {
				b = exact.Bounds{Lo: math.Abs(b.Hi) + 0x1p-10, Hi: math.Abs(b.Hi) + 0x1p-10}
			}
			result, defined := indexed.Bounds{}.Apply(op, a, b, exponent)
			if !defined {
				continue
			}
			enclosure := exact.Interval{Lo: exact.FromFloat(result.Lo), Hi: exact.FromFloat(result.Hi)}
			for _, corner := range [][2]float64{{a.Lo, b.Lo}, {a.Lo, b.Hi}, {a.Hi, b.Lo}, {a.Hi, b.Hi}} {
				expected, defined := indexed.Rationals{}.Apply(op, exact.Point(exact.FromFloat(corner[0])), exact.Point(exact.FromFloat(corner[1])), exponent)
				if defined && !enclosure.Overlaps(expected) {
					t.Fatalf("operation %d on %v and %v gives %v, which misses %v", op, a, b, result, expected)
				} else if defined {
					comparedCount++
				}
			}
		}
		if comparedCount < 200 {
			t.Errorf("operation %d: only %d results were compared", op, comparedCount)
		}
	}
}

func TestBoundsEncloseEveryRational(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		value := exact.Frac(random.Int64()>>random.IntN(63)-random.Int64N(100), 1+random.Int64()>>(1+random.IntN(62)))
		if bounds := (indexed.Bounds{}).FromRational(value); value.Less(exact.FromFloat(bounds.Lo)) || exact.FromFloat(bounds.Hi).Less(value) {
			t.Fatalf("%v is not in %v", value, bounds)
		}
	}
}

// The comments of Exp and Log derive relative errors of 8 and 12 units of 2⁻⁵³.
func TestExpAndLogMeetTheirErrorBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		x := math.Ldexp(2*random.Float64()-1, random.IntN(20)-10)
		y := floats.Exp(x)
		expError := exact.Exp(exact.FromFloat(x), 80).Mid().Div(exact.FromFloat(y)).Sub(exact.One).Abs().Float()
		logError := exact.Log(exact.FromFloat(y), 120).Mid().Div(exact.FromFloat(floats.Log(y))).Sub(exact.One).Abs().Float()
		if expError > 8*0x1p-53 || logError > 12*0x1p-53 {
			t.Fatalf("at %v the relative errors are %v and %v", x, expError, logError)
		}
	}
}

func TestBoundsKeepIntegersExact(t *testing.T) {
	var arithmetic indexed.Bounds
	six, three := arithmetic.FromRational(exact.Int(6)), arithmetic.FromRational(exact.Int(3))
	for op, expected := range map[indexed.Op]float64{indexed.OpAdd: 9, indexed.OpSub: 3, indexed.OpMul: 18, indexed.OpDiv: 2, indexed.OpPow: 216} {
		if result, _ := arithmetic.Apply(op, six, three, 3); result != (exact.Bounds{Lo: expected, Hi: expected}) {
			t.Errorf("operation %d: got %v, expected %v", op, result, expected)
		}
	}
}

func TestOnlyUsedEntriesMustBeValid(t *testing.T) {
	g := indexed.NewGraph()
	mu1 := g.Variable(indexed.OpMu, 1)
	m := &indexed.Model{States: []string{"a", "b"}, Actions: []string{"u"}, Graph: g,
		Cost:   []indexed.Node{indexed.One, g.Unary(indexed.OpLog, mu1)},
		Kernel: [][]indexed.Transition{{{Next: indexed.Zero, Probability: indexed.One}}, {{Next: indexed.One, Probability: mu1}}}}
	evaluator := indexed.NewEvaluator(m, indexed.Bounds{})
	at := indexed.Point[exact.Bounds]{Mu: []exact.Bounds{{Lo: 1, Hi: 1}, {}}}
	if _, err := evaluator.Costs(at); err == nil || !strings.Contains(err.Error(), "state b, action u, at t = 0 and mu = (1, 0): the cost") {
		t.Errorf("got the error %v for log 0", err)
	}
	if _, err := evaluator.Rows(at); err == nil || !strings.Contains(err.Error(), "it sums to 0") {
		t.Errorf("got the error %v for a row of zeros", err)
	}
	at.Used = func(x, _ int) bool { return x == 0 }
	_, costErr := evaluator.Costs(at)
	if _, rowErr := evaluator.Rows(at); costErr != nil || rowErr != nil {
		t.Errorf("an unused state gives the errors %v and %v", costErr, rowErr)
	}
}
