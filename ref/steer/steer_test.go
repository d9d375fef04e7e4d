package steer_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/linear"
	"github.com/mfcheck/mfcheck/ref/steer"
)

// occupation is the whole problem as one linear program, in the mass of each
// (t,x,u), then the final law, then the mass that is moved from x to y at a price.
func occupation(p steer.Problem, weight *exact.Q) linear.Answer {
	m, states := p.Model, len(p.Target)
	stage, program, columns := m.At(m.Start), linear.Program{B: slices.Concat(m.Start, make(ref.Law, m.Horizon*states), p.Target)}, linear.Matrix{}
	variable := func(cost exact.Q, t, x int, next ref.Law) {
		column := make([]exact.Q, len(program.B))
		column[t*states+x] = exact.One
		for y, chance := range next {
			if column[(t+1)*states+y] = chance; t < m.Horizon {
				column[(t+1)*states+y] = chance.Neg()
			}
		}
		program.Cost, columns = append(program.Cost, cost), append(columns, column)
	}
	for x := range states {
		for t := range m.Horizon {
			for u := range m.Actions {
				variable(m.Discount.Pow(t).Mul(stage.Cost[x][u]), t, x, stage.Kernel[x][u])
			}
		}
		terminal := m.Discount.Pow(m.Horizon).Mul(m.TerminalCost(ref.Dirac(states, x)))
		variable(terminal, m.Horizon, x, ref.Dirac(states, x))
		for y := 0; weight != nil && y < states; y++ {
			variable(terminal.Add(*weight), m.Horizon, x, ref.Dirac(states, y))
		}
	}
	program.A = linear.Transpose(columns)
	return linear.Minimise(program)
}

// drawReachable returns the law at which some plan ends.
func drawReachable(m *ref.Model, seed int) ref.Law {
	mu := m.Start
	for _, rule := range generators.Schedule(m).Example(seed).Cycle {
		mu = m.Flow(mu, rule)
	}
	return mu
}

func TestOptimaAreThoseOfTheOccupationProgram(t *testing.T) {
	unreachable := 0
	for seed := range 120 {
		m := generators.Game(2+seed%2, 2, 3, generators.Constant).Example(seed)
		p, weight := steer.Problem{Model: m, Target: generators.Law(len(m.States)).Example(seed)}, generators.Number().Example(seed).Abs()
		if seed%3 > 0 {
			p.Target = drawReachable(m, seed)
		}
		got, err := p.Penalised(t.Context(), weight, limit.Effort{})
		if diff := cmp.Diff(exact.Point(occupation(p, &weight).Value), got.Optimum); err != nil || diff != "" {
			t.Fatalf("seed %d, penalised: %v %s", seed, err, diff)
		}
		got, err = p.Exactly(t.Context())
		if expected := occupation(p, nil); expected.Status == linear.Infeasible {
			if unreachable++; !errors.Is(err, steer.ErrUnreachable) || got.Optimum.Lo.Sign() <= 0 {
				t.Fatalf("seed %d: the target is unreachable, but got %v, %v", seed, got.Optimum, err)
			}
		} else if diff := cmp.Diff(exact.Point(expected.Value), got.Optimum); err != nil || diff != "" {
			t.Fatalf("seed %d: %v %s", seed, err, diff)
		}
	}
	if unreachable < 10 {
		t.Errorf("only %d targets were unreachable", unreachable)
	}
}

// Gains of 10⁻³⁰ are invisible to the floats, so the exact search has to go on alone.
func TestExactSearchFinishesWhatFloatsCannot(t *testing.T) {
	for seed := range 20 {
		m := generators.Game(3, 2, 3, generators.Constant).Example(seed)
		m.Discount = exact.MustParse("1e-30")
		p := steer.Problem{Model: m, Target: drawReachable(m, seed)}
		got, err := p.Exactly(t.Context())
		if diff := cmp.Diff(exact.Point(occupation(p, nil).Value), got.Optimum); err != nil || diff != "" {
			t.Fatalf("seed %d: %v %s", seed, err, diff)
		}
	}
}

func TestNoPlanBeatsTheEnclosureWhereTheModelDependsOnMu(t *testing.T) {
	for seed := range 12 {
		m := generators.Game(2, 2, 2, generators.Polynomial).Example(seed)
		m.Discount = m.Discount.Max(exact.Half)
		p, weight := steer.Problem{Model: m, Target: generators.Law(2).Example(seed)}, exact.Int(3)
		total := func(plan ref.Plan) (sum exact.Q) {
			mu := m.Start
			for t := range m.Horizon {
				sum, mu = sum.Add(m.Discount.Pow(t).Mul(m.StageCost(mu, plan.At(t)))), m.Flow(mu, plan.At(t))
			}
			return sum.Add(m.Discount.Pow(m.Horizon).Mul(m.TerminalCost(mu))).Add(weight.Mul(ref.TV(mu, p.Target)))
		}
		got, err := p.Penalised(t.Context(), weight, limit.Effort{Width: exact.Frac(1, 100), Work: 20_000})
		if own := total(got.Plan); err != nil || !got.Optimum.Contains(own) || !got.Cost.Add(got.Miss.Scale(weight)).Contains(own) {
			t.Fatalf("seed %d: the plan pays %v, but got %+v, %v", seed, own, got, err)
		}
		for alternative := range 30 {
			if pays := total(generators.Schedule(m).Example(alternative)); pays.Less(got.Optimum.Lo) {
				t.Fatalf("seed %d: a plan pays %v, below %v", seed, pays, got.Optimum)
			}
		}
	}
}

// A push costs 1 and works half of the time, so two pushes move at most 3/4.
func ExampleProblem_Exactly() {
	m, _ := modelfile.Parse("push", []byte(`{states: [here, there], actions: [wait, push], discount: 1, horizon: 2, start: {here: 1},
  cost: {here: {wait: 0, push: 1}, there: {any: 0}},
  transition: {here: {wait: {here: 1}, push: {there: 1/2, here: rest}}, there: {any: {there: 1}}}}`))
	for _, target := range []ref.Law{ref.Empirical([]int{1, 2}), ref.Empirical([]int{1, 9})} {
		result, err := steer.Problem{Model: m, Target: target}.Exactly(context.Background())
		fmt.Println(result.Optimum, result.Final, result.Potential, err)
	}
	// Output:
	// 4/3 [1/3 2/3] [0 2] <nil>
	// 3/20 [1/4 3/4] [0 1] no plan reaches the target
}

func BenchmarkExactly(b *testing.B) {
	for _, size := range [][2]int{{2, 50}, {4, 50}, {10, 5}} {
		b.Run(fmt.Sprintf("states=%d/horizon=%d", size[0], size[1]), func(b *testing.B) {
			m := generators.Model(size[0], 3, generators.Constant).Example(7)
			m.Horizon, m.Discount = size[1], exact.Frac(9, 10)
			p := steer.Problem{Model: m, Target: drawReachable(m, 7)}
			for b.Loop() {
				if _, err := p.Exactly(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
