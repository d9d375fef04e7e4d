package game

import (
	"math"
	"math/big"
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// enclosures is an arithmetic of proven enclosures, with what an induction needs besides.
type enclosures[T any] interface {
	indexed.Arithmetic[T]
	// addMean encloses cost + Σ probabilities[i]·values[next[i]].
	addMean(cost T, next []int32, probabilities, values []T) T
	// takeMinimum encloses min(a, b), and reports whether b has the lower upper end.
	takeMinimum(a, b T) (least T, isB bool)
	// meet encloses a number that lies in both a and b.
	meet(a, b T) T
	toInterval(a T) (interval exact.Interval, isFinite bool)
}

// rationalEnclosures stay points until a number has twice Precision bits.
type rationalEnclosures struct {
	indexed.Rationals
	// roundsInputs makes every denominator a power of 2, which needs no gcd.
	roundsInputs bool
}

func (r rationalEnclosures) FromRational(value exact.Q) exact.Interval {
	if !r.roundsInputs {
		return exact.Point(value)
	}
	round := func(mode big.RoundingMode) exact.Q {
		rounded, _ := new(big.Float).SetPrec(uint(r.Precision)).SetMode(mode).SetRat(value.Rat()).Rat(nil)
		return exact.FromRat(rounded)
	}
	return exact.Interval{Lo: round(big.ToNegativeInf), Hi: round(big.ToPositiveInf)}
}

func (r rationalEnclosures) addMean(cost exact.Interval, next []int32, probabilities, values []exact.Interval) exact.Interval {
	var mean exact.Interval
	for i, y := range next {
		mean = mean.Add(probabilities[i].Mul(values[y]))
	}
	return r.Add(cost, mean)
}

func (rationalEnclosures) takeMinimum(a, b exact.Interval) (exact.Interval, bool) {
	return a.Min(b), b.Hi.Less(a.Hi)
}

func (rationalEnclosures) meet(a, b exact.Interval) exact.Interval { return a.Meet(b) }

func (rationalEnclosures) toInterval(a exact.Interval) (exact.Interval, bool) { return a, true }

// floatEnclosures have float64 ends.
type floatEnclosures struct{ indexed.Bounds }

// loadWeights encloses each weight over the sum of its state's weights, without forming the fraction.
func (f floatEnclosures) loadWeights(rule []exact.Bounds, w Weights, t int) {
	rule = rule[:0]
	for weights := range slices.Chunk(w.Rules[t%len(w.Rules)], w.ActionCount) {
		var sum exact.Bounds
		for _, weight := range weights {
			sum = f.Add(sum, exact.Bounds{Lo: weight, Hi: weight})
		}
		scale, isFinite := f.Apply(indexed.OpDiv, exact.Bounds{Lo: 1, Hi: 1}, sum, 0)
		for _, weight := range weights {
			if isFinite {
				rule = append(rule, f.Mul(exact.Bounds{Lo: weight, Hi: weight}, scale))
			} else {
				rule = append(rule, exact.Bounds{Hi: 1})
			}
		}
	}
}

// addMean rounds to nearest, and then widens once. The k products together, and each of the k
// sums, are off by at most 2⁻⁵³ of the sum of the magnitudes, apart from underflow. So (k + 3)·2⁻⁵³
// of that sum covers them, its own rounding and that of the last step, for any k below 2²⁵.
func (floatEnclosures) addMean(cost exact.Bounds, next []int32, probabilities, values []exact.Bounds) exact.Bounds {
	const underflow = 0x1p-1000
	magnitude := math.Abs(cost.Lo) + math.Abs(cost.Hi)
	for i, y := range next {
		p, v := probabilities[i], values[y]
		if p.Lo < 0 {
			p.Lo = 0
		}
		lower, upper := float64(p.Lo*v.Lo), float64(p.Hi*v.Hi)
		if v.Lo < 0 {
			lower = float64(p.Hi * v.Lo)
		}
		if v.Hi < 0 {
			upper = float64(p.Lo * v.Hi)
		}
		cost.Lo, cost.Hi, magnitude = cost.Lo+lower, cost.Hi+upper, magnitude+(math.Abs(lower)+math.Abs(upper))
	}
	margin := float64(float64(len(next)+3) * 0x1p-53 * magnitude)
	if magnitude > 0 || slices.ContainsFunc(next, func(y int32) bool { return values[y] != exact.Bounds{} }) {
		margin += underflow
	}
	return exact.Bounds{Lo: cost.Lo - margin, Hi: cost.Hi + margin}
}

func (floatEnclosures) takeMinimum(a, b exact.Bounds) (exact.Bounds, bool) {
	return exact.Bounds{Lo: min(a.Lo, b.Lo), Hi: min(a.Hi, b.Hi)}, b.Hi < a.Hi
}

func (floatEnclosures) meet(a, b exact.Bounds) exact.Bounds {
	return exact.Bounds{Lo: max(a.Lo, b.Lo), Hi: min(a.Hi, b.Hi)}
}

func (floatEnclosures) toInterval(a exact.Bounds) (exact.Interval, bool) { return a.Interval() }
