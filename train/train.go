// Package train has the numerical methods of the second paper, in floats: the direct and
// Deep Galerkin methods of mean-field optimal transport, regression by a stochastic network,
// and the direct filter. Its results are measured on samples, and prove nothing.
// For Direct and Regression, a seed gives the same network on every machine.
package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/mfcheck/mfcheck/ref/neural"
)

// Cloud has a row for each particle.
type Cloud = neural.Matrix[neural.Float]

// Network is a network in floats.
type Network = neural.Network[neural.Float]

// Settings are the sizes of a network and of its training.
type Settings struct {
	Layers, Units int // the layers share a time of 1
	Batch, Steps  int
	Rate          float64 // Adam's first step size; it falls to 0
	Seed          uint64
}

func (s Settings) validate() error {
	if min(s.Layers, s.Units, s.Batch, s.Steps) < 1 || !(s.Rate > 0) {
		return errors.New("the layers, units, batch, steps and rate must be positive")
	}
	return nil
}

// newNetwork returns random units, a drift of 0, and the given σ in each layer.
func (s Settings) newNetwork(random *rand.Rand, dimension int, sigma []neural.Float) Network {
	const weightDeviation, biasDeviation = 1.5, 3
	net := Network{RootStep: neural.Float(math.Sqrt(1 / float64(s.Layers))), Activation: neural.Softsign}
	for range s.Layers {
		net.Layers = append(net.Layers, neural.Layer[neural.Float]{
			Inner: neural.Zeros[neural.Float](s.Units, dimension).Plus(weightDeviation, Normals(random, s.Units, dimension)),
			Bias:  neural.Zeros[neural.Float](1, s.Units).Plus(biasDeviation, Normals(random, 1, s.Units))[0],
			Outer: neural.Zeros[neural.Float](s.Units, dimension),
			Sigma: append([]neural.Float(nil), sigma...),
		})
	}
	return net
}

// descend is (14) with the steps of Adam (Kingma and Ba, 2015). It changes net in place.
func (s Settings) descend(ctx context.Context, net Network, gradient func(progress float64) neural.Gradient[neural.Float]) error {
	const decay, squareDecay, epsilon = 0.9, 0.99, 1e-8
	parameters := net.Parameters()
	mean, meanSquare := make([]float64, len(parameters)), make([]float64, len(parameters))
	weight, squareWeight := 0.0, 0.0
	average := func(old, sample, decay float64) float64 { return float64(decay*old) + float64((1-decay)*sample) }
	for step := 0; step < s.Steps && ctx.Err() == nil; step++ {
		progress := float64(step) / float64(s.Steps)
		weight, squareWeight = average(weight, 1, decay), average(squareWeight, 1, squareDecay)
		for i, slope := range gradient(progress).Parameters() {
			mean[i], meanSquare[i] = average(mean[i], float64(*slope), decay), average(meanSquare[i], float64(slope.Pow(2)), squareDecay)
			if !(meanSquare[i] <= math.MaxFloat64) {
				return errors.New("a gradient is not finite")
			}
			*parameters[i] -= neural.Float(s.Rate * (1 - progress) * mean[i] / weight / (math.Sqrt(meanSquare[i]/squareWeight) + epsilon))
		}
	}
	return ctx.Err()
}

// Run moves a cloud through the network, with fresh Gaussian noise.
func Run(net Network, random *rand.Rand, x Cloud) neural.Path[neural.Float] {
	noise := make([]Cloud, len(net.Layers))
	for n, layer := range net.Layers {
		noise[n] = Normals(random, len(x), len(layer.Sigma))
	}
	return net.Forward(x, noise)
}
