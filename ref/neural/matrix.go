package neural

import "slices"

// Matrix is a list of rows of one length. A cloud of particles has a row for each.
type Matrix[T Number[T]] [][]T

// Zeros returns a matrix of zeros.
func Zeros[T Number[T]](rows, columns int) Matrix[T] {
	entries, m := make([]T, rows*columns), make(Matrix[T], rows)
	for i := range m {
		m[i] = entries[i*columns : (i+1)*columns : (i+1)*columns]
	}
	return m
}

// Plus returns m + scale·other. A nil other is 0.
func (m Matrix[T]) Plus(scale T, other Matrix[T]) Matrix[T] {
	sum := Zeros[T](len(m), len(m[0]))
	for i := range m {
		copy(sum[i], m[i])
		if other != nil {
			addScaled(sum[i], scale, other[i])
		}
	}
	return sum
}

// Mean returns the mean of the rows.
func (m Matrix[T]) Mean() []T {
	mean, weight := make([]T, len(m[0])), reciprocal[T](len(m))
	for _, row := range m {
		addScaled(mean, weight, row)
	}
	return mean
}

func (m Matrix[T]) entries() (entries []*T) {
	for _, row := range m {
		for i := range row {
			entries = append(entries, &row[i])
		}
	}
	return entries
}

func (m Matrix[T]) hasShape(rows, columns int) bool {
	return len(m) == rows && !slices.ContainsFunc(m, func(row []T) bool { return len(row) != columns })
}

// plusDot returns sum + Σ aᵢbᵢ.
func plusDot[T Number[T]](sum T, a, b []T) T {
	for i := range a {
		sum = sum.Add(a[i].Mul(b[i]))
	}
	return sum
}

// addScaled adds scale·v to sum, in place.
func addScaled[T Number[T]](sum []T, scale T, v []T) {
	for i := range v {
		sum[i] = sum[i].Add(scale.Mul(v[i]))
	}
}

// mapItems applies f to every item. It keeps nil, which stands for an absent part.
func mapItems[S ~[]T, T, U any](items S, f func(T) U) []U {
	if items == nil {
		return nil
	}
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

func convertMatrix[T Number[T], U Number[U]](m Matrix[T], f func(T) U) Matrix[U] {
	return mapItems(m, func(row []T) []U { return mapItems(row, f) })
}
