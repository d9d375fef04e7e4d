package candidate

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/inequality"
)

// roundGrids are the denominators that simplified numbers have.
var roundGrids = []float64{1, 2, 4, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000, 100_000}

// ListSmaller returns the valid copies that have fewer states, actions, agents or steps, or a gentler notch.
func (c *Candidate) ListSmaller() (smaller []*Candidate) {
	for _, axis := range []Axis{States, Actions} {
		count := *c.Size(axis)
		for dropped := 0; dropped < count && slices.Contains(c.Space.Sizes[axis], count-1); dropped++ {
			for mergeTarget := range count - 1 {
				smaller = append(smaller, c.resize(axis, slices.Delete(listIndices(count), dropped, dropped+1), mergeTarget, false))
			}
		}
	}
	for _, axis := range []Axis{Agents, Horizon, Steepness} {
		for _, size := range c.Space.Sizes.SelectUpTo(axis, *c.Size(axis)-1) {
			edited := c.Clone()
			*edited.Size(axis) = size
			smaller = append(smaller, edited)
		}
	}
	complexity := c.Complexity()
	return slices.DeleteFunc(smaller, func(s *Candidate) bool { return !s.normalise() || s.Complexity() >= complexity })
}

// simplifier keeps each edit that lowers the complexity of its candidate and is accepted.
type simplifier struct {
	*Candidate
	scratch    Candidate
	complexity int
	accept     func(*Candidate) bool
	spend      func(work int) (hasBudget bool)
}

// Simplify returns a copy that is easier to read, by edits that accept agrees to, the boldest first. Unlike
// Mutate, it may leave the mask. It reports its work to spend, and edits no more once that returns false.
func (c *Candidate) Simplify(accept func(*Candidate) bool, spend func(work int) (hasBudget bool)) *Candidate {
	s := &simplifier{Candidate: c.Clone(), complexity: c.Complexity(), accept: accept, spend: spend}
	s.Grid, s.Mask.Anchor = FinestGrid, noAnchor
	for previous := math.MaxInt; s.complexity < previous && spend(0); {
		previous = s.complexity
		if slices.ContainsFunc(s.ListSmaller(), func(smaller *Candidate) bool { return s.try(func(c *Candidate) { c.CopyFrom(smaller) }) }) {
			continue
		}
		s.dropTerms()
		s.rescale()
		s.roundNumbers()
	}
	return s.Candidate
}

func (s *simplifier) try(edit func(*Candidate)) (isKept bool) {
	const workPerNumber = 10
	if !s.spend(workPerNumber * len(s.Numbers)) {
		return false
	}
	s.scratch.CopyFrom(s.Candidate)
	edit(&s.scratch)
	if s.scratch.Equal(s.Candidate) || !s.scratch.normalise() || s.scratch.Complexity() >= s.complexity || !s.accept(&s.scratch) {
		return false
	}
	s.CopyFrom(&s.scratch)
	s.Grid, s.complexity = FinestGrid, s.Complexity()
	return true
}

// dropTerms removes errors, slopes and differences between rows.
func (s *simplifier) dropTerms() {
	const maxSourceRows = 12
	s.try(func(c *Candidate) { c.Mask.AnyPlan = false })
	for scale := errorAboutTrueScale; scale < ScaleCount; scale++ {
		s.try(func(c *Candidate) {
			c.Mask.Indifferent = false
			c.applyScale(scale, 0)
		})
	}
	rowCount := s.States * s.Actions
	for pair := range min(rowCount, maxSourceRows) * rowCount {
		from, to := pair/rowCount, pair%rowCount
		for _, parts := range [][]Part{{Cost, LearnedCost}, {Kernel, LearnedKernel}, {Cost}, {Kernel}, {LearnedCost}, {LearnedKernel}} {
			s.try(func(c *Candidate) {
				for _, p := range parts {
					for term := 0; term <= c.States && c.hasPart(p); term++ {
						copy(c.Tables[p].Row(term, to), c.Tables[p].Row(term, from))
					}
				}
			})
		}
	}
}

// rescale shifts and scales the costs so that one is 0 or 1, and enlarges errors so that they can be round.
func (s *simplifier) rescale() {
	costs := slices.Concat(s.Tables[Cost].Values, s.Tables[LearnedCost].Values)
	for _, cost := range slices.Compact(slices.Sorted(slices.Values(costs))) {
		if cost != 0 {
			s.try(func(c *Candidate) { c.shiftCosts(-cost) })
			s.try(func(c *Candidate) { c.applyScale(costScale, 1/math.Abs(cost)) })
		}
	}
	for _, factor := range []float64{1000, 100, 10, 5, 2, 0.1, 0.01} {
		for scale := costScale; scale < slopeScale; scale++ {
			s.try(func(c *Candidate) { c.applyScale(scale, factor) })
		}
	}
}

// roundNumbers rounds all numbers at once, then all that are equal, then each alone.
func (s *simplifier) roundNumbers() {
	for _, grid := range roundGrids {
		s.try(func(c *Candidate) { c.Grid = grid })
	}
	for _, beta := range listRoundings(s.Discount) {
		s.try(func(c *Candidate) { c.setDiscount(beta) })
	}
	for _, replacesEqual := range []bool{true, false} {
		s.visitFreeNumbers(func(chosen int, row []float64, column int) {
			old := row[column]
			for _, rounded := range listRoundings(old) {
				replace := func(index int, row []float64, column int) {
					if value := row[column]; index == chosen || replacesEqual && math.Abs(value) == math.Abs(old) {
						row[column] = float64(rounded * math.Copysign(1, value*old))
						if column > 0 { // the first column keeps the sum of a distribution
							row[0] += value - row[column]
						}
					}
				}
				if s.try(func(c *Candidate) { c.visitFreeNumbers(replace) }) {
					break
				}
			}
		})
	}
}

// visitFreeNumbers visits each number that is neither 0 nor the first of a distribution.
func (c *Candidate) visitFreeNumbers(visit func(index int, row []float64, column int)) {
	index := 0
	for _, t := range &c.Tables {
		for row := range slices.Chunk(t.Values, t.Width) {
			for column := range row {
				index++
				if row[column] != 0 && (column > 0 || !t.IsLaw) {
					visit(index, row, column)
				}
			}
		}
	}
}

// listRoundings returns numbers near the value that have fewer digits, the shortest first.
func listRoundings(value float64) (roundings []float64) {
	options := []float64{0, math.Copysign(1, value), math.Trunc(value / 2), floats.RoundDigits(value/2, 1), floats.RoundDigits(value, 1), floats.RoundDigits(value, 2)}
	for _, grid := range roundGrids {
		options = append(options, math.Floor(value*grid)/grid, math.Ceil(value*grid)/grid)
	}
	for _, option := range options {
		if measureDigits(option) < measureDigits(value) && !slices.Contains(roundings, option) {
			roundings = append(roundings, option)
		}
	}
	return roundings
}

// measureDigits returns the cost of reading a number.
func measureDigits(value float64) int {
	if value == 0 {
		return 0
	}
	rank := slices.IndexFunc(roundGrids, func(grid float64) bool { return roundToGrid(value, grid) == value })
	if rank < 0 {
		rank = len(roundGrids)
	}
	_, octave := math.Frexp(value)
	cost := 2 + rank + rank*rank/4 + max(0, octave-1)
	for figures := 1; math.Abs(value) > 10 && figures < 5 && floats.RoundDigits(value, figures) != value; figures++ {
		cost += 4
	}
	return cost
}

// Complexity is the cost of reading the candidate.
func (c *Candidate) Complexity() int {
	total := 1e6*c.States + 1e5*c.Actions + 100*(c.Agents+c.Horizon) + measureDigits(c.Discount)
	if c.Mask.Curve == notch {
		total += measureDigits(float64(c.Steepness))
	}
	for _, numbers := range [][]float64{c.Numbers, c.Perturbations[:]} {
		for _, value := range numbers {
			total += measureDigits(value)
		}
	}
	// An MDP's values are fractions that can be checked on paper, and so is an optimal plan's eps.
	for _, isHarder := range []bool{!c.IsMDP(inequality.True), !c.IsMDP(inequality.Learned), c.Mask.AnyPlan} {
		if isHarder {
			total += 30
		}
	}
	return total
}
