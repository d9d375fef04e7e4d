package transport

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Cloud is a law on finitely many points of ℝᵈ, which may repeat.
type Cloud struct {
	Points [][]exact.Q `json:"points"`
	Masses ref.Law     `json:"masses"`
}

// SquaredDistances returns |x − y|² for each point x of a and y of b.
func SquaredDistances(a, b Cloud) [][]exact.Q {
	g, squares := newGeometry(a, b, squared), make([][]exact.Q, len(a.Points))
	for i := range squares {
		for j := range b.Points {
			squares[i] = append(squares[i], g.squaredDistance(i, j).Mul(g.unit.Pow(2)))
		}
	}
	return squares
}

// findOptimalPlan minimises a cost that is a convex function of x − y. On the line,
// the sorted coupling is optimal for every such cost.
func findOptimalPlan(a, b Cloud, cost *geometry) Plan {
	mustBeValid(validateMasses(a.Masses, b.Masses))
	if len(a.Points[0]) > 1 {
		return solve(a.Masses, b.Masses, cost).Plan
	}
	return Sorted(a, b).sort()
}

// W2Squared returns the minimum mean of |x − y|² over couplings, and a plan that attains it.
func W2Squared(a, b Cloud) (exact.Q, Plan) {
	cost := newGeometry(a, b, squared)
	plan := findOptimalPlan(a, b, cost)
	return plan.totalCost(cost).Mul(cost.unit.Pow(2)), plan
}

// MongeW2 is W2 over the couplings that are maps. It fails as Monge does.
func MongeW2(a, b Cloud) (exact.Interval, Plan, error) {
	mustBeValid(validateMasses(a.Masses, b.Masses))
	cost := newGeometry(a, b, squared)
	plan, err := findMap(a.Masses, b.Masses, cost)
	return exact.Point(plan.totalCost(cost).Mul(cost.unit.Pow(2))).Sqrt(), plan, err
}

// W2 encloses the root of W2Squared to about 100 bits, and exactly if it is rational.
func W2(a, b Cloud) (exact.Interval, Plan) {
	square, plan := W2Squared(a, b)
	return exact.Point(square).Sqrt(), plan
}

// maxPrecisePairs is the number of pairs up to which W1 takes every root to 100 bits.
const maxPrecisePairs = 10_000

// W1 encloses the minimum mean of |x − y| over couplings, and returns a plan whose
// cost lies in the enclosure. The optimum with each distance rounded down is a
// lower bound, and that plan's cost with each rounded up is an upper bound.
//
// It is exact on the line. Elsewhere it has about 100 bits for up to 10,000 pairs
// of points, and is exact if the plan's distances are rational; for more, about 48 bits.
func W1(a, b Cloud) (exact.Interval, Plan) {
	cost := newGeometry(a, b, floatRoot)
	if len(a.Points[0]) == 1 || len(a.Points)*len(b.Points) <= maxPrecisePairs {
		cost.kind = preciseRoot
	}
	plan := findOptimalPlan(a, b, cost)
	var upper exact.Interval
	for _, move := range plan {
		upper = upper.Add(exact.Point(cost.squaredDistance(move.From, move.To)).Sqrt().Scale(move.Mass))
	}
	return exact.Interval{Lo: plan.totalCost(cost), Hi: upper.Hi}.Scale(cost.unit), plan
}

// Sorted couples two clouds on the line in ascending order.
func Sorted(a, b Cloud) (plan Plan) {
	ascending := func(c Cloud) (order []int) {
		for i := range c.Points {
			order = append(order, i)
		}
		slices.SortStableFunc(order, func(i, j int) int { return c.Points[i][0].Cmp(c.Points[j][0]) })
		return order
	}
	sinks, demands := ascending(b), slices.Clone(b.Masses)
	for _, i := range ascending(a) {
		for supply := a.Masses[i]; !supply.IsZero(); {
			j := sinks[0]
			if mass := supply.Min(demands[j]); mass.IsZero() {
				sinks = sinks[1:]
			} else {
				plan, supply, demands[j] = append(plan, Move{i, j, mass}), supply.Sub(mass), demands[j].Sub(mass)
			}
		}
	}
	return plan
}
