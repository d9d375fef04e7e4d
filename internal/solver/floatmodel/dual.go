package floatmodel

import (
	"fmt"
	"math"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// Dual is a value with its derivative in one direction.
type Dual struct{ Value, Slope float64 }

// Duals is the indexed.Arithmetic of forward differentiation. It checks no rows.
// A slope that is not finite, as of √0, is taken as 0.
type Duals struct{}

// FromRational returns a constant.
func (Duals) FromRational(value exact.Q) Dual { return Dual{Value: floats.Approximate(value)} }

// Add returns a + b.
func (Duals) Add(a, b Dual) Dual { return Dual{a.Value + b.Value, a.Slope + b.Slope} }

// Mul returns a·b.
func (Duals) Mul(a, b Dual) Dual {
	return Dual{float64(a.Value * b.Value), float64(a.Slope*b.Value) + float64(a.Value*b.Slope)}
}

// Hull returns a, as Floats does.
func (Duals) Hull(a, _ Dual) Dual { return a }

// Signs returns the sign of the value twice.
func (Duals) Signs(a Dual) (minimum, maximum int) { return Floats{}.Signs(a.Value) }

// Approximate returns the value.
func (Duals) Approximate(a Dual) float64 { return a.Value }

// Integers returns the integer that the value is near to, or an empty range.
func (Duals) Integers(a Dual) (first, last int) { return Floats{}.Integers(a.Value) }

// MayBeDistribution accepts every row.
func (Duals) MayBeDistribution([]Dual) bool { return true }

// Apply returns the result of the operation, and whether its value is finite.
func (Duals) Apply(op indexed.Op, a, b Dual, exponent int) (Dual, bool) {
	value := Apply(op, a.Value, b.Value, exponent)
	var slope float64
	if a.Slope != 0 || b.Slope != 0 {
		byA, byB := Differentiate(op, a.Value, b.Value, value, exponent)
		slope = float64(byA*a.Slope) + float64(byB*b.Slope)
	}
	if !(math.Abs(slope) <= math.MaxFloat64) {
		slope = 0
	}
	return Dual{value, slope}, math.Abs(value) <= math.MaxFloat64
}

// Differentiate returns the partial derivatives of an operation that has the given value.
func Differentiate(op indexed.Op, a, b, value float64, exponent int) (byA, byB float64) {
	switch op {
	case indexed.OpAdd:
		return 1, 1
	case indexed.OpSub:
		return 1, -1
	case indexed.OpMul:
		return b, a
	case indexed.OpDiv, indexed.OpFraction:
		return 1 / b, -value / b
	case indexed.OpMax, indexed.OpMin:
		if value == a {
			return 1, 0
		}
		return 0, 1
	case indexed.OpAbs:
		return math.Copysign(1, a), 0
	case indexed.OpPow:
		return float64(exponent) * raise(a, exponent-1), 0
	case indexed.OpFloor:
		return 0, 0
	case indexed.OpSqrt:
		return 0.5 / value, 0
	case indexed.OpExp:
		return value, 0
	case indexed.OpLog:
		return 1 / a, 0
	case indexed.OpXLogX:
		return logarithm(a) + 1, 0
	case indexed.OpRealPow:
		return b * value / a, value * logarithm(a)
	default:
		panic(fmt.Sprintf("floatmodel: operation %d is not arithmetic", op))
	}
}
