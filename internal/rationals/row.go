package rationals

import (
	"math/big"
	"math/bits"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// maxSumBits bounds Σ|aⱼ| in a row of words.
const maxSumBits = 61

// Row is a vector of integers. It has Words, with Σ|aⱼ| < 2⁶¹, or else Long.
type Row struct {
	Words []int64
	Long  []*big.Int
}

// ClearDenominators returns the values times their least common denominator, and that denominator.
func ClearDenominators(values []exact.Q) (row Row, denominator *big.Int) {
	if words, scale, ok := scaleToWords(values); ok {
		return Row{Words: words}, big.NewInt(scale)
	}
	fractions, denominator := make([]*big.Rat, len(values)), big.NewInt(1)
	var quotient, remainder big.Int
	for j, value := range values {
		fractions[j] = value.Rat()
		own := fractions[j].Denom()
		quotient.QuoRem(denominator, own, &remainder)
		if remainder.Sign() != 0 {
			denominator.Mul(denominator, quotient.Quo(own, remainder.GCD(nil, nil, &remainder, own)))
		}
	}
	row.Long = make([]*big.Int, len(values))
	for j, fraction := range fractions {
		row.Long[j] = fraction.Num().Mul(fraction.Num(), quotient.Quo(denominator, fraction.Denom()))
	}
	return row, denominator
}

func scaleToWords(values []exact.Q) (words []int64, scale int64, ok bool) {
	words, scale = make([]int64, len(values)), 1
	sum := int64(0) // of the absolute values so far
	for j, value := range values {
		numerator, denominator, isSmall := value.Small()
		if !isSmall {
			return nil, 0, false
		} else if numerator == 0 {
			continue
		}
		factor := scale / denominator
		if factor*denominator != scale {
			_, growth, _ := exact.Frac(scale, denominator).Small()
			if !productFits(max(scale, sum), growth) {
				return nil, 0, false
			}
			for k := range j {
				words[k] *= growth
			}
			scale, sum = scale*growth, sum*growth
			factor = scale / denominator
		}
		words[j] = numerator * factor
		sum += max(words[j], -words[j])
		if !productFits(max(numerator, -numerator), factor) || sum >= 1<<maxSumBits {
			return nil, 0, false
		}
	}
	return words, scale, true
}

// productFits reports whether a·b < 2⁶¹, for a and b that are not negative.
func productFits(a, b int64) bool {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return high == 0 && low < 1<<maxSumBits
}

// IsDominatedBy reports whether |aᵢ| exceeds the sum of the other |aⱼ|.
func (r Row) IsDominatedBy(i int) bool {
	if r.Words != nil {
		sum := int64(0)
		for _, word := range r.Words {
			sum += max(word, -word)
		}
		return 2*max(r.Words[i], -r.Words[i]) > sum
	}
	var sum, magnitude big.Int
	for _, entry := range r.Long {
		sum.Add(&sum, magnitude.Abs(entry))
	}
	return magnitude.Lsh(r.Long[i], 1).CmpAbs(&sum) > 0
}

// Dot returns Σ aⱼxⱼ.
func (r Row) Dot(x []*big.Int) *big.Int {
	if r.Words != nil {
		return DotWords(r.Words, x)
	}
	var sum, term big.Int
	for j, entry := range r.Long {
		sum.Add(&sum, term.Mul(entry, x[j]))
	}
	return &sum
}

// DotWords returns Σ aⱼxⱼ. It sums the positive and the negative terms apart, so that each is added in place.
func DotWords(a []int64, x []*big.Int) *big.Int {
	length := 0
	for _, entry := range x {
		length = max(length, len(entry.Bits()))
	}
	length += 128 / bits.UintSize // for |aⱼ| ≤ 2⁶³, and for the number of terms
	sums := make([]big.Word, 2*length)
	for j, word := range a {
		isNegative := uint64(word^int64(x[j].Sign())) >> 63
		sum := sums[int(isNegative)*length:][:length]
		for weight := uint64(max(word, -word)); weight != 0; weight = weight >> 1 >> (bits.UintSize - 1) { // twice if a uint has 32 bits
			addProduct(sum, x[j].Bits(), uint(weight))
			sum = sum[1:]
		}
	}
	positive, negative := new(big.Int).SetBits(sums[:length:length]), new(big.Int).SetBits(sums[length:])
	return positive.Sub(positive, negative)
}

// addProduct adds weight·x to sum. Both have the lowest word first, and the result must fit.
func addProduct(sum, x []big.Word, weight uint) {
	carry, lower := uint(0), sum[:len(x)]
	for l, word := range x {
		high, low := bits.Mul(uint(word), weight)
		low, overflow := bits.Add(low, uint(lower[l]), 0)
		high, _ = bits.Add(high, 0, overflow)
		low, overflow = bits.Add(low, carry, 0)
		carry, _ = bits.Add(high, 0, overflow)
		lower[l] = big.Word(low)
	}
	for l := len(x); l == len(x) || carry != 0; l++ {
		low, overflow := bits.Add(uint(sum[l]), carry, 0)
		sum[l], carry = big.Word(low), overflow
	}
}
