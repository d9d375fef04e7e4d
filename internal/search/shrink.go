package search

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// clearMargin is the margin, a ratio of 1.22, that shrinking keeps if it can reach twice that.
const clearMargin = 0.2

// Shrink returns a counterexample that is at least as easy to check on paper as c: the fewest
// elements and steps, then short numbers and a clear margin. It restarts, since each step can stall.
func (s *Search) Shrink(seed uint64, c expr.Case) expr.Case {
	const restartCount = 3
	a := s.newAnnealer(seed)
	best, bestCost := c, a.measureCost(c)
	p := newPoint()
	p.CopyFrom(arrays.NewCandidate(c))
	a.evaluate(p)
	for restart := 0; restart < restartCount && p.isViolated() && a.spent < 40*s.budget; restart++ {
		a.maxWork = min(4*p.work, MaxWork)
		a.reduceDimensions(p)
		simplified := newPoint().copyFrom(p)
		minMargin := a.widenMargin(simplified, restart > 0)
		a.simplifyEntries(simplified, minMargin)
		rounded, _ := a.round(simplified, minMargin)
		if cost := a.measureCost(rounded); cost < bestCost && s.decideCase(rounded, confirmationCost+costPerOperation*p.work).Status == expr.Refuted {
			best, bestCost = rounded, cost
		}
	}
	return a.shrinkExactly(best)
}

// measureCost ranks counterexamples: by their entries and integers, and then by their digits against their margin.
func (a *annealer) measureCost(c expr.Case) float64 {
	const bitsPerEntry, bitsPerLogMargin = 1000, 15
	candidate := arrays.NewCandidate(c)
	a.evaluator.MaxWork = MaxWork
	cost := -float64(bitsPerLogMargin * floats.Log(max(minViolation, min(a.score(candidate).margin, clearMargin))))
	for i, v := range a.scope.Variables {
		cost += float64(bitsPerEntry*len(c.Values[i]) + arrays.Complexity(c.Values[i]))
		if v.Kind.Family == expr.Integer && len(v.Shape) == 0 {
			cost += float64(bitsPerEntry * floats.Log(1+math.Abs(candidate.Values[i][0])))
		}
	}
	return cost
}

// freezeCounts keeps each size and scalar integer as it is.
func (a *annealer) freezeCounts() {
	a.releaseAll()
	for _, d := range a.listDimensions() {
		if !d.isDiscount() {
			a.freeze(d)
		}
	}
}

// reduceDimensions lowers each size and integer for as long as a search finds a violation there.
func (a *annealer) reduceDimensions(p *point) {
	a.freezeCounts()
	start := a.spent
	for _, d := range a.listDimensions() {
		if d.isDiscount() {
			continue
		}
		var lowest float64
		if d.set != nil {
			lowest = float64(max(d.set.Min, 1))
		} else {
			lowest = max(0, d.variable.Kind.Min.Float())
		}
		// Bisection: lowest is the least value that has not failed.
		for x := d.read(&p.Candidate); lowest < x && a.spent-start < 20*a.budget; x = d.read(&p.Candidate) {
			middle := math.Floor((lowest + x) / 2)
			if smaller := a.findViolation(p, d, middle); smaller != nil {
				p.copyFrom(smaller)
			} else {
				lowest = middle + 1
			}
		}
	}
}

func (a *annealer) findViolation(origin *point, d dimension, x float64) *point {
	p := a.moveAlong(origin, d, x, a.budget/4)
	a.anneal(p, newRefinement(a.budget/2, minViolation))
	for try := 0; try < 2 && !p.isViolated(); try++ {
		a.anneal(p, a.newExploration(a.budget/2, minViolation))
	}
	if !p.isViolated() {
		return nil
	}
	return p
}

// widenMargin raises the margin of p, or of a new point of the same sizes, and returns the margin to keep.
func (a *annealer) widenMargin(p *point, restarts bool) float64 {
	a.freezeCounts()
	if restarts {
		fresh := newPoint().copyFrom(p)
		a.redrawFree(fresh)
		a.anneal(fresh, a.newExploration(a.budget, 2*clearMargin))
		if fresh.isViolated() {
			p.copyFrom(fresh)
		}
	}
	a.anneal(p, newRefinement(a.budget, 2*clearMargin))
	minMargin := max(min(p.margin/2, clearMargin), minViolation)
	// Most claims are homogeneous, and then the largest entry can be 1.
	scaled, magnitude := newPoint().copyFrom(p), a.measureUnbounded(&p.Candidate)
	for _, v := range a.free {
		for i := 0; i < len(scaled.Values[v.Index]) && arrays.IsUnbounded(v) && magnitude > 0; i++ {
			scaled.Values[v.Index][i] /= magnitude
		}
	}
	scaled.RepairAll(a.scope)
	a.evaluate(scaled)
	if scaled.margin > minMargin {
		p.copyFrom(scaled)
	}
	return minMargin
}

// simplifyEntries gives each row or entry the shortest value at which the others can restore the margin, and freezes it there.
func (a *annealer) simplifyEntries(p *point, minMargin float64) {
	a.frozen = make([][]bool, len(p.Values))
	for i, values := range p.Values {
		a.frozen[i] = make([]bool, len(values))
	}
	start, trial := a.spent, newPoint()
	variables := slices.Clone(a.free)
	for level := range arrays.LevelCount {
		for _, v := range variables {
			length := arrays.RowLength(v, p.Sizes)
			for first := 0; first < len(p.Values[v.Index]) && a.spent-start < 16*a.budget; first += length {
				marks := a.frozen[v.Index][first : first+length]
				if marks[0] {
					continue
				}
				for _, option := range arrays.Simplify(v, p.Values[v.Index][first:first+length], p.Sizes, level) {
					copy(trial.copyFrom(p).Values[v.Index][first:], option)
					trial.Repair(v)
					a.setFrozen(v, marks, true)
					a.evaluate(trial)
					if a.spent-start < 8*a.budget {
						a.anneal(trial, newRefinement(a.budget/6, minMargin))
					}
					if trial.margin > minMargin {
						p.copyFrom(trial)
						break
					}
					a.setFrozen(v, marks, false)
				}
			}
		}
	}
	a.frozen = nil
}

// setFrozen marks some entries of v, which is free for as long as any entry is.
func (a *annealer) setFrozen(v *expr.Variable, marks []bool, isFrozen bool) {
	for i := range marks {
		marks[i] = isFrozen
	}
	a.freezeVariable(v)
	if slices.Contains(a.frozen[v.Index], false) {
		a.free = append(a.free, v)
	}
}

// shrinkExactly applies the edits that need no search. It also shrinks a counterexample that floats cannot see, such as a tie.
func (a *annealer) shrinkExactly(c expr.Case) expr.Case {
	const maxChecks, exactSlowdown = 400, 100
	original := a.score(arrays.NewCandidate(c))
	minMargin := math.Inf(-1)
	if original.isViolated() {
		minMargin = min(0.9*original.margin, clearMargin)
	}
	return check.MinimiseInPasses(c, arrays.ShrinkPasses(a.scope), min(maxChecks, 100*a.budget/exactSlowdown/original.work), func(c expr.Case) bool {
		return a.score(arrays.NewCandidate(c)).margin >= minMargin && a.decideCase(c, quickCost).Status == expr.Refuted
	})
}
