package dual

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
)

// formula is a Sum with a twin that evaluates it by package math.
type formula struct {
	form.Sum
	evaluate func(point []float64) float64
}

func drawFormula(random *rand.Rand, g *form.Graph, variableCount, depth int) formula {
	if depth == 0 {
		x, y, factor, constant := random.IntN(variableCount), random.IntN(variableCount), random.IntN(9)-4, random.IntN(5)-2
		sum := form.Add(form.FromNode(x).Scale(exact.Int(factor)), form.FromNode(y), form.Sum{Constant: exact.Frac(constant, 2)})
		return formula{sum, func(p []float64) float64 { return float64(factor)*p[x] + p[y] + float64(constant)/2 }}
	}
	a, b := drawFormula(random, g, variableCount, depth-1), drawFormula(random, g, variableCount, random.IntN(depth))
	choices := []formula{
		{a.Sub(b.Sum), func(p []float64) float64 { return a.evaluate(p) - b.evaluate(p) }},
		{g.Mul(a.Sum, b.Sum), func(p []float64) float64 { return a.evaluate(p) * b.evaluate(p) }},
		{g.Abs(a.Sum), func(p []float64) float64 { return math.Abs(a.evaluate(p)) }},
	}
	return choices[random.IntN(len(choices))]
}

// testCase is an objective with its twin, and a box with points in it.
type testCase struct {
	objective
	distributions []span
	evaluate      func(point []float64) float64
	box           []exact.Bounds
	points        [][]float64
}

// drawPoints draws points near each other and often at the boundary, and encloses them in a box.
func (c *testCase) drawPoints(random *rand.Rand, inputCount int) {
	centre, radius := make([]float64, inputCount), math.Ldexp(1, -random.IntN(6))
	for i := range centre {
		centre[i] = random.Float64()
	}
	for range 200 {
		point := make([]float64, inputCount)
		for i := range point {
			point[i] = min(1, max(1e-9, centre[i]+radius*min(1, max(-1, 2*random.NormFloat64()))))
		}
		for _, d := range c.distributions {
			sum := 0.0
			for _, mass := range point[d.first:d.end] {
				sum += mass
			}
			for i := d.first; i < d.end; i++ {
				point[i] /= sum
			}
		}
		if c.box == nil {
			c.box = slices.Repeat([]exact.Bounds{{Lo: 1}}, inputCount)
		}
		for i, value := range point {
			c.box[i] = exact.Bounds{Lo: min(c.box[i].Lo, value), Hi: max(c.box[i].Hi, value)}
		}
		c.points = append(c.points, point)
	}
}

func drawPart(random *rand.Rand) (c testCase) {
	g := form.NewGraph(2)
	f := drawFormula(random, g, 2, 1+random.IntN(3))
	p := &part{formula: g.ToNode(f.Sum), features: []form.Node{0, 1}, tilt: drawFloats(random, 2, 1)}
	p.forms = g.NewEvaluator()
	c = testCase{objective: p, evaluate: func(point []float64) float64 { return f.evaluate(point) - p.tilt[0]*point[0] - p.tilt[1]*point[1] }}
	c.drawPoints(random, 2)
	return c
}

func drawAverage(random *rand.Rand) (c testCase) {
	stateCount, actionCount := 2+random.IntN(2), 2+random.IntN(2)
	inputCount := stateCount * (1 + actionCount)
	g, readCount, maxDepth := form.NewGraph(inputCount), []int{stateCount, inputCount}[random.IntN(2)], random.IntN(2)
	drawMean := func() (values []form.Sum, mean func([]float64) float64) {
		var formulas []formula
		for pair := range stateCount * actionCount {
			formulas = append(formulas, drawFormula(random, g, readCount, maxDepth*random.IntN(3)/2))
			values = append(values, formulas[pair].Scale(exact.One.Neg()))
		}
		return values, func(p []float64) (sum float64) {
			for pair, f := range formulas {
				sum -= p[pair/actionCount] * p[stateCount+pair] * f.evaluate(p)
			}
			return sum
		}
	}
	values, mean := drawMean()
	squared, other := drawMean()
	weight := random.IntN(9) - 6
	offset := drawFormula(random, g, stateCount, random.IntN(2))
	a := population{g, values, []square{{exact.Int(weight), squared}}, offset.Sum}.newAverage(slices.Repeat([]exact.Bounds{{Hi: 1}}, inputCount))
	c.objective, c.distributions = a, a.distributions
	c.evaluate = func(p []float64) float64 { return offset.evaluate(p) + mean(p) + float64(weight)*other(p)*other(p) }
	c.drawPoints(random, inputCount)
	return c
}

// twinError covers the rounding of a twin.
func twinError(value float64) float64 { return 1e-9 * (1 + math.Abs(value)) }

func TestRelaxationsStayBelowTheObjective(t *testing.T) {
	for name, draw := range map[string]func(*rand.Rand) testCase{"part": drawPart, "average": drawAverage} {
		finiteCount, caseCount := 0, 1500
		for seed := range caseCount {
			c := draw(rand.New(rand.NewPCG(uint64(seed), 0)))
			r := c.relax(c.box)
			if !(r.lower > -form.Huge) {
				continue
			}
			finiteCount++
			for _, point := range c.points {
				bound := r.lower
				for i, input := range c.box {
					bound += max(r.reducedCosts[i]*(point[i]-input.Lo), r.reducedCosts[i]*(point[i]-input.Hi))
				}
				if value := c.evaluate(point); bound > value+twinError(value) {
					t.Fatalf("%s, seed %d: the bound %v is above the value %v at %v", name, seed, bound, value, point)
				}
			}
		}
		if finiteCount < caseCount/2 {
			t.Errorf("%s: only %d of %d relaxations were finite", name, finiteCount, caseCount)
		}
	}
}

func TestMinimaStayBelowTheObjective(t *testing.T) {
	const caseCount, tolerance = 600, 1e-3
	narrowCount := 0
	for seed := range caseCount {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		c := []func(*rand.Rand) testCase{drawPart, drawAverage}[seed%2](random)
		minimum := minimise(t.Context(), c.objective, c.box, c.distributions, Search{Tolerance: tolerance, MaxWork: 1 << (10 + 4*random.IntN(4))})
		for _, point := range c.points {
			if value := c.evaluate(point); minimum.Lower > value+twinError(value) {
				t.Fatalf("seed %d: the bound %v is above the value %v at %v", seed, minimum.Lower, value, point)
			}
		}
		if minimum.Point != nil && c.evaluate(minimum.Point)-minimum.Lower <= 2*tolerance {
			narrowCount++
		}
	}
	if narrowCount < caseCount/3 {
		t.Errorf("only %d of %d searches reached their tolerance", narrowCount, caseCount)
	}
}

func TestShrinkingKeepsEachPointBelowTheCutoff(t *testing.T) {
	box := []exact.Bounds{{Hi: 1}, {Hi: 1}}
	shrink(box, relaxation{lower: 1, reducedCosts: []float64{4, -2}, sensitivities: []float64{1, 1}}, 2)
	if box[0].Hi < 0.25 || box[0].Hi > 0.2500001 || box[1].Lo > 0.5 || box[1].Lo < 0.4999999 {
		t.Errorf("got %v, expected [0, 1/4] and [1/2, 1]", box)
	}
}
