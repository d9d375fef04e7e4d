package train

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/neural"
	"github.com/mfcheck/mfcheck/ref/transport"
)

// Sampler draws a cloud of independent particles from a law.
type Sampler func(random *rand.Rand, particles int) Cloud

// Gaussian is the law of mean + factor·ξ for a standard Gaussian ξ. Its covariance is factor·factorᵀ.
func Gaussian(mean []neural.Float, factor Cloud) Sampler {
	return func(random *rand.Rand, particles int) (cloud Cloud) {
		for _, xi := range Normals(random, particles, len(factor[0])) {
			x := slices.Clone(mean)
			for j, row := range factor {
				for k, entry := range row {
					x[j] += entry.Mul(xi[k])
				}
			}
			cloud = append(cloud, x)
		}
		return cloud
	}
}

// Direct is mean-field optimal transport over a time of 1, with dX = v(t,X)dt + σdW.
// The direct method takes a network for v, and minimises on Euler–Maruyama particles
//
//	∫ (E ½|v|² + Running(μ_t)) dt + Penalty·W2(μ_1, To)².
type Direct struct {
	From, To Sampler
	Sigma    neural.Float
	Running  neural.Term[neural.Float] // nil is 0
	Penalty  neural.Float
}

// Train returns the control. Each step draws fresh particles, noise and targets.
func (d Direct) Train(ctx context.Context, s Settings) (Network, error) {
	if err := s.validate(); err != nil {
		return Network{}, err
	}
	random := rand.New(rand.NewPCG(s.Seed, 0))
	dimension := len(d.From(random, 1)[0])
	if len(d.To(random, 1)[0]) != dimension || !(d.Penalty > 0) {
		return Network{}, errors.New("the two laws must have one dimension, and the penalty must be positive")
	}
	var sigma []neural.Float
	if d.Sigma != 0 {
		sigma = slices.Repeat([]neural.Float{d.Sigma}, dimension)
	}
	net := s.newNetwork(random, dimension, sigma)
	return net, s.descend(ctx, net, func(progress float64) neural.Gradient[neural.Float] {
		// Under a heavy penalty the noise of the matching dominates the gradient, so the penalty starts small.
		const initialFraction = 0.02
		penalty := d.Penalty.Mul(initialFraction + neural.Float(1-initialFraction).Mul(neural.Float(progress).Pow(3)))
		gradient := net.Backward(Run(net, random, d.From(random, s.Batch)), neural.Cost[neural.Float]{
			Running: d.Running, Effort: neural.Quadratic[neural.Float](1, nil), Terminal: SquaredW2(penalty, d.To(random, s.Batch)),
		})
		for _, layer := range gradient.Layers {
			clear(layer.Sigma) // σ is given
		}
		return gradient
	})
}

// costResolution is the integer that the largest squared distance is scaled to, for the exact solver.
const costResolution = 1 << 40

// SquaredW2 is the term weight·W2² between a cloud and a target cloud of the same size.
// It is the mean squared distance under an optimal matching, which is locally constant.
func SquaredW2(weight neural.Float, target Cloud) neural.Term[neural.Float] {
	return func(x Cloud) (neural.Float, Cloud) {
		distances, largest := neural.Zeros[neural.Float](len(x), len(x)), neural.Float(0)
		for i := range x {
			for k := range target {
				distances[i][k] = squaredDistance(x[i], target[k])
			}
			largest = max(largest, slices.Max(distances[i]))
		}
		cost, matched := make([][]exact.Q, len(x)), make(Cloud, len(x))
		for i, row := range distances {
			cost[i] = make([]exact.Q, len(row))
			for k, distance := range row {
				if fraction := distance / largest; fraction > 0 {
					cost[i][k] = exact.Int(int64(fraction * costResolution))
				}
			}
		}
		for _, move := range transport.Solve(ref.Uniform(len(x)), ref.Uniform(len(x)), cost).Plan {
			matched[move.From] = target[move.To]
		}
		return neural.Quadratic(2*weight, matched)(x)
	}
}

// Congestion is the term weight·E k(X − X′) over pairs of different particles,
// with k(d) = 1/(1 + |d|²/radius²)².
func Congestion(weight, radius neural.Float) neural.Term[neural.Float] {
	return func(x Cloud) (sum neural.Float, derivative Cloud) {
		scale := 2 * weight / neural.Float(max(1, len(x)*(len(x)-1)))
		derivative = neural.Zeros[neural.Float](len(x), len(x[0]))
		for i := range x {
			for k := range i {
				kernel := 1 / (1 + squaredDistance(x[i], x[k])/(radius*radius))
				sum += kernel.Mul(kernel)
				slope := 4 * scale * kernel * kernel * kernel / (radius * radius)
				for j := range x[i] {
					force := slope.Mul(x[i][j] - x[k][j])
					derivative[i][j] -= force
					derivative[k][j] += force
				}
			}
		}
		return scale.Mul(sum), derivative
	}
}

func squaredDistance(a, b []neural.Float) (sum neural.Float) {
	for j := range a {
		sum += (a[j] - b[j]).Mul(a[j] - b[j])
	}
	return sum
}
