package fuzz_test

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/fuzz"
)

// runClaim checks one operation of a Go value.
func runClaim(t testing.TB, implementation any, options fuzz.Options) *check.Result {
	t.Helper()
	claims, err := fuzz.Claims(implementation, options)
	if err != nil {
		t.Fatal(err)
	}
	return check.Run(t.Context(), claims[0], check.Settings{Seed: options.Seed, Cases: options.Cases, Jobs: 1})
}

// MFCHECK_CASES=100000 makes this a thorough search for false alarms.
func TestACorrectFloatProgramPasses(t *testing.T) {
	options := floatOptions()
	options.Cases = 40
	options.Test(t, floatSolver{})
}

func FuzzACorrectFloatProgram(f *testing.F) { floatOptions().Fuzz(f, floatSolver{}) }

func TestEveryFaultIsFoundShrunkAndReplayed(t *testing.T) {
	for _, fault := range faults {
		t.Run(fault.op+"/"+fault.name, func(t *testing.T) {
			result := runClaim(t, floatSolver{fault.name}, floatOptions(fault.op))
			if result.Verdict != check.Refuted {
				t.Fatalf("the verdict is %s after %d cases", result.Verdict, result.Cases)
			}
			t.Logf("found at case %d\n%s", result.Refutation.Index, result.Refutation)
			var stored struct{ Request jsontext.Value }
			if err := json.Unmarshal(result.Refutation.Case, &stored, json.MatchCaseInsensitiveNames(true)); err != nil {
				t.Fatal(err)
			}
			if numbers := strings.Count(string(stored.Request), ",") - 1; numbers > 60 || len(result.Refutation.Text) > 900 {
				t.Errorf("the shrunk request has %d numbers in %d bytes", numbers, len(result.Refutation.Text))
			}
			claim, _ := fuzz.Stored(check.Counterexample{Claim: result.Name})
			if again, err := claim.Trial.Replay(result.Refutation.Case); err != nil || again.Outcome.Status != check.StatusRefuted || !strings.HasPrefix(result.Refutation.Outcome.Note, again.Outcome.Note) {
				t.Errorf("the replay gives %+v, %v", again.Outcome, err)
			}
		})
	}
}
