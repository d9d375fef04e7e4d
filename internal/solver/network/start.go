package network

import (
	"cmp"
	"math"
	"math/big"
	"slices"
)

const (
	minClusteredPoints = 50 // points on each side
	clusterSize        = 4
	landmarkCount      = 8
)

// newSolver returns a solver with a first tree and a first list of candidates,
// for positive masses with the sources' first.
func newSolver(masses []*big.Int, sourceCount int, costs []int64) *solver {
	s := &solver{tree: newForest(masses, sourceCount), sinks: len(masses) - sourceCount, costs: costs, tolerance: 2 * int64(len(masses))}
	nodes := slices.Clone(s.last) // each node is its own subtree
	sources, sinks := nodes[:sourceCount], nodes[sourceCount:]
	if min(len(sources), len(sinks)) >= minClusteredPoints {
		if clusters := s.clusterNodes(sources, sinks); s.hasGeometry(clusters) {
			s.startFromCoarse(masses, clusters, s.clusterNodes(sinks, sources))
			return s
		}
	}
	s.listFirstCandidates()
	s.root = s.assignGreedily(sources, sinks)[0]
	return s
}

// listFirstCandidates lists the arcs that are cheap by the sinks' potentials, and
// gives each source the potential of its cheapest.
func (s *solver) listFirstCandidates() {
	s.candidates = make([]arc, 0, 2*int(s.sources)*min(residueClassCount, s.sinks))
	for i := range s.sources {
		s.potential[i] = s.listCandidates(i)
	}
}

// cost returns the cost between two nodes on different sides.
func (s *solver) cost(v, w int32) int64 {
	return s.costs[int(min(v, w))*s.sinks+int(max(v, w)-s.sources)]
}

// findCheapest returns the index of the node among others whose arc with v has the least reduced cost.
func (s *solver) findCheapest(v int32, others []int32) (index int) {
	offset, stride, sign := int(v)*s.sinks-int(s.sources), 1, int64(1) // along a row
	if v >= s.sources {
		offset, stride, sign = int(v-s.sources), s.sinks, -1
	}
	costs, potential, minimum := s.costs, s.potential, int64(math.MaxInt64)
	for k, w := range others {
		if reduced := costs[offset+int(w)*stride] + sign*potential[w]; reduced < minimum {
			index, minimum = k, reduced
		}
	}
	return index
}

// assignGreedily empties each node of a group into the cheapest open nodes of the other
// side, and returns those that stay open. A node that runs out hangs from the
// other end of its last arc, which carries what it had left. On a tie that node
// is the sink, unless it is the last one, so the tree is strongly feasible.
func (s *solver) assignGreedily(group, open []int32) []int32 {
	for _, v := range group {
		for s.parent[v] < 0 {
			index := s.findCheapest(v, open)
			child, parent := max(v, open[index]), min(v, open[index])
			if s.flow[parent].less(s.flow[child]) || parent == v && len(open) == 1 {
				child, parent = parent, child
			}
			s.flow[parent].subtract(s.flow[child])
			s.attach(child, parent)
			s.size[parent] += s.size[child]
			if child != v {
				open = slices.Delete(open, index, index+1)
			}
		}
	}
	return open
}

// startFromCoarse solves the problem in which each cluster is merged into its
// first member. It assigns mass along that tree from the leaves up, and estimates the
// potentials from those of the clusters.
func (s *solver) startFromCoarse(masses []*big.Int, sources, sinks [][]int32) {
	clusters := slices.Concat(sources, sinks)
	merged, costs := make([]*big.Int, len(clusters)), make([]int64, 0, len(sources)*len(sinks))
	for k, cluster := range clusters {
		merged[k] = new(big.Int)
		for _, v := range cluster {
			merged[k].Add(merged[k], masses[v])
		}
	}
	for _, from := range sources {
		row := s.row(int(from[0]))
		for _, to := range sinks {
			costs = append(costs, row[to[0]-s.sources])
		}
	}
	coarse := newSolver(merged, len(sources), costs)
	coarse.optimise()
	coarse.computePotentials()

	minima := slices.Repeat([]int64{math.MaxInt64}, s.sinks)
	for k, from := range sources {
		own := coarse.potential[k]
		for j, cost := range s.row(int(from[0])) {
			minima[j] = min(minima[j], cost-own)
		}
	}
	for j, value := range minima {
		s.potential[int(s.sources)+j] = -value
	}
	s.listFirstCandidates()
	for v := coarse.prev[coarse.root]; v != coarse.root; v = coarse.prev[v] {
		clusters[coarse.parent[v]] = s.assignGreedily(clusters[v], clusters[coarse.parent[v]])
	}
	s.root = clusters[coarse.root][0]
}

// hasGeometry reports whether sources of one cluster differ far less in what they
// prefer than other sources do, as they do when costs come from a geometry.
func (s *solver) hasGeometry(clusters [][]int32) bool {
	var within, between float64
	for k, cluster := range clusters {
		v, w := s.sources+int32((31*k+1)%s.sinks), s.sources+int32((17*k+s.sinks/2)%s.sinks)
		preference := func(i int32) float64 { return float64(s.cost(i, v) - s.cost(i, w)) }
		within += math.Abs(preference(cluster[0]) - preference(cluster[len(cluster)-1]))
		between += math.Abs(preference(cluster[0]) - preference(clusters[(k+len(clusters)/2)%len(clusters)][0]))
	}
	return 3*within < between
}

// clusterNodes groups nodes whose costs to a few nodes of the other side are alike,
// by halving along the cost that varies most. A cluster starts with its middle node.
func (s *solver) clusterNodes(nodes, others []int32) (clusters [][]int32) {
	profiles := make([][landmarkCount]int64, len(s.parent))
	for _, v := range nodes {
		for l := range landmarkCount {
			profiles[v][l] = s.cost(v, others[l*(len(others)-1)/(landmarkCount-1)])
		}
	}
	var split func(nodes []int32)
	split = func(nodes []int32) {
		if len(nodes) <= clusterSize {
			clusters = append(clusters, slices.Concat(nodes[len(nodes)/2:], nodes[:len(nodes)/2]))
			return
		}
		landmark, maxSpread := 0, int64(0)
		for l := range landmarkCount {
			low, high := int64(math.MaxInt64), int64(math.MinInt64)
			for _, v := range nodes {
				low, high = min(low, profiles[v][l]), max(high, profiles[v][l])
			}
			if high-low > maxSpread {
				landmark, maxSpread = l, high-low
			}
		}
		slices.SortFunc(nodes, func(v, w int32) int { return cmp.Compare(profiles[v][landmark], profiles[w][landmark]) })
		half := (len(nodes)/clusterSize + 1) / 2 * clusterSize
		split(nodes[:half])
		split(nodes[half:])
	}
	split(slices.Clone(nodes))
	return clusters
}
