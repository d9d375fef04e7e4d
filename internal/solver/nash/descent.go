package nash

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
)

// Mirror descent multiplies each probability by exp(−step·advantage), where the advantage
// is Q(x,u) − V(x) of the current policy. In a game with a potential, such as congestion,
// Nesterov's momentum speeds it up by orders of magnitude. In one with cycles, such as
// rock-paper-scissors, momentum diverges and the optimistic variant converges. So
// the search alternates between them, each time that one has stopped making progress.

const (
	// minProbability keeps every action able to return.
	minProbability = 1e-30
	// The first step, in units of 1/range, grows by stepGrowth until the first failure.
	firstStep  = 0.5
	stepGrowth = 1.15
	// After k iterations the momentum is k/(k + friction).
	friction = 8
	// A run fails if its exploitability rises by divergenceFactor, or if it does not fall by
	// progressFactor within stallLimit iterations and half of all those so far.
	divergenceFactor = 10
	progressFactor   = 0.9
	stallLimit       = 20
	// A variant ends after maxFailures runs in a row without progress.
	maxFailures = 4
	// From this work on, proving a policy is too slow to be left until an interrupt.
	checkpointWork = 3_000_000
)

// descent is the state of one search.
type descent struct {
	*search
	target                                   float64
	iteration, maxIterations, nextCheckpoint int

	best          Candidate
	current, next Policy
	history       Policy // the velocity with momentum, and otherwise the last advantage
	step          float64
	isOptimistic  bool
}

// descend does mirror descent until the exploitability is at most target. Start 0 is the uniform policy, and others
// are random. It submits the least exploitable policy at the end and, in a large game, after 1, 4, 16, … iterations.
func (s *search) descend(start int, target float64, maxIterations int) {
	d := descent{search: s, target: target, maxIterations: maxIterations, nextCheckpoint: 1,
		best: Candidate{s.drawMixed(start), 0, math.Inf(1)}, current: s.newPolicy(), next: s.newPolicy(), history: s.newPolicy()}
	for idleVariants := 0; idleVariants < 2 && d.canContinue(); d.isOptimistic = !d.isOptimistic {
		before := d.best.Exploitability
		d.step = firstStep / s.CostRange
		for failures, growth := 0, stepGrowth; failures < maxFailures && d.canContinue(); failures++ {
			earlier := d.best.Exploitability
			d.run(growth)
			if d.best.Exploitability < earlier/2 {
				failures = 0
			}
			d.step, growth = d.step/2, 1
		}
		idleVariants++
		if d.best.Exploitability < before/2 {
			idleVariants = 0
		}
	}
	s.Submit(d.best)
}

func (s *Solver) drawMixed(start int) Policy {
	policy, random := s.uniformPolicy().clone(), rand.New(rand.NewPCG(uint64(start), 0))
	for t := 0; t < len(policy) && start > 0; t++ {
		for law := range slices.Chunk(policy[t], s.actionCount) {
			law[random.IntN(len(law))] += float64(start)
			floats.Normalise(law)
		}
	}
	return policy
}

func (d *descent) canContinue() bool {
	return d.iteration < d.maxIterations && d.ctx.Err() == nil && !(d.best.Exploitability <= d.target)
}

// run iterates from the best policy until it fails, and multiplies the step by growth each time.
func (d *descent) run(growth float64) {
	for t, rule := range d.best.Policy {
		copy(d.current[t], rule)
		clear(d.history[t])
	}
	reference, lastProgress, previous := math.Inf(1), 0, math.Inf(1)
	for k := 0; d.canContinue() && k-lastProgress <= stallLimit+d.iteration/2; k++ {
		momentum := float64(k) / float64(k+friction)
		candidate := d.evaluate(d.ctx, d.current, func(t int) { d.update(t, momentum) })
		exploitability := candidate.Exploitability
		if exploitability < d.best.Exploitability {
			d.best, d.current = candidate, d.best.Policy
		}
		d.current, d.next, d.iteration = d.next, d.current, d.iteration+1
		d.report(exploitability)
		if d.work >= checkpointWork && d.iteration == d.nextCheckpoint && d.canContinue() {
			d.nextCheckpoint *= 4
			d.Submit(Candidate{d.best.Policy.clone(), d.best.Cost, d.best.Exploitability})
		}
		if exploitability < progressFactor*reference {
			reference, lastProgress = exploitability, k
		} else if !(exploitability < divergenceFactor*reference) || growth > 1 && exploitability > previous/progressFactor {
			return
		}
		previous, d.step = exploitability, d.step*growth
	}
}

// update writes the next rule of time t.
func (d *descent) update(t int, momentum float64) {
	rule, next, history := d.current[t], d.next[t], d.history[t]
	for x, value := range d.value {
		first, end := x*d.actionCount, (x+1)*d.actionCount
		for pair := first; pair < end; pair++ {
			gain := float64(d.step * (value - d.qPlan[pair]))
			if rule[pair] <= 2*minProbability && gain <= 0 {
				next[pair], history[pair] = minProbability, 0
				continue
			}
			exponent := gain + gain - history[pair]
			if d.isOptimistic {
				history[pair] = gain
			} else {
				history[pair] = float64(momentum*history[pair]) + gain
				exponent = float64(momentum*history[pair]) + gain
			}
			next[pair] = max(rule[pair]*approximateExp(exponent), minProbability)
		}
		floats.Normalise(next[first:end])
	}
}

// approximateExp is increasing, and agrees with eˣ to second order at 0, which is all that a step needs.
func approximateExp(x float64) float64 {
	const maxArgument = 1e3
	half := min(math.Abs(x), maxArgument) / 2
	root := 1 + float64(half) + float64(half*half/2)
	if x < 0 {
		return 1 / (root * root)
	}
	return root * root
}
