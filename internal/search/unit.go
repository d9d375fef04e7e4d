package search

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Result is the case that a unit ended in.
type Result struct {
	Case     expr.Case
	Decision expr.Decision
	// IsSuspect says that in floats a case clearly refuted the claim, and that it could not be decided.
	IsSuspect bool
	Searched  int
	Coverage  check.Coverage
}

// strategy is where a restart begins.
type strategy int

const (
	smallStart  strategy = iota
	mediumStart          // sets of up to arrays.MediumSize elements
	largeStart           // sizes and integers up to the limits
	growth               // a small start, and then ever larger values of one size, integer or discount
	coarseGrid           // many short runs on the grid of Candidate.Snap, and then a refinement of the best
	extension            // small optima, each extended by one element at a time
	plainCase            // a generated case, moved only as far as the assumptions need
)

// strategies is the cycle of the units.
var strategies = [...]strategy{
	smallStart, smallStart, growth, coarseGrid, mediumStart, smallStart, largeStart, plainCase,
	smallStart, coarseGrid, growth, smallStart, mediumStart, coarseGrid, growth, smallStart,
}

// unit is an annealer that records the best points that it has scored.
type unit struct {
	*annealer
	budget int
	// target is the margin at which the unit stops.
	target float64
	// best has the largest margin. affordable has it among those that are quick to decide,
	// separated among those of them whose sides differ, and first is the first of them.
	best, affordable, separated, first *point
	result                             Result
}

func (s *Search) newUnit(seed uint64, budget int, target float64) *unit {
	u := &unit{annealer: s.newAnnealer(seed), budget: budget, target: target, best: newPoint(), affordable: newPoint(), separated: newPoint(), first: newPoint()}
	dimensions := listAllDimensions(s.scope)
	ranges := slices.Repeat([]check.Range{{Min: math.Inf(1), Max: math.Inf(-1)}}, len(dimensions))
	u.observe = func(p *point) {
		u.best.keepBetter(p)
		if u.isAffordable(p) || u.first.Sizes == nil || p.work <= u.first.work {
			u.affordable.keepBetter(p)
			if u.first.Values == nil {
				u.first.copyFrom(p)
			}
			if !p.isTied && p.margin < -minViolation {
				u.separated.keepBetter(p)
			}
		}
		for i, d := range dimensions {
			if x := d.read(&p.Candidate); x < ranges[i].Min || x > ranges[i].Max {
				ranges[i] = check.Range{Min: min(ranges[i].Min, x), Max: max(ranges[i].Max, x)}
				u.result.Coverage.AddValue(d.name(), x)
			}
		}
	}
	return u
}

// isAffordable reports whether deciding p takes no longer than the unit's search.
func (u *unit) isAffordable(p *point) bool {
	const exactSlowdown = 300 // an exact operation takes as long as so many in floats
	return p.work*exactSlowdown <= u.budget
}

// Refute does the unit with the given index. It stops at the first case that refutes the claim.
func (s *Search) Refute(seed uint64, index int) Result {
	u := s.newUnit(seed, s.findBudget(index), minViolation)
	kind := strategies[index%len(strategies)]
	if (kind == smallStart || kind == coarseGrid) && u.budget >= minExtensionFactor*s.budget && u.OneIn(2) {
		kind = extension
	}
	if kind == largeStart { // so that the unit has a case that is quick to decide
		u.drawStart(smallStart)
	}
	current, undefined := u.drawStart(kind)
	u.run(kind, current)
	u.confirmViolation()
	u.decideOverflows()
	switch {
	case u.result.Decision.Status == expr.Refuted || u.result.IsSuspect:
	case undefined != nil: // so the count of undefined cases is not that of a search that avoids them
		u.decide(undefined, quickCost)
	case u.first.Values == nil:
		u.decide(current, quickCost)
	default:
		u.decideFirstOf(u.affordable, u.separated, u.first)
	}
	return u.finish()
}

// run moves current by the strategy.
func (u *unit) run(kind strategy, current *point) {
	switch kind {
	case plainCase:
		u.anneal(current, u.newExploration(u.budget, unmetMargin))
	case growth:
		u.grow(current)
	case extension:
		u.extendOptima(current)
	case coarseGrid:
		u.searchGrid(current, u.budget)
		u.probeGrowth(current)
	case smallStart, mediumStart, largeStart:
		u.restrictAtRandom(current, kind)
		u.optimize(current, u.budget)
		u.probeGrowth(current)
	}
}

// Maximize does a unit that seeks the largest ratio of positive sides, from start if that is not nil.
// The start may have sizes and values that the claim does not allow.
func (s *Search) Maximize(seed uint64, index int, start *expr.Case) Result {
	const minBudget = 3 * baseBudget
	u := s.newUnit(seed, max(s.budget, minBudget)<<(index%3), math.Inf(1))
	u.needsRatio = true
	kind := [...]strategy{smallStart, smallStart, mediumStart, coarseGrid, growth, smallStart, largeStart}[index%7]
	var current *point
	if start != nil {
		current = u.adapt(arrays.NewCandidate(*start))
	}
	if current != nil && current.status == expr.Holds {
		u.maxWork = min(max(2*current.work, u.budget/minSteps), MaxWork)
		u.anneal(current, newRefinement(u.budget, u.target))
	} else {
		current, _ = u.drawStart(kind)
		u.run(kind, current)
	}
	if u.best.Values != nil {
		current.copyFrom(u.best)
	}
	u.anneal(current, newPolish(u.budget/2, u.target))
	u.decideFirstOf(current, u.separated)
	return u.finish()
}

// Decide returns the decision on a generated case, once that is moved onto the assumed equalities.
func (s *Search) Decide(c expr.Case) Result {
	u, p := s.newUnit(0, s.budget, minViolation), newPoint()
	if len(s.equalities) > 0 {
		p.CopyFrom(arrays.NewCandidate(c))
		u.evaluate(p)
		c, _ = u.round(p, p.margin-1)
	}
	return Result{Case: c, Decision: s.decideCase(c, quickCost)}
}

// restrictAtRandom freezes some sizes and scalars and picks an objective. Many bounds
// are attained by a trivial case, and a search that may go there never tests the others.
func (u *unit) restrictAtRandom(current *point, kind strategy) {
	if current.status != expr.Holds || u.needsRatio {
		return
	}
	if kind != smallStart || !u.OneIn(3) {
		u.freeSets = nil
	}
	usesDifference := u.OneIn(4)
	for _, v := range u.variables {
		isScale := len(v.Shape) == 0 && !arrays.IsUnbounded(v)
		if isScale && len(u.free) > 1 && (u.OneIn(4) || usesDifference && !u.OneIn(4)) {
			u.freezeVariable(v)
		}
	}
	u.avoidsTies = u.OneIn(2)
	u.evaluate(current)
	if usesDifference {
		u.differenceScale, u.magnitude = math.Abs(u.difference), u.measureUnbounded(&current.Candidate)
	} else if u.OneIn(3) {
		u.tilt = u.PowerOfTen(-1.5, 0)
	}
	u.evaluate(current)
}

// optimize explores under the unit's objective and restrictions, and then refines the ratio.
func (u *unit) optimize(current *point, budget int) {
	// A long unit may pick the best of several short explorations, of the same sizes and frozen values.
	runCount := 1
	if u.OneIn(2) {
		runCount = max(1, min(budget/(minSteps*max(current.work, 1))/2, budget/u.Search.budget))
	}
	u.anneal(current, u.newExploration(budget*2/3/runCount, u.target))
	for run, other := 1, newPoint(); run < runCount && current.margin <= u.target; run++ {
		u.redrawFree(other.copyFrom(current))
		u.anneal(other, u.newExploration(budget*2/3/runCount, u.target))
		if other.value > current.value || other.margin > u.target {
			current.copyFrom(other)
		}
	}
	u.objective = objective{avoidsTies: u.avoidsTies, needsRatio: u.needsRatio}
	if u.OneIn(2) {
		u.free = slices.Clone(u.variables)
	}
	u.evaluate(current)
	u.anneal(current, newRefinement(budget/3, u.target))
}

// searchGrid anneals on the coarse grid from several starts of the same sizes, where one move crosses a ridge that a continuous search cannot.
func (u *unit) searchGrid(current *point, budget int) {
	const stepsPerEntry = 12
	if current.status == expr.Holds {
		u.freeSets = nil
	}
	for _, d := range u.listDimensions() {
		if !u.OneIn(3) {
			u.freeze(d)
		}
	}
	u.isCoarse, u.avoidsTies = true, u.OneIn(2)
	runBudget := min(budget/2, stepsPerEntry*arrays.EntryCount(u.scope, current.Sizes)*max(current.work, 1))
	best, p := newPoint(), newPoint()
	for start := u.spent; u.spent-start < budget*2/3 && best.margin <= u.target; {
		u.redrawFree(p.copyFrom(current))
		u.anneal(p, schedule{budget: runBudget, firstTemperature: -0.7, lastTemperature: -2, target: u.target})
		if p.value > best.value || p.margin > u.target {
			best.copyFrom(p)
		}
	}
	u.isCoarse, u.free = false, slices.Clone(u.variables)
	u.anneal(current.copyFrom(best), newRefinement(budget/3, u.target))
}

func (u *unit) finish() Result {
	u.result.Searched = u.count
	return u.result
}
