package candidate

import (
	"cmp"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// curve is the one term of a candidate that is not affine.
type curve int

const (
	noCurve curve = iota
	kink          // ‖μ − centre‖
	notch         // min(1, Steepness·|μ(1) − centre(1)|)
	step          // 1 if μ(1) ≥ centre(1), and otherwise 0; only in a learned model of two states
)

var curveNames = [...]string{kink: "a kink", notch: "a steep term", step: "a jump in the learned model"}

// roundingError is more than the float error of a few operations, and less than any grid's step.
const roundingError = 1e-10

// Point is a distribution μ with the value of each term there.
type Point struct{ Mu, Terms []float64 }

// NewPoint returns the point at μ. It writes the terms to a buffer of States + 1 floats.
func (c *Candidate) NewPoint(mu, terms []float64) Point {
	copy(terms, mu)
	terms[0], terms[c.States] = 1, 0
	switch centre := c.Tables[Centre].Values; {
	case c.Mask.Curve == kink:
		terms[c.States] = floats.TV(mu, centre)
	case c.Mask.Curve == notch:
		terms[c.States] = min(1, float64(c.Steepness)*math.Abs(mu[1]-centre[1]))
	case c.Mask.Curve == step && mu[1] >= centre[1]-roundingError:
		terms[c.States] = 1
	}
	return Point{mu, terms}
}

// ListBreaks returns the values of μ(1) at which the curve has a kink or a jump; for ‖μ − centre‖, on two states.
func (c *Candidate) ListBreaks() []float64 {
	if c.Mask.Curve == noCurve {
		return nil
	}
	position, width := c.Tables[Centre].Values[1], 1/float64(c.Steepness)
	switch c.Mask.Curve {
	case notch:
		return []float64{max(0, position-width), position, min(1, position+width)}
	case step:
		return []float64{max(0, position-1000*roundingError), position}
	default:
		return []float64{position}
	}
}

// Probes are the points at which a candidate's functions are extreme. Candidates share them, and they never change.
type Probes struct {
	// Points has the vertices first, then the other corners of the curve's pieces.
	Points []Point
	// Slopes are the pairs between which a function is steepest.
	Slopes [][2]Point

	centre            []float64
	states, steepness int
}

// Probes returns the probes of the candidate's curve and fixed models.
func (c *Candidate) Probes() *Probes {
	if p := c.probes; p == nil || p.states != c.States || p.steepness != c.Steepness || !slices.Equal(p.centre, c.Tables[Centre].Values) {
		c.probes = c.newProbes()
	}
	return c.probes
}

// newEdgePoint returns the point with the given mass in one state, and the rest in another.
func (c *Candidate) newEdgePoint(state, other int, mass float64) Point {
	mu := make([]float64, 2*c.States+1)
	mu[other] = 1 - mass
	mu[state] = mass
	return c.NewPoint(mu[:c.States], mu[c.States:])
}

func (c *Candidate) newProbes() *Probes {
	p := &Probes{centre: slices.Clone(c.Tables[Centre].Values), states: c.States, steepness: c.Steepness}
	addPoint := func(mu []float64) { p.Points = append(p.Points, c.NewPoint(mu, make([]float64, c.States+1))) }
	for x := range c.States {
		p.Points = append(p.Points, c.newEdgePoint(x, x, 1))
	}
	if c.Space.IsFixed() { // its kinks are not known, so it is sampled on a lattice
		const stepLength = 1.0 / (1 << 20)
		lattice := simplex.Lattice{Parts: c.States, Total: max(1, 16/(c.States*c.States)*2)}
		for _, counts := range lattice.All() {
			addPoint(floats.FromRationals(lattice.Point(counts)))
			at := p.Points[len(p.Points)-1]
			for pair := range c.States * c.States {
				if from, to := pair/c.States, pair%c.States; from != to && counts[from] > 0 {
					mu := slices.Clone(at.Mu)
					mu[from], mu[to] = mu[from]-stepLength, mu[to]+stepLength
					p.Slopes = append(p.Slopes, [2]Point{at, c.NewPoint(mu, make([]float64, c.States+1))})
				}
			}
		}
	}
	for from := range c.States {
		for to := range c.States {
			if to < from || to > from && c.Mask.Curve != noCurve {
				p.Slopes = append(p.Slopes, c.findSteepestSegment(from, to))
			}
		}
		for _, position := range c.ListBreaks() {
			if c.Mask.Curve != kink && from != 1 {
				p.Points = append(p.Points, c.newEdgePoint(1, from, position))
			}
		}
	}
	if c.Mask.Curve == kink {
		addPoint(p.centre)
		for _, mu := range listKinkCorners(p.centre) {
			addPoint(mu)
		}
	}
	return p
}

// findSteepestSegment returns the segment on which the curve rises fastest while mass moves from one state to another.
// A function's slope in that direction is convex in the curve's, so it is largest there or on the segment of the opposite direction.
func (c *Candidate) findSteepestSegment(from, to int) [2]Point {
	centre, mass, length := c.Tables[Centre].Values, 1.0, 1.0
	switch {
	case c.Mask.Curve == kink:
		mass = cmp.Or(centre[from], 1-centre[to], 1)
	case c.Mask.Curve == notch && from == 1:
		mass, length = cmp.Or(centre[1], 1), 1/float64(c.Steepness)
	case c.Mask.Curve == notch && to == 1:
		mass, length = cmp.Or(1-centre[1], 1), 1/float64(c.Steepness)
	}
	return [2]Point{c.newEdgePoint(from, to, mass), c.newEdgePoint(from, to, max(0, mass-length))}
}

// listKinkCorners returns the distributions in which every fraction but one is 0 or the centre's.
// It returns none on many states, where they are too many and only costs have the kink.
func listKinkCorners(centre []float64) (corners [][]float64) {
	states := len(centre)
	for free := 0; free < states && states <= MaxGeneralStates; free++ {
		for chosen := 1; chosen < 1<<states; chosen++ {
			if chosen&(1<<free) != 0 || chosen|1<<free == 1<<states-1 {
				continue
			}
			mu := make([]float64, states)
			mu[free] = 1
			for x, fraction := range centre {
				if chosen&(1<<x) != 0 {
					mu[x], mu[free] = fraction, mu[free]-fraction
				}
			}
			corners = append(corners, mu)
		}
	}
	return corners
}

// anchor is what the centre is tied to. A curve matters only where the flow is.
type anchor int

const (
	noAnchor         anchor = iota
	anchorAtStart           // the centre is the start
	anchorRule              // likewise, and it is every state's rule
	anchorAtFirstRow        // the start and the centre are the constant term of the true kernel's first row
	// anchorAtJump has a constant true kernel, one kernel error below the step. In the learned model
	// the first action keeps a flow below the step, any other takes it above, and it then stays there.
	anchorAtJump
)

func (c *Candidate) applyAnchor() {
	centre, start, firstRow := c.Tables[Centre].Values, c.Tables[Start].Values, c.Tables[Kernel].Row(0, 0)
	switch c.Mask.Anchor {
	case noAnchor:
	case anchorAtStart, anchorRule:
		copy(centre, start)
		c.roundPart(Centre)
		for x := 0; c.Mask.Anchor == anchorRule && x < c.States; x++ {
			redistribute(c.Tables[Rule].Row(0, x), centre, listIndices(min(c.States, c.Actions)), 0, false)
		}
	case anchorAtFirstRow:
		copy(centre, firstRow)
		copy(start, firstRow)
		c.roundPart(Start)
	case anchorAtJump:
		learned := &c.Tables[LearnedKernel]
		for row := range learned.Rows {
			for y, above := range centre {
				below := above
				if row%c.Actions == 0 {
					below = firstRow[y] - (above - firstRow[y])
				}
				learned.Row(0, row)[y], learned.Row(c.States, row)[y] = below, above-below
			}
		}
		c.roundPart(LearnedKernel)
	}
}
