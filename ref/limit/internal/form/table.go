package form

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// Table is the entries of a ref.Model, in a graph whose variable x is μ(x).
type Table struct {
	*Graph
	States, Actions int
	Cost            []Node      // c(x,u,·) is Cost[x·Actions + u]
	Kernel          [][]Node    // T(y|x,u,·) is Kernel[x·Actions + u][y]
	Terminal        []Node      // by state
	Tests           [][]exact.Q // the distinct tests of the model's Ifs, by their values at the vertices of the simplex

	testIndices map[Node]int // in Tests; −1 for a test that every distribution passes
	known       map[*ref.Func]Sum
	kinks       map[Node][]exact.Q // each affine a of a max(a, 0), by its values at the vertices
}

// Compile rewrites a valid model.
func Compile(m *ref.Model) *Table {
	n := len(m.States)
	p := &Table{Graph: NewGraph(n), States: n, Actions: len(m.Actions), testIndices: map[Node]int{}, kinks: map[Node][]exact.Q{}, known: map[*ref.Func]Sum{}}
	toNodes := func(fs []*ref.Func) []Node {
		nodes := make([]Node, len(fs))
		for i, f := range fs {
			nodes[i] = p.ToNode(p.translate(f))
		}
		return nodes
	}
	p.Cost, p.Terminal = toNodes(slices.Concat(m.Cost...)), slices.Repeat([]Node{p.ToNode(Sum{})}, n)
	copy(p.Terminal, toNodes(m.Terminal))
	for _, row := range slices.Concat(m.Kernel...) {
		p.Kernel = append(p.Kernel, toNodes(row))
	}
	for _, d := range p.definitions {
		if d.op == indexed.OpMax && p.IsAffine(d.operands[0]) {
			p.kinks[d.operands[0]] = p.evaluateAtVertices(d.operands[0])
		} else if d.op == indexed.OpIf && p.IsAffine(d.operands[0]) {
			p.addTest(d.operands[0])
		}
	}
	return p
}

var operations = [...]indexed.Op{ref.OpAdd: indexed.OpAdd, ref.OpSub: indexed.OpSub, ref.OpMul: indexed.OpMul,
	ref.OpPow: indexed.OpPow, ref.OpAbs: indexed.OpAbs, ref.OpMax: indexed.OpMax, ref.OpMin: indexed.OpMin}

func (p *Table) translate(f *ref.Func) Sum {
	if f.IsAffine() { // on the simplex, f = f(δ₀) + Σ μ(x)·(f(δₓ) − f(δ₀))
		vertex := ref.Dirac(p.States, 0)
		sum := Sum{Constant: f.At(vertex)}
		for x := 1; x < p.States && f.Degree() > 0; x++ {
			vertex[x-1], vertex[x] = exact.Zero, exact.One
			if slope := f.At(vertex).Sub(sum.Constant); !slope.IsZero() {
				sum.Terms = append(sum.Terms, Term{Node(x), slope})
			}
		}
		return sum
	} else if sum, isKnown := p.known[f]; isKnown {
		return sum
	}
	operands := make([]Sum, max(2, len(f.Args)))
	for i, operand := range f.Args {
		operands[i] = p.translate(operand)
	}
	switch f.Op {
	case ref.OpIf:
		p.known[f] = p.branch(operands[0], operands[1], operands[2])
	case ref.OpProjected:
		for y, operand := range operands {
			operands[y] = p.compute(indexed.OpMax, operand, Sum{}, 0)
		}
		total, uniform := Add(operands...), Sum{Constant: exact.Frac(1, len(f.Args))}
		p.known[f] = p.branch(Sum{}.Sub(total), uniform, p.compute(indexed.OpFraction, operands[f.Index], total, 0))
	default: // compute panics at any other operation
		p.known[f] = p.compute(operations[f.Op], operands[0], operands[1], f.Index)
	}
	return p.known[f]
}

func (p *Table) addTest(test Node) {
	if _, isKnown := p.testIndices[test]; isKnown {
		return
	}
	p.testIndices[test] = -1
	if values := p.evaluateAtVertices(test); slices.MinFunc(values, exact.Q.Cmp).Sign() < 0 {
		p.testIndices[test], p.Tests = len(p.Tests), append(p.Tests, values)
	}
}

// evaluateAtVertices takes an affine node.
func (p *Table) evaluateAtVertices(node Node) []exact.Q {
	if int(node) < p.States {
		return ref.Dirac(p.States, int(node))
	}
	sum := p.definitions[node].sum
	values := slices.Repeat([]exact.Q{sum.Constant}, p.States)
	for _, term := range sum.Terms {
		for x, value := range p.evaluateAtVertices(term.Node) {
			values[x] = values[x].Add(term.Coefficient.Mul(value))
		}
	}
	return values
}

// Walk visits the tests and kinks that evaluating the model meets. It enters
// the branch of an If that findSide names, and neither if that is Unknown.
func (p *Table) Walk(findSide func(test int) Side, visitKink func(atVertices []exact.Q)) {
	isVisited := make([]bool, len(p.definitions))
	var visit func(nodes ...Node)
	visit = func(nodes ...Node) {
		for _, node := range nodes {
			d := &p.definitions[node]
			if d.isAffine || isVisited[node] {
				continue
			}
			isVisited[node] = true
			test, isTest := p.testIndices[d.operands[0]]
			switch {
			case d.op == indexed.OpMax && p.IsAffine(d.operands[0]):
				visitKink(p.kinks[d.operands[0]])
			case d.op != indexed.OpIf || !isTest:
				visit(d.operands...)
			case test < 0 || findSide(test) == Above:
				visit(d.operands[1])
			case findSide(test) == Below:
				visit(d.operands[2])
			}
		}
	}
	visit(p.Cost...)
	for _, row := range p.Kernel {
		visit(row...)
	}
	visit(p.Terminal...)
}

// NewEvaluator returns an evaluator that knows the table's tests.
func (p *Table) NewEvaluator() *Evaluator {
	e := p.Graph.NewEvaluator()
	e.testIndices = p.testIndices
	return e
}
