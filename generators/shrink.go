package generators

import (
	"iter"
	"slices"

	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
	"github.com/mfcheck/mfcheck/ref/rewrite"
)

// Edit yields a case with each smaller version of one of its parts in place.
func Edit[Part, Case any](parts iter.Seq[Part], with func(Part) Case) iter.Seq[Case] {
	return func(yield func(Case) bool) {
		for part := range parts {
			if !yield(with(part)) {
				return
			}
		}
	}
}

// Edits yields the cases of each kind of edit in turn.
func Edits[Case any](kinds ...iter.Seq[Case]) iter.Seq[Case] {
	return func(yield func(Case) bool) {
		for _, kind := range kinds {
			for c := range kind {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// shrinkArray yields the entries of a vector of the family with shorter numbers.
func shrinkArray(family expr.Family, entries []exact.Q) iter.Seq[[]exact.Q] {
	scope := &expr.Scope{}
	scope.AddVariable("x", expr.Kind{Family: family}, scope.AddSet("X", len(entries), len(entries)))
	smaller := arrays.Shrink(scope, expr.Case{Sizes: []int{len(entries)}, Values: [][]exact.Q{entries}})
	return Edit(smaller, func(c expr.Case) []exact.Q { return c.Values[0] })
}

func shrinkLaw(law ref.Law) iter.Seq[ref.Law] {
	return Edit(shrinkArray(expr.Distribution, law), func(entries []exact.Q) ref.Law { return entries })
}

// ShrinkRules yields copies of rules in which one law on actions has shorter numbers.
func ShrinkRules(rules []ref.Rule) iter.Seq[[]ref.Rule] {
	return ShrinkItems(rules, func(rule ref.Rule) iter.Seq[ref.Rule] { return ShrinkItems(rule, shrinkLaw) })
}

// ShrinkItems yields copies of a list in which one item is replaced by a smaller one.
func ShrinkItems[S ~[]T, T any](items S, shrink func(T) iter.Seq[T]) iter.Seq[S] {
	return func(yield func(S) bool) {
		for i := range items {
			for item := range shrink(items[i]) {
				edited := slices.Clone(items)
				edited[i] = item
				if !yield(edited) {
					return
				}
			}
		}
	}
}

// ShrinkModel yields valid models of the same sizes in which one part is
// smaller: a cost, a row, the start or the discount.
func ShrinkModel(m *ref.Model) iter.Seq[*ref.Model] {
	with := func(edit func(*ref.Model)) *ref.Model {
		edited := *m
		edit(&edited)
		return &edited
	}
	costs := shrinkCells(m.Cost, func(f *ref.Func) iter.Seq[*ref.Func] { return shrinkFunc(f, m.Start) })
	kernels := shrinkCells(m.Kernel, func(row []*ref.Func) iter.Seq[[]*ref.Func] { return shrinkRow(row, m.Start) })
	return Edits(
		Edit(costs, func(cost [][]*ref.Func) *ref.Model { return with(func(m *ref.Model) { m.Cost = cost }) }),
		Edit(kernels, func(kernel [][][]*ref.Func) *ref.Model { return with(func(m *ref.Model) { m.Kernel = kernel }) }),
		Edit(shrinkLaw(m.Start), func(start ref.Law) *ref.Model { return with(func(m *ref.Model) { m.Start = start }) }),
		Edit(shrinkArray(expr.Discount, []exact.Q{m.Discount}), func(beta []exact.Q) *ref.Model { return with(func(m *ref.Model) { m.Discount = beta[0] }) }))
}

func shrinkCells[T any](table [][]T, shrink func(T) iter.Seq[T]) iter.Seq[[][]T] {
	return ShrinkItems(table, func(row []T) iter.Seq[[]T] { return ShrinkItems(row, shrink) })
}

// shrinkFunc freezes f at μ, or shortens a constant.
func shrinkFunc(f *ref.Func, mu ref.Law) iter.Seq[*ref.Func] {
	if f.Op != ref.OpConst {
		return slices.Values(rewrite.Consts([]exact.Q{exact.Zero, f.At(mu)}))
	}
	return Edit(shrinkArray(expr.Real, []exact.Q{f.Value}), func(value []exact.Q) *ref.Func { return ref.Const(value[0]) })
}

// shrinkRow freezes row at μ, or shortens a constant one.
func shrinkRow(row []*ref.Func, mu ref.Law) iter.Seq[[]*ref.Func] {
	law := ref.ValuesAt(row, mu)
	if slices.ContainsFunc(row, func(f *ref.Func) bool { return f.Op != ref.OpConst }) {
		return slices.Values([][]*ref.Func{rewrite.Consts(law)})
	}
	return Edit(shrinkArray(expr.Distribution, law), rewrite.Consts)
}
