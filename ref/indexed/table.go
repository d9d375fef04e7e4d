package indexed

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Limits on a model that Tabulate converts, and on each of its entries.
const (
	MaxTableStates  = 64
	MaxTableActions = 64
	MaxDegree       = 64
	MaxOperations   = 200_000
)

// FromTable returns the general form of a valid model.
func FromTable(table *ref.Model) *Model {
	g, known := NewGraph(), map[*ref.Func]Node{}
	m := &Model{About: table.About, States: table.States, Actions: table.Actions, Discount: table.Discount,
		Start: table.Start, Horizon: table.Horizon, Reward: table.Reward, Graph: g, table: table}
	for _, row := range slices.Concat(table.Kernel...) {
		m.Kernel = append(m.Kernel, g.SparseRow(g.fromFuncs(row, known)))
	}
	m.Cost, m.Terminal = g.fromFuncs(slices.Concat(table.Cost...), known), g.fromFuncs(table.Terminal, known)
	return m
}

func (g *Graph) fromFuncs(fs []*ref.Func, known map[*ref.Func]Node) (nodes []Node) {
	for _, f := range fs {
		if _, isKnown := known[f]; !isKnown {
			known[f] = g.fromOperation(f, g.fromFuncs(f.Args, known))
		}
		nodes = append(nodes, known[f])
	}
	return nodes
}

// The binary operations of a ref.Func, in each direction.
var (
	binaryOps   = map[ref.Op]Op{ref.OpAdd: OpAdd, ref.OpSub: OpSub, ref.OpMul: OpMul, ref.OpMax: OpMax, ref.OpMin: OpMin}
	binaryFuncs = map[Op]func(a, b *ref.Func) *ref.Func{
		OpAdd: (*ref.Func).Add, OpSub: (*ref.Func).Sub, OpMul: (*ref.Func).Mul, OpMax: (*ref.Func).Max, OpMin: (*ref.Func).Min}
)

func (g *Graph) fromOperation(f *ref.Func, operands []Node) Node {
	switch f.Op {
	case ref.OpConst:
		return g.Constant(f.Value)
	case ref.OpFraction:
		return g.Variable(OpMu, f.Index)
	case ref.OpAdd, ref.OpSub, ref.OpMul, ref.OpMax, ref.OpMin:
		return g.Binary(binaryOps[f.Op], operands[0], operands[1])
	case ref.OpPow:
		return g.Power(operands[0], f.Index)
	case ref.OpAbs:
		return g.Unary(OpAbs, operands[0])
	case ref.OpIf:
		return g.If(operands[0], operands[1], operands[2])
	case ref.OpProjected:
		return g.Project(operands)[f.Index]
	}
	panic(fmt.Sprintf("indexed: unknown operation %d", f.Op))
}

// Tabulate returns the model as a valid ref.Model, which every solver takes. The
// error is a clause that says what rules this out, such as "it depends on the time t".
func (m *Model) Tabulate() (*ref.Model, error) {
	if m.table != nil {
		table := *m.table
		table.Discount, table.Start, table.Horizon = m.Discount, m.Start, m.Horizon
		return &table, nil
	}
	table, err := m.TabulateUnchecked()
	if err == nil {
		err = simplex.ValidateModel(table)
	}
	if err != nil {
		return nil, err
	}
	return table, nil
}

// TabulateUnchecked is Tabulate without the proof that each row is a distribution at every mu.
func (m *Model) TabulateUnchecked() (*ref.Model, error) {
	stateCount, actionCount := len(m.States), len(m.Actions)
	if others := m.Dependence() &^ OnStates; others != 0 {
		return nil, fmt.Errorf("it depends on %v", others)
	} else if stateCount > MaxTableStates || actionCount > MaxTableActions {
		return nil, fmt.Errorf("it has more than %d states or %d actions", MaxTableStates, MaxTableActions)
	}
	c := converter{graph: m.Graph, known: map[Node]*ref.Func{}}
	var rows [][]*ref.Func
	for _, row := range m.Kernel {
		probabilities := m.Graph.DenseRow(row, stateCount)
		if probabilities == nil {
			return nil, errors.New("a next state is a formula in mu")
		}
		rows = append(rows, c.convertAll(probabilities))
	}
	table := &ref.Model{About: m.About, States: m.States, Actions: m.Actions, Discount: m.Discount, Start: m.Start, Horizon: m.Horizon, Reward: m.Reward,
		Cost: slices.Collect(slices.Chunk(c.convertAll(m.Cost), actionCount)), Kernel: slices.Collect(slices.Chunk(rows, actionCount))}
	table.Terminal = c.convertAll(m.Terminal)
	return table, c.err
}

// Func returns a node as a piecewise polynomial in mu, or an error as Tabulate does.
func (g *Graph) Func(node Node) (*ref.Func, error) {
	c := converter{graph: g, known: map[Node]*ref.Func{}}
	f := c.convert(node)
	return f, c.err
}

// converter turns nodes into functions of mu. After an error its results have no meaning.
type converter struct {
	graph *Graph
	known map[Node]*ref.Func
	err   error
}

func (c *converter) fail(format string, arguments ...any) *ref.Func {
	c.err = cmp.Or(c.err, fmt.Errorf(format, arguments...))
	return ref.Const(exact.Zero)
}

func (c *converter) convertAll(nodes []Node) (fs []*ref.Func) {
	for _, node := range nodes {
		fs = append(fs, c.convert(node))
	}
	return fs
}

func (c *converter) convert(node Node) *ref.Func {
	if f := c.known[node]; f != nil {
		return f
	}
	f := c.convertInstruction(c.graph.instructions[node])
	if f.Degree() > MaxDegree {
		f = c.fail("the degree in mu is above the limit of %d", MaxDegree)
	} else if f.Size() > MaxOperations {
		f = c.fail("a formula has more than the limit of %d operations", MaxOperations)
	}
	c.known[node] = f
	return f
}

func (c *converter) convertInstruction(in instruction) *ref.Func {
	switch in.op {
	case OpConstant:
		return ref.Const(c.graph.constants[in.index])
	case OpMu:
		return ref.Fraction(int(in.index))
	case OpAdd, OpSub, OpMul, OpMax, OpMin:
		return binaryFuncs[in.op](c.convert(in.a), c.convert(in.b))
	case OpAbs:
		return c.convert(in.a).Abs()
	case OpPow:
		return c.convert(in.a).Pow(int(in.index))
	case OpDiv, OpFraction:
		if divisor := c.convert(in.b); divisor.Op == ref.OpConst && !divisor.Value.IsZero() {
			return c.convert(in.a).Scale(exact.One.Div(divisor.Value))
		}
		return c.fail("it divides by a formula in mu")
	case OpIf:
		if test := c.convert(in.a); test.IsAffine() {
			return ref.If(test, c.convert(in.b), c.convert(in.c))
		}
		return c.fail("the test of an if is not affine in mu")
	case OpUndefined:
		return c.fail("a formula has no finite value in one branch of an if")
	case OpFloor, OpSelect:
		return c.fail("it uses floor, mod or an index that depends on mu")
	case OpSqrt, OpExp, OpLog, OpXLogX, OpRealPow:
		return c.fail("it uses sqrt, exp, log or a real power")
	case OpTime, OpNu, OpJoint:
		return c.fail("it depends on %v", variableDependences[in.op])
	}
	panic(fmt.Sprintf("indexed: unknown operation %d", in.op))
}
