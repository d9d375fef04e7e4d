package fuzz_test

import (
	"errors"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/fuzz"
	"github.com/mfcheck/mfcheck/internal/floats"
)

// action is an action of an MDP.
type action struct {
	cost float64
	next []float64
}

func (m action) qValue(discount float64, value []float64) float64 {
	return m.cost + float64(discount*floats.Dot(m.next, value))
}

// improvePolicy switches each state to its best action, if that gains more than rounding could.
func improvePolicy(actionSets [][]action, discount float64, value []float64, choice []int) (changed bool) {
	noise := float64(1e-14 * max(slices.Max(value), -slices.Min(value)))
	for x := range actionSets {
		qValue := tabulate(len(actionSets[x]), func(u int) float64 { return actionSets[x][u].qValue(discount, value) })
		if minimum := slices.Min(qValue); minimum < qValue[choice[x]]-noise {
			choice[x], changed = slices.Index(qValue, minimum), true
		}
	}
	return changed
}

// iteratePolicies needs no pivoting, as I − βP is diagonally dominant.
func iteratePolicies(actionSets [][]action, discount float64) (value []float64) {
	n := len(actionSets)
	choice := make([]int, n)
	improvePolicy(actionSets, discount, make([]float64, n), choice)
	for round := 0; round == 0 || round < 100 && improvePolicy(actionSets, discount, value, choice); round++ {
		rows := tabulate(n, func(x int) []float64 {
			row := append(unitVector(n, x), actionSets[x][choice[x]].cost)
			floats.AddScaled(row[:n], -discount, actionSets[x][choice[x]].next)
			return row
		})
		for x := range rows {
			for y := range rows {
				if y != x && rows[y][x] != 0 {
					floats.AddScaled(rows[y], -rows[y][x]/rows[x][x], rows[x])
				}
			}
		}
		value = tabulate(n, func(x int) float64 { return rows[x][n] / rows[x][x] })
	}
	return value
}

func listActions(cost [][]float64, kernel [][][]float64) [][]action {
	return tabulate(len(cost), func(x int) []action {
		return tabulate(len(cost[x]), func(u int) action { return action{cost[x][u], kernel[x][u]} })
	})
}

// RestrictedMDPValue implements fuzz.RestrictedMDPSolver.
func (s floatSolver) RestrictedMDPValue(cost [][]float64, kernel [][][]float64, discount float64, allowed [][]int) ([]float64, error) {
	actionSets := make([][]action, len(cost))
	for x, all := range listActions(cost, kernel) {
		for u, m := range all {
			if allowed[x][u] == 1 || s.hasFault("all-actions-allowed") {
				actionSets[x] = append(actionSets[x], m)
			} else if s.hasFault("finite-penalty") {
				actionSets[x] = append(actionSets[x], action{1e9, m.next})
			}
		}
	}
	return iteratePolicies(actionSets, discount), nil
}

// HorizonMDPValue implements fuzz.HorizonMDPSolver.
func (s floatSolver) HorizonMDPValue(cost [][]float64, kernel [][][]float64, discount float64, terminal []float64, horizon int) ([]float64, error) {
	actionSets, value := listActions(cost, kernel), terminal
	if s.hasFault("terminal-ignored") {
		value = make([]float64, len(cost))
	}
	for step := range horizon {
		factor := discount
		if step == 0 && s.hasFault("terminal-undiscounted") {
			factor = 1
		}
		value = tabulate(len(cost), func(x int) float64 {
			return slices.Min(tabulate(len(actionSets[x]), func(u int) float64 { return actionSets[x][u].qValue(factor, value) }))
		})
	}
	return value, nil
}

// AbsorbingMDPValue implements fuzz.AbsorbingMDPSolver.
func (s floatSolver) AbsorbingMDPValue(cost [][]float64, kernel [][][]float64, absorbing []int) ([]float64, error) {
	actionSets := listActions(cost, kernel)
	if s.hasFault("discount-near-one") {
		return iteratePolicies(actionSets, 1-1e-6), nil
	}
	for x := range actionSets {
		if absorbing[x] == 1 && !s.hasFault("singular-system") {
			actionSets[x] = []action{{next: make([]float64, len(cost))}}
		}
	}
	return iteratePolicies(actionSets, 1), nil
}

// MDPValue implements fuzz.MDPSolver. Its faults are those of value iteration.
func (s floatSolver) MDPValue(cost [][]float64, kernel [][][]float64, discount float64) ([]float64, error) {
	actionSets := listActions(cost, kernel)
	if s.fault == "" {
		return iteratePolicies(actionSets, discount), nil
	}
	value, choice := make([]float64, len(cost)), make([]int, len(cost))
	for sweep := 1; ; sweep++ {
		changed, change, size := improvePolicy(actionSets, discount, value, choice), 0.0, 0.0
		value = tabulate(len(cost), func(x int) float64 {
			minimum := actionSets[x][choice[x]].qValue(discount, value)
			if s.hasFault("minimum-starts-at-zero") {
				minimum = min(minimum, 0)
			}
			change, size = max(change, math.Abs(minimum-value[x])), max(size, math.Abs(minimum))
			return minimum
		})
		if change <= 1e-13*size || sweep == 100_000 || s.hasFault("iteration-cap") && sweep == 1000 ||
			s.hasFault("stops-on-small-change") && change <= 1e-8*size || s.hasFault("stops-on-stable-policy") && sweep > 1 && !changed {
			return value, nil
		}
	}
}

// LimitValue implements fuzz.LimitSolver for up to two states, on a grid of μ(0) with linear interpolation.
func (s floatSolver) LimitValue(m fuzz.Model, start []float64) (float64, error) {
	const cells = 64
	if len(start) > 2 {
		return 0, errors.ErrUnsupported
	}
	mixes, actions := 16, len(m.Cost[0])
	if s.hasFault("pure-rules-only") {
		mixes = 1
	}
	// Cost and flow are linear in the rule, so one state that mixes two actions is enough.
	var rules [][][]float64
	for triple := range actions * actions * actions {
		pure, u, v := unitVector(actions, triple%actions), triple/actions%actions, triple/actions/actions
		for k := 0; k <= mixes && (u < v || u == v && k == 0); k++ {
			fraction := float64(k) / float64(mixes)
			mixed := mixRows([]float64{fraction, 1 - fraction}, [][]float64{unitVector(actions, u), unitVector(actions, v)})
			rules = append(rules, [][]float64{pure, mixed}[:len(start)], [][]float64{mixed, pure}[:len(start)])
		}
	}
	movesAt := func(mu []float64) []action {
		seen := mu
		if s.hasFault("frozen-law") {
			seen = start
		}
		return tabulate(len(rules), func(r int) action {
			index, next := float64(s.flow(m.Kernel, mu, seen, rules[r])[0]*cells), make([]float64, cells+1)
			cell := min(int(index), cells-1)
			next[cell], next[cell+1] = float64(cell+1)-index, index-float64(cell)
			return action{stageCost(m, mu, seen, rules[r]), next}
		})
	}
	value := iteratePolicies(tabulate(cells+1, func(i int) []action {
		if len(start) == 1 {
			return movesAt(start)
		}
		return movesAt([]float64{float64(i) / cells, 1 - float64(float64(i)/cells)})
	}), m.Discount)
	first := movesAt(start)
	return slices.Min(tabulate(len(first), func(r int) float64 { return first[r].qValue(m.Discount, value) })), nil
}
