// Package padic proposes solutions of square systems of integers, by Dixon's
// method: it factorises once modulo a prime, finds the solution's digits in that
// base one by one, and recovers the fractions. Nothing here is trusted:
// ref/linear checks each proposal.
package padic

import (
	"iter"
	"math"
	"math/big"
	"math/bits"

	"github.com/mfcheck/mfcheck/internal/rationals"
)

// Proposals yields numerators with their common denominator. The last solves Ax = b,
// and an earlier one almost surely does, unless A is singular modulo the prime.
func Proposals(a []rationals.Row, b []*big.Int) iter.Seq2[[]*big.Int, *big.Int] {
	return func(yield func([]*big.Int, *big.Int) bool) {
		n, residues := len(a), reduceRows(a)
		if class, first := findClasses(residues, b); class != nil && !proposeLumped(a, b, class, first, yield) {
			return
		}
		lu := factorise(residues)
		if lu == nil {
			return
		}
		equations, right := make([]equation, n), make([]uint64, n)
		for i, row := range a {
			equations[i] = equation{Row: row, pairs: sumWrappedPairs(row.Words)}
			equations[i].high.Set(b[i])
		}
		// Solutions are often far shorter than the bound, so try at ½, ¼, … of it too.
		var x expansion
		digitCount := 2*(boundSolutionBits(a, b)+marginBits+1)/primeBits + 2
		for shift := max(0, bits.Len(uint(digitCount))-3); shift >= 0; shift-- {
			for len(x) < digitCount>>shift {
				for i := range equations {
					right[i] = equations[i].takeResidue()
				}
				digits := make([]int64, n)
				lu.solve(digits, right)
				pairs := sumWrappedPairs(digits)
				for i := range equations {
					equations[i].advance(digits, pairs)
				}
				x = append(x, digits)
			}
			if numerators, denominator := x.recoverFractions(); denominator != nil && !yield(numerators, denominator) {
				return
			}
		}
	}
}

// boundSolutionBits bounds the determinants of Cramer's rule. By Hadamard's inequality for the rows aᵢ,
// |det A| ≤ Π|aᵢ|. With b in place of a column, the bound grows by a factor of at most n·max |bᵢ|/|aᵢ|.
func boundSolutionBits(a []rationals.Row, b []*big.Int) int {
	logProduct, logRatio, logOrder := 0.0, 0.0, math.Log2(float64(len(a)))
	for i, row := range a {
		squares := 0.0
		for _, word := range row.Words {
			squares += float64(float64(word) * float64(word))
		}
		logNorm := math.Log2(math.Sqrt(squares))
		for _, entry := range row.Long {
			logNorm = max(logNorm, float64(entry.BitLen())+float64(logOrder/2))
		}
		logProduct, logRatio = logProduct+logNorm, max(logRatio, float64(b[i].BitLen())-logNorm)
	}
	return int(logProduct+logRatio+logOrder) + 1
}

// equation is a row a·x = high·prime + low of what is left of the system after some digits of x.
type equation struct {
	rationals.Row
	pairs         int64 // sumWrappedPairs(Words)
	low           int64
	high, scratch big.Int
}

// takeResidue moves one digit from high to low, and returns the right side modulo the prime.
// It is called once before each advance, which leaves the right side as high + low.
func (e *equation) takeResidue() uint64 {
	if e.high.Sign() != 0 {
		e.high.QuoRem(&e.high, bigPrime, &e.scratch)
		e.low += e.scratch.Int64()
	}
	return reduceWord(e.low)
}

// primeInverse·prime = 1 modulo 2⁶⁴.
var primeInverse = new(big.Int).ModInverse(bigPrime, new(big.Int).Lsh(big.NewInt(1), 64)).Uint64()

// advance subtracts a·digits from the right side, and divides it by the prime, which leaves an integer.
// If Σ|aⱼ| < 2⁶¹ the new low fits a word, so arithmetic that wraps around gives it exactly.
func (e *equation) advance(digits []int64, digitPairs int64) {
	if e.Words != nil {
		e.low = int64(uint64(e.low+e.pairs+digitPairs-sumWrappedCrossed(e.Words, digits)) * primeInverse)
		return
	}
	excess := rationals.DotWords(digits, e.Long)
	excess.QuoRem(excess.Sub(excess, e.scratch.SetInt64(e.low)), bigPrime, &e.scratch)
	e.high.Sub(&e.high, excess)
	e.low = 0
}
