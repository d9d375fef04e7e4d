// Package steer is mean-field optimal transport on finite states: Definition 3
// of "From Optimal Control to Mean Field Optimal Transport via Stochastic Neural
// Networks". It brings the population to a target law at the horizon, at least cost.
//
// The penalty (25) replaces the constraint by weight·‖μ_H − target‖, not discounted.
// Under the 0/1 metric that is weight·W2².
package steer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/limit"
)

// Problem is a valid model with a horizon, and a law to end at.
type Problem struct {
	Model  *ref.Model
	Target ref.Law
}

// Limits on a problem's size.
const (
	MaxHorizon = 500
	MaxSize    = 20_000 // of horizon·states³, for an exact result
)

// Validate reports why p is not a problem within the limits, if it is not.
func (p Problem) Validate() error {
	return Validate(len(p.Model.States), p.Model.Horizon, p.Target)
}

// Validate reports why a model of the given sizes cannot be steered to the target, if it cannot.
func Validate(stateCount, horizon int, target ref.Law) error {
	if err := target.Validate(stateCount); err != nil {
		return fmt.Errorf("the target is no law: %w", err)
	} else if horizon == 0 {
		return errors.New("steering needs a horizon")
	} else if horizon > MaxHorizon {
		return fmt.Errorf("the horizon is %d, and the limit for steering is %d", horizon, MaxHorizon)
	}
	return nil
}

// IsExact reports whether the results are exact: whether the model is an MDP (see limit.AsMDP) within MaxSize.
func (p Problem) IsExact() bool {
	_, isChain := p.asChain()
	return isChain
}

// Result is a plan, with a proof of how good it is.
type Result struct {
	Plan       ref.Plan
	Final      []exact.Interval // μ_H under the plan
	Cost, Miss exact.Interval   // of the plan: the model's cost, and ‖μ_H − target‖
	// Optimum is the least Cost + weight·Miss of any plan.
	Optimum exact.Interval
	// Potential is set if the result is exact. It is a φ with least entry 0 such
	// that every plan has Cost + ∫φ d(target − μ_H) ≥ Optimum.
	Potential []exact.Q
}

// Penalised minimises Cost + weight·Miss. Unless the problem IsExact, the result is as narrow as the effort gets it.
func (p Problem) Penalised(ctx context.Context, weight exact.Q, effort limit.Effort) (Result, error) {
	if err := p.Validate(); err != nil {
		return Result{}, err
	}
	if weight.Sign() < 0 {
		return Result{}, fmt.Errorf("the weight %v is negative", weight)
	}
	if chain, ok := p.asChain(); ok {
		best, err := chain.optimise(ctx, &weight)
		if err != nil {
			return Result{}, err
		}
		return chain.prove(best, &weight), nil
	}
	best, err := limit.SolvePenalised(ctx, indexed.FromTable(p.Model), p.Target, weight, effort)
	if err != nil {
		return Result{}, err
	}
	return NewResult(best), ctx.Err()
}

// NewResult converts a result of package limit, which also steers indexed models.
func NewResult(best limit.Optimum) Result {
	return Result{Plan: best.Plan, Final: best.Flow[len(best.Flow)-1], Cost: best.Cost, Miss: best.Miss, Optimum: best.Value}
}

// Nearest minimises Miss, with every cost set to 0. An Optimum whose lower end is
// positive proves that the target is unreachable. If the kernel ignores μ, the
// proof is the Potential: every plan ends with ∫φ dμ_H ≤ ∫φ d(target) − Optimum.
func (p Problem) Nearest(ctx context.Context, effort limit.Effort) (Result, error) {
	return p.costless().Penalised(ctx, exact.One, effort)
}

func (p Problem) costless() Problem {
	free := *p.Model
	row := slices.Repeat([]*ref.Func{ref.Const(exact.Zero)}, len(free.Actions))
	free.Discount, free.Cost, free.Terminal = exact.One, slices.Repeat([][]*ref.Func{row}, len(free.States)), nil
	return Problem{&free, p.Target}
}

// The reasons for which Exactly has no result on a valid problem.
var (
	ErrUnreachable = errors.New("no plan reaches the target")
	ErrDependsOnMu = errors.New("the model depends on μ, or is too large for an exact result")
)

// Exactly minimises Cost among the plans that end at the target, in a problem that IsExact.
// With ErrUnreachable it returns the result of Nearest, as the proof. For other models, see limit.SolveConstrained.
func (p Problem) Exactly(ctx context.Context) (Result, error) {
	if err := p.Validate(); err != nil {
		return Result{}, err
	}
	chain, ok := p.asChain()
	if !ok {
		return Result{}, ErrDependsOnMu
	}
	free, _ := p.costless().asChain()
	nearest, err := free.optimise(ctx, &exact.One)
	if err != nil {
		return Result{}, err
	}
	if !nearest.value.IsZero() {
		return free.prove(nearest, &exact.One), ErrUnreachable
	}
	var plans []ref.Plan
	for _, j := range nearest.trajectories {
		plans = append(plans, j.plan)
	}
	best, err := chain.optimise(ctx, nil, plans...)
	if err != nil {
		return Result{}, err
	}
	return chain.prove(best, nil), nil
}
