package valuefit

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
)

// Quadratic is Slopes·d + Σ Curvatures[i]·(Axes[i]·d)², where d = μ − Centre.
type Quadratic struct {
	Centre, Slopes, Curvatures []float64
	Axes                       [][]float64
}

// Quadratic returns the W of layer t, in the units of its own time and without its constant term.
func (f *Fit) Quadratic(t int) Quadratic {
	n, l := len(f.Start), &f.layers[t]
	w, hessian := Quadratic{Centre: l.centre, Slopes: make([]float64, n)}, floats.NewMatrix(n, n)
	coefficients := f.coefficients[t*f.basisSize+1:]
	for i := 1; i < n; i++ {
		w.Slopes[i] = coefficients[0] / (l.weight * l.radius[i])
		for j := 1; j <= i; j++ {
			half := coefficients[j] / (2 * l.weight * l.radius[i] * l.radius[j])
			hessian[i][j] += half
			hessian[j][i] += half
		}
		coefficients = coefficients[i+1:]
	}
	// The same form on the differences of distributions, with the constant vector as an eigenvector.
	means := make([]float64, n)
	for _, row := range hessian {
		floats.AddScaled(means, 1/float64(n), row)
	}
	for i, row := range hessian {
		for j := range row {
			row[j] += floats.Sum(means)/float64(n) - means[i] - means[j]
		}
	}
	const negligible = 0x1p-40
	size := floats.Norm(slices.Concat(hessian...))
	for i, axis := range diagonalise(hessian) {
		if math.Abs(hessian[i][i]) > negligible*size {
			w.Axes, w.Curvatures = append(w.Axes, axis), append(w.Curvatures, hessian[i][i])
		}
	}
	return w
}

// diagonalise turns a symmetric matrix into its eigenvalues by Jacobi rotations, and returns the
// eigenvectors as rows. gonum's result would differ by processor, and so would the proven bound.
func diagonalise(matrix [][]float64) [][]float64 {
	const sweeps = 8
	n, vectors := len(matrix), floats.NewMatrix(len(matrix), len(matrix))
	for i := range n {
		vectors[i][i] = 1
	}
	for range sweeps {
		for i := range n {
			for j := range i {
				if matrix[i][j] == 0 {
					continue
				}
				cotangent := (matrix[j][j] - matrix[i][i]) / (2 * matrix[i][j])
				tangent := math.Copysign(1, cotangent) / (math.Abs(cotangent) + math.Sqrt(1+float64(cotangent*cotangent)))
				cosine := 1 / math.Sqrt(1+float64(tangent*tangent))
				rotate := func(a, b *float64) { *a, *b = cosine*(*a-float64(tangent**b)), cosine*(*b+float64(tangent**a)) }
				for k := range n {
					rotate(&matrix[i][k], &matrix[j][k])
					rotate(&vectors[i][k], &vectors[j][k])
				}
				for k := range n {
					rotate(&matrix[k][i], &matrix[k][j])
				}
			}
		}
	}
	return vectors
}
