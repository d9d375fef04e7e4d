package network

import "math/big"

// tree is a basis of the transport problem: a spanning tree of the sources,
// numbered from 0, and the sinks, numbered after them. Each node but the root
// stands for the arc to its parent. The tree is strongly feasible: an arc that
// carries nothing leads from a source up to a sink. So pivots cannot cycle.
type tree struct {
	sources int32
	root    int32
	parent  []int32 // −1 at a root
	size    []int32 // of the node's subtree
	// The nodes under a root form a ring in preorder, in which a subtree runs from its top to last[top].
	next, prev, last []int32
	// The reduced cost of an arc is its cost − potential[source] + potential[sink].
	// Only differences matter, so the potentials may drift and wrap around.
	potential []int64
	flow      []amount // at a root, the mass that is not yet assigned
	down, up  []int32  // buffers for the two halves of a cycle
}

// newForest makes each node a root.
func newForest(masses []*big.Int, sources int) tree {
	newList := func() []int32 { return make([]int32, len(masses)) }
	t := tree{int32(sources), 0, newList(), newList(), newList(), newList(), newList(), make([]int64, len(masses)), newAmounts(masses), newList(), newList()}
	for v := range int32(len(masses)) {
		t.parent[v], t.size[v], t.next[v], t.prev[v], t.last[v] = -1, 1, v, v, v
	}
	return t
}

// arcAbove returns the source and the sink, both counted from 0, of the arc from a node to its parent.
func (t *tree) arcAbove(v int32) (i, j int) {
	return int(min(v, t.parent[v])), int(max(v, t.parent[v]) - t.sources)
}

func (t *tree) link(v, w int32) { t.next[v], t.prev[w] = w, v }

// replaceLast updates each subtree, from v upward, that ends at oldLast.
func (t *tree) replaceLast(v, oldLast, newLast int32) {
	for ; v >= 0 && t.last[v] == oldLast; v = t.parent[v] {
		t.last[v] = newLast
	}
}

// attach makes the root v a child of parent. The caller updates the sizes.
func (t *tree) attach(v, parent int32) {
	end := t.last[v]
	t.replaceLast(parent, parent, end)
	t.link(end, t.next[parent])
	t.link(parent, v)
	t.parent[v] = parent
}

// pivot brings in the arc from source i to sink j, whose reduced cost is negative.
func (t *tree) pivot(i, j int32, reduced int64) {
	// The cycle runs down from the apex to i, across to j and up again.
	down, up, parent, size := t.down[:0], t.up[:0], t.parent, t.size
	for a, b := i, j; a != b; {
		if size[a] < size[b] {
			down, a = append(down, a), parent[a]
		} else {
			up, b = append(up, b), parent[b]
		}
	}
	path, other, anchor := down, up, j
	leaving, isUp := t.findLeavingArc(down, up)
	if isUp {
		path, other, anchor, reduced = up, down, i, -reduced
	}
	t.augment(path[leaving], down, up)

	// The subtree under the leaving arc moves to the anchor.
	top, moved := path[0], size[path[leaving]]
	for _, v := range path[leaving+1:] {
		size[v] -= moved
	}
	for _, v := range other {
		size[v] += moved
	}
	t.detachReversed(path[:leaving+1])
	if rest := int32(len(size)) - moved; rest < moved {
		t.shiftPotentials(t.root, rest, -reduced)
	} else {
		t.shiftPotentials(top, moved, reduced)
	}
	t.attach(top, anchor)
}

// detachReversed cuts off the subtree at the end of an upward path, and makes the start of the path
// its root. The flows move with their arcs, and the root gets that of the arc that is cut.
func (t *tree) detachReversed(path []int32) {
	top, cut := path[0], path[len(path)-1]
	t.replaceLast(t.parent[cut], t.last[cut], t.prev[cut])
	t.link(t.prev[cut], t.next[t.last[cut]])
	// Each node of the path follows the one below it, with what lay before and after that one's subtree.
	parent, size, next, prev, last, flow := t.parent, t.size, t.next, t.prev, t.last, t.flow
	end, before, after := last[top], prev[top], next[last[top]]
	for k, v := range path[1:] {
		previous := prev[v]
		t.link(end, v)
		end, before = before, previous
		if last[v] != last[path[k]] {
			t.link(end, after)
			end, after = last[v], next[last[v]]
		}
	}
	t.link(end, top)
	total, cutFlow := size[cut], flow[cut]
	for k := len(path) - 1; k > 0; k-- {
		v, below := path[k], path[k-1]
		parent[v], size[v], last[v], flow[v] = below, total-size[below], end, flow[below]
	}
	parent[top], size[top], last[top], flow[top] = -1, total, end, cutFlow
}

// findLeavingArc returns the last arc along the cycle whose flow reaches zero, which keeps the tree
// strongly feasible. Both halves are listed from below, and the arcs at even indices decrease.
func (t *tree) findLeavingArc(down, up []int32) (leaving int, isUp bool) {
	var minimum amount
	for k := 0; k < len(down); k += 2 {
		if flow := t.flow[down[k]]; minimum == nil || flow.less(minimum) {
			if flow.isZero() {
				return k, false
			}
			minimum, leaving = flow, k
		}
	}
	for k := 0; k < len(up); k += 2 {
		if flow := t.flow[up[k]]; minimum == nil || !minimum.less(flow) {
			minimum, leaving, isUp = flow, k, true
		}
	}
	return leaving, isUp
}

// augment sends the flow of the leaving arc round the cycle. That arc keeps it, for the entering one.
func (t *tree) augment(leaving int32, down, up []int32) {
	change := t.flow[leaving]
	if change.isZero() {
		return
	}
	for _, half := range [2][]int32{down, up} {
		for k, v := range half {
			if k%2 == 1 {
				t.flow[v].add(change)
			} else if v != leaving {
				t.flow[v].subtract(change)
			}
		}
	}
}

// shiftPotentials adds to the potentials of the count nodes under a root. It walks
// round their ring in both directions, so that two chains of loads overlap.
func (t *tree) shiftPotentials(root, count int32, by int64) {
	potential, next, prev := t.potential, t.next, t.prev
	first, last := root, prev[root]
	for ; count > 1; count -= 2 {
		potential[first] += by
		potential[last] += by
		first, last = next[first], prev[last]
	}
	potential[first] += int64(count) * by
}
