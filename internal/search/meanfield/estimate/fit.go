package estimate

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/candidate"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// fit has the quantities of the candidate's least-squares fit.
type fit struct{ l2Error, supError, linearError, featureCount, lambdaMin, kappa float64 }

type basisKey struct {
	candidate.Basis
	states int
}

var listFeatures = memoize(func(key basisKey) []*ref.Func { return key.ListFeatures(key.states) })

// listFitPoints has the corners of bins of width 1/2 and 1/3, and points just beside them.
var listFitPoints = memoize(func(states int) (points [][]float64) {
	lattice := simplex.Lattice{Parts: states, Total: 6}
	if states > 3 {
		lattice.Total = 2
	}
	for _, mu := range listHeadCounts(lattice).laws {
		beside := slices.Clone(mu)
		floats.AddScaled(beside, -1e-8, mu)
		beside[states-1] += 1e-8
		points = append(points, mu, beside)
	}
	return points
})

func (e *Estimator) estimateFit() *fit {
	const singular = 1e-9
	f := &e.fit
	if f.featureCount > 0 {
		return f
	}
	standard, weights := listFeatures(basisKey{e.Mask.Basis, e.States}), e.Tables[candidate.Weights].Values
	d, costs := len(standard)+e.Tables[candidate.Features].Rows, e.newRule()
	features, sigma, cross, theta, linear := e.allocate(d), e.allocate(d*d), e.allocate(d), e.allocate(d), e.allocate(d)
	copy(linear, e.Tables[candidate.Linear].Values)
	// sample writes the features at μ, and returns the target there.
	sample := func(mu []float64) float64 {
		point := e.NewPoint(mu, e.terms)
		e.Evaluate(candidate.Cost, point, costs)
		e.Evaluate(candidate.Features, point, features[len(standard):])
		for i, feature := range standard {
			features[i] = floats.At(feature, mu)
		}
		e.Work += 40*(d+2) + e.Space.BaseWork
		return costs[e.Mask.FitRow]
	}
	for j, weight := range weights {
		floats.AddScaled(cross, weight*sample(e.Tables[candidate.Points].Row(0, j)), features)
		for i, feature := range features {
			floats.AddScaled(sigma[i*d:][:d], weight*feature, features)
		}
	}
	eigenvalues, eigenvectors := e.diagonalise(sigma, d)
	for i, lambda := range eigenvalues {
		if vector := eigenvectors[i*d:][:d]; lambda > singular {
			floats.AddScaled(theta, floats.Dot(vector, cross)/lambda, vector)
		}
	}
	visit := func(mu []float64, weight float64) {
		target, leverage := sample(mu), 0.0
		for i, lambda := range eigenvalues {
			along := floats.Dot(features, eigenvectors[i*d:])
			leverage += along * along / lambda
		}
		residual := target - floats.Dot(theta, features)
		f.l2Error, f.supError = f.l2Error+float64(weight*residual*residual), max(f.supError, math.Abs(residual))
		f.linearError, f.kappa = max(f.linearError, math.Abs(target-floats.Dot(linear, features))), max(f.kappa, leverage)
	}
	for j, weight := range weights {
		visit(e.Tables[candidate.Points].Row(0, j), weight)
	}
	for _, point := range e.Probes().Points {
		visit(point.Mu, 0)
	}
	for _, mu := range listFitPoints(e.States) {
		visit(mu, 0)
	}
	errorMargin := float64(1e-8 * max(-e.inf(candidate.Cost), e.sup(candidate.Cost)))
	f.l2Error, f.supError, f.kappa = math.Sqrt(f.l2Error), max(0, f.supError-errorMargin), math.Sqrt(f.kappa)
	f.featureCount, f.lambdaMin = float64(d), slices.Min(eigenvalues)
	if f.lambdaMin <= singular {
		f.lambdaMin, f.kappa = 0, math.NaN()
	}
	return f
}

// diagonalise applies Jacobi's rotations to a symmetric matrix, and returns its eigenvectors
// as rows. It steers the search, so it cannot be gonum's, whose last bits depend on the processor.
func (e *Estimator) diagonalise(a []float64, d int) (eigenvalues, eigenvectors []float64) {
	const sweepCount = 8
	eigenvalues, eigenvectors = e.allocate(d), e.allocate(d*d)
	for i := range d {
		eigenvectors[i*d+i] = 1
	}
	for step := range sweepCount * d * d {
		p, q := step/d%d, step%d
		if p >= q || math.Abs(a[p*d+q]) < 1e-18 {
			continue
		}
		ratio := (a[q*d+q] - a[p*d+p]) / (2 * a[p*d+q])
		tan := math.Copysign(1, ratio) / (math.Abs(ratio) + math.Sqrt(float64(ratio*ratio)+1))
		cos := 1 / math.Sqrt(float64(tan*tan)+1)
		rotate := func(x, y *float64) { *x, *y = cos*(*x-float64(tan**y)), cos*(*y+float64(tan**x)) }
		for k := range d {
			rotate(&a[k*d+p], &a[k*d+q])
		}
		for k := range d {
			rotate(&a[p*d+k], &a[q*d+k])
			rotate(&eigenvectors[p*d+k], &eigenvectors[q*d+k])
		}
		e.Work += 30 + 8*d
	}
	for i := range d {
		eigenvalues[i] = a[i*d+i]
	}
	return eigenvalues, eigenvectors
}
