package ref_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/exact/exactcmp"
	"github.com/mfcheck/mfcheck/ref/mdp"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/team"
)

// positivePart is total variation by another formula: Σ max(0, μ − ν).
func positivePart(mu, nu ref.Law) (sum exact.Q) {
	for x := range mu {
		sum = sum.Add(mu[x].Sub(nu[x]).Max(exact.Zero))
	}
	return sum
}

// An affine model's constants are attained at vertices, so trying them all is a twin of the branch and bound.
func TestConstantsAgreeWithEveryVertex(t *testing.T) {
	for seed := range 300 {
		m := generators.ModelUpTo(3, 2, generators.Affine).Example(seed)
		learned := generators.Near(m, generators.Affine).Example(seed)
		states, actions := len(m.States), len(m.Actions)
		first := m.At(ref.Dirac(states, 0)).Cost[0][0]
		expected := map[string]exact.Q{"inf": first, "sup": first, "delta": {}, "span": {}, "Kf": {}, "Kc": {}, "lambda_c": {}, "lambda_T": {}}
		raise := func(name string, value exact.Q) { expected[name] = expected[name].Max(value) }
		for i := range states * states * actions {
			z, x, u := i%states, i/states%states, i/states/states
			here, guess := m.At(ref.Dirac(states, z)), learned.At(ref.Dirac(states, z))
			raise("sup", here.Cost[x][u])
			expected["inf"] = expected["inf"].Min(here.Cost[x][u])
			raise("lambda_c", here.Cost[x][u].Sub(guess.Cost[x][u]).Abs())
			raise("lambda_T", positivePart(here.Kernel[x][u], guess.Kernel[x][u]))
			for y := range states {
				there := m.At(ref.Dirac(states, y))
				raise("Kc", here.Cost[x][u].Sub(there.Cost[x][u]))
				raise("Kf", positivePart(here.Kernel[x][u], there.Kernel[x][u]))
				for v := 0; v < actions && y != x; v++ {
					raise("span", here.Cost[x][u].Sub(here.Cost[y][v]))
					raise("delta", positivePart(here.Kernel[x][u], here.Kernel[y][v]))
				}
			}
		}
		if seed%2 == 1 { // the same functions, written so that they do not look affine
			for _, row := range append(slices.Concat(m.Kernel...), m.Cost...) {
				for i, f := range row {
					row[i] = f.Max(f)
				}
			}
		}
		inf, sup := simplex.CostRange(m, simplex.Quick)
		for name, actual := range map[string]exact.Interval{"inf": inf, "sup": sup, "delta": simplex.Delta(m, simplex.Quick), "span": simplex.Span(m, simplex.Quick),
			"Kf": *simplex.Kf(m, simplex.Quick), "Kc": *simplex.Kc(m, simplex.Quick), "lambda_c": simplex.CostError(m, learned, simplex.Quick), "lambda_T": simplex.KernelError(m, learned, simplex.Quick)} {
			if diff := cmp.Diff(exact.Point(expected[name]), actual, exactcmp.Exact()); diff != "" {
				t.Fatalf("seed %d: %s (-expected +actual):\n%s", seed, name, diff)
			}
		}
	}
}

func TestAStepIsTheSumOverStatesAndActions(t *testing.T) {
	for seed := range 150 {
		m := generators.ModelUpTo(3, 3, generators.Jumping).Example(seed)
		policy := generators.Policy(len(m.States), len(m.Actions), generators.Kinked).Example(seed)
		mu, rule := m.Start, policy.At(m.Start)
		cost, next := exact.Zero, make(ref.Law, len(mu))
		for x := range m.States {
			for u := range m.Actions {
				mass := mu[x].Mul(policy[x][u].At(mu))
				cost = cost.Add(mass.Mul(m.Cost[x][u].At(mu)))
				for y := range next {
					next[y] = next[y].Add(mass.Mul(m.Kernel[x][u][y].At(mu)))
				}
			}
		}
		closed, only := rewrite.CloseLoop(m, policy), ref.Pure(1, make([]int, len(mu)))
		actual := []any{m.StageCost(mu, rule), m.Flow(mu, rule), closed.StageCost(mu, only), closed.Flow(mu, only)}
		if diff := cmp.Diff([]any{cost, next, cost, next}, actual, exactcmp.Exact()); diff != "" || simplex.ValidateModel(m) != nil {
			t.Fatalf("seed %d: %v (-expected +actual):\n%s", seed, simplex.ValidateModel(m), diff)
		}
	}
}

func TestHeadCountsAreNearest(t *testing.T) {
	for seed := range 200 {
		mu, lattice := generators.Law(3).Example(seed), simplex.Lattice{Parts: 3, Total: 1 + seed%7}
		actual := ref.TV(mu, lattice.Point(team.NearestCounts(mu, lattice.Total)))
		for _, counts := range lattice.All() {
			if ref.TV(mu, lattice.Point(counts)).Less(actual) {
				t.Fatalf("%v is nearer to %v than %v", counts, mu, team.NearestCounts(mu, lattice.Total))
			}
		}
	}
}

func TestAPlanRepeatsItsCycle(t *testing.T) {
	var rules []ref.Rule
	for rule := range mdp.PureRules(2, 2) {
		rules = append(rules, rule)
	}
	plan := ref.Plan{First: rules[:1], Cycle: rules[1:]}
	for time, expected := range []int{0, 1, 2, 3, 1, 2} {
		if len(rules) != 4 || !plan.At(time).Equal(rules[expected]) {
			t.Errorf("time %d has the rule %v, expected number %d of %v", time, plan.At(time), expected, rules)
		}
	}
}

func ExampleModel_Flow() {
	taxi, _ := examples.Model("taxi")
	stay := ref.Pure(2, []int{0, 0})
	fmt.Println(taxi.Flow(taxi.Start, stay), simplex.Delta(taxi, simplex.Quick), simplex.Kf(taxi, simplex.Quick))
	// Output: [13/40 27/40] 3/5 7/10
}
