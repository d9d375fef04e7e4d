package refine

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/ref/limit/minorant"
)

// searchLeaf searches the targets from a whole leaf. When bounding, it lists the leaf's edges afresh.
// When proving, it adds the edges that the shift violates, and has the checker back the leaf up.
func (s *searcher) searchLeaf(c *cell, purpose goal) {
	const stepWork = 60
	s.begin(s.checker.EncloseLeaf(c.ID), purpose)
	s.leaf, s.base, s.limit = c, s.allocate(s.vertexCount), c.shift+s.negligibleError()
	prices := s.allocate(s.vertexCount * s.States)
	for j, vertex := range c.vertices {
		s.base[j] = c.baseAt(j)
		copy(rowOf(prices, j, s.States), vertex.best.prices)
	}
	if purpose == bounding {
		c.edges, c.binding, s.limit = c.edges[:0], 0, math.Inf(-1)
	}
	s.own = s.boundLagrangian(prices)
	roots := s.findTargets(c.Time)
	if roots == nil {
		c.shift = s.findExcess(s.checker.Backup(c.ID, nil))
		c.edges = append(c.edges[:0], edge{nil, c.shift})
		return
	}
	for _, vertex := range c.vertices {
		s.markAncestors(vertex.best.cell)
		s.cover(vertex.best.cell, s.priceFromLeaf)
	}
	for _, root := range roots {
		s.cover(root, s.priceFromLeaf)
	}
	if purpose == proving {
		steps := s.collectSteps()
		s.work += stepWork * s.States * len(steps)
		if backup := s.checker.Backup(c.ID, steps); s.Horizon > 0 && backup != nil {
			c.shift = s.findExcess(backup) // no backup of this layer reads it
		}
	}
}

// priceFromLeaf returns prices for the moves into the target, or nil if its halves must be priced instead.
// It tries the prices of the best moves, then the best single row, then a row for each vertex.
func (s *searcher) priceFromLeaf(target *cell) []float64 {
	var best candidate
	// The cells in which the best moves end always get an edge.
	needsEdge := !s.isProving && slices.ContainsFunc(s.leaf.vertices, func(v *vertex) bool { return v.best.cell == target })
	s.consider(&best, s.own, target)
	if best.requiredShift <= s.limit && !needsEdge {
		return best.prices
	}
	_, prices, _ := s.solve(s.joint, 0, target, s.base, unreachableCost*s.scale)
	s.consider(&best, s.boundLagrangian(prices), target)
	if best.requiredShift <= s.limit && !needsEdge {
		return best.prices
	} else if target.halves != nil {
		return nil
	}
	if best.requiredShift > s.limit { // one row is off by the diameter of the cell where the best rule is mixed
		table := s.allocate(s.vertexCount * s.States)
		for j, base := range s.base {
			_, prices, _ = s.solve(s.single, j, target, nil, base-float64(s.Discount*target.shift))
			copy(rowOf(table, j, s.States), prices)
		}
		s.consider(&best, s.boundLagrangian(table), target)
	}
	if best.requiredShift > s.limit { // the slopes of W
		s.consider(&best, s.boundLagrangian(s.toPrices(target, s.allocate(s.States))), target)
	}
	if best.requiredShift > s.limit || needsEdge {
		s.addEdge(target, best.requiredShift)
	}
	return best.prices
}

// addEdge records that a target requires a shift, and raises the limit below which other targets are of no interest.
func (s *searcher) addEdge(to *cell, requiredShift float64) {
	added := edge{to, min(requiredShift, minorant.Huge) - float64(s.Discount*to.shift)}
	if known := slices.IndexFunc(s.leaf.edges, func(e edge) bool { return e.to == to }); known >= 0 {
		s.leaf.edges[known] = added
	} else {
		s.leaf.edges = append(s.leaf.edges, added)
	}
	if s.isProving {
		s.limit = max(s.limit, requiredShift-float64((requiredShift-s.leaf.shift)/2))
	} else {
		s.limit = max(s.limit, requiredShift-max(0, added.excess)+s.tolerance)
	}
}
