package refine

import (
	"math"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/limit/minorant"
)

// visit is one step of a flow.
type visit struct {
	location
	discount, weight float64 // βᵗ, and the sum of that over the times that the visit stands for
	residual         float64 // of the estimate's Bellman equation
}

// flow follows the best moves against the estimate from a point. It costs
// drop + missed more than the bound there.
type flow struct {
	visits []visit
	missed float64 // Σ weight·residual: what it costs more than the estimate
	drop   float64 // the estimate minus the bound
	lowest *cell   // where the best move against W ends
}

// region is a part of a cell: the points whose barycentric weights round to the same quarters.
type region struct {
	cell     *cell
	quarters [minorant.MaxStates]int8
}

func toRegion(at location) region {
	r := region{cell: at.cell}
	for v, weight := range at.weights {
		r.quarters[v] = int8(math.Round(4 * weight))
	}
	return r
}

// followFlow ends where the rest of the flow cannot cost much of the width, or where it repeats.
func (s *Solver) followFlow(from minorant.Point, width float64, passed map[region]bool) flow {
	const tailFraction = 1.0 / 8
	best := s.findMove(from, nil, estimating)
	bound := s.findMove(from, best.rule, bounding)
	f := flow{drop: best.value - bound.value, lowest: bound.cell}
	for weight := s.Discount; best.cell != nil && weight*s.scale > tailFraction*width; weight *= s.Discount {
		at := best.location
		if s.Horizon > 0 && s.MergesFlows {
			if passed[toRegion(at)] && len(f.visits) > 0 {
				break
			}
			passed[toRegion(at)] = true
		}
		if turn := s.findTurn(f.visits, at); turn != nil {
			repetitions := 1 / max(1-weight/turn[0].weight, epsilon)
			for i := range turn {
				turn[i].weight *= repetitions
			}
			break
		}
		best = s.findMove(minorant.NewPoint(at.cell.Time, at.toLaw(), 0, at.cell.Piece), best.rule, estimating)
		f.visits = append(f.visits, visit{at, weight, weight, best.value - floats.Dot(at.weights, at.cell.estimate)})
	}
	for _, v := range f.visits {
		f.missed += float64(v.weight * v.residual)
	}
	return f
}

// findTurn returns the last visits if they are taken to repeat for ever: because the flow has returned, or has gone on for long.
func (s *Solver) findTurn(visits []visit, at location) []visit {
	const minSteps, maxSteps, maxPeriod, returnDistance = 24, 1000, 12, 0.1
	if s.Horizon > 0 {
		return nil
	}
	for first := len(visits) - 1; first >= max(0, len(visits)-maxPeriod); first-- {
		if visits[first].cell == at.cell && floats.L1Distance(visits[first].weights, at.weights)*s.totalWeight < returnDistance {
			return visits[first:]
		}
	}
	if len(visits) >= min(minSteps+len(s.leaves)/2, maxSteps)<<s.FlowDoublings {
		return visits[(len(visits)+1)/2:]
	}
	return nil
}

// findWideFlows returns the flows that cost more than the width above the bound, and the largest such gap.
func (s *Solver) findWideFlows(points []minorant.Point, width float64) (flows []flow, gap float64) {
	passed := map[region]bool{}
	for _, point := range points {
		f := s.followFlow(point, width, passed)
		// What a flow seems to save on the estimate is less sure than what it loses.
		own := f.drop + max(f.missed, f.missed/2)
		gap = max(gap, own)
		if own > width {
			flows = append(flows, f)
		}
	}
	return flows, gap
}
