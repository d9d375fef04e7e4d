package modelfile

import (
	"errors"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// readDefinitions makes the scope, with the entries of params and let.
func (r *reader) readDefinitions() {
	definitions := append(r.keys["params"].Mapping(), r.keys["let"].Mapping()...)
	var names []string
	for i, entry := range definitions {
		name := strings.TrimSpace(entry.Name[:strings.IndexAny(entry.Name+"[", "[(")])
		switch {
		case i == MaxParams:
			entry.Key.Failf("the model has more than the limit of %d parameters", MaxParams)
		case !expr.IsName(name) || strings.EqualFold(name, rest):
			entry.Key.Failf("%q cannot be the name of a parameter", entry.Name)
		case slices.Contains(names, name):
			entry.Key.Failf("%s is defined twice", name)
		}
		names = append(names, name)
	}
	r.scope = newScope(r.model.States, r.model.Actions, names)
	r.horizon, r.model.Graph = r.model.Horizon, r.graph
	r.declareIndices(names)
	var uses []expr.Source
	for i, entry := range definitions {
		// Long lists of numbers would slow every evaluation if they were formulas.
		const maxVariables = 64 // up to which expr.Node.Reads is exact
		entries, shape := r.readNumbers(entry.Value)
		if len(shape) > 0 && len(shape) <= expr.MaxAxes && expr.IsName(entry.Name) && len(r.Variables) < maxVariables {
			r.evaluator.Set(r.AddVariable(names[i], expr.Kind{}, shape...), entries)
			continue
		}
		_, isFunction, err := r.Define(entry.Key.Formula(), readSource(entry.Value))
		entry.Key.Check(err)
		if !isFunction {
			uses = append(uses, expr.Source{Text: names[i], Locate: entry.Key.Locate})
		}
	}
	for _, use := range uses { // a definition is otherwise checked only when a formula uses it
		r.root.Must(r.Compile(use))
	}
}

// readNumbers reads a number, or nested lists of numbers with equal lengths. It returns nil for anything else.
func (r *reader) readNumbers(value yamlfile.Value) (entries []node, shape expr.Shape) {
	if !value.IsList() {
		if number, err := exact.Parse(value.Scalar()); err == nil {
			return []node{r.graph.Constant(number)}, nil
		}
		return nil, nil
	}
	for i, item := range value.Items() {
		row, rowShape := r.readNumbers(item)
		if i == 0 {
			shape = slices.Concat(expr.Shape{{Min: len(value.Items()), Max: len(value.Items())}}, rowShape)
		}
		if _, isSameShape := shape[1:].Unify(rowShape); row == nil || !isSameShape {
			return nil, nil
		}
		entries = append(entries, row...)
	}
	return entries, shape
}

// readSource returns a formula, or nested YAML lists of formulas as one formula.
func readSource(value yamlfile.Value) expr.Source {
	if !value.IsList() {
		return value.Formula()
	}
	var texts []string
	for _, item := range value.Items() {
		texts = append(texts, readSource(item).Text)
	}
	// The joined text has its own columns.
	locate := func(err error) error { return value.Locate(errors.New(err.Error())) }
	return expr.Source{Text: "[" + strings.Join(texts, ", ") + "]", Locate: locate}
}

// compileVector compiles a formula whose value has one axis, and which may read the given indices.
func (r *reader) compileVector(value yamlfile.Value, indices ...*expr.Variable) *expr.Node {
	formula := value.Must(r.compile(readSource(value), indices))
	if len(formula.Shape) != 1 {
		value.Failf("expected a list of probabilities, and this is %v", formula.Shape)
	}
	return formula
}
