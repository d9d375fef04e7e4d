package expr

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Claim says that the conclusion holds in every case of the scope that meets the assumptions.
type Claim struct {
	Scope       *Scope
	Assumptions []Comparison
	Conclusion  Comparison
}

// Decision is the result of one case.
type Decision struct {
	Status Status
	// Note names the assumption or the expression that kept the case from being decided.
	Note string
	// Left and Right are the entries of the conclusion's sides, if they were evaluated.
	// Entry is the first one that is refuted, or else the first that is undecided.
	Left, Right []exact.Interval
	Entry       int
	// IsApproximate marks an identity between irrational sides that holds to within IdentityWidth.
	IsApproximate bool
	// Evaluator gives the other nodes of the case, at the precision of the decision.
	Evaluator *Evaluator[exact.Interval]
}

// precisions are tried in turn. An irrational value stays inexact, so it ends them at maxFunctionPrecision.
var precisions = []int{64, maxFunctionPrecision, 4096, ExactPrecision}

// IdentityWidth bounds the difference of irrational sides that count as equal.
const IdentityWidth = "1e-100"

// MaxCost is the Enclosures.MaxCost of a complete decision: some tens of seconds.
const MaxCost = 1 << 30

// Decide validates a case and decides it. It refines the enclosures while a
// comparison is open, and for as long as their cost is within maxCost.
func (claim *Claim) Decide(c Case, maxCost int) (Decision, error) {
	if err := claim.Scope.Validate(c); err != nil {
		return Decision{}, err
	}
	var d Decision
	for i, precision := range precisions {
		arithmetic := &Enclosures{Precision: precision, MaxCost: maxCost}
		refined := claim.decideWith(NewCaseEvaluator(claim.Scope, arithmetic, c))
		if refined.Status == TooLarge && i > 0 {
			break
		}
		d = refined
		// A refutation is refined once more, for the sums that requireMass accepts and for exact sides.
		isOpen := d.Status == Undecided || d.Status == Refuted && i == 0
		if !isOpen {
			break
		}
		if arithmetic.IsIrrational && precision >= maxFunctionPrecision {
			agree := func(a, b exact.Interval) bool { return a.Sub(b).Abs().Hi.AtMost(exact.MustParse(IdentityWidth)) }
			if d.Status == Undecided && claim.Conclusion.Relation == Equal && d.Left != nil && slices.EqualFunc(d.Left, d.Right, agree) {
				d.Status, d.IsApproximate, d.Note = Holds, true, "the sides involve irrational numbers, and are equal to within "+IdentityWidth
			}
			break
		}
	}
	return d, nil
}

// NewCaseEvaluator returns an evaluator whose variables have the values of a case.
func NewCaseEvaluator[T any](scope *Scope, arithmetic Arithmetic[T], c Case) *Evaluator[T] {
	e := NewEvaluator(scope, arithmetic, c.Sizes)
	for i, values := range c.Values {
		entries := make([]T, len(values))
		for j, value := range values {
			entries[j] = arithmetic.FromRational(value)
		}
		e.Set(scope.Variables[i], entries)
	}
	return e
}

func (claim *Claim) decideWith(e *Evaluator[exact.Interval]) Decision {
	var open *Decision // a later assumption that is false still settles the case
	for _, assumption := range claim.Assumptions {
		d := assumption.decide(e)
		if d.Status == Refuted {
			return Decision{Status: Unmet, Note: "the assumption " + assumption.Text + " fails", Evaluator: e}
		}
		if d.Status != Holds && open == nil {
			open = &Decision{Status: d.Status, Note: d.Note, Evaluator: e}
		}
	}
	if open != nil {
		return *open
	}
	return claim.Conclusion.decide(e)
}

func (c Comparison) decide(e *Evaluator[exact.Interval]) Decision {
	left, err := e.Evaluate(c.Left)
	var right []exact.Interval
	if err == nil {
		right, err = e.Evaluate(c.Right)
	}
	if err != nil {
		return Decision{Status: err.(*Failure).Status, Note: e.Explain(err), Evaluator: e} //nolint:errorlint // Evaluate returns only a *Failure
	}
	d := Decision{Status: Holds, Evaluator: e}
	for i := range max(len(left), len(right)) {
		d.Left, d.Right = append(d.Left, GetEntry(left, i)), append(d.Right, GetEntry(right, i))
		switch possible := e.Compare(d.Left[i], d.Right[i]); {
		case d.Status == Refuted:
		case possible&c.Relation == 0:
			d.Status, d.Entry, d.Note = Refuted, i, ""
		case possible&^c.Relation != 0 && d.Status == Holds:
			d.Status, d.Entry, d.Note = Undecided, i, "the enclosures of the sides of "+c.Text+" overlap"
		}
	}
	return d
}
