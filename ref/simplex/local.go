package simplex

import (
	"math/big"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// local encloses functions on one cell, and notes how the cell meets their kinks and
// jumps. The forms hold on the whole cell except on faces, its own and its ancestors'.
type local struct {
	cell Cell
	// cut is the cell split along a flat kink or jump that crosses it, if one does.
	// Cutting until none does makes the forms of piecewise polynomials exact.
	cut []Cell
	// faces are faces of the cell on which an If takes its other branch.
	faces []Cell
	// isSteep is set if a slope could not be bounded on this cell.
	isSteep bool

	forms map[formKey]*form
	// projections has each projected row under the address of its first entry, which all its entries share.
	projections map[**ref.Func]projection
	// inherited has the forms of the cell of which this one is the half given by poly.onHalf.
	inherited   map[formKey]*form
	kept, moved int
}

// formKey names a function, or its slope in a direction that is not nil.
type formKey struct {
	f         *ref.Func
	direction *direction
}

// direction is the edge of the standard cell along which mass moves.
type direction struct{ from, to ref.Law }

// projection encloses the positive part of each entry of a row, their sum, and
// its inverse if the sum is proven positive.
type projection struct {
	clipped       []*form
	mass, inverse *form
}

func (l *local) constant(q exact.Q) *form { return newRangeForm(len(l.cell), exact.Point(q)) }

// enclose encloses f.
func (l *local) enclose(f *ref.Func) *form { return l.getForm(f, nil) }

// getForm encloses f or, given a direction, its derivative wherever that exists. A derivative ignores jumps.
func (l *local) getForm(f *ref.Func, d *direction) *form {
	key := formKey{f, d}
	result := l.forms[key]
	switch parent := l.inherited[key]; {
	case result != nil:
		return result
	case d != nil && f.IsAffine():
		return l.constant(f.At(d.to).Sub(f.At(d.from)))
	case f.Op == ref.OpConst:
		return l.constant(f.Value)
	case parent != nil && parent.isPlain && (d == nil || f.IsPolynomial()): // any other slope may have been steep
		result = newPlainForm(parent.poly.onHalf(l.kept, l.moved))
	case d != nil:
		result = l.computeSlope(f, d)
	default:
		result = l.computeValue(f)
	}
	if l.forms == nil {
		l.forms = map[formKey]*form{}
	}
	l.forms[key] = result
	return result
}

func (l *local) computeValue(f *ref.Func) *form {
	if f.IsAffine() {
		values := make([]exact.Q, len(l.cell))
		for v, vertex := range l.cell {
			values[v] = f.At(vertex)
		}
		return newPlainForm(newPoly(Lattice{len(l.cell), 1}, values...))
	}
	switch a := l.enclose(f.Args[0]); f.Op {
	case ref.OpAdd:
		return a.add(l.enclose(f.Args[1]))
	case ref.OpSub:
		return a.sub(l.enclose(f.Args[1]))
	case ref.OpMul:
		return a.mul(l.enclose(f.Args[1]))
	case ref.OpPow:
		return a.pow(f.Index)
	case ref.OpAbs:
		return l.pick(a, a, a.neg()).within(a.getRange().Abs())
	case ref.OpMax:
		return l.pickLarger(a, l.enclose(f.Args[1]))
	case ref.OpMin:
		b := l.enclose(f.Args[1])
		return l.pick(b.sub(a), a, b).within(a.getRange().Min(b.getRange()))
	case ref.OpIf:
		return l.pickBranch(f, nil)
	default:
		row, probability := l.project(f.Args), exact.Interval{Hi: exact.One}
		if row.mass.getRange().IsZero() {
			return l.constant(exact.Frac(1, len(row.clipped)))
		} else if row.inverse == nil {
			return a.withRange(probability)
		}
		return row.clipped[f.Index].mul(row.inverse).within(probability)
	}
}

func (l *local) computeSlope(f *ref.Func, d *direction) *form {
	value := func(i int) *form { return l.enclose(f.Args[i]) }
	slope := func(i int) *form { return l.getForm(f.Args[i], d) }
	switch f.Op {
	case ref.OpAdd:
		return slope(0).add(slope(1))
	case ref.OpSub:
		return slope(0).sub(slope(1))
	case ref.OpMul:
		return slope(0).mul(value(1)).add(value(0).mul(slope(1)))
	case ref.OpPow:
		return value(0).pow(f.Index - 1).mul(slope(0)).scale(exact.Int(f.Index))
	case ref.OpAbs:
		return l.pick(value(0), slope(0), slope(0).neg())
	case ref.OpMax:
		return l.pick(value(0).sub(value(1)), slope(0), slope(1))
	case ref.OpMin:
		return l.pick(value(1).sub(value(0)), slope(0), slope(1))
	case ref.OpIf:
		return l.pickBranch(f, d)
	default: // (p/m)′ = (p′ − (p/m)·m′)/m
		row, zero := l.project(f.Args), l.constant(exact.Zero)
		if row.inverse == nil {
			l.isSteep = true
			return zero
		}
		clippedSlope := func(i int) *form { return l.pick(value(i), slope(i), zero) }
		massSlope := zero
		for i := range f.Args {
			massSlope = massSlope.add(clippedSlope(i))
		}
		return clippedSlope(f.Index).sub(l.enclose(f).mul(massSlope)).mul(row.inverse)
	}
}

func (l *local) project(row []*ref.Func) projection {
	p, isKnown := l.projections[&row[0]]
	if isKnown && len(p.clipped) == len(row) {
		return p
	}
	p = projection{mass: l.constant(exact.Zero)}
	for _, entry := range row {
		positive := l.pickLarger(l.enclose(entry), l.constant(exact.Zero))
		p.clipped, p.mass = append(p.clipped, positive), p.mass.add(positive)
	}
	if p.mass.getRange().Lo.Sign() > 0 {
		p.inverse = p.mass.invert()
	}
	if l.projections == nil {
		l.projections = map[**ref.Func]projection{}
	}
	l.projections[&row[0]] = p
	return p
}

func (l *local) pickLarger(a, b *form) *form {
	return l.pick(a.sub(b), a, b).within(a.getRange().Max(b.getRange()))
}

// pick encloses a function that is above where test > 0 and below where test < 0.
func (l *local) pick(test, above, below *form) *form {
	if test.getRange().Lo.Sign() >= 0 {
		return above
	} else if test.getRange().Hi.Sign() <= 0 {
		return below
	}
	l.cutAlong(test)
	return above.either(below)
}

// cutAlong cuts the cell where a test that takes both signs is 0, if the test is affine and there is no cut yet.
func (l *local) cutAlong(test *form) {
	if values := test.poly.numerators; l.cut == nil && test.poly.degree() <= 1 && test.remainder.IsZero() {
		lowest, highest, ends := slices.MinFunc(values, (*big.Int).Cmp), slices.MaxFunc(values, (*big.Int).Cmp), test.poly.getRange()
		l.cut = l.cell.Split(slices.Index(values, lowest), slices.Index(values, highest), ends.Lo.Neg().Div(ends.Width()))
	}
}

// pickBranch is getForm of the branch that an If takes.
func (l *local) pickBranch(f *ref.Func, d *direction) *form {
	switch test := l.enclose(f.Args[0]); {
	case test.getRange().Lo.Sign() >= 0:
		return l.getForm(f.Args[1], d)
	case test.getRange().Hi.Sign() > 0:
		l.cutAlong(test) // at the outermost test first
		return l.getForm(f.Args[1], d).either(l.getForm(f.Args[2], d))
	case test.getRange().Hi.IsZero():
		face := slices.DeleteFunc(slices.Clone(l.cell), func(vertex []exact.Q) bool { return !f.Args[0].At(vertex).IsZero() })
		if !slices.ContainsFunc(l.faces, face.equal) {
			l.faces = append(l.faces, face)
		}
	}
	return l.getForm(f.Args[2], d)
}
