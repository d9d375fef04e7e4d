package study

import (
	"context"
	"slices"

	"github.com/mfcheck/mfcheck/internal/parallel"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/team"
)

// Optimum is the best that a population can do.
type Optimum struct {
	// Constants may be nil; NoConstants then says why.
	Constants *Constants     `json:"constants,omitempty"`
	Value     exact.Interval `json:"value"`
	Population
	// LimitValue is the infinite population's optimum from the same start, and Gap is
	// how much worse the team is. Only Sweep sets them, if that can be solved.
	LimitValue *exact.Interval `json:"limit_value,omitempty"`
	Gap        *exact.Interval `json:"gap,omitempty"`
	// Reached says that every value is as narrow as was asked.
	Reached bool `json:"reached"`

	// Team is the complete solution, in costs, for a team. Limit is that for the infinite population, if it passes CheckPolicy.
	Team  *team.Solution  `json:"-"`
	Limit *limit.Solution `json:"-"`

	model    *forms
	infinite *infiniteSolution
}

// Solve encloses the optimum of the agents. It refuses a size or an option at once.
// A general model may give an error later, where a formula is undefined or a row is no distribution.
func Solve[M Model](ctx context.Context, m M, agents int, options Options) (*Optimum, error) {
	f := formsOf(m)
	if err := options.validate(f, []int{agents}); err != nil {
		return nil, err
	}
	return options.findOptimum(ctx, f, agents, parallel.Start(ctx, f.measureConstants))
}

func (o Options) findOptimum(ctx context.Context, f *forms, agents int, waitForConstants func() *Constants) (_ *Optimum, err error) {
	optimum, width := &Optimum{Population: f.newPopulation(agents), model: f}, o.widthFor(f, agents)
	if o.Exact {
		width = exact.Zero
	}
	if agents == 0 {
		optimum.infinite, err = f.solveInfinite(ctx, []ref.Law{f.Start}, o.limitEffort("optimum", width), 1)
	} else {
		optimum.Team, err = o.solveTeam(ctx, f.newTeam(optimum.HeadCounts), width)
	}
	switch {
	case err != nil:
		return nil, err
	case agents == 0:
		optimum.Limit, optimum.Value = optimum.infinite.cells, f.toObjective(optimum.infinite.valueFrom(f.Start))
	default:
		optimum.Value = f.toObjective(optimum.Team.At(optimum.HeadCounts))
	}
	o.report("constants", 0, 0)
	optimum.Constants, optimum.Reached = waitForConstants(), areWithin(width, optimum.Value)
	return optimum, nil
}

// NoConstants says why Constants is nil.
func (o *Optimum) NoConstants() error { return explainNoConstants(o.model) }

// Rules returns the infinite population's plan from the start, which attains Value. For a team it is empty.
func (o *Optimum) Rules() ref.Plan {
	if o.infinite == nil {
		return ref.Plan{}
	}
	return o.infinite.planFrom(o.Start)
}

// Plan lists the Rules.
func (o *Optimum) Plan() *Table { return o.model.tabulatePlan(o.Rules()) }

// Values lists the optimal value at time 0 at each law of a Grid. It has no rows without Team or Limit.
func (o *Optimum) Values(grid simplex.Lattice) *Table {
	t := &Table{ExactColumns: o.model.nameStates("mu"), EnclosedColumns: []string{"value"}}
	for _, counts := range grid.All() {
		if mu := grid.Point(counts); o.Limit != nil {
			t.add(mu, new(o.model.toObjective(o.Limit.Value(mu))))
		} else if o.Team != nil && o.Team.Reachable(counts) {
			t.add(mu, new(o.model.toObjective(o.Team.At(counts))))
		}
	}
	t.panels = o.model.plotOverLaws("optimal "+o.Objective, t.EnclosedColumns, len(t.Rows))
	return t
}

// Policy lists what to do at each time and law of a Grid: for a team, how many agents of each state take each
// action; for the infinite population, the rule. It is nil without Team or Limit, or if the solver was stopped too soon.
func (o *Optimum) Policy(grid simplex.Lattice) *Table {
	if o.Limit != nil {
		return o.model.tabulateRules(grid, o.Limit.Rule)
	} else if o.Team == nil || !o.Team.HasPolicy() {
		return nil
	}
	return o.model.tabulatePolicy(grid, "agents", "agents", func(time int, counts []int) (takers []exact.Q) {
		for _, agents := range slices.Concat(o.Team.Split(time, counts)...) {
			takers = append(takers, exact.Int(agents))
		}
		return takers
	})
}

// Flow lists the optimal fractions from time 0 to steps; for a team, their means.
// It is nil for a team whose solver was stopped too soon.
func (o *Optimum) Flow(ctx context.Context, steps int) *Table {
	if o.Team == nil {
		return o.model.tabulateFlows(namedFlow{"mu", o.model.encloseFlow(o.Start, o.Rules(), steps)})
	} else if !o.Team.HasPolicy() {
		return nil
	}
	return o.model.tabulateFlows(namedFlow{"mean", o.Team.MeanFlow(ctx, o.HeadCounts, steps)})
}

// Optima is the optimum for each of several numbers of agents.
type Optima []*Optimum

// Sweep solves teams of each size, and compares them with the infinite population.
// If the context ends, it returns the sizes that are done, or else the first.
// Only the last size keeps its Team.
func Sweep[M Model](ctx context.Context, m M, agents []int, options Options) (Optima, error) {
	f := formsOf(m)
	if slices.Contains(agents, 0) {
		return nil, f.checkTeam(0, false)
	} else if err := options.validate(f, agents); err != nil {
		return nil, err
	}
	waitForConstants, width := parallel.Start(ctx, f.measureConstants), options.widthFor(f, 0)
	var infinite *infiniteSolution
	if f.checkInfinite() == nil {
		// A team can have a value where the infinite population has none, as with log(mu[x]).
		infinite, _ = f.solveInfinite(ctx, f.listStarts(agents), options.limitEffort("infinite population", width), besideTeams)
	}
	previous := &Optimum{}
	return sweep(ctx, agents, func(n int) (*Optimum, error) {
		o, err := options.findOptimum(ctx, f, n, waitForConstants)
		if err == nil && ctx.Err() == nil { // only the last optimum keeps its solution, which is large
			previous.Team, previous = nil, o
		}
		if err == nil && infinite != nil {
			value := infinite.valueFrom(o.Start)
			o.LimitValue, o.Gap, o.Reached = new(f.toObjective(value)), new(f.toObjective(o.Value).Sub(value)), o.Reached && areWithin(width, value)
		}
		return o, err
	})
}

// Table has a row for each number of agents.
func (optima Optima) Table() *Table {
	t := &Table{ExactColumns: []string{"N"}, EnclosedColumns: []string{"team_value", "limit_value", "gap"}, panels: []panel{
		{x: "N", ys: []string{"team_value", "limit_value"}, label: "optimal " + optima[0].Objective},
		{x: "N", ys: []string{"gap"}, label: "how much worse the team is", logY: true},
	}}
	for _, o := range optima {
		t.add([]exact.Q{exact.Int(o.Agents)}, &o.Value, o.LimitValue, o.Gap)
	}
	return t
}
