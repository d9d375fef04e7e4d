package check

import (
	"encoding/json/jsontext"

	"pgregory.net/rapid"
)

// Trial makes and decides the cases of a claim. Its methods are safe for concurrent use.
type Trial interface {
	// Attempt does one unit of work. A refuting case comes back shrunk, or with Shrunk set.
	Attempt(seed uint64, index int) Attempt
	// Replay decides a stored case, trusting nothing in it. An error means that it is no case of the claim.
	Replay(stored jsontext.Value) (Attempt, error)
	// Info describes the cases.
	Info() Info
}

// RapidTrial is a Trial that can take its case from rapid's stream of choices.
// Then rapid.Check can shrink the case, and Go's fuzzer can steer it by coverage.
type RapidTrial interface {
	Trial
	// AttemptFrom decides a case that is drawn from t. It leaves shrinking to Attempt.Shrunk.
	AttemptFrom(t *rapid.T) Attempt
}

// Maximizer is a Trial of an inequality whose ratio, left side over right side, a sweep can maximise.
type Maximizer interface {
	Trial
	// Fix returns the claim with a set's size, a scalar variable or a built-in size fixed
	// at a value, which may be outside the claim's own range. Its Trial is a Maximizer.
	Fix(name, value string) (fixed Claim, isDiscount bool, err error)
	// Maximize does one unit of work that does not stop at a ratio of 1, polishes its end,
	// and decides it without shrinking. If start is not nil, the search begins at that
	// stored case, which may be one of the same claim fixed at another value.
	Maximize(seed uint64, index int, start jsontext.Value) Attempt
}

// Conditional is a Trial whose assumptions can be dropped.
type Conditional interface {
	Trial
	// Assumptions lists the assumptions as they were written.
	Assumptions() []string
	// Without returns the claim without the assumption at an index of that list.
	Without(index int) (Claim, error)
}

// Info describes the cases of a trial.
type Info struct {
	// Scope says what a verdict of Holds covers. A trial whose attempts report their
	// Coverage gives only the restrictions that are true of every case.
	Scope string `json:"restrictions,omitempty"`
	// Names defines each name that the claim's formulas use, a line each.
	Names []string `json:"names,omitempty"`
	// FalseAlarm, if not empty, marks a statistical check and states its rate of
	// false alarms. Its failure is evidence, not proof.
	FalseAlarm string `json:"false_alarm,omitempty"`
	// Exhaustive is the number of cases if they are a fixed list, which a run then covers once. It is 0 for generated cases.
	Exhaustive int `json:"exhaustive,omitempty"`
	// DecideAll makes the verdict Undecided if any case that is defined and meets the assumptions is not decided.
	DecideAll bool `json:"decide_all,omitempty"`
	// Definition is what a counterexample must hold to be replayed without the
	// claim's own file. It is nil for a claim that is Go code.
	Definition jsontext.Value `json:"-"`
	// Inputs is whatever else a result depends on, such as fixed models, for a run's identity.
	Inputs string `json:"-"`
}

// Attempt is the case that a unit of work ended in.
type Attempt struct {
	Outcome Outcome
	// Searched counts the candidates that were scored on the way to the case.
	Searched int
	// Coverage is what the unit reached. It counts only if the case is decided.
	Coverage Coverage
	// Case marshals to the JSON that Replay reads.
	Case any
	// Describe returns the case as text that can be checked on paper. If it is nil, the text is the JSON.
	Describe func() string
	// Shrunk, if not nil, returns a smaller attempt with the same status, and
	// caches it. It defers a costly shrink until the case is kept as a Witness.
	Shrunk func() Attempt
}
