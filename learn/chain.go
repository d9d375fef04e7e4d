package learn

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/linear"
	"github.com/mfcheck/mfcheck/ref/mdp"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/team"
)

// MaxChainWork limits Simulation.Law: the square of the number of head counts,
// times the steps between restarts plus the rules that may be picked in common.
const MaxChainWork = 200_000

// Picks returns the rules that the whole population may follow in one step,
// with their probabilities. Private picks leave one: the mixture.
func (e Exploration) Picks(states, actions int) ([]ref.Rule, ref.Law) {
	switch {
	case !e.Common:
		return []ref.Rule{e.Mixture(states, actions)}, ref.Uniform(1)
	case e.Rules != nil:
		return e.Rules, e.Weights
	}
	rules := slices.Collect(mdp.PureRules(states, actions))
	return rules, ref.Uniform(len(rules))
}

// Law returns P, the exact long-run law of μ for N agents: the stationary law of
// the head counts or, with restarts, their mean law over the steps between two.
func (s Simulation) Law(m *ref.Model) (fit.Training, error) {
	if s.Agents == 0 {
		return fit.Training{}, errors.New("the long-run distribution is known exactly only for a finite team")
	}
	lattice, picks := simplex.Lattice{Parts: len(m.States), Total: s.Agents}, exact.One
	if e := s.Exploration; e.Common && e.Rules == nil {
		picks = exact.Int(len(m.Actions)).Pow(len(m.States))
	} else if e.Common {
		picks = exact.Int(len(e.Rules))
	}
	if exact.Int(MaxChainWork).Less(exact.Int(lattice.Size()).Pow(2).Mul(picks.Add(exact.Int(s.Restart)))) {
		return fit.Training{}, fmt.Errorf("the chain of %d agents is too large for an exact distribution", s.Agents)
	}
	rules, probabilities := s.Exploration.Picks(len(m.States), len(m.Actions))
	var chain []ref.Law
	for _, counts := range lattice.All() {
		stage, next := m.At(ref.Empirical(counts)), make([]ref.Law, len(rules))
		for w, rule := range rules {
			next[w] = team.Step(stage, counts, rule)
		}
		chain = append(chain, ref.Mix(probabilities, next))
	}
	law := LatticeLaw(lattice.Parts, lattice.Total)
	if s.Restart == 0 {
		stationary, isUnique := Stationary(chain)
		if !isUnique {
			return fit.Training{}, errors.New("the head counts have more than one stationary distribution")
		}
		return fit.Training{Points: law.Points, Weights: stationary}, nil
	}
	byTime := []ref.Law{law.Weights}
	for t := range s.Restart - 1 {
		byTime = append(byTime, ref.Mix(byTime[t], chain))
	}
	law.Weights = ref.Mix(ref.Uniform(s.Restart), byTime)
	return law, nil
}

// Stationary returns the law π with πP = π for the chain with the rows P, and
// false if there are several. It is the one solution of π(I − P + 11ᵀ) = 1ᵀ.
func Stationary(chain []ref.Law) (ref.Law, bool) {
	system := linear.Identity(len(chain))
	for i, row := range chain {
		for j, probability := range row {
			system[j][i] = system[j][i].Sub(probability).Add(exact.One)
		}
	}
	return linear.Solve(system, slices.Repeat([]exact.Q{exact.One}, len(chain)))
}
