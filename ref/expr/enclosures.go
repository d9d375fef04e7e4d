package expr

import (
	"math"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Enclosures is the Arithmetic of intervals with rational ends. A rational result of
// at most 2·Precision bits is exact. Any other is rounded outward to Precision bits.
// With a Precision of ExactPrecision it is the arithmetic of rationals.
type Enclosures struct {
	Precision int
	// Cost estimates the time spent, in operations on machine words. If MaxCost is
	// not 0, an operation that passes it fails with ErrWork.
	Cost, MaxCost int
	// IsIrrational records that a root, an exponential or a logarithm was not exact.
	IsIrrational bool
}

const (
	// ExactPrecision is the precision at which no rational within MaxBits is rounded.
	ExactPrecision = MaxBits / 2
	// maxFunctionPrecision bounds the precision of roots, exponentials and logarithms.
	maxFunctionPrecision = 512
	// maxExponent bounds the argument of exp, so that the result is within MaxBits.
	maxExponent = MaxBits / 4
)

func (z *Enclosures) round(a exact.Interval) exact.Interval {
	const overhead = 8 // a gcd of w words takes about (w + overhead)² operations
	bits := max(a.Lo.Bits(), a.Hi.Bits())
	if bits > MaxBits {
		panic(ErrOverflow)
	}
	z.Cost += (bits/64 + overhead) * (bits/64 + 1)
	if z.MaxCost != 0 && z.Cost > z.MaxCost {
		panic(ErrWork)
	}
	return a.Round(z.Precision)
}

// FromRational returns q exactly.
func (*Enclosures) FromRational(q exact.Q) exact.Interval { return exact.Point(q) }

// FromInt returns n exactly.
func (*Enclosures) FromInt(n int) exact.Interval { return exact.Point(exact.Int(n)) }

// Add encloses a + b.
func (z *Enclosures) Add(a, b exact.Interval) exact.Interval { return z.round(a.Add(b)) }

// Sub encloses a − b.
func (z *Enclosures) Sub(a, b exact.Interval) exact.Interval { return z.round(a.Sub(b)) }

// Mul encloses a·b.
func (z *Enclosures) Mul(a, b exact.Interval) exact.Interval { return z.round(a.Mul(b)) }

// Div encloses a/b.
func (z *Enclosures) Div(a, b exact.Interval) exact.Interval {
	z.requireSign(b, Less|Greater, ErrDivisionByZero)
	return z.round(a.Div(b))
}

func (z *Enclosures) requireSign(a exact.Interval, relation Relation, failure *Failure) {
	if possible := z.Compare(a, exact.Interval{}); possible&relation == 0 {
		panic(failure)
	} else if possible&^relation != 0 {
		panic(ErrUndecided)
	}
}

// Pow encloses aⁿ by repeated squaring.
func (z *Enclosures) Pow(a exact.Interval, n int) exact.Interval {
	switch {
	case n == 0:
		return z.FromInt(1)
	case n == 1:
		return a
	case n%2 == 1:
		return z.Mul(a, z.Pow(a, n-1))
	}
	return z.Pow(z.Mul(a.Abs(), a.Abs()), n/2)
}

// Min encloses the smaller of a and b.
func (*Enclosures) Min(a, b exact.Interval) exact.Interval { return a.Min(b) }

// Max encloses the larger of a and b.
func (*Enclosures) Max(a, b exact.Interval) exact.Interval { return a.Max(b) }

// Abs encloses |a|.
func (*Enclosures) Abs(a exact.Interval) exact.Interval { return a.Abs() }

// Floor encloses the largest integer that is at most a.
func (*Enclosures) Floor(a exact.Interval) exact.Interval {
	return exact.Interval{Lo: a.Lo.Floor(), Hi: a.Hi.Floor()}
}

// applyIncreasing encloses an increasing function from its enclosures at the ends of a.
func (z *Enclosures) applyIncreasing(a exact.Interval, f func(exact.Q, int) exact.Interval) exact.Interval {
	const costPerBit = 32
	precision := min(z.Precision, maxFunctionPrecision)
	result := f(a.Lo, precision)
	if !a.IsPoint() {
		result.Hi = f(a.Hi, precision).Hi
	}
	z.Cost += costPerBit * precision
	z.IsIrrational = z.IsIrrational || !result.IsPoint()
	return z.round(result)
}

// Sqrt encloses √a.
func (z *Enclosures) Sqrt(a exact.Interval) exact.Interval {
	z.requireSign(a, Greater|Equal, ErrSqrtDomain)
	return z.applyIncreasing(a, exact.Sqrt)
}

// Exp encloses eᵃ.
func (z *Enclosures) Exp(a exact.Interval) exact.Interval {
	limit := exact.Int(maxExponent)
	if limit.Less(a.Hi) {
		panic(ErrOverflow)
	}
	result := z.applyIncreasing(a.Max(exact.Point(limit.Neg())), exact.Exp)
	if a.Lo.Less(limit.Neg()) {
		result.Lo = exact.Zero
	}
	return result
}

// Log encloses the natural logarithm of a.
func (z *Enclosures) Log(a exact.Interval) exact.Interval {
	z.requireSign(a, Greater, ErrLogDomain)
	return z.applyIncreasing(a, exact.Log)
}

// Compare returns every order that a point of a has to a point of b.
func (*Enclosures) Compare(a, b exact.Interval) (possible Relation) {
	lowToHigh, highToLow := a.Lo.Cmp(b.Hi), a.Hi.Cmp(b.Lo)
	if lowToHigh < 0 {
		possible |= Less
	}
	if highToLow > 0 {
		possible |= Greater
	}
	if lowToHigh <= 0 && highToLow >= 0 {
		possible |= Equal
	}
	return possible
}

// ToInt returns a, if it is one integer that fits in 32 bits.
func (*Enclosures) ToInt(a exact.Interval) (int, bool) {
	n, denominator, ok := a.Lo.Small()
	return int(n), ok && denominator == 1 && max(n, -n) <= math.MaxInt32 && a.IsPoint()
}

// Center returns the lower end of a.
func (*Enclosures) Center(a exact.Interval) exact.Interval { return exact.Point(a.Lo) }

// Widen encloses every number within |radius| of a.
func (z *Enclosures) Widen(a, radius exact.Interval) exact.Interval {
	return z.round(a.Widen(radius.Abs().Hi))
}

// Hash is the same for equal intervals.
func (*Enclosures) Hash(a exact.Interval) uint64 {
	if n, denominator, ok := a.Lo.Small(); ok {
		return uint64(n)<<24 + uint64(denominator)
	}
	return math.Float64bits(a.Lo.Float())
}

// Same reports whether a and b have the same ends. A function's enclosure depends on nothing else.
func (*Enclosures) Same(a, b exact.Interval) bool { return a.Lo.Equal(b.Lo) && a.Hi.Equal(b.Hi) }
