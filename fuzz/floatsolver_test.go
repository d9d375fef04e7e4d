package fuzz_test

import (
	"github.com/mfcheck/mfcheck/fuzz"
	"github.com/mfcheck/mfcheck/internal/floats"
)

// floatSolver implements every operation in plain float64, sharing no algorithm with the
// reference. With no fault, it shows that the fuzzer raises no false alarm. With one of the
// faults that such programs have, it shows that the fuzzer finds it, and it selects the test vectors.
type floatSolver struct{ fault string }

func (s floatSolver) hasFault(fault string) bool { return s.fault == fault }

// floatOptions allow for the grid on which floatSolver finds the limit's value, and for its iteration towards an equilibrium.
func floatOptions(ops ...string) fuzz.Options {
	return fuzz.Options{Ops: ops, Relative: map[string]float64{"limit_value": 1e-2, "equilibrium": 1e-2}}
}

// fault is a defect that floatSolver can have in an operation.
type fault struct{ op, name, about string }

var faults = []fault{
	{"tv", "l1-not-halved", "the L1 norm stands in for half of it"},
	{"tv", "largest-entry", "the largest difference in one state, which is right for up to three"},
	{"tv", "single-precision", "the masses are stored as float32"},
	{"transport", "greedy", "the cheapest cell is filled first, and never emptied"},
	{"transport", "north-west-corner", "points are matched in their order, whatever the costs"},
	{"transport", "transposed-cost", "a square cost matrix is read transposed"},
	{"transport", "negative-costs-clipped", "costs are taken to be distances"},
	{"transport", "small-masses-dropped", "a mass below 1e-8 counts as 0"},
	{"transport", "absolute-epsilon", "a path must be cheaper by 1e-7, whatever the scale of the costs"},
	{"transport", "big-m", "1e9 stands in for infinity"},
	{"transport", "exact-totals", "masses whose float totals differ in the last bit are called infeasible"},
	{"transport", "large-rewards-ignored", "a cost below −1e15 is taken for a missing route, and counts as 0"},
	{"wasserstein_1d", "unsorted-points", "the points are taken to be sorted"},
	{"wasserstein_1d", "unsorted-masses", "the points are sorted, and their masses are not"},
	{"wasserstein_1d", "integer-result", "the cost has the type of the points, so for integers it is truncated"},
	{"wasserstein_1d", "no-root", "the p-th power of the distance is returned"},
	{"wasserstein", "p-norm", "the distance between points is the p-norm, not the Euclidean one"},
	{"wasserstein", "plan-of-order-one", "the plan that is optimal for p = 1 is used for every p"},
	{"dobrushin", "same-state-pairs", "two actions in one state are compared too"},
	{"dobrushin", "same-action-only", "both states take the same action"},
	{"dobrushin", "two-laws", "the two rows are taken at different μ"},
	{"dobrushin", "centre-only", "the kernel is looked at only at the uniform μ"},
	{"dobrushin", "neighbours-only", "only consecutive states are compared"},
	{"lstsq", "no-rank-threshold", "a singular value that is only rounding noise is divided by"},
	{"lstsq", "absolute-rank-threshold", "a singular value below 1e-5 counts as 0, whatever the scale"},
	{"lstsq", "ridge", "1e-8 is added to the diagonal of the normal equations"},
	{"lstsq", "normal-equations", "a singular value below 1e-8 of the largest is lost, as in the normal equations"},
	{"lstsq", "transposed-system", "a square system is solved transposed"},
	{"project", "absolute-values", "negative entries are mirrored, not clipped"},
	{"project", "sum-before-clipping", "the row is divided by its sum before clipping"},
	{"project", "no-positive-entry", "a row with no positive entry is divided by 0"},
	{"project", "epsilon-in-divisor", "1e-12 is added to the divisor, so a small row does not sum to 1"},
	{"flow", "own-vertex", "the kernel is taken at the agent's own state, not at μ"},
	{"flow", "likeliest-action", "a randomised rule is replaced by its likeliest action"},
	{"flow", "updated-in-place", "μ is overwritten while it is still being read"},
	{"plan_cost", "discounts-first-step", "the cost at t = 0 is discounted"},
	{"plan_cost", "frozen-law", "the model stays frozen at the starting μ"},
	{"plan_cost", "cost-after-move", "a step's cost is taken at the next μ"},
	{"open_loop_cost", "fed-true-flow", "the policy sees the true flow, which is closed loop"},
	{"open_loop_cost", "paid-on-learned-flow", "the costs are those of the learned flow"},
	{"closed_loop_cost", "stale-law", "the policy sees the μ of the step before"},
	{"closed_loop_cost", "one-step-more", "the costs at t = 0 … H are summed, not those up to H − 1"},
	{"mdp_value", "iteration-cap", "value iteration stops silently after 1000 sweeps"},
	{"mdp_value", "stops-on-small-change", "value iteration stops at a change of 1e-8 of the value, with no factor 1 − β"},
	{"mdp_value", "stops-on-stable-policy", "value iteration stops once the greedy policy repeats"},
	{"mdp_value", "minimum-starts-at-zero", "the running minimum starts at 0"},
	{"mdp_restricted_value", "all-actions-allowed", "the action sets are ignored"},
	{"mdp_restricted_value", "finite-penalty", "an action that is not allowed costs 1e9"},
	{"mdp_horizon_value", "terminal-ignored", "the terminal cost is 0"},
	{"mdp_horizon_value", "terminal-undiscounted", "the terminal cost is discounted one step less"},
	{"mdp_absorbing_value", "discount-near-one", "a discount of 1 − 1e-6 stands in for 1"},
	{"mdp_absorbing_value", "singular-system", "the absorbing states stay in I − P, which is then singular"},
	{"team_value", "agents-act-alike", "all agents in a state take the same action"},
	{"team_value", "total-not-mean", "the agents' costs are summed, not averaged"},
	{"team_value", "agent-left-out", "an agent sees the law of the others, without itself"},
	{"team_open_loop_cost", "mean-field-flow", "N agents are taken to follow the infinite population's flow"},
	{"team_closed_loop_cost", "common-draw", "the agents in a state share one draw of the action"},
	{"limit_value", "pure-rules-only", "the population never splits within a state"},
	{"limit_value", "frozen-law", "the model stays frozen at the starting μ"},
	{"learn_steps", "stale-residual", "every residual uses the starting coefficients"},
	{"learn_steps", "next-row-only", "only the row of the state that was reached is updated"},
	{"learn_steps", "unsigned-residual", "the residual's size stands in for the residual"},
	{"exploitability", "myopic-response", "the best response looks one step ahead, then follows the plan"},
	{"exploitability", "undiscounted-response", "the best response is not discounted"},
	{"equilibrium", "last-response", "the last best response is returned, not the average"},
	{"equilibrium", "frozen-law", "the costs are taken at the starting μ in every step"},
	{"resnet_gradient", "softsign-slope", "φ′ is 1/(1 + |z|), without the square"},
	{"resnet_gradient", "skip-connection-lost", "the backward pass leaves out the identity term"},
	{"stochastic_gradient", "noise-scaled-by-h", "the noise is scaled by h, not √h"},
	{"particle_gradient", "mean-detached", "the mean of the particles is treated as a constant"},
}

// mixRows returns Σ weights[i]·rows[i].
func mixRows(weights []float64, rows [][]float64) []float64 {
	sum := make([]float64, len(rows[0]))
	for i, row := range rows {
		floats.AddScaled(sum, weights[i], row)
	}
	return sum
}

func unitVector(n, i int) []float64 {
	e := make([]float64, n)
	e[i] = 1
	return e
}

func tabulate[T any](n int, entry func(int) T) []T {
	entries := make([]T, n)
	for i := range entries {
		entries[i] = entry(i)
	}
	return entries
}

func transpose(a [][]float64) [][]float64 {
	return tabulate(len(a[0]), func(j int) []float64 { return tabulate(len(a), func(i int) float64 { return a[i][j] }) })
}
