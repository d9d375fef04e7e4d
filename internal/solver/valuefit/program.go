package valuefit

import (
	"math"

	"github.com/mfcheck/mfcheck/internal/floats"
)

// constraint is a sample in the interior-point method, with the steps of its slack and its multiplier.
type constraint struct {
	*sample
	offset                    int // of its row among the coefficients
	multiplier, residual      float64
	slackStep, multiplierStep float64
}

// solve maximises W_0 − ridge/2·|θ|² on the samples, by a primal–dual interior-point method. It stops
// on the central path, which leaves slack at each sample that does not limit W_0: that makes the proof short.
func (f *Fit) solve() {
	const maxIterations, centring, boundaryFraction = 80, 0.15, 0.95
	// The ridge holds the coefficients small. That shortens the proof, and can lower W_0.
	const relativeRidge = 256
	var constraints []constraint
	scale, largest := f.Tolerance, f.Tolerance // the greatest range of the costs in a layer, and the greatest magnitude
	for t, l := range f.layers {
		for _, s := range l.samples {
			constraints = append(constraints, constraint{sample: s, offset: t * f.basisSize})
			scale, largest = max(scale, math.Abs(s.cost-l.samples[0].cost)), max(largest, math.Abs(s.cost))
		}
	}
	count, theta := float64(len(constraints)), f.coefficients
	ridge, finalBarrier := relativeRidge*f.Tolerance/(scale*scale*float64(len(f.layers))), f.Tolerance/count
	clear(theta)
	for i := range constraints {
		constraints[i].slack, constraints[i].multiplier = 2*largest, float64(len(f.layers))/count
	}
	for range maxIterations {
		complementarity := 0.0
		for _, c := range constraints {
			complementarity += c.slack * c.multiplier / count
		}
		barrier := max(centring*complementarity, finalBarrier)
		step := f.findNewtonStep(constraints, barrier, ridge)
		primal, dual := 1.0, 1.0
		for i := range constraints {
			c := &constraints[i]
			c.slackStep = c.residual - floats.Dot(c.row, step[c.offset:])
			c.multiplierStep = (barrier-float64(c.multiplier*c.slackStep))/c.slack - c.multiplier
			if c.slackStep < 0 {
				primal = min(primal, -boundaryFraction*c.slack/c.slackStep)
			}
			if c.multiplierStep < 0 {
				dual = min(dual, -boundaryFraction*c.multiplier/c.multiplierStep)
			}
		}
		if !(math.Abs(floats.Dot(step, step)) <= math.MaxFloat64) {
			break
		}
		floats.AddScaled(theta, primal, step)
		for i := range constraints {
			c := &constraints[i]
			c.slack, c.multiplier = c.slack+float64(primal*c.slackStep), c.multiplier+float64(dual*c.multiplierStep)
		}
		if complementarity <= 2*finalBarrier && min(primal, dual) == 1 {
			break
		}
	}
	for _, c := range constraints {
		c.slack = c.cost - floats.Dot(c.row, theta[c.offset:])
	}
}

// findNewtonStep solves the normal equations, which are banded because a row spans two layers. It sets the residuals.
func (f *Fit) findNewtonStep(constraints []constraint, barrier, ridge float64) []float64 {
	theta, width := f.coefficients, 2*f.basisSize
	band, step := make([]float64, len(theta)*width), make([]float64, len(theta))
	for i, coefficient := range theta {
		if i%f.basisSize > 0 { // the constant terms are free
			band[i*width], step[i] = ridge, -ridge*coefficient
		}
	}
	step[0] = 1
	for i := range constraints {
		c := &constraints[i]
		c.residual = c.cost - floats.Dot(c.row, theta[c.offset:]) - c.slack
		stiffness := c.multiplier / c.slack
		floats.AddScaled(step[c.offset:c.offset+width], float64(stiffness*c.residual)-barrier/c.slack, c.row)
		for j, entry := range c.row {
			if entry != 0 {
				floats.AddScaled(band[(c.offset+j)*width:][:width-j], stiffness*entry, c.row[j:])
			}
		}
	}
	f.stepper.Work += len(constraints) * width * (width/2 + 8)
	solveBanded(band, width, step)
	return step
}

// solveBanded solves a positive semidefinite system in place, by an LDLᵀ factorisation. Row i of the band
// holds the entries from the diagonal on. An unknown whose pivot vanishes is set to 0.
func solveBanded(band []float64, width int, x []float64) {
	const minPivotRatio = 0x1p-46
	diagonal := make([]float64, len(x))
	for i := range x {
		diagonal[i] = band[i*width]
	}
	for i := range x {
		row := band[i*width:][:min(width, len(x)-i)]
		if !(row[0] > minPivotRatio*diagonal[i]) {
			row[0] = math.Inf(1)
		}
		for j := 1; j < len(row); j++ {
			factor := row[j] / row[0]
			floats.AddScaled(band[(i+j)*width:][:len(row)-j], -factor, row[j:])
			x[i+j] -= float64(factor * x[i])
		}
	}
	for i := len(x) - 1; i >= 0; i-- {
		row := band[i*width:][:min(width, len(x)-i)]
		x[i] = (x[i] - floats.Dot(row[1:], x[i+1:])) / row[0]
	}
}
