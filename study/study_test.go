package study_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/internal/labelled"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/exact/exactcmp"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/team"
	"github.com/mfcheck/mfcheck/study"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// machines can be kept, and wear out at the given rate, or be repaired.
func machines(wear, more string) *ref.Model {
	return must(modelfile.Parse("machines", []byte(`
states: [good, bad]
actions: [keep, repair]
discount: 1/2
start: {good: 1/2, bad: 1/2}
cost:
  good: {keep: 0, repair: 1}
  bad: {keep: 1, repair: 1.6}
transition:
  good:
    keep: {bad: `+wear+`, good: rest}
    repair: {good: 1}
  bad:
    keep: {bad: 1}
    repair: {good: 1}
`+more)))
}

func TestExamplesHaveTheExpectedValues(t *testing.T) {
	var byModel map[string]struct {
		Constants  map[string]exact.Q
		Team       map[int]exact.Q
		LimitAbout *exact.Q `json:"limit_about"`
	}
	if err := json.Unmarshal(must(os.ReadFile("../examples/models/expected.json")), &byModel); err != nil || len(byModel) != 3 {
		t.Fatal(err)
	}
	for name, expected := range byModel {
		m := must(examples.Model(name))
		for agents, value := range expected.Team {
			actual := must(study.Solve(t.Context(), m, agents, study.Options{Exact: true}))
			c, w := actual.Constants, expected.Constants
			if diff := cmp.Diff([]exact.Interval{exact.Point(value), exact.Point(w["delta"]), exact.Point(w["Kf"]), exact.Point(w["Kc"]), exact.Point(w["span"])},
				[]exact.Interval{actual.Value, c.Delta, *c.Kf, *c.Kc, c.Span}); diff != "" || !actual.Reached {
				t.Errorf("%s with %d agents:\n%s", name, agents, diff)
			}
		}
		if expected.LimitAbout != nil {
			if actual := must(study.Solve(t.Context(), m, 0, study.Options{})); !actual.Reached || !actual.Value.Widen(exact.MustParse("1e-5")).Contains(*expected.LimitAbout) {
				t.Errorf("%s has the value %v, not about %v", name, actual.Value, expected.LimitAbout.Float())
			}
		}
	}
}

// In the paper's section 5, N taxis that run the limit's policy in closed loop pay about 7/N more than V.
func TestTaxiStudy(t *testing.T) {
	taxi := must(examples.Model("taxi"))
	sweep := must(study.LossSweep(t.Context(), taxi, taxi, []int{2, 10, 100}, study.Options{}))
	for i, expected := range [][2]float64{{3.385, 0.002}, {0.695, 0.001}, {0.074, 0.0005}} {
		if l := sweep[i]; !l.Reached || math.Abs(l.Closed.Excess.Mid().Float()-expected[0]) > expected[1] || l.Closed.Bound.Lo.Less(l.Closed.Loss.Hi) {
			t.Errorf("%d taxis pay %v more than V, not %v, and lose %v of at most %v", l.Agents, l.Closed.Excess, expected[0], l.Closed.Loss, l.Closed.Bound)
		}
	}
}

// With a wear of 9/10 a repair does not pay, and bad machines are kept: 2 from
// bad and, in truth, 2/11 from good. With the true wear of 1/10 it pays, and the
// values are 16/105 and 176/105. L = 1.6/(1 − ½) and D = L·8/10.
func TestLossOnPaper(t *testing.T) {
	for _, reward := range []bool{false, true} {
		trueModel := machines("1/10", "")
		trueModel.Reward = reward
		l := must(study.Loss(t.Context(), trueModel, machines("9/10", ""), 0, study.Options{}))
		point := func(text string) exact.Interval { return exact.Point(exact.MustParse(text)) }
		value := point("32/35")
		if reward {
			value = value.Neg()
		}
		expected := []exact.Interval{value, point("12/11"), point("68/385"), point("68/385"), {}, {}, point("5.12"), point("10.24")}
		actual := []exact.Interval{l.LimitValue, l.Open.Cost, l.Open.Loss, l.Closed.Loss, *l.Open.Eps, *l.Closed.Eps, *l.Open.Bound, *l.Closed.Bound}
		if diff := cmp.Diff(expected, actual); diff != "" || reward != (l.Open.Reward != nil) {
			t.Error(diff, l.Open.Reward)
		}
	}
}

// The rules that Loss reports, run by agents who are told apart, cost what it says.
func TestTeamLossesAgreeWithBruteForce(t *testing.T) {
	taxi := must(examples.Model("taxi"))
	for seed := range 8 {
		trueModel, learned := generators.Model(2, 2, generators.Kinked).Example(seed), *taxi
		trueModel.States, trueModel.Actions, trueModel.Discount, trueModel.Horizon = taxi.States, taxi.Actions, taxi.Discount, 2+seed%3
		learned.Horizon = trueModel.Horizon
		l := must(study.Loss(t.Context(), trueModel, &learned, 3, study.Options{Work: 20_000}))
		brute := labelled.New(trueModel, 3)
		start := slices.IndexFunc(brute.States, func(tuple []int) bool { return slices.Equal(brute.Counts(tuple), l.HeadCounts) })
		for i, e := range []study.Execution{l.Open, l.Closed} {
			cost := brute.Cost(func(time int, tuple []int) (actions []ref.Law) {
				rules := []ref.Rule{l.OpenPlan.At(time), l.Feedback.At(time)[team.Lattice(l.HeadCounts).Rank(brute.Counts(tuple))]}
				for _, x := range tuple {
					actions = append(actions, rules[i][x])
				}
				return actions
			}, 0, 0)[start]
			if loss := cost.Sub(brute.Optimum()[start]); !e.Cost.Contains(cost) || !e.Loss.Contains(loss) || e.Bound != nil && e.Bound.Hi.Less(loss) {
				t.Errorf("seed %d, loop %d: cost %v, loss %v and bound %v; expected %v and %v", seed, i, e.Cost, e.Loss, e.Bound, cost.Float(), loss.Float())
			}
		}
	}
}

func TestABoundNamesTheHypothesisThatFails(t *testing.T) {
	undiscounted := machines("1/10", "horizon: 2")
	undiscounted.Discount = exact.One
	steep, jumping := machines("mu(bad)", "horizon: 2"), machines("1/10", "horizon: 2")
	jumping.Cost[0][0] = ref.If(ref.Fraction(0).Sub(ref.Const(exact.Half)), ref.Const(exact.One), ref.Const(exact.Zero))
	for unmet, m := range map[string]*ref.Model{
		"terminal cost": machines("1/10", "horizon: 2\nterminal: {good: 0, bad: 5}"), "beta < 1": undiscounted, "beta*K < 1": steep, "Kc is not proven finite": jumping,
	} {
		l := must(study.Loss(t.Context(), m, m, 2, study.Options{Work: 20_000}))
		if l.Open.Bound != nil || l.Closed.Bound != nil || !strings.Contains(l.Open.Bounds[0].Unmet, unmet) {
			t.Errorf("expected no bound because of %q, actual %+v", unmet, l.Open.Bounds)
		}
	}
}

func TestStoppedWorkStillEncloses(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	taxi := must(examples.Model("taxi"))
	for agents, value := range map[int]string{0: "14.1288", 8: "14.93304"} {
		o, l := must(study.Solve(ctx, taxi, agents, study.Options{})), must(study.Loss(ctx, taxi, taxi, agents, study.Options{}))
		if o.Reached || l.Reached || !o.Value.Contains(exact.MustParse(value)) || !l.LimitValue.Contains(exact.MustParse("14.1288")) {
			t.Errorf("%d agents: %+v, %+v", agents, o, l)
		}
	}
}

func TestSweepsAreRefusedBeforeAnyWork(t *testing.T) {
	taxi := must(examples.Model("taxi"))
	options := study.Options{Progress: func(task string, _, _ int) { t.Error("began", task) }}
	_, ofOptima := study.Sweep(t.Context(), taxi, []int{2, 1e9}, options)
	_, ofLosses := study.LossSweep(t.Context(), taxi, taxi, []int{2, 1e9}, options)
	for _, err := range []error{ofOptima, ofLosses} {
		if _, ok := errors.AsType[*team.TooLarge](err); !ok {
			t.Error(err)
		}
	}
}

func TestExportsKeepNamesAndEnclosures(t *testing.T) {
	m := machines("mu(bad)/3", "")
	m.States = []string{`=1+1,"a"`, "<b>\nc"}
	o := must(study.Solve(t.Context(), m, 9, study.Options{}))
	table := o.Values(must(study.Grid(2, 0, 9, 0)))
	records := must(csv.NewReader(strings.NewReader(string(table.CSV()))).ReadAll())
	if diff := cmp.Diff([]string{`mu(=1+1,"a")`, "mu(<b>\nc)", "value_lo", "value_hi"}, records[0]); diff != "" {
		t.Error(diff)
	}
	path := filepath.Join(t.TempDir(), "values.JSON")
	var file struct{ Rows [][3]json.RawMessage }
	if err := errors.Join(table.Save(path), json.Unmarshal(must(os.ReadFile(path)), &file)); err != nil {
		t.Fatal(err)
	}
	for rank, expected := range team.Exact(m, 9).Values {
		var inJSON exact.Interval
		inCSV := exact.Interval{Lo: exact.MustParse(records[1+rank][2]), Hi: exact.MustParse(records[1+rank][3])}
		if json.Unmarshal(file.Rows[rank][2], &inJSON) != nil || !inJSON.Contains(expected.Lo) || !inCSV.Contains(inJSON.Lo) || !inCSV.Contains(inJSON.Hi) {
			t.Errorf("row %d has %v and %v for %v", rank, inCSV, inJSON, expected)
		}
	}
}

func TestDefaultWidthFollowsTheScaleOfTheCosts(t *testing.T) {
	for scale, expected := range map[string]string{"1": "1e-9", "0": "1e-9", "1e6": "1e-4", "1e-6": "1e-14"} {
		m := machines("1/10", "")
		for _, costs := range m.Cost {
			costs[0], costs[1] = costs[0].Scale(exact.MustParse(scale)), costs[1].Scale(exact.MustParse(scale))
		}
		if actual := study.DefaultWidth(m, 50); !actual.Equal(exact.MustParse(expected)) || !must(study.Solve(t.Context(), m, 50, study.Options{})).Reached {
			t.Errorf("at the scale %s the width is %v, or is not reached", scale, actual)
		}
	}
}

func TestAnAffineModelOfThirtyStatesHasItsConstants(t *testing.T) {
	const states = 30
	ring := &ref.Model{Actions: []string{"go"}, Discount: exact.Half, Start: ref.Dirac(states, 0)}
	for x := range states {
		row := rewrite.Consts(make([]exact.Q, states))
		row[(x+1)%states] = ref.Fraction(x).Scale(exact.Frac(1, 3))
		row[x] = rewrite.Complement(row, x)
		ring.States, ring.Kernel = append(ring.States, strconv.Itoa(x)), append(ring.Kernel, [][]*ref.Func{row})
		ring.Cost = append(ring.Cost, []*ref.Func{ref.Fraction(x).Scale(exact.Int(x))})
	}
	maximum := exact.Point(exact.Int(states - 1))
	expected := &study.Constants{Delta: exact.Point(exact.One), Kf: new(exact.Point(exact.Frac(1, 3))), Kc: &maximum, Span: maximum}
	if diff := cmp.Diff(expected, must(study.Solve(t.Context(), ring, 1, study.Options{})).Constants, exactcmp.Exact()); diff != "" {
		t.Error(diff)
	}
}
