package search

import (
	"slices"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// The limits of a candidate.
const (
	maxSetSize = 4096
	maxEntries = 1 << 17
)

// dimension is a size that a case can grow in: that of a set, a scalar integer, or 1/(1 − γ).
type dimension struct {
	set      *expr.Set
	variable *expr.Variable
}

// listAllDimensions includes those that have one value, or that the claim does not read.
func listAllDimensions(scope *expr.Scope) (dimensions []dimension) {
	for _, set := range scope.Sets {
		dimensions = append(dimensions, dimension{set: set})
	}
	for _, v := range scope.Variables {
		if len(v.Shape) == 0 && (v.Kind.Family == expr.Integer || v.Kind.Family == expr.Discount) {
			dimensions = append(dimensions, dimension{variable: v})
		}
	}
	return dimensions
}

func (s *Search) listDimensions() []dimension {
	return slices.DeleteFunc(listAllDimensions(s.scope), func(d dimension) bool {
		return (d.set == nil || d.set.Min == d.set.Max) && !slices.Contains(s.variables, d.variable)
	})
}

func (d dimension) name() string {
	if d.set != nil {
		return "size(" + d.set.Name + ")"
	}
	return d.variable.Name
}

func (d dimension) isDiscount() bool { return d.set == nil && d.variable.Kind.Family == expr.Discount }

func (d dimension) read(c *arrays.Candidate) float64 {
	if d.set != nil {
		return float64(c.Sizes[d.set.Index])
	}
	return c.Values[d.variable.Index][0]
}

// increase returns the value after x, and whether the claim allows more than the search does there.
func (d dimension) increase(x float64) (next float64, isCapped bool) {
	switch {
	case d.set != nil:
		size := arrays.ClampSize(d.set, 2*int(x))
		return float64(min(size, maxSetSize)), size > maxSetSize
	case d.isDiscount():
		next = 1 - float64((1-x)/8)
		return min(next, arrays.MaxDiscount), next > arrays.MaxDiscount
	}
	return min(max(2*x, x+1, 1), d.variable.Kind.Max.Float()), false
}

func (a *annealer) freeze(d dimension) {
	a.freezeSet(d.set)
	a.freezeVariable(d.variable)
}

// moveAlong returns the best of some candidates like origin whose dimension has the value x.
// Half of them have new arrays, since a pattern may not survive resizing.
func (a *annealer) moveAlong(origin *point, d dimension, x float64, budget int) *point {
	const maxTries = 24
	best, p, start := newPoint(), newPoint(), a.spent
	for try := 0; try < maxTries && (try < 2 || a.spent-start < budget); try++ {
		p.copyFrom(origin)
		switch previous := d.read(&p.Candidate); {
		case d.set != nil:
			a.Resize(&p.Candidate, d.set, int(x))
			for _, v := range a.free {
				if try%2 == 1 && len(v.Shape) > 0 && !a.OneIn(3) {
					a.Redraw(&p.Candidate, v, max(a.measureUnbounded(&origin.Candidate), arrays.MinMagnitude), a.OneIn(3))
				}
			}
		case try > 0 && d.isDiscount():
			a.ScaleSmallQuantities(&p.Candidate, a.free, (1-x)/(1-previous))
		case try > 0 && previous > 0 && x > 0:
			a.ScaleSmallQuantities(&p.Candidate, a.free, previous/x)
		}
		if d.set == nil {
			p.Values[d.variable.Index][0] = x
			p.RepairAll(a.scope)
		}
		a.evaluate(p)
		best.keepBetter(p)
		if p.status == expr.TooLarge && try > 0 {
			break
		}
	}
	return best
}

// minGain is the rise of the margin that counts as growth.
const minGain = 0.02

// grow optimises with one dimension fixed, follows the ratio along that one, and then along the others.
func (u *unit) grow(current *point) {
	dimensions := u.listDimensions()
	if len(dimensions) == 0 || current.status != expr.Holds {
		u.optimize(current, u.budget)
		return
	}
	d := dimensions[u.IntN(len(dimensions))]
	if u.OneIn(2) {
		u.freeSets = nil
	}
	u.freeze(d)
	u.avoidsTies = u.OneIn(2)
	u.evaluate(current)
	u.anneal(current, u.newExploration(u.budget/3, u.target))
	u.anneal(current, newRefinement(u.budget/6, u.target))
	u.freeSets = nil
	u.follow(current, d, 1)
	u.probeGrowth(current)
}

// probeGrowth follows each dimension along which a first step gains without any search.
func (u *unit) probeGrowth(current *point) {
	dimensions := u.listDimensions()
	u.Shuffle(len(dimensions), func(i, j int) { dimensions[i], dimensions[j] = dimensions[j], dimensions[i] })
	u.freeSets = nil
	for _, d := range dimensions {
		if current.status == expr.Holds && u.spent < 2*u.budget && !d.isDiscount() {
			u.follow(current, d, 0)
		}
	}
}

// follow doubles a dimension for as long as the ratio grows, and moves current to the best point.
// A wrong rate behind a large constant fails only far along this path. It searches on after
// maxStalls steps without a gain; if that is 0, each step must gain before it is refined.
func (u *unit) follow(current *point, d dimension, maxStalls int) {
	const minEvaluations, minGainCount = 8, 3
	u.freeze(d)
	u.maxWork = min(u.budget/4, MaxWork)
	latest, previousX := newPoint().copyFrom(current), 0.0
	for stallCount, gainCount := 0, 0; stallCount <= maxStalls && current.margin <= u.target; {
		x := d.read(&latest.Candidate)
		nextX, isCapped := d.increase(x)
		next := newPoint()
		if nextX > x && u.fitsAfterGrowth(latest, d, nextX) {
			next = u.moveAlong(latest, d, nextX, u.budget/20)
		} else if nextX > x {
			isCapped = true
		}
		if next.status != expr.Holds && next.status != expr.Unmet {
			// A limit of the unit's budget alone is passed by a longer unit.
			isAtLimit := isCapped || next.status == expr.TooLarge && u.budget >= u.Search.budget<<maxDoublings
			if isAtLimit && gainCount >= minGainCount {
				u.recordGrowth(latest, d, previousX)
			}
			return
		}
		if maxStalls == 0 && next.margin <= latest.margin+minGain {
			return
		}
		u.anneal(next, newRefinement(max(u.budget/6, minEvaluations*next.work), u.target))
		switch {
		case next.margin > latest.margin+minGain:
			gainCount, stallCount = gainCount+1, 0
		case !latest.hasRatio() && next.work < u.budget/100: // a side may be 0 at small sizes
			gainCount = 0
		default:
			gainCount, stallCount = 0, stallCount+1
		}
		latest, previousX = next, x
		current.keepBetter(latest)
	}
}

// recordGrowth reports growth at a limit, unless the gain was that of a longer search: then it is kept on the way back.
func (u *unit) recordGrowth(atLimit *point, d dimension, previousX float64) {
	back := u.moveAlong(atLimit, d, previousX, u.budget/20)
	u.anneal(back, newRefinement(u.budget/3, u.target))
	if back.hasRatio() && atLimit.hasRatio() && atLimit.margin > back.margin+minGain {
		u.result.Coverage.AddGrowth(d.name(), check.Growth{
			Previous: previousX, PreviousRatio: floats.Exp(back.margin), Limit: d.read(&atLimit.Candidate), Ratio: floats.Exp(atLimit.margin)})
	}
}

func (u *unit) fitsAfterGrowth(p *point, d dimension, x float64) bool {
	sizes := slices.Clone(p.Sizes)
	if d.set != nil {
		sizes[d.set.Index] = int(x)
	}
	return arrays.EntryCount(u.scope, sizes) <= maxEntries && u.measureOverhead(sizes) <= MaxWork
}
