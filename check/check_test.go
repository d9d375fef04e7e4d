package check_test

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"iter"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref/exact"
)

func between(lo, hi int) exact.Interval { return exact.Interval{Lo: exact.Int(lo), Hi: exact.Int(hi)} }

func TestNoToleranceDecides(t *testing.T) {
	justAboveOne := exact.Point(exact.One.Add(exact.Int(10).Pow(-300)))
	for _, c := range []struct {
		left, right exact.Interval
		expected    check.Status
	}{
		{between(0, 1), between(1, 2), check.StatusHolds},
		{between(1, 1), between(1, 1), check.StatusHolds},
		{between(0, 2), between(1, 3), check.StatusUndecided},
		{between(1, 2), between(0, 1), check.StatusUndecided},
		{justAboveOne, between(0, 1), check.StatusRefuted},
	} {
		if got := check.AtMost(c.left, c.right).Status; got != c.expected {
			t.Errorf("%v <= %v is %s, expected %s", c.left, c.right, got, c.expected)
		}
	}
}

func TestAllKeepsTheWorstPart(t *testing.T) {
	loose, tight := check.AtMost(between(1, 1), between(9, 9)), check.AtMost(between(2, 2), between(3, 3))
	open, broken := check.AtMost(between(0, 2), between(1, 1)), check.True(false, "no")
	if ratio, _ := check.All(loose, tight, loose).Tightness(); ratio.String() != "2/3" {
		t.Errorf("the tightness is %v, expected 2/3", ratio)
	}
	if a, b := check.All(loose, open, tight).Status, check.All(open, broken, tight).Status; a != check.StatusUndecided || b != check.StatusRefuted {
		t.Errorf("got %s and %s", a, b)
	}
}

// smallSum claims that positive numbers sum to at most 5. Its least counterexample is [6].
var smallSum = check.Property[[]exact.Q]{
	Generate: rapid.SliceOfN(rapid.Map(generators.Number(), func(q exact.Q) exact.Q { return q.Abs().Add(exact.Int(7)) }), 2, 5),
	Validate: func(terms []exact.Q) error {
		if len(terms) == 0 {
			return errors.New("no terms")
		}
		return nil
	},
	Check: func(terms []exact.Q) check.Outcome { return check.AtMost(exact.Point(exact.Sum(terms)), between(5, 5)) },
	Shrink: func(terms []exact.Q) iter.Seq[[]exact.Q] {
		lower := func(q exact.Q) iter.Seq[exact.Q] {
			return func(yield func(exact.Q) bool) { _ = q.Sign() > 0 && yield(q.Sub(exact.Half).Floor()) }
		}
		shorter := func(yield func([]exact.Q) bool) { yield(terms[1:]) }
		return generators.Edits(shorter, generators.ShrinkItems(terms, lower))
	},
}

func TestARefutationIsShrunkToTheKnownMinimum(t *testing.T) {
	for seed := range uint64(20) {
		result := check.Run(t.Context(), check.Claim{Name: "sum", Trial: smallSum}, check.Settings{Seed: seed})
		if result.Verdict != check.Refuted || string(result.Refutation.Case) != `["6"]` {
			t.Fatalf("seed %d: %s by %v", seed, result.Verdict, result.Refutation)
		}
	}
	if _, err := smallSum.Replay(jsontext.Value("[]")); err == nil {
		t.Error("an invalid case replays")
	}
}

func TestMinimiseInPassesEndsWhereNoEditFails(t *testing.T) {
	decrement := func(indices ...int) func([3]int) iter.Seq[[3]int] {
		return func(c [3]int) iter.Seq[[3]int] {
			var candidates [][3]int
			for _, i := range indices {
				candidate := c
				candidate[i]--
				candidates = append(candidates, candidate)
			}
			return slices.Values(candidates)
		}
	}
	// An entry can fall only after the next one has.
	isSorted := func(c [3]int) bool { return c[0] >= c[1] && c[1] >= c[2] && c[2] >= 0 }
	for _, passes := range [][]func([3]int) iter.Seq[[3]int]{{decrement(0, 1, 2)}, {decrement(0, 1), decrement(2)}, {decrement(0), decrement(1), decrement(2)}} {
		for budget, expected := range map[int][3]int{0: {5, 5, 5}, 3: {5, 5, 4}, 100: {}} {
			if actual := check.MinimiseInPasses([3]int{5, 5, 5}, passes, budget, isSorted); actual != expected {
				t.Errorf("%d passes, budget %d: %v, expected %v", len(passes), budget, actual, expected)
			}
		}
	}
}

// Results are repeatable only while rapid draws the same case from a seed.
func TestASeedGivesAKnownCase(t *testing.T) {
	if got := check.Draw(generators.Law(3), 1<<40); fmt.Sprint(got) != "[1/4 1/2 1/4]" {
		t.Errorf("got %v", got)
	}
}
