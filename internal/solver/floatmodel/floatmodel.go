// Package floatmodel has the arithmetics in which untrusted solvers evaluate an
// indexed.Model: plain floats, and floats with a directional derivative. Their
// results are the same on every processor.
package floatmodel

import (
	"cmp"
	"fmt"
	"math"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// rowTolerance is how far rounding may take a row from a distribution, or an index from an integer.
const rowTolerance = 1e-9

// Floats is the indexed.Arithmetic of float64.
type Floats struct {
	// AcceptRows turns off the check of rows, for a solver that leaves the simplex.
	AcceptRows bool
}

// FromRational returns a nearby float.
func (Floats) FromRational(value exact.Q) float64 { return floats.Approximate(value) }

// Add returns a + b.
func (Floats) Add(a, b float64) float64 { return a + b }

// Mul returns a·b.
func (Floats) Mul(a, b float64) float64 { return float64(a * b) }

// Hull returns a. Floats decide every test, so the evaluator does not call it.
func (Floats) Hull(a, _ float64) float64 { return a }

// Signs returns the sign of a twice.
func (Floats) Signs(a float64) (minimum, maximum int) { return cmp.Compare(a, 0), cmp.Compare(a, 0) }

// Approximate returns a.
func (Floats) Approximate(a float64) float64 { return a }

// Integers returns the integer that a is near to, or an empty range.
func (Floats) Integers(a float64) (first, last int) {
	if nearest := math.RoundToEven(a); math.Abs(a-nearest) <= rowTolerance && math.Abs(a) <= math.MaxInt32 {
		return int(nearest), int(nearest)
	}
	return 1, 0
}

// MayBeDistribution reports whether the row is a distribution up to rounding.
func (f Floats) MayBeDistribution(row []float64) bool {
	if f.AcceptRows {
		return true
	}
	var sum, minimum float64
	for _, entry := range row {
		sum, minimum = sum+entry, min(minimum, entry)
	}
	return minimum >= -rowTolerance && math.Abs(sum-1) <= rowTolerance
}

// Apply returns the result of the operation, and whether it is finite.
func (Floats) Apply(op indexed.Op, a, b float64, exponent int) (float64, bool) {
	result := Apply(op, a, b, exponent)
	return result, math.Abs(result) <= math.MaxFloat64
}

// Apply returns the result of an operation from indexed.OpAdd on.
func Apply(op indexed.Op, a, b float64, exponent int) float64 {
	switch op {
	case indexed.OpAdd:
		return a + b
	case indexed.OpSub:
		return a - b
	case indexed.OpMul:
		return float64(a * b)
	case indexed.OpDiv, indexed.OpFraction:
		return a / b
	case indexed.OpMax:
		return max(a, b)
	case indexed.OpMin:
		return min(a, b)
	case indexed.OpAbs:
		return math.Abs(a)
	case indexed.OpPow:
		return raise(a, exponent)
	case indexed.OpFloor:
		return math.Floor(a)
	case indexed.OpSqrt:
		return math.Sqrt(a)
	case indexed.OpExp:
		return floats.Exp(a)
	case indexed.OpLog:
		return logarithm(a)
	case indexed.OpXLogX:
		return float64(a * logarithm(cmp.Or(a, 1)))
	case indexed.OpRealPow:
		return floats.Exp(b * logarithm(a))
	default:
		panic(fmt.Sprintf("floatmodel: operation %d is not arithmetic", op))
	}
}

func logarithm(a float64) float64 {
	if a > 0 {
		return floats.Log(a)
	}
	return math.Log(a) // −∞ or NaN
}

func raise(a float64, exponent int) float64 {
	result := 1.0
	for ; exponent > 0; exponent, a = exponent/2, a*a {
		if exponent%2 == 1 {
			result *= a
		}
	}
	return result
}
