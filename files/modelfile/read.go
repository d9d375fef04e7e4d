// Package modelfile reads and writes model files. docs/formats.md describes them.
//
//	read.go         the keys that every model has
//	definitions.go  params and let
//	tables.go       costs and rows that are listed by name
//	formulas.go     costs and rows that are one formula in the state and the action
//	rows.go         the check that rows are distributions
//	scope.go        the evaluation of a formula, in the arithmetic of symbolic.go
//	write.go        a ref.Model as a file, with the formulas of print.go
package modelfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Version is the newest version of the format.
const Version = 1

// Limits on a model's size.
const (
	MaxStates  = indexed.MaxTableStates  // of a ref.Model
	MaxActions = indexed.MaxTableActions // of a ref.Model
	MaxSetSize = 100_000                 // the states, or the actions, of any model
	MaxPairs   = 1_000_000               // states·actions
	MaxHorizon = 100_000
	MaxParams  = 1000
)

const anyAction, rest = "any", "rest"

// Read reads a model file as a ref.Model. It refuses, with the reason, a model that only ReadIndexed takes.
func Read(path string) (*ref.Model, error) { return readFile(path, Parse) }

// ReadIndexed reads any model file, by name or indexed, as a general model.
func ReadIndexed(path string) (*indexed.Model, error) { return readFile(path, ParseIndexed) }

func readFile[M any](path string, parse func(string, []byte) (*M, error)) (*M, error) {
	data, err := files.Read(path, files.MaxBytes)
	if err != nil {
		return nil, err
	}
	return parse(path, data)
}

// Parse is Read for the bytes of a file. The file's name is for errors, which are *files.Error.
func Parse(file string, data []byte) (_ *ref.Model, err error) {
	defer yamlfile.Recover(&err)
	return newReader(file, data).tabulate()
}

// ParseIndexed is ReadIndexed for the bytes of a file.
func ParseIndexed(file string, data []byte) (_ *indexed.Model, err error) {
	defer yamlfile.Recover(&err)
	r := newReader(file, data)
	if table, refusal := r.tabulate(); refusal == nil {
		return indexed.FromTable(table), nil
	}
	return r.model, nil
}

// reader fills in a model. Its methods fail as those of yamlfile.Value do.
type reader struct {
	*scope
	root  yamlfile.Value
	keys  map[string]field
	model *indexed.Model
	rows  []cell // of a transition table, by state and action
}

// field is a top-level value. One that is a formula has the indices that its key names, as in cost[x, u].
type field struct {
	yamlfile.Value
	name    string
	key     yamlfile.Value
	indices []string
}

var keyNames = []string{"about", "states", "actions", "discount", "start", "params", "let",
	"cost", "reward", "transition", "next", "noise", "horizon", "terminal", "projected"}

// usualIndices has the keys that can be formulas.
var usualIndices = map[string][]string{"cost": {"x", "u"}, "reward": {"x", "u"}, "terminal": {"x"}, "transition": {"x", "u", "y"}, "next": {"x", "u"}}

func formatKey(name string) string { return name + "[" + strings.Join(usualIndices[name], ", ") + "]" }

// newReader reads every key of a file but `projected`.
func newReader(file string, data []byte) *reader {
	m := &indexed.Model{}
	r := &reader{root: yamlfile.MustParse(file, data), keys: map[string]field{}, model: m}
	r.readKeys()
	costs, kernel := r.requireKey("cost", "reward"), r.requireKey("transition", "next")
	actions, discount := r.requireKey("actions"), r.requireKey("discount")
	m.Reward, m.States, m.Actions = costs.name == "reward", readSet(r.requireKey("states")), readSet(actions)
	if slices.Contains(m.Actions, anyAction) {
		actions.Failf("an action cannot be called any, which stands for every action not named")
	} else if pairCount := len(m.States) * len(m.Actions); pairCount > MaxPairs {
		actions.Failf("states·actions is %d, above the limit of %d", pairCount, MaxPairs)
	}
	if about := r.keys["about"]; !about.Missing() {
		m.About = about.Scalar()
	}
	if horizon := r.keys["horizon"]; horizon.Given() {
		m.Horizon = horizon.Integer(1, MaxHorizon)
	}
	r.readDefinitions()
	m.Discount = r.requireConstants(discount, r.readScalar(discount.Value))[0]
	discount.Check(simplex.CheckDiscount(m.Discount, m.Horizon))
	m.Start, m.Cost = r.readStart(r.requireKey("start")), r.readCosts(costs)
	if terminal := r.keys["terminal"]; !terminal.Missing() {
		if m.Horizon == 0 {
			terminal.Failf("terminal needs a horizon")
		}
		m.Terminal = r.readCosts(terminal)
		if others := r.graph.Dependence(m.Terminal...) &^ indexed.OnStates; others != 0 {
			terminal.Failf("terminal may depend only on mu, and not on %v", others)
		}
	}
	r.readKernel(kernel)
	if m.Horizon == 0 && m.Dependence()&indexed.OnTime != 0 {
		r.root.Failf("the model uses the time t, which needs a horizon")
	}
	return r
}

func (r *reader) readKeys() {
	// A key with indices is known if its name is.
	known := slices.Clone(keyNames)
	for _, entry := range r.root.Mapping() {
		if name, _, hasIndices := strings.Cut(entry.Name, "["); hasIndices && usualIndices[strings.ToLower(strings.TrimSpace(name))] != nil {
			known = append(known, entry.Key.Trimmed())
		}
	}
	r.root.ByKey("model", Version, known...)
	for _, entry := range r.root.Mapping() {
		name, indices, err := expr.ParseDeclaration(entry.Key.Formula())
		entry.Key.Check(err)
		name = strings.ToLower(name)
		if r.keys[name].Given() {
			entry.Key.Failf("duplicate key %q", name)
		} else if (indices != nil || name == "next") && len(indices) != len(usualIndices[name]) {
			entry.Key.Failf("write the key as %s", formatKey(name))
		}
		r.keys[name] = field{entry.Value, name, entry.Key, indices}
	}
}

// requireKey returns the value of a key, or of the alternative that stands in its place.
func (r *reader) requireKey(name string, alternatives ...string) field {
	for _, alternative := range alternatives {
		if f := r.keys[alternative]; f.Given() && r.keys[name].Given() {
			f.Failf("a model has %s or %s, not both", name, alternative)
		} else if f.Given() {
			name = alternative
		}
	}
	if r.keys[name].Missing() {
		r.root.Failf("the model has no %q", name)
	}
	return r.keys[name]
}

// readSet reads a list of names, or a count, which stands for the names 0, 1, ….
func readSet(set field) (names []string) {
	if !set.IsList() {
		count, isValid := set.ParseInteger(1, MaxSetSize)
		if !isValid {
			set.Failf("expected a list of names, such as [a, b], or a count from 1 to %d", MaxSetSize)
		}
		for i := range count {
			names = append(names, strconv.Itoa(i))
		}
		return names
	}
	if count := len(set.Items()); count == 0 || count > MaxSetSize {
		set.Failf("the list has %d names; it needs at least 1, and the limit is %d", count, MaxSetSize)
	}
	isListed := map[string]bool{}
	for _, item := range set.Items() {
		name := item.Trimmed()
		if name == "" || strings.ContainsAny(name, "()") {
			item.Failf("a name cannot be empty or contain round brackets")
		} else if isListed[name] {
			item.Failf("duplicate name %q", name)
		}
		names, isListed[name] = append(names, name), true
	}
	return names
}

// readScalar reads a formula whose value is one number.
func (r *reader) readScalar(value yamlfile.Value) node {
	return value.Must(r.evaluateScalar(value.Formula()))
}

// requireConstants returns the values of nodes that must be rational constants.
func (r *reader) requireConstants(f field, entries ...node) []exact.Q {
	values := r.getValues(entries)
	if variables := r.graph.Dependence(entries...); variables != 0 {
		f.Failf("the %s cannot depend on %v", f.name, variables)
	} else if values == nil {
		f.Failf("the %s must be rational; write its digits", f.name)
	}
	return values
}

func (r *reader) readStart(start field) ref.Law {
	var masses []node
	switch {
	case start.Is("uniform"):
		return ref.Uniform(len(r.model.States))
	case start.IsMapping():
		masses = r.readRow(start.Value)
	case start.IsList():
		for _, item := range start.Items() {
			masses = append(masses, r.readScalar(item))
		}
	default:
		masses = start.Must(r.evaluate(r.compileVector(start.Value)))
	}
	law := ref.Law(r.requireConstants(start, masses...))
	if err := law.Validate(len(r.model.States)); err != nil {
		start.Failf("the start is no probability distribution: %v", err)
	}
	return law
}

// readCosts reads cost, reward or terminal.
func (r *reader) readCosts(f field) (costs []node) {
	switch {
	case f.indices != nil:
		costs = r.newLoop(f).appendEntries(nil)
	case f.name == "terminal":
		for _, value := range r.listByState(f) {
			costs = append(costs, r.readScalar(value))
		}
	default:
		costs, _ = r.readTable(f, r.readScalar)
	}
	for i, entry := range costs {
		if r.model.Reward {
			costs[i] = r.graph.Negate(entry)
		}
	}
	return costs
}

func (r *reader) readKernel(f field) {
	if noise := r.keys["noise"]; noise.Given() && f.name != "next" {
		noise.key.Failf("noise needs next[x, u] in place of transition")
	}
	if f.indices != nil {
		r.model.Kernel = r.newLoop(f).listRows()
	} else {
		r.model.Kernel, r.rows = r.readTable(f, func(row yamlfile.Value) []indexed.Transition { return r.graph.SparseRow(r.readRow(row)) })
	}
}
