package limit

import (
	"math"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
)

// gridSize is the denominator of the entries of a ball's centre. Sums and differences of such entries are exact.
const gridSize = 1 << 52

// ball is the laws within radius of centre in total variation. The centre sums to 1 exactly.
type ball struct {
	centre []float64
	radius float64
	// history, if set, also encloses the laws of a flow. Several steps often contract where no single step does.
	history *history
}

// history says that a law's offset from the centre is product·e + r, where e was its offset some steps ago.
type history struct {
	product       linearMap
	firstRadius   float64 // bounds the total variation of e
	remainderSize float64 // bounds that of r
}

// newBall returns a ball that holds each law whose entries after the first are within the L1 distance radius of the given ones.
//
// The first entry of a difference of laws is minus the sum of the others, so its
// total variation is at most the L1 norm of the others. Moving the centre adds to that norm.
func newBall(laterEntries []float64, radius float64) ball {
	centre := make([]float64, len(laterEntries)+1)
	centre[0] = 1
	for y, entry := range laterEntries {
		if entry > 0 {
			centre[y+1] = min(centre[0], roundToGrid(entry))
			centre[0] -= centre[y+1]
		}
		radius += math.Abs(centre[y+1] - entry)
	}
	return ball{centre: centre, radius: roundRadiusUp(radius)}
}

// roundToGrid returns the nearest multiple of 1/gridSize. Scaling by a power of two is exact.
func roundToGrid(value float64) float64 { return math.RoundToEven(value*gridSize) / gridSize }

// roundRadiusUp covers the rounding of a sum of positive terms. A ball of radius 1 holds every law, and NaN becomes 1.
func roundRadiusUp(radius float64) float64 {
	if radius < 1 {
		return min(1, radius*form.Up)
	}
	return 1
}

// encloseLaw returns a ball that holds μ. Converting its entries to floats moves them by less than Eps in all.
func encloseLaw(mu ref.Law) ball { return newBall(floats.FromRationals(mu[1:]), form.Eps) }

// withRadius returns the ball of the same centre with another radius, and no history.
func (b ball) withRadius(radius float64) ball { return ball{centre: b.centre, radius: radius} }

// centreLaw returns the centre exactly.
func (b ball) centreLaw() ref.Law {
	law := make(ref.Law, len(b.centre))
	for x, mass := range b.centre {
		law[x] = exact.Frac(int64(mass*gridSize), gridSize)
	}
	return law
}

// mapBall encloses the image of b under a function that takes the offset e from b's centre
// to the offset jacobian·e + r from the centre of around, where r lies within around's radius.
func mapBall(b ball, jacobian linearMap, around ball) ball {
	norm := jacobian.boundNorm()
	after := history{product: jacobian, firstRadius: b.radius, remainderSize: around.radius}
	if before := b.history; before != nil {
		// J·(P·e + r′) + r = (J·P)·e + (J·r′ + r), and the computed J·P is off by a map of norm productError.
		product, productError := jacobian.compose(before.product)
		remainderSize := float64(norm*before.remainderSize) + float64(productError*before.firstRadius) + around.radius
		after = history{product, before.firstRadius, remainderSize * form.Up}
	}
	byLastStep := float64(norm*b.radius) + around.radius
	byHistory := float64(after.product.boundNorm()*after.firstRadius) + after.remainderSize
	return ball{centre: around.centre, radius: roundRadiusUp(min(byLastStep, byHistory)), history: &after}
}

// linearMap acts on differences of laws. Row y − 1 gives entry y of the result
// from all entries of the argument; entry 0 is minus the sum of the others.
type linearMap [][]float64

// boundNorm bounds the factor by which the map stretches total variation. The unit ball has its vertices at
// δᵢ − δⱼ, and the total variation of an image is the larger of what its later entries gain and lose.
func (m linearMap) boundNorm() (norm float64) {
	for i := range len(m) + 1 {
		for j := range i {
			gained, lost := 0.0, 0.0
			for _, row := range m {
				gained, lost = gained+max(0, row[i]-row[j]), lost+max(0, row[j]-row[i])
			}
			norm = max(norm, gained, lost)
		}
	}
	return float64(norm * form.Up)
}

// compose returns m∘first, and a bound on the norm of its rounding error.
//
// Entry 0 of first's result is minus the sum of the others, so entry z has the factor row[z] − row[0].
// A column of the product errs by at most (n + 1)·Eps/2·magnitude in L1, and the norm compares two columns.
func (m linearMap) compose(first linearMap) (product linearMap, errorNorm float64) {
	n, magnitude := len(m)+1, 0.0
	product, entries := make(linearMap, n-1), make([]float64, n*(n-1))
	for y, row := range m {
		product[y] = entries[y*n : y*n+n]
		for z, inner := range first {
			factor := row[z+1] - row[0]
			for x, entry := range inner {
				product[y][x] += float64(factor * entry)
			}
			magnitude += float64(math.Abs(factor) * form.Magnitude(inner))
		}
	}
	return product, float64(form.Eps*float64(n+2)*magnitude) + form.Tiny
}
