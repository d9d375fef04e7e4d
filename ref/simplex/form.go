package simplex

import "github.com/mfcheck/mfcheck/ref/exact"

// form encloses a function inside a cell: at each point, the function minus poly lies in remainder.
type form struct {
	poly      poly
	remainder exact.Interval
	// isPlain says that the function is poly, and that nothing more is known of its range.
	// The Bernstein range of a sum or a product lies inside what interval arithmetic
	// gives from its parts, so the parts of a plain form need no ranges of their own.
	isPlain bool
	known   *exact.Interval // the range; a plain form computes it on demand
}

const (
	// maxCoefficients bounds the work of one product. A larger one keeps only its range.
	maxCoefficients = 1000
	// remainderBits is the precision to which a long remainder is rounded outward.
	remainderBits = 48
)

func newPlainForm(p poly) *form { return &form{poly: p, isPlain: true} }

func newForm(p poly, remainder, known exact.Interval) *form {
	remainder = remainder.Round(remainderBits)
	return &form{poly: p, remainder: remainder, known: new(known.Meet(p.getRange().Add(remainder)))}
}

// withRange is the form, on the cell of a, of a function of which only the range is known.
func (a *form) withRange(known exact.Interval) *form {
	return newRangeForm(a.poly.monomials.Parts, known)
}

func newRangeForm(vertexCount int, known exact.Interval) *form {
	return &form{newPoly(Lattice{vertexCount, 0}, known.Lo), exact.Interval{Hi: known.Width()}, known.IsPoint(), &known}
}

// getRange encloses the values of the function.
func (a *form) getRange() exact.Interval {
	if a.known == nil {
		a.known = new(a.poly.getRange())
	}
	return *a.known
}

func (a *form) isZero() bool { return a.isPlain && a.poly.degree() == 0 && a.getRange().IsZero() }

func (a *form) add(b *form) *form { return a.addSigned(1, b) }
func (a *form) sub(b *form) *form { return a.addSigned(-1, b) }

func (a *form) addSigned(sign int, b *form) *form {
	if b.isZero() {
		return a
	} else if a.isZero() && sign > 0 {
		return b
	}
	sum := a.poly.add(sign, b.poly)
	if a.isPlain && b.isPlain {
		return newPlainForm(sum)
	}
	return newForm(sum, a.remainder.Add(b.remainder.Scale(exact.Int(sign))), a.getRange().Add(b.getRange().Scale(exact.Int(sign))))
}

func (a *form) scale(q exact.Q) *form {
	scaled := &form{a.poly.scale(q), a.remainder.Scale(q), a.isPlain, nil}
	if a.known != nil {
		scaled.known = new(a.known.Scale(q))
	}
	return scaled
}

func (a *form) neg() *form { return a.scale(exact.One.Neg()) }

// mul encloses a·b, by (p + r)(q + s) = pq + r·b + p·s.
func (a *form) mul(b *form) *form {
	switch {
	case a.isZero() || b.isZero():
		return a.withRange(exact.Interval{})
	case Lattice{a.poly.monomials.Parts, a.poly.degree() + b.poly.degree()}.Size() > maxCoefficients:
		return a.withRange(a.getRange().Mul(b.getRange()))
	case a.isPlain && b.isPlain:
		return newPlainForm(a.poly.mul(b.poly))
	}
	remainder := a.remainder.Mul(b.getRange())
	if !b.remainder.IsZero() {
		remainder = remainder.Add(a.poly.getRange().Mul(b.remainder))
	}
	return newForm(a.poly.mul(b.poly), remainder, a.getRange().Mul(b.getRange()))
}

// pow encloses aⁿ for n ≥ 1.
func (a *form) pow(n int) *form {
	power := a
	for range n - 1 {
		power = power.mul(a)
	}
	return power.within(a.getRange().Pow(n))
}

// invert encloses 1/a for a > 0, by 1/a = (2m − a)/m² + (a − m)²/(a·m²).
func (a *form) invert() *form {
	known, m := a.getRange(), a.getRange().Mid()
	if known.IsPoint() {
		return a.withRange(exact.Point(exact.One.Div(m)))
	}
	m = exact.Point(m).Round(remainderBits / 2).Hi // any m > 0 will do, and a short one is faster
	tangent := a.withRange(exact.Point(m.Add(m))).sub(a).scale(m.Pow(-2))
	curvature := known.Sub(exact.Point(m)).Pow(2).Div(known).Scale(m.Pow(-2))
	return newForm(tangent.poly, tangent.remainder.Add(curvature), exact.Point(exact.One).Div(known))
}

// either encloses a function that equals a at some points and b at the others.
func (a *form) either(b *form) *form {
	difference := b.poly.add(-1, a.poly).getRange().Add(b.remainder)
	return newForm(a.poly, a.remainder.Hull(difference), a.getRange().Hull(b.getRange()))
}

// within adds the knowledge that the function lies in known.
func (a *form) within(known exact.Interval) *form {
	if current := a.getRange(); known.Contains(current.Lo) && known.Contains(current.Hi) {
		return a
	}
	return &form{poly: a.poly, remainder: a.remainder, known: new(a.getRange().Meet(known))}
}
