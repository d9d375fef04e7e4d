package chain

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSolutionsHaveNoResidual(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{1, 2, 7, 40, 300, 3 * maxDense} {
		var p Matrix
		var b []float64
		for range size {
			p.Add(random.IntN(size), 0.6)
			p.Add(random.IntN(size), 0.35)
			p.EndRow()
			b = append(b, random.NormFloat64())
		}
		x := slices.Clone(b)
		p.Solve(x, 1e-12)
		for i, expected := range b {
			for _, entry := range p.row(i) {
				expected += entry.weight * x[entry.column]
			}
			if math.Abs(x[i]-expected) > 1e-9 {
				t.Fatalf("size %d: x[%d] is %v, not %v", size, i, x[i], expected)
			}
		}
	}
}
