package game

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mfcheck/mfcheck/internal/solver/nash"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

const (
	// DefaultPaths is the number of searches that tries each of the proposer's ways once.
	DefaultPaths = 6
	// MaxPaths limits Search.Paths.
	MaxPaths = 1000
	// maxEquilibria limits those that are listed. The most costly and the least costly are kept.
	maxEquilibria = 20
	// proofTimeout is the time for proving the best plan so far, once the context has ended.
	proofTimeout = 300 * time.Millisecond
)

// Search directs SolveIndexed. DefaultSearch fills it in.
type Search struct {
	// Tolerance is the largest exploitability of an equilibrium.
	Tolerance exact.Q
	// Width is asked of each exploitability's enclosure, as in EvaluateIndexed.
	Width exact.Q
	// CostRange is the scale of the costs, as DefaultSearch finds it. With 0, SolveIndexed finds it.
	CostRange exact.Q
	// Paths is the number of searches from mixed plans. Effort multiplies the work of a long one; 0 is 1.
	Paths, Effort int
	// FirstOnly stops at the first equilibrium, and does not look for a worse one.
	FirstOnly bool
	// Progress, if set, receives an estimate of the exploitability after each iteration.
	Progress func(exploitability float64)
}

// DefaultSearch returns settings that do not depend on the units of the costs. Its CostRange is the greatest minus
// the least cost that occurs when everybody acts uniformly at random, in two digits. The tolerance
// is 1e-9 of that, or 1e-6 in a game too large for Newton's method.
func DefaultSearch(ctx context.Context, m *indexed.Model) Search {
	costRange, ten := exact.MustParse(fmt.Sprintf("%.1e", nash.NewSolver(m).MeasureCostRange(ctx))), exact.Int(10)
	s := Search{Tolerance: costRange.Mul(ten.Pow(-6)), Width: costRange.Mul(ten.Pow(-11)).Mul(exact.Int(m.Horizon)), Paths: 1, CostRange: costRange}
	if nash.FitsNewton(m) {
		s.Tolerance = costRange.Mul(ten.Pow(-9))
	}
	if nash.IsSmall(m) {
		s.Paths = DefaultPaths
	}
	if m.TransitionCount()*m.Horizon <= maxExactWork {
		s.Width = costRange.Mul(ten.Pow(-30))
	}
	return s
}

// SolveIndexed searches in floats, and proves the exploitability of what it finds. It
// returns the plans that are Within the tolerance, the most costly first, and one for each
// cost. If there is none, as in some models with jumps, it returns the least exploitable
// plan alone. If the context ends, it returns the plans so far, if there are any.
func SolveIndexed(ctx context.Context, m *indexed.Model, search Search) ([]*Result, error) {
	if err := CheckSize(m); err != nil {
		return nil, err
	} else if search.Paths < 1 || search.Paths > MaxPaths {
		return nil, fmt.Errorf("the number of paths must be from 1 to %d", MaxPaths)
	}
	c := collector{model: m, search: search, solver: nash.NewSolver(m), costRange: search.CostRange.Float()}
	if c.costRange <= 0 {
		c.costRange = c.solver.MeasureCostRange(ctx)
	}
	// Proofs go on for a moment after the context ends.
	proofContext, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(proofTimeout, cancel) })()
	c.solver.Search(ctx, nash.Options{Tolerance: search.Tolerance.Float(), CostRange: c.costRange, PathCount: search.Paths,
		Effort: max(search.Effort, 1), FirstOnly: search.FirstOnly, Report: search.Progress,
		Submit: func(candidate nash.Candidate) { c.consider(proofContext, candidate) }, IsSolved: func() bool { return len(c.equilibria) > 0 }})
	if len(c.equilibria) == 0 {
		c.proveNearest(proofContext)
	}
	switch {
	case len(c.equilibria) > 0:
		return c.equilibria, nil
	case c.nearest != nil:
		return []*Result{c.nearest}, nil
	}
	return nil, cmp.Or(ctx.Err(), c.err, errors.New("no plan has a finite cost"))
}

// collector proves candidates, and keeps the results that SolveIndexed returns.
type collector struct {
	model     *indexed.Model
	search    Search
	solver    *nash.Solver
	costRange float64

	equilibria []*Result        // the most costly first
	nearest    *Result          // the least exploitable of the other results
	unproven   []nash.Candidate // those that seem to miss the tolerance
	err        error            // of the first proof that failed
}

func (c *collector) consider(ctx context.Context, candidate nash.Candidate) {
	const roundingLevel = 1e-12
	noise := float64(roundingLevel * (float64(c.costRange*float64(c.model.Horizon)) + math.Abs(candidate.Cost)))
	if i := c.findSameCost(candidate.Cost, candidate.Exploitability); i >= 0 && c.equilibria[i].Exploitability.Hi.Float() <= candidate.Exploitability+noise {
		return
	}
	// A large game is proven as it goes, since that would take too long after an interrupt.
	if nash.IsSmall(c.model) && !(candidate.Exploitability <= c.search.Tolerance.Float()+noise) {
		c.unproven = append(c.unproven, candidate)
	} else {
		c.prove(ctx, candidate)
	}
}

// proveNearest proves the least exploitable candidate that has a value.
func (c *collector) proveNearest(ctx context.Context) {
	slices.SortStableFunc(c.unproven, func(a, b nash.Candidate) int { return cmp.Compare(a.Exploitability, b.Exploitability) })
	for _, candidate := range c.unproven {
		if c.prove(ctx, candidate) {
			return
		}
	}
}

// prove evaluates a candidate, in fractions if those are as good, and reports whether it has a value.
func (c *collector) prove(ctx context.Context, candidate nash.Candidate) (hasValue bool) {
	weights := Weights{len(c.model.Actions), candidate.Policy}
	if !weights.isValid(c.model) {
		return false
	}
	plans := []Plan{weights}
	if fractions, isAsGood := c.solver.RoundToFractions(ctx, candidate, c.costRange); isAsGood {
		plans = []Plan{fractions, weights}
	}
	width := c.search.Width.Min(c.search.Tolerance.Mul(exact.Frac(1, 4)))
	for _, plan := range plans {
		result, err := EvaluateIndexed(ctx, c.model, plan, width)
		switch {
		case err != nil:
			c.err = cmp.Or(c.err, err)
			continue
		case result.Within(c.search.Tolerance):
			c.addEquilibrium(result)
			return true
		case c.nearest == nil || result.Exploitability.Hi.Less(c.nearest.Exploitability.Hi):
			c.nearest = result
		}
		hasValue = true
	}
	return hasValue
}

// findSameCost returns the index of an equilibrium that seems to be another approximation of the same one, or −1.
func (c *collector) findSameCost(cost, exploitability float64) int {
	const resolution, sensitivity = 1e-6, 30
	return slices.IndexFunc(c.equilibria, func(r *Result) bool {
		return math.Abs(r.Cost.Lo.Float()-cost) <= float64(resolution*c.costRange)+float64(sensitivity*min(exploitability+r.Exploitability.Hi.Float(), resolution*c.costRange))
	})
}

func (c *collector) addEquilibrium(result *Result) {
	if i := c.findSameCost(result.Cost.Lo.Float(), result.Exploitability.Hi.Float()); i < 0 {
		c.equilibria = append(c.equilibria, result)
	} else if result.Exploitability.Hi.Less(c.equilibria[i].Exploitability.Hi) {
		c.equilibria[i] = result
	}
	slices.SortStableFunc(c.equilibria, func(a, b *Result) int { return b.Cost.Lo.Cmp(a.Cost.Lo) })
	if count := len(c.equilibria); count > maxEquilibria {
		c.equilibria = slices.Delete(c.equilibria, count-2, count-1)
	}
}
