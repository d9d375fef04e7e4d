package team

import (
	"math/big"
	"sync"

	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// space is a lattice of head counts with its tables. Its methods add or remove one agent at a time.
type space struct {
	simplex.Lattice
	successors [][]int32
	sizes      []int
	buffers    sync.Pool // of *[]float64
}

func newSpace(lattice simplex.Lattice) *space {
	const initialVectors = 8
	newBuffer := func() any { return new(make([]float64, initialVectors*lattice.Size())) }
	return &space{lattice, lattice.Successors(), lattice.Sizes(), sync.Pool{New: newBuffer}}
}

// convolve returns the law of the head counts when groups[i] agents draw their
// states from rows[i], all independently. It keeps integers over one denominator.
func (s *space) convolve(groups []int, rows []ref.Law) ref.Law {
	weights, total, term := make([]big.Int, s.Size()), big.NewInt(1), new(big.Int)
	weights[0].SetInt64(1)
	added := 0
	for i, agents := range groups {
		if agents == 0 {
			continue
		}
		row, denominator := rationals.ToCommonDenominator(rows[i])
		for range agents {
			for rank := s.sizes[added] - 1; rank >= 0; rank-- {
				for y := 1; y < s.Parts; y++ {
					to := &weights[s.successors[y][rank]]
					to.Add(to, term.Mul(&weights[rank], row[y]))
				}
				weights[rank].Set(term.Mul(&weights[rank], row[0]))
			}
			total.Mul(total, denominator)
			added++
		}
	}
	law := make(ref.Law, len(weights))
	for rank := range law {
		law[rank] = exact.FromBig(&weights[rank], total)
	}
	return law
}

// markSupport marks the head counts that can result when each agent in state x moves to a y with canMove[x·states + y].
func (s *space) markSupport(counts []int, canMove []bool) []bool {
	possible, added := make([]bool, s.Size()), 0
	possible[0] = true
	for x, agents := range counts {
		for range agents {
			for rank := s.sizes[added] - 1; rank >= 0; rank-- {
				for y := s.Parts - 1; y > 0 && possible[rank]; y-- {
					if canMove[x*s.Parts+y] {
						possible[s.successors[y][rank]] = true
					}
				}
				possible[rank] = possible[rank] && canMove[x*s.Parts]
			}
			added++
		}
	}
	return possible
}

// averageOut averages v, a function of the next head counts of remaining agents, over
// the next states of some of them. It returns the function of the others, in buffer,
// which may be v. Most time is spent here, so the loop over a few states is unrolled.
func (s *space) averageOut(buffer, v []float64, remaining, agents int, law []float64) []float64 {
	for ; agents > 0; agents, remaining = agents-1, remaining-1 {
		mean := buffer[:s.sizes[remaining-1]]
		switch len(law) {
		case 2:
			p, q, v0, v1 := law[0], law[1], v[:len(mean)], v[1:len(mean)+1]
			for r := range mean {
				mean[r] = float64(p*v0[r]) + float64(q*v1[r])
			}
		case 3:
			// The successor in the last state follows that in the state before it.
			p, q, z, v0 := law[0], law[1], law[2], v[:len(mean)]
			for r, next := range s.successors[1][:len(mean)] {
				mean[r] = float64(p*v0[r]) + float64(q*v[next]) + float64(z*v[next+1])
			}
		case 4:
			p, q, y, z, v0, third := law[0], law[1], law[2], law[3], v[:len(mean)], s.successors[2][:len(mean)]
			for r, second := range s.successors[1][:len(mean)] {
				mean[r] = float64(p*v0[r]) + float64(q*v[second]) + float64(y*v[third[r]]) + float64(z*v[third[r]+1])
			}
		default:
			for r := range mean {
				sum := float64(law[0] * v[r])
				for y, next := range s.successors[1:] {
					sum += float64(law[y+1] * v[next[r]])
				}
				mean[r] = sum
			}
		}
		v = mean
	}
	return v
}
