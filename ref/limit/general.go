package limit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"

	"github.com/mfcheck/mfcheck/internal/solver/descent"
	"github.com/mfcheck/mfcheck/internal/solver/refine"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
	"github.com/mfcheck/mfcheck/ref/limit/minorant"
)

// general solves a model that is no MDP. A Minorant bounds V from below, and
// the cost of the plan that is greedy against it bounds V from above.
type general struct {
	*dynamics
	ctx      context.Context
	width    float64
	scale    float64 // the width of the range of all values
	minorant *minorant.Minorant
	checker  *minorant.Checker
	solver   *refine.Solver // nil with one action, or if the model is too large

	queries map[string]*query
	slopes  *[]exact.Q // see valueSlopes; nil until needed
}

// query is what is known at one time and law.
type query struct {
	t     int
	mu    ref.Law
	rule  ref.Rule
	plan  ref.Plan // with no Cycle until value is set
	value exact.Interval
}

// offerPlan keeps a plan that costs at most the given upper bound, if that is the best so far.
func (a *query) offerPlan(plan ref.Plan, upper exact.Q) {
	if a.plan.Cycle == nil || upper.Less(a.value.Hi) {
		a.plan, a.value.Hi = plan, upper
	}
}

func newGeneral(ctx context.Context, m *ref.Model, starts []ref.Law, effort Effort) *general {
	g := &general{dynamics: newDynamics(m), ctx: ctx, width: effort.Width.Float(), queries: map[string]*query{}}
	values, floors := g.ranges[0], make([]float64, len(g.ranges))
	for t, bounds := range g.ranges {
		values, floors[t] = values.Hull(bounds), bounds.Lo
	}
	g.scale = values.Width()
	if len(m.Actions) == 1 || g.overflows || checkSize(m) != nil {
		return g
	}
	g.minorant = minorant.New(m, g.table, floors)
	g.checker, g.solver = g.minorant.NewChecker(), refine.New(ctx, g.minorant, values, cmp.Or(effort.Jobs, runtime.GOMAXPROCS(0)))
	work := cmp.Or(effort.Work, DefaultWork)
	g.solver.Budget, g.width = work, max(g.width, 4*g.solver.Noise())
	queries := make([]*query, len(starts))
	for i, start := range starts {
		queries[i] = g.query(0, start)
	}
	// Cells get a short run first. Quadratic functions then usually need far less work, from three smooth states on.
	const firstCellWork, minWork = 60_000, 480_000
	if n := len(m.States); (n > 3 || n == 3 && !g.hasJumps()) && len(starts) == 1 && work >= minWork {
		g.solver.Budget = firstCellWork
		g.improve(queries, effort.Progress)
		effort.Width, effort.Work = exact.FromFloat(g.width), work/4*3
		g.solver.Budget = work - g.improveByDuality(queries[0], effort)
	}
	if len(queries) != 1 || queries[0].plan.Cycle == nil || !g.isNarrow(queries[0].value) {
		g.improve(queries, effort.Progress)
	}
	g.solver.Budget = g.solver.Spent() + work // for other laws
	return g
}

// improveByDuality narrows the query at time 0 by local search and quadratic bounds. It returns the work that it used.
func (g *general) improveByDuality(a *query, effort Effort) int {
	const maxSteps, negligibleFraction = 4096, 1.0 / 64
	if g.isNarrow(a.value) || g.Horizon > maxSteps {
		return 0
	}
	m := indexed.FromTable(g.Model)
	m.Start = a.mu
	p, steps := newPlanner(g.ctx, m, nil, effort), g.Horizon
	p.lower = a.value.Bounds().Lo
	// An infinite horizon is cut where the rest of any plan costs far less than the width.
	for tail := g.scale; g.Horizon == 0 && steps < maxSteps && (tail > g.width*negligibleFraction || steps < minTruncatedSteps); tail *= g.discount.Hi {
		steps++
	}
	p.descend(descent.UniformRules(m, steps), shortSearch)
	p.descend(toFloatRules(a.plan, steps), shortSearch)
	p.boundByQuadratics()
	if p.err == nil { // a table is valid everywhere, so an error is an overflow, after which the cells go on alone
		a.value.Lo = a.value.Lo.Max(exact.FromFloat(p.lower))
		tolerance := g.planTolerance() * negligibleFraction
		plan := g.follow(g.dynamics, 0, a.mu, tolerance, 0, func(t int, _ position) ref.Rule {
			return roundRule(p.best.Rules[min(t, steps-1)], len(g.Actions), tolerance)
		})
		a.offerPlan(plan, g.planCost(0, a.mu, plan, g.width*negligibleFraction).Hi)
		if g.isNarrow(a.value) {
			a.rule = a.plan.At(0)
		}
	}
	return effort.Work - max(p.work, 0)/workUnit
}

func (g *general) query(t int, mu ref.Law) *query {
	t = min(t, g.Horizon)
	key := fmt.Sprint(t, mu)
	if g.queries[key] == nil {
		g.queries[key] = &query{t: t, mu: mu}
	}
	return g.queries[key]
}

// at returns the query with its value and plan.
func (g *general) at(t int, mu ref.Law) *query {
	a := g.query(t, mu)
	switch {
	case a.plan.Cycle != nil:
	case g.solver != nil && g.countStepsLeft(a.t) > 0:
		g.improve([]*query{a}, nil)
	default:
		a.plan = ref.Stationary(g.ruleAt(t, mu))
		a.value = g.planCost(a.t, mu, a.plan, g.width)
		if len(g.Actions) > 1 && g.countStepsLeft(a.t) > 0 {
			a.value.Lo = g.toInterval(a.t, g.ranges[a.t]).Lo
		}
	}
	return a
}

// ruleAt returns the greedy rule, which once given stays the same.
func (g *general) ruleAt(t int, mu ref.Law) ref.Rule {
	a := g.query(t, mu)
	if a.rule == nil {
		if g.solver != nil && a.plan.Cycle == nil && g.countStepsLeft(a.t) > 0 {
			g.solver.Refine([]minorant.Point{g.minorant.NewExactPoint(a.t, mu)}, g.width/2, nil)
		}
		a.rule = g.chooseRule(a.t, mu)
	}
	return a.rule
}

// improve narrows the queries to the width, or until that stops paying.
func (g *general) improve(queries []*query, progress func(exact.Interval)) {
	var points []minorant.Point
	for _, a := range queries {
		points = append(points, g.minorant.NewExactPoint(a.t, a.mu))
	}
	var widest exact.Interval
	enclose := func() {
		for i, a := range queries {
			g.enclose(a, points[i])
			if i == 0 || widest.Width().Less(a.value.Width()) {
				widest = a.value
			}
		}
		if progress != nil {
			progress(widest)
		}
	}
	// If the flows seemed good and the plans are not, lower the target and look further along the flows.
	const firstTargetFraction, maxAttempts = 0.7, 4
	for attempt := 0; attempt < maxAttempts && len(queries) > 0; attempt++ {
		g.solver.FlowDoublings = 2 * attempt
		isReached := g.solver.Refine(points, math.Ldexp(firstTargetFraction*g.width, -attempt), enclose)
		enclose()
		if !isReached || g.isNarrow(widest) {
			break
		}
	}
	g.solver.FlowDoublings = 0
}

func (g *general) isNarrow(value exact.Interval) bool {
	return value.Width().Float() <= g.width/form.Up
}

// boundBelow returns a proven lower bound on V at a point of time t. The solver only proposes the prices.
func (g *general) boundBelow(t int, at minorant.Point) exact.Q {
	return g.toInterval(t, exact.Bounds{Lo: g.checker.Lower(at, g.solver.FindCover(at)), Hi: g.ranges[t].Hi}).Lo
}

// enclose narrows a query with the present bound, trying longer and finer greedy plans until it has the width.
func (g *general) enclose(a *query, point minorant.Point) {
	if lower := g.boundBelow(a.t, point); a.plan.Cycle == nil || a.value.Lo.Less(lower) {
		a.value.Lo = lower
	}
	for _, precision := range []float64{1, 1 << 8, 1 << 16} {
		if a.plan.Cycle != nil && g.isNarrow(a.value) {
			return
		}
		a.offerPlan(g.planGreedily(a.t, a.mu, g.planTolerance()/precision))
		if g.ctx.Err() != nil || g.solver.Spent() >= g.solver.Budget || precision > 1 && !g.hasJumps() {
			return
		}
	}
}
