package meanfield

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/candidate"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/estimate"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// roundWork is the budget of one round of annealing on two states, in the estimator's units of work.
const roundWork = 800_000

// searcher is the state of one unit of work.
type searcher struct {
	*scorer
	random *rand.Rand
	// stopScore ends the search: refutingScore, or +∞ to maximise the ratio beyond 1.
	stopScore float64
	// sizes are those that mutations may choose. If it is nil, they keep a candidate's sizes.
	sizes *candidate.SizeSets
	// solvingScales has, for each assumed equation, the scale that last solved it.
	solvingScales []candidate.Scale
	scratch       candidate.Candidate

	// steps are the extensions along each axis, and coverage has the limits at which the ratio still grows.
	steps    [candidate.AxisCount][]step
	coverage check.Coverage
}

func (t *Trial) newSearcher(seed uint64, stopScore float64) *searcher {
	r := rand.New(rand.NewPCG(seed, 0))
	return &searcher{scorer: newScorer(t, r), random: r, stopScore: stopScore, solvingScales: make([]candidate.Scale, len(t.Claim.Assumptions))}
}

// search anneals from a random candidate with sizes from the sets. stallLimit is that of refine.
func (s *searcher) search(sizes candidate.SizeSets, stallLimit int) scored {
	const maxStarts = 6 // many masks cannot make the left side positive at all, and a short run tells
	s.sizes = &sizes
	defer func() { s.sizes = nil }()
	best := scored{score: unknownScore}
	for start := 0; start < maxStarts && best.score < zeroLeftScore; start++ {
		best = s.anneal(s.draw(), stallLimit*roundWork/2, zeroLeftScore)
	}
	return s.refine(best, candidate.Grids, stallLimit)
}

// draw returns a random candidate, one that meets the assumptions if a few draws give one.
func (s *searcher) draw() scored {
	const maxDraws = 8
	best := scored{score: math.Inf(-1)}
	for i := 0; i < maxDraws && !best.isFeasible(); i++ {
		c := candidate.New(s.random, s.Space, s.sizes, s.estimator.Nominal.States)
		for c.Agents > s.sizes[candidate.Agents][0] && s.countHeadCounts(c.Sizes) > smallHeadCounts {
			c = candidate.New(s.random, s.Space, s.sizes, s.estimator.Nominal.States)
		}
		drawn := s.solveAndScore(c)
		// Rejection alone would lose the steep models, which meet an assumption such as βK < 1 only at a small β.
		for isLowered := s.random.IntN(2) == 0; isLowered && !drawn.isFeasible(); isLowered = drawn.Candidate == c {
			c = c.Clone()
			c.SetScale(candidate.DiscountScale, 0.5)
			c.RoundDiscount()
			drawn.keepBetter(s.scoreCandidate(c))
		}
		best.keepBetter(drawn)
	}
	return best
}

// refine anneals on each grid in turn, until stallLimit rounds in a row bring little.
func (s *searcher) refine(best scored, grids []float64, stallLimit int) scored {
	const maxRounds, minRelativeGain, minGain = 12, 0.03, 1e-4
	work := roundWork
	if !s.IsFixed() {
		work *= max(1, best.States-1)
	}
	if slices.ContainsFunc(s.Used, func(v *expr.Variable) bool { return estimate.ByName[v.Name] == nil }) {
		work *= 4 // each candidate is measured exactly
	}
	for _, grid := range grids {
		best.Grid = max(best.Grid, grid)
		for round, stallCount := 0, 0; round < stallLimit*maxRounds && stallCount < stallLimit && best.score < s.stopScore; round++ {
			before := best.score
			best = s.anneal(best, work, math.Inf(1))
			stallCount++
			if best.score-before > float64(minRelativeGain*findScoreScale(before))+float64(minGain*(1-min(1, math.Abs(before)))) {
				stallCount = 0
			}
		}
	}
	return best
}

// findScoreScale returns how large a change of the score matters: its distance from 0, or from ±1 where that is less.
func findScoreScale(score float64) float64 {
	if score <= -1 {
		return 1
	}
	return min(math.Abs(score), 2*(1-math.Abs(score)))
}

// anneal runs for the given work, or until it reaches the target score, and returns the best candidate that it saw.
func (s *searcher) anneal(start scored, work int, target float64) scored {
	const temperature, mutationWork = 0.05, 600
	best, current, next := start, start, new(candidate.Candidate)
	best.Candidate, current.Candidate = start.Clone(), start.Clone()
	for end := s.estimator.Work + work; best.score < target && s.estimator.Work < end; {
		s.estimator.Work += mutationWork
		next.CopyFrom(current.Candidate)
		if !s.mutate(next, current) {
			continue
		}
		// The loss that a step may take shrinks with the scale of the score and with the work left.
		remaining := max(0, float64(end-s.estimator.Work)/float64(work))
		allowedLoss := float64(temperature * remaining * remaining * findScoreScale(current.score) * s.random.Float64())
		if proposal := s.scoreCandidate(next); proposal.score >= current.score-allowedLoss {
			current, next = proposal, current.Candidate
		}
		if current.score > best.score {
			best.CopyFrom(current.Candidate)
			best.score, best.ratio = current.score, current.ratio
		}
	}
	return best
}

// mutate edits a copy of origin, then restores what the claim assumes to be equal. It reports whether the result is worth scoring.
func (s *searcher) mutate(c *candidate.Candidate, origin scored) (isUseful bool) {
	const scalesPerEquation = 2
	if !origin.isFeasible() && s.random.IntN(2) == 0 {
		// Any scale may help to meet the assumptions, even one that the mask keeps constant.
		factors := [...]float64{0.1, 0.5, 0.9, 1.1, 2, 10}
		isUseful = c.SetScale(s.drawScale(), factors[s.random.IntN(len(factors))])
	} else {
		isUseful = c.Mutate(s.random, s.sizes)
	}
	// Only an extension takes a team beyond the small sizes.
	if !isUseful || (c.Agents > origin.Agents || c.States > origin.States) && s.countHeadCounts(c.Sizes) > smallHeadCounts {
		return false
	}
	c.RoundDiscount()
	s.solveEquations(c, scalesPerEquation)
	return !c.Equal(origin.Candidate)
}

func (s *searcher) drawScale() candidate.Scale {
	return candidate.Scale(s.random.IntN(int(candidate.ScaleCount)))
}

func (s *searcher) solveAndScore(c *candidate.Candidate) scored {
	s.solveEquations(c, candidate.ScaleCount)
	return s.scoreCandidate(c)
}

// solveEquations tries to meet each assumed equation, with up to scaleCount scales.
func (s *searcher) solveEquations(c *candidate.Candidate, scaleCount candidate.Scale) {
	for i, equation := range s.Claim.Assumptions {
		if equation.Relation != expr.Equal || !s.canDecide(c) {
			continue
		}
		s.reset(c)
		violation, gap := s.measureViolation(equation)
		scale, next := s.solvingScales[i], s.drawScale()
		for try := candidate.Scale(0); try < scaleCount && violation != 0; try++ {
			if s.solveEquation(c, scale, equation, gap) {
				s.solvingScales[i], violation = scale, 0
			}
			scale = (next + try) % candidate.ScaleCount
		}
	}
}

// solveEquation finds a factor for one scale by the secant method, and applies it if that meets the equation.
func (s *searcher) solveEquation(c *candidate.Candidate, scale candidate.Scale, equation expr.Comparison, gap float64) bool {
	const maxSteps, maxFactor = 5, 1e6
	previous, factor := 1.0, 0.5
	for step := 0; step < maxSteps && factor < maxFactor; step++ {
		s.scratch.CopyFrom(c)
		if !s.scratch.SetScale(scale, factor) || !s.canDecide(&s.scratch) {
			return false
		}
		s.reset(&s.scratch)
		violation, nextGap := s.measureViolation(equation)
		if violation == 0 {
			c.CopyFrom(&s.scratch)
			return true
		}
		previous, factor, gap = factor, max(0, factor-float64(nextGap*(factor-previous))/(nextGap-gap)), nextGap
	}
	return false
}

// preferOptimalPlan gives a candidate that refutes nothing an optimal plan, so
// that its tightness speaks of the bound's constants and not of eps.
func (s *searcher) preferOptimalPlan(found scored) scored {
	const negligibleFraction = 0.002
	if found.refutes() || !found.isFeasible() {
		return found
	}
	s.reset(found.Candidate)
	if s.measureAllowance() > max(0, negligibleFraction*s.evaluate(s.Claim.Conclusion.Right)) {
		c := found.Clone()
		c.Mask.AnyPlan = false
		if optimal := s.scoreCandidate(c); optimal.isFeasible() {
			return optimal
		}
	}
	return found
}
