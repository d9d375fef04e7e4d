// Package nash proposes equilibria of finite mean-field games, in floats.
// Nothing here is trusted: ref/game proves the exploitability of a proposal.
//
//	search.go    which of the methods below run, and in what order
//	pure.go      enumeration of pure plans, and iterated best responses
//	descent.go   mirror descent with momentum, for games of any size
//	path.go      Newton's method along a barrier path, for games with small steps
package nash

import (
	"context"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/solver/floatmodel"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// Policy holds the probability γ_t(u|x) by t, then by x·actions + u.
type Policy [][]float64

// Candidate is a policy with estimates of its cost and its exploitability.
type Candidate struct {
	Policy               Policy
	Cost, Exploitability float64
}

// Solver searches one game. It is not safe for concurrent use.
type Solver struct {
	model                   *indexed.Model
	stateCount, actionCount int
	discount                float64
	work                    int // the operations of one pass over time
	evaluator               *indexed.Evaluator[float64]

	flow         [][]float64 // of the policy that was evaluated last
	joint        []float64
	qPlan, qBest []float64
	// The values of the policy and of a best response, now and one step later.
	value, best, laterValue, laterBest []float64
}

// NewSolver returns a solver for a model with a horizon.
func NewSolver(m *indexed.Model) *Solver {
	stateCount, pairCount := len(m.States), len(m.Cost)
	s := &Solver{model: m, stateCount: stateCount, actionCount: len(m.Actions), discount: m.Discount.Float(),
		work:      m.Horizon * (m.TransitionCount() + pairCount + m.Graph.Size()),
		evaluator: indexed.NewEvaluator(m, floatmodel.Floats{AcceptRows: true}), flow: floats.NewMatrix(m.Horizon+1, stateCount),
		joint: make([]float64, pairCount), qPlan: make([]float64, pairCount), qBest: make([]float64, pairCount)}
	values := floats.NewMatrix(4, stateCount)
	s.value, s.best, s.laterValue, s.laterBest = values[0], values[1], values[2], values[3]
	s.flow[0] = floats.FromRationals(m.Start)
	return s
}

func (s *Solver) newPolicy() Policy { return floats.NewMatrix(s.model.Horizon, len(s.joint)) }

func (p Policy) clone() Policy {
	return slices.Collect(slices.Chunk(slices.Concat(p...), len(p[0])))
}

// uniformPolicy returns a policy whose times share one rule.
func (s *Solver) uniformPolicy() Policy {
	return slices.Repeat(Policy{slices.Repeat([]float64{1 / float64(s.actionCount)}, len(s.joint))}, s.model.Horizon)
}

// nothingIsUsed makes an evaluator give an undefined cost as 0 and an undefined row as empty, with no error.
func nothingIsUsed(_, _ int) bool { return false }

// locate returns the point of time t, and sets s.joint.
func (s *Solver) locate(t int, mu, rule []float64) indexed.Point[float64] {
	for x, mass := range mu {
		for pair := x * s.actionCount; pair < (x+1)*s.actionCount; pair++ {
			s.joint[pair] = mass * rule[pair]
		}
	}
	return indexed.Point[float64]{Time: t, Mu: mu, Joint: s.joint, Used: nothingIsUsed}
}

// advance sets s.flow[t+1].
func (s *Solver) advance(t int, rule []float64) {
	rows, _ := s.evaluator.Rows(s.locate(t, s.flow[t], rule))
	mu := s.flow[t+1]
	clear(mu)
	for pair, mass := range s.joint {
		if mass != 0 {
			next, probabilities := rows.Row(pair)
			for i, y := range next {
				mu[y] += float64(mass * probabilities[i])
			}
		}
	}
	// A row such as (mu[0], mu[1]) would square an error in the total at each step.
	floats.Normalise(mu)
}

func (s *Solver) terminalCosts(mu []float64) []float64 {
	costs, _ := s.evaluator.Terminal(indexed.Point[float64]{Mu: mu, Used: nothingIsUsed})
	return costs
}

// evaluate follows the policy's flow and does backward induction. After the step of
// each time it calls visit, if set, which may read s.qPlan and s.qBest and change that
// time's rule. If the context ends, or a value is not finite, the exploitability is +∞.
func (s *Solver) evaluate(ctx context.Context, policy Policy, visit func(t int)) Candidate {
	for t := 0; t < len(policy) && ctx.Err() == nil; t++ {
		s.advance(t, policy[t])
	}
	copy(s.value, s.terminalCosts(s.flow[s.model.Horizon]))
	copy(s.best, s.value)
	for t, rule := range slices.Backward(policy) {
		if ctx.Err() != nil {
			return Candidate{policy, 0, math.Inf(1)}
		}
		s.backUp(t, rule)
		if visit != nil {
			visit(t)
		}
	}
	cost := floats.Dot(s.flow[0], s.value)
	exploitability := cost - floats.Dot(s.flow[0], s.best)
	if math.IsNaN(exploitability) {
		exploitability = math.Inf(1)
	}
	return Candidate{policy, cost, max(exploitability, 0)}
}

// backUp is one step of backward induction, for the rule and for a best response.
func (s *Solver) backUp(t int, rule []float64) {
	s.value, s.best, s.laterValue, s.laterBest = s.laterValue, s.laterBest, s.value, s.best
	at := s.locate(t, s.flow[t], rule)
	costs, _ := s.evaluator.Costs(at)
	rows, _ := s.evaluator.Rows(at)
	laterValue, laterBest := s.laterValue, s.laterBest
	for x := range s.stateCount {
		value, best := 0.0, math.Inf(1)
		for pair := x * s.actionCount; pair < (x+1)*s.actionCount; pair++ {
			var meanValue, meanBest float64
			next, probabilities := rows.Row(pair)
			for i, y := range next {
				meanValue += float64(probabilities[i] * laterValue[y])
				meanBest += float64(probabilities[i] * laterBest[y])
			}
			s.qPlan[pair], s.qBest[pair] = costs[pair]+float64(s.discount*meanValue), costs[pair]+float64(s.discount*meanBest)
			value, best = value+float64(rule[pair]*s.qPlan[pair]), min(best, s.qBest[pair])
		}
		s.value[x], s.best[x] = value, best
	}
}

// MeasureCostRange returns the greatest minus the least cost that occurs when everybody acts
// uniformly at random. If those costs are all equal it returns their size, or else 1.
func (s *Solver) MeasureCostRange(ctx context.Context) float64 {
	least, greatest := math.Inf(1), math.Inf(-1)
	include := func(costs, masses []float64) {
		for i, cost := range costs {
			if masses[i] > 0 {
				least, greatest = min(least, cost), max(greatest, cost)
			}
		}
	}
	for t, rule := range s.uniformPolicy() {
		if ctx.Err() != nil {
			return 1
		}
		s.advance(t, rule)
		costs, _ := s.evaluator.Costs(s.locate(t, s.flow[t], rule))
		include(costs, s.joint)
	}
	if s.model.Terminal != nil {
		include(s.terminalCosts(s.flow[s.model.Horizon]), s.flow[s.model.Horizon])
	}
	size := max(-least, greatest)
	switch {
	case !(0 < size && size < math.MaxFloat64/2):
		return 1
	case greatest-least <= roundingLevel*size:
		return size
	}
	return greatest - least
}

// RoundToFractions returns the plan of the simplest fractions that is no worse than a small candidate, if there is one.
func (s *Solver) RoundToFractions(ctx context.Context, c Candidate, costRange float64) (ref.Plan, bool) {
	const maxProbabilityCount, negligible = 4000, 1e-11
	if len(c.Policy)*len(s.joint) > maxProbabilityCount {
		return ref.Plan{}, false
	}
	for _, tolerance := range []float64{1, 1e-6, 1e-14} {
		plan, policy := ref.Plan{Cycle: make([]ref.Rule, len(c.Policy))}, c.Policy.clone()
		for t, rule := range policy {
			for probabilities := range slices.Chunk(rule, s.actionCount) {
				for u, probability := range probabilities {
					if probability <= negligible {
						probabilities[u] = 0
					}
				}
				law := floats.RoundLaw(probabilities, tolerance)
				plan.Cycle[t] = append(plan.Cycle[t], law)
				copy(probabilities, floats.FromRationals(law))
			}
		}
		if s.evaluate(ctx, policy, nil).Exploitability <= c.Exploitability+float64(roundingLevel*costRange) {
			return plan, true
		}
	}
	return ref.Plan{}, false
}
