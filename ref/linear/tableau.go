package linear

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// tableau is the state of the simplex method, whose answers are verified and so
// need no trust. Its columns are the variables, an artificial variable for each
// constraint, and the right side. Below the constraints are two rows of reduced
// costs: the program's, and those of the sum of the artificial variables.
type tableau struct {
	Matrix
	basis     []int
	variables int
}

func simplexMethod(p Program) Answer {
	m, n := len(p.B), len(p.Cost)
	t := tableau{Zeros(m+2, n+m+1), make([]int, m), n}
	costs, infeasibility, right := t.Matrix[m], t.Matrix[m+1], n+m
	copy(costs, p.Cost)
	signs := make([]exact.Q, m)
	for i, row := range t.Matrix[:m] {
		mustFit(len(p.A[i]), n)
		copy(row, p.A[i])
		signs[i] = exact.One
		if isNegative(p.B[i]) {
			signs[i] = exact.Int(-1)
		}
		row[n+i], row[right], infeasibility[n+i] = signs[i], p.B[i], exact.One
		t.enterBasis(i, n+i)
	}
	// The reduced cost of artificial variable i is its own cost − signᵢ·yᵢ.
	dual := func(reduced []exact.Q, own exact.Q) []exact.Q {
		y := make([]exact.Q, m)
		for i := range y {
			y[i] = own.Sub(reduced[n+i]).Mul(signs[i])
		}
		return y
	}

	t.minimiseRow(infeasibility)
	if !infeasibility[right].IsZero() {
		return Answer{Status: Infeasible, Y: dual(infeasibility, exact.One)}
	}
	t.Matrix = t.Matrix[:m+1]
	for i, row := range t.Matrix[:m] { // an artificial variable stays only in a row of zeros
		if j := slices.IndexFunc(row[:n], isNonzero); t.basis[i] >= n && j >= 0 {
			t.enterBasis(i, j)
		}
	}
	if j := t.minimiseRow(costs); j >= 0 {
		ray := t.basicSolution(j)
		for k := range ray {
			ray[k] = ray[k].Neg()
		}
		ray[j] = exact.One
		return Answer{Status: Unbounded, X: t.basicSolution(right), Ray: ray}
	}
	return Answer{Status: Optimal, Value: costs[right].Neg(), X: t.basicSolution(right), Y: dual(costs, exact.Zero)}
}

func (t tableau) enterBasis(i, j int) {
	t.pivot(i, j)
	t.basis[i] = j
}

// basicSolution spreads column j over the variables of the basis.
func (t tableau) basicSolution(j int) []exact.Q {
	x := make([]exact.Q, t.variables)
	for i, variable := range t.basis {
		if variable < t.variables {
			x[variable] = t.Matrix[i][j]
		}
	}
	return x
}

// minimiseRow pivots until no reduced cost is negative and returns −1, or returns a
// variable that can grow for ever. It takes the steepest variable, but after a
// step of length 0 it follows Bland's rule, which cannot cycle.
func (t tableau) minimiseRow(reduced []exact.Q) int {
	right, stalled := len(reduced)-1, false
	for reduced = reduced[:t.variables]; ; {
		j := slices.IndexFunc(reduced, isNegative)
		if j < 0 {
			return -1
		}
		if !stalled {
			j = slices.IndexFunc(reduced, slices.MinFunc(reduced, exact.Q.Cmp).Equal)
		}
		leaving, step := -1, exact.Zero
		for i, row := range t.Matrix[:len(t.basis)] {
			if row[j].Sign() <= 0 {
				continue
			}
			ratio := row[right].Div(row[j])
			if leaving < 0 || ratio.Less(step) || ratio.Equal(step) && t.basis[i] < t.basis[leaving] {
				leaving, step = i, ratio
			}
		}
		if leaving < 0 {
			return j
		}
		t.enterBasis(leaving, j)
		stalled = step.IsZero()
	}
}
