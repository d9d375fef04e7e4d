package meanfield

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/candidate"
)

// Annealing is cheap only at small sizes, and the shape of a worst case changes little with
// them. So the search finds the shape on a small candidate, and then extends that along each axis.

// step is one extension along an axis. The ratio grew as the axis's magnitude to the exponent.
type step struct {
	check.Growth
	exponent float64
}

func newStep(axis candidate.Axis, from, to scored) step {
	s := step{Growth: check.Growth{Previous: from.Position(axis), PreviousRatio: from.ratio, Limit: to.Position(axis), Ratio: to.ratio}}
	if from.ratio > 0 && to.ratio > 0 && !math.IsInf(from.ratio+to.ratio, 0) {
		s.exponent = floats.Log(to.ratio/from.ratio) / floats.Log(axis.Magnitude(s.Limit)/axis.Magnitude(s.Previous))
	}
	return s
}

// isPersistent reports whether the last exponent is near the one before it. That of a ratio that converges decays.
func isPersistent(steps []step) bool {
	const minPersistence = 0.7
	last := len(steps) - 1
	return last == 0 || last > 0 && steps[last].exponent >= minPersistence*steps[last-1].exponent
}

// extend returns the best version of a candidate at a later position on an axis, or with the
// largest team before it that can be decided. The result has no candidate if there is none.
func (s *searcher) extend(from scored, axis candidate.Axis, position float64) scored {
	best := scored{score: unknownScore}
	for _, variant := range from.Extend(axis, position) {
		best.keepBetter(s.solveAndScore(variant))
	}
	smaller := s.Sizes.SelectUpTo(axis, int(position)-1)
	if best.Candidate == nil && s.HeadCounts && slices.Contains(sizeAxes, axis) && len(smaller) > 0 && slices.Max(smaller) > *from.Size(axis) {
		return s.extend(from, axis, float64(slices.Max(smaller)))
	}
	return best
}

// followGrowth extends a candidate along each axis for as long as its score grows. Unless allowsLarge, it
// passes the small sizes only while the growth promises a refutation, and returns to them if there is none.
func (s *searcher) followGrowth(current scored, allowsLarge bool) scored {
	const passCount = 2
	lastSmall := current
	for pass, before := 0, math.Inf(-1); pass < passCount && current.score > before; pass++ {
		before = current.score
		for axis := range candidate.AxisCount {
			for current.score < s.stopScore && (axis != candidate.Actions || s.Uses(axis.String())) {
				next, isBetter := s.tryStep(current, axis, allowsLarge)
				if !isBetter {
					break
				}
				current = s.polish(next)
				if s.isSmall(current.Sizes) {
					lastSmall = current
				}
			}
		}
	}
	if allowsLarge || current.refutes() {
		return current
	}
	return lastSmall
}

// tryStep takes the next step along an axis if the ratio grows enough. Where the search can go no further, it reports the growth so far.
func (s *searcher) tryStep(current scored, axis candidate.Axis, allowsLarge bool) (next scored, isBetter bool) {
	const minExponent, minCostlyExponent = 0.03, 0.1
	position, sizes := current.NextPosition(axis), current.Sizes
	if position <= current.Position(axis) {
		limit, isSize := inequality.MaxSizes[axis.String()]
		if !isSize || int(position) == limit && s.AllowsSize(axis.String(), limit+1) {
			s.reportGrowth(current, axis)
		}
		return current, false
	}
	if axis != candidate.Discount {
		*sizes.Size(axis) = int(position)
	}
	isCostly := s.countHeadCounts(sizes) > cheapHeadCounts
	if isCostly && !allowsLarge && !s.promisesRefutation(current, axis) {
		return current, false
	}
	next = s.extend(current, axis, position)
	if next.Candidate == nil {
		isLargeElsewhere := slices.ContainsFunc(sizeAxes, func(other candidate.Axis) bool {
			return other != axis && *current.Size(other) > max(*maxProxySizes.Size(other), s.Sizes[other][0])
		})
		if !isLargeElsewhere { // no larger case can be decided
			s.reportGrowth(current, axis)
		}
		return current, false
	}
	taken := newStep(axis, current, next)
	isSlow := taken.exponent < minExponent || isCostly && taken.exponent < minCostlyExponent
	if next.score <= current.score || current.ratio > 0 && isSlow && !next.refutes() {
		return current, false
	}
	s.steps[axis] = append(s.steps[axis], taken)
	return next, true
}

// promisesRefutation reports whether the last step along an axis, continued to the limit, takes the ratio past 1.
func (s *searcher) promisesRefutation(current scored, axis candidate.Axis) bool {
	steps, remaining := s.steps[axis], axis.Magnitude(current.Limit(axis))/axis.Magnitude(current.Position(axis))
	return isPersistent(steps) && current.ratio*floats.Exp(steps[len(steps)-1].exponent*floats.Log(remaining)) >= 1
}

// polish anneals briefly at the candidate's sizes.
func (s *searcher) polish(current scored) scored {
	if s.countHeadCounts(current.Sizes) > cheapHeadCounts {
		return current
	}
	return s.anneal(current, roundWork/2, s.stopScore)
}

// reportGrowth records the last step along an axis if the ratio grew like a power in it.
func (s *searcher) reportGrowth(current scored, axis candidate.Axis) {
	const minRatio, minTeamGain = 1e-4, 1.1
	minExponent, steps := 0.15, s.steps[axis]
	if axis == candidate.States {
		minExponent = 0.3 // up to 8 states, even √((n − 1)/n) has not converged
	}
	for other, taken := range s.steps {
		if candidate.Axis(other) != axis && slices.ContainsFunc(taken, func(s step) bool { return s.exponent < -minExponent }) {
			return // a forced step lowered the ratio, so this is not the worst case
		}
	}
	fewerAgents := s.Sizes.SelectUpTo(candidate.Agents, current.Agents/2)
	if axis == candidate.States && len(fewerAgents) > 0 &&
		s.extend(current, candidate.Agents, float64(slices.Max(fewerAgents))).ratio > minTeamGain*current.ratio {
		return // nor is it if half the team has a clearly larger ratio
	}
	if len(steps) < 2 {
		return
	}
	previous, last := steps[len(steps)-2], steps[len(steps)-1]
	if last.Limit == current.Position(axis) && last.Ratio > minRatio && min(previous.exponent, last.exponent) >= minExponent && isPersistent(steps) {
		s.coverage.AddGrowth(axis.String(), last.Growth)
	}
}

var maxProxySizes = candidate.Sizes{States: 2, Actions: 2, Agents: 4}

// listProxySizes returns the smallest allowed sizes. On an axis with a target, they may be below the allowed ones.
func (t *Trial) listProxySizes(targets candidate.Sizes) candidate.SizeSets {
	sets := t.Sizes
	for _, axis := range sizeAxes {
		for size := *maxProxySizes.Size(axis); *targets.Size(axis) > 0 && size > 0; size /= 2 {
			if size < sets[axis][0] {
				sets[axis] = slices.Concat([]int{size}, sets[axis])
			}
		}
		sets[axis] = sets.SelectUpTo(axis, max(sets[axis][0], *maxProxySizes.Size(axis)))
	}
	return sets
}

// searchByProxy anneals a small candidate while the formulas see the target sizes, then extends it
// toward them, whatever its score does. It reports whether that ends at sizes that the claim allows.
func (s *searcher) searchByProxy(targets candidate.Sizes, stallLimit int) (current scored, isAllowed bool) {
	stopScore := s.stopScore
	s.stopScore, s.estimator.Nominal = math.Inf(1), targets // a proxy refutes nothing
	current = s.search(s.listProxySizes(targets), stallLimit)
	s.stopScore = stopScore
	isDone := func() bool {
		return s.estimator.Nominal == candidate.Sizes{} && current.score >= stopScore && s.Sizes.Contains(current.Sizes)
	}
	for _, axis := range sizeAxes {
		*s.estimator.Nominal.Size(axis) = 0
		current = s.scoreCandidate(current.Candidate)
		for target := *targets.Size(axis); *current.Size(axis) < target && !isDone(); {
			next := s.extend(current, axis, min(float64(target), current.NextPosition(axis)))
			if next.Candidate == nil {
				break
			}
			if s.estimator.Nominal == (candidate.Sizes{}) { // otherwise the ratios are those of no case
				s.steps[axis] = append(s.steps[axis], newStep(axis, current, next))
			}
			current = next
		}
	}
	return current, s.Sizes.Contains(current.Sizes)
}

// drawTargets returns an allowed size for each axis that has no small one, and 0 for the others.
// A strategy that extends also gives a large size to one primary axis, and sometimes to more.
func (s *searcher) drawTargets(plan strategy) (targets candidate.Sizes) {
	var open []candidate.Axis // each as often as its weight
	small := s.listSmallSizes()
	for _, axis := range sizeAxes {
		if len(small[axis]) == 0 {
			*targets.Size(axis) = s.Sizes[axis][0]
		}
		weight := 3
		switch {
		case len(small[axis]) == len(s.Sizes[axis]):
			weight = 0
		case s.leftReads(axis):
			weight = 9
		case axis == candidate.Actions && !s.Uses(axis.String()):
			weight = 1
		}
		open = append(open, slices.Repeat([]candidate.Axis{axis}, weight)...)
	}
	if plan.method < extendLarge || len(open) == 0 {
		return targets
	}
	primary, isAtLimit := plan.axis, plan.method == extendToLimit
	if !isAtLimit || !slices.Contains(open, primary) {
		primary = open[s.random.IntN(len(open))]
	}
	for _, axis := range slices.Compact(open) {
		// A team cannot be solved with both many states and many agents.
		if axis != primary && (s.HeadCounts || s.random.IntN(3) > 0 && !s.leftReads(axis)) {
			continue
		}
		large := s.Sizes[axis][len(small[axis]):]
		*targets.Size(axis) = large[s.random.IntN(1+s.random.IntN(len(large)))]
		if isAtLimit || s.leftReads(axis) && s.random.IntN(2) == 0 {
			*targets.Size(axis) = slices.Max(large)
		}
	}
	return targets
}

// leftReads reports whether the left side of the claim names a size, which can make it 0 at small sizes.
func (t *Trial) leftReads(axis candidate.Axis) bool {
	return t.Claim.Conclusion.Left.Reads(t.Claim.Scope.FindVariable(axis.String()))
}

// searchTemplate scores a template at several sizes and discounts, and anneals the best candidate. The ratio of
// a template may grow only when states, actions and N grow together, which no mutation or extension does.
func (s *searcher) searchTemplate(plan strategy, stallLimit int) scored {
	s.trivialBound = "" // a template's right side often exceeds its range of costs
	best, discounts := scored{score: infeasibleScore}, []float64{0.001, 0.1, 0.5, 0.9, 0.99}
	if s.Discount != nil {
		discounts = discounts[:1]
	}
	for _, sizes := range s.listTemplateSizes(plan) {
		for i := 0; i < len(discounts) && best.score < s.stopScore; i++ {
			best.keepBetter(s.preferOptimalPlan(s.solveAndScore(candidate.NewFromTemplate(s.Space, plan.template, sizes, discounts[i]))))
		}
	}
	if best.Candidate != nil && s.isSmall(best.Sizes) {
		return s.refine(best, candidate.Grids[1:], stallLimit)
	}
	return best
}

// listTemplateSizes lists the allowed sizes nearest to one action and one agent for each state, smallest first.
// Teams of 1 and of twice the size are included if they are small.
func (t *Trial) listTemplateSizes(plan strategy) (list []candidate.Sizes) {
	for _, states := range t.Sizes[candidate.States] {
		if states == 1 || states > plan.maxStates && len(list) > 0 {
			continue
		}
		sizes := candidate.Sizes{States: states, Actions: t.Sizes.SelectAtLeast(candidate.Actions, min(states, plan.maxStates)),
			Horizon: t.Sizes.SelectAtLeast(candidate.Horizon, 2)} // the first step has no sampling error
		teamSize := min(states, sizes.Actions)
		for _, agents := range []int{1, teamSize, 2 * teamSize} {
			sizes.Agents = t.Sizes.SelectAtLeast(candidate.Agents, agents)
			if agents == teamSize || t.countHeadCounts(sizes) <= smallHeadCounts {
				list = append(list, sizes)
			}
		}
	}
	return slices.Compact(list)
}
