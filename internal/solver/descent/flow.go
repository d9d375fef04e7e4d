package descent

import (
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/solver/floatmodel"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// Stepper takes one step of a model in floats. It is not safe for concurrent use.
type Stepper struct {
	// Work counts the steps taken, in units of roughly a nanosecond.
	Work int

	evaluator             *indexed.Evaluator[float64]
	actionCount, stepWork int
	joint, costs          []float64 // of the last point
	rows                  *indexed.Rows[float64]
	isUsed                func(x, u int) bool
}

// NewStepper returns a stepper of the model.
func NewStepper(m *indexed.Model) *Stepper {
	const nodeWork, transitionWork = 12, 4
	s := &Stepper{evaluator: indexed.NewEvaluator(m, floatmodel.Floats{}), actionCount: len(m.Actions), joint: make([]float64, len(m.Cost))}
	s.stepWork = nodeWork*(m.Graph.Size()+len(m.Cost)) + transitionWork*m.TransitionCount()
	s.isUsed = func(x, u int) bool { return s.joint[x*s.actionCount+u] > 0 }
	return s
}

// ToJoint sets joint(x,u) = μ(x)·rule(x,u).
func ToJoint(joint, mu, rule []float64) []float64 {
	actionCount := len(rule) / len(mu)
	for pair, probability := range rule {
		joint[pair] = mu[pair/actionCount] * probability
	}
	return joint
}

// evaluate sets the joint distribution, the costs and the rows.
func (s *Stepper) evaluate(t int, mu, rule []float64) (err error) {
	s.Work += s.stepWork
	at := indexed.Point[float64]{Time: t, Mu: mu, Joint: ToJoint(s.joint, mu, rule), Used: s.isUsed}
	s.costs, err = s.evaluator.Costs(at)
	if err == nil {
		s.rows, err = s.evaluator.Rows(at)
	}
	return err
}

// Step returns the cost k(μ,γ) at time t, and sets next to F(μ,γ). The rule is by x·actions + u.
func (s *Stepper) Step(t int, mu, rule, next []float64) (float64, error) {
	if err := s.evaluate(t, mu, rule); err != nil {
		return 0, err
	}
	clear(next)
	for pair, mass := range s.joint {
		states, probabilities := s.rows.Row(pair)
		for i, y := range states {
			next[y] += float64(mass * max(probabilities[i], 0))
		}
	}
	floats.Normalise(next) // rounding in the total mass would grow through rows that depend on μ
	return floats.Dot(s.joint, s.costs), nil
}

// TerminalCost returns the mean terminal cost.
func (s *Stepper) TerminalCost(mu []float64) (cost float64, err error) {
	s.costs, err = s.evaluator.Terminal(indexed.Point[float64]{Mu: mu, Used: func(x, _ int) bool { return mu[x] > 0 }})
	return floats.Dot(s.costs, mu), err
}
