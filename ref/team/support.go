package team

import (
	"cmp"
	"context"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
)

// Visits marks, indexed as the feedback is, each rule that agents who start at
// the head counts use with a positive probability.
func Visits(m *ref.Model, counts []int, feedback Feedback) [][]bool {
	p := New(m, counts)
	return p.explore(len(feedback), m.Horizon, func(t, rank int, canMove []bool) {
		stage, _ := p.floatStage(t, rank, nil) // a table has no errors
		for pair, probability := range slices.Concat(feedback.At(t)[rank]...) {
			if !probability.IsZero() {
				stage.options[pair].markMoves(canMove)
			}
		}
	})
}

// findReachable marks the head counts that some policy may reach from the start, at any time.
func (p *Problem) findReachable(ctx context.Context) (reachable []bool, err error) {
	reachable = p.explore(1, 0, func(_, rank int, canMove []bool) {
		for t := 0; err == nil && (t == 0 || p.readsTime && t < p.horizon); t++ {
			err = cmp.Or(p.markAllMoves(ctx, t, rank, canMove), ctx.Err())
		}
	})[0]
	return reachable, err
}

// markAllMoves marks the moves of every split.
func (p *Problem) markAllMoves(ctx context.Context, t, rank int, canMove []bool) error {
	mark := func(split []int, stage *stage, _ float64) {
		for pair, option := range stage.options {
			if split == nil || split[pair] > 0 {
				option.markMoves(canMove)
			}
		}
	}
	if p.kernelReadsActions {
		_, err := p.enumerate(ctx, t, rank, make([]float64, len(p.counts)), nil, mark)
		return err
	}
	stage, err := p.floatStage(t, rank, nil)
	if err == nil {
		mark(nil, stage, 0)
	}
	return err
}

// markMoves sets canMove[x·states + y] if the option may lead from x to y.
func (o option) markMoves(canMove []bool) {
	for y, probability := range o.law {
		if probability > 0 {
			canMove[o.state*len(o.law)+y] = true
		}
	}
}

// explore marks, by time and rank, the head counts that the marked moves of single agents lead to from the
// start, before the horizon. The last of the times stands for all later ones. The search is
// breadth first, so it meets each entry at its earliest time.
func (p *Problem) explore(times, horizon int, markMoves func(t, rank int, canMove []bool)) [][]bool {
	visits := slices.Collect(slices.Chunk(make([]bool, times*len(p.counts)), len(p.counts)))
	type node struct{ time, rank int }
	queue := []node{{0, p.Rank(p.start)}}
	visits[0][queue[0].rank] = true
	for ; len(queue) > 0 && queue[0].time+1 != horizon; queue = queue[1:] {
		at, canMove := queue[0], make([]bool, p.Parts*p.Parts)
		next := visits[min(at.time+1, times-1)]
		if !slices.Contains(next, false) {
			continue
		}
		markMoves(at.time, at.rank, canMove)
		for rank, isPossible := range p.markSupport(p.counts[at.rank], canMove) {
			if isPossible && !next[rank] {
				next[rank], queue = true, append(queue, node{at.time + 1, rank})
			}
		}
	}
	return visits
}
