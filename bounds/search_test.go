package bounds_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/bounds"
	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/check/checktest"
	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

func eachFile(t *testing.T, pattern string, test func(*testing.T, check.Claim)) {
	paths, _ := filepath.Glob("../examples/claims/" + pattern)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, path := range paths {
		claim, err := bounds.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(claim.Name, func(t *testing.T) {
			t.Parallel()
			test(t, claim)
		})
	}
}

func parse(t *testing.T, text string, own ...bounds.Quantity) check.Claim {
	claim, err := bounds.Parse("bound.yaml", []byte(text), own...)
	if err != nil {
		t.Fatal(err)
	}
	return claim
}

// refute requires a counterexample that replays from its own file, and returns it.
func refute(t *testing.T, claim check.Claim, own ...bounds.Quantity) (c bounds.Case) {
	t.Helper()
	claim.ExpectRefuted = true
	witness := checktest.Test(t, claim, check.Settings{}).Refutation
	if witness == nil {
		t.FailNow()
	}
	stored, err := bounds.Stored(check.NewCounterexample(claim, 0, witness), own...)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := stored.Trial.Replay(witness.Case); err != nil || again.Outcome.Status != check.StatusRefuted || json.Unmarshal(witness.Case, &c) != nil {
		t.Fatalf("the counterexample replays as %+v, %v", again.Outcome, err)
	}
	return c
}

func TestFalseBoundsAreRefutedBySmallModels(t *testing.T) {
	eachFile(t, "false/*.yaml", func(t *testing.T, claim check.Claim) {
		if c := refute(t, claim); len(c.True.States) > 3 || c.True.Discount.Bits() > 10 {
			t.Errorf("%d states and the discount %v are not small", len(c.True.States), c.True.Discount)
		}
	})
}

func TestTrueBoundsHold(t *testing.T) {
	eachFile(t, "true/*.yaml", func(t *testing.T, claim check.Claim) { checktest.Test(t, claim, check.Settings{Cases: 32}) })
}

func TestOtherPapers(t *testing.T) {
	eachFile(t, "papers/*.yaml", func(t *testing.T, claim check.Claim) { checktest.Test(t, claim, check.Settings{Cases: 64}) })
}

func TestAssumedEquationsAreConstructed(t *testing.T) {
	c := refute(t, parse(t, "over: {states: 3}\nassume: [Kf == 1/4, beta == 2/3, lambda_c == lambda_T, span == 2]\nclaim: value_gap <= D/2"))
	if kf := simplex.Kf(c.True, simplex.Quick); kf.String() != "1/4" || c.True.Discount.String() != "2/3" || len(c.True.States) != 3 {
		t.Errorf("Kf = %v, beta = %v, %d states", kf, c.True.Discount, len(c.True.States))
	}
}

func TestVerdicts(t *testing.T) {
	for text, expected := range map[string]check.Verdict{
		"assume: [delta > 1]\nclaim: value_gap <= 0":                        check.Undecided, // no model meets it
		"claim: value_gap <= 1/(Kf - Kf)":                                   check.Undecided, // never defined
		"over: {actions: 1}\nclaim: loss_open <= D":                         check.Undecided, // the left side is always 0
		"claim: loss_open <= (crange + 1)/(1 - beta)":                       check.Undecided, // needs no theorem
		"assume: [beta >= 0.9]\nclaim: loss_closed <= 2*D":                  check.Undecided, // false, by a plan that is not proven optimal
		"claim: value_gap - D <= 0":                                         check.Holds,
		"claim: value_gap - 0.9*D <= 0":                                     check.Refuted,
		"claim: D >= value_gap":                                             check.Holds,
		"claim: value_gap < D":                                              check.Refuted, // equality is attained
		"assume: [lambda_c == 0, lambda_T == 0]\nclaim: value_gap <= D":     check.Holds,
		"assume: [states >= 6]\nclaim: delta <= 1/2":                        check.Refuted,
		"over: {models: mdp}\nclaim: delta + Kf + Kc <= 1":                  check.Holds,
		"over: {horizon: 1}\nclaim: value_gap <= lambda_c":                  check.Holds,
		"over: {horizon: 2}\nclaim: value_gap <= lambda_c*(1 + beta)":       check.Refuted,
		"assume: [eps >= 1]\nclaim: loss_open <= 2*D":                       check.Refuted,
		"over: {models: mdp}\nclaim: loss_closed_n <= 2*D + eps/(1 - beta)": check.Holds,
	} {
		t.Run(text, func(t *testing.T) {
			if got := check.Run(t.Context(), parse(t, text), check.Settings{Cases: 40}); got.Verdict != expected {
				t.Errorf("it is %s (%s), expected %s\n%v", got.Verdict, got.Reason, expected, got.Refutation)
			}
		})
	}
}

// A verdict of holds needs 20 cases, so no run is too short to reach the counterexample.
func TestAClosedLoopBoundThatOnlyAJumpBreaksNeverHolds(t *testing.T) {
	for seed := range uint64(3) {
		result := check.Run(t.Context(), parse(t, "assume: [beta >= 0.9]\nclaim: loss_closed <= 2*D"), check.Settings{Seed: seed, Cases: 8})
		if result.Suspect == "" && result.Verdict != check.Refuted {
			t.Errorf("with seed %d, none of 8 cases breaks the bound", seed)
		}
	}
}

func TestTightnessSaysHowLooseAConstantIs(t *testing.T) {
	for text, expected := range map[string]float64{"claim: value_gap <= 4*D": 0.25, "claim: loss_open <= 4*D + eps": 0.5} {
		if got := *check.Run(t.Context(), parse(t, text), check.Settings{Cases: 64}).Tightness; got < 0.99*expected || got > 1.01*expected {
			t.Errorf("%q has tightness %v, expected %v", text, got, expected)
		}
	}
}

func TestEightCasesReachTheNTermOfALoss(t *testing.T) {
	const caseCount = 8
	for _, c := range []struct {
		restriction string
		minRatio    float64
	}{
		{"beta == 0.1", 0.49}, {"beta == 0.99", 0.49}, {"N == 1", 0.49}, {"N == 16", 0.45}, {"states == 4", 0.4},
	} {
		claim := parse(t, fmt.Sprintf("assume: [lambda_c == 0, lambda_T == 0, %s]\nclaim: loss_open_n <= 2*G + eps", c.restriction))
		maxRatio := 0.0
		for index := range caseCount {
			// A sweep also counts cases that are not informative.
			outcome := claim.Trial.(check.Maximizer).Maximize(uint64(index), index, nil).Outcome
			outcome.Informative = outcome.Decided()
			ratio, _ := outcome.Tightness()
			maxRatio = max(maxRatio, ratio.Float())
			if maxRatio >= c.minRatio {
				break
			}
		}
		if maxRatio < c.minRatio || maxRatio > 1 {
			t.Errorf("with %s the ratio is %v, expected %v to 1", c.restriction, maxRatio, c.minRatio)
		}
	}
}

func TestTheResultDependsOnNeitherJobsNorName(t *testing.T) {
	claim := parse(t, "claim: loss_open <= 2*D + eps")
	one := check.Run(t.Context(), claim, check.Settings{Cases: 24, Jobs: 1})
	claim.Name, one.Name = "another", "another"
	if diff := cmp.Diff(one, check.Run(t.Context(), claim, check.Settings{Cases: 24, Jobs: 5})); diff != "" {
		t.Error(diff)
	}
}

func TestFixedModelsStayFixed(t *testing.T) {
	taxi, _ := examples.Model("taxi")
	sis, _ := examples.Model("sis")
	fix := func(text string, fixed bounds.Fixed) check.Claim {
		claim, ok, err := bounds.Fix(parse(t, text), fixed)
		if !ok || err != nil {
			t.Fatal(ok, err)
		}
		return claim
	}
	learned := generators.Near(taxi, generators.Affine).Example(1)
	c := refute(t, fix("claim: value_gap <= D/1000", bounds.Fixed{True: taxi, Learned: learned}))
	if moved := simplex.KernelError(taxi, c.True, simplex.Quick).Add(simplex.CostError(learned, c.Learned, simplex.Quick)); !moved.IsZero() {
		t.Errorf("the models moved by %v", moved)
	}
	c = refute(t, fix("claim: delta <= 3/5", bounds.Fixed{True: taxi, Near: true}))
	if moved := simplex.KernelError(taxi, c.True, simplex.Quick); exact.Frac(1, 20).Less(moved.Lo) {
		t.Errorf("a near model moved by %v", moved)
	}
	if _, _, err := bounds.Fix(parse(t, "claim: delta <= 1"), bounds.Fixed{True: generators.Model(13, 1, generators.Constant).Example(1)}); err == nil {
		t.Error("a model past the limit is taken")
	}
	stored, _ := json.Marshal(&c)
	if _, err := fix("claim: delta <= 3/5", bounds.Fixed{True: taxi}).Trial.Replay(stored); err == nil {
		t.Error("a case of another model replays against the fixed one")
	}
	result := check.Run(t.Context(), fix("claim: value_slope <= L", bounds.Fixed{True: sis}), check.Settings{Cases: 4})
	if result.Verdict != check.Undecided || !strings.Contains(result.Reason, "beta*K < 1 fails: its sides are 1359/1000 and 1") {
		t.Errorf("sis is %s: %s", result.Verdict, result.Reason)
	}
}

func TestARefutationThatCannotBeStoredIsNotForgotten(t *testing.T) {
	taxi, _ := examples.Model("taxi")
	taxi.States = []string{"surge (city)", "calm"} // no model file can have this name
	claim, _, err := bounds.Fix(parse(t, "claim: value_slope <= 1"), bounds.Fixed{True: taxi})
	if err != nil {
		t.Fatal(err)
	}
	if result := check.Run(t.Context(), claim, check.Settings{Cases: 8}); result.Verdict != check.Undecided || !strings.Contains(result.Reason, "seems to refute") {
		t.Errorf("it is %s: %s", result.Verdict, result.Reason)
	}
}

func TestReplayTrustsNothing(t *testing.T) {
	claim := parse(t, "over: {states: 2}\nassume: [beta <= 1/2]\nclaim: loss_open <= lambda_c")
	const stored = `{"true": {"states": ["a", "b"], "actions": ["u", "v"], "discount": "1/2", "start": {"a": 1},
		"cost": {"a": {"u": 0, "v": 2}, "b": {"any": 0}}, "transition": {"a": {"any": {"a": 1}}, "b": {"any": {"b": 1}}}},
	"learned": {"states": ["a", "b"], "actions": ["u", "v"], "discount": "0.5", "start": {"a": 1},
		"cost": {"a": {"u": 1, "v": 1}, "b": {"any": 0}}, "transition": {"a": {"any": {"a": 1}}, "b": {"any": {"b": 1}}}},
	"plan": {"cycle": [[[0, 1], [1, 0]]]}}`
	for _, c := range []struct{ old, edited, expected string }{
		{"", "", "refuted"},
		{"[0, 1]", "[1, 0]", "holds"},
		{`"u": 1, "v": 1`, `"u": 0.99, "v": 1`, "unmet"}, // the plan is no longer optimal
		{"[0, 1]", "[-1, 2]", "no law"},
		{`"0.5"`, `"0.4"`, "not the true model's"},
		{`{"b": 1}`, `{"b": 2}`, "no probability"},
		{`"plan"`, `"note"`, "no plan"},
		{`"discount": "1/2"`, `"horizon": 2, "discount": "1/2"`, "horizon"},
	} {
		again, err := claim.Trial.Replay(bytes.Replace([]byte(stored), []byte(c.old), []byte(c.edited), 1))
		if got := fmt.Sprint(again.Outcome.Status, err); !strings.Contains(got, c.expected) {
			t.Errorf("with %s: got %s, expected %s", c.edited, got, c.expected)
		}
	}
}

// firstStep is what the first step of the plan costs in the true model beyond the learned one.
var firstStep = bounds.Quantity{
	Name: "first_step", Meaning: "the true cost minus the learned cost of a plan's first step",
	Needs: bounds.NeedsLearned | bounds.NeedsPlan,
	Measure: func(m *bounds.Measurement) (exact.Interval, error) {
		start, rule := m.True.Start, m.Plan.At(0)
		return exact.Point(m.True.StageCost(start, rule).Sub(m.Learned.StageCost(start, rule))), nil
	},
}

func TestAProgramsOwnQuantityIsSearchedShrunkAndReplayed(t *testing.T) {
	if c := refute(t, parse(t, "claim: first_step <= 0.999*lambda_c", firstStep), firstStep); len(c.True.States) != 1 {
		t.Errorf("%d states are left", len(c.True.States))
	}
}

func ExampleQuantity() {
	claim, err := bounds.New("first-step", bounds.Spec{Claim: "first_step <= lambda_c"}, firstStep)
	if err != nil {
		panic(err)
	}
	result := check.Run(context.Background(), claim, check.Settings{Cases: 32})
	fmt.Println(result.Verdict, *result.Tightness)
	// Output: holds 1
}
