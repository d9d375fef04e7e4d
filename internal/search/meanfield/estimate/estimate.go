// Package estimate guesses the quantities of a candidate in floats, in
// microseconds, so that the search can anneal. It proves nothing: a wrong guess
// only wastes an annealing run. NaN means that it has no guess.
//
// Products are wrapped in float64(), so that every machine rounds alike.
package estimate

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/internal/search/meanfield/candidate"
)

// Estimator holds what is known of one candidate at a time, and reuses its memory for the next.
type Estimator struct {
	*candidate.Candidate
	// Work counts operations, at roughly a nanosecond each. It budgets a search without a clock.
	Work int
	// Nominal, where it is not 0, replaces a size in the formulas while a small candidate stands for a large one.
	Nominal candidate.Sizes

	arena []float64
	cache
}

// cache is what has been computed of the present candidate.
type cache struct {
	arenaUsed    int
	start, terms []float64
	atProbes     [candidate.Start][]float64
	isMDP        [2]bool
	optima       [2]optimum
	openPlan     plan
	fit          fit
	// interpolationError is the maximum that an interpolated value was seen to be off.
	interpolationError float64
}

const trueModel, learned = inequality.True, inequality.Learned

// Reset turns to another candidate, which must not change while it is estimated.
func (e *Estimator) Reset(c *candidate.Candidate) {
	e.Candidate, e.cache = c, cache{start: c.Tables[candidate.Start].Values, isMDP: [2]bool{c.IsMDP(trueModel), c.IsMDP(learned)}}
	e.terms = e.allocate(c.States + 1)
	e.Work += 400 + 10*c.States*c.States*c.Actions*(c.States+len(c.Probes().Points))
}

// allocate returns zeroed memory that lasts until the next Reset.
func (e *Estimator) allocate(n int) []float64 {
	const maxArena = 1 << 20 // beyond it, the garbage collector frees what one estimate no longer needs
	if e.arenaUsed+n > len(e.arena) {
		if len(e.arena)+n > maxArena {
			return make([]float64, n)
		}
		e.arena, e.arenaUsed = make([]float64, 2*(len(e.arena)+n)), 0
	}
	taken := e.arena[e.arenaUsed:][:n:n]
	e.arenaUsed += n
	clear(taken)
	return taken
}

// memoize returns a function that calls compute once for each key. It is safe for concurrent use.
func memoize[K comparable, V any](compute func(K) V) func(K) V {
	var values sync.Map
	return func(key K) V {
		value, isKnown := values.Load(key)
		if !isKnown {
			value, _ = values.LoadOrStore(key, compute(key))
		}
		return value.(V)
	}
}

// ByName has the float twin of each built-in quantity and of each trivial bound.
var ByName = map[string]func(*Estimator) float64{
	"beta":           func(e *Estimator) float64 { return e.Discount },
	"M":              func(e *Estimator) float64 { return computeM(e.lattice()) },
	"lambda_c":       func(e *Estimator) float64 { return e.estimateError(candidate.Cost) },
	"lambda_T":       func(e *Estimator) float64 { return e.estimateError(candidate.Kernel) },
	"Kpi":            func(e *Estimator) float64 { return e.estimateLipschitz(candidate.Policy) },
	"value_gap":      func(e *Estimator) float64 { return e.gap(e.value(trueModel, e.start), e.value(learned, e.start)) },
	"population_gap": func(e *Estimator) float64 { return e.gap(e.teamValue(), e.value(trueModel, e.start)) },
	"policy_gap":     func(e *Estimator) float64 { return e.gap(e.policyCost(trueModel), e.policyCost(learned)) },
	"policy_gap_n":   func(e *Estimator) float64 { return e.gap(e.teamCost(e.applyPolicy, 0, false), e.policyCost(trueModel)) },
	"drift":          func(e *Estimator) float64 { return floats.TV(e.finalLaw(trueModel), e.finalLaw(learned)) },
	"drift_n":        (*Estimator).estimateTeamDrift,
	"value_slope":    (*Estimator).estimateValueSlope,
	"loss_open":      (*Estimator).estimateOpenLoss,
	"loss_closed":    (*Estimator).estimateClosedLoss,
	"loss_open_n":    (*Estimator).estimateOpenTeamLoss,
	"loss_closed_n":  (*Estimator).estimateClosedTeamLoss,
	"eps":            (*Estimator).estimateEps,
	"l2_error":       func(e *Estimator) float64 { return e.estimateFit().l2Error },
	"sup_error":      func(e *Estimator) float64 { return e.estimateFit().supError },
	"linear_error":   func(e *Estimator) float64 { return e.estimateFit().linearError },
	"features":       func(e *Estimator) float64 { return e.estimateFit().featureCount },
	"lambda_min":     func(e *Estimator) float64 { return e.estimateFit().lambdaMin },
	"kappa":          func(e *Estimator) float64 { return e.estimateFit().kappa },

	inequality.MaxCostGap:  func(e *Estimator) float64 { return e.estimateMaxGap(candidate.Cost) },
	inequality.MaxModelGap: func(e *Estimator) float64 { return e.estimateMaxGap(candidate.LearnedCost) },
	inequality.MaxDistance: func(*Estimator) float64 { return 1 },
}

func init() {
	for _, axis := range []candidate.Axis{candidate.States, candidate.Actions, candidate.Agents, candidate.Horizon} {
		ByName[axis.String()] = func(e *Estimator) float64 { return float64(cmp.Or(*e.Nominal.Size(axis), *e.Size(axis))) }
	}
	for side, suffix := range map[inequality.Side]string{trueModel: "", learned: "_hat"} {
		cost, kernel := candidate.Cost.Of(side), candidate.Kernel.Of(side)
		ByName["Kf"+suffix] = func(e *Estimator) float64 { return e.estimateLipschitz(kernel) }
		ByName["Kc"+suffix] = func(e *Estimator) float64 { return e.estimateLipschitz(cost) }
		ByName["delta"+suffix] = func(e *Estimator) float64 { return e.estimateSpread(kernel) }
		ByName["span"+suffix] = func(e *Estimator) float64 { return e.estimateSpread(cost) }
		ByName["cmax"+suffix] = func(e *Estimator) float64 { return max(e.sup(cost), -e.inf(cost)) }
		ByName["cmin"+suffix] = func(e *Estimator) float64 { return e.inf(cost) }
		ByName["crange"+suffix] = func(e *Estimator) float64 { return e.sup(cost) - e.inf(cost) }
	}
}

func (e *Estimator) matrixLength(p candidate.Part) int { return e.Tables[p].Rows * e.Tables[p].Width }

// evaluateAtProbes returns a function's matrix at each probe, one after another. The vertices come first.
func (e *Estimator) evaluateAtProbes(p candidate.Part) []float64 {
	if e.atProbes[p] == nil {
		points, length := e.Probes().Points, e.matrixLength(p)
		e.atProbes[p] = e.allocate(len(points) * length)
		for i, point := range points {
			e.Evaluate(p, point, e.atProbes[p][i*length:][:length])
		}
		e.Work += len(points) * (20 + 6*length + e.Space.BaseWork/2)
	}
	return e.atProbes[p]
}

func (e *Estimator) inf(cost candidate.Part) float64 { return slices.Min(e.evaluateAtProbes(cost)) }
func (e *Estimator) sup(cost candidate.Part) float64 { return slices.Max(e.evaluateAtProbes(cost)) }

// findMaxDistance returns the largest |c − c′|, or total variation, between a row of a and the same row of b.
func (e *Estimator) findMaxDistance(p candidate.Part, a, b []float64) (maximum float64) {
	t := &e.Tables[p]
	for first := 0; first < len(a); first += t.Width {
		maximum = max(maximum, floats.L1Distance(a[first:][:t.Width], b[first:]))
	}
	if t.IsLaw {
		return float64(maximum / 2)
	}
	return maximum
}

// estimateError returns λ_c or λ_T.
func (e *Estimator) estimateError(p candidate.Part) float64 {
	return e.findMaxDistance(p, e.evaluateAtProbes(p), e.evaluateAtProbes(p.Of(learned)))
}

// estimateSpread returns the span of a cost or δ of a kernel.
func (e *Estimator) estimateSpread(p candidate.Part) (maximum float64) {
	matrices, width, rows := e.evaluateAtProbes(p), e.Tables[p].Width, e.Tables[p].Rows
	if e.IsAdditive(p) {
		matrices = matrices[:rows*width]
	}
	for matrix := range slices.Chunk(matrices, rows*width) {
		for row := range rows {
			for other := range row - row%e.Actions {
				maximum = max(maximum, e.findMaxDistance(p, matrix[row*width:][:width], matrix[other*width:]))
			}
		}
	}
	e.Work += len(matrices) * rows / 2
	return maximum
}

// estimateLipschitz returns Kc, Kf or Kpi. It rounds, so that a slope over a short step can equal a number on the grid.
func (e *Estimator) estimateLipschitz(p candidate.Part) (maximum float64) {
	const grid = 1e7
	if e.Jumps(p) {
		return math.NaN()
	} else if !e.DependsOnMu(p) {
		return 0
	}
	a, b := e.allocate(e.matrixLength(p)), e.allocate(e.matrixLength(p))
	for _, pair := range e.Probes().Slopes {
		e.Evaluate(p, pair[0], a)
		e.Evaluate(p, pair[1], b)
		maximum = max(maximum, e.findMaxDistance(p, a, b)/floats.TV(pair[0].Mu, pair[1].Mu))
		e.Work += 60 + 12*len(a) + e.Space.BaseWork
	}
	return math.Round(maximum*grid) / grid
}

// estimateMaxGap returns the most that a true total cost can differ from a total of the given cost.
func (e *Estimator) estimateMaxGap(cost candidate.Part) float64 {
	return max(e.sup(candidate.Cost)-e.inf(cost), e.sup(cost)-e.inf(candidate.Cost)) * e.sumWeights(0)
}

// sumWeights returns Σβⁱ over the steps that remain at time t.
func (e *Estimator) sumWeights(t int) (sum float64) {
	if e.Horizon == 0 {
		return 1 / (1 - e.Discount)
	}
	for range e.Horizon - t {
		sum = 1 + float64(e.Discount*sum)
	}
	return sum
}

// roundingError bounds the float error of a total cost.
func (e *Estimator) roundingError() float64 {
	weight := e.sumWeights(0)
	return float64(1e-14 * max(-e.inf(candidate.Cost), e.sup(candidate.Cost)) * weight * weight)
}

// errorMargin is how wrong a difference of total costs may be. Gaps are guessed that
// much lower and eps that much higher, or else the search would seek out the errors.
func (e *Estimator) errorMargin() float64 {
	return float64(1000*e.roundingError()) + e.interpolationError
}

// gap is a cautious |a − b|.
func (e *Estimator) gap(a, b float64) float64 { return e.excess(max(a, b), min(a, b)) }

// excess is a cautious a − b, and never negative.
func (e *Estimator) excess(a, b float64) float64 { return max(0, a-b-e.errorMargin()) }
