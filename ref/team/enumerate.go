package team

import (
	"context"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
)

// enumeration visits every split of one head count. A model that depends on the
// distribution of actions needs that: its costs and rows change with the split,
// so no box can be bounded from one stage, and a rule cannot be averaged agent by agent.
type enumeration struct {
	*Problem
	ctx           context.Context
	time, rank    int
	floatDiscount float64
	probabilities []float64 // of each pair under the rule; empty without a rule
	visit         func(split []int, stage *stage, q float64)
	// sharedRows is set if the rows do not depend on the split. Splits that begin alike then share their averages.
	sharedRows *stage

	split []int
	err   error
}

// enumerate returns the mean Q-value of agents who each draw an action from the rule, within
// errorBound + mixtureErrorBound. With a nil rule it passes every split to visit, in ascending order.
func (p *Problem) enumerate(ctx context.Context, t, rank int, w []float64, rule ref.Rule, visit func(split []int, stage *stage, q float64)) (float64, error) {
	e := enumeration{Problem: p, ctx: ctx, time: t, rank: rank, floatDiscount: p.discount.Float(), visit: visit,
		probabilities: roundProbabilities(slices.Concat(rule...)), split: make([]int, p.pairCount())}
	if !p.kernelReadsActions {
		e.sharedRows, e.err = p.floatStage(t, rank, nil)
	}
	buffer := p.buffers.Get().(*[]float64)
	defer p.buffers.Put(buffer)
	mean := e.descend(0, p.counts[rank][0], w, p.Total, *buffer)
	return mean, e.err
}

// mixtureErrorBound bounds the rounding of a mean over splits. A split's weight has
// 4 roundings for each agent and 1 for each pair, and its term passes at most N + 1
// additions for each action and 1 for each pair. Up to maxEnumeratedAgents the partial
// products, at most eᴺ, neither overflow nor magnify an underflow past the margin.
func (p *Problem) mixtureErrorBound(w []float64) float64 {
	roundings := (p.actionCount+4)*(p.Total+1) + 2*p.pairCount()
	maxQ := p.maxCost + maxMagnitude(w) + p.errorBound(p.accuracy, w)
	return float64(errorMargin * 0x1p-53 * float64(roundings) * maxQ)
}

// descend assigns the unassigned agents of the pair's state to it and the later
// actions, and then all later states. It returns Σ probability·Q over those assignments.
// With sharedRows, v is w with all but the remaining agents averaged out.
func (e *enumeration) descend(pair, unassigned int, v []float64, remaining int, buffer []float64) (sum float64) {
	if e.err != nil {
		return 0
	}
	if len(buffer) < len(v) {
		buffer = make([]float64, 2*len(v))
	}
	for unassigned == 0 {
		x := pair/e.actionCount + 1
		if x == e.Parts {
			return e.visitSplit(v, buffer)
		}
		pair, unassigned = x*e.actionCount, e.counts[e.rank][x]
	}
	isLastAction, weight := (pair+1)%e.actionCount == 0, 1.0
	for agents := 0; e.ctx.Err() == nil; agents++ {
		e.split[pair] = agents
		if agents == unassigned {
			sum += float64(weight * e.descend(pair, 0, v, remaining, buffer[len(v):]))
			break
		} else if !isLastAction {
			sum += float64(weight * e.descend(pair+1, unassigned-agents, v, remaining, buffer[len(v):]))
		}
		if len(e.probabilities) > 0 {
			if e.probabilities[pair] == 0 {
				break
			}
			weight *= e.probabilities[pair] * float64(unassigned-agents) / float64(agents+1) // C(unassigned, agents)·p^agents
		}
		if e.sharedRows != nil {
			v = e.averageOut(buffer, v, remaining, 1, e.sharedRows.options[pair].law)
			remaining--
		}
	}
	e.split[pair] = 0
	return sum
}

// visitSplit returns the Q-value of e.split.
func (e *enumeration) visitSplit(v, buffer []float64) float64 {
	stage, err := e.floatStage(e.time, e.rank, e.split)
	if err != nil {
		e.err = err
		return 0
	}
	cost, remaining := 0.0, e.Total
	for pair, agents := range e.split {
		if agents == 0 {
			continue
		}
		cost += float64(float64(agents) * stage.options[pair].cost)
		if e.sharedRows == nil {
			v = e.averageOut(buffer, v, remaining, agents, stage.options[pair].law)
			remaining -= agents
		}
	}
	q := cost/float64(e.Total) + float64(e.floatDiscount*v[0])
	if e.visit != nil {
		e.visit(e.split, stage, q)
	}
	return q
}
