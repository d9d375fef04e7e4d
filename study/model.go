package study

import (
	"fmt"
	"slices"
	"sync"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/team"
)

// Model is a table of functions of μ, or a general model. A general model that is a table is solved as one.
type Model interface{ *ref.Model | *indexed.Model }

// forms holds a model in the forms that the solvers take.
type forms struct {
	*indexed.Model
	table *ref.Model
	// notTable is the clause that says why table is nil.
	notTable error
	// checkCells says why limit.Solve, which knows V at every law, does not take the model.
	checkCells func() error
	magnitude  func() exact.Q
}

func formsOf[M Model](model M) *forms {
	f := &forms{}
	switch m := any(model).(type) {
	case *ref.Model:
		f.Model, f.table = indexed.FromTable(m), m
	case *indexed.Model:
		f.Model = m
		f.table, f.notTable = m.Tabulate()
	}
	f.magnitude = sync.OnceValue(f.estimateMagnitude)
	f.checkCells = sync.OnceValue(func() error {
		if f.table == nil {
			return fmt.Errorf("the model is no table of functions of mu: %w", f.notTable)
		}
		return limit.CheckSize(f.table)
	})
	return f
}

// CheckPolicy says why the model's infinite population gets only a plan from its start, and no policy or value function.
func CheckPolicy[M Model](m M) error { return formsOf(m).checkCells() }

// checkInfinite says why no solver takes the model's infinite population.
func (f *forms) checkInfinite() error {
	err := f.checkCells()
	if err == nil {
		return nil
	} else if f.Horizon == 0 {
		return fmt.Errorf("%w; its infinite population is solved only over a finite horizon", err)
	}
	return limit.CheckIndexed(f.Model)
}

// checkTeam returns a *team.TooLarge if the team does not fit.
func (f *forms) checkTeam(agents int, exactly bool) error {
	if f.table != nil {
		return team.Fits(f.table, agents, exactly)
	}
	return team.FitsIndexed(f.Model, agents, exactly)
}

func (f *forms) newTeam(start []int) *team.Problem {
	if f.table != nil {
		return team.New(f.table, start)
	}
	return team.NewIndexed(f.Model, start)
}

// startingAt returns the general form, with the given start.
func (f *forms) startingAt(start ref.Law) *indexed.Model {
	m := *f.Model
	m.Start = start
	return &m
}

// toObjective turns a cost into the model's own terms, and back.
func (f *forms) toObjective(cost exact.Interval) exact.Interval {
	if f.Reward {
		return cost.Neg()
	}
	return cost
}

// estimateMagnitude returns the power of 10 that brings the size of the values between 0.1 and 100.
// It samples the costs of the last step at three laws, with uniform actions, in the states that have mass.
func (f *forms) estimateMagnitude() exact.Q {
	const precision = 64
	actionCount, evaluator := len(f.Actions), indexed.NewEvaluator(f.Model, indexed.Rationals{Precision: precision})
	var stageSize, terminalSize exact.Q
	for _, mu := range []ref.Law{f.Start, ref.Uniform(len(f.States)), ref.Dirac(len(f.States), 0)} {
		// With nothing used there is no error, and an undefined cost is 0.
		at := indexed.Point[exact.Interval]{Time: max(f.Horizon-1, 0), Used: func(_, _ int) bool { return false }}
		for _, mass := range mu {
			at.Mu = append(at.Mu, exact.Point(mass))
			at.Joint = append(at.Joint, slices.Repeat([]exact.Interval{exact.Point(mass.Div(exact.Int(actionCount)))}, actionCount)...)
		}
		costs, _ := evaluator.Costs(at)
		for pair, cost := range costs {
			if !at.Joint[pair].IsZero() {
				stageSize = stageSize.Max(cost.Abs().Lo)
			}
		}
		terminalCosts, _ := evaluator.Terminal(at)
		var mean exact.Interval
		for x, cost := range terminalCosts {
			mean = mean.Add(cost.Scale(mu[x]))
		}
		terminalSize = terminalSize.Max(mean.Abs().Lo)
	}
	steps := exact.Int(f.Horizon)
	if complement := exact.One.Sub(f.Discount); f.Horizon == 0 || exact.One.Less(steps.Mul(complement)) {
		steps = exact.One.Div(complement)
	}
	size, magnitude, ten := stageSize.Mul(steps).Add(terminalSize), exact.One, exact.Int(10)
	for exact.Int(100).Less(size.Div(magnitude)) {
		magnitude = magnitude.Mul(ten)
	}
	for size.Sign() > 0 && size.Mul(ten).Less(magnitude) {
		magnitude = magnitude.Div(ten)
	}
	return magnitude
}
