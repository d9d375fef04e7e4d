package floats

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mfcheck/mfcheck/ref/exact"
)

func TestExpAndLogAreWithinTheirStatedError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		x := math.Ldexp(random.Float64()-0.5, 10-random.IntN(30))
		y := 1 + math.Abs(x)
		if x < 0 {
			y = -x
		}
		for actual, expected := range map[float64]exact.Interval{Exp(x): exact.Exp(exact.FromFloat(x), 80), Log(y): exact.Log(exact.FromFloat(y), 80)} {
			if distance := exact.FromFloat(actual).Sub(expected.Lo).Abs().Float(); distance > ElementaryError/2*math.Abs(actual) {
				t.Fatalf("at %v: got %v, expected %v", x, actual, expected)
			}
		}
	}
}
