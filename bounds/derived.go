package bounds

import (
	"fmt"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Derived returns one of the catalogue's derived bounds by its name there, such
// as "limit/open". docs/claims/limit.md proves them.
func Derived(name string) (spec Spec, ok bool) {
	claim, ok := map[string]string{
		"limit/lipschitz":     "value_slope <= L",
		"limit/value":         "value_gap <= D",
		"limit/open":          "loss_open <= 2*D + eps",
		"limit/closed":        "loss_closed <= (2*D + eps)/(1 - beta)",
		"limit/closed-smooth": "loss_closed <= D + D_hat + eps/(1 - beta)",
		"finite/value":        "population_gap <= G",
		"finite/open":         "loss_open_n <= 2*D + 2*G + eps",
		"finite/closed":       "loss_closed_n <= (2*D + eps)/(1 - beta) + 2*G",
	}[name]
	return Spec{Claim: claim}, ok
}

// Values gives quantities their enclosures, by name. A nil one is not proven finite.
type Values = inequality.Values

// Right encloses the right side of a Derived bound. If the bound does not
// apply, the error names the hypothesis that fails.
func Right(name string, values Values) (exact.Interval, error) {
	spec, ok := Derived(name)
	if !ok {
		return exact.Interval{}, fmt.Errorf("there is no derived bound %q", name)
	}
	claim, err := New(name, spec)
	if err != nil {
		return exact.Interval{}, err
	}
	return claim.Trial.(builtInTrial).EvaluateRight(values)
}

// Judge decides a bound from values that were measured some other way. It
// panics if the claim is not one of this package's.
func Judge(claim check.Claim, values Values) check.Outcome {
	return claim.Trial.(builtInTrial).Evaluate(values.Lookup)
}

// Constants measures the sizes, the constants and the errors of a true and a
// learned model. M and N are given only for a positive number of agents.
func Constants(trueModel, learned *ref.Model, agents int, effort simplex.Budget) Values {
	return inequality.MeasureConstants(trueModel, learned, agents, effort)
}
