package nash

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
)

// Iterated best responses cycle where an equilibrium randomises. So the game gets a
// logarithmic barrier τ, and its solution is followed by arc length, with Newton's
// method, from a huge τ, where it is a given prior, down to rounding level.
//
// Where a crowd overshoots, as in an epidemic, equilibria multiply with the horizon,
// and that path passes near very many. So the barrier can be tilted: it falls first
// at early times, whose choices settle while the future is still smooth. Only the times
// near that front change, so Newton's method runs on a window that moves with it.

// point is the unknowns at the barrier tau·2^shift. As a direction, its tau is a relative change.
type point struct {
	z     []float64
	tau   float64
	shift int
}

// tilts are those of the paths in turn. They tend to end at different equilibria.
var tilts = []int{4, 0, 2, 8, 3, 6}

// untiltedPath is a path that takes few steps where it succeeds.
const untiltedPath = 1

const (
	// The range of the barrier, in units of the cost range; the upper end is for each step of the horizon.
	lowestBarrier  = 1e-14
	highestBarrier = 100
	// A path has baseStepCount Newton steps, and a tilted one stepsPerTime more for each time and unit of tilt.
	baseStepCount = 400
	stepsPerTime  = 6
	// firstMargin is how many times a window first extends past those at which the barrier changes.
	firstMargin = 16
)

// Lengths of steps are relative changes: of τ, or of the probability that changes most.
const (
	longestStep  = 0.95
	cornerStep   = 1e-4 // a reversal within so short a step is a kink of the model
	shortestStep = 1e-9
	converged    = 1e-2
	// A step may shrink τ, a probability or a mass to this fraction of itself.
	smallestFactor = 1.0 / 64
)

// followPath follows the path with the given number for a bounded count of Newton steps,
// and returns the furthest point. Without tilted, the number chooses only the prior.
func (s *search) followPath(path int, tilted bool) Candidate {
	equations := newSystem(s.Solver)
	if tilted {
		equations.tilt = tilts[path%len(tilts)]
	}
	equations.lowest, equations.highest = lowestBarrier*s.CostRange, highestBarrier*s.CostRange*float64(s.model.Horizon)
	start := point{z: equations.drawPrior(path)}
	start.tau, start.shift = math.Frexp(equations.highest / 2)
	f := follower{s, baseStepCount + stepsPerTime*equations.tilt*s.model.Horizon}
	return s.evaluate(context.WithoutCancel(s.ctx), equations.extractPolicy(f.followInWindows(equations, start).z), nil)
}

// drawPrior sets the prior, and returns it with its flow, which solves the equations as τ → ∞.
// An irregular prior breaks the symmetries at which a path would fork.
func (s *system) drawPrior(path int) (z []float64) {
	random := rand.New(rand.NewPCG(uint64(path), 0))
	for t, rule := range s.extractPolicy(s.prior) {
		for law := range slices.Chunk(rule, s.actionCount) {
			for u := range law {
				law[u] = 1/float64(1+path*path) + float64(random.Float64())
			}
			floats.Normalise(law)
		}
		s.advance(t, rule)
	}
	z = slices.Clone(s.prior)
	for t, mu := range s.flow {
		copy(s.muAt(z, t), mu)
	}
	return z
}

// extractPolicy returns the rules in z, and shares their memory.
func (s *system) extractPolicy(z []float64) Policy {
	policy := make(Policy, s.length)
	for t := range policy {
		policy[t] = s.ruleAt(z, t)
	}
	return policy
}

// follower spends a budget of Newton steps.
type follower struct {
	*search
	stepsLeft int
}

func (f *follower) canContinue() bool { return f.stepsLeft > 0 && f.ctx.Err() == nil }

// followInWindows lowers the barrier on a window of times, and then corrects on the whole horizon.
// If that fails, times outside the window mattered, and it tries again with a wider window.
func (f *follower) followInWindows(s *system, here point) point {
	for margin := firstMargin; f.canContinue() && s.barrier(here, s.length-1) > s.lowest; {
		first, end := 0, 0
		for t := range s.length {
			if tau := s.barrier(here, t); tau <= s.lowest {
				first = t
			} else if tau < s.highest {
				end = t
			}
		}
		first, end = max(0, first-margin), min(s.length, end+2*margin)
		if s.tilt == 0 || 3*(end-first) > 2*s.length {
			return f.follow(s, here, math.MinInt)
		}
		z := slices.Clone(here.z)
		window, unknowns := s.restrict(z, first, end)
		next := f.follow(window, point{unknowns, here.tau, here.shift}, here.shift-2*margin*s.tilt/4)
		copy(unknowns, next.z)
		corrected, _, sign := f.correct(s, point{z, next.tau, next.shift}, converged)
		if sign == 0 || corrected.shift >= here.shift {
			margin *= 2
			continue
		}
		here = corrected
		f.reportPoint(s, here)
	}
	return here
}

func (f *follower) reportPoint(s *system, p point) {
	if f.Report != nil && s.length == s.model.Horizon {
		f.Report(s.evaluate(f.ctx, s.extractPolicy(p.z), nil).Exploitability)
	}
}

// follow goes along the path until the shift is lastShift, or the barrier is lowest. It returns the furthest point.
func (f *follower) follow(s *system, here point, lastShift int) (furthest point) {
	furthest, direction := here, point{z: make([]float64, len(here.z)), tau: -1}
	var orientation float64
	for length := longestStep; f.canContinue() && length > shortestStep && here.shift > lastShift && s.barrier(here, s.length-1) > s.lowest; {
		next, tangent, sign := f.correct(s, s.move(here, direction, length), converged*min(1, length))
		// Along a path, the determinant changes sign just where τ turns round.
		turned := point{z: tangent, tau: 1}.scale(cmp.Or(orientation, -sign) * sign)
		if sign == 0 || s.multiply(next, turned, direction) < 0 && length > cornerStep {
			length /= 2
			continue
		}
		orientation = cmp.Or(orientation, -sign)
		here, direction, length = next, turned.scale(1/s.measure(next, turned)), min(longestStep, 1.5*length)
		if here.shift <= furthest.shift {
			furthest = here
		}
		f.reportPoint(s, here)
	}
	return furthest
}

// correct returns to the path by the shortest Newton steps. The sign is 0 if they do not converge.
func (f *follower) correct(s *system, p point, tolerance float64) (_ point, tangent []float64, sign float64) {
	const firstLimit, contraction = 4.0, 0.7
	for limit := firstLimit; f.canContinue(); {
		f.stepsLeft--
		var correction []float64
		correction, tangent, sign = s.newton(p)
		along := point{z: tangent, tau: 1}
		step := along.scale(-s.multiply(p, point{z: correction}, along) / s.multiply(p, along, along))
		floats.AddScaled(step.z, 1, correction)
		size := s.measure(p, step)
		if sign == 0 || !(size < limit) {
			break
		}
		p, limit = s.move(p, step, 1), contraction*size
		if size < tolerance {
			return p, tangent, sign
		}
	}
	return p, nil, 0
}

func (p point) scale(factor float64) point {
	z := make([]float64, len(p.z))
	floats.AddScaled(z, factor, p.z)
	return point{z: z, tau: float64(factor * p.tau)}
}

// move goes from p in a direction. Rules and masses stay distributions, and τ stays positive.
func (s *system) move(p, direction point, length float64) point {
	moved := direction.scale(length)
	floats.AddScaled(moved.z, 1, p.z)
	copy(s.muAt(moved.z, 0), p.z)
	for t := range s.length {
		for i := s.ruleIndex(t, 0); i < s.valueIndex(t+1, 0); i++ {
			moved.z[i] = max(moved.z[i], smallestFactor*p.z[i])
		}
		floats.Normalise(s.muAt(moved.z, t+1))
		for law := range slices.Chunk(s.ruleAt(moved.z, t), s.actionCount) {
			floats.Normalise(law)
		}
	}
	tau, shift := math.Frexp(p.tau * max(1+moved.tau, smallestFactor))
	return point{moved.z, tau, p.shift + shift}
}

// multiply is the inner product of two directions at p, in relative changes of τ and of the probabilities.
func (s *system) multiply(p, a, b point) float64 {
	sum := float64(a.tau * b.tau)
	for i := range a.z {
		if s.prior[i] > 0 {
			sum += float64(a.z[i] / p.z[i] * (b.z[i] / p.z[i]))
		}
	}
	return sum
}

// measure returns the largest of those relative changes.
func (s *system) measure(p, a point) float64 {
	largest := math.Abs(a.tau)
	for i := range a.z {
		if s.prior[i] > 0 {
			largest = max(largest, math.Abs(a.z[i]/p.z[i]))
		}
	}
	return largest
}
