package fuzz

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/team"
)

// solveTeam encloses the cost of the request's plan or policy, or else the optimal cost.
func solveTeam(r *request) *solution {
	m, counts := r.buildModel(), mapSlice(r.entries("counts"), toInt)
	s := r.newCostSolution(m, 1)
	width := s.scaleBy(0x1p-36) // well within the tolerance
	switch {
	case r.has("plan"):
		return s.setEnclosure(team.PlanCost(m, counts, r.buildPlan(r.laws("plan")), width))
	case r.has("policy"):
		var rules []ref.Rule
		policy := ref.Policy(r.buildAffineLaws("policy"))
		for _, counts := range team.Lattice(counts).All() {
			rules = append(rules, policy.At(ref.Empirical(counts)))
		}
		return s.setEnclosure(team.FeedbackCost(m, counts, team.Feedback{rules}, width))
	}
	return s.setEnclosure(team.Value(m, counts, width))
}

// validateTeam keeps the reference's work to about a second.
func validateTeam(r *request) error {
	const maxSteps = 12
	m, agentCount := r.buildModel(), toInt(exact.Sum(r.entries("counts")))
	if agentCount < 1 || agentCount > maxAgents || m.Horizon > maxSteps {
		return fmt.Errorf("a team has from 1 to %d agents and at most %d steps, not %d and %d", maxAgents, maxSteps, agentCount, m.Horizon)
	}
	m.Horizon = 0
	return team.Fits(m, agentCount, true)
}

// drawAgents keeps a team small enough for the reference and, unless MaxAgents is set, for a program that enumerates joint actions.
func drawAgents(s *source, r *request) {
	const maxSmallTeam = 4
	limit := cmp.Or(s.options.MaxAgents, DefaultMaxAgents)
	if s.options.MaxAgents == 0 && r.size("X")*r.size("U") > maxSmallTeam {
		limit = maxSmallTeam
	}
	for agentCount := s.drawSize(1, limit); ; agentCount-- {
		copy(r.entries("counts"), mapSlice(s.Partition(agentCount, r.size("X")), exact.Int[int]))
		if agentCount <= maxSmallTeam || validateTeam(r) == nil {
			break
		}
	}
	if r.op.isIterative {
		r.capDiscount(maxIterativeDiscount)
	}
}

// maxIterativeDiscount lets value iteration on a team or the limit converge in time.
const maxIterativeDiscount = 1 - 0x1p-7

func (r *request) capDiscount(maximum float64) {
	r.entries("discount")[0] = r.scalar("discount").Min(exact.FromFloat(maximum))
}

// addCongestion often lets agents choose their next state and pay for its occupancy, so that it is best for those in one state to split.
func addCongestion(s *source, r *request) {
	if !s.OneIn(3) {
		return
	}
	states, actions, rows := r.size("X"), r.size("U"), r.rows("kernel")
	for pair, costs := range r.rows("cost") {
		for z := range costs {
			costs[z] = exact.Int(s.Between(0, 2))
			copy(rows[pair*states+z], ref.Dirac(states, pair%actions%states))
		}
		costs[pair/actions] = exact.Int(s.Between(4, 9))
	}
}

// structureLimit keeps the discount low enough for a narrow enclosure. It often draws costs
// c₀(x,u) + b(z) and a kernel that ignores μ: the value is then known exactly.
func structureLimit(s *source, r *request) {
	addCongestion(s, r)
	if !s.OneIn(3) {
		r.capDiscount(0.875)
		return
	}
	r.capDiscount(maxIterativeDiscount)
	shared := s.Partition(4, r.size("X"))
	for pair, rows := range chunk(r.rows("kernel"), len(shared)) {
		own := s.Between(-9, 9)
		for z, row := range rows {
			r.rows("cost")[pair][z] = exact.Int(own + shared[z])
			copy(row, rows[0])
		}
	}
}

func solveLimit(r *request) *solution {
	const work = 50_000
	m := r.buildModel()
	s := r.newCostSolution(m, 1)
	values := limit.Solve(context.Background(), m, []ref.Law{m.Start}, limit.Effort{Width: s.scaleBy(0x1p-20), Work: work, Jobs: 1})
	return s.setEnclosure(values.Value(m.Start))
}
