// Package rationals computes with vectors of rationals as integers over one
// common denominator, which avoids a gcd for each entry.
package rationals

import (
	"math/big"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// ToCommonDenominator writes the values as integers over their least common denominator.
func ToCommonDenominator(values []exact.Q) (numerators []*big.Int, denominator *big.Int) {
	row, denominator := ClearDenominators(values)
	if row.Words == nil {
		return row.Long, denominator
	}
	numerators = make([]*big.Int, len(values))
	memory := make([]struct {
		big.Int
		words [1]big.Word
	}, len(values))
	for i, word := range row.Words {
		numerators[i] = memory[i].SetBits(memory[i].words[:0]).SetInt64(word)
	}
	return numerators, denominator
}

// FromCommonDenominator undoes ToCommonDenominator, for a positive denominator. It takes one long gcd, not one
// for each value: what a numerator shares with the denominator, their product does too.
func FromCommonDenominator(numerators []*big.Int, denominator *big.Int) []exact.Q {
	shared := big.NewInt(1)
	var product, factor big.Int
	for _, numerator := range numerators {
		if numerator.Sign() != 0 {
			factor.QuoRem(product.Mul(shared, numerator), denominator, shared)
		}
	}
	shared.GCD(nil, nil, shared, denominator)
	values := make([]exact.Q, len(numerators))
	r := big.NewRat(1, 1) // initialised, so that Num and Denom are references into r
	for i, numerator := range numerators {
		if numerator.Sign() != 0 {
			r.Num().Quo(numerator, factor.GCD(nil, nil, numerator, shared))
			r.Denom().Quo(denominator, &factor)
			values[i] = exact.FromRat(r)
		}
	}
	return values
}

// minLargeTerms is the number of terms from which a common denominator is faster than a running sum.
const minLargeTerms = 4

// Dot equals exact.Dot, and is faster for long vectors of large rationals.
func Dot(a, b []exact.Q) (sum exact.Q) {
	var left, right []exact.Q // the terms that are summed over a common denominator
	for i := range a {
		_, _, isSmall := sum.Small()
		if left == nil && (isSmall || len(a)-i < minLargeTerms) {
			sum = sum.Add(a[i].Mul(b[i]))
		} else if !a[i].IsZero() && !b[i].IsZero() {
			left, right = append(left, a[i]), append(right, b[i])
		}
	}
	if left == nil {
		return sum
	}
	return sum.Add(DotAll([][]exact.Q{left}, [][]exact.Q{right})[0][0])
}

// DotAll returns the Dot of each vector of a with each vector of b. It converts each vector once.
func DotAll(a, b [][]exact.Q) [][]exact.Q {
	columns, columnDenominators := make([][]*big.Int, len(b)), make([]*big.Int, len(b))
	for j, vector := range b {
		columns[j], columnDenominators[j] = ToCommonDenominator(vector)
	}
	products := make([][]exact.Q, len(a))
	var denominator big.Int
	for i, vector := range a {
		row, rowDenominator := ClearDenominators(vector)
		for j, column := range columns {
			products[i] = append(products[i], exact.FromBig(row.Dot(column), denominator.Mul(rowDenominator, columnDenominators[j])))
		}
	}
	return products
}
