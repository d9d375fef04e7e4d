package limit_test

import (
	"testing"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/rewrite"
)

// A projected row with no positive entry is uniform on its own entries: in a policy, the actions.
func TestAProjectedPolicyWithNoMassIsUniformOnTheActions(t *testing.T) {
	m := parse(t, `
states: [a, b]
actions: [x, y, z]
discount: 1/2
start: {a: 1/2, b: 1/2}
cost: {a: {x: 0, y: 0, z: 3}, b: {x: 0, y: 0, z: 3}}
transition:
  a: {x: &row {a: mu(a)^2/3, b: rest}, y: *row, z: *row}
  b: {x: *row, y: *row, z: *row}
`)
	negative := ref.Const(q("-1")).Sub(ref.Fraction(0))
	row := ref.Projected([]*ref.Func{negative, negative, negative})
	closed := rewrite.CloseLoop(m, ref.Policy{row, row})
	if cost := limit.PlanCost(closed, m.Start, ref.Stationary(ref.Pure(1, []int{0, 0})), q("1e-6")); !cost.Contains(q("2")) {
		t.Errorf("every step costs 1, and the total is %v", cost)
	}
}

func TestAModelWithNoCostHasNoRegret(t *testing.T) {
	m := parse(t, `
states: [a, b]
actions: [x, y]
discount: 1/2
start: {a: 1/2, b: 1/2}
cost: {a: {x: 0, y: 0}, b: {x: 0, y: 0}}
transition:
  a: {x: {a: mu(a)^2/3, b: rest}, y: {a: 1, b: 0}}
  b: {x: {a: 1/2, b: 1/2}, y: {a: 1, b: 0}}
`)
	solution := limit.Solve(t.Context(), m, nil, limit.Effort{Width: exact.Half, Work: 1000})
	if regret := solution.ClosedLoopRegret(m, m.Start, ref.Stationary(ref.Pure(2, []int{0, 0}))); !regret.IsZero() {
		t.Errorf("the regret is %v", regret)
	}
}
