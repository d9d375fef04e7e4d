package minorant

import (
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Cutting stops at these counts of cells. What is left uncut is enclosed more loosely.
const maxKinkCells, maxJumpCells = 128, 1 << 14

// Piece is an exact cell inside which the model's Ifs have known outcomes. It
// owns those of its laws at which they are the true ones. Every law has an owner.
type Piece struct {
	cell  simplex.Cell
	sides []form.Side
	// neverBelow marks the tests that are proven ≥ 0 after one step from the piece.
	neverBelow, tried []bool
}

// Side returns 1 if a test is at least 0 on the piece, −1 if it is negative, and 0 if that is not known.
func (p *Piece) Side(test int) int { return int(p.sides[test]) }

// classification is how one exact cell meets the model's kinks and jumps.
type classification struct {
	sides      []form.Side
	jump, kink []exact.Q   // values at the vertices, of a plane that crosses the cell
	touching   [][]exact.Q // the same, of the tests that are negative inside and 0 on a face
}

func classifyCell(p *form.Table, cell simplex.Cell) classification {
	s := classification{sides: make([]form.Side, len(p.Tests))}
	signs := func(plane []exact.Q) (values []exact.Q, least, greatest int) {
		least, greatest = 1, -1
		for _, vertex := range cell {
			value := exact.Dot(plane, vertex)
			values, least, greatest = append(values, value), min(least, value.Sign()), max(greatest, value.Sign())
		}
		return values, least, greatest
	}
	p.Walk(func(test int) form.Side {
		if s.sides[test] != form.Unknown || s.jump != nil {
			return s.sides[test]
		}
		switch values, least, greatest := signs(p.Tests[test]); {
		case least >= 0:
			s.sides[test] = form.Above
		case greatest > 0:
			s.jump = values
		case greatest == 0:
			s.touching = append(s.touching, values)
			fallthrough
		default:
			s.sides[test] = form.Below
		}
		return s.sides[test]
	}, func(plane []exact.Q) {
		if s.kink == nil && s.jump == nil {
			if values, least, greatest := signs(plane); least < 0 && greatest > 0 {
				s.kink = values
			}
		}
	})
	return s
}

// findCut finds where a plane with these values at the vertices crosses an edge.
func findCut(values []exact.Q) (i, j int, fraction exact.Q) {
	lo, hi := slices.MinFunc(values, exact.Q.Cmp), slices.MaxFunc(values, exact.Q.Cmp)
	return slices.IndexFunc(values, lo.Equal), slices.IndexFunc(values, hi.Equal), lo.Div(lo.Sub(hi))
}

func newCell(vertices simplex.Cell, piece *Piece) Cell {
	c := Cell{Piece: piece}
	for _, vertex := range vertices {
		c.Vertices = append(c.Vertices, floats.FromRationals(vertex))
	}
	return c
}

// face is a cell of lower dimension, with the vertices that would complete it.
type face struct{ on, off simplex.Cell }

// findForeignFaces returns the parts of f that a piece with the classified sides does not own.
func (s classification) findForeignFaces(f face) (faces []face) {
	for _, values := range s.touching {
		part := face{off: slices.Clone(f.off)}
		for v, vertex := range f.on {
			if values[v].IsZero() {
				part.on = append(part.on, vertex)
			} else {
				part.off = append(part.off, vertex)
			}
		}
		faces = append(faces, part)
	}
	return faces
}

// thicken returns a thin cell of full dimension that holds the face.
func (f face) thicken() simplex.Cell {
	cell := slices.Clone(f.on)
	for _, vertex := range f.off {
		cell = append(cell, simplex.Cell{f.on.Centroid(), vertex}.Split(0, 1, exact.Frac(1, 1<<30))[0][1])
	}
	return cell
}

// partition returns trees whose leaves are pieces, with indices for IDs. The first root is the
// whole simplex, cut along flat jumps and kinks. The others are faces that need pieces of their own.
func partition(p *form.Table) (cells []Cell, rootIDs []int) {
	exacts := []simplex.Cell{simplex.Standard(p.States)}
	cells, rootIDs = []Cell{newCell(exacts[0], nil)}, []int{0}
	solid := map[string]bool{} // the outcomes that a cell of full dimension has
	var faces []face
	for at := 0; at < len(cells); at++ {
		c, s := &cells[at], classifyCell(p, exacts[at])
		plane := s.jump
		if plane == nil && len(cells) < maxKinkCells {
			plane = s.kink
		}
		if plane == nil || len(cells) >= maxJumpCells {
			c.Piece = &Piece{cell: exacts[at], sides: s.sides}
			faces = append(faces, s.findForeignFaces(face{on: exacts[at]})...)
			solid[s.outcomes()] = solid[s.outcomes()] || s.jump == nil
			continue
		}
		i, j, fraction := findCut(plane)
		halves := exacts[at].Split(i, j, fraction)
		c.Edge, c.Fraction, c.HalfIDs = [2]int{i, j}, fraction.Float(), []int{len(cells), len(cells) + 1}
		cells, exacts = append(cells, newCell(halves[0], nil), newCell(halves[1], nil)), append(exacts, halves...)
	}
	for at := 0; at < len(faces); at++ {
		f, s := faces[at], classifyCell(p, faces[at].on)
		switch {
		case len(faces) >= 16*maxJumpCells:
			s = classification{sides: make([]form.Side, len(p.Tests))}
		case s.jump != nil:
			for _, half := range f.on.Split(findCut(s.jump)) {
				faces = append(faces, face{half, f.off})
			}
			continue
		case solid[s.outcomes()]:
			// The laws with these outcomes form a convex set with an interior. So
			// each is a limit of points inside pieces with the same outcomes.
			faces = append(faces, s.findForeignFaces(f)...)
			continue
		}
		faces = append(faces, s.findForeignFaces(f)...)
		cells, rootIDs = append(cells, newCell(f.thicken(), &Piece{cell: f.on, sides: s.sides})), append(rootIDs, len(cells))
	}
	return cells, rootIDs
}

func (s classification) outcomes() string {
	text := make([]byte, len(s.sides))
	for test, side := range s.sides {
		text[test] = byte(side)
	}
	return string(text)
}
