package minorant

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
	"github.com/mfcheck/mfcheck/ref/linear"
	"github.com/mfcheck/mfcheck/ref/mdp"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Here the solver is arbitrary: it proposes random cells, values and prices.

const floor = -1e6

func newRandomDraft(seed int) (*Minorant, *rand.Rand) {
	m := generators.Model(2+seed%2, 2, generators.Shape(seed%5)).Example(seed)
	w, random := New(m, form.Compile(m), []float64{floor}), rand.New(rand.NewPCG(uint64(seed), 0))
	for range seed % 4 {
		all := listLeaves(w)
		w.Split(all[random.IntN(len(all))].ID, 0, 1+random.IntN(len(m.States)-1))
	}
	w.Draft(0, func(int) []float64 { return drawNormals(random, len(m.States), float64(seed%3)) })
	return w, random
}

func listLeaves(w *Minorant) []*cell {
	return slices.DeleteFunc(slices.Clone(w.cells), func(c *cell) bool { return c.HalfIDs != nil })
}

func drawNormals(random *rand.Rand, n int, size float64) (values []float64) {
	for range n {
		values = append(values, 4*size*random.NormFloat64())
	}
	return values
}

// owns reports whether the sides of a piece are the true outcomes at μ.
func owns(w *Minorant, piece *Piece, mu ref.Law) bool {
	for test, side := range piece.sides {
		if side != 0 && (side == form.Above) != (exact.Dot(w.table.Tests[test], mu).Sign() >= 0) {
			return false
		}
	}
	return true
}

// evaluateAt returns the value at μ of an affine function on a cell, if the cell holds μ and may own it.
func evaluateAt(w *Minorant, c *cell, values []float64, mu ref.Law) (value float64, inside bool) {
	if !owns(w, c.Piece, mu) {
		return 0, false
	}
	matrix := linear.Zeros(len(mu), len(mu))
	for v, vertex := range c.Vertices {
		for x, mass := range vertex {
			matrix[x][v] = floats.Simplest(mass, 2e-16)
		}
	}
	weights, ok := linear.Solve(matrix, mu)
	return floats.Dot(floats.FromRationals(weights), values[:len(weights)]), ok && slices.Min(floats.FromRationals(weights)) > -1e-6
}

func listLaws(states, total int) (laws []ref.Law) {
	l := simplex.Lattice{Parts: states, Total: total}
	for _, counts := range l.All() {
		laws = append(laws, l.Point(counts))
	}
	return laws
}

func TestEveryLawHasAnOwner(t *testing.T) {
	for seed := range 40 {
		m := generators.Model(2+seed%2, 2, generators.Jumping).Example(seed)
		w := New(m, form.Compile(m), []float64{floor})
		for _, mu := range listLaws(len(m.States), 4) {
			if !slices.ContainsFunc(listLeaves(w), func(c *cell) bool { _, ok := evaluateAt(w, c, c.Values, mu); return ok }) {
				t.Fatalf("seed %d: no piece owns %v", seed, mu)
			}
		}
	}
}

// For each γ and prices p, BoundLagrangian bounds k + p·F; for each ν in a target, BoundTarget bounds that plus βW − p·ν.
func TestBoundsHoldAtAnyPrices(t *testing.T) {
	for seed := range 100 {
		w, random := newRandomDraft(seed)
		m, n, checker := w.model, w.table.States, w.NewChecker()
		source, target := listLeaves(w)[0], w.cells[random.IntN(len(w.cells))]
		prices, through := drawNormals(random, n*n, float64(seed%4)), make([]float64, n)
		lagrangian := checker.BoundLagrangian(checker.EncloseLeaf(source.ID), prices, make([]float64, n))
		checker.BoundTarget(through, &lagrangian, target.ID, target.Values)
		for _, weights := range listLaws(n, 4) {
			lambda, mu, p := floats.FromRationals(weights), make(ref.Law, n), make([]float64, n)
			for j, vertex := range source.Vertices {
				for x := range n {
					mu[x], p[x] = mu[x].Add(weights[j].Mul(floats.Simplest(vertex[x], 2e-16))), p[x]+lambda[j]*prices[j*n+x]
				}
			}
			for rule := range mdp.PureRules(n, 2) {
				if !owns(w, source.Piece, mu) {
					break
				}
				cost, next := m.At(mu).Step(mu, rule)
				expected := cost.Float() + floats.Dot(p, floats.FromRationals(next))
				if got := floats.Dot(lambda, lagrangian.Least); got > expected {
					t.Fatalf("seed %d at %v: the lagrangian %v is above %v", seed, mu, got, expected)
				}
				for v, vertex := range target.Vertices {
					if got := floats.Dot(lambda, through); got > expected+m.Discount.Float()*target.Values[v]-floats.Dot(p, vertex) {
						t.Fatalf("seed %d at %v: the bound %v is too high", seed, mu, got)
					}
				}
			}
		}
	}
}

func TestCellsStayBelowTheirHalves(t *testing.T) {
	for seed := range 60 {
		w, _ := newRandomDraft(seed)
		for _, c := range w.cells {
			for h, id := range c.HalfIDs {
				half := w.cells[id]
				below := slices.Clone(c.Values)
				below[c.Edge[1-h]] = (1-c.Fraction)*c.Values[c.Edge[0]] + c.Fraction*c.Values[c.Edge[1]]
				for v := range below {
					if below[v] > half.Values[v] {
						t.Fatalf("seed %d: %v is above its half %v", seed, c.Values, half.Values)
					}
				}
			}
		}
	}
}

// Every step costs 1, so V = 10.
func TestCommitTrustsNothing(t *testing.T) {
	m := generators.Model(2, 2, generators.Affine).Example(0)
	one := ref.Const(exact.One)
	m.Discount, m.Cost = exact.Frac(9, 10), [][]*ref.Func{{one, one}, {one, one}}
	for name, expected := range map[string]float64{"honest": 10, "gap in the cover": floor, "leaf left out": floor, "changed after": floor, "split after": floor, "not committed": floor} {
		w := New(m, form.Compile(m), []float64{floor})
		w.Split(0, 0, 1)
		draft := func(value float64) { w.Draft(0, func(int) []float64 { return []float64{value, value} }) }
		draft(50)
		checker, cover := w.NewChecker(), []Step{{1, make([]float64, 4)}, {2, make([]float64, 4)}}
		checker.Backup(1, cover)
		switch name {
		case "gap in the cover":
			checker.Backup(2, cover[:1])
		case "leaf left out":
		default:
			checker.Backup(2, cover)
		}
		if name == "changed after" {
			draft(11)
		}
		if name == "split after" {
			w.Split(2, 0, 1)
			checker.Backup(3, cover)
			checker.Backup(4, cover)
			checker.Backup(1, cover)
		}
		if name != "not committed" {
			w.Commit()
		}
		if expected == floor && name != "not committed" {
			expected = 1 + 0.9*floor
		}
		if got := checker.Lower(w.NewExactPoint(0, m.Start), []Step{{0, make([]float64, 2)}}); got > expected || got < expected-1e-6 {
			t.Errorf("%s: got %v, expected %v", name, got, expected)
		}
	}
}

// Every step costs 1 over three steps, so V = 3 however high the drafts are. Writes to what the checker hands out change nothing.
func TestCommitOverAFiniteHorizon(t *testing.T) {
	m := generators.Model(2, 2, generators.Affine).Example(0)
	one := ref.Const(exact.One)
	m.Discount, m.Horizon, m.Cost = exact.One, 3, [][]*ref.Func{{one, one}, {one, one}}
	w := New(m, form.Compile(m), slices.Repeat([]float64{floor}, 4))
	checker, prices := w.NewChecker(), make([]float64, 4)
	for time := 3; time >= 0; time-- {
		backup := checker.Backup(time, []Step{{min(time+1, 3), prices}})
		values := slices.Repeat([]float64{float64(50 - 10*time)}, 2)
		w.Draft(time, func(int) []float64 { return values })
		backup[0], backup[1], values[0], values[1] = 1000, 1000, -1000, -1000
	}
	w.Commit()
	copied := w.Describe(1)
	copied.Values[0], copied.Values[1] = 1000, 1000
	if got := checker.Lower(w.NewExactPoint(0, m.Start), []Step{{1, prices[:2]}}); got > 3 || got < 3-1e-9 {
		t.Errorf("got %v, expected 3", got)
	}
}
