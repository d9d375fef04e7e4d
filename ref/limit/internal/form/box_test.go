package form

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// formula is a Sum with a twin that evaluates it by package math.
type formula struct {
	Sum
	evaluate func(point []float64) float64
}

func drawFormula(random *rand.Rand, g *Graph, variableCount, depth int) formula {
	if depth == 0 {
		x, y, factor, constant := random.IntN(variableCount), random.IntN(variableCount), random.IntN(9)-4, random.IntN(5)-2
		sum := Add(FromNode(Node(x)).Scale(exact.Int(factor)), FromNode(Node(y)), Sum{Constant: exact.Frac(constant, 2)})
		return formula{sum, func(p []float64) float64 { return float64(factor)*p[x] + p[y] + float64(constant)/2 }}
	}
	a, b := drawFormula(random, g, variableCount, depth-1), drawFormula(random, g, variableCount, random.IntN(depth))
	apply := func(op indexed.Op, exponent exact.Q, f func(float64) float64) formula {
		return formula{g.compute(op, a.Sum, Sum{Constant: exponent}, int(exponent.Float())), func(p []float64) float64 { return f(a.evaluate(p)) }}
	}
	choices := []formula{
		{a.Sub(b.Sum), func(p []float64) float64 { return a.evaluate(p) - b.evaluate(p) }},
		{g.Mul(a.Sum, b.Sum), func(p []float64) float64 { return a.evaluate(p) * b.evaluate(p) }},
		{g.branch(b.Sum, a.Sum, Sum{}), func(p []float64) float64 { return evaluateBranch(b.evaluate(p), a.evaluate(p)) }},
		apply(indexed.OpAbs, exact.Zero, math.Abs),
		apply(indexed.OpMax, exact.Zero, func(x float64) float64 { return max(x, 0) }),
		apply(indexed.OpPow, exact.Int(2), func(x float64) float64 { return x * x }),
		apply(indexed.OpPow, exact.Int(3), func(x float64) float64 { return x * x * x }),
		{g.compute(indexed.OpDiv, b.Sum, a.Sum, 0), func(p []float64) float64 { return b.evaluate(p) / a.evaluate(p) }},
		{g.compute(indexed.OpMin, a.Sum, b.Sum, 0), func(p []float64) float64 { return min(a.evaluate(p), b.evaluate(p)) }},
		{g.Mul(a.Sum, g.apply(indexed.OpLog, Add(a.Scale(exact.Int(3)), Sum{Constant: exact.Half}))), func(p []float64) float64 { return a.evaluate(p) * math.Log(3*a.evaluate(p)+0.5) }},
		apply(indexed.OpFloor, exact.Zero, math.Floor),
		apply(indexed.OpSqrt, exact.Zero, math.Sqrt),
		apply(indexed.OpExp, exact.Zero, math.Exp),
		apply(indexed.OpLog, exact.Zero, math.Log),
		apply(indexed.OpXLogX, exact.Zero, func(x float64) float64 { return x * math.Log(x) }),
		apply(indexed.OpRealPow, exact.Frac(3, 2), func(x float64) float64 { return math.Pow(x, 1.5) }),
		apply(indexed.OpRealPow, exact.Frac(1, 3), func(x float64) float64 { return math.Pow(x, 1.0/3) }),
	}
	return choices[random.IntN(len(choices))]
}

// evaluateBranch is NaN where its test is not finite.
func evaluateBranch(test, then float64) float64 {
	if test >= 0 {
		return then + 0*test
	}
	return 0 * test
}

func TestFormsEncloseEveryOperationOnABox(t *testing.T) {
	const caseCount, twinError = 3000, 1e-9
	finiteCount := 0
	for seed := range caseCount {
		random, g := rand.New(rand.NewPCG(uint64(seed), 0)), NewGraph(2)
		f := drawFormula(random, g, 2, 1+random.IntN(3))
		node, box := g.ToNode(f.Sum), make([]exact.Bounds, 2)
		for i := range box {
			box[i].Lo = float64(random.IntN(4)) * random.Float64() / 3
			box[i].Hi = box[i].Lo + math.Ldexp(1, -random.IntN(6))
		}
		e := g.NewEvaluator()
		e.EnterBox([]Node{0, 1}, box)
		enclosure, bounds := e.Form(node), e.Bounds(node)
		if enclosure.Radius < Huge {
			finiteCount++
		}
		for range 100 {
			point := make([]float64, 2)
			for i, r := range box {
				point[i] = min(r.Hi, max(r.Lo, r.Lo+r.Width()*(1.4*random.Float64()-0.2)))
			}
			value := f.evaluate(point)
			slack := twinError * (1 + math.Abs(value))
			if math.Abs(value-enclosure.Constant-floats.Dot(enclosure.Slopes, point)) > enclosure.Radius+slack || value < bounds.Lo-slack || value > bounds.Hi+slack {
				t.Fatalf("seed %d: %v in %v misses the value %v at %v", seed, enclosure, bounds, value, point)
			}
		}
	}
	if finiteCount < caseCount/2 {
		t.Errorf("only %d of %d forms were finite", finiteCount, caseCount)
	}
}

// A state with no mass adds nothing, even if its cost has no value.
func TestAProductWithZeroIsZeroWhereTheOtherFactorHasNoValue(t *testing.T) {
	g := NewGraph(1)
	root := g.apply(indexed.OpSqrt, FromNode(0).Sub(Sum{Constant: exact.Frac(9, 10)}))
	node := g.ToNode(g.Mul(FromNode(0), root))
	e := g.NewEvaluator()
	e.EnterBox([]Node{0}, []exact.Bounds{{Hi: 1}})
	if f := e.Form(node); !(math.Abs(f.Constant) <= f.Radius) {
		t.Errorf("%v misses 0 at 0", f)
	}
}

// At a point with exact coordinates the radius is only rounding, which the comparison in rationals tests.
func TestFormsCoverTheirRounding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		g, point := NewGraph(2), []float64{random.Float64(), random.Float64()}
		a, b := exact.Frac(random.IntN(999), 7), exact.Frac(-random.IntN(999), 11)
		sum, value := Add(FromNode(0).Scale(a), FromNode(1).Scale(b)), exact.Dot([]exact.Q{a, b}, toRationals(point))
		expected := map[Node]exact.Q{g.ToNode(sum): value, g.ToNode(g.raise(sum, 3)): value.Pow(3)}
		e := g.NewEvaluator()
		e.EnterCell([][]float64{point}, 0, nil)
		for node, value := range expected {
			if f := e.Form(node); exact.FromFloat(f.Radius).Less(exact.Sum(toRationals([]float64{f.Constant, f.Slopes[0]})).Sub(value).Abs()) {
				t.Fatalf("%v misses %v", f, value)
			}
		}
	}
}
