package indexed

import (
	"fmt"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Dependence is a set of the variables that a formula reads.
type Dependence uint8

// The variables.
const (
	OnTime    Dependence = 1 << iota // t
	OnStates                         // mu
	OnActions                        // nu or joint
)

// Op is the operation of a node. Below, a, b and c are its operands.
type Op uint8

// The operations.
const (
	OpConstant  Op = iota // a rational number
	OpUndefined           // no value, as of 1/0
	OpTime                // t
	OpMu                  // mu[index]
	OpNu                  // nu[index]
	OpJoint               // joint[x, u], where index = x·actions + u
	OpIf                  // b if a ≥ 0, else c
	OpSelect              // operand a, counted from 0, of those after a
	OpAdd                 // a + b
	OpSub                 // a − b
	OpMul                 // a·b
	OpDiv                 // a/b
	OpFraction            // a/b for 0 ≤ a ≤ b, which is in [0, 1] however near b is to 0
	OpMax                 // max(a, b)
	OpMin                 // min(a, b)
	OpAbs                 // |a|
	OpPow                 // a to the power index ≥ 2
	OpFloor               // ⌊a⌋
	OpSqrt                // √a
	OpExp                 // eᵃ
	OpLog                 // the natural logarithm of a
	OpXLogX               // a·log a, which is 0 at 0
	OpRealPow             // aᵇ for a > 0, or for a = 0 and b > 0
)

// Node identifies a scalar formula in a Graph. Its operands are smaller Nodes.
type Node int32

// Every Graph has these nodes.
const (
	Zero Node = iota
	One
	Undefined
)

// instruction defines a node. Index is the parameter of the operation, or the
// index in Graph.constants or Graph.options. Unused operands are Zero.
type instruction struct {
	op      Op
	index   int32
	a, b, c Node
}

// Graph stores scalar formulas. Equal subformulas are one node, and operations on
// rational constants are done at once, so each value is computed only once.
// A Graph is safe for concurrent reads.
type Graph struct {
	instructions []instruction
	dependences  []Dependence
	constants    []exact.Q
	options      [][]Node

	nodes          map[instruction]Node
	smallConstants map[[2]int64]Node
	largeConstants map[string]Node
}

// NewGraph returns a graph with the nodes Zero, One and Undefined.
func NewGraph() *Graph {
	g := &Graph{nodes: map[instruction]Node{}, smallConstants: map[[2]int64]Node{}, largeConstants: map[string]Node{}}
	g.Constant(exact.Zero)
	g.Constant(exact.One)
	g.intern(instruction{op: OpUndefined}, 0)
	return g
}

// Size returns the number of nodes.
func (g *Graph) Size() int { return len(g.instructions) }

// Dependence returns the variables that the nodes read.
func (g *Graph) Dependence(nodes ...Node) (variables Dependence) {
	for _, node := range nodes {
		variables |= g.dependences[node]
	}
	return variables
}

// Value returns the value of a node that is a rational constant.
func (g *Graph) Value(node Node) (value exact.Q, isConstant bool) {
	if in := g.instructions[node]; in.op == OpConstant {
		return g.constants[in.index], true
	}
	return exact.Zero, false
}

// Integer returns the value of a node that is an integer constant of at most 32 bits.
func (g *Graph) Integer(node Node) (value int, isInteger bool) {
	constant, isConstant := g.Value(node)
	numerator, denominator, isSmall := constant.Small()
	return int(numerator), isConstant && isSmall && denominator == 1 && max(numerator, -numerator) <= math.MaxInt32
}

// Inspect returns the definition of a node: its operation, the index of a variable
// or the exponent of OpPow, and its operands. Those of OpSelect are the index and
// then the options. Any other operation has three, of which the unused are Zero.
func (g *Graph) Inspect(node Node) (op Op, index int, operands []Node) {
	in := g.instructions[node]
	if in.op == OpSelect {
		return in.op, 0, append([]Node{in.a}, g.options[in.index]...)
	}
	return in.op, int(in.index), []Node{in.a, in.b, in.c}
}

// internAs returns the node that nodes has under the key, after adding it if it is new.
func (g *Graph) internAs[Key comparable](nodes map[Key]Node, key Key, in instruction, variables Dependence) Node {
	node, found := nodes[key]
	if !found {
		node = Node(g.Size())
		g.instructions, g.dependences, nodes[key] = append(g.instructions, in), append(g.dependences, variables), node
	}
	return node
}

func (g *Graph) intern(in instruction, variables Dependence) Node {
	return g.internAs(g.nodes, in, in, variables)
}

// Constant returns the node of a rational number.
func (g *Graph) Constant(value exact.Q) (node Node) {
	in := instruction{op: OpConstant, index: int32(len(g.constants))}
	if numerator, denominator, isSmall := value.Small(); isSmall {
		node = g.internAs(g.smallConstants, [2]int64{numerator, denominator}, in, 0)
	} else {
		node = g.internAs(g.largeConstants, fmt.Sprintf("%x/%x", value.Rat().Num(), value.Rat().Denom()), in, 0)
	}
	if g.instructions[node] == in { // the node is new
		g.constants = append(g.constants, value)
	}
	return node
}

// Variable returns the node of t, or of an entry of mu, nu or joint.
func (g *Graph) Variable(op Op, index int) Node {
	return g.intern(instruction{op: op, index: int32(index)}, variableDependences[op])
}

var variableDependences = [...]Dependence{OpTime: OnTime, OpMu: OnStates, OpNu: OnActions, OpJoint: OnActions}

// Unary returns the node of an operation with one operand.
func (g *Graph) Unary(op Op, a Node) Node { return g.Binary(op, a, Zero) }

// Binary returns the node of an operation with two operands. A product with the
// constant 0 is 0, and so is a − a, even at a point where the other operand has no value.
func (g *Graph) Binary(op Op, a, b Node) Node {
	switch {
	case a == Undefined || b == Undefined || op == OpDiv && b == Zero:
		return Undefined
	case op == OpMul && (a == Zero || b == Zero), op == OpSub && a == b:
		return Zero
	case (op == OpAdd || op == OpSub) && b == Zero, (op == OpMul || op == OpDiv) && b == One:
		return a
	case op == OpAdd && a == Zero, op == OpMul && a == One:
		return b
	}
	return g.apply(instruction{op: op, a: a, b: b})
}

// Sum returns the node of the sum of the terms.
func (g *Graph) Sum(terms []Node) (sum Node) {
	for _, term := range terms {
		sum = g.Binary(OpAdd, sum, term)
	}
	return sum
}

// Negate returns the node of −a.
func (g *Graph) Negate(a Node) Node {
	if in := g.instructions[a]; in.op == OpSub && in.a == Zero {
		return in.b
	}
	return g.Binary(OpSub, Zero, a)
}

// Power returns the node of a to an integer power.
func (g *Graph) Power(a Node, exponent int) Node {
	switch {
	case exponent < 0:
		return g.Binary(OpDiv, One, g.Power(a, -exponent))
	case exponent == 1 || a == Undefined:
		return a
	case exponent == 0:
		return One
	}
	return g.apply(instruction{op: OpPow, a: a, index: int32(exponent)})
}

// apply folds an operation on constants whose result is rational or undefined.
func (g *Graph) apply(in instruction) Node {
	a, aIsConstant := g.Value(in.a)
	b, bIsConstant := g.Value(in.b)
	if aIsConstant && bIsConstant {
		value, defined := Rationals{}.Apply(in.op, exact.Point(a), exact.Point(b), int(in.index))
		if !defined {
			return Undefined
		} else if value.IsPoint() {
			return g.Constant(value.Lo)
		}
	}
	return g.intern(in, g.Dependence(in.a, in.b))
}

// If returns the node that equals then where test ≥ 0, and otherwise elsewhere.
func (g *Graph) If(test, then, otherwise Node) Node {
	value, isConstant := g.Value(test)
	switch {
	case test == Undefined:
		return Undefined
	case isConstant && value.Sign() < 0:
		return otherwise
	case isConstant || then == otherwise:
		return then
	}
	return g.intern(instruction{op: OpIf, a: test, b: then, c: otherwise}, g.Dependence(test, then, otherwise))
}

// Select returns the node of options[index]. It is undefined where index is no
// integer from 0 to len(options) − 1.
func (g *Graph) Select(index Node, options []Node) Node {
	// Consecutive formulas often index the same list.
	const recentLists = 16
	first := max(0, len(g.options)-recentLists)
	offset := slices.IndexFunc(g.options[first:], func(list []Node) bool { return slices.Equal(list, options) })
	if offset < 0 {
		offset = len(g.options) - first
		g.options = append(g.options, slices.Clone(options))
	}
	return g.intern(instruction{op: OpSelect, a: index, index: int32(first + offset)}, g.Dependence(index)|g.Dependence(options...))
}

// schedule returns the nodes that the roots need, operands first.
func (g *Graph) schedule(roots []Node) (nodes []Node) {
	needed := make([]bool, g.Size())
	require := func(operands []Node) {
		for _, operand := range operands {
			needed[operand] = true
		}
	}
	require(roots)
	for node := Node(g.Size() - 1); node >= 0; node-- {
		if in := g.instructions[node]; needed[node] {
			nodes, needed[in.a], needed[in.b], needed[in.c] = append(nodes, node), true, true, true
			if in.op == OpSelect {
				require(g.options[in.index])
			}
		}
	}
	slices.Reverse(nodes)
	return nodes
}
