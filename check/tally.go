package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Tally is the evidence of a range of units. Joining the tallies of several
// ranges, in order, gives the tally of the whole, wherever it was cut.
type Tally struct {
	Cases       int `json:"cases"`
	Decided     int `json:"decided"`
	Informative int `json:"informative"`
	Undefined   int `json:"undefined"`
	Unmet       int `json:"unmet"`
	Searched    int `json:"searched"`
	// Coverage is that of the decided cases.
	Coverage Coverage `json:"coverage,omitzero"`

	// Tightness is the largest proven left/right of an informative case, rounded down.
	// Where no right side is positive, Slack is the least proven right − left, rounded up.
	Tightness *float64 `json:"tightness"`
	Slack     *float64 `json:"slack,omitempty"`
	Tightest  *Witness `json:"tightest,omitempty"`
	// Refutation is the lowest-numbered refuting case. No unit counts after it.
	Refutation *Witness `json:"refutation,omitempty"`
	// Warnings counts the cases that hold with a warning, and Warning is the first.
	Warnings int      `json:"warnings,omitempty"`
	Warning  *Witness `json:"warning,omitempty"`

	// Suspect is the note of the first suspect case.
	Suspect string `json:"suspect,omitempty"`
	// Obstacle is the first note of a case that was not decided.
	Obstacle string `json:"obstacle,omitempty"`
	// UndefinedNote is the first note of an undefined case.
	UndefinedNote string `json:"undefined_note,omitempty"`
	// UninformativeNote is the first note of a decided case that was not informative.
	UninformativeNote string `json:"dullness,omitempty"`
	// Panics are the first ten.
	Panics []Panic `json:"panics,omitempty"`
}

const maxPanicsKept = 10

// Unsettled returns the number of cases whose enclosures overlapped, or that panicked.
func (t *Tally) Unsettled() int { return t.Cases - t.Decided - t.Undefined - t.Unmet }

// Add counts the next unit.
func (t *Tally) Add(unit Unit) {
	if t.Refutation != nil {
		return
	}
	outcome := unit.Outcome
	one := Tally{Cases: 1, Searched: unit.Searched}
	switch outcome.Status {
	case StatusHolds:
		one.Decided = 1
	case StatusRefuted:
		one.Decided, one.Refutation = 1, unit.Witness()
	case StatusUndefined:
		one.Undefined, one.UndefinedNote = 1, outcome.Note
	case StatusUnmet:
		one.Unmet = 1
	case StatusUndecided:
	}
	if outcome.Warning {
		one.Warnings = 1
		if t.Warning == nil {
			one.Warning = unit.Witness()
		}
	}
	switch {
	case unit.Panic != "":
		one.Panics = []Panic{{unit.Index, unit.Panic}}
	case outcome.Suspect:
		one.Suspect = fmt.Sprintf("case %d seems to refute it: %s", unit.Index, outcome.Note)
	case !outcome.Decided():
		one.Obstacle = outcome.Note
	default:
		one.Coverage = unit.Coverage
		if outcome.Informative {
			one.Informative = 1
		} else {
			one.UninformativeNote = outcome.Note
		}
		one.Tightest = one.Refutation
		if one.Tightest == nil && t.isBeatenBy(outcome) {
			unit.Shrunk = nil // shrinking could loosen it
			one.Tightest = unit.Witness()
		}
	}
	t.Join(one)
}

// Join counts a later range of units.
func (t *Tally) Join(later Tally) {
	if t.Refutation != nil {
		return
	}
	t.Cases += later.Cases
	t.Decided += later.Decided
	t.Informative += later.Informative
	t.Undefined += later.Undefined
	t.Unmet += later.Unmet
	t.Searched += later.Searched
	t.Warnings += later.Warnings
	t.Coverage = t.Coverage.Join(later.Coverage)
	t.UndefinedNote = cmp.Or(t.UndefinedNote, later.UndefinedNote)
	t.Refutation, t.Warning = later.Refutation, cmp.Or(t.Warning, later.Warning)
	t.UninformativeNote = cmp.Or(t.UninformativeNote, later.UninformativeNote)
	t.Suspect, t.Obstacle = cmp.Or(t.Suspect, later.Suspect), cmp.Or(t.Obstacle, later.Obstacle)
	panics := slices.Concat(t.Panics, later.Panics)
	t.Panics = panics[:min(len(panics), maxPanicsKept)]
	if later.Tightest == nil || !t.isBeatenBy(later.Tightest.Outcome) {
		return
	}
	t.Tightest, t.Tightness, t.Slack = later.Tightest, nil, nil
	if ratio, ok := t.Tightest.Outcome.Tightness(); ok {
		t.Tightness = new(roundDown(ratio))
	} else if slack, ok := t.Tightest.Outcome.Slack(); ok {
		t.Slack = new(0 - roundDown(slack.Neg()))
	}
}

func (t *Tally) isBeatenBy(outcome Outcome) bool {
	if t.Tightest == nil {
		return outcome.TighterThan(Outcome{})
	}
	return outcome.TighterThan(t.Tightest.Outcome)
}

// roundDown keeps six decimals, and stays finite so that JSON can hold it.
func roundDown(q exact.Q) float64 {
	million := exact.Int(1_000_000)
	return max(-math.MaxFloat64, min(q.Mul(million).Floor().Div(million).Float(), math.MaxFloat64))
}
