package generators

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/transport"
)

// Costs yields a matrix of costs: of either sign, full of ties, or on scales that no float spans.
func Costs(rows, columns int) *rapid.Generator[[][]exact.Q] {
	return rapid.Custom(func(t *rapid.T) [][]exact.Q {
		entry := rapid.SampledFrom([]*rapid.Generator[exact.Q]{
			Number(),
			rapid.Map(rapid.IntRange(0, 2), exact.Int),
			rapid.Custom(func(t *rapid.T) exact.Q {
				return Number().Draw(t, "digits").Mul(exact.Int(10).Pow(18 * rapid.IntRange(-1, 1).Draw(t, "scale")))
			}),
		}).Draw(t, "kind of cost")
		return rapid.SliceOfN(rapid.SliceOfN(entry, columns, columns), rows, rows).Draw(t, "costs")
	})
}

// Point yields a point of ℝᵈ.
func Point(dimension int) *rapid.Generator[[]exact.Q] {
	return rapid.SliceOfN(Number(), dimension, dimension)
}

// CirclePoint yields a point of the unit circle, at a rational distance from every other that it yields.
func CirclePoint() *rapid.Generator[[]exact.Q] {
	// Twice an angle with a rational sine and cosine: a chord is 2|sin(θ − θ′)|.
	return rapid.Map(Number(), func(slope exact.Q) []exact.Q {
		norm := exact.One.Add(slope.Pow(2))
		cos, sin := exact.One.Sub(slope.Pow(2)).Div(norm), slope.Add(slope).Div(norm)
		return []exact.Q{cos.Pow(2).Sub(sin.Pow(2)), cos.Mul(sin).Mul(exact.Int(2))}
	})
}

// Cloud yields a distribution on n points, which may repeat or have no mass.
func Cloud(n int, point *rapid.Generator[[]exact.Q]) *rapid.Generator[transport.Cloud] {
	return rapid.Custom(func(t *rapid.T) transport.Cloud {
		return transport.Cloud{Points: rapid.SliceOfN(point, n, n).Draw(t, "points"), Masses: Law(n).Draw(t, "masses")}
	})
}

// EqualAtoms yields the uniform distribution on n distinct points of ℝᵈ.
func EqualAtoms(n, dimension int) *rapid.Generator[transport.Cloud] {
	return rapid.Map(rapid.SliceOfN(Point(dimension), n, n), func(points [][]exact.Q) transport.Cloud {
		for i, point := range points {
			for slices.ContainsFunc(points[:i], func(other []exact.Q) bool { return slices.EqualFunc(point, other, exact.Q.Equal) }) {
				point[0] = point[0].Add(exact.One)
			}
		}
		return transport.Cloud{Points: points, Masses: ref.Uniform(n)}
	})
}
