package search

import (
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// adapt returns the best of some ways to give a candidate the sizes and values that the claim allows.
func (u *unit) adapt(start *arrays.Candidate) *point {
	const tryCount = 8
	best, p, resizer := newPoint(), newPoint(), arrays.NewSampler(arrays.WithFreeSizes(u.scope), u.Rand)
	for range tryCount {
		p.CopyFrom(start)
		for _, set := range u.scope.Sets {
			resizer.Resize(&p.Candidate, resizer.Scope.Sets[set.Index], arrays.ClampSize(set, p.Sizes[set.Index]))
		}
		p.RepairAll(u.scope)
		u.evaluate(p)
		best.keepBetter(p)
	}
	return best
}

// drawStart returns the best of some generated candidates. If the first few are all undefined, it returns one of them too.
func (u *unit) drawStart(kind strategy) (start, undefined *point) {
	const undefinedRun, maxUnmetDraws, maxDraws, minEvaluations = 6, 20, 200, 100
	start, p, began := newPoint(), newPoint(), u.spent
	drawCount := [...]int{1, 1, 8, 40}[u.IntN(4)]
	u.maxWork = u.budget / minEvaluations
	switch kind {
	case plainCase:
		drawCount = 1
	case largeStart:
		drawCount, u.maxWork = maxDraws, min(u.budget/8, MaxWork)
	default: // the other strategies spend their budget on annealing
	}
	sizes := u.drawSizes(kind)
	for draw, isDone := 0, false; draw < maxDraws && !isDone && u.spent-began <= 4*MaxWork; draw++ {
		p.CopyFrom(u.Generate(sizes))
		if kind == largeStart && draw < drawCount/2 || kind == mediumStart && draw == 0 {
			u.raiseIntegers(&p.Candidate)
		}
		u.evaluate(p)
		start.keepBetter(p)
		if draw == undefinedRun-1 && start.status == expr.Undefined && kind != largeStart {
			undefined = newPoint().copyFrom(start)
		}
		switch isSpent := u.spent-began > u.budget/2; {
		case start.margin == plateauMargin && start.status == expr.Holds && kind != plainCase && drawCount > 1 && !isSpent:
			if kind != largeStart && draw > drawCount { // the left side may be 0 in every small case
				sizes = u.drawSizes(mediumStart)
			}
		case start.status == expr.Holds:
			isDone = draw+1 >= drawCount || isSpent || start.margin > u.target
		case start.status == expr.Unmet && (draw >= maxUnmetDraws || isSpent):
			isDone = true
		case p.status == expr.TooLarge:
			if draw%2 == 1 {
				u.maxWork = min(2*u.maxWork, MaxWork)
			}
			drawCount, sizes = 1, u.drawSizes(smallStart)
		default:
			sizes = u.drawSizes(kind)
		}
	}
	u.maxWork = min(max(u.budget/minEvaluations/2, 2*start.work), MaxWork)
	return start, undefined
}

func (u *unit) drawSizes(kind strategy) []int {
	largest := arrays.SmallSize
	if kind == mediumStart || (kind == plainCase || kind == coarseGrid) && u.OneIn(2) {
		largest = arrays.MediumSize
	}
	sizes := u.DrawSizes(largest)
	for _, set := range u.freeSets {
		if kind == largeStart && (len(u.freeSets) == 1 || u.OneIn(2)) {
			sizes[set.Index] = arrays.ClampSize(set, min(int(u.PowerOfTen(1, 3.7)), maxSetSize))
		}
	}
	for shrinkCount := 0; u.measureOverhead(sizes) > min(u.maxWork/4, maxEntries) && shrinkCount < 100*len(u.freeSets); shrinkCount++ {
		set := u.freeSets[u.IntN(len(u.freeSets))]
		sizes[set.Index] = arrays.ClampSize(set, (3*sizes[set.Index]+1)/4)
	}
	return sizes
}

// raiseIntegers sets some integers to their largest values.
func (u *unit) raiseIntegers(c *arrays.Candidate) {
	for _, v := range u.variables {
		if v.Kind.Family == expr.Integer && len(v.Shape) == 0 && !u.OneIn(3) {
			c.Values[v.Index][0] = v.Kind.Max.Float()
		}
	}
	c.RepairAll(u.scope)
}
