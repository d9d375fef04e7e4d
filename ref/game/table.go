package game

import (
	"cmp"
	"context"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// Flow encloses the population's law at the times 0 … H: μ_t(x) is in flow[t][x].
type Flow [][]exact.Interval

// Given is the flow of the given laws.
func Given(laws ...ref.Law) Flow {
	flow := make(Flow, len(laws))
	for t, law := range laws {
		for _, mass := range law {
			flow[t] = append(flow[t], exact.Point(mass))
		}
	}
	return flow
}

// Evaluation is a Result with its flow and its response written out.
type Evaluation struct {
	Flow           Flow
	Cost           exact.Interval
	Best           exact.Interval
	Response       ref.Plan
	Exploitability exact.Interval
}

// Equilibrium is a plan with the proof of how near to an equilibrium it is.
type Equilibrium struct {
	Plan ref.Plan
	Evaluation
}

// Within reports whether the exploitability is proven to be at most the tolerance.
func (e Equilibrium) Within(tolerance exact.Q) bool { return e.Exploitability.Hi.AtMost(tolerance) }

// Result returns the same outcome in the form that general models have.
func (e Equilibrium) Result() *Result {
	return &Result{e.Plan, e.Cost, e.Best, e.Exploitability, e.Response, func(t int) []exact.Interval { return e.Flow[t] }}
}

// Flow lists Mu up to the horizon.
func (r *Result) Flow(horizon int) (flow Flow) {
	for t := range horizon + 1 {
		flow = append(flow, r.Mu(t))
	}
	return flow
}

func (r *Result) expand(horizon int) Evaluation {
	return Evaluation{r.Flow(horizon), r.Cost, r.Best, Expand(r.Response, horizon), r.Exploitability}
}

// mustSucceed is for a valid ref.Model, whose entries are defined and whose rows are laws at every μ.
func mustSucceed(result *Result, err error) *Result {
	if err != nil {
		panic(err)
	}
	return result
}

// Evaluate is EvaluateIndexed for a ref.Model.
func Evaluate(m *ref.Model, plan ref.Plan, width exact.Q) Evaluation {
	return mustSucceed(EvaluateIndexed(context.Background(), indexed.FromTable(m), plan, width)).expand(m.Horizon)
}

// BestResponse encloses the least that one agent can pay against any flow, and
// returns a plan as in Result.Response.
func BestResponse(m *ref.Model, flow Flow, precision int) (exact.Interval, ref.Plan) {
	numbers := rationalEnclosures{Rationals: indexed.Rationals{Precision: precision}}
	in := newInduction(indexed.FromTable(m), Uniform(len(m.States), len(m.Actions)), numbers)
	in.flow, in.reachable = flow, slices.Repeat([][]bool{slices.Repeat([]bool{true}, len(m.States))}, len(flow))
	result := mustSucceed(in.induct(context.Background()))
	return result.Best, Expand(result.Response, m.Horizon)
}

// Solve is SolveIndexed for a ref.Model. With one path it stops at the first equilibrium.
// It returns the context's error if the context ends.
func Solve(ctx context.Context, m *ref.Model, tolerance exact.Q, paths int) ([]Equilibrium, error) {
	negligible := tolerance.Mul(exact.Frac(1, 1<<30))
	results, err := SolveIndexed(ctx, indexed.FromTable(m), Search{Tolerance: tolerance, Width: negligible, Paths: paths, FirstOnly: paths == 1})
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	var found []Equilibrium
	for _, result := range results {
		found = append(found, Equilibrium{Expand(result.Plan, m.Horizon), result.expand(m.Horizon)})
	}
	return found, nil
}
