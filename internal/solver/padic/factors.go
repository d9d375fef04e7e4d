package padic

import (
	"math/big"
	"slices"

	"github.com/mfcheck/mfcheck/internal/rationals"
)

// factors has the rows of L and U, where LU = A modulo the prime up to the order of A's rows.
type factors []factorRow

type factorRow struct {
	index        int      // in A
	entries      []uint64 // first of A, then of lower and upper
	lower        paired   // left of L's diagonal of ones
	upper        paired   // from the end back to the diagonal
	inversePivot uint64
}

// reduceRows returns A modulo the prime.
func reduceRows(a []rationals.Row) [][]uint64 {
	residues := slices.Collect(slices.Chunk(make([]uint64, len(a)*len(a)), len(a)))
	var residue big.Int
	for i, row := range a {
		for j, word := range row.Words {
			residues[i][j] = reduceWord(word)
		}
		for j, entry := range row.Long {
			residues[i][j] = residue.Mod(entry, bigPrime).Uint64()
		}
	}
	return residues
}

// factorise goes a column at a time, so that each entry is one long dot product
// and one reduction. It overwrites A, and returns nil if that is singular modulo the prime.
func factorise(a [][]uint64) factors {
	f := make(factors, len(a))
	for i, entries := range a {
		f[i] = factorRow{index: i, entries: entries, lower: paired{values: entries[:0]}}
	}
	buffer := make([]uint64, 0, len(a))
	for j := range f {
		column := paired{values: buffer}
		for i := range f {
			f[i].entries[j] = subtractDot(f[i].entries[j], &f[i].lower, &column)
			if i < j {
				column.push(f[i].entries[j])
			}
		}
		offset := slices.IndexFunc(f[j:], func(row factorRow) bool { return row.entries[j] != 0 })
		if offset < 0 {
			return nil
		}
		f[j], f[j+offset] = f[j+offset], f[j]
		f[j].inversePivot = invertMod(f[j].entries[j])
		for i := j + 1; i < len(f); i++ {
			f[i].lower.push(multiplyMod(f[i].entries[j], f[j].inversePivot))
		}
	}
	for i := range f {
		right := f[i].entries[i+1:]
		slices.Reverse(right)
		f[i].upper.values = right[:0]
		for _, entry := range right {
			f[i].upper.push(entry)
		}
	}
	return f
}

// solve sets x to A⁻¹b modulo the prime, and overwrites b.
func (f factors) solve(x []int64, b []uint64) {
	y, backward := paired{values: make([]uint64, 0, len(b))}, paired{values: b[:0]}
	for i := range f {
		y.push(subtractDot(b[f[i].index], &f[i].lower, &y))
	}
	for i, entry := range slices.Backward(y.values) {
		unknown := multiplyMod(subtractDot(entry, &f[i].upper, &backward), f[i].inversePivot)
		backward.push(unknown)
		x[i] = int64(unknown)
	}
}
