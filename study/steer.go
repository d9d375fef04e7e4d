package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/steer"
)

// Arrival is how steering ends.
type Arrival string

// The arrivals. After the last two, the plan comes as near as it can, at any cost.
const (
	Exactly     Arrival = "exactly"     // the plan ends at the target, at least cost
	Within      Arrival = "within"      // the plan ends within the tolerance of the target
	Penalised   Arrival = "penalised"   // the plan has the least cost with the penalty
	Unreachable Arrival = "unreachable" // it is proven that no plan ends at the target
	Undecided   Arrival = "undecided"   // no plan was found that ends near the target, and it is not proven unreachable
)

// Steering is a plan that brings the population to a target law, or near it.
type Steering struct {
	Arrival Arrival `json:"arrival"`
	// Optimum is the best value of any plan, with its penalty. LeastMiss replaces it if the plan only comes near.
	// No plan that ends at the target is better than the better end of Optimum.
	Optimum   *exact.Interval `json:"optimum"`
	LeastMiss *exact.Interval `json:"least_miss,omitempty"`
	// Weight is that of the penalty in Optimum, if the arrival is Within.
	Weight *exact.Q `json:"weight,omitempty"`
	// Value, Miss and Final are those of the plan. Value has no penalty.
	Value exact.Interval   `json:"value"`
	Miss  exact.Interval   `json:"miss"`
	Final []exact.Interval `json:"final"`
	// Potential is that of steer.Result.
	Potential []exact.Q `json:"potential,omitempty"`
	Target    ref.Law   `json:"target"`
	Population
	// Reached says that the optimum is as narrow as was asked, or that the target is proven unreachable.
	Reached bool `json:"reached"`

	Rules ref.Plan `json:"-"`
	forms *forms
	flow  func() [][]exact.Interval
}

// defaultMaxMiss is the largest miss that counts as Within, unless the width is given or is smaller.
var defaultMaxMiss = exact.Frac(1, 10_000)

// Steer brings the population to the target: with that penalty if weight is set, and otherwise exactly or within the width.
func Steer[M Model](ctx context.Context, model M, target ref.Law, weight *exact.Q, options Options) (*Steering, error) {
	f := formsOf(model)
	if err := steer.Validate(len(f.States), f.Horizon, target); err != nil {
		return nil, err
	} else if weight != nil && weight.Sign() < 0 {
		return nil, fmt.Errorf("the weight %v is negative", weight)
	}
	s := &Steering{Target: target, Population: f.newPopulation(0), forms: f}
	effort := options.limitEffort("steering", options.widthFor(f, 0))
	var result steer.Result
	var err error
	if problem := (steer.Problem{Model: f.table, Target: target}); f.table != nil && problem.IsExact() {
		result, err = s.steerExactly(ctx, problem, weight)
	} else {
		result, err = s.steerBySearch(ctx, f.startingAt(f.Start), weight, cmp.Or(options.Width, effort.Width.Min(defaultMaxMiss)), effort)
	}
	if err != nil {
		return nil, err
	}
	s.Value, s.Miss, s.Final, s.Potential, s.Rules = f.toObjective(result.Cost), result.Miss, result.Final, result.Potential, result.Plan
	if s.Arrival == Unreachable || s.Arrival == Undecided {
		s.LeastMiss, s.Reached = &result.Optimum, s.Arrival == Unreachable
	} else {
		s.Optimum, s.Reached = new(f.toObjective(result.Optimum)), areWithin(effort.Width, result.Optimum)
	}
	return s, nil
}

// steerExactly sets the arrival and the flow of a problem that has an exact result.
func (s *Steering) steerExactly(ctx context.Context, p steer.Problem, weight *exact.Q) (result steer.Result, err error) {
	s.flow = func() [][]exact.Interval { return limit.Flow(p.Model, s.Start, s.Rules, p.Model.Horizon) }
	if weight != nil {
		s.Arrival = Penalised
		return p.Penalised(ctx, *weight, limit.Effort{})
	}
	s.Arrival = Exactly
	if result, err = p.Exactly(ctx); errors.Is(err, steer.ErrUnreachable) {
		s.Arrival, result.Cost, err = Unreachable, limit.PlanCost(p.Model, s.Start, result.Plan, exact.Zero), nil
	}
	return result, err
}

// steerBySearch sets the arrival and the flow of any other problem.
func (s *Steering) steerBySearch(ctx context.Context, m *indexed.Model, weight *exact.Q, maxMiss exact.Q, effort limit.Effort) (steer.Result, error) {
	var best limit.Optimum
	var err error
	isMet := true
	if weight != nil {
		s.Arrival = Penalised
		best, err = limit.SolvePenalised(ctx, m, s.Target, *weight, effort)
	} else if best, isMet, err = limit.SolveConstrained(ctx, m, s.Target, maxMiss, effort); isMet {
		s.Arrival, s.Weight = Within, new(best.Weight)
	}
	if err != nil {
		return steer.Result{}, err
	}
	if !isMet && best.Value.Lo.Sign() > 0 {
		s.Arrival = Unreachable
	} else if !isMet {
		s.Arrival = Undecided
	}
	s.flow = func() [][]exact.Interval { return best.Flow }
	return steer.NewResult(best), nil
}

// Plan lists the rules.
func (s *Steering) Plan() *Table { return s.forms.tabulateHorizon(s.Rules.At) }

// Flow lists the fractions under the plan.
func (s *Steering) Flow() *Table { return s.forms.tabulateFlows(namedFlow{"mu", s.flow()}) }
