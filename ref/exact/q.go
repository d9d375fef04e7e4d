// Package exact holds the numbers that decide verdicts: rationals, and
// enclosures whose ends are rationals or outward-rounded floats.
package exact

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// Q is an immutable rational number. The zero value is 0.
// Compare with Equal or Cmp, not with ==.
type Q struct {
	// A value that fits is num/(denLess1+1), in lowest terms, and large is nil.
	num, denLess1 int64
	large         *big.Rat
}

// The constants that definitions use most.
var (
	Zero = Q{}
	One  = Int(1)
	Half = Frac(1, 2)
)

// Int returns n.
func Int[N ~int | ~int64](n N) Q { return Frac(n, 1) }

// Frac returns num/den. It panics if den is 0.
func Frac[N ~int | ~int64](num, den N) Q {
	n, d := int64(num), int64(den)
	if d == 1 && n != math.MinInt64 {
		return Q{num: n}
	}
	if d <= 0 || n == math.MinInt64 {
		return own(big.NewRat(n, d))
	}
	g := gcd(n, d)
	return Q{num: n / g, denLess1: d/g - 1}
}

// FromRat returns the value of r, which the caller may go on changing.
func FromRat(r *big.Rat) Q { return own(new(big.Rat).Set(r)) }

// FromBig returns num/den. It panics if den is 0.
func FromBig(num, den *big.Int) Q {
	if num.IsInt64() && den.IsInt64() {
		return Frac(num.Int64(), den.Int64())
	}
	return own(new(big.Rat).SetFrac(num, den))
}

// FromBigInt returns the value of n, which the caller may go on changing.
func FromBigInt(n *big.Int) Q {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return Q{large: new(big.Rat).SetInt(n)}
}

// FromFloat returns the exact value of f. It panics if f is not finite.
func FromFloat(f float64) Q {
	fraction, exponent := math.Frexp(f)
	mantissa, k := int64(fraction*(1<<53)), 53-exponent // f = mantissa/2ᵏ
	if common := min(bits.TrailingZeros64(uint64(mantissa)), k); math.Abs(f) < 1<<53 && k-common < 63 {
		return Q{num: mantissa >> common, denLess1: 1<<(k-common) - 1}
	}
	return own(new(big.Rat).SetFloat64(f))
}

// own wraps r, which nobody else may hold.
func own(r *big.Rat) Q {
	if n, d := r.Num(), r.Denom(); n.BitLen() < 64 && d.BitLen() < 64 {
		return Q{num: n.Int64(), denLess1: d.Int64() - 1}
	}
	return Q{large: r}
}

// view returns a as a big.Rat that must not be changed.
func (a Q) view() *big.Rat {
	if a.large != nil {
		return a.large
	}
	r := new(big.Rat).SetInt64(a.num)
	r.Denom().SetInt64(a.denLess1 + 1) // already in lowest terms
	return r
}

// Rat returns a copy of a.
func (a Q) Rat() *big.Rat { return new(big.Rat).Set(a.view()) }

// Small returns a in lowest terms, if both terms fit in an int64.
func (a Q) Small() (num, den int64, ok bool) { return a.num, a.denLess1 + 1, a.large == nil }

// Float returns the float64 nearest to a.
func (a Q) Float() float64 {
	if n, d, ok := a.Small(); ok && magnitude(n) <= 1<<53 && d <= 1<<53 {
		return float64(n) / float64(d)
	}
	f, _ := a.view().Float64()
	return f
}

// Add returns a + b.
func (a Q) Add(b Q) Q {
	switch {
	case a.IsZero():
		return b
	case b.IsZero():
		return a
	case a.large == nil && b.large == nil && a.denLess1|b.denLess1 == 0 && productFits(a.num, 1) && productFits(b.num, 1):
		return Q{num: a.num + b.num}
	case a.large == nil && b.large == nil:
		da, db := a.denLess1+1, b.denLess1+1
		g := gcd(da, db)
		if productFits(a.num, db/g) && productFits(b.num, da/g) && productFits(da, db/g) {
			return Frac(a.num*(db/g)+b.num*(da/g), da*(db/g))
		}
	}
	return addLarge(a, b)
}

// Sub returns a − b.
func (a Q) Sub(b Q) Q { return a.Add(b.Neg()) }

// Mul returns a·b.
func (a Q) Mul(b Q) Q {
	switch {
	case a.IsZero() || b == One:
		return a
	case b.IsZero() || a == One:
		return b
	case a.large == nil && b.large == nil && productFits(a.num, b.num) && productFits(a.denLess1+1, b.denLess1+1):
		return Frac(a.num*b.num, (a.denLess1+1)*(b.denLess1+1))
	}
	return mulLarge(a, b)
}

// Div returns a/b. It panics if b is 0.
func (a Q) Div(b Q) Q {
	if n, d, ok := b.Small(); ok && n != 0 {
		sign := int64(b.Sign())
		return a.Mul(Q{num: sign * d, denLess1: sign*n - 1})
	}
	return own(new(big.Rat).Quo(a.view(), b.view()))
}

// Neg returns −a.
func (a Q) Neg() Q {
	if a.large != nil {
		return Q{large: new(big.Rat).Neg(a.large)}
	}
	return Q{num: -a.num, denLess1: a.denLess1}
}

// Abs returns |a|.
func (a Q) Abs() Q {
	if a.Sign() < 0 {
		return a.Neg()
	}
	return a
}

// Pow returns aⁿ, with 0⁰ = 1. It panics if a is 0 and n is negative.
func (a Q) Pow(n int) Q {
	switch {
	case n < 0:
		return One.Div(a.Pow(-n))
	case n == 0:
		return One
	case n%2 == 1:
		return a.Mul(a.Pow(n - 1))
	}
	return a.Mul(a).Pow(n / 2)
}

// Sign returns −1, 0 or 1.
func (a Q) Sign() int {
	if a.large != nil {
		return a.large.Sign()
	}
	return cmp.Compare(a.num, 0)
}

// IsZero reports whether a = 0.
func (a Q) IsZero() bool { return a.large == nil && a.num == 0 }

// Cmp returns the sign of a − b.
func (a Q) Cmp(b Q) int {
	if a.large != nil || b.large != nil {
		return a.view().Cmp(b.view())
	}
	if a.denLess1 == b.denLess1 || a.num^b.num < 0 { // the same denominator, or opposite signs
		return cmp.Compare(a.num, b.num)
	}
	leftHigh, leftLow := bits.Mul64(magnitude(a.num), uint64(b.denLess1+1))
	rightHigh, rightLow := bits.Mul64(magnitude(b.num), uint64(a.denLess1+1))
	order := cmp.Or(cmp.Compare(leftHigh, rightHigh), cmp.Compare(leftLow, rightLow))
	if a.num < 0 {
		return -order
	}
	return order
}

// Equal reports whether a = b.
func (a Q) Equal(b Q) bool { return a == b || a.large != nil && b.large != nil && a.Cmp(b) == 0 }

// Less reports whether a < b.
func (a Q) Less(b Q) bool { return a.Cmp(b) < 0 }

// AtMost reports whether a ≤ b.
func (a Q) AtMost(b Q) bool { return a.Cmp(b) <= 0 }

// Min returns the smaller of a and b.
func (a Q) Min(b Q) Q {
	if b.Less(a) {
		return b
	}
	return a
}

// Max returns the larger of a and b.
func (a Q) Max(b Q) Q {
	if a.Less(b) {
		return b
	}
	return a
}

// Bits returns the length in bits of the longer of a's numerator and denominator.
func (a Q) Bits() int {
	if a.large != nil {
		return max(a.large.Num().BitLen(), a.large.Denom().BitLen())
	}
	return bits.Len64(magnitude(a.num) | magnitude(a.denLess1+1))
}

// Floor returns the largest integer that is at most a.
func (a Q) Floor() Q {
	if n, d, ok := a.Small(); ok {
		return Int(n/d + max(-1, min(n%d, 0))) // Go's quotient is one too large where the remainder is negative
	}
	return FromBigInt(new(big.Int).Div(a.large.Num(), a.large.Denom()))
}

// Sum returns the sum of the terms.
func Sum(terms []Q) (sum Q) {
	for _, term := range terms {
		sum = sum.Add(term)
	}
	return sum
}

// Dot returns Σ aᵢbᵢ.
func Dot(a, b []Q) (sum Q) {
	for i := range a {
		sum = sum.Add(a[i].Mul(b[i]))
	}
	return sum
}

// productFits reports whether |a·b| < 2⁶², so that two such products can be added.
func productFits(a, b int64) bool { return bits.Len64(magnitude(a))+bits.Len64(magnitude(b)) <= 62 }

func magnitude(a int64) uint64 { return uint64(max(a, -a)) }

// gcd is Stein's algorithm, for a positive d.
func gcd(n, d int64) int64 {
	a, b := magnitude(n), uint64(d)
	if a == 0 || b == 1 {
		return d
	}
	shift := bits.TrailingZeros64(a | b)
	for a >>= bits.TrailingZeros64(a); b != 0; a, b = min(a, b), max(a, b)-min(a, b) {
		b >>= bits.TrailingZeros64(b)
	}
	return int64(a << shift)
}
