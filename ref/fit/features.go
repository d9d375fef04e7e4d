// Package fit is weighted least squares for functions of μ, and the constants
// that turn its L2 error into a uniform one.
//
// Notation:
//
//	Φ(μ)   the d features                   Features
//	P      the training law                 Training
//	Σ      E ΦΦᵀ under P                    Sigma
//	θ      the coefficients of the fit Φᵀθ  Fit
//	κ²     the sup of ΦᵀΣ⁻¹Φ                Kappa
package fit

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Features are the functions of μ that a linear model combines.
type Features []*ref.Func

// Powers lists the exponents of the monomials of at most the given degree in
// all fractions but the last, the lower degrees first.
func Powers(states, degree int) (powers [][]int) {
	for _, counts := range (simplex.Lattice{Parts: states, Total: degree}).All() {
		powers = append(powers, slices.Clone(counts[1:])) // counts[0] is the degree left unused
	}
	return powers
}

// listMonomials returns the products of Powers of the variables. The first is the constant 1.
func listMonomials(variableCount, degree int, variable func(k int) *ref.Func) (features Features) {
	for _, powers := range Powers(variableCount+1, degree) {
		monomial := ref.Const(exact.One)
		for k, power := range powers {
			monomial = monomial.Mul(variable(k).Pow(power))
		}
		features = append(features, monomial)
	}
	return features
}

// Polynomials are the monomials of Powers. The first is the constant 1.
func Polynomials(states, degree int) Features { return listMonomials(states-1, degree, ref.Fraction) }

// Cylindrical are the monomials of at most the given degree in the moments
// ⟨φ_k, μ⟩ = Σ tests[k][x]·μ(x). The first is the constant 1. Their number does
// not grow with the states.
func Cylindrical(tests [][]exact.Q, degree int) Features {
	return listMonomials(len(tests), degree, func(k int) *ref.Func { return rewrite.Affine(tests[k]) })
}

// BinDensity are the monomials of at most the given degree in the density of μ
// on bins of states: a bin's mass over its number of states. State x of n lies in
// the bin ⌊x·bins/n⌋. The last bin is left out, since the others determine it.
// It panics unless 1 ≤ bins ≤ states.
func BinDensity(states, bins, degree int) Features {
	if bins < 1 || bins > states {
		panic("fit: each bin needs a state")
	}
	return listMonomials(bins-1, degree, func(k int) *ref.Func {
		indicator := make([]exact.Q, states)
		for x := range indicator {
			if x*bins/states == k {
				indicator[x] = exact.One
			}
		}
		return rewrite.Affine(ref.Project(indicator))
	})
}

// Bins are the indicators of a partition of the simplex. With R the resolution,
// each fraction but the last is cut at the multiples of 1/R, and a cut belongs to
// the bin above it unless that bin would be a single point. So the bins are the
// k with Σk ≤ R − 1, in lexicographic order: k(x) = min(⌊Rμ(x)⌋, R − 1 − Σ_{y<x} k(y)).
func Bins(states, resolution int) Features {
	zero := ref.Const(exact.Zero)
	// bins has those with from ≤ k(x) ≤ to, when left is what k(x), k(x+1), … may sum to.
	var bins func(x, from, to, left int) Features
	bins = func(x, from, to, left int) Features {
		switch {
		case x == states-1:
			return Features{ref.Const(exact.One)}
		case from == to:
			return bins(x+1, 0, left-from, left-from)
		}
		cut := (from + to + 1) / 2
		test := ref.Fraction(x).Sub(ref.Const(exact.Frac(cut, resolution)))
		below, above := bins(x, from, cut-1, left), bins(x, cut, to, left)
		for i, bin := range below {
			below[i] = ref.If(test, zero, bin)
		}
		for i, bin := range above {
			above[i] = ref.If(test, bin, zero)
		}
		return append(below, above...)
	}
	return bins(0, 0, resolution-1, resolution-1)
}

// BinDiameter is w, the largest distance within one of the Bins. The first bin has it.
func BinDiameter(states, resolution int) exact.Q {
	return exact.Frac(min(states-1, resolution), resolution)
}

// Combine is the linear model Φᵀθ. For Bins it is one balanced tree of Ifs.
func (features Features) Combine(theta []exact.Q) *ref.Func {
	return features.piecewise(func(terms []term) *ref.Func { return combine(terms, theta) })
}

// term is a numbered feature, or what is left of it inside some branches of its Ifs.
type term struct {
	index int
	f     *ref.Func
}

func combine(terms []term, theta []exact.Q) *ref.Func {
	sum := ref.Const(exact.Zero)
	for _, t := range terms {
		sum = sum.Add(t.f.Scale(theta[t.index]))
	}
	return sum
}

// piecewise builds a function of the features, with the Ifs that they all share
// moved to the outside. Each piece is built from the features that are not 0 on it.
func (features Features) piecewise(piece func([]term) *ref.Func) *ref.Func {
	var split func([]term) *ref.Func
	split = func(terms []term) *ref.Func {
		terms = slices.DeleteFunc(terms, func(t term) bool { return t.f.Is(exact.Zero) })
		differs := func(t term) bool { return t.f.Op != ref.OpIf || !t.f.Args[0].Equal(terms[0].f.Args[0]) }
		if len(terms) == 0 || slices.ContainsFunc(terms, differs) {
			return piece(terms)
		}
		var then, otherwise []term
		for _, t := range terms {
			then, otherwise = append(then, term{t.index, t.f.Args[1]}), append(otherwise, term{t.index, t.f.Args[2]})
		}
		return ref.If(terms[0].f.Args[0], split(then), split(otherwise))
	}
	terms := make([]term, len(features))
	for i, f := range features {
		terms[i] = term{i, f}
	}
	return split(terms)
}
