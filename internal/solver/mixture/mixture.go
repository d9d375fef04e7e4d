// Package mixture proposes, in floats, the pure plans whose mixture steers an
// MDP to a target law at least cost. Nothing here is trusted: ref/steer starts
// its exact search from them.
//
// It is the revised simplex method on the mixture's program, with a column for
// each pure plan. Backward induction finds the column to enter.
package mixture

import (
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// column is a pure plan with its final law and a 1, or else a state's lack or excess.
type column struct {
	choices [][]int
	cost    float64
	entries []float64
}

// chain is an MDP whose costs and rows are by x·actions + u.
type chain struct {
	start, terminal, discounts, costs []float64
	rows                              [][]float64
}

// Propose takes the start, discount and horizon from m. A nil weight asks for the target itself.
func Propose(m *ref.Model, stage ref.Stage, terminal []exact.Q, target ref.Law, weight *exact.Q) (plans []ref.Plan) {
	const constraintPrice, minScale = 1e6, 1e-300
	c := chain{start: floats.FromRationals(m.Start), terminal: floats.FromRationals(terminal), discounts: []float64{1}, costs: floats.FromRationals(slices.Concat(stage.Cost...))}
	for t := range m.Horizon {
		c.discounts = append(c.discounts, c.discounts[t]*m.Discount.Float())
	}
	for _, row := range slices.Concat(stage.Kernel...) {
		c.rows = append(c.rows, floats.FromRationals(row))
	}
	all := slices.Concat(c.costs, c.terminal)
	price := constraintPrice * max(slices.Max(all), -slices.Min(all), minScale)
	if weight != nil {
		price = weight.Float()
	}
	for _, used := range c.findBasis(append(floats.FromRationals(target), 1), price) {
		var plan ref.Plan
		for _, choice := range used.choices {
			plan.Cycle = append(plan.Cycle, ref.Pure(len(m.Actions), choice))
		}
		if plan.Cycle != nil {
			plans = append(plans, plan)
		}
	}
	return plans
}

// findBasis returns the last basis, and one pure plan besides.
func (c chain) findBasis(target []float64, weight float64) []column {
	const maxPivotsPerState, minRelativeGain, minRate = 500, 1e-15, 1e-9
	n := len(c.start)
	first := c.findBestPlan(make([]float64, n))
	// The first basis is that plan, with its lack or excess in each state.
	var gaps []column
	basis, inverse := append(make([]column, n), first), floats.NewMatrix(n+1, n+1)
	inverse[n][n] = 1
	for x := range n {
		lack, excess := column{cost: weight, entries: make([]float64, n+1)}, column{entries: make([]float64, n+1)}
		lack.entries[x], excess.entries[x] = 1, -1
		gaps, basis[x] = append(gaps, lack, excess), lack
		if first.entries[x] > target[x] {
			basis[x] = excess
		}
		inverse[x][x], inverse[x][n] = basis[x].entries[x], -basis[x].entries[x]*first.entries[x]
	}
	for range maxPivotsPerState * n {
		prices := make([]float64, n+1)
		for i, row := range inverse {
			floats.AddScaled(prices, basis[i].cost, row)
		}
		entering, gain := column{}, minRelativeGain*(slices.Max(prices)-slices.Min(prices))
		for _, candidate := range append(gaps, c.findBestPlan(prices[:n])) {
			isBasic := slices.ContainsFunc(basis, func(b column) bool { return slices.Equal(b.entries, candidate.entries) && b.cost == candidate.cost })
			if saving := floats.Dot(prices, candidate.entries) - candidate.cost; saving > gain && !isBasic {
				entering, gain = candidate, saving
			}
		}
		leaving, step, rates := -1, 0.0, make([]float64, n+1)
		for i, row := range inverse {
			rates[i] = floats.Dot(entering.entries, row)
			if ratio := max(floats.Dot(row, target), 0) / rates[i]; rates[i] > minRate && (leaving < 0 || ratio < step) {
				leaving, step = i, ratio
			}
		}
		if leaving < 0 { // as it is if no column enters
			break
		}
		basis[leaving] = entering
		pivotRow := inverse[leaving]
		inverse[leaving] = make([]float64, n+1)
		for i, row := range inverse {
			factor := -rates[i]
			if i == leaving {
				factor = 1
			}
			floats.AddScaled(row, factor/rates[leaving], pivotRow)
		}
	}
	return append(basis, first)
}

// findBestPlan returns the pure plan with the least cost − ∫φ dμ_H.
func (c chain) findBestPlan(phi []float64) column {
	horizon, actionCount, value := len(c.discounts)-1, len(c.costs)/len(phi), make([]float64, len(phi))
	floats.AddScaled(value, c.discounts[horizon], c.terminal)
	floats.AddScaled(value, -1, phi)
	best := column{choices: make([][]int, horizon), entries: c.start}
	for t := horizon - 1; t >= 0; t-- {
		later := slices.Clone(value)
		best.choices[t] = make([]int, len(phi))
		for pair, cost := range c.costs {
			x, u := pair/actionCount, pair%actionCount
			if q := float64(c.discounts[t]*cost) + floats.Dot(c.rows[pair], later); u == 0 || q < value[x] {
				value[x], best.choices[t][x] = q, u
			}
		}
	}
	for t, choice := range best.choices {
		next := make([]float64, len(phi))
		for x, u := range choice {
			best.cost += float64(c.discounts[t] * best.entries[x] * c.costs[x*actionCount+u])
			floats.AddScaled(next, best.entries[x], c.rows[x*actionCount+u])
		}
		best.entries = next
	}
	best.cost += float64(c.discounts[horizon] * floats.Dot(c.terminal, best.entries))
	best.entries = append(best.entries, 1)
	return best
}
