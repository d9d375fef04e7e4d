// Package headcounts proposes, in floats, the values of a Markov chain on head
// counts. Nothing here is trusted: ref/team proves or rejects what it returns.
package headcounts

import (
	"context"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/parallel"
)

// Group is a number of agents who draw their next states independently from one law.
type Group struct {
	Agents int
	Law    []float64
}

func (g Group) equal(h Group) bool { return g.Agents == h.Agents && slices.Equal(g.Law, h.Law) }

// Move is what the chain does at one head count.
type Move struct {
	Cost   float64
	Groups []Group

	next []float64 // the law of the next head counts
}

// Proposer solves the chains of successive policies. It keeps the rows that a new policy does not change.
type Proposer struct {
	successors [][]int32
	sizes      []int
	discount   float64
	cycle      [][]Move
	values     []float64
}

// NewProposer returns a proposer for a lattice, given its Successors and Sizes.
func NewProposer(successors [][]int32, sizes []int, discount float64) *Proposer {
	return &Proposer{successors: successors, sizes: sizes, discount: discount, values: make([]float64, sizes[len(sizes)-1])}
}

// ProposeValues returns about the discounted cost of repeating the cycle, indexed [time][rank],
// for ever, up to an added constant. If it fails, the result is still finite.
func (p *Proposer) ProposeValues(ctx context.Context, cycle ...[]Move) []float64 {
	for t, moves := range cycle {
		parallel.For(ctx, len(moves), len(p.sizes)*len(moves), func(rank int) {
			if move := &moves[rank]; t < len(p.cycle) && slices.EqualFunc(move.Groups, p.cycle[t][rank].Groups, Group.equal) {
				move.next = p.cycle[t][rank].next
			} else {
				move.next = p.convolve(move.Groups)
			}
		})
	}
	p.cycle = cycle
	// With T the cycle's backup and b its discount, h = Th − b·h₀ differs from the values by a constant, and stays small as b nears 1.
	h, b := p.values, power(p.discount, len(cycle))
	findResidual := func(h []float64, costWeight float64) []float64 {
		residual := p.backUp(ctx, h, costWeight)
		for i := range residual {
			residual[i] -= h[i] + float64(b*h[0])
		}
		return residual
	}
	// A restart corrects the rounding of the run before it.
	const maxRuns, maxValue = 4, 1e100
	for range maxRuns {
		reduceResidual(ctx, h, findResidual(h, 1), func(direction []float64) []float64 {
			if len(cycle) == 1 {
				precondition(direction, cycle[0], p.discount)
			}
			return findResidual(direction, 0)
		})
	}
	if !(floats.Norm(h) < maxValue) {
		clear(h)
	}
	centered, middle := slices.Clone(h), float64((slices.Min(h)+slices.Max(h))/2)
	for rank := range centered {
		centered[rank] -= middle
	}
	return centered
}

// backUp applies v ↦ costWeight·cost + β·Pv for each time of the cycle, from the last to the first.
func (p *Proposer) backUp(ctx context.Context, v []float64, costWeight float64) []float64 {
	for _, moves := range slices.Backward(p.cycle) {
		later := v
		v = make([]float64, len(v))
		parallel.For(ctx, len(v), len(v)/2, func(rank int) {
			v[rank] = float64(costWeight*moves[rank].Cost) + float64(p.discount*floats.FastDot(moves[rank].next, later))
		})
	}
	return v
}

// precondition replaces v by about (I − βP)⁻¹v: a Gauss–Seidel sweep in each direction. It solves
// a chain that drifts one way, on which GMRES alone would need a step for each head count.
func precondition(v []float64, moves []Move, discount float64) {
	for i, move := range moves {
		v[i] = (v[i] + float64(discount*floats.FastDot(move.next[:i], v))) / (1 - float64(discount*move.next[i]))
	}
	for i, move := range slices.Backward(moves) {
		v[i] += discount * floats.FastDot(move.next[i+1:], v[i+1:]) / (1 - float64(discount*move.next[i]))
	}
}

// reduceResidual changes x until its residual is at rounding level. effectOf may improve a direction, and returns what
// adding it to x adds to the residual. The method is GMRES in the form that orthonormalises the effects.
// The next direction is the residual where that has shrunk, and otherwise the last effect, which keeps them independent.
func reduceResidual(ctx context.Context, x, residual []float64, effectOf func([]float64) []float64) {
	const acceptable, target, shrinkage, maxDirections = 0x1p-49, 0x1p-52, 0.9, 2000
	var directions, effects [][]float64
	for previous, tolerance := math.Inf(1), acceptable; len(effects) < min(len(x), maxDirections) && ctx.Err() == nil; tolerance = target {
		size, direction := floats.Norm(residual), slices.Clone(residual)
		if !(size > tolerance*floats.Norm(x)) {
			return
		} else if size > shrinkage*previous {
			copy(direction, effects[len(effects)-1])
		}
		effect := effectOf(direction)
		for i, earlier := range effects {
			overlap := floats.FastDot(earlier, effect)
			floats.AddScaled(effect, -overlap, earlier)
			floats.AddScaled(direction, -overlap, directions[i])
		}
		length := floats.Norm(effect)
		if !(length > 0) {
			return
		}
		for i := range effect {
			effect[i], direction[i] = effect[i]/length, direction[i]/length
		}
		step := -floats.FastDot(effect, residual)
		floats.AddScaled(x, step, direction)
		floats.AddScaled(residual, step, effect)
		directions, effects, previous = append(directions, direction), append(effects, effect), size
	}
}

// convolve adds the agents to the next head counts one at a time.
func (p *Proposer) convolve(groups []Group) []float64 {
	// A probability below this is dropped, before it can become a slow subnormal number.
	const negligible = 1e-25
	law, added := make([]float64, len(p.values)), 0
	law[0] = 1
	for _, group := range groups {
		for range group.Agents {
			for rank := p.sizes[added] - 1; rank >= 0; rank-- {
				mass := law[rank]
				if mass < negligible {
					law[rank] = 0
					continue
				}
				law[rank] = mass * group.Law[0]
				if len(group.Law) == 3 { // the two successors are adjacent
					next := law[p.successors[1][rank]:][:2]
					next[0], next[1] = next[0]+float64(mass*group.Law[1]), next[1]+float64(mass*group.Law[2])
					continue
				}
				for y := 1; y < len(group.Law); y++ {
					law[p.successors[y][rank]] += float64(mass * group.Law[y])
				}
			}
			added++
		}
	}
	return law
}
