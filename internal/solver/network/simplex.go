package network

import (
	"math"
	"math/bits"
	"slices"
)

// solver is the network simplex method on rounded costs.
type solver struct {
	tree
	sinks int
	costs []int64 // by rows
	// An arc enters only if its reduced cost is below −tolerance. That is more than
	// the rounding along any cycle, so each pivot is right for the exact costs too.
	tolerance  int64
	candidates []arc
}

type arc struct {
	source, sink int32
	cost         int64
}

// forbidden is the cost of an arc that must not enter.
const forbidden = 1 << 62

// costBits bounds the rounded costs, so that a float holds them to a fraction
// of a unit and no path costs as much as 2⁶⁰.
func costBits(nodes int) int { return min(48, 60-bits.Len(uint(nodes))) }

func (s *solver) row(i int) []int64 { return s.costs[i*s.sinks:][:s.sinks] }

// computePotentials sets the potentials that give the tree's arcs the reduced cost 0.
func (s *solver) computePotentials() {
	s.potential[s.root] = 0
	for v := s.next[s.root]; v != s.root; v = s.next[v] {
		i, j := s.arcAbove(v)
		cost := s.row(i)[j]
		if v >= s.sources {
			cost = -cost
		}
		s.potential[v] = s.potential[s.parent[v]] + cost
	}
}

// optimise pivots among a short list of arcs. It lengthens the list from each source
// that has an arc that would enter by a clear margin, until no source has.
func (s *solver) optimise() {
	s.computePotentials()
	for listedCount := -1; listedCount < len(s.candidates); {
		s.pivotCandidates()
		listedCount = len(s.candidates)
		for i := range s.sources {
			if anyBelow(s.row(int(i)), s.potential[s.sources:], s.potential[i]-2*s.tolerance) {
				s.listCandidates(i)
			}
		}
	}
}

// anyBelow reports whether some costs[j] + offsets[j] is below the limit.
func anyBelow(costs, offsets []int64, limit int64) bool {
	offsets = offsets[:len(costs)]
	for j, cost := range costs {
		if cost+offsets[j]-limit < 0 {
			return true
		}
	}
	return false
}

// residueClassCount is odd, so that the sinks of a grid spread over them.
const residueClassCount = 15

// listCandidates splits the sinks into classes by their remainder, and lists the arc
// from source i to the cheapest of each class, the sinks' potentials added. It returns
// about the minimum of those costs.
func (s *solver) listCandidates(i int32) int64 {
	row, offsets := s.row(int(i)), s.potential[s.sources:]
	// A key is a reduced cost with its last bits, worth less than the tolerance,
	// replaced by the index. A salt for each row spreads ties over the sinks.
	own, mask := s.potential[i], int64(1)<<bits.Len(uint(len(row)))-1
	salt := int64(i) * 0x9e3779b1 >> 8
	var keys [residueClassCount]int64
	minimum := keys[:min(residueClassCount, len(row))]
	for k := range minimum {
		minimum[k] = math.MaxInt64
	}
	for start := 0; start < len(row); start += len(minimum) {
		part := row[start:min(start+len(minimum), len(row))]
		offsets, minimum, index := offsets[start:][:len(part)], minimum[:len(part)], (int64(start)^salt)&mask
		for k, cost := range part {
			minimum[k] = min(minimum[k], (cost+offsets[k]-own)&^mask|index)
		}
	}
	for k, key := range minimum {
		j := int32((key^salt)&mask) + int32(k)
		s.candidates = append(s.candidates, arc{i, s.sources + j, row[j]})
	}
	return slices.Min(minimum) &^ mask
}

// pivotCandidates pivots on the best candidate of each block in turn, until a full round finds none.
func (s *solver) pivotCandidates() {
	arcs, potential := s.candidates, s.potential
	block := int(math.Sqrt(float64(len(arcs)))) + 1
	for start, idle := 0, 0; idle < len(arcs); {
		part := arcs[start:min(start+block, len(arcs))]
		best, minimum := -1, -s.tolerance
		for k, a := range part {
			if reduced := a.cost - potential[a.source] + potential[a.sink]; reduced < minimum {
				best, minimum = k, reduced
			}
		}
		idle += len(part)
		if best >= 0 {
			s.pivot(part[best].source, part[best].sink, minimum)
			idle = 0
		}
		start += len(part)
		if start == len(arcs) {
			start = 0
		}
	}
}
