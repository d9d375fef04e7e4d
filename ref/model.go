package ref

import (
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Model is a finite mean-field control problem. Its cost is Σ βᵗ·k(μ_t, γ_t)
// over t < Horizon, plus β^Horizon times the mean terminal cost.
type Model struct {
	About           string
	States, Actions []string
	Discount        exact.Q
	Start           Law
	Cost            [][]*Func   // c(x,u,·) is Cost[x][u]
	Kernel          [][][]*Func // T(y|x,u,·) is Kernel[x][u][y]
	Horizon         int         // 0 is an infinite horizon
	Terminal        []*Func     // by state; nil is 0
	// Reward says that Cost and Terminal hold negated rewards. It matters only
	// to how files are written and results are shown.
	Reward bool
}

// Stage is a model with its μ frozen: an ordinary MDP's cost and kernel.
type Stage struct {
	Cost   [][]exact.Q `json:"cost"`   // [x][u]
	Kernel [][]Law     `json:"kernel"` // [x][u]
}

// At freezes the model at μ.
func (m *Model) At(mu Law) Stage {
	stage := Stage{make([][]exact.Q, len(m.States)), make([][]Law, len(m.States))}
	for x := range m.States {
		stage.Cost[x], stage.Kernel[x] = ValuesAt(m.Cost[x], mu), make([]Law, len(m.Actions))
		for u := range m.Actions {
			stage.Kernel[x][u] = ValuesAt(m.Kernel[x][u], mu)
		}
	}
	return stage
}

// Under returns the Markov chain of one agent who follows the rule: each
// state's mean cost and its law of the next state.
func (s Stage) Under(rule Rule) (cost []exact.Q, next []Law) {
	cost, next = make([]exact.Q, len(rule)), make([]Law, len(rule))
	for x := range rule {
		cost[x], next[x] = exact.Dot(rule[x], s.Cost[x]), Mix(rule[x], s.Kernel[x])
	}
	return cost, next
}

// Step returns the mean cost and the next law of a population μ under the rule.
func (s Stage) Step(mu Law, rule Rule) (exact.Q, Law) {
	cost, next := s.Under(rule)
	return exact.Dot(mu, cost), Mix(mu, next)
}

// Flow is F(μ,γ) = Σ μ(x)γ(u|x)T(·|x,u,μ).
func (m *Model) Flow(mu Law, rule Rule) Law {
	_, next := m.At(mu).Step(mu, rule)
	return next
}

// StageCost is k(μ,γ) = Σ μ(x)γ(u|x)c(x,u,μ).
func (m *Model) StageCost(mu Law, rule Rule) exact.Q {
	cost, _ := m.At(mu).Step(mu, rule)
	return cost
}

// TerminalCost is Σ μ(x)·terminal(x,μ).
func (m *Model) TerminalCost(mu Law) exact.Q { return exact.Dot(ValuesAt(m.Terminal, mu), mu) }
