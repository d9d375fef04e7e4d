package fuzz

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// evaluators evaluate the formulas of one operation. Building them costs more than a small case, so they are pooled.
type evaluators struct {
	enclosures expr.Enclosures
	roundoff   roundoff
	exact      *expr.Evaluator[exact.Interval]
	estimating *expr.Evaluator[estimate]
}

func (op *operation) acquireEvaluators() *evaluators {
	e, isReused := op.evaluatorPool.Get().(*evaluators)
	if !isReused {
		e = &evaluators{}
		e.exact, e.estimating = expr.NewEvaluator(op.scope, &e.enclosures, nil), expr.NewEvaluator(op.scope, &e.roundoff, nil)
	}
	return e
}

// loadExact gives the exact evaluator the values of a case.
func (e *evaluators) loadExact(scope *expr.Scope, c expr.Case, precision int) *expr.Evaluator[exact.Interval] {
	e.enclosures = expr.Enclosures{Precision: precision, MaxCost: maxSpecCost}
	e.exact.Resize(c.Sizes)
	for i, v := range scope.Variables {
		e.exact.Set(v, mapSlice(c.Values[i], exact.Point))
	}
	return e.exact
}

// loadEstimates gives the estimating evaluator the values of a request.
func (e *evaluators) loadEstimates(r *request) *expr.Evaluator[estimate] {
	e.roundoff.format = r.format
	e.estimating.Resize(r.Sizes)
	for i, v := range r.op.scope.Variables {
		e.estimating.Set(v, mapSlice(r.Values[i], func(q exact.Q) estimate { return e.roundoff.convert(q, arrays.IsDiscrete(v)) }))
	}
	return e.estimating
}

// The precisions of the reference, in bits. A rational of up to twice as many is exact.
const (
	workingPrecision = 128
	exactPrecision   = 10_000
)

// maxSpecCost bounds the work on one request to a few seconds.
const maxSpecCost = expr.MaxCost >> 3

// evaluateSpec encloses the specification's value, and derives its tolerance.
func (r *request) evaluateSpec(isExactRequired bool) (*solution, error) {
	precisions := []int{workingPrecision, exactPrecision}
	if isExactRequired && (r.op.isBuiltin() || !slices.ContainsFunc(r.op.scope.Nodes, mayBeIrrational)) {
		precisions = precisions[1:]
	}
	e := r.op.acquireEvaluators()
	defer r.op.evaluatorPool.Put(e)
	var s *solution
	var err error
	for _, precision := range precisions {
		refined, refinedErr := r.encloseReply(e.loadExact(r.op.scope, r.Case, precision))
		if s == nil || refinedErr == nil {
			s, err = refined, refinedErr
		}
		const negligibleRadius = 0x1p-60
		isNarrow := err == nil && s.radius.Float() <= negligibleRadius*s.scale
		if isNarrow && (s.radius.IsZero() || !isExactRequired || e.enclosures.IsIrrational) {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	s.rounding = r.boundRounding(e.loadEstimates(r))
	return s, nil
}

// mayBeIrrational reports a function for which a high precision is slow, and gives no exact value. No built-in operation has one.
func mayBeIrrational(n *expr.Node) bool {
	return slices.Contains([]string{"^", "sqrt", "exp", "log", "entropy", "kl", "softmax"}, n.Function)
}

func (r *request) encloseReply(e *expr.Evaluator[exact.Interval]) (*solution, error) {
	s := &solution{parts: map[string][]exact.Q{}}
	for _, p := range r.op.reply {
		enclosures, err := e.Evaluate(p.node)
		if err != nil {
			return nil, errors.New(e.Explain(err))
		}
		s.parts[p.name] = mapSlice(enclosures, func(enclosure exact.Interval) exact.Q {
			if enclosure.IsPoint() {
				return enclosure.Lo
			}
			s.radius = s.radius.Max(enclosure.Width().Mul(exact.Half))
			return enclosure.Mid()
		})
	}
	s.zeroError = maxAbs(s.parts[valuePart])
	s.scale = s.zeroError
	if r.op.scale != nil {
		scale, err := e.Evaluate(r.op.scale)
		if err != nil {
			return nil, errors.New(e.Explain(err))
		}
		s.scale = scale[0].Hi.Float()
	}
	for i, v := range r.op.scope.Variables {
		if !arrays.IsDiscrete(v) && !arrays.HasRows(v) {
			s.dataSize = max(s.dataSize, maxAbs(r.Values[i]))
		}
	}
	return s, nil
}

// boundRounding returns the largest error bound of an entry of the reply. It is maxBound where
// rounding can change a discrete choice, make the value undefined, or overflow.
func (r *request) boundRounding(e *expr.Evaluator[estimate]) (bound float64) {
	for _, p := range r.op.reply {
		estimates, err := e.Evaluate(p.node)
		if err != nil {
			return maxBound
		}
		for _, entry := range estimates {
			bound = max(bound, entry.Error)
		}
	}
	return bound
}

// checkAssumptions returns an error unless the request meets every assumption. Floats seldom meet an equation exactly,
// so that needs to hold only to within their rounding. With needsMargin, a strict inequality must hold by more than
// rounding: the float nearest to 0.3 is below 3/10, and a program would not find it below 0.3.
func (r *request) checkAssumptions(needsMargin bool) error {
	if len(r.op.file.Claim.Assumptions) == 0 {
		return nil
	}
	e := r.op.acquireEvaluators()
	defer r.op.evaluatorPool.Put(e)
	enclosures := e.loadExact(r.op.scope, r.Case, workingPrecision)
	for _, c := range r.op.file.Claim.Assumptions {
		isCertain := func(possible expr.Relation) bool { return possible&^c.Relation == 0 }
		isMet := holdsForAll(enclosures, c, isCertain)
		if !isMet && c.Relation == expr.Equal {
			isMet = holdsForAll(e.loadEstimates(r), c, func(possible expr.Relation) bool { return possible&expr.Equal != 0 })
		} else if isMet && needsMargin && c.Relation&expr.Equal == 0 {
			isMet = holdsForAll(e.loadEstimates(r), c, isCertain)
		}
		if !isMet {
			return fmt.Errorf("the assumption %s is not met", c.Text)
		}
	}
	return nil
}

// holdsForAll reports whether both sides have values, and each pair of entries has accepted orders.
func holdsForAll[T any](e *expr.Evaluator[T], c expr.Comparison, accepts func(expr.Relation) bool) bool {
	left, leftErr := e.Evaluate(c.Left)
	right, rightErr := e.Evaluate(c.Right)
	if leftErr != nil || rightErr != nil {
		return false
	}
	for i := range max(len(left), len(right)) {
		if !accepts(e.Compare(expr.GetEntry(left, i), expr.GetEntry(right, i))) {
			return false
		}
	}
	return true
}
