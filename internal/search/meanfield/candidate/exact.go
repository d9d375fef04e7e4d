package candidate

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
)

// Basis is a family of features, of a degree or a resolution.
type Basis struct{ Family, Order int }

const (
	freeFeatures = iota // the candidate's own table, within ±1
	polynomials
	bins
)

// ListFeatures returns the features of a standard basis, and nil for the candidate's own.
func (b Basis) ListFeatures(states int) fit.Features {
	switch b.Family {
	case polynomials:
		return fit.Polynomials(states, b.Order)
	case bins:
		return fit.Bins(states, b.Order+1)
	}
	return nil
}

// toRational returns the fraction that a float of a candidate stands for.
func toRational(f float64) exact.Q {
	if roundToGrid(f, FinestGrid) == f {
		return exact.Frac(int64(math.Round(f*FinestGrid)), FinestGrid)
	}
	return floats.Simplest(f, 1e-14)
}

// ToLaws returns the rows of a part that is no function of μ.
func (c *Candidate) ToLaws(p Part) (laws []ref.Law) {
	for row := range slices.Chunk(c.Tables[p].Values, c.Tables[p].Width) {
		masses := make([]exact.Q, len(row))
		for x, mass := range row {
			masses[x] = toRational(mass)
		}
		laws = append(laws, ref.Project(masses))
	}
	return laws
}

// toFuncs returns the entries of a function of μ, row after row.
func (c *Candidate) toFuncs(p Part) []*ref.Func {
	t, base, weight := &c.Tables[p], c.Space.bases[p], toRational(c.Perturbations[p])
	funcs := make([]*ref.Func, t.Rows*t.Width)
	for i := range funcs {
		addSlopes := func(constant exact.Q) *ref.Func {
			f := ref.Const(constant)
			for x := 1; x < c.States; x++ {
				f = f.Add(ref.Fraction(x).Scale(toRational(t.block(x)[i])))
			}
			return f
		}
		constant, coefficient := toRational(t.block(0)[i]), toRational(t.block(c.States)[i])
		funcs[i] = addSlopes(constant)
		switch {
		case coefficient.IsZero():
		case c.Mask.Curve == step:
			funcs[i] = ref.If(ref.Fraction(1).Sub(ref.Const(c.ToLaws(Centre)[0][1])), addSlopes(constant.Add(coefficient)), funcs[i])
		default:
			funcs[i] = funcs[i].Add(c.toCurveFunc().Scale(coefficient))
		}
		if base.entries != nil && !t.IsLaw {
			funcs[i] = base.entries[i].Add(funcs[i].Scale(weight.Mul(base.costUnit)))
		}
	}
	for first := 0; t.IsLaw && first < len(base.entries); first += t.Width {
		copy(funcs[first:], generators.Blend(base.entries[first:][:t.Width], funcs[first:][:t.Width], weight))
	}
	return funcs
}

// toCurveFunc returns the kink or the notch.
func (c *Candidate) toCurveFunc() *ref.Func {
	centre := c.ToLaws(Centre)[0]
	deviation := func(x int) *ref.Func { return ref.Fraction(x).Sub(ref.Const(centre[x])).Abs() }
	if c.Mask.Curve == notch {
		return deviation(1).Scale(exact.Int(c.Steepness)).Min(ref.Const(exact.One))
	}
	if c.States == 2 {
		return deviation(1)
	}
	sum := deviation(0)
	for x := 1; x < c.States; x++ {
		sum = sum.Add(deviation(x))
	}
	return sum.Scale(exact.Half)
}

func splitRows[T any](values []T, length int) [][]T {
	return slices.Collect(slices.Chunk(values, length))
}

func (c *Candidate) toModel(side inequality.Side) *ref.Model {
	m := &ref.Model{States: generators.Names("x", c.States), Actions: generators.Names("u", c.Actions), Discount: toRational(c.Discount), Horizon: c.Horizon}
	if c.Space.IsFixed() {
		*m = *c.Space.Fixed.True
	}
	m.Start, m.Cost = c.ToLaws(Start)[0], splitRows(c.toFuncs(Cost.Of(side)), c.Actions)
	m.Kernel = splitRows(splitRows(c.toFuncs(Kernel.Of(side)), c.States), c.Actions)
	return m
}

// ToCase returns the exact case without its plans. The caller validates it.
func (c *Candidate) ToCase() *inequality.Case {
	result := &inequality.Case{True: c.toModel(inequality.True), Policy: splitRows(c.toFuncs(Policy), c.Actions)}
	if c.Space.learned {
		result.Learned = c.toModel(inequality.Learned)
	}
	if c.hasPart(Other) {
		result.Other = c.ToLaws(Other)[0]
	}
	if c.Space.Needs.Any(inequality.NeedsAgents) {
		result.Agents = c.Agents
	}
	if c.Space.fit {
		result.Fit = c.toFit()
	}
	return result
}

func (c *Candidate) toFit() *inequality.Fit {
	f := &inequality.Fit{State: c.Mask.FitRow / c.Actions, Action: c.Mask.FitRow % c.Actions,
		Features: append(c.Mask.Basis.ListFeatures(c.States), c.toFuncs(Features)...)}
	points, linear := c.ToLaws(Points), c.Tables[Linear].Values
	for i, weight := range c.ToLaws(Weights)[0] {
		if !weight.IsZero() {
			f.Training.Points, f.Training.Weights = append(f.Training.Points, points[i]), append(f.Training.Weights, weight)
		}
	}
	f.Linear = make([]exact.Q, len(f.Features))
	for i := range min(len(linear), len(f.Linear)) {
		f.Linear[i] = toRational(linear[i])
	}
	return f
}
