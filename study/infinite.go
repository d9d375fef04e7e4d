package study

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit"
)

// infiniteSolution is the optimum of the infinite population from some starts.
type infiniteSolution struct {
	*forms
	cells  *limit.Solution // nil if checkCells fails; the starts are then solved one by one
	starts []ref.Law
	optima []limit.Optimum
}

func (o Options) limitEffort(task string, width exact.Q) limit.Effort {
	o.report(task, 0, 0)
	return limit.Effort{Width: width, Work: o.Work, Jobs: runtime.GOMAXPROCS(0), Progress: func(value exact.Interval) {
		o.report(fmt.Sprintf("%s: width %.1e", task, value.Width().Float()), 0, 0)
	}}
}

// solveInfinite solves the model from the starts.
// A model that fails checkCells has the work divided by workDivisor, since its bound, unless
// it is convex, uses the whole budget. That suits an optimum that is not the main result.
func (f *forms) solveInfinite(ctx context.Context, starts []ref.Law, effort limit.Effort, workDivisor int) (*infiniteSolution, error) {
	s := &infiniteSolution{forms: f, starts: starts}
	if f.checkCells() == nil {
		s.cells = limit.Solve(ctx, f.table, starts, effort)
		return s, nil
	}
	effort.Work = max(1, cmp.Or(effort.Work, limit.DefaultWork)/workDivisor/len(starts))
	for _, start := range starts {
		optimum, err := limit.SolveIndexed(ctx, f.startingAt(start), effort)
		if err != nil {
			return nil, err
		}
		s.optima = append(s.optima, optimum)
	}
	return s, nil
}

// besideTeams is the workDivisor of an infinite population that is only compared with teams.
const besideTeams = 8

// listStarts lists where populations of the given sizes start, each law once.
func (f *forms) listStarts(agents []int) (starts []ref.Law) {
	for _, n := range agents {
		if start := f.newPopulation(n).Start; !slices.ContainsFunc(starts, start.Equal) {
			starts = append(starts, start)
		}
	}
	return starts
}

// valueFrom encloses V at one of the starts.
func (s *infiniteSolution) valueFrom(start ref.Law) exact.Interval {
	if s.cells != nil {
		return s.cells.Value(start)
	}
	return s.optima[slices.IndexFunc(s.starts, start.Equal)].Value
}

// planFrom returns a plan whose cost is at most the upper end of valueFrom.
func (s *infiniteSolution) planFrom(start ref.Law) ref.Plan {
	if s.cells != nil {
		return s.cells.Plan(start)
	}
	return s.optima[slices.IndexFunc(s.starts, start.Equal)].Plan
}

// enclosePlanCost encloses what a plan costs an infinite population.
func (f *forms) enclosePlanCost(ctx context.Context, start ref.Law, plan ref.Plan, width exact.Q) (exact.Interval, error) {
	if f.checkCells() == nil {
		return limit.PlanCost(f.table, start, plan, width), nil
	}
	evaluation, err := limit.EvaluateIndexed(ctx, f.startingAt(start), plan, width)
	return evaluation.Cost, err
}

// encloseFlow encloses μ_0 … μ_steps of an infinite population, up to the horizon. It is nil if the model has an error on the way.
func (f *forms) encloseFlow(start ref.Law, plan ref.Plan, steps int) [][]exact.Interval {
	if f.checkCells() == nil {
		return limit.Flow(f.table, start, plan, min(steps, cmp.Or(f.Horizon, steps)))
	}
	evaluation, _ := limit.EvaluateIndexed(context.Background(), f.startingAt(start), plan, Options{}.widthFor(f, 1))
	return evaluation.Flow[:min(steps+1, len(evaluation.Flow))]
}
