package theorems

import (
	"context"
	"errors"
	"math"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/learn"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/linear"
)

// A run lasts onlineVisits visits. By Markov's inequality its squared error
// exceeds twice the bound on its mean with a probability of at most ½, and a case
// fails only if that happens in each of onlineRuns independent runs.
const onlineVisits, onlineRuns = 1200, 40

func newLearningClaims() []check.Claim {
	return []check.Claim{{
		Name: "learning/training-law", Source: "BK (21) and (26)", Origin: check.Published, Cases: 200,
		Statement: "An agent in state x sees P_x(dμ) ∝ μ(x)P(dμ), whatever its action, P being the stationary distribution of μ.",
		Trial: check.Property[explorationCase]{
			Generate: rapid.Custom(drawExploration), Validate: explorationCase.validate, Check: explorationCase.checkTrainingLaw, Shrink: explorationCase.shrink,
			Scope: "2 or 3 agents, or an infinite population whose flow visits up to 4 distributions; 2 rules",
		},
	}, {
		Name: "learning/converges", Source: "BK Corollaries 6 and 9", Origin: check.Published, Cases: 200,
		AddedHypothesis: "the step sizes depend only on the number of visits",
		Statement:       "If exploration ignores μ and tries every action, the chain is ergodic, Σ is invertible and the k-th visit has the step 1/(k + κ²), the online learners converge to the L2(P_x) fit.",
		Trial: check.Property[explorationCase]{
			Generate: rapid.Custom(drawExploration), Validate: explorationCase.validateOnline, Check: explorationCase.checkConvergence,
			Scope:      "2 or 3 agents, or an infinite population with common noise; whitened features; the error after 1200 visits, against a bound on its mean square",
			FalseAlarm: "below 1e-12 a case",
		},
	}}
}

// massesOf returns the mass that a law gives to each of the points.
func massesOf(law fit.Training, points []ref.Law) ref.Law {
	masses := make(ref.Law, len(points))
	for i, mu := range points {
		for j, weight := range law.Weights {
			if law.Points[j].Equal(mu) {
				masses[i] = masses[i].Add(weight)
			}
		}
	}
	return masses
}

// checkTrainingLaw conditions the stationary chain on the state. The action is
// drawn with the same probability at every μ, so conditioning on it changes nothing.
func (c explorationCase) checkTrainingLaw() check.Outcome {
	chain := c.buildChain()
	law := c.computeLongRunLaw(chain)
	seen, tilted := massesOf(chain.conditionOn(c.State), law.Points), massesOf(law.SeenFrom(c.State), law.Points)
	return check.All(
		check.True(ref.Mix(chain.stationary, chain.next).Equal(chain.stationary), "%v is not stationary", chain.stationary),
		check.True(seen.Equal(tilted), "at %v the agent sees %v, and P_x is %v", law.Points, seen, tilted),
	).InformativeIf(!seen.Equal(massesOf(law, law.Points)))
}

func (c explorationCase) validateOnline() error {
	if err := c.validate(); err != nil {
		return err
	}
	chain := c.buildChain()
	for x := range c.Model.States {
		if seen := chain.conditionOn(x); seen.Points == nil || linear.Rank(c.features().Rows(seen)) < len(c.features()) {
			return errors.New("the matrix Σ is singular")
		}
	}
	visits := exact.Dot(chain.stationary, fit.Training{Points: chain.points}.Values(ref.Fraction(c.State))).Mul(c.actionProbability())
	if visits.AtMost(exact.Frac(1, 1000)) {
		return errors.New("the state and action are too rare to simulate")
	}
	return nil
}

func (c explorationCase) actionProbability() exact.Q {
	return c.Exploration.Mixture(len(c.Model.States), len(c.Model.Actions))[c.State][c.Action]
}

func (c explorationCase) checkConvergence() check.Outcome {
	chain := c.buildChain()
	options := learn.Options{Basis: must(learn.ParseBasis(c.Basis))}
	limit := must(learn.FromTraining(context.Background(), c.Model.Model, c.computeLongRunLaw(chain).SeenFrom, options)) // Σ is invertible
	var start, threshold float64
	minDistance := math.Inf(1)
	for run := 0; run < onlineRuns && minDistance > threshold; run++ {
		online, err := limit.Online()
		if err != nil {
			return check.Outcome{Status: check.StatusUndecided, Note: err.Error()}
		}
		if run == 0 {
			start = online.Distance(c.State, c.Action, c.Target)
			threshold = math.Sqrt2 * c.boundError(chain, start, online.Delay(c.State, c.Action))
		}
		simulation := c.simulation()
		simulation.Seed += uint64(run)
		for step := range simulation.Steps(c.Model.Model, math.MaxInt) {
			if step.State != c.State || step.Action != c.Action {
				continue
			}
			online.Observe(step)
			if online.Visits(c.State, c.Action) == onlineVisits {
				break
			}
		}
		minDistance = min(minDistance, online.Distance(c.State, c.Action, c.Target))
	}
	if minDistance > math.MaxFloat64 || !(threshold <= math.MaxFloat64) {
		return check.Outcome{Status: check.StatusUndecided, Note: "the numbers are too large for floats"}
	}
	return check.AtMost(exact.Point(exact.FromFloat(minDistance)), exact.Point(exact.FromFloat(threshold))).InformativeIf(threshold < start/2)
}

// boundError bounds the root mean square of the error after the last visit.
// docs/claims/learning.md derives the recursion and names its terms.
func (c explorationCase) boundError(chain agentChain, start, delay float64) float64 {
	features, seen := c.features(), chain.conditionOn(c.State)
	inverse, _ := linear.Inverse(fit.Sigma(features, seen))
	best := features.Combine(fit.Fit(features, seen, c.target()))
	// Z = (I − P + 1π)⁻¹ solves Poisson's equation, which measures how much the chain remembers.
	system := linear.Identity(len(chain.next))
	for i, row := range chain.next {
		for j, probability := range row {
			system[i][j] = system[i][j].Sub(probability).Add(chain.stationary[j])
		}
	}
	z, _ := linear.Inverse(system)
	var leverage, noise, memory exact.Q // the squares of κ and G, and s
	for i, mu := range chain.points {
		var sum exact.Q
		for j, state := range chain.states {
			if state == c.State {
				sum = sum.Add(z[i][j].Abs())
			}
		}
		memory = memory.Max(sum.Mul(c.actionProbability()))
		if chain.states[i] != c.State {
			continue
		}
		phi, fitted := ref.ValuesAt(features, mu), best.At(mu)
		size, residual := exact.Dot(phi, linear.MulVec(inverse, phi)), c.target().At(mu).Sub(fitted).Abs()
		if c.Target > 0 { // the agent observes 0 or 1
			residual = fitted.Abs().Max(exact.One.Sub(fitted).Abs())
		}
		leverage, noise = leverage.Max(size), noise.Max(size.Mul(residual.Pow(2)))
	}
	kappa2, g, s := leverage.Float(), math.Sqrt(noise.Float()), memory.Float()
	a, first := start, g+float64(kappa2*start)
	var squares, changes float64
	for k := 1; k <= onlineVisits; k++ {
		h, m := g+float64(kappa2*a), float64(k)+delay
		squares, changes = squares+float64(h*h), changes+h/m
		a = min(a+g/m, (float64(delay*start)+float64((1+s)*math.Sqrt(squares))+float64(s*(first+h+float64(kappa2*changes))))/m)
	}
	return a
}
