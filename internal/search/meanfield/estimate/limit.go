package estimate

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/candidate"
)

// stage is a model at one μ: the cost by state and action, and the kernel by those and the next state.
type stage struct{ cost, kernel []float64 }

func (e *Estimator) newRule() []float64 { return e.allocate(e.States * e.Actions) }

func (e *Estimator) newStage() stage {
	return stage{e.newRule(), e.allocate(e.States * e.Actions * e.States)}
}

// evaluateStage writes one model at μ.
func (e *Estimator) evaluateStage(side inequality.Side, mu []float64, out stage) stage {
	point := e.NewPoint(mu, e.terms)
	e.Evaluate(candidate.Cost.Of(side), point, out.cost)
	e.Evaluate(candidate.Kernel.Of(side), point, out.kernel)
	e.Work += 40 + 8*len(out.kernel) + e.Space.BaseWork
	return out
}

// option is what one choice in one state of a finite MDP costs, and the distribution that it leads to.
type option struct {
	cost float64
	next []float64
}

func (e *Estimator) optionAt(s stage, row int) option {
	return option{s.cost[row], s.kernel[row*e.States:][:e.States]}
}

func (o *option) addScaled(weight float64, other option) {
	o.cost += float64(weight * other.cost)
	floats.AddScaled(o.next, weight, other.next)
}

// step returns k(μ,γ) and F(μ,γ), which it writes to next.
func (e *Estimator) step(s stage, mu, rule, next []float64) option {
	clear(next)
	mean := option{next: next}
	for row, probability := range rule {
		mean.addScaled(probability*mu[row/e.Actions], e.optionAt(s, row))
	}
	return mean
}

// control writes the rule of time t at μ, and reports whether it no longer depends on t.
type control func(t int, mu, rule []float64) (isStationary bool)

// plan is a rule for each time. The last repeats for ever.
type plan [][]float64

func (p plan) apply(t int, _, rule []float64) bool {
	copy(rule, p[min(t, len(p)-1)])
	return t >= len(p)-1
}

func (e *Estimator) ownPlan() plan { return plan{e.Tables[candidate.Rule].Values} }

func (e *Estimator) applyPolicy(_ int, mu, rule []float64) bool {
	e.Evaluate(candidate.Policy, e.NewPoint(mu, e.terms), rule)
	return true
}

// rollOut returns the cost of a control from time t on, and the last distribution.
func (e *Estimator) rollOut(side inequality.Side, t int, start []float64, control control) (total float64, last []float64) {
	const maxSteps, negligible = 200, 1e-11
	mu, next, rule, s := append(e.allocate(e.States)[:0], start...), e.allocate(e.States), e.newRule(), e.newStage()
	for weight := 1.0; e.Horizon == 0 || t < e.Horizon; t, weight = t+1, weight*e.Discount {
		isStationary := control(t, mu, rule)
		cost := float64(weight * e.step(e.evaluateStage(side, mu, s), mu, rule, next).cost)
		switch {
		case e.Horizon > 0:
		case weight < negligible, isStationary && weight*floats.TV(mu, next) < negligible*(1-e.Discount):
			return total + cost/(1-e.Discount), mu
		case t >= maxSteps:
			return math.NaN(), mu
		}
		total, mu, next = total+cost, next, mu
	}
	return total, mu
}

func (e *Estimator) controlCost(side inequality.Side, t int, start []float64, control control) float64 {
	cost, _ := e.rollOut(side, t, start, control)
	return cost
}

func (e *Estimator) finalLaw(side inequality.Side) []float64 {
	_, mu := e.rollOut(side, 0, e.start, e.ownPlan().apply)
	return mu
}

// planCost is the cost of a plan from the start.
func (e *Estimator) planCost(side inequality.Side, p plan) float64 {
	if !e.isMDP[side] || len(p) > 1 || e.Horizon > 0 {
		return e.controlCost(side, 0, e.start, p.apply)
	}
	chain := make([]option, e.States)
	for x := range chain {
		chain[x] = e.step(e.stageAtVertex(side, x), e.Probes().Points[x].Mu, p[0], e.allocate(e.States))
	}
	return floats.Dot(e.start, e.solveChain(chain))
}

func (e *Estimator) stageAtVertex(side inequality.Side, x int) stage {
	rows := e.States * e.Actions
	return stage{e.evaluateAtProbes(candidate.Cost.Of(side))[x*rows:], e.evaluateAtProbes(candidate.Kernel.Of(side))[x*rows*e.States:]}
}

// feedbackCost is the cost of a control from the start. One that ignores μ and time is a plan.
func (e *Estimator) feedbackCost(side inequality.Side, control control, ignoresMu bool) float64 {
	if rule := e.newRule(); ignoresMu && control(0, e.start, rule) {
		return e.planCost(side, plan{rule})
	}
	return e.controlCost(side, 0, e.start, control)
}

func (e *Estimator) policyCost(side inequality.Side) float64 {
	return e.feedbackCost(side, e.applyPolicy, !e.DependsOnMu(candidate.Policy))
}

// value is V at μ. Where that is interpolated, it is the cost of the greedy policy, which is closer.
func (e *Estimator) value(side inequality.Side, mu []float64) float64 {
	o := e.optimum(side)
	if !o.isInterpolated {
		return o.value(0, mu)
	}
	cost := e.controlCost(side, 0, mu, o.greedy)
	e.interpolationError = max(e.interpolationError, math.Abs(cost-o.value(0, mu)))
	return cost
}

func (e *Estimator) estimateValueSlope() float64 {
	const minDistance = 1e-4
	other := e.Tables[candidate.Other].Values
	if floats.TV(e.start, other) < minDistance {
		return math.NaN()
	}
	return e.gap(e.value(trueModel, e.start), e.value(trueModel, other)) / floats.TV(e.start, other)
}

// TakesRule reports whether a loop, which is one of inequality.AnyLoop, executes the
// candidate's own rule: because the mask says so, or because that rule is optimal too.
func (e *Estimator) TakesRule(loop inequality.Needs) bool {
	return e.Mask.AnyPlan || e.estimateRuleRegret(loop) <= e.roundingError()
}

func (e *Estimator) estimateEps() float64 {
	if !e.Mask.AnyPlan || e.IgnoresActions(learned) {
		return 0
	}
	e.value(learned, e.start) // sets interpolationError
	return e.estimateRuleRegret(e.Space.Needs) + e.errorMargin()
}

// estimateRuleRegret returns the largest regret of the candidate's own rule in the learned model, among the loops.
func (e *Estimator) estimateRuleRegret(loops inequality.Needs) (maximum float64) {
	if e.IgnoresActions(learned) {
		return 0
	}
	own, o, s, next := e.ownPlan(), e.optimum(learned), e.newStage(), e.allocate(e.States)
	visit := func(t int, mu, rule []float64) bool {
		const firstSteps = 12
		if t < firstSteps || t%firstSteps == 0 {
			cost := e.step(e.evaluateStage(learned, mu, s), mu, own[0], next).cost
			maximum = max(maximum, cost+float64(e.Discount*o.value(t+1, next))-o.value(t, mu))
		}
		return own.apply(t, mu, rule)
	}
	if loops.Any(inequality.NeedsOpenLoop) {
		maximum = max(0, e.planCost(learned, own)-e.value(learned, e.start))
	}
	if loops.Any(inequality.NeedsClosedLoop) {
		e.rollOut(trueModel, 0, e.start, visit)
	}
	for t := 0; loops.Any(inequality.NeedsFeedback) && t < max(1, e.Horizon); t++ {
		for _, mu := range listHeadCounts(e.lattice()).laws {
			visit(t, mu, nil)
		}
	}
	return maximum
}

// findOpenPlan returns what open loop executes.
func (e *Estimator) findOpenPlan() plan {
	if e.openPlan == nil && e.TakesRule(inequality.NeedsOpenLoop) {
		e.openPlan = e.ownPlan()
	}
	if e.openPlan != nil {
		return e.openPlan
	}
	record := func(t int, mu, rule []float64) bool {
		isStationary := e.optimum(learned).greedy(t, mu, rule)
		e.openPlan = append(e.openPlan, append(e.newRule()[:0], rule...))
		return isStationary
	}
	if e.isMDP[learned] && e.Horizon == 0 {
		record(0, e.start, e.newRule())
	} else {
		e.rollOut(learned, 0, e.start, record)
	}
	for last := len(e.openPlan) - 1; last > 0 && slices.Equal(e.openPlan[last], e.openPlan[last-1]); last-- {
		e.openPlan = e.openPlan[:last]
	}
	return e.openPlan
}

func (e *Estimator) estimateOpenLoss() float64 {
	return e.excess(e.planCost(trueModel, e.findOpenPlan()), e.value(trueModel, e.start))
}

func (e *Estimator) estimateClosedLoss() float64 {
	control := control(e.ownPlan().apply)
	if !e.TakesRule(inequality.NeedsClosedLoop) {
		control = e.optimum(learned).greedy
	}
	return e.excess(e.feedbackCost(trueModel, control, e.isMDP[learned]), e.value(trueModel, e.start))
}
