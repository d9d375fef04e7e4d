// Package team is the control problem of N agents, as an MDP on head counts.
// docs/dev/team.md says why its enclosures hold.
//
// Head counts are a []int with one entry for each state. Slices over all head
// counts are indexed by their rank in simplex.Lattice{Parts: states, Total: N}.
// Coordinated agents choose a Split, and the cost of a step is their mean cost.
// Agents who follow a Plan or a Feedback each draw their own action.
//
// A function that takes a width returns a proven enclosure. It is at most that
// wide unless floats cannot reach the width and exact arithmetic would be slow.
// A width of 0 asks for the exact value, whatever it takes.
package team

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Split is a coordinated action: split[x][u] of the agents in state x take action u.
type Split [][]int

// Feedback gives a rule for each time and head count, indexed [time][rank].
// The last time repeats for ever.
type Feedback [][]ref.Rule

// At returns the rules of time t, by rank.
func (f Feedback) At(t int) []ref.Rule { return f[min(t, len(f)-1)] }

// Validate reports why f is not a feedback of the given sizes, if it is not.
func (f Feedback) Validate(states, actions, agents int) error {
	if len(f) == 0 {
		return errors.New("a feedback has no rules")
	}
	for _, rules := range f {
		if size := (simplex.Lattice{Parts: states, Total: agents}).Size(); len(rules) != size {
			return fmt.Errorf("a feedback has rules for %d head counts, not %d", len(rules), size)
		}
		for _, rule := range rules {
			if err := simplex.ValidatePlan(ref.Stationary(rule), states, actions); err != nil {
				return err
			}
		}
	}
	return nil
}

// Lattice returns all head counts of the same states and agents as the given one.
func Lattice(counts []int) simplex.Lattice {
	lattice := simplex.Lattice{Parts: len(counts)}
	for _, count := range counts {
		lattice.Total += count
	}
	return lattice
}

// Step returns the law of the next head counts, by rank, when each agent draws
// an action from the rule. The stage is the model at the head counts' law.
func Step(stage ref.Stage, counts []int, rule ref.Rule) []exact.Q {
	_, rows := stage.Under(rule)
	return newSpace(Lattice(counts)).convolve(counts, rows)
}

// Exact returns V_N and an optimal policy, exactly.
func Exact(m *ref.Model, agents int) *Solution {
	return New(m, NearestCounts(m.Start, agents)).solve(context.Background(), exact.Zero, true, nil)
}

// Value encloses V_N at the head counts. It is exact for tiny sizes.
func Value(m *ref.Model, counts []int, width exact.Q) exact.Interval {
	p := New(m, counts)
	if p.isTiny(m.Horizon) {
		width = exact.Zero
	}
	return p.solve(context.Background(), width, p.isSmall(m.Horizon), nil).At(counts)
}

// PlanCost is Problem.PlanCost for agents who start at the head counts.
func PlanCost(m *ref.Model, counts []int, plan ref.Plan, width exact.Q) exact.Interval {
	cost, _ := New(m, counts).PlanCost(context.Background(), plan, width) // a table has no errors
	return cost
}

// FeedbackCost is Problem.FeedbackCost for agents who start at the head counts.
func FeedbackCost(m *ref.Model, counts []int, feedback Feedback, width exact.Q) exact.Interval {
	cost, _ := New(m, counts).FeedbackCost(context.Background(), feedback, width) // a table has no errors
	return cost
}

// Solve is Problem.Solve for so many agents, if they pass Fits.
func Solve(ctx context.Context, m *ref.Model, agents int, width exact.Q, progress func(done, total int)) (*Solution, error) {
	if err := Fits(m, agents, width.IsZero()); err != nil {
		return nil, err
	}
	return New(m, NearestCounts(m.Start, agents)).Solve(ctx, width, progress)
}

// NearestCounts returns the count vector of the agents whose law is nearest to μ: each
// state gets the integer part of agents·μ(x), and the largest remainders get the
// unassigned agents, the first state on a tie.
func NearestCounts(mu ref.Law, agents int) []int {
	counts, remainders, unassigned := make([]int, len(mu)), make([]exact.Q, len(mu)), agents
	for x, mass := range mu {
		quota := mass.Mul(exact.Int(agents))
		integer, _, _ := quota.Floor().Small()
		counts[x], remainders[x], unassigned = int(integer), quota.Sub(exact.Int(integer)), unassigned-int(integer)
	}
	for range unassigned {
		x := slices.IndexFunc(remainders, slices.MaxFunc(remainders, exact.Q.Cmp).Equal)
		counts[x], remainders[x] = counts[x]+1, exact.Zero
	}
	return counts
}
