package team

import (
	"cmp"
	"context"
	"slices"

	"github.com/mfcheck/mfcheck/internal/parallel"
	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/mdp"
)

// isSmall reports whether exact arithmetic over so many steps takes a fraction of a second.
func (p *Problem) isSmall(steps int) bool { return len(p.counts) <= 21 && len(p.counts)*steps <= 130 }

// isTiny reports whether exact arithmetic over so many steps is about as quick as floats.
func (p *Problem) isTiny(steps int) bool { return len(p.counts) <= 6 && steps <= 6 }

// exactWork is roughly the operations in one exact law of the next head counts.
func (p *Problem) exactWork() int { return 100 * p.Total * len(p.counts) }

// stepBySplit returns the mean cost and the law of the next head counts under a split.
func (p *Problem) stepBySplit(t, rank int, split []int) (exact.Q, ref.Law, error) {
	costs, rows, err := p.exactStage(t, rank, split)
	if err != nil {
		return exact.Zero, nil, err
	}
	return rationals.Dot(costs, p.Point(split)), p.convolve(split, rows), nil
}

// evaluateCycle returns, by rank, the cost of repeating the steps of the given period for ever. That is a
// Markov chain on pairs of a phase and a head count. The result is void if the problem is stopped.
func (p *Problem) evaluateCycle(ctx context.Context, period int, step func(phase, rank int) (exact.Q, ref.Law, error)) []exact.Q {
	size := len(p.counts)
	costs, rows := make([]exact.Q, period*size), make([]ref.Law, period*size)
	for phase := range period {
		p.forEachRank(ctx, p.exactWork(), func(rank int) error {
			cost, law, err := step(phase, rank)
			costs[phase*size+rank], rows[phase*size+rank] = cost, append(make(ref.Law, (phase+1)%period*size), law...)
			return err
		})
	}
	values := make([]exact.Q, size)
	if !p.isStopped(ctx) {
		copy(values, parallel.Start(ctx, func() []exact.Q { return mdp.Evaluate(costs, rows, p.discount) })())
	}
	return values
}

// makeExact replaces a solution in floats by the exact one, unless the problem is stopped first.
func (p *Problem) makeExact(ctx context.Context, solution *Solution, tick func()) {
	splits := slices.Clone(solution.splits)
	values, err := toExact(p.terminal)
	p.err = cmp.Or(p.err, err)
	for t := p.horizon - 1; t >= 0 && !p.isStopped(ctx); t-- {
		values, splits[t] = p.backUpExactly(ctx, t, values, tick)
	}
	// Policy iteration ends at values that the backup leaves as they are, which proves them optimal.
	for isProven := p.horizon > 0; !isProven && !p.isStopped(ctx); {
		ofPolicy := p.evaluateCycle(ctx, 1, func(_, rank int) (exact.Q, ref.Law, error) { return p.stepBySplit(0, rank, splits[0][rank]) })
		values, splits[0] = p.backUpExactly(ctx, 0, ofPolicy, tick)
		if !p.isStopped(ctx) && !slices.EqualFunc(values, ofPolicy, exact.Q.AtMost) {
			panic("team: a backup is worse than the policy that it started from")
		}
		isProven = slices.EqualFunc(values, ofPolicy, exact.Q.Equal)
	}
	if !p.isStopped(ctx) {
		solution.splits = splits
		for rank, value := range values {
			solution.Values[rank] = exact.Point(value)
		}
	}
}

// backUpExactly returns the least Q-value at each head count and a split that
// attains it; on a tie, the one with most agents on the first actions. Floats rule
// out each split that is worse than another by more than their error explains.
// An earlier backup must have evaluated the stages of time t, for errorBound.
func (p *Problem) backUpExactly(ctx context.Context, t int, values []exact.Q, tick func()) ([]exact.Q, [][]int) {
	// Only a discount within 1e-300 of 1 can take values past the floats, and then no split is ruled out.
	const maxValue, maxMargin, unboundedMargin = 1e300, 1e280, 1e305
	w, base := make([]float64, len(values)), values[0].Div(p.unit).Floor().Mul(p.unit)
	for rank, value := range values {
		w[rank] = max(-maxValue, min(maxValue, value.Sub(base).Div(p.unit).Float()))
	}
	margin := 3 * p.errorBound(p.accuracy, w)
	if margin > maxMargin {
		margin = unboundedMargin
	}
	minima, splits := make([]exact.Q, len(values)), make([][]int, len(values))
	p.forEachRank(ctx, p.exactWork(), func(rank int) error {
		defer tick()
		result, err := p.minimiseSplit(ctx, t, rank, w, nil, margin)
		slices.SortFunc(result.near, func(a, b candidate) int { return slices.Compare(b.split, a.split) })
		for _, near := range result.near {
			if near.q > result.best.q+margin || ctx.Err() != nil {
				continue
			}
			cost, next, err := p.stepBySplit(t, rank, near.split)
			if err != nil {
				return err
			}
			if q := cost.Add(p.discount.Mul(rationals.Dot(next, values))); splits[rank] == nil || q.Less(minima[rank]) {
				minima[rank], splits[rank] = q, near.split
			}
		}
		return err
	})
	return minima, splits
}
