package ci

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/mfcheck/mfcheck/check"
)

// Run is what it takes to repeat a campaign.
type Run struct {
	// ID is a hash of the version, the claims, their models and the settings.
	ID      string `json:"id"`
	Mfcheck string `json:"mfcheck"`
	Seed    uint64 `json:"seed"`
	Cases   int    `json:"cases,omitempty"`
	Time    string `json:"time,omitempty"`
	Shard   Shard  `json:"shard,omitzero"`
	Command string `json:"command,omitempty"`
}

// Result is the outcome of a campaign, or of the merge of its shards. Its JSON
// holds no timing, and is the same for any number of jobs and shards.
type Result struct {
	Run         Run          `json:"run"`
	Claims      []*Claim     `json:"claims"`
	Regressions []Regression `json:"regressions,omitempty"`
	// Incomplete says what is missing from a run that was interrupted, or from a merge.
	Incomplete string `json:"incomplete,omitempty"`
}

// Claim is the result of one claim of a campaign.
type Claim struct {
	check.Result
	// Regression is the saved counterexample that refuted the claim before any search.
	Regression string `json:"regression,omitempty"`
	// Replay is the command that decides the counterexample again, and Repeat the one that does the same search.
	Replay string `json:"replay,omitempty"`
	Repeat string `json:"repeat,omitempty"`
	// Assumptions has the results of the claim's AblatedClaims.
	Assumptions []Assumption `json:"assumptions,omitempty"`

	// Points are the informative inequalities that held among the first PlottedCases cases.
	Points []Point `json:"-"`
	// Spent is the time of all workers together.
	Spent time.Duration `json:"-"`
}

// PlottedCases is the number of a claim's first cases whose two sides are kept for plots.
const PlottedCases = 300

// Point is the lower end of a case's left side and the upper end of its right side, rounded for a plot.
type Point [2]float32

// ListPoints returns the point of an informative inequality whose sides a float32 can hold, or nil.
func ListPoints(outcome check.Outcome) []Point {
	if !outcome.Informative || outcome.Sides == nil || outcome.Sides.Equation {
		return nil
	}
	left, right := outcome.Sides.Left.Lo.Float(), outcome.Sides.Right.Hi.Float()
	if max(math.Abs(left), math.Abs(right)) >= math.MaxFloat32 {
		return nil
	}
	return []Point{{float32(left), float32(right)}}
}

// Status is what a claim's verdict means for the run.
type Status int

// The statuses, the worst first.
const (
	Failed       Status = iota // refuted, and expected to hold
	Inconclusive               // undecided, or not refuted as expected
	Pending                    // left to the merge by a shard that ended
	Passed                     // as expected
)

func (s Status) String() string { return [...]string{"failed", "inconclusive", "pending", "passed"}[s] }

// StatusOf classifies one of the result's claims.
func (r *Result) StatusOf(c *Claim) Status {
	switch {
	case c.Verdict == c.Expected:
		return Passed
	case c.Verdict == check.Refuted:
		return Failed
	case r.Run.Shard.Count > 0 && r.Incomplete == "":
		return Pending
	}
	return Inconclusive
}

// ExitStatus returns one of check's exit statuses, by the worst Status.
func (r *Result) ExitStatus() int {
	worst := Passed
	for _, c := range r.Claims {
		worst = min(worst, r.StatusOf(c))
	}
	if worst == Failed {
		return check.ExitRefuted
	} else if worst == Inconclusive || r.Incomplete != "" {
		return check.ExitInconclusive
	}
	return check.ExitOK
}

// buildResult joins the work of distinct shards of one run: all of them, or the one that run names.
// It saves the counterexamples in out, unless that is empty. An error means that one was not saved.
func buildResult(run Run, shards []*state, out string) (r *Result, err error) {
	r = &Result{Run: run, Incomplete: describeIncomplete(run, shards)}
	for _, s := range shards {
		for _, regression := range s.Regressions {
			if !slices.Contains(r.Regressions, regression) {
				r.Regressions = append(r.Regressions, regression)
			}
		}
	}
	for claimIndex, plan := range shards[0].Claims {
		claim := joinShards(shards, claimIndex)
		r.withholdVerdict(claim, plan)
		if complete := r.findCompleteClaim(claim); complete != nil {
			err = errors.Join(err, complete.addAblation(claim, run, out))
		} else {
			r.Claims = append(r.Claims, claim)
		}
	}
	for _, claim := range r.Claims {
		err = errors.Join(err, claim.saveCounterexample(out, run.Seed))
	}
	return r, err
}

// joinShards counts the shards' work on one claim, in the order of its units.
func joinShards(shards []*state, claimIndex int) *Claim {
	plan := shards[0].Claims[claimIndex]
	claim := &Claim{Result: plan.Initial}
	claim.Definition = plan.Definition
	claim.Join(check.Tally{}) // a stored verdict is never trusted
	var parts []part
	var saved *regressed
	for _, s := range shards {
		p := s.Claims[claimIndex]
		parts, saved, claim.Spent = append(parts, p.Parts...), cmp.Or(saved, p.Regressed), claim.Spent+p.Spent
	}
	if saved != nil {
		claim.addRefutation(&saved.Witness)
		claim.Regression, claim.Repeat = saved.File, quoteCommand(plan.Command, plan.Program, "--regressions", saved.File)
		return claim
	}
	slices.SortFunc(parts, compareParts)
	reached := 0
	for _, part := range parts {
		if claim.Refutation == nil {
			claim.Join(part.Tally)
			claim.Points, reached = append(claim.Points, part.Points...), part.end()
		}
	}
	cases := plan.Planned
	if cases == MaxCases {
		cases = max(reached, plan.Needed)
	}
	claim.Repeat = quoteCommand(plan.Command, plan.Program, "--seed", fmt.Sprint(shards[0].Run.Seed), "--cases", fmt.Sprint(cases))
	return claim
}

func (c *Claim) addRefutation(w *check.Witness) {
	c.Join(check.Tally{Cases: 1, Decided: 1, Informative: 1, Tightest: w, Refutation: w})
}

// withholdVerdict makes a claim undecided if work is missing or a regression is undecided. A refutation stands.
func (r *Result) withholdVerdict(c *Claim, plan *progress) {
	var reason string
	switch {
	case c.Verdict == check.Refuted || c.Cases == plan.Planned && r.Run.Shard.Count == 0:
	case r.Incomplete != "":
		reason = fmt.Sprintf("%s, so only %d cases were done", r.Incomplete, c.Cases)
	case r.Run.Shard.Count > 0:
		reason = fmt.Sprintf("this is shard %v, and only a merge gives a verdict", r.Run.Shard)
	case c.Cases < plan.Needed:
		reason = fmt.Sprintf("the time ran out after %d cases, and a verdict needs %d", c.Cases, plan.Needed)
	}
	if reason != "" {
		if len(c.Panics) > 0 || c.Decided == 0 && c.Cases > 0 {
			reason += "; " + c.Reason
		}
		c.Verdict, c.Reason = check.Undecided, reason
	}
	for _, regression := range r.Regressions {
		if c.Verdict == check.Holds && regression.Claim == c.Name && regression.Status == check.StatusUndecided {
			c.Verdict, c.Reason = check.Undecided, fmt.Sprintf("the saved counterexample %s is undecided, so it may still refute the claim", regression.File)
		}
	}
}

// AddRefutation inserts after Claims[row] a copy of it with another refutation,
// and saves that in the directory out, unless out is empty.
func (r *Result) AddRefutation(row int, witness *check.Witness, out string) error {
	claim := *r.Claims[row]
	claim.Verdict, claim.Reason, claim.Refutation = check.Refuted, "", witness
	claim.Regression, claim.Counterexample, claim.Replay, claim.Spent = "", "", "", 0
	r.Claims = slices.Insert(r.Claims, row+1, &claim)
	return claim.saveCounterexample(out, r.Run.Seed)
}

var unsafeInFileName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// saveCounterexample names the file by a hash of its contents, so it never replaces a different one.
func (c *Claim) saveCounterexample(out string, seed uint64) error {
	w := c.Refutation
	if c.Expected == check.Measured && c.Tightest != nil { // the worst case of a sweep, with the status that it has in check
		w = new(*c.Tightest)
		w.Outcome = check.AtMost(w.Outcome.Sides.Left, w.Outcome.Sides.Right)
	}
	if w == nil || out == "" {
		return nil
	}
	saved := check.Counterexample{Format: check.CounterexampleFormat, Version: check.CounterexampleVersion,
		Claim: c.Name, Statement: c.Statement, Definition: c.Definition,
		Seed: seed, Index: w.Index, Outcome: w.Outcome, Case: w.Case}
	name := cmp.Or(strings.Trim(unsafeInFileName.ReplaceAllString(c.Name, "-"), "-"), "claim")
	path := filepath.Join(out, fmt.Sprintf("%.80s-%s.json", name, hashJSON(saved)))
	if err := cmp.Or(os.MkdirAll(out, 0o777), saved.Save(path)); err != nil {
		return fmt.Errorf("the counterexample to %s is not saved: %w", c.Name, err)
	}
	c.Counterexample, c.Replay = path, "mfcheck replay "+shellescape.Quote(AsArgument(path))
	return nil
}

// quoteCommand gives "command flags -- program" for a POSIX shell. It is empty if command is.
func quoteCommand(command, program []string, flags ...string) string {
	if len(command) == 0 {
		return ""
	} else if len(program) > 0 {
		flags = append(flags, "--")
	}
	return shellescape.QuoteCommand(slices.Concat(command, flags, program))
}

// AsArgument spells a path so that a command does not take it for a flag.
func AsArgument(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}
