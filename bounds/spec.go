// Package bounds turns claim files into claims: those with their own variables,
// and inequalities between the built-in quantities of mean-field models. A claim's
// trial searches in floats for the case that makes the left side largest against
// the right, and decides that case exactly.
package bounds

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/claimfile"
	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/internal/inequality"
)

// Spec is a bound as a claim file states it.
type Spec struct {
	About string `json:"about,omitempty"`
	// Given declares the claim's own variables, as in {"P[S, S]": "distribution"}. Without it, the claim is about the built-in quantities.
	Given  map[string]string `json:"given,omitempty"`
	Let    map[string]string `json:"let,omitempty"`
	Assume []string          `json:"assume,omitempty"`
	Claim  string            `json:"claim"`
	Over   Over              `json:"over,omitzero"`
	// Expect is check.Refuted for a bound that is known to be false.
	Expect check.Verdict `json:"expect,omitempty"`
}

// Over narrows a claim. Each size is a number or a range such as "2..4", and
// Models is "mdp", "affine" or "any".
type Over struct {
	States  string `json:"states,omitempty"`
	Actions string `json:"actions,omitempty"`
	Agents  string `json:"N,omitempty"`
	Horizon string `json:"horizon,omitempty"`
	Models  string `json:"models,omitempty"`
	// Sets has the sizes of the sets of a claim with its own variables.
	Sets map[string]string `json:",embed"`
}

// New returns the claim that a spec states. Its formulas may use the given
// quantities beside the built-in ones.
func New(name string, spec Spec, own ...Quantity) (check.Claim, error) {
	data, err := jsonfile.Format(spec, " ")
	if err != nil {
		return check.Claim{}, err
	}
	return source{name: name, own: own}.compile(name, data)
}

// Read returns the claim in a claim file, named by the file's base name.
func Read(path string, own ...Quantity) (check.Claim, error) {
	data, err := files.Read(path, claimfile.MaxBytes)
	if err != nil {
		return check.Claim{}, err
	}
	return Parse(path, data, own...)
}

// Parse is Read for the bytes of a file. An error is a *files.Error.
func Parse(path string, data []byte, own ...Quantity) (check.Claim, error) {
	return source{name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), own: own}.compile(path, data)
}

// Stored returns the claim that a counterexample of a bound carries with it.
func Stored(c check.Counterexample, own ...Quantity) (check.Claim, error) {
	return source{name: c.Claim, own: own}.compile("the stored definition", c.Definition)
}

// source is what a claim of either kind was compiled from. It derives the claim's variants.
type source struct {
	name  string
	own   []Quantity
	fixed Fixed
	file  *claimfile.File // nil until it is compiled
}

func (s source) compile(path string, data []byte) (check.Claim, error) {
	root, err := yamlfile.Parse(path, data)
	if err != nil {
		return check.Claim{}, err
	}
	if claimfile.HasGiven(root) {
		return s.compileGiven(root)
	}
	bound, err := inequality.Read(root, s.own)
	if err != nil {
		return check.Claim{}, err
	}
	return s.newBuiltInClaim(*bound), nil
}

func (s source) newClaim(trial check.Trial, caseCount int) check.Claim {
	header, statement := s.file.Header, s.file.Definition.Claim
	if assumptions := s.Assumptions(); len(assumptions) > 0 {
		statement += ", if " + strings.Join(assumptions, " and ")
	}
	return check.Claim{Name: s.name, Statement: statement, Source: strings.TrimSpace(header.About + " " + header.Source),
		Origin: check.Origin(header.Origin), ExpectRefuted: header.Expect == string(check.Refuted), Cases: caseCount, Trial: trial}
}

// derive returns the claim with another definition.
func (s source) derive(d claimfile.Definition) (check.Claim, error) {
	claim, err := s.compile(s.name, d.JSON())
	if located, ok := errors.AsType[*files.Error](err); ok {
		return claim, errors.New(located.Cause) // its position is in no file of the user's
	}
	original := s.newClaim(nil, 0)
	claim.Source, claim.Origin, claim.ExpectRefuted = original.Source, original.Origin, original.ExpectRefuted
	return claim, err
}

func (s source) Assumptions() []string { return s.file.Definition.Assume }

func (s source) Without(index int) (check.Claim, error) {
	d := s.file.Definition
	d.Assume = slices.Concat(d.Assume[:index], d.Assume[index+1:])
	return s.derive(d)
}

// setEntry returns a copy of the entries in which the key has the text.
func setEntry(entries claimfile.Entries, key, text string) claimfile.Entries {
	entry := claimfile.Entry{Key: key, Text: text}
	if i := slices.IndexFunc(entries, func(e claimfile.Entry) bool { return strings.TrimSpace(e.Key) == key }); i >= 0 {
		return slices.Replace(slices.Clone(entries), i, i+1, entry)
	}
	return append(slices.Clone(entries), entry)
}
