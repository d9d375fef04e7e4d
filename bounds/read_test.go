package bounds_test

import (
	"os"
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/bounds"
	"github.com/mfcheck/mfcheck/check"
)

func TestErrorsGiveTheirPosition(t *testing.T) {
	for text, expected := range map[string]string{
		"claim: loss_opne <= D":                             `b.yaml:1:8: unknown name "loss_opne"; the nearest is "loss_open"`,
		"let:\n  A: 2*lamda_c\nclaim: value_gap <= A":       `b.yaml:2:8: unknown name "lamda_c"; the nearest is "lambda_c"`,
		"assume:\n  - 'kf < 1'\nclaim: value_gap <= 1":      `b.yaml:2:6: unknown name "kf"; the nearest is "Kf"`,
		"let: {A: B, B: A}\nclaim: value_gap <= A":          "defined in terms of itself",
		"let: {delta: 1}\nclaim: value_gap <= 1":            "b.yaml:1:7: delta already has a meaning",
		"claim: value_gap <= 1/0":                           "b.yaml:1:8: 1/0 has no value: division by zero",
		"claim: value_gap <= 9^9^9":                         "bits",
		"let:\n  K: '[0, 2]'\nclaim: value_slope <= sum(L)": "not arrays", // in what L assumes
		"assume: ['[beta, 2] <= 1']\nclaim: value_gap <= 0": "not arrays",
		"claim: value_gap <= [1, 2]":                        "not arrays",
		"claim: value_gap <= lambda_c/(1 - gamma)":          `"beta"`,
		"claim: value_gap <= (9^999)^999":                   "bits",
		"claim: value_gap <= sqr(N)":                        `the nearest is "sqrt"`,
		"claim: value_gap":                                  "expected one of <",
		"claim: value_gap == D":                             "one inequality",
		"claim: 0 <= value_gap <= D":                        "one inequality",
		"claim: value_gap <= horizon":                       "needs a finite horizon",
		"claim: value_gap <= D\nover: {states: 3..2}":       "b.yaml:2:16:",
		"claim: value_gap <= D\nover: {N: 1000000000}":      "the limit of 500",
		"claim: value_gap <= D\nover: {models: linear}":     "expected one of any, affine, mdp",
		"claim: value_gap <= D\nexpect: false":              "expected one of holds, refuted",
		"claim: value_gap <= D\nasume: [beta < 1]":          `the nearest is "assume"`,
		"claim: value_gap <= D\nclaim: value_gap <= 2*D":    `b.yaml:2:1: duplicate key "claim"`,
		"about: nothing":                                    `no "claim"`,
		"version: 2\nclaim: value_gap <= D":                 "version 2 of the claim format",
		"claim: value_gap <= " + strings.Repeat("N+", 9000): "formula",
	} {
		if _, err := bounds.Parse("b.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.60q: got %v, expected %q", text, err, expected)
		}
	}
}

// The samples have every feature of version 1, and must open in every later release.
func TestVersion1Opens(t *testing.T) {
	claim, err := bounds.Read("testdata/version1.yaml")
	if err != nil || claim.Name != "version1" || !claim.ExpectRefuted {
		t.Fatalf("got %+v, %v", claim, err)
	}
	stored, err := check.ReadCounterexample("testdata/version1.json")
	if err == nil {
		claim, err = bounds.Stored(stored)
	}
	if err != nil {
		t.Fatal(err)
	}
	if again, err := claim.Trial.Replay(stored.Case); err != nil || again.Outcome.Status != check.StatusRefuted {
		t.Errorf("the stored counterexample replays as %+v, %v", again.Outcome, err)
	}
}

func FuzzParse(f *testing.F) {
	sample, _ := os.ReadFile("testdata/version1.yaml")
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data []byte) {
		claim, err := bounds.Parse("b.yaml", data)
		if err != nil {
			return
		}
		if _, err := bounds.Stored(check.Counterexample{Definition: claim.Trial.Info().Definition}); err != nil {
			t.Errorf("the definition %s does not read back: %v", claim.Trial.Info().Definition, err)
		}
	})
}

func FuzzReplay(f *testing.F) {
	sample, _ := os.ReadFile("testdata/version1.json")
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data []byte) {
		stored, err := check.ParseCounterexample("c.json", data)
		if err != nil {
			return
		}
		claim, err := bounds.Stored(stored)
		if err != nil {
			return
		}
		if again, err := claim.Trial.Replay(stored.Case); err == nil && again.Describe() == "" {
			t.Error("a valid case has no description")
		}
	})
}
