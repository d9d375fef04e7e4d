package fuzz

import (
	"fmt"
	"iter"
	"slices"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Limits on one shrink.
const (
	shrinkRequestsPerCase = 4  // for each of an operation's default cases
	maxShrinkRestarts     = 40 // each can take seconds
	// hangCost counts a hang that takes the full timeout, or leaves a goroutine behind, in restarts.
	hangCost = maxShrinkRestarts / 2
)

func (t *trial) shrinkAndExplain(found *exchange) check.Attempt {
	shrunk := t.shrink(found)
	attempt := shrunk.toAttempt()
	switch {
	case !shrunk.isRefuted():
	case shrunk.kind == wrongAnswer || shrunk.kind == lossOfAccuracy:
		attempt.Outcome.Note += shrunk.suggestTolerance()
	case slices.Contains([]failureKind{errorReply, malformed, crash, panicked}, shrunk.kind):
		attempt.Outcome.Note += t.suggestAssumption(shrunk.Case)
	}
	return attempt
}

// shrink looks for a smaller request whose failure has the same signature. A hang is
// shrunk with a short timeout, and the result must then outlast the full one.
func (t *trial) shrink(found *exchange) *exchange {
	fullTimeout, timeout := t.options.timeout(t.op), t.options.timeout(t.op)
	if found.kind == hang {
		timeout = t.shortTimeout()
	}
	var chain []*exchange
	signature, restartCount := found.signature(), 0
	passes := mapSlice(arrays.ShrinkPasses(t.op.scope), t.roundCandidates)
	check.MinimiseInPasses(found.request, passes, shrinkRequestsPerCase*t.claim().Cases, func(r *request) bool {
		if restartCount >= maxShrinkRestarts {
			return false
		}
		e := t.exchange(r, timeout)
		switch {
		case e.kind == interrupted:
			restartCount = maxShrinkRestarts
		case e.kind == hang && (found.kind != hang || t.isInProcess):
			restartCount += hangCost
		case e.reply.failure != nil && !t.isInProcess:
			restartCount++
		}
		isSame := e.signature() == signature
		if isSame {
			chain = append(chain, e)
		}
		return isSame
	})
	for _, e := range slices.Backward(chain) {
		if timeout < fullTimeout {
			e = t.exchange(e.request, fullTimeout)
		}
		if e.kind == found.kind {
			return e
		}
	}
	return found
}

// roundCandidates returns a pass over the smaller cases that may be sent, and that are no longer to read once they are rounded.
func (t *trial) roundCandidates(pass func(expr.Case) iter.Seq[expr.Case]) func(*request) iter.Seq[*request] {
	measureText := func(r *request) int { return len(r.appendVariables(nil, "", appendNearest)) }
	return func(r *request) iter.Seq[*request] {
		return func(yield func(*request) bool) {
			maxLength := measureText(r)
			for c := range pass(r.source) {
				smaller, err := t.buildRequest(c, len(r.rescaled) == 0)
				if err == nil && measureText(smaller) <= maxLength && !yield(smaller) {
					return
				}
			}
		}
	}
}

// suggestTolerance names the flags under which a wrong answer would pass, a line for each.
func (e *exchange) suggestTolerance() (text string) {
	single := *e.request
	single.format, single.solution = float32Format, nil
	if e.format != float32Format && !e.reply.hasFractions() && single.verify(e.reply, Options{Precision: Float32}.tolerance(e.op)).kind == "" {
		text = "\nThe error is within the rounding of float32. If the program computes in that, use --precision float32."
	}
	for _, tolerance := range []float64{1e-6, 1e-4, 1e-2, 0.1} {
		if e.tolerance.Approximate == 0 && e.verify(e.reply, Tolerance{Approximate: tolerance}).kind == "" {
			return text + fmt.Sprintf("\nThe error is within %g of the data's scale. If the solver is iterative or regularised, use --approximate T, with the T that it promises.", tolerance)
		}
	}
	return text
}

// suggestAssumption moves each variable away from the boundary of its usual domain, to see whether the failure needs it there.
func (t *trial) suggestAssumption(c expr.Case) string {
	for i, v := range t.op.scope.Variables {
		minimum, maximum := slices.MinFunc(c.Values[i], exact.Q.Cmp), slices.MaxFunc(c.Values[i], exact.Q.Cmp)
		makePositive := func(q exact.Q) exact.Q {
			return q.Add(exact.Frac(1, v.GroupShape().Length(c.Sizes))).Mul(exact.Half).Abs()
		}
		if arrays.IsDiscrete(v) {
			makePositive = exact.One.Max
		}
		for _, move := range []struct { // the weakest first
			assumption string
			isUnmet    bool
			apply      func(exact.Q) exact.Q
		}{
			{v.Name + " >= 0", minimum.Sign() < 0, exact.Q.Abs},
			{v.Name + " > 0", minimum.Sign() <= 0, makePositive},
			{fmt.Sprint(v.Name, " < ", v.Kind.Max), v.Kind.Family == expr.Bounded && maximum.Equal(v.Kind.Max), v.Kind.Min.Add(v.Kind.Max).Mul(exact.Half).Min},
		} {
			moved := expr.Case{Sizes: c.Sizes, Values: slices.Clone(c.Values)}
			moved.Values[i] = mapSlice(c.Values[i], move.apply)
			if r, err := t.buildRequest(moved, true); move.isUnmet && err == nil && t.exchange(r, t.options.timeout(t.op)).kind == "" {
				return fmt.Sprintf("\nA nearby case with %s passes. If the program requires that by design, use --assume %[1]q.", move.assumption)
			}
		}
	}
	return ""
}
