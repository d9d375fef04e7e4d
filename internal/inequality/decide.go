package inequality

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Pass is one level of precision. It changes the widths of enclosures, never whether they are true.
type Pass int

// The passes that a search starts at, and the last that it and a replay go to.
const (
	RoughPass Pass = iota
	ClosePass
	lastSearchPass
	lastReplayPass
)

var precisions = [...]struct {
	budget simplex.Budget
	bits   int // the width is 2^−bits of the right side
	work   int // for each optimum of the infinite population
}{{simplex.Quick, 4, 1500}, {simplex.Quick, 11, 10_000}, {simplex.Thorough, 18, 150_000}, {simplex.Thorough, 30, 3_000_000}}

// Measure prepares a pass over the case. The width of a total cost is relative to
// about the right side, with 0 for each quantity that is costly to measure.
func (b *Bound) Measure(c *Case, pass Pass) *Measurement {
	m := &Measurement{Case: c, Effort: precisions[pass].budget, bound: b, pass: pass, values: map[string]exact.Interval{}}
	right, err := b.newEvaluator(func(name string) (exact.Interval, error) {
		if b.Claim.Scope.FindVariable(name).Index >= len(constantQuantities) {
			return exact.Interval{}, nil
		}
		return m.Of(name)
	}).evaluate(b.Claim.Conclusion.Right)
	scale := m.encloseMaxCostGap(True).Hi
	if scale.IsZero() {
		scale = exact.One
	}
	if err == nil && right.Hi.Sign() > 0 {
		scale = scale.Min(right.Hi)
	} else {
		scale = scale.Mul(exact.Frac(1, 16))
	}
	if m.Other != nil && !m.Other.Equal(m.True.Start) {
		scale = scale.Mul(ref.TV(m.True.Start, m.Other))
	}
	if b.Needs.Any(NeedsClosedLoop | NeedsFeedback) {
		scale = scale.Div(m.sumWeights().Max(exact.One))
	}
	m.Width = exact.Point(scale.Mul(exact.Int(2).Pow(-precisions[pass].bits))).Round(8).Hi
	return m
}

// Decide validates and decides a case that a search proposes. A refutation counts only if it
// replays from what would be stored; one that does not still keeps the claim from holding.
func (b *Bound) Decide(m *Measurement) check.Attempt {
	err := errors.Join(simplex.ValidateModel(m.True), b.validate(m.Case))
	if m.Learned != nil {
		err = errors.Join(err, simplex.ValidateModel(m.Learned))
	}
	if err != nil {
		return m.newAttempt(check.Outcome{Status: check.StatusUnmet, Note: err.Error()})
	}
	attempt := b.refine(m, lastSearchPass)
	if attempt.Outcome.Status != check.StatusRefuted {
		return attempt
	}
	stored, err := jsonfile.Marshal(m.Case)
	if err == nil {
		attempt, err = b.Replay(stored)
	}
	if err = cmp.Or(err, require(attempt.Outcome.Status == check.StatusRefuted, "it is not refuted again")); err != nil {
		return m.newAttempt(check.Outcome{Status: check.StatusUndecided, Suspect: true, Note: "it breaks the bound, but does not replay: " + err.Error()})
	}
	return attempt
}

// Replay validates a stored case and decides it, with no search.
func (b *Bound) Replay(stored jsontext.Value) (check.Attempt, error) {
	c := new(Case)
	if err := jsonfile.Unmarshal(stored, c); err != nil {
		return check.Attempt{}, err
	}
	if err := b.validate(c); err != nil {
		return check.Attempt{}, err
	}
	if !b.Fixed.covers(c) {
		return check.Attempt{}, errors.New("its models are not the given ones")
	}
	return b.refine(b.Measure(c, ClosePass), lastReplayPass), nil
}

func (m *Measurement) newAttempt(o check.Outcome) check.Attempt {
	return check.Attempt{Outcome: o, Case: m.Case, Describe: sync.OnceValue(m.describe)}
}

// refine measures the case in finer passes, up to the last, until it is decided
// and, if it is near the bound, its tightness is sharp.
func (b *Bound) refine(m *Measurement, last Pass) check.Attempt {
	if b.PolicyIgnoresMu() && slices.ContainsFunc(slices.Concat(m.Policy...), func(f *ref.Func) bool { return f.Op != ref.OpConst }) {
		return m.newAttempt(check.Outcome{Status: check.StatusUnmet, Note: "the policy depends on mu, and a claim over mdp models allows that only if it names Kpi"})
	}
	for ; ; m = b.Measure(m.Case, m.pass+1) {
		if o := b.Evaluate(m.Of); m.pass == last || !needsRefinement(o, m.pass, last) {
			return m.newAttempt(o)
		}
	}
}

func needsRefinement(o check.Outcome, pass, last Pass) bool {
	switch s := o.Sides; {
	case o.Status == check.StatusHolds && pass == RoughPass:
		isNear := s.Right.Lo.Less(s.Left.Hi.Add(s.Left.Hi))
		return isNear && s.Right.Lo.Mul(exact.Frac(1, 500)).Less(s.Left.Width().Add(s.Right.Width()))
	case o.Status != check.StatusUndecided:
		return false
	case pass == RoughPass || last == lastReplayPass:
		return true
	default: // a search spends long only on what looks like a refutation
		return s != nil && s.Right.Hi.Sub(s.Left.Lo).Less(s.Left.Hi.Sub(s.Right.Lo).Mul(exact.Half))
	}
}

// CheckAssumptions decides the assumptions. The status is StatusHolds if all are proven.
func (b *Bound) CheckAssumptions(enclose Enclosures) check.Outcome {
	all, e := check.Outcome{Status: check.StatusHolds}, b.newEvaluator(enclose)
	for _, a := range b.Claim.Assumptions {
		switch o := e.compare(a); {
		case o.Sides == nil:
			return check.Outcome{Status: o.Status, Note: fmt.Sprintf("in the assumption %s: %s", a.Text, o.Note)}
		case o.Status == check.StatusRefuted:
			return check.Outcome{Status: check.StatusUnmet, Note: fmt.Sprintf("the assumption %s fails: its sides are %v and %v", a.Text, o.Sides.Left, o.Sides.Right)}
		case o.Status == check.StatusUndecided:
			all = check.Outcome{Status: o.Status, Note: fmt.Sprintf("the assumption %s is not decided: its sides are %v and %v", a.Text, o.Sides.Left, o.Sides.Right)}
		}
	}
	return all
}

// Evaluate decides the bound from enclosures of its quantities. No tolerance enters.
func (b *Bound) Evaluate(enclose Enclosures) check.Outcome {
	if o := b.CheckAssumptions(enclose); o.Status != check.StatusHolds {
		return o
	}
	o := b.newEvaluator(enclose).compare(b.Claim.Conclusion)
	if o.Sides == nil {
		return o
	}
	left, right := o.Sides.Left, o.Sides.Right
	if b.OptimalPlansOnly {
		if eps, err := enclose("eps"); err != nil {
			return newFailedOutcome(err)
		} else if !eps.IsZero() {
			return newNotOptimalOutcome(eps, left.Sub(right))
		}
	}
	switch {
	case o.Status == check.StatusUndecided:
		o.Note = fmt.Sprintf("the sides %v and %v overlap", left, right)
	case o.Status == check.StatusRefuted, b.HasNonpositiveSide, right.Hi.Sign() < 0:
		o.Informative = true
	case left.Lo.Sign() <= 0:
		o.Note = "the left side is not positive"
	case b.isBelowTrivialBound(enclose, right):
		o.Informative = true
	default:
		o.Note = "the right side is no smaller than what the range of costs gives with no theorem"
	}
	return o
}

// newNotOptimalOutcome is the outcome of a claim without eps on a plan whose eps is
// not known to be 0. The excess is that of the left side over the right.
func newNotOptimalOutcome(eps, excess exact.Interval) check.Outcome {
	const suspectFactor = 1_000_000
	o := check.Outcome{Status: check.StatusUndecided, Note: fmt.Sprintf("a claim without eps speaks of optimal plans, and eps is only known to be in %v", eps)}
	if eps.Lo.Sign() > 0 {
		o.Status = check.StatusUnmet
	} else if eps.Hi.Mul(exact.Int(suspectFactor)).Less(excess.Lo) {
		o.Suspect = true
		o.Note += fmt.Sprintf(", while the left side exceeds the right by %v; add eps to the claim", excess)
	}
	return o
}

// isBelowTrivialBound reports whether the right side is below the maximum that the
// left could have with no theorem, when each gap in it is anywhere up to its trivial bound.
func (b *Bound) isBelowTrivialBound(enclose Enclosures, right exact.Interval) bool {
	hasGap := false
	maximum, err := b.newEvaluator(func(name string) (exact.Interval, error) {
		if TrivialBounds[name] == "" {
			return enclose(name)
		}
		hasGap = true
		trivial, err := enclose(TrivialBounds[name])
		return exact.Interval{Hi: trivial.Lo.Max(exact.Zero)}, err
	}).evaluate(b.Claim.Conclusion.Left)
	return !hasGap || err != nil || right.Hi.Less(maximum.Hi)
}
