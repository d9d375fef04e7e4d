// Package floats has the float arithmetic that proposers share. Unlike gonum's
// kernels, it gives the same bits on every machine.
package floats

import (
	"math"
	"slices"
)

// NewMatrix returns rows of zeros in one allocation. columnCount must be positive.
func NewMatrix(rowCount, columnCount int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, rowCount*columnCount), columnCount))
}

// Sum returns Σ aᵢ, summed in index order.
func Sum(a []float64) (sum float64) {
	for _, entry := range a {
		sum += entry
	}
	return sum
}

// Normalise divides the weights by their sum, in place.
func Normalise(weights []float64) {
	total := Sum(weights)
	for i := range weights {
		weights[i] /= total
	}
}

// ArgMax returns the first index of the maximum, or 0 if an entry is NaN.
func ArgMax(a []float64) int { return max(0, slices.Index(a, slices.Max(a))) }

// Norm returns the Euclidean length of a.
func Norm(a []float64) float64 { return math.Sqrt(Dot(a, a)) }

// Dot returns Σ aᵢbᵢ, summed in index order.
func Dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i, entry := range a {
		sum += float64(entry * b[i])
	}
	return sum
}

// FastDot is Dot in four interleaved partial sums, which is faster for long vectors.
func FastDot(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	b, i := b[:len(a)], 0
	for ; i+4 <= len(a); i += 4 {
		x, y := a[i:i+4:i+4], b[i:i+4:i+4]
		s0, s1, s2, s3 = s0+float64(x[0]*y[0]), s1+float64(x[1]*y[1]), s2+float64(x[2]*y[2]), s3+float64(x[3]*y[3])
	}
	for ; i < len(a); i++ {
		s0 += float64(a[i] * b[i])
	}
	return s0 + s1 + s2 + s3
}

// AddScaled adds factor·terms to sum.
func AddScaled(sum []float64, factor float64, terms []float64) {
	for i, term := range terms[:len(sum)] {
		sum[i] += float64(factor * term)
	}
}

// L1Distance returns Σ|aᵢ − bᵢ|.
func L1Distance(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i, entry := range a {
		sum += math.Abs(entry - b[i])
	}
	return sum
}

// TV returns the total variation distance ½Σ|aᵢ − bᵢ|.
func TV(a, b []float64) float64 { return float64(L1Distance(a, b) / 2) }
