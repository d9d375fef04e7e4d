package transport

import (
	"math"
	"math/big"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// distanceKind says which cost a geometry gives to two points.
type distanceKind int

const (
	squared     distanceKind = iota // |x − y|²
	preciseRoot                     // |x − y|, rounded down to 100 bits
	floatRoot                       // |x − y|, rounded down by less than a relative 2⁻⁴⁸
)

// geometry holds two clouds in a unit of length that makes every coordinate an integer,
// as network.Costs. The origin is the first point, so a distant origin costs no precision.
type geometry struct {
	kind     distanceKind
	unit     exact.Q
	from, to []point
}

type point struct {
	coordinates []*big.Int
	rounded     []float64
	// radius exceeds the distance from rounded to the point, which is at most 2⁻⁵³Σ|xₖ|.
	radius float64
}

func newGeometry(a, b Cloud, kind distanceKind) *geometry {
	integers, denominator := rationals.ToCommonDenominator(slices.Concat(slices.Concat(a.Points, b.Points)...))
	dimension, points := len(a.Points[0]), make([]point, len(a.Points)+len(b.Points))
	for i := range points {
		p := &points[i]
		for k, origin := range integers[:dimension] {
			coordinate := new(big.Int).Sub(integers[i*dimension+k], origin)
			rounded, _ := coordinate.Float64()
			p.coordinates, p.rounded = append(p.coordinates, coordinate), append(p.rounded, rounded)
			p.radius += float64(0x1p-51 * math.Abs(rounded))
		}
	}
	return &geometry{kind, exact.One.Div(exact.FromBigInt(denominator)), points[:len(a.Points)], points[len(a.Points):]}
}

func (g *geometry) squaredDistance(i, j int) exact.Q {
	var sum, difference, square big.Int
	for k, x := range g.from[i].coordinates {
		difference.Sub(x, g.to[j].coordinates[k])
		sum.Add(&sum, square.Mul(&difference, &difference))
	}
	return exact.FromBigInt(&sum)
}

const maxFloatSquare = 0x1p1000

func (g *geometry) At(i, j int) exact.Q {
	square := g.squaredDistance(i, j)
	switch {
	case g.kind == squared:
		return square
	case g.kind == preciseRoot || floats.Approximate(square) > maxFloatSquare:
		return exact.Point(square).Sqrt().Lo
	}
	// The root halves Approximate's error of 2⁻⁵¹, and it and the product each add 2⁻⁵³.
	return exact.FromFloat(math.Sqrt(floats.Approximate(square)) * (1 - 0x1p-50))
}

// EstimateRow uses a distance of at most (1 − 2⁻⁴⁸)|xᵢ − yⱼ|, or NaN.
//
// By the triangle inequality, the distance is at least that of the rounded points
// minus their radii. In dimension d, the float operations raise the first by a
// relative (d + 8)·2⁻⁵³ at most. Integers cannot underflow, and an overflow is clamped.
func (g *geometry) EstimateRow(i int, estimates []float64) (allIntegers bool) {
	x := g.from[i]
	factor := 1 - 0x1p-48 - float64(float64(len(x.rounded)+8)*0x1p-52)
	for j := range g.to {
		y, square := &g.to[j], 0.0
		for k, coordinate := range y.rounded {
			difference := x.rounded[k] - coordinate
			square += float64(difference * difference)
		}
		if square > maxFloatSquare {
			square = maxFloatSquare
		}
		estimate := float64(math.Sqrt(square)*factor) - (x.radius + y.radius)
		if estimate < 0 {
			estimate = 0
		} else if g.kind == squared {
			estimate *= estimate
		}
		estimates[j] = estimate
	}
	return g.kind == squared
}
