package modelfile

import (
	"slices"

	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// cell is the value of a table for one state and action.
type cell struct {
	yamlfile.Value
	name string
}

// listByState returns the value of a mapping for each state.
func (r *reader) listByState(table field) []yamlfile.Value {
	if !table.IsMapping() {
		table.Failf("%s needs an entry for each state. For one formula, write the key as %s", table.name, formatKey(table.name))
	}
	values := table.ByName("state", r.model.States)
	if x := slices.IndexFunc(values, yamlfile.Value.Missing); x >= 0 {
		table.Failf("%s has nothing for the state %q", table.name, r.model.States[x])
	}
	return values
}

// readTable reads the value for each state and action, and returns the cell that it came from.
func (r *reader) readTable[T any](table field, read func(yamlfile.Value) T) (entries []T, cells []cell) {
	actions := append(slices.Clone(r.model.Actions), anyAction)
	for x, byAction := range r.listByState(table) {
		state, values, given := r.model.States[x], byAction.ByName("action", actions), make([]T, len(actions))
		for u, value := range values {
			if value.Given() {
				given[u] = read(value)
			}
		}
		for u, action := range r.model.Actions {
			if !values[u].Given() {
				u = len(r.model.Actions)
			}
			if !values[u].Given() {
				byAction.Failf("%s has nothing for the action %q in the state %q", table.name, action, state)
			}
			entries, cells = append(entries, given[u]), append(cells, cell{values[u], state + ", " + actions[u]})
		}
	}
	return entries, cells
}

// readRow reads a mapping from states to formulas, in which one entry may be rest.
func (r *reader) readRow(mapping yamlfile.Value) []node {
	row, restIndex := make([]node, len(r.model.States)), -1
	for y, value := range mapping.ByName("state", r.model.States) {
		switch {
		case value.Is(rest) && restIndex >= 0:
			value.Failf("only one entry of a row can be rest")
		case value.Is(rest):
			restIndex = y
		case value.Given():
			row[y] = r.readScalar(value)
		}
	}
	if restIndex >= 0 {
		row[restIndex] = r.graph.Binary(indexed.OpSub, indexed.One, r.graph.Sum(row))
	}
	return row
}
