package minorant

import (
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Cells are closed, so a flow that lands exactly on a threshold seems to reach
// the side below it. Floats cannot tell that it does not; exact arithmetic can.

// Exclude tries to prove that no step from the piece ends where a test is negative:
// that Σₓ μ(x)·minᵤ test(T(·|x,u,μ)) ≥ 0 on it. It reports whether that is newly proven.
func (w *Minorant) Exclude(piece *Piece, test int) bool {
	if piece.tried == nil {
		piece.tried, piece.neverBelow = make([]bool, len(w.table.Tests)), make([]bool, len(w.table.Tests))
	}
	if piece.tried[test] {
		return false
	}
	least := ref.Const(exact.Zero)
	for x, rows := range w.model.Kernel {
		var own *ref.Func
		for _, row := range rows {
			mean := ref.Const(exact.Zero)
			for y, entry := range row {
				mean = mean.Add(entry.Scale(w.table.Tests[test][y]))
			}
			if own == nil {
				own = mean
			}
			own = own.Min(mean)
		}
		least = least.Add(ref.Fraction(x).Mul(own))
	}
	_, proven := simplex.FindPositive(piece.cell, least.Neg(), simplex.Budget{Bisections: 4})
	piece.tried[test], piece.neverBelow[test] = true, proven
	return proven
}

// Avoids reports whether no step from the source can end at a law that the piece owns. The piece may be nil.
func (s *Source) Avoids(piece *Piece) bool {
	if s.piece == nil || piece == nil {
		return false
	}
	for test, never := range s.piece.neverBelow {
		if never && piece.sides[test] == form.Below {
			return true
		}
	}
	return false
}
