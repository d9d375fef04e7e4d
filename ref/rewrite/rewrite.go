// Package rewrite builds functions and models from tables or from others, and recognises how a row was built.
package rewrite

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Consts returns the Const of each value.
func Consts(values []exact.Q) []*ref.Func {
	fs := make([]*ref.Func, len(values))
	for i, value := range values {
		fs[i] = ref.Const(value)
	}
	return fs
}

// Affine is the affine function with the given value at each vertex of the simplex.
func Affine(atVertex []exact.Q) *ref.Func {
	f := ref.Const(atVertex[0])
	for x, value := range atVertex {
		f = f.Add(ref.Fraction(x).Scale(value.Sub(atVertex[0])))
	}
	return f
}

// Substitute is f with argument(x) for each μ(x). The arguments must be affine.
func Substitute(f *ref.Func, argument func(x int) *ref.Func) *ref.Func {
	if f.Op == ref.OpConst {
		return f
	}
	if f.Op == ref.OpFraction {
		return argument(f.Index)
	}
	args := make([]*ref.Func, len(f.Args))
	for i, arg := range f.Args {
		args[i] = Substitute(arg, argument)
	}
	return ref.NewFunc(f.Op, f.Index, args...)
}

// Complement is one minus the entries of the row other than y.
func Complement(row []*ref.Func, y int) *ref.Func {
	return ref.Const(exact.One).Sub(ref.Sum(slices.Concat(row[:y], row[y+1:])))
}

// Unprojected returns the row that ref.Projected made this one from, or nil.
func Unprojected(row []*ref.Func) []*ref.Func {
	for y, entry := range row {
		if entry.Op != ref.OpProjected || entry.Index != y || len(entry.Args) != len(row) ||
			!slices.EqualFunc(entry.Args, row[0].Args, (*ref.Func).Equal) {
			return nil
		}
	}
	return row[0].Args
}

// CloseLoop returns the model with one action whose agents each draw from the policy.
// Its only plan costs what the policy costs, in the limit and for N agents.
func CloseLoop(m *ref.Model, policy ref.Policy) *ref.Model {
	closed := *m
	closed.Actions, closed.Cost, closed.Kernel = []string{"policy"}, nil, nil
	for x := range m.States {
		cost := ref.Const(exact.Zero)
		row := slices.Repeat([]*ref.Func{cost}, len(m.States))
		for u, probability := range policy[x] {
			cost = cost.Add(probability.Mul(m.Cost[x][u]))
			for y := range row {
				row[y] = row[y].Add(probability.Mul(m.Kernel[x][u][y]))
			}
		}
		closed.Cost = append(closed.Cost, []*ref.Func{cost})
		closed.Kernel = append(closed.Kernel, [][]*ref.Func{row})
	}
	return &closed
}

// Every reports whether each entry of the costs and the kernel has the property.
func Every(m *ref.Model, property func(*ref.Func) bool) bool {
	entries := slices.Concat(m.Terminal, slices.Concat(m.Cost...), slices.Concat(slices.Concat(m.Kernel...)...))
	return !slices.ContainsFunc(entries, func(f *ref.Func) bool { return !property(f) })
}
