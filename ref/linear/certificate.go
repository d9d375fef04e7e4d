package linear

import (
	"math/big"
	"slices"

	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/internal/solver/padic"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// solveByLifting clears the denominators, proves A invertible, and takes the first
// proposal whose residual is 0. If it fails, as it does for a singular A, it proves nothing.
func solveByLifting(a Matrix, b []exact.Q) ([]exact.Q, bool) {
	rows := make([]rationals.Row, len(a))
	right, unit := rationals.ToCommonDenominator(b)
	isDominant := true // then A is invertible, as I − βP is
	for i, row := range a {
		mustFit(len(row), len(a))
		var scale *big.Int
		rows[i], scale = rationals.ClearDenominators(row)
		right[i] = scale.Mul(scale, right[i])
		isDominant = isDominant && rows[i].IsDominatedBy(i)
	}
	if !isDominant && !isInvertibleModPrime(rows) {
		return nil, false
	}
	if !unit.IsInt64() { // the scales may cancel much of it
		right, unit = rationals.ToCommonDenominator(rationals.FromCommonDenominator(right, unit))
	}
	for x, denominator := range padic.Proposals(rows, right) {
		if denominator.Sign() > 0 && isSolution(rows, right, x, denominator) {
			return rationals.FromCommonDenominator(x, new(big.Int).Mul(denominator, unit)), true
		}
	}
	return nil, false
}

// isSolution reports whether Ax = denominator·b.
func isSolution(a []rationals.Row, b, x []*big.Int, denominator *big.Int) bool {
	var scaled big.Int
	return slices.EqualFunc(a, b, func(row rationals.Row, right *big.Int) bool {
		return row.Dot(x).Cmp(scaled.Mul(right, denominator)) == 0
	})
}

// isInvertibleModPrime reports whether det A is no multiple of a prime, and so is not 0.
func isInvertibleModPrime(a []rationals.Row) bool {
	const prime = 1<<31 - 1
	rows, modulus, residue := make([][]uint64, len(a)), big.NewInt(prime), new(big.Int)
	for i, row := range a {
		for _, word := range row.Words {
			rows[i] = append(rows[i], uint64(word%prime+prime)%prime)
		}
		for _, entry := range row.Long {
			rows[i] = append(rows[i], residue.Mod(entry, modulus).Uint64())
		}
	}
	for len(rows) > 0 {
		k := slices.IndexFunc(rows, func(row []uint64) bool { return row[0] != 0 })
		if k < 0 {
			return false
		}
		pivot := rows[k]
		rows = slices.Delete(rows, k, k+1)
		for i, row := range rows {
			for j := 1; j < len(row); j++ {
				row[j] = (row[j]*pivot[0] + (prime-row[0])*pivot[j]) % prime
			}
			rows[i] = row[1:]
		}
	}
	return true
}
