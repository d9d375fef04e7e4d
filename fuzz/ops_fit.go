package fuzz

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/linear"
)

const (
	// maxSmallColumns is the number of columns up to which a fit is also compared with the exact solution.
	maxSmallColumns = 12
	// maxExactColumns is the number of columns up to which the oracle's answer is exact. Past it, that takes seconds.
	maxExactColumns = 40
)

// structureColumns makes most problems tall and a few large, and gives them dependent, nearly dependent or unequal columns.
func structureColumns(s *source, r *request) {
	rowCount, columnCount := r.size("I"), r.size("J")
	numbers := []func() float64{
		func() float64 { return float64(s.Between(0, 2)) },
		func() float64 { return float64(s.Between(-9, 9)) },
		func() float64 { return float64(s.Between(-32, 32)) / 8 },
		func() float64 { return float64(s.Between(-30, 30)) / 10 },
		s.Float64,
	}
	if s.options.MaxStates == 0 && s.OneIn(50) {
		columnCount, numbers = pick(s, 9, 9, 12, 12, 16, 16, 48, 48, 100, 100), numbers[:3]
	}
	if rowCount < columnCount && !s.OneIn(4) {
		rowCount = columnCount + s.IntN(3+columnCount/8)
	}
	drawNumber, scale := pick(s, numbers...), pick(s, 1, 1, 1, 1, 1, 1, 0x1p-20, 0x1p20)
	first, second, last := s.IntN(columnCount), s.IntN(columnCount), columnCount-1
	factor, gap := pick(s, 0.0, 1, 1, 2, -1), pick(s, 0x1p-12, 0x1p-12, 0x1p-20, 0x1p-26, 0x1p-32, 0x1p-40)
	combineColumns := func(row []float64) { row[last] = row[first] + float64(factor*row[second]) }
	perturbColumn := func(row []float64) { row[last] = row[0] + float64(float64(s.Between(-2, 2))*gap) }
	editRow := pick(s, combineColumns, combineColumns, perturbColumn, perturbColumn,
		func(row []float64) { row[first] *= 0x1p12 },
		func(row []float64) { // powers, as in a polynomial fit
			base := float64(s.Between(0, 8)) / 8
			for j, power := 0, 1.0; j < min(len(row), maxSmallColumns); j, power = j+1, power*base {
				row[j] = power
			}
		},
		func([]float64) {}, func([]float64) {})
	var a, b []exact.Q
	for i := range rowCount {
		row := make([]float64, columnCount)
		for j := range row {
			row[j] = drawNumber()
		}
		editRow(row)
		switch entries := mapSlice(row, func(entry float64) exact.Q { return exact.FromFloat(entry * scale) }); {
		case i > 0 && s.OneIn(max(12, rowCount)):
			a = append(a, a[:columnCount]...)
		case s.OneIn(max(24, rowCount)):
			a = append(a, make([]exact.Q, columnCount)...)
		default:
			a = append(a, entries...)
		}
		b = append(b, exact.FromFloat(drawNumber()))
	}
	copy(b, r.entries("b"))
	r.Sizes[r.op.scope.FindSet("I").Index], r.Sizes[r.op.scope.FindSet("J").Index], r.Values = rowCount, columnCount, [][]exact.Q{a, b}
}

// solveLeastSquares verifies θ by its residual and, in a small problem, also by aθ, which all minimisers
// share. To first order, a relative change of ε in the data moves aθ by at most εκ(|b| + |a||θ|).
func solveLeastSquares(r *request) *solution {
	const maxConditionNumber = 1e6
	a, b, epsilon := r.rows("a"), r.entries("b"), r.format.methodError
	columnCount, svd := len(a[0]), decompose(a)
	s := &solution{scale: maxAbs(b), maxInput: maxAbs(b), zeroError: maxAbs(b), measuredPart: valuePart, isInexact: columnCount > maxExactColumns}
	s.computeValue = func() []exact.Q {
		if s.isInexact {
			_, truncated := r.boundResidual(svd)
			return truncated
		}
		return fit.LeastSquares(a, b, slices.Repeat([]exact.Q{exact.One}, len(b)))
	}
	rank, theta := min(len(a), columnCount), []exact.Q(nil)
	s.rounding = math.Inf(1)
	if columnCount <= maxSmallColumns {
		rank, theta = linear.Rank(a), s.computeValue()
		s.parts = map[string][]exact.Q{valuePart: theta}
		s.rounding = epsilon * svd.conditionNumber(rank) * (maxAbs(b) + float64(maxAbs(r.entries("a"))*maxAbs(theta)))
	}
	isIllConditioned := svd.conditionNumber(rank) > min(maxConditionNumber, 1/epsilon/64)
	s.isIllPosed = isIllConditioned || rank < columnCount
	if isIllConditioned || theta == nil { // no entry of a(θ − θ*) exceeds the residual
		s.residual, _ = r.boundResidual(svd)
		s.rounding = min(s.rounding, s.residual.parts[valuePart][0].Float()+s.residual.rounding)
	}
	s.measure = func(v *verifier, actual []exact.Q) {
		if s.residual != nil {
			maxResidual := s.residual.parts[valuePart][0]
			v.compareWithin(s.residual.accuracy, encloseResidual(a, b, actual).Lo.Max(maxResidual), maxResidual, "the residual |aθ − b|")
		}
		for i := 0; i < len(a) && theta != nil; i++ {
			v.compare(rationals.Dot(a[i], actual), rationals.Dot(a[i], theta), "the fitted value a[%d]·θ", i)
		}
	}
	return s
}

// boundResidual returns the residual that a backward stable method reaches, and a θ that has it. Such a method solves a problem
// whose matrix differs by E, so for every θ its residual is at most about |aθ − b| + |E||θ|. Floats only
// propose the θ: its residual is exact. The method's error in its own θ adds (κε)² of the residual.
func (r *request) boundResidual(svd *decomposition) (_ *solution, truncated []exact.Q) {
	const roundingsPerEntry, maxSecondOrder = 16, 0.25
	a, b, epsilon := r.rows("a"), r.entries("b"), r.format.methodError
	perturbation := epsilon * max(1, float64(max(len(a), len(a[0])))/roundingsPerEntry) * floats.Norm(svd.values)
	theta, rank := svd.solveTruncated(floats.FromRationals(b), perturbation)
	truncated = mapSlice(theta, exact.FromFloat)
	residual, scale := encloseResidual(a, b, truncated).Hi, floats.Norm(floats.FromRationals(b))
	amplified := svd.conditionNumber(rank) * epsilon / roundingsPerEntry
	return &solution{parts: map[string][]exact.Q{valuePart: {residual}}, scale: scale, maxInput: scale, zeroError: scale - residual.Float(),
		rounding: float64(perturbation*floats.Norm(theta)) + float64(epsilon*scale) + float64(min(maxSecondOrder, amplified*amplified)*residual.Float())}, truncated
}

func encloseResidual(a [][]exact.Q, b, theta []exact.Q) exact.Interval {
	const precision = 80
	var sum exact.Interval
	for i, row := range a {
		sum = sum.Add(exact.Point(rationals.Dot(row, theta).Sub(b[i]).Abs()).Round(precision).Pow(2))
	}
	return exact.Interval{Lo: exact.Sqrt(sum.Lo, precision).Lo, Hi: exact.Sqrt(sum.Hi, precision).Hi}
}

// decomposition is a singular value decomposition in floats. It sets only the size of a tolerance.
type decomposition struct {
	mat.SVD
	matrix *mat.Dense
	values []float64 // descending; none if the entries are too large for floats
}

func decompose(a [][]exact.Q) *decomposition {
	const maxEntry = 1e150
	entries := slices.Concat(a...)
	d := &decomposition{matrix: mat.NewDense(len(a), len(a[0]), floats.FromRationals(entries))}
	if maxAbs(entries) < maxEntry && d.Factorize(d.matrix, mat.SVDThin) {
		d.values = d.Values(nil)
	}
	return d
}

// conditionNumber is the ratio of the first singular value to the last of the given rank.
func (d *decomposition) conditionNumber(rank int) float64 {
	const unresolved = 0x1p60
	switch {
	case rank == 0:
		return 1
	case rank > len(d.values) || !(d.values[0] < unresolved*d.values[rank-1]):
		return unresolved
	}
	return d.values[0] / d.values[rank-1]
}

// solveTruncated returns the truncated solution for which |aθ − b| + penalty·|θ| is least, and
// the number of singular values that are above the noise of the decomposition.
func (d *decomposition) solveTruncated(b []float64, penalty float64) (best []float64, rank int) {
	const noise = 0x1p-51
	best = make([]float64, d.matrix.RawMatrix().Cols)
	target, minObjective := mat.NewVecDense(len(b), b), floats.Norm(b)
	for ; rank < len(d.values) && d.values[rank] > noise*d.values[0]; rank++ {
		var theta, residual mat.VecDense
		d.SolveVecTo(&theta, target, rank+1)
		residual.MulVec(d.matrix, &theta)
		residual.SubVec(&residual, target)
		if objective := residual.Norm(2) + float64(penalty*theta.Norm(2)); objective < minObjective {
			best, minObjective = theta.RawVector().Data, objective
		}
	}
	return best, rank
}

// adaptLearner returns Learn as a function of the variables of learn_steps.
func adaptLearner(learner any) any {
	return func(start Coefficients, features [][]float64, costs []float64, next []int, rates []float64) (Coefficients, error) {
		visits := make([]Visit, len(features))
		for t := range visits {
			visits[t] = Visit{features[t], costs[t], rates[t], next[t]}
		}
		return learner.(Learner).Learn(start, visits)
	}
}
