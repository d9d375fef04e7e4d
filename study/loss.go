package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/bounds"
	"github.com/mfcheck/mfcheck/internal/parallel"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/team"
)

// Losses is what a population loses in the true model by running a learned model's policy.
type Losses struct {
	// LimitValue is V, and TeamValue is V_N, or nil for the infinite population.
	LimitValue exact.Interval  `json:"limit_value"`
	TeamValue  *exact.Interval `json:"team_value"`
	// Open follows the rules planned along the learned model's own flow. Closed feeds its policy the true μ.
	Open   Execution `json:"open"`
	Closed Execution `json:"closed"`
	// Constants are those that the bounds use, by their names in formulas. An infinite one is nil.
	Constants bounds.Values `json:"constants"`
	Population
	// Reached says that the values, costs and losses are as narrow as was asked.
	Reached bool `json:"reached"`

	// OpenPlan is the plan that open loop ran, and Feedback the rules that a team ran in closed loop.
	OpenPlan   ref.Plan      `json:"-"`
	Feedback   team.Feedback `json:"-"`
	problem    *lossProblem
	closedPlan ref.Plan // of an infinite population
}

// Execution is one way to run the policy.
type Execution struct {
	// Cost is what it costs in the true model. For a reward model, Reward is its negative.
	Cost   exact.Interval  `json:"cost"`
	Reward *exact.Interval `json:"reward,omitempty"`
	// Loss is how much worse it is than the population's own optimum, and Excess how much worse than V.
	Loss   exact.Interval `json:"loss"`
	Excess exact.Interval `json:"excess"`
	// Eps is how far it is from optimal in the learned model: for open loop the plan's
	// regret, for closed loop the largest one-step regret at a law that it can visit.
	// It is nil for the closed loop of a learned model that fails CheckPolicy.
	Eps *exact.Interval `json:"eps"`
	// Bound is the value of the first of Bounds, or nil if that does not apply.
	Bound  *exact.Interval `json:"bound"`
	Bounds []Bound         `json:"bounds"`
}

// lossProblem is a true and a learned model, each solved for the infinite population.
type lossProblem struct {
	Options
	trueModel, learned *infiniteSolution
	// policy serves teams in closed loop. It is nil if the learned model fails CheckPolicy.
	policy           *limit.Feedback
	waitForConstants func() *ModelPair
}

// Loss runs the learned model's policy in the true model, from the true model's
// start. It refuses a size, an option or models that do not match at once.
func Loss[T, L Model](ctx context.Context, trueModel T, learned L, agents int, options Options) (*Losses, error) {
	losses, err := LossSweep(ctx, trueModel, learned, []int{agents}, options)
	if err != nil {
		return nil, err
	}
	return losses[0], nil
}

// LossesByN is the losses for each of several numbers of agents.
type LossesByN []*Losses

// LossSweep is Loss for teams of each size. If the context ends, it returns
// the sizes that are done, or else the first.
func LossSweep[T, L Model](ctx context.Context, trueModel T, learnedModel L, agents []int, options Options) (LossesByN, error) {
	f, learned := formsOf(trueModel), formsOf(learnedModel)
	if learned.table != nil {
		learned = formsOf(rewrite.InOrderOf(learned.table, &ref.Model{States: f.States, Actions: f.Actions}))
	}
	options.Exact = false
	err := cmp.Or(checkMatch(f, learned), options.validate(f, agents), f.checkInfinite(), learned.checkInfinite())
	if err == nil && (agents[0] > 0 || learned.checkCells() == nil) { // there is a policy to list
		_, err = Grid(len(f.States), f.Horizon, max(1, slices.Max(agents)), 0)
	}
	if err != nil {
		return nil, err
	}
	p := &lossProblem{Options: options, waitForConstants: parallel.Start(ctx, func() *ModelPair { return measurePair(f, learned, agents[0] == 0) })}
	if err := p.solveModels(ctx, f, learned, agents); err != nil {
		return nil, err
	}
	return sweep(ctx, agents, func(n int) (*Losses, error) { return p.measureLosses(ctx, n) })
}

func checkMatch(trueModel, learned *forms) error {
	mismatch := func(field string, a, b any) error {
		return fmt.Errorf("the models must have the same %s: the true one has %v, and the learned one %v", field, a, b)
	}
	switch {
	case !slices.Equal(trueModel.States, learned.States):
		return mismatch("states, in the same order", trueModel.States, learned.States)
	case !slices.Equal(trueModel.Actions, learned.Actions):
		return mismatch("actions, in the same order", trueModel.Actions, learned.Actions)
	case !trueModel.Discount.Equal(learned.Discount):
		return mismatch("discount", trueModel.Discount, learned.Discount)
	case trueModel.Horizon != learned.Horizon:
		return mismatch("horizon (0 is infinite)", trueModel.Horizon, learned.Horizon)
	}
	return nil
}

// solveModels solves both infinite populations from where each team starts.
func (p *lossProblem) solveModels(ctx context.Context, trueModel, learned *forms, agents []int) (err error) {
	starts, width, workDivisor := trueModel.listStarts(agents), p.widthFor(trueModel, 0).Mul(exact.Half), 1
	if agents[0] > 0 {
		workDivisor = besideTeams
	}
	if p.trueModel, err = trueModel.solveInfinite(ctx, starts, p.limitEffort("true model", width), workDivisor); err != nil {
		return fmt.Errorf("the true model: %w", err)
	}
	p.learned = p.trueModel
	if !haveSameFormulas(trueModel, learned) {
		if p.learned, err = learned.solveInfinite(ctx, starts, p.limitEffort("learned model", width), workDivisor); err != nil {
			return fmt.Errorf("the learned model: %w", err)
		}
	}
	if agents[0] > 0 && p.learned.cells != nil {
		var lattices []simplex.Lattice
		for _, n := range agents {
			lattices = append(lattices, simplex.Lattice{Parts: len(learned.States), Total: n})
		}
		p.policy = limit.SolveFeedback(ctx, learned.table, lattices, p.limitEffort("policy", width))
	}
	return nil
}

// haveSameFormulas may miss that two general models are alike, unless they are one value.
func haveSameFormulas(a, b *forms) bool {
	if a.table == nil || b.table == nil {
		return a.Model == b.Model
	}
	entries := func(m *ref.Model) []*ref.Func {
		return slices.Concat(m.Terminal, slices.Concat(m.Cost...), slices.Concat(slices.Concat(m.Kernel...)...))
	}
	return slices.EqualFunc(entries(a.table), entries(b.table), (*ref.Func).Equal)
}

// partWidth is the width of each of the enclosures that a loss is the difference of.
func (p *lossProblem) partWidth(agents int) exact.Q {
	return p.widthFor(p.trueModel.forms, agents).Div(exact.Int(4))
}

func (p *lossProblem) measureLosses(ctx context.Context, agents int) (*Losses, error) {
	m := p.trueModel
	l := &Losses{Population: m.newPopulation(agents), problem: p}
	limitValue := m.valueFrom(l.Start)
	p.report("open loop", 0, 0)
	l.OpenPlan = p.learned.planFrom(l.Start)
	plannedCost, err := p.learned.enclosePlanCost(ctx, l.Start, l.OpenPlan, p.partWidth(0))
	if err != nil {
		return nil, err
	}
	l.LimitValue, l.Open.Eps = m.toObjective(limitValue), new(clampAtZero(plannedCost.Sub(p.learned.valueFrom(l.Start))))
	run, claims := p.runInfinite, [][]string{{"limit/open"}, {"limit/closed", "limit/closed-smooth"}}
	if agents > 0 {
		run, claims = p.runTeam, [][]string{{"finite/open"}, {"finite/closed"}}
	}
	if err := run(ctx, l); err != nil {
		return nil, err
	}
	p.report("bounds", 0, 0)
	if pair := p.waitForConstants(); pair != nil {
		l.Constants = pair.Values(agents)
	}
	optimum := m.toObjective(*cmp.Or(l.TeamValue, &l.LimitValue))
	l.Reached = areWithin(p.widthFor(m.forms, 0), limitValue)
	for i, e := range []*Execution{&l.Open, &l.Closed} {
		e.Loss, e.Excess = clampAtZero(e.Cost.Sub(optimum)), e.Cost.Sub(limitValue)
		if m.Reward {
			e.Reward = new(e.Cost.Neg())
		}
		for _, claim := range claims[i] {
			e.Bounds = append(e.Bounds, p.evaluateBound(claim, agents, e.Eps))
		}
		e.Bound, l.Reached = e.Bounds[0].Value, l.Reached && areWithin(p.widthFor(m.forms, agents), optimum, e.Cost, e.Loss)
	}
	return l, nil
}

// runInfinite sets the costs of both loops for an infinite population.
func (p *lossProblem) runInfinite(ctx context.Context, l *Losses) (err error) {
	if l.Open.Cost, err = p.trueModel.enclosePlanCost(ctx, l.Start, l.OpenPlan, p.partWidth(0)); err != nil {
		return err
	}
	if l.closedPlan, err = p.planClosedLoop(ctx, l.Start); err != nil {
		return err
	}
	if p.hasCells() {
		l.Closed.Eps = new(p.learned.cells.ClosedLoopRegret(p.trueModel.table, l.Start, l.closedPlan))
	}
	l.Closed.Cost, err = p.trueModel.enclosePlanCost(ctx, l.Start, l.closedPlan, p.partWidth(0))
	return err
}

func (p *lossProblem) hasCells() bool { return p.trueModel.cells != nil && p.learned.cells != nil }

// planClosedLoop returns the rules that the learned model's policy takes along the true flow.
func (p *lossProblem) planClosedLoop(ctx context.Context, start ref.Law) (ref.Plan, error) {
	effort := p.limitEffort("closed loop", p.partWidth(0))
	if p.hasCells() {
		return p.learned.cells.ClosedLoop(p.trueModel.table, start, effort.Width), nil
	}
	return limit.ClosedLoopIndexed(ctx, p.learned.startingAt(start), p.trueModel.startingAt(start), effort)
}

// runTeam sets the optimum and the costs of both loops for a team.
func (p *lossProblem) runTeam(ctx context.Context, l *Losses) error {
	problem, width := p.trueModel.newTeam(l.HeadCounts), p.partWidth(l.Agents)
	solution, err := p.solveTeam(ctx, problem, width)
	if err != nil {
		return err
	}
	l.TeamValue = new(p.trueModel.toObjective(solution.At(l.HeadCounts)))
	p.report(fmt.Sprintf("open loop of %d agents", l.Agents), 0, 0)
	if l.Open.Cost, err = problem.PlanCost(ctx, l.OpenPlan, width); err != nil {
		return err
	}
	task := fmt.Sprintf("closed loop of %d agents", l.Agents)
	if p.policy != nil {
		l.Feedback, l.Closed.Eps = p.listFeedback(task, l.HeadCounts)
	} else {
		l.Feedback = limit.ReplanOnLattice(ctx, p.learned.startingAt(l.Start), l.OpenPlan, problem.Lattice, p.limitEffort(task, p.partWidth(0)))
	}
	l.Closed.Cost, err = problem.FeedbackCost(ctx, l.Feedback, width)
	return err
}

// listFeedback returns the learned model's rule at each time and head count, and
// its largest regret at one that the team can visit.
func (p *lossProblem) listFeedback(task string, start []int) (team.Feedback, *exact.Interval) {
	lattice, feedback := team.Lattice(start), make(team.Feedback, max(p.trueModel.Horizon, 1))
	for t := range feedback {
		p.report(task, t, 2*len(feedback))
		for _, counts := range lattice.All() {
			feedback[t] = append(feedback[t], p.policy.Rule(t, lattice.Point(counts)))
		}
	}
	var visits [][]bool // nil if any head count may be visited
	if p.trueModel.table != nil {
		visits = team.Visits(p.trueModel.table, start, feedback)
	}
	var eps exact.Interval
	for t, rules := range feedback {
		p.report(task, len(feedback)+t, 2*len(feedback))
		for rank, counts := range lattice.All() {
			if visits == nil || visits[t][rank] {
				eps = eps.Max(p.policy.Regret(t, lattice.Point(counts), rules[rank]))
			}
		}
	}
	if visits == nil {
		eps.Lo = exact.Zero
	}
	return feedback, &eps
}

// Plan lists the rules that open loop ran.
func (l *Losses) Plan() *Table { return l.problem.trueModel.tabulatePlan(l.OpenPlan) }

// Policy lists the rules of closed loop at each time and law of a Grid. For an
// infinite population it is nil if the learned model fails CheckPolicy.
func (l *Losses) Policy(grid simplex.Lattice) *Table {
	m := l.problem.learned
	if l.Feedback != nil {
		return m.tabulateRules(grid, func(t int, mu ref.Law) ref.Rule { return l.Feedback.At(t)[grid.Rank(team.NearestCounts(mu, l.Agents))] })
	} else if m.cells == nil {
		return nil
	}
	return m.tabulateRules(grid, m.cells.Rule)
}

// Flow lists three flows of an infinite population from the start, from time 0 to steps: the one
// that the learned model expects, and the true ones in open and in closed loop. It leaves
// out a flow on which a general model has an error.
func (l *Losses) Flow(steps int) *Table {
	p, closed := l.problem, l.closedPlan
	flows := []namedFlow{{"planned", p.learned.encloseFlow(l.Start, l.OpenPlan, steps)}, {"open", p.trueModel.encloseFlow(l.Start, l.OpenPlan, steps)}}
	var err error
	if l.Agents > 0 {
		closed, err = p.planClosedLoop(context.Background(), l.Start)
	}
	if err == nil {
		flows = append(flows, namedFlow{"closed", p.trueModel.encloseFlow(l.Start, closed, steps)})
	}
	return p.trueModel.tabulateFlows(flows...)
}

// Table has a row for each number of agents.
func (losses LossesByN) Table() *Table {
	t := &Table{ExactColumns: []string{"N"}, EnclosedColumns: []string{"team_value", "limit_value"}, panels: []panel{
		{x: "N", ys: []string{"open_excess", "closed_excess"}, label: "worse than the infinite population by", logY: true},
		{x: "N", ys: []string{"open_loss", "closed_loss", "open_bound", "closed_bound"}, label: "worse than the team's optimum by", logY: true},
	}}
	for _, loop := range []string{"open_", "closed_"} {
		t.EnclosedColumns = append(t.EnclosedColumns, loop+losses[0].Objective, loop+"loss", loop+"excess", loop+"eps", loop+"bound")
	}
	for _, l := range losses {
		cells := []*exact.Interval{l.TeamValue, &l.LimitValue}
		for _, e := range []*Execution{&l.Open, &l.Closed} {
			cells = append(cells, cmp.Or(e.Reward, &e.Cost), &e.Loss, &e.Excess, e.Eps, e.Bound)
		}
		t.add([]exact.Q{exact.Int(l.Agents)}, cells...)
	}
	return t
}
