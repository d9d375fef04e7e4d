package arrays

import (
	"math"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// The sizes of a set that has no upper bound.
const (
	SmallSize  = 4
	MediumSize = 12
)

const maxConstants = 64

// Sampler makes the random choices of generation and mutation for one scope.
type Sampler struct {
	*rand.Rand
	Scope *expr.Scope
	// Focus has the elements whose entries Mutate prefers.
	Focus Focus
	// twins lists, for each variable, the others with the same shape and a like kind.
	twins [][]*expr.Variable
	// constants are the numbers in the formulas, where a comparison may change its result.
	constants []float64
	buffer    []float64
}

// NewSampler returns a sampler that draws from the source.
func NewSampler(scope *expr.Scope, source rand.Source) *Sampler {
	s := &Sampler{Rand: rand.New(source), Scope: scope, twins: make([][]*expr.Variable, len(scope.Variables))}
	s.constants = []float64{1}
	for _, node := range scope.Nodes {
		if x := node.Value.Float(); x != 0 && !slices.Contains(s.constants, x) && len(s.constants) < maxConstants {
			s.constants = append(s.constants, x)
		}
	}
	for _, v := range scope.Variables {
		for _, w := range scope.Variables {
			if v != w && slices.Equal(v.Shape, w.Shape) && HasRows(v) == HasRows(w) && (HasRows(v) || IsDiscrete(v) == IsDiscrete(w)) {
				s.twins[v.Index] = append(s.twins[v.Index], w)
			}
		}
	}
	return s
}

// Generator returns cases of the scope. Most are small, and their numbers have few digits.
// They are of their kinds, and need not meet any assumption.
func Generator(scope *expr.Scope) *rapid.Generator[expr.Case] {
	return rapid.Custom(func(t *rapid.T) expr.Case {
		s := NewSampler(scope, &rapidSource{t: t})
		largest := SmallSize
		if s.OneIn(8) {
			largest = MediumSize
		}
		return s.Generate(s.DrawSizes(largest)).Round(scope, pick(s, 1e-1, 1e-2, 1e-2, 1e-4))
	})
}

// rapidSource takes each random number from rapid, so that its shrinker and a coverage-guided fuzzer can change one choice.
type rapidSource struct {
	t     *rapid.T
	count uint64
}

var anyUint64 = rapid.Uint64()

// Uint64 mixes the draw, since rapid's integers lean small.
func (s *rapidSource) Uint64() uint64 {
	s.count++
	return rand.NewPCG(s.count*0x9e3779b97f4a7c15, anyUint64.Draw(s.t, "choice")).Uint64()
}

// OneIn returns true with the probability 1/n.
func (s *Sampler) OneIn(n int) bool { return s.IntN(n) == 0 }

// PowerOfTen returns 10ˣ for a uniform x from lowest to highest.
func (s *Sampler) PowerOfTen(lowest, highest float64) float64 {
	return floats.Exp(math.Ln10 * (lowest + float64(s.Float64()*(highest-lowest))))
}

func (s *Sampler) drawSign() float64 { return float64(2*s.IntN(2) - 1) }

func pick[T any](s *Sampler, options ...T) T { return options[s.IntN(len(options))] }

// DrawSizes returns a size for each set, of at most largest where the set allows that.
func (s *Sampler) DrawSizes(largest int) []int {
	sizes := make([]int, len(s.Scope.Sets))
	for i, set := range s.Scope.Sets {
		size := pick(s, 1, 2, 2, 2, 2, 3, 3, 3, SmallSize)
		if largest > SmallSize && !s.OneIn(3) {
			size = max(1+s.IntN(largest), 1+s.IntN(largest))
		}
		sizes[i] = ClampSize(set, min(size, largest))
	}
	return sizes
}

// ClampSize returns the nearest size that the set allows.
func ClampSize(set *expr.Set, size int) int {
	if set.Max != 0 {
		size = min(size, set.Max)
	}
	return max(size, set.Min, 1)
}

// Generate returns a candidate of the given sizes. Its numbers share a scale, or have one for each variable.
func (s *Sampler) Generate(sizes []int) *Candidate {
	c := &Candidate{Sizes: slices.Clone(sizes), Values: make([][]float64, len(s.Scope.Variables))}
	decades, isDense := pick(s, 0.0, 0, 0, 1, 3, 8), s.OneIn(3)
	for _, v := range s.Scope.Variables {
		c.Values[v.Index] = make([]float64, v.Shape.Length(sizes))
		s.Redraw(c, v, s.PowerOfTen(-decades, decades), isDense)
		if twins := s.twins[v.Index]; len(twins) > 0 && twins[0].Index < v.Index && s.OneIn(4) {
			interpolate(c.Values[v.Index], c.Values[twins[0].Index], s.PowerOfTen(-4, 0))
			c.Repair(v)
		}
	}
	return c
}

// interpolate multiplies the distance of values from origin by factor.
func interpolate(values, origin []float64, factor float64) {
	for i := range values {
		values[i] = origin[i] + float64(factor*(values[i]-origin[i]))
	}
}

// Redraw gives v new entries. Those of an unbounded kind are at most scale. If isDense, a distribution has no zeros.
func (s *Sampler) Redraw(c *Candidate, v *expr.Variable, scale float64, isDense bool) {
	values := c.Values[v.Index]
	if v.Kind.Family == expr.Metric && s.OneIn(2) {
		s.drawLineMetric(c, v, scale)
		return
	}
	s.drawPattern(c, v)
	lower, upper := Bounds(v, c.Sizes)
	isSigned, floor, skew := !s.OneIn(3), s.PowerOfTen(-5, 0), s.IntN(4)
	for i, unit := range values {
		switch family := v.Kind.Family; {
		case family == expr.Discount && skew >= 2:
			values[i] = 1 - s.PowerOfTen(-float64(skew*skew/2), 0)
		case family == expr.Discount:
			values[i] = pick(s, 0.5, 0.9, s.Float64(), s.Float64(), s.PowerOfTen(-3, 0))
		case family == expr.Integer && skew >= 1: // log-uniform from the value nearest to 0
			start := max(lower, min(0, upper))
			end := pick(s, lower, upper)
			if end == start {
				end = lower + upper - start
			}
			values[i] = start + math.Copysign(floats.Exp(s.Float64()*floats.Log(math.Abs(end-start)+2))-1.5, end-start)
		case family == expr.Real && isSigned:
			values[i] = float64(scale * (float64(2*unit) - 1))
		case family == expr.Positive || family == expr.Metric || family == expr.Distribution && isDense:
			values[i] = scale * max(unit, floor)
		case IsUnbounded(v):
			values[i] = scale * unit
		case !HasRows(v):
			values[i] = lower + float64(unit*(upper-lower))
		case family == expr.Counts && v.Kind.Total == nil:
			values[i] = unit * v.Kind.Max.Float() / float64(len(values))
		}
	}
	if length := RowLength(v, c.Sizes); HasRows(v) {
		for row := range slices.Chunk(values, length) {
			if floats.Sum(row) == 0 {
				row[s.IntN(length)] = 1
			}
		}
	}
	c.Repair(v)
}

// drawLineMetric makes v the distance between points on a line. They may be the entries of
// another array over the same set, which then has the Lipschitz constant 1 everywhere.
func (s *Sampler) drawLineMetric(c *Candidate, v *expr.Variable, scale float64) {
	set, values := v.Shape[len(v.Shape)-1], c.Values[v.Index]
	n := set.Size(c.Sizes)
	position := s.drawProfile(n)
	for _, w := range s.Scope.Variables {
		if w != v && len(w.Shape) > 0 && w.Shape[0] == set && !HasRows(w) && c.Values[w.Index] != nil && !s.OneIn(3) {
			entries := c.Values[w.Index]
			position, scale = func(x int) float64 { return entries[x*len(entries)/n] }, 1
		}
	}
	for i := range values {
		values[i] = scale * math.Abs(position(i/n%n)-position(i%n))
	}
	c.Repair(v)
}

// drawPattern fills v with numbers in [0, 1]. Large arrays are more often structured, since a search cannot find their entries one by one.
func (s *Sampler) drawPattern(c *Candidate, v *expr.Variable) {
	values, mode := c.Values[v.Index], s.IntN(unitModeCount)
	last := len(v.Shape) - 1
	if last < 0 || s.IntN(v.Shape[0].Size(c.Sizes)+4) < 4 {
		for i := range values {
			values[i] = s.drawUnit(mode, RowLength(v, c.Sizes))
		}
		return
	}
	if first := slices.Index(v.Shape, v.Shape[last]); first < last && !s.OneIn(4) {
		s.drawBand(values, findAxis(v, first, c.Sizes), findAxis(v, last, c.Sizes))
		return
	}
	// A profile along one axis, which may differ between the indices of the others.
	along := findAxis(v, pick(s, 0, last, s.IntN(last+1)), c.Sizes)
	profile, isShared := s.drawProfile(along.size), s.OneIn(2)
	for i := range values {
		if along.index(i) != 0 {
			continue
		}
		if !isShared {
			profile = s.drawProfile(along.size)
		}
		for index := range along.size {
			values[along.withIndex(i, index)] = profile(index)
		}
	}
}

const unitModeCount = 6

// drawUnit returns a number in [0, 1] from one of several distributions.
func (s *Sampler) drawUnit(mode, rowLength int) float64 {
	switch {
	case mode == 0:
		return float64(s.IntN(2))
	case mode == 1:
		return float64(s.IntN(5)) / 4
	case mode == 2:
		return s.PowerOfTen(-6, 0)
	case mode == 3 && !s.OneIn(rowLength+1), mode == 4 && s.OneIn(3):
		return 0
	}
	return s.Float64()
}

// drawProfile returns a constant, a spike, a step, a ramp, a geometric sequence or an alternation.
func (s *Sampler) drawProfile(size int) func(index int) float64 {
	low, high := pick(s, 0, 0, 0.5, s.Float64(), s.PowerOfTen(-3, 0)/float64(size)), pick(s, 1, 1, s.Float64())
	form, position, isReversed, rate := s.IntN(7), pick(s, 0, 0, size/2, s.IntN(size)), s.OneIn(2), s.PowerOfTen(-1.5, 0.3)
	if s.OneIn(4) {
		low, high = high, low
	}
	return func(index int) float64 {
		if isReversed {
			index = size - 1 - index
		}
		switch {
		case form == 0, form <= 2 && index == position, form == 3 && index >= size/2, form == 4 && index%2 == 0:
			return high
		case form == 5:
			return float64(index+1) / float64(size)
		case form == 6:
			return floats.Exp(-rate * float64(index))
		}
		return low
	}
}

// drawBand fills a kernel whose rows move by −1, 0 or 1, or reset to an end: chains, cycles
// and birth–death processes. The weights depend on the axes between from and to, such as an action.
func (s *Sampler) drawBand(values []float64, from, to axis) {
	const moveCount = 5
	mode, isCycle, absorbs := s.IntN(unitModeCount), s.OneIn(3), s.OneIn(3)
	weights := make([][moveCount]float64, from.stride/to.size)
	for i := range weights {
		for move := range weights[i] {
			if !s.OneIn(2) && (move < 3 || s.OneIn(3)) {
				weights[i][move] = s.drawUnit(mode, 1)
			}
		}
		weights[i][pick(s, 0, 1, 2, 2)] = 1
	}
	clear(values)
	for start := 0; start < len(values); start += to.size {
		x, n := from.index(start), to.size
		for move, y := range [moveCount]int{x - 1, x, x + 1, 0, n - 1} {
			if isCycle {
				y = (y + n) % n
			} else if absorbs && x == n-1 {
				y = x
			}
			values[start+max(0, min(y, n-1))] += weights[start%from.stride/n][move] / moveCount
		}
	}
	if !s.OneIn(4) { // a bounded kind reaches its upper bound
		scaleBy(values, 1/slices.Max(values))
	}
}

func scaleBy(values []float64, factor float64) {
	for i := range values {
		values[i] *= factor
	}
}
