// Package arrays generates, mutates, shrinks and writes the cases of an
// expr.Scope, from nothing but the shapes and kinds of its variables.
//
// Generation and mutation work on a Candidate, which holds floats. They use only
// arithmetic that is the same on every processor. Round turns one into an exact case.
package arrays

import (
	"fmt"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Candidate is a case in floats.
type Candidate struct {
	Sizes  []int
	Values [][]float64
}

// The limits of generated and mutated values.
const (
	MaxMagnitude = 1e15
	MinMagnitude = 1e-30 // of a positive number, and of a probability that is not 0
	MaxDiscount  = 1 - 1e-9
)

// NewCandidate returns the floats nearest to a case.
func NewCandidate(c expr.Case) *Candidate {
	candidate := &Candidate{Sizes: slices.Clone(c.Sizes)}
	for _, values := range c.Values {
		candidate.Values = append(candidate.Values, floats.FromRationals(values))
	}
	return candidate
}

// CopyFrom makes c equal to source, in c's own buffers, and returns c.
func (c *Candidate) CopyFrom(source *Candidate) *Candidate {
	c.Sizes = append(c.Sizes[:0], source.Sizes...)
	if len(c.Values) != len(source.Values) {
		c.Values = make([][]float64, len(source.Values))
	}
	for i, values := range source.Values {
		c.Values[i] = append(c.Values[i][:0], values...)
	}
	return c
}

// EntryCount returns the number of entries of all variables at the given sizes.
func EntryCount(scope *expr.Scope, sizes []int) (count int) {
	for _, v := range scope.Variables {
		count += v.Shape.Length(sizes)
	}
	return count
}

// HasRows reports whether the entries of v have a fixed sum along the last axis.
func HasRows(v *expr.Variable) bool {
	return v.Kind.Family == expr.Distribution || v.Kind.Family == expr.OneHot || v.Kind.Family == expr.Counts
}

// IsDiscrete reports whether the entries of v are integers.
func IsDiscrete(v *expr.Variable) bool {
	return v.Kind.Family == expr.Integer || v.Kind.Family == expr.Element || v.Kind.Family == expr.OneHot || v.Kind.Family == expr.Counts
}

// IsUnbounded reports whether every positive multiple of a value of v is one too.
func IsUnbounded(v *expr.Variable) bool {
	return v.Kind.Family == expr.Real || v.Kind.Family == expr.Nonnegative || v.Kind.Family == expr.Positive || v.Kind.Family == expr.Metric
}

// RowLength returns the length of the rows of v, and 1 unless it HasRows.
func RowLength(v *expr.Variable, sizes []int) int {
	if HasRows(v) {
		return v.Shape[len(v.Shape)-1].Size(sizes)
	}
	return 1
}

// Bounds returns the range of an entry of v. An entry of a row is a weight, until Repair rescales it.
func Bounds(v *expr.Variable, sizes []int) (lower, upper float64) {
	switch v.Kind.Family {
	case expr.Real:
		return -MaxMagnitude, MaxMagnitude
	case expr.Nonnegative, expr.Distribution, expr.OneHot, expr.Counts, expr.Metric:
		return 0, MaxMagnitude
	case expr.Positive:
		return MinMagnitude, MaxMagnitude
	case expr.Bounded, expr.Integer:
		return v.Kind.Min.Float(), v.Kind.Max.Float()
	case expr.Discount:
		return 0, MaxDiscount
	case expr.Element:
		return 0, float64(v.Kind.Set.Size(sizes) - 1)
	}
	panic(fmt.Sprint("arrays: unknown family ", v.Kind.Family))
}

// Repair moves the entries of v to near ones of its kind. It leaves valid entries as they are.
func (c *Candidate) Repair(v *expr.Variable) {
	values := c.Values[v.Index]
	lower, upper := Bounds(v, c.Sizes)
	isInteger := IsDiscrete(v) && !HasRows(v)
	for i, x := range values {
		if isInteger {
			x = math.RoundToEven(x)
		}
		if !(math.Abs(x) >= MinMagnitude) { // also NaN
			x = 0
		}
		values[i] = max(lower, min(x, upper))
	}
	if v.Kind.Family == expr.Metric {
		n := v.Shape[len(v.Shape)-1].Size(c.Sizes)
		for start := 0; start < len(values); start += n * n {
			repairMetric(values[start:start+n*n], n)
		}
	} else if HasRows(v) {
		length := RowLength(v, c.Sizes)
		for start := 0; start < len(values); start += length {
			c.repairRow(v.Kind, values[start:start+length])
		}
	}
}

// RepairAll repairs every variable, and so each total before its counts.
func (c *Candidate) RepairAll(scope *expr.Scope) {
	for _, v := range scope.Variables {
		c.Repair(v)
	}
}

func (c *Candidate) repairRow(kind expr.Kind, row []float64) {
	total, sum := 1.0, floats.Sum(row)
	if kind.Total != nil {
		total = c.Values[kind.Total.Index][0]
	} else if kind.Family == expr.Counts {
		total = max(kind.Min.Float(), min(math.RoundToEven(sum), kind.Max.Float()))
	}
	if sum == 0 {
		row[0], sum = 1, 1
	}
	const tolerance = 0x1p-52
	if math.Abs(sum-total) > tolerance {
		for i := range row {
			row[i] = row[i] * total / sum
		}
		if excess := floats.Sum(row) - total; math.Abs(excess) > tolerance {
			row[floats.ArgMax(row)] -= excess
		}
	}
	switch kind.Family {
	case expr.OneHot:
		setOneHot(row, floats.ArgMax(row))
	case expr.Counts: // rounding the partial sums keeps the total
		partialSum, assigned := 0.0, 0.0
		for i := range row {
			partialSum += row[i]
			row[i] = max(0, math.RoundToEven(partialSum)-assigned)
			assigned += row[i]
		}
	default: // a distribution is complete
	}
}

// repairMetric mirrors the upper triangle, and lowers each distance to that of a shortest path.
func repairMetric(d []float64, n int) {
	const minRatio = 1e-9 // of a distance to the largest
	floor := max(slices.Max(d)*minRatio, MinMagnitude)
	for i := range d {
		if x, y := i/n, i%n; x == y {
			d[i] = 0
		} else {
			d[i] = max(d[min(x, y)*n+max(x, y)], floor)
		}
	}
	closeMetric(d, n, func(direct, first, second float64) float64 { return min(direct, first+second) })
}

// closeMetric is the Floyd–Warshall algorithm.
func closeMetric[T any](d []T, n int, shorter func(direct, first, second T) T) {
	for z := range n {
		for i := range d {
			d[i] = shorter(d[i], d[i/n*n+z], d[z*n+i%n])
		}
	}
}

func setOneHot(row []float64, index int) {
	clear(row)
	row[index] = 1
}

func maxMagnitude(values []float64) float64 { return max(slices.Max(values), -slices.Min(values)) }

// axis locates one axis in a row-major array.
type axis struct{ size, stride int }

func findAxis(v *expr.Variable, position int, sizes []int) axis {
	return axis{v.Shape[position].Size(sizes), v.Shape[position+1:].Length(sizes)}
}

// index returns the index along the axis of the entry at position i.
func (a axis) index(i int) int { return i / a.stride % a.size }

// withIndex returns the position of the entry that differs from entry i only in its index along the axis.
func (a axis) withIndex(i, index int) int { return i + (index-a.index(i))*a.stride }
