// Package inequality reads a claim about the built-in mean-field quantities and
// decides one case of it exactly. A refutation trusts this package and its
// imports. The search that proposes cases is in internal/search/meanfield.
package inequality

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/files/claimfile"
	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// MaxSizes has the largest value of each size that a claim can range over.
var MaxSizes = map[string]int{"states": 8, "actions": 6, "N": 500, "horizon": 200}

// Bound is a compiled claim file. It does not change once it is read.
type Bound struct {
	// File has one variable for each quantity. Its assumptions include what the shorthands assume.
	*claimfile.File
	// Over has the sizes that over names, and Class the models that it allows.
	Over  map[string]SizeRange
	Class Class
	Fixed Fixed

	// Used lists the quantities that the claim and its assumptions depend on, and Needs is what they need.
	Used  []*expr.Variable
	Needs Needs
	// OptimalPlansOnly marks a claim about a loss that does not mention eps.
	OptimalPlansOnly bool
	// HasNonpositiveSide marks a side that is proven never to be positive. Every decided case is then informative.
	HasNonpositiveSide bool

	quantities []Quantity // by the index of the variable
	usedLets   []let
}

// SizeRange is the sizes from Min to Max.
type SizeRange struct{ Min, Max int }

// Class is a class of models.
type Class int

// The classes, each inside the one before it.
const (
	AnyModel Class = iota
	Affine
	MDP // the model ignores μ
)

var classNames = []string{AnyModel: "any", Affine: "affine", MDP: "mdp"}

// let is a named formula. The assumption of a shorthand joins the claim's if the claim uses it.
type let struct {
	name, text, assumption string
	node                   *expr.Node
}

// shorthands are the lets that every claim has, unless it defines its own.
var shorthands = []let{
	{name: "K", text: "Kf + delta"},
	{name: "L", text: "(span + Kc)/(1 - beta*K)", assumption: "beta*K < 1"},
	{name: "D", text: "(lambda_c + beta*L*lambda_T)/(1 - beta)"},
	{name: "G", text: "beta*L*M/(1 - beta)"},
	{name: "K_hat", text: "Kf_hat + delta_hat"},
	{name: "L_hat", text: "(span_hat + Kc_hat)/(1 - beta*K_hat)", assumption: "beta*K_hat < 1"},
	{name: "D_hat", text: "(lambda_c + beta*L_hat*lambda_T)/(1 - beta)"},
}

// Read compiles a claim file. Its formulas may use the given quantities beside the built-in ones.
func Read(root yamlfile.Value, own []Quantity) (_ *Bound, err error) {
	defer yamlfile.Recover(&err)
	keys := root.ByKey("claim", claimfile.Version, slices.Concat(claimfile.HeaderKeys, []string{"let", "assume", "claim", "over"})...)
	b := &Bound{Over: map[string]SizeRange{}, quantities: slices.Concat(builtInQuantities, own)}
	var lets []let
	_, err = claimfile.ReadClaimWith(root, func(f *claimfile.File, over yamlfile.Value) {
		b.File = f
		for _, q := range b.quantities {
			if f.Claim.Scope.FindVariable(q.Name) != nil || !expr.IsName(q.Name) || q.Measure == nil {
				root.Failf("the quantity %q needs a name of its own and a Measure", q.Name)
			}
			f.Claim.Scope.AddVariable(q.Name, expr.Kind{})
		}
		lets = b.declareLets(keys["let"])
		b.readOver(over)
	})
	if err != nil {
		return nil, err
	}
	for i, l := range lets {
		lets[i].node = keys["let"].Must(b.Claim.Scope.Compile(expr.Source{Text: l.name}))
	}
	keys["assume"].Check(requireScalars(b.Claim.Assumptions...))
	keys["claim"].Check(requireScalars(b.Claim.Conclusion))
	keys["claim"].Check(b.analyse(lets))
	return b, nil
}

func requireScalars(comparisons ...expr.Comparison) error {
	hasArray := slices.ContainsFunc(comparisons, func(c expr.Comparison) bool { return len(c.Shape) > 0 })
	return require(!hasArray, "a claim without given compares numbers, not arrays")
}

// declareLets checks the names of the file's lets, and defines each shorthand whose name is still free. It returns both.
func (b *Bound) declareLets(value yamlfile.Value) (lets []let) {
	scope := b.Claim.Scope
	for _, entry := range value.Mapping() {
		if !expr.IsName(entry.Name) {
			entry.Key.Failf("%.60q cannot be a name in a formula", entry.Name)
		} else if v := scope.FindVariable(entry.Name); v != nil {
			entry.Key.Failf("%s already has a meaning: %s", entry.Name, b.quantities[v.Index].Meaning)
		}
		lets = append(lets, let{name: entry.Name, text: entry.Value.Trimmed()})
	}
	for _, s := range shorthands {
		if scope.FindVariable(s.name) == nil && !slices.ContainsFunc(lets, func(l let) bool { return l.name == s.name }) {
			_, _, err := scope.Define(expr.Source{Text: s.name}, expr.Source{Text: s.text, Locate: value.Locate})
			value.Check(err)
			lets = append(lets, s)
		}
	}
	return lets
}

func (b *Bound) readOver(over yamlfile.Value) {
	names := []string{"states", "actions", "N", "horizon", "models"}
	for i, value := range over.ByName("key", names) {
		if !value.Given() {
			continue
		}
		text := value.Scalar()
		if names[i] == "models" {
			b.Class = Class(value.Choice(classNames...))
			text = classNames[b.Class]
		} else {
			minimum, maximum, err := claimfile.ParseIntegerRange(text, 1, MaxSizes[names[i]])
			value.Check(err)
			b.Over[names[i]] = SizeRange{minimum, maximum}
		}
		b.Definition.Over = append(b.Definition.Over, claimfile.Entry{Key: names[i], Text: text})
	}
}

// analyse adds what the claim's shorthands assume, and finds what the claim uses and needs.
func (b *Bound) analyse(lets []let) error {
	nodes := b.listNodes()
	for _, l := range lets {
		if l.assumption != "" && slices.Contains(nodes, l.node) {
			links, err := b.Claim.Scope.CompileComparisons(expr.Source{Text: l.assumption})
			if err := cmp.Or(err, requireScalars(links...)); err != nil {
				return err
			}
			b.Claim.Assumptions = append(b.Claim.Assumptions, links...)
		}
	}
	nodes = b.listNodes()
	shown := []*expr.Node{b.Claim.Conclusion.Left, b.Claim.Conclusion.Right}
	for _, node := range nodes {
		if node.Op == expr.OpVariable {
			b.Used, b.Needs = append(b.Used, node.Variable), b.Needs|b.quantities[node.Variable.Index].Needs
		}
		for _, l := range lets {
			if l.node == node {
				b.usedLets, shown = append(b.usedLets, l), append(shown, node)
			}
		}
	}
	b.OptimalPlansOnly = b.Needs.Any(AnyLoop) && !b.Uses("eps")
	if b.Uses("eps") && !b.Needs.Any(AnyLoop) {
		b.Needs |= NeedsOpenLoop
	}
	b.Needs, b.HasNonpositiveSide = b.Needs.addImplied(), b.proveNonpositiveSide(nodes)
	if b.Needs.Any(NeedsHorizon) && !b.HasHorizon() {
		return errors.New("the claim needs a finite horizon: give one, as in over: {horizon: 1..4}")
	}
	for _, node := range shown {
		if slices.ContainsFunc(b.Used, node.Reads) {
			continue
		}
		if _, err := b.newEvaluator(nil).evaluate(node); err != nil {
			return fmt.Errorf("%.60s has no value: %w", node.Text, err)
		}
	}
	return nil
}

// listNodes returns the nodes of the claim and its assumptions, each after its arguments.
func (b *Bound) listNodes() (nodes []*expr.Node) {
	isVisited := map[*expr.Node]bool{}
	var visit func(...*expr.Node)
	visit = func(roots ...*expr.Node) {
		for _, node := range roots {
			if !isVisited[node] {
				isVisited[node] = true
				visit(node.Args...)
				nodes = append(nodes, node)
			}
		}
	}
	visit(b.Claim.Conclusion.Left, b.Claim.Conclusion.Right)
	for _, a := range b.Claim.Assumptions {
		visit(a.Left, a.Right)
	}
	return nodes
}

// Uses reports whether the claim or one of its assumptions depends on the named quantity.
func (b *Bound) Uses(name string) bool {
	return slices.Contains(b.Used, b.Claim.Scope.FindVariable(name))
}

// NeedsOf returns what the named quantity needs.
func (b *Bound) NeedsOf(name string) Needs {
	return b.quantities[b.Claim.Scope.FindVariable(name).Index].Needs
}

// HasHorizon reports whether the claim is about finite horizons.
func (b *Bound) HasHorizon() bool { return b.Over["horizon"].Max > 0 }

// PolicyIgnoresMu reports whether the claim speaks only of policies that do not depend on μ, as an MDP's do not.
func (b *Bound) PolicyIgnoresMu() bool { return b.Class == MDP && !b.Uses("Kpi") }

func (b *Bound) isInOver(name string, size int) bool {
	r, isGiven := b.Over[name]
	return !isGiven || r.Min <= size && size <= r.Max
}
