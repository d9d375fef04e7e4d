package rewrite

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
)

// InOrderOf returns the same model with its states and actions in the order of
// another's. If the two do not have the same names, it returns the model as it is.
func InOrderOf(m, other *ref.Model) *ref.Model {
	states, actions := findIndices(other.States, m.States), findIndices(other.Actions, m.Actions)
	if states == nil || actions == nil || slices.IsSorted(states) && slices.IsSorted(actions) {
		return m
	}
	newIndex := findIndices(m.States, other.States)
	permute := func(fs []*ref.Func, order []int) []*ref.Func {
		fs = selectItems(fs, order)
		for i, f := range fs {
			fs[i] = Substitute(f, func(x int) *ref.Func { return ref.Fraction(newIndex[x]) })
		}
		return fs
	}
	ordered := *m
	ordered.States, ordered.Actions, ordered.Start, ordered.Cost, ordered.Kernel = other.States, other.Actions, selectItems(m.Start, states), nil, nil
	for _, x := range states {
		var rows [][]*ref.Func
		for _, row := range selectItems(m.Kernel[x], actions) {
			if raw := Unprojected(row); raw != nil {
				rows = append(rows, ref.Projected(permute(raw, states)))
			} else {
				rows = append(rows, permute(row, states))
			}
		}
		ordered.Cost, ordered.Kernel = append(ordered.Cost, permute(m.Cost[x], actions)), append(ordered.Kernel, rows)
	}
	if m.Terminal != nil {
		ordered.Terminal = permute(m.Terminal, states)
	}
	return &ordered
}

// findIndices returns the index of each name in among, or nil if they are not the same names.
func findIndices(names, among []string) (indices []int) {
	if !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(among))) {
		return nil
	}
	for _, name := range names {
		indices = append(indices, slices.Index(among, name))
	}
	return indices
}

func selectItems[T any](items []T, indices []int) (selected []T) {
	for _, i := range indices {
		selected = append(selected, items[i])
	}
	return selected
}
