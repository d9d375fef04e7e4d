// Package study answers questions about one model, as mfcheck solve and mfcheck
// loss do: its optimum, and what is lost by planning in a learned model or by
// having only N agents. Every number is a proven enclosure.
//
// A number of agents of 0 is the infinite population. The values of a reward
// model are rewards. If the context ends, a result holds the enclosures so far; a team
// of a general model may have none yet, and the error is then the context's.
package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/team"
)

// Options says how hard to work. Its zero value is a good default.
type Options struct {
	// Width is the widest enclosure accepted. The default is 1e-9 for a team, and otherwise 1e-4 up
	// to two states and 1e-3 beyond. Where the values are far from 1, it is scaled with them.
	Width exact.Q
	// Exact asks for a team's optimum as a fraction.
	Exact bool
	// Work is the budget of each infinite population, as in limit.Effort.
	Work int
	// Progress, if set, receives the current task, and how much of it is done; a total of 0
	// is unknown. It may be called from several goroutines.
	Progress func(task string, done, total int)
}

func (o Options) widthFor(f *forms, agents int) exact.Q {
	switch {
	case !o.Width.IsZero():
		return o.Width
	case agents > 0:
		return f.magnitude().Mul(exact.MustParse("1e-9"))
	case len(f.States) <= 2:
		return f.magnitude().Mul(exact.MustParse("1e-4"))
	}
	return f.magnitude().Mul(exact.MustParse("1e-3"))
}

func (o Options) report(task string, done, total int) {
	if o.Progress != nil {
		o.Progress(task, done, total)
	}
}

// validate refuses an option, or a population that does not fit.
func (o Options) validate(f *forms, agents []int) (err error) {
	switch {
	case len(agents) == 0:
		return errors.New("a sweep needs a number of agents")
	case o.Width.Sign() < 0:
		return fmt.Errorf("the width %v is negative", o.Width)
	case o.Exact && slices.Contains(agents, 0):
		return errors.New("an exact value needs a number of agents: the infinite population's optimum can be irrational")
	case slices.Equal(agents, []int{0}):
		return f.checkInfinite()
	}
	for _, n := range agents {
		err = cmp.Or(err, f.checkTeam(n, o.Exact))
	}
	return err
}

func (o Options) solveTeam(ctx context.Context, problem *team.Problem, width exact.Q) (*team.Solution, error) {
	task := fmt.Sprintf("optimum of %d agents", problem.Total)
	o.report(task, 0, 0)
	return problem.Solve(ctx, width, func(done, total int) { o.report(task, done, total) })
}

// sweep returns the result for each number of agents. If the context ends, it returns those that are done, or else the first.
func sweep[T any](ctx context.Context, agents []int, compute func(agents int) (T, error)) (results []T, err error) {
	for i, n := range agents {
		result, err := compute(n)
		if i > 0 && ctx.Err() != nil {
			break
		} else if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

// Population is who is controlled, and from where.
type Population struct {
	Agents int `json:"agents,omitempty"`
	// HeadCounts is the split of the agents that is nearest to the model's start.
	HeadCounts []int `json:"head_counts,omitempty"`
	// Start is the law at which every value is taken.
	Start ref.Law `json:"start"`
	// Objective is "cost" or "reward".
	Objective string `json:"objective"`
}

func (f *forms) newPopulation(agents int) Population {
	p := Population{Agents: agents, Start: f.Start, Objective: "cost"}
	if f.Reward {
		p.Objective = "reward"
	}
	if agents > 0 {
		p.HeadCounts = team.NearestCounts(f.Start, agents)
		p.Start = ref.Empirical(p.HeadCounts)
	}
	return p
}

func areWithin(width exact.Q, values ...exact.Interval) bool {
	return !slices.ContainsFunc(values, func(value exact.Interval) bool { return width.Less(value.Width()) })
}

// clampAtZero narrows the difference between a cost and an optimum.
func clampAtZero(difference exact.Interval) exact.Interval { return difference.Max(exact.Interval{}) }
