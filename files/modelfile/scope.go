package modelfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// maxWork limits the operations that evaluate the formulas of one file.
const maxWork = 1 << 30

// scope gives the names in a model's formulas their meaning, and evaluates formulas to nodes.
type scope struct {
	expr.Scope
	symbolic
	evaluator       *expr.Evaluator[node]
	states, actions *expr.Set
	time            *expr.Variable // nil if a parameter is called t
	horizon         int
	// unset has the distributions that no formula has read yet. The joint one can be large.
	unset map[*expr.Variable]indexed.Op
}

// newScope returns a scope with the sets X and U and the variables t, mu, nu and joint.
// The user's names hide those variables, but mu(state) and its like still work.
func newScope(states, actions, userNames []string) *scope {
	s := &scope{symbolic: symbolic{graph: indexed.NewGraph()}, unset: map[*expr.Variable]indexed.Op{}}
	s.Resolve = s.resolveName
	s.states, s.actions = s.AddSet("X", len(states), len(states)), s.AddSet("U", len(actions), len(actions))
	s.states.Labels, s.actions.Labels = states, actions
	s.evaluator = expr.NewEvaluator(&s.Scope, &s.symbolic, nil)
	labelled, spelling := map[string]*expr.Variable{}, strings.NewReplacer("μ", "mu", "ν", "nu")
	s.FindLabelled = func(name string) *expr.Variable { return labelled[spelling.Replace(strings.ToLower(name))] }
	addDistribution := func(name string, op indexed.Op, shape ...*expr.Set) {
		variableName := name
		if files.Find(userNames, name) >= 0 {
			variableName = name[:1] + strings.ToUpper(name[1:]) // a call takes any letter case
		}
		variable := s.AddVariable(variableName, expr.Kind{}, shape...)
		labelled[name], s.unset[variable] = variable, op
	}
	addDistribution("mu", indexed.OpMu, s.states)
	addDistribution("nu", indexed.OpNu, s.actions)
	addDistribution("joint", indexed.OpJoint, s.states, s.actions)
	if !slices.Contains(userNames, "t") {
		s.time = s.AddVariable("t", expr.Kind{})
		s.evaluator.Set(s.time, []node{s.graph.Variable(indexed.OpTime, 0)})
	}
	return s
}

func (s *scope) resolveName(kind, name string, known []string) (string, error) {
	switch i := files.Find(known, name); {
	case i >= 0:
		return known[i], nil
	case kind == s.states.Name:
		kind = "state"
	case kind == s.actions.Name:
		kind = "action"
	case kind == "name" && strings.EqualFold(name, rest):
		return "", errors.New("rest can only be a whole entry of a transition row or of the start")
	case kind == "name" && files.Find(s.states.Labels, name) >= 0:
		return "", fmt.Errorf("unknown name %q; the fraction of agents in that state is mu(%s)", name, name)
	}
	if kind == "name" {
		slices.Reverse(known) // so that, of two equally near names, the user's own is suggested
	}
	return "", errors.New(files.Unknown(kind, name, known))
}

// compile checks a formula that may read the given indices, and gives a value to each distribution that it reads.
func (s *scope) compile(source expr.Source, indices []*expr.Variable) (*expr.Node, error) {
	formula, err := s.Compile(source)
	if err != nil {
		return nil, err
	}
	for _, variable := range s.Variables {
		switch op, isUnset := s.unset[variable]; {
		case !formula.Reads(variable):
		case variable.Kind.Family == expr.Element && !slices.Contains(indices, variable):
			return nil, fmt.Errorf("the index %s has no meaning here", variable.Name)
		case isUnset:
			entries := make([]node, variable.Shape.Length(nil))
			for i := range entries {
				entries[i] = s.graph.Variable(op, i)
			}
			s.evaluator.Set(variable, entries)
			delete(s.unset, variable)
		}
	}
	return formula, nil
}

func (s *scope) compileScalar(source expr.Source, indices ...*expr.Variable) (*expr.Node, error) {
	formula, err := s.compile(source, indices)
	if err == nil && len(formula.Shape) > 0 {
		return nil, fmt.Errorf("expected a number, and %.60s is an array over %v", formula.Text, formula.Shape)
	}
	return formula, err
}

// evaluate returns the entries of a formula, which are valid until a variable is set.
func (s *scope) evaluate(formula *expr.Node) ([]node, error) {
	entries, err := s.evaluator.Evaluate(formula)
	if err != nil && s.time != nil && formula.Reads(s.time) && s.horizon > 0 && s.evaluator.Work < maxWork {
		entries, err = s.evaluateAtEachTime(formula)
	}
	switch {
	case errors.Is(err, expr.ErrUndecided):
		return nil, errors.New(s.evaluator.Explain(errors.New("this function needs arguments that are rational and do not depend on the distribution")))
	case err != nil:
		return nil, errors.New(s.evaluator.Explain(err))
	case slices.Contains(entries, indexed.Undefined):
		return nil, errors.New(s.cause)
	case s.evaluator.Work > maxWork:
		return nil, fmt.Errorf("the formulas take more than the limit of %d operations", maxWork)
	}
	return entries, nil
}

// evaluateAtEachTime serves a formula that needs t as a number, such as a recursion or a sum up to t.
func (s *scope) evaluateAtEachTime(formula *expr.Node) ([]node, error) {
	time := s.graph.Variable(indexed.OpTime, 0)
	defer s.evaluator.Set(s.time, []node{time})
	options := make([][]node, formula.Shape.Length(nil))
	for t := 0; t < s.horizon && s.evaluator.Work <= maxWork; t++ {
		s.evaluator.Set(s.time, []node{s.FromInt(t)})
		entries, err := s.evaluator.Evaluate(formula)
		if err != nil {
			return nil, err
		}
		for i, entry := range entries {
			options[i] = append(options[i], entry)
		}
	}
	entries := make([]node, len(options))
	for i := range entries {
		entries[i] = s.graph.Select(time, options[i])
	}
	return entries, nil
}

// evaluateScalar compiles and evaluates a formula whose value is one number.
func (s *scope) evaluateScalar(source expr.Source) (node, error) {
	if value, err := exact.Parse(source.Text); err == nil { // most entries of a table
		return s.graph.Constant(value), nil
	}
	formula, err := s.compileScalar(source)
	if err != nil {
		return indexed.Undefined, err
	}
	entries, err := s.evaluate(formula)
	if err != nil {
		return indexed.Undefined, err
	}
	return entries[0], nil
}

// ParseFunc reads a formula that is piecewise polynomial in μ over the named states.
func ParseFunc(text string, states []string) (*ref.Func, error) {
	s := newScope(states, []string{anyAction}, nil)
	entry, err := s.evaluateScalar(expr.Source{Text: text})
	if err != nil {
		return nil, err
	}
	return s.graph.Func(entry)
}

// getValues returns the values of nodes, or nil unless all are rational constants.
func (s *scope) getValues(entries []node) []exact.Q {
	values := make([]exact.Q, 0, len(entries))
	for _, entry := range entries {
		value, isConstant := s.graph.Value(entry)
		if !isConstant {
			return nil
		}
		values = append(values, value)
	}
	return values
}
