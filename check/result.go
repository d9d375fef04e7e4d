package check

import (
	"cmp"
	"fmt"

	"github.com/mfcheck/mfcheck/internal/text"
)

// Panic is a unit that panicked.
type Panic struct {
	Index   int    `json:"index"`
	Message string `json:"message"`
}

// Result is the verdict on a claim, with its evidence.
type Result struct {
	Name      string   `json:"name"`
	Statement string   `json:"statement"`
	Origin    Origin   `json:"origin,omitempty"`
	Source    string   `json:"source,omitempty"`
	Verdict   Verdict  `json:"verdict"`
	Expected  Verdict  `json:"expected"`
	Variant   *Variant `json:"variant,omitempty"`
	// Reason says why the verdict is Undecided.
	Reason string `json:"reason,omitempty"`
	// Caveat qualifies a verdict of Holds: left/right still grows at a limit of the search.
	Caveat string `json:"caveat,omitempty"`

	Tally
	// Counterexample is the path where the refutation was saved.
	Counterexample string `json:"counterexample,omitempty"`

	// Scope is written from the Coverage and from Info.Scope.
	Scope string `json:"scope"`
	Info
}

// A verdict of Holds on generated cases needs this many decided cases, and
// this many informative ones.
const (
	MinDecided     = 20
	MinInformative = 10
)

// NewResult is the result of no work on the claim.
func NewResult(claim Claim) *Result {
	r := &Result{Name: claim.Name, Statement: claim.Statement, Origin: claim.Origin, Source: claim.Source,
		Expected: claim.Expected(), Variant: claim.Variant, Info: claim.Trial.Info()}
	r.updateVerdict()
	return r
}

// Add counts the next unit. Units come in order, and none counts after one that refutes.
func (r *Result) Add(unit Unit) {
	r.Tally.Add(unit)
	r.updateVerdict()
}

// Join counts a later range of units.
func (r *Result) Join(later Tally) {
	r.Tally.Join(later)
	r.updateVerdict()
}

func (r *Result) updateVerdict() {
	minDecided, minInformative := MinDecided, MinInformative
	if r.Exhaustive > 0 {
		minDecided, minInformative = r.Exhaustive, 1
	}
	if r.DecideAll {
		minDecided = max(minDecided, r.Cases-r.Unmet-r.Undefined)
	}
	// A result that an earlier release stored has a scope, and nothing to write one from.
	r.Scope = cmp.Or(r.Coverage.formatScope(r.Info.Scope), r.Scope)
	r.Verdict, r.Reason, r.Caveat = Undecided, "", ""
	switch {
	case r.Refutation != nil:
		r.Verdict = Refuted
	case len(r.Panics) > 0:
		r.Reason = fmt.Sprintf("case %d panicked: %s", r.Panics[0].Index, r.Panics[0].Message)
	case r.Expected == Measured && r.Tightest != nil:
		r.Verdict, r.Caveat = Measured, r.Coverage.formatGrowth()
	case r.Suspect != "":
		r.Reason = r.Suspect
	case r.Decided < minDecided:
		r.Reason = fmt.Sprintf("%d of %d cases were decided, and a verdict needs %d", r.Decided, r.Cases, minDecided)
		r.Reason = text.JoinNonEmpty(": ", r.Reason, r.Obstacle)
	case r.Undefined > r.Decided:
		r.Reason = fmt.Sprintf("the claim has no value in %d of %d cases, and only %d were decided: %s", r.Undefined, r.Cases, r.Decided, r.UndefinedNote)
	case r.Informative < minInformative:
		r.Reason = fmt.Sprintf("%d of %d decided cases were informative, and a verdict needs %d", r.Informative, r.Decided, minInformative)
		r.Reason = text.JoinNonEmpty(": in the first of the others, ", r.Reason, r.UninformativeNote)
	default:
		r.Verdict, r.Caveat = Holds, r.Coverage.formatGrowth()
	}
}

// Exit statuses of the command.
const (
	ExitOK           = 0 // every claim came out as expected
	ExitRefuted      = 1 // a claim that should hold is refuted
	ExitUsage        = 2 // bad usage or input
	ExitInconclusive = 3 // too little was decided, or an expected refutation was not found
)
