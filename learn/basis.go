// Package learn is the chain from data to a model: it simulates exploration,
// fits linear models by least squares or online, and compares them with the
// true model. docs/learn.md describes it.
//
// Each state and action has one fit for each target. Target 0 is the cost, and
// target 1 + y is the probability of the next state y.
package learn

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Limits on a basis. Within them a learned model fits in a model file.
const (
	MaxDegree       = 16
	MaxPolynomials  = 64
	MaxBins         = 4096
	MaxCoefficients = 50_000 // over all states, actions and targets
)

// Basis chooses the features. The zero value is Polynomials(0).
type Basis struct {
	degree     int
	binned     bool
	resolution int
	custom     func(x, u int) fit.Features
}

// Polynomials is the basis of fit.Polynomials.
func Polynomials(degree int) Basis { return Basis{degree: degree} }

// Bins is the basis of fit.Bins.
func Bins(resolution int) Basis { return Basis{binned: true, resolution: resolution} }

// Custom is the basis with the given features for each state and action. A log
// must be given its model, which numbers them. It is summed in plain rationals,
// with none of the speed or the rounding of the other two.
func Custom(features func(x, u int) fit.Features) Basis { return Basis{custom: features} }

// ParseBasis reads poly:D or bins:R.
func ParseBasis(text string) (Basis, error) {
	kind, number, _ := strings.Cut(strings.ToLower(text), ":")
	switch n, err := strconv.Atoi(number); {
	case err == nil && kind == "poly" && n >= 0:
		return Polynomials(n), nil
	case err == nil && kind == "bins" && n >= 1:
		return Bins(n), nil
	}
	return Basis{}, fmt.Errorf("the basis %q is not poly:D with a degree D ≥ 0, or bins:R with a resolution R ≥ 1", text)
}

func (b Basis) String() string {
	switch {
	case b.custom != nil:
		return "custom features"
	case b.binned:
		return fmt.Sprint("bins:", b.resolution)
	}
	return fmt.Sprint("poly:", b.degree)
}

// validateSize reports why the basis cannot be used at the given sizes, if it cannot.
func (b Basis) validateSize(states, actions int) error {
	if b.degree < 0 || b.degree > MaxDegree || b.binned && (b.resolution < 1 || b.resolution > MaxBins) {
		return fmt.Errorf("%v is past the limits: a degree is from 0 to %d, and a resolution from 1 to %d", b, MaxDegree, MaxBins)
	}
	features, limit := simplex.Lattice{Parts: states, Total: b.degree}.Size(), MaxPolynomials
	if b.binned {
		features, limit = simplex.Lattice{Parts: states, Total: b.resolution - 1}.Size(), MaxBins
	}
	switch {
	case features > limit:
		return fmt.Errorf("%v on %d states has more than the limit of %d features; choose a smaller basis", b, states, limit)
	case b.custom == nil && features*states*actions*(1+states) > MaxCoefficients:
		return fmt.Errorf("%v on %d states and %d actions has more than the limit of %d coefficients; choose a smaller basis", b, states, actions, MaxCoefficients)
	}
	return nil
}

// design is a basis on a number of states. Its features are each bin's indicator
// times each local feature, so Σ has a block for each bin and is never held whole.
// Bins have the one local feature 1; the other bases have one bin.
type design struct {
	Basis
	states      int
	bins        fit.Features
	polynomials fit.Features
}

func newDesign(b Basis, states, actions int) (design, error) {
	if err := b.validateSize(states, actions); err != nil {
		return design{}, err
	}
	b.resolution = max(b.resolution, 1)
	return design{b, states, fit.Bins(states, b.resolution), fit.Polynomials(states, b.degree)}, nil
}

func (d design) localFeatures(x, u int) fit.Features {
	if d.custom != nil {
		return d.custom(x, u)
	}
	return d.polynomials
}

func (d design) allFeatures(p *Pair) fit.Features {
	if d.binned {
		return d.bins
	}
	return p.local
}

// binIndex returns the index of the bin of the μ with ⌊Rμ(x)⌋ = level(x). It counts
// the bins after it in the order of fit.Bins.
func (d design) binIndex(level func(x int) int) int {
	after, left := 0, d.resolution-1
	for x := 0; x < d.states-1 && left > 0; x++ {
		left -= level(x)
		if left > 0 {
			after += simplex.Lattice{Parts: d.states - x, Total: left - 1}.Size()
		}
	}
	return len(d.bins) - 1 - after
}

func (d design) findBin(mu ref.Law) int {
	return d.binIndex(func(x int) int {
		level, _, _ := mu[x].Mul(exact.Int(d.resolution)).Floor().Small()
		return int(level)
	})
}

// describeBin gives the range of each fraction in a bin.
func (d design) describeBin(bin int, states []string) string {
	var ranges []string
	for rank, k := range (simplex.Lattice{Parts: d.states, Total: d.resolution - 1}).All() {
		if rank == len(d.bins)-1-bin {
			for x, level := range k[:d.states-1] {
				ranges = append(ranges, fmt.Sprintf("mu(%s) from %d/%d to %d/%[3]d", states[x], level, d.resolution, level+1))
			}
		}
	}
	return strings.Join(ranges, " and ")
}
