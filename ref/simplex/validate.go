package simplex

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/rewrite"
)

// RowError says that a row of functions is not proven to be a law at every μ.
type RowError struct {
	Entry int     // the entry that is negative, or −1 if the sum is not 1
	Mu    ref.Law // where; nil if the row was neither proven nor refuted
	Value exact.Q // of the entry or the sum, at Mu
}

func (f *RowError) Error() string {
	switch {
	case f.Mu == nil:
		return "it could not be proven to be a law at every μ"
	case f.Entry < 0:
		return fmt.Sprintf("it sums to %v at μ = %v", f.Value, f.Mu)
	}
	return fmt.Sprintf("entry %d is %v at μ = %v", f.Entry, f.Value, f.Mu)
}

// CheckRow proves that the row is a law at every μ, or says where it is not.
// Structural proofs come first; the search after them has a bounded budget.
func CheckRow(states int, row []*ref.Func) *RowError {
	if rewrite.Unprojected(row) != nil || isLawInEveryBranch(row, new(maxBranches)) {
		return nil
	}
	for y, entry := range row {
		if encloseOnCube(entry).Lo.Sign() >= 0 {
			continue
		}
		if mu, proven := FindPositive(Standard(states), collectSum(entry.Neg()), Thorough); !proven {
			return newRowError(y, entry, mu)
		}
	}
	sum, one := collectSum(row...), ref.Const(exact.One)
	if sum.Is(exact.One) {
		return nil
	}
	for _, excess := range []*ref.Func{sum.Sub(one), one.Sub(sum)} {
		if mu, proven := FindPositive(Standard(states), excess, Thorough); !proven {
			return newRowError(-1, sum, mu)
		}
	}
	return nil
}

// encloseOnCube encloses f wherever each μ(x) is in [0, 1].
func encloseOnCube(f *ref.Func) exact.Interval {
	arg := func(i int) exact.Interval { return encloseOnCube(f.Args[i]) }
	switch f.Op {
	case ref.OpConst:
		return exact.Point(f.Value)
	case ref.OpFraction, ref.OpProjected:
		return exact.Interval{Hi: exact.One}
	case ref.OpPow:
		return arg(0).Pow(f.Index)
	case ref.OpAbs:
		return arg(0).Abs()
	case ref.OpIf:
		return arg(1).Hull(arg(2))
	default:
		return intervalOps[f.Op](arg(0), arg(1))
	}
}

var intervalOps = [...]func(a, b exact.Interval) exact.Interval{ref.OpAdd: exact.Interval.Add, ref.OpSub: exact.Interval.Sub,
	ref.OpMul: exact.Interval.Mul, ref.OpMax: exact.Interval.Max, ref.OpMin: exact.Interval.Min}

const maxBranches = 1 << 14

// isLawInEveryBranch is a quick proof for bins: whichever way the tests of its Ifs
// go, the row is a constant law. It gives up after remainingSteps steps.
func isLawInEveryBranch(row []*ref.Func, remainingSteps *int) bool {
	largest := slices.MaxFunc(row, func(f, g *ref.Func) int { return f.Size() - g.Size() })
	*remainingSteps--
	if *remainingSteps < 0 || largest.Op != ref.OpIf {
		return allSatisfy(row, isConstant) && ref.Law(ref.ValuesAt(row, nil)).Validate(len(row)) == nil
	}
	for _, branch := range []int{1, 2} {
		var selected []*ref.Func
		for _, f := range row {
			selected = append(selected, selectBranch(f, largest.Args[0], branch))
		}
		if !isLawInEveryBranch(selected, remainingSteps) {
			return false
		}
	}
	return true
}

// selectBranch replaces each If with the given test, in a tree of Ifs, by its argument of index branch.
func selectBranch(f, test *ref.Func, branch int) *ref.Func {
	switch {
	case f.Op != ref.OpIf:
		return f
	case f.Args[0].Equal(test):
		return selectBranch(f.Args[branch], test, branch)
	}
	return ref.If(f.Args[0], selectBranch(f.Args[1], test, branch), selectBranch(f.Args[2], test, branch))
}

func newRowError(entry int, f *ref.Func, mu ref.Law) *RowError {
	if mu == nil {
		return &RowError{Entry: entry}
	}
	return &RowError{entry, mu, f.At(mu)}
}

// ValidateModel reports why m is not a model, if it is not. The rest of ref assumes valid models.
func ValidateModel(m *ref.Model) error {
	states, actions := len(m.States), len(m.Actions)
	if states == 0 || actions == 0 {
		return errors.New("a model needs a state and an action")
	}
	if err := CheckDiscount(m.Discount, m.Horizon); err != nil {
		return err
	}
	if err := m.Start.Validate(states); err != nil {
		return fmt.Errorf("the start is no law: %w", err)
	}
	if len(m.Cost) != states || len(m.Kernel) != states || m.Terminal != nil && (len(m.Terminal) != states || m.Horizon == 0) {
		return errors.New("the costs or the kernel do not match the states and the horizon")
	}
	for x, state := range m.States {
		if len(m.Cost[x]) != actions || len(m.Kernel[x]) != actions {
			return fmt.Errorf("state %s does not have %d actions", state, actions)
		}
		for u, row := range m.Kernel[x] {
			if len(row) != states {
				return fmt.Errorf("the row of %s, %s does not have %d entries", state, m.Actions[u], states)
			}
			if rowError := CheckRow(states, row); rowError != nil {
				return fmt.Errorf("the row of %s, %s is no law: %w", state, m.Actions[u], rowError)
			}
		}
	}
	return nil
}

// ValidatePlan reports why p is not a plan of the given sizes, if it is not.
func ValidatePlan(p ref.Plan, states, actions int) error {
	if len(p.Cycle) == 0 {
		return errors.New("a plan has no rule to repeat")
	}
	for _, rule := range slices.Concat(p.First, p.Cycle) {
		if len(rule) != states {
			return fmt.Errorf("a rule has %d states, not %d", len(rule), states)
		}
		for x, law := range rule {
			if err := law.Validate(actions); err != nil {
				return fmt.Errorf("a rule is no law on the actions in state %d: %w", x, err)
			}
		}
	}
	return nil
}

// ValidatePolicy reports why p is not a policy of the given sizes at every μ, if it is not.
func ValidatePolicy(p ref.Policy, states, actions int) error {
	if len(p) != states {
		return fmt.Errorf("a policy has %d states, not %d", len(p), states)
	}
	for x, row := range p {
		if len(row) != actions {
			return fmt.Errorf("a policy has %d actions, not %d", len(row), actions)
		}
		if rowError := CheckRow(states, row); rowError != nil {
			return fmt.Errorf("a policy is no law on the actions in state %d: %w", x, rowError)
		}
	}
	return nil
}

// CheckDiscount requires 0 ≤ β < 1, or β = 1 with a finite horizon.
func CheckDiscount(discount exact.Q, horizon int) error {
	switch {
	case horizon < 0:
		return fmt.Errorf("the horizon %d is negative", horizon)
	case discount.Sign() < 0 || exact.One.Less(discount):
		return fmt.Errorf("the discount %v is not between 0 and 1", discount)
	case horizon == 0 && discount.Equal(exact.One):
		return errors.New("a discount of 1 needs a horizon")
	}
	return nil
}
