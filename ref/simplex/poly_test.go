package simplex

import (
	"math/rand/v2"
	"testing"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// randomPolynomial has degree 5 and long coefficients, so its Bernstein coefficients are rounded.
func randomPolynomial(random *rand.Rand, states int) *ref.Func {
	sum := ref.Const(exact.Zero)
	for range 8 {
		term := ref.Fraction(random.IntN(states)).Pow(3).Scale(exact.Frac(random.Int64()-random.Int64(), 1+random.Int64N(1<<60)))
		for range 2 {
			term = term.Mul(ref.Fraction(random.IntN(states)).Sub(ref.Const(exact.Frac(random.IntN(4), 3))))
		}
		sum = sum.Sub(term)
	}
	return sum
}

// valueFromBernstein encloses the polynomial at the barycentric coordinates lambda.
func valueFromBernstein(p poly, lambda ref.Law) (value exact.Interval) {
	coefficients := p.encloseBernstein()
	for rank, powers := range p.monomials.All() {
		weight := Multinomial(powers)
		for v, power := range powers {
			weight = weight.Mul(lambda[v].Pow(power))
		}
		value = value.Add(coefficients[rank].Scale(weight))
	}
	return value
}

func TestInheritedPolynomialsAndSlopesHaveTheValuesOfTheirFunction(t *testing.T) {
	const states = 4
	random, step := rand.New(rand.NewPCG(1, 1)), exact.Half.Pow(80)
	for range 20 {
		f, l := randomPolynomial(random, states), &local{cell: Standard(states)}
		d := &direction{l.cell[0], l.cell[1]}
		for depth := range 6 {
			lambda := ref.Empirical([]int{1 + random.IntN(9), random.IntN(9), random.IntN(9), random.IntN(9)})
			mu := ref.Mix(lambda, []ref.Law{l.cell[0], l.cell[1], l.cell[2], l.cell[3]})
			if actual := valueFromBernstein(l.enclose(f).poly, lambda); !actual.Contains(f.At(mu)) || !actual.Width().Less(exact.Half.Pow(30)) {
				t.Fatalf("depth %d: the polynomial is %v at %v, expected %v", depth, actual, mu, f.At(mu))
			}
			moved := ref.Law{mu[0].Sub(step), mu[1].Add(step), mu[2], mu[3]}
			expected := f.At(moved).Sub(f.At(mu)).Div(step)
			if actual := valueFromBernstein(l.getForm(f, d).poly, lambda); !actual.Widen(exact.Half.Pow(50)).Contains(expected) {
				t.Fatalf("depth %d: the slope is %v at %v, expected %v", depth, actual, mu, expected)
			}
			l = l.bisect()[random.IntN(2)]
			if !l.inherited[formKey{f, nil}].isPlain || !l.inherited[formKey{f, d}].isPlain {
				t.Fatalf("depth %d: the half inherits nothing", depth)
			}
		}
	}
}
