package simplex

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Budget bounds the search for a supremum. It changes only how wide the
// enclosure is, never whether it is true.
type Budget struct {
	Bisections int // of cells; cuts along flat kinks and jumps are counted apart
	Bits       int // stop once the width is below 2^−Bits of the value
}

// Quick suits the many small cases of a search.
var Quick = Budget{Bisections: 32, Bits: 20}

// Thorough suits a user's own model.
var Thorough = Budget{Bisections: 600, Bits: 40}

// maxCuts bounds the cuts along flat kinks and jumps in one search. The work of a
// cut grows about as the cube of the cell's vertices, so a large cell gets fewer.
func maxCuts(vertices int) int {
	const forSmallCell, smallCell = 1 << 15, 4
	vertices = max(vertices, smallCell)
	return forSmallCell * smallCell * smallCell * smallCell / (vertices * vertices * vertices)
}

// Gauge is a convex function of a vector, evaluated on enclosures.
type Gauge func([]exact.Interval) exact.Interval

// MaxEntry is the gauge max vᵢ.
func MaxEntry(v []exact.Interval) exact.Interval {
	largest := v[0]
	for _, entry := range v[1:] {
		largest = largest.Max(entry)
	}
	return largest
}

// MaxNorm is the gauge max |vᵢ|.
func MaxNorm(v []exact.Interval) (largest exact.Interval) {
	for _, entry := range v {
		largest = largest.Max(entry.Abs())
	}
	return largest
}

// HalfL1 is the gauge ½Σ|vᵢ|: total variation.
func HalfL1(v []exact.Interval) (sum exact.Interval) {
	for _, entry := range v {
		sum = sum.Add(entry.Abs())
	}
	return sum.Scale(exact.Half)
}

// Sup encloses the supremum of gauge(fs(μ)) over the cell. It is exact if the
// functions are piecewise affine.
func Sup(cell Cell, gauge Gauge, fs []*ref.Func, budget Budget) exact.Interval {
	return supOfAll(cell, gauge, [][]*ref.Func{fs}, budget)
}

// supOfAll encloses the largest Sup among several vectors of functions, or 0 if there is none.
func supOfAll(cell Cell, gauge Gauge, vectors [][]*ref.Func, budget Budget) exact.Interval {
	var objectives []objective
	for _, fs := range vectors {
		objectives = append(objectives, objective{cell.reduceFor(fs), func(l *local) exact.Interval { return l.encloseSup(gauge, fs, nil) }})
	}
	return maximise(budget, objectives...)
}

// objective is a function to maximise over a domain.
type objective struct {
	domain Cell
	// enclose encloses its supremum inside one cell of the domain.
	enclose func(*local) exact.Interval
}

// encloseSup encloses the supremum of the gauge of the functions, or of their slopes in a direction.
// From above: a convex function of a weighted mean of Bernstein coefficients is at most
// its largest value at one of them. From below: the values approached at the vertices.
func (l *local) encloseSup(gauge Gauge, fs []*ref.Func, d *direction) exact.Interval {
	forms, vector, degree := make([]*form, len(fs)), make([]exact.Interval, len(fs)), 0
	for i, f := range fs {
		forms[i] = l.getForm(f, d)
		vector[i], degree = forms[i].getRange(), max(degree, forms[i].poly.degree())
	}
	byRange := gauge(vector)
	coefficients, factorials := make([][]exact.Interval, len(fs)), getFactorials(Lattice{len(l.cell), degree})
	for i, form := range forms {
		coefficients[i] = form.poly.raise(degree).encloseBernstein()
	}
	sup := exact.Point(byRange.Lo)
	for rank := range factorials {
		for i, form := range forms {
			vector[i] = coefficients[i][rank].Add(form.remainder)
		}
		value := gauge(vector)
		sup.Hi = sup.Hi.Max(value.Hi)
		if isVertex(factorials, rank) {
			sup.Lo = sup.Lo.Max(value.Lo)
		}
	}
	sup.Hi = sup.Hi.Min(byRange.Hi)
	return sup
}

// piece is a cell with an enclosure of an objective's supremum inside it.
type piece struct {
	*local
	objective *objective
	sup       exact.Interval
}

// maximise is branch and bound: it splits the piece with the highest upper end.
func maximise(budget Budget, objectives ...objective) (sup exact.Interval) {
	var open []piece // sorted by upper end
	var visit func(*objective, *local)
	visit = func(o *objective, l *local) {
		p := piece{l, o, o.enclose(l)}
		l.projections, l.inherited = nil, nil
		if l.cut != nil { // only halves inherit forms
			l.forms = nil
		}
		if sup.Lo.Less(p.sup.Lo) || open == nil {
			sup.Lo = p.sup.Lo
		}
		index, _ := slices.BinarySearchFunc(open, p, func(a, b piece) int { return a.sup.Hi.Cmp(b.sup.Hi) })
		open = slices.Insert(open, index, p)
		for _, face := range l.faces {
			visit(o, &local{cell: face})
		}
	}
	for i := range objectives {
		visit(&objectives[i], &local{cell: objectives[i].domain})
	}
	for cuts, precision := 0, exact.Int(2).Pow(-budget.Bits); open != nil; {
		top := open[len(open)-1]
		var parts []*local
		sup.Hi = top.sup.Hi
		switch {
		case sup.IsPoint():
		case top.cut != nil && cuts < maxCuts(len(top.objective.domain)):
			parts, cuts = []*local{{cell: top.cut[0]}, {cell: top.cut[1]}}, cuts+1
		case budget.Bisections > 0 && sup.Abs().Hi.Mul(precision).Less(sup.Width()):
			parts = top.bisect()
			budget.Bisections--
		}
		if parts == nil {
			break
		}
		open = open[:len(open)-1]
		for _, part := range parts {
			visit(top.objective, part)
		}
	}
	return sup
}

// bisect halves the longest edge. A single point has no halves.
func (l *local) bisect() []*local {
	i, j := l.cell.findLongestEdge()
	if i == j {
		return nil
	}
	halves := l.cell.Split(i, j, exact.Half)
	return []*local{{cell: halves[0], inherited: l.forms, kept: i, moved: j}, {cell: halves[1], inherited: l.forms, kept: j, moved: i}}
}

// FindPositive looks for a μ at which f(μ) > 0. If it finds none, proven says
// whether f ≤ 0 was proven on the whole cell.
func FindPositive(cell Cell, f *ref.Func, budget Budget) (mu []exact.Q, proven bool) {
	budget.Bits = 1 // the sign is enough
	found := maximise(budget, objective{cell.reduceFor([]*ref.Func{f}), func(l *local) exact.Interval {
		sup := l.encloseSup(MaxEntry, []*ref.Func{f}, nil).Max(exact.Interval{})
		if sup.Hi.Sign() > 0 && mu == nil {
			mu = findPositiveNearVertex(l.cell, f)
		}
		return sup
	}})
	return mu, found.Hi.Sign() <= 0
}

// findPositiveNearVertex tries the vertices, then points that approach them from
// inside, since f may jump at a vertex.
func findPositiveNearVertex(cell Cell, f *ref.Func) []exact.Q {
	for _, offset := range []exact.Q{exact.Zero, exact.One, exact.Frac(1, 1000), exact.Frac(1, 1_000_000_000)} {
		for _, vertex := range cell {
			if mu := (Cell{vertex, cell.Centroid()}).Split(0, 1, offset)[0][1]; f.At(mu).Sign() > 0 {
				return mu
			}
		}
		if !f.HasIf() {
			break
		}
	}
	return nil
}
