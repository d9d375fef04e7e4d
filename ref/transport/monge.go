package transport

import (
	"errors"
	"slices"

	"github.com/mfcheck/mfcheck/internal/solver/network"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Monge fails with one of these.
var (
	ErrNoMap   = errors.New("no map carries the one law onto the other")
	ErrTooHard = errors.New("the search for the best map passed its limit of steps")
)

// MaxMongeSteps limits the search for a map. Even to decide if there is one is NP-hard.
const MaxMongeSteps = 5_000_000

// IsMap reports whether the plan splits no point's mass between two destinations.
func (p Plan) IsMap() bool {
	destination := map[int]int{}
	for _, move := range p {
		if move.Mass.IsZero() {
			continue
		}
		if j, seen := destination[move.From]; seen && j != move.To {
			return false
		}
		destination[move.From] = move.To
	}
	return true
}

// Monge returns the cheapest coupling that is a map. It panics where Solve does.
func Monge(from, to ref.Law, cost [][]exact.Q) (Plan, error) {
	mustBeValid(Validate(from, to, cost))
	return findMap(from, to, costMatrix(cost))
}

func findMap(from, to ref.Law, cost network.Costs) (Plan, error) {
	relaxed := solve(from, to, cost)
	if relaxed.Plan.IsMap() {
		return relaxed.Plan, nil
	}
	s := mapSearch{cost: cost, relaxed: relaxed, demand: slices.Clone(to)}
	for i, mass := range from {
		if !mass.IsZero() {
			s.partial = append(s.partial, Move{From: i, Mass: mass})
		}
	}
	slices.SortStableFunc(s.partial, func(a, b Move) int { return b.Mass.Cmp(a.Mass) })
	s.smallest = s.partial[len(s.partial)-1].Mass
	splitsAnAtom := func(mass exact.Q) bool { return !mass.Div(s.smallest).Floor().Mul(s.smallest).Equal(mass) }
	if equalAtoms := s.partial[0].Mass.Equal(s.smallest); equalAtoms && slices.ContainsFunc(to, splitsAnAtom) {
		return nil, ErrNoMap
	}
	s.assignAtom(0, exact.Zero)
	switch {
	case s.steps > MaxMongeSteps:
		return nil, ErrTooHard
	case s.best == nil:
		return nil, ErrNoMap
	}
	return s.best.sort(), nil
}

// mapSearch tries every destination for each atom, the heaviest first. A map costs
// the relaxed optimum plus its excess Σ π(i,j)(c(i,j) − φ(i) − ψ(j)), and no term
// of that is negative, so a partial map is pruned once it reaches the excess of the best map.
type mapSearch struct {
	cost          network.Costs
	relaxed       Solution
	demand        ref.Law
	smallest      exact.Q
	partial, best Plan
	bestExcess    exact.Q
	steps         int
}

func (s *mapSearch) assignAtom(k int, excess exact.Q) {
	if s.best != nil && s.bestExcess.AtMost(excess) {
		return
	}
	if k == len(s.partial) {
		s.best, s.bestExcess = slices.Clone(s.partial), excess
		return
	}
	move := &s.partial[k]
	for j, demand := range s.demand {
		s.steps++
		if s.steps > MaxMongeSteps {
			return
		}
		if remaining := demand.Sub(move.Mass); remaining.IsZero() || s.smallest.AtMost(remaining) {
			slack := s.cost.At(move.From, j).Sub(s.relaxed.Phi[move.From]).Sub(s.relaxed.Psi[j])
			move.To, s.demand[j] = j, remaining
			s.assignAtom(k+1, excess.Add(move.Mass.Mul(slack)))
			s.demand[j] = demand
		}
	}
}
