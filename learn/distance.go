package learn

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// supBudget is the budget of each sup in a comparison.
var supBudget = simplex.Budget{Bisections: 100, Bits: 24}

// errorMeter encloses the uniform distance between true functions and fitted ones.
type errorMeter struct {
	states int
	// cells, if not nil, tile the simplex, and each fit is constant inside each.
	// Going through them is much quicker than finding the edges of the bins by cutting.
	cells   []simplex.Cell
	centres []ref.Law
}

func newErrorMeter(d design) errorMeter {
	const maxCells = 50_000
	g := errorMeter{states: d.states}
	if !d.binned || exact.Int(maxCells).Less(exact.Int(d.resolution).Pow(d.states-1)) {
		return g
	}
	// Kuhn's triangulation has R^(states − 1) cells, and refines the bins. A cell
	// is a path that moves one unit from each state x + 1 to x, in some order.
	var walk func(counts []int, path simplex.Cell, moved []int)
	walk = func(counts []int, path simplex.Cell, moved []int) {
		path = append(slices.Clip(path), ref.Empirical(counts))
		if len(path) == d.states {
			g.cells, g.centres = append(g.cells, path), append(g.centres, path.Centroid())
		}
		for x := range d.states - 1 {
			if counts[x+1] > 0 && !slices.Contains(moved, x) {
				next := slices.Clone(counts)
				next[x], next[x+1] = next[x]+1, next[x+1]-1
				walk(next, path, append(moved, x))
			}
		}
	}
	for _, counts := range (simplex.Lattice{Parts: d.states, Total: d.resolution}).All() {
		if counts[d.states-1] > 0 {
			walk(counts, nil, nil)
		}
	}
	return g
}

// encloseDistance encloses the sup over μ of gauge(trueModel(μ) − fitted(μ)).
func (g errorMeter) encloseDistance(gauge simplex.Gauge, trueModel, fitted []*ref.Func) exact.Interval {
	// The sup over a bin is that over its closure only if the true model is continuous.
	if g.cells == nil || slices.ContainsFunc(trueModel, (*ref.Func).HasIf) {
		return simplex.Sup(simplex.Standard(g.states), gauge, differences(trueModel, fitted), supBudget)
	}
	inCell := func(i int, budget simplex.Budget) exact.Interval {
		levels := rewrite.Consts(ref.ValuesAt(fitted, g.centres[i]))
		return simplex.Sup(g.cells[i], gauge, differences(trueModel, levels), budget)
	}
	var sup exact.Interval
	coarse := make([]exact.Interval, len(g.cells))
	for i := range coarse {
		coarse[i] = inCell(i, simplex.Budget{})
		sup = sup.Max(exact.Point(coarse[i].Lo))
	}
	for i := range coarse {
		if sup.Hi.Less(coarse[i].Hi) {
			sup = sup.Max(inCell(i, supBudget))
		}
	}
	return sup
}

func differences(fs, gs []*ref.Func) (differences []*ref.Func) {
	for i, f := range fs {
		differences = append(differences, f.Sub(gs[i]))
	}
	return differences
}
