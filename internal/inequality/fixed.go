package inequality

import (
	"errors"
	"fmt"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Fixed is a user's own models.
type Fixed struct {
	// Learned may be nil: the search then tries learned models around the true one.
	True, Learned *ref.Model
	// Near lets the search perturb the models within Radius.
	Near bool
}

// Radius is how far a model may move: a row by this much in total variation, and a cost by this many CostUnit.
func (f Fixed) Radius() float64 {
	if f.Near {
		return 0.05
	}
	return 0
}

// The largest fixed model.
const (
	MaxFixedStates  = 12
	MaxFixedActions = 8
)

// Prepare checks the sizes of the models, and puts the learned one's states and actions in the true one's order.
func (f *Fixed) Prepare() error {
	if f.True == nil {
		return errors.New("a true model is needed")
	}
	if len(f.True.States) > MaxFixedStates || len(f.True.Actions) > MaxFixedActions {
		return fmt.Errorf("a search takes a model of at most %d states and %d actions", MaxFixedStates, MaxFixedActions)
	}
	if err := limit.CheckSize(f.True); err != nil || f.Learned == nil {
		return err
	}
	f.Learned = rewrite.InOrderOf(f.Learned, f.True)
	if err := checkSameShape(f.True, f.Learned); err != nil {
		return fmt.Errorf("the learned model: %w", err)
	}
	return nil
}

// CheckFixed reports why the claim does not range over its fixed models.
func (b *Bound) CheckFixed() (err error) {
	for _, m := range []*ref.Model{b.Fixed.True, b.Fixed.Learned} {
		if m != nil {
			err = errors.Join(err, b.checkModel(m))
		}
	}
	return err
}

// CostUnit is the scale on which a fixed model's costs are perturbed: the power
// of ten below their range, which keeps the numbers round, or 1 if they are all equal.
func CostUnit(model *ref.Model) exact.Q {
	minimum, maximum := simplex.CostRange(model, simplex.Quick)
	unit, span, ten := exact.One, maximum.Lo.Sub(minimum.Hi), exact.Int(10)
	for span.Sign() > 0 && span.Less(unit) {
		unit = unit.Div(ten)
	}
	for unit.Mul(ten).AtMost(span) {
		unit = unit.Mul(ten)
	}
	return unit
}

// covers reports whether a case's models are the fixed ones, or near them if that is allowed.
func (f Fixed) covers(c *Case) bool {
	radius := floats.Simplest(f.Radius(), 0)
	isNear := func(given, m *ref.Model) bool {
		return given == nil || m == nil || checkSameShape(given, m) == nil &&
			simplex.KernelError(given, m, simplex.Quick).Lo.AtMost(radius) &&
			simplex.CostError(given, m, simplex.Quick).Lo.AtMost(radius.Mul(CostUnit(given)))
	}
	return isNear(f.True, c.True) && isNear(f.Learned, c.Learned)
}
