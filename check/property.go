package check

import (
	"encoding/json/jsontext"
	"fmt"
	"iter"
	"reflect"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/files/jsonfile"
)

// Property is a Trial made of a generator and a pure check. C must survive a
// round trip through JSON.
type Property[C any] struct {
	// Generate constructs cases that meet the claim's assumptions.
	Generate *rapid.Generator[C]
	// List replaces Generate for a claim about a few fixed cases.
	List []C
	// Validate reports why a stored or shrunk case is not one that the claim speaks of.
	Validate func(C) error
	// Check decides a valid case.
	Check func(C) Outcome
	// Shrink yields smaller cases, the smallest first. It may be nil.
	Shrink func(C) iter.Seq[C]
	// Scope and FalseAlarm are those of Info.
	Scope, FalseAlarm string
}

// maxShrinkChecks bounds the cases that are decided while one counterexample shrinks.
const maxShrinkChecks = 3000

// Attempt decides the case of the given seed, or of the given index in List.
func (p Property[C]) Attempt(seed uint64, index int) (attempt Attempt) {
	if p.List != nil {
		attempt = p.decideGenerated(p.List[index%len(p.List)])
	} else {
		attempt = p.decideGenerated(Draw(p.Generate, seed))
	}
	if attempt.Shrunk != nil {
		return attempt.Shrunk()
	}
	return attempt
}

// AttemptFrom decides a case that is drawn from Generate or List.
func (p Property[C]) AttemptFrom(t *rapid.T) Attempt {
	if p.List != nil {
		p.Generate = rapid.SampledFrom(p.List)
	}
	return p.decideGenerated(p.Generate.Draw(t, "case"))
}

func (p Property[C]) decideGenerated(c C) Attempt {
	if err := p.Validate(c); err != nil {
		panic(fmt.Sprintf("the generator made an invalid case: %v", err))
	}
	attempt := p.decide(c)
	if attempt.Outcome.Status == StatusRefuted && p.Shrink != nil {
		refutes := func(c C) bool { return p.Validate(c) == nil && p.Check(c).Status == StatusRefuted }
		attempt.Shrunk = func() Attempt { return p.decide(Minimise(c, p.Shrink, maxShrinkChecks, refutes)) }
	}
	return attempt
}

func (p Property[C]) decide(c C) Attempt {
	attempt := Attempt{Outcome: p.Check(c), Case: c}
	if described, ok := any(c).(fmt.Stringer); ok {
		attempt.Describe = described.String
	}
	return attempt
}

// Replay validates and decides a stored case.
func (p Property[C]) Replay(stored jsontext.Value) (Attempt, error) {
	var c C
	if err := jsonfile.Unmarshal(stored, &c); err != nil {
		return Attempt{}, err
	}
	if value := reflect.ValueOf(&c).Elem(); value.Kind() == reflect.Pointer && value.IsNil() {
		return Attempt{}, fmt.Errorf("the case is missing")
	}
	if err := p.Validate(c); err != nil {
		return Attempt{}, err
	}
	return p.decide(c), nil
}

// Info describes the cases.
func (p Property[C]) Info() Info {
	return Info{Scope: p.Scope, Exhaustive: len(p.List), FalseAlarm: p.FalseAlarm}
}

// Draw returns the generator's value for a seed, the same on every machine.
// It panics if the generator does, where rapid's Example would draw again in silence.
func Draw[C any](generator *rapid.Generator[C], seed uint64) C {
	var failure any
	value := rapid.Custom(func(t *rapid.T) (value C) {
		defer func() {
			caught := recover()
			if fmt.Sprintf("%T", caught) == rapidRejection {
				panic(caught)
			}
			failure = caught
			rapid.Bool().Draw(t, "padding") // rapid rejects a value for which nothing was drawn
		}()
		return generator.Draw(t, "case")
	}).Example(int(seed >> 33))
	if failure != nil {
		panic(fmt.Sprint("the generator panicked: ", failure))
	}
	return value
}

// rapidRejection is the type of the panic by which Filter and Skip ask for another draw.
const rapidRejection = "rapid.invalidData"
