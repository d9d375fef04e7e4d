package form

import (
	"slices"
	"testing"

	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

func toRationals(floats []float64) (values []exact.Q) {
	for _, f := range floats {
		values = append(values, exact.FromFloat(f))
	}
	return values
}

// The comparison is exact, so on the smallest regions it tests the bounds on rounding.
func TestFormsEncloseTheFunctions(t *testing.T) {
	for seed := range 300 {
		n := 2 + seed%2
		m := generators.Model(n, 1, generators.Jumping).Example(seed)
		var row []*ref.Func
		for x := range n {
			row = append(row, m.Cost[x][0])
		}
		m.Terminal = ref.Projected(row)
		m.Cost[0][0] = m.Cost[0][0].Pow(1 + seed%4).Max(row[1])
		table, vertices := Compile(m), make([][]float64, n)
		var corners []ref.Law
		size := exact.Half.Pow([]int{0, 2, 6, 50}[seed/2%4])
		for v := range n {
			corners = append(corners, ref.Mix(ref.Law{exact.One.Sub(size), size}, []ref.Law{m.Start, ref.Dirac(n, v)}))
			vertices[v] = floats.FromRationals(corners[v])
		}
		e := table.NewEvaluator()
		e.EnterCell(vertices, Eps, nil)
		funcs := slices.Concat(slices.Concat(m.Cost...), slices.Concat(slices.Concat(m.Kernel...)...), m.Terminal)
		lattice := simplex.Lattice{Parts: n, Total: 2}
		for _, counts := range lattice.All() {
			weights := lattice.Point(counts)
			for i, id := range slices.Concat(table.Cost, slices.Concat(table.Kernel...), table.Terminal) {
				form, expected := e.Form(id), funcs[i].At(ref.Mix(weights, corners))
				bounds, _ := e.Bounds(id).Interval()
				if !exact.Point(exact.Dot(weights, toRationals(form.Slopes)).Add(exact.FromFloat(form.Constant))).Widen(exact.FromFloat(form.Radius)).Contains(expected) || !bounds.Contains(expected) {
					t.Fatalf("seed %d, entry %d: %v misses %v", seed, i, form, expected.Float())
				}
				if e.IsConstant(id) && !expected.Equal(funcs[i].At(corners[0])) {
					t.Fatalf("seed %d, entry %d: it is no constant", seed, i)
				}
			}
		}
	}
}
