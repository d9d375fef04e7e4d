package ref

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Op is the outermost operation of a Func. Below, a, b and c are its arguments.
type Op uint8

// The operations.
const (
	OpConst     Op = iota // Value
	OpFraction            // μ(Index)
	OpAdd                 // a + b
	OpSub                 // a − b
	OpMul                 // a·b
	OpPow                 // a to the power Index
	OpAbs                 // |a|
	OpMax                 // max(a, b)
	OpMin                 // min(a, b)
	OpIf                  // b if a ≥ 0, else c; a is affine
	OpProjected           // entry Index of Project(arguments)
)

// Func is an immutable function of μ. Build one with Const, Fraction and the methods.
type Func struct {
	Op    Op
	Args  []*Func
	Value exact.Q
	Index int

	size, degree     int
	piecewise, hasIf bool
}

// NewFunc applies the operation to the arguments. It evaluates one whose arguments are constant.
func NewFunc(op Op, index int, args ...*Func) *Func {
	f := &Func{Op: op, Args: args, Index: index, size: 1, piecewise: op >= OpAbs, hasIf: op == OpIf}
	for _, arg := range args {
		f.size += arg.size
		f.piecewise = f.piecewise || arg.piecewise
		f.hasIf = f.hasIf || arg.hasIf
		f.degree = max(f.degree, arg.degree)
	}
	if op == OpMul {
		f.degree = args[0].degree + args[1].degree
	}
	if op == OpPow {
		f.degree *= index
	}
	if !slices.ContainsFunc(args, func(arg *Func) bool { return arg.Op != OpConst }) {
		return Const(f.At(nil))
	}
	return f
}

// Const is the function with value q everywhere.
func Const(q exact.Q) *Func { return &Func{Value: q, size: 1} }

// Fraction is μ ↦ μ(x).
func Fraction(x int) *Func { return &Func{Op: OpFraction, Index: x, size: 1, degree: 1} }

// Sum is the sum of the terms.
func Sum(terms []*Func) *Func {
	sum := Const(exact.Zero)
	for _, term := range terms {
		sum = sum.Add(term)
	}
	return sum
}

// Is reports whether f is written as the constant q.
func (f *Func) Is(q exact.Q) bool { return f.Op == OpConst && f.Value.Equal(q) }

// Add is f + g.
func (f *Func) Add(g *Func) *Func {
	switch {
	case f.Is(exact.Zero):
		return g
	case g.Is(exact.Zero):
		return f
	}
	return NewFunc(OpAdd, 0, f, g)
}

// Sub is f − g.
func (f *Func) Sub(g *Func) *Func {
	switch {
	case g.Is(exact.Zero):
		return f
	case f.Equal(g):
		return Const(exact.Zero)
	}
	return NewFunc(OpSub, 0, f, g)
}

// Mul is f·g.
func (f *Func) Mul(g *Func) *Func {
	switch {
	case f.Is(exact.Zero) || g.Is(exact.One):
		return f
	case g.Is(exact.Zero) || f.Is(exact.One):
		return g
	}
	return NewFunc(OpMul, 0, f, g)
}

// Scale is q·f.
func (f *Func) Scale(q exact.Q) *Func { return Const(q).Mul(f) }

// Neg is −f.
func (f *Func) Neg() *Func {
	if f.Op == OpSub && f.Args[0].Is(exact.Zero) {
		return f.Args[1]
	}
	return Const(exact.Zero).Sub(f)
}

// Pow is fⁿ, for n ≥ 0.
func (f *Func) Pow(n int) *Func {
	switch n {
	case 0:
		return Const(exact.One)
	case 1:
		return f
	}
	return NewFunc(OpPow, n, f)
}

// Abs is |f|.
func (f *Func) Abs() *Func { return NewFunc(OpAbs, 0, f) }

// Max is the larger of f and g.
func (f *Func) Max(g *Func) *Func { return NewFunc(OpMax, 0, f, g) }

// Min is the smaller of f and g.
func (f *Func) Min(g *Func) *Func { return NewFunc(OpMin, 0, f, g) }

// If is then where test ≥ 0 and otherwise elsewhere. It panics unless test is affine.
func If(test, then, otherwise *Func) *Func {
	switch {
	case !test.IsAffine():
		panic("ref: the test of If is not affine")
	case test.Op == OpConst && test.Value.Sign() < 0:
		return otherwise
	case test.Op == OpConst || then.Equal(otherwise):
		return then
	}
	return NewFunc(OpIf, 0, test, then, otherwise)
}

// Projected is the row that equals Project(row(μ)) at every μ.
func Projected(row []*Func) []*Func {
	projected := make([]*Func, len(row))
	for y := range row {
		projected[y] = NewFunc(OpProjected, y, row...)
	}
	return projected
}

// Project clips negative entries and rescales the rest to sum to 1, which gives
// a nearest law in total variation. A row with no positive entry becomes uniform.
func Project(row []exact.Q) []exact.Q {
	law := make([]exact.Q, len(row))
	for y, entry := range row {
		law[y] = entry.Max(exact.Zero)
	}
	mass := exact.Sum(law)
	for y := range law {
		if mass.IsZero() {
			law[y] = exact.Frac(1, len(law))
		} else {
			law[y] = law[y].Div(mass)
		}
	}
	return law
}

// Size counts the operations in f, a shared part once for each use.
func (f *Func) Size() int { return f.size }

// Degree bounds the degree of f's polynomial pieces.
func (f *Func) Degree() int { return f.degree }

// IsPolynomial reports whether f is written with +, − and × alone.
func (f *Func) IsPolynomial() bool { return !f.piecewise }

// IsAffine reports whether f is written as a polynomial of degree at most 1.
func (f *Func) IsAffine() bool { return !f.piecewise && f.degree <= 1 }

// HasIf reports whether f is written with If.
func (f *Func) HasIf() bool { return f.hasIf }

// Equal reports whether f and g are written alike.
func (f *Func) Equal(g *Func) bool {
	return f == g || f != nil && g != nil && f.Op == g.Op && f.size == g.size && f.Index == g.Index &&
		f.Value.Equal(g.Value) && slices.EqualFunc(f.Args, g.Args, (*Func).Equal)
}

// At returns f(μ).
func (f *Func) At(mu []exact.Q) exact.Q {
	arg := func(i int) exact.Q { return f.Args[i].At(mu) }
	switch f.Op {
	case OpFraction:
		return mu[f.Index]
	case OpAdd:
		return arg(0).Add(arg(1))
	case OpSub:
		return arg(0).Sub(arg(1))
	case OpMul:
		return arg(0).Mul(arg(1))
	case OpPow:
		return arg(0).Pow(f.Index)
	case OpAbs:
		return arg(0).Abs()
	case OpMax:
		return arg(0).Max(arg(1))
	case OpMin:
		return arg(0).Min(arg(1))
	case OpIf:
		if arg(0).Sign() >= 0 {
			return arg(1)
		}
		return arg(2)
	case OpProjected:
		return Project(ValuesAt(f.Args, mu))[f.Index]
	case OpConst:
		return f.Value
	}
	panic("ref: unknown Op")
}

// ValuesAt returns the value of each function at μ.
func ValuesAt(fs []*Func, mu []exact.Q) []exact.Q {
	values := make([]exact.Q, len(fs))
	for i, f := range fs {
		values[i] = f.At(mu)
	}
	return values
}
