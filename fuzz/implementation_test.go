package fuzz_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/fuzz"
)

// onThreeStates does something on three states or more, and is otherwise right.
type onThreeStates func(mu []float64) error

func (do onThreeStates) TV(mu, nu []float64) (value float64, err error) {
	if value, err = (floatSolver{}).TV(mu, nu); len(mu) >= 3 {
		err = do(mu)
	}
	return value, err
}

func TestAPanicAndAModifiedInputAreFailures(t *testing.T) {
	requireFailure(t, runClaim(t, onThreeStates(func([]float64) error { panic("oops") }), onlyTV), "panic: oops")
	requireFailure(t, runClaim(t, onThreeStates(func(mu []float64) error { slices.Sort(mu); return nil }), onlyTV), "modified input: the method changed mu")
}

func TestAMethodThatHangsOrDeclinesDoesNotPass(t *testing.T) {
	options := onlyTV
	options.Timeout, options.Cases = 100*time.Millisecond, 8
	if result := runClaim(t, onThreeStates(func([]float64) error { <-t.Context().Done(); return nil }), options); result.Verdict != check.Refuted {
		t.Errorf("a hang gives %+v", result)
	}
	if result := runClaim(t, onThreeStates(func([]float64) error { return errors.ErrUnsupported }), onlyTV); result.Verdict != check.Undecided {
		t.Errorf("declining gives %+v", result)
	}
}

type misspelt struct{ onThreeStates }

func (misspelt) Transport(_, _ []float64, _ [][]float64) float64 { return 0 }

func TestAValueThatWouldGoUntestedIsAnError(t *testing.T) {
	for _, test := range []struct {
		value    any
		options  fuzz.Options
		expected string
	}{
		{nil, fuzz.Options{}, "implements none"},
		{misspelt{}, fuzz.Options{}, "needs the method Transport"},
		{onThreeStates(nil), fuzz.Options{Ops: []string{"flow"}}, "needs the method Flow"},
		{floatSolver{}, fuzz.Options{Ops: []string{"transprot"}}, `the nearest is "transport"`},
		{floatSolver{}, fuzz.Options{Relative: map[string]float64{"tv": math.NaN()}}, "the tolerance of tv"},
	} {
		if _, err := fuzz.Claims(test.value, test.options); err == nil || !strings.Contains(err.Error(), test.expected) {
			t.Errorf("%T gives %v, expected %q", test.value, err, test.expected)
		}
	}
}

// l1 forgets to halve.
type l1 struct{}

func (l1) TV(mu, nu []float64) (sum float64, _ error) {
	for x := range mu {
		sum += math.Abs(mu[x] - nu[x])
	}
	return sum, nil
}

func ExampleClaims() {
	claims, _ := fuzz.Claims(l1{}, fuzz.Options{})
	result := check.Run(context.Background(), claims[0], check.Settings{})
	fmt.Println(result.Name, result.Verdict)
	fmt.Println(result.Refutation.Outcome.Note)
	// Output:
	// fuzz/tv refuted
	// wrong answer: value is 2, not 1: off by 1, where 1e-09 is allowed
}

func ExampleOracle() {
	_ = fuzz.Oracle(strings.NewReader(`{"id": 1, "op": "tv", "mu": ["1/3", "2/3"], "nu": [1, 0]}`), os.Stdout)
	// Output:
	// {"id": 1, "value": "2/3", "floats": {"value": 0.6666666666666666}, "tolerance": 6.67e-10}
}
