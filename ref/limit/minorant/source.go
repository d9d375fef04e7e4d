package minorant

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Point is a law at a time, or all laws near it.
type Point struct {
	time  int
	law   []float64
	blur  float64
	piece *Piece // one that owns it, if known
}

// NewPoint returns the laws within the L1 distance blur of the given one. The piece must own them, or be nil.
func NewPoint(t int, law []float64, blur float64, piece *Piece) Point {
	return Point{t, slices.Clone(law), blur, piece}
}

// NewExactPoint returns the point μ.
func (w *Minorant) NewExactPoint(t int, mu ref.Law) Point {
	only := simplex.Cell{mu}
	return Point{t, floats.FromRationals(mu), form.Eps, &Piece{cell: only, sides: classifyCell(w.table, only).sides}}
}

// Source is the model enclosed on a region with k vertices, for n states.
// Each table of k·n numbers has one row for each vertex. It never changes.
type Source struct {
	time       int
	stateCount int
	laws       []float64 // the table of the vertices
	entries    []entry   // by x·actions + u
	piece      *Piece    // nil if unknown
	blur       float64
	// The largest |c| and Σ|T(y)| in the enclosures of the entries.
	costSize, kernelSize float64
}

// entry encloses c(x,u,·) and T(·|x,u,·) on a Source.
type entry struct {
	cost         []float64 // by vertex
	kernel       []float64 // a table
	costRadius   float64
	kernelRadius []float64 // by next state
}

// Time returns the time of the source.
func (s *Source) Time() int { return s.time }

// Piece returns the piece that owns the source, or nil.
func (s *Source) Piece() *Piece { return s.piece }

// VertexCount returns k.
func (s *Source) VertexCount() int { return len(s.entries[0].cost) }

// Mass returns μ(x) at a vertex.
func (s *Source) Mass(vertex, x int) float64 { return s.laws[vertex*s.stateCount+x] }

// CopyEntry returns about the cost of x·actions + u at a vertex, and copies its row.
func (s *Source) CopyEntry(vertex, pair int, row []float64) (cost float64) {
	copy(row, s.entries[pair].kernel[vertex*s.stateCount:][:s.stateCount])
	return s.entries[pair].cost[vertex]
}

// EnclosePoint encloses the model at a point.
func (c *Checker) EnclosePoint(at Point) *Source {
	return c.enclose(at.time, [][]float64{at.law}, at.blur, at.piece)
}

// EncloseLeaf encloses the model on a leaf. Only one goroutine may work on a leaf at a time.
func (c *Checker) EncloseLeaf(id int) *Source {
	leaf := c.minorant.cells[id]
	if leaf.source == nil {
		leaf.source = c.enclose(leaf.Time, leaf.Vertices, leaf.blur, leaf.Piece)
	}
	return leaf.source
}

// enclose encloses the model on a simplex. At the horizon, the cost is the terminal one.
func (c *Checker) enclose(t int, vertices [][]float64, blur float64, piece *Piece) *Source {
	p, k, n := c.minorant.table, len(vertices), c.minorant.table.States
	var sides []form.Side
	if piece != nil {
		sides = piece.sides
	}
	c.forms.EnterCell(vertices, blur, sides)
	// copyForm writes a node's value at each vertex, stride apart. It returns their error, and a bound on the node's magnitude.
	copyForm := func(values []float64, stride int, node form.Node) (radius, size float64) {
		f := c.forms.Form(node)
		for j, slope := range f.Slopes {
			values[j*stride] = f.Constant + slope
			size = max(size, math.Abs(values[j*stride]))
		}
		return f.BoundRounding(), size + f.BoundRounding()
	}
	s := &Source{time: t, stateCount: n, laws: slices.Concat(vertices...), entries: make([]entry, len(p.Cost)), piece: piece, blur: blur}
	numbers := make([]float64, len(p.Cost)*(k+k*n+n))
	for i := range s.entries {
		e, node, kernelSize := &s.entries[i], p.Cost[i], 0.0
		e.cost, e.kernel, e.kernelRadius, numbers = numbers[:k], numbers[k:][:k*n], numbers[k+k*n:][:n], numbers[k+k*n+n:]
		if c.minorant.nextLayer(t) == nil {
			node = p.Terminal[i/p.Actions]
		}
		radius, size := copyForm(e.cost, 1, node)
		e.costRadius, s.costSize = radius, max(s.costSize, size)
		for y, probability := range p.Kernel[i] {
			e.kernelRadius[y], size = copyForm(e.kernel[y:], n, probability)
			kernelSize += size
		}
		s.kernelSize = max(s.kernelSize, kernelSize)
	}
	return s
}
