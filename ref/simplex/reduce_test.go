package simplex_test

import (
	"testing"

	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// A function of a few affine forms of μ has the same supremum as on the image of the simplex.
func TestSupOfACompositionIsTheSupOnItsImage(t *testing.T) {
	for seed := range 120 {
		imageStates := 2 + seed%2
		images := []ref.Law{generators.Law(imageStates).Example(seed), generators.Law(imageStates).Example(seed + 1)}
		for x := range imageStates {
			images = append(images, ref.Dirac(imageStates, x), ref.Dirac(imageStates, 0))
		}
		arguments := make([]*ref.Func, imageStates)
		for x := range arguments {
			var atVertex []exact.Q
			for _, image := range images {
				atVertex = append(atVertex, image[x])
			}
			arguments[x] = rewrite.Affine(atVertex)
		}
		f := nestedFunc(imageStates, generators.Jumping).Example(seed)
		budget := simplex.Budget{Bisections: 4, Bits: 8}
		expected := simplex.Sup(simplex.Standard(imageStates), simplex.MaxEntry, []*ref.Func{f}, budget)
		actual := simplex.Sup(simplex.Standard(len(images)), simplex.MaxEntry, []*ref.Func{rewrite.Substitute(f, func(x int) *ref.Func { return arguments[x] })}, budget)
		if !actual.Overlaps(expected) {
			t.Fatalf("seed %d: the supremum is %v, expected %v", seed, actual, expected)
		}
	}
}

// thresholdRow sums one term for each test: 1/len(tests) moves from entry 0 to entry 1 where the test passes.
func thresholdRow(tests []*ref.Func) []*ref.Func {
	zero, step := ref.Const(exact.Zero), ref.Const(exact.Frac(1, len(tests)))
	row := []*ref.Func{zero, zero}
	for _, test := range tests {
		row[0], row[1] = row[0].Add(ref.If(test, zero, step)), row[1].Add(ref.If(test, step, zero))
	}
	return row
}

func TestCheckRowDecidesSumsOfManyThresholds(t *testing.T) {
	const states = 30
	var levels []exact.Q
	for x := range states {
		levels = append(levels, exact.Int(x))
	}
	var onMean, onEachState []*ref.Func
	for x := range states {
		onMean = append(onMean, rewrite.Affine(levels).Sub(ref.Const(exact.Frac(9*x+1, 10))))
		onEachState = append(onEachState, ref.Fraction(x).Sub(ref.Const(exact.Frac(1, 7))))
	}
	for _, tests := range [][]*ref.Func{onMean, onEachState} {
		if err := simplex.CheckRow(states, thresholdRow(tests)); err != nil {
			t.Errorf("a valid row is rejected: %v", err)
		}
	}
	row := thresholdRow(onMean)
	row[0] = row[0].Add(ref.If(onMean[7], ref.If(onMean[8], ref.Const(exact.Zero), ref.Const(exact.Half)), ref.Const(exact.Zero)))
	if err := simplex.CheckRow(states, row); err == nil || err.Mu == nil || !err.Value.Equal(exact.Frac(3, 2)) {
		t.Errorf("a row that sums to 3/2 between two thresholds gives %v", err)
	}
}
