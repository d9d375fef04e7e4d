package meanfield

import (
	"slices"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/candidate"
)

// simplify makes a candidate easier to read, for the given work, while accept agrees.
func (s *searcher) simplify(c *candidate.Candidate, work int, accept func(scored) bool) *candidate.Candidate {
	end := s.estimator.Work + work
	return c.Simplify(func(c *candidate.Candidate) bool { return accept(s.scoreCandidate(c)) }, func(spent int) bool {
		s.estimator.Work += spent
		return s.estimator.Work < end
	})
}

// shrinker looks for a smaller counterexample. Rounding one usually repairs it, so it also
// anneals again: from a few new starts, and from each smaller or rounder version.
type shrinker struct {
	*searcher
	best       *candidate.Candidate // proven to refute the bound
	checkCount int
	endWork    int
}

// The budgets of shrinking one counterexample, and a score that leaves a margin for the widths of enclosures.
const (
	maxShrinkWork, simplifyWork, reannealWork = 2_000_000_000, 400_000_000, 6_000_000
	clearScore                                = 1e-3
)

// shrink returns a simple candidate that is proven to refute the bound, as found is.
func (s *searcher) shrink(found scored) *candidate.Candidate {
	const maxRestarts, maxOthers, maxSmaller, maxRounds = 16, 2, 16, 4
	k := &shrinker{searcher: s, best: found.Candidate, endWork: s.estimator.Work + maxShrinkWork}
	k.improve(found)
	for restart, otherCount := 0, 0; restart < maxRestarts && otherCount < maxOthers && s.HasSmallSizes(); restart++ {
		if other := s.search(s.listSmallSizes(), 1); other.refutes() {
			k.improve(other)
			otherCount++
		}
	}
	for round, isImproved := 0, true; round < maxRounds && isImproved; round++ {
		smaller := k.best.ListSmaller()
		isSmaller := slices.ContainsFunc(smaller[:min(maxSmaller, len(smaller))], func(c *candidate.Candidate) bool { return k.reanneal(c, candidate.Grids[1]) })
		isRounder := slices.ContainsFunc([]float64{2, 4, 10, 20, 100, 1000}, func(grid float64) bool { return k.reanneal(k.best.Clone(), grid) })
		isImproved = isSmaller || isRounder
	}
	// Where floats misjudge the candidate, only exact checks can guide the last steps.
	return s.simplify(k.best, simplifyWork, func(c scored) bool { return c.refutes() && k.confirm(c.Candidate) })
}

// confirm reports whether the candidate is proven to refute the bound, within the budget.
func (k *shrinker) confirm(c *candidate.Candidate) bool {
	const maxChecks, exactSlowdown = 150, 20
	k.checkCount++
	before := k.estimator.Work
	k.scoreCandidate(c)
	k.estimator.Work += exactSlowdown * (k.estimator.Work - before)
	return k.checkCount <= maxChecks && k.decideCandidate(c, inequality.ClosePass).Outcome.Status == check.StatusRefuted
}

// improve simplifies a refuting candidate, and keeps it if it is smaller than the best.
func (k *shrinker) improve(found scored) bool {
	simple := k.simplify(found.Candidate, simplifyWork, func(c scored) bool { return c.score >= min(found.score, clearScore) })
	if simple.Complexity() >= k.best.Complexity() || !k.confirm(simple) {
		return false
	}
	k.best = simple
	return true
}

// reanneal rounds a candidate to the grid, and anneals until it refutes the bound again.
func (k *shrinker) reanneal(c *candidate.Candidate, grid float64) bool {
	if k.estimator.Work > k.endWork || !c.Regrid(grid) {
		return false
	}
	c.RoundDiscount()
	found := k.anneal(k.scoreCandidate(c), reannealWork, clearScore)
	return found.refutes() && k.improve(found)
}
