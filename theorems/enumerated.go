package theorems

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/bounds"
	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/internal/labelled"
	"github.com/mfcheck/mfcheck/learn"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/team"
)

const enumerationCaseCount = 256

// newEnumeratedClaims checks the loss bounds a second way, which needs no enclosure
// of an optimum: over a short horizon and a finite set of rules, every plan is tried.
func newEnumeratedClaims(builtIn []check.Claim) (claims []check.Claim) {
	for _, family := range []string{"limit", "finite"} {
		lossBounds := slices.DeleteFunc(slices.Clone(builtIn), func(claim check.Claim) bool {
			return familyOf(claim) != family || strings.Contains(claim.Name, "drift")
		})
		claims = append(claims, check.Claim{
			Name: family + "/enumerated", Origin: check.Derived, Source: "the bounds of " + family + "/*", Cases: enumerationCaseCount,
			Statement: "every bound of " + family + "/* on a value or a loss holds for a finite horizon and a finite set of rules, enumerated exactly",
			Trial: check.Property[enumerationCase]{
				Scope:    "states 1..3; actions 2; horizon 1..3; N 1..3; the worst of the optimal plans",
				Generate: enumerationCases(family == "finite"),
				Validate: func(c enumerationCase) error { return c.validate(family == "finite") },
				Check:    func(c enumerationCase) check.Outcome { return c.checkBounds(lossBounds) },
				Shrink:   enumerationCase.shrink,
			},
		})
	}
	return claims
}

// enumerationCase has agents, whose splits are the rules, or else Rules and a second start.
type enumerationCase struct {
	True    modelfile.JSON `json:"true"`
	Learned modelfile.JSON `json:"learned"`
	Agents  int            `json:"agents,omitempty"`
	Rules   []ref.Rule     `json:"rules,omitempty"`
	Other   ref.Law        `json:"other_start,omitempty"`
}

func enumerationCases(finite bool) *rapid.Generator[enumerationCase] {
	return rapid.Custom(func(t *rapid.T) (c enumerationCase) {
		const actions = 2
		states, horizon := 2, 2
		if finite {
			c.Agents = rapid.SampledFrom([]int{2, 1, 2, 3}).Draw(t, "agents")
			horizon = max(horizon, 4-c.Agents)
		} else {
			states, horizon = generators.Size(3).Draw(t, "states"), generators.Size(3).Draw(t, "horizon")
			c.Rules = rapid.SliceOfN(generators.Rule(states, actions), 2, 4).Draw(t, "rules")
			c.Other = generators.Law(states).Draw(t, "other")
		}
		m := generators.Model(states, actions, generators.Kinked).Draw(t, "true")
		m.Horizon = horizon
		if k := simplex.Kf(m, simplex.Quick).Add(simplex.Delta(m, simplex.Quick)).Hi; exact.One.AtMost(m.Discount.Mul(k)) {
			m.Discount = m.Discount.Div(k.Floor().Add(exact.One))
		}
		if finite {
			m.Start = ref.Empirical(team.NearestCounts(m.Start, c.Agents))
		}
		c.True.Model, c.Learned.Model = m, generators.Near(m, generators.Jumping).Draw(t, "learned")
		return c
	})
}

func (c enumerationCase) validate(finite bool) error {
	m, learned := c.True.Model, c.Learned.Model
	if m == nil || learned == nil || m.Horizon < 1 || m.Horizon > 3 || m.Terminal != nil || learned.Terminal != nil || m.Horizon != learned.Horizon ||
		!m.Discount.Equal(learned.Discount) || !slices.Equal(m.States, learned.States) || len(m.States) > 3 || len(m.Actions) != 2 || len(learned.Actions) != 2 {
		return errors.New("two models alike in their sizes and discount, within the claim's scope, are needed")
	}
	if finite {
		if c.Agents < 1 || c.Agents > 3 || len(m.States) > 2 || !ref.Empirical(team.NearestCounts(m.Start, c.Agents)).Equal(m.Start) {
			return errors.New("the start must be a distribution of 1 to 3 agents on at most 2 states")
		}
		return nil
	}
	if c.Agents != 0 || len(c.Rules) > 16 {
		return errors.New("the limit has no agents, and at most 16 rules")
	}
	return errors.Join(simplex.ValidatePlan(ref.Plan{Cycle: c.Rules}, len(m.States), len(m.Actions)), c.Other.Validate(len(m.States)))
}

func (c enumerationCase) shrink() iter.Seq[enumerationCase] {
	return generators.Edits(
		shrinkModel(c, func(c *enumerationCase) *modelfile.JSON { return &c.True }),
		shrinkModel(c, func(c *enumerationCase) *modelfile.JSON { return &c.Learned }))
}

// listSplits lists the rules on two actions that can send any number of a state's agents to each.
func listSplits(states, agents int) (rules []ref.Rule) {
	var laws []ref.Law
	for present := 1; present <= agents; present++ {
		for _, law := range learn.LatticeLaw(2, present).Points {
			if !slices.ContainsFunc(laws, law.Equal) {
				laws = append(laws, law)
			}
		}
	}
	for _, choice := range labelled.Tuples(len(laws), states) {
		rule := make(ref.Rule, states)
		for x := range rule {
			rule[x] = laws[choice[x]]
		}
		rules = append(rules, rule)
	}
	return rules
}

// enumerator optimises by trying each of its rules at each step.
type enumerator struct {
	trueModel, learned *ref.Model
	rules              []ref.Rule
	optima             map[subproblem]solution
}

type subproblem struct {
	model *ref.Model
	time  int
	mu    string
}

// solution is an optimal cost, and the first rules that attain it.
type solution struct {
	cost  exact.Q
	rules []ref.Rule
}

// optimise solves one of the two models from μ at time t.
func (e enumerator) optimise(m *ref.Model, t int, mu ref.Law) solution {
	if t == m.Horizon {
		return solution{}
	}
	key := subproblem{m, t, fmt.Sprint(mu)}
	best, isKnown := e.optima[key]
	if isKnown {
		return best
	}
	stage := m.At(mu)
	for _, rule := range e.rules {
		cost, next := stage.Step(mu, rule)
		cost = cost.Add(m.Discount.Mul(e.optimise(m, t+1, next).cost))
		if best.rules == nil || cost.Less(best.cost) {
			best = solution{cost, []ref.Rule{rule}}
		} else if cost.Equal(best.cost) {
			best.rules = append(best.rules, rule)
		}
	}
	e.optima[key] = best
	return best
}

// maximiseTrueCost returns the largest true cost of the learned model's optimal rules. In
// open loop they are chosen at the planned distribution, and in closed loop at the true one.
func (e enumerator) maximiseTrueCost(closed bool, t int, mu, planned ref.Law) (maximum exact.Q) {
	if closed {
		planned = mu
	}
	for i, rule := range e.optimise(e.learned, t, planned).rules {
		cost, next := e.trueModel.At(mu).Step(mu, rule)
		cost = cost.Add(e.trueModel.Discount.Mul(e.maximiseTrueCost(closed, t+1, next, e.learned.Flow(planned, rule))))
		if i == 0 || maximum.Less(cost) {
			maximum = cost
		}
	}
	return maximum
}

// evaluateTeam returns the true costs of N agents who take the learned model's last optimal rule, in open and in closed loop.
func (e enumerator) evaluateTeam(counts []int) (open, closed exact.Interval) {
	var plan ref.Plan
	feedback, planned := make(team.Feedback, e.learned.Horizon), e.trueModel.Start
	choose := func(t int, mu ref.Law) ref.Rule {
		optimal := e.optimise(e.learned, t, mu).rules
		return optimal[len(optimal)-1]
	}
	for t := range feedback {
		plan.Cycle = append(plan.Cycle, choose(t, planned))
		planned = e.learned.Flow(planned, plan.Cycle[t])
		for _, seen := range team.Lattice(counts).All() {
			feedback[t] = append(feedback[t], choose(t, ref.Empirical(seen)))
		}
	}
	return team.PlanCost(e.trueModel, counts, plan, exact.Zero), team.FeedbackCost(e.trueModel, counts, feedback, exact.Zero)
}

func (c enumerationCase) checkBounds(lossBounds []check.Claim) check.Outcome {
	m, start, e := c.True.Model, c.True.Start, enumerator{c.True.Model, c.Learned.Model, c.Rules, map[subproblem]solution{}}
	if c.Agents > 0 {
		e.rules = listSplits(len(start), c.Agents)
	}
	values := bounds.Constants(m, e.learned, c.Agents, simplex.Quick)
	set := func(name string, value exact.Q) { values[name] = new(exact.Point(value)) }
	set("eps", exact.Zero)
	optimum := e.optimise(m, 0, start).cost
	if c.Agents > 0 {
		counts := team.NearestCounts(start, c.Agents)
		ofTeam := team.Value(m, counts, exact.Zero).Lo
		open, closed := e.evaluateTeam(counts)
		set("population_gap", ofTeam.Sub(optimum).Abs())
		set("loss_open_n", open.Lo.Sub(ofTeam))
		set("loss_closed_n", closed.Lo.Sub(ofTeam))
	} else {
		set("value_gap", optimum.Sub(e.optimise(e.learned, 0, start).cost).Abs())
		set("loss_open", e.maximiseTrueCost(false, 0, start, start).Sub(optimum))
		set("loss_closed", e.maximiseTrueCost(true, 0, start, start).Sub(optimum))
		if !c.Other.Equal(start) {
			set("value_slope", optimum.Sub(e.optimise(m, 0, c.Other).cost).Abs().Div(ref.TV(start, c.Other)))
		}
	}
	var parts []check.Outcome
	for _, claim := range lossBounds {
		if o := bounds.Judge(claim, values); o.Status != check.StatusUnmet && o.Status != check.StatusUndefined {
			parts = append(parts, o.About("%s", claim.Name))
		}
	}
	if parts == nil {
		return check.Outcome{Status: check.StatusUnmet, Note: "the assumptions of every bound fail"}
	}
	return check.All(parts...)
}
