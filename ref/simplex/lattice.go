package simplex

import (
	"iter"
	"math"
	"math/big"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Lattice is the set of ways to write Total as a sum of Parts counts: the count
// vectors of Total agents, or the monomials of degree Total. Its order runs from
// (Total, 0, …, 0) to (0, …, 0, Total), lexicographically downward.
type Lattice struct{ Parts, Total int }

// Size returns C(Total + Parts − 1, Parts − 1), or math.MaxInt if that is too large to compute.
func (l Lattice) Size() int {
	size, smaller, larger := 1, min(l.Total, l.Parts-1), max(l.Total, l.Parts-1)
	for i := 1; i <= smaller; i++ {
		if larger > math.MaxInt/size-i {
			return math.MaxInt
		}
		size = size * (larger + i) / i
	}
	return size
}

// Rank returns the position of counts in the lattice's order.
func (l Lattice) Rank(counts []int) int {
	rank, left := 0, l.Total
	for i, count := range counts[:l.Parts-1] {
		// Before it come those that agree so far and have more in part i.
		left -= count
		if left > 0 {
			rank += Lattice{l.Parts - i, left - 1}.Size()
		}
	}
	return rank
}

// All yields each rank with its counts. The slice is reused between steps.
func (l Lattice) All() iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		counts, last := make([]int, l.Parts), l.Parts-1
		counts[0] = l.Total
		for rank := 0; yield(rank, counts); rank++ {
			i := last - 1
			for i >= 0 && counts[i] == 0 {
				i--
			}
			if i < 0 {
				return
			}
			tail := counts[last]
			counts[i]--
			counts[last] = 0
			counts[i+1] = tail + 1
		}
	}
}

// Point returns the law counts/Total.
func (Lattice) Point(counts []int) []exact.Q { return ref.Empirical(counts) }

// Successors returns, at [y][r], the rank of the counts of rank r with one more
// in part y. A rank does not depend on the first count, so the one table serves
// every total below l's, and its entries are never less than r.
func (l Lattice) Successors() [][]int32 {
	successors := make([][]int32, l.Parts)
	for _, counts := range (Lattice{l.Parts, l.Total - 1}).All() {
		for y := range counts {
			counts[y]++
			successors[y] = append(successors[y], int32(l.Rank(counts)))
			counts[y]--
		}
	}
	return successors
}

// Sizes returns the size of the lattice of each total from 0 to l's.
func (l Lattice) Sizes() []int {
	sizes := make([]int, l.Total+1)
	for total := range sizes {
		sizes[total] = Lattice{l.Parts, total}.Size()
	}
	return sizes
}

// Multinomial returns (Σ counts)! / Π counts!.
func Multinomial(counts []int) exact.Q {
	product, total := big.NewInt(1), int64(0)
	for _, count := range counts {
		total += int64(count)
		product.Mul(product, new(big.Int).Binomial(total, int64(count)))
	}
	return exact.FromBig(product, big.NewInt(1))
}
