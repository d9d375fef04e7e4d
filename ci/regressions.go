package ci

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/jsonfile"
)

// Regression is the outcome of a saved counterexample under today's claim of its name.
type Regression struct {
	File   string       `json:"file"`
	Claim  string       `json:"claim,omitempty"`
	Status check.Status `json:"status"`
	Note   string       `json:"note,omitempty"`
}

// Skipped is the status of a saved file that is no case of any claim of the run.
const Skipped check.Status = "skipped"

// regressed is a saved counterexample that still refutes its claim.
type regressed struct {
	File    string        `json:"file"`
	Witness check.Witness `json:"witness"`
}

// replayRegressions adds the outcomes of the saved counterexamples to s, and to each claim the first that refutes it.
func (c Campaign) replayRegressions(ctx context.Context, s *state) error {
	if c.Regressions == "" {
		return nil
	}
	paths, err := findFiles(c.Regressions, jsonFileName)
	for _, path := range paths {
		// Saved progress, and the file to which this run's output is redirected, are no counterexamples.
		isState := stateFileName.MatchString(filepath.Base(path)) && filepath.Base(filepath.Dir(path)) == stateDirectory
		if err == nil && ctx.Err() == nil && (path == c.Regressions || !isState && files.FindStandardStream(path) == nil) {
			err = c.replayFile(ctx, path, s)
		}
	}
	return err
}

var counterexampleFileName = regexp.MustCompile(`-[0-9a-f]{16}\.json$`)

// replayFile skips valid JSON of another kind, unless it is the only file. Any
// other file that cannot be read as a counterexample is an error.
func (c Campaign) replayFile(ctx context.Context, path string, s *state) error {
	data, err := files.Read(path, files.MaxBytes)
	if err != nil {
		return err
	}
	saved, err := check.ParseCounterexample(path, data)
	regression := Regression{File: path, Claim: saved.Claim, Status: Skipped}
	switch index := slices.IndexFunc(c.Claims, func(claim check.Claim) bool { return claim.Name == saved.Claim }); {
	case err != nil && (path == c.Regressions || counterexampleFileName.MatchString(path) || !isOtherJSON(data)):
		return err
	case err != nil:
		regression.Note = "it is not a counterexample"
	case index < 0:
		regression.Note = fmt.Sprintf("no claim of this run is named %.100q", saved.Claim)
	default:
		p := s.Claims[index]
		attempt, err := replayCase(c.Claims[index], saved)
		regression.Status, regression.Note = attempt.Outcome.Status, attempt.Outcome.Note
		switch {
		case ctx.Err() != nil: // the signal may also have killed a program under test
			return nil
		case err != nil && isDamaged(saved, p.Initial.Info, err):
			return &files.Error{File: path, Cause: "the claim is unchanged, and the case is not valid for it: " + err.Error()}
		case err != nil:
			regression.Status, regression.Note = Skipped, "it no longer applies: "+err.Error()
		case regression.Status == check.StatusRefuted && p.Regressed == nil:
			p.Regressed = &regressed{path, *check.Unit{Index: -1, Attempt: attempt}.Witness()}
		}
	}
	s.Regressions = append(s.Regressions, regression)
	return nil
}

// isOtherJSON reports whether data is valid JSON with no sign of being a counterexample.
func isOtherJSON(data []byte) bool {
	var document any
	if jsonfile.Parse("", data, &document) != nil {
		return false
	}
	object, _ := document.(map[string]any)
	return (object["claim"] == nil || object["case"] == nil) && !bytes.Contains(data, []byte(check.CounterexampleFormat))
}

// isDamaged reports whether a change of the claim cannot explain why it refused the saved case.
func isDamaged(saved check.Counterexample, info check.Info, replayErr error) bool {
	if !jsonfile.Equal(saved.Definition, info.Definition) {
		return false
	}
	_, isMalformed := errors.AsType[*jsonfile.Error](replayErr)
	return isMalformed || info.Definition != nil && info.Inputs == ""
}

// replayCase leaves a case undecided if deciding it panics.
func replayCase(claim check.Claim, saved check.Counterexample) (attempt check.Attempt, err error) {
	defer func() {
		if caught := recover(); caught != nil {
			attempt.Outcome = check.Outcome{Status: check.StatusUndecided, Note: fmt.Sprint("deciding it panicked: ", caught)}
		}
	}()
	return claim.Trial.Replay(saved.Case)
}
