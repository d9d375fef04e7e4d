package fuzz

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Defaults of Options.
const (
	DefaultTolerance      = 1e-9
	DefaultMaxAgents      = 6
	DefaultTimeout        = 5 * time.Second
	DefaultStartupTimeout = 30 * time.Second

	// iterativeTimeout replaces DefaultTimeout for operations that a correct program may solve by iteration.
	iterativeTimeout = 30 * time.Second
	defaultCases     = 1000
	maxAgents        = 200
	maxTolerance     = 1e100
)

// Options say which requests are sent and how replies are verified. The zero value is the default.
type Options struct {
	// Ops limits the run to these operations, and requires each of them.
	Ops []string
	// Specs replace the built-in operations of a program, and each is required. For a Go function, see [Spec.Implement].
	Specs []*Spec
	// Assume has comparisons such as "discount > 0". Each narrows the operations that have the variables that it names.
	Assume []string
	// Regressions is a directory of counterexamples, or one of them. A program must still have their operations.
	Regressions string

	// Precision is that of the implementation's floats. The default is Float64.
	Precision Precision
	// Relative and Absolute set those parts of an operation's Tolerance, by its name.
	Relative, Absolute map[string]float64
	// Approximate sets that part of every operation's Tolerance.
	Approximate float64
	// Strict makes a loss of accuracy a failure.
	Strict bool
	// KeepGoing makes [Options.Test] also report what [FindOtherFailures] finds.
	KeepGoing bool

	// MaxStates and MaxAgents replace the default bounds on the generated sizes.
	MaxStates, MaxAgents int
	// Timeout is the wait for a reply. StartupTimeout replaces it for a program's first reply to each operation.
	Timeout, StartupTimeout time.Duration
	// Seed and Cases are those of the run that the claims are for.
	Seed  uint64
	Cases int
}

func (o Options) validate(available []*operation) (err error) {
	for _, name := range slices.Concat(o.Ops, slices.Sorted(maps.Keys(o.Relative)), slices.Sorted(maps.Keys(o.Absolute))) {
		_, unknownErr := findOperation(available, name)
		err = cmp.Or(err, unknownErr, validateTolerance(name, o.Relative[name]), validateTolerance(name, o.Absolute[name]))
	}
	switch {
	case o.MaxStates < 0 || o.Cases < 0 || o.Timeout < 0 || o.StartupTimeout < 0:
		return errors.New("no size or timeout can be negative")
	case o.MaxAgents < 0 || o.MaxAgents > maxAgents:
		return fmt.Errorf("the number of agents must be from 1 to %d", maxAgents)
	case formats[o.Precision] == nil:
		return fmt.Errorf("the precision is %.40q, and must be %s or %s", o.Precision, Float32, Float64)
	}
	return cmp.Or(err, validateTolerance("an approximate solver", o.Approximate))
}

func validateTolerance(subject string, tolerance float64) error {
	if !(tolerance >= 0 && tolerance <= maxTolerance) {
		return fmt.Errorf("the tolerance of %s is %v, and must be from 0 to %v", subject, tolerance, maxTolerance)
	}
	return nil
}

// selectOperations validates the options, and returns the operations of the run with the assumptions that apply to each.
func (o Options) selectOperations(available []*operation) (selected []*operation, err error) {
	if err := o.validate(available); err != nil {
		return nil, err
	}
	var applied []string
	for _, op := range available {
		if len(o.Ops) > 0 && !slices.Contains(o.Ops, op.name) {
			continue
		}
		for _, assumption := range o.Assume {
			if op, err = op.withAssumption(assumption); err != nil {
				return nil, err
			}
		}
		selected, applied = append(selected, op), append(applied, op.assumed...)
	}
	for _, assumption := range o.Assume {
		if !slices.Contains(applied, assumption) {
			return nil, fmt.Errorf("the assumption %.100q applies to no operation of this run: no request has all the variables that it names", assumption)
		}
	}
	return selected, nil
}

func (o Options) tolerance(op *operation) Tolerance {
	relative, isSet := o.Relative[op.name]
	if !isSet {
		relative = max(op.tolerance, formats[o.Precision].tolerance)
	}
	return Tolerance{relative, o.Absolute[op.name], o.Approximate}
}

func (o Options) timeout(op *operation) time.Duration {
	if op.isIterative {
		return cmp.Or(o.Timeout, iterativeTimeout)
	}
	return cmp.Or(o.Timeout, DefaultTimeout)
}
