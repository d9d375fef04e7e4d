package check

import (
	"fmt"

	"github.com/mfcheck/mfcheck/internal/text"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Status is how one case came out.
type Status string

// The statuses of a case. Only StatusHolds and StatusRefuted count as decided.
const (
	StatusHolds     Status = "holds"
	StatusRefuted   Status = "refuted"
	StatusUndecided Status = "undecided" // the enclosures overlap
	StatusUndefined Status = "undefined" // a formula has no value, as by a division by 0
	StatusUnmet     Status = "unmet"     // an assumption is false
)

// Outcome is the decision on one case.
type Outcome struct {
	Status Status `json:"status"`
	// Informative marks a decided case in which the claim could have failed.
	Informative bool `json:"informative,omitempty"`
	// Suspect marks an undecided case that refutes the claim if one unproven
	// hypothesis is true, as it seems to be. The claim then cannot be said to hold.
	Suspect bool `json:"suspect,omitempty"`
	// Warning marks a case that holds only by an allowance, which Note names.
	Warning bool `json:"warning,omitempty"`
	// Sides is set where the case compares two numbers.
	Sides *Sides `json:"sides,omitempty"`
	// Note says what failed or why nothing was decided.
	Note string `json:"note,omitempty"`
}

// Sides are the two sides of a claim that Left ≤ Right or, if Equation is set, that they are equal.
type Sides struct {
	Left     exact.Interval `json:"left"`
	Right    exact.Interval `json:"right"`
	Equation bool           `json:"equation,omitempty"`
}

// Decided reports whether the case is proven to hold or to fail.
func (o Outcome) Decided() bool { return o.Status == StatusHolds || o.Status == StatusRefuted }

// AtMost decides left ≤ right. The case is informative if left is positive, or
// if right is not.
func AtMost(left, right exact.Interval) Outcome {
	o := Outcome{Status: StatusUndecided, Sides: &Sides{Left: left, Right: right}}
	switch {
	case left.Hi.AtMost(right.Lo):
		o.Status, o.Informative = StatusHolds, left.Lo.Sign() > 0 || right.Hi.Sign() <= 0 && !left.IsZero()
	case right.Hi.Less(left.Lo):
		o.Status, o.Informative = StatusRefuted, true
	}
	return o
}

// Equal decides left = right.
func Equal(left, right exact.Q) Outcome {
	o := True(left.Equal(right), "%v is not %v", left, right)
	o.Sides = &Sides{exact.Point(left), exact.Point(right), true}
	return o
}

// True decides a fact that was established exactly. The note describes its failure.
func True(fact bool, format string, args ...any) Outcome {
	if fact {
		return Outcome{Status: StatusHolds, Informative: true}
	}
	return Outcome{Status: StatusRefuted, Informative: true, Note: fmt.Sprintf(format, args...)}
}

// All decides that every part holds. It returns the first refuted part, else the
// first that is not decided, else the tightest informative one.
func All(parts ...Outcome) Outcome {
	all := Outcome{Status: StatusHolds}
	for _, part := range parts {
		switch {
		case part.Status == StatusRefuted:
			return part
		case all.Status != StatusHolds:
		case part.Status != StatusHolds || part.Informative && (!all.Informative || part.TighterThan(all)):
			all = part
		}
	}
	return all
}

// InformativeIf keeps a case that holds informative only if it meets the condition.
func (o Outcome) InformativeIf(condition bool) Outcome {
	o.Informative = o.Informative && (condition || o.Status == StatusRefuted)
	return o
}

// About names the part of a claim that the outcome is about.
func (o Outcome) About(format string, args ...any) Outcome {
	if o.Status != StatusHolds {
		o.Note = text.JoinNonEmpty(": ", fmt.Sprintf(format, args...), o.Note)
	}
	return o
}

// Tightness returns a proven lower bound on left/right, for an informative
// inequality whose right side is positive.
func (o Outcome) Tightness() (ratio exact.Q, ok bool) {
	if !o.isInequality() || o.Sides.Right.Hi.Sign() <= 0 {
		return exact.Zero, false
	}
	return o.Sides.Left.Lo.Div(o.Sides.Right.Hi), true
}

// Slack returns a proven upper bound on right − left, for an informative inequality.
func (o Outcome) Slack() (slack exact.Q, ok bool) {
	if !o.isInequality() {
		return exact.Zero, false
	}
	return o.Sides.Right.Hi.Sub(o.Sides.Left.Lo), true
}

func (o Outcome) isInequality() bool {
	return o.Decided() && o.Sides != nil && !o.Sides.Equation && o.Informative
}

// TighterThan orders outcomes by tightness and, among those that have none, by least slack.
func (o Outcome) TighterThan(other Outcome) bool {
	mine, hasRatio := o.Tightness()
	theirs, otherHasRatio := other.Tightness()
	if hasRatio || otherHasRatio {
		return hasRatio && (!otherHasRatio || theirs.Less(mine))
	}
	mine, hasSlack := o.Slack()
	theirs, otherHasSlack := other.Slack()
	return hasSlack && (!otherHasSlack || mine.Less(theirs))
}
