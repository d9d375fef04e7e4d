package check

import (
	"encoding/json/jsontext"
	"fmt"
	"strings"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/internal/text"
)

// Witness is a case kept for the record.
type Witness struct {
	Index   int            `json:"index"`
	Outcome Outcome        `json:"outcome"`
	Case    jsontext.Value `json:"case"`
	Text    string         `json:"text"`
}

// shrink returns the smaller attempt. If shrinking fails, the case as it was found is still the evidence, and note says why.
func (u Unit) shrink() (kept Attempt, note string) {
	defer func() {
		if caught := recover(); caught != nil {
			kept, note = u.Attempt, fmt.Sprintln("the case is not shrunk, since shrinking panicked:", caught)
		}
	}()
	if u.Shrunk != nil {
		// A shrunk case that came out otherwise would be no evidence for the verdict.
		if shrunk := u.Shrunk(); shrunk.Outcome.Status == u.Outcome.Status {
			return shrunk, ""
		}
	}
	return u.Attempt, ""
}

// Witness records the unit's case. The outcome is kept even if the case cannot be shown.
func (u Unit) Witness() (w *Witness) {
	kept, note := u.shrink()
	w = &Witness{Index: u.Index, Outcome: kept.Outcome}
	defer func() {
		if caught := recover(); caught != nil {
			w.Text = fmt.Sprint("showing the case panicked: ", caught)
		}
		w.Text = note + w.Text
	}()
	stored, err := jsonfile.Marshal(kept.Case)
	w.Case, w.Text = stored, string(stored)
	if err != nil {
		w.Text = "the case does not marshal to JSON: " + err.Error()
	} else if kept.Describe != nil {
		w.Text = kept.Describe()
	}
	return w
}

// String shows the case, then both sides and what failed.
func (w *Witness) String() string {
	description := strings.TrimRight(w.Text, "\n")
	if sides := w.Outcome.Sides; sides != nil {
		description += fmt.Sprintf("\nleft side:  %v\nright side: %v", sides.Left, sides.Right)
	}
	return text.JoinNonEmpty("\n", description, w.Outcome.Note)
}

// The "format" of a saved counterexample, and its newest "version".
const (
	CounterexampleFormat  = "mfcheck counterexample"
	CounterexampleVersion = 1
)

// Counterexample is a saved refutation. Replay reads only Claim, Definition and Case.
type Counterexample struct {
	Format     string         `json:"format"`
	Version    int            `json:"version"`
	Claim      string         `json:"claim"`
	Statement  string         `json:"statement"`
	Definition jsontext.Value `json:"definition,omitempty"`
	Seed       uint64         `json:"seed"`
	Index      int            `json:"index"`
	Outcome    Outcome        `json:"outcome"`
	Case       jsontext.Value `json:"case"`
}

// NewCounterexample records a witness against a claim.
func NewCounterexample(claim Claim, seed uint64, w *Witness) Counterexample {
	return Counterexample{CounterexampleFormat, CounterexampleVersion, claim.Name, claim.Statement,
		claim.Trial.Info().Definition, seed, w.Index, w.Outcome, w.Case}
}

// Save writes the file atomically.
func (c Counterexample) Save(path string) error {
	data, err := jsonfile.Format(c, " ")
	if err != nil {
		return err
	}
	return files.Write(path, data)
}

// ReadCounterexample reads a saved file.
func ReadCounterexample(path string) (Counterexample, error) {
	data, err := files.Read(path, files.MaxBytes)
	if err != nil {
		return Counterexample{}, err
	}
	return ParseCounterexample(path, data)
}

// ParseCounterexample reads the bytes of a saved file. The file's name is for errors.
func ParseCounterexample(file string, data []byte) (Counterexample, error) {
	var c Counterexample
	if err := jsonfile.ParseVersioned(file, data, "counterexample", CounterexampleVersion, &c); err != nil {
		return Counterexample{}, err
	}
	if c.Claim == "" || c.Case == nil {
		return Counterexample{}, &files.Error{File: file, Cause: `a counterexample needs the keys "claim" and "case", in lower case`}
	}
	return c, nil
}
