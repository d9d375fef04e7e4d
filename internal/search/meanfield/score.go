package meanfield

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/internal/approx"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/candidate"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/estimate"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Scores. A candidate that meets the assumptions scores (left − right)/(left + right):
// −1 if its left side is 0, 0 if the sides are equal, and at most 1.
const (
	unknownScore    = -1000.0
	infeasibleScore = -2.0 // and less, the further the candidate is from the assumptions
	worstScore      = -1.5
	zeroLeftScore   = -0.99999 // below it, the left side is as good as 0
	refutingScore   = 1e-7
)

// scored is a candidate with its score.
type scored struct {
	*candidate.Candidate
	score float64
	// ratio estimates left/right, and is 0 if the candidate fails an assumption.
	ratio float64
}

func (s scored) refutes() bool    { return s.score >= refutingScore }
func (s scored) isFeasible() bool { return s.score > infeasibleScore }

// keepBetter replaces s by a candidate with a higher score.
func (s *scored) keepBetter(other scored) {
	if other.score > s.score {
		*s = other
	}
}

// scorer estimates in floats how near a candidate comes to refuting a bound. It sees only the formulas.
type scorer struct {
	*Trial
	// trivialBound, if not empty, lowers the score of a candidate whose right side exceeds that bound on the left.
	trivialBound string
	summands     []*expr.Node
	estimator    estimate.Estimator
	evaluator    *expr.Evaluator[approx.Number]
	values       []approx.Number // by variable
	isKnown      []bool
	measurement  *inequality.Measurement
	scoreCount   int
}

func newScorer(t *Trial, r *rand.Rand) *scorer {
	scope, claim := t.Claim.Scope, t.Claim.Conclusion
	s := &scorer{Trial: t, evaluator: expr.NewEvaluator(scope, &approx.Arithmetic{}, nil), summands: listSummands(0, claim.Left, claim.Right),
		values: make([]approx.Number, len(scope.Variables)), isKnown: make([]bool, len(scope.Variables))}
	if r.IntN(2) == 0 && claim.Left.Op == expr.OpVariable {
		s.trivialBound = inequality.TrivialBounds[claim.Left.Variable.Name]
	}
	return s
}

// listSummands splits formulas at their outer sums.
func listSummands(depth int, nodes ...*expr.Node) (summands []*expr.Node) {
	const maxDepth = 6
	for _, node := range nodes {
		if depth < maxDepth && node.Op == expr.OpBuiltin && (node.Function == "+" || node.Function == "-") {
			summands = append(summands, listSummands(depth+1, node.Args...)...)
		} else {
			summands = append(summands, node)
		}
	}
	return summands
}

func (s *scorer) reset(c *candidate.Candidate) {
	s.estimator.Reset(c)
	s.measurement = nil
	clear(s.isKnown)
}

// estimateQuantity returns the estimate of a built-in quantity, and measures any other exactly.
func (s *scorer) estimateQuantity(name string) float64 {
	const measureWork = 60_000
	if estimate := estimate.ByName[name]; estimate != nil {
		return estimate(&s.estimator)
	}
	s.estimator.Work += measureWork
	if s.measurement == nil {
		s.measurement = s.construct(inequality.RoughPass)
	}
	if value, err := s.measurement.Of(name); err == nil {
		return value.Mid().Float()
	}
	return math.NaN()
}

func (s *scorer) setVariable(v *expr.Variable, value float64) {
	const relativeError = 1e-14 // so that 1 − βK = 0 is not taken for a tiny divisor
	s.values[v.Index], s.isKnown[v.Index] = approx.Number{Value: value, Error: relativeError * math.Abs(value)}, true
	s.evaluator.Set(v, s.values[v.Index:v.Index+1])
}

// evaluate returns the value of a formula, or NaN. It estimates only the quantities that the formula reads.
func (s *scorer) evaluate(node *expr.Node) float64 {
	const workPerOperation = 20
	for _, v := range s.Used {
		if node.Reads(v) && !s.isKnown[v.Index] {
			s.setVariable(v, s.estimateQuantity(v.Name))
		}
		if node.Reads(v) && math.IsNaN(s.values[v.Index].Value) {
			return math.NaN()
		}
	}
	before := s.evaluator.Work
	entries, err := s.evaluator.Evaluate(node)
	s.estimator.Work += workPerOperation * (s.evaluator.Work - before)
	switch {
	case err != nil:
		return math.NaN()
	case math.Abs(entries[0].Value) <= entries[0].Error:
		return 0
	}
	return entries[0].Value
}

// measureViolation returns 0 if an assumption holds, and otherwise grows toward 2 with the gap, which is left − right.
func (s *scorer) measureViolation(a expr.Comparison) (violation, gap float64) {
	const tolerance, minViolation = 1e-12, 1e-9
	left, right := s.evaluate(a.Left), s.evaluate(a.Right)
	gap, size, order := left-right, math.Abs(left)+math.Abs(right), expr.Greater
	if math.Abs(gap) <= tolerance*(1+size) {
		order = expr.Equal
	} else if gap < 0 {
		order = expr.Less
	}
	if order&a.Relation != 0 && !math.IsNaN(gap) {
		return 0, gap
	}
	return minViolation + math.Abs(gap)/(1+size) + math.Abs(gap)/(minViolation+size), gap
}

// scoreCandidate scores a candidate. One that could not be decided has unknownScore.
func (s *scorer) scoreCandidate(c *candidate.Candidate) scored {
	if !s.canDecide(c) {
		return scored{c, unknownScore, 0}
	}
	s.reset(c)
	s.scoreCount++
	result := scored{c, infeasibleScore, 0}
	for _, a := range s.Claim.Assumptions {
		violation, _ := s.measureViolation(a)
		result.score -= violation
	}
	if result.score == infeasibleScore {
		result.score, result.ratio = s.scoreConclusion()
	}
	if math.IsNaN(result.score) {
		return scored{c, unknownScore, 0}
	}
	return result
}

func (s *scorer) scoreConclusion() (score, ratio float64) {
	toRatio := func(score float64) float64 { return max(0, (1+score)/(1-score)) }
	left, right := s.evaluate(s.Claim.Conclusion.Left), s.evaluate(s.Claim.Conclusion.Right)
	size := math.Abs(left) + math.Abs(right)
	if s.HasNonpositiveSide { // as in a − b ≤ 0, which must score like a ≤ b
		size = 0
		for _, summand := range s.summands {
			size += math.Abs(s.evaluate(summand))
		}
	}
	if s.HasNonpositiveSide || !(left <= right) {
		score = s.toScore(left, right, size)
		return score, toRatio(score)
	}
	// Any bad plan brings loss/(bound + eps) near 1. So what eps adds to the
	// right is taken from the left, and a little more, which favours optimal plans.
	allowance, weight := s.measureAllowance(), 1.0
	scoreWith := func(left float64) float64 {
		left, right := left-float64(1.01*allowance), right-allowance
		return s.toScore(left, right, max(left, 0)+math.Abs(right))
	}
	if s.trivialBound != "" {
		if fraction := s.estimateQuantity(s.trivialBound) / right; fraction < 1+1e-9 {
			weight = 0.9 * fraction * fraction
		}
	}
	return scoreWith(float64(left * weight)), toRatio(scoreWith(left))
}

func (s *scorer) toScore(left, right, size float64) float64 {
	switch score := (left - right) / size; {
	case size == 0 && s.Claim.Conclusion.Relation == expr.Less && left == 0:
		return 1
	case size == 0:
		return worstScore
	case score < -1:
		return worstScore - 0.5/score
	default:
		return score
	}
}

// measureAllowance returns what eps adds to the right side of the estimator's candidate.
func (s *scorer) measureAllowance() float64 {
	right, i := s.Claim.Conclusion.Right, slices.IndexFunc(s.Used, func(v *expr.Variable) bool { return v.Name == "eps" })
	if !s.estimator.Mask.AnyPlan || !right.Reads(s.Used[i]) {
		return 0
	}
	with, eps := s.evaluate(right), s.Used[i]
	defer s.setVariable(eps, s.values[eps.Index].Value)
	s.setVariable(eps, 0)
	if without := s.evaluate(right); without < with {
		return with - without
	}
	return 0
}
