// Package descent looks for a locally optimal plan of an indexed model, in floats, by
// mirror descent with momentum. A target for the final distribution is met by the
// augmented Lagrangian method. It proves nothing, and gives the same bits on every machine.
package descent

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// Problem is to minimise the cost from the distribution Start at the time FirstTime,
// plus Weight·‖μ_H − Target‖ in total variation, which is not discounted.
type Problem struct {
	Model     *indexed.Model
	FirstTime int
	Start     []float64
	Target    []float64 // empty if there is no penalty
	Weight    float64   // +∞ makes the target a constraint
	Tolerance float64   // the accepted first-order gain of any other plan
}

// Trajectory is a plan with its flow.
type Trajectory struct {
	Rules      [][]float64 // by step, then by x·actions + u
	Mu         [][]float64 // one more than Rules
	Cost, Miss float64     // the cost has no penalty
	Prices     []float64   // the multipliers of the target, by state
	Work       int         // in units of roughly a nanosecond
	// Tangent is set if a search with no target ran out of work. It is the iterate of least first-order gain, whose
	// tangent gives the best lower bound. With momentum the gain oscillates, so that is seldom the last iterate.
	Tangent *Trajectory
}

const (
	// minLogit keeps each probability positive, so that an action can come back into use.
	minLogit = -36
	// minStepWeight is the least discount factor by which a step's advantages are divided.
	minStepWeight = 0x1p-20
	// maxConstraintMiss is the miss at which a constraint counts as met.
	maxConstraintMiss = 0x1p-24
	// gradientWork is the work of one iteration, over that of evaluating the model in its two passes.
	gradientWork = 2
)

// iterate is a trajectory with the logarithms of its rules, up to a constant for each state.
type iterate struct {
	Trajectory
	logits [][]float64
}

type solver struct {
	Problem
	stepper *differentiator
	maxWork int
	weights []float64 // βᵗ, by step

	current, trial       *iterate
	advantages, velocity [][]float64
	stepSize             float64
	tangent              *iterate // nil with a target; otherwise the iterate whose first-order gain is leastGain
	leastGain            float64

	multipliers []float64
	stiffness   float64 // ρ, the coefficient of the quadratic penalty
}

// UniformRules returns the plan that takes every action equally often.
func UniformRules(m *indexed.Model, steps int) [][]float64 {
	return slices.Repeat([][]float64{slices.Repeat([]float64{1 / float64(len(m.Actions))}, len(m.Cost))}, steps)
}

// RandomRules returns a plan with random probabilities.
func RandomRules(m *indexed.Model, steps int, random *rand.Rand) [][]float64 {
	const logitRange = 4
	rules := floats.NewMatrix(steps, len(m.Cost))
	for _, rule := range rules {
		for pair := range rule {
			rule[pair] = floats.Exp(-logitRange * random.Float64())
		}
		for probabilities := range slices.Chunk(rule, len(m.Actions)) {
			floats.Normalise(probabilities)
		}
	}
	return rules
}

// Minimise improves the rules, one for each step, within maxWork. Its error says where the model is not valid.
func (p Problem) Minimise(ctx context.Context, rules [][]float64, maxWork int) (Trajectory, error) {
	s := p.newSolver(rules, maxWork)
	err := s.simulate(s.current)
	if err == nil && len(p.Target) == 0 {
		s.tangent = s.newIterate(len(rules))
		var gain float64
		gain, err = s.descend(ctx, math.MaxInt, p.Tolerance)
		if gain > s.leastGain && s.work() >= maxWork {
			s.current.Tangent = &s.tangent.Trajectory
		}
	} else if err == nil {
		err = s.augment(ctx)
	}
	s.current.Prices, s.current.Work = s.multipliers, s.work()
	return s.current.Trajectory, err
}

func (p Problem) newSolver(rules [][]float64, maxWork int) *solver {
	m, steps := p.Model, len(rules)
	s := &solver{Problem: p, stepper: newDifferentiator(m), maxWork: maxWork, leastGain: math.Inf(1), weights: []float64{1},
		advantages: floats.NewMatrix(steps, len(m.Cost)), velocity: floats.NewMatrix(steps, len(m.Cost)), multipliers: make([]float64, len(p.Target))}
	s.current, s.trial = s.newIterate(steps), s.newIterate(steps)
	for t, rule := range rules {
		s.weights = append(s.weights, s.weights[t]*floats.Approximate(m.Discount))
		for pair, probability := range rule {
			s.current.logits[t][pair] = floats.Log(max(probability, math.SmallestNonzeroFloat64))
		}
	}
	return s
}

func (s *solver) work() int { return gradientWork * s.stepper.Work }

func (s *solver) newIterate(steps int) *iterate {
	it := &iterate{logits: floats.NewMatrix(steps, len(s.Model.Cost))}
	it.Rules, it.Mu = floats.NewMatrix(steps, len(s.Model.Cost)), floats.NewMatrix(steps+1, len(s.Start))
	copy(it.Mu[0], s.Start)
	return it
}

// simulate sets the rules, the flow, the cost and the miss from the logits.
func (s *solver) simulate(it *iterate) error {
	it.Cost = 0
	actionCount := len(s.Model.Actions)
	for t, rule := range it.Rules {
		for first := 0; first < len(rule); first += actionCount {
			logits, probabilities := it.logits[t][first:first+actionCount], rule[first:first+actionCount]
			greatest := slices.Max(logits)
			for u := range logits {
				logits[u] = max(logits[u]-greatest, minLogit)
				probabilities[u] = floats.Exp(logits[u])
			}
			floats.Normalise(probabilities)
		}
		cost, err := s.stepper.Step(s.FirstTime+t, it.Mu[t], rule, it.Mu[t+1])
		if err != nil {
			return err
		}
		it.Cost += float64(s.weights[t] * cost)
	}
	final := it.Mu[len(it.Rules)]
	terminal, err := s.stepper.TerminalCost(final)
	it.Cost, it.Miss = it.Cost+float64(s.weights[len(it.Rules)]*terminal), floats.TV(s.Target, final)
	return err
}

// computeLagrangian returns the cost plus the maximum over |φ| ≤ Weight/2 of
// φ·(μ_H − Target) − |φ − multipliers|²/2ρ, and the φ that attains it.
func (s *solver) computeLagrangian(it *iterate) (value float64, prices []float64) {
	value = it.Cost
	for x, mass := range s.Target {
		excess := it.Mu[len(it.Rules)][x] - mass
		price := min(max(s.multipliers[x]+float64(s.stiffness*excess), -s.Weight/2), s.Weight/2)
		change := price - s.multipliers[x]
		value, prices = value+float64(price*excess)-change*change/(2*s.stiffness), append(prices, price)
	}
	return value, prices
}

// differentiate sets the advantages of the current iterate. It returns the first-order gain of the best other plan.
func (s *solver) differentiate() float64 {
	d, it := s.stepper, s.current
	d.start(it.Mu[len(it.Rules)], s.weights[len(it.Rules)])
	_, prices := s.computeLagrangian(it)
	floats.AddScaled(d.prices[:len(prices)], 1, prices)
	for t, rule := range slices.Backward(it.Rules) {
		d.stepBack(s.FirstTime+t, it.Mu[t], rule, s.weights[t], s.advantages[t])
	}
	return floats.Dot(s.Start, d.gains)
}

// measureAdvantages returns the largest advantage, in the units of its own time.
func (s *solver) measureAdvantages() (largest float64) {
	for t, advantages := range s.advantages {
		largest = max(largest, slices.Max(advantages)/max(s.weights[t], minStepWeight))
	}
	return largest
}

// descend lowers the Lagrangian until the first-order gain is within the tolerance, and returns that gain.
// A step that raises the Lagrangian is undone, and drops the momentum or halves the step size.
func (s *solver) descend(ctx context.Context, maxIterations int, tolerance float64) (gain float64, err error) {
	const stepGrowth, maxFailures, roundingNoise, friction = 1.1, 30, 0x1p-50, 3
	gain = s.differentiate()
	if s.stepSize == 0 {
		s.stepSize = 1 / max(s.measureAdvantages(), s.Tolerance)
	}
	value, _ := s.computeLagrangian(s.current)
	streak, failures := 0, 0
	for i := 0; i < maxIterations && gain > tolerance && failures < maxFailures && s.work() < s.maxWork && ctx.Err() == nil; i++ {
		s.propose(float64(streak) / float64(streak+friction))
		if err := s.simulate(s.trial); err != nil {
			return gain, err
		}
		trialValue, _ := s.computeLagrangian(s.trial)
		noise := float64(roundingNoise * math.Abs(value))
		failures++
		if trialValue < value-noise {
			failures = 0
		}
		if !(trialValue <= value+noise) {
			s.stepSize, streak = s.stepSize/2, 0
			continue
		}
		s.current, s.trial, value = s.trial, s.current, trialValue
		s.stepSize, streak, gain = s.stepSize*stepGrowth, streak+1, s.differentiate()
		s.updateTangent(gain)
	}
	return gain, nil
}

// updateTangent copies the current iterate if its first-order gain is the least so far.
func (s *solver) updateTangent(gain float64) {
	if s.tangent == nil || !(gain < s.leastGain) {
		return
	}
	s.leastGain = gain
	for t, rule := range s.current.Rules {
		copy(s.tangent.Rules[t], rule)
		copy(s.tangent.Mu[t+1], s.current.Mu[t+1])
	}
}

// propose sets the logits of the trial.
func (s *solver) propose(momentum float64) {
	const maxMove, reentryLogit = 4, -10
	for t, advantages := range s.advantages {
		step := s.stepSize / max(s.weights[t], minStepWeight)
		for pair, advantage := range advantages {
			move := max(float64(momentum*s.velocity[t][pair])-float64(step*advantage), -maxMove)
			s.velocity[t][pair], s.trial.logits[t][pair] = move, s.current.logits[t][pair]+move
			if advantage == 0 && momentum > 0 { // a best action that is out of use would take long to return
				s.trial.logits[t][pair] = max(s.trial.logits[t][pair], reentryLogit)
			}
		}
	}
}

// augment is the method of multipliers: it minimises the Lagrangian, moves the multipliers
// to its prices, and raises the stiffness while the final distribution converges slowly.
func (s *solver) augment(ctx context.Context) error {
	const maxRounds, roundIterations, stiffnessGrowth, maxStiffnessGrowth = 200, 100, 2, 0x1p16
	s.stiffness = math.SmallestNonzeroFloat64
	s.differentiate()
	scale := s.measureAdvantages()
	if scale <= s.Tolerance { // only the penalty counts
		scale = max(min(s.Weight, 1), s.Tolerance)
	}
	s.stiffness = 4 * scale * max(s.weights[len(s.weights)-1], minStepWeight)
	maxStiffness, previous := maxStiffnessGrowth*s.stiffness, math.Inf(1)
	for round := 0; round < maxRounds && s.work() < s.maxWork && ctx.Err() == nil; round++ {
		gain, err := s.descend(ctx, roundIterations, s.Tolerance/16)
		if err != nil {
			return err
		}
		_, prices := s.computeLagrangian(s.current)
		residual := floats.L1Distance(prices, s.multipliers) / s.stiffness
		s.multipliers = prices
		weight := s.Weight
		if math.IsInf(weight, 1) {
			weight = float64(SuggestWeight(prices)) + float64(s.Tolerance/maxConstraintMiss)
		}
		if gain <= s.Tolerance && float64(weight*residual) <= s.Tolerance {
			return nil
		}
		if residual > previous/2 && float64(weight*residual) > s.Tolerance && s.stiffness < maxStiffness {
			s.stiffness *= stiffnessGrowth
		}
		previous = residual
	}
	return nil
}

// SuggestWeight returns a weight at which the penalty is locally exact: a few times the span of the multipliers.
func SuggestWeight(prices []float64) float64 { return 4 * (slices.Max(prices) - slices.Min(prices)) }
