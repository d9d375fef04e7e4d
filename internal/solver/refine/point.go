package refine

import (
	"math"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/limit/minorant"
)

// move is the best step from a law against W or the estimate.
type move struct {
	value        float64 // k + βW(F)
	location             // F; it has no cell at the horizon
	rule, prices []float64
}

func (m *move) set(to move) {
	m.value, m.cell = to.value, to.cell
	m.weights, m.rule, m.prices = append(m.weights[:0], to.weights...), append(m.rule[:0], to.rule...), append(m.prices[:0], to.prices...)
}

// searchPoint searches from a source with one vertex, beginning where a rule lands,
// or the first actions do. The result lasts until the next search.
func (s *searcher) searchPoint(source *minorant.Source, rule []float64, purpose goal) move {
	const aboveAllValues = 4
	s.begin(source, purpose)
	targets := s.findTargets(source.Time())
	if targets == nil {
		return move{value: s.checker.Bound(source, nil)[0]}
	}
	at := location{targets[0], s.allocate(s.States)}
	for i := range s.pairCount {
		if rule != nil {
			floats.AddScaled(at.weights, rule[i], rowOf(s.moves, i, s.States))
		} else if i%s.Actions == 0 {
			floats.AddScaled(at.weights, 1, rowOf(s.moves, i, s.States))
		}
	}
	for at.cell.halves != nil {
		at.cell = at.cell.enterHalf(at.weights)
	}
	value, prices, _ := s.solve(s.single, 0, at.cell, nil, math.Inf(1))
	if source.Avoids(at.cell.Piece) || math.IsNaN(value) {
		value = s.floor + float64(aboveAllValues*s.scale)
	}
	s.base, s.limit = s.allocate(1), s.negligibleError()
	s.keepMove(value, at.cell, prices)
	s.markAncestors(at.cell)
	for _, root := range targets {
		s.cover(root, s.priceFromPoint)
	}
	clipToLaw(s.best.weights)
	return s.best
}

func (s *searcher) keepMove(value float64, target *cell, prices []float64) {
	s.best = move{value, location{target, s.copyOf(s.single.Arrival)}, s.copyOf(s.single.Rule), prices}
	s.own, s.base[0] = s.boundLagrangian(prices), value
}

func (s *searcher) priceFromPoint(target *cell) []float64 {
	var best candidate
	s.consider(&best, s.own, target)
	if best.requiredShift <= s.limit {
		return best.prices
	}
	value, prices, found := s.solve(s.single, 0, target, nil, s.best.value+float64(unreachableCost*s.scale))
	if !(value >= s.best.value-s.limit) {
		if target.halves != nil {
			return nil
		}
		if found {
			s.keepMove(value, target, prices)
		}
	}
	if s.isProving {
		s.consider(&best, s.boundLagrangian(prices), target)
	}
	return best.prices
}

// findMove is searchPoint for the solver's own goroutine, with a result that lasts.
func (s *Solver) findMove(from minorant.Point, hint []float64, purpose goal) (best move) {
	searcher := s.searchers[0]
	source := searcher.checker.EnclosePoint(from)
	for hasExcluded := true; hasExcluded; {
		best.set(searcher.searchPoint(source, hint, purpose))
		hasExcluded = s.excludeThresholds(source.Piece(), best.location)
	}
	return best
}

// excludeThresholds has the minorant try to prove that a move does not end below a
// threshold that it only touches. It reports whether anything new was proven.
func (s *Solver) excludeThresholds(from *minorant.Piece, to location) (isNew bool) {
	const touchingDistance = 0x1p-40
	if from == nil || to.cell == nil {
		return false
	}
	for test, plane := range s.Tests {
		if to.cell.Piece.Side(test) < 0 && floats.Dot(plane, to.toLaw()) > -touchingDistance*largestAbs(plane) {
			isNew = s.minorant.Exclude(from, test) || isNew
		}
	}
	return isNew
}

// FindCover returns the steps from which a checker can bound V at a point. They last until the next call of the solver.
func (s *Solver) FindCover(at minorant.Point) []minorant.Step {
	searcher, best := s.searchers[0], s.findMove(at, nil, bounding)
	searcher.searchPoint(searcher.source, best.rule, proving)
	return searcher.collectSteps()
}

// Greedy returns the rule, by x·actions + u, that is best against the estimate, and the piece in which it ends.
func (s *Solver) Greedy(at minorant.Point, hint []float64) ([]float64, *minorant.Piece) {
	searcher, best := s.searchers[0], s.findMove(at, hint, estimating)
	next := make([]float64, s.States)
	for x := range s.States {
		probabilities := rowOf(best.rule, x, s.Actions)
		if searcher.source.Mass(0, x) == 0 {
			for u := range probabilities {
				cost := searcher.source.CopyEntry(0, x*s.Actions+u, next)
				probabilities[u] = -cost - floats.Dot(next, best.prices)
			}
			cheapest := floats.ArgMax(probabilities)
			clear(probabilities)
			probabilities[cheapest] = 1
		}
		clipToLaw(probabilities)
	}
	return best.rule, best.cell.Piece
}
