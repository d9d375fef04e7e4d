package fuzz_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/fuzz"
)

// requireVerdict also requires the text in the note of a refutation.
func requireVerdict(t *testing.T, result *check.Result, expected check.Verdict, text string) {
	t.Helper()
	if result.Verdict != expected || expected == check.Refuted && !strings.Contains(result.Refutation.Outcome.Note, text) {
		t.Fatalf("%s is %s, expected %s with %q: %s\n%v", result.Name, result.Verdict, expected, text, result.Reason, result.Refutation)
	}
}

// singleFlow computes the flow in float32, and multiplies it by its own value.
type singleFlow float32

func (factor singleFlow) Flow(kernel fuzz.Kernel, mu []float64, rule [][]float64) ([]float64, error) {
	next := make([]float64, len(mu))
	for y := range next {
		var sum float32
		for x := range mu {
			for u := range rule[x] {
				for z := range mu {
					sum += float32(mu[x]) * float32(rule[x][u]) * float32(mu[z]) * float32(kernel[x][u][z][y])
				}
			}
		}
		next[y] = float64(sum * float32(factor))
	}
	return next, nil
}

func TestFloat32PassesOnlyWithItsPrecision(t *testing.T) {
	requireVerdict(t, runClaim(t, singleFlow(1), fuzz.Options{}), check.Refuted, "--precision float32")
	requireVerdict(t, runClaim(t, singleFlow(1), fuzz.Options{Precision: fuzz.Float32}), check.Holds, "")
	result := runClaim(t, singleFlow(1.0001), fuzz.Options{Precision: fuzz.Float32})
	requireVerdict(t, result, check.Refuted, "wrong answer")
	requireReplay(t, check.NewCounterexample(check.Claim{Name: result.Name, Trial: check.Property[int]{}}, 0, result.Refutation))
}

func requireReplay(t *testing.T, saved check.Counterexample) {
	t.Helper()
	claim, err := fuzz.Stored(saved)
	if err != nil || !fuzz.IsStored(saved) {
		t.Fatalf("the counterexample is not recognised: %v", err)
	}
	if again, err := claim.Trial.Replay(saved.Case); err != nil || again.Outcome.Status != check.StatusRefuted {
		t.Errorf("the replay gives %+v, %v", again.Outcome, err)
	}
}

// editedMDP changes the value that a correct solver returns.
type editedMDP func(value []float64, discount float64) error

func (edit editedMDP) MDPValue(cost [][]float64, kernel [][][]float64, discount float64) ([]float64, error) {
	value, _ := floatSolver{}.MDPValue(cost, kernel, discount)
	return value, edit(value, discount)
}

func TestAnExcludedDiscountPassesOnlyWithItsAssumption(t *testing.T) {
	rejectZero := func(_ []float64, discount float64) error {
		if discount == 0 {
			return errors.New("the discount must be positive")
		}
		return nil
	}
	options := fuzz.Options{Assume: []string{"discount > 0"}, Cases: 300}
	requireVerdict(t, runClaim(t, editedMDP(rejectZero), fuzz.Options{}), check.Refuted, `--assume "discount > 0"`)
	requireVerdict(t, runClaim(t, editedMDP(rejectZero), options), check.Holds, "")
	// Shrinking must not leave the domain, where this program has another failure.
	result := runClaim(t, editedMDP(func([]float64, float64) error { return errors.New("always") }), options)
	if requireVerdict(t, result, check.Refuted, "always"); strings.Contains(result.Refutation.String(), "--assume") || strings.Contains(result.Refutation.Text, `"discount": 0}`) {
		t.Errorf("the refutation is %v", result.Refutation)
	}
}

func TestAssumptionsThatAreSeldomDrawnAreConstructed(t *testing.T) {
	for assumption, isMet := range map[string]func(discount float64) bool{
		"discount == 0.37":          func(discount float64) bool { return discount == 0.37 },
		"0.301 <= discount < 0.302": func(discount float64) bool { return 0.301 <= discount && discount < 0.302 },
	} {
		solver := editedMDP(func(_ []float64, discount float64) error {
			if !isMet(discount) {
				t.Errorf("%s: the discount is %v", assumption, discount)
			}
			return nil
		})
		if result := runClaim(t, solver, fuzz.Options{Assume: []string{assumption}, Cases: 40}); result.Verdict != check.Holds || result.Decided != 40 {
			t.Errorf("%s: %+v", assumption, result)
		}
	}
	solver := editedMDP(func([]float64, float64) error { return nil })
	requireVerdict(t, runClaim(t, solver, fuzz.Options{Assume: []string{"discount > 2"}, Cases: 20}), check.Undecided, "")
}

func TestAnIterativeSolverPassesOnlyAsApproximate(t *testing.T) {
	addError := func(size float64) editedMDP {
		return func(value []float64, _ float64) error { value[0] += size; return nil }
	}
	options := fuzz.Options{Approximate: 1e-3, Cases: 300}
	requireVerdict(t, runClaim(t, addError(5e-4), fuzz.Options{}), check.Refuted, "--approximate")
	requireVerdict(t, runClaim(t, addError(5e-4), options), check.Holds, "")
	requireVerdict(t, runClaim(t, addError(5e-2), options), check.Refuted, "wrong answer")
}

func TestOtherFailuresAreEachReportedOnce(t *testing.T) {
	claims, _ := fuzz.Claims(editedMDP(func(value []float64, _ float64) error {
		switch len(value) {
		case 1, 2:
			return fmt.Errorf("only %d states: %v", len(value), value)
		case 3:
			return errors.New("singular matrix")
		case 4:
			panic("index out of range")
		}
		value[0] = math.Abs(value[0]) + 1
		return nil
	}), fuzz.Options{})
	var previous []string
	for _, jobs := range []int{1, 3} {
		settings := check.Settings{Cases: 200, Jobs: jobs}
		first := check.Run(t.Context(), claims[0], settings).Refutation
		others, isComplete := fuzz.FindOtherFailures(t.Context(), claims[0], first, settings)
		var notes []string
		for _, witness := range append(others, first) {
			notes = append(notes, witness.Outcome.Note)
		}
		for _, text := range []string{"only 1 states", "singular matrix", "panic: index", "wrong answer"} {
			if !slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, text) }) {
				t.Errorf("no failure has %q", text)
			}
		}
		if len(notes) != 4 || !isComplete || previous != nil && !slices.Equal(previous, notes) {
			t.Errorf("with %d jobs the failures are %q", jobs, notes)
		}
		previous = notes
	}
}

// narrowFit ignores the columns after the 64th.
type narrowFit struct{}

func (narrowFit) LeastSquares(a [][]float64, b []float64) ([]float64, error) {
	theta, err := floatSolver{}.LeastSquares(a, b)
	clear(theta[min(64, len(theta)):])
	return theta, err
}

func TestFitsOfManyColumnsAreVerifiedByTheirResidual(t *testing.T) {
	claims, _ := fuzz.Claims(narrowFit{}, fuzz.Options{})
	for unit := range check.Units(t.Context(), claims[0], check.Settings{Jobs: 1}, 0, 1) {
		if unit.Outcome.Status == check.StatusRefuted && strings.Contains(unit.Outcome.Note, "the residual") {
			return
		}
	}
	t.Error("no case refutes it")
}
