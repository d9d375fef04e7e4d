package padic

import (
	"math/big"
	"math/bits"
	"slices"
)

// prime is the largest prime below 2⁶².
const (
	primeBits   = 62
	primeOffset = 57
	prime       = 1<<primeBits - primeOffset
	wordResidue = 1 << 64 % prime
)

var bigPrime = big.NewInt(prime)

// reduceWord returns n modulo the prime, for |n| < 2·prime.
func reduceWord(n int64) uint64 {
	residue := min(uint64(n), uint64(n)+2*prime)
	return min(residue, residue-prime)
}

// fold reduces a number of two words modulo the prime, by 2⁶⁴ ≡ wordResidue and 2⁶² ≡ primeOffset.
func fold(high, low uint64) uint64 {
	upper, lower := bits.Mul64(high, wordResidue)
	low, carry := bits.Add64(low, lower, 0)
	low = low&(1<<primeBits-1) + primeOffset*(low>>primeBits+4*(upper+carry))
	return min(low, low-prime)
}

func multiplyMod(a, b uint64) uint64 { return fold(bits.Mul64(a, b)) }

// invertMod is the extended Euclidean algorithm.
func invertMod(a uint64) uint64 {
	remainder, next, coefficient, nextCoefficient := uint64(prime), a, int64(0), int64(1)
	for next != 0 {
		quotient := remainder / next
		remainder, next = next, remainder-quotient*next
		coefficient, nextCoefficient = nextCoefficient, coefficient-int64(quotient)*nextCoefficient
	}
	return reduceWord(coefficient)
}

// invertAll inverts each value with one invertMod. If a value is 0, every result is 0.
func invertAll(values []uint64) []uint64 {
	inverses, product := make([]uint64, len(values)), uint64(1)
	for i, value := range values {
		inverses[i], product = product, multiplyMod(product, value)
	}
	product = invertMod(product)
	for i, value := range slices.Backward(values) {
		inverses[i], product = multiplyMod(inverses[i], product), multiplyMod(product, value)
	}
	return inverses
}

// triple is a sum of products in three words.
type triple struct{ high, middle, low uint64 }

func (t triple) add(upper, lower uint64) triple {
	var carry uint64
	t.low, carry = bits.Add64(t.low, lower, 0)
	t.middle, carry = bits.Add64(t.middle, upper, carry)
	t.high, _ = bits.Add64(t.high, 0, carry)
	return t
}

// reduce returns a sum below 2¹⁶⁰ modulo the prime.
func (t triple) reduce() uint64 {
	upper, lower := bits.Mul64(t.middle, wordResidue)
	low, carry := bits.Add64(t.low, lower, 0)
	return fold(t.high*wordResidue+upper+carry, low)
}
