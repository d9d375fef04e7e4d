package learn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/mfcheck/mfcheck/files/logfile"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Online is one agent's learner, (22) to (25), in floats, on a stream of its own
// steps. It is the same for the infinite population and for N agents.
//
// It starts at 0 and whitens the features, since plain monomials barely move along
// the least eigenvector of Σ. So a step is θ += αΣ⁻¹Φ(target − Φᵀθ). The k-th visit to
// a state and action has α = 1/(k + Delay), so the sizes sum to ∞ and their squares do not.
type Online struct {
	pilot *Result
	pairs []onlinePair
}

type onlinePair struct {
	*Pair                             // of the pilot
	whiteners     []blas64.Triangular // by bin: the U of Σ = UᵀU
	theta         [][]float64         // by target
	delay, visits float64
}

// Online returns a learner for the same features, whitened by this result's Σ.
// Any pilot will do: Σ sets how fast the learner converges, not to what.
func (r *Result) Online() (*Online, error) {
	o := &Online{pilot: r}
	for _, p := range r.Pairs {
		if p.Kappa == nil {
			return nil, fmt.Errorf("%s: the online learner needs data that determine every feature", p.name())
		}
		pair := onlinePair{Pair: p, theta: floats.NewMatrix(len(p.Theta), p.Features), delay: p.Kappa.Hi.Pow(2).Float()}
		for _, moments := range p.bins {
			cholesky := factorise(len(p.local), floats.FromRationals(slices.Concat(p.computeSigma(moments)...)))
			if cholesky == nil {
				return nil, fmt.Errorf("%s: Σ is too near to singular for floats; choose a smaller basis", p.name())
			}
			pair.whiteners = append(pair.whiteners, cholesky.RawU().(*mat.TriDense).RawTriangular())
		}
		o.pairs = append(o.pairs, pair)
	}
	return o, nil
}

func (o *Online) pair(x, u int) *onlinePair { return &o.pairs[x*len(o.pilot.Model.Actions)+u] }

// Delay is κ² of the pilot, which keeps every step from overshooting.
func (o *Online) Delay(x, u int) float64 { return o.pair(x, u).delay }

// Visits is the total weight of the steps seen in a state and action.
func (o *Online) Visits(x, u int) float64 { return o.pair(x, u).visits }

// Observe learns from one step. A weight w counts as w visits at once.
func (o *Online) Observe(step logfile.Step) {
	weight := step.Weight.Float()
	if weight == 0 {
		return
	}
	p, bin := o.pair(step.State, step.Action), o.pilot.design.findBin(step.Mu)
	phi, mu := make([]float64, len(p.local)), floats.FromRationals(step.Mu)
	for i, feature := range p.local {
		if feature.HasIf() { // a rounded μ could take the other branch
			phi[i] = feature.At(step.Mu).Float()
		} else {
			phi[i] = floats.At(feature, mu)
		}
	}
	direction := slices.Clone(phi)
	for _, transpose := range []blas.Transpose{blas.Trans, blas.NoTrans} {
		blas64.Trsv(transpose, p.whiteners[bin], blas64.Vector{N: len(phi), Inc: 1, Data: direction})
	}
	p.visits += weight
	rate := weight / (p.visits + float64(weight*p.delay))
	for target, theta := range p.theta {
		observed := 0.0
		switch target {
		case 0:
			observed = step.Cost.Float()
		case 1 + step.Next:
			observed = 1
		}
		theta = theta[bin*len(phi):][:len(phi)]
		floats.AddScaled(theta, rate*(observed-floats.Dot(phi, theta)), direction)
	}
}

// Read observes every row of a log.
func (o *Online) Read(ctx context.Context, log *logfile.Reader) error {
	if err := log.Use(o.pilot.Model.States, o.pilot.Model.Actions); err != nil {
		return err
	}
	return forEachRow(ctx, log, func(row *logfile.Row) error {
		o.Observe(row.Step())
		return nil
	})
}

// Distance returns the L2 distance, under the pilot's training law, from the
// present fit of one target to the pilot's own. If the pilot is the exact fit
// under the law that the stream has in the long run, this goes to 0.
func (o *Online) Distance(x, u, target int) float64 {
	p := o.pair(x, u)
	if !isFinite(p.theta[target]) {
		return math.Inf(1)
	}
	return p.encloseDistance(convert(p.theta[target], exact.FromFloat), p.Theta[target]).Hi.Float()
}

func isFinite(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return math.IsInf(value, 0) || math.IsNaN(value) })
}

// Result returns the present fit as a model, with rows that sum to 1 unless the
// features are custom. Its figures are for the pilot's data.
func (o *Online) Result(ctx context.Context) (*Result, error) {
	r := *o.pilot
	r.Model, r.Training, r.Pairs, r.ofModel = new(*r.Model), r.Training+", online", nil, false
	for _, pair := range o.pairs {
		p := *pair.Pair
		if pair.visits == 0 {
			return nil, fmt.Errorf("%s: never visited", p.name())
		} else if !isFinite(slices.Concat(pair.theta...)) {
			return nil, errors.New("the online learner's numbers are too large for floats")
		}
		p.Theta = convert(pair.theta, func(theta []float64) []exact.Q { return convert(theta, exact.FromFloat) })
		// As the iteration is linear, this is the same as having started at the uniform row.
		for i, deficit := range p.rowSumDeficit(r.design) {
			for _, theta := range p.Theta[1:] {
				theta[i] = theta[i].Add(deficit.Div(exact.Int(r.design.states)))
			}
		}
		p.roundCoefficients(0)
		r.Pairs = append(r.Pairs, &p)
	}
	return r.buildModel(ctx)
}
