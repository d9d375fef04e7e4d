package floats

import (
	"math"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Approximate returns a float within 2⁻⁵¹|a| + 2⁻¹⁰⁷⁴ of a, or an infinity if a is too
// large for one. It rounds at most three times, and is much faster than Float.
func Approximate(a exact.Q) float64 {
	if numerator, denominator, small := a.Small(); small {
		return float64(numerator) / float64(denominator)
	}
	return a.Float()
}

// Overestimate returns a float so far above a that, in float arithmetic,
//
//	Approximate(c) > Overestimate(a) + Overestimate(b)  proves  c > a + b.
//
// With s = |a| + |b|, the margins add 2⁻⁴⁸s. Approximate takes 2⁻⁵¹s off a and b, the
// additions 2⁻⁵²s, and Approximate 2⁻⁵¹s off a c that is close enough to matter. If a is
// too large for a float the result is +∞ or NaN, and the comparison is false.
func Overestimate(a exact.Q) float64 {
	near := Approximate(a)
	return near + (float64(0x1p-48*math.Abs(near)) + 0x1p-1000)
}

// Overestimates returns the Overestimate of each number.
func Overestimates(values []exact.Q) []float64 {
	floats := make([]float64, len(values))
	for i, value := range values {
		floats[i] = Overestimate(value)
	}
	return floats
}

// FromRationals returns the nearest float64 of each number.
func FromRationals(values []exact.Q) []float64 {
	nearest := make([]float64, len(values))
	for i, value := range values {
		nearest[i] = value.Float()
	}
	return nearest
}
