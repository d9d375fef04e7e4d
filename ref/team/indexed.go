package team

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// ErrIrrational refuses an exact value of a model whose formulas are only enclosed.
var ErrIrrational = errors.New("an exact value needs rational costs and probabilities, and this model's sqrt, exp, log or real powers can only be enclosed")

const (
	// maxFloatCost keeps the sums of a long horizon far from overflow.
	maxFloatCost = 1e150
	// minFloatCost keeps errorBound far above what underflow can lose.
	minFloatCost = 0x1p-200
	// maxFloatError is the error, relative for a cost above 1, past which a stage is evaluated
	// again in rationals. It is passed where floats cannot settle a threshold such as mu[0] >= 1/3.
	maxFloatError = 0x1p-40
)

// indexedSource evaluates an indexed model. With a nil split, the stage of a model
// that depends on actions has only the rows, which must then not depend on actions.
type indexedSource struct {
	problem *Problem
	model   *indexed.Model
	// Each pool holds an *indexed.Evaluator for each goroutine.
	floatEvaluators, exactEvaluators sync.Pool
	accuracyMutex                    sync.Mutex
	// cache is indexed by what the formulas read: the rank of the head counts, that of the action counts, both or neither.
	cache []atomic.Pointer[cachedStage]
}

type cachedStage struct {
	time int
	*stage
}

// NewIndexed is New for a model whose formulas may be irrational, and may read the time and the
// agents' empirical distribution of actions. They may be undefined where the team cannot go.
// The team must pass FitsIndexed.
func NewIndexed(m *indexed.Model, start []int) *Problem {
	p := newProblem(indexedShape(m), start, m.Discount)
	s := &indexedSource{problem: p, model: m, cache: make([]atomic.Pointer[cachedStage], p.cacheSize(p.Total))}
	s.floatEvaluators.New = func() any { return indexed.NewEvaluator(m, indexed.Bounds{}) }
	s.exactEvaluators.New = func() any { return indexed.NewEvaluator(m, indexed.Rationals{}) }
	p.source, p.maxCost = s, minFloatCost
	return p
}

// run computes on all head counts. If the model has an error at one, it starts again on those that the team can reach.
func (s *indexedSource) run(ctx context.Context, compute func()) {
	const terminalWork = 10_000
	p := s.problem
	if s.model.Terminal != nil {
		p.forEachRank(ctx, terminalWork, s.loadTerminal)
	}
	compute()
	if p.err != nil && !errors.Is(p.err, ErrIrrational) && p.reachable == nil {
		clear(s.cache)
		clear(p.terminal)
		p.accuracy = accuracy{maxCost: minFloatCost}
		p.reachable, p.err = p.findReachable(ctx)
		s.run(ctx, compute)
	}
}

func (s *indexedSource) loadTerminal(rank int) error {
	p, evaluator := s.problem, s.exactEvaluators.Get().(*indexed.Evaluator[exact.Interval])
	defer s.exactEvaluators.Put(evaluator)
	mu := toFractions(indexed.Rationals{}, p.counts[rank], p.Total)
	costs, err := evaluator.Terminal(indexed.Point[exact.Interval]{Mu: mu, Used: s.usedPairs(rank, nil)})
	var mean exact.Interval
	for x, cost := range costs {
		mean = mean.Add(cost.Mul(mu[x]))
	}
	if !(mean.Abs().Hi.Float() <= maxFloatCost) {
		return fmt.Errorf("at the head counts %v, the terminal value is past the limit of %g", p.counts[rank], maxFloatCost)
	}
	p.terminal[rank] = mean
	return err
}

func (s *indexedSource) floatStage(t, rank int, split []int) (*stage, error) {
	p := s.problem
	if !p.readsTime {
		t = 0
	}
	if len(s.cache) == 0 || p.readsActions && split == nil {
		return s.evaluate(t, rank, split, s.usedPairs(rank, split))
	}
	const maxActionsOnStack = 16
	index, actionCounts := 0, make([]int, 0, maxActionsOnStack)
	if p.readsStates {
		index = rank
	}
	if p.readsActions {
		actionCounts = append(actionCounts, make([]int, p.actionCount)...)
		for ofState := range slices.Chunk(split, p.actionCount) {
			for u, agents := range ofState {
				actionCounts[u] += agents
			}
		}
		actions := simplex.Lattice{Parts: p.actionCount, Total: p.Total}
		index = index*actions.Size() + actions.Rank(actionCounts)
	}
	cached := s.cache[index].Load()
	if cached == nil || cached.time != t {
		// The entry must serve every head count and split with this index.
		takers := slices.Clone(actionCounts)
		shared, _ := s.evaluate(t, rank, split, func(x, u int) bool {
			return (!p.readsStates || p.counts[rank][x] > 0) && (!p.readsActions || takers[u] > 0)
		})
		cached = &cachedStage{t, shared}
		s.cache[index].Store(cached)
	}
	if cached.stage == nil { // the error may be at a pair that this split does not use
		return s.evaluate(t, rank, split, s.usedPairs(rank, split))
	}
	return cached.stage, nil
}

// usedPairs says on which pairs a Q-value can depend.
func (s *indexedSource) usedPairs(rank int, split []int) func(x, u int) bool {
	p := s.problem
	return func(x, u int) bool {
		return p.counts[rank][x] > 0 && (split == nil || !p.readsActions || split[x*p.actionCount+u] > 0)
	}
}

// enclose returns the cost and the dense row of each pair. Only the used pairs have a row.
func (s *indexedSource) enclose[T any](pool *sync.Pool, arithmetic indexed.Arithmetic[T], t, rank int, split []int, used func(x, u int) bool) ([]T, [][]T, error) {
	p, evaluator := s.problem, pool.Get().(*indexed.Evaluator[T])
	defer pool.Put(evaluator)
	at := indexed.Point[T]{Time: t, Mu: toFractions(arithmetic, p.counts[rank], p.Total), Used: used}
	if p.readsActions && split != nil {
		at.Joint = toFractions(arithmetic, split, p.Total)
	}
	costs, rows := make([]T, p.pairCount()), make([][]T, p.pairCount())
	if !p.readsActions || split != nil {
		evaluated, err := evaluator.Costs(at)
		if err != nil {
			return nil, nil, err
		}
		copy(costs, evaluated)
	}
	sparse, err := evaluator.Rows(at)
	for pair := range rows {
		if err == nil && used(pair/p.actionCount, pair%p.actionCount) {
			rows[pair] = make([]T, p.Parts)
			next, probabilities := sparse.Row(pair)
			for i, y := range next {
				rows[pair][y] = arithmetic.Add(rows[pair][y], probabilities[i])
			}
		}
	}
	return costs, rows, err
}

func toFractions[T any](arithmetic indexed.Arithmetic[T], counts []int, total int) []T {
	fractions := make([]T, len(counts))
	for i, count := range counts {
		if count > 0 {
			fractions[i] = arithmetic.FromRational(exact.Frac(count, total))
		}
	}
	return fractions
}

// evaluate computes a stage in float enclosures or, if those fail or are wide, in rational ones.
func (s *indexedSource) evaluate(t, rank int, split []int, used func(x, u int) bool) (*stage, error) {
	p, m := s.problem, s.model
	costs, rows, err := s.enclose(&s.floatEvaluators, indexed.Bounds{}, t, rank, split, used)
	result := p.roundStage(costs, rows)
	if err != nil || !(result.costError <= maxFloatError*max(1, result.maxCost) && result.rowError <= maxFloatError) {
		preciseCosts, preciseRows, err := s.enclose(&s.exactEvaluators, indexed.Rationals{}, t, rank, split, used)
		if err != nil {
			return nil, err
		}
		costs, rows = toBounds(preciseCosts), nil
		for _, row := range preciseRows {
			rows = append(rows, toBounds(row))
		}
		result = p.roundStage(costs, rows)
	}
	if !(result.maxCost+result.costError <= maxFloatCost) {
		return nil, fmt.Errorf("at t = %d and the head counts %v, a cost or reward is past the limit of %g", t, p.counts[rank], maxFloatCost)
	} else if !(result.rowError*float64(p.Total) <= 0.5) {
		return nil, fmt.Errorf("at t = %d and the head counts %v, a transition row depends on a comparison that enclosures cannot decide", t, p.counts[rank])
	}
	if !p.readsActions {
		result.markDominated(p.actionCount, func(a, b int) bool { return slices.Equal(m.Kernel[a], m.Kernel[b]) },
			func(a, b int) bool { return m.Cost[a] == m.Cost[b] || costs[a].Hi <= costs[b].Lo })
	}
	s.accuracyMutex.Lock()
	defer s.accuracyMutex.Unlock()
	p.include(result.accuracy)
	return result, nil
}

func toBounds(intervals []exact.Interval) (bounds []exact.Bounds) {
	for _, interval := range intervals {
		bounds = append(bounds, exact.Bounds{Lo: indexed.Bounds{}.FromRational(interval.Lo).Lo, Hi: indexed.Bounds{}.FromRational(interval.Hi).Hi})
	}
	return bounds
}

// roundStage takes the upper end of each enclosure, so the width bounds its error.
func (p *Problem) roundStage(costs []exact.Bounds, rows [][]exact.Bounds) *stage {
	result := &stage{make([]option, len(rows)), accuracy{maxCost: minFloatCost}}
	for pair, row := range rows {
		if row == nil {
			continue
		}
		law, rowError := make([]float64, len(row)), 0.0
		for y, probability := range row {
			law[y], rowError = max(0, probability.Hi), rowError+probability.Width()
		}
		result.options[pair] = option{state: pair / p.actionCount, pair: pair, cost: costs[pair].Hi, law: law}
		result.include(accuracy{math.Abs(costs[pair].Hi), costs[pair].Width(), rowError})
	}
	return result
}

func (s *indexedSource) exactStage(t, rank int, split []int) ([]exact.Q, []ref.Law, error) {
	costs, rows, err := s.enclose(&s.exactEvaluators, indexed.Rationals{}, t, rank, split, s.usedPairs(rank, split))
	exactCosts, laws := make([]exact.Q, len(rows)), make([]ref.Law, len(rows))
	for pair, row := range rows {
		if row != nil {
			numbers, err := toExact(append(row, costs[pair]))
			if err != nil {
				return nil, nil, err
			}
			laws[pair], exactCosts[pair] = numbers[:len(row)], numbers[len(row)]
		}
	}
	return exactCosts, laws, err
}

// toExact returns the numbers that the enclosures stand for, or ErrIrrational unless all are points.
func toExact(enclosures []exact.Interval) (numbers []exact.Q, err error) {
	for _, enclosure := range enclosures {
		if !enclosure.IsPoint() {
			return nil, ErrIrrational
		}
		numbers = append(numbers, enclosure.Lo)
	}
	return numbers, nil
}
