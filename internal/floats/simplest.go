package floats

import (
	"math"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Simplest returns the first convergent of f's continued fraction that lies
// within tolerance of f. It turns a proposed float into a short fraction; the
// result proves nothing until it is checked.
func Simplest(f, tolerance float64) exact.Q {
	p0, q0, p1, q1 := 0.0, 1.0, 1.0, 0.0
	for remainder := math.Abs(f); ; {
		integerPart := math.Floor(remainder)
		p0, q0, p1, q1 = p1, q1, float64(integerPart*p1)+p0, float64(integerPart*q1)+q0
		if !(p1 < 1<<53 && q1 < 1<<53) {
			return exact.FromFloat(f)
		}
		if math.Abs(math.Abs(f)-p1/q1) <= tolerance {
			return exact.Frac(int64(math.Copysign(p1, f)), int64(q1))
		}
		remainder = 1 / (remainder - integerPart)
	}
}
