package team

import (
	"context"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/solver/headcounts"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// This file is the Bellman backup in floats, and the enclosures that follow from a bound on its error.

// errorBound bounds the error of any Q-value that has been computed from w, in stages of the given accuracy.
//
// With A actions, k states and ε = 2⁻⁵³, an option's law is within a factor
// 1 ± (A + 2)ε of the truth, even if it was mixed by a rule. Averaging over one
// agent takes means of k values, which adds kε·max|w|, and a mean does not magnify
// earlier errors. N agents thus give N(A + k + 2)ε·max|w|. The cost is a mean of
// at most kA + k numbers up to maxCost, each off by (A + 4)ε·maxCost. Rounding w, β, their
// product and the sum adds 4ε·max|w| + ε·maxCost. The margin of 1% covers terms of
// second order, underflow, and the rounding of this bound and of sums of such bounds.
//
// Laws that are off by ρ in L1 add ((1 + ρ)ᴺ − 1)·max|w| ≤ Nρ/(1 − Nρ)·max|w|, where
// Nρ ≤ ½, and magnify the rounding by at most 1/(1 − Nρ).
func (p *Problem) errorBound(a accuracy, w []float64) float64 {
	costRounding := float64(0x1p-53 * float64(p.pairCount()+p.Parts+p.actionCount+8) * a.maxCost)
	rounding := float64(0x1p-53 * float64(p.Total*(p.actionCount+p.Parts+2)+4))
	drift := float64(float64(p.Total) * a.rowError)
	return float64(errorMargin*(rounding+drift)/(1-drift)*maxMagnitude(w)) + float64(errorMargin*(a.costError+costRounding))
}

const errorMargin = 1.01

func maxMagnitude(w []float64) float64 {
	lowest, highest := findRange(w)
	return max(highest, -lowest)
}

// findRange returns the minimum and the maximum of finite numbers.
func findRange(values []float64) (lowest, highest float64) {
	lowest, highest = values[0], values[0]
	for _, value := range values {
		if value < lowest {
			lowest = value
		} else if value > highest {
			highest = value
		}
	}
	return lowest, highest
}

// enclosure says that the value at each head count, in the problem's unit, is
// within radius of w[rank] + βˢᵗᵉᵖˢ·(a number in offset).
type enclosure struct {
	w      []float64
	radius float64
	offset exact.Interval
	steps  int
}

// encloseTerminal encloses the terminal costs.
func (p *Problem) encloseTerminal() enclosure {
	e, maxWidth := enclosure{w: make([]float64, len(p.terminal))}, exact.Zero
	for rank, cost := range p.terminal {
		e.w[rank], maxWidth = cost.Hi.Div(p.unit).Float(), maxWidth.Max(cost.Width())
	}
	e.radius = float64(0x1p-52*max(p.maxCost, maxMagnitude(e.w))) + float64(errorMargin*maxWidth.Div(p.unit).Float())
	return e
}

// stepBack encloses the values one step before e, given the backup of e.w. An
// exact backup is monotone, and turns an added constant into β times it.
func (p *Problem) stepBack(e enclosure, backup []float64) enclosure {
	return enclosure{backup, float64(p.discount.Float()*e.radius) + p.errorBound(p.accuracy, e.w), e.offset, e.steps + 1}
}

// encloseFixedPoint encloses the values of repeating some backups for ever. It is given
// any w, and the enclosure of Tw, where T is those backups in turn. If T discounts
// by b and lo ≤ Tw − w ≤ hi, its fixed point is Tw + [lo, hi]·b/(1 − b) (MacQueen, 1966).
func (p *Problem) encloseFixedPoint(w []float64, tw enclosure) enclosure {
	var change []float64
	for rank := range w {
		if p.isReachable(rank) {
			change = append(change, tw.w[rank]-w[rank])
		}
	}
	residual := exact.Interval{Lo: exact.FromFloat(slices.Min(change)), Hi: exact.FromFloat(slices.Max(change))}
	residual = residual.Widen(residual.Abs().Hi.Mul(exact.Frac[int64](1, 1<<52)).Add(exact.FromFloat(tw.radius)))
	b := p.discount.Pow(tw.steps)
	return enclosure{w: tw.w, radius: tw.radius, offset: residual.Scale(b.Div(exact.One.Sub(b)))}
}

// slack encloses what is to be added to e.w, in the model's own units.
func (p *Problem) slack(e enclosure) exact.Interval {
	const precision = 80
	offset := e.offset
	if !offset.IsZero() {
		offset = offset.Scale(p.discount.Pow(e.steps))
	}
	return offset.Widen(exact.FromFloat(e.radius)).Scale(p.unit).Round(precision)
}

// encloseValue encloses the value at one head count.
func (p *Problem) encloseValue(w float64, slack exact.Interval) exact.Interval {
	return slack.Add(exact.Point(exact.FromFloat(w).Mul(p.unit)))
}

// average is the backup when the moves are given, by rank. It is within errorBound.
func (p *Problem) average(ctx context.Context, moves []headcounts.Move, w []float64, discount float64) []float64 {
	means := make([]float64, len(w))
	p.forEachRank(ctx, p.Total*len(w), func(rank int) error {
		buffer := p.buffers.Get().(*[]float64)
		v, remaining := w, p.Total
		for _, group := range moves[rank].Groups {
			v = p.averageOut(*buffer, v, remaining, group.Agents, group.Law)
			remaining -= group.Agents
		}
		means[rank] = moves[rank].Cost + float64(discount*v[0])
		p.buffers.Put(buffer)
		return nil
	})
	return means
}

// movesOfSplits returns the move at each rank at time t, given its split.
func (p *Problem) movesOfSplits(ctx context.Context, t int, splits [][]int) []headcounts.Move {
	moves := make([]headcounts.Move, len(p.counts))
	p.forEachRank(ctx, p.pairCount(), func(rank int) error {
		stage, err := p.floatStage(t, rank, splits[rank])
		for pair, agents := range splits[rank] {
			if agents > 0 && err == nil {
				p.addGroup(&moves[rank], agents, stage.options[pair])
			}
		}
		return err
	})
	return moves
}

// movesOfRules returns the move at each rank at time t, given its rule. The agents of a
// state take the mean of its options, so the model must not depend on actions.
func (p *Problem) movesOfRules(ctx context.Context, t int, ruleAt func(t, rank int) ref.Rule) []headcounts.Move {
	moves, maxGroups := make([]headcounts.Move, len(p.counts)), min(p.Parts, p.Total)
	groups, laws := make([]headcounts.Group, len(moves)*maxGroups), make([]float64, len(moves)*maxGroups*p.Parts)
	p.forEachRank(ctx, p.pairCount()*p.Parts, func(rank int) error {
		stage, err := p.floatStage(t, rank, nil)
		move := &moves[rank]
		move.Groups = groups[rank*maxGroups:][:0]
		for x, probabilities := range ruleAt(t, rank) {
			if p.counts[rank][x] == 0 || err != nil {
				continue
			}
			mixed := option{law: laws[(rank*maxGroups+len(move.Groups))*p.Parts:][:p.Parts]}
			for u, action := range stage.options[x*p.actionCount:][:p.actionCount] {
				probability := probabilities[u].Float()
				mixed.cost += float64(probability * action.cost)
				floats.AddScaled(mixed.law, probability, action.law)
			}
			p.addGroup(move, p.counts[rank][x], mixed)
		}
		return err
	})
	return moves
}

// addGroup adds to a move the agents who take an option.
func (p *Problem) addGroup(move *headcounts.Move, agents int, o option) {
	move.Cost += float64(o.cost*float64(agents)) / float64(p.Total)
	move.Groups = append(move.Groups, headcounts.Group{Agents: agents, Law: o.law})
}
