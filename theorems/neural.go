package theorems

import (
	"slices"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/neural"
)

// The sets are the layers L, the units K, the coordinates D and the particles N.
const networkVariables = `
over: {L: 1..3, K: 1..2, D: 1..2, N: 1..3, P: 7..36}
given:
  root_step: real 1/4..1
  activation: integer 0..1
  inner[L, K, D]: real -3..3
  bias[L, K]: real -3..3
  outer[L, K, D]: real -3..3
  inputs[N, D]: real -3..3
  targets[N, D]: real -3..3
  direction[P]: real -13..13
  sigma[L, D]: real -3..3
  noise[L, N, D]: real -3..3
  coupling[L, K, D]: real -3..3
  running: real -3..3
  effort: real -3..3`

// activations is indexed by the variable activation.
var activations = []neural.Activation{neural.Identity, neural.Softsign}

func newNetworkClaims() []check.Claim {
	const caseCount = 64
	newTrial := func(decide func(networkCase) check.Outcome) check.Trial {
		const scope = "up to 3 layers, 2 units, 2 coordinates and 3 particles; identity, and softsign with up to 2 layers or 1 unit"
		return newArrayProperty(networkVariables, scope, func(c arrayCase) check.Outcome { return decide(buildNetworkCase(c)) })
	}
	return []check.Claim{{
		Name: "neural/adjoint", Cases: caseCount, Origin: check.Derived, Source: "OT (1), (7) and (18)",
		Statement: "The backward pass gives the exact derivative of the discretised cost.",
		Trial:     newTrial(networkCase.checkAdjoint),
	}, {
		Name: "neural/reduces", Cases: caseCount, Origin: check.Derived, Source: "OT (1), (7) and (18)",
		Statement: "No interaction gives the stochastic network, and no noise as well gives the ResNet. Relabelling particles changes nothing.",
		Trial:     newTrial(networkCase.checkReductions),
	}}
}

type (
	batch = neural.Problem[exact.Q]
	layer = neural.Layer[exact.Q]
	cloud = neural.Matrix[exact.Q]
)

// networkCase is a batch, with a direction to differentiate in. Direction
// repeats as often as it takes to cover the parameters, then the inputs.
type networkCase struct {
	Batch     batch     `json:"batch"`
	Direction []exact.Q `json:"direction"`
}

func buildNetworkCase(c arrayCase) networkCase {
	p := batch{Inputs: c.rows("inputs"), Targets: c.rows("targets"), Running: c.entries("running")[0], Effort: c.entries("effort")[0]}
	p.RootStep, p.Activation = c.entries("root_step")[0], activations[c.entries("activation")[0].Sign()]
	biases := c.rows("bias")
	if len(biases) > 2 && len(biases[0]) > 1 { // with softsign, the exact numbers of such a network are too long
		p.Activation = neural.Identity
	}
	selectLayer := func(name string, n int) cloud {
		rows := c.rows(name)
		count := len(rows) / len(biases)
		return rows[n*count : (n+1)*count]
	}
	for n, bias := range biases {
		p.Layers = append(p.Layers, layer{Inner: selectLayer("inner", n), Coupling: selectLayer("coupling", n), Bias: bias,
			Outer: selectLayer("outer", n), Sigma: c.rows("sigma")[n]})
		p.Noise = append(p.Noise, selectLayer("noise", n))
	}
	return networkCase{p, c.entries("direction")}
}

func cloneBatch(p batch) batch { return neural.Convert(p, exact.One.Mul) }

// buildDirection returns the case's direction in the shape of a gradient, in the parameters alone or in the inputs too.
func (c networkCase) buildDirection(withInputs bool) neural.Gradient[exact.Q] {
	shape := cloneBatch(c.Batch)
	direction := neural.Gradient[exact.Q]{Layers: shape.Layers}
	if withInputs {
		direction.Inputs = shape.Inputs
	}
	for i, entry := range direction.Entries() {
		*entry = c.Direction[i%len(c.Direction)]
	}
	return direction
}

func innerProduct(gradient, direction neural.Gradient[exact.Q]) (sum exact.Q) {
	slopes := gradient.Entries()
	for i, entry := range direction.Entries() {
		sum = sum.Add(entry.Mul(*slopes[i]))
	}
	return sum
}

func (c networkCase) checkAdjoint() check.Outcome {
	direction := c.buildDirection(true)
	slope := neural.Along(c.Batch, direction).Loss().Slope
	return check.Equal(innerProduct(c.Batch.Gradient(), direction), slope).InformativeIf(!slope.IsZero())
}

// runOneParticle is equation (7) written out for particle i. With h = 1 and σ = 0 it is (1).
func runOneParticle(p batch, i int) []exact.Q {
	x := p.Inputs[i]
	for n, l := range p.Layers {
		next := slices.Clone(x)
		for k, bias := range l.Bias {
			z := exact.Dot(l.Inner[k], x).Add(bias)
			if p.Activation == neural.Softsign {
				z = z.Div(exact.One.Add(z.Abs()))
			}
			for j := range next {
				next[j] = next[j].Add(p.RootStep.Pow(2).Mul(l.Outer[k][j]).Mul(z))
			}
		}
		for j, sigma := range l.Sigma {
			next[j] = next[j].Add(p.RootStep.Mul(sigma).Mul(p.Noise[n][i][j]))
		}
		x = next
	}
	return x
}

func (c networkCase) checkReductions() check.Outcome {
	runForward := func(p batch) cloud { return p.Forward(p.Inputs, p.Noise).Output() }
	equal := func(a, b []exact.Q) bool { return slices.EqualFunc(a, b, exact.Q.Equal) }
	uncoupled, resNet, relabelled := cloneBatch(c.Batch), cloneBatch(c.Batch), cloneBatch(c.Batch)
	resNet.RootStep = exact.One
	for n, l := range resNet.Layers {
		for _, row := range slices.Concat(uncoupled.Layers[n].Coupling, l.Coupling, cloud{l.Sigma}) {
			clear(row)
		}
	}
	// Particle 0 swaps with the last, in every cloud that the network reads.
	last := len(c.Batch.Inputs) - 1
	for _, m := range append(relabelled.Noise, relabelled.Inputs, relabelled.Targets) {
		m[0], m[last] = m[last], m[0]
	}
	outputs, uncoupledOutputs, resNetOutputs, relabelledOutputs := runForward(c.Batch), runForward(uncoupled), runForward(resNet), runForward(relabelled)
	relabelledOutputs[0], relabelledOutputs[last] = relabelledOutputs[last], relabelledOutputs[0]
	direction := c.buildDirection(false)
	parts := []check.Outcome{check.Equal(innerProduct(relabelled.Gradient(), direction), innerProduct(c.Batch.Gradient(), direction)).About("the gradient after relabelling")}
	for i := range outputs {
		parts = append(parts,
			check.True(equal(uncoupledOutputs[i], runOneParticle(uncoupled, i)), "without interaction, particle %d does not follow (7)", i),
			check.True(equal(resNetOutputs[i], runOneParticle(resNet, i)), "without noise either, particle %d does not follow (1)", i),
			check.True(equal(relabelledOutputs[i], outputs[i]), "relabelling moves particle %d", i))
	}
	return check.All(parts...).InformativeIf(!equal(outputs[0], uncoupledOutputs[0]))
}
