package fuzz

import (
	"math"

	"github.com/mfcheck/mfcheck/internal/approx"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// estimate is a value and a bound on how far a float program's value can be from it.
type estimate struct {
	approx.Number
	origin origin
}

// origin says whether a float program has the same value, and so whether it compares it as the reference does.
type origin uint8

const (
	fromIntegers origin = iota // an integer, or an internal step of a built-in function that bounds its own error
	fromInput                  // the same in every program; its error counts only once it is computed with
	fromRounding
)

// roundoff is the expr.Arithmetic that derives a specification's tolerance: a running error
// bound in which each input and each step has the relative error format.stepError.
// Evaluation fails where rounding can change a discrete choice, or where the format overflows.
type roundoff struct {
	approx.Arithmetic
	format *floatFormat
}

var errFormatOverflow = &expr.Failure{Status: expr.Undefined, Cause: "a number overflows the floating-point format"}

// convert reads a constant, or an entry of a request.
func (z *roundoff) convert(q exact.Q, isInteger bool) estimate {
	value := q.Float()
	if isInteger {
		return estimate{approx.Number{Value: value}, fromIntegers}
	}
	return estimate{approx.Number{Value: value, Error: math.Abs(value) * z.format.stepError}, fromInput}
}

// round adds the error of one step, and of an underflow, to a result whose operands have the given origin.
func (z *roundoff) round(n approx.Number, operands origin) estimate {
	switch {
	case !(math.Abs(n.Value)+n.Error <= z.format.maxValue):
		panic(errFormatOverflow)
	case operands == fromIntegers:
		return estimate{n, fromIntegers}
	case n != approx.Number{}:
		n.Error += float64(math.Abs(n.Value)*z.format.stepError) + z.format.minNormal
	}
	return estimate{n, fromRounding}
}

// roundFunction is round for a function that takes integers to numbers that need not be integers.
func (z *roundoff) roundFunction(n approx.Number, operands origin) estimate {
	if n.Value != math.Trunc(n.Value) {
		operands = fromRounding
	}
	return z.round(n, operands)
}

func (z *roundoff) FromRational(q exact.Q) estimate { return z.convert(q, q.Equal(q.Floor())) }

func (z *roundoff) FromInt(n int) estimate { return estimate{z.Arithmetic.FromInt(n), fromIntegers} }

func (z *roundoff) Add(a, b estimate) estimate {
	return z.round(z.Arithmetic.Add(a.Number, b.Number), max(a.origin, b.origin))
}

func (z *roundoff) Sub(a, b estimate) estimate {
	return z.round(z.Arithmetic.Sub(a.Number, b.Number), max(a.origin, b.origin))
}

func (z *roundoff) Mul(a, b estimate) estimate {
	return z.round(z.Arithmetic.Mul(a.Number, b.Number), max(a.origin, b.origin))
}

func (z *roundoff) Div(a, b estimate) estimate {
	return z.roundFunction(z.Arithmetic.Div(a.Number, b.Number), max(a.origin, b.origin))
}

func (z *roundoff) Pow(a estimate, n int) estimate {
	return z.round(z.Arithmetic.Pow(a.Number, n), a.origin)
}

func (z *roundoff) Min(a, b estimate) estimate {
	return estimate{z.Arithmetic.Min(a.Number, b.Number), max(a.origin, b.origin)}
}

func (z *roundoff) Max(a, b estimate) estimate {
	return estimate{z.Arithmetic.Max(a.Number, b.Number), max(a.origin, b.origin)}
}

func (z *roundoff) Abs(a estimate) estimate { return estimate{z.Arithmetic.Abs(a.Number), a.origin} }

func (z *roundoff) Floor(a estimate) estimate {
	switch {
	case a.origin == fromInput:
		a.Error = 0
	case a.origin == fromRounding && math.Floor(a.Value-a.Error) != math.Floor(a.Value+a.Error):
		panic(expr.ErrUndecided)
	}
	return estimate{z.Arithmetic.Floor(a.Number), fromIntegers}
}

func (z *roundoff) Sqrt(a estimate) estimate {
	return z.roundFunction(z.Arithmetic.Sqrt(a.Number), a.origin)
}

func (z *roundoff) Exp(a estimate) estimate {
	return z.roundFunction(z.Arithmetic.Exp(a.Number), a.origin)
}

func (z *roundoff) Log(a estimate) estimate {
	return z.roundFunction(z.Arithmetic.Log(a.Number), a.origin)
}

// Compare leaves every order open between rounded numbers that are within their errors.
func (z *roundoff) Compare(a, b estimate) expr.Relation {
	order := z.Arithmetic.Compare(a.Number, b.Number)
	if order == expr.Equal && max(a.origin, b.origin) == fromRounding && a.Error+b.Error > 0 {
		return expr.Less | expr.Equal | expr.Greater
	}
	return order
}

// Select covers both branches of an if that a float program may decide either way.
func (z *roundoff) Select(_ estimate, _ expr.Relation, _, then, otherwise estimate) estimate {
	then.Error = max(then.Error, otherwise.Error) + math.Abs(then.Value-otherwise.Value)
	return estimate{then.Number, fromRounding}
}

func (z *roundoff) ToInt(a estimate) (int, bool) {
	n, isInteger := z.Arithmetic.ToInt(a.Number)
	return n, isInteger && a.Error < 0.5
}

func (z *roundoff) Center(a estimate) estimate {
	return estimate{z.Arithmetic.Center(a.Number), fromIntegers}
}

func (z *roundoff) Widen(a, radius estimate) estimate {
	return z.round(z.Arithmetic.Widen(a.Number, radius.Number), fromRounding)
}

func (z *roundoff) Hash(a estimate) uint64 { return z.Arithmetic.Hash(a.Number) }

func (z *roundoff) Same(a, b estimate) bool { return a.Value == b.Value && a.origin == b.origin }
