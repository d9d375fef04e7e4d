package team_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/team"
)

// variableSets are what a generated cost or kernel may read.
var variableSets = [][]indexed.Op{nil, {indexed.OpMu}, {indexed.OpTime, indexed.OpMu}, {indexed.OpNu}, {indexed.OpMu, indexed.OpNu, indexed.OpTime}, {indexed.OpJoint}}

// generateIndexed returns a model with ratios, and thresholds that head counts hit exactly.
func generateIndexed(seed, states, actions, horizon int, irrational bool) *indexed.Model {
	r, g := rand.New(rand.NewPCG(uint64(seed), 7)), indexed.NewGraph()
	number := func() indexed.Node { return g.Constant(exact.Frac(r.IntN(7), 3)) }
	nonNegative := func(variables []indexed.Op) indexed.Node {
		sum := number()
		for _, op := range variables {
			if op == indexed.OpTime && horizon == 0 {
				continue
			}
			term := g.Variable(op, r.IntN(map[indexed.Op]int{indexed.OpTime: 1, indexed.OpMu: states, indexed.OpNu: actions, indexed.OpJoint: states * actions}[op]))
			if r.IntN(3) == 0 {
				term = g.If(g.Binary(indexed.OpSub, term, g.Constant(exact.Frac(1, 3))), indexed.One, indexed.Zero)
			}
			sum = g.Binary(indexed.OpAdd, sum, g.Binary(indexed.OpMul, number(), g.Power(term, 2)))
		}
		if irrational {
			return g.Unary(indexed.OpLog, g.Binary(indexed.OpAdd, indexed.One, sum))
		}
		return sum
	}
	m := &indexed.Model{States: generators.Names("x", states), Actions: generators.Names("u", actions),
		Discount: exact.Frac(3, 4), Start: ref.Uniform(states), Horizon: horizon, Graph: g}
	ofCost, ofKernel := variableSets[seed%len(variableSets)], variableSets[seed/len(variableSets)%len(variableSets)]
	for range states * actions {
		m.Cost = append(m.Cost, g.Binary(indexed.OpSub, nonNegative(ofCost), nonNegative(ofCost)))
		stay := g.Binary(indexed.OpDiv, indexed.One, g.Binary(indexed.OpAdd, indexed.One, nonNegative(ofKernel)))
		m.Kernel = append(m.Kernel, g.Row([]indexed.Transition{
			{Next: g.Constant(exact.Int(r.IntN(states))), Probability: stay},
			{Next: g.Constant(exact.Int(r.IntN(states))), Probability: g.Binary(indexed.OpSub, indexed.One, stay)}}))
	}
	for x := 0; x < states && horizon > 0; x++ {
		m.Terminal = append(m.Terminal, nonNegative(variableSets[1]))
	}
	return m
}

// labelledTeam is brute force on tuples of agents' states and actions.
type labelledTeam struct {
	*indexed.Model
	evaluator          *indexed.Evaluator[exact.Interval]
	states, actionSets [][]int
}

func listTuples(base, length int) (tuples [][]int) {
	if length == 0 {
		return [][]int{nil}
	}
	for _, prefix := range listTuples(base, length-1) {
		for i := range base {
			tuples = append(tuples, append(slices.Clone(prefix), i))
		}
	}
	return tuples
}

func newLabelledTeam(m *indexed.Model, agents int) labelledTeam {
	return labelledTeam{m, indexed.NewEvaluator(m, indexed.Rationals{Precision: 100}), listTuples(len(m.States), agents), listTuples(len(m.Actions), agents)}
}

func (b labelledTeam) countStates(tuple []int) []int {
	counts := make([]int, len(b.States))
	for _, x := range tuple {
		counts[x]++
	}
	return counts
}

// evaluateQ returns the mean cost plus the discounted mean of later, by tuple of next states.
func (b labelledTeam) evaluateQ(t int, states, actions []int, later []exact.Interval) (q exact.Interval) {
	mass := exact.Point(exact.Frac(1, len(states)))
	at := indexed.Point[exact.Interval]{Time: t, Mu: make([]exact.Interval, len(b.States)), Joint: make([]exact.Interval, len(b.Cost))}
	pairs := make([]int, len(states))
	for i, x := range states {
		pairs[i] = x*len(b.Actions) + actions[i]
		at.Mu[x], at.Joint[pairs[i]] = at.Mu[x].Add(mass), at.Joint[pairs[i]].Add(mass)
	}
	if t == b.Horizon && t > 0 {
		terminal, _ := b.evaluator.Terminal(at)
		for _, x := range states {
			q = q.Add(terminal[x].Mul(mass))
		}
		return q
	}
	costs, _ := b.evaluator.Costs(at)
	rows, _ := b.evaluator.Rows(at)
	for _, pair := range pairs {
		q = q.Add(costs[pair].Mul(mass))
	}
	for j, next := range b.states {
		term := later[j].Scale(b.Discount)
		for i, pair := range pairs {
			var probability exact.Interval
			targets, probabilities := rows.Row(pair)
			if k := slices.Index(targets, int32(next[i])); k >= 0 {
				probability = probabilities[k]
			}
			term = term.Mul(probability)
		}
		q = q.Add(term)
	}
	return q.Round(100)
}

// backUp is one step of the optimum or, unless ruleAt is nil, of agents who draw their own actions.
func (b labelledTeam) backUp(t int, later []exact.Interval, ruleAt func(t int, counts []int) ref.Rule) []exact.Interval {
	values := make([]exact.Interval, len(b.states))
	for j, states := range b.states {
		for k, actions := range b.actionSets {
			q := b.evaluateQ(t, states, actions, later)
			if ruleAt != nil {
				for i, x := range states {
					q = q.Scale(ruleAt(t, b.countStates(states))[x][actions[i]])
				}
				values[j] = values[j].Add(q)
			} else if k == 0 {
				values[j] = q
			} else {
				values[j] = values[j].Min(q)
			}
		}
	}
	return values
}

func (b labelledTeam) induct(ruleAt func(t int, counts []int) ref.Rule) (values []exact.Interval) {
	for _, states := range b.states {
		values = append(values, b.evaluateQ(b.Horizon, states, b.actionSets[0], nil))
	}
	for t := b.Horizon - 1; t >= 0; t-- {
		values = b.backUp(t, values, ruleAt)
	}
	return values
}

func requireAgreement(t *testing.T, seed int, name string, actual, expected exact.Interval, width exact.Q, err error) {
	t.Helper()
	if err != nil || !actual.Overlaps(expected) || width.Less(actual.Width()) || exact.MustParse("1e-12").Less(expected.Width()) {
		t.Fatalf("seed %d: %s is %v (error %v), expected %v", seed, name, actual, err, expected)
	}
}

func TestIndexedTeamsAgreeWithBruteForce(t *testing.T) {
	for seed := range 48 {
		size, irrational := [][3]int{{2, 2, 3}, {3, 2, 2}, {2, 3, 2}, {2, 2, 3}, {4, 2, 1}}[seed%5], seed >= 36
		m := generateIndexed(5*seed, size[0], size[1], 2, irrational)
		brute := newLabelledTeam(m, size[2])
		j := seed % len(brute.states)
		start, optima := brute.countStates(brute.states[j]), brute.induct(nil)
		for _, width := range []exact.Q{nano, exact.Zero} {
			solution, err := team.NewIndexed(m, start).Solve(t.Context(), width, nil)
			if irrational && width.IsZero() {
				if !errors.Is(err, team.ErrIrrational) {
					t.Fatalf("seed %d: an exact value of logarithms gives the error %v", seed, err)
				}
				continue
			} else if err != nil {
				t.Fatal(seed, err)
			}
			for i, states := range brute.states {
				requireAgreement(t, seed, "the optimum", solution.At(brute.countStates(states)), optima[i], width, nil)
			}
		}
		s := sample{plan: generators.Plan(size[0], size[1]).Example(seed), feedback: make(team.Feedback, 2)}
		for i := range 2 * team.Lattice(start).Size() {
			s.feedback[i%2] = append(s.feedback[i%2], generators.Rule(size[0], size[1]).Example(seed+i))
		}
		cost, err := team.NewIndexed(m, start).PlanCost(t.Context(), s.plan, nano)
		requireAgreement(t, seed, "open loop", cost, brute.induct(s.openLoop)[j], nano, err)
		cost, err = team.NewIndexed(m, start).FeedbackCost(t.Context(), s.feedback, nano)
		requireAgreement(t, seed, "closed loop", cost, brute.induct(s.closedLoop)[j], nano, err)
	}
}

// The exact optimum of an infinite horizon is the one fixed point of the brute-force backup.
func TestIndexedInfiniteHorizonIsAFixedPoint(t *testing.T) {
	for seed := range 36 {
		m := generateIndexed(seed, 2, 2, 0, false)
		brute := newLabelledTeam(m, 3)
		exactly, err := team.NewIndexed(m, []int{1, 2}).Solve(t.Context(), exact.Zero, nil)
		inFloats, floatErr := team.NewIndexed(m, []int{1, 2}).Solve(t.Context(), nano, nil)
		if err := errors.Join(err, floatErr); err != nil {
			t.Fatal(seed, err)
		}
		var values []exact.Interval
		for _, states := range brute.states {
			values = append(values, exactly.At(brute.countStates(states)))
		}
		for i, expected := range brute.backUp(0, values, nil) {
			requireAgreement(t, seed, "the exact optimum", values[i], expected, exact.Zero, nil)
			requireAgreement(t, seed, "the optimum", inFloats.At(brute.countStates(brute.states[i])), expected, nano, nil)
		}
	}
}

func TestIndexedTablesHaveTheTablesValues(t *testing.T) {
	for seed := range 20 {
		s := samples(130).Example(seed)
		start := team.NearestCounts(s.m.Start, s.agents)
		solution, err := team.NewIndexed(indexed.FromTable(s.m), start).Solve(t.Context(), exact.One, nil)
		if err != nil {
			t.Fatal(seed, err)
		}
		requireEnclosure(t, "the optimum", solution.At(start), team.Exact(s.m, s.agents).At(start).Lo, exact.One)
	}
}

// Adding 300 and subtracting it again loses bits in floats, too few for a second evaluation in rationals.
func TestIndexedEnclosuresCoverTheErrorOfFormulas(t *testing.T) {
	for _, inKernel := range []bool{false, true} {
		m := generateIndexed(7, 2, 2, 2, false)
		g, offset := m.Graph, m.Graph.Binary(indexed.OpAdd, m.Graph.Constant(exact.Int(300)), m.Graph.Variable(indexed.OpMu, 0))
		blur := func(node indexed.Node) indexed.Node {
			return g.Binary(indexed.OpSub, g.Binary(indexed.OpAdd, node, offset), offset)
		}
		for pair, row := range m.Kernel {
			if inKernel {
				row[0].Probability, m.Cost[pair] = blur(row[0].Probability), g.Binary(indexed.OpAdd, m.Cost[pair], g.Constant(exact.Int(50)))
			} else {
				m.Cost[pair] = blur(m.Cost[pair])
			}
		}
		solution, err := team.NewIndexed(m, []int{1, 2}).Solve(t.Context(), nano, nil)
		brute := newLabelledTeam(m, 3)
		for i, expected := range brute.induct(nil) {
			requireAgreement(t, 0, "the optimum", solution.At(brute.countStates(brute.states[i])), expected, nano, err)
		}
	}
}

// newTwoClassModel has a cost that divides by the mass of state 0, which nobody enters or leaves.
func newTwoClassModel() *indexed.Model {
	g := indexed.NewGraph()
	cost := g.Binary(indexed.OpDiv, g.Variable(indexed.OpMu, 1), g.Variable(indexed.OpMu, 0))
	return &indexed.Model{States: []string{"a", "b"}, Actions: []string{"stay"}, Discount: exact.Half, Start: ref.Uniform(2), Graph: g,
		Cost: []indexed.Node{cost, cost}, Kernel: [][]indexed.Transition{{{Next: indexed.Zero, Probability: indexed.One}}, {{Next: indexed.One, Probability: indexed.One}}}}
}

func TestAnUndefinedFormulaIsAnErrorOnlyWhereItIsReached(t *testing.T) {
	for _, width := range []exact.Q{nano, exact.Zero} {
		solution, err := team.NewIndexed(newTwoClassModel(), []int{1, 3}).Solve(t.Context(), width, nil)
		if err != nil || solution.Reachable([]int{0, 4}) {
			t.Fatalf("error %v, or the undefined head count is reachable", err)
		}
		requireEnclosure(t, "the optimum", solution.At([]int{1, 3}), exact.Int(6), width)
	}
	_, err := team.NewIndexed(newTwoClassModel(), []int{0, 4}).Solve(t.Context(), nano, nil)
	if err == nil || !strings.Contains(err.Error(), "state b, action stay, at t = 0 and mu = (0, 1)") {
		t.Errorf("the error is %v", err)
	}
}

func TestACancelledIndexedSolverReturnsNoValue(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	m := generateIndexed(5, 2, 2, 2, false)
	_, solveErr := team.NewIndexed(m, []int{1, 2}).Solve(ctx, nano, nil)
	_, costErr := team.NewIndexed(m, []int{1, 2}).PlanCost(ctx, generators.Plan(2, 2).Example(1), nano)
	if !errors.Is(solveErr, context.Canceled) || !errors.Is(costErr, context.Canceled) {
		t.Errorf("the errors are %v and %v", solveErr, costErr)
	}
}

// A width that floats miss sends the solver to exact arithmetic, which logarithms rule out.
func TestAnIrrationalModelKeepsItsFloatSolution(t *testing.T) {
	m, start := generateIndexed(7, 2, 2, 2, true), []int{1, 2}
	solution, err := team.NewIndexed(m, start).Solve(t.Context(), exact.MustParse("1e-40"), nil)
	if err != nil || nano.Less(solution.At(start).Width()) {
		t.Fatalf("the solution is %+v, with the error %v", solution, err)
	}
	last := solution.MeanFlow(t.Context(), start, 2)[2]
	requireEnclosure(t, "the total mass", last[0].Add(last[1]), exact.One, nano)
}

// Nobody enters state 2, whose cost is undefined. State 1 can be entered only at time 1, or only if every agent takes action 1.
func TestReachableHeadCountsCoverEveryTimeAndSplit(t *testing.T) {
	for _, entry := range []string{"t == 1", "nu[1] == 1"} {
		m, err := modelfile.ParseIndexed("m", []byte(`{states: 3, actions: 2, horizon: 3, discount: 1, start: [1, 0, 0],
  "cost[x, u]": "1 - x + log(1 - mu[2])", "next[x, u]": "if(`+entry+`, u, x)"}`))
		if err != nil {
			t.Fatal(err)
		}
		solution, err := team.NewIndexed(m, []int{2, 0, 0}).Solve(t.Context(), nano, nil)
		if err != nil || !solution.Reachable([]int{0, 2, 0}) || solution.Reachable([]int{1, 0, 1}) {
			t.Fatalf("%s: error %v, or the wrong head counts are reachable", entry, err)
		}
		expected := map[string]int{"t == 1": 2, "nu[1] == 1": 1}[entry]
		requireEnclosure(t, entry, solution.At([]int{2, 0, 0}), exact.Int(expected), nano)
	}
}
