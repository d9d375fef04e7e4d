// Package network proposes solutions of transport problems, by the network
// simplex method on machine integers. Nothing here is trusted: ref/transport
// verifies each proposal.
//
// Masses are exact throughout. Costs are rounded, so a proposal is a coupling
// with exact potentials that may miss optimality by less than the rounding. The
// next one starts from it, with its exact reduced costs rounded on a finer scale.
package network

import (
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Arc carries a positive mass from a source to a sink.
type Arc struct {
	From, To int
	Mass     exact.Q
}

// Proposal is a coupling without cycles, with φ(i) + ψ(j) = c(i,j) on its arcs.
type Proposal struct {
	Arcs     []Arc
	Phi, Psi []exact.Q
}

// Costs gives the cost of each pair, so that no table of exact numbers is needed.
type Costs interface {
	// At returns c(i,j).
	At(i, j int) exact.Q
	// EstimateRow sets each estimates[j] to a float close to c(i,j). It may be lower
	// by any amount, but is no higher than floats.Approximate may be. The result is true
	// only if every cost in the row is an integer.
	EstimateRow(i int, estimates []float64) (allIntegers bool)
}

// problem is a transport problem. The solver's nodes are its points that have mass.
type problem struct {
	cost          Costs
	from, to      []exact.Q
	rows, columns []int     // the points that have mass
	masses        []exact.Q // of each node
	estimates     []float64 // buffer for one row of costs
}

// Proposals yields ever better proposals, the last of them optimal. The masses
// must not be negative, and must have the same positive total on both sides.
func Proposals(from, to []exact.Q, cost Costs) iter.Seq[Proposal] {
	p := problem{cost, from, to, listSupport(from), listSupport(to), slices.DeleteFunc(slices.Concat(from, to), exact.Q.IsZero), make([]float64, len(to))}
	return func(yield func(Proposal) bool) {
		integers, _ := rationals.ToCommonDenominator(p.masses)
		s := newSolver(integers, len(p.rows), p.roundCosts())
		for {
			s.optimise()
			proposal := p.readProposal(s)
			if !yield(proposal) || !p.refineCosts(s, proposal) {
				return
			}
		}
	}
}

func listSupport(masses []exact.Q) []int {
	points := make([]int, 0, len(masses))
	for i, mass := range masses {
		if !mass.IsZero() {
			points = append(points, i)
		}
	}
	return points
}

// roundCosts scales the costs by a power of 2 and rounds them. If floats cannot
// hold them it returns zeros, and leaves the work to refineCosts.
func (p problem) roundCosts() []int64 {
	costs, largest := make([]int64, len(p.rows)*len(p.columns)), uint64(0)
	for k, i := range p.rows {
		p.cost.EstimateRow(i, p.estimates)
		rounded := costs[k*len(p.columns):][:len(p.columns)]
		for l, j := range p.columns {
			pattern := math.Float64bits(p.estimates[j])
			rounded[l], largest = int64(pattern), max(largest, pattern<<1)
		}
	}
	size := math.Float64frombits(largest >> 1)
	if size < 0x1p-900 || size > math.MaxFloat64 {
		clear(costs)
		return costs
	}
	_, exponent := math.Frexp(size)
	scale := math.Ldexp(1, costBits(len(p.masses))-exponent)
	for k, pattern := range costs {
		costs[k] = int64(math.Float64frombits(uint64(pattern)) * scale)
	}
	return costs
}

// readProposal computes the tree's potentials from the root down and its flows from the leaves up.
func (p problem) readProposal(s *solver) Proposal {
	phi, psi := make([]exact.Q, len(p.from)), make([]exact.Q, len(p.to))
	for v := s.next[s.root]; v != s.root; v = s.next[v] {
		k, l := s.arcAbove(v)
		if i, j := p.rows[k], p.columns[l]; v < s.sources {
			phi[i] = p.cost.At(i, j).Sub(psi[j])
		} else {
			psi[j] = p.cost.At(i, j).Sub(phi[i])
		}
	}
	if len(p.masses) < len(phi)+len(psi) {
		p.extendPotentials(phi, psi)
	}
	left, arcs := slices.Clone(p.masses), make([]Arc, 0, len(p.masses))
	for v := s.prev[s.root]; v != s.root; v = s.prev[v] {
		if k, l := s.arcAbove(v); !left[v].IsZero() {
			arcs = append(arcs, Arc{p.rows[k], p.columns[l], left[v]})
			left[s.parent[v]] = left[s.parent[v]].Sub(left[v])
		}
	}
	return Proposal{arcs, phi, psi}
}

// extendPotentials gives each point without mass the largest potential that is feasible: first
// ψ(j) = min c(i,j) − φ(i) over the sources with mass, then φ(i) = min c(i,j) − ψ(j) over all sinks.
func (p problem) extendPotentials(phi, psi []exact.Q) {
	abovePsi := floats.Overestimates(psi)
	for k, i := range p.rows {
		p.cost.EstimateRow(i, p.estimates)
		abovePhi := floats.Overestimate(phi[i])
		for j, estimate := range p.estimates {
			if (k == 0 || !(estimate > abovePhi+abovePsi[j])) && p.to[j].IsZero() {
				if slack := p.cost.At(i, j).Sub(phi[i]); k == 0 || slack.Less(psi[j]) {
					psi[j], abovePsi[j] = slack, floats.Overestimate(slack)
				}
			}
		}
	}
	for i, mass := range p.from {
		if !mass.IsZero() {
			continue
		}
		p.cost.EstimateRow(i, p.estimates)
		abovePhi := math.Inf(1)
		for j, estimate := range p.estimates {
			if !(estimate > abovePhi+abovePsi[j]) {
				if slack := p.cost.At(i, j).Sub(psi[j]); j == 0 || slack.Less(phi[i]) {
					phi[i], abovePhi = slack, floats.Overestimate(slack)
				}
			}
		}
	}
}

// refineCosts replaces the solver's costs by the proposal's reduced costs, rounded on
// the scale of the most negative one. It reports whether there is one.
func (p problem) refineCosts(s *solver, proposal Proposal) bool {
	mostNegative := new(big.Float)
	for _, reduced := range p.reducedCosts(proposal, mostNegative) {
		if reduced.Cmp(mostNegative) < 0 {
			mostNegative.Set(reduced)
		}
	}
	if mostNegative.Sign() == 0 {
		return false
	}
	// Arcs that cost far more than the worst one gains are left out of this round.
	const headroomBits = 8
	exponent := mostNegative.MantExp(nil) + headroomBits
	s.candidates = s.candidates[:0]
	for index := range s.costs {
		s.costs[index] = forbidden
	}
	for index, reduced := range p.reducedCosts(proposal, new(big.Float).SetMantExp(big.NewFloat(1), exponent)) {
		s.costs[index], _ = reduced.SetMantExp(reduced, costBits(len(p.masses))-exponent).Int64()
	}
	return true
}

// reducedCosts yields the index of each arc whose reduced cost is below the limit,
// and that cost to 64 bits. It takes no gcd, which would cost more than all the rest.
func (p problem) reducedCosts(proposal Proposal, limit *big.Float) iter.Seq2[int, *big.Float] {
	return func(yield func(int, *big.Float) bool) {
		rational, _ := limit.Rat(nil)
		aboveLimit, abovePsi := floats.Overestimate(exact.FromRat(rational)), floats.Overestimates(proposal.Psi)
		potentials, unit := rationals.ToCommonDenominator(slices.Concat(proposal.Phi, proposal.Psi))
		var sum, left, right big.Int
		var above, below, reduced big.Float
		for k, i := range p.rows {
			abovePhi := floats.Overestimate(proposal.Phi[i]) + aboveLimit
			p.cost.EstimateRow(i, p.estimates)
			for l, j := range p.columns {
				if p.estimates[j] > abovePhi+abovePsi[j] {
					continue
				}
				cost := p.cost.At(i, j).Rat()
				right.Mul(sum.Add(potentials[i], potentials[len(p.from)+j]), cost.Denom())
				above.SetPrec(64).SetInt(left.Sub(left.Mul(cost.Num(), unit), &right))
				below.SetPrec(64).SetInt(left.Mul(cost.Denom(), unit))
				reduced.Quo(&above, &below)
				if reduced.Cmp(limit) < 0 && !yield(k*len(p.columns)+l, &reduced) {
					return
				}
			}
		}
	}
}
