package padic

import (
	"math/big"
	"math/bits"

	"github.com/mfcheck/mfcheck/internal/rationals"
)

// maxRefinements bounds the search for classes, each round of which reads the whole matrix.
const maxRefinements = 12

// findClasses looks for classes of unknowns that can be given one value each: then the
// equations of a class are multiples of one another, as for the states of a lumpable
// chain. It returns each unknown's class and each class's first member, or nil
// if that would not halve the system.
func findClasses(residues [][]uint64, b []*big.Int) (class, first []int) {
	n := len(b)
	// Dividing a row by its sum makes multiples equal. Classes start from the
	// right sides, and split by what their rows give on an arbitrary value for each class.
	class, sums, values := make([]int, n), make([]uint64, n), make([]uint64, n)
	for i, row := range residues {
		var sum triple
		for _, entry := range row {
			sum = sum.add(0, entry)
		}
		sums[i] = sum.reduce()
	}
	scales, residue := invertAll(sums), new(big.Int)
	for round := range maxRefinements {
		before, numbers := len(first), make(map[[2]uint64]int, n/2)
		first = first[:0]
		for i, row := range residues {
			var side triple
			if round == 0 {
				side.low = residue.Mod(b[i], bigPrime).Uint64()
			}
			for j := 0; j < n && round > 0; j++ {
				side = side.add(bits.Mul64(row[j], values[j]))
			}
			key := [2]uint64{uint64(class[i]), multiplyMod(side.reduce(), scales[i])}
			if _, seen := numbers[key]; !seen {
				numbers[key], first = len(first), append(first, i)
			}
			class[i] = numbers[key]
			if 2*len(first) > n || scales[i] == 0 {
				return nil, nil
			}
		}
		if len(first) == before || len(first) == 1 {
			return class, first
		}
		for i, k := range class {
			mixed := uint64(k+1) * 0x9e3779b97f4a7c15
			values[i] = (mixed ^ mixed>>29) * 0xbf58476d1ce4e5b9 >> 3
		}
	}
	return nil, nil
}

// proposeLumped solves the first equation of each class, and reports whether more proposals are needed.
func proposeLumped(a []rationals.Row, b []*big.Int, class, first []int, yield func([]*big.Int, *big.Int) bool) bool {
	rows, right := make([]rationals.Row, len(first)), make([]*big.Int, len(first))
	for k, i := range first {
		right[k] = b[i]
		if a[i].Words != nil {
			rows[k].Words = make([]int64, len(first))
			for j, word := range a[i].Words {
				rows[k].Words[class[j]] += word
			}
			continue
		}
		for range first {
			rows[k].Long = append(rows[k].Long, new(big.Int))
		}
		for j, entry := range a[i].Long {
			rows[k].Long[class[j]].Add(rows[k].Long[class[j]], entry)
		}
	}
	for values, denominator := range Proposals(rows, right) {
		numerators := make([]*big.Int, len(class))
		for i, k := range class {
			numerators[i] = values[k]
		}
		if !yield(numerators, denominator) {
			return false
		}
	}
	return true
}
