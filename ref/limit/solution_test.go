package limit_test

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// depth multiplies the numbers of generated cases.
var depth = func() int {
	n, _ := strconv.Atoi(os.Getenv("MFCHECK_LIMIT_DEPTH"))
	return max(n, 1)
}()

func solve(m *ref.Model, width string, work int) *limit.Solution {
	return limit.Solve(context.Background(), m, []ref.Law{m.Start}, limit.Effort{Width: q(width), Work: work})
}

func example(t testing.TB, name string) *ref.Model {
	t.Helper()
	m, err := examples.Model(name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestValueAgainstEnumeration(t *testing.T) {
	narrow, cases := 0, 100*depth
	for seed := range cases {
		m := anyModel(3, 2, 1, 2, 3).Example(seed)
		rules := listRules(m, max(1, 6-m.Horizon-len(m.States)))
		s := solve(m, "1e-3", 30_000)
		for _, mu := range []ref.Law{m.Start, generators.Law(len(m.States)).Example(seed)} {
			value, best := s.Value(mu), findLeastCost(m, 0, mu, rules)
			if cost := exactCost(m, 0, mu, s.Plan(mu)); best.Less(value.Lo) || !value.Contains(cost) {
				t.Fatalf("seed %d at %v: %v, but the best on the grid is %v and the plan costs %v", seed, mu, value, best.Float(), cost.Float())
			}
			if value.Width().AtMost(q("1e-3")) {
				narrow++
			}
		}
	}
	if narrow < 2*cases*9/10 {
		t.Errorf("only %d of %d enclosures were narrow", narrow, 2*cases)
	}
}

// A coarse bound is where an error of the order of a cell's size would show.
func TestCoarseBoundsStayBelowGoodPlans(t *testing.T) {
	for seed := range 60 * depth {
		m := anyModel(3, 3, 0, 0, 0, 9).Example(seed)
		fine := solve(m, "1e-4", 4000)
		value := fine.Value(m.Start)
		if plan := fine.Plan(m.Start); simplex.ValidatePlan(plan, len(m.States), len(m.Actions)) != nil {
			t.Fatalf("seed %d: invalid plan %v", seed, plan)
		} else if cost, ok := simulate(m, m.Start, plan); ok && !near(value, cost) {
			t.Fatalf("seed %d: %v misses its plan's cost %v", seed, value, cost)
		}
		for _, work := range []int{1, 300} {
			coarse := solve(m, "1e-4", work)
			for _, mu := range []ref.Law{m.Start, ref.Uniform(len(m.States)), ref.Dirac(len(m.States), 0)} {
				if a, b := coarse.Value(mu), fine.Value(mu); !a.Overlaps(b) || a.Hi.Less(a.Lo) {
					t.Fatalf("seed %d at %v: %v and %v are apart", seed, mu, a, b)
				}
			}
		}
	}
}

func TestExamples(t *testing.T) {
	data, err := os.ReadFile("../../examples/models/expected.json")
	var expected map[string]struct {
		About *float64 `json:"limit_about"`
	}
	if err != nil || json.Unmarshal(data, &expected) != nil {
		t.Fatal("cannot read the expected values", err)
	}
	for name, width := range map[string]string{"taxi": "1e-6", "sis": "1e-6", "cyber": "1e-3"} {
		m := example(t, name)
		value := solve(m, width, 0).Value(m.Start)
		if q(width).Less(value.Width()) {
			t.Errorf("%s: %v is wider than %s", name, value, width)
		}
		if about := expected[name].About; about != nil && !value.Widen(q("1e-5")).Contains(exact.FromFloat(*about)) {
			t.Errorf("%s: %v is far from %v", name, value, *about)
		}
	}
}

// V is steep near the unstable point at which nobody is sick.
func TestSteepValuesReachTheWidth(t *testing.T) {
	m := example(t, "sis")
	m.Discount = q("0.99")
	for _, costs := range m.Cost {
		costs[0], costs[1] = costs[0].Neg(), ref.Const(q("0.1")).Sub(costs[0])
	}
	if value := solve(m, "1e-5", 100_000).Value(m.Start); q("1e-5").Less(value.Width()) {
		t.Errorf("%v is wider than 1e-5", value)
	}
}

func readModel(t testing.TB, name string) *ref.Model {
	t.Helper()
	m, err := modelfile.Read("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// With two starts only cells are used. They need several times this work for the same width.
func TestFourStatesAreBoundedByQuadratics(t *testing.T) {
	m := readModel(t, "four-states.json")
	s := solve(m, "1e-4", 1_500_000)
	byCells := limit.Solve(t.Context(), m, []ref.Law{m.Start, m.Start}, limit.Effort{Width: q("1e-4"), Work: 100_000}).Value(m.Start)
	value := s.Value(m.Start)
	if cost, ok := simulate(m, m.Start, s.Plan(m.Start)); !ok || !near(value, cost) || !value.Overlaps(byCells) || q("1e-4").Less(value.Width()) {
		t.Errorf("got %v for a plan that costs %v, and by cells %v", value, cost, byCells)
	}
	if !s.Rule(0, m.Start).Equal(s.Plan(m.Start).At(0)) {
		t.Error("the first rule of the plan is not the rule at the start")
	}
}

func TestJobsChangeNothing(t *testing.T) {
	m := example(t, "cyber")
	result := func(jobs int) []any {
		s := limit.Solve(context.Background(), m, []ref.Law{m.Start}, limit.Effort{Width: q("1e-5"), Work: 120_000, Jobs: jobs})
		return []any{s.Value(m.Start), s.Plan(m.Start)}
	}
	if diff := cmp.Diff(result(1), result(3)); diff != "" {
		t.Error(diff)
	}
}

func TestCancellingLeavesTheEnclosureSoFar(t *testing.T) {
	m := example(t, "cyber")
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var reported exact.Interval
	s := limit.Solve(ctx, m, []ref.Law{m.Start}, limit.Effort{Width: q("1e-12"), Progress: func(value exact.Interval) {
		reported = value
		cancel()
	}})
	if value := s.Value(m.Start); !value.Contains(q("0.332413")) || !cmp.Equal(value, reported) || q("1/100").Less(value.Width()) {
		t.Errorf("got %v after the report %v", value, reported)
	}
}

func TestExtremeNumbers(t *testing.T) {
	for _, factor := range []exact.Q{exact.Int(10).Pow(400), exact.Int(10).Pow(50), exact.Int(10).Pow(-400), exact.Zero} {
		m := example(t, "taxi")
		for _, costs := range m.Cost {
			for u := range costs {
				costs[u] = costs[u].Scale(factor)
			}
		}
		s := limit.Solve(context.Background(), m, []ref.Law{m.Start}, limit.Effort{Work: 2000})
		if value := s.Value(m.Start); !value.Overlaps(exact.Interval{Lo: q("14.1287972"), Hi: q("14.1287973")}.Scale(factor)) {
			t.Errorf("costs times %v: got %v", factor.Float(), value)
		}
		if regret := s.ClosedLoopRegret(m, m.Start, s.ClosedLoop(m, m.Start, exact.Zero)); regret.Hi.Less(regret.Lo) {
			t.Errorf("costs times %v: the regret is %v", factor.Float(), regret)
		}
	}
}

func TestLargeModelsAreRefused(t *testing.T) {
	long, wide := example(t, "taxi"), generators.Model(9, 2, generators.Constant).Example(1)
	if err := limit.CheckSize(wide); err != nil {
		t.Errorf("an MDP is refused: %v", err)
	}
	wideAndLong := generators.Model(9, 2, generators.Constant).Example(1)
	wideAndLong.Horizon = 365
	long.Horizon, wide.Cost[0][0] = 1_000_000, ref.Fraction(0).Pow(2)
	for expected, m := range map[string]*ref.Model{"100000 steps": long, "at most 8": wide, "at most 256": wideAndLong} {
		if err := limit.CheckSize(m); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
	if value := solve(wide, "1", 0).Value(wide.Start); value.Hi.Less(value.Lo) {
		t.Errorf("got %v", value)
	}
}

// A flow that rests exactly on a threshold pays the cost of the upper side.
func TestThresholdsBelongToTheUpperSide(t *testing.T) {
	for _, threshold := range []exact.Q{exact.Frac(1, 3), exact.One} {
		m := parse(t, `{states: [a, b], actions: [u, v], discount: 9/10, start: {a: 1}, cost: {a: {u: 0, v: 1}, b: {u: 0, v: 1}},
transition: {a: {any: {a: 1}}, b: {any: {b: 1}}}}`)
		m.Start = ref.Law{threshold, exact.One.Sub(threshold)}
		for _, above := range []exact.Q{exact.One, exact.One.Neg()} {
			m.Cost[0][0] = ref.If(ref.Fraction(0).Sub(ref.Const(threshold)), ref.Const(above), ref.Const(exact.Zero))
			expected := above.Mul(threshold).Mul(exact.Int(10))
			if value := solve(m, "1e-9", 5000).Value(m.Start); !value.Contains(expected) || q("1e-9").Less(value.Width()) {
				t.Errorf("threshold %v, cost %v: got %v, expected %v", threshold, above, value, expected)
			}
		}
	}
}

// Moving any mass at all escapes the cost, so V is an infimum that no plan attains.
func TestThresholdsCanBeLeft(t *testing.T) {
	m := parse(t, `{states: [a, b], actions: [u, v], discount: 9/10, start: {a: 1/3, b: 2/3},
cost: {a: {u: "if(mu(a) >= 1/3, 1, 0)", v: 2}, b: {any: 0}}, transition: {a: {u: {a: 1}, v: {b: 1}}, b: {any: {b: 1}}}}`)
	if value := solve(m, "1e-6", 5000).Value(m.Start); !value.Contains(q("1/3")) || q("1e-6").Less(value.Width()) {
		t.Errorf("got %v, expected 1/3", value)
	}
}

func TestRegretAgainstEnumeration(t *testing.T) {
	zeros := 0
	for seed := range 80 * depth {
		m := anyModel(2, 2, 2).Example(seed)
		s, rules := solve(m, "1e-4", 5000), listRules(m, 3)
		for _, rule := range append(listRules(m, 1), s.Rule(0, m.Start)) {
			// The grid bounds V from above, and so the regret from below.
			cost, next := m.At(m.Start).Step(m.Start, rule)
			after := *m
			after.Horizon = 1
			quality := exact.Point(cost).Add(limit.Solve(context.Background(), &after, []ref.Law{next}, limit.Effort{Width: q("1e-4"), Work: 1000}).Value(next).Scale(m.Discount))
			regret := s.Regret(0, m.Start, rule)
			if regret.Lo.Sign() < 0 || regret.Hi.Less(quality.Lo.Sub(findLeastCost(m, 0, m.Start, rules))) || !regret.Overlaps(quality.Sub(s.Value(m.Start))) {
				t.Fatalf("seed %d: the regret of %v is not in %v", seed, rule, regret)
			}
			if regret.IsZero() && len(m.Actions) > 1 {
				zeros++
			}
		}
	}
	if zeros < 20 {
		t.Errorf("only %d regrets were proven 0", zeros)
	}
}

func TestClosedLoopRegretCoversEveryStep(t *testing.T) {
	for seed := range 24 * depth {
		learned := anyModel(2, 2, 0, 0, 5).Example(seed)
		trueModel := generators.Model(len(learned.States), len(learned.Actions), generators.Kinked).Example(seed + 1000)
		trueModel.Discount, trueModel.Horizon = learned.Discount, learned.Horizon
		s := solve(learned, "1e-2", 3000)
		for _, plan := range []ref.Plan{s.ClosedLoop(trueModel, trueModel.Start, q("1e-2")), planFor(trueModel, seed)} {
			sup, mu := s.ClosedLoopRegret(trueModel, trueModel.Start, plan), trueModel.Start
			for step := range 12 {
				if regret := s.Regret(step, mu, plan.At(step)); sup.Hi.Add(q("1e-20")).Less(regret.Lo) || sup.Hi.Less(sup.Lo) {
					t.Fatalf("seed %d: step %d regrets %v, above %v", seed, step, regret, sup)
				}
				mu = shortened(trueModel.Flow(mu, plan.At(step)))
			}
		}
	}
}

// The regret is positive only once the true flow has crept past μ(b) = 0.49.
func TestClosedLoopRegretSeesTheTail(t *testing.T) {
	const common = "{states: [a, b], actions: [u, v], discount: 1/2, start: {a: 1}, "
	trueModel := parse(t, common+"cost: {a: {any: 0}, b: {any: 0}}, transition: {a: {any: {b: 1/21, a: rest}}, b: {any: {a: 1/21, b: rest}}}}")
	learned := parse(t, common+"cost: {a: {u: mu(b), v: 0.49}, b: {u: mu(b), v: 0.49}}, transition: {a: {any: {a: 1}}, b: {any: {a: 1}}}}")
	got := solve(learned, "1e-6", 0).ClosedLoopRegret(trueModel, trueModel.Start, ref.Stationary(ref.Pure(2, []int{0, 0})))
	if !got.Contains(q("1/100")) || q("1e-5").Less(got.Width()) {
		t.Errorf("got %v, expected 1/100", got)
	}
}

// The learned model pays to reach a threshold that the true flow never reaches.
func TestAimingAtAThreshold(t *testing.T) {
	for _, stay := range []string{"0", "1/3"} {
		const common = "{states: [x, y], actions: [a, b], discount: 9/10, start: {x: 1/5, y: 4/5}, "
		trueModel := parse(t, common+"params: {s: "+stay+`}, cost: {x: {any: 0}, y: {any: 0}},
transition: {x: {any: {y: (1 - s)/2, x: rest}}, y: {any: {x: (1 - s)/2, y: rest}}}}`)
		learned := *trueModel
		jump := func(above, below string) *ref.Func {
			return ref.If(ref.Fraction(1).Sub(ref.Const(q("0.51"))), ref.Const(q(above)), ref.Const(q(below)))
		}
		costs, rows := []*ref.Func{jump("16", "16"), jump("-1", "1")}, [][]*ref.Func{{jump("0.49", "0.49"), jump("0.51", "0.51")}, {jump("0.49", "0.5"), jump("0.51", "0.5")}}
		learned.Cost, learned.Kernel = slices.Repeat([][]*ref.Func{costs}, 2), slices.Repeat([][][]*ref.Func{rows}, 2)
		s, half := solve(&learned, "1e-9", 2000), ref.Uniform(2)
		if value := s.Value(half); !value.Hi.Equal(exact.Int(7)) || q("1e-9").Less(value.Width()) {
			t.Errorf("V is in %v, expected 7", value)
		}
		plan := s.ClosedLoop(trueModel, trueModel.Start, q("1e-9"))
		if diff := cmp.Diff([]ref.Rule{ref.Pure(2, []int{0, 0})}, plan.Cycle); diff != "" {
			t.Error(diff)
		}
		if regret := s.ClosedLoopRegret(trueModel, trueModel.Start, plan); q("1e-8").Less(regret.Hi) {
			t.Errorf("staying with chance %s: the regret is %v", stay, regret)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, c := range [][2]string{{"taxi", "1e-6"}, {"sis", "1e-4"}, {"cyber", "1e-3"}, {"cyber", "1e-5"}} {
		m := example(b, c[0])
		b.Run(c[0]+"/"+c[1], func(b *testing.B) {
			for b.Loop() {
				if value := solve(m, c[1], 0).Value(m.Start); q(c[1]).Less(value.Width()) {
					b.Fatal(value)
				}
			}
		})
	}
}

// BenchmarkGenerated reports the share of small models that reach a width relative to the range of values.
func BenchmarkGenerated(b *testing.B) {
	for states, relative := range []string{2: "1e-4", 3: "1e-2"} {
		if relative == "" {
			continue
		}
		var models []*ref.Model
		var widths []exact.Q
		for seed := range 400 {
			m := generators.Model(states, 2+seed%2, generators.Shape(1+seed/2%4)).Example(seed + 1_000_000)
			least, most := simplex.CostRange(m, simplex.Quick)
			models, widths = append(models, m), append(widths, most.Hi.Sub(least.Lo).Div(exact.One.Sub(m.Discount)).Mul(q(relative)))
		}
		b.Run(strconv.Itoa(states)+"-states/"+relative, func(b *testing.B) {
			reached, runs := 0, 0
			for ; b.Loop(); runs++ {
				m, width := models[runs%len(models)], widths[runs%len(models)]
				if limit.Solve(b.Context(), m, []ref.Law{m.Start}, limit.Effort{Width: width, Work: 20_000, Jobs: 1}).Value(m.Start).Width().AtMost(width) {
					reached++
				}
			}
			b.ReportMetric(float64(reached)/float64(runs), "reached")
		})
	}
}
