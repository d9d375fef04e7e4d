package expr

import (
	"fmt"
	"maps"
	"slices"
)

// Scope is the names that formulas may use, and the nodes compiled from them. The
// zero value is an empty scope. After an error it must be discarded. Once nothing
// more is compiled, evaluators may share it.
type Scope struct {
	Sets      []*Set
	Variables []*Variable
	Nodes     []*Node
	// Resolve, if not nil, is asked about an unknown name, function, set or label.
	// It returns the one of the known names that is meant, or the error to report.
	Resolve func(kind, name string, known []string) (string, error)
	// FindLabelled, if not nil, returns the variable that name(label, …) indexes by the labels of its sets, or nil.
	FindLabelled func(name string) *Variable

	variables   map[string]*Node
	definitions map[string]*definition
	instances   []*instance
	deferred    []func() // the checks of branches that wait for a recursive function's shape
	nesting     int      // of the definitions that are being checked
}

// Variable is an array whose value the caller supplies.
type Variable struct {
	Name  string
	Shape Shape
	Kind  Kind
	// Index is the variable's position in Scope.Variables and in a case's values.
	Index int
}

func (v *Variable) mask() uint64 { return 1 << (v.Index % 64) }

// definition is a named formula, or a function if it has parameters.
type definition struct {
	name       *syntax
	parameters []*syntax
	body       *syntax
	instances  map[string]*instance // by the shapes of the arguments
}

// AddSet adds a set whose size is from minimum to maximum. A maximum of 0 is no bound.
func (s *Scope) AddSet(name string, minimum, maximum int) *Set {
	set := &Set{Name: name, Min: minimum, Max: maximum, Index: len(s.Sets)}
	s.Sets = append(s.Sets, set)
	return set
}

// FindSet returns the set with the name, or nil.
func (s *Scope) FindSet(name string) *Set {
	if i := slices.IndexFunc(s.Sets, func(set *Set) bool { return set.Name == name }); i >= 0 {
		return s.Sets[i]
	}
	return nil
}

// FindVariable returns the variable with the name, or nil.
func (s *Scope) FindVariable(name string) *Variable {
	if node := s.variables[name]; node != nil {
		return node.Variable
	}
	return nil
}

// AddVariable adds a variable. The name must be new.
func (s *Scope) AddVariable(name string, kind Kind, shape ...*Set) *Variable {
	v := &Variable{Name: name, Shape: shape, Kind: kind, Index: len(s.Variables)}
	if s.variables == nil {
		s.variables = map[string]*Node{}
	}
	s.Variables = append(s.Variables, v)
	s.variables[name] = s.add(Node{Op: OpVariable, Shape: shape, Text: name, Variable: v, element: kind.Set, reads: v.mask()})
	return v
}

// ParseDeclaration reads "name" or "name[S, A]".
func ParseDeclaration(source Source) (name string, axes []string, err error) {
	defer catchSourceError(&err)
	name = parse(source, nil, func(p *parser) string {
		name := p.parseName()
		if p.accept("[") {
			for _, axis := range p.parseItems(p.parseName, "]") {
				axes = append(axes, axis.name)
			}
		}
		if len(axes) > MaxAxes {
			name.fail("%s has more than the limit of %d axes", name.name, MaxAxes)
		}
		return name.name
	})
	return name, axes, nil
}

// IsName reports whether text can stand as a name in a formula.
func IsName(text string) bool {
	name, _, err := ParseDeclaration(Source{Text: text})
	return err == nil && name == text
}

// Define adds a definition whose head is "name", "name[s in S, a in A]" or
// "name(x, t)". Its body is checked when a compiled formula first uses it.
func (s *Scope) Define(head, body Source) (name string, isFunction bool, err error) {
	defer catchSourceError(&err)
	d := &definition{instances: map[string]*instance{}}
	loops := parse(head, nil, func(p *parser) (loops []*syntax) {
		d.name = p.parseName()
		if p.accept("[") {
			loops = p.parseItems(p.parseLoop, "]")
		} else if p.accept("(") {
			d.parameters = p.parseItems(p.parseName, ")")
		}
		return loops
	})
	name = d.name.name
	if s.variables[name] != nil || s.definitions[name] != nil {
		d.name.fail("%s already has a meaning", name)
	}
	locals := slices.Concat(loops, d.parameters)
	for i, local := range locals {
		if slices.ContainsFunc(locals[:i], func(earlier *syntax) bool { return earlier.name == local.name }) {
			local.fail("%s is named twice", local.name)
		}
	}
	d.body = parse(body, s.hasLabels, (*parser).parseSum)
	for _, loop := range slices.Backward(loops) {
		loop.args[0], loop.text = d.body, name
		d.body = loop
	}
	if s.definitions == nil {
		s.definitions = map[string]*definition{}
	}
	s.definitions[name] = d
	return name, d.parameters != nil, nil
}

// Compile parses and checks a formula.
func (s *Scope) Compile(source Source) (node *Node, err error) {
	defer catchSourceError(&err)
	first := len(s.Nodes)
	node = s.check(parse(source, s.hasLabels, (*parser).parseSum), nil)
	s.finish(first)
	return node, nil
}

// CompileComparisons parses and checks a comparison, or a chain such as 0 < a < 1 as its links.
func (s *Scope) CompileComparisons(source Source) (links []Comparison, err error) {
	defer catchSourceError(&err)
	first := len(s.Nodes)
	for _, link := range parse(source, s.hasLabels, (*parser).parseComparisons) {
		if link.relation&(Less|Greater) == Greater {
			link.args[0], link.args[1], link.relation = link.args[1], link.args[0], link.relation&Equal|Less
		}
		sides := s.checkAll(link.args, nil)
		c := Comparison{Left: sides[0], Right: sides[1], Relation: link.relation, Text: link.text, LeftText: link.args[0].text, RightText: link.args[1].text}
		var ok bool
		if c.Shape, ok = c.Left.Shape.broadcast(c.Right.Shape); !ok {
			link.fail("the sides have different shapes: %s", describeShapes(link.args, sides))
		}
		links = append(links, c)
	}
	s.finish(first)
	return links, nil
}

// finish completes the nodes from first on. Recursion makes their dependencies a fixed point.
func (s *Scope) finish(first int) {
	for len(s.deferred) > 0 {
		checkBranch := s.deferred[0]
		s.deferred = s.deferred[1:]
		checkBranch()
	}
	for hasGrown := true; hasGrown; {
		hasGrown = false
		for _, node := range s.Nodes[first:] {
			hasGrown = node.propagate() || hasGrown
		}
	}
}

func (s *Scope) add(node Node) *Node {
	node.id = len(s.Nodes)
	s.Nodes = append(s.Nodes, &node)
	return &node
}

func (s *Scope) hasLabels(name string) bool {
	return s.FindLabelled != nil && s.FindLabelled(name) != nil
}

// resolve returns the known name that an unknown one stands for, or fails.
func (s *Scope) resolve(position *syntax, kind, name string, known []string) string {
	err := fmt.Errorf("unknown %s %.60q", kind, name)
	if s.Resolve != nil {
		name, err = s.Resolve(kind, name, known)
	}
	if err != nil {
		position.fail("%v", err)
	}
	return name
}

func (s *Scope) listNames() []string {
	return slices.Concat(slices.Sorted(maps.Keys(s.variables)), slices.Sorted(maps.Keys(s.definitions)))
}
