package meanfield

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/candidate"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/team"
)

// The float estimates and the exact measurements share no code, so each is a twin of the other.
func TestEstimatesAgreeWithMeasurements(t *testing.T) {
	for _, q := range inequality.ListNames() {
		if q.Measure == nil { // a shorthand
			continue
		}
		text := "over: {states: 1..2, N: 1..4}\nclaim: " + q.Name + " <= eps"
		if q.Needs.Any(inequality.NeedsHorizon) {
			text = "over: {states: 1..3, N: 1..4, horizon: 1..4}\nclaim: " + q.Name + " <= 1"
		}
		trial, agreed, positive := parseTrial(t, text), 0, 0
		r := rand.New(rand.NewPCG(1, 2))
		sc := newScorer(trial, r)
		const cases = 30
		for range cases {
			s := candidate.New(r, trial.Space, &trial.Sizes, 0)
			s.Discount = min(s.Discount, 0.75)
			sc.reset(s)
			estimated := sc.estimateQuantity(q.Name)
			value, err := sc.construct(inequality.RoughPass).Of(q.Name)
			if slack := 1e-3 * (1 + math.Abs(estimated)); err != nil && math.IsNaN(estimated) || value.Lo.Float()-slack <= estimated && estimated <= value.Hi.Float()+slack {
				agreed++
				if estimated != 0 {
					positive++
				}
			}
		}
		if agreed < cases*4/5 || positive == 0 {
			t.Errorf("%s: the estimate agrees in %d of %d cases, of which %d are not 0", q.Name, agreed, cases, positive)
		}
	}
}

// The decision takes shortcuts for an MDP and for a model that ignores actions. The team's solver takes none.
func TestShortcutsAgreeWithTheTeamSolver(t *testing.T) {
	trial, r := parseTrial(t, "over: {states: 1..3, N: 1..3}\nclaim: loss_open_n + population_gap <= eps"), rand.New(rand.NewPCG(1, 2))
	sc := newScorer(trial, r)
	for range 150 {
		c := candidate.New(r, trial.Space, &trial.Sizes, 0)
		if !c.IsMDP(inequality.True) && !c.IgnoresActions(inequality.True) {
			continue
		}
		sc.reset(c)
		m := sc.construct(inequality.RoughPass)
		width := m.Width.Mul(exact.Frac(1, 1024))
		teamValue := team.Value(m.True, m.HeadCounts(), width)
		for name, expected := range map[string]exact.Interval{
			"loss_open_n":    team.PlanCost(m.True, m.HeadCounts(), *m.Plan, width).Sub(teamValue),
			"population_gap": teamValue.Sub(m.Solution(inequality.True).Value(m.True.Start)).Abs(),
		} {
			if got, err := m.Of(name); err != nil || !got.Overlaps(expected) {
				t.Fatalf("%s is %v (%v), expected %v", name, got, err, expected)
			}
		}
	}
}

// Teams of two states and more than eight agents are estimated from binomial laws.
func TestLargeTeamEstimatesAgreeWithMeasurements(t *testing.T) {
	trial, r := parseTrial(t, "over: {states: 2, N: 40, horizon: 3}\nclaim: drift_n <= 1"), rand.New(rand.NewPCG(1, 2))
	sc := newScorer(trial, r)
	for range 10 {
		sc.reset(candidate.New(r, trial.Space, &trial.Sizes, 0))
		measured, err := sc.construct(inequality.ClosePass).Of("drift_n")
		if estimated := sc.estimateQuantity("drift_n"); err != nil || math.Abs(estimated-measured.Mid().Float()) > 1e-6 {
			t.Errorf("drift_n is estimated as %v, and measured as %v (%v)", estimated, measured, err)
		}
	}
}

func parseTrial(t *testing.T, text string) *Trial {
	b, err := inequality.Read(yamlfile.MustParse("bound.yaml", []byte(text)), nil)
	if err != nil {
		t.Fatal(err)
	}
	return NewTrial(b)
}
