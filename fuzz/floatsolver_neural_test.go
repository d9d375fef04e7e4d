package fuzz_test

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/fuzz"
)

// ResNetGradient implements fuzz.ResNetDifferentiator.
func (s floatSolver) ResNetGradient(net fuzz.Network) (fuzz.Gradient, error) {
	return s.ParticleGradient(net)
}

// StochasticGradient implements fuzz.StochasticDifferentiator.
func (s floatSolver) StochasticGradient(net fuzz.Network) (fuzz.Gradient, error) {
	return s.ParticleGradient(net)
}

// ParticleGradient implements fuzz.ParticleDifferentiator, in forward mode: one pass for each parameter.
func (s floatSolver) ParticleGradient(net fuzz.Network) (g fuzz.Gradient, _ error) {
	matrix := func(rows [][]float64) [][]float64 {
		return tabulate(len(rows), func(i int) []float64 {
			return tabulate(len(rows[i]), func(j int) (slope float64) {
				g.Loss, slope = s.computeLoss(net, &rows[i][j])
				return slope
			})
		})
	}
	cube := func(layers [][][]float64) [][][]float64 {
		return tabulate(len(layers), func(n int) [][]float64 { return matrix(layers[n]) })
	}
	g.Inner, g.Outer, g.Bias, g.Sigma, g.Coupling = cube(net.Inner), cube(net.Outer), matrix(net.Bias), matrix(net.Sigma), cube(net.Coupling)
	return g, nil
}

// dual is a number and its derivative.
type dual struct{ value, slope float64 }

// plus returns a + b·c.
func (a dual) plus(b, c dual) dual {
	return dual{a.value + float64(b.value*c.value), a.slope + float64(b.slope*c.value) + float64(b.value*c.slope)}
}

// computeLoss returns the loss and its derivative in the parameter at the given address.
func (s floatSolver) computeLoss(net fuzz.Network, varied *float64) (loss, slope float64) {
	read := func(parameter *float64) dual {
		if parameter == varied {
			return dual{*parameter, 1}
		}
		return dual{value: *parameter}
	}
	h, noiseScale, fraction := net.RootStep*net.RootStep, net.RootStep, 1/float64(len(net.Inputs))
	if s.hasFault("noise-scaled-by-h") {
		noiseScale = h
	}
	dimensions := len(net.Inputs[0])
	cloud := tabulate(len(net.Inputs), func(p int) []dual { return tabulate(dimensions, func(d int) dual { return read(&net.Inputs[p][d]) }) })
	for n := range net.Inner {
		mean := tabulate(dimensions, func(d int) (mean dual) {
			for _, x := range cloud {
				mean = mean.plus(dual{value: fraction}, x[d])
			}
			if s.hasFault("mean-detached") {
				mean.slope = 0
			}
			return mean
		})
		for p, x := range cloud {
			moved := slices.Clone(x)
			for d := range moved {
				if s.hasFault("skip-connection-lost") {
					moved[d].slope = 0
				}
				if net.Sigma != nil {
					moved[d] = moved[d].plus(read(&net.Sigma[n][d]), dual{value: noiseScale * net.Noise[n][p][d]})
				}
			}
			for k := range net.Bias[n] {
				z := read(&net.Bias[n][k])
				for d := range x {
					if z = z.plus(read(&net.Inner[n][k][d]), x[d]); net.Coupling != nil {
						z = z.plus(read(&net.Coupling[n][k][d]), mean[d])
					}
				}
				below := 1 + math.Abs(z.value)
				push := dual{h * z.value / below, h * z.slope / below / below}
				if s.hasFault("softsign-slope") {
					push.slope *= below
				}
				for d := range moved {
					moved[d] = moved[d].plus(read(&net.Outer[n][k][d]), push)
				}
			}
			cloud[p] = moved
		}
	}
	var sum dual
	for p, x := range cloud {
		for d, residual := range x {
			residual.value -= net.Targets[p][d]
			sum = sum.plus(residual, residual)
		}
	}
	return sum.value * fraction / 2, sum.slope * fraction / 2
}
