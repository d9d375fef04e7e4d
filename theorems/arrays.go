package theorems

import (
	"encoding/json/jsontext"
	"iter"
	"slices"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files/claimfile"
	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// arrayCase is a case of a claim in Go whose variables are declared as in a claim file.
type arrayCase struct {
	scope *expr.Scope
	expr.Case
}

// entries returns the variable in row-major order.
func (c arrayCase) entries(name string) []exact.Q {
	return slices.Clone(c.Values[c.scope.FindVariable(name).Index])
}

// rows splits the variable along its last axis.
func (c arrayCase) rows(name string) [][]exact.Q {
	shape := c.scope.FindVariable(name).Shape
	return slices.Collect(slices.Chunk(c.entries(name), shape[len(shape)-1].Size(c.Sizes)))
}

func (c arrayCase) MarshalJSON() ([]byte, error) {
	return jsonfile.Marshal(arrays.Store(c.scope, c.Case))
}

func (c arrayCase) String() string {
	return arrays.Format(c.scope, c.Sizes, arrays.Tables(c.scope, c.Case))
}

// arrayProperty takes its generation, validation, shrinking and JSON from a scope.
type arrayProperty struct {
	check.Property[arrayCase]
	scope *expr.Scope
}

// newArrayProperty returns the trial of decide on the cases that declaration,
// the keys over and given of a claim file, allows.
func newArrayProperty(declaration, scopeText string, decide func(arrayCase) check.Outcome) arrayProperty {
	root := must(yamlfile.Parse("the declaration", []byte(declaration+"\nreturn: 0")))
	scope := must(claimfile.ReadSpecification(root)).Claim.Scope
	withScope := func(c expr.Case) arrayCase { return arrayCase{scope, c} }
	return arrayProperty{check.Property[arrayCase]{
		Generate: rapid.Map(arrays.Generator(scope), withScope),
		Validate: func(c arrayCase) error { return scope.Validate(c.Case) },
		Shrink:   func(c arrayCase) iter.Seq[arrayCase] { return generators.Edit(arrays.Shrink(scope, c.Case), withScope) },
		Check:    decide,
		Scope:    scopeText,
	}, scope}
}

// Replay validates and decides a stored case, without shrinking it.
func (p arrayProperty) Replay(data jsontext.Value) (check.Attempt, error) {
	loaded, err := arrays.Unmarshal(p.scope, data)
	if err == nil {
		err = p.scope.Validate(loaded)
	}
	if err != nil {
		return check.Attempt{}, err
	}
	c := arrayCase{p.scope, loaded}
	return check.Attempt{Outcome: p.Check(c), Case: c, Describe: c.String}, nil
}
