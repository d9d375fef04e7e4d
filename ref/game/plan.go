package game

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// Plan gives the rule of each time. A ref.Plan is one, and Weights is another.
type Plan interface{ At(t int) ref.Rule }

// Weights is a compact Plan. The probability of an action is its weight over the
// exact sum of its state's weights. Weights must be finite and not negative, and each sum positive.
type Weights struct {
	ActionCount int
	// Rules is by time, then by x·ActionCount + u. It repeats if it is shorter than the horizon.
	Rules [][]float64
}

// Uniform returns the plan that takes every action equally often.
func Uniform(stateCount, actionCount int) Weights {
	return Weights{actionCount, [][]float64{slices.Repeat([]float64{1 / float64(actionCount)}, stateCount*actionCount)}}
}

func (w Weights) isValid(m *indexed.Model) bool {
	for _, rule := range w.Rules {
		if w.ActionCount != len(m.Actions) || len(rule) != len(m.Cost) {
			return false
		}
		for weights := range slices.Chunk(rule, w.ActionCount) {
			if largest := slices.Max(weights); !(slices.Min(weights) >= 0 && 0 < largest && largest <= math.MaxFloat64) {
				return false
			}
		}
	}
	return len(w.Rules) > 0
}

// At returns the rule of time t, exactly.
func (w Weights) At(t int) (rule ref.Rule) {
	for weights := range slices.Chunk(w.Rules[t%len(w.Rules)], w.ActionCount) {
		law := make(ref.Law, len(weights))
		for u, weight := range weights {
			law[u] = exact.FromFloat(weight)
		}
		sum := exact.Sum(law)
		for u := range law {
			law[u] = law[u].Div(sum)
		}
		rule = append(rule, law)
	}
	return rule
}

// purePlan takes the action actions[t][x].
type purePlan struct {
	actionCount int
	actions     [][]int32
}

func (p purePlan) At(t int) (rule ref.Rule) {
	for _, u := range p.actions[t] {
		rule = append(rule, ref.Dirac(p.actionCount, int(u)))
	}
	return rule
}

// Approximate returns the rule of time t in floats, by state and action. Weights are returned as they are.
func Approximate(plan Plan, t int) []float64 {
	switch plan := plan.(type) {
	case Weights:
		return plan.Rules[t%len(plan.Rules)]
	case purePlan:
		rule := make([]float64, len(plan.actions[t])*plan.actionCount)
		for x, u := range plan.actions[t] {
			rule[x*plan.actionCount+int(u)] = 1
		}
		return rule
	}
	return floats.FromRationals(slices.Concat(plan.At(t)...))
}

// Expand returns the rules of a plan within the horizon.
func Expand(plan Plan, horizon int) ref.Plan {
	if rules, isExpanded := plan.(ref.Plan); isExpanded {
		return rules
	}
	rules := make([]ref.Rule, horizon)
	for t := range rules {
		rules[t] = plan.At(t)
	}
	return ref.Plan{Cycle: rules}
}
