package network

import (
	"math/big"
	"math/bits"
	"slices"
)

// amount is a mass as an integer of a fixed number of words, the highest first. Masses are never rounded.
type amount []big.Word

// newAmounts returns amounts of one length.
func newAmounts(values []*big.Int) []amount {
	length := len(slices.MaxFunc(values, (*big.Int).Cmp).Bits())
	amounts, words := make([]amount, len(values)), make(amount, length*len(values))
	for v, value := range values {
		amounts[v] = words[v*length:][:length]
		copy(amounts[v], value.Bits())
		slices.Reverse(amounts[v])
	}
	return amounts
}

func (a amount) less(b amount) bool {
	k := 0
	for k < len(a)-1 && a[k] == b[k] {
		k++
	}
	return a[k] < b[k]
}

func (a amount) isZero() bool { return slices.Max(a) == 0 }

func (a amount) add(b amount) {
	var sum, carry uint
	for k := len(a) - 1; k >= 0; k-- {
		sum, carry = bits.Add(uint(a[k]), uint(b[k]), carry)
		a[k] = big.Word(sum)
	}
}

func (a amount) subtract(b amount) {
	var difference, borrow uint
	for k := len(a) - 1; k >= 0; k-- {
		difference, borrow = bits.Sub(uint(a[k]), uint(b[k]), borrow)
		a[k] = big.Word(difference)
	}
}
