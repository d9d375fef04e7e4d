package ci

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/jsonfile"
)

const (
	stateFormat    = "mfcheck shard"
	stateVersion   = 1
	stateDirectory = "shards"
	maxStateBytes  = 32 << 20
)

// state is the work that one shard has done. It is saved whole, so a file
// always holds a true state, even if several processes write it.
type state struct {
	Format     string `json:"format"`
	Version    int    `json:"version"`
	Run        Run    `json:"run"`
	Executable string `json:"executable"`
	// Ended says that the shard used up its work or its time.
	Ended       bool          `json:"ended"`
	Elapsed     time.Duration `json:"elapsed"`
	Regressions []Regression  `json:"regressions,omitempty"`
	Claims      []*progress   `json:"claims"`

	file string // from which it was read
}

// progress is a shard's work on one claim, with all that a merge needs to know of the claim.
type progress struct {
	Initial    check.Result   `json:"claim"`
	Definition jsontext.Value `json:"definition,omitempty"`
	Command    []string       `json:"command,omitempty"`
	Program    []string       `json:"program,omitempty"`
	// Planned is the number of units of the whole run. If time cuts it short, "holds" takes Needed of them.
	Planned int `json:"planned"`
	Needed  int `json:"needed"`

	Regressed *regressed    `json:"regressed,omitempty"`
	Parts     []part        `json:"parts"`
	Spent     time.Duration `json:"spent"`
}

// part is the tally of consecutive units.
type part struct {
	From int `json:"from"`
	check.Tally
	Points []Point `json:"points,omitempty"`
}

// newPart tallies one unit. It records a tightest case or a warning only
// if that would replace the one in witnesses, which are of earlier units.
func newPart(unit check.Unit, witnesses check.Tally) part {
	p := part{From: unit.Index, Tally: witnesses}
	p.Add(unit)
	if p.Tightest == witnesses.Tightest {
		p.Tightest, p.Tightness, p.Slack = nil, nil, nil
	}
	if p.Warning == witnesses.Warning {
		p.Warning = nil
	}
	if unit.Index < PlottedCases && p.Refutation == nil {
		p.Points = ListPoints(unit.Outcome)
	}
	return p
}

func (p *part) end() int { return p.From + p.Cases }

// insertPart adds a part to a sorted list, and joins it with the parts that it touches.
func insertPart(parts []part, p part) []part {
	index, _ := slices.BinarySearchFunc(parts, p, compareParts)
	parts = slices.Insert(parts, index, p)
	for _, i := range []int{index + 1, index} {
		if i > 0 && i < len(parts) && parts[i-1].end() == parts[i].From {
			parts[i-1].Join(parts[i].Tally)
			parts[i-1].Points = append(parts[i-1].Points, parts[i].Points...)
			parts = slices.Delete(parts, i, i+1)
		}
	}
	return parts
}

func compareParts(a, b part) int { return cmp.Compare(a.From, b.From) }

// end returns the number of the unit after the last one done.
func (p *progress) end() int {
	if len(p.Parts) == 0 {
		return 0
	}
	return p.Parts[len(p.Parts)-1].end()
}

func (p *progress) isRefuted() bool {
	return p.Regressed != nil || len(p.Parts) > 0 && p.Parts[len(p.Parts)-1].Refutation != nil
}

func (s *state) isSameRun(other *state) bool {
	return s.Run.ID == other.Run.ID && s.Run.Shard.Count == other.Run.Shard.Count && len(s.Claims) == len(other.Claims)
}

func (s *state) path(out string) string {
	name := "shard-" + s.Run.ID
	if shard := s.Run.Shard; shard.Count > 0 {
		name += fmt.Sprintf("-%d-of-%d", shard.Index, shard.Count)
	}
	return filepath.Join(out, stateDirectory, name+".json")
}

// takeSnapshot returns a function that saves the state as it is now.
func (s *state) takeSnapshot(out string) (save func() error) {
	data, err := jsonfile.Marshal(s)
	path := s.path(out)
	return func() error {
		if err := cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
			return err
		}
		return files.Write(path, append(data, '\n'))
	}
}

func readState(path string) (*state, error) {
	data, err := files.Read(path, maxStateBytes)
	if err != nil {
		return nil, err
	}
	s := &state{file: path}
	if err := jsonfile.ParseVersioned(path, data, "shard", stateVersion, s); err != nil {
		return nil, err
	}
	if err := s.validate(); err != nil {
		return nil, &files.Error{File: path, Cause: err.Error()}
	}
	return s, nil
}

// validate checks that every part lies in the shard's own blocks, in order, so that no unit can count twice.
func (s *state) validate() error {
	if len(s.Claims) == 0 || slices.Contains(s.Claims, nil) {
		return errors.New("a claim is missing")
	}
	for claimIndex, p := range s.Claims {
		if p.Needed < 1 || p.Planned < p.Needed || p.Planned > MaxCases || p.Initial.Cases != 0 || p.Initial.Refutation != nil ||
			!slices.Contains([]check.Verdict{check.Holds, check.Refuted, check.Measured}, p.Initial.Expected) {
			return fmt.Errorf("the plan of claim %.60q is damaged", p.Initial.Name)
		}
		next := 0
		for _, part := range p.Parts {
			counted := part.Cases > 0 && part.Cases <= p.Planned && part.Decided <= part.Cases && part.Informative <= part.Decided
			for at := part.From; counted && at < part.end(); at = next {
				var from int
				from, next = s.Run.Shard.nextBlock(claimIndex, p.Planned, next)
				counted = from == at && from < next
			}
			next = part.end()
			if !counted {
				return fmt.Errorf("the work on claim %.60q is damaged", p.Initial.Name)
			}
		}
	}
	return nil
}
