// Package powersums accumulates the moments of a log for polynomial features, in
// constant memory. It sums each monomial of twice the degree, not each product of two features.
package powersums

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/mfcheck/mfcheck/files/logfile"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// The sums are integers over common denominators, so a row costs no gcd. Those
// denominators must stay short, and rescaled floats give each row its own.
// So a log of up to maxShortLogRows rows is summed exactly if the fractions' common
// denominator has at most shortLogBits, and a longer one while it has at most
// longLogBits; costs and weights get four times as many. Other rows are rounded.
const (
	maxShortLogRows = 2000
	shortLogBits    = 1024
	longLogBits     = 128
	roundingGrid    = 1e18
)

// The kinds of number in a row. Each has its own common denominator.
const (
	weight = iota
	cost
	fraction
)

var bitsFactor = [...]int{weight: 4, cost: 4, fraction: 1}

// Sums holds the moments of numbered groups of rows, for the features fit.Polynomials.
type Sums struct {
	states, degree int
	// Monomial i, of degree at most 2D, is the monomial parent[i] times μ(factor[i]).
	parent, factor []int
	product        [][]int  // the index of the product of two features
	exponents      [][3]int // of each kind of number, in each sum of a block

	// A short log is summed both ways, since its last row may rule out the exact sums.
	exact, rounded     []*block // by group; nil if it has no row
	isRounded          bool
	rowCount           int
	exceedsLongLogBits bool // an exact denominator does

	// The rest are buffers.
	roundedRow                logfile.Row
	terms, fractions          []big.Int // terms has w·μ^α for each monomial
	cost, quotient, remainder big.Int
}

// block holds sums, each times the denominators that make it an integer: Σ w·μ^α up to the
// degree 2D, then Σ w·y·μ^α up to the degree D for each target y, and then Σ w·c².
type block struct {
	rowCount     int
	denominators [3]denominator
	sums         []big.Int
}

// denominator is a common multiple of the denominators of some numbers.
type denominator struct {
	value        big.Int
	last, factor big.Int // value is last·factor
}

// New returns sums with no row.
func New(states, degree int) *Sums {
	lattice, powers := simplex.Lattice{Parts: states, Total: 2 * degree}, fit.Powers(states, 2*degree)
	rankProduct := func(alpha, beta []int) int {
		counts := append([]int{lattice.Total}, alpha...)
		for x := range alpha {
			counts[1+x] += beta[x]
			counts[0] -= counts[1+x]
		}
		return lattice.Rank(counts)
	}
	s := &Sums{states: states, degree: degree, parent: []int{0}, factor: []int{0}, exponents: [][3]int{{weight: 1}}, terms: make([]big.Int, len(powers))}
	if degree > 0 {
		s.fractions = make([]big.Int, states-1)
	}
	for _, alpha := range powers[1:] {
		x, divisor := slices.IndexFunc(alpha, func(power int) bool { return power > 0 }), make([]int, len(alpha))
		divisor[x] = -1
		parent := rankProduct(alpha, divisor)
		s.parent, s.factor = append(s.parent, parent), append(s.factor, x)
		s.exponents = append(s.exponents, [3]int{weight: 1, fraction: s.exponents[parent][fraction] + 1})
	}
	features := fit.Powers(states, degree)
	s.product = make([][]int, len(features))
	for i, alpha := range features {
		for _, beta := range features {
			s.product[i] = append(s.product[i], rankProduct(alpha, beta))
		}
		s.exponents = append(s.exponents, [3]int{weight: 1, cost: 1, fraction: s.exponents[i][fraction]})
	}
	s.exponents = slices.Concat(s.exponents, slices.Repeat(s.exponents[:len(features)], states), [][3]int{{weight: 1, cost: 2}})
	return s
}

// Rounded reports whether some rows were rounded.
func (s *Sums) Rounded() bool { return s.isRounded }

// Level returns ⌊scale·μ(x)⌋ for the μ of a row.
func (s *Sums) Level(scale uint64, row *logfile.Row, x int) uint64 {
	if row.Total.IsUint64() {
		high, low := bits.Mul64(scale, row.Shares[x].Uint64())
		quotient, _ := bits.Div64(high, low, row.Total.Uint64())
		return quotient
	}
	s.quotient.QuoRem(s.remainder.Mul(&row.Shares[x], s.quotient.SetUint64(scale)), &row.Total, &s.remainder)
	return s.quotient.Uint64()
}

// Add adds a row to a group.
func (s *Sums) Add(group int, row *logfile.Row) {
	for group >= len(s.exact) {
		s.exact, s.rounded = append(s.exact, nil), append(s.rounded, nil)
	}
	s.rowCount++
	// The exact sums of a short log are kept or dropped as a whole, so the order of its rows does not matter.
	isShort := s.rowCount <= maxShortLogRows
	if s.rowCount == maxShortLogRows+1 && !s.isRounded {
		s.isRounded = s.exceedsLongLogBits
		if s.isRounded {
			clear(s.exact)
		} else {
			clear(s.rounded)
		}
	}
	if !s.isRounded {
		s.isRounded = !s.addTo(&s.exact[group], row, true)
		if s.isRounded && isShort {
			clear(s.exact)
		}
	}
	if s.isRounded || isShort {
		s.addTo(&s.rounded[group], s.roundRow(row), false)
	}
}

// roundRow returns the row with only decimals in it: μ rounded down to 18
// places, and a cost or a weight that is a fraction to at least 18 digits.
func (s *Sums) roundRow(row *logfile.Row) *logfile.Row {
	r := &s.roundedRow
	r.Next, r.Shares = row.Next, slices.Grow(r.Shares[:0], s.states)[:s.states]
	grid := r.Total.SetUint64(roundingGrid)
	for x := range s.fractions {
		r.Shares[x].SetUint64(s.Level(roundingGrid, row, x))
	}
	round := func(to, from *logfile.Ratio) {
		to.Num.Set(&from.Num)
		to.Den.Set(&from.Den)
		if from.Decimal {
			return
		}
		to.Den.SetUint64(1)
		for to.Num.Sign() != 0 && to.Num.BitLen() <= from.Den.BitLen()+grid.BitLen() {
			to.Num.Mul(&to.Num, grid)
			to.Den.Mul(&to.Den, grid)
		}
		to.Num.QuoRem(&to.Num, &from.Den, &s.remainder)
	}
	round(&r.Cost, &row.Cost)
	round(&r.Weight, &row.Weight)
	return r
}

// addTo adds a row to a block. If isLimited, it reports false and adds nothing where a denominator would be too long.
func (s *Sums) addTo(slot **block, row *logfile.Row, isLimited bool) bool {
	if *slot == nil {
		*slot = &block{sums: make([]big.Int, len(s.exponents))}
		for kind := range (*slot).denominators {
			(*slot).denominators[kind].value.SetUint64(1)
		}
	}
	b, d := *slot, len(s.product)
	for kind, den := range [...]*big.Int{weight: &row.Weight.Den, cost: &row.Cost.Den, fraction: &row.Total} {
		if den.Cmp(&b.denominators[kind].last) == 0 || kind == fraction && s.degree == 0 {
			continue
		} else if !s.extend(b, kind, den, isLimited) {
			return false
		}
	}
	b.rowCount++
	for x := range s.fractions {
		s.fractions[x].Mul(&row.Shares[x], &b.denominators[fraction].factor)
	}
	s.cost.Mul(&row.Cost.Num, &b.denominators[cost].factor)
	b.sums[0].Add(&b.sums[0], s.terms[0].Mul(&row.Weight.Num, &b.denominators[weight].factor))
	for i := 1; i < len(s.terms); i++ {
		addProduct(&b.sums[i], &s.terms[i], &s.terms[s.parent[i]], &s.fractions[s.factor[i]])
	}
	costs, next, squares := b.sums[len(s.terms):], b.sums[len(s.terms)+(1+row.Next)*d:], &b.sums[len(b.sums)-1]
	for i := d - 1; i >= 0; i-- {
		next[i].Add(&next[i], &s.terms[i])
		costs[i].Add(&costs[i], s.quotient.Mul(&s.terms[i], &s.cost))
	}
	squares.Add(squares, s.remainder.Mul(&s.quotient, &s.cost)) // the last product was w·c
	return true
}

// extend makes one of a block's denominators a multiple of den, as addTo describes.
func (s *Sums) extend(b *block, kind int, den *big.Int, isLimited bool) bool {
	c := &b.denominators[kind]
	s.quotient.QuoRem(&c.value, den, &s.remainder)
	if s.remainder.Sign() == 0 {
		c.last.Set(den)
		c.factor.Set(&s.quotient)
		return true
	}
	growth := new(big.Int).Quo(den, new(big.Int).GCD(nil, nil, &c.value, den))
	value := new(big.Int).Mul(&c.value, growth)
	if isLimited && value.BitLen() > longLogBits*bitsFactor[kind] {
		s.exceedsLongLogBits = true
		if s.rowCount > maxShortLogRows || value.BitLen() > shortLogBits*bitsFactor[kind] {
			return false
		}
	}
	c.value.Set(value)
	for i, exponents := range s.exponents {
		b.sums[i].Mul(&b.sums[i], power(growth, exponents[kind]))
	}
	return s.extend(b, kind, den, isLimited)
}

func power(base *big.Int, exponent int) *big.Int {
	return new(big.Int).Exp(base, big.NewInt(int64(exponent)), nil)
}

// addProduct sets product to a·b and adds it to sum. None is negative. Most of the
// time goes here, so the usual case is one pass: b is one word, and sum is as long as a.
func addProduct(sum, product, a, b *big.Int) {
	from, to, words := a.Bits(), sum.Bits(), product.Bits()
	n := len(from)
	if len(b.Bits()) != 1 || len(to) < n || cap(words) <= n {
		sum.Add(sum, product.Mul(a, b))
		return
	}
	var high, carry uint
	factor, words := uint(b.Bits()[0]), words[:n+1]
	for i, word := range from {
		hi, lo := bits.Mul(uint(word), factor)
		lo, up := bits.Add(lo, high, 0)
		total, out := bits.Add(uint(to[i]), lo, carry)
		words[i], to[i], high, carry = big.Word(lo), big.Word(total), hi+up, out
	}
	words[n] = big.Word(high)
	product.SetBits(words)
	for i := n; high|carry != 0; i++ {
		if i == len(to) {
			sum.SetBits(append(to, big.Word(high+carry)))
			return
		}
		total, out := bits.Add(uint(to[i]), high, carry)
		to[i], high, carry = big.Word(total), 0, out
	}
}

// Moments returns the moments of a group, which are nil if it has no row, and its number
// of rows. Target 0 is the cost, and target 1 + y the indicator of the next state y.
func (s *Sums) Moments(group int) (_ *fit.Moments, rowCount int) {
	if group >= len(s.exact) {
		return nil, 0
	}
	sums := make([]exact.Q, len(s.exponents))
	for i, b := range []*block{s.exact[group], s.rounded[group]} {
		if b == nil || i == 1 && !s.isRounded {
			continue
		}
		rowCount += b.rowCount
		for k, exponents := range s.exponents {
			den := big.NewInt(1)
			for kind, exponent := range exponents {
				den.Mul(den, power(&b.denominators[kind].value, exponent))
			}
			sums[k] = sums[k].Add(exact.FromBig(&b.sums[k], den))
		}
	}
	if rowCount == 0 {
		return nil, 0
	}
	last, d := len(sums)-1, len(s.product)
	m := &fit.Moments{Weight: sums[0], Gram: make([][]exact.Q, d), Cross: slices.Collect(slices.Chunk(sums[len(s.terms):last], d)), Squares: sums[last:]}
	for i, indices := range s.product {
		for _, k := range indices {
			m.Gram[i] = append(m.Gram[i], sums[k])
		}
	}
	for _, cross := range m.Cross[1:] {
		m.Squares = append(m.Squares, cross[0]) // an indicator is its own square
	}
	return m, rowCount
}
