package learn

import (
	"context"
	"errors"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Comparison compares a learned model with the true one. All its numbers are proven.
type Comparison struct {
	// CostError and KernelError are λ_c and λ_T, the largest errors of any pair.
	CostError   exact.Interval `json:"lambda_c"`
	KernelError exact.Interval `json:"lambda_T"`
	// Pairs is in the order of Result.Pairs.
	Pairs []PairErrors `json:"pairs"`

	trueModel, learned *ref.Model
	kc, kf             *exact.Interval
}

// PairErrors are the errors at one state and action.
type PairErrors struct {
	State  string `json:"state"`
	Action string `json:"action"`
	Cost   Errors `json:"cost"`
	Kernel Errors `json:"kernel"`
}

// Errors is the uniform error of a cost or a row, beside the bounds of the
// claims uniform/*. A bound is nil where its claim does not apply.
type Errors struct {
	// Uniform is the sup of |c − ĉ| or of ‖T − T̂‖.
	Uniform exact.Interval `json:"error"`
	// Linear is ε, the uniform error of a nearly best linear model. For a row it is Σ ε_y.
	Linear exact.Interval `json:"linear_error"`

	// AnyTheta is ε + κ(ε + L2 error), which holds for any coefficients. The L2
	// error is that against the true model, so for a log it is known to within ε.
	AnyTheta *exact.Interval `json:"leverage_any"`
	// The others hold for the least-squares fit of a model's own values.
	Leverage   *exact.Interval `json:"leverage"`    // (1 + κ)ε
	NearLinear *exact.Interval `json:"near_linear"` // (1 + 2√d/√λ_min)ε
	Bins       *exact.Interval `json:"bins"`        // Kc·w or Kf·w
	Cover      *exact.Interval `json:"cover"`       // L2 error/√p + Λρ
}

// Compare compares the result with the true model, which must have the same states and actions.
func (r *Result) Compare(ctx context.Context, trueModel *ref.Model) (*Comparison, error) {
	trueModel = rewrite.InOrderOf(trueModel, r.Model)
	if !slices.Equal(trueModel.States, r.Model.States) || !slices.Equal(trueModel.Actions, r.Model.Actions) {
		return nil, errors.New("the true model does not have the learned one's states and actions")
	}
	lattice := r.design.defaultLattice()
	if (simplex.Lattice{Parts: r.design.states, Total: lattice}).Size() > MaxLatticePoints {
		return nil, errors.New("the basis is too large to compare with a true model; choose a smaller one")
	}
	bins := r.design.splitByBin(LatticeLaw(r.design.states, lattice))
	meter, sharedProbes := newErrorMeter(r.design), newProbes(r.design.polynomials, bins)
	c := &Comparison{Pairs: make([]PairErrors, len(r.Pairs)), trueModel: trueModel, learned: r.Model,
		kc: simplex.Kc(trueModel, supBudget), kf: simplex.Kf(trueModel, supBudget)}
	if err := r.forEachPair(ctx, func(i int, p *Pair) {
		probes, targets := sharedProbes, targetsOf(trueModel, p)
		if r.design.custom != nil {
			probes = newProbes(p.local, bins)
		}
		fits := pairComparison{r, p, meter, targets, proposeMinimax(p.local, probes, targets)}
		c.Pairs[i] = PairErrors{p.State, p.Action, fits.computeErrors(0, 1, c.kc), fits.computeErrors(1, len(targets), c.kf)}
	}); err != nil {
		return nil, err
	}
	for _, p := range c.Pairs {
		c.CostError, c.KernelError = c.CostError.Max(p.Cost.Uniform), c.KernelError.Max(p.Kernel.Uniform)
	}
	return c, nil
}

// pairComparison has the true functions of one pair, and nearly minimax coefficients for each.
type pairComparison struct {
	result  *Result
	pair    *Pair
	meter   errorMeter
	targets fit.Features
	minimax [][]exact.Q
}

// computeErrors covers the targets from first to before end: the cost, or the row.
// lipschitz is their Lipschitz constant in the true model, or nil.
func (c pairComparison) computeErrors(first, end int, lipschitz *exact.Interval) (e Errors) {
	r, d, p, targets := c.result, c.result.design, c.pair, c.targets[first:end]
	features := d.allFeatures(p)
	var l2 exact.Interval
	for target := first; target < end; target++ {
		f, theta, best := c.targets[target], p.Theta[target], c.minimax[target]
		epsilon := c.meter.encloseDistance(simplex.MaxNorm, []*ref.Func{f}, []*ref.Func{features.Combine(best)})
		e.Linear = e.Linear.Add(epsilon)
		if r.ofModel {
			l2 = l2.Add(p.encloseL2Error(target, theta))
		} else {
			l2 = l2.Add(p.encloseDistance(theta, best).Widen(epsilon.Hi).Max(exact.Interval{}))
		}
	}
	// A row's error is half the sum over its entries. Projection may double it, unless the row sums to 1.
	gauge, scale := simplex.Gauge(simplex.MaxNorm), exact.One
	if first > 0 {
		gauge = simplex.HalfL1
		if deficit := p.rowSumDeficit(d); deficit != nil && exact.Dot(deficit, deficit).IsZero() {
			scale = exact.Half
		}
	}
	e.Uniform = c.meter.encloseDistance(gauge, targets, targetsOf(r.Model, p)[first:end])
	if p.Kappa == nil {
		return e
	}
	bound := func(value exact.Interval) *exact.Interval { return new(value.Scale(scale).Round(reportedBits)) }
	e.AnyTheta = bound(fit.AnyThetaBound(e.Linear, *p.Kappa, l2))
	if !r.ofModel {
		return e
	}
	e.Leverage = bound(fit.LeverageBound(e.Linear, *p.Kappa))
	if d.custom == nil {
		e.NearLinear = new(fit.NearLinearBound(e.Linear, p.Features, p.LambdaMin).Round(reportedBits))
	}
	if d.binned && lipschitz != nil {
		e.Bins = new(lipschitz.Scale(fit.BinDiameter(d.states, d.resolution)))
	} else if !d.binned && r.lattice > 0 {
		unprojected := convert(p.Theta[first:end], features.Combine)
		if slope := simplex.Lipschitz(d.states, gauge, differences(targets, unprojected), simplex.Quick); slope != nil {
			// Largest remainders reach the lattice within ⌊n²/4⌋/n steps, and one more reaches P_x.
			radius := exact.Frac(d.states*d.states/4+d.states, d.states*r.lattice)
			if first > 0 {
				*slope = slope.Scale(exact.Int(2)) // of the sum over the entries
			}
			e.Cover = bound(fit.CoverBound(l2, exact.Frac(1, p.Seen), *slope, radius))
		}
	}
	return e
}
