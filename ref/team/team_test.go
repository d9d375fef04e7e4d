package team_test

import (
	stdcmp "cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/internal/labelled"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/mdp"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/team"
)

var nano = exact.MustParse("1e-9")

type sample struct {
	m        *ref.Model
	agents   int
	plan     ref.Plan
	feedback team.Feedback
}

// samples yields teams with at most the given number of states in X^N.
func samples(maxTuples int) *rapid.Generator[sample] {
	return rapid.Custom(func(t *rapid.T) sample {
		m := generators.ModelUpTo(3, 3, generators.Jumping).Draw(t, "model")
		states, actions, maxAgents := len(m.States), len(m.Actions), 1
		for size := states * max(states, actions, 2); size <= maxTuples; size *= max(states, actions, 2) {
			maxAgents++
		}
		if m.Horizon = rapid.SampledFrom([]int{0, 0, 1, 3, 8}).Draw(t, "horizon"); m.Horizon > 0 {
			m.Terminal = rapid.SliceOfN(generators.Func(states, generators.Kinked), states, states).Draw(t, "terminal")
			m.Discount = rapid.SampledFrom([]exact.Q{m.Discount, exact.One}).Draw(t, "discount")
		}
		agents := generators.Size(maxAgents).Draw(t, "agents")
		size := simplex.Lattice{Parts: states, Total: agents}.Size()
		feedback := rapid.SliceOfN(rapid.SliceOfN(generators.Rule(states, actions), size, size), 1, 3).Draw(t, "feedback")
		return sample{m, agents, generators.Plan(states, actions).Draw(t, "plan"), feedback}
	})
}

func example(t testing.TB, name string) *ref.Model {
	m, err := examples.Model(name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func requireEnclosure(t *testing.T, what string, actual exact.Interval, expected, width exact.Q) {
	t.Helper()
	if !actual.Contains(expected) || width.Less(actual.Width()) {
		t.Fatalf("%s is %v, expected %v to a width of %v", what, actual, expected.Float(), width.Float())
	}
}

func TestOptimumAgreesWithBruteForce(t *testing.T) {
	for seed := range 60 {
		s := samples(16).Example(seed)
		brute := labelled.New(s.m, s.agents)
		expected := brute.Optimum()
		for _, width := range []exact.Q{exact.Zero, exact.MustParse("1e-30"), nano, exact.One} {
			solution, _ := team.Solve(t.Context(), s.m, s.agents, width, nil)
			attained := brute.Cost(brute.AssignByRank(func(t int, counts []int) [][]int { return solution.Split(t, counts) }), 0, 1)
			for i, tuple := range brute.States {
				requireEnclosure(t, "the optimum", solution.At(brute.Counts(tuple)), expected[i], width)
				requireEnclosure(t, "the cost of the splits", solution.At(brute.Counts(tuple)), attained[i], width)
			}
		}
	}
}

// enumerated is the MDP on head counts with every split written out.
func enumerated(m *ref.Model, agents int) (stage ref.Stage) {
	lattice := simplex.Lattice{Parts: len(m.States), Total: agents}
	stage = ref.Stage{Cost: make([][]exact.Q, lattice.Size()), Kernel: make([][]ref.Law, lattice.Size())}
	for _, takers := range (simplex.Lattice{Parts: len(m.States) * len(m.Actions), Total: agents}).All() {
		counts := make([]int, len(m.States))
		for i, n := range takers {
			counts[i/len(m.Actions)] += n
		}
		frozen, rank := m.At(ref.Empirical(counts)), lattice.Rank(counts)
		stage.Cost[rank] = append(stage.Cost[rank], exact.Dot(ref.Empirical(takers), slices.Concat(frozen.Cost...)))
		stage.Kernel[rank] = append(stage.Kernel[rank], team.Draws(lattice, takers, slices.Concat(frozen.Kernel...)))
	}
	return stage
}

func TestNoBestSplitIsRuledOut(t *testing.T) {
	for seed := range 24 {
		size := [][3]int{{2, 2, 11}, {2, 3, 6}, {3, 2, 5}, {4, 2, 3}}[seed%4]
		m := generators.Model(size[0], size[1], generators.Kinked).Example(seed)
		for x := range m.States {
			for u := range m.Actions {
				m.Cost[x][u] = m.Cost[x][u].Scale(exact.Frac(1, 50)).Add(ref.Fraction(0).Sub(ref.Const(exact.Half)).Pow(2))
			}
			if seed%3 == 0 { // floats cannot tell these two actions apart
				m.Cost[x][1] = m.Cost[x][0]
				for y, entry := range m.Kernel[x][0] {
					m.Kernel[x][1][y] = entry.Add(m.Kernel[x][1][y].Sub(entry).Scale(exact.MustParse("1e-17")))
				}
			}
		}
		expected, _ := mdp.Solve(enumerated(m, size[2]), m.Discount)
		for _, width := range []exact.Q{exact.Zero, exact.MustParse("1e-7")} {
			solution, _ := team.Solve(t.Context(), m, size[2], width, nil)
			for rank, value := range solution.Values {
				requireEnclosure(t, "the optimum", value, expected[rank], width)
			}
		}
	}
}

// Where nothing depends on μ, any number of agents pay what one would. These
// sizes are too large for exact arithmetic, and one chain mixes too slowly to iterate.
func TestLargeTeamsOfIndependentAgents(t *testing.T) {
	for seed, size := range [][2]int{{2, 150}, {3, 16}, {2, 131}, {5, 6}} {
		m := generators.Model(size[0], 2, generators.Constant).Example(seed)
		if seed == 2 {
			m.Discount = exact.Frac(99, 100)
			for x := range 2 {
				m.Kernel[x][0][x], m.Kernel[x][0][1-x] = ref.Const(exact.Frac(999, 1000)), ref.Const(exact.Frac(1, 1000))
				m.Kernel[x][1] = m.Kernel[x][0]
			}
		}
		counts, plan := team.NearestCounts(m.Start, size[1]), generators.Plan(size[0], 2).Example(seed)
		plan.Cycle = append(plan.Cycle, generators.Rule(size[0], 2).Example(seed))
		alone, width := labelled.New(m, 1), exact.MustParse("1e-7")
		requireEnclosure(t, "the optimum", team.Value(m, counts, width), exact.Dot(ref.Empirical(counts), alone.Optimum()), width)
		costs := alone.Cost(drawing(alone, sample{plan: plan}.openLoop), len(plan.First), len(plan.Cycle))
		requireEnclosure(t, "open loop", team.PlanCost(m, counts, plan, width), exact.Dot(ref.Empirical(counts), costs), width)
	}
}

func TestExtremeScalesAndDiscounts(t *testing.T) {
	for _, extreme := range [][2]string{{"1e350", "1/2"}, {"1e-350", "1/2"}, {"0", "1/2"}, {"1", "1e-390"}, {"1", "0." + strings.Repeat("9", 20)}, {"1", "0." + strings.Repeat("9", 330)}} {
		for _, name := range []string{"taxi", "sis"} {
			m := example(t, name)
			m.Discount = exact.MustParse(extreme[1])
			for _, costs := range m.Cost {
				for u := range costs {
					costs[u] = costs[u].Scale(exact.MustParse(extreme[0]))
				}
			}
			expected, _ := mdp.Solve(enumerated(m, 6), m.Discount)
			plan := ref.Stationary(ref.Rule{ref.Uniform(2), ref.Uniform(2)})
			for _, width := range []exact.Q{nano, exact.MustParse("1e399")} {
				requireEnclosure(t, "the optimum", team.Value(m, []int{3, 3}, width), expected[3], width)
				requireEnclosure(t, "open loop", team.PlanCost(m, []int{3, 3}, plan, width), team.PlanCost(m, []int{3, 3}, plan, exact.Zero).Lo, width)
			}
		}
	}
}

func TestCostsAgreeWithBruteForce(t *testing.T) {
	for seed := range 40 {
		s := samples(9).Example(seed)
		brute := labelled.New(s.m, s.agents)
		open := brute.Cost(drawing(brute, s.openLoop), len(s.plan.First), len(s.plan.Cycle))
		closed := brute.Cost(drawing(brute, s.closedLoop), len(s.feedback)-1, 1)
		for i, tuple := range brute.States {
			if slices.IsSorted(tuple) {
				requireEnclosure(t, "open loop", team.PlanCost(s.m, brute.Counts(tuple), s.plan, nano), open[i], nano)
				requireEnclosure(t, "closed loop", team.FeedbackCost(s.m, brute.Counts(tuple), s.feedback, nano), closed[i], nano)
			}
		}
	}
}

// drawing has each agent draw its action from a rule.
func drawing(brute labelled.Team, rule func(t int, counts []int) ref.Rule) labelled.Behaviour {
	return func(t int, tuple []int) (actions []ref.Law) {
		for _, x := range tuple {
			actions = append(actions, rule(t, brute.Counts(tuple))[x])
		}
		return actions
	}
}

func (s sample) openLoop(t int, _ []int) ref.Rule { return s.plan.At(t) }

func (s sample) closedLoop(t int, counts []int) ref.Rule {
	return s.feedback[min(t, len(s.feedback)-1)][team.Lattice(counts).Rank(counts)]
}

// These sizes are past those at which the costs are exact anyway.
func TestFloatCostsEncloseExactOnes(t *testing.T) {
	for seed := range 40 {
		s := samples(130).Example(seed)
		counts := team.NearestCounts(s.m.Start, s.agents)
		s.plan.First = slices.Repeat(s.plan.First, 4)
		open, closed := team.PlanCost(s.m, counts, s.plan, exact.Zero), team.FeedbackCost(s.m, counts, s.feedback, exact.Zero)
		for _, width := range []exact.Q{nano, exact.Half} {
			requireEnclosure(t, "open loop", team.PlanCost(s.m, counts, s.plan, width), open.Lo, width)
			requireEnclosure(t, "closed loop", team.FeedbackCost(s.m, counts, s.feedback, width), closed.Lo, width)
		}
	}
}

func TestStepAndVisitsAgreeWithBruteForce(t *testing.T) {
	for seed := range 60 {
		s := samples(9).Example(seed)
		brute := labelled.New(s.m, s.agents)
		all := brute.States
		counts := brute.Counts(all[seed%len(all)])
		lattice := team.Lattice(counts)
		flow := func(steps int, rule func(int, []int) ref.Rule) (laws [][]exact.Q) {
			law := ref.Dirac(len(all), seed%len(all))
			for t := range steps {
				laws = append(laws, make([]exact.Q, lattice.Size()))
				for i, tuple := range all {
					rank := lattice.Rank(brute.Counts(tuple))
					laws[t][rank] = laws[t][rank].Add(law[i])
				}
				law = brute.Flow(law, t, drawing(brute, rule))
			}
			return laws
		}
		if diff := cmp.Diff(flow(2, s.openLoop)[1], team.Step(s.m.At(ref.Empirical(counts)), counts, s.plan.At(0))); diff != "" {
			t.Fatalf("seed %d: step:\n%s", seed, diff)
		}
		steps, visited := s.m.Horizon, make([][]bool, len(s.feedback))
		if steps == 0 {
			steps = len(s.feedback) + lattice.Size()
		}
		for time := range visited {
			visited[time] = make([]bool, lattice.Size())
		}
		for time, law := range flow(steps, s.closedLoop) {
			for rank, probability := range law {
				row := visited[min(time, len(visited)-1)]
				row[rank] = row[rank] || !probability.IsZero()
			}
		}
		if diff := cmp.Diff(visited, team.Visits(s.m, counts, s.feedback)); diff != "" {
			t.Fatalf("seed %d: visits:\n%s", seed, diff)
		}
	}
}

func TestMeanFlowAgreesWithBruteForce(t *testing.T) {
	for seed := range 30 {
		s := samples(9).Example(seed)
		brute, solution := labelled.New(s.m, s.agents), team.Exact(s.m, s.agents)
		start := seed % len(brute.States)
		law, flow := ref.Dirac(len(brute.States), start), solution.MeanFlow(t.Context(), brute.Counts(brute.States[start]), 4)
		if expected := min(4, stdcmp.Or(s.m.Horizon, 4)) + 1; len(flow) != expected {
			t.Fatalf("the flow has %d times, not %d", len(flow), expected)
		}
		for time, fractions := range flow {
			for x, fraction := range fractions {
				var mean exact.Q
				for i, tuple := range brute.States {
					mean = mean.Add(law[i].Mul(exact.Frac(brute.Counts(tuple)[x], s.agents)))
				}
				requireEnclosure(t, "a mean fraction", fraction, mean, nano)
			}
			law = brute.Flow(law, time, brute.AssignByRank(func(t int, counts []int) [][]int { return solution.Split(t, counts) }))
		}
	}
}

func TestExamplesHaveTheExpectedValues(t *testing.T) {
	var expectedByModel map[string]struct{ Team map[int]exact.Q }
	data, err := os.ReadFile("../../examples/models/expected.json")
	if err := errors.Join(err, json.Unmarshal(data, &expectedByModel)); err != nil || len(expectedByModel) != 3 {
		t.Fatal(err)
	}
	for name, values := range expectedByModel {
		m := example(t, name)
		for agents, expected := range values.Team {
			for _, width := range []exact.Q{exact.Zero, nano} {
				requireEnclosure(t, name, team.Value(m, team.NearestCounts(m.Start, agents), width), expected, width)
			}
		}
	}
}

func TestAStoppedSolverStillEncloses(t *testing.T) {
	for _, horizon := range []int{0, 5} {
		m := example(t, "taxi")
		m.Horizon = horizon
		expected := team.Exact(m, 8)
		for stopAt := range 40 {
			ctx, stop := context.WithCancel(t.Context())
			calls := 0
			actual, _ := team.Solve(ctx, m, 8, exact.Zero, func(_, _ int) {
				if calls++; calls > 2*stopAt {
					stop()
				}
			})
			stop()
			for rank, value := range expected.Values {
				requireEnclosure(t, "the value so far", actual.Values[rank], value.Lo, exact.Int(100))
			}
		}
	}
}

func TestRefusalNamesTheLargestTeamThatFits(t *testing.T) {
	for _, name := range []string{"taxi", "cyber"} {
		for _, exactly := range []bool{false, true} {
			m := example(t, name)
			refusal, ok := errors.AsType[*team.TooLarge](team.Fits(m, 1<<62, exactly))
			if !ok || team.Fits(m, refusal.MaxAgents, exactly) != nil || team.Fits(m, refusal.MaxAgents+1, exactly) == nil {
				t.Errorf("%s: %v", name, refusal)
			}
		}
	}
}

// deviation is E‖μᴺ − μ‖, summed over every outcome.
func deviation(mu ref.Law, agents int) (mean exact.Q) {
	for _, counts := range (simplex.Lattice{Parts: len(mu), Total: agents}).All() {
		probability := simplex.Multinomial(counts)
		for x, count := range counts {
			probability = probability.Mul(mu[x].Pow(count))
		}
		mean = mean.Add(probability.Mul(ref.TV(mu, ref.Empirical(counts))))
	}
	return mean
}

func TestMAgreesWithAGrid(t *testing.T) {
	for _, size := range []struct{ states, agents, grid int }{{1, 3, 1}, {2, 1, 60}, {2, 4, 60}, {2, 7, 60}, {2, 42, 43}, {3, 1, 30}, {3, 2, 30}, {3, 3, 40}, {3, 4, 30}, {3, 6, 42}, {4, 2, 20}, {4, 3, 20}} {
		var largest exact.Q
		for _, counts := range (simplex.Lattice{Parts: size.states, Total: size.grid}).All() {
			if slices.IsSorted(counts) {
				largest = largest.Max(deviation(ref.Empirical(counts), size.agents))
			}
		}
		if m := team.M(size.states, size.agents); m.Hi.Less(largest) || largest.Add(exact.Frac(1, 1000)).Less(m.Lo) {
			t.Errorf("M of %+v is %v, and the grid reaches %v", size, m, largest.Float())
		}
	}
}

func TestMIsNarrow(t *testing.T) {
	for states := 2; states <= 6; states++ {
		for _, agents := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 41, 100} {
			m := team.M(states, agents)
			if m.Hi.Less(m.Lo) || nano.Less(m.Width()) || (states == 2 && agents <= 16 || agents == 1) && !m.IsPoint() {
				t.Errorf("M(%d, %d) is %v", states, agents, m)
			}
		}
	}
}
