package study

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/bounds"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/team"
)

// Constants are those of a model that its bounds are made of. Kf and Kc are nil unless proven finite.
type Constants struct {
	Delta exact.Interval  `json:"delta"`
	Kf    *exact.Interval `json:"Kf"`
	Kc    *exact.Interval `json:"Kc"`
	Span  exact.Interval  `json:"span"`
}

// measureConstants returns nil for a model that is no table, or is too large for them to be found in seconds.
func (f *forms) measureConstants() *Constants {
	m := f.table
	if m == nil {
		return nil
	}
	states, rows, degree := len(m.States), len(m.States)*len(m.Actions), 0
	rewrite.Every(m, func(entry *ref.Func) bool { degree = max(degree, entry.Degree()); return true })
	// δ compares each pair of rows, and Kf each row along each edge of the simplex, coefficient by coefficient.
	// An affine model needs only its values at the vertices, and an MDP at one.
	const maxCoefficients, maxDifferences = 1e7, 2e8
	if rewrite.Every(m, (*ref.Func).IsAffine) {
		if vertices := max(1, degree*states); rows*(rows+vertices) > maxDifferences/(states*vertices) {
			return nil
		}
	} else if (simplex.Lattice{Parts: states, Total: degree}).Size() > maxCoefficients/(rows*(rows+states*states)*states) {
		return nil
	}
	budget := chooseBudget(m)
	return &Constants{simplex.Delta(m, budget), simplex.Kf(m, budget), simplex.Kc(m, budget), simplex.Span(m, budget)}
}

// chooseBudget gives a large model wider constants, since δ and the span take a search for each pair of rows.
func chooseBudget(m *ref.Model) simplex.Budget {
	const maxThoroughRows = 24
	if len(m.States)*len(m.Actions) > maxThoroughRows {
		return simplex.Budget{Bits: simplex.Quick.Bits}
	}
	return simplex.Thorough
}

// explainNoConstants says why the models have no constants.
func explainNoConstants(models ...*forms) error {
	for _, f := range models {
		if f.table == nil {
			return fmt.Errorf("the constants are defined for a table of functions of mu, and the model is none: %w", f.notTable)
		}
	}
	return errors.New("the constants are not known: the work was stopped, or the model is too large")
}

// ModelPair is what the catalogue's bounds on a loss need to know of a true and a learned model.
type ModelPair struct {
	True, Learned *ref.Model
	// OfLearned may be nil. Only limit/closed-smooth needs it.
	OfTrue, OfLearned      *Constants
	CostError, KernelError exact.Interval
}

// measurePair returns nil if the true model has no constants, or the learned one is no table.
func measurePair(trueModel, learned *forms, withLearnedConstants bool) *ModelPair {
	if learned.table == nil {
		return nil
	}
	p := &ModelPair{True: trueModel.table, Learned: learned.table, OfTrue: trueModel.measureConstants()}
	if p.OfTrue == nil {
		return nil
	}
	budget := chooseBudget(p.True)
	p.CostError, p.KernelError = simplex.CostError(p.True, p.Learned, budget), simplex.KernelError(p.True, p.Learned, budget)
	if withLearnedConstants {
		p.OfLearned = learned.measureConstants()
	}
	return p
}

// Values returns the constants by their names in formulas, for so many agents. An infinite one is nil.
func (p *ModelPair) Values(agents int) bounds.Values {
	values := bounds.Values{"beta": new(exact.Point(p.True.Discount)), "lambda_c": &p.CostError, "lambda_T": &p.KernelError}
	for suffix, c := range map[string]*Constants{"": p.OfTrue, "_hat": p.OfLearned} {
		if c != nil {
			values["delta"+suffix], values["Kf"+suffix], values["Kc"+suffix], values["span"+suffix] = &c.Delta, c.Kf, c.Kc, &c.Span
		}
	}
	if agents > 0 {
		values["M"] = new(team.M(len(p.True.States), agents))
	}
	return values
}

// EvaluateBound encloses the right side of a claim, for a policy that is within eps of
// optimal in the learned model. Its error names the hypothesis that fails.
func (p *ModelPair) EvaluateBound(claim string, agents int, eps exact.Interval) (exact.Interval, error) {
	switch {
	case !p.True.Discount.Equal(p.Learned.Discount) || p.True.Horizon != p.Learned.Horizon:
		return exact.Interval{}, errors.New("it assumes that both models have the same horizon and discount")
	case hasTerminalCost(p.True) || hasTerminalCost(p.Learned):
		return exact.Interval{}, errors.New("it assumes no terminal cost, which the constants do not measure")
	case p.True.Discount.Equal(exact.One):
		return exact.Interval{}, errors.New("it assumes beta < 1, and the discount is 1")
	}
	values := p.Values(agents)
	values["eps"] = &eps
	return bounds.Right(claim, values)
}

func hasTerminalCost(m *ref.Model) bool {
	return slices.ContainsFunc(m.Terminal, func(cost *ref.Func) bool { return !cost.Is(exact.Zero) })
}

// Bound is what one of the catalogue's derived claims promises about a loss.
type Bound struct {
	Claim string `json:"claim"`
	// Value is nil if the claim does not apply, and Unmet then names the hypothesis that fails.
	Value *exact.Interval `json:"value"`
	Unmet string          `json:"unmet,omitempty"`
}

func (p *lossProblem) evaluateBound(claim string, agents int, eps *exact.Interval) Bound {
	const reportedBits = 64
	pair := p.waitForConstants()
	if pair == nil {
		return Bound{Claim: claim, Unmet: explainNoConstants(p.trueModel.forms, p.learned.forms).Error()}
	} else if eps == nil {
		return Bound{Claim: claim, Unmet: "eps is not proven: the rules are only locally optimal in the learned model"}
	}
	value, err := pair.EvaluateBound(claim, agents, *eps)
	if err != nil {
		return Bound{Claim: claim, Unmet: err.Error()}
	}
	return Bound{Claim: claim, Value: new(value.Round(reportedBits))}
}
