package generators

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/rewrite"
)

// Shape is how a model depends on μ. Each shape includes those before it.
type Shape int

// The shapes.
const (
	Constant   Shape = iota // an ordinary MDP
	Affine                  // affine in μ
	Polynomial              // of degree at most 2
	Kinked                  // with abs and min too
	Jumping                 // with jumps too, as learned models have
)

// Weight yields a function of μ with values in [0, 1], of at most the given shape.
func Weight(states int, shape Shape) *rapid.Generator[*ref.Func] {
	return rapid.Custom(func(t *rapid.T) *ref.Func {
		affine := func() *ref.Func {
			return rewrite.Affine(rapid.SliceOfN(Probability(), states, states).Draw(t, "at the vertices"))
		}
		constant := func() *ref.Func { return ref.Const(Probability().Draw(t, "level")) }
		switch shape - Shape(rapid.IntRange(0, int(shape)).Draw(t, "shape reduction")) {
		case Constant:
			return constant()
		case Affine:
			return affine()
		case Polynomial:
			return affine().Mul(affine())
		case Kinked:
			if rapid.Bool().Draw(t, "concave") {
				return affine().Min(constant())
			}
			return affine().Sub(constant()).Abs()
		default:
			fraction := ref.Fraction(rapid.IntRange(0, states-1).Draw(t, "state"))
			return ref.If(fraction.Sub(constant()), constant(), constant())
		}
	})
}

// Func yields a function of μ of either sign, of at most the given shape.
func Func(states int, shape Shape) *rapid.Generator[*ref.Func] {
	return rapid.Custom(func(t *rapid.T) *ref.Func {
		return ref.Const(Number().Draw(t, "level")).Add(Weight(states, shape).Draw(t, "weight").Scale(Number().Draw(t, "height")))
	})
}

// Row yields a law on n points that depends on μ: a mixture of two laws by a Weight.
func Row(states, n int, shape Shape) *rapid.Generator[[]*ref.Func] {
	return rapid.Custom(func(t *rapid.T) []*ref.Func {
		from, to, weight := Law(n).Draw(t, "from"), Law(n).Draw(t, "to"), Weight(states, shape).Draw(t, "weight")
		row := make([]*ref.Func, n)
		for y := range row {
			row[y] = ref.Const(from[y]).Add(weight.Scale(to[y].Sub(from[y])))
		}
		return row
	})
}

// Policy yields a policy of at most the given shape.
func Policy(states, actions int, shape Shape) *rapid.Generator[ref.Policy] {
	return rapid.Map(rapid.SliceOfN(Row(states, actions, shape), states, states), func(rows [][]*ref.Func) ref.Policy { return rows })
}

// Model yields a valid model with an infinite horizon, of the given sizes and at most the given shape.
func Model(states, actions int, shape Shape) *rapid.Generator[*ref.Model] {
	return rapid.Custom(func(t *rapid.T) *ref.Model {
		return &ref.Model{
			States: Names("x", states), Actions: Names("u", actions),
			Discount: Discount().Draw(t, "discount"), Start: Law(states).Draw(t, "start"),
			Cost:   rapid.SliceOfN(rapid.SliceOfN(Func(states, shape), actions, actions), states, states).Draw(t, "cost"),
			Kernel: rapid.SliceOfN(rapid.SliceOfN(Row(states, states, shape), actions, actions), states, states).Draw(t, "kernel"),
		}
	})
}

// ModelUpTo is Model with sizes from 1 up to the given ones.
func ModelUpTo(states, actions int, shape Shape) *rapid.Generator[*ref.Model] {
	return rapid.Custom(func(t *rapid.T) *ref.Model {
		return Model(Size(states).Draw(t, "states"), Size(actions).Draw(t, "actions"), shape).Draw(t, "model")
	})
}

// Size yields a size from 1 to maximum. It leans large, where rapid's integers lean small.
func Size(maximum int) *rapid.Generator[int] {
	sizes := []int{}
	for size := maximum; size > 0; size-- {
		sizes = append(sizes, slices.Repeat([]int{size}, min(size, 2))...)
	}
	return rapid.SampledFrom(sizes)
}

// Names returns prefix0, prefix1, and so on.
func Names(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return names
}
