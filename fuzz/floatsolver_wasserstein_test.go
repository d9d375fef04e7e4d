package fuzz_test

import (
	"cmp"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
)

// power is aᵇ for a ≥ 0. Unlike math.Pow, it is the same on every processor, and so are the vectors.
func power(a, b float64) float64 {
	if a == 0 || b == 1 {
		return a
	}
	return floats.Exp(b * floats.Log(a))
}

// Wasserstein1D implements fuzz.LineWassersteinMeter, by matching quantiles.
func (s floatSolver) Wasserstein1D(x, from, y, to []float64, p float64) (float64, error) {
	sortPoints := func(points, masses []float64) (sortedPoints, sortedMasses []float64) {
		order := tabulate(len(points), func(i int) int { return i })
		if !s.hasFault("unsorted-points") {
			slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(points[i], points[j]) })
		}
		sortedMasses = tabulate(len(order), func(i int) float64 { return masses[order[i]] })
		if s.hasFault("unsorted-masses") {
			copy(sortedMasses, masses)
		}
		return tabulate(len(order), func(i int) float64 { return points[order[i]] }), sortedMasses
	}
	x, from = sortPoints(x, from)
	y, to = sortPoints(y, to)
	total := 0.0
	for i, j := 0, 0; i < len(x) && j < len(y); {
		mass := min(from[i], to[j])
		total += float64(mass * power(math.Abs(x[i]-y[j]), p))
		from[i], to[j] = from[i]-mass, to[j]-mass
		if from[i] == 0 {
			i++
		} else {
			j++
		}
	}
	if s.hasFault("integer-result") && !slices.ContainsFunc(slices.Concat(x, y), func(point float64) bool { return point != math.Trunc(point) }) {
		total = math.Trunc(total + 1e-9)
	}
	if s.hasFault("no-root") {
		return total, nil
	}
	return power(total, 1/p), nil
}

// Wasserstein implements fuzz.WassersteinMeter.
func (s floatSolver) Wasserstein(x [][]float64, from []float64, y [][]float64, to []float64, p float64) (float64, error) {
	normOrder, planOrder := 2.0, p
	switch s.fault {
	case "p-norm":
		normOrder = p
	case "plan-of-order-one":
		planOrder = 1
	}
	computeCosts := func(order float64) [][]float64 {
		return tabulate(len(x), func(i int) []float64 {
			return tabulate(len(y), func(j int) float64 {
				return power(floats.Sum(tabulate(len(x[i]), func(d int) float64 { return power(math.Abs(x[i][d]-y[j][d]), normOrder) })), order/normOrder)
			})
		})
	}
	return power(floats.Dot(slices.Concat(s.findPlan(from, to, computeCosts(planOrder))...), slices.Concat(computeCosts(p)...)), 1/p), nil
}
