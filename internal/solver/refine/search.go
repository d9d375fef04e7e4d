package refine

import (
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/solver/transition"
	"github.com/mfcheck/mfcheck/ref/limit/minorant"
)

// searcher runs branch and bound over the target cells, from a point or from a
// cell, and collects prices for the checker. Each goroutine has its own.
type searcher struct {
	*Solver
	checker       *minorant.Checker
	single, joint *transition.Problem // from one vertex, and from anywhere in a cell
	arena         []float64
	work          int

	source         *minorant.Source
	vertexCount    int                 // of the source
	costs, moves   []float64           // μ(x)·c and μ(x)·T, by vertex and option
	own            minorant.Lagrangian // at the prices of the best moves, which often serve everywhere
	shared, others []minorant.Step     // the cover: at those prices, and at others

	marks []int // by cell: mark if it holds a best move, mark + 1 if it is covered
	mark  int

	isProving bool // the cover is for the checker
	againstW  bool // or else against the estimate

	// From a point:
	best move
	// From a cell:
	leaf  *cell
	base  []float64 // W before its shift; at a point, the best value
	limit float64   // a target that needs no larger a shift is of no interest
}

func (s *Solver) newSearcher() *searcher {
	return &searcher{Solver: s, checker: s.minorant.NewChecker(), single: transition.New(1, s.States, s.Actions), joint: transition.New(s.States, s.States, s.Actions)}
}

// allocate returns zeros that last until the next search.
func (s *searcher) allocate(n int) []float64 {
	if len(s.arena)+n > cap(s.arena) {
		s.arena = make([]float64, 0, 2*cap(s.arena)+n)
	}
	s.arena = s.arena[:len(s.arena)+n]
	fresh := s.arena[len(s.arena)-n : len(s.arena) : len(s.arena)]
	clear(fresh)
	return fresh
}

func (s *searcher) copyOf(v []float64) []float64 { return append(s.allocate(len(v))[:0], v...) }

// goal is what a search is for.
type goal int

const (
	estimating goal = iota // the best move against the estimate
	bounding               // the same against W
	proving                // a cover for the checker
)

// begin starts a search.
func (s *searcher) begin(source *minorant.Source, purpose goal) {
	const tieBreak = 0x1p-48 // this fraction of the scale sends ties to the first action
	s.againstW, s.isProving = purpose != estimating, purpose == proving
	n := s.States
	s.source, s.vertexCount, s.arena, s.shared, s.others = source, source.VertexCount(), s.arena[:0], s.shared[:0], s.others[:0]
	s.marks, s.mark = append(s.marks, make([]int, len(s.cells)-len(s.marks))...), s.mark+2
	s.costs, s.moves = s.allocate(s.vertexCount*s.pairCount), s.allocate(s.vertexCount*s.pairCount*n)
	s.work += callWork + copyWork*n*s.pairCount*s.vertexCount
	for j := range s.vertexCount {
		for i := range s.pairCount {
			mass, move := source.Mass(j, i/s.Actions), rowOf(s.moves, j*s.pairCount+i, n)
			cost := source.CopyEntry(j, i, move)
			s.costs[j*s.pairCount+i] = mass * (cost + float64(float64(i%s.Actions)*tieBreak*s.scale))
			clipToLaw(move)
			for y := range move {
				move[y] *= mass
			}
		}
	}
}

func (s *searcher) valuesOf(c *cell) []float64 {
	if s.againstW {
		return c.Values
	}
	return c.estimate
}

// markAncestors marks a leaf's ancestors, which no one row of prices will cover.
func (s *searcher) markAncestors(leaf *cell) {
	for c := leaf.parent; c != nil && s.marks[c.ID] != s.mark; c = c.parent {
		s.marks[c.ID] = s.mark
	}
}

// cover visits a tree of targets. It looks inside a cell unless findPrices returns prices for it.
func (s *searcher) cover(target *cell, findPrices func(*cell) (prices []float64)) {
	if s.marks[target.ID] == s.mark+1 || s.source.Avoids(target.Piece) {
		return
	}
	if s.marks[target.ID] != s.mark {
		if prices := findPrices(target); prices != nil {
			steps := &s.others
			if &prices[0] == &s.own.Prices[0] {
				steps = &s.shared
			}
			*steps, s.marks[target.ID] = append(*steps, minorant.Step{TargetID: target.ID, Prices: prices}), s.mark+1
			return
		}
	}
	// The half that looks cheaper goes first, so that more of the other is pruned.
	first, second := target.halves[0], target.halves[1]
	kept := func(c *cell, v int) float64 {
		return float64(s.Discount*s.valuesOf(c)[v]) - floats.Dot(s.own.Prices[:s.States], c.Vertices[v])
	}
	s.work += copyWork
	if kept(second, target.Edge[1]) < kept(first, target.Edge[0]) {
		first, second = second, first
	}
	s.cover(first, findPrices)
	s.cover(second, findPrices)
}

func (s *searcher) collectSteps() []minorant.Step {
	s.shared = append(s.shared, s.others...)
	return s.shared
}

// solve finds the best move into the target from vertex j, or from anywhere if the
// problem is the joint one, less the given levels at the vertices. It stops once
// that is known to cost cutoff. It returns the cost, the dual prices, and whether it found the move.
func (s *searcher) solve(lp *transition.Problem, j int, target *cell, levels []float64, cutoff float64) (float64, []float64, bool) {
	const relativeTolerance = 0x1p-45
	n, inverse, values, w := s.States, target.inverse, s.allocate(s.States), s.valuesOf(target)
	for v := range values {
		values[v] = float64(s.Discount * (w[v] - w[0]))
		lp.Tolerance[v] = relativeTolerance * largestAbs(rowOf(inverse, v, n))
	}
	for i := range lp.Cost {
		move, weights := rowOf(s.moves, j*s.pairCount+i, n), rowOf(lp.Weights, i, n)
		for v := range weights {
			weights[v] = floats.Dot(move, rowOf(inverse, v, n))
		}
		lp.Cost[i] = s.costs[j*s.pairCount+i] + floats.Dot(values, weights)
	}
	base := float64(s.Discount * w[0])
	for i, level := range levels {
		for u := range s.Actions {
			lp.Cost[i*s.pairCount+u] += levels[0] - level
		}
	}
	if levels != nil {
		base -= levels[0]
	}
	found := lp.Solve(cutoff - base)
	s.work += callWork + (4*n*n+len(lp.Cost))*len(lp.Cost)
	return lp.Value + base, s.toPrices(target, lp.Duals), found
}

// toPrices returns the prices, of mean 0, at which βW − p·ν is the duals plus a constant.
func (s *searcher) toPrices(target *cell, duals []float64) []float64 {
	prices, w := s.allocate(s.States), s.valuesOf(target)
	for v, dual := range duals {
		floats.AddScaled(prices, float64(s.Discount*(w[v]-w[0]))-dual, rowOf(target.inverse, v, s.States))
	}
	mean := floats.Sum(prices) / float64(s.States)
	for y := range prices {
		prices[y] -= mean
	}
	return prices
}

// boundLagrangian takes a table of prices, or one row for all vertices.
func (s *searcher) boundLagrangian(prices []float64) minorant.Lagrangian {
	if len(prices) < s.vertexCount*s.States {
		table := s.allocate(s.vertexCount * s.States)
		for j := range s.vertexCount {
			copy(rowOf(table, j, s.States), prices)
		}
		prices = table
	}
	s.work += callWork/4 + 2*s.pairCount*s.States*s.vertexCount*s.vertexCount
	return s.checker.BoundLagrangian(s.source, prices, s.allocate(s.vertexCount))
}

// candidate is a table of prices, and how far its bound through one target is below the base.
type candidate struct {
	prices        []float64
	requiredShift float64
}

// consider keeps the better of a candidate and the prices of a Lagrangian.
func (s *searcher) consider(best *candidate, lagrangian minorant.Lagrangian, target *cell) {
	var buffer [minorant.MaxStates]float64
	bound := buffer[:s.vertexCount]
	s.checker.BoundTarget(bound, &lagrangian, target.ID, s.valuesOf(target))
	s.work += copyWork + 2*s.vertexCount*s.States*s.States
	if excess := s.findExcess(bound); best.prices == nil || excess < best.requiredShift {
		*best = candidate{lagrangian.Prices, excess}
	}
}

// findExcess returns the most by which the base is above a bound.
func (s *searcher) findExcess(bound []float64) float64 {
	excess := s.base[0] - bound[0]
	for j, value := range bound {
		excess = max(excess, s.base[j]-value)
	}
	return excess
}
