package ci

import (
	"fmt"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files/jsonfile"
)

// Assumption is the result of checking a claim without one of its assumptions.
type Assumption struct {
	Text string `json:"text"`
	// Necessary says that a counterexample to the claim without it was found, and that this
	// case fails it. If it is false, nothing is proven, and Verdict says how the search ended.
	Necessary      bool          `json:"necessary"`
	Counterexample string        `json:"counterexample,omitempty"`
	Verdict        check.Verdict `json:"verdict"`
	Cases          int           `json:"cases"`
	Undefined      int           `json:"undefined"`
}

// AblatedClaims returns the claim without each of its assumptions in turn. In a campaign
// that has the claim too, their results become its Assumptions, and change no exit status
// unless one of their counterexamples meets every assumption.
func AblatedClaims(claim check.Claim) (variants []check.Claim, err error) {
	conditional, ok := claim.Trial.(check.Conditional)
	if !ok {
		return nil, nil
	}
	for i, text := range conditional.Assumptions() {
		variant, err := conditional.Without(i)
		if err != nil {
			return nil, fmt.Errorf("%s without the assumption %s: %w", claim.Name, text, err)
		}
		variant.Name, variant.Cases = fmt.Sprintf("%s without assumption %d", claim.Name, i+1), claim.Cases
		variant.Trial, variant.Variant = ablatedTrial{variant.Trial, claim.Trial}, &check.Variant{Of: claim.Name, Without: text}
		variants = append(variants, variant)
	}
	return variants, nil
}

// ablatedTrial marks a counterexample that refutes the complete claim too.
type ablatedTrial struct {
	check.Trial
	complete check.Trial
}

const meetsEveryAssumption = "the case meets every assumption"

func (t ablatedTrial) Attempt(seed uint64, index int) check.Attempt {
	attempt := t.Trial.Attempt(seed, index)
	if attempt.Outcome.Status != check.StatusRefuted {
		return attempt
	}
	candidates := []check.Attempt{attempt}
	if attempt.Shrunk != nil {
		candidates = []check.Attempt{attempt.Shrunk(), attempt}
	}
	for _, candidate := range candidates {
		stored, _ := jsonfile.Marshal(candidate.Case) // a case that does not marshal does not replay
		if replayed, err := t.complete.Replay(stored); err == nil && replayed.Outcome.Status == check.StatusRefuted {
			replayed.Outcome.Note, replayed.Searched, replayed.Shrunk = meetsEveryAssumption, attempt.Searched, nil
			return replayed
		}
	}
	return attempt
}

// findCompleteClaim returns the claim from which c drops an assumption, or nil if the result has none.
func (r *Result) findCompleteClaim(c *Claim) *Claim {
	for _, complete := range r.Claims {
		if c.Variant != nil && c.Variant.Without != "" && c.Variant.Of == complete.Name {
			return complete
		}
	}
	return nil
}

// addAblation records the result of the claim without one assumption, and saves its counterexample.
func (c *Claim) addAblation(ablated *Claim, run Run, out string) error {
	if ablated.Refutation != nil && ablated.Refutation.Outcome.Note == meetsEveryAssumption {
		c.addRefutation(ablated.Refutation)
		c.Repeat, ablated.Refutation = run.Command, nil
	}
	err := ablated.saveCounterexample(out, run.Seed)
	c.Assumptions = append(c.Assumptions, Assumption{ablated.Variant.Without, ablated.Refutation != nil,
		ablated.Counterexample, ablated.Verdict, ablated.Cases, ablated.Undefined})
	return err
}
