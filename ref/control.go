package ref

import (
	"slices"
)

// Rule gives each state a law on actions: γ(u|x) is rule[x][u].
type Rule []Law

// Pure is the rule that takes action choice[x] in state x.
func Pure(actions int, choice []int) Rule {
	rule := make(Rule, len(choice))
	for x, u := range choice {
		rule[x] = Dirac(actions, u)
	}
	return rule
}

// Equal reports whether the rules are the same.
func (r Rule) Equal(s Rule) bool { return slices.EqualFunc(r, s, Law.Equal) }

// Plan is a rule for every time: those of First, then those of Cycle for ever.
type Plan struct {
	First []Rule `json:"first,omitempty"`
	Cycle []Rule `json:"cycle"`
}

// Stationary is the plan that repeats one rule.
func Stationary(rule Rule) Plan { return Plan{Cycle: []Rule{rule}} }

// At returns the rule of time t.
func (p Plan) At(t int) Rule {
	if t < len(p.First) {
		return p.First[t]
	}
	return p.Cycle[(t-len(p.First))%len(p.Cycle)]
}

// Policy gives each state a law on actions that depends on μ: γ(u|x,μ) is policy[x][u].
type Policy [][]*Func

// At returns the rule that the policy takes at μ.
func (p Policy) At(mu Law) Rule {
	rule := make(Rule, len(p))
	for x := range p {
		rule[x] = ValuesAt(p[x], mu)
	}
	return rule
}
