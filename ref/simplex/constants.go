package simplex

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// The constants below are exact for piecewise affine models, and otherwise
// enclosures as narrow as the budget allows. None looks at the terminal cost.

// Delta is Dobrushin's δ_T: the sup of ‖T(·|x,u,μ) − T(·|x′,u′,μ)‖ over x ≠ x′.
func Delta(m *ref.Model, budget Budget) exact.Interval {
	return supAcrossStates(m, m.Kernel, HalfL1, budget)
}

// Span is the sup of c(x,u,μ) − c(x′,u′,μ) over x ≠ x′.
func Span(m *ref.Model, budget Budget) exact.Interval {
	return supAcrossStates(m, costVectors(m), MaxNorm, budget)
}

// Kf is the least Lipschitz constant of T in μ, or nil if it is not proven finite, as when T jumps.
func Kf(m *ref.Model, budget Budget) *exact.Interval {
	return lipschitzOfAll(len(m.States), HalfL1, slices.Concat(m.Kernel...), budget)
}

// Kc is the least Lipschitz constant of c in μ, or nil if it is not proven finite, as when c jumps.
func Kc(m *ref.Model, budget Budget) *exact.Interval {
	return lipschitzOfAll(len(m.States), MaxNorm, slices.Concat(costVectors(m)...), budget)
}

// Kpi is the least Lipschitz constant of the policy in μ, or nil if it is not proven finite.
func Kpi(p ref.Policy, budget Budget) *exact.Interval {
	return lipschitzOfAll(len(p), HalfL1, p, budget)
}

// CostRange encloses inf c and sup c.
func CostRange(m *ref.Model, budget Budget) (inf, sup exact.Interval) {
	costs := slices.Concat(costVectors(m)...)
	negated := func(v []exact.Interval) exact.Interval { return v[0].Neg() }
	return supOverSimplex(m, costs, negated, budget).Neg(), supOverSimplex(m, costs, MaxEntry, budget)
}

// CostError is λ_c, the sup of |c − ĉ|.
func CostError(m *ref.Model, learned *ref.Model, budget Budget) exact.Interval {
	return supOverSimplex(m, acrossModels(costVectors(m), costVectors(learned)), MaxNorm, budget)
}

// KernelError is λ_T, the sup of ‖T − T̂‖.
func KernelError(m *ref.Model, learned *ref.Model, budget Budget) exact.Interval {
	return supOverSimplex(m, acrossModels(m.Kernel, learned.Kernel), HalfL1, budget)
}

// vector is a row of the kernel, or a cost alone.
type vector = []*ref.Func

func allSatisfy(fs vector, property func(*ref.Func) bool) bool {
	return !slices.ContainsFunc(fs, func(f *ref.Func) bool { return !property(f) })
}

func isConstant(f *ref.Func) bool { return f.Op == ref.OpConst }

// costVectors gives the costs the shape of the kernel.
func costVectors(m *ref.Model) (costs [][]vector) {
	for _, byAction := range m.Cost {
		costs = append(costs, slices.Collect(slices.Chunk(byAction, 1)))
	}
	return costs
}

// supAcrossStates is the sup of norm(table[x][u] − table[x′][u′]) over x ≠ x′.
// For an affine table that is convex in μ, and so largest at a vertex.
func supAcrossStates(m *ref.Model, table [][]vector, norm Gauge, budget Budget) (sup exact.Interval) {
	entries, vertices := slices.Concat(slices.Concat(table...)...), Standard(len(table))
	if !allSatisfy(entries, (*ref.Func).IsAffine) {
		return supOverSimplex(m, acrossStates(table), norm, budget)
	} else if allSatisfy(entries, isConstant) {
		vertices = vertices[:1]
	}
	for _, vertex := range vertices {
		values := make([][][]exact.Q, len(table))
		for x, byAction := range table {
			for _, v := range byAction {
				values[x] = append(values[x], ref.ValuesAt(v, vertex))
			}
		}
		sup = sup.Max(maxDistance(norm, values))
	}
	return sup
}

// acrossStates lists table[x][u] − table[x′][u′] for x′ < x.
func acrossStates(table [][]vector) (differences []vector) {
	for x := range table {
		for _, other := range slices.Concat(table[:x]...) {
			for _, own := range table[x] {
				differences = append(differences, minus(own, other))
			}
		}
	}
	return differences
}

// acrossModels lists table[x][u] − learned[x][u].
func acrossModels(table, learned [][]vector) (differences []vector) {
	for x := range table {
		for u := range table[x] {
			differences = append(differences, minus(table[x][u], learned[x][u]))
		}
	}
	return differences
}

func minus(a, b vector) vector {
	difference := make(vector, len(a))
	for i := range a {
		difference[i] = a[i].Sub(b[i])
	}
	return difference
}

func supOverSimplex(m *ref.Model, vectors []vector, gauge Gauge, budget Budget) exact.Interval {
	return supOfAll(Standard(len(m.States)), gauge, vectors, budget)
}
