package simplex

import (
	"math/big"
	"slices"
	"sync"

	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// poly is an immutable polynomial on a cell, homogeneous in the barycentric coordinates λ:
// the sum over α in monomials of numerators[rank of α]·λ^α, over the denominator.
// One denominator spares the gcd that each operation on a rational takes.
type poly struct {
	monomials   Lattice
	numerators  []*big.Int
	denominator *big.Int
}

func newPoly(monomials Lattice, coefficients ...exact.Q) poly {
	numerators, denominator := rationals.ToCommonDenominator(coefficients)
	return poly{monomials, numerators, denominator}
}

func newZeroPoly(monomials Lattice, denominator *big.Int) poly {
	integers := make([]big.Int, monomials.Size())
	numerators := make([]*big.Int, len(integers))
	for i := range numerators {
		numerators[i] = &integers[i]
	}
	return poly{monomials, numerators, denominator}
}

func (p poly) degree() int { return p.monomials.Total }

// memoise returns a version of f that keeps its results, and is safe for concurrent use.
func memoise[K comparable, V any](f func(K) V) func(K) V {
	var results sync.Map
	return func(key K) V {
		result, isKnown := results.Load(key)
		if !isKnown {
			result, _ = results.LoadOrStore(key, f(key))
		}
		return result.(V)
	}
}

// getUnit returns (Σλ)^Total, whose coefficients are the multinomials.
var getUnit = memoise(func(monomials Lattice) poly {
	var coefficients []exact.Q
	for _, powers := range monomials.All() {
		coefficients = append(coefficients, Multinomial(powers))
	}
	return newPoly(monomials, coefficients...)
})

// getFactorials returns Π αᵥ! for each monomial α. It is largest, Total!, at the vertices.
var getFactorials = memoise(func(monomials Lattice) (factorials []*big.Int) {
	largest := new(big.Int).MulRange(1, int64(monomials.Total))
	for _, multinomial := range getUnit(monomials).numerators {
		factorials = append(factorials, new(big.Int).Quo(largest, multinomial))
	}
	return factorials
})

// getProductRanks returns the rank of the product of each monomial of one factor with each of the other.
var getProductRanks = memoise(func(factors [2]Lattice) [][]int {
	a, b := factors[0], factors[1]
	ranks, powers := make([][]int, a.Size()), make([]int, a.Parts)
	for i, alpha := range a.All() {
		for _, beta := range b.All() {
			for v := range powers {
				powers[v] = alpha[v] + beta[v]
			}
			ranks[i] = append(ranks[i], Lattice{a.Parts, a.Total + b.Total}.Rank(powers))
		}
	}
	return ranks
})

func (p poly) scale(q exact.Q) poly { return newPoly(Lattice{p.monomials.Parts, 0}, q).mul(p) }

func (p poly) mul(q poly) poly {
	monomials := Lattice{p.monomials.Parts, p.degree() + q.degree()}
	product := newZeroPoly(monomials, new(big.Int).Mul(p.denominator, q.denominator))
	var term big.Int
	for i, ranks := range getProductRanks([2]Lattice{p.monomials, q.monomials}) {
		if p.numerators[i].Sign() == 0 {
			continue
		}
		for j, rank := range ranks {
			sum := product.numerators[rank]
			sum.Add(sum, term.Mul(p.numerators[i], q.numerators[j]))
		}
	}
	return product
}

// raise writes p with at least the given degree, by multiplying it with a power of Σλ = 1.
func (p poly) raise(degree int) poly {
	if degree <= p.degree() {
		return p
	}
	return p.mul(getUnit(Lattice{p.monomials.Parts, degree - p.degree()}))
}

// add returns p + sign·q, for a sign of ±1.
func (p poly) add(sign int, q poly) poly {
	p, q = p.raise(q.degree()), q.raise(p.degree())
	ratio := quotient(p.denominator, q.denominator).Mul(exact.Int(sign)).Rat()
	pFactor, qFactor := ratio.Denom(), ratio.Num()
	sum := newZeroPoly(p.monomials, new(big.Int).Mul(p.denominator, pFactor))
	var term big.Int
	for i, numerator := range sum.numerators {
		numerator.Add(numerator.Mul(p.numerators[i], pFactor), term.Mul(q.numerators[i], qFactor))
	}
	return sum
}

// onHalf writes p on the half of its cell in which the vertex moved is replaced by the
// midpoint of its edge to the vertex kept. There λ_moved = λ′_moved/2 and λ_kept = λ′_kept + λ′_moved/2.
func (p poly) onHalf(kept, moved int) poly {
	half := newZeroPoly(p.monomials, new(big.Int).Lsh(p.denominator, uint(p.degree())))
	powers := make([]int, p.monomials.Parts)
	var term, factor big.Int
	for i, alpha := range p.monomials.All() {
		copy(powers, alpha)
		// Term k of the binomial expansion has C(α_kept, k)/2^(α_moved + k).
		term.Lsh(p.numerators[i], uint(p.degree()-powers[moved]))
		for k := 0; powers[kept] >= 0; k++ {
			sum := half.numerators[p.monomials.Rank(powers)]
			sum.Add(sum, &term)
			term.Mul(&term, factor.SetInt64(int64(powers[kept])))
			term.Quo(&term, factor.SetInt64(int64(2*(k+1))))
			powers[kept], powers[moved] = powers[kept]-1, powers[moved]+1
		}
	}
	return half
}

// toBernstein returns the coefficients in the Bernstein basis. Every value of p
// on the cell is a weighted mean of them.
func (p poly) toBernstein() poly {
	if p.degree() <= 1 {
		return p
	}
	factorials := getFactorials(p.monomials)
	scaled := newZeroPoly(p.monomials, new(big.Int).Mul(p.denominator, factorials[0]))
	for i, numerator := range scaled.numerators {
		numerator.Mul(p.numerators[i], factorials[i])
	}
	return scaled
}

// getRange encloses the values of p on the cell.
func (p poly) getRange() exact.Interval {
	b := p.toBernstein()
	lowest, highest := slices.MinFunc(b.numerators, (*big.Int).Cmp), slices.MaxFunc(b.numerators, (*big.Int).Cmp)
	return exact.Interval{Lo: quotient(lowest, b.denominator), Hi: quotient(highest, b.denominator)}
}

// isVertex reports whether the monomial of a rank is a power of one coordinate, given the lattice's factorials.
func isVertex(factorials []*big.Int, rank int) bool { return factorials[rank].Cmp(factorials[0]) == 0 }

// encloseBernstein encloses each Bernstein coefficient. The enclosures are points at the
// vertices and for a small polynomial. Others are rounded outward, which keeps their signs.
func (p poly) encloseBernstein() []exact.Interval {
	const minRoundedCount, roundedBits = 32, 48 // the bits are those of the largest coefficient
	b, factorials := p.toBernstein(), getFactorials(p.monomials)
	enclosures := make([]exact.Interval, len(b.numerators))
	exponent := max(0, roundedBits+b.denominator.BitLen()-slices.MaxFunc(b.numerators, (*big.Int).CmpAbs).BitLen())
	unit := exact.Half.Pow(exponent)
	var scaled, floor, remainder big.Int
	for i, numerator := range b.numerators {
		if isVertex(factorials, i) || len(enclosures) < minRoundedCount || b.denominator.BitLen() <= roundedBits {
			enclosures[i] = exact.Point(quotient(numerator, b.denominator))
			continue
		}
		floor.DivMod(scaled.Lsh(numerator, uint(exponent)), b.denominator, &remainder)
		lower := exact.FromBigInt(&floor)
		enclosures[i] = exact.Interval{Lo: lower.Mul(unit), Hi: lower.Add(exact.Int(remainder.Sign())).Mul(unit)}
	}
	return enclosures
}

func quotient(numerator, denominator *big.Int) exact.Q {
	if numerator.IsInt64() && denominator.IsInt64() {
		return exact.Frac(numerator.Int64(), denominator.Int64())
	}
	return exact.FromBig(numerator, denominator)
}
