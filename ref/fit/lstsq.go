package fit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/internal/rationals"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/linear"
)

// Training is a law P on finitely many μ.
type Training struct {
	Points  []ref.Law `json:"points"`
	Weights ref.Law   `json:"weights"`
}

// Validate reports why t is not a training law on the given number of states, if it is not.
func (t Training) Validate(states int) error {
	if len(t.Points) == 0 {
		return errors.New("a training law has no point")
	}
	for _, mu := range t.Points {
		if err := mu.Validate(states); err != nil {
			return fmt.Errorf("a training point is no law: %w", err)
		}
	}
	if err := t.Weights.Validate(len(t.Points)); err != nil {
		return fmt.Errorf("the training weights are no law: %w", err)
	}
	return nil
}

// Support is P_x of (14), what a coordinator can use for the state x: P given
// that μ(x) > 0. It has no point if x is never occupied.
func (t Training) Support(x int) Training {
	return t.reweighted(func(mu ref.Law) exact.Q { return exact.Int(mu[x].Sign()) })
}

// SeenFrom is P_x of (21), what one agent sees while in the state x:
// P_x(μ) ∝ μ(x)P(μ). It has no point if x is never occupied.
func (t Training) SeenFrom(x int) Training {
	return t.reweighted(func(mu ref.Law) exact.Q { return mu[x] })
}

func (t Training) reweighted(factor func(ref.Law) exact.Q) (tilted Training) {
	for j, mu := range t.Points {
		if weight := t.Weights[j].Mul(factor(mu)); !weight.IsZero() {
			tilted.Points, tilted.Weights = append(tilted.Points, mu), append(tilted.Weights, weight)
		}
	}
	tilted.Weights = ref.Project(tilted.Weights)
	return tilted
}

// Values returns f at each training point.
func (t Training) Values(f *ref.Func) []exact.Q {
	values := make([]exact.Q, len(t.Points))
	for j, mu := range t.Points {
		values[j] = f.At(mu)
	}
	return values
}

// Rows has Φ(μ) as its row for each training point. It is the paper's Aᵀ.
func (features Features) Rows(training Training) linear.Matrix {
	rows := make(linear.Matrix, len(training.Points))
	for j, mu := range training.Points {
		rows[j] = ref.ValuesAt(features, mu)
	}
	return rows
}

// Moments is all that least squares needs of weighted observations (φ, y) of
// several targets y. Its size does not depend on their number.
type Moments struct {
	Weight  exact.Q       // Σ w
	Gram    linear.Matrix // Σ wφφᵀ
	Cross   linear.Matrix // Σ wyφ, a row for each target
	Squares []exact.Q     // Σ wy², for each target
}

// MomentsOf returns the moments of at least one observation. Observation j has the
// features rows[j], the targets targets[j] and the weight weights[j] ≥ 0.
func MomentsOf(rows, targets linear.Matrix, weights []exact.Q) *Moments {
	weighted := linear.Transpose(rows)
	for i, column := range weighted {
		weighted[i] = multiplyEntries(column, weights)
	}
	m := &Moments{Weight: exact.Sum(weights), Gram: linear.Mul(weighted, rows), Cross: linear.Transpose(linear.Mul(weighted, targets))}
	for _, column := range linear.Transpose(targets) {
		m.Squares = append(m.Squares, rationals.Dot(multiplyEntries(column, weights), column))
	}
	return m
}

func multiplyEntries(a, b []exact.Q) []exact.Q {
	products := make([]exact.Q, len(a))
	for i := range a {
		products[i] = a[i].Mul(b[i])
	}
	return products
}

// Add includes the observations of other.
func (m *Moments) Add(other *Moments) {
	m.Weight = m.Weight.Add(other.Weight)
	terms := slices.Concat(other.Gram, other.Cross, linear.Matrix{other.Squares})
	for i, sums := range slices.Concat(m.Gram, m.Cross, linear.Matrix{m.Squares}) {
		for j := range sums {
			sums[j] = sums[j].Add(terms[i][j])
		}
	}
}

// Solve returns the θ of least norm among those that minimise Σ w(y − φᵀθ)² for one target.
func (m *Moments) Solve(target int) []exact.Q {
	if theta, ok := linear.Solve(m.Gram, m.Cross[target]); ok {
		return theta
	}
	// The minimisers solve Gθ = Σ wyφ, and the shortest is the one in the range
	// of G. It exists, because Σ wyφ is in the range of G, which is that of G².
	z, _ := linear.SolveAny(linear.Mul(m.Gram, m.Gram), m.Cross[target])
	return linear.MulVec(m.Gram, z)
}

// SquaredError is Σ w(y − φᵀθ)² for one target.
func (m *Moments) SquaredError(target int, theta []exact.Q) exact.Q {
	cross := rationals.Dot(m.Cross[target], theta)
	return m.Squares[target].Sub(cross).Sub(cross).Add(rationals.Dot(theta, linear.MulVec(m.Gram, theta)))
}

// LeastSquares returns the θ of least norm among those that minimise
// Σ weights[j]·(targets[j] − rows[j]·θ)². There must be a row, and no negative weight.
func LeastSquares(rows linear.Matrix, targets, weights []exact.Q) []exact.Q {
	return MomentsOf(rows, linear.Transpose(linear.Matrix{targets}), weights).Solve(0)
}

// Fit returns the θ of least norm for which Φᵀθ is nearest to the target in L2(P).
func Fit(features Features, training Training, target *ref.Func) []exact.Q {
	return LeastSquares(features.Rows(training), training.Values(target), training.Weights)
}

// L2Error encloses √(E residual²) under the training law.
func L2Error(training Training, residual *ref.Func) exact.Interval {
	values := training.Values(residual)
	return exact.Point(rationals.Dot(training.Weights, multiplyEntries(values, values))).Sqrt()
}

// Sigma is Σ = E ΦΦᵀ under the training law.
func Sigma(features Features, training Training) linear.Matrix {
	if len(training.Points) == 0 {
		return linear.Zeros(len(features), len(features))
	}
	return MomentsOf(features.Rows(training), linear.Zeros(len(training.Points), 0), training.Weights).Gram
}
