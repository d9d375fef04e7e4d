package candidate

import (
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/inequality"
)

// Grids are the stages of a search. The coarse one makes ties common and finds
// round counterexamples; the fine ones let errors shrink toward the sharp limit.
var Grids = []float64{20, 1000, FinestGrid}

var initialDiscounts = []float64{0.01, 0.1, 0.25, 0.5, 0.5, 0.5, 0.6, 0.75, 0.8, 0.9, 0.9, 0.9, 0.95, 0.99, 0.999, 0.99999}

// New returns a random candidate with sizes from the sets. Its mask suits an extension to targetStates.
func New(r *rand.Rand, sp *Space, sets *SizeSets, targetStates int) *Candidate {
	p := Parameters{Sizes: drawSizes(r, sp, sets), Discount: choose(r, initialDiscounts...), Grid: Grids[0]}
	p.Mask = drawMask(r, sp, p.Sizes, targetStates)
	if count := choose(r, sets[Actions]...); p.Mask.Steering && count > 2 && slices.Contains(sets[States], count) && targetStates == 0 {
		p.States, p.Actions, p.Mask.AnyPlan = count, count, sp.allowsAnyPlan() // an action for each state
	}
	if p.Horizon > 0 && bernoulli(r, 0.2) {
		p.Discount = 1
	}
	errorSize := choose(r, 0.05, 0.05, 0.1, 0.5)
	if p.Mask.Curve == notch && bernoulli(r, 0.7) { // a steep term amplifies only errors that are small
		p.Grid, errorSize = Grids[1], 1/Grids[1]
	}
	c := newBlank(sp, p, func(law []float64) { drawLaw(r, law) })
	if bernoulli(r, 0.5) {
		fillUniform(c.Tables[Centre].Values)
	}
	if sp.IsFixed() {
		c.startFromBases(r, errorSize)
	}
	if c.Mask.Anchor == anchorAtJump {
		c.setJump(errorSize)
	}
	if count := min(c.States, c.Actions); c.Mask.Steering && bernoulli(r, 0.7) {
		c.spreadUniformly(count)
		if slices.Contains(sets[Agents], count) {
			c.Agents = count
		}
	}
	c.round()
	c.addCurve(r)
	c.randomise(r, errorSize)
	if c.Mask.Steering {
		c.setSteeringKernels()
	}
	return c
}

func drawSizes(r *rand.Rand, sp *Space, sets *SizeSets) Sizes {
	const fewSteps = 6
	chooseSmall := func(choices []int) int { return choices[r.IntN(1+r.IntN(1+r.IntN(len(choices))))] }
	chooseCount := func(choices []int, probabilityOfOne float64) int {
		switch {
		case len(choices) == 1 || choices[0] > 1:
			return chooseSmall(choices)
		case bernoulli(r, probabilityOfOne):
			return 1
		}
		return chooseSmall(choices[1:])
	}
	sizes := Sizes{States: chooseCount(sets[States], 0.05), Actions: chooseCount(sets[Actions], 0.5), Agents: chooseSmall(sets[Agents]),
		Horizon: choose(r, sets[Horizon]...), Steepness: choose(r, chooseSmall(steepnesses), choose(r, steepnesses...))}
	if sp.Plan {
		sizes.Actions = chooseCount(sets[Actions], 0.1)
	}
	if bernoulli(r, 0.6) { // a few steps show what one cannot, and cost little
		sizes.Horizon = choose(r, chooseSmall(sets[Horizon]), sets.SelectAtLeast(Horizon, fewSteps))
	}
	return sizes
}

// newBlank returns a candidate whose costs are 0, and whose kernels and policy have one distribution in every row.
func newBlank(sp *Space, p Parameters, fillLaw func([]float64)) *Candidate {
	c := allocate(sp, p)
	c.setDiscount(p.Discount)
	for _, law := range c.laws {
		fillLaw(law)
	}
	for _, part := range []Part{Kernel, Policy} {
		t := &c.Tables[part]
		law := make([]float64, t.Width)
		fillLaw(law)
		copy(t.Values, slices.Repeat(law, t.Rows))
	}
	copy(c.Tables[LearnedKernel].Values, c.Tables[Kernel].Values)
	for row := range c.Tables[Features].Rows {
		c.Tables[Features].Row(min(row, c.States-1), row)[0] = 1
	}
	return c
}

func drawLaw(r *rand.Rand, law []float64) {
	remaining := 1.0
	if bernoulli(r, 0.5) {
		for x := range law {
			law[x] = float64(float64(remaining*r.Float64()) * min(1, 2/float64(len(law)-x)))
			remaining -= law[x]
		}
	}
	law[r.IntN(len(law))] += remaining
}

func fillUniform(law []float64) {
	for i := range law {
		law[i] = 1 / float64(len(law))
	}
}

func (c *Candidate) startFromBases(r *rand.Rand, errorSize float64) {
	c.Mask.FitRow = r.IntN(c.States * c.Actions)
	if bernoulli(r, 0.5) {
		copy(c.Tables[Start].Values, floats.FromRationals(c.Space.Fixed.True.Start))
	}
	for p, base := range c.Space.bases {
		if c.Mask.Parts[Part(p)%LearnedCost].Differs || base.maxPerturbation < 1 {
			c.Perturbations[p] = min(base.maxPerturbation, errorSize)
		}
	}
}

// addCurve gives the curve, with a large coefficient, to every state of each table that may have it.
func (c *Candidate) addCurve(r *rand.Rand) {
	for p := Cost; p <= Policy && c.Mask.Curve != noCurve; p++ {
		if !c.Mask.Parts[p].Curve || !c.hasPart(p) {
			continue
		}
		m, sign := c.drawMove(r, p, false), choose(r, -1.0, 1)
		m.state, m.term, m.isFlipped = allIndices, c.States, false
		if c.Mask.Steering && p == Cost {
			sign = 1
		}
		c.apply(m, sign)
		if !c.usesCurve(p) { // a row had no mass to move that way
			c.apply(m, -sign)
		}
		c.round()
	}
}

// randomise turns the blank models into random ones, by large moves of both and small moves of one.
func (c *Candidate) randomise(r *rand.Rand, errorSize float64) {
	trial := new(Candidate)
	for i := range 6 * c.States * c.Actions {
		trial.CopyFrom(c)
		isError, distance := i%3 == 2 && c.Space.learned, float64(2*float64(r.Float64()))-1
		if isError {
			distance = choose(r, -errorSize, errorSize)
		}
		trial.apply(c.drawMove(r, c.drawPart(r), isError), distance)
		if trial.normalise() {
			c.CopyFrom(trial)
		}
	}
}

// setSteeringKernels makes action u lead to state u in both models.
func (c *Candidate) setSteeringKernels() {
	t := &c.Tables[Kernel]
	clear(t.Values)
	for row := range t.Rows {
		t.Row(0, row)[row%c.Actions%c.States] = 1
	}
	copy(c.Tables[LearnedKernel].Values, t.Values)
}

// spreadUniformly makes the start and every state's rule uniform on their first count entries.
func (c *Candidate) spreadUniformly(count int) {
	for _, law := range append(slices.Collect(slices.Chunk(c.Tables[Rule].Values, c.Actions)), c.Tables[Start].Values) {
		clear(law)
		fillUniform(law[:count])
	}
}

// setJump makes the true kernel uniform, and puts the step one kernel error above it.
func (c *Candidate) setJump(kernelError float64) {
	for row := range c.Tables[Kernel].Rows {
		fillUniform(c.Tables[Kernel].Row(0, row))
	}
	copy(c.Tables[Centre].Values, []float64{0.5 - kernelError, 0.5 + kernelError})
}

// Template is a family of models that needs many entries to tie at once, which random mutations seldom achieve.
type Template int

// The templates.
const (
	// Tracking has action u lead to state u, the cost ‖μ − start‖, and the start as every state's rule.
	// A coordinated team pays 0, and agents who draw their own actions pay the mean sampling error.
	Tracking Template = iota
	// TiedActions has a uniform next state, and the cost μ(x) − 1/states for action 0 and its negation for
	// the others. The actions tie on the planned flow, and a team that observes μ takes the cheaper one.
	TiedActions
	// Jump has a learned model in which one costly action leads above a step, where all costs are lower for
	// ever. The true flow stays below the step, so a closed loop pays for that action at every time.
	Jump
)

// Allows reports whether the bound is about what the template exploits, on models that include the template's.
func (sp *Space) Allows(template Template) bool {
	isRelevant := sp.HeadCounts && sp.Plan && sp.Optimum
	if template == Jump {
		isRelevant = sp.hasClosedLoop() && slices.Contains(sp.Sizes[States], 2)
	}
	isInClass := sp.Class == inequality.AnyModel || sp.Class == inequality.Affine && template == TiedActions
	return isRelevant && isInClass && !sp.IsFixed() && slices.Max(sp.Sizes[States]) > 1 && slices.Max(sp.Sizes[Actions]) > 1
}

// NewFromTemplate returns the template's candidate. It ignores discount if the space fixes one.
func NewFromTemplate(sp *Space, template Template, sizes Sizes, discount float64) *Candidate {
	mask := [...]Mask{
		Tracking: {Parts: [LearnedCost]dependence{Cost: {Mu: true, Curve: true}, Kernel: {Action: true}},
			Additive: true, Steering: true, Curve: kink, Anchor: anchorRule},
		TiedActions: {Parts: [LearnedCost]dependence{Cost: {State: true, Action: true, Mu: true}}},
		Jump: {Parts: [LearnedCost]dependence{Cost: {Action: true, Mu: true, Differs: true}},
			Additive: true, Curve: step, Anchor: anchorAtJump},
	}[template]
	mask.AnyPlan, sizes.Steepness = sp.allowsAnyPlan() && template != Jump, steepnesses[0]
	c := newBlank(sp, Parameters{Sizes: sizes, Mask: mask, Discount: discount, Grid: Grids[1]}, func(law []float64) { law[0] = 1 })
	addCost := func(state, action, term int, amount float64) {
		c.applyToRows(move{sides: bothSides, state: state, action: action, term: term}, amount)
	}
	switch template {
	case Tracking:
		c.setSteeringKernels()
		c.spreadUniformly(min(c.States, c.Actions, max(2, c.Agents)))
		addCost(allIndices, allIndices, c.States, 1)
	case TiedActions:
		fillUniform(c.Tables[Start].Values)
		for row := range c.Tables[Kernel].Rows {
			fillUniform(c.Tables[Kernel].Row(0, row))
			x, u := row/c.Actions, row%c.Actions
			sign := float64(1 - 2*min(u, 1))
			addCost(x, u, termOfFraction(x), sign)
			addCost(x, u, 0, -sign/float64(c.States)-sign/c.Grid) // one grid step breaks the tie for action 0
		}
		copy(c.Tables[LearnedKernel].Values, c.Tables[Kernel].Values)
	case Jump:
		c.setJump(1 / c.Grid)
		addCost(allIndices, 0, 0, -c.Discount) // the other actions gain β/(1 − β) times the jump of the cost
		c.applyToRows(move{sides: learnedSide, state: allIndices, action: allIndices, term: c.States}, -2*(1-c.Discount))
	}
	c.round()
	return c
}
