package team

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/parallel"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Inside the package a split is flat: entry x·actions + u, the index of a pair, counts
// the agents in state x who take action u. Float costs and values are in Problem.unit.

// Problem is the MDP of a team that starts at given head counts. It is not safe for concurrent use.
type Problem struct {
	*space
	source
	shape
	start    []int
	discount exact.Q
	unit     exact.Q
	// Only a table has these: itself as the source, and an enclosure of the cost of every policy.
	table      *tableSource
	valueRange exact.Interval

	counts   [][]int          // by rank
	terminal []exact.Interval // by rank
	// reachable, unless it is nil, marks a set of ranks that no policy leaves. Only those are computed.
	reachable []bool
	accuracy        // over all stages so far
	err       error // that of the lowest rank, in the first pass that had one
}

// source evaluates a model at a time and the head counts of a rank. It reads the
// split only if the model depends on actions. Different ranks may be asked at once.
type source interface {
	// run calls compute, which may then read the terminal costs and the stages.
	run(ctx context.Context, compute func())
	floatStage(t, rank int, split []int) (*stage, error)
	// exactStage returns the cost and the row of each pair.
	exactStage(t, rank int, split []int) ([]exact.Q, []ref.Law, error)
}

// stage is a model in floats, at one time and head count.
type stage struct {
	options []option // by pair
	accuracy
}

// option is one state and action. A probability in law is 0 only if the true one is.
type option struct {
	state, pair int
	cost        float64
	law         []float64 // nil if no agent can take the option
	// isDominated says that another action has the same law, and costs no more. Of equal
	// actions the first is not dominated, so leaving the others out changes no optimum.
	isDominated bool
}

// accuracy bounds the size of a cost, and the errors that go beyond the rounding of an exact number.
type accuracy struct {
	maxCost, costError float64
	rowError           float64 // in the L1 norm
}

func (a *accuracy) include(b accuracy) {
	*a = accuracy{max(a.maxCost, b.maxCost), max(a.costError, b.costError), max(a.rowError, b.rowError)}
}

func newProblem(s shape, start []int, discount exact.Q) *Problem {
	p := &Problem{space: newSpace(Lattice(start)), shape: s, start: start, discount: discount, unit: exact.One}
	for _, counts := range p.All() {
		p.counts = append(p.counts, slices.Clone(counts))
	}
	p.terminal = make([]exact.Interval, len(p.counts))
	return p
}

func (p *Problem) isReachable(rank int) bool { return p.reachable == nil || p.reachable[rank] }

// isStopped reports whether the results since the last check are void.
func (p *Problem) isStopped(ctx context.Context) bool { return p.err != nil || ctx.Err() != nil }

// forEachRank processes the reachable ranks in parallel, each in about so many operations.
func (p *Problem) forEachRank(ctx context.Context, operations int, process func(rank int) error) {
	errs := make([]error, len(p.counts))
	parallel.For(ctx, len(errs), operations, func(rank int) {
		if p.err == nil && p.isReachable(rank) {
			errs[rank] = process(rank)
		}
	})
	p.err = cmp.Or(p.err, cmp.Or(errs...))
}

// markDominated sets isDominated. hasSameLaw and costsNoMore compare pairs, and must be false unless they are proven.
func (s *stage) markDominated(actionCount int, hasSameLaw, costsNoMore func(a, b int) bool) {
	for a := range s.options {
		o := &s.options[a]
		for b := o.state * actionCount; b < (o.state+1)*actionCount && o.law != nil && !o.isDominated; b++ {
			o.isDominated = b != a && hasSameLaw(a, b) && costsNoMore(b, a) && (b < a || !costsNoMore(a, b))
		}
	}
}

// roundProbabilities returns the nearest floats, but never 0 for a positive probability.
func roundProbabilities(probabilities []exact.Q) []float64 {
	rounded := floats.FromRationals(probabilities)
	for i, probability := range probabilities {
		if !probability.IsZero() {
			rounded[i] = max(rounded[i], math.SmallestNonzeroFloat64)
		}
	}
	return rounded
}
