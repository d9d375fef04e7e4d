package form

import (
	"fmt"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// Transition is one entry of a row.
type Transition struct {
	Next        int
	Probability Sum
}

// Stage is a model at one time. Costs and Rows are by x·ActionCount + u.
// At the horizon there is one action, with the terminal cost and an empty row.
// Where a formula has no value, no plan's cost depends on it, so 0 may stand for it.
type Stage struct {
	*Graph
	ActionCount int
	Costs       []Sum
	Rows        [][]Transition

	source *indexed.Graph
	time   int
	bind   Binding
	known  []*Sum // by node of the source
}

// Binding returns the formula of mu[index], nu[index] or joint[index].
type Binding func(op indexed.Op, index int) Sum

// CountActions returns the ActionCount of the stage at time t.
func CountActions(m *indexed.Model, t int) int {
	if m.Horizon > 0 && t == m.Horizon {
		return 1
	}
	return len(m.Actions)
}

// NewStage writes the model at time t into the graph.
func NewStage(m *indexed.Model, t int, graph *Graph, bind Binding) *Stage {
	s := &Stage{Graph: graph, ActionCount: CountActions(m, t), source: m.Graph, time: t, bind: bind, known: make([]*Sum, m.Graph.Size())}
	s.Costs, s.Rows = make([]Sum, len(m.States)*s.ActionCount), make([][]Transition, len(m.States)*s.ActionCount)
	if m.Horizon > 0 && t == m.Horizon {
		for x, node := range m.Terminal {
			s.Costs[x] = s.translate(node)
		}
		return s
	}
	for pair, node := range m.Cost {
		s.Costs[pair] = s.translate(node)
		for _, entry := range m.Kernel[pair] {
			s.Rows[pair] = s.appendTransition(s.Rows[pair], entry, len(m.States))
		}
	}
	return s
}

// appendTransition gives an entry whose next state is not constant one branch for each state.
func (s *Stage) appendTransition(row []Transition, entry indexed.Transition, stateCount int) []Transition {
	next, probability := s.translate(entry.Next), s.translate(entry.Probability)
	if next.IsConstant() {
		if y, denominator, _ := next.Constant.Small(); denominator == 1 && 0 <= y && y < int64(stateCount) {
			return append(row, Transition{int(y), probability})
		}
		return row
	}
	for y := range stateCount {
		atMost := s.branch(testIndex(next, y+1), Sum{}, probability)
		row = append(row, Transition{y, s.branch(testIndex(next, y), atMost, Sum{})})
	}
	return row
}

// testIndex returns a test that is positive where an integer index is at least first, and negative elsewhere.
func testIndex(index Sum, first int) Sum { return index.Sub(Sum{Constant: exact.Frac(2*first-1, 2)}) }

func (s *Stage) translate(node indexed.Node) Sum {
	if value, isConstant := s.source.Value(node); isConstant {
		return Sum{Constant: value}
	}
	if s.known[node] == nil {
		s.known[node] = new(s.rewrite(node))
	}
	return *s.known[node]
}

func (s *Stage) rewrite(node indexed.Node) Sum {
	switch op, index, operands := s.source.Inspect(node); op {
	case indexed.OpUndefined:
		return Sum{}
	case indexed.OpTime:
		return Sum{Constant: exact.Int(s.time)}
	case indexed.OpMu, indexed.OpNu, indexed.OpJoint:
		return s.bind(op, index)
	case indexed.OpAdd:
		// A long sum is a chain of left operands. It is added at once, in linear time.
		var parts []Sum
		for ; op == indexed.OpAdd && s.known[node] == nil; op, _, operands = s.source.Inspect(node) {
			parts, node = append(parts, s.translate(operands[1])), operands[0]
		}
		return Add(append(parts, s.translate(node))...)
	case indexed.OpIf:
		return s.branch(s.translate(operands[0]), s.translate(operands[1]), s.translate(operands[2]))
	case indexed.OpSelect:
		return s.selectOption(s.translate(operands[0]), operands[1:], 0)
	default: // an operation on numbers
		return s.compute(op, s.translate(operands[0]), s.translate(operands[1]), index)
	}
}

// selectOption returns options[index − first], by bisection. A constant index translates only its own option.
func (s *Stage) selectOption(index Sum, options []indexed.Node, first int) Sum {
	if len(options) == 1 {
		return s.translate(options[0])
	}
	half := len(options) / 2
	test := testIndex(index, first+half)
	var upper, lower Sum
	if !test.IsConstant() || test.Constant.Sign() >= 0 {
		upper = s.selectOption(index, options[half:], first+half)
	}
	if !test.IsConstant() || test.Constant.Sign() < 0 {
		lower = s.selectOption(index, options[:half], first)
	}
	return s.branch(test, upper, lower)
}

// compute returns the result of an operation on numbers. Only OpPow reads the exponent.
func (g *Graph) compute(op indexed.Op, a, b Sum, exponent int) Sum {
	if a.IsConstant() && b.IsConstant() {
		if value, isDefined := (indexed.Rationals{}).Apply(op, exact.Point(a.Constant), exact.Point(b.Constant), exponent); isDefined && value.IsPoint() {
			return Sum{Constant: value.Lo}
		}
	}
	switch op {
	case indexed.OpAdd:
		return Add(a, b)
	case indexed.OpSub:
		return a.Sub(b)
	case indexed.OpMul:
		return g.Mul(a, b)
	case indexed.OpDiv:
		if !b.IsConstant() {
			return g.Mul(a, g.apply(op, b))
		} else if b.Constant.IsZero() {
			return Sum{}
		}
		return a.Scale(exact.One.Div(b.Constant))
	case indexed.OpFraction:
		return g.apply(op, g.compute(indexed.OpDiv, a, b, 0))
	case indexed.OpMax, indexed.OpMin:
		if a.IsConstant() {
			a, b = b, a
		}
		if op == indexed.OpMax {
			return Add(b, g.apply(indexed.OpMax, a.Sub(b)))
		}
		return b.Sub(g.apply(indexed.OpMax, b.Sub(a)))
	case indexed.OpAbs:
		return g.Abs(a)
	case indexed.OpPow:
		return g.raise(a, exponent)
	case indexed.OpRealPow:
		if b.IsConstant() {
			return FromNode(g.intern(op, b, g.toOperand(a)))
		}
		return g.apply(indexed.OpExp, g.Mul(b, g.apply(indexed.OpLog, a)))
	case indexed.OpFloor, indexed.OpSqrt, indexed.OpExp, indexed.OpLog, indexed.OpXLogX:
		return g.apply(op, a)
	default:
		panic(fmt.Sprintf("form: operation %d has no translation", op))
	}
}

// raise returns a to a positive power, by repeated squaring.
func (g *Graph) raise(a Sum, exponent int) Sum {
	switch {
	case exponent == 1:
		return a
	case exponent%2 == 1:
		return g.Mul(a, g.raise(a, exponent-1))
	}
	return g.raise(g.Mul(a, a), exponent/2)
}
