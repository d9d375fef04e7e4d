package modelfile

import (
	"fmt"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

type node = indexed.Node

// Limits on the formulas of one file.
const (
	maxNodes    = 8_000_000
	maxExponent = 1000
	maxBits     = 4 * exact.MaxDigits
	// maxArithmetic limits the work on long numbers. An operation counts the
	// square of its result's length in words, which is what a gcd takes.
	maxArithmetic = 1 << 27
)

// symbolic is the expr.Arithmetic whose numbers are the nodes of a graph. Evaluating a
// formula in it computes all that is constant, and leaves what depends on t, mu, nu or joint.
type symbolic struct {
	graph      *indexed.Graph
	arithmetic int    // the work so far; see maxArithmetic
	cause      string // of the last result that became indexed.Undefined
}

func failTooLarge(format string, arguments ...any) {
	panic(&expr.Failure{Status: expr.TooLarge, Cause: fmt.Sprintf(format, arguments...)})
}

// check enforces the limits on a result.
func (s *symbolic) check(result node) node {
	value, _ := s.graph.Value(result)
	bits := value.Bits()
	s.arithmetic += (bits / 64) * (bits / 64)
	switch {
	case bits > maxBits:
		failTooLarge("a number has more than %d digits", exact.MaxDigits)
	case s.arithmetic > maxArithmetic:
		failTooLarge("the file has more arithmetic on long numbers than the limit; round them")
	case s.graph.Size() > maxNodes:
		failTooLarge("the model has more than the limit of %d different operations", maxNodes)
	}
	return result
}

// causes says why an operation has no result.
var causes = map[indexed.Op]string{indexed.OpDiv: expr.ErrDivisionByZero.Cause, indexed.OpSqrt: expr.ErrSqrtDomain.Cause,
	indexed.OpExp: "the argument of exp is too large", indexed.OpLog: expr.ErrLogDomain.Cause,
	indexed.OpXLogX: "a probability is negative", indexed.OpRealPow: "a power has no finite real value"}

// apply does an operation, and records the cause if it has no result.
func (s *symbolic) apply(op indexed.Op, a, b node) node {
	result := s.graph.Binary(op, a, b)
	if result == indexed.Undefined && a != indexed.Undefined && b != indexed.Undefined {
		s.cause = causes[op]
	}
	return s.check(result)
}

func (s *symbolic) FromRational(value exact.Q) node { return s.graph.Constant(value) }
func (s *symbolic) FromInt(n int) node              { return s.graph.Constant(exact.Int(n)) }
func (s *symbolic) Add(a, b node) node              { return s.apply(indexed.OpAdd, a, b) }
func (s *symbolic) Sub(a, b node) node              { return s.apply(indexed.OpSub, a, b) }
func (s *symbolic) Mul(a, b node) node              { return s.apply(indexed.OpMul, a, b) }
func (s *symbolic) Div(a, b node) node              { return s.apply(indexed.OpDiv, a, b) }
func (s *symbolic) Min(a, b node) node              { return s.apply(indexed.OpMin, a, b) }
func (s *symbolic) Max(a, b node) node              { return s.apply(indexed.OpMax, a, b) }
func (s *symbolic) Abs(a node) node                 { return s.graph.Unary(indexed.OpAbs, a) }
func (s *symbolic) Floor(a node) node               { return s.graph.Unary(indexed.OpFloor, a) }
func (s *symbolic) Sqrt(a node) node                { return s.apply(indexed.OpSqrt, a, indexed.Zero) }
func (s *symbolic) Exp(a node) node                 { return s.apply(indexed.OpExp, a, indexed.Zero) }
func (s *symbolic) Log(a node) node                 { return s.apply(indexed.OpLog, a, indexed.Zero) }
func (s *symbolic) XLogX(a node) node               { return s.apply(indexed.OpXLogX, a, indexed.Zero) }

func (s *symbolic) Pow(a node, exponent int) node {
	value, isConstant := s.graph.Value(a)
	if isConstant && value.Bits() > 1 && value.Bits()*exponent > maxBits {
		failTooLarge("a number has more than %d digits", exact.MaxDigits)
	} else if !isConstant && exponent > maxExponent {
		failTooLarge("an exponent must be from -%d to %[1]d", maxExponent)
	}
	return s.check(s.graph.Power(a, exponent))
}

func (s *symbolic) RealPow(a, b node) node {
	if base, isConstant := s.graph.Value(a); isConstant && base.Sign() <= 0 && s.graph.Dependence(b) != 0 {
		panic(expr.ErrUndecided) // (-1)^t has a value at each t by itself
	}
	if twice, isInteger := s.ToInt(s.Add(b, b)); isInteger && twice > 0 { // 4^(1/2) is exact
		return s.Pow(s.Sqrt(a), twice)
	}
	return s.apply(indexed.OpRealPow, a, b)
}

// Compare decides only between rational constants.
func (s *symbolic) Compare(a, b node) expr.Relation {
	left, leftIsConstant := s.graph.Value(a)
	right, rightIsConstant := s.graph.Value(b)
	if !leftIsConstant || !rightIsConstant {
		return expr.Less | expr.Equal | expr.Greater
	}
	return [...]expr.Relation{expr.Less, expr.Equal, expr.Greater}[left.Cmp(right)+1]
}

func (s *symbolic) ToInt(a node) (int, bool) { return s.graph.Integer(a) }
func (*symbolic) Center(a node) node         { return a }
func (*symbolic) Widen(_, _ node) node       { panic(expr.ErrUndecided) }
func (*symbolic) Hash(a node) uint64         { return uint64(a) }
func (*symbolic) Same(a, b node) bool        { return a == b }

func (s *symbolic) Select(a node, relation expr.Relation, b, then, otherwise node) node {
	if relation&expr.Equal == 0 { // a < b is not a ≥ b
		relation, then, otherwise = (expr.Less|expr.Equal|expr.Greater)&^relation, otherwise, then
	}
	if relation&expr.Greater == 0 {
		then = s.graph.If(s.Sub(b, a), then, otherwise)
	}
	if relation&expr.Less == 0 {
		then = s.graph.If(s.Sub(a, b), then, otherwise)
	}
	return then
}

func (s *symbolic) Choose(index node, options []node) node {
	if _, isConstant := s.graph.Value(index); isConstant {
		s.cause = fmt.Sprintf("the index %v is out of range", s.describe(index))
	} else if index != indexed.Undefined {
		return s.check(s.graph.Select(index, options))
	}
	return indexed.Undefined
}

func (s *symbolic) describe(constant node) string {
	value, _ := s.graph.Value(constant)
	return fmt.Sprintf("%.40s", value)
}
