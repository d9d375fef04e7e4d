package fuzz

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// source draws the parts of one request.
type source struct {
	*arrays.Sampler
	options Options
	// isPlain is set for the first cases: small sizes and short numbers. They tell a
	// program that is broken, or lacks the operation, from one that has a hard case.
	isPlain bool
}

const (
	plainCaseCount = 4
	// maxDraws bounds the search for a case that meets the assumptions and has a value.
	maxDraws = 300
	// maxGeneratedEntries bounds the size of a generated request, as far as the least sizes allow.
	maxGeneratedEntries = 100_000
)

func pick[T any](s *source, choices ...T) T { return choices[s.IntN(len(choices))] }

var errIllConditioned = errors.New("rounding alone can change the value arbitrarily")

// undefinedError marks a case that meets the assumptions, and that no reply could be verified on.
type undefinedError struct{ error }

// generate returns a request, or else the outcome of a unit that found none.
func (t *trial) generate(random rand.Source, isPlain bool) (*request, check.Outcome) {
	s := &source{arrays.NewSampler(t.op.scope, random), t.options, isPlain}
	var outcome check.Outcome
	for draw := range maxDraws {
		s.isPlain = isPlain && draw < plainCaseCount
		c := t.op.drawCase(s)
		if draw >= plainCaseCount && s.OneIn(2) {
			t.op.moveToAssumptions(s, c)
		}
		r, err := t.buildRequest(c, s.isPlain || s.OneIn(2) || t.needsExactTotals)
		if err == nil && t.op.isAffordable != nil && !t.op.isAffordable(r) && draw < maxDraws/2 {
			continue
		}
		if err == nil {
			return r, outcome
		}
		if _, isUndefined := errors.AsType[undefinedError](err); isUndefined {
			outcome = check.Outcome{Status: check.StatusUndefined, Note: err.Error()}
		} else if outcome.Status != check.StatusUndefined {
			outcome = check.Outcome{Status: check.StatusUnmet, Note: fmt.Sprintf("in %d draws, %v", maxDraws, err)}
		}
	}
	return nil, outcome
}

// buildRequest returns the request that is nearest to a case, and refuses one that must not be sent.
func (t *trial) buildRequest(c expr.Case, hasExactTotals bool) (*request, error) {
	format, rounded := formats[t.options.Precision], expr.Case{Sizes: c.Sizes}
	for i, v := range t.op.scope.Variables {
		rounded.Values = append(rounded.Values, format.roundVariable(v, c.Values[i], c.Sizes, hasExactTotals))
	}
	r, err := newRequest(t.op, rounded, format)
	if err != nil {
		return nil, err
	}
	r.source = c
	if hasExactTotals { // shrinking then sees the long digits of a rounded third
		r.source = r.Case
	}
	return r, r.checkDomain(t.needsExactTotals)
}

// checkDomain requires the assumptions, and a value that floats can compute. A built-in operation always has one.
// isExactRequired is that of the solve that will verify the reply.
func (r *request) checkDomain(isExactRequired bool) error {
	if err := r.checkAssumptions(true); err != nil || r.op.isBuiltin() {
		return err
	}
	expected, err := r.solve(isExactRequired)
	if err == nil && expected.rounding >= maxBound {
		err = errIllConditioned
	}
	if err != nil {
		return undefinedError{err}
	}
	return nil
}

// drawCase returns a case whose numbers are not yet rounded to floats.
func (op *operation) drawCase(s *source) expr.Case {
	const minScale, minCostScale = 0x1p-30, 0x1p-10 // below the second, an iteration's stopping rule decides
	style := arrays.FloatStyle{IsPlain: s.isPlain, IsModerate: op.hasModerateNumbers, MinScale: minScale}
	draft := &request{op: op}
	if op.isBuiltin() && draft.has("kernel") {
		style.MinScale = minCostScale
	}
	draft.Case = s.GenerateForFloats(op.drawSizes(s), style)
	if op.isBuiltin() && draft.has("horizon") {
		draft.entries("horizon")[0] = exact.Int(s.drawSize(1, op.maxSizes["horizon"]))
	}
	if op.specialise != nil && !s.isPlain {
		op.specialise(s, draft)
	}
	if op.prepare != nil {
		op.prepare(s, draft)
	}
	return draft.Case
}

// drawSizes keeps most cases small, and often gives the sets one size.
func (op *operation) drawSizes(s *source) []int {
	const maxHalvings = 64
	limit, areEqual := pick(s, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 5, 6, 8, 12, math.MaxInt), s.OneIn(3)
	sizes := make([]int, len(op.scope.Sets))
	for i, set := range op.scope.Sets {
		maximum := arrays.ClampSize(set, op.maxGeneratedSize(set, s.options))
		sizes[i] = s.drawSize(set.Min, max(set.Min, min(maximum, limit)))
		if areEqual && i > 0 {
			sizes[i] = max(set.Min, min(sizes[i-1], maximum))
		}
	}
	for range maxHalvings {
		if arrays.EntryCount(op.scope, sizes) <= maxGeneratedEntries {
			break
		}
		set := pick(s, op.scope.Sets...)
		sizes[set.Index] = arrays.ClampSize(set, sizes[set.Index]/2)
	}
	return sizes
}

func (op *operation) maxGeneratedSize(set *expr.Set, options Options) int {
	isStateSet := !op.isBuiltin() || slices.Contains(op.stateSets, set.Name) || op.stateSets == nil && set.Name == "X"
	if isStateSet && options.MaxStates > 0 {
		return options.MaxStates
	}
	return cmp.Or(op.maxSizes[set.Name], set.Max, arrays.MediumSize)
}

// drawSize returns a number from minimum to maximum, and seldom 1.
func (s *source) drawSize(minimum, maximum int) int {
	switch {
	case s.isPlain:
		return max(minimum, min(2, maximum))
	case maximum == 1 || s.OneIn(12):
		return minimum
	}
	return s.Between(max(minimum, 2), maximum)
}

// moveToAssumptions changes a variable that is alone on one side of an assumption, so that it
// is likely to meet it. Other assumptions are met only by drawing again.
func (op *operation) moveToAssumptions(s *source, c expr.Case) {
	e := op.acquireEvaluators()
	defer op.evaluatorPool.Put(e)
	for _, assumption := range op.file.Claim.Assumptions {
		side, other, direction := assumption.Left, assumption.Right, exact.One.Neg()
		if side.Op != expr.OpVariable || other.Op == expr.OpVariable && s.OneIn(2) {
			side, other, direction = other, side, exact.One
		}
		if side.Op != expr.OpVariable {
			continue
		}
		bounds, err := e.loadExact(op.scope, c, workingPrecision).Evaluate(other)
		if err != nil {
			continue
		}
		entries, style := c.Values[side.Variable.Index], s.IntN(3)
		for i := range max(len(entries), len(bounds)) {
			entry, bound := &entries[min(i, len(entries)-1)], expr.GetEntry(bounds, i).Lo
			switch {
			case assumption.Relation == expr.Equal && other.Reads(side.Variable): // as in M == transpose(M)
				*entry = entry.Add(bound).Mul(exact.Half)
			case assumption.Relation == expr.Equal:
				*entry = bound
			case entry.Sub(bound).Mul(direction).Sign() <= 0: // onto the bound, just inside it, or the mirror image
				margins := []exact.Q{exact.Zero, bound.Abs().Div(exact.Int(2 << s.IntN(12))), entry.Sub(bound).Abs()}
				*entry = bound.Add(direction.Mul(margins[style]))
			}
		}
	}
}
