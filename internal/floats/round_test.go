package floats_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/mfcheck/mfcheck/internal/floats"
)

func TestRoundLawReturnsADistribution(t *testing.T) {
	for expected, probabilities := range map[string][]float64{
		"[1/3 2/3 0]": {0.3333333, 0.6666666, 1e-7},
		"[0 1 0]":     {0.6, 0.7, 0.6},
		"[3/4 1/4 0]": {math.NaN(), 0.25, math.Inf(1)},
		"[0 1]":       {-0.5, 1.5},
	} {
		if actual := fmt.Sprint(floats.RoundLaw(probabilities, 1e-6)); actual != expected {
			t.Errorf("%v is rounded to %s, expected %s", probabilities, actual, expected)
		}
	}
}
