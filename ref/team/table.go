package team

import (
	"context"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// tableSource is a ref.Model frozen at each head count.
type tableSource struct {
	problem     *Problem
	frozen      []ref.Stage // by rank
	floatStages []*stage    // by rank, filled on demand
}

// New returns the problem of agents who start at the head counts. The team must pass Fits.
func New(m *ref.Model, start []int) *Problem {
	const operationsPerEntry = 200
	p := newProblem(tableShape(m), start, m.Discount)
	s := &tableSource{problem: p, frozen: make([]ref.Stage, len(p.counts)), floatStages: make([]*stage, len(p.counts))}
	p.forEachRank(context.Background(), operationsPerEntry*p.Parts*p.pairCount(), func(rank int) error {
		mu := p.Point(p.counts[rank])
		s.frozen[rank], p.terminal[rank] = m.At(mu), exact.Point(m.TerminalCost(mu))
		return nil
	})
	costs, terminal := exact.Point(s.frozen[0].Cost[0][0]), p.terminal[0]
	for rank, frozen := range s.frozen {
		for _, cost := range slices.Concat(frozen.Cost...) {
			costs = costs.Hull(exact.Point(cost))
		}
		terminal = terminal.Hull(p.terminal[rank])
	}
	// In this unit every cost, terminal or not, lies in [−1, 1].
	if size := costs.Hull(terminal).Abs().Hi; !size.IsZero() {
		p.unit = size
	}
	p.source, p.table, p.maxCost, p.valueRange = s, s, 1, encloseAllValues(m, costs, terminal)
	return p
}

// encloseAllValues encloses the cost of every policy, given the ranges of the stage and terminal costs.
func encloseAllValues(m *ref.Model, costs, terminal exact.Interval) exact.Interval {
	if m.Discount.Equal(exact.One) {
		return costs.Scale(exact.Int(m.Horizon)).Add(terminal)
	}
	// The value is a mean of a perpetual cost and the terminal cost.
	perpetual := costs.Scale(exact.One.Div(exact.One.Sub(m.Discount)))
	if m.Horizon == 0 {
		return perpetual
	}
	return perpetual.Hull(terminal)
}

func (s *tableSource) run(_ context.Context, compute func()) { compute() }

func (s *tableSource) exactStage(_, rank int, _ []int) ([]exact.Q, []ref.Law, error) {
	return slices.Concat(s.frozen[rank].Cost...), slices.Concat(s.frozen[rank].Kernel...), nil
}

func (s *tableSource) floatStage(_, rank int, _ []int) (*stage, error) {
	if s.floatStages[rank] != nil {
		return s.floatStages[rank], nil
	}
	costs, rows, _ := s.exactStage(0, rank, nil)
	p, result := s.problem, &stage{make([]option, len(costs)), accuracy{maxCost: 1}}
	for pair, cost := range costs {
		if x := pair / p.actionCount; p.counts[rank][x] > 0 {
			result.options[pair] = option{state: x, pair: pair, cost: cost.Div(p.unit).Float(), law: roundProbabilities(rows[pair])}
		}
	}
	result.markDominated(p.actionCount, func(a, b int) bool { return rows[a].Equal(rows[b]) }, func(a, b int) bool { return costs[a].AtMost(costs[b]) })
	s.floatStages[rank] = result
	return result, nil
}
