package meanfield

import (
	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/candidate"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/team"
)

var tooLarge = check.Attempt{Outcome: check.Outcome{Status: check.StatusUndecided, Note: "the team is too large for a search to decide"}}

// decideCandidate turns a candidate into an exact case, and decides that.
func (s *searcher) decideCandidate(c *candidate.Candidate, pass inequality.Pass) check.Attempt {
	if !s.canDecide(c) {
		return tooLarge
	}
	s.reset(c)
	attempt := s.decide(s.construct(pass), c.ListFeatures()...)
	attempt.Searched, attempt.Coverage = s.scoreCount, attempt.Coverage.Join(s.coverage)
	return attempt
}

// construct turns the estimator's candidate into an exact case, ready to be measured.
func (s *scorer) construct(pass inequality.Pass) *inequality.Measurement {
	m, rule := s.Measure(s.estimator.ToCase(), pass), ref.Rule(s.estimator.ToLaws(candidate.Rule))
	if s.Needs.Any(inequality.NeedsPlan) {
		m.Plan = new(ref.Stationary(rule))
	}
	s.choosePlans(m, rule, s.estimator.TakesRule)
	return m
}

// choosePlans gives each loop of the case the learned model's optimal plan, or the given rule where the loop takes that.
func (t *Trial) choosePlans(m *inequality.Measurement, rule ref.Rule, takesRule func(loop inequality.Needs) bool) {
	isOptimal := func(loop inequality.Needs) bool { return t.Needs.Any(loop) && !takesRule(loop) }
	if isOptimal(inequality.NeedsOpenLoop) {
		m.Plan = new(m.Solution(inequality.Learned).Plan(m.True.Start))
	}
	if isOptimal(inequality.NeedsClosedLoop) {
		m.Closed = new(m.Solution(inequality.Learned).ClosedLoop(m.True, m.True.Start, m.Width))
	} else if t.Needs.Any(inequality.NeedsClosedLoop) {
		m.Closed = new(ref.Stationary(rule))
	}
	if !t.Needs.Any(inequality.NeedsFeedback) {
		return
	}
	lattice, isGreedy := team.Lattice(m.HeadCounts()), isOptimal(inequality.NeedsFeedback)
	m.Feedback = make(team.Feedback, max(1, m.True.Horizon))
	for time := range m.Feedback {
		for _, counts := range lattice.All() {
			if isGreedy {
				rule = m.Solution(inequality.Learned).Rule(time, lattice.Point(counts))
			}
			m.Feedback[time] = append(m.Feedback[time], rule)
		}
	}
}

// decide decides a case, and reports its features, sizes and scales.
func (t *Trial) decide(m *inequality.Measurement, features ...string) check.Attempt {
	attempt := t.Decide(m)
	if !attempt.Outcome.Decided() {
		return attempt
	}
	for _, feature := range features {
		attempt.Coverage.AddFeature(feature)
	}
	attempt.Coverage.AddValue("beta", m.True.Discount.Float())
	for name, size := range map[string]int{"states": len(m.True.States), "actions": len(m.True.Actions), "N": m.Agents, "horizon": m.True.Horizon} {
		if size > 0 {
			attempt.Coverage.AddValue(name, float64(size))
		}
	}
	for _, name := range []string{"Kf", "Kc", "Kpi"} {
		if !t.Uses(name) {
			continue
		}
		if slope, err := m.Of(name); err == nil {
			attempt.Coverage.AddValue(name, slope.Lo.Mul(exact.Int(100)).Floor().Float()/100)
		}
	}
	return attempt
}
