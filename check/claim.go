// Package check runs claims: it decides generated cases, searches for tight or
// refuting ones, shrinks counterexamples and replays them.
//
// Work is a numbered list of independent units, each of which ends in one
// decided case. A unit depends only on the seed, the claim and its number, so
// jobs, shards and resuming cannot change a result.
package check

// Verdict is the answer on a claim.
type Verdict string

// The verdicts.
const (
	Holds     Verdict = "holds"     // enough informative cases were decided, and none refutes it
	Refuted   Verdict = "refuted"   // a case is proven to break it
	Undecided Verdict = "undecided" // inconclusive
	Measured  Verdict = "measured"  // a point of a sweep has a proven ratio
)

// Origin is whose statement a claim is.
type Origin string

// The origins of the catalogue's claims. A user's claim has none.
const (
	Published Origin = "published" // as a paper states it
	Derived   Origin = "derived"   // ours, with its proof in the docs
	Erratum   Origin = "erratum"   // as printed, and false
)

// Claim is a statement with the means to test it.
type Claim struct {
	Name      string
	Statement string
	Source    string
	Origin    Origin
	// AddedHypothesis is what a published claim assumes beyond its source.
	AddedHypothesis string
	// ExpectRefuted makes a refutation the expected verdict.
	ExpectRefuted bool
	// Cases is the number of units in a run that does not set it; 0 means DefaultCases.
	Cases int
	Trial Trial
	// Variant is set if the claim is derived from another.
	Variant *Variant
}

// DefaultCases is the number of units of a claim that does not set its own.
const DefaultCases = 400

// Expected returns the verdict that counts as success.
func (c Claim) Expected() Verdict {
	if c.Variant != nil && c.Variant.IsSweep {
		return Measured
	} else if c.ExpectRefuted {
		return Refuted
	}
	return Holds
}

// Variant says how a claim was derived from another, which Of names: as a point of a sweep, or without an assumption.
type Variant struct {
	Of      string `json:"of"`
	IsSweep bool   `json:"sweep,omitempty"`
	// By is the name that a sweep varies, if any, and At its value at this point.
	By         string `json:"by,omitempty"`
	At         string `json:"at,omitempty"`
	IsDiscount bool   `json:"discount,omitempty"`
	Without    string `json:"without,omitempty"`
}
