package limit

import (
	"context"
	"fmt"
	"sync"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/minorant"
)

// Effort says how hard to work. It changes how wide enclosures are, never whether they are true.
type Effort struct {
	Width    exact.Q              // the target width
	Work     int                  // a budget, in units of roughly a microsecond; 0 is DefaultWork
	Jobs     int                  // processors to use; it never changes a result
	Progress func(exact.Interval) // if set, receives the widest enclosure among the starts, from time to time
}

// DefaultWork is about a minute.
const DefaultWork = 60_000_000

// Solution encloses V, the optimal cost over all randomised rules. Its methods
// work at any μ, and refine it there as far as the budget allows. They are safe
// for concurrent use, but what they return can depend on the order of the calls.
type Solution struct {
	lock    sync.Mutex
	model   *ref.Model
	linear  *linear  // set if the model is an MDP
	general *general // set otherwise
}

const maxFirstCells = 100_000

// CheckSize refuses a model that is too large for Solve to enclose V usefully.
func CheckSize(m *ref.Model) error {
	if len(m.Actions) == 1 || asLinear(m) != nil {
		return nil
	}
	err := checkSize(m)
	if _, isMDP := AsMDP(m); isMDP && err != nil {
		return fmt.Errorf("%w; an MDP of any size is solved if its horizon is infinite or at most %d", err, maxExactSteps)
	}
	return err
}

func checkSize(m *ref.Model) error {
	if len(m.States) > minorant.MaxStates {
		return fmt.Errorf("the model has %d states, and the infinite population is solved for at most %d", len(m.States), minorant.MaxStates)
	}
	if m.Horizon > 1 {
		if longest := maxFirstCells / minorant.CountFirstCells(m); m.Horizon > longest {
			return fmt.Errorf("the horizon is %d, and the infinite population of this model is solved for at most %d steps", m.Horizon, longest)
		}
	}
	return nil
}

// Solve encloses V to the effort's width at each start, or as well as the budget
// allows before ctx is cancelled. Past CheckSize it gives only crude enclosures.
func Solve(ctx context.Context, m *ref.Model, starts []ref.Law, effort Effort) *Solution {
	if l := asLinear(m); l != nil {
		l.solve()
		return &Solution{model: m, linear: l}
	}
	return &Solution{model: m, general: newGeneral(ctx, m, starts, effort)}
}

// Value encloses V(μ) at time 0.
func (s *Solution) Value(mu ref.Law) exact.Interval {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.linear != nil {
		return exact.Point(exact.Dot(mu, s.linear.values[0]))
	}
	return s.general.at(0, mu).value
}

// Plan returns a plan from μ whose cost is at most the upper end of Value.
func (s *Solution) Plan(mu ref.Law) ref.Plan {
	if s.linear != nil {
		return s.linear.plan()
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.general.at(0, mu).plan
}

// Rule returns the greedy rule at μ and time t. Ties go to the first action,
// and a state with no mass takes its best one-step action.
func (s *Solution) Rule(t int, mu ref.Law) ref.Rule {
	if s.linear != nil {
		return s.linear.plan().At(t)
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.general.ruleAt(t, mu)
}

// Regret encloses the one-step regret k(μ,γ) + βV(F(μ,γ)) − V(μ) of a rule at time t.
func (s *Solution) Regret(t int, mu ref.Law, rule ref.Rule) exact.Interval {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.regret(t, mu, rule)
}

func (s *Solution) regret(t int, mu ref.Law, rule ref.Rule) exact.Interval {
	if s.model.Horizon > 0 && t >= s.model.Horizon {
		return exact.Interval{}
	}
	if s.linear != nil {
		return exact.Point(exact.Dot(mu, s.linear.computeRegrets(t, rule)))
	}
	g, stage := s.general, s.model.At(mu)
	if g.dominates(t, mu, stage, rule) {
		return exact.Interval{}
	}
	cost, next := stage.Step(mu, rule)
	return exact.Point(cost).Add(g.at(t+1, next).value.Scale(g.Discount)).Sub(g.at(t, mu).value).Max(exact.Interval{})
}
