package search

import (
	"errors"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/internal/approx"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// score is the float estimate of a candidate.
type score struct {
	// status is Holds if the assumptions are met and both sides have values, whatever their order.
	status expr.Status
	// margin is about log(left/right), less the rounding error: above 0 the claim fails.
	margin float64
	// value is what the objective maximises.
	value float64
	// isTied says that the sides of the deciding entry are equal within their errors.
	isTied bool
	// work is that of an evaluation from scratch, as far as it is known.
	work int
}

// Margins outside the range of logarithms of ratios.
const (
	// minViolation is the margin from which a violation is taken to be real.
	minViolation = 1e-9
	// minGap is the same for sides with no positive ratio, relative to their terms. It covers the rounding of a long row's sum.
	minGap = 1e-13
	// oppositeSigns is the margin of sides with no positive ratio: plus if they violate the claim, else minus.
	oppositeSigns = 200
	// plateauMargin is that of a left side that is 0.
	plateauMargin = -oppositeSigns - 1
	unmetMargin   = -1e3
	failedMargin  = -1e4
)

func (s score) isViolated() bool { return s.margin > minViolation }

// hasRatio reports whether the margin is the logarithm of a ratio.
func (s score) hasRatio() bool { return math.Abs(s.margin) < oppositeSigns-1 }

// objective is a way to rank candidates. Each has optima that hide counterexamples, so restarts use several.
type objective struct {
	// differenceScale, if not 0, ranks by (left − right)/differenceScale in place of the ratio,
	// which a shift of both sides brings near 1. The unbounded variables then keep their magnitude.
	differenceScale, magnitude float64
	// tilt rewards a left side that is far from cancelling, since many bounds are tight where both sides vanish.
	tilt float64
	// avoidsTies ranks last a case in which the bound is attained, such as one with a single state.
	avoidsTies bool
	// needsRatio ranks last a case whose sides are not both positive.
	needsRatio bool
}

// scorer evaluates candidates in floats, and only the parts that differ from the previous one.
type scorer struct {
	*Search
	objective
	arithmetic *approx.Arithmetic
	evaluator  *expr.Evaluator[approx.Number]
	loaded     arrays.Candidate
	numbers    [][]approx.Number
	overhead   int // the work of a move, outside the evaluator
	fullWork   int
	// spent is the work so far, and count the candidates.
	spent, count int
	// difference is left − right of the last deciding entry.
	difference float64
	// failed is the last assumption that was not met, and excess the largest left − right of its entries.
	failed *expr.Comparison
	excess float64
}

func (s *Search) newScorer() *scorer {
	arithmetic := &approx.Arithmetic{}
	e := expr.NewEvaluator(s.scope, arithmetic, make([]int, len(s.scope.Sets)))
	e.MaxWork = MaxWork
	return &scorer{Search: s, arithmetic: arithmetic, evaluator: e, numbers: make([][]approx.Number, len(s.scope.Variables)),
		loaded: arrays.Candidate{Values: make([][]float64, len(s.scope.Variables))}}
}

// measureOverhead estimates the work of copying, mutating and repairing a candidate.
func (s *Search) measureOverhead(sizes []int) int {
	const fixedWork = 100
	work := fixedWork + arrays.EntryCount(s.scope, sizes)
	for _, v := range s.scope.Variables {
		if v.Kind.Family == expr.Metric {
			work += v.Shape.Length(sizes) * v.Shape[len(v.Shape)-1].Size(sizes)
		}
	}
	return work
}

func (s *scorer) load(c *arrays.Candidate) {
	isResized := s.overhead == 0 || !slices.Equal(s.loaded.Sizes, c.Sizes)
	if isResized {
		s.evaluator.Resize(c.Sizes)
		s.loaded.Sizes, s.overhead, s.fullWork = append(s.loaded.Sizes[:0], c.Sizes...), s.measureOverhead(c.Sizes), 0
	}
	for i, values := range c.Values {
		if !isResized && slices.Equal(values, s.loaded.Values[i]) {
			continue
		}
		v := s.scope.Variables[i]
		if v.Kind.Family == expr.Integer {
			s.fullWork = 0
		}
		s.loaded.Values[i], s.numbers[i] = append(s.loaded.Values[i][:0], values...), s.numbers[i][:0]
		for _, x := range values {
			s.numbers[i] = append(s.numbers[i], approx.FromFloat(x))
		}
		s.evaluator.Set(v, s.numbers[i])
	}
	s.spent += s.overhead
}

// evaluateSides returns the entries of both sides, or the status of the failure.
func (s *scorer) evaluateSides(leftNode, rightNode *expr.Node) (left, right []approx.Number, status expr.Status) {
	start := s.evaluator.Work
	left, err := s.evaluator.Evaluate(leftNode)
	if err == nil {
		right, err = s.evaluator.Evaluate(rightNode)
	}
	s.spent += s.evaluator.Work - start
	if failure, ok := errors.AsType[*expr.Failure](err); ok {
		return nil, nil, failure.Status
	}
	isInfinite := func(n approx.Number) bool { return !(math.Abs(n.Value)+n.Error <= math.MaxFloat64) }
	if slices.ContainsFunc(left, isInfinite) || slices.ContainsFunc(right, isInfinite) {
		s.arithmetic.IsOutOfRange = true
		return nil, nil, expr.Undefined
	}
	return left, right, expr.Holds
}

func (s *scorer) score(c *arrays.Candidate) score {
	start := s.spent
	s.count++
	s.arithmetic.IsOutOfRange = false
	s.load(c)
	result := s.scoreAssumptions()
	if result.status == expr.Holds {
		result = s.scoreConclusion(c)
	}
	s.fullWork = max(s.fullWork, s.spent-start)
	result.work = s.fullWork
	return result
}

func newFailure(status expr.Status) score {
	return score{status: status, margin: failedMargin, value: failedMargin}
}

// measureMagnitude estimates the size of the terms from which two numbers were computed.
func measureMagnitude(a, b approx.Number) float64 {
	return math.Abs(a.Value) + math.Abs(b.Value) + float64((a.Error+b.Error)/approx.Roundoff) + math.SmallestNonzeroFloat64
}

// isNearlyEqual is the test of an assumed equality, which a float solver meets only to a few digits less than all.
func isNearlyEqual(a, b approx.Number) bool {
	const tolerance = 1e-14
	return math.Abs(a.Value-b.Value) <= tolerance*measureMagnitude(a, b)
}

// scoreAssumptions ranks a candidate that fails assumptions by how far it is from meeting them.
func (s *scorer) scoreAssumptions() score {
	const penaltyPerEntry, weight = 0.02, 5
	penalty := 0.0
	for index := range s.claim.Assumptions {
		a, excess := &s.claim.Assumptions[index], math.Inf(-1)
		left, right, status := s.evaluateSides(a.Left, a.Right)
		if status != expr.Holds {
			return newFailure(status)
		}
		for i := range max(len(left), len(right)) {
			l, r := expr.GetEntry(left, i), expr.GetEntry(right, i)
			if s.evaluator.Compare(l, r)&a.Relation == 0 && (a.Relation != expr.Equal || !isNearlyEqual(l, r)) {
				distance := math.Abs(l.Value-r.Value) / measureMagnitude(l, r)
				if ratio := l.Value / r.Value; ratio > 0 && ratio < math.MaxFloat64 {
					distance = math.Abs(floats.Log(ratio))
				}
				penalty, excess = penalty+penaltyPerEntry+float64(weight*distance), max(excess, l.Value-r.Value)
				s.failed, s.excess = a, excess
			}
		}
	}
	if penalty == 0 {
		return score{}
	}
	margin := max(unmetMargin-penalty, failedMargin+1)
	return score{status: expr.Unmet, margin: margin, value: margin}
}

func (s *scorer) scoreConclusion(c *arrays.Candidate) score {
	left, right, status := s.evaluateSides(s.left, s.right)
	if status != expr.Holds {
		return newFailure(status)
	}
	best := newFailure(expr.Holds)
	for i := range max(len(left), len(right)) {
		l, r := expr.GetEntry(left, i), expr.GetEntry(right, i)
		if entry := s.scoreEntry(l, r); entry.value > best.value || entry.isViolated() && !best.isViolated() {
			best, s.difference = entry, l.Value-r.Value
		}
	}
	if s.differenceScale != 0 && !best.isViolated() {
		if magnitude := s.measureUnbounded(c); magnitude > 2*s.magnitude || 2*magnitude < s.magnitude {
			best.value = unmetMargin
		}
	}
	return best
}

// measureUnbounded returns the largest magnitude of an entry of an unbounded kind.
func (s *Search) measureUnbounded(c *arrays.Candidate) (magnitude float64) {
	for _, v := range s.variables {
		if arrays.IsUnbounded(v) {
			magnitude = max(magnitude, slices.Max(c.Values[v.Index]), -slices.Min(c.Values[v.Index]))
		}
	}
	return magnitude
}

func (s *scorer) scoreEntry(left, right approx.Number) score {
	low, high := left.Value-left.Error, right.Value+right.Error
	result := score{isTied: s.evaluator.Compare(left, right)&expr.Equal != 0}
	isLeftZero := math.Abs(left.Value) <= left.Error
	if s.claim.Conclusion.Relation == expr.Equal {
		const safetyFactor = 16
		if excess := math.Abs(left.Value-right.Value) - float64(safetyFactor*(left.Error+right.Error)); excess > 0 {
			result.margin = excess / max(math.Abs(left.Value), math.Abs(right.Value))
		} else if isLeftZero { // 0 = 0 says little
			result.margin = -1
		}
		result.value, result.isTied = result.margin, false
		return result
	}
	switch gap := (low - high) / measureMagnitude(left, right); {
	case result.isTied && s.claim.Conclusion.Relation == expr.Less && !s.needsRatio: // an exact tie refutes it
	case low > 0 && high > 0:
		result.margin = max(1-oppositeSigns, min(floats.Log(low)-floats.Log(high), oppositeSigns-2))
	case s.needsRatio, isLeftZero && high >= 0 && !s.isLeftConstant: // a plateau, to be crossed at random
		result.margin = plateauMargin
	case low < 0 && high < 0:
		result.margin = max(1-oppositeSigns, min(floats.Log(-high)-floats.Log(-low), oppositeSigns-2))
	case gap > minGap:
		result.margin = oppositeSigns + gap
	default:
		result.margin = -oppositeSigns + gap
	}
	result.value = result.margin
	switch {
	case result.isViolated():
	case s.avoidsTies && result.isTied:
		result.value = plateauMargin
	case s.differenceScale != 0:
		result.value = max(-oppositeSigns, (low-high)/s.differenceScale)
	case s.tilt != 0 && low > 0:
		result.value += float64(s.tilt * floats.Log(low/measureMagnitude(left, approx.Number{})))
	}
	return result
}
