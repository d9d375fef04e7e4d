package neural_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/neural"
)

// problem returns a softsign network of two layers, units, coordinates and particles. The seed decides if it has noise and coupling.
func problem(seed int) (p neural.Problem[exact.Q]) {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	number := func() exact.Q { return exact.Frac(random.IntN(19)-9, 1+random.IntN(4)) }
	vector := func() []exact.Q { return []exact.Q{number(), number()} }
	matrix := func() neural.Matrix[exact.Q] { return neural.Matrix[exact.Q]{vector(), vector()} }
	p.RootStep, p.Activation, p.Inputs, p.Targets = exact.Half.Pow(random.IntN(3)), neural.Softsign, matrix(), matrix()
	for range 2 {
		layer := neural.Layer[exact.Q]{Inner: matrix(), Bias: vector(), Outer: matrix()}
		if seed%3 > 0 {
			layer.Sigma, p.Noise = vector(), append(p.Noise, matrix())
		}
		if seed%3 > 1 {
			layer.Coupling = matrix()
		}
		p.Layers = append(p.Layers, layer)
	}
	p.Running, p.Effort = exact.Frac(seed%2, 3), exact.Int(seed%4)
	return p
}

func TestEachDerivativeIsThatOfDualNumbers(t *testing.T) {
	for seed := range 9 {
		p := problem(seed)
		zero := neural.Convert(p, exact.Zero.Mul)
		direction := neural.Gradient[exact.Q]{Layers: zero.Layers, Inputs: zero.Inputs}
		for i, backward := range p.Gradient().Entries() {
			*direction.Entries()[i] = exact.One
			if diff := cmp.Diff(neural.Along(p, direction).Loss(), neural.Dual{Value: p.Loss(), Slope: *backward}); diff != "" {
				t.Fatalf("seed %d, entry %d: %s", seed, i, diff)
			}
			*direction.Entries()[i] = exact.Zero
		}
	}
}

func TestFloatsFollowExactNumbers(t *testing.T) {
	for seed := range 9 {
		p := problem(seed)
		floats := neural.Convert(p, func(q exact.Q) neural.Float { return neural.Float(q.Float()) }).Gradient().Entries()
		for i, expected := range p.Gradient().Entries() {
			if got := float64(*floats[i]); !(math.Abs(got-expected.Float()) <= 1e-10*(1+math.Abs(got))) {
				t.Fatalf("seed %d, entry %d is %v, not %v", seed, i, got, expected.Float())
			}
		}
	}
}

func TestValidateRefusesRaggedArrays(t *testing.T) {
	for expected, spoil := range map[string]func(*neural.Problem[exact.Q]){
		"activation":       func(p *neural.Problem[exact.Q]) { p.Activation = "relu" },
		"needs a particle": func(p *neural.Problem[exact.Q]) { p.Inputs = nil },
		"targets":          func(p *neural.Problem[exact.Q]) { p.Targets[1] = nil },
		"layer 1 are":      func(p *neural.Problem[exact.Q]) { p.Layers[1].Coupling[0] = nil },
		"layer 0 needs":    func(p *neural.Problem[exact.Q]) { p.Noise = p.Noise[:1] },
	} {
		p := problem(2)
		if err := p.Validate(); err != nil {
			t.Fatal(err)
		}
		spoil(&p)
		if err := p.Validate(); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got the error %v, expected one with %q", err, expected)
		}
	}
}

// One step from 1 has the drift 2·φ(1) = 1, and ends at 1 + ¼·1 + ½·3·(−1) = −¼.
func ExampleProblem() {
	var p neural.Problem[exact.Q]
	err := json.Unmarshal([]byte(`{"root_step": 0.5, "activation": "softsign",
		"layers": [{"inner": [[1]], "bias": [0], "outer": [[2]], "sigma": [3]}],
		"inputs": [[1]], "targets": [[0]], "noise": [[[-1]]]}`), &p)
	gradient, _ := json.Marshal(p.Gradient())
	fmt.Println(err, p.Validate(), p.Loss())
	fmt.Println(string(gradient))
	// Output:
	// <nil> <nil> 1/32
	// {"layers":[{"inner":[["-1/32"]],"bias":["-1/32"],"outer":[["-1/32"]],"sigma":["1/8"]}],"inputs":[["-9/32"]]}
}
