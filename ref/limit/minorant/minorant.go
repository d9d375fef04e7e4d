// Package minorant proves lower bounds on the optimal value V. It checks what a solver
// proposes, and trusts none of it: a solver refers to cells by number, and gets only copies.
//
// A Minorant has a layer of cells for each time, or one for all times, and an
// affine function W on each cell. Once committed, V ≥ W at each law of a cell
// that is owned by a Piece at or below it. docs/dev/limit.md has the proof.
package minorant

import (
	"fmt"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
)

// MaxStates is the most states that a model may have.
const MaxStates = 8

// Huge bounds every number that the checker accepts, so that nothing overflows.
const Huge = form.Huge

// Cell describes a simplex of laws at one time.
type Cell struct {
	ID, Time int
	Vertices [][]float64
	Piece    *Piece    // nil if the cell holds several
	Values   []float64 // W at the vertices
	// A cell is split at Fraction of the way along Edge. The first half keeps the edge's first end.
	HalfIDs  []int
	Edge     [2]int
	Fraction float64
}

// cell is a Cell with the state of its proof.
type cell struct {
	Cell
	blur    float64 // bounds the L1 distance from each of Vertices to the true vertex
	source  *Source
	backup  []float64 // at most TW on a leaf
	version int       // that of the next layer at the time of the backup
}

type layer struct {
	cells   []*cell // halves come after their parent
	rootIDs []int
	floor   float64
	version int // counts the changes of W
	// needsDraft says that a cell was split since the last Draft, so its W may be above that of its halves.
	needsDraft bool
}

// Minorant is a lower bound on V, or a draft of one.
type Minorant struct {
	model    *ref.Model
	table    *form.Table
	discount float64
	cells    []*cell // by ID
	layers   []layer
	isProven bool
}

// New takes the compiled model. It starts from floors[t], which must be at most V at time t:
// for t = 0 alone if the horizon is infinite, and otherwise for t = 0 … Horizon.
func New(m *ref.Model, table *form.Table, floors []float64) *Minorant {
	w := &Minorant{model: m, table: table, discount: m.Discount.Float(), layers: make([]layer, len(floors)), isProven: true}
	cells, rootIDs := partition(w.table)
	for t, floor := range floors {
		shiftIDs := func(ids []int) (shifted []int) {
			for _, id := range ids {
				shifted = append(shifted, t*len(cells)+id)
			}
			return shifted
		}
		w.layers[t] = layer{floor: floor, rootIDs: shiftIDs(rootIDs)}
		for _, c := range cells {
			c.Time, c.HalfIDs, c.Values = t, shiftIDs(c.HalfIDs), slices.Repeat([]float64{floor}, len(c.Vertices))
			w.addCell(c, form.Eps)
		}
	}
	return w
}

func (w *Minorant) addCell(c Cell, blur float64) (id int) {
	c.ID = len(w.cells)
	added := &cell{Cell: c, blur: blur}
	w.cells, w.layers[c.Time].cells = append(w.cells, added), append(w.layers[c.Time].cells, added)
	return c.ID
}

// CountFirstCells counts the cells that one layer starts with.
func CountFirstCells(m *ref.Model) int {
	cells, _ := partition(form.Compile(m))
	return len(cells)
}

// Shape is what a solver needs to know of the model besides its sources.
type Shape struct {
	States, Actions, Horizon int
	Discount                 float64
	Tests                    [][]float64 // the tests of the Ifs, by their values at the vertices of the simplex
}

// Shape returns the model's shape.
func (w *Minorant) Shape() Shape {
	shape := Shape{States: w.table.States, Actions: w.table.Actions, Horizon: w.model.Horizon, Discount: w.discount}
	for _, test := range w.table.Tests {
		shape.Tests = append(shape.Tests, floats.FromRationals(test))
	}
	return shape
}

// CellCount returns the number of cells. Halves have greater IDs than their parent.
func (w *Minorant) CellCount() int { return len(w.cells) }

// CopyValues copies W at the vertices of a cell.
func (w *Minorant) CopyValues(values []float64, id int) { copy(values, w.cells[id].Values) }

// Describe returns a copy of a cell.
func (w *Minorant) Describe(id int) Cell {
	c := w.cells[id].Cell
	c.Vertices, c.Values, c.HalfIDs = slices.Clone(c.Vertices), slices.Clone(c.Values), slices.Clone(c.HalfIDs)
	for v, vertex := range c.Vertices {
		c.Vertices[v] = slices.Clone(vertex)
	}
	return c
}

// nextLayer returns the layer in which a step from time t ends, or nil at the horizon.
func (w *Minorant) nextLayer(t int) *layer {
	if w.model.Horizon > 0 && t >= w.model.Horizon {
		return nil
	}
	return &w.layers[min(t+1, w.model.Horizon)]
}

func (w *Minorant) markChanged(t int) {
	w.layers[t].version++
	w.isProven = false
}

// Split halves a leaf across the edge from vertex i to vertex j. It leaves W a draft.
func (w *Minorant) Split(id, i, j int) {
	c := w.cells[id]
	if c.HalfIDs != nil || i == j {
		panic(fmt.Sprintf("minorant: cell %d cannot be split between the vertices %d and %d", id, i, j))
	}
	middle := make([]float64, len(c.Vertices))
	for x := range middle {
		middle[x] = (c.Vertices[i][x] + c.Vertices[j][x]) / 2
	}
	c.Edge, c.Fraction, c.source, c.backup = [2]int{i, j}, 0.5, nil, nil
	for _, replaced := range []int{j, i} {
		half := Cell{Time: c.Time, Vertices: slices.Clone(c.Vertices), Piece: c.Piece, Values: slices.Clone(c.Values)}
		half.Vertices[replaced] = middle
		c.HalfIDs = append(c.HalfIDs, w.addCell(half, c.blur+form.Eps))
	}
	w.markChanged(c.Time)
	w.layers[c.Time].needsDraft = true
}

// Draft sets W on each leaf of time t. A value that is not below Huge becomes the floor. Nothing is proven again until Commit.
func (w *Minorant) Draft(t int, valuesOf func(id int) []float64) {
	w.markChanged(t)
	w.layers[t].needsDraft = false
	for _, c := range slices.Backward(w.layers[t].cells) {
		if c.HalfIDs != nil {
			c.BelowHalves(c.Values, w.cells[c.HalfIDs[0]].Values, w.cells[c.HalfIDs[1]].Values)
			continue
		}
		copy(c.Values, valuesOf(c.ID))
		if !(form.Magnitude(c.Values) < Huge) {
			copy(c.Values, slices.Repeat([]float64{w.layers[t].floor}, len(c.Values)))
		}
	}
}

// BelowHalves puts an affine function on a split cell below one on each half. It keeps their least
// values at the shared vertices, and lowers both ends of the edge by the dip at the point of the split.
func (c *Cell) BelowHalves(below, first, second []float64) {
	i, j := c.Edge[0], c.Edge[1]
	for v := range below {
		below[v] = min(first[v], second[v])
	}
	dip := float64((1-c.Fraction)*first[i]) + float64(c.Fraction*second[j]) - min(first[j], second[i])
	dip = max(0, dip+float64(8*form.Eps*max(form.Magnitude(first), form.Magnitude(second)))+form.Tiny)
	below[i], below[j] = first[i]-dip, second[j]-dip
}

// findResidual returns about the least r ≥ 0 with W ≤ TW + r on the leaves of time t. It is infinite if a leaf has no current backup or draft.
func (w *Minorant) findResidual(t int) (residual float64) {
	if w.layers[t].needsDraft {
		return math.Inf(1)
	}
	next := w.nextLayer(t)
	for _, c := range w.layers[t].cells {
		if c.HalfIDs == nil && (c.backup == nil || next != nil && c.version != next.version) {
			return math.Inf(1)
		}
		for v, backup := range c.backup {
			residual = max(residual, c.Values[v]-backup)
		}
	}
	return residual
}

// Commit proves the draft, from a Backup of it on each leaf. If W ≤ TW + rₜ at each time t, then
// V ≥ W − Σ βⁱ·rₜ₊ᵢ, so that much is taken off. Without such a proof, W returns to the floor.
func (w *Minorant) Commit() {
	// The factor covers the rounding of the residual, of the discount and of the three operations below.
	const roundUp = 1 + 4*form.Eps
	shifts := make([]float64, len(w.layers)+1)
	for t := range slices.Backward(w.layers) {
		shifts[t] = float64((w.findResidual(t)+float64(w.discount*shifts[t+1]))*roundUp) + form.Tiny
	}
	if w.model.Horizon == 0 {
		shifts[0] *= exact.One.Div(exact.One.Sub(w.model.Discount)).Float() * roundUp
	}
	for t := range w.layers {
		w.Draft(t, func(id int) []float64 {
			values := w.cells[id].Values
			for v, value := range values {
				values[v] = math.Nextafter(value-shifts[t], math.Inf(-1))
			}
			return values
		})
	}
	w.isProven = true
}
