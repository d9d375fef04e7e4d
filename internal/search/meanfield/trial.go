// Package meanfield searches for the case that makes the left side of a bound on the
// built-in quantities largest against the right. It works in floats and proves
// nothing: package inequality decides each case that it proposes.
package meanfield

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/candidate"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Trial is the check.Trial of a bound.
type Trial struct {
	*candidate.Space
	// unmetNote, if not empty, says why no case can meet the claim's assumptions.
	unmetNote string
}

// NewTrial returns the trial of a bound.
func NewTrial(b *inequality.Bound) *Trial {
	t := &Trial{Space: candidate.NewSpace(b)}
	if err := b.CheckFixed(); err != nil {
		t.unmetNote = "the given model: " + err.Error()
	}
	for axis := range candidate.AxisCount {
		if limit := inequality.MaxSizes[axis.String()]; limit > 0 && len(t.Sizes[axis]) == 0 {
			t.unmetNote = fmt.Sprintf("no value of %v that over allows meets the assumptions, from 1 to the limit of %d", axis, limit)
		}
	}
	return t
}

// sizeAxes are the sizes on which the cost of a candidate depends steeply.
var sizeAxes = []candidate.Axis{candidate.States, candidate.Actions, candidate.Agents}

// Head counts of a team whose estimate takes some tens of microseconds, and about a millisecond.
const smallHeadCounts, cheapHeadCounts = 36, 130

// listSmallSizes returns the allowed sizes at which annealing is cheap.
func (t *Trial) listSmallSizes() candidate.SizeSets {
	const maxActions, maxAgents = 3, 16
	small := t.Sizes
	small[candidate.Agents] = small.SelectUpTo(candidate.Agents, maxAgents)
	if !t.IsFixed() {
		small[candidate.States] = small.SelectUpTo(candidate.States, candidate.MaxGeneralStates)
		small[candidate.Actions] = small.SelectUpTo(candidate.Actions, maxActions)
	}
	return small
}

// HasSmallSizes reports whether the claim allows sizes at which annealing is cheap.
func (t *Trial) HasSmallSizes() bool {
	small := t.listSmallSizes()
	return !slices.ContainsFunc(sizeAxes, func(axis candidate.Axis) bool { return len(small[axis]) == 0 })
}

// isSmall reports whether a case is quick to decide.
func (t *Trial) isSmall(sizes candidate.Sizes) bool {
	small := t.listSmallSizes()
	small[candidate.Agents] = t.Sizes[candidate.Agents]
	return small.Contains(sizes) && t.countHeadCounts(sizes) <= smallHeadCounts
}

// countHeadCounts returns the number of head counts of the team, or 1 if the claim has none.
func (t *Trial) countHeadCounts(sizes candidate.Sizes) int {
	if !t.HeadCounts {
		return 1
	}
	return simplex.Lattice{Parts: sizes.States, Total: sizes.Agents}.Size()
}

// canSolveTeam reports whether a team can be solved within about a second. Without isOptimised, its splits are not enumerated.
func (t *Trial) canSolveTeam(sizes candidate.Sizes, isOptimised bool) bool {
	const maxHeadCounts, maxStages = 800, 6000
	maxSplits := 1_000_000_000 // within what team.Fits allows
	if isOptimised {
		maxSplits = 3_000_000
	}
	return !t.HeadCounts || t.countHeadCounts(sizes) <= min(maxHeadCounts, maxStages/max(1, sizes.Horizon)) &&
		simplex.Lattice{Parts: sizes.States * sizes.Actions, Total: sizes.Agents}.Size() <= maxSplits/max(1, sizes.Horizon/4)
}

func (t *Trial) canDecide(c *candidate.Candidate) bool {
	return t.canSolveTeam(c.Sizes, true) || t.canSolveTeam(c.Sizes, t.Optimum && !c.IsMDP(inequality.True) && !c.IgnoresActions(inequality.True))
}

// method is how one unit of work finds its case.
type method int

const (
	annealSmall    method = iota // anneal at small sizes, and follow the growth of the ratio
	annealLarge                  // anneal on many states
	annealTemplate               // anneal from the template, on up to maxStates
	generate                     // take a generated case as it is
	extendLarge                  // anneal a small proxy, and extend it to large sizes
	extendToLimit                // likewise, to the limit of the axis
)

// strategy is a method with its parameters.
type strategy struct {
	method    method
	template  candidate.Template
	maxStates int
	axis      candidate.Axis
}

// The units that do not anneal at small sizes, by their index modulo 32 and 128.
var (
	shortSchedule = [32]method{5: extendLarge, 7: generate, 11: extendLarge, 21: annealLarge, 23: generate, 27: extendLarge}
	longSchedule  = [128]strategy{
		2:  {method: annealTemplate, template: candidate.Tracking, maxStates: 5},
		4:  {method: annealTemplate, template: candidate.TiedActions, maxStates: 2},
		6:  {method: annealTemplate, template: candidate.Jump, maxStates: 2},
		8:  {method: annealTemplate, template: candidate.Tracking, maxStates: 2}, // only two states allow a large team
		5:  {method: extendToLimit, axis: candidate.States},
		11: {method: extendToLimit, axis: candidate.Agents},
		27: {method: extendToLimit, axis: candidate.Actions},
	}
	stallLimits = [...]int{2, 1, 1, 3, 1, 1, 1, 1}
)

// chooseStrategy returns the strategy of a unit, and the stall limit of its annealing.
func (t *Trial) chooseStrategy(index int) (plan strategy, stallLimit int) {
	plan = cmp.Or(longSchedule[index%len(longSchedule)], strategy{method: shortSchedule[index%len(shortSchedule)]})
	switch m := plan.method; {
	case m == generate && !t.HasSmallSizes(), (m == generate || m == annealLarge) && t.IsFixed():
		plan.method = annealSmall
	case m == annealSmall && index%4 == 1 && slices.ContainsFunc(sizeAxes, t.leftReads):
		plan.method = extendLarge
	}
	if plan.method >= extendLarge {
		return plan, 2
	}
	return plan, stallLimits[index%len(stallLimits)]
}

// findCandidate searches by one of the strategies that anneal.
func (s *searcher) findCandidate(plan strategy, stallLimit int) (found scored) {
	if plan.method == annealTemplate && s.Allows(plan.template) {
		found = s.searchTemplate(plan, stallLimit)
	}
	switch targets := s.drawTargets(plan); {
	case found.Candidate != nil:
	case plan.method == annealLarge:
		sizes, states := s.listProxySizes(candidate.Sizes{}), s.Sizes[candidate.States]
		sizes[candidate.States] = states[slices.Index(states, s.Sizes.SelectAtLeast(candidate.States, candidate.MaxGeneralStates+1)):]
		found = s.search(sizes, stallLimit)
	case targets == candidate.Sizes{}:
		found = s.search(s.listSmallSizes(), stallLimit)
	default:
		var isAllowed bool
		found, isAllowed = s.searchByProxy(targets, stallLimit)
		if !isAllowed {
			found, s.steps = s.search(s.listProxySizes(candidate.Sizes{}), stallLimit), [candidate.AxisCount][]step{}
		}
		found = s.polish(found)
	}
	return s.preferOptimalPlan(s.followGrowth(found, plan.method >= extendLarge))
}

// Attempt does one unit of work.
func (t *Trial) Attempt(seed uint64, index int) check.Attempt {
	// A candidate above nearScore is measured closely at once. One above sharpScore
	// may be shown as the tightest case, so it is worth simplifying.
	const nearScore, sharpScore = -0.3, -0.004
	if t.unmetNote != "" {
		return check.Attempt{Outcome: check.Outcome{Status: check.StatusUnmet, Note: t.unmetNote}}
	}
	plan, stallLimit := t.chooseStrategy(index)
	if plan.method == generate {
		return t.decideGenerated(check.Draw(t.newCaseGenerator(), seed))
	}
	s, pass := t.newSearcher(seed, refutingScore), inequality.RoughPass
	found := s.findCandidate(plan, stallLimit)
	if found.score > nearScore {
		pass = inequality.ClosePass
	}
	if found.score > sharpScore && !found.refutes() && t.isSmall(found.Sizes) {
		found.Candidate = s.simplify(found.Candidate, stallLimit*roundWork/2, func(c scored) bool { return c.score >= found.score+sharpScore/20 })
	}
	attempt := s.decideCandidate(found.Candidate, pass)
	if attempt.Outcome.Status == check.StatusRefuted {
		attempt.Shrunk = sync.OnceValue(func() check.Attempt { return s.decideCandidate(s.shrink(found), inequality.ClosePass) })
	}
	return attempt
}

// Maximize does one unit of work that does not stop at a ratio of 1. The case keeps its
// candidate, so that it can be the start of another unit; any other start is ignored.
func (t *Trial) Maximize(seed uint64, index int, start jsontext.Value) check.Attempt {
	const polishStallLimit = 4
	if t.unmetNote != "" {
		return t.Attempt(seed, index)
	}
	s := t.newSearcher(seed, math.Inf(1))
	found := s.resume(start)
	if plan, stallLimit := t.chooseStrategy(index); !found.isFeasible() {
		found = s.findCandidate(plan, 2*stallLimit)
	}
	found = s.preferOptimalPlan(s.refine(found, []float64{candidate.FinestGrid}, polishStallLimit))
	attempt := s.decideCandidate(found.Candidate, inequality.ClosePass)
	if c, ok := attempt.Case.(*inequality.Case); ok {
		c.SearchState, _ = jsonfile.Marshal(found.Candidate) // its numbers are finite
	}
	return attempt
}

// resume returns the candidate of a stored case, moved to the nearest sizes and discount that the claim allows.
func (s *searcher) resume(stored jsontext.Value) scored {
	var c struct {
		State candidate.Candidate `json:"search_state"`
	}
	if jsonfile.Unmarshal(stored, &c) != nil || !c.State.Restore(s.Space) {
		return scored{score: unknownScore}
	}
	current := s.scoreCandidate(&c.State)
	for _, axis := range []candidate.Axis{candidate.States, candidate.Actions, candidate.Agents, candidate.Horizon, candidate.Discount} {
		target := *cmp.Or(s.Discount, &c.State.Discount)
		if axis != candidate.Discount {
			target = float64(s.Sizes.SelectAtLeast(axis, *c.State.Size(axis)))
		}
		if current.Candidate != nil && target != current.Position(axis) {
			current = s.extend(current, axis, target)
		}
	}
	return current
}
