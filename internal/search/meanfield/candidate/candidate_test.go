package candidate_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/candidate"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

func newSpace(t *testing.T, text string) *candidate.Space {
	b, err := inequality.Read(yamlfile.MustParse("bound.yaml", []byte(text)), nil)
	if err != nil {
		t.Fatal(err)
	}
	return candidate.NewSpace(b)
}

func evaluateAt(c *candidate.Candidate, p candidate.Part, mu []float64) []float64 {
	values := make([]float64, c.Tables[p].Rows*c.Tables[p].Width)
	c.Evaluate(p, c.NewPoint(mu, make([]float64, c.States+1)), values)
	return values
}

// Whatever edits it goes through, a candidate stands for valid exact models that agree with its floats.
func TestEditedCandidatesAreExactModels(t *testing.T) {
	space, r := newSpace(t, "over: {states: 1..3, actions: 1..2, N: 1..3}\nclaim: loss_closed_n <= Kpi"), rand.New(rand.NewPCG(1, 1))
	for round := range 400 {
		c := candidate.New(r, space, &space.Sizes, 0)
		c.Grid = max(c.Grid, candidate.Grids[round%3])
		for range round % 100 {
			if next := c.Clone(); next.Mutate(r, &space.Sizes) {
				c = next
			}
		}
		if budget := r.IntN(200); round%2 == 0 {
			c = c.Simplify(func(*candidate.Candidate) bool { return r.IntN(4) == 0 }, func(int) bool { budget--; return budget > 0 })
		}
		exactCase := c.ToCase()
		for _, side := range []inequality.Side{inequality.True, inequality.Learned} {
			m, rule := exactCase.Model(side), ref.Rule(c.ToLaws(candidate.Rule))
			if err := errors.Join(simplex.ValidateModel(m), simplex.ValidatePolicy(exactCase.Policy, c.States, c.Actions), simplex.ValidatePlan(ref.Stationary(rule), c.States, c.Actions)); err != nil {
				t.Fatalf("round %d: %v", round, err)
			}
			stage, start := m.At(m.Start), c.Tables[candidate.Start].Values
			got := slices.Concat(evaluateAt(c, candidate.Cost.Of(side), start), evaluateAt(c, candidate.Kernel.Of(side), start))
			expected := floats.FromRationals(slices.Concat(stage.Cost...))
			for _, row := range slices.Concat(stage.Kernel...) {
				expected = append(expected, floats.FromRationals(row)...)
			}
			if floats.L1Distance(got, expected) > 1e-9 {
				t.Fatalf("round %d: the floats give %v, and the model %v", round, got, expected)
			}
		}
	}
}

// An affine cost is the same at the vertices that remain when a state is dropped, and at the copies when one is added.
func TestResizingKeepsCostsAtVertices(t *testing.T) {
	space, r := newSpace(t, "over: {states: 2..6, actions: 1, models: affine}\nclaim: Kc <= 1"), rand.New(rand.NewPCG(1, 1))
	costAt := func(c *candidate.Candidate, x int) float64 {
		return evaluateAt(c, candidate.Cost, floats.FromRationals(ref.Dirac(c.States, x)))[x]
	}
	for range 100 {
		c := candidate.New(r, space, &candidate.SizeSets{candidate.States: {3}, candidate.Actions: {1}, candidate.Agents: {1}, candidate.Horizon: {0}}, 0)
		withoutFirst, doubled := c.ListSmaller()[0], c.Extend(candidate.States, 6)[0]
		for x := range 2 {
			if math.Abs(costAt(withoutFirst, x)-costAt(c, x+1))+math.Abs(costAt(doubled, x+3)-costAt(c, x)) > 1e-9 {
				t.Fatalf("the costs %v became %v and %v", c.Tables[candidate.Cost], withoutFirst.Tables[candidate.Cost], doubled.Tables[candidate.Cost])
			}
		}
	}
}
