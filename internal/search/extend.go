package search

import (
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Annealing seldom arranges five or more elements at once, and often three. A worst
// case of that size is usually a smaller worst case with one more element.

// minExtensionFactor is the least multiple of the shortest budget that affords extensions.
const minExtensionFactor = 4

// extendOptima optimises small starts, from current on, and extends each.
func (u *unit) extendOptima(current *point) {
	for {
		if u.OneIn(3) {
			u.freeSets, u.avoidsTies = nil, true
			u.evaluate(current)
			u.optimize(current, u.Search.budget)
		} else {
			u.searchGrid(current, u.Search.budget)
		}
		u.extend(current)
		if u.spent > u.budget*2/3 || u.best.margin > u.target {
			return
		}
		u.releaseAll()
		current, _ = u.drawStart(smallStart)
	}
}

// extend adds elements to current, for as long as that gains. It keeps to one set until that stalls.
func (u *unit) extend(current *point) {
	const maxStalls, minEvaluations = 3, 16
	u.releaseAll()
	sets := u.freeSets
	u.freeSets, u.maxWork = nil, min(u.budget/minEvaluations, MaxWork)
	for stallCount := 0; stallCount < maxStalls && len(sets) > 0 && current.status == expr.Holds; stallCount++ {
		set := sets[u.IntN(len(sets))]
		for current.margin <= u.target && u.spent < u.budget*3/2 && current.Sizes[set.Index] < arrays.ClampSize(set, arrays.MediumSize) {
			larger := u.addElement(current, set)
			if larger.margin < current.margin+minGain/2 {
				break
			}
			current.copyFrom(larger)
			stallCount = -1
		}
	}
}

// addElement returns the best point that it finds after splitting an element of origin.
func (u *unit) addElement(origin *point, set *expr.Set) *point {
	const splitCount, focusedSteps, refinementSteps = 8, 60, 500
	best, p := newPoint(), newPoint()
	for range splitCount {
		u.Focus = u.SplitElement(&p.copyFrom(origin).Candidate, set)
		u.evaluate(p)
		u.anneal(p, schedule{budget: focusedSteps * origin.work, firstTemperature: -2, lastTemperature: -3, firstDecades: 0.5, lastDecades: 1, target: u.target})
		best.keepBetter(p)
	}
	u.Focus = arrays.Focus{}
	u.anneal(best, schedule{budget: refinementSteps * origin.work, firstTemperature: -2, lastTemperature: -4, firstDecades: 1, lastDecades: 3, target: u.target})
	return best
}
