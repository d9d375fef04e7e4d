package train_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mfcheck/mfcheck/files/logfile"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/neural"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/train"
)

// newCategoricalFilter estimates the probabilities of the next states 1 and 2, from a prior that is uniform on the unit square.
func newCategoricalFilter(t *testing.T) *train.Filter {
	t.Helper()
	modelTo := func(next int) *ref.Model {
		return &ref.Model{Kernel: [][][]*ref.Func{{rewrite.Consts(ref.Dirac(4, next))}}}
	}
	prior := func(random *rand.Rand, count int) (cloud train.Cloud) {
		for range count {
			cloud = append(cloud, []neural.Float{neural.Float(random.Float64()), neural.Float(random.Float64())})
		}
		return cloud
	}
	filter, err := train.NewFilter(prior, train.AffineKernel(modelTo(0), modelTo(1), modelTo(2)), 5000, 1)
	if err != nil {
		t.Fatal(err)
	}
	return filter
}

// This is statistical, with a fixed seed. The exact posterior is Dirichlet.
func TestFilterFindsTheDirichletPosterior(t *testing.T) {
	const roundCount = 100
	filter, weights := newCategoricalFilter(t), []int{1, 3, 6}
	for range roundCount {
		for next, weight := range weights {
			if err := filter.Observe(logfile.Step{Next: next, Weight: exact.Int(weight)}); err != nil {
				t.Fatal(err)
			}
		}
	}
	for index, weight := range weights[1:] {
		total := 10.0*roundCount + 3
		expectedMean := float64(weight*roundCount+1) / total
		expectedDeviation := math.Sqrt(expectedMean * (1 - expectedMean) / (total + 1))
		if mean, deviation := filter.Estimate(index); !(math.Abs(mean-expectedMean) < expectedDeviation/4 && math.Abs(deviation/expectedDeviation-1) < 0.15) {
			t.Errorf("parameter %d is %v ± %v, expected %v ± %v", index, mean, deviation, expectedMean, expectedDeviation)
		}
	}
}

func TestFilterRejectsAnImpossibleStep(t *testing.T) {
	filter := newCategoricalFilter(t)
	before, _ := filter.Estimate(0)
	err := filter.Observe(logfile.Step{Next: 3, Weight: exact.One})
	if after, _ := filter.Estimate(0); !errors.Is(err, train.ErrImpossibleStep) || after != before {
		t.Errorf("the error is %v, and the mean moved from %v to %v", err, before, after)
	}
}
