package study

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// MaxRows bounds the rows of a policy, a value function or a flow.
const MaxRows = 100_000

// Grid returns the laws at which a policy and a value function are listed: a team's
// head counts or, for the infinite population, the multiples of 1/resolution. A
// resolution of 0 gives about 50 laws. It refuses a policy of more than MaxRows.
func Grid(stateCount, horizon, agents, resolution int) (simplex.Lattice, error) {
	const defaultSize = 50
	grid := simplex.Lattice{Parts: stateCount, Total: max(agents, resolution)}
	if resolution < 0 || resolution > 0 && agents > 0 {
		return grid, errors.New("a grid has a positive resolution, and is only for the infinite population")
	}
	for agents == 0 && resolution == 0 && grid.Total < defaultSize && grid.Size() <= defaultSize {
		grid.Total++
	}
	if times := max(horizon, 1); grid.Size() > MaxRows/times {
		return grid, fmt.Errorf("a policy at %d laws and %d times is past the limit of %d rows", grid.Size(), times, MaxRows)
	}
	return grid, nil
}

// nameStates returns the column symbol(x) of each state.
func (f *forms) nameStates(symbol string) (names []string) {
	for _, state := range f.States {
		names = append(names, symbol+"("+state+")")
	}
	return names
}

// namePairs returns the column symbol(u|x) of each state and action, and those that
// are plotted. A state's first action is not, since the others imply it.
func (f *forms) namePairs(symbol string) (names, plotted []string) {
	for _, state := range f.States {
		for u, action := range f.Actions {
			name := symbol + "(" + action + "|" + state + ")"
			names = append(names, name)
			if u > 0 || len(f.Actions) == 1 {
				plotted = append(plotted, name)
			}
		}
	}
	return names, plotted
}

type namedFlow struct {
	name      string
	fractions [][]exact.Interval // [time][x]
}

// tabulateFlows leaves out the flows that are nil. One flow is one chart, and several are compared in a chart for each state.
func (f *forms) tabulateFlows(flows ...namedFlow) *Table {
	t := &Table{ExactColumns: []string{"time"}, panels: []panel{{x: "time", label: "fraction"}}}
	flows = slices.DeleteFunc(flows, func(flow namedFlow) bool { return flow.fractions == nil })
	if len(flows) > 1 {
		t.panels = slices.Repeat(t.panels, len(f.States))
	}
	for _, flow := range flows {
		for x, name := range f.nameStates(flow.name) {
			p := &t.panels[x%len(t.panels)]
			t.EnclosedColumns, p.ys = append(t.EnclosedColumns, name), append(p.ys, name)
		}
		for time, fractions := range flow.fractions {
			if time == len(t.Rows) {
				t.add([]exact.Q{exact.Int(time)})
			}
			for x := range fractions {
				t.Rows[time] = append(t.Rows[time], &fractions[x])
			}
		}
	}
	return t
}

// tabulatePlan has a row for each rule of the plan. Those whose repeats is 1 go round for ever.
func (f *forms) tabulatePlan(plan ref.Plan) *Table {
	names, plotted := f.namePairs("gamma")
	t := &Table{ExactColumns: append([]string{"time", "repeats"}, names...), panels: []panel{{x: "time", label: "probability", ys: plotted}}}
	for repeats, rules := range [][]ref.Rule{plan.First, plan.Cycle} {
		for _, rule := range rules {
			t.add(append([]exact.Q{exact.Int(len(t.Rows)), exact.Int(repeats)}, slices.Concat(rule...)...))
		}
	}
	return t
}

// tabulateHorizon is tabulatePlan for the rules within the horizon.
func (f *forms) tabulateHorizon(ruleAt func(t int) ref.Rule) *Table {
	var once ref.Plan
	for t := range f.Horizon {
		once.First = append(once.First, ruleAt(t))
	}
	return f.tabulatePlan(once)
}

func (f *forms) tabulateRules(grid simplex.Lattice, ruleAt func(time int, mu ref.Law) ref.Rule) *Table {
	return f.tabulatePolicy(grid, "gamma", "probability", func(time int, counts []int) []exact.Q {
		return slices.Concat(ruleAt(time, grid.Point(counts))...)
	})
}

// tabulatePolicy has a row for each time and law at which numbersAt gives a number for each state and action. It plots those of time 0.
func (f *forms) tabulatePolicy(grid simplex.Lattice, symbol, label string, numbersAt func(time int, counts []int) []exact.Q) *Table {
	names, plotted := f.namePairs(symbol)
	t := &Table{ExactColumns: slices.Concat([]string{"time"}, f.nameStates("mu"), names)}
	for time := range max(f.Horizon, 1) {
		for _, counts := range grid.All() {
			if numbers := numbersAt(time, counts); numbers != nil {
				t.add(slices.Concat([]exact.Q{exact.Int(time)}, grid.Point(counts), numbers))
			}
		}
	}
	t.panels = f.plotOverLaws(label, plotted, len(t.Rows)/max(f.Horizon, 1))
	return t
}

// plotOverLaws plots the first rows: with two states as a curve, and with more as points against each fraction.
func (f *forms) plotOverLaws(label string, ys []string, rowCount int) (panels []panel) {
	for x, name := range f.nameStates("mu") {
		if scatter := len(f.States) > 2; scatter || x == 0 {
			panels = append(panels, panel{x: name, label: label, ys: ys, scatter: scatter, rowCount: rowCount})
		}
	}
	return panels
}
