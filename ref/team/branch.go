package team

import "slices"

// boxSearch minimises the Q-value over the splits of one head count, by branch and
// bound, for a stage that does not depend on the split. A box of splits gives each
// option between lo and hi agents. Those whom lo commits are averaged out once for the
// whole box, and whatever the others do, E w is a mean of what remains of w.
type boxSearch struct {
	*Problem
	options       []option // of the occupied states, without the dominated ones
	stateCounts   []int
	floatDiscount float64
	guess         []int // the half of a box that holds it is searched first
	result        *minimum
	// minGain is more than the error of a difference between two Q-values.
	minGain    float64
	difference []float64 // a buffer for the difference between two laws
}

// limits is the range of the agents who take one option.
type limits struct{ lo, hi int }

func (p *Problem) branchAndBound(t, rank int, w []float64, guess []int, result *minimum) error {
	stage, err := p.floatStage(t, rank, nil)
	if err != nil {
		return err
	}
	counts := p.counts[rank]
	s := boxSearch{Problem: p, stateCounts: counts, floatDiscount: p.discount.Float(), guess: guess, result: result,
		minGain: 3 * p.errorBound(stage.accuracy, w), difference: make([]float64, p.Parts)}
	s.options = slices.DeleteFunc(slices.Clone(stage.options), func(o option) bool { return o.law == nil || counts[o.state] == 0 || o.isDominated })
	box := make([]limits, 2*len(s.options))
	box, nothingCommitted := box[:len(s.options)], box[len(s.options):]
	for i, option := range s.options {
		box[i].hi = counts[option.state]
	}
	buffer := p.buffers.Get().(*[]float64)
	s.searchBox(box, nothingCommitted, w, p.Total, *buffer)
	p.buffers.Put(buffer)
	return nil
}

// searchBox may change box. The agents whom parent commits are already averaged
// out of v, and the remaining ones are not.
func (s *boxSearch) searchBox(box, parent []limits, v []float64, remaining int, buffer []float64) {
	cost, feasible := s.tighten(box)
	if !feasible {
		return
	}
	if len(buffer) < 2*len(v) {
		buffer = make([]float64, 4*len(v))
	}
	widest, maxWidth := 0, 0
	for i, agents := range box {
		if committed := agents.lo - parent[i].lo; committed > 0 {
			v = s.averageOut(buffer, v, remaining, committed, s.options[i].law)
			remaining -= committed
		}
		if agents.hi-agents.lo > maxWidth {
			widest, maxWidth = i, agents.hi-agents.lo
		}
	}
	// The box stays open if its lower bound, cost + β·min v, is within the margin of the best split.
	if !slices.ContainsFunc(v, func(value float64) bool { return cost+float64(s.floatDiscount*value) < s.result.best.q+s.result.margin }) {
		return
	}
	if remaining == 0 {
		split := make([]int, s.pairCount())
		for i, option := range s.options {
			split[option.pair] = box[i].lo
		}
		s.result.add(candidate{split, cost + float64(s.floatDiscount*v[0])})
		return
	}
	var storage [16]limits
	if narrowed := append(storage[:0], box...); s.excludeDominated(narrowed, v, remaining, buffer[len(v):]) {
		s.searchBox(narrowed, box, v, remaining, buffer[len(v):])
		return
	}
	middle := (box[widest].lo + box[widest].hi) / 2
	upperFirst := s.guess == nil || s.guess[s.options[widest].pair] > middle
	for _, upper := range [2]bool{upperFirst, !upperFirst} {
		half := append(storage[:0], box...)
		if upper {
			half[widest].lo = middle + 1
		} else {
			half[widest].hi = middle
		}
		s.searchBox(half, box, v, remaining, buffer[len(v):])
	}
}

// excludeDominated is a monotonicity test, and reports whether it changed the box. If one
// more agent costs strictly more on one option than on another, wherever the others land, no
// optimal split has an uncommitted agent there. Each open option is compared with its predecessor.
func (s *boxSearch) excludeDominated(box []limits, v []float64, remaining int, buffer []float64) (changed bool) {
	previous := -1
	for i := range box {
		if box[i].lo == box[i].hi {
			continue
		} else if previous < 0 || s.options[previous].state != s.options[i].state {
			previous = i
			continue
		}
		a, b := &s.options[previous], &s.options[i]
		for y := range s.difference {
			s.difference[y] = s.floatDiscount * (b.law[y] - a.law[y])
		}
		lowest, highest := findRange(s.averageOut(buffer, v, remaining, 1, s.difference))
		extraCost := (b.cost - a.cost) / float64(s.Total)
		if extraCost+lowest > s.minGain {
			box[i].hi, changed = box[i].lo, true
			continue
		} else if extraCost+highest < -s.minGain {
			box[previous].hi, changed = box[previous].lo, true
		}
		previous = i
	}
	return changed
}

// tighten shrinks a box to the splits that use each state's agents exactly.
// It returns a lower bound of their cost, which is attained if one split is left, and false if none is.
func (s *boxSearch) tighten(box []limits) (cost float64, feasible bool) {
	options := s.options[:len(box)]
	for first, end := 0, 0; first < len(box); first = end {
		state, minCost := options[first].state, options[first].cost
		uncommitted := s.stateCounts[state]
		free, surplus := uncommitted, -uncommitted
		for ; end < len(box) && options[end].state == state; end++ {
			free, surplus = free-box[end].lo, surplus+box[end].hi
		}
		if surplus < 0 {
			return 0, false
		}
		for i := first; i < end; i++ {
			box[i] = limits{max(box[i].lo, box[i].hi-surplus), min(box[i].hi, box[i].lo+free)}
			cost += float64(float64(box[i].lo) * options[i].cost)
			uncommitted -= box[i].lo
			if options[i].cost < minCost {
				minCost = options[i].cost
			}
		}
		cost += float64(float64(uncommitted) * minCost)
	}
	return cost / float64(s.Total), true
}
