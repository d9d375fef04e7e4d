package fuzz

import (
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/neural"
)

func drawRootStep(s *source, r *request) {
	r.entries("root_step")[0] = exact.FromFloat(pick(s, 1, 1, 0.5, 0.5, 0.25, 0.75))
}

// Limits on the length of an exact gradient.
const maxGradientBits, maxGeneratedGradientBits = 20_000, 600

// estimateGradientBits uses that each unit divides, so a layer multiplies the digits by the number of units that a particle meets.
func estimateGradientBits(r *request) int {
	unitCount := r.size("K")
	if r.has("coupling") {
		unitCount *= r.size("P")
	}
	bits := 3 * slices.Max(mapSlice(slices.Concat(r.Values...), exact.Q.Bits))
	for range r.size("N") {
		bits = min(bits*(unitCount+1), maxGradientBits+1)
	}
	return bits
}

func hasShortGradient(r *request) bool { return estimateGradientBits(r) <= maxGeneratedGradientBits }

func validateGradientBits(r *request) error {
	if estimateGradientBits(r) > maxGradientBits {
		return fmt.Errorf("the exact answer would have over %d bits: take fewer layers, or shorter numbers", maxGradientBits)
	}
	return nil
}

func solveGradient(r *request) *solution {
	getLayer := func(name string, layer int) neural.Matrix[exact.Q] {
		if !r.has(name) {
			return nil
		}
		rows := r.rows(name)
		return chunk(rows, len(rows)/r.size("N"))[layer]
	}
	p := neural.Problem[exact.Q]{Inputs: r.rows("inputs"), Targets: r.rows("targets")}
	p.RootStep, p.Activation = r.scalar("root_step"), neural.Softsign
	for n := range r.size("N") {
		p.Layers = append(p.Layers, neural.Layer[exact.Q]{Inner: getLayer("inner", n), Outer: getLayer("outer", n),
			Bias: getLayer("bias", n)[0], Sigma: slices.Concat(getLayer("sigma", n)...), Coupling: getLayer("coupling", n)})
		p.Noise = append(p.Noise, getLayer("noise", n))
	}
	path := p.Forward(p.Inputs, p.Noise)
	s := (&solution{scale: 1}).setValue(p.Total(path, p.Cost()))
	for _, layer := range p.Backward(path, p.Cost()).Layers {
		for name, rows := range map[string]neural.Matrix[exact.Q]{"d_inner": layer.Inner, "d_outer": layer.Outer,
			"d_bias": {layer.Bias}, "d_sigma": {layer.Sigma}, "d_coupling": layer.Coupling} {
			s.parts[name] = append(s.parts[name], slices.Concat(rows...)...)
		}
	}
	for _, entries := range s.parts {
		s.scale = max(s.scale, maxAbs(entries))
	}
	s.rounding = r.format.methodError * s.scale
	return s
}
