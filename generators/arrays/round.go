package arrays

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Round returns an exact case of short fractions. Each entry moves by at most tolerance
// times its distance from 0 or from a bound, and equal entries stay equal.
func (c *Candidate) Round(scope *expr.Scope, tolerance float64) expr.Case {
	rounded := expr.Case{Sizes: slices.Clone(c.Sizes)}
	for _, v := range scope.Variables {
		values := make([]exact.Q, 0, len(c.Values[v.Index]))
		for group := range slices.Chunk(c.Values[v.Index], v.GroupShape().Length(c.Sizes)) {
			values = append(values, roundGroup(v, group, c.Sizes, tolerance)...)
		}
		rounded.Values = append(rounded.Values, values)
	}
	return rounded
}

func roundGroup(v *expr.Variable, group []float64, sizes []int, tolerance float64) []exact.Q {
	rounded := make([]exact.Q, len(group))
	for i, x := range group {
		rounded[i] = roundEntry(v, x, tolerance)
	}
	switch v.Kind.Family {
	case expr.Distribution: // the largest entries share what the others leave
		largest, tieCount, remainder := slices.Max(group), 0, exact.One
		for i, x := range group {
			if x == largest {
				tieCount++
			} else {
				remainder = remainder.Sub(rounded[i])
			}
		}
		if remainder.Sign() <= 0 {
			return roundGroup(v, group, sizes, tolerance/10)
		}
		for i, x := range group {
			if x == largest {
				rounded[i] = remainder.Div(exact.Int(tieCount))
			}
		}
	case expr.Metric:
		closeMetric(rounded, v.Shape[len(v.Shape)-1].Size(sizes), func(direct, first, second exact.Q) exact.Q { return direct.Min(first.Add(second)) })
	default: // the entries are independent, or integers
	}
	return rounded
}

// roundEntry prefers a decimal, since sums of decimals stay short, unless a fraction is much shorter.
func roundEntry(v *expr.Variable, x, tolerance float64) exact.Q {
	distance := math.Abs(x)
	switch {
	case IsDiscrete(v), x == 0 && v.Kind.Family != expr.Bounded, math.Abs(x) == 1 && IsUnbounded(v):
		return exact.FromFloat(x)
	case v.Kind.Family == expr.Discount:
		distance = min(x, 1-x)
	case v.Kind.Family == expr.Bounded && x <= v.Kind.Min.Float():
		return v.Kind.Min
	case v.Kind.Family == expr.Bounded && x >= v.Kind.Max.Float():
		return v.Kind.Max
	case v.Kind.Family == expr.Bounded:
		distance = min(distance, x-v.Kind.Min.Float(), v.Kind.Max.Float()-x)
	}
	digits := 1
	for math.Abs(floats.RoundDigits(x, digits)-x) > tolerance*distance {
		digits++
	}
	mantissa, exponentText, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits-1, 64), "e")
	exponent, _ := strconv.Atoi(exponentText)
	decimal := exact.MustParse(strings.Replace(mantissa, ".", "", 1)).Mul(exact.Int(10).Pow(exponent - digits + 1))
	if fraction := floats.Simplest(x, tolerance*distance); digits > 2 && 3*fraction.Bits() < decimal.Bits() {
		return fraction
	}
	if v.Kind.Family == expr.Bounded {
		return decimal.Max(v.Kind.Min).Min(v.Kind.Max)
	}
	return decimal
}

// LevelCount is the number of levels of Simplify.
const LevelCount = 9

// Simplify returns short values to try in place of one row or one entry of v. Level 0
// has zeros and one-hot rows, level 1 ones and uniform rows, and later levels more digits.
func Simplify(v *expr.Variable, group []float64, sizes []int, level int) (options [][]float64) {
	add := func(round func(x float64) float64) {
		option := make([]float64, len(group))
		for i, x := range group {
			option[i] = round(x)
		}
		if largest := floats.ArgMax(group); v.Kind.Family == expr.Distribution && level > 1 {
			option[largest] = 0
			option[largest] = 1 - floats.Sum(option)
		} else if v.Kind.Family == expr.Distribution && floats.Sum(option) > 0 {
			floats.Normalise(option)
		}
		lower, upper := Bounds(v, sizes)
		isValid := slices.Min(option) >= lower && slices.Max(option) <= upper && (!HasRows(v) || math.Abs(floats.Sum(option)-floats.Sum(group)) < 1e-9)
		isValid = isValid && (v.Kind.Family != expr.Metric || (option[0] == 0) == (group[0] == 0))
		if isValid && (!IsDiscrete(v) || !slices.ContainsFunc(option, func(x float64) bool { return x != math.Trunc(x) })) {
			options = append(options, option)
		}
	}
	switch largest := floats.ArgMax(group); {
	case level == 0 && HasRows(v):
		options = [][]float64{make([]float64, len(group))}
		options[0][largest] = math.RoundToEven(floats.Sum(group))
	case level == 0:
		add(func(float64) float64 { return 0 })
	case level == 1 && HasRows(v):
		add(func(x float64) float64 { return math.Floor(min(4*x/group[largest], 1)) })
	case level == 1:
		add(func(x float64) float64 { return math.Copysign(1, x) })
		add(func(float64) float64 { return 0.5 })
	case level <= 4:
		denominator := []float64{2, 4, 10}[level-2]
		add(func(x float64) float64 { return math.Floor(float64(x*denominator)+0.5) / denominator })
		add(func(x float64) float64 { return math.Floor(x*denominator) / denominator })
		add(func(x float64) float64 { return math.Ceil(x*denominator) / denominator })
		options = slices.DeleteFunc(slices.CompactFunc(options, slices.Equal), func(option []float64) bool { return maxMagnitude(option) > 10 && !IsDiscrete(v) })
	default:
		digits := []int{1, 2, 3, 5}[level-5]
		add(func(x float64) float64 { return floats.RoundDigits(x, digits) })
		if !HasRows(v) { // a number near 1, such as a discount
			add(func(x float64) float64 { return floats.RoundDigits(1-floats.RoundDigits(1-x, digits), 15) })
		}
	}
	return options
}

// Snap moves an array to a coarse grid: each distribution is uniform on its larger
// entries, and each other entry is 0, a bound, or ±1. Many worst cases lie there.
func (c *Candidate) Snap(v *expr.Variable) {
	const minWeight = 0.3 // of an entry of a distribution, relative to the largest
	values := c.Values[v.Index]
	lower, upper := Bounds(v, c.Sizes)
	switch length := RowLength(v, c.Sizes); {
	case len(v.Shape) == 0 || IsDiscrete(v):
		return
	case HasRows(v):
		for start := 0; start < len(values); start += length {
			row := values[start : start+length]
			threshold := minWeight * slices.Max(row)
			for i, x := range row {
				row[i] = math.Floor(min(x/threshold, 1))
			}
		}
	case v.Kind.Family == expr.Positive || v.Kind.Family == expr.Metric:
		for i, x := range values {
			values[i] = max(1, min(math.RoundToEven(x), 2))
		}
	case IsUnbounded(v):
		for i, x := range values {
			values[i] = max(-1, min(math.RoundToEven(x), 1))
		}
	default:
		for i, x := range values {
			values[i] = lower + float64(math.RoundToEven(2*(x-lower)/(upper-lower))/2*(upper-lower))
		}
	}
	c.Repair(v)
}
