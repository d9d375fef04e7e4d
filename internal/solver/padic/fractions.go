package padic

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/mfcheck/mfcheck/internal/rationals"
)

// marginBits is how many bits shorter than a random one a fraction must be to be proposed.
const marginBits = 24

// expansion is a vector modulo a power of the prime, as its vectors of digits, the lowest first.
type expansion [][]int64

// blockLength is the number of digits that assembleNumber takes at a time.
const blockLength = 32

func primePower(k int) *big.Int { return new(big.Int).Exp(bigPrime, big.NewInt(int64(k)), nil) }

var smallPowers = func() (powers [blockLength + 1]*big.Int) {
	for k := range powers {
		powers[k] = primePower(k)
	}
	return powers
}()

// assembleNumber returns the number with the given digits, by Horner's rule on blocks of them.
func assembleNumber(digits []int64) *big.Int {
	var number, shifted big.Int
	for end := len(digits); end > 0; end -= blockLength {
		block := digits[max(0, end-blockLength):end]
		number.Add(shifted.Mul(&number, smallPowers[len(block)]), rationals.DotWords(block, smallPowers[:len(block)]))
	}
	return &number
}

// splitDigits returns the lowest count digits of n, the highest of them first.
func splitDigits(n *big.Int, count int) []uint64 {
	digits, rest, digit := make([]uint64, count), new(big.Int).Set(n), new(big.Int)
	for k := range slices.Backward(digits) {
		rest.QuoRem(rest, bigPrime, digit)
		digits[k] = digit.Uint64()
	}
	return digits
}

// multiplyDigits returns the lowest len(backward) digits of a product, whose second factor
// is from splitDigits. In the base of the prime this needs no long division.
func multiplyDigits(digits []int64, backward []uint64) []int64 {
	product := make([]int64, len(backward))
	var sum triple
	for k := range product {
		factors := backward[len(backward)-1-k:]
		for l, digit := range digits[:len(factors)] {
			sum = sum.add(bits.Mul64(uint64(digit), factors[l]))
		}
		middle, remainder := bits.Div64(sum.high, sum.middle, prime)
		low, remainder := bits.Div64(remainder, sum.low, prime)
		product[k], sum = int64(remainder), triple{0, middle, low}
	}
	return product
}

// recoverFractions returns short numerators over one short denominator that have these
// digits, or nil. Once the denominator is known, half of the digits give a numerator.
func (x expansion) recoverFractions() (numerators []*big.Int, denominator *big.Int) {
	digits, half := make([]int64, len(x)), len(x)/2+1
	modulus, halfModulus := primePower(len(x)), primePower(half)
	short, denominator := modulus.BitLen()/2-marginBits, big.NewInt(1)
	backward := splitDigits(denominator, half)
	for i := range x[0] {
		for k := range x {
			digits[k] = x[k][i]
		}
		numerator := assembleNumber(multiplyDigits(digits, backward))
		if numerator.BitLen() > short {
			numerator.Sub(numerator, halfModulus)
		}
		if numerator.BitLen() > short {
			var factor *big.Int
			numerator, factor = reconstruct(numerator.Mod(numerator.Mul(assembleNumber(digits), denominator), modulus), modulus, short)
			denominator.Mul(denominator, factor)
			if denominator.BitLen() > short {
				return nil, nil
			}
			for _, earlier := range numerators {
				earlier.Mul(earlier, factor)
			}
			backward = splitDigits(denominator, half)
		}
		numerators = append(numerators, numerator)
	}
	return numerators, denominator
}

// reconstruct runs Euclid's algorithm until it has a numerator of at most short
// bits and a positive denominator with numerator ≡ denominator·residue.
func reconstruct(residue, modulus *big.Int, short int) (numerator, denominator *big.Int) {
	r, s, t, u := new(big.Int).Set(modulus), new(big.Int).Set(residue), new(big.Int), big.NewInt(1)
	var p, q, word big.Int
	for s.BitLen() > short {
		// Lehmer: the leading 62 bits fix the next quotients, which take off 31 bits at most.
		a, b, c, d := int64(1), int64(0), int64(0), int64(1)
		if shift := r.BitLen() - 62; shift > short {
			x, y := p.Rsh(r, uint(shift)).Int64(), q.Rsh(s, uint(shift)).Int64()
			for y+c > 0 && y+d > 0 && (x+a)/(y+c) == (x+b)/(y+d) {
				k := (x + a) / (y + c)
				a, b, c, d, x, y = c, d, a-k*c, b-k*d, y, x-k*y
			}
		}
		if b == 0 {
			q.QuoRem(r, s, r)
			t.Sub(t, p.Mul(&q, u))
			r, s, t, u = s, r, u, t
			continue
		}
		for _, pair := range [][2]*big.Int{{r, s}, {t, u}} {
			v, w := pair[0], pair[1]
			p.Mul(w, word.SetInt64(b))
			q.Mul(v, word.SetInt64(c))
			v.Add(v.Mul(v, word.SetInt64(a)), &p)
			w.Add(w.Mul(w, word.SetInt64(d)), &q)
		}
	}
	if u.Sign() < 0 {
		return s.Neg(s), u.Neg(u)
	}
	return s, u
}
