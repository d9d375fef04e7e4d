package ci_test

import (
	"context"
	"encoding/json/jsontext"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ci"
	"github.com/mfcheck/mfcheck/ref/exact/exactcmp"
)

func TestAnyNumberOfJobsGivesTheResultOfOneUnitAfterAnother(t *testing.T) {
	for _, jobs := range []int{1, 2, 8} {
		result := runCampaign(t.Context(), t, ci.Campaign{Claims: newMixedClaims(nil), Seed: 5, Cases: 2000, Jobs: jobs})
		for i, claim := range newMixedClaims(nil) {
			expected := check.NewResult(claim)
			for index := range (check.Settings{Cases: 2000}).CasesOf(claim) {
				expected.Add(check.RunUnit(claim, 5, index))
			}
			if diff := cmp.Diff(*expected, result.Claims[i].Result, exactcmp.Exact()); diff != "" {
				t.Errorf("%d jobs, %s: %s", jobs, claim.Name, diff)
			}
		}
	}
}

func TestCounts(t *testing.T) {
	claims := runCampaign(t.Context(), t, ci.Campaign{Claims: newMixedClaims(nil)}).Claims
	if c := claims[0]; c.Verdict != check.Holds || c.Cases != 400 || min(c.Unsettled(), c.Undefined, c.Unmet, c.Warnings, c.Decided-c.Informative) < 5 {
		t.Errorf("the true claim: %+v", c.Result)
	}
	if c := claims[1]; c.Verdict != check.Refuted || c.Cases != 172 || c.Refutation.Index != 171 {
		t.Errorf("the claim that unit 171 refutes: %+v", c.Result)
	}
	if c := claims[3]; c.Verdict != check.Undecided || c.Cases != 400 || c.Decided < 300 || len(c.Panics) != 10 || c.Panics[0].Index != 3 {
		t.Errorf("the claim that panics: %+v", c.Result)
	}
}

func TestWorkersCrossFromOneClaimToTheNext(t *testing.T) {
	var started sync.WaitGroup
	started.Add(2)
	meet := toy{bound: 1000, info: check.Info{Exhaustive: 1}, before: func(int) { started.Done(); started.Wait() }}
	// Neither claim's only unit can end before the other's has begun.
	result := runCampaign(t.Context(), t, ci.Campaign{Claims: []check.Claim{newClaim("a", meet), newClaim("b", meet)}, Jobs: 2})
	if result.Claims[0].Cases != 1 || result.Claims[1].Cases != 1 {
		t.Error(formatResult(t, result))
	}
}

// A saved state that had a gap could not be resumed, and could hide an earlier refutation.
func TestUnitsAfterARunningOneDoNotCount(t *testing.T) {
	const blockedIndex = 7
	ctx, cancel := context.WithCancel(t.Context())
	claim := newClaim("toy", toy{bound: 1000, before: func(index int) {
		switch index {
		case blockedIndex:
			<-t.Context().Done()
		case 100:
			cancel()
		}
	}})
	if c := runCampaign(ctx, t, ci.Campaign{Claims: []check.Claim{claim}, Jobs: 2}).Claims[0]; c.Cases != blockedIndex {
		t.Errorf("%d cases count, expected %d", c.Cases, blockedIndex)
	}
}

// runInterrupted runs a campaign until the given number of units have started.
func runInterrupted(t *testing.T, c ci.Campaign, claims func(before func(int)) []check.Claim, units int) *ci.Result {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var started atomic.Int64
	c.Claims = claims(func(int) {
		if started.Add(1) == int64(units) {
			cancel()
		}
	})
	return runCampaign(ctx, t, c)
}

const never = -1

func newTrueClaims(before func(int)) []check.Claim { return newMixedClaims(before)[:1] }

func TestAnInterruptedRunGoesOnWhereItStopped(t *testing.T) {
	c := ci.Campaign{Claims: newMixedClaims(nil), Out: t.TempDir(), Resume: ci.ResumeInterrupted, Cases: 1000, Jobs: 1}
	expected := formatResult(t, runCampaign(t.Context(), t, c))
	// No run is given enough units to end by itself.
	result := runInterrupted(t, c, newMixedClaims, 300)
	for runs := 1; result.Incomplete != ""; runs++ {
		if runs > 30 {
			t.Fatal("the run does not get further")
		}
		result = runInterrupted(t, c, newMixedClaims, 600)
	}
	if diff := cmp.Diff(expected, formatResult(t, result)); diff != "" {
		t.Error(diff)
	}
	if left, _ := filepath.Glob(filepath.Join(c.Out, "shards", "*")); left != nil {
		t.Errorf("a run that ended left %v", left)
	}
}

func TestAnInterruptedRunNeverHolds(t *testing.T) {
	for _, c := range []ci.Campaign{{Cases: 100_000}, {Time: time.Hour}, {Time: time.Hour, Shard: ci.Shard{Count: 2}}} {
		c.Jobs = 1 // a second worker could do all the units while the first is held up, and none would count
		result := runInterrupted(t, c, newTrueClaims, 5000)
		if actual := result.Claims[0]; actual.Verdict != check.Undecided || actual.Cases < 400 || result.ExitStatus() != check.ExitInconclusive {
			t.Errorf("%s after %d cases, exit status %d", actual.Verdict, actual.Cases, result.ExitStatus())
		}
	}
}

func TestOnlyTheSameRunIsResumed(t *testing.T) {
	base := ci.Campaign{Resume: ci.ResumeAlways, Cases: 50, Jobs: 1}
	info := func(info check.Info) func(*ci.Campaign, *check.Claim) {
		return func(_ *ci.Campaign, c *check.Claim) { t := c.Trial.(toy); t.info = info; c.Trial = t }
	}
	for name, test := range map[string]struct {
		change func(*ci.Campaign, *check.Claim)
		units  int
	}{
		"nothing":    {func(*ci.Campaign, *check.Claim) {}, 0},
		"jobs":       {func(c *ci.Campaign, _ *check.Claim) { c.Jobs = 3 }, 0},
		"seed":       {func(c *ci.Campaign, _ *check.Claim) { c.Seed = 1 }, 50},
		"cases":      {func(c *ci.Campaign, _ *check.Claim) { c.Cases = 60 }, 60},
		"shard":      {func(c *ci.Campaign, _ *check.Claim) { c.Shard = ci.Shard{Count: 2} }, 25},
		"program":    {func(c *ci.Campaign, _ *check.Claim) { c.Program = []string{"solver"} }, 50},
		"no resume":  {func(c *ci.Campaign, _ *check.Claim) { c.Resume = ci.ResumeNever }, 50},
		"not ended":  {func(c *ci.Campaign, _ *check.Claim) { c.Resume = ci.ResumeInterrupted }, 50},
		"statement":  {func(_ *ci.Campaign, c *check.Claim) { c.Statement += "!" }, 50},
		"definition": {info(check.Info{Definition: jsontext.Value(`"edited"`)}), 50},
		"model":      {info(check.Info{Inputs: "edited"}), 50},
		"build":      {func(c *ci.Campaign, _ *check.Claim) { editShard(t, c.Out, `"executable":"`, `"executable":"0`) }, 50},
		"damage":     {func(c *ci.Campaign, _ *check.Claim) { editShard(t, c.Out, `"from":0`, `"from":1`) }, 50},
	} {
		c := base
		c.Out = t.TempDir()
		runInterrupted(t, c, newTrueClaims, never)
		units := 0
		c.Claims = newTrueClaims(func(int) { units++ })
		test.change(&c, &c.Claims[0])
		if runCampaign(t.Context(), t, c); units != test.units {
			t.Errorf("after a change of %s, %d units were done, expected %d", name, units, test.units)
		}
	}
}

func editShard(t *testing.T, out, old, replacement string) {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join(out, "shards", "*.json"))
	data, err := os.ReadFile(names[0])
	if err != nil || !strings.Contains(string(data), old) {
		t.Fatalf("no %s in %s: %v", old, names[0], err)
	}
	if err := os.WriteFile(names[0], []byte(strings.Replace(string(data), old, replacement, 1)), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestTimeThatRunsOutTooSoonGivesNoVerdict(t *testing.T) {
	const limit = 100 * time.Millisecond
	slow := newClaim("slow", toy{bound: 1000, before: func(index int) {
		if index == 100 {
			time.Sleep(limit)
		}
	}})
	for _, cases := range []int{0, 1000} {
		result := runCampaign(t.Context(), t, ci.Campaign{Claims: []check.Claim{slow}, Time: limit, Cases: cases, Jobs: 1})
		if c := result.Claims[0]; c.Verdict != check.Undecided || !strings.Contains(c.Reason, "the time ran out") || result.ExitStatus() != check.ExitInconclusive {
			t.Errorf("%s after %d cases: %s", c.Verdict, c.Cases, c.Reason)
		}
	}
}

func TestTimeAloneSearchesOnWithEveryClaim(t *testing.T) {
	claims := []check.Claim{newClaim("a", toy{bound: 1000}), newClaim("b", toy{bound: 1000, refutes: []int{3000}}), newClaim("c", toy{bound: 1000})}
	result := runInterrupted(t, ci.Campaign{Time: time.Hour, Jobs: 1}, func(before func(int)) []check.Claim {
		var least atomic.Int64
		for i := range claims {
			trial := claims[i].Trial.(toy)
			trial.before = func(index int) {
				if index == 2*check.DefaultCases && least.Add(1) == 3 || index > 2_000_000 {
					before(index)
				}
			}
			claims[i].Trial = trial
		}
		return claims
	}, 1)
	for _, c := range result.Claims {
		if c.Cases < check.DefaultCases || c.Cases > 1_000_000 {
			t.Errorf("%s got %d cases", c.Name, c.Cases)
		}
	}
}

func TestRunsInOneDirectoryKeepEachOthersCounterexamples(t *testing.T) {
	out := t.TempDir()
	results := make([]*ci.Result, 6)
	var runs sync.WaitGroup
	for i := range results {
		runs.Go(func() {
			var err error
			c := ci.Campaign{Claims: []check.Claim{newClaim("../a <b>", toy{bound: 500 + i/2})}, Out: out, Resume: ci.ResumeAlways}
			if results[i], err = c.Run(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	for _, result := range results {
		c := result.Claims[0]
		saved, err := check.ReadCounterexample(c.Counterexample)
		if err != nil || saved.Statement != c.Statement || filepath.Dir(c.Counterexample) != out {
			t.Errorf("%s holds %q, expected %q; error %v", c.Counterexample, saved.Statement, c.Statement, err)
		}
	}
}

func TestARefutationOutlivesADirectoryThatCannotBeWritten(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	result, err := ci.Campaign{Claims: newMixedClaims(nil), Out: file, Resume: ci.ResumeInterrupted}.Run(t.Context())
	if err == nil || result == nil || result.ExitStatus() != check.ExitRefuted {
		t.Errorf("result %v, error %v", result, err)
	}
}

func TestAnInterruptDoesNotWaitForACaseInProgress(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	blocked := newClaim("toy/blocked", toy{before: func(int) {
		cancel()
		<-t.Context().Done()
	}})
	if result := runCampaign(ctx, t, ci.Campaign{Claims: []check.Claim{blocked}}); result.ExitStatus() != check.ExitInconclusive {
		t.Error(formatResult(t, result))
	}
}

func TestAddRefutationSavesAnotherRow(t *testing.T) {
	out := t.TempDir()
	result := runCampaign(t.Context(), t, ci.Campaign{Claims: []check.Claim{newClaim("toy/false", toy{})}, Out: out})
	if err := result.AddRefutation(0, check.Unit{Attempt: toy{}.decide(5000)}.Witness(), out); err != nil {
		t.Fatal(err)
	}
	saved, err := check.ReadCounterexample(result.Claims[1].Counterexample)
	if err != nil || string(saved.Case) != "5000" || result.Claims[0].Counterexample == result.Claims[1].Counterexample {
		t.Errorf("saved %+v, error %v", saved, err)
	}
}
