package search

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// point is a candidate with its score.
type point struct {
	arrays.Candidate
	score
}

func newPoint() *point {
	return &point{score: score{status: expr.Undefined, margin: math.Inf(-1), value: math.Inf(-1)}}
}

func (p *point) copyFrom(source *point) *point {
	p.CopyFrom(&source.Candidate)
	p.score = source.score
	return p
}

// keepBetter replaces p by a point with a larger margin.
func (p *point) keepBetter(other *point) {
	if other.margin > p.margin {
		p.copyFrom(other)
	}
}

// annealer is the state of one unit of work.
type annealer struct {
	*scorer
	*arrays.Sampler
	// The sets and the variables that moves may change. frozen marks entries of those that they may not.
	freeSets []*expr.Set
	free     []*expr.Variable
	frozen   [][]bool
	// isCoarse keeps the free arrays on the grid of Snap.
	isCoarse bool
	// maxWork is the limit on the work of one evaluation.
	maxWork int
	// observe, if not nil, is given each point that meets the assumptions.
	observe func(*point)

	// overflows are the last points that floats could not evaluate, although they may have a value.
	overflows     [3]point
	overflowCount int

	next, earlier *point
	solver        equalitySolver
}

func (s *Search) newAnnealer(seed uint64) *annealer {
	a := &annealer{scorer: s.newScorer(), Sampler: arrays.NewSampler(s.scope, rand.NewPCG(seed, 0)), maxWork: MaxWork, next: newPoint(), earlier: newPoint()}
	a.releaseAll()
	return a
}

func (a *annealer) releaseAll() {
	a.free, a.frozen = slices.Clone(a.variables), nil
	a.freeSets = slices.DeleteFunc(slices.Clone(a.scope.Sets), func(set *expr.Set) bool { return set.Min == set.Max })
}

func (a *annealer) freezeVariable(v *expr.Variable) {
	a.free = slices.DeleteFunc(a.free, func(w *expr.Variable) bool { return w == v })
}

func (a *annealer) freezeSet(set *expr.Set) {
	a.freeSets = slices.DeleteFunc(a.freeSets, func(other *expr.Set) bool { return other == set })
}

// evaluate moves p onto the assumed equalities, and scores it.
func (a *annealer) evaluate(p *point) {
	if a.measureOverhead(p.Sizes) > a.maxWork {
		p.score = newFailure(expr.TooLarge)
		a.spent += a.maxWork
		return
	}
	a.evaluator.MaxWork = a.maxWork
	a.projectOntoEqualities(&p.Candidate)
	p.score = a.score(&p.Candidate)
	if p.status == expr.Holds && a.observe != nil {
		a.observe(p)
	} else if p.status == expr.Undefined && a.arithmetic.IsOutOfRange {
		a.overflows[a.overflowCount%len(a.overflows)].copyFrom(p)
		a.overflowCount++
	}
}

// redrawFree gives the free variables of p new values, of about the same magnitude.
func (a *annealer) redrawFree(p *point) {
	scale, isDense := cmp.Or(a.magnitude, 1), a.OneIn(3)
	for _, v := range a.free {
		a.Redraw(&p.Candidate, v, scale, isDense)
	}
	p.RepairAll(a.scope)
	a.snap(p)
	a.evaluate(p)
}

func (a *annealer) snap(p *point) {
	for i := 0; a.isCoarse && i < len(a.free); i++ {
		p.Snap(a.free[i])
	}
}

// restoreAssumption solves the inequality that p has just failed for one free scalar, by the secant
// method. Worst cases lie on the boundaries of assumptions, and this lets a move slide along one.
func (a *annealer) restoreAssumption(p *point) {
	const maxSteps, firstStep, overshoot = 3, 1e-4, 1 + 1e-9
	failed, v := a.failed, a.free[a.IntN(len(a.free))]
	for try := 0; len(v.Shape) > 0 || arrays.IsDiscrete(v) || !failed.Left.Reads(v) && !failed.Right.Reads(v); try++ {
		if try == 2*len(a.free) {
			return
		}
		v = a.free[a.IntN(len(a.free))]
	}
	x := &p.Values[v.Index][0]
	previousX, previousExcess := *x, a.excess
	*x -= float64(firstStep * cmp.Or(*x, -a.excess))
	for range maxSteps {
		p.Repair(v)
		a.evaluate(p)
		if p.status != expr.Unmet || a.failed != failed || a.excess == previousExcess {
			return
		}
		*x, previousX, previousExcess = *x-float64(overshoot*a.excess*(*x-previousX)/(a.excess-previousExcess)), *x, a.excess
	}
	p.Repair(v)
	a.evaluate(p)
}

// schedule is the plan of one run of annealing. Temperatures are powers of ten.
type schedule struct {
	budget                            int
	firstTemperature, lastTemperature float64
	// The decades over which a step's length is log-uniform.
	firstDecades, lastDecades float64
	// target is the margin above which the run stops.
	target float64
}

// anneal moves current to the best point that it reaches.
func (a *annealer) anneal(current *point, plan schedule) {
	const snapshotPeriod, temperaturePeriod = 24, 16
	best, start := newPoint().copyFrom(current), a.spent
	a.earlier.copyFrom(current)
	var temperature, decades float64
	for step, acceptedCount := 0, 0; a.spent-start < plan.budget && best.margin <= plan.target && len(a.free) > 0; step++ {
		if step%temperaturePeriod == 0 {
			progress := float64(a.spent-start) / float64(plan.budget)
			temperature = floats.Exp(math.Ln10 * (plan.firstTemperature + float64(progress*(plan.lastTemperature-plan.firstTemperature))))
			decades = plan.firstDecades + float64(progress*(plan.lastDecades-plan.firstDecades))
		}
		a.move(a.next.copyFrom(current), current, decades)
		a.evaluate(a.next)
		if a.next.status == expr.Unmet && current.status == expr.Holds && a.OneIn(2) {
			a.restoreAssumption(a.next)
		}
		change := a.next.value - current.value
		if change < 0 && a.next.margin <= plan.target && change < temperature*floats.Log(1-float64(a.Float64())) {
			continue
		}
		*current, *a.next = *a.next, *current
		if current.value > best.value || current.margin > plan.target {
			best.copyFrom(current)
		}
		if change > 0 {
			acceptedCount++
			if acceptedCount%snapshotPeriod == 0 {
				a.earlier.copyFrom(current)
			}
		}
	}
	current.copyFrom(best)
}

// move changes p, which is a copy of origin.
func (a *annealer) move(p, origin *point, decades float64) {
	switch choice := a.IntN(64); {
	case choice == 0 && len(a.freeSets) > 0:
		set := a.freeSets[a.IntN(len(a.freeSets))]
		size := p.Sizes[set.Index] + 2*a.IntN(2) - 1
		if size <= set.Min+arrays.MediumSize || origin.status == expr.Unmet {
			a.Resize(&p.Candidate, set, arrays.ClampSize(set, size))
		}
	case a.isCoarse:
		a.Mutate(&p.Candidate, a.free, 0.5)
	case choice < 6 && slices.Equal(p.Sizes, a.earlier.Sizes):
		a.Extrapolate(&p.Candidate, &a.earlier.Candidate, a.free)
	default:
		a.Mutate(&p.Candidate, a.free, decades)
	}
	a.snap(p)
	for v, marks := range a.frozen {
		for i, isFrozen := range marks {
			if isFrozen {
				p.Values[v][i] = origin.Values[v][i]
			}
		}
		if variable := a.scope.Variables[v]; variable.Kind.Family == expr.Metric { // its entries constrain each other
			p.Repair(variable)
		}
	}
}

// The schedules. An exploration starts hot, and a refinement stays near its start.
func (a *annealer) newExploration(budget int, target float64) schedule {
	first := -0.3 - float64(2*float64(a.Float64()))
	return schedule{budget, first, first - 3, 1, 3.5, target}
}

func newRefinement(budget int, target float64) schedule {
	return schedule{budget, -2.5, -5, 2, 4, target}
}

func newPolish(budget int, target float64) schedule { return schedule{budget, -5, -9, 4, 7, target} }
