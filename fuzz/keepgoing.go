package fuzz

import (
	"context"
	"math/rand/v2"

	"github.com/mfcheck/mfcheck/check"
)

// Limits of FindOtherFailures on one operation.
const (
	maxDistinctFailures = 10
	maxRestarts         = 100 // after a crash, a hang or junk
)

// FindOtherFailures continues a claim of this package after the witness that refuted it. It returns
// the first case of each further kind of failure, shrunk. Errors and crashes are of one kind if their
// messages differ only in numbers, and wrong answers if they are in the same part of the reply.
// isComplete is false if it stopped before the last case, at a limit or because the context ended.
func FindOtherFailures(ctx context.Context, claim check.Claim, first *check.Witness, settings check.Settings) (others []*check.Witness, isComplete bool) {
	t := claim.Trial.(*trial)
	known, err := readExchange(first.Case, t.op)
	if err != nil {
		return nil, false
	}
	seen, restartCount := map[string]bool{known.verify(known.reply, known.tolerance).signature(): true}, 0
	claim.Trial = continuedTrial{t}
	for unit := range check.Units(ctx, claim, settings, first.Index+1, 1) {
		found, isFailure := unit.Case.(*exchange)
		if !isFailure {
			continue
		}
		if found.kind == hang && !seen[found.signature()] { // it has outlasted only the short timeout
			found = t.exchange(found.request, t.options.timeout(t.op))
		}
		if found.isRefuted() && !seen[found.signature()] {
			seen[found.signature()] = true
			others = append(others, check.Unit{Index: unit.Index, Attempt: t.shrinkAndExplain(found)}.Witness())
		}
		if found.reply.failure != nil {
			restartCount++
		}
		if len(seen) == maxDistinctFailures || restartCount == maxRestarts {
			return others, false
		}
	}
	return others, ctx.Err() == nil
}

// continuedTrial refutes nothing, so that its units go on. The case of an attempt is set only for a failure.
type continuedTrial struct{ *trial }

func (t continuedTrial) Attempt(seed uint64, index int) check.Attempt {
	r, _ := t.generate(rand.NewPCG(seed, seed), index < plainCaseCount)
	if r == nil {
		return check.Attempt{}
	}
	if found := t.exchange(r, t.shortTimeout()); found.isRefuted() {
		return check.Attempt{Case: found}
	}
	return check.Attempt{}
}
