package simplex

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// unbounded stands for infinity: it puts a steep cell first in line to be split.
var unbounded = exact.Int(2).Pow(4096)

// Lipschitz encloses the least K with norm(fs(μ) − fs(ν)) ≤ K‖μ − ν‖. The unit
// ball of total variation has its corners at e_to − e_from, so K is the largest
// slope in such a direction. The result is nil if a function jumps, or if no
// finite K could be proven.
func Lipschitz(states int, norm Gauge, fs []*ref.Func, budget Budget) *exact.Interval {
	return lipschitzOfAll(states, norm, [][]*ref.Func{fs}, budget)
}

// lipschitzOfAll encloses the largest Lipschitz among several vectors of functions.
func lipschitzOfAll(states int, norm Gauge, vectors [][]*ref.Func, budget Budget) *exact.Interval {
	var objectives []objective
	standard := Standard(states)
	for _, fs := range vectors {
		if !areContinuous(states, fs) {
			return nil
		} else if allSatisfy(fs, isConstant) {
			continue
		} else if allSatisfy(fs, (*ref.Func).IsAffine) {
			// The slope along an edge is the difference between its ends.
			var atVertex [][][]exact.Q
			for _, vertex := range standard {
				atVertex = append(atVertex, [][]exact.Q{ref.ValuesAt(fs, vertex)})
			}
			slope := maxDistance(norm, atVertex)
			objectives = append(objectives, objective{standard, func(*local) exact.Interval { return slope }})
			continue
		}
		domain := standard.reduceFor(fs)
		for to := range states {
			for from := range to {
				d := &direction{standard[from], standard[to]}
				objectives = append(objectives, objective{domain, func(l *local) exact.Interval {
					sup := l.encloseSup(norm, fs, d)
					l.faces = nil // a continuous function has no slope of its own on a face
					if l.isSteep {
						return exact.Interval{Hi: unbounded}
					}
					return sup
				}})
			}
		}
	}
	if constant := maximise(budget, objectives...); constant.Hi.Less(unbounded) {
		return &constant
	}
	return nil
}

// maxDistance is the largest norm(a − b) for vectors a and b of different groups.
func maxDistance(norm Gauge, groups [][][]exact.Q) (largest exact.Interval) {
	var difference []exact.Interval
	for i, group := range groups {
		for _, b := range slices.Concat(groups[:i]...) {
			for _, a := range group {
				difference = difference[:0]
				for j := range a {
					difference = append(difference, exact.Point(a[j].Sub(b[j])))
				}
				largest = largest.Max(norm(difference))
			}
		}
	}
	return largest
}

// areContinuous reports whether the branches of every If in the functions are proven to agree where its test is 0.
func areContinuous(states int, fs []*ref.Func) bool {
	return allSatisfy(fs, func(f *ref.Func) bool {
		if f.Op == ref.OpIf {
			// The inner Ifs leave the difference on the plane test = 0, and 0 off it.
			test, zero := f.Args[0], ref.Const(exact.Zero)
			onPlane := ref.If(test, ref.If(test.Neg(), f.Args[1].Sub(f.Args[2]), zero), zero)
			if !Sup(Standard(states), MaxNorm, []*ref.Func{onPlane}, Quick).IsZero() {
				return false
			}
		}
		return !f.HasIf() || areContinuous(states, f.Args)
	})
}
