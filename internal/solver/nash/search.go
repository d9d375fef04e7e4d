package nash

import (
	"context"

	"github.com/mfcheck/mfcheck/internal/parallel"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

const (
	// Newton's method is possible up to this many unknowns for one time, and for all times.
	maxBlockSize = 128
	maxUnknowns  = 32_000
	// Up to this work for one Newton step a game is small, and Newton's method comes first.
	smallNewtonWork = 1e7
	// Up to this horizon tilted paths are quick, and are followed even where untilted ones succeed.
	shortHorizon = 64
	// A descent has this many operations, or iterations if those are more, for each unit of effort.
	descentOperations = 3e9
	descentIterations = 100
	// In a small game, a descent that comes before Newton's method has this many iterations.
	quickIterations = 400
	// Exploitabilities in units of the cost range. A small game reaches quickLevel whatever the tolerance.
	quickLevel    = 1e-6
	accurateLevel = 1e-9
	roundingLevel = 1e-13
)

func blockSizeOf(m *indexed.Model) int { return len(m.States) * (len(m.Actions) + 2) }

// FitsNewton reports whether Newton's method, which reaches rounding level, can run on the game.
func FitsNewton(m *indexed.Model) bool {
	return blockSizeOf(m) <= maxBlockSize && m.Horizon*blockSizeOf(m) <= maxUnknowns
}

// IsSmall reports whether several searches of the game are quick.
func IsSmall(m *indexed.Model) bool {
	blockSize := blockSizeOf(m)
	return FitsNewton(m) && m.Horizon*blockSize*blockSize*blockSize <= smallNewtonWork
}

// Options direct Search.
type Options struct {
	Tolerance, CostRange float64
	PathCount, Effort    int
	// FirstOnly orders the methods for the quickest first equilibrium, and leaves out the search for others.
	FirstOnly bool
	// Submit receives each candidate, and may keep it.
	Submit func(Candidate)
	// IsSolved reports whether a candidate so far has been proven to be within the tolerance.
	IsSolved func() bool
	// Report, if set, receives the exploitability after each iteration.
	Report func(exploitability float64)
}

// search is the state that all methods share.
type search struct {
	*Solver
	Options
	ctx context.Context
}

// Search runs each method in turn that suits the game. Once the
// context ends, it submits the best policy of the current method and stops.
func (s *Solver) Search(ctx context.Context, o Options) {
	methods := &search{s, o, ctx}
	isUnsolved := func() bool { return ctx.Err() == nil && !o.IsSolved() }
	target := max(o.Tolerance/2, roundingLevel*o.CostRange)
	accurate := min(target, accurateLevel*o.CostRange)
	iterations := o.Effort * max(descentOperations/s.work, descentIterations)
	o.Submit(methods.iterateResponses(s.uniformPolicy(), accurate, methods.report))
	if !o.FirstOnly {
		methods.searchPure(accurate)
	}
	switch {
	case !IsSmall(s.model):
		for start := 0; start < o.PathCount && (isUnsolved() || !o.FirstOnly && ctx.Err() == nil); start++ {
			methods.descend(start, target, iterations)
		}
	case !o.FirstOnly:
		methods.followPaths(target)
		if isUnsolved() {
			methods.descend(0, target, iterations/descentIterations)
		}
		return
	case isUnsolved():
		methods.descend(0, min(target, quickLevel*o.CostRange), quickIterations)
	}
	for _, path := range []int{untiltedPath, 0, 2, 3, 4, 5} {
		if FitsNewton(s.model) && isUnsolved() {
			o.Submit(methods.followPath(path, true))
		}
	}
	if o.FirstOnly && isUnsolved() {
		methods.searchPure(accurate)
	}
}

func (s *search) report(exploitability float64) {
	if s.Report != nil {
		s.Report(exploitability)
	}
}

// followPaths follows the paths in parallel, and reports their iterations in order. With a long horizon they
// are tilted only if the untilted path fails, which is the sign of a game with very many equilibria.
func (s *search) followPaths(target float64) {
	untilted := s.followPath(untiltedPath, false)
	s.Submit(untilted)
	tilted := s.model.Horizon <= shortHorizon || untilted.Exploitability > max(target, accurateLevel*s.CostRange)
	candidates, histories := make([]Candidate, s.PathCount), make([][]float64, s.PathCount)
	parallel.For(s.ctx, s.PathCount, smallNewtonWork, func(path int) {
		own := search{NewSolver(s.model), s.Options, s.ctx}
		if s.Report != nil {
			own.Report = func(exploitability float64) { histories[path] = append(histories[path], exploitability) }
		}
		if path != untiltedPath {
			candidates[path] = own.followPath(path, tilted)
		}
	})
	for path, candidate := range candidates {
		for _, exploitability := range histories[path] {
			s.Report(exploitability)
		}
		if candidate.Policy != nil {
			s.Submit(candidate)
		}
	}
}
