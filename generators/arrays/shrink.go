package arrays

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Complexity is the length of a case as it is written: the bits of its numerators and denominators.
func Complexity(values []exact.Q) (length int) {
	for _, q := range values {
		if numerator, denominator, ok := q.Small(); ok && numerator != 0 {
			length += bits.Len64(uint64(max(numerator, -numerator))) + bits.Len64(uint64(denominator)) - min(q.Sign(), 0)
		} else if !ok {
			r := q.Rat()
			length += r.Num().BitLen() + r.Denom().BitLen() - min(q.Sign(), 0)
		}
	}
	return length
}

// ShrinkPasses returns the passes of check.MinimiseInPasses. They yield valid cases that are smaller, the smallest
// first: those without some elements of a set, then those with shorter numbers. Repeated shrinking ends.
func ShrinkPasses(scope *expr.Scope) (passes []func(expr.Case) iter.Seq[expr.Case]) {
	for _, set := range scope.Sets {
		passes = append(passes, func(c expr.Case) iter.Seq[expr.Case] { return removeRanges(scope, c, set) })
	}
	for level := range LevelCount {
		for _, v := range scope.Variables {
			passes = append(passes, func(c expr.Case) iter.Seq[expr.Case] { return simplifyVariable(scope, c, v, level) })
		}
	}
	return passes
}

// Shrink yields the cases of all ShrinkPasses.
func Shrink(scope *expr.Scope, c expr.Case) iter.Seq[expr.Case] {
	return func(yield func(expr.Case) bool) {
		for _, pass := range ShrinkPasses(scope) {
			for smaller := range pass(c) {
				if !yield(smaller) {
					return
				}
			}
		}
	}
}

// removeRanges yields c without each half of the set, each quarter, and so on to each element.
func removeRanges(scope *expr.Scope, c expr.Case, set *expr.Set) iter.Seq[expr.Case] {
	renumber := func(element exact.Q, newIndices []int) exact.Q { return exact.Int(newIndices[int(element.Float())]) }
	return func(yield func(expr.Case) bool) {
		n := c.Sizes[set.Index]
		for count := min(n/2, n-set.Min); count > 0; count /= 2 {
			for first := n - count; first >= 0; first -= count {
				heirs := make([]int, n)
				for element := range heirs {
					heirs[element] = element
					if first <= element && element < first+count {
						heirs[element] = (first + n - 1) % n
					}
				}
				smaller := expr.Case{Sizes: slices.Clone(c.Sizes)}
				smaller.Values, smaller.Sizes[set.Index] = mergeElements(scope, c.Values, c.Sizes, set, heirs, exact.Q.Add, renumber)
				if !yield(smaller) {
					return
				}
			}
		}
	}
}

// simplifyVariable yields c with all groups of v simplified at once, and then with one.
func simplifyVariable(scope *expr.Scope, c expr.Case, v *expr.Variable, level int) iter.Seq[expr.Case] {
	const tolerance = 1e-13
	return func(yieldCase func(expr.Case) bool) {
		yield := func(values []exact.Q) bool {
			smaller := replaceValues(scope, c, v, values)
			return scope.Validate(smaller) != nil || yieldCase(smaller)
		}
		values, length := c.Values[v.Index], RowLength(v, c.Sizes)
		type edit struct {
			start int
			group []exact.Q
		}
		var edits []edit
		all := slices.Clone(values)
		for start := 0; start < len(values); start += length {
			group := values[start : start+length]
			if complexity := Complexity(group); complexity == 0 || level > 1 && complexity <= 2 && v.Kind.Family != expr.Integer { // 0, or 1
				continue
			}
			options := Simplify(v, floats.FromRationals(group), c.Sizes, level)
			if x := group[0].Float(); v.Kind.Family == expr.Integer && level == 2 {
				options = [][]float64{{v.Kind.Min.Float()}, {float64(int(x / 2))}, {x - 1}}
			}
			if x := group[0].Float(); IsUnbounded(v) && level == LevelCount-1 { // a huge or tiny number moves towards 1
				options = append(options, []float64{x / 1000}, []float64{x * 1000}, []float64{x / 10}, []float64{x * 10})
			}
			for _, option := range slices.Backward(options) {
				rounded := []exact.Q{roundEntry(v, option[0], tolerance)}
				if HasRows(v) {
					rounded = roundGroup(v, option, c.Sizes, tolerance)
				}
				isLower := v.Kind.Family == expr.Integer && rounded[0].Abs().Less(group[0].Abs())
				if Complexity(rounded) < Complexity(group) || isLower {
					edits = append(edits, edit{start, rounded})
					copy(all[start:], rounded)
				}
			}
		}
		if len(values) > length && len(edits) > 1 && !yield(all) {
			return
		}
		for _, e := range slices.Backward(edits) {
			if !yield(slices.Concat(values[:e.start], e.group, values[e.start+length:])) {
				return
			}
		}
	}
}

// replaceValues returns c with new entries for v. Counts follow their total.
func replaceValues(scope *expr.Scope, c expr.Case, v *expr.Variable, values []exact.Q) expr.Case {
	c.Values = slices.Clone(c.Values)
	c.Values[v.Index] = values
	for _, counts := range scope.Variables {
		if counts.Kind.Total == v && values[0].Sign() >= 0 {
			candidate := NewCandidate(c)
			candidate.Repair(counts)
			c.Values[counts.Index] = roundGroup(counts, candidate.Values[counts.Index], c.Sizes, 0)
		}
	}
	return c
}
