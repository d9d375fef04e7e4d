package refine

import (
	"cmp"
	"math"
	"slices"
)

// A flow's gap has two parts: what the estimate misses along it, where V is
// concave, and the shift of its first cell, which gathers where V is convex.

// splitLeaves halves the leaves that make most of the flows' gaps, and reports whether there were any.
func (s *Solver) splitLeaves(flows []flow, width float64) bool {
	// A round must afford to add this fraction of the leaves. A leaf is split if it takes that fraction of its allowance.
	const minGrowth, allowanceFraction, maxAttempts = 1.0 / 8, 1.0 / 4, 3
	const minStallingLeaves, stallingRatio = 256, 16
	leaves, cells := slices.Clone(s.leaves), len(s.cells)
	s.splitCapacity = s.countAffordableLeaves() - len(leaves)
	if float64(s.splitCapacity) <= minGrowth*float64(len(leaves)) {
		return false
	}
	for _, c := range leaves {
		c.score, c.focus, c.allowance = 0, nil, math.Inf(1)
	}
	targetGap := width
	for _, f := range flows {
		s.scoreEstimateErrors(f.visits, max(width, min(f.drop+f.missed, s.scale)/stride))
		targetGap = max(targetGap, min(f.drop, s.scale)/stride)
	}
	for attempt := 0; attempt < maxAttempts && len(s.cells) == cells; attempt, targetGap = attempt+1, targetGap*allowanceFraction {
		s.setAllowances(flows, targetGap/2)
		for _, c := range leaves {
			if ratio := max(c.largestExcess()*s.totalWeight, c.baseLoss()) / c.allowance / allowanceFraction; ratio > 1 {
				c.score, c.focus = max(ratio, c.score), nil
			}
		}
		slices.SortStableFunc(leaves, func(a, b *cell) int { return cmp.Compare(b.score, a.score) })
		for _, c := range leaves {
			s.bisect(c, c.focus, s.countBisections(c.score))
		}
	}
	s.listLeaves()
	s.isStalling = len(leaves) > minStallingLeaves && stallingRatio*(len(s.leaves)-len(leaves)) < len(leaves)
	return len(s.cells) > cells
}

// countBisections is how often to halve a cell whose error is score times too large. Each round of states − 1 gains a factor 4.
// A round costs the same however few cells it splits, so after a round with few splits they go deeper.
func (s *Solver) countBisections(score float64) int {
	const largeScore, maxCount = 8, 3
	switch {
	case !(score > 0):
		return 0
	case s.isStalling && s.States <= maxCount:
		return s.States + 2
	case score > largeScore:
		return min(s.States, maxCount)
	}
	return min(s.States-1, maxCount)
}

// baseLoss is the most by which the base is below the estimate.
func (c *cell) baseLoss() float64 {
	if c.isFlat {
		return c.variation()
	}
	return 0
}

func (c *cell) largestExcess() float64 {
	return slices.MaxFunc(c.edges, func(a, b edge) int { return cmp.Compare(a.excess, b.excess) }).excess
}

// scoreEstimateErrors scores the cells that make most of a flow's gap against the estimate.
func (s *Solver) scoreEstimateErrors(visits []visit, targetGap float64) {
	const ignoredFraction = 1.0 / 4
	var cells []*cell
	errors, total := map[*cell]float64{}, 0.0
	for _, v := range visits {
		if v.residual > 0 && errors[v.cell] == 0 { // an estimate that is too high is left to the shifts
			cells = append(cells, v.cell)
		}
		own := float64(v.weight * max(v.residual, 0))
		if v.cell.focus == nil || 2*own > errors[v.cell] {
			v.cell.focus = v.weights
		}
		errors[v.cell], total = errors[v.cell]+own, total+own
	}
	slices.SortStableFunc(cells, func(a, b *cell) int { return cmp.Compare(errors[b], errors[a]) })
	for _, c := range cells {
		if total <= ignoredFraction*targetGap {
			return
		}
		c.score, total = max(c.score, 2*errors[c]*float64(len(errors))/targetGap), total-errors[c]
	}
}

// setAllowances gives each leaf the largest shift at which it adds at most the allowed to a flow's gap.
func (s *Solver) setAllowances(flows []flow, allowed float64) {
	const maxRatio = 0.9 // a smaller change is not passed on
	var queue []*cell
	lowerAllowance := func(c *cell, allowance float64) {
		if allowance < maxRatio*c.allowance && allowance < c.shift+c.baseLoss() {
			c.allowance, queue = allowance, append(queue, c)
		}
	}
	for _, f := range flows {
		if f.lowest != nil {
			lowerAllowance(f.lowest, allowed/s.Discount)
		}
		for _, v := range f.visits {
			lowerAllowance(v.cell, allowed/v.discount)
		}
	}
	for at := 0; at < len(queue); at++ {
		for _, e := range queue[at].edges {
			s.work += edgeWork
			if e.to != nil {
				lowerAllowance(e.to, (queue[at].allowance-min(e.excess, 0))/s.Discount)
			}
		}
	}
}

// bisect splits a leaf, and then the half that holds the focus or else both, count times.
// It stops at a cell that is too small, or if the round has no capacity left.
func (s *Solver) bisect(c *cell, focus []float64, count int) {
	const minDiameter = 0x1p-38
	if count == 0 || c.halves != nil || c.diameter <= minDiameter || s.splitCapacity <= 0 {
		return
	}
	s.splitCapacity--
	s.minorant.Split(c.ID, c.longestEdge[0], c.longestEdge[1])
	c.Cell = s.minorant.Describe(c.ID)
	s.addHalves(c)
	if focus != nil {
		s.bisect(c.enterHalf(focus), focus, count-1)
		return
	}
	for _, half := range c.halves {
		s.bisect(half, nil, count-1)
	}
}

// listLeaves drops the cells that were split from the lists of leaves.
func (s *Solver) listLeaves() {
	s.leaves = s.leaves[:0]
	for t := range s.layers {
		l := &s.layers[t]
		l.leaves = slices.DeleteFunc(l.leaves, func(c *cell) bool { return c.halves != nil })
		for i, c := range l.leaves {
			c.row = i
		}
		s.leaves = append(s.leaves, l.leaves...)
	}
}
