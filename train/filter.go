package train

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/mfcheck/mfcheck/files/logfile"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/neural"
)

// Likelihood returns the probability of a step's next state, as a function of the
// parameters. That function returns 0 for parameters that give no valid model.
type Likelihood func(step logfile.Step) func(parameters []neural.Float) float64

// AffineKernel is the likelihood of the kernels T_θ = T₀ + Σ θₖ(Tₖ − T₀).
// base has every parameter at 0, and units[k] has parameter k alone at 1.
func AffineKernel(base *ref.Model, units ...*ref.Model) Likelihood {
	return func(step logfile.Step) func([]neural.Float) float64 {
		rowOf := func(m *ref.Model) []float64 {
			return floats.FromRationals(ref.ValuesAt(m.Kernel[step.State][step.Action], step.Mu))
		}
		baseRow, slopes := rowOf(base), make([][]float64, len(units))
		for k, unit := range units {
			slopes[k] = rowOf(unit)
			floats.AddScaled(slopes[k], -1, baseRow)
		}
		row := make([]float64, len(baseRow))
		return func(parameters []neural.Float) float64 {
			copy(row, baseRow)
			for k, slope := range slopes {
				floats.AddScaled(row, float64(parameters[k]), slope)
			}
			if slices.Min(row) < 0 {
				return 0
			}
			return row[step.Next]
		}
	}
}

// Filter is the direct filter: a particle filter whose particles are parameter
// vectors. It estimates their posterior online, in constant memory.
type Filter struct {
	// Particles and Weights are the estimate of the posterior. The weights sum to 1.
	Particles Cloud
	Weights   []float64

	likelihood Likelihood
	random     *rand.Rand
}

// ErrImpossibleStep says that a step has probability 0 under every particle.
var ErrImpossibleStep = errors.New("the step has probability 0 under every particle; widen the prior or add particles")

// NewFilter draws particleCount particles from the prior. It needs at least two.
func NewFilter(prior Sampler, likelihood Likelihood, particleCount int, seed uint64) (*Filter, error) {
	if particleCount < 2 {
		return nil, errors.New("particleCount must be at least 2")
	}
	random := rand.New(rand.NewPCG(seed, 0))
	return &Filter{prior(random, particleCount), uniformWeights(particleCount), likelihood, random}, nil
}

func uniformWeights(count int) []float64 { return slices.Repeat([]float64{1 / float64(count)}, count) }

// Observe applies Bayes' rule to one step, whose weight w counts as w observations.
// After an error the filter is unchanged.
func (f *Filter) Observe(step logfile.Step) error {
	if step.Weight.IsZero() {
		return nil
	}
	probabilityAt, factors := f.likelihood(step), make([]float64, len(f.Weights))
	for i, parameters := range f.Particles {
		if f.Weights[i] > 0 {
			factors[i] = probabilityAt(parameters)
		}
	}
	largest, exponent := slices.Max(factors), step.Weight.Float()
	if !(largest > 0) {
		return ErrImpossibleStep
	}
	for i := range factors {
		factors[i] = math.Pow(factors[i]/largest, exponent)
	}
	total := floats.Dot(f.Weights, factors)
	for i, factor := range factors {
		f.Weights[i] = f.Weights[i] * factor / total
	}
	if effectiveCount := 1 / floats.Dot(f.Weights, f.Weights); 2*effectiveCount < float64(len(f.Weights)) {
		f.resample()
	}
	return nil
}

// jitter is the size of the noise that separates equal particles, relative to the posterior's spread.
const jitter = 0.2

// resample draws particles by their weights, systematically. It then adds the
// difference of two random particles as noise, and shrinks towards the mean by
// as much as keeps the mean and the covariance.
func (f *Filter) resample() {
	count := len(f.Particles)
	var drawn Cloud
	position := f.random.Float64()
	for i, weight := range f.Weights {
		for position += float64(weight * float64(count)); position >= 1; position-- {
			drawn = append(drawn, f.Particles[i])
		}
	}
	mean, shrinkage := drawn.Mean(), neural.Float(math.Sqrt(1-jitter*jitter))
	f.Particles, f.Weights = neural.Zeros[neural.Float](count, len(mean)), uniformWeights(count)
	for i, particle := range f.Particles {
		// Rounding can leave drawn one particle short.
		own, a, b := drawn[i%len(drawn)], drawn[f.random.IntN(len(drawn))], drawn[f.random.IntN(len(drawn))]
		for k := range particle {
			particle[k] = interpolate(shrinkage, mean[k], own[k]) + (a[k] - b[k]).Mul(jitter/math.Sqrt2)
		}
	}
}

// Estimate returns the posterior mean and standard deviation of the parameter with the given index.
func (f *Filter) Estimate(index int) (mean, deviation float64) {
	values := make([]float64, len(f.Particles))
	for i, parameters := range f.Particles {
		values[i] = float64(parameters[index])
	}
	return stat.PopMeanStdDev(values, f.Weights)
}
