package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
	"github.com/mfcheck/mfcheck/ref/linear"
)

// Random candidates never meet an equality. Each is therefore moved onto the assumed
// equalities by Newton's method in floats, and the case that is decided is moved again,
// exactly, along one variable in which they are piecewise affine.

// direction is a change that keeps a variable of its kind: length is added to one entry, and
// in a distribution taken from the largest of the row.
type direction struct {
	variable, entry, donor int // donor is −1 outside a distribution
	length                 float64
}

// appendDirections lists those of v. Each length is the distance to a bound, so zeros stay zeros.
func appendDirections(directions []direction, c *arrays.Candidate, v *expr.Variable, frozen []bool) []direction {
	if arrays.IsDiscrete(v) || v.Kind.Family == expr.Metric {
		return directions
	}
	values, rowLength := c.Values[v.Index], arrays.RowLength(v, c.Sizes)
	lower, upper := arrays.Bounds(v, c.Sizes)
	for i, x := range values {
		d := direction{v.Index, i, -1, min(x-lower, upper-x)}
		if v.Kind.Family == expr.Real {
			d.length = cmp.Or(max(slices.Max(values), -slices.Min(values)), 1)
		} else if arrays.HasRows(v) {
			row := values[i-i%rowLength:][:rowLength]
			d.donor = i - i%rowLength + floats.ArgMax(row)
		}
		if d.length > 0 && d.donor != i && (frozen == nil || !frozen[i]) {
			directions = append(directions, d)
		}
	}
	return directions
}

func (d direction) apply(c *arrays.Candidate, factor float64) {
	const cancellation = 1e-11 // an entry that Newton's method sends to 0 lands this near it
	values, change := c.Values[d.variable], float64(factor*d.length)
	values[d.entry] += change
	if math.Abs(values[d.entry]) < cancellation*math.Abs(change) {
		values[d.entry] = 0
	}
	if d.donor >= 0 {
		values[d.donor] -= change
	}
}

// equalitySolver holds the buffers of projectOntoEqualities.
type equalitySolver struct {
	directions                   []direction
	residual, moved, matrix, sum []float64
	probe                        arrays.Candidate
}

// measureResidual appends left − right of each assumed equality, and reports whether all are met.
func (a *annealer) measureResidual(residual []float64, c *arrays.Candidate) (_ []float64, isMet, isDefined bool) {
	a.load(c)
	isMet = true
	for _, equality := range a.equalities {
		left, right, status := a.evaluateSides(equality.Left, equality.Right)
		if status != expr.Holds {
			return residual, false, false
		}
		for i := range max(len(left), len(right)) {
			l, r := expr.GetEntry(left, i), expr.GetEntry(right, i)
			residual, isMet = append(residual, l.Value-r.Value), isMet && isNearlyEqual(l, r)
		}
	}
	return residual, isMet, true
}

// projectOntoEqualities takes least-norm Newton steps, with a Jacobian from finite differences.
func (a *annealer) projectOntoEqualities(c *arrays.Candidate) {
	const maxSteps, maxDirections, probeStep = 6, 256, 1e-5
	z := &a.solver
	for step := 0; step < maxSteps && len(a.equalities) > 0; step++ {
		var isMet, isDefined bool
		if z.residual, isMet, isDefined = a.measureResidual(z.residual[:0], c); isMet || !isDefined {
			return
		}
		z.directions = z.directions[:0]
		for _, v := range a.free {
			if !slices.Contains(a.equalityVariables, v) {
				continue
			}
			var frozen []bool
			if a.frozen != nil {
				frozen = a.frozen[v.Index]
			}
			z.directions = appendDirections(z.directions, c, v, frozen)
		}
		width := len(z.directions) + 1 // each row of the matrix ends in its right side
		if width == 1 || width > maxDirections || len(z.residual) > maxDirections {
			return
		}
		z.matrix = slices.Grow(z.matrix[:0], len(z.residual)*width)[:len(z.residual)*width]
		for j, d := range z.directions {
			d.apply(z.probe.CopyFrom(c), probeStep)
			if z.moved, _, isDefined = a.measureResidual(z.moved[:0], &z.probe); !isDefined {
				return
			}
			for i, r := range z.residual {
				z.matrix[i*width+j], z.matrix[(i+1)*width-1] = (z.moved[i]-r)/probeStep, -r
			}
		}
		a.spent += len(z.matrix) * len(z.residual) / 8
		for j, factor := range z.solveLeastNorm(width) {
			z.directions[j].apply(c, factor)
		}
		for _, v := range a.equalityVariables {
			c.Repair(v)
		}
	}
}

// solveLeastNorm makes the rows orthonormal and drops the dependent ones. The solution is then
// their sum, weighted by the right sides. gonum's kernels would round differently by processor.
func (z *equalitySolver) solveLeastNorm(width int) []float64 {
	const minNormRatio = 1e-7
	n, rank := width-1, 0
	z.sum = append(z.sum[:0], make([]float64, n)...)
	for start := 0; start < len(z.matrix); start += width {
		row := z.matrix[start : start+width]
		originalNorm := floats.Norm(row[:n])
		for k := range rank {
			basis := z.matrix[k*width:][:width]
			floats.AddScaled(row, -floats.Dot(row[:n], basis[:n]), basis)
		}
		if norm := floats.Norm(row[:n]); norm > minNormRatio*originalNorm {
			basis := z.matrix[rank*width:][:width]
			for j, x := range row {
				basis[j] = x / norm
			}
			floats.AddScaled(z.sum, basis[n], basis[:n])
			rank++
		}
	}
	return z.sum
}

// measureExactResidual returns left − right of each assumed equality, or nil unless all are rational.
func (s *Search) measureExactResidual(c expr.Case) (residual []exact.Q) {
	e := expr.NewCaseEvaluator(s.scope, &expr.Enclosures{Precision: expr.ExactPrecision, MaxCost: quickCost}, c)
	for _, equality := range s.equalities {
		left, leftErr := e.Evaluate(equality.Left)
		right, rightErr := e.Evaluate(equality.Right)
		if leftErr != nil || rightErr != nil {
			return nil
		}
		for i := range max(len(left), len(right)) {
			difference := expr.GetEntry(left, i).Sub(expr.GetEntry(right, i))
			if !difference.IsPoint() {
				return nil
			}
			residual = append(residual, difference.Lo)
		}
	}
	return residual
}

func isZeroVector(v []exact.Q) bool {
	return v != nil && !slices.ContainsFunc(v, func(q exact.Q) bool { return !q.IsZero() })
}

// solveEqualities returns a case near c that meets the assumed equalities exactly, if it finds one.
func (s *Search) solveEqualities(c expr.Case) (expr.Case, bool) {
	const maxDirections = 256
	if len(s.equalities) == 0 {
		return c, true
	}
	residual := s.measureExactResidual(c)
	if residual == nil || isZeroVector(residual) {
		return c, residual != nil
	}
	candidate := arrays.NewCandidate(c)
	var blocks [][]direction
	for _, v := range s.equalityVariables {
		blocks = append(blocks, appendDirections(nil, candidate, v, nil))
	}
	if len(blocks) > 1 {
		blocks = append(blocks, slices.Concat(blocks...))
	}
	for _, directions := range blocks {
		if len(directions) == 0 || len(directions) > maxDirections {
			continue
		}
		// Elimination moves the first directions, and the longest have the most slack.
		slices.SortStableFunc(directions, func(a, b direction) int { return cmp.Compare(b.length, a.length) })
		if solved, ok := s.takeExactStep(c, residual, directions); ok && isZeroVector(s.measureExactResidual(solved)) && s.scope.Validate(solved) == nil {
			return solved, true
		}
	}
	return c, false
}

// takeExactStep is one step of Newton's method, which is the last if the residual is affine in the directions.
func (s *Search) takeExactStep(c expr.Case, residual []exact.Q, directions []direction) (expr.Case, bool) {
	const probeExponent = -24
	shift := func(c expr.Case, d direction, factor exact.Q) expr.Case {
		_, exponent := math.Frexp(d.length)
		change, values := factor.Mul(exact.Int(2).Pow(exponent+probeExponent)), slices.Clone(c.Values[d.variable])
		values[d.entry] = values[d.entry].Add(change)
		if d.donor >= 0 {
			values[d.donor] = values[d.donor].Sub(change)
		}
		c.Values = slices.Clone(c.Values)
		c.Values[d.variable] = values
		return c
	}
	jacobian := make(linear.Matrix, len(residual))
	for _, d := range directions {
		moved := s.measureExactResidual(shift(c, d, exact.One))
		if moved == nil {
			return c, false
		}
		for i := range residual {
			jacobian[i] = append(jacobian[i], residual[i].Sub(moved[i]))
		}
	}
	factors, ok := linear.SolveAny(jacobian, residual)
	for j, factor := range factors {
		c = shift(c, directions[j], factor)
	}
	return c, ok
}
