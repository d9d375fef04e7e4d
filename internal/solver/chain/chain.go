// Package chain solves x = b + Px in floats, for a sparse P ≥ 0 whose powers
// vanish. It proves nothing.
package chain

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
)

type entry struct {
	column int
	weight float64
}

// Matrix is P, row after row.
type Matrix struct {
	entries []entry
	ends    []int
}

// Reset removes all rows.
func (p *Matrix) Reset() { p.entries, p.ends = p.entries[:0], p.ends[:0] }

// Add puts an entry into the open row.
func (p *Matrix) Add(column int, weight float64) {
	if weight > 0 {
		p.entries = append(p.entries, entry{column, weight})
	}
}

// EndRow closes the open row.
func (p *Matrix) EndRow() { p.ends = append(p.ends, len(p.entries)) }

func (p *Matrix) row(i int) []entry {
	if i == 0 {
		return p.entries[:p.ends[0]]
	}
	return p.entries[p.ends[i-1]:p.ends[i]]
}

// maxDense is the largest class of communicating rows that is solved by elimination.
const maxDense = 400

const (
	maxSweeps = 2000
	// The operations that Solve counts for visiting an entry, and for one row in one sweep.
	workPerEntry, workPerSweptRow = 8, 16
)

type solver struct {
	*Matrix
	x         []float64
	tolerance float64
	work      int
	// Tarjan's algorithm finds each class after all that it depends on.
	order, stack []int // order is 0 before a row's visit, and done after its class is solved
	dense        []float64
}

const done = math.MaxInt

// Solve replaces b by x, and returns a count of its operations. Large classes
// are iterated until a sweep changes nothing by more than the tolerance.
func (p *Matrix) Solve(b []float64, tolerance float64) int {
	s := solver{Matrix: p, x: b, tolerance: tolerance, order: make([]int, len(b)), work: workPerEntry * len(p.entries)}
	for i := range b {
		if s.order[i] == 0 {
			s.visit(i)
		}
	}
	return s.work
}

func (s *solver) visit(i int) (lowest int) {
	s.stack = append(s.stack, i)
	s.order[i], lowest = len(s.stack), len(s.stack)
	for _, entry := range s.row(i) {
		if s.order[entry.column] == 0 {
			lowest = min(lowest, s.visit(entry.column))
		}
		lowest = min(lowest, s.order[entry.column])
	}
	if lowest < s.order[i] {
		return lowest
	}
	class := s.stack[lowest-1:]
	s.stack = s.stack[:lowest-1]
	if len(class) <= maxDense {
		s.eliminate(class)
	} else {
		s.iterate(class)
	}
	for _, member := range class {
		s.order[member] = done
	}
	return done
}

// eliminate needs no pivoting, since I − P is an M-matrix. It skips zeros, and gives
// the same bits on every machine, on which the enclosures of ref/limit depend.
func (s *solver) eliminate(class []int) {
	n, first := len(class), s.order[class[0]]
	s.dense = append(s.dense[:0], make([]float64, n*n)...)
	for r, i := range class {
		row := s.dense[r*n : r*n+n]
		for _, entry := range s.row(i) {
			if s.order[entry.column] == done {
				s.x[i] += float64(entry.weight * s.x[entry.column])
			} else {
				row[s.order[entry.column]-first] += entry.weight
			}
		}
	}
	for r := n - 1; r >= 0; r-- {
		row := s.dense[r*n : r*n+r]
		scale := 1 / (1 - s.dense[r*n+r])
		for c := range row {
			row[c] *= scale
		}
		s.x[class[r]] *= scale
		for above := range r {
			if factor := s.dense[above*n+r]; factor != 0 {
				floats.AddScaled(s.dense[above*n:above*n+r], factor, row)
				s.x[class[above]] += float64(factor * s.x[class[r]])
				s.work += r
			}
		}
	}
	for r, i := range class {
		for c, entry := range s.dense[r*n : r*n+r] {
			s.x[i] += float64(entry * s.x[class[c]])
		}
	}
	s.work += 2 * n * n
}

// iterate is the Gauss–Seidel method.
func (s *solver) iterate(class []int) {
	b := make([]float64, len(class))
	for r, i := range class {
		b[r] = s.x[i]
	}
	for range maxSweeps {
		change := 0.0
		for r, i := range slices.Backward(class) {
			sum, diagonal := b[r], 0.0
			for _, entry := range s.row(i) {
				if entry.column == i {
					diagonal += entry.weight
				} else {
					sum += float64(entry.weight * s.x[entry.column])
				}
			}
			sum /= 1 - diagonal
			s.x[i], change = sum, max(change, math.Abs(sum-s.x[i]))
		}
		s.work += workPerSweptRow * len(class)
		if !(change > s.tolerance) {
			return
		}
	}
}
