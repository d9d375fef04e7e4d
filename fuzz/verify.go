package fuzz

import (
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Tolerance is the error allowed to a float answer, in addition to what rounding makes unavoidable:
// Relative·(the answer's scale) + Absolute + Approximate·(the scale of the problem's data).
type Tolerance struct {
	Relative    float64 `json:"relative"`
	Absolute    float64 `json:"absolute"`
	Approximate float64 `json:"approximate,omitzero"`
}

// accuracy says how closely a float must match a number of the reference.
type accuracy struct {
	// radius is half the width of the enclosure whose centre is that number; 0 if it is exact.
	radius exact.Q
	// scale is the size of the answer before any cancellation.
	scale float64
	// rounding is how far rounding alone, in the request's precision, can move the answer.
	rounding float64
	// maxInput is the largest input, in the answer's units.
	maxInput float64
	// dataSize is the largest input of a specification, whose units are unknown.
	dataSize float64
	// zeroError is the error of a trivial reply.
	zeroError float64
}

// maxBound stands for a bound that is not finite.
const maxBound = 1e300

// clampBound replaces a bound that has overflowed, or is NaN.
func clampBound(bound float64) float64 {
	if bound < maxBound {
		return bound
	}
	return maxBound
}

// allowedError counts the data's scale as at least 1, because iterative solvers have absolute stopping rules.
func (a accuracy) allowedError(t Tolerance) float64 {
	dataScale := max(1, a.scale, a.maxInput, a.dataSize)
	return clampBound(float64(t.Relative*a.scale) + t.Absolute + float64(t.Approximate*dataScale) + a.rounding)
}

// isInformative reports whether a trivial reply would fail, and the enclosure is narrow enough to tell.
func (a accuracy) isInformative(t Tolerance) bool {
	const minMargin = 100
	return a.allowedError(t) < a.zeroError && a.radius.Float() < a.zeroError/minMargin
}

// solution is the reference's answer, and how a reply is compared with it.
type solution struct {
	accuracy
	// parts has the entries of each part of the reply, by name.
	parts map[string][]exact.Q
	// computeValue, if not nil, replaces the parts where verification does not need them and they are expensive.
	computeValue func() []exact.Q
	// isInexact marks a value that is only within the tolerance of a correct one.
	isInexact bool
	// isIllPosed allows a reply that is an error.
	isIllPosed bool
	// measure, if not nil, verifies the part named measuredPart, for which several answers are correct.
	measuredPart string
	measure      func(v *verifier, actual []exact.Q)
	// residual, if not nil, bounds the residual of a fit, where that is the sharper test.
	residual *solution
}

// setValue makes the entries the value, and 0 the trivial reply.
func (s *solution) setValue(entries ...exact.Q) *solution {
	s.parts, s.zeroError = map[string][]exact.Q{valuePart: entries}, maxAbs(entries)
	return s
}

// setEnclosure makes the value the centre of an enclosure.
func (s *solution) setEnclosure(value exact.Interval) *solution {
	s.radius = value.Width().Mul(exact.Half)
	return s.setValue(value.Mid())
}

// verifier compares the numbers of one reply with the reference, and keeps the first of the worst failures.
type verifier struct {
	verdict
	format    *floatFormat
	expected  *solution
	tolerance Tolerance
	partName  string
	isExact   bool // the numbers being compared were strings, and must have no error
}

// verify compares a reply with the reference.
func (r *request) verify(actual reply, tolerance Tolerance) verdict {
	switch {
	case actual.failure != nil:
		return verdict{kind: actual.failure.Kind, detail: actual.failure.Detail}
	case actual.isDeclined():
		return verdict{kind: declined, detail: fmt.Sprintf("the operation is required, and the reply to %.300s is \"unsupported\"", strings.TrimSpace(string(r.encode().line)))}
	}
	expected, err := r.solve(actual.hasFractions())
	if err != nil {
		return verdict{kind: declined, detail: "the reference has no answer: " + err.Error()}
	}
	if message := actual.parts["error"]; !slices.Contains([]string{"", "null", `""`, "false"}, string(message)) {
		if expected.isIllPosed {
			return verdict{}
		}
		return verdict{kind: errorReply, detail: fmt.Sprintf("the problem is well posed, and the reply is %.1000s", formatValue(message))}
	}
	v := verifier{format: r.format, expected: expected, tolerance: tolerance}
	for _, p := range r.op.reply {
		v.verifyPart(r, p, actual.parts[p.name])
	}
	v.isInformative = expected.isInformative(tolerance) || expected.residual != nil && expected.residual.isInformative(tolerance)
	return v.verdict
}

func (v *verifier) verifyPart(r *request, p part, value jsontext.Value) {
	if p.isOptional && (value == nil || value.Kind() == jsontext.KindNull) {
		return
	} else if value == nil {
		v.report(malformed, "the reply has no %q", p.name)
		return
	}
	var isExact []bool
	canBeExact, sizes := len(r.rescaled) == 0 && !v.expected.isInexact && v.tolerance.Approximate == 0, r.replySizes()
	actual, err := readArray(p.name, p.shape, value, sizes, func(entry jsontext.Value) (exact.Q, error) {
		isExact = append(isExact, canBeExact && entry.Kind() == jsontext.KindString)
		return readFloat(entry)
	})
	v.partName = p.name
	switch {
	case err != nil:
		v.report(malformed, "%v", err)
	case p.name == v.expected.measuredPart:
		v.isExact = !slices.Contains(isExact, false)
		v.expected.measure(v, actual)
	default:
		for i, entry := range v.expected.parts[p.name] {
			v.isExact = isExact[i]
			v.compare(actual[i], entry, "%v", entryName{p.name, p.shape, i, sizes})
		}
	}
}

func (v *verifier) report(kind failureKind, format string, args ...any) {
	if v.kind == "" || v.kind == lossOfAccuracy && kind != lossOfAccuracy {
		v.verdict = verdict{kind: kind, detail: fmt.Sprintf(format, args...), part: v.partName}
	}
}

// compare verifies a number in the answer's units. The format and its arguments name the number.
func (v *verifier) compare(actual, expected exact.Q, format string, args ...any) {
	v.compareWithin(v.expected.accuracy, actual, expected, format, args...)
}

// compareMass is compare for a probability.
func (v *verifier) compareMass(actual, expected exact.Q, format string, args ...any) {
	v.compareWithin(accuracy{scale: 1, rounding: v.format.methodError}, actual, expected, format, args...)
}

// compareWithin works in exact numbers. Only the size of the tolerance is a float.
func (v *verifier) compareWithin(a accuracy, actual, expected exact.Q, format string, args ...any) {
	if actual.Equal(expected) || v.kind != "" && v.kind != lossOfAccuracy {
		return
	}
	distance, allowed := actual.Sub(expected).Abs().Sub(a.radius), a.allowedError(v.tolerance)
	isWithin := func(bound float64) bool { return distance.AtMost(exact.FromFloat(clampBound(bound))) }
	describe := func(write numberWriter) string {
		target := string(write(nil, expected))
		if !a.radius.IsZero() {
			target = "in " + exact.Point(expected).Widen(a.radius).String()
		}
		return fmt.Sprintf("%s is %.200s, not %.200s", fmt.Sprintf(format, args...), write(nil, actual), target)
	}
	const missFormat = "%s: off by %.2g, where %.2g is allowed"
	switch {
	case v.isExact && distance.Sign() > 0:
		v.report(wrongAnswer, "%s; a string is compared exactly", describe(appendFraction))
	case isWithin(allowed):
	case isWithin(allowed + float64(v.format.inputError*max(1, a.maxInput))):
		v.report(lossOfAccuracy, missFormat+", but within rounding of the largest input", describe(appendNearest), distance.Float(), allowed)
	default:
		v.report(wrongAnswer, missFormat, describe(appendNearest), distance.Float(), allowed)
	}
}
