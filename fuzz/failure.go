package fuzz

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// failureKind classifies a failure. Counterexamples store its text.
type failureKind string

const (
	wrongAnswer    failureKind = "wrong answer"
	lossOfAccuracy failureKind = "loss of accuracy"
	errorReply     failureKind = "error"
	malformed      failureKind = "malformed answer"
	junk           failureKind = "junk"
	flood          failureKind = "flood"
	crash          failureKind = "crash"
	hang           failureKind = "hang"
	panicked       failureKind = "panic"
	modifiedInput  failureKind = "modified input"

	// These two are not faults of the program, and leave the case undecided.
	declined    failureKind = "declined"
	interrupted failureKind = "interrupted"
)

// failure is the cause of a missing reply.
type failure struct {
	Kind   failureKind `json:"kind"`
	Detail string      `json:"detail"`
}

// reply is an object, or else a failure.
type reply struct {
	parts    object
	failure  *failure
	duration time.Duration // without that of starting the program
}

func newFailure(kind failureKind, detail any) reply {
	return reply{failure: &failure{kind, fmt.Sprint(detail)}}
}

// parseReply reads a line as the reply to the request with the given id.
func parseReply(line []byte, id int) reply {
	parts, err := parseObject(line)
	if err != nil {
		return newFailure(junk, fmt.Sprint(err, "; standard output is for replies alone, one a line"))
	}
	if repeated, _ := readFloat(parts["id"]); !repeated.Equal(exact.Int(id)) {
		return newFailure(junk, fmt.Sprintf("%.120q does not repeat the id %d", line, id))
	}
	return reply{parts: parts}
}

func (r reply) isDeclined() bool { return string(r.parts["unsupported"]) == "true" }

// hasFractions reports whether the value has a string.
func (r reply) hasFractions() bool { return slices.Contains(r.parts[valuePart], '"') }

// verdict is the result of verifying one reply. Its kind is empty if the reply is correct.
type verdict struct {
	kind          failureKind
	detail        string
	part          string // of the reply, for a wrong answer or a loss of accuracy
	isInformative bool
}

func (v verdict) outcome(isStrict bool) check.Outcome {
	note := string(v.kind) + ": " + v.detail
	switch {
	case v.kind == "":
		return check.Outcome{Status: check.StatusHolds, Informative: v.isInformative}
	case v.kind == declined || v.kind == interrupted:
		return check.Outcome{Status: check.StatusUndecided, Note: note}
	case v.kind == lossOfAccuracy && !isStrict:
		return check.Outcome{Status: check.StatusHolds, Warning: true, Note: note}
	}
	return check.Outcome{Status: check.StatusRefuted, Informative: true, Note: note}
}

// caseSpecificText matches a number with the punctuation of arrays and shapes around it.
var caseSpecificText = regexp.MustCompile(`[-+\s,.\[\]()]*(0x[0-9a-f]+|\d[\d.]*(e[-+]?\d+)?)[\s,.\[\]()]*`)

// signature is equal for failures that count as one: a wrong answer in the same part of the reply,
// or a message that differs only in its numbers. Shrinking keeps it.
func (v verdict) signature() string {
	const maxLength = 120
	message := v.part
	switch v.kind { //nolint:exhaustive // the other kinds have no message that tells faults apart
	case errorReply, panicked:
		message = v.detail
	case crash: // a traceback ends with its cause
		message = v.detail[strings.LastIndexByte(v.detail, '\n')+1:]
	}
	return fmt.Sprintf("%s: %.*s", v.kind, maxLength, caseSpecificText.ReplaceAllString(message, ""))
}
