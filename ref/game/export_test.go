package game

import (
	"context"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// EvaluateAt evaluates a plan in rationals, which are rounded outward once they are longer than twice the precision.
func EvaluateAt(m *ref.Model, plan ref.Plan, precision int) Evaluation {
	numbers := rationalEnclosures{Rationals: indexed.Rationals{Precision: precision}}
	return mustSucceed(evaluate(context.Background(), indexed.FromTable(m), plan, numbers)).expand(m.Horizon)
}
