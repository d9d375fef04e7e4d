package team

import (
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Draws returns the law of the head counts when groups[i] agents draw their states from rows[i].
func Draws(lattice simplex.Lattice, groups []int, rows []ref.Law) ref.Law {
	return newSpace(lattice).convolve(groups, rows)
}
