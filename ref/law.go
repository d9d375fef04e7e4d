package ref

import (
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Law is a probability law on {0, …, n − 1}.
type Law []exact.Q

// Dirac is the law on n points that is certain of x.
func Dirac(n, x int) Law {
	law := make(Law, n)
	law[x] = exact.One
	return law
}

// Uniform is the uniform law on n points.
func Uniform(n int) Law { return slices.Repeat(Law{exact.Frac(1, n)}, n) }

// Validate reports why mu is not a law on n points, if it is not.
func (mu Law) Validate(n int) error {
	if len(mu) != n {
		return fmt.Errorf("it has %d entries, not %d", len(mu), n)
	}
	for _, mass := range mu {
		if mass.Sign() < 0 {
			return fmt.Errorf("it has the negative entry %v", mass)
		}
	}
	if total := exact.Sum(mu); !total.Equal(exact.One) {
		return fmt.Errorf("it sums to %v, not 1", total)
	}
	return nil
}

// Equal reports whether μ = ν.
func (mu Law) Equal(nu Law) bool { return slices.EqualFunc(mu, nu, exact.Q.Equal) }

// TV is the total variation distance ‖μ − ν‖ = ½Σ|μ(x) − ν(x)|.
func TV(mu, nu Law) exact.Q {
	var sum exact.Q
	for x := range mu {
		sum = sum.Add(mu[x].Sub(nu[x]).Abs())
	}
	return sum.Mul(exact.Half)
}

// Mix is the law Σ weights(i)·laws[i].
func Mix(weights Law, laws []Law) Law {
	mixture := make(Law, len(laws[0]))
	for i, law := range laws {
		for y, mass := range law {
			mixture[y] = mixture[y].Add(weights[i].Mul(mass))
		}
	}
	return mixture
}

// Empirical is the law of the given count vector.
func Empirical(counts []int) Law {
	agents := 0
	for _, count := range counts {
		agents += count
	}
	mu := make(Law, len(counts))
	for x, count := range counts {
		mu[x] = exact.Frac(count, agents)
	}
	return mu
}
