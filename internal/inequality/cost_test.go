package inequality

import (
	"math/rand/v2"
	"testing"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

func TestClosedFormsAgreeWithSubdivision(t *testing.T) {
	r, acceptedCount := rand.New(rand.NewPCG(1, 2)), 0
	drawNumber := func() exact.Q { return exact.Frac(r.IntN(13)-4, 6) }
	for range 400 {
		states, f := 1+r.IntN(4), ref.Const(drawNumber())
		for range r.IntN(5) {
			term := ref.Fraction(r.IntN(states)).Scale(drawNumber())
			if r.IntN(8) == 0 {
				term = term.Add(ref.Fraction(r.IntN(states)))
			}
			if r.IntN(4) > 0 {
				term = term.Sub(ref.Const(drawNumber())).Abs()
			}
			f = f.Add(term.Scale(drawNumber()))
		}
		got, ok := findExtremes(f, states)
		if !ok {
			continue
		}
		acceptedCount++
		sup := func(f *ref.Func) exact.Q {
			return simplex.Sup(simplex.Standard(states), simplex.MaxEntry, []*ref.Func{f}, simplex.Thorough).Hi
		}
		expected := extremes{sup(f.Neg()).Neg(), sup(f), simplex.Lipschitz(states, simplex.MaxNorm, []*ref.Func{f}, simplex.Thorough).Hi}
		if !got.inf.Equal(expected.inf) || !got.sup.Equal(expected.sup) || !got.lipschitz.Equal(expected.lipschitz) {
			t.Fatalf("on %d states the extremes are %v, expected %v", states, got, expected)
		}
	}
	if acceptedCount < 200 {
		t.Errorf("only %d functions have a closed form", acceptedCount)
	}
}
