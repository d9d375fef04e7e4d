package planfile_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/files/planfile"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/game"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

var model = &indexed.Model{Cost: make([]indexed.Node, 4), States: []string{"healthy", "sick"}, Actions: []string{"mingle", "distance"}, Horizon: 2}

func TestVersion1IsRead(t *testing.T) {
	got, err := planfile.Read("testdata/version1.yaml", model)
	expected := []ref.Rule{ref.Pure(2, []int{1, 0}), {ref.Empirical([]int{1, 3}), ref.Empirical([]int{1, 2})}}
	if diff := cmp.Diff(ref.Plan{Cycle: expected}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

var errorCases = map[string]string{
	"version: 2\nrules: []":                             "p:1:10: this is version 2",
	"version: 1":                                        `no "rules"`,
	"rules: []":                                         "there are 0 rules",
	"rules:\n- {healthy: mingle}":                       `p:2:3: the rule says nothing of the state "sick"`,
	"rules:\n- {helthy: mingle}":                        `the nearest is "healthy"`,
	"rules:\n- {healthy: mingel}":                       `the nearest is "mingle"`,
	"rules:\n- healthy: {mingle: 0.5}":                  "it sums to 1/2",
	"rules:\n- healthy: {mingle: 2, distance: rest}":    "negative",
	"rules:\n- healthy: {mingle: rest, distance: rest}": `"rest" is not a number`,
	"[[[0.5, 0.4], [1, 0]]]":                            "the row [0][0] sums to 0.9",
	"[[[1, 0], [1.5, -0.5]]]":                           "the row [0][1] has the negative entry",
	"[[[1, 0], [1]]]":                                   "the row [0][1] has 1 actions",
	"[[[1, 0]]]":                                        "the rule [0] has 1 states",
	"[]":                                                "there are 0 rules",
	"[\n[[1, 0], [NaN, 0]]]":                            "p:2",
}

func TestErrorsHaveTheirCause(t *testing.T) {
	for text, expected := range errorCases {
		if _, err := planfile.Parse("p", []byte(text), model); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got the error %v, expected %q", text, err, expected)
		}
	}
}

func TestRoundedProbabilitiesAreRescaled(t *testing.T) {
	for _, text := range []string{
		"rules: [{healthy: {mingle: 0.3333333333333333, distance: 0.6666666666666666}, sick: mingle}]",
		"\ufeff [[[0.3333333333333333, 0.6666666666666666], [1, 0]]]\r\n",
		"[[[0.3333333432674408, 0.6666666865348816], [1.0, 0.0]]]",
	} {
		plan, err := planfile.Parse("p", []byte(text), model)
		if err != nil {
			t.Fatal(err)
		} else if diff := cmp.Diff(ref.Rule{ref.Empirical([]int{1, 2}), ref.Dirac(2, 0)}, plan.At(1)); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
	}
}

func TestALargePlanReadsBackAsTheSameWeights(t *testing.T) {
	const stateCount = planfile.MaxNamedSize / 2
	large := &indexed.Model{States: make([]string, stateCount), Actions: model.Actions, Cost: make([]indexed.Node, 2*stateCount), Horizon: 2}
	plan := game.Weights{ActionCount: 2, Rules: [][]float64{slices.Repeat([]float64{0.1, 0.9}, stateCount), slices.Repeat([]float64{1e-30, 1}, stateCount)}}
	written, err := planfile.Format(large, plan)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := planfile.Parse("p", written, large); err != nil || !reflect.DeepEqual(again, plan) {
		t.Errorf("the plan reads back differently, with the error %v", err)
	}
}

// FuzzParse requires what is read to be a plan, and to be read again as it is written.
func FuzzParse(f *testing.F) {
	f.Add("rules: [{healthy: {mingle: 1/3, distance: rest}, sick: mingle}]")
	for text := range errorCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if law, err := planfile.ParseLaw(text, model.States); err == nil && law.Validate(2) != nil {
			t.Fatalf("%v is no law", law)
		}
		plan, err := planfile.Parse("p", []byte(text), model)
		if err != nil {
			return
		}
		written, _ := planfile.Format(model, plan)
		again, err := planfile.Parse("p", written, model)
		if err != nil || simplex.ValidatePlan(game.Expand(plan, 2), 2, 2) != nil || !again.At(0).Equal(plan.At(0)) || !again.At(1).Equal(plan.At(1)) {
			t.Fatalf("%v is written as %s: %v", plan, written, err)
		}
	})
}

func ExampleParseLaw() {
	for _, text := range []string{"sick", "healthy=0.9,sick=rest", "{healthy: 1/3, sick: 2/3}", "sick: 0.9"} {
		fmt.Println(planfile.ParseLaw(text, []string{"healthy", "sick"}))
	}
	// Output:
	// [0 1] <nil>
	// [9/10 1/10] <nil>
	// [1/3 2/3] <nil>
	// [] this is no probability distribution: it sums to 9/10, not 1
}
