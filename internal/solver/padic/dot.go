package padic

import "math/bits"

// Winograd's inner product takes half the multiplications:
//
//	a₀b₀ + a₁b₁ = (a₀ + b₁)(a₁ + b₀) − a₀a₁ − b₀b₁,
//
// where the last two terms are computed once for each vector.

// paired is a vector modulo the prime, with a number congruent to −(v₀v₁ + v₂v₃ + …).
type paired struct {
	values []uint64
	pairs  triple
}

func (p *paired) push(value uint64) {
	if n := len(p.values); n%2 == 1 {
		p.pairs = p.pairs.add(bits.Mul64(prime-p.values[n-1], value))
	}
	p.values = append(p.values, value)
}

// subtractDot returns c − Σ aᵢbᵢ modulo the prime, for vectors of one length.
func subtractDot(c uint64, left, right *paired) uint64 {
	sum := left.pairs.add(right.pairs.middle, right.pairs.low)
	sum.high += right.pairs.high
	a, b, i := left.values, right.values[:len(left.values)], 0
	for ; i+8 <= len(a); i += 8 {
		x, y := (*[8]uint64)(a[i:i+8:i+8]), (*[8]uint64)(b[i:i+8:i+8])
		var part triple // four products of 126 bits fit two words
		part.middle, part.low = bits.Mul64(x[0]+y[1], x[1]+y[0])
		part = part.add(bits.Mul64(x[2]+y[3], x[3]+y[2])).add(bits.Mul64(x[4]+y[5], x[5]+y[4])).add(bits.Mul64(x[6]+y[7], x[7]+y[6]))
		sum = sum.add(part.middle, part.low)
	}
	for ; i+1 < len(a); i += 2 {
		sum = sum.add(bits.Mul64(a[i]+b[i+1], a[i+1]+b[i]))
	}
	if i < len(a) {
		sum = sum.add(bits.Mul64(a[i], b[i]))
	}
	return reduceWord(int64(c - sum.reduce()))
}

// sumWrappedPairs returns v₀v₁ + v₂v₃ + … modulo 2⁶⁴.
func sumWrappedPairs(v []int64) (sum int64) {
	for i := 0; i+1 < len(v); i += 2 {
		sum += v[i] * v[i+1]
	}
	return sum
}

// sumWrappedCrossed returns Σ aᵢbᵢ + sumWrappedPairs(a) + sumWrappedPairs(b) modulo 2⁶⁴.
func sumWrappedCrossed(a, b []int64) (sum int64) {
	b = b[:len(a)]
	i := 0
	for ; i+16 <= len(a); i += 16 {
		x, y := (*[16]int64)(a[i:i+16:i+16]), (*[16]int64)(b[i:i+16:i+16])
		sum += (x[8]+y[9])*(x[9]+y[8]) + (x[10]+y[11])*(x[11]+y[10]) + ((x[12]+y[13])*(x[13]+y[12]) + (x[14]+y[15])*(x[15]+y[14]))
		sum += (x[0]+y[1])*(x[1]+y[0]) + (x[2]+y[3])*(x[3]+y[2]) + ((x[4]+y[5])*(x[5]+y[4]) + (x[6]+y[7])*(x[7]+y[6]))
	}
	for ; i+1 < len(a); i += 2 {
		sum += (a[i] + b[i+1]) * (a[i+1] + b[i])
	}
	if i < len(a) {
		sum += a[i] * b[i]
	}
	return sum
}
