package indexed

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Row returns the transitions without those of probability 0, and with one entry
// for each Next. A Next that is an If between constants becomes an entry for each branch.
func (g *Graph) Row(transitions []Transition) (row []Transition) {
	const maxBranchDepth = 4
	var add func(entry Transition, depth int)
	add = func(entry Transition, depth int) {
		next := g.instructions[entry.Next]
		switch {
		case entry.Probability == Zero:
		case next.op == OpIf && depth < maxBranchDepth && g.Dependence(next.a) == OnStates:
			add(Transition{next.b, g.If(next.a, entry.Probability, Zero)}, depth+1)
			add(Transition{next.c, g.If(next.a, Zero, entry.Probability)}, depth+1)
		default:
			row = append(row, entry)
		}
	}
	for _, entry := range transitions {
		add(entry, 0)
	}
	slices.SortStableFunc(row, func(a, b Transition) int { return int(a.Next - b.Next) })
	merged := row[:0]
	for _, entry := range row {
		if last := len(merged) - 1; last >= 0 && merged[last].Next == entry.Next {
			merged[last].Probability = g.Binary(OpAdd, merged[last].Probability, entry.Probability)
		} else {
			merged = append(merged, entry)
		}
	}
	return merged
}

// SparseRow returns the transitions of a row that has a probability for every state.
func (g *Graph) SparseRow(probabilities []Node) (row []Transition) {
	for y, probability := range probabilities {
		if probability != Zero {
			row = append(row, Transition{g.Constant(exact.Int(y)), probability})
		}
	}
	return row
}

// DenseRow returns the probability of every state, or nil unless each Next is a constant state.
func (g *Graph) DenseRow(row []Transition, stateCount int) []Node {
	probabilities := make([]Node, stateCount)
	for _, entry := range row {
		y, isInteger := g.Integer(entry.Next)
		if !isInteger || y < 0 || y >= stateCount {
			return nil
		}
		probabilities[y] = g.Binary(OpAdd, probabilities[y], entry.Probability)
	}
	return probabilities
}

// Project returns the row clipped at 0 and rescaled to sum to 1. A row with no
// positive entry becomes uniform.
func (g *Graph) Project(row []Node) (projected []Node) {
	for _, entry := range row {
		projected = append(projected, g.Binary(OpMax, entry, Zero))
	}
	total := g.Sum(projected)
	for y, clipped := range projected {
		projected[y] = g.If(g.Negate(total), g.Constant(exact.Frac(1, len(row))), g.Binary(OpFraction, clipped, total))
	}
	return projected
}
