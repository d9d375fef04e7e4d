package inequality

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// A cost such as ‖μ − ν‖ has 2ⁿ pieces on n states, too many for package simplex to visit. But it is convex and
// separable: a constant plus Σₓ gₓ(μ(x)), with each gₓ piecewise linear. So its constants have closed forms.

// CostRange encloses inf c and sup c of one model.
func (m *Measurement) CostRange(side Side) (inf, sup exact.Interval) {
	if m.costRanges[side] == nil {
		e, ok := m.joinExtremes(slices.Concat(m.Model(side).Cost...))
		inf, sup = exact.Point(e.inf), exact.Point(e.sup)
		if !ok {
			inf, sup = simplex.CostRange(m.Model(side), m.Effort)
		}
		m.costRanges[side] = []exact.Interval{inf, sup}
	}
	return m.costRanges[side][0], m.costRanges[side][1]
}

func (m *Measurement) encloseCostLipschitz(side Side) *exact.Interval {
	if e, ok := m.joinExtremes(slices.Concat(m.Model(side).Cost...)); ok {
		return new(exact.Point(e.lipschitz))
	}
	return simplex.Kc(m.Model(side), m.Effort)
}

func (m *Measurement) encloseSpan(side Side) exact.Interval {
	var differences []*ref.Func
	costs, actions := slices.Concat(m.Model(side).Cost...), len(m.True.Actions)
	for row, cost := range costs {
		for _, other := range costs[:row-row%actions] {
			differences = append(differences, cost.Sub(other))
		}
	}
	if e, ok := m.joinExtremes(differences); ok {
		return exact.Point(e.sup.Max(e.inf.Neg()))
	}
	return simplex.Span(m.Model(side), m.Effort)
}

func (m *Measurement) encloseCostError() exact.Interval {
	differences := slices.Concat(m.True.Cost...)
	for row, learned := range slices.Concat(m.Learned.Cost...) {
		differences[row] = differences[row].Sub(learned)
	}
	if e, ok := m.joinExtremes(differences); ok {
		return exact.Point(e.sup.Max(e.inf.Neg()))
	}
	return simplex.CostError(m.True, m.Learned, m.Effort)
}

// extremes are the infimum, the supremum and the least Lipschitz constant of a function on the simplex.
type extremes struct{ inf, sup, lipschitz exact.Q }

// joinExtremes returns the least infimum, the largest supremum and the largest Lipschitz constant of the
// functions, if findExtremes applies to each. It leaves affine functions to package simplex, which is faster on them.
func (m *Measurement) joinExtremes(fs []*ref.Func) (joined extremes, ok bool) {
	ok = slices.ContainsFunc(fs, func(f *ref.Func) bool { return !f.IsAffine() })
	for i := 0; ok && i < len(fs); i++ {
		var e extremes
		e, ok = findExtremes(fs[i], len(m.True.States))
		if i == 0 {
			joined = e
		}
		joined = extremes{joined.inf.Min(e.inf), joined.sup.Max(e.sup), joined.lipschitz.Max(e.lipschitz)}
	}
	return joined, ok
}

// findExtremes returns the extremes of f, if it is separable and convex or concave.
func findExtremes(f *ref.Func, states int) (_ extremes, ok bool) {
	kinks := make([][]exact.Q, states)
	if !addKinks(f, kinks) {
		return extremes{}, false
	}
	if e, isConvex := findConvexExtremes(f, kinks); isConvex {
		return e, true
	}
	negated, isConcave := findConvexExtremes(f.Neg(), kinks)
	return extremes{negated.sup.Neg(), negated.inf.Neg(), negated.lipschitz}, isConcave
}

// addKinks reports whether f is written as a combination of affine functions and terms |a·μ(x) + b|. It adds each −b/a in (0, 1) to kinks[x].
func addKinks(f *ref.Func, kinks [][]exact.Q) bool {
	switch {
	case f.Op == ref.OpAdd, f.Op == ref.OpSub, f.Op == ref.OpMul && (f.Args[0].Op == ref.OpConst || f.Args[1].Op == ref.OpConst):
		return addKinks(f.Args[0], kinks) && addKinks(f.Args[1], kinks)
	case f.Op != ref.OpAbs || !f.Args[0].IsAffine():
		return f.IsAffine()
	}
	constant, slopeCount := f.Args[0].At(make([]exact.Q, len(kinks))), 0
	for x := range kinks {
		if slope := f.Args[0].At(ref.Dirac(len(kinks), x)).Sub(constant); !slope.IsZero() {
			slopeCount++
			if position := constant.Neg().Div(slope); position.Sign() > 0 && position.Less(exact.One) {
				kinks[x] = append(kinks[x], position)
			}
		}
	}
	return slopeCount <= 1
}

// findConvexExtremes is findExtremes for a separable f, if the slopes of each gₓ(t) = f(t·eₓ) − f(0) increase.
func findConvexExtremes(f *ref.Func, kinks [][]exact.Q) (e extremes, isConvex bool) {
	type segment struct{ length, slope exact.Q }
	compareSlopes := func(a, b segment) int { return a.slope.Cmp(b.slope) }
	origin, byState, atVertices := f.At(make([]exact.Q, len(kinks))), make([][]segment, len(kinks)), []exact.Q{}
	for x, positions := range kinks {
		slices.SortFunc(positions, exact.Q.Cmp)
		point, value := make([]exact.Q, len(kinks)), origin
		for _, position := range slices.CompactFunc(slices.Concat(positions, []exact.Q{exact.One}), exact.Q.Equal) {
			length, previous := position.Sub(point[x]), value
			point[x] = position
			value = f.At(point)
			byState[x] = append(byState[x], segment{length, value.Sub(previous).Div(length)})
		}
		if !slices.IsSortedFunc(byState[x], compareSlopes) {
			return e, false
		}
		atVertices = append(atVertices, value)
	}
	// The supremum is at a vertex. So is the steepest rise: from a state with no mass to one with all.
	e.inf, e.sup = origin, slices.MaxFunc(atVertices, exact.Q.Cmp)
	for x, segments := range byState {
		for y, others := range byState {
			if y != x {
				e.lipschitz = e.lipschitz.Max(segments[len(segments)-1].slope.Sub(others[0].slope))
			}
		}
	}
	// The infimum spends the mass 1 on the least slopes. By convexity that fills each state's segments in order.
	remaining := exact.One
	for _, s := range slices.SortedFunc(slices.Values(slices.Concat(byState...)), compareSlopes) {
		length := s.length.Min(remaining)
		e.inf, remaining = e.inf.Add(length.Mul(s.slope)), remaining.Sub(length)
	}
	return e, true
}
