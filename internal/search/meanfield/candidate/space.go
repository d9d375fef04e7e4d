package candidate

import (
	"math/bits"
	"slices"

	"github.com/mfcheck/mfcheck/internal/inequality"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Axis is a size or a scale along which a candidate can be extended with its shape kept.
type Axis int

// The axes.
const (
	States Axis = iota
	Agents
	Horizon
	Discount
	Steepness
	Actions
	AxisCount
)

func (a Axis) String() string {
	return [...]string{States: "states", Agents: "N", Horizon: "horizon", Discount: "beta", Steepness: "slope in mu", Actions: "actions"}[a]
}

// Magnitude is the position, and 1/(1 − β) for a discount β.
func (a Axis) Magnitude(position float64) float64 {
	if a == Discount {
		return 1 / (1 - position)
	}
	return position
}

// Size returns the field of an axis other than Discount.
func (s *Sizes) Size(axis Axis) *int {
	return [...]*int{States: &s.States, Agents: &s.Agents, Horizon: &s.Horizon, Steepness: &s.Steepness, Actions: &s.Actions}[axis]
}

// Position returns the candidate's value on an axis.
func (c *Candidate) Position(axis Axis) float64 {
	if axis == Discount {
		return c.Discount
	}
	return float64(*c.Size(axis))
}

// SizeSets has the allowed values on each axis but Discount, in increasing order.
type SizeSets [AxisCount][]int

// Contains reports whether the sets allow the sizes.
func (sets *SizeSets) Contains(sizes Sizes) bool {
	return !slices.ContainsFunc([]Axis{States, Actions, Agents, Horizon}, func(axis Axis) bool { return !slices.Contains(sets[axis], *sizes.Size(axis)) })
}

// SelectUpTo returns the allowed sizes that are at most maximum.
func (sets *SizeSets) SelectUpTo(axis Axis, maximum int) []int {
	count, _ := slices.BinarySearch(sets[axis], maximum+1)
	return sets[axis][:count]
}

// SelectAtLeast returns the first allowed size that is at least minimum, or else the last.
func (sets *SizeSets) SelectAtLeast(axis Axis, minimum int) int {
	return sets[axis][min(len(sets.SelectUpTo(axis, minimum-1)), len(sets[axis])-1)]
}

var steepnesses = []int{2, 3, 4, 5, 8, 10, 16, 20, 32, 50, 64, 100, 125, 250, 500, 1000}

// Space is what a bound ranges over.
type Space struct {
	*inequality.Bound
	// Sizes has an empty set where no size meets the assumptions.
	Sizes SizeSets
	// Discount, if not nil, is the only discount.
	Discount *float64
	// Whether a case has a plan, starts from head counts, and needs an optimal value.
	Plan, HeadCounts, Optimum bool
	// BaseWork is about how many operations it takes to evaluate a fixed model at one μ.
	BaseWork int

	learned, policy, fit bool
	bases                [Start]base
}

// base is the cost or the kernel of a fixed model, which the candidate's table perturbs.
type base struct {
	entries         []*ref.Func
	maxPerturbation float64
	costUnit        exact.Q
	isNonlinear     bool // the model is no MDP
}

// NewSpace returns the space of a bound.
func NewSpace(b *inequality.Bound) *Space {
	needs := b.Needs.Any
	sp := &Space{Bound: b, Sizes: SizeSets{Agents: {1}, Horizon: {0}, Steepness: steepnesses},
		Plan: needs(inequality.NeedsPlan | inequality.AnyLoop), HeadCounts: needs(inequality.NeedsTeam),
		Optimum: needs(inequality.AnyLoop) || slices.ContainsFunc([]string{"value_gap", "value_slope", "population_gap"}, b.Uses),
		learned: needs(inequality.NeedsLearned), policy: needs(inequality.NeedsPolicy), fit: needs(inequality.NeedsFit)}
	sp.Sizes[States], sp.Sizes[Actions] = sp.listSizes(States), sp.listSizes(Actions)
	if needs(inequality.NeedsAgents) {
		sp.Sizes[Agents] = sp.listSizes(Agents)
	}
	if b.HasHorizon() {
		sp.Sizes[Horizon] = sp.listSizes(Horizon)
	}
	if beta, ok := b.FindAssumedValue("beta"); ok && simplex.CheckDiscount(beta, b.Over["horizon"].Max) == nil {
		sp.Discount = new(beta.Float())
	}
	if model := b.Fixed.True; model != nil {
		sp.Sizes[States], sp.Sizes[Actions], sp.Sizes[Horizon] = []int{len(model.States)}, []int{len(model.Actions)}, []int{model.Horizon}
		sp.Discount = new(model.Discount.Float())
		sp.setBases(inequality.True, model, b.Fixed.Radius())
		if b.Fixed.Learned != nil {
			sp.setBases(inequality.Learned, b.Fixed.Learned, b.Fixed.Radius())
		} else {
			sp.setBases(inequality.Learned, model, 1)
		}
	}
	return sp
}

// listSizes lists the values of a size that over and the assumptions about that size
// alone allow. Past the first sixteen it keeps the last, and those with few binary digits.
func (sp *Space) listSizes(axis Axis) (sizes []int) {
	const denseCount, maxOddPart = 16, 5
	for size := 1; size <= inequality.MaxSizes[axis.String()]; size++ {
		if !sp.AllowsSize(axis.String(), size) {
			continue
		}
		if last := len(sizes) - 1; last >= denseCount && sizes[last]>>bits.TrailingZeros(uint(sizes[last])) > maxOddPart {
			sizes = sizes[:last]
		}
		sizes = append(sizes, size)
	}
	return sizes
}

func (sp *Space) setBases(side inequality.Side, model *ref.Model, maxPerturbation float64) {
	const workPerNode = 6
	_, isMDP := limit.AsMDP(model)
	sp.bases[Cost.Of(side)] = base{slices.Concat(model.Cost...), maxPerturbation, inequality.CostUnit(model), !isMDP}
	sp.bases[Kernel.Of(side)] = base{entries: slices.Concat(slices.Concat(model.Kernel...)...), maxPerturbation: maxPerturbation}
	work := 0
	for _, f := range slices.Concat(sp.bases[Cost.Of(side)].entries, sp.bases[Kernel.Of(side)].entries) {
		work += workPerNode * f.Size()
	}
	sp.BaseWork = max(sp.BaseWork, work)
}

// IsFixed reports whether the true model is given.
func (sp *Space) IsFixed() bool { return sp.Fixed.True != nil }

// allowsAnyPlan reports whether a plan that is not optimal in the learned model can be a case.
func (sp *Space) allowsAnyPlan() bool {
	return sp.Needs.Any(inequality.AnyLoop) && !sp.OptimalPlansOnly
}

func (sp *Space) hasClosedLoop() bool {
	return sp.Needs.Any(inequality.NeedsClosedLoop | inequality.NeedsFeedback)
}
