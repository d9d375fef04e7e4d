package simplex

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// minReducedVertices is the size of cell from which reduceFor saves more than it costs.
const minReducedVertices = 4

// reduceFor returns a face of c on which the functions, and their slopes, take
// all the values that they take on c.
//
// The functions read μ only through their maximal affine subexpressions, which
// map c onto the convex hull of the images of its vertices. One vertex for each
// distinct image spans the same hull, and if the images are collinear the two ends do.
func (c Cell) reduceFor(fs []*ref.Func) Cell {
	if len(c) < minReducedVertices || allSatisfy(fs, (*ref.Func).IsAffine) {
		return c
	}
	affine := appendAffineParts(nil, fs, map[*ref.Func]bool{})
	var face Cell
	var images []ref.Law
	for _, vertex := range c {
		image := ref.ValuesAt(affine, vertex)
		if !slices.ContainsFunc(images, ref.Law(image).Equal) {
			face, images = append(face, vertex), append(images, image)
		}
	}
	if len(face) <= 2 {
		return face
	}
	positions := positionsOnLine(images)
	if positions == nil {
		return face
	}
	first := slices.IndexFunc(positions, slices.MinFunc(positions, exact.Q.Cmp).Equal)
	last := slices.IndexFunc(positions, slices.MaxFunc(positions, exact.Q.Cmp).Equal)
	return Cell{face[first], face[last]}
}

// appendAffineParts appends the maximal affine subexpressions that are not constants.
func appendAffineParts(affine, fs []*ref.Func, visited map[*ref.Func]bool) []*ref.Func {
	for _, f := range fs {
		if !f.IsAffine() && !visited[f] {
			affine = appendAffineParts(affine, f.Args, visited)
		} else if !isConstant(f) && !visited[f] {
			affine = append(affine, f)
		}
		visited[f] = true
	}
	return affine
}

// positionsOnLine returns the sᵢ with points[i] = points[0] + sᵢ(points[1] − points[0]),
// or nil if the points are not collinear. The first two points must differ.
func positionsOnLine(points []ref.Law) []exact.Q {
	origin, unit := points[0], points[1]
	axis := 0
	for origin[axis].Equal(unit[axis]) {
		axis++
	}
	positions := make([]exact.Q, len(points))
	for i, point := range points {
		positions[i] = point[axis].Sub(origin[axis]).Div(unit[axis].Sub(origin[axis]))
		for j := range point {
			if !point[j].Equal(origin[j].Add(positions[i].Mul(unit[j].Sub(origin[j])))) {
				return nil
			}
		}
	}
	return positions
}
