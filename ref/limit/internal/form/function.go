package form

import (
	"fmt"
	"math"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// function is an operation on one operand, as in definition.
type function struct {
	op       indexed.Op
	exponent exact.Bounds // 0 unless it is a power
}

// enclose returns the real line unless the function is finite on all of x.
func (g function) enclose(x exact.Bounds) exact.Bounds {
	a, b := x, g.exponent
	if g.op == indexed.OpDiv {
		a, b = Point(1), x
	}
	if values, isFinite := arithmetic.Apply(g.op, a, b, int(g.exponent.Lo)); isFinite {
		return values
	}
	return realLine
}

// addTo adds the function of a to f, as a line in a plus a remainder. It returns the function's range on x, the range of a.
func (g function) addTo(f, a *Form, x exact.Bounds) exact.Bounds {
	if x.Lo < 0 && (g.op == indexed.OpSqrt || g.op == indexed.OpXLogX || g.op == indexed.OpRealPow) {
		// Below 0 they have no value, and any one in their range may stand for it. A line would leave that range.
		return f.addRange(g.enclose(exact.Bounds{Hi: max(x.Hi, 0)}))
	}
	values := g.enclose(x)
	if values == realLine || g.op == indexed.OpFloor {
		return f.addRange(values)
	}
	slope, remainder := g.linearise(x)
	if !(math.Abs(slope)+remainder.Width() < math.MaxFloat64) {
		return f.addRange(values)
	}
	f.AddScaled(slope, a)
	f.addRange(remainder)
	return values
}

// linearise returns a slope s and encloses g(z) − s·z on x. Each function is convex or concave
// where it is finite, so that difference lies between its values at the ends and any tangent.
func (g function) linearise(x exact.Bounds) (slope float64, remainder exact.Bounds) {
	if g.op == indexed.OpMax {
		if x.Hi > 0 {
			slope = x.Hi / (x.Hi - min(x.Lo, 0)) // a subgradient at 0, where the difference is 0
		}
		return slope, exact.Bounds{Hi: max(0, float64((1-slope)*x.Hi), float64(-slope*x.Lo)) * Up}
	}
	middle, _ := ToMiddle(x)
	atMiddle := g.enclose(Point(middle))
	derivative := g.differentiate(Point(middle), atMiddle)
	slope, _ = ToMiddle(derivative)
	remainder = atMiddle.Sub(Point(slope).Mul(Point(middle))).Add(derivative.Sub(Point(slope)).Mul(x.Sub(Point(middle))))
	for _, end := range [...]float64{x.Lo, x.Hi} {
		remainder = remainder.Hull(g.enclose(Point(end)).Sub(Point(slope).Mul(Point(end))))
	}
	return slope, remainder
}

// differentiate encloses the derivative at x, where the function has the given value.
func (g function) differentiate(x, value exact.Bounds) exact.Bounds {
	switch g.op {
	case indexed.OpRealPow:
		return g.exponent.Mul(value).Div(x)
	case indexed.OpSqrt:
		return Point(0.5).Div(value)
	case indexed.OpDiv:
		return Point(-1).Mul(value).Div(x)
	case indexed.OpExp:
		return value
	case indexed.OpLog:
		return Point(1).Div(x)
	case indexed.OpXLogX:
		return Point(1).Add(function{op: indexed.OpLog}.enclose(x))
	default:
		panic(fmt.Sprintf("form: operation %d has no derivative", g.op))
	}
}
