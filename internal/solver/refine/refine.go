// Package refine looks for a good lower bound on the optimal value: it estimates V
// on the cells' vertices, shifts that down to a bound, splits the cells that cause
// the gap, and proposes prices. Nothing here is trusted; package minorant checks all of it.
package refine

import (
	"context"
	"math"

	"github.com/mfcheck/mfcheck/internal/solver/chain"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/minorant"
)

const (
	// stride is the factor by which one round of splits tries to narrow a gap.
	stride = 16
	// unreachableCost, times the range of the values, is the cost at which a target counts as out of reach.
	unreachableCost = 256
	// epsilon is the distance from 1 to the next float.
	epsilon = 0x1p-52
	// The work of copying one value, of visiting one edge and of one call, in units of roughly a nanosecond.
	copyWork, edgeWork, callWork = 20, 10, 200
)

// Solver refines one Minorant.
type Solver struct {
	// Budget is the work after which Refine stops splitting. See Spent.
	Budget int
	// FlowDoublings is how often the number of steps for which greedy flows are followed is doubled.
	FlowDoublings int
	// MergesFlows ends a flow of a finite horizon in a region that an earlier one has passed. That
	// makes points at every time affordable, but the gap of a flow then leaves out its tail.
	MergesFlows bool

	minorant.Shape
	ctx                  context.Context
	minorant             *minorant.Minorant
	pairCount            int
	totalWeight          float64 // the sum of the powers of β
	floor, scale         float64 // every value lies in [floor, floor + scale]
	jobs, work, maxCells int

	tolerance     float64 // an error of one step that does not matter
	cells         []*cell // by ID
	leaves        []*cell // of all layers
	layers        []layer
	vertices      map[vertexKey]*vertex
	isSolved      bool    // W has been solved for
	isStalling    bool    // the last round split few of the leaves
	splitCapacity int     // how many more splits this round may make
	workPerLeaf   float64 // of the last redraft
	searchers     []*searcher
	matrix        chain.Matrix
}

// New returns a solver for the bound w on a model whose values lie in the given range.
func New(ctx context.Context, w *minorant.Minorant, values exact.Bounds, jobs int) *Solver {
	const memory, fixedBytesPerCell = 512 << 20, 1000
	s := &Solver{Shape: w.Shape(), ctx: ctx, minorant: w, floor: values.Lo, scale: values.Width(), jobs: jobs, vertices: map[vertexKey]*vertex{}}
	n := s.States
	s.pairCount, s.layers, s.totalWeight = n*s.Actions, make([]layer, s.Horizon+1), 1/max(1-s.Discount, epsilon)
	if s.Horizon > 0 {
		s.totalWeight = min(s.totalWeight, float64(s.Horizon+1))
	}
	bytesPerCell := fixedBytesPerCell + 4*s.pairCount*(n*n+3*n+10) + 32*n*n // a leaf has a Source, and half the cells are leaves
	s.maxCells, s.tolerance = memory/bytesPerCell, s.Noise()/s.totalWeight
	s.searchers = []*searcher{s.newSearcher()}
	for id := range w.CellCount() {
		if id >= len(s.cells) || s.cells[id] == nil {
			s.addTree(id, nil)
		}
	}
	s.listLeaves()
	return s
}

// findTargets returns the roots of the time after t, or nil at the horizon. The first is the whole simplex.
func (s *Solver) findTargets(t int) []*cell {
	if s.Horizon > 0 && t >= s.Horizon {
		return nil
	}
	return s.layers[min(t+1, s.Horizon)].roots
}

// Noise is the width below which rounding hides all progress.
func (s *Solver) Noise() float64 {
	const relativeErrorOfAStep = 0x1p-44
	return float64(relativeErrorOfAStep * s.totalWeight * (math.Abs(s.floor) + s.scale))
}

// Spent counts the work done so far, in units of roughly a microsecond.
func (s *Solver) Spent() int {
	spent := s.work
	for _, searcher := range s.searchers {
		spent += searcher.work
	}
	return spent / 1000
}

// countAffordableLeaves is the number of leaves that the budget and the memory allow to be solved for and proven.
func (s *Solver) countAffordableLeaves() int {
	const minWorkPerLeaf = 0.1
	return int(min(float64(s.Budget-s.Spent())/(2*s.workPerLeaf+minWorkPerLeaf), float64(s.maxCells/2)))
}

// negligibleError is the least gain of one step for which a search goes on.
func (s *Solver) negligibleError() float64 {
	return s.Noise()/s.totalWeight + float64(s.tolerance/stride/stride)
}

// Refine raises the bound until, from each point, the greedy flow seems to cost
// at most the width more than it. It reports whether it got that far.
// On the way it calls onProof, if that is set, whenever a better bound is proven.
func (s *Solver) Refine(points []minorant.Point, width float64, onProof func()) (reached bool) {
	const firstProofWork, proofSpacing, firstGain = 100_000, 3, 1.0 / 64
	width = max(width, s.Noise())
	s.tolerance = width / s.totalWeight / stride
	proven, provenAt := s.isSolved, s.Spent()
	if !s.isSolved {
		s.redraft(firstGain * s.scale / s.totalWeight)
		s.isSolved = true
	}
	for s.ctx.Err() == nil {
		flows, gap := s.findWideFlows(points, width)
		// A long solve stops for a proof now and then, to have something to show.
		due := !proven && s.Spent() > proofSpacing*provenAt+firstProofWork
		hasSplit := false
		if gap > width && !due {
			hasSplit = s.splitLeaves(flows, width)
		}
		switch {
		case hasSplit:
			s.redraft(4 * max(width, gap/stride) / s.totalWeight)
			proven = false
		case !proven:
			s.prove()
			proven, provenAt = true, s.Spent()
			if due && onProof != nil {
				onProof()
			}
		default:
			return gap <= width
		}
	}
	return false
}
