package theorems

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/game"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/steer"
)

func newGameClaims() []check.Claim {
	const scope = "up to 3 states, 3 actions and a horizon of 3; "
	return []check.Claim{
		{
			Name: "transport/penalty", Origin: check.Derived, Source: "OT Definition 3 and (25)",
			Statement: "With the penalty w‖μ_T − target‖ the optimum never falls as w grows, and never exceeds the constrained one. " +
				"If the model ignores μ and the target is reachable, they are equal once w reaches the span of the dual potential.",
			Trial: check.Property[penaltyCase]{Generate: penaltyCases(), Validate: penaltyCase.validate, Check: penaltyCase.checkPenalty,
				Shrink: penaltyCase.shrink, Scope: scope + "models that ignore μ, and affine ones on 2 states"},
		},
		{
			Name: "game/anarchy", Origin: check.Derived, Source: "OT Definition 2, on finite states",
			Statement: "The control optimum costs no more than any plan. If the model ignores μ, a plan's cost minus the optimum is its exploitability.",
			Trial: check.Property[gameCase]{Generate: gameCases(generators.Affine), Validate: gameCase.validate, Check: gameCase.checkOptimum,
				Shrink: gameCase.shrink, Scope: scope + "affine models"},
		},
	}
}

// gameCase is a plan that everybody follows, in a model with a horizon.
type gameCase struct {
	Model modelfile.JSON `json:"model"`
	Plan  ref.Plan       `json:"plan"`
}

// gameCases yields models of any shape up to maxShape.
func gameCases(maxShape generators.Shape) *rapid.Generator[gameCase] {
	return rapid.Custom(func(t *rapid.T) gameCase {
		size := rapid.SampledFrom([][3]int{{2, 2, 3}, {3, 2, 2}, {2, 3, 2}}).Draw(t, "states, actions and horizon")
		shape := maxShape - generators.Shape(rapid.IntRange(0, int(maxShape)).Draw(t, "shape reduction"))
		m := generators.Game(size[0], size[1], size[2], shape).Draw(t, "model")
		return gameCase{modelfile.JSON{Model: m}, generators.Schedule(m).Draw(t, "plan")}
	})
}

func (p gameCase) validate() error {
	m := p.Model.Model
	if m == nil || m.Horizon < 1 || max(m.Horizon, len(m.States), len(m.Actions)) > 3 || !rewrite.Every(m, func(f *ref.Func) bool { return f.Degree() <= 4 }) {
		return errors.New("a case needs a model with a horizon, states and actions from 1 to 3, and a degree of at most 4")
	}
	return errors.Join(simplex.ValidateModel(m), simplex.ValidatePlan(p.Plan, len(m.States), len(m.Actions)))
}

func (p gameCase) shrink() iter.Seq[gameCase] {
	shorter, withoutTerminal := *p.Model.Model, *p.Model.Model
	shorter.Horizon, withoutTerminal.Terminal = shorter.Horizon-1, nil
	models := []*ref.Model{&shorter}
	if p.Model.Terminal != nil {
		models = append(models, &withoutTerminal)
	}
	models = slices.AppendSeq(models, generators.ShrinkModel(p.Model.Model))
	return generators.Edits(
		generators.Edit(slices.Values(models), func(m *ref.Model) gameCase { return gameCase{modelfile.JSON{Model: m}, p.Plan} }),
		generators.Edit(generators.ShrinkRules(p.Plan.Cycle), func(cycle []ref.Rule) gameCase { return gameCase{p.Model, ref.Plan{First: p.Plan.First, Cycle: cycle}} }))
}

func (p gameCase) String() string {
	text := formatModel(p.Model)
	for t := range p.Model.Horizon {
		text = fmt.Appendf(text, "rule at time %d: %v\n", t, p.Plan.At(t))
	}
	return string(text)
}

// simulate returns μ_0 … μ_H and the cost, from the model's own definitions.
func (p gameCase) simulate() (flow []ref.Law, cost exact.Q) {
	m, flow := p.Model, []ref.Law{p.Model.Start}
	for t := range m.Horizon {
		stage, next := m.At(flow[t]).Step(flow[t], p.Plan.At(t))
		flow, cost = append(flow, next), cost.Add(m.Discount.Pow(t).Mul(stage))
	}
	return flow, cost.Add(m.Discount.Pow(m.Horizon).Mul(m.TerminalCost(flow[m.Horizon])))
}

// caseBudget is what one generated case may spend on an optimum.
var caseBudget = limit.Effort{Width: exact.Frac(1, 100), Work: 1000, Jobs: 1}

func ignoresMu(m *ref.Model) bool {
	return rewrite.Every(m, func(f *ref.Func) bool { return f.Op == ref.OpConst })
}

// decideAtMost decides a ≤ b for numbers of either sign.
func decideAtMost(a, b exact.Interval) check.Outcome { return check.AtMost(a.Sub(b), exact.Interval{}) }

func (p gameCase) checkOptimum() check.Outcome {
	m := p.Model.Model
	e := game.Evaluate(m, p.Plan, exact.Zero)
	optimum := limit.Solve(context.Background(), m, []ref.Law{m.Start}, caseBudget).Value(m.Start)
	_, cost := p.simulate()
	isMinimal := decideAtMost(optimum, e.Cost).About("the optimum minus the plan's cost")
	parts := []check.Outcome{check.True(e.Cost.Contains(cost), "an agent pays %v, and the population %v", e.Cost, cost), isMinimal}
	if ignoresMu(m) && optimum.IsPoint() && e.Exploitability.IsPoint() {
		parts = append(parts, check.Equal(cost.Sub(optimum.Lo), e.Exploitability.Lo).About("the cost minus the optimum, against the exploitability"))
	} else if ignoresMu(m) {
		parts = append(parts, check.Outcome{Status: check.StatusUndecided, Note: "the exact values are too long"})
	}
	return check.All(parts...).InformativeIf(isMinimal.Informative)
}

// penaltyCase steers to Target or, if that is nil, to where the plan ends.
type penaltyCase struct {
	Game    gameCase   `json:"game"`
	Target  ref.Law    `json:"target,omitempty"`
	Weights [2]exact.Q `json:"weights"` // the lighter first
}

func penaltyCases() *rapid.Generator[penaltyCase] {
	return rapid.Custom(func(t *rapid.T) (c penaltyCase) {
		// One case in eight is affine, and two have a target that may be unreachable.
		const affine, firstWithTarget = 7, 5
		kind := rapid.IntRange(0, affine).Draw(t, "kind")
		if kind == affine {
			m := generators.Game(2, 2, 2, generators.Affine).Draw(t, "model")
			m.Discount = m.Discount.Max(exact.Half)
			c.Game = gameCase{modelfile.JSON{Model: m}, generators.Schedule(m).Draw(t, "plan")}
		} else {
			c.Game = gameCases(generators.Constant).Draw(t, "game")
		}
		if kind >= firstWithTarget && kind != affine {
			c.Target = generators.Law(len(c.Game.Model.States)).Draw(t, "target")
		}
		c.Weights[0] = generators.Probability().Draw(t, "weight")
		c.Weights[1] = c.Weights[0].Add(exact.Frac(rapid.IntRange(1, 40).Draw(t, "more"), 2))
		return c
	})
}

func (c penaltyCase) validate() error {
	if err := c.Game.validate(); err != nil {
		return err
	}
	if m := c.Game.Model.Model; c.Weights[0].Sign() < 0 || c.Weights[1].Less(c.Weights[0]) || m.Discount.IsZero() && !ignoresMu(m) {
		return errors.New("the weights must rise from 0 or more, and a model that depends on μ needs a positive discount")
	} else if c.Target != nil {
		return c.Target.Validate(len(m.States))
	}
	return nil
}

func (c penaltyCase) shrink() iter.Seq[penaltyCase] {
	return generators.Edit(c.Game.shrink(), func(p gameCase) penaltyCase { return penaltyCase{p, c.Target, c.Weights} })
}

func (c penaltyCase) String() string {
	target := "where those rules end"
	if c.Target != nil {
		target = fmt.Sprint(c.Target)
	}
	return fmt.Sprintf("%vtarget: %s\nweights: %v", c.Game, target, c.Weights)
}

func (c penaltyCase) checkPenalty() check.Outcome {
	flow, cost := c.Game.simulate()
	p := steer.Problem{Model: c.Game.Model.Model, Target: flow[len(flow)-1]}
	if c.Target != nil {
		p.Target = c.Target
	}
	optimum := func(weight exact.Q) exact.Interval {
		return must(p.Penalised(context.Background(), weight, caseBudget)).Optimum // validate leaves nothing to refuse
	}
	light, heavy := optimum(c.Weights[0]), optimum(c.Weights[1])
	isMonotone := decideAtMost(light, heavy).About("the lighter optimum minus the heavier")
	parts := []check.Outcome{isMonotone}
	constrained, err := p.Exactly(context.Background())
	if c.Target == nil {
		parts = append(parts, check.True(!errors.Is(err, steer.ErrUnreachable), "the rules reach a target that is called unreachable"),
			decideAtMost(heavy, exact.Point(cost)).About("the penalised optimum minus the cost of rules that reach the target"))
	}
	if err == nil {
		span := slices.MaxFunc(constrained.Potential, exact.Q.Cmp)
		parts = append(parts, decideAtMost(heavy, constrained.Optimum).About("the penalised optimum minus the constrained"),
			check.Equal(optimum(span).Lo, constrained.Optimum.Lo).About("the optimum at the weight %v, against the constrained", span))
	}
	return check.All(parts...).InformativeIf(isMonotone.Informative)
}
