package learn

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/files/logfile"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/team"
)

// MaxAgents limits a simulated team.
const MaxAgents = 1_000_000

// Grid is the denominator of the infinite population's fractions. Its flow is
// rounded to it at each step, since exact fractions would double their digits.
const Grid = 1_000_000

// Exploration is how agents act while they explore: at each step a rule is
// picked afresh, by the weights. It ignores μ.
type Exploration struct {
	// With no Rules, every pure rule is as likely as any other.
	Rules   []ref.Rule `json:"rules,omitempty"`
	Weights ref.Law    `json:"weights,omitempty"`
	// Common makes one pick for all agents. Otherwise each picks in private.
	Common bool `json:"common"`
}

// Mixture is the rule of one agent, averaged over the pick.
func (e Exploration) Mixture(states, actions int) ref.Rule {
	mixture := slices.Repeat(ref.Rule{ref.Uniform(actions)}, states)
	for x := 0; x < states && e.Rules != nil; x++ {
		var laws []ref.Law
		for _, rule := range e.Rules {
			laws = append(laws, rule[x])
		}
		mixture[x] = ref.Mix(e.Weights, laws)
	}
	return mixture
}

// Simulation is a seeded run of exploration. It starts at the model's start.
type Simulation struct {
	// Agents is the size of the team; 0 is the infinite population.
	Agents      int         `json:"agents"`
	Exploration Exploration `json:"exploration"`
	// Restart, if not 0, is the number of steps after which a new μ is drawn,
	// uniformly among the head counts or on the Grid.
	Restart int `json:"restart,omitempty"`
	// OneAgent keeps the steps of one agent only, which is what the online learners see.
	OneAgent bool   `json:"one_agent,omitempty"`
	Seed     uint64 `json:"seed"`
}

// Validate reports why the simulation cannot run on the model, if it cannot.
func (s Simulation) Validate(m *ref.Model) error {
	switch e := s.Exploration; {
	case s.Agents < 0 || s.Agents > MaxAgents:
		return fmt.Errorf("a simulation has at most %d agents, and not %d", MaxAgents, s.Agents)
	case s.Restart < 0:
		return errors.New("the steps between restarts cannot be negative")
	case e.Rules == nil && e.Weights == nil:
		return nil
	}
	if err := s.Exploration.Weights.Validate(len(s.Exploration.Rules)); err != nil {
		return fmt.Errorf("the weights of the rules are no distribution: %w", err)
	}
	return simplex.ValidatePlan(ref.Plan{Cycle: s.Exploration.Rules}, len(m.States), len(m.Actions))
}

// Weighted reports whether the steps have weights other than 1. They do for a
// whole infinite population: a step is then each (x, u, x′) with its exact mass.
func (s Simulation) Weighted() bool { return s.Agents == 0 && !s.OneAgent }

// Steps is IndexedSteps for a valid table. It panics if the simulation is not valid.
func (s Simulation) Steps(m *ref.Model, steps int) iter.Seq[logfile.Step] {
	return func(yield func(logfile.Step) bool) {
		for step, err := range s.IndexedSteps(indexed.FromTable(m), steps) {
			if err != nil {
				panic(err)
			} else if !yield(step) {
				return
			}
		}
	}
}

// IndexedSteps yields what is observed in the given number of time steps. An error ends the sequence:
// the simulation is not valid, or it has reached an undefined cost or a row that is no distribution.
//
// In the formulas, nu and joint are those of the actions taken in the step. A model that
// reads t runs in episodes: after its horizon, t is 0 and the population is at the start again.
func (s Simulation) IndexedSteps(m *indexed.Model, steps int) iter.Seq2[logfile.Step, error] {
	return func(yield func(logfile.Step, error) bool) {
		if err := s.Validate(&ref.Model{States: m.States, Actions: m.Actions}); err != nil {
			yield(logfile.Step{}, err)
			return
		}
		sim := newSimulator(s, m)
		for step := range steps {
			if sim.readsTime {
				sim.time = step % m.Horizon
			}
			if s.Restart > 0 && step > 0 && step%s.Restart == 0 {
				sim.assignStates(sim.drawCounts())
			} else if step == 0 || sim.readsTime && sim.time == 0 {
				sim.assignStates(team.NearestCounts(m.Start, sim.total))
			}
			if !sim.advance(yield) {
				return
			}
		}
	}
}

// sampler draws from a distribution.
type sampler struct {
	law           ref.Law
	probabilities []float64
}

func newSampler(law ref.Law) sampler { return sampler{law, floats.FromRationals(law)} }

// draw returns the quantile of a uniform number in [0, 1). It is never an outcome of probability 0.
func (d sampler) draw(uniform float64) (outcome int) {
	for i := 0; i < len(d.probabilities) && uniform >= 0; i++ {
		if d.probabilities[i] > 0 {
			outcome, uniform = i, uniform-d.probabilities[i]
		}
	}
	return outcome
}

// agent is an agent that the simulator follows: each one of a team, or one of the infinite population.
type agent struct {
	state, action int
	uniform       float64 // selects the next state
}

// simulator is a running simulation.
type simulator struct {
	Simulation
	stageEvaluator
	random      *rand.Rand
	time, total int   // total is that of the counts: the agents, or the Grid
	counts      []int // by state
	agents      []agent
	rule, pure  []sampler   // the present rule, by state; the deterministic actions
	inflows     [][]float64 // a buffer, by next state
}

func newSimulator(s Simulation, m *indexed.Model) *simulator {
	const stream = 0x9e3779b97f4a7c15
	sim := &simulator{Simulation: s, stageEvaluator: newStageEvaluator(m), random: rand.New(rand.NewPCG(s.Seed, stream)),
		total: cmp.Or(s.Agents, Grid), inflows: make([][]float64, len(m.States))}
	for _, law := range s.Exploration.Mixture(len(m.States), len(m.Actions)) {
		sim.rule = append(sim.rule, newSampler(law))
	}
	for u := range m.Actions {
		sim.pure = append(sim.pure, newSampler(ref.Dirac(len(m.Actions), u)))
	}
	return sim
}

// assignStates sets the counts and the agents' states, so that the first agent's is a draw from μ.
func (sim *simulator) assignStates(counts []int) {
	sim.counts, sim.agents = counts, sim.agents[:0]
	if sim.Agents == 0 {
		sim.agents = append(sim.agents, agent{state: newSampler(ref.Empirical(counts)).draw(sim.random.Float64())})
		return
	}
	for x, count := range counts {
		for range count {
			sim.agents = append(sim.agents, agent{state: x})
		}
	}
	first := sim.random.IntN(sim.Agents)
	sim.agents[0], sim.agents[first] = sim.agents[first], sim.agents[0]
}

// drawCounts draws uniform counts, as the gaps between bars at distinct random positions among the stars.
func (sim *simulator) drawCounts() (counts []int) {
	states := len(sim.rule)
	slotCount := sim.total + states - 1
	bars := []int{-1, slotCount}
	for len(bars) <= states {
		if bar := sim.random.IntN(slotCount); !slices.Contains(bars, bar) {
			bars = append(bars, bar)
		}
	}
	slices.Sort(bars)
	for x := range states {
		counts = append(counts, bars[x+1]-bars[x]-1)
	}
	return counts
}

// drawActions draws the common rule, if there is one, and then the action of each agent.
func (sim *simulator) drawActions() {
	if e := sim.Exploration; e.Common && e.Rules != nil {
		for x, law := range e.Rules[newSampler(e.Weights).draw(sim.random.Float64())] {
			sim.rule[x] = newSampler(law)
		}
	} else if e.Common {
		for x := range sim.rule {
			sim.rule[x] = sim.pure[sim.random.IntN(len(sim.pure))]
		}
	}
	for i := range sim.agents {
		a := &sim.agents[i]
		a.action, a.uniform = sim.rule[a.state].draw(sim.random.Float64()), sim.random.Float64()
	}
}

// advance does one step. All actions come before any next state, since the rows may depend on them.
func (sim *simulator) advance(yield func(logfile.Step, error) bool) bool {
	sim.drawActions()
	s, err := sim.findStage()
	if err != nil {
		yield(logfile.Step{}, err)
		return false
	}
	if sim.Agents == 0 {
		sim.movePopulation(s)
	}
	if sim.Weighted() {
		return sim.yieldMasses(s, yield)
	}
	for i, a := range sim.agents {
		option := &s.options[a.state*len(sim.pure)+a.action]
		y := option.next[option.draw(a.uniform)]
		sim.agents[i].state = y
		if sim.Agents > 0 {
			sim.counts[a.state]--
			sim.counts[y]++
		}
		isObserved := i == 0 || !sim.OneAgent
		if isObserved && !yield(logfile.Step{State: a.state, Action: a.action, Next: y, Cost: option.cost, Weight: exact.One, Mu: s.mu}, nil) {
			return false
		}
	}
	return true
}

// yieldMasses yields the infinite population's joint distribution of (x, u, x′).
func (sim *simulator) yieldMasses(s *stage, yield func(logfile.Step, error) bool) bool {
	for pair, option := range s.options {
		x, u := pair/len(sim.pure), pair%len(sim.pure)
		pairMass := s.mu[x].Mul(sim.rule[x].law[u])
		for i, y := range option.next {
			mass := pairMass.Mul(option.law[i])
			if option.isRounded {
				mass = roundToLoggedDigits(mass)
			}
			if !mass.IsZero() && !yield(logfile.Step{State: x, Action: u, Next: y, Cost: option.cost, Weight: mass, Mu: s.mu}, nil) {
				return false
			}
		}
	}
	return true
}

// movePopulation moves the infinite population. Rounding the partial sums keeps the total and each empty state.
func (sim *simulator) movePopulation(s *stage) {
	for x, rule := range sim.rule {
		for u, actionProbability := range rule.probabilities {
			option, mass := &s.options[x*len(sim.pure)+u], float64(sim.counts[x])/Grid*actionProbability
			for i, y := range option.next {
				sim.inflows[y] = append(sim.inflows[y], float64(mass*option.probabilities[i]))
			}
		}
	}
	sum, before := 0.0, 0
	for y, masses := range sim.inflows {
		for _, mass := range masses {
			sum += mass
		}
		after := int(math.Round(sum * Grid))
		sim.counts[y], before, sim.inflows[y] = after-before, after, masses[:0]
	}
}
