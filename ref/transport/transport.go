// Package transport solves optimal transport between finite laws exactly.
package transport

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/internal/solver/network"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Move carries mass from one point to another.
type Move struct {
	From int     `json:"from"`
	To   int     `json:"to"`
	Mass exact.Q `json:"mass"`
}

// Plan is a measure π on pairs of points, as the list of its atoms.
type Plan []Move

func (p Plan) sort() Plan {
	slices.SortFunc(p, func(a, b Move) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	return p
}

// Cost returns Σ π(i,j)·c(i,j).
func (p Plan) Cost(cost [][]exact.Q) exact.Q { return p.totalCost(costMatrix(cost)) }

func (p Plan) totalCost(cost network.Costs) exact.Q {
	masses, costs := make([]exact.Q, len(p)), make([]exact.Q, len(p))
	for k, move := range p {
		masses[k], costs[k] = move.Mass, cost.At(move.From, move.To)
	}
	return rationals.Dot(masses, costs)
}

// costMatrix is a table of costs, as network.Costs.
type costMatrix [][]exact.Q

func (c costMatrix) At(i, j int) exact.Q { return c[i][j] }

func (c costMatrix) EstimateRow(i int, estimates []float64) (allIntegers bool) {
	allIntegers = true
	for j, cost := range c[i] {
		switch numerator, denominator, isSmall := cost.Small(); {
		case isInteger(cost):
			estimates[j] = float64(numerator)
		case isSmall: // floats.Approximate, without the call
			estimates[j], allIntegers = float64(numerator)/float64(denominator), false
		default:
			estimates[j], allIntegers = cost.Float(), false
		}
	}
	return allIntegers
}

// Couples reports whether π ≥ 0 has the two marginals.
func (p Plan) Couples(from, to ref.Law) bool {
	sent, received := make(ref.Law, len(from)), make(ref.Law, len(to))
	for _, move := range p {
		i, j := move.From, move.To
		if i < 0 || i >= len(from) || j < 0 || j >= len(to) || move.Mass.Sign() < 0 {
			return false
		}
		sent[i], received[j] = sent[i].Add(move.Mass), received[j].Add(move.Mass)
	}
	return sent.Equal(from) && received.Equal(to)
}

// Solution is the least cost of a coupling, with its proof: a plan that costs
// Value, and potentials φ(i) + ψ(j) ≤ c(i,j) with ∫φ d(from) + ∫ψ d(to) = Value.
type Solution struct {
	Value exact.Q
	Plan  Plan
	Phi   []exact.Q
	Psi   []exact.Q
}

// Solve solves Kantorovich's problem for any costs, and verifies the solution.
// The plan is a vertex of the couplings, and is sorted. The masses need not sum
// to 1. Solve panics on a problem that Validate refuses.
func Solve(from, to ref.Law, cost [][]exact.Q) Solution {
	mustBeValid(Validate(from, to, cost))
	return solve(from, to, costMatrix(cost))
}

func mustBeValid(err error) {
	if err != nil {
		panic("transport: " + err.Error())
	}
}

// solve returns the first proposal that has a valid certificate.
func solve(from, to ref.Law, cost network.Costs) (solution Solution) {
	err := errors.New("the solver made no proposal")
	for proposal := range network.Proposals(from, to, cost) {
		plan := make(Plan, len(proposal.Arcs))
		for k, arc := range proposal.Arcs {
			plan[k] = Move(arc)
		}
		solution = Solution{plan.totalCost(cost), plan.sort(), proposal.Phi, proposal.Psi}
		err = verifyCertificate(from, to, cost, solution)
		if err == nil {
			break
		}
	}
	mustBeValid(err)
	return solution
}

// Validate reports why the problem is ill-posed, if it is.
func Validate(from, to ref.Law, cost [][]exact.Q) error {
	if len(cost) != len(from) || slices.ContainsFunc(cost, func(row []exact.Q) bool { return len(row) != len(to) }) {
		return fmt.Errorf("the costs are not %d rows of %d", len(from), len(to))
	}
	return validateMasses(from, to)
}

func validateMasses(from, to ref.Law) error {
	if slices.ContainsFunc(slices.Concat(from, to), func(mass exact.Q) bool { return mass.Sign() < 0 }) {
		return errors.New("a mass is negative")
	}
	if sent, received := exact.Sum(from), exact.Sum(to); !sent.Equal(received) || sent.IsZero() {
		return fmt.Errorf("the masses sum to %v and to %v, not to one positive total", sent, received)
	}
	return nil
}

// Verify reports why the solution is not proven optimal, if it is not.
func Verify(from, to ref.Law, cost [][]exact.Q, s Solution) error {
	if err := Validate(from, to, cost); err != nil {
		return err
	}
	return verifyCertificate(from, to, costMatrix(cost), s)
}

func verifyCertificate(from, to ref.Law, cost network.Costs, s Solution) error {
	if !s.Plan.Couples(from, to) {
		return errors.New("the plan is not a coupling of the two distributions")
	}
	if len(s.Phi) != len(from) || len(s.Psi) != len(to) {
		return errors.New("a point has no potential")
	}
	primal, dual := s.Plan.totalCost(cost), rationals.Dot(s.Phi, from).Add(rationals.Dot(s.Psi, to))
	if !primal.Equal(s.Value) || !dual.Equal(s.Value) {
		return fmt.Errorf("the plan costs %v and the dual objective is %v, but the value is %v", primal, dual, s.Value)
	}
	return verifyPotentials(cost, s.Phi, s.Psi)
}

// verifyPotentials checks φ(i) + ψ(j) ≤ c(i,j) for every pair. Floats decide a pair
// only where floats.Overestimate proves it, and exact arithmetic decides the others.
func verifyPotentials(cost network.Costs, phi, psi []exact.Q) error {
	abovePsi, estimates := floats.Overestimates(psi), make([]float64, len(psi))
	psiIsInteger := !slices.ContainsFunc(psi, func(q exact.Q) bool { return !isInteger(q) })
	for i := range phi {
		costIsInteger := cost.EstimateRow(i, estimates)
		abovePhi := floats.Overestimate(phi[i])
		if costIsInteger && psiIsInteger && isInteger(phi[i]) {
			abovePhi = floats.Overestimate(phi[i].Sub(exact.One)) // for integers, a − 1 < c implies a ≤ c
		}
		for j, estimate := range estimates {
			isProven := abovePhi+abovePsi[j] < estimate
			if !isProven && cost.At(i, j).Less(phi[i].Add(psi[j])) {
				return fmt.Errorf("the potentials exceed the cost from %d to %d", i, j)
			}
		}
	}
	return nil
}

// isInteger reports whether q is an integer that fits a machine word.
func isInteger(q exact.Q) bool {
	_, denominator, isSmall := q.Small()
	return isSmall && denominator == 1
}
