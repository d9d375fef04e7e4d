// Package simplex proves bounds on functions of μ over the simplex of all laws:
// suprema, Lipschitz constants, a model's constants, and the validity of its kernel.
package simplex

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Cell is a simplex of laws, of any dimension, given by its vertices.
type Cell [][]exact.Q

// Standard is the cell of all laws on the given number of states.
func Standard(states int) Cell {
	cell := make(Cell, states)
	for x := range cell {
		cell[x] = ref.Dirac(states, x)
	}
	return cell
}

// Centroid returns the mean of the vertices.
func (c Cell) Centroid() []exact.Q {
	centroid := make([]exact.Q, len(c[0]))
	for _, vertex := range c {
		for x, fraction := range vertex {
			centroid[x] = centroid[x].Add(fraction.Div(exact.Int(len(c))))
		}
	}
	return centroid
}

// Split cuts the edge from vertex i to vertex j at the fraction t of its length,
// and returns the two cells that result.
func (c Cell) Split(i, j int, t exact.Q) []Cell {
	point := make([]exact.Q, len(c[i]))
	for x := range point {
		point[x] = c[i][x].Add(t.Mul(c[j][x].Sub(c[i][x])))
	}
	nearI, nearJ := slices.Clone(c), slices.Clone(c)
	nearI[j], nearJ[i] = point, point
	return []Cell{nearI, nearJ}
}

// findLongestEdge returns the ends of the longest edge. They are equal if the cell is a point.
func (c Cell) findLongestEdge() (from, to int) {
	longest := 0.0
	for i := range c {
		for j := range i {
			length := 0.0 // any edge gives a valid cover, so floats may choose
			for x := range c[i] {
				step := c[i][x].Float() - c[j][x].Float()
				length += float64(step * step)
			}
			if length > longest {
				from, to, longest = i, j, length
			}
		}
	}
	return from, to
}

func (c Cell) equal(d Cell) bool {
	return slices.EqualFunc(c, d, func(a, b []exact.Q) bool { return ref.Law(a).Equal(b) })
}
