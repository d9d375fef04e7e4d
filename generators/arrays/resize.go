package arrays

import (
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// WithFreeSizes returns the same declarations over sets of any size, for a case whose sizes the scope may not allow.
func WithFreeSizes(scope *expr.Scope) *expr.Scope {
	free := &expr.Scope{}
	for _, set := range scope.Sets {
		free.AddSet(set.Name, 1, 0)
	}
	for _, v := range scope.Variables {
		kind, shape := v.Kind, slices.Clone(v.Shape)
		for i, set := range shape {
			shape[i] = free.Sets[set.Index]
		}
		if kind.Set != nil {
			kind.Set = free.Sets[kind.Set.Index]
		}
		free.AddVariable(v.Name, kind, shape...)
	}
	return free
}

// gather returns the entries of v after the set's element k has become a copy of its element sources[k].
func gather[T any](values []T, v *expr.Variable, sizes []int, set *expr.Set, sources []int) []T {
	for position := range v.Shape {
		if v.Shape[position] != set {
			continue
		}
		along := findAxis(v, position, sizes) // the later axes still have their old sizes
		gathered := make([]T, 0, len(values)/along.size*len(sources))
		for block := range slices.Chunk(values, along.size*along.stride) {
			for _, source := range sources {
				gathered = append(gathered, block[source*along.stride:][:along.stride]...)
			}
		}
		values = gathered
	}
	return values
}

// mergeElements returns the arrays without some elements of a set, and the new size. heirs has for
// each element the one that takes its mass and its index, which is itself if it stays.
func mergeElements[T any](scope *expr.Scope, arrays [][]T, sizes []int, set *expr.Set, heirs []int, add func(a, b T) T, renumber func(T, []int) T) (merged [][]T, size int) {
	kept := slices.Compact(slices.Sorted(slices.Values(heirs)))
	newIndices := make([]int, len(heirs))
	for element, heir := range heirs {
		newIndices[element] = slices.Index(kept, heir)
	}
	for _, v := range scope.Variables {
		values := slices.Clone(arrays[v.Index])
		for i := range values {
			if element := i % len(heirs); v.Kind.Set == set {
				values[i] = renumber(values[i], newIndices)
			} else if HasRows(v) && v.Shape[len(v.Shape)-1] == set && heirs[element] != element {
				heir := i - element + heirs[element]
				values[heir] = add(values[heir], values[i])
			}
		}
		merged = append(merged, gather(values, v, sizes, set, kept))
	}
	return merged, len(kept)
}

// shrinkSet keeps every k-th element, the first or the last ones, or a random subset.
func (s *Sampler) shrinkSet(c *Candidate, set *expr.Set, size int) {
	n := c.Sizes[set.Index]
	kept, layout := s.Perm(n)[:size], s.IntN(6)
	for k := 0; k < size && layout < 3; k++ {
		kept[k] = [...]int{k * n / size, k, n - size + k}[layout]
	}
	slices.Sort(kept)
	offset := s.IntN(3) // the heir is the next kept element, the previous one, or any
	heirs := make([]int, n)
	for element := range heirs {
		next, isKept := slices.BinarySearch(kept, element)
		heirs[element] = element
		if !isKept {
			heirs[element] = kept[[...]int{next, next + size - 1, s.IntN(size)}[offset]%size]
		}
	}
	c.Values, c.Sizes[set.Index] = mergeElements(s.Scope, c.Values, c.Sizes, set, heirs,
		func(a, b float64) float64 { return a + b }, func(element float64, newIndices []int) float64 { return float64(newIndices[int(element)]) })
	c.RepairAll(s.Scope)
}

// Resize gives a set a new size, by merging elements or by copying them. Larger
// arrays repeat their pattern, stretch it, or copy one element many times.
func (s *Sampler) Resize(c *Candidate, set *expr.Set, size int) {
	switch n := c.Sizes[set.Index]; {
	case size < n:
		s.shrinkSet(c, set, size)
	case size > n:
		layout, copied := s.IntN(4), s.IntN(n)
		s.copyElements(c, set, size, func(k int) int {
			return [...]int{k * n / size, k % n, max(min(k, copied), k-size+n)}[min(layout, 2)]
		})
	}
}

// Focus is an element of a set and the one after it. The zero value is none.
type Focus struct {
	set   *expr.Set
	first int
}

// SplitElement replaces a random element of the set by two copies, and returns them.
func (s *Sampler) SplitElement(c *Candidate, set *expr.Set) Focus {
	copied := s.IntN(c.Sizes[set.Index])
	s.copyElements(c, set, c.Sizes[set.Index]+1, func(k int) int { return max(min(k, copied), k-1) })
	return Focus{set, copied}
}

// copyElements gives the set size elements, of which each is a copy of its source.
func (s *Sampler) copyElements(c *Candidate, set *expr.Set, size int, findSource func(element int) int) {
	sources, copyCounts, oldSizes := make([]int, size), make([]float64, c.Sizes[set.Index]), slices.Clone(c.Sizes)
	for k := range sources {
		sources[k] = findSource(k)
		copyCounts[sources[k]]++
	}
	c.Sizes[set.Index] = size
	massRule, sibling := s.IntN(4), s.IntN(size)
	isExchangeable := massRule < 2 && s.OneIn(2)
	for _, v := range s.Scope.Variables {
		values := gather(c.Values[v.Index], v, oldSizes, set, sources)
		endsInSet := len(v.Shape) > 0 && v.Shape[len(v.Shape)-1] == set
		if endsInSet && isExchangeable {
			separateCopies(values, findAxis(v, slices.Index(v.Shape, set), c.Sizes), sources, sibling)
		}
		if endsInSet && HasRows(v) {
			distributeMass(values, v, set, sources, copyCounts, massRule)
		}
		for i := 0; i < len(values) && v.Kind.Set == set; i++ {
			values[i] = float64(slices.Index(sources, int(values[i])))
		}
		c.Values[v.Index] = values
	}
	c.RepairAll(s.Scope)
}

// separateCopies gives two copies of an element the entry that it has with sibling, in place of its diagonal
// entry. An identity matrix, a discrete metric or a complete graph then stays one.
func separateCopies(values []float64, from axis, sources []int, sibling int) {
	to := axis{len(sources), 1}
	for i := range values {
		if x, y := from.index(i), to.index(i); x != y && sources[x] == sources[y] {
			values[i] = values[to.withIndex(i, sibling)]
		}
	}
}

// distributeMass decides what the copies of an element get of its mass, by the rule
// 0: equal fractions. 1: each as much as it had. 2: the first copy all. 3: in a kernel, the
// copies pass on along a chain what the element sent elsewhere, which lengthens a path.
func distributeMass(values []float64, v *expr.Variable, set *expr.Set, sources []int, copyCounts []float64, rule int) {
	size, firstCopy := len(sources), make([]int, len(copyCounts))
	for k, source := range slices.Backward(sources) {
		firstCopy[source] = k
	}
	isKernel := len(v.Shape) > 1 && v.Shape[0] == set
	for start := 0; start < len(values); start += size {
		row := values[start : start+size]
		for k, source := range sources {
			if rule == 0 || rule == 3 && !isKernel {
				row[k] /= copyCounts[source]
			} else if rule > 1 && copyCounts[source] > 1 && firstCopy[source] != k {
				row[k] = 0
			}
		}
		if x := start / (len(values) / size); rule == 3 && isKernel && copyCounts[sources[x]] > 1 {
			first := firstCopy[sources[x]]
			stay := row[first]
			row[first] = 0
			if x+1 < size && sources[x+1] == sources[x] {
				forward := floats.Sum(row[x+1:])
				clear(row[x+1:])
				row[x+1] = forward
			}
			if x > first && sources[x-1] == sources[x] {
				backward := floats.Sum(row[:x])
				clear(row[:x])
				row[x-1] = backward
			}
			row[x] = stay
		}
	}
}
