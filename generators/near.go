package generators

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/rewrite"
)

// Near yields a learned model of m: its mixture with another model of at most
// the given shape. The errors of cost and kernel each range from none to total.
func Near(m *ref.Model, shape Shape) *rapid.Generator[*ref.Model] {
	weight := rapid.Map(rapid.SampledFrom([]string{"1/10", "1/100", "0", "1/2", "1"}), exact.MustParse)
	return rapid.Custom(func(t *rapid.T) *ref.Model {
		other := Model(len(m.States), len(m.Actions), shape).Draw(t, "other")
		ofCost, ofKernel := weight.Draw(t, "cost error"), weight.Draw(t, "kernel error")
		learned := *m
		learned.Cost, learned.Kernel = slices.Clone(m.Cost), other.Kernel
		for x := range m.States {
			learned.Cost[x] = Blend(m.Cost[x], other.Cost[x], ofCost)
			for u := range m.Actions {
				learned.Kernel[x][u] = Blend(m.Kernel[x][u], other.Kernel[x][u], ofKernel)
			}
		}
		return &learned
	})
}

// Blend returns (1 − weight)·row + weight·other. A projected row is blended
// before its projection, since only that can be written to a file.
func Blend(row, other []*ref.Func, weight exact.Q) []*ref.Func {
	if raw := rewrite.Unprojected(row); raw != nil {
		return ref.Projected(Blend(raw, other, weight))
	}
	blend := make([]*ref.Func, len(row))
	for y := range row {
		blend[y] = row[y].Scale(exact.One.Sub(weight)).Add(other[y].Scale(weight))
	}
	return blend
}
