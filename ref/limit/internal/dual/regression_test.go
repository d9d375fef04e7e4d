package dual

import (
	"math"
	"slices"
	"testing"

	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
)

// newCostStage returns a stage of two states and two actions with the cost formula, in the variables μ and γ.
func newCostStage(t *testing.T, cost string) *form.Stage {
	t.Helper()
	m, err := modelfile.ParseIndexed("model.yaml", []byte(`{states: 2, actions: 2, horizon: 1, discount: 1, start: uniform, "next[x, u]": u, "cost[x, u]": "`+cost+`"}`))
	if err != nil {
		t.Fatal(err)
	}
	return (&Verifier{Problem: Problem{Model: m}}).newStage(0)
}

// relaxMeanCost relaxes the mean of the cost formula on a box of μ and all rules.
func relaxMeanCost(t *testing.T, cost string, muBox ...exact.Bounds) relaxation {
	t.Helper()
	s, box := newCostStage(t, cost), slices.Concat(muBox, slices.Repeat([]exact.Bounds{{Hi: 1}}, 4))
	return population{graph: s.Graph, values: s.Costs}.newAverage(box).relax(box)
}

func TestTheRadiusOfAJumpCountsOnce(t *testing.T) {
	if r := relaxMeanCost(t, "if(nu[1] >= 0.5, 1, 0) + u/10", form.Point(0.5), form.Point(0.5)); math.Abs(r.lower) > 1e-9 {
		t.Errorf("got the lower bound %v, expected 0", r.lower)
	}
}

func TestTheLogarithmOfAnAbsoluteValuePlusAConstantIsBounded(t *testing.T) {
	if r := relaxMeanCost(t, "-log(0.01 + abs(mu[x] - 0.3))", exact.Bounds{Hi: 1}, exact.Bounds{Hi: 1}); !(r.lower > -100) {
		t.Errorf("got the lower bound %v, expected one above -100", r.lower)
	}
}

func TestTheWidestInputIsSplitIfSensitivitiesAreNaN(t *testing.T) {
	if split := chooseSplit([]exact.Bounds{{Hi: 1}, {Hi: 0.01}}, relaxation{sensitivities: []float64{math.NaN(), math.NaN()}}); split != 0 {
		t.Errorf("got the input %d, expected 0", split)
	}
}

func TestAPartIsEstimatedAtThePointBesideAJump(t *testing.T) {
	s := newCostStage(t, "floor(4*mu[0])")
	p := &part{formula: s.ToNode(s.Costs[0]), features: []form.Node{0}}
	p.forms = s.NewEvaluator()
	p.relax([]exact.Bounds{{Hi: 1}})
	if value := p.estimate([]float64{0.3}); math.Abs(value-1) > 1e-9 {
		t.Errorf("got %v, expected 1", value)
	}
}
