package fuzz

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Precision is the floating-point format in which an implementation computes.
// Requests hold only numbers of that format, and tolerances allow for its rounding.
type Precision string

// The precisions.
const (
	Float64 Precision = "float64"
	Float32 Precision = "float32"
)

// floatFormat holds what depends on a Precision.
type floatFormat struct {
	precision           Precision
	significandBits     int
	minNormal, maxValue float64
	// tolerance is the default of Tolerance.Relative.
	tolerance float64
	// stepError is the relative error allowed to each input and each step of a specification.
	stepError float64
	// methodError is the relative error allowed to a whole stable algorithm on a well-conditioned problem.
	methodError float64
	// inputError is the fraction of the largest input within which a further error is only a loss of accuracy.
	inputError float64
}

var (
	float64Format = &floatFormat{Float64, 53, 0x1p-1022, math.MaxFloat64, DefaultTolerance, 0x1p-44, 0x1p-44, 0x1p-40}
	float32Format = &floatFormat{Float32, 24, 0x1p-126, math.MaxFloat32, 1e-5, 0x1p-22, 0x1p-19, 0x1p-18}
	formats       = map[Precision]*floatFormat{"": float64Format, Float64: float64Format, Float32: float32Format}
)

// roundToNearest returns the nearest finite number of the format.
func (f *floatFormat) roundToNearest(q exact.Q) exact.Q {
	nearest := max(-f.maxValue, min(q.Float(), f.maxValue))
	if f == float32Format {
		nearest = float64(float32(nearest))
	}
	return exact.FromFloat(nearest)
}

// roundDistribution returns multiples of 2^−significandBits that sum to exactly 1, so that
// every partial sum is a number of the format. The largest mass takes the remainder.
func (f *floatFormat) roundDistribution(masses []float64) []exact.Q {
	unitCount := float64(int64(1) << f.significandBits)
	units, remainder := make([]int64, len(masses)), int64(unitCount)
	for i, mass := range masses {
		units[i] = int64(mass * unitCount)
		remainder -= units[i]
	}
	units[slices.Index(masses, slices.Max(masses))] += remainder
	return mapSlice(units, func(count int64) exact.Q { return exact.FromFloat(float64(count) / unitCount) })
}

// roundVariable rounds the entries of a variable to numbers of the format. A distribution
// keeps its total only if hasExactTotals is set. Validation finds a result that has left its kind.
func (f *floatFormat) roundVariable(v *expr.Variable, entries []exact.Q, sizes []int, hasExactTotals bool) (rounded []exact.Q) {
	switch {
	case v.Kind.Family == expr.Distribution && hasExactTotals:
		for row := range slices.Chunk(floats.FromRationals(entries), v.GroupShape().Length(sizes)) {
			rounded = append(rounded, f.roundDistribution(row)...)
		}
		return rounded
	case v.Kind.Family == expr.Metric: // rounding up to one grid keeps the triangle inequality
		_, exponent := math.Frexp(maxAbs(entries))
		unit := exact.FromFloat(math.Ldexp(1, exponent-f.significandBits))
		return mapSlice(entries, func(q exact.Q) exact.Q { return q.Neg().Div(unit).Floor().Mul(unit).Neg() })
	}
	return mapSlice(entries, f.roundToNearest)
}
