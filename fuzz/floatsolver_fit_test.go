package fuzz_test

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/fuzz"
	"github.com/mfcheck/mfcheck/internal/floats"
)

// LeastSquares implements fuzz.Fitter, by Jacobi's singular value decomposition.
func (s floatSolver) LeastSquares(a [][]float64, b []float64) ([]float64, error) {
	n := len(a[0])
	if s.hasFault("transposed-system") && len(a) == n {
		a = transpose(a)
	}
	// Rotating pairs of columns until they are orthogonal gives A·V = U·Σ.
	columns, v := transpose(a), tabulate(n, func(j int) []float64 { return unitVector(n, j) })
	for sweep, hasRotated := 0, true; hasRotated && sweep < 30; sweep++ {
		hasRotated = false
		for j := range n {
			for k := range j {
				p, q, r := floats.Dot(columns[j], columns[j]), floats.Dot(columns[k], columns[k]), floats.Dot(columns[j], columns[k])
				if math.Abs(r) <= 1e-15*math.Sqrt(p*q) || min(p, q) < 1e-40*max(p, q) {
					continue
				}
				hasRotated = true
				zeta := (q - p) / (2 * r)
				tangent := math.Copysign(1, zeta) / (math.Abs(zeta) + math.Sqrt(1+float64(zeta*zeta)))
				c := 1 / math.Sqrt(1+float64(tangent*tangent))
				for _, m := range [][][]float64{columns, v} {
					pair := [][]float64{m[j], m[k]}
					m[j], m[k] = mixRows([]float64{c, -c * tangent}, pair), mixRows([]float64{c * tangent, c}, pair)
				}
			}
		}
	}
	squares := tabulate(n, func(j int) float64 { return floats.Dot(columns[j], columns[j]) })
	threshold, ridge := 1e-31*float64(max(100, len(a)*n))*slices.Max(squares), 0.0
	switch s.fault {
	case "no-rank-threshold":
		threshold = 0
	case "absolute-rank-threshold":
		threshold = max(threshold, 1e-10)
	case "normal-equations":
		threshold = 1e-16 * slices.Max(squares)
	case "ridge":
		ridge = 1e-8
	}
	theta := make([]float64, n)
	for j, square := range squares {
		if square > threshold {
			floats.AddScaled(theta, floats.Dot(columns[j], b)/(square+ridge), v[j])
		}
	}
	return theta, nil
}

// Learn implements fuzz.Learner.
func (s floatSolver) Learn(start fuzz.Coefficients, visits []fuzz.Visit) (fuzz.Coefficients, error) {
	before := append([][]float64{start.Theta}, start.Q...)
	rows := tabulate(len(before), func(i int) []float64 { return slices.Clone(before[i]) })
	for _, visit := range visits {
		for i, target := range append([]float64{visit.Cost}, unitVector(len(start.Q), visit.Next)...) {
			residual := target - floats.Dot(rows[i], visit.Features)
			switch {
			case s.hasFault("stale-residual"):
				residual = target - floats.Dot(before[i], visit.Features)
			case s.hasFault("unsigned-residual"):
				residual = math.Abs(residual)
			case s.hasFault("next-row-only") && i > 0 && target == 0:
				continue
			}
			floats.AddScaled(rows[i], visit.Rate*residual, visit.Features)
		}
	}
	return fuzz.Coefficients{Theta: rows[0], Q: rows[1:]}, nil
}
