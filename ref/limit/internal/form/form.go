package form

import (
	"math"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

const (
	// Eps is twice the relative error of one float operation.
	Eps = 0x1p-52
	// Tiny covers underflow, where relative errors do not apply, even after a product with a number below Huge.
	Tiny = 0x1p-500
	// Huge bounds the numbers that a proof accepts, so that nothing overflows.
	Huge = 0x1p300
	// Up covers the rounding of a sum of up to 2¹⁰ positive products.
	Up = 1 + 0x1p-40
)

var arithmetic indexed.Bounds

// Point returns the bounds that hold one number.
func Point(value float64) exact.Bounds { return exact.Bounds{Lo: value, Hi: value} }

// ToMiddle returns a number near the middle of a range, and a bound on its distance from the ends.
func ToMiddle(r exact.Bounds) (middle, radius float64) {
	middle = float64(r.Lo/2) + float64(r.Hi/2)
	return middle, float64(max(r.Hi-middle, middle-r.Lo) * Up)
}

// Magnitude returns the largest |vᵢ|, or NaN if there is one.
func Magnitude(v []float64) (largest float64) {
	for _, value := range v {
		largest = max(largest, math.Abs(value))
	}
	return largest
}

// Form encloses a function f of the coordinates w of a region: |f − Constant − Slopes·w| ≤ Radius.
// The zero Form with zero Slopes encloses 0. A Form with an infinite or NaN number says nothing.
type Form struct {
	Constant float64
	Slopes   []float64
	Radius   float64
	size     float64 // about a bound on |Constant| + Σ|Slopesⱼ·wⱼ|, to which rounding is relative
}

// Clear makes f enclose 0.
func (f *Form) Clear() {
	clear(f.Slopes)
	f.Constant, f.Radius, f.size = 0, 0, 0
}

// Set makes f enclose sign·term, where the sign is 1 or −1.
func (f *Form) Set(sign float64, term *Form) {
	for j, slope := range term.Slopes {
		f.Slopes[j] = sign * slope
	}
	f.Constant, f.Radius, f.size = sign*term.Constant, term.Radius, term.size
}

// AddScaled adds factor·term to f. The factor may have a relative error of 2·Eps, or may have underflowed.
func (f *Form) AddScaled(factor float64, term *Form) {
	floats.AddScaled(f.Slopes, factor, term.Slopes)
	weight := math.Abs(factor) + Tiny
	termSize := float64(weight * term.size)
	f.Constant, f.size = f.Constant+float64(factor*term.Constant), f.size+termSize
	f.Radius = float64((f.Radius + float64(weight*term.Radius) + float64(Eps*(float64(3*termSize)+f.size)) + Tiny) * Up)
}

// AddLowerEdge adds factor times the affine function sign·(Constant + Slopes·w) − Radius of the term, which is below sign·term.
func (f *Form) AddLowerEdge(factor, sign float64, term *Form) {
	centre := *term
	centre.Radius = 0
	f.AddScaled(factor*sign, &centre)
	f.AddConstant(-factor*term.Radius, 0)
}

// AddConstant adds a function within the radius of the constant, which may have a relative error of 2·Eps.
func (f *Form) AddConstant(constant, radius float64) {
	f.Constant, f.size = f.Constant+float64(constant), f.size+math.Abs(constant)
	f.Radius = float64((f.Radius + radius + float64(Eps*(float64(2*math.Abs(constant))+f.size)) + Tiny) * Up)
}

// AddProduct adds a·b = n·a + m·b − m·n + (a − m)(b − n), for the middles m and n of their ranges.
func (f *Form) AddProduct(a, b *Form, aRange, bRange exact.Bounds) {
	m, aRadius := ToMiddle(aRange)
	n, bRadius := ToMiddle(bRange)
	f.AddScaled(n, a)
	f.AddScaled(m, b)
	f.AddConstant(float64(-m*n), float64(aRadius*bRadius))
}

// AddSquare adds weight·a² = weight·(2m·a − m² + (a − m)²), for the middle m of its range.
func (f *Form) AddSquare(weight float64, a *Form, aRange exact.Bounds) {
	m, radius := ToMiddle(aRange)
	half := float64(weight * radius * radius / 2)
	f.AddScaled(2*weight*m, a)
	f.AddConstant(float64(-weight*m*m), 0)
	f.AddConstant(half, math.Abs(half))
}

// BoundRounding bounds the error of evaluating the form in floats at a point of the region, with its Radius.
func (f *Form) BoundRounding() float64 {
	return float64((f.Radius + float64(Eps*float64(len(f.Slopes)+2)*f.size) + Tiny) * Up)
}
