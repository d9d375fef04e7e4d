package generators

import (
	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Game yields a model with a horizon from 1 to maximum, often with terminal costs and no discounting.
func Game(states, actions, maximum int, shape Shape) *rapid.Generator[*ref.Model] {
	return rapid.Custom(func(t *rapid.T) *ref.Model {
		m := Model(states, actions, shape).Draw(t, "model")
		m.Horizon = Size(maximum).Draw(t, "horizon")
		if rapid.Bool().Draw(t, "undiscounted") {
			m.Discount = exact.One
		}
		if rapid.Bool().Draw(t, "terminal costs") {
			m.Terminal = rapid.SliceOfN(Func(states, shape), states, states).Draw(t, "terminal")
		}
		return m
	})
}

// Schedule yields a plan with a rule of its own for each time within the model's horizon.
func Schedule(m *ref.Model) *rapid.Generator[ref.Plan] {
	rules := rapid.SliceOfN(Rule(len(m.States), len(m.Actions)), m.Horizon, m.Horizon)
	return rapid.Map(rules, func(rules []ref.Rule) ref.Plan { return ref.Plan{Cycle: rules} })
}
