package rewrite_test

import (
	"testing"

	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/rewrite"
)

func TestInOrderOfKeepsEveryValueUnderItsName(t *testing.T) {
	order, from := &ref.Model{States: []string{"x1", "x2", "x0"}, Actions: []string{"u1", "u0"}}, []int{1, 2, 0}
	for seed := range 30 {
		m, mu := generators.Model(3, 2, generators.Jumping).Example(seed), generators.Law(3).Example(seed)
		m.Kernel[0][0] = ref.Projected([]*ref.Func{m.Cost[0][0], m.Cost[1][0], m.Cost[2][0]})
		ordered := rewrite.InOrderOf(m, order)
		before, after := m.At(mu), ordered.At(ref.Law{mu[1], mu[2], mu[0]})
		for i := range 18 {
			x, u, y := i/6, i/3%2, i%3
			if !after.Cost[x][u].Equal(before.Cost[from[x]][1-u]) || !after.Kernel[x][u][y].Equal(before.Kernel[from[x]][1-u][from[y]]) || !ordered.Start[x].Equal(m.Start[from[x]]) {
				t.Fatalf("seed %d: state %d, action %d, next state %d changed", seed, x, u, y)
			}
		}
		if other := (&ref.Model{States: []string{"x1", "x2", "y"}, Actions: m.Actions}); rewrite.InOrderOf(m, other) != m {
			t.Fatal("other names changed the model")
		}
	}
}
