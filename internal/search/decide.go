package search

import (
	"math"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// costPerOperation is the expr.Enclosures.Cost that the first precision needs for an operation.
const costPerOperation = 100

// round returns the shortest exact case near p whose margin is at least minMargin, or else the one with the best margin.
func (a *annealer) round(p *point, minMargin float64) (best expr.Case, isSolved bool) {
	bestMargin := math.Inf(-1)
	a.evaluator.MaxWork = MaxWork
	for _, tolerance := range []float64{1e-2, 1e-4, 1e-7, 1e-11, 1e-15} {
		c, ok := a.solveEqualities(p.Round(a.scope, tolerance))
		margin := a.score(arrays.NewCandidate(c)).margin
		if !ok {
			margin = min(margin, unmetMargin)
		}
		if margin > bestMargin {
			best, bestMargin, isSolved = c, margin, ok
		}
		if margin >= minMargin {
			break
		}
	}
	return best, isSolved
}

// decideCase panics if a case is invalid, which leaves the claim undecided.
func (s *Search) decideCase(c expr.Case, maxCost int) expr.Decision {
	decision, err := s.claim.Decide(c, maxCost)
	if err != nil {
		panic("the search made an invalid case: " + err.Error())
	}
	return decision
}

// decide rounds p, and records its decision as the unit's result.
func (u *unit) decide(p *point, maxCost int) (isSolved bool) {
	const maxLoss = 2e-5 // of the margin
	minMargin := p.margin - maxLoss
	if p.isViolated() && u.target == minViolation {
		minMargin = min(p.margin/2, clearMargin)
	} else if p.isViolated() {
		minMargin = max(minMargin, p.margin/2)
	}
	u.result.Case, isSolved = u.round(p, minMargin)
	u.result.Decision = u.decideCase(u.result.Case, maxCost+costPerOperation*p.work)
	return isSolved
}

// decideFirstOf decides the points in turn, until one holds or is refuted.
func (u *unit) decideFirstOf(points ...*point) {
	maxCost := u.budget / 8
	if u.claim.Conclusion.Relation == expr.Equal { // every case of an identity is a tie
		maxCost = u.budget / 2
	}
	for i, p := range points {
		if p.Values == nil {
			continue
		}
		if i > 0 && (u.result.Decision.Status == expr.Undecided || u.result.Decision.Status == expr.TooLarge) && u.result.Coverage.Features == nil {
			u.result.Coverage.AddFeature("a tighter case left undecided")
		}
		u.decide(p, maxCost)
		if status := u.result.Decision.Status; status == expr.Holds || status == expr.Refuted {
			return
		}
	}
}

func hasNarrowSides(d expr.Decision) bool {
	const maxWidth = 1e-30
	return d.Left != nil && d.Left[d.Entry].Sub(d.Right[d.Entry]).Width().Float() < maxWidth
}

// decideOverflows decides the points past the range of floats, which stop a search that is still gaining.
func (u *unit) decideOverflows() {
	for i := range min(u.overflowCount, len(u.overflows)) {
		if u.result.Decision.Status == expr.Refuted {
			return
		}
		p := &u.overflows[i]
		c, _ := u.solveEqualities(p.Round(u.scope, 1e-4))
		d := u.decideCase(c, u.budget/8)
		if d.Status == expr.Refuted {
			u.result.Case, u.result.Decision = c, d
		} else if d.Status == expr.Holds && u.best.hasRatio() && d.Right[0].Lo.Sign() > 0 {
			growth := check.Growth{Previous: u.measureUnbounded(&u.best.Candidate), PreviousRatio: floats.Exp(u.best.margin),
				Limit: u.measureUnbounded(&p.Candidate), Ratio: d.Left[0].Lo.Div(d.Right[0].Hi).Float()}
			if growth.Ratio > growth.PreviousRatio*(1+minGain) && growth.Limit > growth.Previous && u.best.margin < -minGain {
				u.result.Coverage.AddGrowth("magnitude", growth)
			}
		}
	}
}

// confirmViolation decides the best point if it violates the claim in floats. Where that
// fails, as at a tie that exact arithmetic breaks otherwise, it moves the point and tries again.
func (u *unit) confirmViolation() {
	const tryCount, minSuspectMargin = 3, 1e-4
	if !u.best.isViolated() {
		return
	}
	current := newPoint().copyFrom(u.best)
	u.objective = objective{}
	if !u.isAffordable(current) { // ties in a large case need long exact numbers
		u.reduceDimensions(current)
	}
	for range tryCount {
		isSolved := u.decide(current, confirmationCost)
		status := u.result.Decision.Status
		// Sides that overlap at the last precision are equal to far more digits than floats have.
		isOpen := status == expr.Undecided && !hasNarrowSides(u.result.Decision) || status == expr.TooLarge || status == expr.Unmet && !isSolved
		u.result.IsSuspect = isOpen && current.margin > minSuspectMargin
		if status == expr.Refuted {
			return
		}
		u.evaluate(current)
		u.anneal(current, newRefinement(u.budget/4, max(clearMargin, 2*current.margin)))
	}
}
