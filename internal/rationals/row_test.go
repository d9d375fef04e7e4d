package rationals_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// The lengths of the entries straddle the limit of a row of words.
func TestRowsAgreeWithRationals(t *testing.T) {
	random, wordRowCount := rand.New(rand.NewPCG(1, 1)), 0
	for range 5000 {
		values := make([]exact.Q, 1+random.IntN(6))
		x, unknowns := make([]*big.Int, len(values)), make([]exact.Q, len(values))
		var absoluteSum exact.Q
		for j := range values {
			values[j] = exact.Frac(int64(random.Uint64())>>random.IntN(64), 1+random.Int64N(1<<random.IntN(14))).Mul(exact.Int(min(random.IntN(4), 1)))
			unknowns[j] = exact.Int(random.IntN(5) - 2).Mul(exact.Int(2).Pow(63 * random.IntN(4))).Sub(exact.Int(random.IntN(2)))
			x[j], absoluteSum = unknowns[j].Rat().Num(), absoluteSum.Add(values[j].Abs())
		}
		row, scale := rationals.ClearDenominators(values)
		if row.Words != nil {
			wordRowCount++
		}
		entries, _ := rationals.ToCommonDenominator(values)
		for j, entry := range entries {
			isDominant := absoluteSum.Mul(exact.Half).Less(values[j].Abs())
			if !exact.FromBig(entry, scale).Equal(values[j]) || row.IsDominatedBy(j) != isDominant {
				t.Fatalf("%v became %v over %v; entry %d dominates: expected %v", values, row, scale, j, isDominant)
			}
		}
		product := exact.Dot(values, unknowns).Mul(exact.FromBigInt(scale))
		if actual := exact.FromBigInt(row.Dot(x)); !actual.Equal(product) {
			t.Fatalf("%v · %v is %v, expected %v", row, x, actual, product)
		}
	}
	if wordRowCount < 1000 || wordRowCount > 4500 {
		t.Errorf("%d of 5000 rows are rows of words", wordRowCount)
	}
}

// The largest words and entries whose bits are all set make every carry propagate.
func TestDotWordsCarries(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		words, x, expected := make([]int64, 12), make([]*big.Int, 12), new(big.Int)
		for j := range words {
			words[j] = []int64{math.MinInt64, math.MaxInt64, math.MaxInt64, 1, 0}[random.IntN(5)]
			x[j] = new(big.Int).Lsh(big.NewInt(1), 64*random.UintN(4))
			x[j].Sub(x[j], big.NewInt(random.Int64N(3)))
			expected.Add(expected, new(big.Int).Mul(x[j], big.NewInt(words[j])))
		}
		if actual := rationals.DotWords(words, x); actual.Cmp(expected) != 0 {
			t.Fatalf("%v · %v is %v, expected %v", words, x, actual, expected)
		}
	}
}
