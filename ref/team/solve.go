package team

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"github.com/mfcheck/mfcheck/internal/solver/headcounts"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Solution is V_N, the optimal cost of N coordinated agents, at every head count.
type Solution struct {
	// Values encloses V_N at time 0, by rank.
	Values []exact.Interval

	problem *Problem
	splits  [][][]int // by time and rank. With an infinite horizon there is one time.
}

// At encloses V_N at the head counts.
func (s *Solution) At(counts []int) exact.Interval { return s.Values[s.problem.Rank(counts)] }

// Reachable reports whether the solution has a value and splits at the head counts.
// If a formula is undefined somewhere, it has them only where the team can go.
func (s *Solution) Reachable(counts []int) bool { return s.problem.isReachable(s.problem.Rank(counts)) }

// HasPolicy reports whether Split and MeanFlow may be called. It is false if the solver was stopped too soon.
func (s *Solution) HasPolicy() bool { return s.splits != nil }

// Split returns what a policy whose cost lies in Values does at a time and head counts.
func (s *Solution) Split(t int, counts []int) Split {
	return slices.Collect(slices.Chunk(s.splits[min(t, len(s.splits)-1)][s.problem.Rank(counts)], s.problem.actionCount))
}

// MeanFlow encloses E μ_t(x), indexed [t][x] for t from 0 to steps, for agents who start at
// the head counts and follow the policy. It stops at a finite horizon, and when the context ends.
func (s *Solution) MeanFlow(ctx context.Context, counts []int, steps int) (flow [][]exact.Interval) {
	p := s.problem
	steps = min(steps, cmp.Or(p.horizon, steps))
	moves := make([][]headcounts.Move, min(len(s.splits), steps))
	for t := range moves {
		moves[t] = p.movesOfSplits(ctx, t, s.splits[t])
		for rank := range moves[t] {
			moves[t][rank].Cost = 0
		}
	}
	// A mean of fractions stays in [0, 1], so every step has the same bound on its rounding.
	stepError, means := exact.FromFloat(p.errorBound(accuracy{rowError: p.rowError}, []float64{1})), make([][]float64, p.Parts)
	for t := range steps + 1 {
		row := make([]exact.Interval, p.Parts)
		for x := range row {
			if t == 0 || len(s.splits) > 1 { // where time matters, each time is a pass of its own
				means[x] = nil
				for _, counts := range p.counts {
					means[x] = append(means[x], float64(counts[x])/float64(p.Total))
				}
			}
			for _, earlier := range slices.Backward(moves[:min(t, len(moves))]) {
				means[x] = p.average(ctx, earlier, means[x], 1)
			}
			row[x] = exact.Point(exact.FromFloat(means[x][p.Rank(counts)])).Widen(stepError.Mul(exact.Int(t + 1)))
		}
		if ctx.Err() != nil {
			break
		}
		flow = append(flow, row)
	}
	return flow
}

// Solve encloses V_N at every head count. Where floats miss the width, it goes on exactly if that fits.
// If the context ends, it returns the enclosure so far; an indexed model may have none, and the error is
// then the context's. progress, unless it is nil, receives how much of a round is done, from several goroutines.
func (p *Problem) Solve(ctx context.Context, width exact.Q, progress func(done, total int)) (solution *Solution, err error) {
	p.run(ctx, func() { solution = p.solve(ctx, width, p.describeExcess(p.Total, true) == "", progress) })
	if err = p.err; errors.Is(err, ErrIrrational) {
		p.err = nil // enclosures in floats are still valid
		if !width.IsZero() {
			return solution, nil
		}
	}
	if err != nil || p.table == nil && !solution.HasPolicy() {
		return nil, cmp.Or(err, ctx.Err())
	}
	return solution, nil
}

func (p *Problem) solve(ctx context.Context, width exact.Q, exactIfTooWide bool, progress func(done, total int)) *Solution {
	var done atomic.Int64
	tick := func() {
		if round := len(p.counts) * max(p.horizon, 1); progress != nil {
			progress(int(done.Add(1)-1)%round+1, round)
		}
	}
	solution := &Solution{problem: p}
	var e enclosure
	if p.horizon > 0 {
		e, solution.splits = p.inductBackward(ctx, tick)
	} else {
		e, solution.splits = p.iteratePolicies(ctx, width, tick)
	}
	if !solution.HasPolicy() {
		solution.Values = slices.Repeat([]exact.Interval{p.valueRange}, len(p.counts))
		return solution
	}
	slack := p.slack(e)
	for _, w := range e.w {
		solution.Values = append(solution.Values, p.encloseValue(w, slack))
	}
	if width.IsZero() || width.Less(slack.Width()) && exactIfTooWide {
		p.makeExact(ctx, solution, tick)
	}
	return solution
}

// inductBackward is backward induction over a finite horizon. Times with the same splits share them.
func (p *Problem) inductBackward(ctx context.Context, tick func()) (enclosure, [][][]int) {
	e, splits := p.encloseTerminal(), make([][][]int, p.horizon)
	later := make([][]int, len(p.counts))
	for t := range slices.Backward(splits) {
		values, best := p.backUp(ctx, t, e.w, later, tick)
		if p.isStopped(ctx) {
			return e, nil
		}
		if !slices.EqualFunc(best, later, slices.Equal) {
			later = best
		}
		e, splits[t] = p.stepBack(e, values), later
	}
	return e, splits
}

// iteratePolicies is policy iteration. Every round proves an enclosure, and the narrowest is kept.
func (p *Problem) iteratePolicies(ctx context.Context, width exact.Q, tick func()) (narrowest enclosure, splits [][][]int) {
	// Rounding can make tied splits alternate for ever.
	stallLimit := 4 + len(p.counts)/8
	// A residual within this many radii is explained by rounding alone.
	const roundingRadii = 2.5
	proposer := headcounts.NewProposer(p.successors, p.sizes, p.discount.Float())
	w, previous := make([]float64, len(p.counts)), make([][]int, len(p.counts))
	for stalled := 0; stalled < stallLimit; stalled++ {
		values, best := p.backUp(ctx, 0, w, previous, tick)
		if p.isStopped(ctx) {
			break
		}
		e := p.encloseFixedPoint(w, p.stepBack(enclosure{w: w}, values))
		if splits == nil || p.slack(e).Width().Less(p.slack(narrowest).Width()) {
			narrowest, splits, stalled = e, [][][]int{best}, 0
		}
		onlyRounding := e.offset.Width().Mul(exact.One.Sub(p.discount)).AtMost(exact.FromFloat(roundingRadii * e.radius).Mul(p.discount))
		if p.slack(narrowest).Width().AtMost(width) || onlyRounding || slices.EqualFunc(best, previous, slices.Equal) {
			break
		}
		w, previous = proposer.ProposeValues(ctx, p.movesOfSplits(ctx, 0, best)), best
	}
	return narrowest, splits
}

// backUp returns the least Q-value at each head count, within errorBound, and
// a split whose Q-value is as near. It is void if the problem is stopped.
func (p *Problem) backUp(ctx context.Context, t int, w []float64, guesses [][]int, tick func()) (values []float64, splits [][]int) {
	values, splits = make([]float64, len(w)), make([][]int, len(w))
	p.forEachRank(ctx, p.backupWork(), func(rank int) error {
		result, err := p.minimiseSplit(ctx, t, rank, w, guesses[rank], 0)
		values[rank], splits[rank] = result.best.q, result.best.split
		tick()
		return err
	})
	return values, splits
}

// backupWork is roughly the operations of a backup at one head count.
func (p *Problem) backupWork() int {
	const perSplit = 100
	if p.readsActions {
		return perSplit * int(countCompositions(p.pairCount(), p.Total)) / len(p.counts)
	}
	return p.Total * len(p.counts)
}

// candidate is a split with its Q-value, cost + β·E w(next head counts).
type candidate struct {
	split []int
	q     float64
}

// minimum keeps the best candidate so far. With a positive margin it also keeps
// every candidate that was within the margin of the best when it was added.
type minimum struct {
	margin float64
	best   candidate
	near   []candidate
}

// add takes a candidate that is within the margin.
func (m *minimum) add(c candidate) {
	if m.margin > 0 {
		m.near = append(m.near, c)
	}
	if c.q <= m.best.q {
		m.best = c
	}
}

// minimiseSplit searches the splits at one time and head count. guess, if not nil, is tried first.
func (p *Problem) minimiseSplit(ctx context.Context, t, rank int, w []float64, guess []int, margin float64) (*minimum, error) {
	result := &minimum{margin: margin, best: candidate{q: math.Inf(1)}}
	if !p.readsActions {
		return result, p.branchAndBound(t, rank, w, guess, result)
	}
	_, err := p.enumerate(ctx, t, rank, w, nil, func(split []int, _ *stage, q float64) {
		// Later splits have more agents on the first actions, and win a tie.
		if q <= result.best.q+margin {
			result.add(candidate{slices.Clone(split), q})
		}
	})
	return result, err
}
