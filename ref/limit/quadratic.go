package limit

import (
	"cmp"
	"math"

	"github.com/mfcheck/mfcheck/internal/solver/valuefit"
	"github.com/mfcheck/mfcheck/ref/limit/internal/dual"
)

// With an infinite horizon, the times from the last layer on share one function. A plan needs more steps than any last layer.
const firstLastLayer, maxLastLayer, minTruncatedSteps = 3, 24, 64

// boundByQuadratics bounds the optimum of a small model by a quadratic function for each layer.
// With an infinite horizon, the last layer doubles while the width is out of reach and that narrows the gap.
func (p *planner) boundByQuadratics() {
	const maxStates, maxPairs, maxGapRatio = 10, 64, 0.75
	// The boxes and the first fit cannot be cut short. A box has 2ⁿ vertices.
	const workPerStateAndVertex = 200_000
	m := p.problem.Model
	lastLayer, n := cmp.Or(m.Horizon, firstLastLayer), len(m.States)
	if p.isDone() || n > maxStates || len(m.Cost) > maxPairs || lastLayer*n*workPerStateAndVertex<<n > p.work {
		return
	}
	p.search.Tolerance = p.width * finePrecision
	f := p.fitQuadratics(lastLayer)
	for m.Horizon == 0 && lastLayer < maxLastLayer {
		p.verifyQuadratics(f, false)
		if p.isDone() {
			return
		}
		lastLayer *= 2
		longer := p.fitQuadratics(lastLayer)
		if p.findGap(longer) > maxGapRatio*p.findGap(f) && !p.isPromising(longer) {
			break
		}
		f = longer
	}
	p.verifyQuadratics(f, true)
}

// finePrecision is the fraction of the width that a search for a plan, for a fit or for a residual may leave.
const finePrecision = 1.0 / 32

// quadraticFit is a proposal with its verifier.
type quadraticFit struct {
	*valuefit.Fit
	verifier *dual.Verifier
}

// findGap returns how far the fit's own value is below the best plan.
func (p *planner) findGap(f quadraticFit) float64 { return p.estimate(p.best) - f.Value() }

// isPromising reports whether a proof of the fit would reach the width.
func (p *planner) isPromising(f quadraticFit) bool {
	return p.findGap(f) <= p.width*(usableWidth-finePrecision)
}

// fitQuadratics fits functions around the best plan.
func (p *planner) fitQuadratics(lastLayer int) quadraticFit {
	verifier := p.problem.NewVerifier(p.ctx, lastLayer)
	f := quadraticFit{valuefit.New(p.search, verifier.Boxes, p.best), verifier}
	p.work -= verifier.Work + f.Refine(p.ctx, 0, p.work/longSearch)
	p.improvePlan(f)
	return f
}

// improvePlan looks for a better plan while the fit leaves a gap, first from the fit's greedy rules.
func (p *planner) improvePlan(f quadraticFit) {
	const maxPlans = 4
	for i := 0; i < maxPlans && p.findGap(f) > p.width/2 && !p.isDone(); i++ {
		hasImproved := p.descend(f.FindGreedyRules(p.best.Rules, false), shortSearch) || p.switchActions() ||
			!p.hasRestarted && p.restart() || p.descend(f.FindGreedyRules(p.best.Rules, true), shortSearch)
		if !hasImproved {
			return
		}
		f.AddTrajectory(p.best)
		p.work -= f.Refine(p.ctx, 0, p.work/longSearch)
	}
}

// verifyQuadratics proves what it can of a fit. Each violation that the verifier
// finds improves the fit, and each search that runs out of work gets more.
// Unless the fit is final, it stops as soon as the width is out of reach.
func (p *planner) verifyQuadratics(f quadraticFit, isFinal bool) {
	const maxRounds, firstWorkPerVertex, workGrowth = 24, 8_000_000, 4
	layerCount := len(f.verifier.Boxes)
	searchWork := firstWorkPerVertex << len(p.search.Start) / layerCount
	for round := 0; round < maxRounds && !p.isDone() && (isFinal || p.isPromising(f)); round++ {
		// The searches may lose most of what the gap leaves of the width. If it leaves nothing, a fraction of the gap is precise enough.
		gap := p.findGap(f)
		tolerance := max((float64(p.width*usableWidth)-max(gap, 0))*2/3, p.width*finePrecision, (gap-p.width)/4)
		searchWork = min(searchWork, 2*p.work/layerCount)
		isViolated, isExhausted, work := false, false, 0
		for t, minimum := range p.verify(f, tolerance, searchWork) {
			if minimum.HasDropped {
				f.AddViolation(t, minimum.Point)
			}
			isViolated, isExhausted, work = isViolated || minimum.HasDropped, isExhausted || minimum.Work >= searchWork, work+minimum.Work
		}
		p.work -= work
		if !isViolated && !isExhausted || gap > p.width && p.estimate(p.best)-p.lower <= gap+2*tolerance {
			return
		}
		if isViolated { // sampling is cheap beside a verification that fails
			p.work -= f.Refine(p.ctx, work/longSearch, p.work/longSearch)
		}
		if gap <= p.width && !p.isPromising(f) {
			p.improvePlan(f)
		}
		if isExhausted {
			searchWork *= workGrowth
		}
	}
}

// verify raises the lower bound by the fit, and returns the search of each layer. They lose about the tolerance in all.
func (p *planner) verify(f quadraticFit, tolerance float64, maxWork int) []dual.Minimum {
	m, last := p.problem.Model, len(f.verifier.Boxes)-1
	var functions []dual.Quadratic
	var searches []dual.Search
	discount, layerTolerance := m.Discount.Float(), tolerance/float64(last+1)
	for t := range last + 1 {
		if t == last && m.Horizon == 0 {
			layerTolerance *= 1 - discount
		}
		functions = append(functions, dual.Quadratic(f.Quadratic(t)))
		searches = append(searches, dual.Search{Hint: f.TightestPoint(t), Tolerance: layerTolerance, MaxDrop: layerTolerance / 2, MaxWork: maxWork})
		layerTolerance = min(layerTolerance/discount, math.MaxFloat32)
	}
	lower, minima := f.verifier.Bound(p.ctx, functions, searches)
	p.raiseLower(lower)
	return minima
}
