package indexed

import (
	"cmp"
	"fmt"
	"math"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Rationals is the Arithmetic of enclosures with rational ends. A result stays
// exact until it is longer than twice Precision bits, and is then rounded outward.
// With Precision 0, rational results are never rounded.
type Rationals struct{ Precision int }

// defaultPrecision is that of irrational results if Rationals.Precision is 0.
const defaultPrecision = 128

// An end is moved outward from near 0 only where it is below the range of float64.
const minTinyExponent = 1100

func (r Rationals) round(a exact.Interval) exact.Interval {
	if r.Precision == 0 {
		return a
	}
	a = a.Round(r.Precision)
	// A mass that is squared at each step would double the length of its denominator each time.
	if exponent := 4*r.Precision + minTinyExponent; max(a.Lo.Bits(), a.Hi.Bits()) > exponent+r.Precision {
		tiny := exact.Half.Pow(exponent)
		if a.Lo.Abs().Less(tiny) {
			a.Lo = tiny.Mul(exact.Int(min(a.Lo.Sign(), 0)))
		}
		if a.Hi.Abs().Less(tiny) {
			a.Hi = tiny.Mul(exact.Int(max(a.Hi.Sign(), 0)))
		}
	}
	return a
}

// FromRational encloses the value exactly.
func (Rationals) FromRational(value exact.Q) exact.Interval { return exact.Point(value) }

// Add encloses a + b.
func (r Rationals) Add(a, b exact.Interval) exact.Interval { return r.round(a.Add(b)) }

// Mul encloses a·b.
func (r Rationals) Mul(a, b exact.Interval) exact.Interval { return r.round(a.Mul(b)) }

// Hull encloses a number that lies in a or in b.
func (Rationals) Hull(a, b exact.Interval) exact.Interval { return a.Hull(b) }

// Signs returns the signs of the ends.
func (Rationals) Signs(a exact.Interval) (minimum, maximum int) { return a.Lo.Sign(), a.Hi.Sign() }

// Approximate returns the nearest float to the midpoint.
func (Rationals) Approximate(a exact.Interval) float64 { return a.Mid().Float() }

// Integers returns the range of the integers in a.
func (Rationals) Integers(a exact.Interval) (first, last int) {
	return clampInteger(-a.Lo.Neg().Floor().Float()), clampInteger(a.Hi.Floor().Float())
}

// clampInteger converts an integer, and moves one that is too large for any index to the edge of int32.
func clampInteger(integer float64) int { return int(max(math.MinInt32, min(integer, math.MaxInt32))) }

// MayBeDistribution reports whether each entry may be non-negative, and the sum may be 1.
func (Rationals) MayBeDistribution(row []exact.Interval) bool {
	var sum exact.Interval
	for _, entry := range row {
		if entry.Hi.Sign() < 0 {
			return false
		}
		sum = sum.Add(entry)
	}
	return sum.Contains(exact.One)
}

// Apply encloses the result of the operation.
func (r Rationals) Apply(op Op, a, b exact.Interval, exponent int) (exact.Interval, bool) {
	switch op {
	case OpAdd:
		return r.Add(a, b), true
	case OpSub:
		return r.round(a.Sub(b)), true
	case OpMul:
		return r.Mul(a, b), true
	case OpDiv, OpFraction:
		if b.Contains(exact.Zero) {
			return exact.Interval{Hi: exact.One}, op == OpFraction && !b.IsZero()
		}
		return r.round(a.Div(b)), true
	case OpMax:
		return a.Max(b), true
	case OpMin:
		return a.Min(b), true
	case OpAbs:
		return a.Abs(), true
	case OpPow:
		return r.round(a.Pow(exponent)), true
	case OpFloor:
		return exact.Interval{Lo: a.Lo.Floor(), Hi: a.Hi.Floor()}, true
	case OpSqrt, OpExp, OpLog:
		return r.applyElementary(op, a)
	case OpXLogX, OpRealPow:
		return applyNearZero(r, op, a, b, func(a exact.Interval) exact.Interval { return exact.Point(a.Hi) })
	case OpConstant, OpUndefined, OpTime, OpMu, OpNu, OpJoint, OpIf, OpSelect: // the Evaluator does these
	}
	panic(fmt.Sprintf("indexed: operation %d is not arithmetic", op))
}

func (r Rationals) applyElementary(op Op, a exact.Interval) (exact.Interval, bool) {
	const maxExponent = 1 << 14 // keeps eᵃ to about 24,000 bits
	limit, increasing, defined := exact.Int(maxExponent), exact.Log, a.Lo.Sign() > 0
	if op == OpSqrt {
		increasing, defined = exact.Sqrt, a.Lo.Sign() >= 0
	}
	if op == OpExp {
		increasing, defined = exact.Exp, a.Hi.AtMost(limit)
	}
	if !defined {
		return a, false
	}
	precision := cmp.Or(r.Precision, defaultPrecision)
	if op == OpExp && a.Lo.Less(limit.Neg()) {
		return exact.Interval{Hi: increasing(a.Hi.Max(limit.Neg()), precision).Hi}, true
	}
	result := increasing(a.Lo, precision)
	if !a.IsPoint() {
		result.Hi = increasing(a.Hi, precision).Hi
	}
	return result, true
}

// applyNearZero encloses a·log a or aᵇ, whose formulas fail where a may be 0. With h
// the upper end of a, the power is then in [0, hᵇ], and a·log a in [−√h, h²].
func applyNearZero[T any](arithmetic Arithmetic[T], op Op, a, b T, upperEnd func(T) T) (result T, defined bool) {
	var zero T
	minimum, maximum := arithmetic.Signs(a)
	minExponentSign, _ := arithmetic.Signs(b)
	switch {
	case minimum < 0, minimum == 0 && op == OpRealPow && minExponentSign <= 0:
		return zero, false
	case maximum == 0:
		return zero, true
	case minimum == 0 && op == OpRealPow:
		result, defined = arithmetic.Apply(op, upperEnd(a), b, 0)
		return arithmetic.Hull(zero, result), defined
	case minimum == 0:
		root, _ := arithmetic.Apply(OpSqrt, a, zero, 0)
		lower, _ := arithmetic.Apply(OpSub, zero, root, 0)
		return arithmetic.Hull(lower, arithmetic.Mul(a, a)), true
	}
	logarithm, defined := arithmetic.Apply(OpLog, a, zero, 0)
	if op == OpXLogX || !defined {
		return arithmetic.Mul(a, logarithm), defined
	}
	return arithmetic.Apply(OpExp, arithmetic.Mul(b, logarithm), zero, 0)
}
