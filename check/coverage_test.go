package check_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/check"
)

func newResult() *check.Result {
	return check.NewResult(check.Claim{Trial: check.Property[int]{Scope: "no noise"}})
}

// newUnit returns a unit of size index + 1. That with index 7 is undecided, and reports a size that must not count.
func newUnit(index int) check.Unit {
	unit := check.Unit{Index: index, Outcome: check.True(true, "")}
	unit.Coverage.AddValue("size", float64(index+1))
	if index%10 == 0 {
		unit.Coverage.AddFeature("a kink")
		unit.Coverage.AddGrowth("size", check.Growth{Previous: 15, PreviousRatio: 0.1, Limit: 30, Ratio: 0.5 - float64(index)/100})
	}
	if index == 7 {
		unit.Outcome = check.Outcome{Status: check.StatusUndecided}
		unit.Coverage.AddValue("size", 1000)
	}
	return unit
}

func TestScopeAndCaveatAreTheSameForEverySplit(t *testing.T) {
	const unitCount = 30
	for split := range unitCount {
		result, later := newResult(), check.Tally{}
		for index := range unitCount {
			if index < split {
				result.Add(newUnit(index))
			} else {
				later.Add(newUnit(index))
			}
		}
		var stored check.Tally
		if data, err := json.Marshal(later); err != nil || json.Unmarshal(data, &stored) != nil {
			t.Fatalf("the tally does not survive JSON: %v", err)
		}
		result.Join(stored)
		if diff := cmp.Diff("size 1..30; decided cases: 3 with a kink; no noise", result.Scope); diff != "" {
			t.Fatalf("split %d: %s", split, diff)
		}
		if result.Verdict != check.Holds || !strings.HasSuffix(result.Caveat, "about 0.1 at size 15 and 0.5 at 30") {
			t.Fatalf("split %d: %s with the caveat %q", split, result.Verdict, result.Caveat)
		}
	}
}

func TestTightnessIgnoresUninformativeCases(t *testing.T) {
	result := newResult()
	result.Add(check.Unit{Outcome: check.AtMost(between(1, 1), between(2, 2))})
	result.Add(check.Unit{Outcome: check.AtMost(between(9, 9), between(10, 10)).InformativeIf(false)})
	if *result.Tightness != 0.5 {
		t.Errorf("the tightness is %v, expected 0.5", *result.Tightness)
	}
}

func TestAMostlyUndefinedClaimIsUndecided(t *testing.T) {
	for undefinedCount, expected := range map[int]check.Verdict{30: check.Holds, 31: check.Undecided} {
		result := newResult()
		result.Join(check.Tally{Cases: 30 + undefinedCount, Decided: 30, Informative: 30, Undefined: undefinedCount})
		if result.Verdict != expected {
			t.Errorf("with %d undefined cases the verdict is %s, expected %s", undefinedCount, result.Verdict, expected)
		}
	}
}

func TestAGeneratorPanicBlocksHolds(t *testing.T) {
	digits := rapid.IntRange(0, 9)
	for expected, generator := range map[check.Verdict]*rapid.Generator[int]{
		check.Undecided: rapid.Map(digits, func(n int) int { return 100 / n }),
		check.Holds:     digits.Filter(func(n int) bool { return n == 5 }),
	} {
		trial := check.Property[int]{Generate: generator, Validate: func(int) error { return nil }, Check: func(int) check.Outcome { return check.True(true, "") }}
		result := check.Run(t.Context(), check.Claim{Trial: trial}, check.Settings{Cases: 100})
		if result.Verdict != expected || expected == check.Undecided && !strings.Contains(result.Reason, "divide by zero") {
			t.Errorf("the verdict is %s (%s), expected %s", result.Verdict, result.Reason, expected)
		}
	}
}

func TestASuspectCaseBlocksHolds(t *testing.T) {
	result := newResult()
	result.Join(check.Tally{Cases: 31, Decided: 30, Informative: 30, Suspect: "case 3 seems to refute it"})
	if result.Verdict != check.Undecided || result.Reason != "case 3 seems to refute it" {
		t.Errorf("the verdict is %s (%s), expected undecided", result.Verdict, result.Reason)
	}
}
