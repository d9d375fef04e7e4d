package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mfcheck/mfcheck/internal/floats"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/linear"
)

const (
	lawsonIterations = 40
	// minimaxTolerance is the rounding of a coefficient, relative to the largest residual.
	minimaxTolerance = 1e-6
)

// probe is the points of one bin at which a minimax fit is measured.
type probe struct {
	fit.Training
	rows, gram linear.Matrix
}

func newProbes(features fit.Features, bins []fit.Training) []probe {
	return convert(bins, func(points fit.Training) probe {
		rows := features.Rows(points)
		return probe{points, rows, linear.Mul(linear.Transpose(rows), rows)}
	})
}

// proposeMinimax returns, for each target, coefficients with a nearly minimal uniform
// error on each probe. Any coefficients would give valid bounds.
func proposeMinimax(features fit.Features, probes []probe, targets fit.Features) [][]exact.Q {
	thetas := make([][]exact.Q, len(targets))
	for _, p := range probes {
		values := linear.Transpose(targets.Rows(p.Training))
		if len(features) == 1 && features[0].Is(exact.One) {
			for target, column := range values {
				midrange := slices.MinFunc(column, exact.Q.Cmp).Add(slices.MaxFunc(column, exact.Q.Cmp)).Mul(exact.Half)
				thetas[target] = append(thetas[target], midrange)
			}
			continue
		}
		moments := fit.Moments{Gram: p.gram, Cross: linear.Mul(values, p.rows)}
		for target, column := range values {
			thetas[target] = append(thetas[target], iterateLawson(p.rows, column, moments.Solve(target))...)
		}
	}
	return thetas
}

// iterateLawson improves the least-squares θ in floats: it multiplies each weight by its residual, and fits again.
func iterateLawson(rows linear.Matrix, values, theta []exact.Q) []exact.Q {
	residuals := make([]float64, len(rows))
	for j, fitted := range linear.MulVec(rows, theta) {
		residuals[j] = values[j].Sub(fitted).Float()
	}
	scale := max(slices.Max(residuals), -slices.Min(residuals))
	if scale == 0 {
		return theta
	}
	phi, target := mat.NewDense(len(rows), len(theta), floats.FromRationals(slices.Concat(rows...))), mat.NewVecDense(len(rows), residuals)
	weights, best, bestError := slices.Repeat([]float64{1}, len(rows)), slices.Clone(theta), scale
	var weighted, sigma mat.Dense
	var cross, step, fitted mat.VecDense
	for range lawsonIterations {
		weighted.Apply(func(j, _ int, feature float64) float64 { return weights[j] * feature }, phi)
		sigma.Mul(weighted.T(), phi)
		cross.MulVec(weighted.T(), target)
		cholesky := factorise(len(theta), sigma.RawMatrix().Data)
		if cholesky == nil {
			break
		}
		_ = cholesky.SolveVecTo(&step, &cross) // an ill-conditioned step is judged by its error, like any other
		fitted.MulVec(phi, &step)
		maxError := 0.0
		for j, residual := range residuals {
			deviation := math.Abs(residual - fitted.AtVec(j))
			maxError, weights[j] = max(maxError, deviation), weights[j]*deviation/scale
		}
		if maxError < bestError {
			bestError = maxError
			for i := range best {
				best[i] = floats.Simplest(theta[i].Float()+step.AtVec(i), scale*minimaxTolerance)
			}
		}
	}
	return best
}

// factorise returns Σ = UᵀU from Σ's entries, or nil if Σ is too near to singular for floats.
func factorise(order int, entries []float64) *mat.Cholesky {
	const minRelativePivot = 1e-14
	sigma, cholesky := mat.NewSymDense(order, entries), new(mat.Cholesky)
	if !cholesky.Factorize(sigma) {
		return nil
	}
	for i := range order {
		if pivot := cholesky.RawU().At(i, i); !(pivot*pivot > minRelativePivot*sigma.At(i, i)) {
			return nil
		}
	}
	return cholesky
}
