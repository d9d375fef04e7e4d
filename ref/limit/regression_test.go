package limit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/limit"
)

// parseCyclicModel returns an undiscounted model of 2 or 3 states with the given cost formula.
func parseCyclicModel(t *testing.T, stateCount, horizon int, cost string) *indexed.Model {
	t.Helper()
	start := map[int]string{2: "[0.4, 0.6]", 3: "[0.2, 0.5, 0.3]"}[stateCount]
	return parseIndexed(t, fmt.Sprintf(`{states: %[1]d, actions: 2, discount: 1, start: %[2]s, horizon: %[3]d, "cost[x, u]": %[4]q,
"transition[x, u, y]": "if(y == mod(x+u, %[1]d), 0.6 + 0.3*mu[0], 0) + if(y == mod(x+1-u, %[1]d), 0.4 - 0.3*mu[0], 0)"}`, stateCount, start, horizon, cost))
}

func TestAWidthBeyondTheFloatRangeDoesNotPanic(t *testing.T) {
	m := parseCyclicModel(t, 2, 3, "if(mu[0] >= 0.99, 1e400, mu[x]^2) + 0.1*u")
	_, err := limit.SolvePenalised(t.Context(), m, ref.Uniform(2), exact.Int(2), limit.Effort{Width: exact.Int(10).Pow(396), Work: 10_000})
	if err == nil || !strings.Contains(err.Error(), "no finite lower bound") {
		t.Errorf("got %v, expected a refusal", err)
	}
}

// assertWidth checks that SolveIndexed encloses the optimum within maxWidth.
func assertWidth(t *testing.T, m *indexed.Model, effort limit.Effort, maxWidth exact.Q) {
	t.Helper()
	if best, err := limit.SolveIndexed(t.Context(), m, effort); err != nil || maxWidth.Less(best.Value.Width()) {
		t.Errorf("got the width %v and the error %v, expected a width of at most %v", best.Value.Width().Float(), err, maxWidth.Float())
	}
}

// Every restart ends at a local minimum of 4.364 or more. The optimum is 4.307.
func TestGreedyRulesFromSamplesEscapeALocalMinimum(t *testing.T) {
	assertWidth(t, parseCyclicModel(t, 3, 3, "4*(nu[1]-0.3)^3 + exp(mu[x]) + 0.1*x"), limit.Effort{Width: q("2e-3")}, q("2e-3"))
}

// The optimal rules are mixed, so the sign of an action's advantage is unknown on every box near them.
func TestMixedOptimalRulesAreVerifiedWithinASmallBudget(t *testing.T) {
	assertWidth(t, parseCyclicModel(t, 2, 4, "nu[u]^2 + 0.3*x + 0.1*t*u"), limit.Effort{Width: q("5e-3"), Work: 1_000_000}, q("5e-3"))
}

// At this budget the tangent at the last iterate gives a width of 5.2e-3.
func TestAnUnfinishedSearchIsBoundedAtItsBestTangent(t *testing.T) {
	assertWidth(t, loadIndexed(t, "crowd"), limit.Effort{Width: q("1e-4"), Work: 2_000_000}, q("4e-3"))
}
