package bounds

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/internal/search/meanfield"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Quantity gives a name in formulas its meaning. A program adds one of its own
// by passing it to New or Read; search, shrinking and replay then work on it.
// Its fields are
//
//	Name    string
//	Meaning string // one line
//	Needs   Needs  // the parts of a case, beside the true model, that Measure reads
//	Measure func(*Measurement) (exact.Interval, error)
//
// Measure returns a proven enclosure, or an error if the quantity has no finite
// value in this case. It must be pure.
type Quantity = inequality.Quantity

// Measurement is a Case that is being measured at one precision. Its field Width is
// the target width of a total cost, and Effort is the budget for suprema over μ.
// Its method Of(name) measures another quantity.
type Measurement = inequality.Measurement

// Case is one instance of a bound. It has the model True, and the parts that the bound's quantities need.
type Case = inequality.Case

// Needs is a set of parts of a case. A claim ranges over what its quantities need.
type Needs = inequality.Needs

// The parts of a case.
const (
	NeedsLearned    = inequality.NeedsLearned    // Case.Learned
	NeedsOther      = inequality.NeedsOther      // Case.Other, a second start
	NeedsAgents     = inequality.NeedsAgents     // Case.Agents
	NeedsTeam       = inequality.NeedsTeam       // Case.Agents, with a start that is a law of so many agents
	NeedsPlan       = inequality.NeedsPlan       // Case.Plan, which is any plan
	NeedsOpenLoop   = inequality.NeedsOpenLoop   // Case.Plan, within eps of optimal in the learned model
	NeedsClosedLoop = inequality.NeedsClosedLoop // Case.Closed, likewise
	NeedsFeedback   = inequality.NeedsFeedback   // Case.Feedback, likewise
	NeedsPolicy     = inequality.NeedsPolicy     // Case.Policy
	NeedsFit        = inequality.NeedsFit        // Case.Fit
	NeedsHorizon    = inequality.NeedsHorizon    // a finite horizon
)

// Names lists the name and the meaning of each built-in quantity, then of each shorthand.
func Names() []Quantity { return inequality.ListNames() }

// builtInTrial is the trial of a claim on the built-in quantities.
type builtInTrial struct {
	*meanfield.Trial
	source
}

func (s source) newBuiltInClaim(bound inequality.Bound) check.Claim {
	const defaultCases, slowCases = 1000, 200
	s.file, bound.Fixed = bound.File, s.fixed
	trial := builtInTrial{meanfield.NewTrial(&bound), s}
	if trial.IsFixed() || !trial.HasSmallSizes() {
		return s.newClaim(trial, slowCases)
	}
	return s.newClaim(trial, defaultCases)
}

// Fix returns the claim with a size or beta fixed. For a size, that replaces what over says.
func (t builtInTrial) Fix(name, value string) (fixed check.Claim, isDiscount bool, err error) {
	d := t.Definition
	switch {
	case t.IsFixed() && name != "N":
		return fixed, false, fmt.Errorf("only N can vary on a given model, not %.60s", name)
	case name == "N" && !t.Needs.Any(NeedsAgents):
		return fixed, false, errors.New("the claim does not depend on N")
	case inequality.MaxSizes[name] > 0:
		d.Over = setEntry(d.Over, name, value)
		fixed, err = t.derive(d)
		return fixed, false, err
	case name != "beta":
		return fixed, false, errors.New(files.Unknown("size", name, []string{"states", "actions", "N", "horizon", "beta"}))
	}
	d.Assume = append(slices.Clone(d.Assume), "beta == "+value)
	if fixed, err = t.derive(d); err != nil {
		return fixed, true, err
	}
	beta, ok := fixed.Trial.(builtInTrial).FindAssumedValue("beta")
	if !ok {
		return fixed, true, fmt.Errorf("beta must be a rational number, not %.40q", value)
	}
	return fixed, true, simplex.CheckDiscount(beta, t.Over["horizon"].Max)
}

// Fixed is a user's own models: True, and Learned unless the search is to try
// learned models around the true one. Near lets the search perturb them by 0.05.
type Fixed = inequality.Fixed

// Fix returns the claim with its models fixed, so that the search ranges only
// over starts, N, plans and whatever else is left open. It reports false if the
// claim is not a bound, or does not range over such models.
func Fix(claim check.Claim, fixed Fixed) (_ check.Claim, ok bool, err error) {
	trial, ok := claim.Trial.(builtInTrial)
	if !ok {
		return claim, false, nil
	}
	if err := fixed.Prepare(); err != nil {
		return claim, false, err
	}
	trial.fixed = fixed
	restricted := trial.newBuiltInClaim(*trial.Bound)
	claim.Trial, claim.Cases = restricted.Trial, restricted.Cases
	return claim, restricted.Trial.(builtInTrial).CheckFixed() == nil || claim.Origin == "", nil
}
