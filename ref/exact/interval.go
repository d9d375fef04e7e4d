package exact

import "math/big"

// Interval is a proven enclosure: the number that it stands for lies in [Lo, Hi].
type Interval struct {
	Lo Q `json:"lo"`
	Hi Q `json:"hi"`
}

// Point encloses a exactly.
func Point(a Q) Interval { return Interval{a, a} }

// IsPoint reports whether the number is known exactly.
func (a Interval) IsPoint() bool { return a.Lo.Equal(a.Hi) }

// IsZero reports whether the number is exactly 0.
func (a Interval) IsZero() bool { return a.Lo.IsZero() && a.Hi.IsZero() }

// Width returns Hi − Lo.
func (a Interval) Width() Q { return a.Hi.Sub(a.Lo) }

// Mid returns the midpoint.
func (a Interval) Mid() Q { return a.Lo.Add(a.Hi).Mul(Half) }

// Contains reports whether Lo ≤ q ≤ Hi.
func (a Interval) Contains(q Q) bool { return a.Lo.AtMost(q) && q.AtMost(a.Hi) }

// Overlaps reports whether a and b can stand for the same number.
func (a Interval) Overlaps(b Interval) bool { return a.Lo.AtMost(b.Hi) && b.Lo.AtMost(a.Hi) }

// Hull encloses a number that lies in a or in b.
func (a Interval) Hull(b Interval) Interval { return Interval{a.Lo.Min(b.Lo), a.Hi.Max(b.Hi)} }

// Meet encloses a number that lies in both a and b.
func (a Interval) Meet(b Interval) Interval { return Interval{a.Lo.Max(b.Lo), a.Hi.Min(b.Hi)} }

// Widen returns [Lo − r, Hi + r].
func (a Interval) Widen(r Q) Interval { return Interval{a.Lo.Sub(r), a.Hi.Add(r)} }

// Add encloses a + b.
func (a Interval) Add(b Interval) Interval {
	if a.IsPoint() && b.IsPoint() {
		return Point(a.Lo.Add(b.Lo))
	}
	return Interval{a.Lo.Add(b.Lo), a.Hi.Add(b.Hi)}
}

// Sub encloses a − b.
func (a Interval) Sub(b Interval) Interval { return a.Add(b.Neg()) }

// Neg encloses −a.
func (a Interval) Neg() Interval { return Interval{a.Hi.Neg(), a.Lo.Neg()} }

// Scale encloses q·a.
func (a Interval) Scale(q Q) Interval {
	if a.IsPoint() {
		return Point(a.Lo.Mul(q))
	} else if q.Sign() < 0 {
		return Interval{a.Hi.Mul(q), a.Lo.Mul(q)}
	}
	return Interval{a.Lo.Mul(q), a.Hi.Mul(q)}
}

// Mul encloses a·b.
func (a Interval) Mul(b Interval) Interval {
	if b.IsPoint() {
		return a.Scale(b.Lo)
	}
	return a.Scale(b.Lo).Hull(a.Scale(b.Hi))
}

// Div encloses a/b. It panics if b contains 0.
func (a Interval) Div(b Interval) Interval {
	if b.Contains(Zero) {
		panic("exact: division by an interval that contains 0")
	} else if a.IsPoint() && b.IsPoint() {
		return Point(a.Lo.Div(b.Lo))
	}
	return a.Mul(Interval{One.Div(b.Hi), One.Div(b.Lo)})
}

// Abs encloses |a|.
func (a Interval) Abs() Interval { return a.Max(a.Neg()).Max(Interval{}) }

// Min encloses the smaller of a and b.
func (a Interval) Min(b Interval) Interval { return Interval{a.Lo.Min(b.Lo), a.Hi.Min(b.Hi)} }

// Max encloses the larger of a and b.
func (a Interval) Max(b Interval) Interval { return Interval{a.Lo.Max(b.Lo), a.Hi.Max(b.Hi)} }

// Pow encloses aⁿ, for n ≥ 0.
func (a Interval) Pow(n int) Interval {
	if n%2 == 0 {
		a = a.Abs()
	}
	return Interval{a.Lo.Pow(n), a.Hi.Pow(n)}
}

// Sqrt encloses √a to about 100 bits, and exactly where a is the square of a
// rational. The number must not be negative.
func (a Interval) Sqrt() Interval {
	const precision = 100
	return Interval{Sqrt(a.Lo.Max(Zero), precision).Lo, Sqrt(a.Hi, precision).Hi}
}

// Round moves each end that is longer than 2·precision bits outward, to a float
// of that precision. It stops the digits of a long computation from growing.
func (a Interval) Round(precision int) Interval {
	round := func(q Q, mode big.RoundingMode) Q {
		if q.Bits() <= 2*precision {
			return q
		}
		r, _ := new(big.Float).SetPrec(uint(precision)).SetMode(mode).SetRat(q.view()).Rat(nil)
		return own(r)
	}
	return Interval{round(a.Lo, big.ToNegativeInf), round(a.Hi, big.ToPositiveInf)}
}
