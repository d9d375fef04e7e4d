package theorems

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/internal/labelled"
	"github.com/mfcheck/mfcheck/learn"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/team"
)

// explorationCase is a population that explores, and one state, action and target that an agent learns.
type explorationCase struct {
	Model modelfile.JSON `json:"model"`
	// Agents is 0 for the infinite population, whose flow must then visit few laws.
	Agents      int               `json:"agents"`
	Exploration learn.Exploration `json:"exploration"`
	State       int               `json:"state"`
	Action      int               `json:"action"`
	Target      int               `json:"target"` // 0 is the cost, and 1 + y the probability of y
	Basis       string            `json:"basis"`
	Seed        uint64            `json:"seed"` // of a simulation
}

const maxChainStates = 32

// drawExploration constructs an ergodic exploration that determines the basis.
// Every probability is at least 1/10, so a team reaches every head count in one step.
func drawExploration(t *rapid.T) explorationCase {
	states, agents := 2, rapid.SampledFrom([]int{3, 0, 2}).Draw(t, "agents")
	if agents == 2 && rapid.Bool().Draw(t, "three states") {
		states = 3
	}
	m := generators.Model(states, 2, generators.Jumping).Draw(t, "model")
	tenths := func(minimum, maximum int) exact.Q {
		return exact.Frac(rapid.IntRange(minimum, maximum).Draw(t, "tenths"), 10)
	}
	coin := func(probability exact.Q) ref.Law { return ref.Law{probability, exact.One.Sub(probability)} }
	c := explorationCase{Model: modelfile.JSON{Model: m}, Agents: agents}
	c.Exploration = learn.Exploration{Weights: coin(tenths(3, 7)), Common: agents == 0 || rapid.Bool().Draw(t, "common")}
	for _, first := range []exact.Q{tenths(8, 10), tenths(0, 2)} {
		rule := slices.Repeat(ref.Rule{coin(first)}, states)
		if agents > 0 {
			rule[1] = coin(tenths(2, 8))
		}
		c.Exploration.Rules = append(c.Exploration.Rules, rule)
	}
	for x := range m.States {
		for u, row := range m.Kernel[x] {
			for y := range row {
				row[y] = row[y].Scale(exact.Half).Add(ref.Const(exact.Frac(1, 2*states)))
			}
			// The infinite population goes where its action and its half of the simplex say.
			if agents == 0 && x == 0 {
				level := func() *ref.Func { return ref.Const(tenths(1+6*u, 3+6*u)) }
				row[0] = ref.If(ref.Fraction(0).Sub(ref.Const(exact.Half)), level(), level())
				row[1] = rewrite.Complement(row, 1)
			} else if agents == 0 {
				m.Kernel[x][u] = m.Kernel[0][u]
			}
		}
	}
	if agents == 0 {
		m.Start = m.Flow(ref.Dirac(states, 0), c.Exploration.Rules[0])
	}
	bases := []string{"poly:0", "poly:1", "bins:2"}
	if agents == 2 {
		bases = bases[:2]
	}
	c.Basis = rapid.SampledFrom(bases).Draw(t, "basis")
	c.State, c.Action = rapid.IntRange(0, states-1).Draw(t, "state"), rapid.IntRange(0, 1).Draw(t, "action")
	c.Target, c.Seed = rapid.IntRange(0, states).Draw(t, "target"), rapid.Uint64().Draw(t, "seed")
	// A steep cost makes the training law matter.
	m.Cost[c.State][c.Action] = m.Cost[c.State][c.Action].Add(ref.Fraction(0).Sub(ref.Const(exact.Half)).Pow(3).Scale(exact.Int(20)))
	return c
}

// features is nil unless the basis is one of a few small ones.
func (c explorationCase) features() fit.Features {
	states := len(c.Model.States)
	return map[string]fit.Features{"poly:0": fit.Polynomials(states, 0), "poly:1": fit.Polynomials(states, 1), "bins:2": fit.Bins(states, 2)}[c.Basis]
}

func (c explorationCase) simulation() learn.Simulation {
	return learn.Simulation{Agents: c.Agents, Exploration: c.Exploration, OneAgent: true, Seed: c.Seed}
}

func (c explorationCase) target() *ref.Func {
	if c.Target == 0 {
		return c.Model.Cost[c.State][c.Action]
	}
	return c.Model.Kernel[c.State][c.Action][c.Target-1]
}

func (c explorationCase) validate() error {
	m := c.Model.Model
	switch {
	case m == nil || len(m.States) > 3 || len(m.Actions) > 3 || c.Agents > 3 || len(c.Exploration.Rules) == 0 || len(c.Exploration.Rules) > 3:
		return errors.New("a case has a model, and up to 3 states, actions, agents and rules")
	case min(c.State, c.Action, c.Target) < 0 || c.State >= len(m.States) || c.Action >= len(m.Actions) || c.Target > len(m.States):
		return errors.New("the state, the action or the target is not the model's")
	case c.features() == nil:
		return errors.New("the basis is not poly:0, poly:1 or bins:2")
	}
	if err := c.simulation().Validate(m); err != nil {
		return err
	}
	if slices.ContainsFunc(slices.Concat(c.Exploration.Mixture(len(m.States), len(m.Actions))...), exact.Q.IsZero) {
		return errors.New("an action is never tried")
	}
	chain := c.buildChain()
	if chain.next == nil {
		return fmt.Errorf("the flow leaves the simulator's grid, or visits more than %d distributions", maxChainStates/len(m.States))
	}
	// Doeblin's condition, within two steps, makes the chain geometrically ergodic.
	reached := slices.Repeat([]bool{true}, len(chain.next))
	for _, row := range chain.next {
		for j, probability := range ref.Mix(row, chain.next) {
			reached[j] = reached[j] && !probability.IsZero()
		}
	}
	if !slices.Contains(reached, true) || chain.conditionOn(c.State).Points == nil {
		return errors.New("the chain is not proven to be ergodic, or it does not visit the state in the long run")
	}
	return nil
}

// agentChain is the Markov chain of μ and the state of the agent who learns, by
// brute force. For a team it has a node for each tuple of states.
type agentChain struct {
	points     []ref.Law // the μ of each node
	states     []int     // the agent's state at each node
	next       []ref.Law
	stationary ref.Law // nil if there are several
}

func (c explorationCase) buildChain() agentChain {
	build := c.buildFlowChain
	if c.Agents > 0 {
		build = c.buildTeamChain
	}
	chain := build()
	if chain.next != nil {
		chain.stationary, _ = learn.Stationary(chain.next)
	}
	return chain
}

// buildTeamChain goes through every way in which the agents can pick their rules.
func (c explorationCase) buildTeamChain() (chain agentChain) {
	e, brute, pickCount := c.Exploration, labelled.New(c.Model.Model, c.Agents), c.Agents
	if e.Common {
		pickCount = 1
	}
	for _, tuple := range brute.States {
		var probabilities ref.Law
		var rows []ref.Law
		for _, picks := range labelled.Tuples(len(e.Rules), pickCount) {
			probability, actions := exact.One, make([]ref.Law, c.Agents)
			for _, w := range picks {
				probability = probability.Mul(e.Weights[w])
			}
			for agent, x := range tuple {
				actions[agent] = e.Rules[picks[agent%pickCount]][x]
			}
			_, row := brute.Step(tuple, actions)
			probabilities, rows = append(probabilities, probability), append(rows, row)
		}
		chain.points, chain.states = append(chain.points, ref.Empirical(brute.Counts(tuple))), append(chain.states, tuple[0])
		chain.next = append(chain.next, ref.Mix(probabilities, rows))
	}
	return chain
}

// buildFlowChain follows (18) from the start. It is empty if the flow visits too many laws, or one off the grid.
func (c explorationCase) buildFlowChain() (chain agentChain) {
	m, states := c.Model.Model, len(c.Model.States)
	rules, probabilities := c.Exploration.Picks(states, len(m.Actions))
	laws := []ref.Law{m.Start}
	for i := 0; i < len(laws); i++ {
		stage := m.At(laws[i])
		for x := range states {
			row := make(ref.Law, maxChainStates)
			for w, rule := range rules {
				_, flow := stage.Step(laws[i], rule)
				if !slices.ContainsFunc(laws, flow.Equal) {
					laws = append(laws, flow)
				}
				if len(laws)*states > maxChainStates || !isOnGrid(laws[i]) {
					return agentChain{}
				}
				to := row[slices.IndexFunc(laws, flow.Equal)*states:]
				for y, probability := range ref.Mix(rule[x], stage.Kernel[x]) {
					to[y] = to[y].Add(probabilities[w].Mul(probability))
				}
			}
			chain.points, chain.states, chain.next = append(chain.points, laws[i]), append(chain.states, x), append(chain.next, row)
		}
	}
	for i, row := range chain.next {
		chain.next[i] = row[:len(chain.next)]
	}
	return chain
}

func isOnGrid(mu ref.Law) bool { return mu.Equal(ref.Empirical(team.NearestCounts(mu, learn.Grid))) }

// conditionOn is the stationary law of μ given that the agent is in the state x, by plain conditioning.
func (chain agentChain) conditionOn(x int) (law fit.Training) {
	for i, probability := range chain.stationary {
		if chain.states[i] == x && !probability.IsZero() {
			law.Points, law.Weights = append(law.Points, chain.points[i]), append(law.Weights, probability)
		}
	}
	law.Weights = ref.Project(law.Weights)
	return law
}

// computeLongRunLaw is P as the product computes it for a team, and as the chain has it for the
// infinite population. A μ may be listed several times.
func (c explorationCase) computeLongRunLaw(chain agentChain) fit.Training {
	if c.Agents == 0 {
		return fit.Training{Points: chain.points, Weights: chain.stationary}
	}
	return must(c.simulation().Law(c.Model.Model)) // the chain is small and ergodic
}

func (c explorationCase) shrink() iter.Seq[explorationCase] {
	return generators.Edits(
		shrinkModel(c, func(c *explorationCase) *modelfile.JSON { return &c.Model }),
		generators.Edit(generators.ShrinkRules(c.Exploration.Rules), func(rules []ref.Rule) explorationCase {
			edited := c
			edited.Exploration.Rules = rules
			return edited
		}))
}

func (c explorationCase) String() string {
	return fmt.Sprintf("%sagents (0 is infinite): %d\nrules %v, picked with the probabilities %v; in common: %t\nstate %d, action %d, target %d, basis %s, seed %d",
		formatModel(c.Model), c.Agents, c.Exploration.Rules, c.Exploration.Weights, c.Exploration.Common, c.State, c.Action, c.Target, c.Basis, c.Seed)
}
