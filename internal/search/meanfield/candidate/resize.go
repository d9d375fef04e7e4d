package candidate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/inequality"
)

// Scale multiplies one ingredient of a candidate as a whole. A model's constants are
// piecewise linear in most scales, so a few secant steps can solve an assumed equation.
type Scale int

// The scales.
const (
	DiscountScale    Scale = iota // β
	discountGapScale              // 1 − β
	costScale
	costLevelScale
	lazinessScale // the kernel's distance from the identity
	// The others come in pairs, for the cost and then for the kernel.
	errorAboutTrueScale
	_
	errorAboutLearnedScale
	_
	slopeScale // the dependence on μ
	_
	spreadScale // the rows' distance from the first
	_
	ScaleCount
)

// SetScale applies a scale and reports whether the result is a valid candidate.
func (c *Candidate) SetScale(scale Scale, factor float64) bool {
	c.applyScale(scale, factor)
	return c.normalise()
}

// applyScale may leave the candidate off its grid or invalid.
func (c *Candidate) applyScale(scale Scale, factor float64) {
	p := Part(scale-errorAboutTrueScale) & 1
	// scaleAbout scales each coefficient of both models about a pivot.
	scaleAbout := func(p Part, pivot func(t *Table, index int) float64) {
		for _, t := range []*Table{&c.Tables[p], &c.Tables[p.Of(inequality.Learned)]} {
			for i, value := range t.Values {
				about := pivot(t, i)
				t.Values[i] = about + float64(factor*(value-about))
			}
		}
	}
	switch paired := scale - Scale(p); {
	case scale == DiscountScale:
		c.setDiscount(c.Discount * factor)
	case scale == discountGapScale:
		c.setDiscount(1 - float64((1-c.Discount)*factor))
	case c.Space.IsFixed():
		p = p.Of(inequality.Side(scale/2) & 1)
		c.Perturbations[p] = max(0, min(c.Space.bases[p].maxPerturbation, c.Perturbations[p]*factor))
	case scale == costScale:
		scaleAbout(Cost, func(*Table, int) float64 { return 0 })
	case scale == costLevelScale:
		c.shiftCosts(float64((factor - 1) * c.measureMagnitude(Cost)))
	case scale == lazinessScale && c.Mask.Parts[Kernel].State:
		scaleAbout(Kernel, func(t *Table, i int) float64 { return toFloat(i/t.Width/c.Actions == i%t.Width) })
	case paired == errorAboutTrueScale && c.Space.learned && !c.Mask.Indifferent:
		scaleAbout(p, func(_ *Table, i int) float64 { return c.Tables[p].Values[i] })
	case paired == errorAboutLearnedScale && c.Space.learned && c.Mask.Curve != step:
		scaleAbout(p, func(_ *Table, i int) float64 { return c.Tables[p.Of(inequality.Learned)].Values[i] })
	case paired == slopeScale:
		scaleAbout(p, func(t *Table, i int) float64 { return float64(t.Values[i] * toFloat(i < t.Rows*t.Width)) })
	case paired == spreadScale:
		scaleAbout(p, func(t *Table, i int) float64 { return t.Row(i/t.Width/t.Rows, 0)[i%t.Width] })
	}
}

func toFloat(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func (c *Candidate) shiftCosts(amount float64) {
	c.apply(move{sides: bothSides, state: allIndices, action: allIndices}, amount)
}

// setDiscount sets β to the nearest value that the candidate can have.
func (c *Candidate) setDiscount(beta float64) {
	const minDiscount = 0.001
	c.Discount = max(minDiscount, min(beta, c.Limit(Discount)))
	if c.Space.Discount != nil {
		c.Discount = *c.Space.Discount
	}
}

// RoundDiscount moves β to a short decimal nearby. A scale leaves it anywhere, so that it can solve an equation.
func (c *Candidate) RoundDiscount() {
	grid := max(c.Grid, 100)
	for c.Discount > 0 && c.Discount < 1 && float64(min(c.Discount, 1-c.Discount)*grid) < 0.999 {
		grid *= 10
	}
	c.setDiscount(math.Round(c.Discount*grid) / grid)
}

// Limit returns the largest value that the candidate can have on an axis.
func (c *Candidate) Limit(axis Axis) float64 {
	switch {
	case axis != Discount:
		return float64(slices.Max(c.Space.Sizes[axis]))
	case c.Horizon > 0:
		return 1
	case c.Mask.Additive && c.Mask.Curve == noCurve || !c.Space.Optimum || c.Actions == 1:
		return 0.99999
	}
	return 0.999 // the optimum of a model that is no MDP is enclosed widely
}

// NextPosition returns about twice the size, or ten times 1/(1 − β), or else the Limit. It is the position itself where the axis does not apply.
func (c *Candidate) NextPosition(axis Axis) float64 {
	switch {
	case axis == Discount && (c.Horizon > 0 || c.Space.Discount != nil), axis == Steepness && c.Mask.Curve != notch:
		return c.Position(axis)
	case axis == Discount:
		return min(c.Limit(axis), roundToGrid(1-floats.RoundDigits((1-c.Discount)/10, 1), 1e9))
	case 2**c.Size(axis) < c.Space.Sizes[axis][0]:
		return 2 * c.Position(axis)
	}
	return float64(c.Space.Sizes.SelectAtLeast(axis, 2**c.Size(axis)))
}

// Extend returns valid copies of the candidate at another position on an axis. A state is split, or
// gets an unreachable copy. The kernel error and the rate of mixing are also tried scaled in proportion.
func (c *Candidate) Extend(axis Axis, position float64) (variants []*Candidate) {
	extended, cycle := c.Clone(), listIndices(int(position))
	extended.Grid = FinestGrid
	if axis == States || axis == Actions {
		for i := range cycle {
			cycle[i] %= *c.Size(axis)
		}
	}
	switch axis {
	case States:
		variants = append(variants, extended.resize(States, cycle, 0, true), extended.resize(States, cycle, 0, false))
	case Actions:
		variants = append(variants, extended.resize(Actions, cycle, 0, false))
	case Agents:
		extended.Agents, variants = int(position), append(variants, extended)
	default:
		if axis == Discount {
			extended.Discount = position
		} else {
			*extended.Size(axis) = int(position)
		}
		factor := axis.Magnitude(c.Position(axis)) / axis.Magnitude(position)
		variants = append(variants, extended, extended.Clone(), extended.Clone())
		variants[1].applyScale(errorAboutTrueScale+Scale(Kernel), factor)
		variants[2].applyScale(lazinessScale, factor)
	}
	return slices.DeleteFunc(variants, func(v *Candidate) bool { return !v.normalise() })
}

func listIndices(count int) []int {
	indices := make([]int, count)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// resizeAtRandom drops a state or an action, or adds a copy of one. Some bounds are attained only on one state.
func (c *Candidate) resizeAtRandom(r *rand.Rand, sets *SizeSets) {
	axis := choose(r, States, Actions)
	sources, i := listIndices(*c.Size(axis)), r.IntN(*c.Size(axis))
	if bernoulli(r, 0.5) {
		sources = append(sources, i)
	} else {
		sources = slices.Delete(sources, i, i+1)
	}
	if slices.Contains(sets[axis], len(sources)) {
		*c = *c.resize(axis, sources, 0, bernoulli(r, 0.5))
	}
}

// resize returns the candidate whose states, or actions, are copies of the listed sources. See redistribute for their mass.
func (c *Candidate) resize(axis Axis, sources []int, mergeTarget int, splits bool) *Candidate {
	parameters, resizedDimension := c.Parameters, map[Axis]dimension{States: byState, Actions: byAction}[axis]
	*parameters.Size(axis) = len(sources)
	if parameters.States == 1 {
		parameters.Mask.Curve, parameters.Mask.Anchor = noCurve, noAnchor
	} else if parameters.States > MaxGeneralStates {
		parameters.Mask.restrictKink()
	}
	resized := allocate(c.Space, parameters)
	findSource := func(d dimension, index int) int {
		if d == resizedDimension {
			return sources[index]
		}
		return index
	}
	for p, shape := range shapes {
		from, to := &c.Tables[p], &resized.Tables[p]
		block := make([]float64, from.Rows*from.Width)
		for term := 0; term*to.Rows*to.Width < len(to.Values); term++ {
			// The constant is the value at the first vertex, and a slope is the difference from it.
			terms := make([]float64, c.States+1)
			switch {
			case Part(p) >= Start:
				terms = []float64{1}
			case term == resized.States:
				terms[c.States] = toFloat(resized.Mask.Curve == step || resized.Mask.Curve != noCurve && resized.Mask.Parts[Part(p)%LearnedCost].Curve)
			default:
				terms[findSource(byState, term)]++
				terms[findSource(byState, 0)] -= toFloat(term > 0)
				terms[0] = toFloat(term == 0)
			}
			from.Evaluate(terms, block)
			for row := range to.Rows {
				source := findSource(shape.outer, row/to.innerCount)*from.innerCount + findSource(shape.inner, row%to.innerCount)
				if entries := block[source*from.Width:][:from.Width]; shape.columns == resizedDimension {
					redistribute(to.Row(term, row), entries, sources, mergeTarget, splits)
				} else {
					copy(to.Row(term, row), entries)
				}
			}
		}
	}
	return resized
}

// redistribute moves each entry to its first copy among the sources, or to all of its
// copies in equal parts if splits. An entry with no copy is added to mergeTarget.
func redistribute(to, from []float64, sources []int, mergeTarget int, splits bool) {
	clear(to)
	for index, mass := range from {
		targets := make([]int, 0, inequality.MaxFixedStates)
		for i, source := range sources {
			if source == index && (splits || len(targets) == 0) {
				targets = append(targets, i)
			}
		}
		if len(targets) == 0 {
			to[mergeTarget] += mass
		}
		for _, i := range targets {
			to[i] += mass / float64(len(targets))
		}
	}
}
