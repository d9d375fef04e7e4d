// Package form encloses a model's formulas on a region, by an affine function and a radius
// that also covers all rounding. A Graph holds the formulas exactly, and an Evaluator encloses them in floats.
package form

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// Node identifies a formula in a Graph. The variables are the first nodes.
type Node int32

// Term is a multiple of a node.
type Term struct {
	Node        Node
	Coefficient exact.Q
}

// Sum is a constant plus terms, which have increasing nodes and non-zero coefficients.
type Sum struct {
	Constant exact.Q
	Terms    []Term
}

// FromNode returns the sum that equals the node.
func FromNode[Index ~int | ~int32](node Index) Sum {
	return Sum{Terms: []Term{{Node(node), exact.One}}}
}

// Add returns the total of the sums, whose terms may be in any order.
func Add(sums ...Sum) (total Sum) {
	var terms []Term
	for _, sum := range sums {
		total.Constant, terms = total.Constant.Add(sum.Constant), append(terms, sum.Terms...)
	}
	slices.SortFunc(terms, func(a, b Term) int { return cmp.Compare(a.Node, b.Node) })
	merged := terms[:0]
	for _, term := range terms {
		if last := len(merged) - 1; last >= 0 && merged[last].Node == term.Node {
			merged[last].Coefficient = merged[last].Coefficient.Add(term.Coefficient)
		} else {
			merged = append(merged, term)
		}
	}
	total.Terms = slices.DeleteFunc(merged, func(term Term) bool { return term.Coefficient.IsZero() })
	return total
}

// Scale returns factor·a.
func (a Sum) Scale(factor exact.Q) Sum {
	if factor.IsZero() {
		return Sum{}
	}
	scaled := Sum{a.Constant.Mul(factor), make([]Term, len(a.Terms))}
	for i, term := range a.Terms {
		scaled.Terms[i] = Term{term.Node, term.Coefficient.Mul(factor)}
	}
	return scaled
}

// Sub returns a − b.
func (a Sum) Sub(b Sum) Sum { return Add(a, b.Scale(exact.One.Neg())) }

// IsConstant reports whether the sum has no terms.
func (a Sum) IsConstant() bool { return len(a.Terms) == 0 }

// definition is a node. OpMu stands for any variable, OpAdd for the sum, OpDiv for 1/a, OpMax for
// max(a, 0) and OpFraction for an a that lies in [0, 1]. OpRealPow has the sum's constant as its exponent.
type definition struct {
	op       indexed.Op
	operands []Node // of OpAdd, the nodes of the terms
	sum      Sum

	isAffine     bool // in the variables
	lastVariable Node // the greatest that it reads
	constant     exact.Bounds
	coefficients []exact.Bounds
	factors      []float64 // nearest to the coefficients
}

// Graph stores formulas. Equal formulas are one node.
type Graph struct {
	definitions   []definition
	nodes         map[string]Node
	variableCount int
}

// NewGraph returns a graph with only variables.
func NewGraph(variableCount int) *Graph {
	g := &Graph{definitions: make([]definition, variableCount), nodes: map[string]Node{}, variableCount: variableCount}
	for i := range g.definitions {
		g.definitions[i] = definition{op: indexed.OpMu, isAffine: true, lastVariable: Node(i)}
	}
	return g
}

func (g *Graph) intern(op indexed.Op, sum Sum, operands ...Node) Node {
	key := appendRational(append(make([]byte, 0, 64), byte(op)), sum.Constant)
	for _, term := range sum.Terms {
		operands, key = append(operands, term.Node), appendRational(key, term.Coefficient)
	}
	key = append(key, ';')
	for _, operand := range operands {
		key = binary.AppendVarint(key, int64(operand))
	}
	if node, found := g.nodes[string(key)]; found {
		return node
	}
	d := definition{op: op, operands: operands, sum: sum, isAffine: op == indexed.OpAdd, constant: arithmetic.FromRational(sum.Constant)}
	for _, term := range sum.Terms {
		d.coefficients, d.factors = append(d.coefficients, arithmetic.FromRational(term.Coefficient)), append(d.factors, term.Coefficient.Float())
	}
	for _, operand := range operands {
		d.isAffine, d.lastVariable = d.isAffine && g.IsAffine(operand), max(d.lastVariable, g.LastVariable(operand))
	}
	g.nodes[string(key)], g.definitions = Node(len(g.definitions)), append(g.definitions, d)
	return Node(len(g.definitions) - 1)
}

func appendRational(key []byte, q exact.Q) []byte {
	if numerator, denominator, isSmall := q.Small(); isSmall {
		return binary.AppendVarint(binary.AppendVarint(append(key, 's'), numerator), denominator)
	}
	r := q.Rat()
	key = r.Num().Append(append(key, 'l'), 16)
	return append(r.Denom().Append(append(key, '/'), 16), ' ')
}

// IsAffine reports whether the node is written as an affine function of the variables.
func (g *Graph) IsAffine(node Node) bool { return g.definitions[node].isAffine }

// LastVariable returns the greatest variable that the node reads, or 0.
func (g *Graph) LastVariable(node Node) Node { return g.definitions[node].lastVariable }

// Operands returns the nodes from which a node is computed.
func (g *Graph) Operands(node Node) []Node { return g.definitions[node].operands }

// ToNode returns a node that equals a.
func (g *Graph) ToNode(a Sum) Node {
	if a.Constant.IsZero() && len(a.Terms) == 1 && a.Terms[0].Coefficient.Equal(exact.One) {
		return a.Terms[0].Node
	}
	return g.intern(indexed.OpAdd, a)
}

// GroupVariables returns a with its terms in variables merged into one term, whose node
// is a feature: a linear form in the variables with the leading coefficient 1.
func (g *Graph) GroupVariables(a Sum) Sum {
	count := 0
	for count < len(a.Terms) && int(a.Terms[count].Node) < g.variableCount {
		count++
	}
	if count <= 1 {
		return a
	}
	leading := a.Terms[0].Coefficient
	feature := g.ToNode(Sum{Terms: a.Terms[:count]}.Scale(exact.One.Div(leading)))
	return Add(Sum{a.Constant, a.Terms[count:]}, FromNode(feature).Scale(leading))
}

// Feature returns the terms of a node that is a linear form in the variables, and nil for any other node.
func (g *Graph) Feature(node Node) []Term {
	switch d := &g.definitions[node]; {
	case d.op == indexed.OpMu:
		return FromNode(node).Terms
	case d.isAffine && d.sum.Constant.IsZero() && len(d.operands) > 1 && int(slices.Max(d.operands)) < g.variableCount:
		return d.sum.Terms
	}
	return nil
}

func (g *Graph) toOperand(a Sum) Node { return g.ToNode(g.GroupVariables(a)) }

// Mul returns a·b. It writes z·log w, for w = c·z + ε, as (w·log w − ε·log w)/c, whose first term is convex and finite at 0.
func (g *Graph) Mul(a, b Sum) Sum {
	if a.IsConstant() {
		return b.Scale(a.Constant)
	} else if b.IsConstant() {
		return a.Scale(b.Constant)
	}
	leftScale, rightScale := a.Terms[0].Coefficient, b.Terms[0].Coefficient
	left, right := g.toOperand(a.Scale(exact.One.Div(leftScale))), g.toOperand(b.Scale(exact.One.Div(rightScale)))
	left, right = min(left, right), max(left, right)
	scale := leftScale.Mul(rightScale)
	if d := g.definitions[right]; d.op == indexed.OpLog {
		w := FromNode(d.operands[0])
		if inner := g.definitions[d.operands[0]]; inner.op == indexed.OpAdd && d.operands[0] != left {
			w = inner.sum
		}
		if len(w.Terms) == 1 && w.Terms[0].Node == left {
			product := FromNode(g.intern(indexed.OpXLogX, Sum{}, d.operands[0])).Sub(FromNode(right).Scale(w.Constant))
			return product.Scale(scale.Div(w.Terms[0].Coefficient))
		}
	}
	return FromNode(g.intern(indexed.OpMul, Sum{}, left, right)).Scale(scale)
}

// apply returns a function of one operand, as in definition.
func (g *Graph) apply(op indexed.Op, a Sum) Sum { return FromNode(g.intern(op, Sum{}, g.toOperand(a))) }

// Abs returns |a| = max(a, 0) + max(−a, 0), whose bounds are never negative.
func (g *Graph) Abs(a Sum) Sum {
	return Add(g.apply(indexed.OpMax, a), g.apply(indexed.OpMax, Sum{}.Sub(a)))
}

// branch returns then where test ≥ 0, and otherwise elsewhere.
func (g *Graph) branch(test, then, otherwise Sum) Sum {
	if !test.IsConstant() {
		return FromNode(g.intern(indexed.OpIf, Sum{}, g.toOperand(test), g.toOperand(then), g.toOperand(otherwise)))
	} else if test.Constant.Sign() >= 0 {
		return then
	}
	return otherwise
}
