package linear

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Solve returns the x with Ax = b for a square A, and false if A is singular.
func Solve(a Matrix, b []exact.Q) ([]exact.Q, bool) {
	mustFit(len(a), a.columns())
	x, rank, _ := solve(a, b)
	if rank < len(a) {
		return nil, false
	}
	return x, true
}

// SolveAny returns an x with Ax = b at any shape and rank, and false if there is
// none. It is 0 at each column that depends on the columns before it.
func SolveAny(a Matrix, b []exact.Q) ([]exact.Q, bool) {
	x, _, ok := solve(a, b)
	return x, ok
}

// Rank returns the number of independent columns of A.
func Rank(a Matrix) int {
	_, rank, _ := solve(a, make([]exact.Q, len(a)))
	return rank
}

// Inverse returns A⁻¹ for a square A, and false if A is singular.
func Inverse(a Matrix) (inverse Matrix, ok bool) {
	n := len(a)
	mustFit(n, a.columns())
	if n >= 12 && a.hasMoreNonzerosThan(n*n/4) { // then lifting each column is faster
		columns := Identity(n)
		for j, unit := range columns {
			if columns[j], ok = Solve(a, unit); !ok {
				return nil, false
			}
		}
		return Transpose(columns), true
	}
	inverse, _ = a.eliminate(n, func(i int, row []exact.Q) { row[i] = exact.One })
	return inverse, inverse != nil
}

// favoursLifting guesses whether elimination would outgrow machine words, after which lifting is faster.
func (a Matrix) favoursLifting() bool {
	length := 0
	for i, row := range a {
		length += row[i].Bits()
	}
	return (len(a) >= 7 || len(a) >= 3 && length > 64) && a.hasMoreNonzerosThan(len(a))
}

func (a Matrix) hasMoreNonzerosThan(count int) bool {
	for i := 0; i < len(a) && count >= 0; i++ {
		for _, entry := range a[i] {
			if !entry.IsZero() {
				count--
			}
		}
	}
	return count < 0
}

func solve(a Matrix, b []exact.Q) (x []exact.Q, rank int, ok bool) {
	mustFit(len(a), len(b))
	if a.columns() == len(a) && a.favoursLifting() {
		if x, ok := solveByLifting(a, b); ok {
			return x, len(a), true
		}
	}
	column, rank := a.eliminate(1, func(i int, row []exact.Q) { row[0] = b[i] })
	return slices.Concat(column...), rank, column != nil
}

// eliminate returns an X with AX = B, or nil if there is none, and the rank of A. It is Gauss–Jordan
// elimination. B has width columns, and setRow writes its row i over zeros.
func (a Matrix) eliminate(width int, setRow func(i int, row []exact.Q)) (x Matrix, rank int) {
	n := a.columns()
	augmented, x := Zeros(len(a), n+width), make(Matrix, n)
	for i, row := range a {
		mustFit(len(row), n)
		copy(augmented[i], row)
		setRow(i, augmented[i][n:])
	}
	for j := range n {
		if i := slices.IndexFunc(augmented[rank:], func(row []exact.Q) bool { return isNonzero(row[j]) }); i >= 0 {
			augmented[rank], augmented[rank+i] = augmented[rank+i], augmented[rank]
			augmented.pivot(rank, j)
			x[j] = augmented[rank][n:] // later pivots update it in place
			rank++
		} else {
			x[j] = make([]exact.Q, width)
		}
	}
	if augmented[rank:].hasMoreNonzerosThan(0) {
		return nil, rank
	}
	return x, rank
}

func isNonzero(q exact.Q) bool { return !q.IsZero() }

// pivot makes column j the i-th unit vector by row operations, in place.
func (a Matrix) pivot(i, j int) {
	scale := a[i][j]
	a[i][j] = exact.Zero
	for k, entry := range a[i] {
		a[i][k] = entry.Div(scale)
	}
	for _, row := range a {
		if factor := row[j]; !factor.IsZero() {
			for k, entry := range a[i] {
				row[k] = row[k].Sub(entry.Mul(factor))
			}
			row[j] = exact.Zero
		}
	}
	a[i][j] = exact.One
}
