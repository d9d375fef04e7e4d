package inequality

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Enclosures returns the enclosure of the named quantity in one case, or why it has none.
type Enclosures func(name string) (exact.Interval, error)

// Values gives quantities their enclosures, by name. A nil one is not proven finite.
type Values map[string]*exact.Interval

// Lookup is the Enclosures of the values.
func (v Values) Lookup(name string) (exact.Interval, error) {
	switch value, isGiven := v[name]; {
	case !isGiven:
		return exact.Interval{}, fmt.Errorf("%s is not known", name)
	case value == nil:
		return exact.Interval{}, fmt.Errorf("%s is not proven finite", name)
	default:
		return *value, nil
	}
}

// evaluator encloses formulas. It asks only for the quantities that they read.
type evaluator struct {
	*expr.Evaluator[exact.Interval]
	variables []*expr.Variable
	enclose   Enclosures
}

func (b *Bound) newEvaluator(enclose Enclosures) evaluator {
	const precision = 4096 // keeps every rational of up to 8,192 bits exact
	return evaluator{expr.NewEvaluator(b.Claim.Scope, &expr.Enclosures{Precision: precision, MaxCost: expr.MaxCost}, nil), b.Used, enclose}
}

func (e evaluator) evaluate(node *expr.Node) (exact.Interval, error) {
	for _, v := range e.variables {
		if node.Reads(v) {
			value, err := e.enclose(v.Name)
			if err != nil {
				return value, err
			}
			e.Set(v, []exact.Interval{value})
		}
	}
	entries, err := e.Evaluate(node)
	if err != nil {
		return exact.Interval{}, err
	}
	return entries[0], nil
}

// compare decides a comparison. The outcome has its Sides unless one has no enclosure.
func (e evaluator) compare(c expr.Comparison) check.Outcome {
	left, err := e.evaluate(c.Left)
	if err != nil {
		return newFailedOutcome(err)
	}
	right, err := e.evaluate(c.Right)
	if err != nil {
		return newFailedOutcome(err)
	}
	o := check.Outcome{Status: check.StatusUndecided, Sides: &check.Sides{Left: left, Right: right}}
	switch possible := e.Compare(left, right); {
	case possible&c.Relation == 0:
		o.Status = check.StatusRefuted
	case possible&^c.Relation == 0:
		o.Status = check.StatusHolds
	}
	return o
}

func newFailedOutcome(err error) check.Outcome {
	if failure, ok := errors.AsType[*expr.Failure](err); ok && failure.Status != expr.Undefined {
		return check.Outcome{Status: check.StatusUndecided, Note: err.Error()}
	}
	return check.Outcome{Status: check.StatusUndefined, Note: err.Error()}
}

// EvaluateRight encloses the right side. If the bound does not apply, the error names the assumption that fails.
func (b *Bound) EvaluateRight(values Values) (exact.Interval, error) {
	if o := b.CheckAssumptions(values.Lookup); o.Status != check.StatusHolds {
		return exact.Interval{}, errors.New(o.Note)
	}
	return b.newEvaluator(values.Lookup).evaluate(b.Claim.Conclusion.Right)
}

// AllowsSize reports whether over allows a size, and no assumption is false for that size alone.
func (b *Bound) AllowsSize(name string, size int) bool {
	if !b.isInOver(name, size) || !b.Uses(name) {
		return b.isInOver(name, size)
	}
	e := b.newEvaluator(Values{name: new(encloseInt(size))}.Lookup)
	return !slices.ContainsFunc(b.Claim.Assumptions, func(a expr.Comparison) bool { return e.compare(a).Status == check.StatusRefuted })
}

// listEqualities returns both orders of the sides of each assumed equation.
func (b *Bound) listEqualities() (pairs [][2]*expr.Node) {
	for _, a := range b.Claim.Assumptions {
		if a.Relation == expr.Equal {
			pairs = append(pairs, [2]*expr.Node{a.Left, a.Right}, [2]*expr.Node{a.Right, a.Left})
		}
	}
	return pairs
}

// FindAssumedValue returns the rational constant that a quantity is assumed to equal, if there is one.
func (b *Bound) FindAssumedValue(name string) (value exact.Q, ok bool) {
	for _, sides := range b.listEqualities() {
		constant, err := b.newEvaluator(Values{}.Lookup).evaluate(sides[1])
		if err == nil && constant.IsPoint() && sides[0].Variable == b.Claim.Scope.FindVariable(name) {
			return constant.Lo, true
		}
	}
	return exact.Zero, false
}

// proveNonpositiveSide infers, for each of the nodes in order, a set of the orders that its value can have to 0.
func (b *Bound) proveNonpositiveSide(nodes []*expr.Node) bool {
	signs := map[*expr.Node]expr.Relation{}
	for _, sides := range b.listEqualities() {
		if sides[1].Op == expr.OpConstant && sides[1].Value.IsZero() {
			signs[sides[0]] = expr.Equal
		}
	}
	negate := func(s expr.Relation) expr.Relation { return s&expr.Equal | s&expr.Less<<2 | s&expr.Greater>>2 }
	for _, node := range nodes {
		sign := expr.Less | expr.Equal | expr.Greater
		switch {
		case signs[node] != 0:
			continue
		case node.Op == expr.OpConstant:
			sign = expr.Less << (node.Value.Sign() + 1)
		case node.Op == expr.OpVariable && node.Variable.Index < len(builtInQuantities) && !strings.HasPrefix(node.Variable.Name, "cmin"):
			sign = expr.Equal | expr.Greater
		case node.Op != expr.OpBuiltin || len(node.Args) != 2:
		case node.Function == "+":
			sign = signs[node.Args[0]] | signs[node.Args[1]] | expr.Equal
		case node.Function == "-":
			sign = signs[node.Args[0]] | negate(signs[node.Args[1]]) | expr.Equal
		case node.Function == "*" || node.Function == "/":
			sign = expr.Equal
			if signs[node.Args[0]]&expr.Greater != 0 {
				sign |= signs[node.Args[1]]
			}
			if signs[node.Args[0]]&expr.Less != 0 {
				sign |= negate(signs[node.Args[1]])
			}
		}
		signs[node] = sign
	}
	return signs[b.Claim.Conclusion.Left]&signs[b.Claim.Conclusion.Right]&expr.Greater == 0
}
