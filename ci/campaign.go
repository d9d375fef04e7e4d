// Package ci runs many claims as one campaign, which can be split between
// machines, interrupted and resumed. Package ci/report writes its result for
// people and for CI systems.
package ci

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"github.com/mfcheck/mfcheck/check"
)

// Limits of a campaign.
const (
	MaxCases = math.MaxInt >> 2
	MaxJobs  = 4096
)

// Campaign is a list of claims with the settings to check them. Only Claims is required.
type Campaign struct {
	Claims []check.Claim
	check.Settings
	// Time, with Cases left at 0, is how long to search; the claims share it.
	// With Cases set, it only cuts the run short.
	Time  time.Duration
	Shard Shard

	// Out is the directory for counterexamples and saved progress. If it is empty, nothing is written.
	Out    string
	Resume Resume
	// Regressions is a directory of saved counterexamples, or one of them, to replay first.
	Regressions string

	// Command is the command line that selects the claims, without the settings
	// above, and CommandFor the one that selects a single claim. Results quote them.
	Command    []string
	CommandFor func(claim string) []string
	// Program is the command line of the program under test, if there is one.
	Program []string

	// Progress is told the fraction of the work that is done, and the number of claims that are not.
	Progress func(done float64, unfinished int)
	// Notice is told what does not change the result, such as that a run was resumed.
	Notice func(message string)
}

// Resume says which saved progress of the same run a campaign goes on from.
type Resume int

// The ways to resume.
const (
	// ResumeNever starts afresh.
	ResumeNever Resume = iota
	// ResumeInterrupted goes on with a run that did not end.
	ResumeInterrupted
	// ResumeAlways also takes up a run that ended, so a finished one is not done again.
	// Otherwise only a shard leaves its progress behind when it ends.
	ResumeAlways
)

// Run checks the claims and saves their counterexamples. If the context ends
// first, the claims that it leaves unfinished are undecided, and Run returns
// without waiting for the cases in progress. An error that
// comes with a result means that a file could not be written.
func (c Campaign) Run(ctx context.Context) (*Result, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	s := c.newState()
	if err := c.replayRegressions(ctx, s); err != nil {
		return nil, err
	}
	if c.Out != "" && c.Resume != ResumeNever {
		c.resume(s)
	}
	// Work that is to be kept is saved before it starts, to find a directory that cannot be written.
	isKept := c.Out != "" && (c.Shard.Count > 0 || c.Resume == ResumeAlways)
	if isKept {
		if err := s.takeSnapshot(c.Out)(); err != nil {
			return nil, err
		}
	}
	c.runWorkers(ctx, s)
	result, err := buildResult(s.Run, []*state{s}, c.Out)
	if isKept || c.Out != "" && !s.Ended {
		err = errors.Join(s.takeSnapshot(c.Out)(), err)
	} else if c.Out != "" && err == nil {
		_ = os.Remove(s.path(c.Out)) // the directories stay, since another run may be about to write in them
	}
	return result, err
}

func (c Campaign) validate() error {
	switch {
	case len(c.Claims) == 0:
		return errors.New("there is no claim to check")
	case c.Cases < 0 || c.Cases > MaxCases:
		return fmt.Errorf("the number of cases must be from 1 to %d", MaxCases)
	case c.Jobs < 0 || c.Jobs > MaxJobs:
		return fmt.Errorf("the number of jobs must be from 1 to %d", MaxJobs)
	case c.Time < 0:
		return errors.New("the time must be positive")
	}
	for i, claim := range c.Claims {
		if slices.ContainsFunc(c.Claims[:i], func(other check.Claim) bool { return other.Name == claim.Name }) {
			return fmt.Errorf("two claims are named %q", claim.Name)
		}
	}
	return c.Shard.validate()
}

// isOpenEnded reports whether only the clock ends the search.
func (c Campaign) isOpenEnded() bool { return c.Time > 0 && c.Cases == 0 }

// newState returns the state of no work.
func (c Campaign) newState() *state {
	run, flags := Run{Mfcheck: Version(), Seed: c.Seed, Cases: c.Cases, Shard: c.Shard}, []string{"--seed", fmt.Sprint(c.Seed)}
	if c.Cases > 0 {
		flags = append(flags, "--cases", fmt.Sprint(c.Cases))
	}
	if c.Time > 0 {
		run.Time, flags = c.Time.String(), append(flags, "--time", c.Time.String())
	}
	if c.Regressions != "" {
		flags = append(flags, "--regressions", c.Regressions)
	}
	// The identity holds all that a unit's outcome or the list of units depends on.
	identity := []any{run.Mfcheck, c.Seed, c.Program}
	if c.isOpenEnded() {
		identity = append(identity, c.Time)
	}
	var plans []*progress
	for _, claim := range c.Claims {
		p := c.planClaim(claim)
		plans, identity = append(plans, p), append(identity, p.Initial, p.Planned, p.Needed, p.Definition, p.Initial.Inputs)
	}
	run.ID, run.Command = hashJSON(identity), quoteCommand(c.Command, c.Program, flags...)
	return &state{Format: stateFormat, Version: stateVersion, Run: run, Executable: executableHash(), Claims: plans}
}

func (c Campaign) planClaim(claim check.Claim) *progress {
	p := &progress{Initial: *check.NewResult(claim), Planned: c.CasesOf(claim), Command: c.Command, Program: c.Program}
	p.Definition, p.Needed = p.Initial.Definition, min(p.Planned, check.Settings{}.CasesOf(claim))
	if c.isOpenEnded() && p.Initial.Exhaustive == 0 {
		p.Planned = MaxCases
	}
	if c.CommandFor != nil {
		p.Command = c.CommandFor(claim.Name)
	}
	return p
}

// resume takes over saved work, if this very executable did it.
func (c Campaign) resume(s *state) {
	saved, err := readState(s.path(c.Out))
	switch {
	case errors.Is(err, os.ErrNotExist):
	case err != nil:
		c.notify("starting afresh: %v", err)
	case saved.isSameRun(s) && saved.Run.Shard == c.Shard && s.Executable != "" && saved.Executable == s.Executable &&
		(!saved.Ended || c.Resume == ResumeAlways):
		cases := 0
		for i, p := range saved.Claims {
			s.Claims[i].Parts, s.Claims[i].Spent = p.Parts, p.Spent
			for _, part := range p.Parts {
				cases += part.Cases
			}
		}
		if c.isOpenEnded() {
			s.Elapsed = saved.Elapsed
		}
		if cases > 0 {
			c.notify("resuming: %d cases are already done in %s", cases, s.path(c.Out))
		}
	}
}

func (c Campaign) notify(format string, args ...any) {
	if c.Notice != nil {
		c.Notice(fmt.Sprintf(format, args...))
	}
}
