package fuzz

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files/jsonfile"
)

// exchange is one case: a request, its reply, and the verdict on that.
type exchange struct {
	message
	reply     reply
	tolerance Tolerance
	isStrict  bool
	verdict
}

// storedExchange is the "case" of a counterexample file. Expected is for people, and is never read.
type storedExchange struct {
	Request   jsontext.Value `json:"request"`
	Answer    jsontext.Value `json:"answer,omitzero"`
	Failure   *failure       `json:"failure,omitzero"`
	Expected  jsontext.Value `json:"right"`
	Tolerance Tolerance      `json:"tolerance"`
	Strict    bool           `json:"strict"`
	Precision Precision      `json:"precision,omitzero"`
}

func (e *exchange) toAttempt() check.Attempt {
	return check.Attempt{Outcome: e.outcome(e.isStrict), Case: e, Describe: e.String}
}

func (e *exchange) isRefuted() bool { return e.outcome(e.isStrict).Status == check.StatusRefuted }

// MarshalJSON writes a storedExchange.
func (e *exchange) MarshalJSON() ([]byte, error) {
	expected, err := e.formatReferenceReply()
	if err != nil {
		return nil, err
	}
	stored := storedExchange{Request: e.line, Answer: e.formatAnswer(), Failure: e.reply.failure, Expected: expected, Tolerance: e.tolerance, Strict: e.isStrict}
	if e.format != float64Format {
		stored.Precision = e.format.precision
	}
	return jsonfile.Marshal(stored)
}

// formatAnswer returns the parts of the reply that are verified, if one came.
func (e *exchange) formatAnswer() []byte {
	if e.reply.parts == nil {
		return nil
	}
	var members []string
	for _, key := range append(mapSlice(e.op.reply, func(p part) string { return p.name }), "error", "unsupported") {
		if value := e.reply.parts[key]; value != nil {
			members = append(members, fmt.Sprintf("%q: %s", key, formatValue(value)))
		}
	}
	return []byte("{" + strings.Join(members, ", ") + "}")
}

// String shows the request as JSON with an array on each line. A float program
// reads the same numbers from their shortest digits, and an exact one needs them all.
func (e *exchange) String() string {
	write := numberWriter(appendNearest)
	if e.reply.hasFractions() {
		write = appendInFull
	}
	text := fmt.Appendf(nil, `request: {"id": %d, "op": %s`, e.id, appendString(nil, e.op.name))
	text = append(e.appendVariables(text, ",\n          ", write), '}')
	if answer := e.formatAnswer(); answer != nil {
		text = fmt.Appendf(text, "\nanswer:  %.2000s", answer)
	}
	expected, err := e.solve(false)
	if err != nil {
		return string(text)
	}
	shown := slices.DeleteFunc(slices.Clone(e.op.reply), func(p part) bool { return p.isOptional && e.reply.parts[p.name] == nil })
	text = fmt.Appendf(text, "\nright:   {%s}", e.appendParts(nil, shown, expected, appendNearest))
	if expected.isIllPosed {
		text = append(text, ", or an error"...)
	}
	return string(text)
}

// readExchange reads a stored case, and leaves its verdict to the caller.
func readExchange(data []byte, op *operation) (*exchange, error) {
	var stored storedExchange
	if err := jsonfile.Unmarshal(data, &stored); err != nil {
		return nil, err
	}
	options := Options{Precision: stored.Precision, Approximate: stored.Tolerance.Approximate,
		Relative: map[string]float64{op.name: stored.Tolerance.Relative}, Absolute: map[string]float64{op.name: stored.Tolerance.Absolute}}
	if err := options.validate([]*operation{op}); err != nil {
		return nil, err
	}
	o, err := parseObject(stored.Request)
	var r *request
	if err == nil { // a tool may have written the file again with the shortest digits of each float
		r, err = readRequest(o, []*operation{op}, readFloat)
	}
	if err != nil {
		return nil, fmt.Errorf("the request: %w", err)
	}
	r.format = formats[stored.Precision]
	if !r.isRepresentable() {
		return nil, fmt.Errorf("the request holds a number that is no %s", r.format.precision)
	}
	e := &exchange{message: r.encode(), tolerance: stored.Tolerance, isStrict: stored.Strict}
	switch {
	case cmp.Or(string(stored.Answer), "null") != "null":
		if e.reply.parts, err = parseObject(stored.Answer); err != nil {
			return nil, fmt.Errorf("the answer: %w", err)
		}
	case stored.Failure != nil && !slices.Contains([]failureKind{junk, flood, crash, hang, panicked, modifiedInput}, stored.Failure.Kind):
		return nil, fmt.Errorf("%.40q is no kind of failure", stored.Failure.Kind)
	default:
		e.reply.failure = stored.Failure
	}
	return e, nil
}

// verifyStored verifies the stored reply again.
func (e *exchange) verifyStored() error {
	if e.reply.parts == nil && e.reply.failure == nil {
		return errors.New(`the case has no "answer" and no "failure"`)
	}
	if err := e.checkDomain(false); err != nil {
		return err
	}
	e.verdict = e.verify(e.reply, e.tolerance)
	if e.reply.failure != nil {
		e.detail += "\nThat is as recorded: only running the program can show it again."
	}
	return nil
}
