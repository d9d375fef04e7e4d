package generators_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/transport"
)

func TestModelsAreValidAndReachTheCorners(t *testing.T) {
	seen := map[string]int{}
	for seed := range 300 {
		m := generators.ModelUpTo(3, 2, generators.Jumping).Example(seed)
		if err := simplex.ValidateModel(m); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		minimum, maximum := simplex.CostRange(m, simplex.Quick)
		stage, several := m.At(m.Start), len(m.States) > 1
		for corner, reached := range map[string]bool{
			"one state": !several, "one action": len(m.Actions) == 1,
			"a zero mass":         slices.ContainsFunc(m.Start, exact.Q.IsZero),
			"a deterministic row": several && slices.ContainsFunc(stage.Kernel[0][0], exact.One.Equal),
			"tied actions":        len(m.Actions) > 1 && stage.Cost[0][0].Equal(stage.Cost[0][1]),
			"both signs":          minimum.Hi.Sign() < 0 && maximum.Lo.Sign() > 0,
			"beta K near 1":       exact.Frac(49, 50).Less(simplex.Delta(m, simplex.Quick).Lo.Mul(m.Discount)),
			"a jump":              simplex.Kc(m, simplex.Quick) == nil,
			"a kink":              !rewrite.Every(m, func(f *ref.Func) bool { return f.IsPolynomial() || f.HasIf() }),
		} {
			if seen[corner] += 0; reached {
				seen[corner]++
			}
		}
	}
	for corner, count := range seen {
		if count == 0 {
			t.Errorf("no model has %s", corner)
		}
	}
}

func TestShrinkingKeepsModelsValidAndEnds(t *testing.T) {
	for seed := range 10 {
		m := generators.ModelUpTo(3, 2, generators.Kinked).Example(seed)
		for steps, shrunk := 0, true; shrunk; steps++ {
			shrunk = false
			for m = range generators.ShrinkModel(m) {
				shrunk = true
				break
			}
			if err := simplex.ValidateModel(m); err != nil || steps > 500 {
				t.Fatalf("seed %d, after %d steps: %v", seed, steps, err)
			}
		}
		if !m.Cost[0][0].Is(exact.Zero) || !m.Discount.IsZero() {
			t.Errorf("seed %d ends at the cost %v and the discount %v", seed, m.Cost[0][0].At(m.Start), m.Discount)
		}
	}
}

func ExampleModel() {
	m := generators.Model(2, 3, generators.Affine).Example(1) // in a rapid test: Draw(t, "model")
	next := m.Flow(m.Start, ref.Pure(3, []int{0, 2}))
	fmt.Println(m.States, exact.Sum(next))
	// Output: [x0 x1] 1
}

func TestTransportGeneratorsKeepTheirPromises(t *testing.T) {
	for seed := range 50 {
		circle, atoms := generators.Cloud(3, generators.CirclePoint()).Example(seed), generators.EqualAtoms(4, 1).Example(seed)
		if err := transport.Validate(circle.Masses, atoms.Masses, generators.Costs(3, 4).Example(seed)); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		for _, squared := range slices.Concat(transport.SquaredDistances(circle, circle)...) {
			if !exact.Point(squared).Sqrt().IsPoint() {
				t.Errorf("seed %d: a distance in %v is irrational", seed, circle.Points)
			}
		}
		if distances := slices.Concat(transport.SquaredDistances(atoms, atoms)...); len(slices.DeleteFunc(distances, exact.Q.IsZero)) != 4*3 {
			t.Errorf("seed %d: the points %v are not distinct", seed, atoms.Points)
		}
	}
}

func TestMisleadingMakesTheFitAsWrongAsItsWeightsAllow(t *testing.T) {
	// The line through the values at 1/4 and 1/2 weights them by −2 and 3 at μ(0) = 1.
	features, vertex := fit.Polynomials(2, 1), ref.Dirac(2, 0)
	training := fit.Training{Points: []ref.Law{ref.Empirical([]int{1, 3}), ref.Uniform(2)}, Weights: ref.Uniform(2)}
	target := generators.Misleading(features, training, vertex)
	if fitted := features.Combine(fit.Fit(features, training, target)).At(vertex); !target.At(vertex).Equal(exact.One) || !fitted.Equal(exact.Int(-5)) {
		t.Errorf("the target is %v and its fit %v, expected 1 and -5", target.At(vertex), fitted)
	}
}
