package refine

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/minorant"
	"github.com/mfcheck/mfcheck/ref/linear"
)

// cell is the solver's own copy of a cell, with what it keeps about it.
type cell struct {
	minorant.Cell
	parent *cell
	halves []*cell

	inverse     []float64 // row v gives a law's weight on vertex v
	diameter    float64
	longestEdge [2]int

	estimate []float64 // at the vertices; on a split cell, below that on its halves

	// Of a leaf, on which W is its base minus shift:
	vertices []*vertex
	isFlat   bool // the base is the least estimate, and not the interpolated one
	shift    float64
	edges    []edge
	binding  int // the edge that sets the shift
	row      int // its index among the leaves of its layer

	allowance float64   // the largest shift that does no harm
	score     float64   // the error that it causes on the greedy flows
	focus     []float64 // the weights of the law at which it causes most of that, or nil
}

// layer holds the cells of one time.
type layer struct {
	cells, roots, leaves []*cell // halves come after their parent
	vertices             []*vertex
}

// addTree copies a cell of the minorant, and those below it.
func (s *Solver) addTree(id int, parent *cell) *cell {
	c := &cell{Cell: s.minorant.Describe(id), parent: parent, estimate: make([]float64, s.States)}
	l := &s.layers[c.Time]
	s.cells = append(s.cells, make([]*cell, max(0, id+1-len(s.cells)))...)
	s.cells[id], l.cells = c, append(l.cells, c)
	if parent == nil {
		c.inverse, l.roots = invert(c.Vertices), append(l.roots, c)
	} else {
		c.inverse = slices.Clone(parent.inverse)
		for y := range s.States {
			parent.convertWeights(c.inverse[y:], s.States, slices.Index(parent.HalfIDs, id))
		}
	}
	c.measureEdges()
	s.addHalves(c)
	if c.halves == nil {
		s.addLeaf(c)
	}
	return c
}

func (s *Solver) addHalves(c *cell) {
	for _, id := range c.HalfIDs {
		c.halves = append(c.halves, s.addTree(id, c))
	}
}

func (c *cell) measureEdges() {
	for i, a := range c.Vertices {
		for j, b := range c.Vertices[:i] {
			length := 0.0
			for x := range a {
				length += float64((a[x] - b[x]) * (a[x] - b[x]))
			}
			length = math.Sqrt(length / 2)
			if length > c.diameter {
				c.diameter, c.longestEdge = length, [2]int{j, i}
			}
		}
	}
}

func invert(vertices [][]float64) (inverse []float64) {
	matrix := linear.Zeros(len(vertices), len(vertices))
	for v, vertex := range vertices {
		for y, mass := range vertex {
			matrix[y][v] = exact.FromFloat(mass)
		}
	}
	rows, ok := linear.Inverse(matrix)
	if !ok {
		rows = linear.Identity(len(vertices))
	}
	return floats.FromRationals(slices.Concat(rows...))
}

// convertWeights turns weights on the cell's vertices, stride apart, into weights on one half's.
func (c *cell) convertWeights(weights []float64, stride, half int) {
	kept, replaced, fraction := c.Edge[half]*stride, c.Edge[1-half]*stride, c.Fraction
	if half == 1 {
		fraction = 1 - fraction
	}
	weights[replaced] /= fraction
	weights[kept] -= float64((1 - fraction) * weights[replaced])
}

// fillParents sets a function on each split cell of the layer below that on its halves.
func (l *layer) fillParents(valuesOf func(*cell) []float64) {
	for _, c := range slices.Backward(l.cells) {
		if c.halves != nil {
			c.BelowHalves(valuesOf(c), valuesOf(c.halves[0]), valuesOf(c.halves[1]))
		}
	}
}

// location is a law, given by its weights on the vertices of a cell.
type location struct {
	cell    *cell
	weights []float64
}

// enterHalf turns weights on a split cell into weights on the half that holds their law, and returns that half.
func (c *cell) enterHalf(weights []float64) *cell {
	half := 0
	if weights[c.Edge[1]]*(1-c.Fraction) > weights[c.Edge[0]]*c.Fraction {
		half = 1
	}
	c.convertWeights(weights, 1, half)
	return c.halves[half]
}

// clipToLaw clips and rescales.
func clipToLaw(weights []float64) {
	for i, weight := range weights {
		if !(weight > 0 && weight < minorant.Huge) {
			weights[i] = 0
		}
	}
	if floats.Sum(weights) == 0 {
		weights[0] = 1
	}
	floats.Normalise(weights)
}

func (p location) toLaw() []float64 {
	law := make([]float64, len(p.weights))
	for v, vertex := range p.cell.Vertices {
		floats.AddScaled(law, p.weights[v], vertex)
	}
	return law
}

// rowOf returns row i of a table with rows of length n.
func rowOf(table []float64, i, n int) []float64 { return table[i*n : i*n+n : i*n+n] }

// largestAbs returns the largest |vᵢ|.
func largestAbs(v []float64) float64 { return max(slices.Max(v), -slices.Min(v)) }
