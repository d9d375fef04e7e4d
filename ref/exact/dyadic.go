package exact

import (
	"math/big"
	"math/bits"
)

// Floats, and their sums and products, have a power of two as their
// denominator. For them a shift replaces the gcd that big.Rat spends its time on.

// denominatorLog2 returns k if a's denominator is 2ᵏ.
func (a Q) denominatorLog2() (k uint, ok bool) {
	if a.large == nil {
		return uint(bits.Len64(uint64(a.denLess1))), a.denLess1&(a.denLess1+1) == 0
	}
	den := a.large.Denom()
	k = den.TrailingZeroBits()
	return k, int(k) == den.BitLen()-1
}

// numerator returns a number that must not be changed.
func (a Q) numerator() *big.Int {
	if a.large != nil {
		return a.large.Num()
	}
	return big.NewInt(a.num)
}

func addLarge(a, b Q) Q {
	j, aIsDyadic := a.denominatorLog2()
	k, bIsDyadic := b.denominatorLog2()
	switch {
	case !aIsDyadic || !bIsDyadic:
		return own(new(big.Rat).Add(a.view(), b.view()))
	case k < j:
		a, b, j, k = b, a, k, j
	}
	sum := new(big.Int).Lsh(a.numerator(), k-j)
	return dyadic(sum.Add(sum, b.numerator()), k)
}

func mulLarge(a, b Q) Q {
	j, aIsDyadic := a.denominatorLog2()
	k, bIsDyadic := b.denominatorLog2()
	if !aIsDyadic || !bIsDyadic {
		return own(new(big.Rat).Mul(a.view(), b.view()))
	}
	return dyadic(new(big.Int).Mul(a.numerator(), b.numerator()), j+k)
}

// dyadic returns num/2ᵏ, and changes num.
func dyadic(num *big.Int, k uint) Q {
	if num.Sign() == 0 {
		return Zero
	}
	common := min(num.TrailingZeroBits(), k)
	num, k = num.Rsh(num, common), k-common
	if num.BitLen() < 64 && k < 63 {
		return Q{num: num.Int64(), denLess1: 1<<k - 1}
	}
	r := new(big.Rat).SetInt64(1)
	r.Denom().Lsh(r.Denom(), k)
	r.Num().Set(num)
	return Q{large: r}
}
