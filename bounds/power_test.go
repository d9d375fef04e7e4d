package bounds_test

import (
	"encoding/json/jsontext"
	"math"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files/jsonfile"
)

func TestFalseBoundsOfOrdinaryKindsAreRefuted(t *testing.T) {
	text, err := os.ReadFile("testdata/false.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		t.Run(strings.TrimSpace(line), func(t *testing.T) {
			t.Parallel()
			// Units leaves a refutation unshrunk, which saves most of the time.
			for unit := range check.Units(t.Context(), parse(t, line), check.Settings{Jobs: 1}, 0, 1) {
				if unit.Outcome.Status == check.StatusRefuted {
					return
				}
			}
			t.Error("no case refutes it")
		})
	}
}

func TestTheVerdictSaysWhatWasSearched(t *testing.T) {
	for _, c := range []struct {
		claim                 string
		verdict               check.Verdict
		scope, caveat, reason string
	}{
		{claim: "claim: M <= sqrt(states/N)", verdict: check.Holds, scope: "N 1..500;"},
		{claim: "claim: M <= 1", verdict: check.Holds, scope: "..8;"}, // the ratio converges
		{claim: "claim: M <= 100/N", verdict: check.Holds, caveat: "at N "},
		{claim: "claim: M <= 2/sqrt(N)", verdict: check.Holds, caveat: "at states "},
		{claim: "{claim: M <= 100/N, over: {N: 1..500, states: 2}}", verdict: check.Holds, scope: "states 2;"},
		{claim: "{claim: value_gap <= 1e6*lambda_c, assume: lambda_T == 0, over: {models: mdp}}", verdict: check.Holds, caveat: "at beta "},
		{claim: "{claim: M <= 1, assume: N >= 1000}", verdict: check.Undecided, reason: "the limit of 500"},
		{claim: "claim: M*max(0, N - 600) <= 1/N", verdict: check.Undecided, reason: "the left side is not positive"},
		{claim: "claim: M*if(N > 600, 1, 0) <= 1/N", verdict: check.Undecided, reason: "the left side is not positive"},
		{claim: "{claim: 'policy_gap <= lambda_c/(1 - beta) + beta*crange*lambda_T/(1 - beta)^2', over: {models: mdp}}",
			verdict: check.Holds, scope: "policies that ignore mu"},
	} {
		t.Run(c.claim, func(t *testing.T) {
			r := check.Run(t.Context(), parse(t, c.claim), check.Settings{Cases: 48})
			if r.Verdict != c.verdict || !strings.Contains(r.Scope, c.scope) || !strings.Contains(r.Reason, c.reason) ||
				!strings.Contains(r.Caveat, c.caveat) || (r.Caveat == "") != (c.caveat == "") {
				t.Errorf("it is %s (%s), with the scope %q and the caveat %q", r.Verdict, r.Reason, r.Scope, r.Caveat)
			}
		})
	}
}

func TestALargeTeamNeedsLittleMemory(t *testing.T) {
	const maxBytes = 300 << 20
	claim := parse(t, "{claim: population_gap <= G, over: {N: 500}}")
	var before, after runtime.MemStats
	for index := range 4 {
		runtime.ReadMemStats(&before)
		unit := check.RunUnit(claim, 0, index)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > maxBytes || unit.Outcome.Status != check.StatusHolds {
			t.Errorf("unit %d is %s, and allocated %d bytes", index, unit.Outcome.Status, allocated)
		}
	}
}

func TestMaximizeFindsKnownConstants(t *testing.T) {
	for _, c := range []struct {
		claim, name string
		values      []string
		expected    []float64
	}{
		{"claim: loss_open <= D + eps", "states", []string{"1", "6"}, []float64{2, 2}},
		{"{claim: value_gap <= lambda_c, assume: lambda_T == 0}", "beta", []string{"0.5", "0.99"}, []float64{2, 100}},
		{"{claim: loss_open_n <= 2*D + 2*G + eps, assume: lambda_T == 0}", "beta", []string{"0.95"}, []float64{1}}, // on one state only
		{"{claim: drift <= lambda_T, over: {horizon: 1, models: mdp}}", "horizon", []string{"3", "30"}, []float64{3, 30}},
	} {
		var start jsontext.Value
		for i, value := range c.values {
			fixed, _, err := parse(t, c.claim).Trial.(check.Maximizer).Fix(c.name, value)
			if err != nil {
				t.Fatal(err)
			}
			unitCount, best, previous := 8, 0.0, start
			if i > 0 {
				unitCount = 1 // the neighbour's worst case must be enough
			}
			for index := range unitCount {
				attempt := fixed.Trial.(check.Maximizer).Maximize(uint64(index), index, previous)
				if ratio, _ := attempt.Outcome.Tightness(); ratio.Float() > best {
					best = ratio.Float()
					start, _ = jsonfile.Marshal(attempt.Case)
				}
			}
			if _, err := fixed.Trial.Replay(start); err != nil || math.Abs(best/c.expected[i]-1) > 1e-3 {
				t.Errorf("%s at %s = %s: the ratio is %v (%v), expected %v", c.claim, c.name, value, best, err, c.expected[i])
			}
		}
	}
}

func TestDroppingANecessaryAssumptionRefutes(t *testing.T) {
	trial := parse(t, "{claim: value_gap <= lambda_c/(1 - beta), assume: [states <= 3, lambda_T == 0]}").Trial.(check.Conditional)
	for index, expected := range []check.Verdict{check.Holds, check.Refuted} {
		claim, err := trial.Without(index)
		if err != nil {
			t.Fatal(err)
		}
		if got := check.Run(t.Context(), claim, check.Settings{Cases: 48}); got.Verdict != expected {
			t.Errorf("without %s it is %s (%s), expected %s", trial.Assumptions()[index], got.Verdict, got.Reason, expected)
		}
	}
}
