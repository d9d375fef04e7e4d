package indexed

import (
	"cmp"
	"fmt"
	"math"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Bounds is the Arithmetic of enclosures with float64 ends. An end moves outward
// only if it was rounded inward, so integers and zeros stay exact. An overflow
// leaves an end that is infinite or NaN, which exact.Bounds.Interval refuses.
type Bounds struct{}

// Below this magnitude the residual of a product, a quotient or a root may underflow.
const minExactResidual = 0x1p-900

// Up to this width, the exponential of one end gives that of the other.
const narrowWidth = 0x1p-36

// roundDown returns a float that is at most value + residual, for a residual within half an ulp.
func roundDown(value, residual float64) float64 {
	// The step is at least one ulp. Choosing between integers compiles to no branch, which would be unpredictable.
	step := math.Float64bits(float64(0x1p-52*math.Abs(value)) + math.SmallestNonzeroFloat64)
	if residual >= 0 {
		step = 0
	}
	return value - math.Float64frombits(step)
}

// addDown returns a lower bound of a + b. The residual is that of Knuth's two-sum, which is exact.
func addDown(a, b float64) float64 {
	sum := a + b
	fromB := sum - a
	return roundDown(sum, (a-(sum-fromB))+(b-fromB))
}

func addUp(a, b float64) float64 { return -addDown(-a, -b) }

// mulDown returns a lower bound of a·b.
func mulDown(a, b float64) float64 {
	product := float64(a * b)
	if math.Abs(product) >= minExactResidual {
		return roundDown(product, math.FMA(a, b, -product))
	} else if a == 0 || b == 0 || product == 0 && (a > 0) == (b > 0) {
		return product
	}
	return roundDown(product, -1)
}

func mulUp(a, b float64) float64 { return -mulDown(-a, b) }

// divDown returns a lower bound of a/b, for b > 0.
func divDown(a, b float64) float64 {
	quotient := a / b
	if math.Abs(a) >= minExactResidual && math.Abs(quotient) >= minExactResidual {
		return roundDown(quotient, math.FMA(-quotient, b, a))
	} else if a >= 0 && quotient == 0 {
		return 0
	}
	return roundDown(quotient, -1)
}

func divUp(a, b float64) float64 { return -divDown(-a, b) }

// FromRational encloses the value.
func (Bounds) FromRational(value exact.Q) exact.Bounds {
	const maxExactInteger = 1 << 53
	numerator, denominator, isSmall := value.Small()
	if !isSmall {
		return value.Bounds()
	}
	a, b := float64(numerator), float64(denominator)
	if max(math.Abs(a), b) >= maxExactInteger { // three roundings, and one of each end
		margin := float64(0x1p-50 * math.Abs(a/b))
		return exact.Bounds{Lo: a/b - margin, Hi: a/b + margin}
	}
	return exact.Bounds{Lo: divDown(a, b), Hi: divUp(a, b)}
}

// Add encloses a + b.
func (Bounds) Add(a, b exact.Bounds) exact.Bounds {
	return exact.Bounds{Lo: addDown(a.Lo, b.Lo), Hi: addUp(a.Hi, b.Hi)}
}

// Mul encloses a·b.
func (Bounds) Mul(a, b exact.Bounds) exact.Bounds {
	switch {
	case a.Lo >= 0 && b.Lo >= 0:
		return exact.Bounds{Lo: mulDown(a.Lo, b.Lo), Hi: mulUp(a.Hi, b.Hi)}
	case a.Lo >= 0 && b.Hi <= 0:
		return exact.Bounds{Lo: mulDown(a.Hi, b.Lo), Hi: mulUp(a.Lo, b.Hi)}
	case a.Hi <= 0 && b.Lo >= 0:
		return exact.Bounds{Lo: mulDown(a.Lo, b.Hi), Hi: mulUp(a.Hi, b.Lo)}
	}
	return exact.Bounds{
		Lo: min(mulDown(a.Lo, b.Lo), mulDown(a.Lo, b.Hi), mulDown(a.Hi, b.Lo), mulDown(a.Hi, b.Hi)),
		Hi: max(mulUp(a.Lo, b.Lo), mulUp(a.Lo, b.Hi), mulUp(a.Hi, b.Lo), mulUp(a.Hi, b.Hi)),
	}
}

func negateBounds(a exact.Bounds) exact.Bounds { return exact.Bounds{Lo: -a.Hi, Hi: -a.Lo} }

func absBounds(a exact.Bounds) exact.Bounds {
	return exact.Bounds{Lo: max(a.Lo, -a.Hi, 0), Hi: max(a.Hi, -a.Lo)}
}

// Hull encloses a number that lies in a or in b.
func (Bounds) Hull(a, b exact.Bounds) exact.Bounds { return a.Hull(b) }

// Signs returns the signs of the ends. An end that is NaN bounds nothing.
func (Bounds) Signs(a exact.Bounds) (minimum, maximum int) {
	return cmp.Compare(a.Lo, 0), -cmp.Compare(-a.Hi, 0)
}

// Approximate returns the midpoint.
func (Bounds) Approximate(a exact.Bounds) float64 { return float64(a.Lo/2) + float64(a.Hi/2) }

// Integers returns the range of the integers in a.
func (Bounds) Integers(a exact.Bounds) (first, last int) {
	if !(a.Lo <= a.Hi) {
		return math.MinInt32, math.MaxInt32
	}
	return clampInteger(math.Ceil(a.Lo)), clampInteger(math.Floor(a.Hi))
}

// MayBeDistribution reports whether each entry may be non-negative, and the sum may be 1.
func (f Bounds) MayBeDistribution(row []exact.Bounds) bool {
	var sum exact.Bounds
	for _, entry := range row {
		if entry.Hi < 0 {
			return false
		}
		sum = f.Add(sum, entry)
	}
	return sum.Lo <= 1 && 1 <= sum.Hi
}

// Apply encloses the result of the operation.
func (f Bounds) Apply(op Op, a, b exact.Bounds, exponent int) (exact.Bounds, bool) {
	result, defined := f.applyUnchecked(op, a, b, exponent)
	return result, defined && -math.MaxFloat64 <= result.Lo && result.Hi <= math.MaxFloat64
}

func (f Bounds) applyUnchecked(op Op, a, b exact.Bounds, exponent int) (exact.Bounds, bool) {
	switch op {
	case OpAdd:
		return f.Add(a, b), true
	case OpSub:
		return f.Add(a, negateBounds(b)), true
	case OpMul:
		return f.Mul(a, b), true
	case OpDiv, OpFraction:
		if b.Hi < 0 {
			a, b = negateBounds(a), negateBounds(b)
		} else if !(b.Lo > 0) {
			return exact.Bounds{Hi: 1}, op == OpFraction && b.Hi > 0
		}
		if a.Lo >= 0 {
			return exact.Bounds{Lo: divDown(a.Lo, b.Hi), Hi: divUp(a.Hi, b.Lo)}, true
		}
		return exact.Bounds{Lo: min(divDown(a.Lo, b.Lo), divDown(a.Lo, b.Hi)), Hi: max(divUp(a.Hi, b.Lo), divUp(a.Hi, b.Hi))}, true
	case OpMax:
		return exact.Bounds{Lo: max(a.Lo, b.Lo), Hi: max(a.Hi, b.Hi)}, true
	case OpMin:
		return exact.Bounds{Lo: min(a.Lo, b.Lo), Hi: min(a.Hi, b.Hi)}, true
	case OpAbs:
		return absBounds(a), true
	case OpPow:
		return f.raise(a, exponent), true
	case OpFloor:
		return exact.Bounds{Lo: math.Floor(a.Lo), Hi: math.Floor(a.Hi)}, true
	case OpSqrt:
		return exact.Bounds{Lo: encloseRoot(a.Lo).Lo, Hi: encloseRoot(a.Hi).Hi}, a.Lo >= 0
	case OpExp:
		lower := encloseExp(a.Lo)
		if width := addUp(a.Hi, -a.Lo); width <= narrowWidth { // eʷ ≤ 1 + 2w
			return exact.Bounds{Lo: lower.Lo, Hi: mulUp(lower.Hi, addUp(1, 2*width))}, true
		}
		return exact.Bounds{Lo: lower.Lo, Hi: encloseExp(a.Hi).Hi}, true
	case OpLog:
		return exact.Bounds{Lo: widenElementary(floats.Log(a.Lo)).Lo, Hi: widenElementary(floats.Log(a.Hi)).Hi}, a.Lo > 0
	case OpXLogX, OpRealPow:
		return applyNearZero(f, op, a, b, func(a exact.Bounds) exact.Bounds { return exact.Bounds{Lo: a.Hi, Hi: a.Hi} })
	case OpConstant, OpUndefined, OpTime, OpMu, OpNu, OpJoint, OpIf, OpSelect: // the Evaluator does these
	}
	panic(fmt.Sprintf("indexed: operation %d is not arithmetic", op))
}

// raise encloses a to a positive power, by repeated squaring.
func (f Bounds) raise(a exact.Bounds, exponent int) exact.Bounds {
	if exponent == 1 {
		return a
	}
	root := absBounds(f.raise(a, exponent/2))
	if exponent%2 == 1 {
		return f.Mul(f.Mul(root, root), a)
	}
	return f.Mul(root, root)
}

func encloseRoot(a float64) exact.Bounds {
	root := math.Sqrt(a)
	if 0 < a && a < minExactResidual {
		return exact.Bounds{Lo: roundDown(root, -1), Hi: -roundDown(-root, -1)}
	}
	residual := math.FMA(-root, root, a)
	return exact.Bounds{Lo: roundDown(root, residual), Hi: -roundDown(-root, -residual)}
}

func encloseExp(a float64) exact.Bounds {
	if a == 0 {
		return exact.Bounds{Lo: 1, Hi: 1}
	} else if a < -floats.MaxExpArgument {
		return exact.Bounds{Hi: widenElementary(floats.Exp(-floats.MaxExpArgument)).Hi}
	}
	return widenElementary(floats.Exp(a))
}

// widenElementary encloses the number that a result of Exp or Log stands for.
func widenElementary(value float64) exact.Bounds {
	margin := float64(floats.ElementaryError * math.Abs(value))
	return exact.Bounds{Lo: value - margin, Hi: value + margin}
}
