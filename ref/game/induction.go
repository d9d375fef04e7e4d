package game

import (
	"context"
	"errors"
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// induction holds the two passes over time that evaluate a plan. T is a proven enclosure.
type induction[T any] struct {
	model     *indexed.Model
	numbers   enclosures[T]
	evaluator *indexed.Evaluator[T]
	plan      Plan

	flow      [][]T              // μ_t(x), for t from 0 to the horizon
	reachable [][]bool           // whether one agent can be in x at t, under any plan
	rows      []*indexed.Rows[T] // by time, if the forward pass has kept them
	rule      []T                // γ_t(u|x) of the current time
	joint     []T                // μ_t(x)·γ_t(u|x)
}

func newInduction[T any](m *indexed.Model, plan Plan, numbers enclosures[T]) *induction[T] {
	return &induction[T]{model: m, numbers: numbers, evaluator: indexed.NewEvaluator(m, numbers), plan: plan,
		rule: make([]T, len(m.Cost)), joint: make([]T, len(m.Cost))}
}

func evaluate[T any](ctx context.Context, m *indexed.Model, plan Plan, numbers enclosures[T]) (*Result, error) {
	in := newInduction(m, plan, numbers)
	if err := in.followFlow(ctx); err != nil {
		return nil, err
	}
	return in.induct(ctx)
}

// loadTime sets in.rule and, if asked, in.joint. It returns the point at which the model is evaluated.
func (in *induction[T]) loadTime(t int, needsJoint bool) indexed.Point[T] {
	mu, actionCount := in.flow[t], len(in.model.Actions)
	at := indexed.Point[T]{Time: t, Mu: mu, Used: func(x, _ int) bool { return in.reachable[t][x] }}
	weights, isWeights := in.plan.(Weights)
	if floatRule, isFloat := any(in.rule).([]exact.Bounds); isFloat && isWeights {
		floatEnclosures{}.loadWeights(floatRule, weights, t)
	} else if t < in.model.Horizon {
		for pair, probability := range slices.Concat(in.plan.At(t)...) {
			in.rule[pair] = in.numbers.FromRational(probability)
		}
	}
	if needsJoint {
		for x, mass := range mu {
			for pair := x * actionCount; pair < (x+1)*actionCount; pair++ {
				in.joint[pair] = in.numbers.Mul(mass, in.rule[pair])
			}
		}
		at.Joint = in.joint
	}
	return at
}

// followFlow computes μ_{t+1}(y) = Σ μ_t(x)·γ_t(u|x)·T(y|x,u).
func (in *induction[T]) followFlow(ctx context.Context) error {
	m := in.model
	in.flow, in.reachable = [][]T{make([]T, len(m.States))}, [][]bool{make([]bool, len(m.States))}
	for x, mass := range m.Start {
		in.flow[0][x], in.reachable[0][x] = in.numbers.FromRational(mass), mass.Sign() > 0
	}
	const maxKeptTransitions = 1 << 22
	keepsRows := m.KernelDependence() != 0 && m.TransitionCount()*m.Horizon <= maxKeptTransitions
	for t := range m.Horizon {
		rows, err := in.evaluator.Rows(in.loadTime(t, true))
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if keepsRows {
			in.rows = append(in.rows, rows.Clone())
		}
		mu, reachable := make([]T, len(m.States)), make([]bool, len(m.States))
		for pair, mass := range in.joint {
			if !in.reachable[t][pair/len(m.Actions)] {
				continue
			}
			next, probabilities := rows.Row(pair)
			for i, y := range next {
				mu[y] = in.numbers.Add(mu[y], in.numbers.Mul(mass, probabilities[i]))
				reachable[y] = reachable[y] || in.mayBePositive(probabilities[i])
			}
		}
		in.tighten(mu)
		in.flow, in.reachable = append(in.flow, mu), append(in.reachable, reachable)
	}
	return nil
}

func (in *induction[T]) loadRows(at indexed.Point[T]) (*indexed.Rows[T], error) {
	if in.rows != nil {
		return in.rows[at.Time], nil
	}
	return in.evaluator.Rows(at)
}

func (in *induction[T]) mayBePositive(a T) bool {
	_, greatest := in.numbers.Signs(a)
	return greatest > 0
}

// tighten intersects each mass with [0, 1], and with 1 minus the other masses.
// Without this, widths grow at each step even where the flow contracts.
func (in *induction[T]) tighten(mu []T) {
	n := in.numbers
	var zero, earlier T
	one := n.FromRational(exact.One)
	later := make([]T, len(mu)+1)
	for x, mass := range slices.Backward(mu) {
		later[x] = n.Add(later[x+1], mass)
	}
	for x, mass := range mu {
		complement, finite := n.Apply(indexed.OpSub, one, n.Add(earlier, later[x+1]), 0)
		mu[x] = n.meet(mass, n.Hull(zero, one))
		if finite {
			mu[x] = n.meet(mu[x], complement)
		}
		earlier = n.Add(earlier, mass)
	}
}

// induct is backward induction from the terminal cost, with Q(x,u) = c(x,u) + β·Σ T(y|x,u)·V_{t+1}(y).
// The plan's value is V_t(x) = Σ γ_t(u|x)·Q(x,u), and the best value is the least Q(x,u).
func (in *induction[T]) induct(ctx context.Context) (*Result, error) {
	m, n := in.model, in.numbers
	terminal, err := in.evaluator.Terminal(in.loadTime(m.Horizon, false))
	if err != nil {
		return nil, err
	}
	value, best := slices.Clone(terminal), slices.Clone(terminal)
	laterValue, laterBest := make([]T, len(value)), make([]T, len(value))
	response := purePlan{len(m.Actions), make([][]int32, m.Horizon)}
	discount, needsJoint := n.FromRational(m.Discount), m.Dependence()&indexed.OnActions != 0
	for t := m.Horizon - 1; t >= 0; t-- {
		at := in.loadTime(t, needsJoint)
		costs, costErr := in.evaluator.Costs(at)
		rows, rowErr := in.loadRows(at)
		if err := errors.Join(costErr, rowErr, ctx.Err()); err != nil {
			return nil, err
		}
		for y := range value {
			laterValue[y], laterBest[y] = n.Mul(discount, value[y]), n.Mul(discount, best[y])
		}
		clear(value)
		clear(best)
		response.actions[t] = make([]int32, len(value))
		for x, isReachable := range in.reachable[t] {
			for u := 0; isReachable && u < len(m.Actions); u++ {
				pair := x*len(m.Actions) + u
				next, probabilities := rows.Row(pair)
				if in.mayBePositive(in.rule[pair]) {
					value[x] = n.Add(value[x], n.Mul(in.rule[pair], n.addMean(costs[pair], next, probabilities, laterValue)))
				}
				q, isBetter := n.addMean(costs[pair], next, probabilities, laterBest), true
				if u > 0 {
					q, isBetter = n.takeMinimum(best[x], q)
				}
				best[x] = q
				if isBetter {
					response.actions[t][x] = int32(u)
				}
			}
		}
	}
	return in.buildResult(value, best, response)
}

var errOverflow = errors.New("the values of the game are beyond the range of float64")

// buildResult takes the means of the values at time 0 over the start.
func (in *induction[T]) buildResult(value, best []T, response Plan) (*Result, error) {
	n, flow := in.numbers, in.flow
	var meanValue, meanBest T
	for x, mass := range in.model.Start {
		meanValue, meanBest = n.Add(meanValue, n.Mul(n.FromRational(mass), value[x])), n.Add(meanBest, n.Mul(n.FromRational(mass), best[x]))
	}
	cost, costIsFinite := n.toInterval(meanValue)
	least, leastIsFinite := n.toInterval(meanBest)
	if !costIsFinite || !leastIsFinite {
		return nil, errOverflow
	}
	mu := func(t int) []exact.Interval {
		masses := make([]exact.Interval, len(flow[t]))
		for x, mass := range flow[t] {
			masses[x], _ = n.toInterval(mass) // it lies in [0, 1]
		}
		return masses
	}
	return &Result{Plan: in.plan, Cost: cost, Best: least, Exploitability: cost.Sub(least), Response: response, Mu: mu}, nil
}
