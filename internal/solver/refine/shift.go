package refine

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/ref/limit/minorant"
)

// On each leaf, W is a base minus a constant shift, which must be large enough for W ≤ TW.
// The base interpolates the estimate. Tilting W as well would gain a little, but errors
// could then feed on themselves. With the bases fixed, each target cell puts one linear
// constraint on the shift, an edge, and the least shifts solve a longest-path problem.

// edge says that a leaf's shift must be at least excess + β·(the shift of to).
type edge struct {
	to     *cell // nil at the horizon
	excess float64
}

// requiredShift returns the shift that an edge demands.
func (s *Solver) requiredShift(e edge) float64 {
	if e.to == nil {
		return e.excess
	}
	return e.excess + float64(s.Discount*e.to.shift)
}

func (c *cell) baseAt(v int) float64 {
	if c.isFlat {
		return slices.Min(c.estimate)
	}
	return c.estimate[v]
}

// variation is the range of the estimate over the vertices of a cell that is or was a leaf.
func (c *cell) variation() float64 {
	least, greatest := math.Inf(1), math.Inf(-1)
	for _, vertex := range c.vertices {
		least, greatest = min(least, vertex.estimate), max(greatest, vertex.estimate)
	}
	return greatest - least
}

// draft sets W on the layer of time t from the bases and the shifts, here and in the minorant.
func (s *Solver) draft(t int) {
	l := &s.layers[t]
	s.work += copyWork * s.States * len(l.cells)
	for _, c := range l.leaves {
		for v := range c.Values {
			c.Values[v] = c.baseAt(v) - c.shift
		}
		if !(largestAbs(c.Values) < minorant.Huge) {
			clear(c.Values)
		}
	}
	l.fillParents(func(c *cell) []float64 { return c.Values })
	s.minorant.Draft(t, func(id int) []float64 { return s.cells[id].Values })
}

// redraft drafts W after a change of cells, backward in time. It is not proven, since edges may be missing.
func (s *Solver) redraft(minGain float64) {
	before := s.Spent()
	for t := len(s.layers) - 1; t >= 0 && s.ctx.Err() == nil; t-- {
		l := &s.layers[t]
		s.updateEstimates(l, minGain)
		for _, c := range l.leaves {
			c.isFlat = len(s.Tests) > 0 && c.holdsJump()
		}
		s.listEdges(t, l.leaves)
		steep := slices.DeleteFunc(slices.Clone(l.leaves), func(c *cell) bool { return c.isFlat || !s.isTooSteep(c) })
		for _, c := range steep {
			c.isFlat = true
		}
		if len(steep) > 0 && s.Horizon == 0 { // other leaves have edges to them
			steep = l.leaves
		}
		s.listEdges(t, steep)
		s.solveShifts(t)
	}
	s.workPerLeaf = float64(s.Spent()-before) / float64(len(s.leaves))
}

// listEdges finds, for some leaves of time t, the edges that come near to binding.
func (s *Solver) listEdges(t int, leaves []*cell) {
	if s.Horizon == 0 && len(leaves) > 0 { // the edges end in the same layer
		s.draft(t)
	}
	s.runParallel(len(leaves), func(searcher *searcher, i int) { searcher.searchLeaf(leaves[i], bounding) })
}

// solveShifts gives the leaves of time t the least shifts that their edges allow, by policy iteration, and drafts the result.
func (s *Solver) solveShifts(t int) {
	const maxPasses = 100
	leaves := s.layers[t].leaves
	s.chooseBindingEdges(leaves)
	for pass, hasChanged := 0, true; pass < maxPasses && hasChanged; pass++ {
		s.evaluateBindingEdges(leaves)
		hasChanged = s.Horizon == 0 && s.chooseBindingEdges(leaves)
	}
	s.draft(t)
}

// chooseBindingEdges lets the edge that demands most bind on each leaf, and reports whether any changed.
func (s *Solver) chooseBindingEdges(leaves []*cell) (hasChanged bool) {
	for _, c := range leaves {
		if len(c.edges) == 0 {
			c.edges = append(c.edges, edge{})
		}
		s.work += edgeWork * len(c.edges)
		for i, e := range c.edges {
			if s.requiredShift(e) > s.requiredShift(c.edges[c.binding])+s.negligibleError() {
				c.binding, hasChanged = i, true
			}
		}
	}
	return hasChanged
}

// evaluateBindingEdges solves for the shifts at which every binding edge is an equality.
func (s *Solver) evaluateBindingEdges(leaves []*cell) {
	shifts := make([]float64, len(leaves))
	s.matrix.Reset()
	for i, c := range leaves {
		binding := c.edges[c.binding]
		shifts[i] = s.requiredShift(binding) // the shifts of a later layer are final
		if s.Horizon == 0 && binding.to != nil {
			s.matrix.Add(binding.to.row, s.Discount)
			shifts[i] = binding.excess
		}
		s.matrix.EndRow()
	}
	s.work += s.matrix.Solve(shifts, s.negligibleError())
	for i, c := range leaves {
		c.shift = shifts[i]
	}
}

// holdsJump reports whether the estimate varies on a leaf nearly as much as on a
// far larger cell. V jumps wherever a flow can just reach a threshold, and a slope
// across a jump would have to be shifted far below both sides.
func (c *cell) holdsJump() bool {
	const diameterRatio, variationRatio = 30, 8
	variationAround := 0.0
	for ancestor := c.parent; ancestor != nil && ancestor.Piece != nil; ancestor = ancestor.parent {
		variationAround = max(variationAround, ancestor.variation())
		if ancestor.diameter > diameterRatio*c.diameter {
			return variationRatio*c.variation() > variationAround
		}
	}
	return false
}

// isTooSteep reports whether a flat base loses less than a slope. A leaf with an edge
// to itself pays that excess at every step, but the loss of its slope only once.
func (s *Solver) isTooSteep(c *cell) bool {
	const longStay = 16
	if s.Horizon > 0 { // a flow may stay long in the leaf's copies in later layers
		mayStayLong := min(s.totalWeight, float64(s.Horizon-c.Time)) >= longStay
		return mayStayLong && len(c.edges) > 0 && float64(c.largestExcess()*longStay/2)-c.variation() > s.tolerance*s.totalWeight
	}
	own := slices.IndexFunc(c.edges, func(e edge) bool { return e.to == c })
	if own < 0 {
		return false
	}
	saving := float64(c.edges[own].excess*s.totalWeight/2) - c.variation()
	if !(saving > s.tolerance*s.totalWeight) {
		return false
	}
	// A flat base needs a shift too, of at most its height above the cheapest way to stay for ever.
	searcher := s.searchers[0]
	searcher.begin(searcher.checker.EncloseLeaf(c.ID), bounding)
	leastCost := slices.Min(searcher.boundLagrangian(searcher.allocate(s.States)).Least)
	return slices.Min(c.estimate)-float64(leastCost*s.totalWeight) < saving
}

// prove has the checker back up each leaf, backward in time, and commits W. A backup adds the edges that the shifts
// violate. If they end in the same layer, the raised shifts change W, so the backups are done again.
func (s *Solver) prove() {
	const maxRetries = 16
	for t, l := range slices.Backward(s.layers) {
		for retry := 0; s.ctx.Err() == nil; retry++ {
			s.runParallel(len(l.leaves), func(searcher *searcher, i int) { searcher.searchLeaf(l.leaves[i], proving) })
			if s.Horizon > 0 {
				s.draft(t)
				break
			} else if retry == maxRetries || s.findWorstViolation(l.leaves) <= s.tolerance {
				break
			}
			s.solveShifts(t)
		}
	}
	s.minorant.Commit()
	for _, c := range s.cells {
		s.minorant.CopyValues(c.Values, c.ID)
	}
}

func (s *Solver) findWorstViolation(leaves []*cell) (worst float64) {
	for _, c := range leaves {
		for _, e := range c.edges {
			worst = max(worst, s.requiredShift(e)-c.shift)
		}
	}
	return worst
}
