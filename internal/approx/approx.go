// Package approx is float64 arithmetic with a running estimate of the rounding
// error, for searches. It proves nothing: the estimate is first-order, and two
// numbers that differ in the last bits count as equal, since exact ties are far
// more common than such differences.
//
// It uses only +, −, ×, ÷ and sqrt, unfused, so it gives the same bits on every processor.
package approx

import (
	"math"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Number is a float and a bound on its distance from the real number that it stands for.
type Number struct{ Value, Error float64 }

// Roundoff is the largest relative error of one float64 operation.
const Roundoff = 0x1p-53

// FromFloat returns the number that f is the nearest float to. An integer is exact.
func FromFloat(f float64) Number {
	if f == math.Trunc(f) {
		return Number{Value: f}
	}
	return round(f, 0)
}

// round adds the error of rounding value to the error that its operands carried in.
func round(value, carried float64) Number {
	return Number{value, carried + float64(Roundoff*math.Abs(value))}
}

// Arithmetic is the expr.Arithmetic of Number. An overflow gives a Value that is not finite.
type Arithmetic struct {
	// IsOutOfRange is set when an exponential overflows or underflows.
	IsOutOfRange bool
}

var _ expr.Arithmetic[Number] = (*Arithmetic)(nil)

// FromRational rounds q.
func (*Arithmetic) FromRational(q exact.Q) Number { return FromFloat(q.Float()) }

// FromInt returns n.
func (*Arithmetic) FromInt(n int) Number { return Number{Value: float64(n)} }

// Add returns a + b.
func (*Arithmetic) Add(a, b Number) Number { return round(a.Value+b.Value, a.Error+b.Error) }

// Sub returns a − b.
func (*Arithmetic) Sub(a, b Number) Number { return round(a.Value-b.Value, a.Error+b.Error) }

// Mul returns a·b.
func (*Arithmetic) Mul(a, b Number) Number {
	return round(float64(a.Value*b.Value), float64(a.Error*(math.Abs(b.Value)+b.Error))+float64(b.Error*math.Abs(a.Value)))
}

// Div returns a/b.
func (*Arithmetic) Div(a, b Number) Number {
	least := math.Abs(b.Value) - b.Error
	if !(least > 0) {
		panic(expr.ErrDivisionByZero)
	}
	quotient := a.Value / b.Value
	return round(quotient, (a.Error+float64(b.Error*math.Abs(quotient)))/least)
}

// Pow returns aⁿ.
func (z *Arithmetic) Pow(a Number, n int) Number {
	power := Number{Value: 1}
	for ; n > 0; n, a = n/2, z.Mul(a, a) {
		if n%2 == 1 {
			power = z.Mul(power, a)
		}
	}
	return power
}

// Min returns the smaller of a and b.
func (z *Arithmetic) Min(a, b Number) Number {
	a.Value, b.Value = -a.Value, -b.Value
	largest := z.Max(a, b)
	return Number{-largest.Value, largest.Error}
}

// Max returns the larger of a and b. The error of the smaller counts only as far as it reaches past the larger.
func (*Arithmetic) Max(a, b Number) Number {
	if a.Value < b.Value {
		a, b = b, a
	}
	if excess := b.Error - (a.Value - b.Value); !(excess <= a.Error) { // also if b is NaN
		a.Error = excess
	}
	return a
}

// Abs returns |a|.
func (*Arithmetic) Abs(a Number) Number { return Number{math.Abs(a.Value), a.Error} }

// Floor returns the largest integer that is at most a, within its error.
func (*Arithmetic) Floor(a Number) Number { return Number{Value: math.Floor(a.Value + a.Error)} }

// Sqrt returns √a.
func (*Arithmetic) Sqrt(a Number) Number {
	switch {
	case a.Value < -a.Error:
		panic(expr.ErrSqrtDomain)
	case a.Value <= a.Error:
		return Number{0, math.Sqrt(2 * a.Error)}
	}
	root := math.Sqrt(a.Value)
	return round(root, a.Error/root)
}

// functionError bounds the relative error of Exp and Log.
const functionError = 4 * Roundoff

// Exp returns eᵃ.
func (z *Arithmetic) Exp(a Number) Number {
	const underflow = 1e-304 // above every power that floats.Exp rounds to 0
	power := floats.Exp(a.Value)
	if math.Abs(a.Value) > floats.MaxExpArgument {
		z.IsOutOfRange = true
	}
	return Number{power, float64(power*(functionError+float64(a.Error*(1+a.Error)))) + underflow}
}

// Log returns the natural logarithm of a.
func (*Arithmetic) Log(a Number) Number {
	if !(a.Value > a.Error) {
		panic(expr.ErrLogDomain)
	}
	logarithm := floats.Log(a.Value)
	return Number{logarithm, a.Error/(a.Value-a.Error) + float64(functionError*math.Abs(logarithm))}
}

// Compare returns Equal for numbers that differ only in their last bits, or that may be 0.
// Others within their errors have every order, or a search would exploit the false tie.
func (*Arithmetic) Compare(a, b Number) expr.Relation {
	const lastBits = 16 * Roundoff
	switch difference, tolerance := a.Value-b.Value, a.Error+b.Error; {
	case difference > tolerance:
		return expr.Greater
	case difference < -tolerance:
		return expr.Less
	case math.Abs(difference) > lastBits*math.Abs(a.Value) && math.Abs(a.Value) > tolerance:
		return expr.Less | expr.Equal | expr.Greater
	}
	return expr.Equal
}

// ToInt returns the integer that a is within its error of.
func (*Arithmetic) ToInt(a Number) (int, bool) {
	nearest := math.RoundToEven(a.Value)
	return int(nearest), math.Abs(a.Value-nearest) <= a.Error && math.Abs(nearest) <= math.MaxInt32
}

// Center drops the error.
func (*Arithmetic) Center(a Number) Number { return Number{Value: a.Value} }

// Widen adds |radius| to the error.
func (*Arithmetic) Widen(a, radius Number) Number {
	return Number{a.Value, a.Error + math.Abs(radius.Value) + radius.Error}
}

// Hash is the same for equal values.
func (*Arithmetic) Hash(a Number) uint64 { return math.Float64bits(a.Value + 0) }

// Same reports whether the values are equal. The errors of an index depend on how it was computed.
func (*Arithmetic) Same(a, b Number) bool { return a.Value == b.Value }
