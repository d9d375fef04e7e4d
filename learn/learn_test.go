package learn_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/learn"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

var taxi = must(examples.Model("taxi"))

func ExampleFromModel() {
	ctx := context.Background()
	taxi, _ := examples.Model("taxi")
	result, _ := learn.FromModel(ctx, taxi, 16, learn.Options{Basis: learn.Bins(8)})
	errors, _ := result.Compare(ctx, taxi)
	fmt.Println("λ_c:", errors.CostError, "≤", errors.Pairs[0].Cost.Bins)
	fmt.Println("λ_T:", errors.KernelError, "≤", errors.Pairs[0].Kernel.Bins)
	// Output:
	// λ_c: 263/256 ≤ 3/2
	// λ_T: 21/320 ≤ 7/80
}

func ExampleOnline() {
	taxi, _ := examples.Model("taxi")
	simulation := learn.Simulation{Agents: 5, OneAgent: true}
	law, _ := simulation.Law(taxi)
	limit, _ := learn.FromTraining(context.Background(), taxi, law.SeenFrom, learn.Options{Basis: learn.Polynomials(1)})
	online, _ := limit.Online()
	for step := range simulation.Steps(taxi, 200_000) {
		online.Observe(step)
	}
	fmt.Printf("%.1f from the exact limit\n", online.Distance(0, 0, 0))
	// Output: 0.0 from the exact limit
}

// requireTrue requires that the written model has no error.
func requireTrue(t *testing.T, result *learn.Result, trueModel *ref.Model) {
	t.Helper()
	read := must(modelfile.Parse("learned", must(result.File())))
	if c, k := simplex.CostError(trueModel, read, simplex.Quick), simplex.KernelError(trueModel, read, simplex.Quick); !c.IsZero() || !k.IsZero() {
		t.Errorf("the errors are %v and %v", c, k)
	}
}

func TestPolynomialsRecoverTheExamples(t *testing.T) {
	for name, degree := range map[string]int{"taxi": 2, "sis": 1, "cyber": 1} {
		trueModel := must(examples.Model(name))
		for _, lattice := range []int{0, degree + 1} {
			requireTrue(t, must(learn.FromModel(t.Context(), trueModel, lattice, learn.Options{Basis: learn.Polynomials(degree)})), trueModel)
		}
	}
}

func TestTheCoordinatorTrainsOnlyWhereTheStateIsOccupied(t *testing.T) {
	result := must(learn.FromModel(t.Context(), taxi, 2, learn.Options{}))
	// The cost 10(μ − 0.4)² is 1.6, 0.1 and 3.6 at the three points, and 7 more in the calm zone.
	expected := []exact.Q{exact.MustParse("1.85"), exact.MustParse("7.85")}
	if diff := cmp.Diff(expected, []exact.Q{result.Pairs[0].Theta[0][0], result.Pairs[2].Theta[0][0]}); diff != "" {
		t.Error(diff)
	}
}

func TestReportsAgreeWithTheDefinitions(t *testing.T) {
	for seed := range 12 {
		states := 2 + seed%3
		trueModel := generators.Model(states, 1+seed%4/3, generators.Kinked).Example(seed)
		basis, features := learn.Bins(2), fit.Bins(states, 2)
		if seed%2 == 0 {
			basis, features = learn.Polynomials(1), fit.Polynomials(states, 1)
		}
		var lattice fit.Training
		for _, counts := range (simplex.Lattice{Parts: states, Total: 4}).All() {
			lattice.Points = append(lattice.Points, ref.Empirical(counts))
		}
		lattice.Weights = ref.Uniform(len(lattice.Points))
		result := must(learn.FromModel(t.Context(), trueModel, 4, learn.Options{Basis: basis}))
		comparison := must(result.Compare(t.Context(), trueModel))
		read := must(modelfile.Parse("learned", must(result.File())))
		for i, p := range result.Pairs {
			x, u := i/len(trueModel.Actions), i%len(trueModel.Actions)
			law := lattice.Support(x)
			for name, pair := range map[string][2]exact.Interval{
				"λ_min": {p.LambdaMin, fit.LambdaMin(fit.Sigma(features, law))},
				"κ":     {*p.Kappa, *fit.Kappa(states, features, law, simplex.Quick)},
				"L2":    {p.CostL2, fit.L2Error(law, trueModel.Cost[x][u].Sub(read.Cost[x][u]))},
				"λ_c":   {comparison.CostError, simplex.CostError(trueModel, read, simplex.Quick)},
				"λ_T":   {comparison.KernelError, simplex.KernelError(trueModel, read, simplex.Quick)},
			} {
				if !pair[0].Overlaps(pair[1]) {
					t.Errorf("seed %d: %s is %v, and by its definition %v", seed, name, pair[0], pair[1])
				}
			}
			for _, e := range []learn.Errors{comparison.Pairs[i].Cost, comparison.Pairs[i].Kernel} {
				bounds := slices.DeleteFunc([]*exact.Interval{e.AnyTheta, e.Leverage, e.NearLinear, e.Bins, e.Cover}, func(b *exact.Interval) bool { return b == nil })
				if len(bounds) != 4 || slices.ContainsFunc(bounds, func(b *exact.Interval) bool { return b.Hi.Less(e.Uniform.Lo) }) {
					t.Errorf("seed %d: the error %v is not under four bounds: %v", seed, e.Uniform, bounds)
				}
			}
		}
	}
}

func TestBinsStayUnderTheirBounds(t *testing.T) {
	for _, name := range []string{"taxi", "sis", "cyber"} {
		trueModel := must(examples.Model(name))
		for _, resolution := range []int{1, 3} {
			result := must(learn.FromModel(t.Context(), trueModel, 2*resolution, learn.Options{Basis: learn.Bins(resolution)}))
			c := must(result.Compare(t.Context(), trueModel))
			if !c.CostError.Hi.AtMost(c.Pairs[0].Cost.Bins.Lo) || !c.KernelError.Hi.AtMost(c.Pairs[0].Kernel.Bins.Lo) ||
				!c.KernelError.Overlaps(simplex.KernelError(trueModel, result.Model, simplex.Quick)) {
				t.Errorf("%s with %d bins has the errors %v and %v", name, resolution, c.CostError, c.KernelError)
			}
		}
	}
}

func TestTheBestLinearModelIsNearlyFound(t *testing.T) {
	// The best line is within an eighth of the curvature 10, and least squares within a sixth.
	result := must(learn.FromModel(t.Context(), taxi, 0, learn.Options{Basis: learn.Polynomials(1)}))
	if epsilon := must(result.Compare(t.Context(), taxi)).Pairs[0].Cost.Linear; epsilon.Hi.Float() < 1.25 || epsilon.Hi.Float() > 1.27 {
		t.Errorf("ε is %v", epsilon)
	}
}

// This is statistical, with fixed seeds: the margin is over five standard errors.
func TestSimulationsHaveTheExactLaw(t *testing.T) {
	const steps = 100_000
	rules := learn.Exploration{Rules: []ref.Rule{ref.Pure(2, []int{0, 1}), ref.Pure(2, []int{1, 0})}, Weights: ref.Law{exact.Frac(1, 4), exact.Frac(3, 4)}}
	common := rules
	common.Common = true
	for _, s := range []learn.Simulation{{}, {Restart: 3}, {Exploration: learn.Exploration{Common: true}}, {Exploration: rules}, {Exploration: common, Restart: 2}} {
		s.Agents, s.OneAgent = 3, true
		law := must(s.Law(taxi))
		seen := map[string]float64{}
		for step := range s.Steps(taxi, steps) {
			seen[fmt.Sprint(step.State, step.Mu[0].Float())] += 1.0 / steps
		}
		for j, mu := range law.Points {
			for x, fraction := range mu {
				if expected, got := law.Weights[j].Mul(fraction).Float(), seen[fmt.Sprint(x, mu[0].Float())]; math.Abs(expected-got) > 0.009 {
					t.Errorf("%+v: state %d at %v has the probability %.4f, and the frequency %.4f", s, x, mu, expected, got)
				}
			}
		}
	}
}

func TestTheInfinitePopulationFollowsTheFlow(t *testing.T) {
	mu, rule := taxi.Start, learn.Exploration{}.Mixture(2, 2)
	for step := range (learn.Simulation{OneAgent: true}).Steps(taxi, 8) {
		if exact.Frac(1, learn.Grid).Less(ref.TV(mu, step.Mu)) {
			t.Fatalf("the simulation is at %v, and the flow at %v", step.Mu, mu)
		}
		mu = taxi.Flow(step.Mu, rule)
	}
}

func TestOnlineIsTheExactStepInFloats(t *testing.T) {
	// With bins, whitening only divides each step by the mass of its bin.
	simulation := learn.Simulation{Agents: 3, OneAgent: true, Restart: 2}
	law, bins := must(simulation.Law(taxi)), fit.Bins(2, 2)
	online := must(must(learn.FromTraining(t.Context(), taxi, law.SeenFrom, learn.Options{Basis: learn.Bins(2)})).Online())
	sigma := fit.Sigma(bins, law.SeenFrom(0))
	cost, stay, visits := make([]exact.Q, 2), []exact.Q{exact.Half, exact.Half}, exact.Zero
	for step := range simulation.Steps(taxi, 60) {
		if online.Observe(step); step.State == 0 && step.Action == 0 {
			phi := ref.ValuesAt(bins, step.Mu)
			bin := slices.IndexFunc(phi, exact.One.Equal)
			visits = visits.Add(exact.One)
			rate := exact.One.Div(visits.Add(exact.FromFloat(online.Delay(0, 0)))).Div(sigma[bin][bin])
			cost, stay = stepOnline(cost, phi, step.Cost, rate), stepOnline(stay, phi, ref.Dirac(2, step.Next)[0], rate)
		}
	}
	near := cmp.Comparer(func(a, b exact.Q) bool { return math.Abs(a.Sub(b).Float()) < 1e-12 })
	result := must(online.Result(t.Context()))
	if diff := cmp.Diff([][]exact.Q{cost, stay}, result.Pairs[0].Theta[:2], near); diff != "" {
		t.Error(diff)
	}
	must(result.File())
}

func TestLimitsAreRefused(t *testing.T) {
	cyber := must(examples.Model("cyber"))
	for _, basis := range []learn.Basis{learn.Polynomials(17), learn.Polynomials(6), learn.Polynomials(-1), learn.Bins(0), learn.Bins(20), learn.Bins(math.MaxInt)} {
		if _, err := learn.FromModel(t.Context(), cyber, 0, learn.Options{Basis: basis}); err == nil {
			t.Errorf("%v was accepted", basis)
		}
	}
	for _, lattice := range []int{-1, 1000, math.MaxInt} {
		if _, err := learn.FromModel(t.Context(), cyber, lattice, learn.Options{}); err == nil {
			t.Errorf("the lattice %d was accepted", lattice)
		}
	}
	if _, err := (learn.Simulation{Agents: 100}).Law(cyber); err == nil {
		t.Error("a huge chain was accepted")
	}
}

// stepOnline is one exact step of the online learner, (22) to (25): θ + rate·φ·(target − φᵀθ).
func stepOnline(theta, phi []exact.Q, target, rate exact.Q) []exact.Q {
	next, gain := slices.Clone(theta), rate.Mul(target.Sub(exact.Dot(phi, theta)))
	for i := range next {
		next[i] = next[i].Add(gain.Mul(phi[i]))
	}
	return next
}
