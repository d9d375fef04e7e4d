package theorems

import (
	"slices"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/linear"
	"github.com/mfcheck/mfcheck/ref/transport"
)

const kantorovichVariables = `
over: {X: 1..5, Y: 1..5}
given:
  from[X]: distribution
  to[Y]: distribution
  digits[X, Y]: real
  scale[X, Y]: integer -1..1`

func newDualityClaim() check.Claim {
	return check.Claim{
		Name: "transport/duality", Origin: check.Derived, Source: "the problem is OT (15)",
		Statement: "The optimal plan is a coupling, the potentials are feasible, and the two values are equal.",
		Trial:     newArrayProperty(kantorovichVariables, "up to 5 points on each side; costs of both signs, on scales 1e18 apart", checkDuality),
	}
}

// buildCosts returns digits·10^(18·scale), so that no float holds a sum of costs exactly.
func buildCosts(c arrayCase) [][]exact.Q {
	const decades = 18
	costs := c.rows("digits")
	for i, scales := range c.rows("scale") {
		for j, scale := range scales {
			costs[i][j] = costs[i][j].Mul(exact.Int(10).Pow(decades * scale.Sign()))
		}
	}
	return costs
}

// checkDuality does not use transport.Verify, which Solve has already passed.
func checkDuality(c arrayCase) check.Outcome {
	from, to, costs := c.entries("from"), c.entries("to"), buildCosts(c)
	s := transport.Solve(from, to, costs)
	var primal, minMass, minSlack exact.Q
	sent, received := make(ref.Law, len(from)), make(ref.Law, len(to))
	for _, move := range s.Plan {
		sent[move.From], received[move.To] = sent[move.From].Add(move.Mass), received[move.To].Add(move.Mass)
		primal, minMass = primal.Add(move.Mass.Mul(costs[move.From][move.To])), minMass.Min(move.Mass)
	}
	for i, row := range costs {
		for j, cost := range row {
			minSlack = minSlack.Min(cost.Sub(s.Phi[i]).Sub(s.Psi[j]))
		}
	}
	return check.All(
		check.Equal(primal, exact.Dot(s.Phi, from).Add(exact.Dot(s.Psi, to))).About("the plan and the potentials differ in value"),
		check.True(minMass.IsZero() && sent.Equal(from) && received.Equal(to), "the plan %v is not a coupling", s.Plan),
		check.True(minSlack.IsZero(), "the potentials exceed a cost by %v", minSlack.Neg()),
		check.Equal(s.Value, minimiseOverCouplings(from, to, costs)).About("the linear program has another optimum"),
	).InformativeIf(!slices.ContainsFunc(slices.Concat(from, to), exact.One.Equal)) // there are several couplings
}

// minimiseOverCouplings solves Kantorovich's problem as a linear program. It shares nothing with transport.Solve.
func minimiseOverCouplings(from, to ref.Law, costs [][]exact.Q) exact.Q {
	m, n := len(from), len(to)
	marginals := linear.Zeros(m+n, m*n)
	for k := range m * n {
		marginals[k/n][k], marginals[m+k%n][k] = exact.One, exact.One
	}
	return linear.Minimise(linear.Program{Cost: slices.Concat(costs...), A: marginals, B: slices.Concat(from, to)}).Value
}
