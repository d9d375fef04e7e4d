package limit

import (
	"context"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/solver/descent"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// setWeight must not lower the weight, or the bound would no longer hold.
func (p *planner) setWeight(weight exact.Q) {
	const maxWeight = 0x1p100
	p.proven, p.weight, p.search.Weight = nil, weight, min(weight.Float(), maxWeight)
	// As a terminal cost the weight is divided by β^H. Any smaller weight gives a true lower bound.
	if weight.Sign() > 0 {
		discount := p.problem.Model.Discount.Pow(p.problem.Model.Horizon)
		p.problem.Weight = max(0, weight.Div(discount.Max(weight.Div(exact.FromFloat(maxWeight)))).Bounds().Lo)
	}
}

// SolvePenalised is SolveIndexed with a penalty. The target must be a law, and the weight not negative.
func SolvePenalised(ctx context.Context, m *indexed.Model, target ref.Law, weight exact.Q, effort Effort) (Optimum, error) {
	p := newPlanner(ctx, m, target, effort)
	p.setWeight(weight)
	if err := p.start(); err != nil {
		return Optimum{}, err
	}
	return p.solve()
}

// SolveNearest encloses the least miss of any plan, as its Value. Its Cost is what the nearest plan costs.
func SolveNearest(ctx context.Context, m *indexed.Model, target ref.Law, effort Effort) (Optimum, error) {
	costless := &indexed.Model{States: m.States, Actions: m.Actions, Discount: exact.One, Start: m.Start, Horizon: m.Horizon,
		Graph: m.Graph, Cost: make([]indexed.Node, len(m.Cost)), Kernel: m.Kernel}
	nearest, err := SolvePenalised(ctx, costless, target, exact.One, effort)
	if err != nil {
		return Optimum{}, err
	}
	p := newPlanner(ctx, m, target, effort)
	if err := p.prove(nearest.Plan); err != nil {
		return Optimum{}, err
	}
	nearest.Value.Lo, nearest.Cost = nearest.Value.Lo.Max(exact.Zero), p.proven.Cost
	return nearest, nil
}

// SolveConstrained looks for the cheapest plan that ends at the target, by the augmented Lagrangian method.
// Its multipliers give a weight at which the penalty should be exact, and the result is that of SolvePenalised
// at such a weight. If it finds no plan whose miss is proven to be at most maxMiss, it returns the result of SolveNearest and false.
func SolveConstrained(ctx context.Context, m *indexed.Model, target ref.Law, maxMiss exact.Q, effort Effort) (Optimum, bool, error) {
	const maxAttempts, weightGrowth = 4, 16
	p := newPlanner(ctx, m, target, effort)
	p.search.Weight = math.Inf(1)
	if err := p.start(); err != nil {
		return Optimum{}, false, err
	}
	nearestEffort := Effort{Width: maxMiss.Mul(exact.Half), Work: max(1, p.work/workUnit/firstSearch), Jobs: effort.Jobs}
	if !(p.best.Miss <= maxMiss.Float()) {
		// The search may have stopped at a local minimum of the miss. The nearest plan is a better start.
		nearest, err := SolveNearest(ctx, m, target, nearestEffort)
		if err != nil || maxMiss.Less(nearest.Miss.Hi) || nearest.Value.Lo.Sign() > 0 {
			return nearest, false, err
		}
		p.best = descent.Trajectory{}
		p.descend(toFloatRules(nearest.Plan, m.Horizon), longSearch)
	}
	if p.err != nil {
		return Optimum{}, false, p.err
	}
	_, exponent := math.Frexp(max(descent.SuggestWeight(p.best.Prices), p.width/maxMiss.Float()))
	p.setWeight(exact.Int(2).Pow(exponent))
	for range maxAttempts {
		if result, err := p.solve(); err != nil || result.Miss.Hi.AtMost(maxMiss) {
			return result, err == nil, err
		}
		p.setWeight(p.weight.Mul(exact.Int(weightGrowth)))
		p.descend(p.best.Rules, longSearch)
	}
	nearest, err := SolveNearest(ctx, m, target, nearestEffort)
	return nearest, false, err
}

// boundByCells solves the table with the penalty as a terminal cost, and proves the plans that it finds.
//
// Over a long horizon that cost, weight/β^H, would dwarf all others. But the penalty is exact once it
// exceeds the multipliers, so a weight w′ near the range of the values comes first. The rest of
// the weight adds at least (weight − w′·β^H) times the least miss of any plan.
func (p *planner) boundByCells() {
	const weightGrowth, cellWidthFraction = 64, 5.0 / 8
	m, target := p.table, p.problem.Target
	terminalWeight, leastMiss := newDynamics(m).ranges[0].Width(), (*exact.Q)(nil)
	for ; !p.isDone(); terminalWeight *= weightGrowth {
		if terminalWeight <= p.width || !(terminalWeight*weightGrowth < p.problem.Weight) { // only the penalty counts, or it is near
			terminalWeight = p.problem.Weight
		}
		effort := p.effort
		effort.Width, effort.Work = exact.FromFloat(p.width*cellWidthFraction), max(1, p.work/workUnit/2)
		solution := Solve(p.ctx, addPenalty(m, target, exact.FromFloat(terminalWeight)), []ref.Law{m.Start}, effort)
		if g := solution.general; g != nil && g.solver != nil {
			p.work -= g.solver.Spent() * workUnit
		}
		lower, plan := solution.Value(m.Start).Lo, solution.Plan(m.Start)
		p.err = p.prove(plan)
		p.raiseLower(lower.Bounds().Lo)
		if p.isDone() {
			break
		}
		p.descend(toFloatRules(plan, m.Horizon), shortSearch)
		if terminalWeight == p.problem.Weight {
			break
		}
		if leastMiss == nil && !p.isDone() && p.search.Weight*p.best.Miss > p.width/2 {
			effort.Width, effort.Progress = exact.FromFloat(p.width/8).Div(p.weight), nil
			nearest, err := SolveNearest(p.ctx, p.problem.Model, target, effort)
			if err != nil {
				p.err = err
				break
			}
			leastMiss, p.err = &nearest.Value.Lo, p.prove(nearest.Plan)
		}
		if leastMiss != nil {
			rest := p.weight.Sub(exact.FromFloat(terminalWeight).Mul(m.Discount.Pow(m.Horizon)))
			p.raiseLower(lower.Add(rest.Mul(*leastMiss)).Bounds().Lo)
		}
	}
}

// addPenalty returns the model with weight·‖μ − target‖ added to each terminal cost.
func addPenalty(m *ref.Model, target ref.Law, weight exact.Q) *ref.Model {
	var distances []*ref.Func
	for x, mass := range target {
		distances = append(distances, ref.Fraction(x).Sub(ref.Const(mass)).Abs())
	}
	penalised, penalty := *m, ref.Sum(distances).Scale(weight.Mul(exact.Half))
	penalised.Terminal = slices.Repeat([]*ref.Func{penalty}, len(m.States))
	for x, terminal := range m.Terminal {
		penalised.Terminal[x] = terminal.Add(penalty)
	}
	return &penalised
}
