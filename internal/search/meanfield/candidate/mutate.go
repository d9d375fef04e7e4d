package candidate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/inequality"
)

// Mutate makes one or a few random edits that the mask allows. The sizes stay in the sets, or as they are
// if sets is nil. It reports whether the result is valid; an invalid candidate must be overwritten.
func (c *Candidate) Mutate(r *rand.Rand, sets *SizeSets) bool {
	const repeatProbability = 0.35
	c.mutateOnce(r, sets)
	for bernoulli(r, repeatProbability) {
		c.mutateOnce(r, sets)
	}
	return c.normalise()
}

func (c *Candidate) mutateOnce(r *rand.Rand, sets *SizeSets) {
	switch draw := r.Float64(); {
	case draw < 0.58:
		c.mutateEntries(r)
	case draw < 0.76:
		if scale := Scale(r.IntN(int(ScaleCount))); scale > discountGapScale || !c.Mask.KeepsBeta {
			c.applyScale(scale, choose(r, 0.1, 0.25, 0.5, 0.5, 0.8, 1.25, 2, 2, 4, 1+c.drawStep(r)))
		}
	case draw < 0.9:
		c.mutateLaw(r)
	case draw < 0.925 && c.Mask.Curve == notch:
		c.Steepness = chooseNeighbour(r, steepnesses, c.Steepness)
	case draw < 0.95 && c.Space.fit:
		linear := c.Tables[Linear].Values
		linear[r.IntN(len(linear))] += c.drawStep(r)
	case draw < 0.95 || sets == nil:
	case draw >= 0.997:
		c.resizeAtRandom(r, sets)
	case !c.Mask.KeepsSizes:
		axis := choose(r, Agents, Horizon)
		*c.Size(axis) = chooseNeighbour(r, sets[axis], *c.Size(axis))
	}
}

func chooseNeighbour(r *rand.Rand, choices []int, current int) int {
	return choices[max(0, min(len(choices)-1, slices.Index(choices, current)+choose(r, -2, -1, 1, 2)))]
}

// drawStep returns a signed distance whose size is spread over every scale from 1 down to the grid's.
func (c *Candidate) drawStep(r *rand.Rand) float64 {
	_, octaves := math.Frexp(c.Grid)
	size := max(1/c.Grid, math.Ldexp(0.5+float64(r.Float64()/2), 1-r.IntN(min(octaves, 2+r.IntN(24)))))
	return choose(r, -size, size)
}

// mutateLaw makes one distribution a point mass, copies a point or a row of a kernel into it, or moves some of its mass.
func (c *Candidate) mutateLaw(r *rand.Rand) {
	law := choose(r, c.laws...)
	from, to := r.IntN(len(law)), r.IntN(len(law))
	switch draw := r.Float64(); {
	case draw < 0.3:
		clear(law)
		law[to] = 1
	case draw >= 0.5 || len(law) != c.States:
		mass := min(law[from], math.Abs(c.drawStep(r)))
		law[from] -= mass
		law[to] += mass
	case draw < 0.4:
		copy(law, choose(r, c.Tables[Start].Values, choose(r, c.Probes().Points...).Mu))
	default:
		kernel, at := &c.Tables[Kernel], choose(r, c.Probes().Points...)
		if c.Space.learned && bernoulli(r, 0.5) {
			kernel = &c.Tables[LearnedKernel]
		}
		row := r.IntN(kernel.Rows)
		for y := range law {
			law[y] = kernel.evaluateEntry(row, y, at.Terms)
		}
	}
}

// move is a direction in which a table changes: in the chosen rows, a function of
// μ with values in [0, 1] is added to one column and, in a distribution, taken from another.
type move struct {
	part          Part
	sides         [2]bool
	state, action int
	// The function is the term, or one minus that if isFlipped.
	term      int
	isFlipped bool
	to, from  int
}

const (
	allIndices    = -1 // every state or every action
	firstFraction = -1 // the term μ(0) = 1 − μ(1) − …
)

var trueSide, learnedSide, bothSides = [2]bool{true, false}, [2]bool{false, true}, [2]bool{true, true}

func termOfFraction(x int) int {
	if x == 0 {
		return firstFraction
	}
	return x
}

// mutateEntries moves entries of a table by a random step, or until they tie with others.
func (c *Candidate) mutateEntries(r *rand.Rand) {
	const errorProbability, tieProbability = 0.55, 0.45
	m := c.drawMove(r, c.drawPart(r), c.Space.learned && bernoulli(r, errorProbability))
	if bernoulli(r, tieProbability) {
		c.apply(m, c.drawTieDistance(r, m))
	} else {
		c.apply(m, float64(c.drawStep(r)*c.measureMagnitude(m.part)))
	}
}

func (c *Candidate) measureMagnitude(p Part) float64 {
	return max(1, slices.Max(c.Tables[p].Values), -slices.Min(c.Tables[p].Values))
}

func (c *Candidate) drawPart(r *rand.Rand) Part {
	switch {
	case c.Space.policy && bernoulli(r, 0.25):
		return Policy
	case c.Tables[Features].Rows > 0 && bernoulli(r, 0.3):
		return Features
	case c.Space.fit && bernoulli(r, 0.8):
		return Cost
	}
	return choose(r, Cost, Kernel)
}

// drawMove picks a direction in a part. With isError, it changes only one of the models if the mask lets them differ.
func (c *Candidate) drawMove(r *rand.Rand, p Part, isError bool) move {
	t, free := &c.Tables[p], c.Mask.Parts[p]
	row := r.IntN(t.Rows)
	if p == Cost && c.Space.fit && bernoulli(r, 0.8) {
		row = c.Mask.FitRow
	}
	m := move{part: p, sides: bothSides, state: row / t.innerCount, action: row % t.innerCount, to: r.IntN(t.Width)}
	m.from = (m.to + 1 + r.IntN(max(1, t.Width-1))) % t.Width
	if bernoulli(r, 0.3) {
		m.state = allIndices
	}
	if bernoulli(r, 0.4) {
		m.action = allIndices
	}
	if p > Kernel {
		m.sides = trueSide
	} else if isError && free.Differs {
		m.sides = choose(r, trueSide, learnedSide)
	}
	switch {
	case c.Mask.Curve == step && isError && free.Differs && bernoulli(r, 0.5):
		m.sides, m.term = learnedSide, c.States
	case c.Mask.Curve != noCurve && free.Curve && bernoulli(r, 0.3):
		m.term = c.States
	case free.Mu && c.States > 1 && bernoulli(r, 0.4):
		m.term = termOfFraction(r.IntN(c.States))
	}
	m.isFlipped = m.term != 0 && bernoulli(r, 0.4)
	return m
}

// widen extends a move to every state or action where the mask demands that.
func (c *Candidate) widen(m move) move {
	free := c.Mask.Parts[m.part]
	isShared := c.Mask.Additive && m.part <= Kernel && m.term != 0 && (m.term != c.States || c.Mask.Curve != step)
	if isShared || m.sides[inequality.True] && !free.State {
		m.state = allIndices
	}
	if isShared || m.sides[inequality.True] && !free.Action || m.sides[inequality.Learned] && c.Mask.Indifferent {
		m.action = allIndices
	}
	return m
}

// visitRows visits the rows that the move changes.
func (c *Candidate) visitRows(m move, visit func(t *Table, row int)) {
	for side, isChanged := range m.sides {
		t := &c.Tables[m.part.Of(inequality.Side(side))]
		for row := 0; isChanged && row < t.Rows; row++ {
			if (m.state == allIndices || m.state == row/t.innerCount) && (m.action == allIndices || m.action == row%t.innerCount) {
				visit(t, row)
			}
		}
	}
}

// expand returns the move's function as a coefficient for each term.
func (c *Candidate) expand(m move) (coefficients [inequality.MaxFixedStates + 1]float64) {
	sign := 1.0
	if m.isFlipped {
		coefficients[0], sign = 1, -1
	}
	coefficients[max(m.term, 0)] += sign
	for x := 1; m.term == firstFraction && x < c.States; x++ {
		coefficients[x] = -sign
	}
	return coefficients
}

// apply goes the given distance along the widened move, or as far as the rows stay distributions.
func (c *Candidate) apply(m move, distance float64) {
	m = c.widen(m)
	if c.Tables[m.part].IsLaw {
		if distance < 0 {
			m.to, m.from, distance = m.from, m.to, -distance
		}
		function := c.expand(m)
		for _, point := range c.Probes().Points {
			if height := floats.Dot(point.Terms, function[:]); height > roundingError {
				c.visitRows(m, func(t *Table, row int) { distance = min(distance, t.evaluateEntry(row, m.from, point.Terms)/height) })
			}
		}
	}
	c.applyToRows(m, math.Trunc(float64(distance*c.Grid)+math.Copysign(1e-3, distance))/c.Grid)
}

func (c *Candidate) applyToRows(m move, distance float64) {
	function := c.expand(m)
	c.visitRows(m, func(t *Table, row int) {
		for term, coefficient := range function[:c.States+1] {
			t.Row(term, row)[m.to] += float64(coefficient * distance)
			if t.IsLaw {
				t.Row(term, row)[m.from] -= float64(coefficient * distance)
			}
		}
	})
}

// drawTieDistance returns a distance that makes an entry of the move equal to another
// entry, or makes its error the largest there is. Constants are maxima over
// entries, so the best models lie where many entries tie.
func (c *Candidate) drawTieDistance(r *rand.Rand, m move) float64 {
	points, function := c.Probes().Points, c.expand(m)
	at := choose(r, points...).Terms
	height := floats.Dot(at, function[:])
	if height < roundingError {
		return 0
	}
	row, rowCount := 0, 0
	c.visitRows(c.widen(m), func(_ *Table, option int) {
		rowCount++
		if r.IntN(rowCount) == 0 {
			row = option
		}
	})
	own, other := &c.Tables[m.part], &c.Tables[m.part]
	if m.sides == learnedSide {
		own = &c.Tables[m.part.Of(inequality.Learned)]
	} else if m.part <= Kernel && c.Space.learned {
		other = &c.Tables[m.part.Of(inequality.Learned)]
	}
	target := choose(r, own, other).evaluateEntry(r.IntN(own.Rows), m.to, choose(r, points...).Terms)
	if own != other && m.sides != bothSides && bernoulli(r, 0.8) {
		maxError := 0.0
		for _, point := range points {
			for i := range own.Rows {
				maxError = max(maxError, math.Abs(own.evaluateEntry(i, m.to, point.Terms)-other.evaluateEntry(i, m.to, point.Terms)))
			}
		}
		target = other.evaluateEntry(row, m.to, at) + choose(r, -maxError, -maxError, maxError, maxError, 0)
	}
	return (target - own.evaluateEntry(row, m.to, at)) / height
}
