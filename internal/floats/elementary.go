package floats

import "math"

// math.Exp and math.Log promise no error bound, and differ by processor. These
// use only correctly rounded operations. Below, u = 2⁻⁵³.

// ElementaryError is 32u: more than twice the relative error of Exp and of Log.
const ElementaryError = 0x1p-48

// MaxExpArgument keeps every result of Exp a normal float.
const MaxExpArgument = 700

// log 2 in two parts. The first has 32 bits, so its product with an exponent is exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// Exp returns eˣ with a relative error below 8u. It is 0 below −700, and +∞ above 700.
//
// With x = k·log 2 + r and |r| < 0.35, the rounding of r costs 0.4u, the terms of
// the Taylor series after r¹³ cost 0.1u, and Horner's rule Σ(2i + 2)u|r|ⁱ/i! / eʳ < 5.5u.
func Exp(x float64) float64 {
	if x < -MaxExpArgument {
		return 0
	} else if !(x <= MaxExpArgument) {
		return x + math.Inf(1)
	}
	k := math.RoundToEven(x * math.Log2E)
	r := (x - float64(k*ln2High)) - float64(k*ln2Low)
	const exponentBias, fractionBits = 1023, 52
	return evaluatePolynomial(expSeries[:], r) * math.Float64frombits(uint64(int64(k)+exponentBias)<<fractionBits)
}

// Log returns log x with a relative error below 12u, for a finite x > 0.
//
// With x = m·2ᵏ, √½ ≤ m < √2 and s = (m − 1)/(m + 1), log m = 2·Σ s²ⁱ⁺¹/(2i + 1). The
// rounding of s costs 2.1u, the omitted terms 0.1u, Horner's rule 1.2u and the product u.
// Adding k·log 2, which is 0 or at least twice as large, costs at most 3u more.
func Log(x float64) float64 {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = 2*m, exponent-1
	}
	s, k := (m-1)/(m+1), float64(exponent)
	return float64(k*ln2High) + (float64(2*s*evaluatePolynomial(logSeries[:], float64(s*s))) + float64(k*ln2Low))
}

// The coefficients of each series, from the highest power down.
var (
	expSeries = [...]float64{1. / 6227020800, 1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320,
		1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1}
	logSeries = [...]float64{1. / 21, 1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3, 1}
)

func evaluatePolynomial(coefficients []float64, x float64) (sum float64) {
	for _, coefficient := range coefficients {
		sum = math.FMA(sum, x, coefficient)
	}
	return sum
}
