package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// local is a loop's variable or a function's parameter, linked to those around it.
type local struct {
	name    string
	shape   Shape
	element *Set
	// alias is the variable that a parameter stands for. Such a parameter is not
	// passed, so memoising a call does not hash a whole kernel.
	alias *Node
	outer *local
}

// check turns syntax into a node, or fails at the first fault.
func (s *Scope) check(x *syntax, locals *local) *Node {
	switch x.form {
	case formNumber:
		return s.addConstant(x, x.value)
	case formName:
		return s.checkName(x, x.name, locals)
	case formCall:
		return s.checkCall(x, locals)
	case formIndex:
		return s.checkIndex(x, s.check(x.args[0], locals), s.checkScalar(x.args[1], locals))
	case formList:
		return s.checkList(x, locals)
	case formLabels:
		return s.checkLabels(x)
	case formLoop:
		set := s.checkSet(x.args[1])
		body := s.check(x.args[0], &local{name: x.name, element: set, outer: locals})
		return s.addAt(x, Node{Op: OpArray, Shape: slices.Concat(Shape{set}, body.Shape), Args: []*Node{body}})
	case formCompare:
		x.fail("a comparison can only be the first argument of if")
	}
	panic(fmt.Sprint("expr: unknown form ", x.form))
}

func (s *Scope) addAt(x *syntax, node Node) *Node {
	if len(node.Shape) > MaxAxes {
		x.fail("the result has more than the limit of %d axes", MaxAxes)
	}
	node.Text = x.text
	return s.add(node)
}

func (s *Scope) addConstant(x *syntax, value exact.Q) *Node {
	return s.addAt(x, Node{Op: OpConstant, Value: value})
}

func (s *Scope) checkAll(xs []*syntax, locals *local) (nodes []*Node) {
	for _, x := range xs {
		nodes = append(nodes, s.check(x, locals))
	}
	return nodes
}

func (s *Scope) checkScalar(x *syntax, locals *local) *Node {
	node := s.check(x, locals)
	if len(node.Shape) > 0 {
		x.fail("expected a scalar, and %.60s is %v", x.text, node.Shape)
	}
	return node
}

func describeShapes(xs []*syntax, nodes []*Node) string {
	var parts []string
	for i, node := range nodes {
		parts = append(parts, fmt.Sprintf("%.60s is %v", xs[i].text, node.Shape))
	}
	return strings.Join(parts, " and ")
}

func (s *Scope) checkSet(x *syntax) *Set {
	if x.form != formName {
		x.fail("expected the name of a set; only sum, prod, min and max take a range a..b")
	}
	if set := s.FindSet(x.name); set != nil {
		return set
	}
	var known []string
	for _, set := range s.Sets {
		known = append(known, set.Name)
	}
	return s.FindSet(s.resolve(x, "set", x.name, known))
}

func (s *Scope) checkName(x *syntax, name string, locals *local) *Node {
	var known []string
	for l, distance := locals, 0; l != nil; l = l.outer {
		switch {
		case l.name == name && l.alias != nil:
			return l.alias
		case l.name == name:
			return s.addAt(x, Node{Op: OpLocal, Shape: l.shape, element: l.element, distance: distance, locals: distance + 1})
		case l.alias == nil:
			distance++
		}
		known = append(known, l.name)
	}
	switch d, set := s.definitions[name], s.FindSet(name); {
	case s.variables[name] != nil:
		return s.variables[name]
	case d != nil && d.parameters != nil:
		x.fail("%s is a function, and needs %d argument(s)", name, len(d.parameters))
	case d != nil:
		return s.instantiate(x, d, "", nil).body
	case set != nil:
		return s.addAt(x, Node{Op: OpElements, Shape: Shape{set}})
	}
	return s.checkName(x, s.resolve(x, "name", name, append(known, s.listNames()...)), locals)
}

func (s *Scope) checkIndex(x *syntax, array, index *Node) *Node {
	if len(array.Shape) == 0 {
		x.fail("too many indices in %.60s", x.text)
	}
	// An element of another set may index an axis only if it can never be out of range.
	axis, set := array.Shape[0], index.element
	if set != nil && set != axis && (set.Max == 0 || set.Max > axis.Min) {
		x.fail("in %.60s the index %.60s is an element of %v, and its axis is %v", x.text, index.Text, set, axis)
	}
	return s.addAt(x, Node{Op: OpIndex, Shape: array.Shape[1:], Args: []*Node{array, index}, element: array.element})
}

func (s *Scope) checkLabels(x *syntax) *Node {
	node := s.variables[s.FindLabelled(x.name).Name]
	labels := strings.SplitN(x.args[0].name, ",", len(node.Shape))
	if len(labels) < len(node.Shape) {
		x.fail("%s takes %d labels", x.name, len(node.Shape))
	}
	for _, label := range labels {
		label, known := strings.TrimSpace(label), node.Shape[0].Labels
		if !slices.Contains(known, label) {
			label = s.resolve(x, node.Shape[0].Name, label, known)
		}
		node = s.checkIndex(x, node, s.addConstant(x, exact.Int(slices.Index(known, label))))
	}
	return node
}

func (s *Scope) checkList(x *syntax, locals *local) *Node {
	items := s.checkAll(x.args, locals)
	for i, item := range items {
		if _, ok := items[0].Shape.Unify(item.Shape); !ok {
			x.args[i].fail("the items of a list have different shapes: %v and %v", items[0].Shape, item.Shape)
		}
	}
	axis := &Set{Min: len(items), Max: len(items)}
	return s.addAt(x, Node{Op: OpList, Shape: slices.Concat(Shape{axis}, items[0].Shape), Args: items})
}

func (s *Scope) checkCall(x *syntax, locals *local) *Node {
	if d := s.definitions[x.name]; d != nil && d.parameters != nil {
		return s.checkUserCall(x, d, locals)
	}
	record := findRecord(strings.ToLower(x.name))
	if hiding := s.definitions[strings.ToLower(x.name)]; hiding != nil && hiding.parameters != nil {
		record = -1
	}
	if record < 0 && (s.variables[x.name] != nil || s.definitions[x.name] != nil) {
		x.fail("%s is no function; an index takes [...], and a product needs *", x.name)
	}
	if record < 0 {
		renamed := *x
		renamed.name = s.resolve(x, "function", x.name, s.listFunctionNames())
		return s.checkCall(&renamed, locals)
	}
	switch r, isLoop := records[record], len(x.args) == 1 && x.args[0].form == formLoop; {
	case r.Name == "if":
		return s.checkIf(x, locals)
	case r.Name == "array" && isLoop:
		return s.check(x.args[0], locals)
	case r.Name == "expectation" && isLoop:
		return s.checkExpectation(x.args[0], locals)
	case r.combine != nil && isLoop:
		return s.checkReduction(x.args[0], record, locals)
	case r.apply == nil && r.combine == nil:
		x.fail("write %v", r.Builtin)
	}
	return s.checkBuiltin(x, record, locals)
}

func (s *Scope) listFunctionNames() (names []string) {
	for _, name := range s.listNames() {
		if d := s.definitions[name]; d != nil && d.parameters != nil || s.hasLabels(name) {
			names = append(names, name)
		}
	}
	for _, r := range records {
		if IsName(r.Name) {
			names = append(names, r.Name)
		}
	}
	return names
}

func (s *Scope) checkBuiltin(x *syntax, record int, locals *local) *Node {
	r, rule := records[record], getSignatures()[record]
	var args []*Node
	if strings.HasPrefix(r.Signature, "set[") { // a variable may have the name of its set
		for _, arg := range x.args {
			args = append(args, s.addAt(arg, Node{Op: OpElements, Shape: Shape{s.checkSet(arg)}}))
		}
	} else {
		args = s.checkAll(x.args, locals)
	}
	if r.combine != nil && len(args) > 1 { // max(a, b, c) is entrywise
		rule = signature{slices.Repeat([][]string{{"~"}}, len(args)), []string{"~"}, nil}
	}
	if len(args) != len(rule.parameters) {
		x.fail("%v takes %d argument(s), not %d", r.Builtin, len(rule.parameters), len(args))
	}
	shape, axes, ok := rule.match(args)
	if !ok && slices.Contains(rule.result, "~") {
		x.fail("%s needs equal shapes or a scalar, but %s", r.Name, describeShapes(x.args, args))
	} else if !ok {
		x.fail("the shapes must fit %v, but %s", r.Builtin, describeShapes(x.args, args))
	}
	return s.addAt(x, Node{Op: OpBuiltin, Shape: shape, Args: args, Function: r.Name, record: record, axes: axes})
}

// checkReduction checks "body for k in a..b", where a set S is 0..size(S) − 1.
func (s *Scope) checkReduction(x *syntax, record int, locals *local) *Node {
	if x.form != formLoop {
		return s.check(x, locals)
	}
	variable := &local{name: x.name, outer: locals}
	var first, last *Node
	if len(x.args) == 3 {
		first, last = s.checkScalar(x.args[1], locals), s.checkScalar(x.args[2], locals)
	} else {
		variable.element = s.checkSet(x.args[1])
		elements := s.addAt(x, Node{Op: OpElements, Shape: Shape{variable.element}})
		first, last = s.addConstant(x, exact.Zero), s.addAt(x, Node{Op: OpBuiltin, Args: []*Node{elements}, Function: "max", record: findRecord("max")})
	}
	body := s.checkReduction(x.args[0], record, variable)
	return s.addAt(x, Node{Op: OpReduce, Shape: body.Shape, Args: []*Node{body, first, last}, Function: records[record].Name, record: record})
}

var multinomialSignature = parseSignature("n[*B], P[*B, Y] -> [Y]")

// checkExpectation checks "body for m in multinomial(n, P)". A later loop may depend on an earlier one.
func (s *Scope) checkExpectation(x *syntax, locals *local) *Node {
	if x.form != formLoop {
		return s.check(x, locals)
	}
	draw := x.args[1]
	if len(x.args) != 2 || draw.form != formCall || draw.name != "multinomial" || len(draw.args) != 2 {
		draw.fail("expected multinomial(N, p) or multinomial(n, P)")
	}
	args := s.checkAll(draw.args, locals)
	shape, axes, ok := multinomialSignature.match(args)
	if !ok {
		draw.fail("multinomial needs one distribution for each count, but %s", describeShapes(draw.args, args))
	}
	body := s.checkExpectation(x.args[0], &local{name: x.name, shape: shape, outer: locals})
	return s.addAt(x, Node{Op: OpExpectation, Shape: body.Shape, Args: []*Node{body, args[0], args[1]}, axes: axes})
}
