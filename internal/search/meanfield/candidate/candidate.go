// Package candidate is the space that the search moves in: a true and a learned model with
// their starts, plans and fits, as one vector of floats on a decimal grid. It has the
// edits that mutate, resize or simplify a candidate, and turns one into an exact case.
//
// Nothing here is trusted. Products are wrapped in float64(), so that no
// machine fuses them with a sum and a seed gives the same candidate everywhere.
package candidate

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/inequality"
)

// Part is a block of a candidate's numbers.
type Part int

// The parts. Those before Start are functions of μ.
const (
	Cost Part = iota
	Kernel
	Policy
	Features // of the fit, unless the mask has a standard basis
	LearnedCost
	LearnedKernel
	Start
	Other   // the second start
	Centre  // of the curve
	Rule    // the plan's rule if Mask.AnyPlan, and otherwise the one that it prefers in a tie
	Points  // of the training set
	Weights // of the training set
	Linear  // the first coefficients of the one linear model
	partCount
)

// Of returns the cost or the kernel of one model.
func (p Part) Of(side inequality.Side) Part { return p + Part(side)*LearnedCost }

// dimension is what an index of a part ranges over.
type dimension int

const (
	single dimension = iota
	byState
	byAction
	byFeature
	byPoint
)

// shapes has the outer and the inner index of each part's rows, and its columns. A row with columns is a distribution.
var shapes = [partCount]struct{ outer, inner, columns dimension }{
	Cost: {byState, byAction, single}, Kernel: {byState, byAction, byState},
	LearnedCost: {byState, byAction, single}, LearnedKernel: {byState, byAction, byState},
	Policy: {byState, single, byAction}, Rule: {byState, single, byAction},
	Start: {columns: byState}, Other: {columns: byState}, Centre: {columns: byState},
	Features: {outer: byFeature}, Points: {byPoint, single, byState}, Weights: {columns: byPoint}, Linear: {outer: byPoint},
}

// Table is the numbers of a part. A function of μ has one matrix of coefficients for each of
// the terms 1, μ(1), …, μ(States − 1) and the curve. A part that the claim does not read has no rows.
type Table struct {
	Rows, Width int
	IsLaw       bool
	Values      []float64
	innerCount  int
}

func (t *Table) block(term int) []float64 { return t.Values[term*t.Rows*t.Width:][:t.Rows*t.Width] }

// Row returns the coefficients of one term in a row.
func (t *Table) Row(term, row int) []float64 { return t.Values[(term*t.Rows+row)*t.Width:][:t.Width] }

func (t *Table) evaluateEntry(row, column int, terms []float64) (sum float64) {
	for k, term := range terms {
		sum += float64(term * t.Values[(k*t.Rows+row)*t.Width+column])
	}
	return sum
}

// Evaluate writes every row's entries, where the terms have the given values.
func (t *Table) Evaluate(terms, out []float64) {
	clear(out)
	for k, term := range terms {
		if term != 0 {
			floats.AddScaled(out, term, t.block(k))
		}
	}
}

// repeatsRows reports whether, from the given term on, the rows are equal within each group of rowCount.
func (t *Table) repeatsRows(firstTerm, rowCount int) bool {
	length := rowCount * t.Width
	for rest := t.Values[firstTerm*t.Rows*t.Width:]; len(rest) > 0; rest = rest[length:] {
		if !slices.Equal(rest[t.Width:length], rest[:length-t.Width]) {
			return false
		}
	}
	return true
}

func isZero(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return value != 0 })
}

// Sizes are the integers of a candidate. A Horizon of 0 is infinite, and Steepness is the slope of the notch.
type Sizes struct{ States, Actions, Agents, Horizon, Steepness int }

// Parameters are all of a candidate but its tables.
type Parameters struct {
	Sizes
	Mask     Mask
	Discount float64
	// Grid is the denominator of every number but the discount and a start of head counts.
	Grid float64
	// Perturbations is, beside a fixed model, the weight of the table of each cost and kernel.
	Perturbations [Start]float64
}

// Candidate is one case in floats. Restore reads its JSON.
type Candidate struct {
	Parameters
	Numbers []float64
	Space   *Space           `json:"-"`
	Tables  [partCount]Table `json:"-"` // slices of Numbers

	laws   [][]float64 // the distributions that are no functions of μ
	probes *Probes
}

func (c *Candidate) listDimensions() [byPoint + 1]int {
	const pointCount = 6
	return [...]int{single: 1, byState: c.States, byAction: c.Actions, byFeature: c.Mask.Basis.Order + 1, byPoint: pointCount}
}

func (c *Candidate) hasPart(p Part) bool {
	sp := c.Space
	return [partCount]bool{Cost: true, Kernel: true, Start: true, LearnedCost: sp.learned, LearnedKernel: sp.learned, Policy: sp.policy,
		Other: sp.Needs.Any(inequality.NeedsOther), Centre: c.Mask.Curve != noCurve, Rule: sp.Plan,
		Features: sp.fit && c.Mask.Basis.Family == freeFeatures, Points: sp.fit, Weights: sp.fit, Linear: sp.fit}[p]
}

// allocate returns a candidate whose numbers are 0.
func allocate(sp *Space, parameters Parameters) *Candidate {
	c := &Candidate{Parameters: parameters, Space: sp}
	sizes, offsets := c.listDimensions(), [partCount + 1]int{}
	for p, shape := range shapes {
		t := &c.Tables[p]
		t.Width, t.IsLaw, t.innerCount = sizes[shape.columns], shape.columns != single, sizes[shape.inner]
		if c.hasPart(Part(p)) {
			t.Rows = sizes[shape.outer] * t.innerCount
		}
		length := t.Rows * t.Width
		if Part(p) < Start {
			length *= c.States + 1
		}
		offsets[p+1] = offsets[p] + length
	}
	c.Numbers = make([]float64, offsets[partCount])
	for p := range partCount {
		t := &c.Tables[p]
		t.Values = c.Numbers[offsets[p]:offsets[p+1]]
		if p >= Start && t.IsLaw {
			c.laws = slices.AppendSeq(c.laws, slices.Chunk(t.Values, t.Width))
		}
	}
	return c
}

// Restore prepares a candidate that was read from JSON. It reports whether that is valid in the space.
func (c *Candidate) Restore(sp *Space) bool {
	numbers := c.Numbers
	if min(c.States, c.Actions, c.Agents) < 1 || c.States*c.Actions > len(numbers) {
		return false
	}
	*c = *allocate(sp, c.Parameters)
	return copy(c.Numbers, numbers) == len(numbers) && c.normalise()
}

// CopyFrom makes c equal to another candidate of the same space, reusing its memory where it can.
func (c *Candidate) CopyFrom(other *Candidate) {
	if c.States != other.States || c.Actions != other.Actions || c.Mask != other.Mask {
		*c = *allocate(other.Space, other.Parameters)
	}
	c.Parameters, c.probes = other.Parameters, other.probes
	copy(c.Numbers, other.Numbers)
}

// Clone returns a copy.
func (c *Candidate) Clone() *Candidate {
	clone := new(Candidate)
	clone.CopyFrom(c)
	return clone
}

// Equal reports whether two candidates are the same.
func (c *Candidate) Equal(other *Candidate) bool {
	return c.Parameters == other.Parameters && slices.Equal(c.Numbers, other.Numbers)
}

// Evaluate writes the rows of a function at a point. Beside a fixed model, a cost is
// base + w·unit·table and a kernel is (1 − w)·base + w·table, for the perturbation w.
func (c *Candidate) Evaluate(p Part, at Point, out []float64) {
	c.Tables[p].Evaluate(at.Terms, out)
	base := &c.Space.bases[p]
	if base.entries == nil {
		return
	}
	baseWeight, weight := 1-c.Perturbations[p], c.Perturbations[p]
	if !c.Tables[p].IsLaw {
		baseWeight, weight = 1, weight*base.costUnit.Float()
	}
	for i, f := range base.entries {
		out[i] = float64(baseWeight*floats.At(f, at.Mu)) + float64(weight*out[i])
	}
}

// DependsOnMu reports whether a function can vary with μ.
func (c *Candidate) DependsOnMu(p Part) bool {
	t := &c.Tables[p]
	return c.Space.bases[p].entries != nil || !isZero(t.Values[t.Rows*t.Width:])
}

func (c *Candidate) usesCurve(p Part) bool { return !isZero(c.Tables[p].block(c.States)) }

// Jumps reports whether a function uses the step.
func (c *Candidate) Jumps(p Part) bool { return c.Mask.Curve == step && c.usesCurve(p) }

// IsAdditive reports whether the rows of a cost or a kernel differ only by constants.
func (c *Candidate) IsAdditive(p Part) bool {
	return !c.Space.IsFixed() && c.Tables[p].repeatsRows(1, c.Tables[p].Rows)
}

// IsMDP reports whether a model is affine in μ with the same slopes in every
// row. Its cost and flow are then linear in μγ, like an ordinary MDP's.
func (c *Candidate) IsMDP(side inequality.Side) bool {
	isLinear := func(p Part) bool {
		return !c.Space.bases[p].isNonlinear && !c.usesCurve(p) && c.Tables[p].repeatsRows(1, c.Tables[p].Rows)
	}
	return isLinear(Cost.Of(side)) && isLinear(Kernel.Of(side))
}

// IgnoresActions reports whether a model is the same under every action, so that every plan is optimal in it.
func (c *Candidate) IgnoresActions(side inequality.Side) bool {
	cost, kernel := &c.Tables[Cost.Of(side)], &c.Tables[Kernel.Of(side)]
	return c.Actions == 1 || !c.Space.IsFixed() && cost.repeatsRows(0, c.Actions) && kernel.repeatsRows(0, c.Actions)
}

// ListFeatures names what the models have, each to complete "cases with …".
func (c *Candidate) ListFeatures() (features []string) {
	if !c.IsMDP(inequality.True) {
		features = append(features, "a true model that is no MDP")
	}
	if slices.ContainsFunc([]Part{Cost, Kernel, Policy, Features, LearnedCost, LearnedKernel}, c.usesCurve) {
		features = append(features, curveNames[c.Mask.Curve])
	}
	if c.DependsOnMu(Policy) {
		features = append(features, "a policy that depends on mu")
	}
	return features
}

// FinestGrid is the denominator of the finest moves.
const FinestGrid = 1e6

// Regrid rounds the candidate to another grid, and reports whether it is still valid.
func (c *Candidate) Regrid(grid float64) bool {
	c.Grid = grid
	return c.normalise()
}

// normalise rounds the candidate to its grid, and reports whether it is valid.
func (c *Candidate) normalise() bool {
	const maxCost = 1e4 // floats still resolve the finest grid there
	c.round()
	if c.Mask.Curve == step && c.States != 2 {
		return false
	}
	for p := range partCount {
		minimum, maximum := -maxCost, maxCost
		if c.Tables[p].IsLaw {
			minimum, maximum = 0, 1
		} else if p == Features || p < Start && c.Space.IsFixed() {
			minimum, maximum = -1, 1
		}
		if c.Tables[p].Rows > 0 && !c.isWithin(&c.Tables[p], minimum, maximum) {
			return false
		}
	}
	return true
}

func (c *Candidate) isWithin(t *Table, minimum, maximum float64) bool {
	const tolerance = 1e-13
	values, points := append(make([]float64, 0, 32), t.block(0)...), c.Probes().Points
	isConstant := isZero(t.Values[len(values):])
	for i := 0; i == 0 || i < len(points) && !isConstant; i++ {
		if !isConstant {
			t.Evaluate(points[i].Terms, values)
		}
		for _, value := range values {
			if !(value >= minimum-tolerance && value <= maximum+tolerance) {
				return false
			}
		}
	}
	return true
}

func (c *Candidate) round() {
	const minPerturbationGrid = 100
	for p := range partCount {
		c.roundPart(p)
	}
	for p, weight := range c.Perturbations {
		c.Perturbations[p] = roundToGrid(weight, max(c.Grid, minPerturbationGrid))
	}
	c.applyAnchor()
}

// roundPart rounds the running sums of each row, which keeps a distribution one.
func (c *Candidate) roundPart(p Part) {
	t, grid := &c.Tables[p], c.Grid
	if p == Start && c.Space.HeadCounts {
		grid = float64(c.Agents)
	}
	for row := t.Values; len(row) > 0; row = row[t.Width:] {
		var sum, previous float64
		for i, value := range row[:t.Width] {
			if value != 0 {
				sum += value
				rounded := math.RoundToEven(sum * grid)
				row[i], previous = (rounded-previous)/grid, rounded
			}
		}
	}
}

func roundToGrid(value, grid float64) float64 { return math.RoundToEven(value*grid) / grid }
