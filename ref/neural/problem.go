package neural

import (
	"errors"
	"fmt"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Problem is a network with one batch of data, as plain arrays. Its loss is the mean over the particles of
//
//	½|X_N − target|² + Σₙ h·(Running·½|X_n|² + Effort·½|F_n|²).
type Problem[T Number[T]] struct {
	Network[T]
	Inputs  Matrix[T]   `json:"inputs"`
	Targets Matrix[T]   `json:"targets"`
	Noise   []Matrix[T] `json:"noise,omitempty"` // [layer][particle][coordinate]
	Running T           `json:"running"`
	Effort  T           `json:"effort"`
}

// Cost returns the terms of the loss.
func (p Problem[T]) Cost() Cost[T] {
	return Cost[T]{Quadratic(p.Running, nil), Quadratic(p.Effort, nil), Quadratic(one[T](), p.Targets)}
}

// Loss does the forward pass.
func (p Problem[T]) Loss() T { return p.Total(p.Forward(p.Inputs, p.Noise), p.Cost()) }

// Gradient does the forward pass and the backward pass.
func (p Problem[T]) Gradient() Gradient[T] { return p.Backward(p.Forward(p.Inputs, p.Noise), p.Cost()) }

// Convert returns a copy of the problem with f applied to every number.
func Convert[T Number[T], U Number[U]](p Problem[T], f func(T) U) Problem[U] {
	layers := mapItems(p.Layers, func(l Layer[T]) Layer[U] { return convertLayer(l, f) })
	noise := mapItems(p.Noise, func(m Matrix[T]) Matrix[U] { return convertMatrix(m, f) })
	return Problem[U]{Network[U]{f(p.RootStep), p.Activation, layers},
		convertMatrix(p.Inputs, f), convertMatrix(p.Targets, f), noise, f(p.Running), f(p.Effort)}
}

// Along returns the problem on dual numbers, moving in a direction that has the
// shape of a gradient. The Slope of its Loss is the exact derivative in that direction.
func Along(p Problem[exact.Q], direction Gradient[exact.Q]) Problem[Dual] {
	moving := Convert(p, func(q exact.Q) Dual { return Dual{Value: q} })
	entries := Gradient[Dual]{moving.Layers, moving.Inputs}.Entries()
	for i, slope := range direction.Entries() {
		entries[i].Slope = *slope
	}
	return moving
}

// Validate reports why the problem's arrays do not fit together, if they do not.
func (p Problem[T]) Validate() error {
	if p.Activation != Softsign && p.Activation != Identity {
		return fmt.Errorf("the activation %.40q is neither %q nor %q", p.Activation, Softsign, Identity)
	}
	if len(p.Inputs) == 0 || len(p.Inputs[0]) == 0 {
		return errors.New("a problem needs a particle and a coordinate")
	}
	particles, dimension := len(p.Inputs), len(p.Inputs[0])
	if !p.Inputs.hasShape(particles, dimension) || !p.Targets.hasShape(particles, dimension) {
		return fmt.Errorf("the inputs and the targets are not both %d × %d", particles, dimension)
	}
	for n, l := range p.Layers {
		units := len(l.Bias)
		if !l.Inner.hasShape(units, dimension) || !l.Outer.hasShape(units, dimension) || l.Coupling != nil && !l.Coupling.hasShape(units, dimension) {
			return fmt.Errorf("the matrices of layer %d are not all %d × %d", n, units, dimension)
		}
		if l.Sigma != nil && (len(l.Sigma) != dimension || len(p.Noise) != len(p.Layers) || !p.Noise[n].hasShape(particles, dimension)) {
			return fmt.Errorf("layer %d needs %d values of sigma, and noise that is %d × %d × %d", n, dimension, len(p.Layers), particles, dimension)
		}
	}
	return nil
}
