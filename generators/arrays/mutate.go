package arrays

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Mutate changes one of the free variables, and sometimes others with it. A
// continuous step is log-uniform over the given number of decades below its scale.
// The candidate stays of its kinds.
func (s *Sampler) Mutate(c *Candidate, free []*expr.Variable, decades float64) {
	step := 2 * s.PowerOfTen(-decades, 0)
	v := s.pickVariable(c, free)
	switch choice := s.IntN(32); {
	case choice == 0:
		s.ScaleSmallQuantities(c, free, floats.Exp(2*s.drawSign()*step))
	case choice == 1:
		s.Redraw(c, v, s.findScale(c, v), s.OneIn(3))
	case choice < 5:
		s.mutateVariable(c, v, step)
		s.mutateVariable(c, s.pickVariable(c, free), step)
	case choice < 8 && v.Kind.Family == expr.Metric: // the points of the metric may be another array's entries
		s.mutateVariable(c, s.pickVariable(c, free), step)
		s.drawLineMetric(c, v, s.findScale(c, v))
	case choice < 8 && len(s.twins[v.Index]) > 0:
		s.mutateWithTwin(c, v, pick(s, s.twins[v.Index]...), free, step)
	case choice < 12 && !HasRows(v) && !IsDiscrete(v):
		s.shiftTogether(c, v, free, step*s.findScale(c, v))
	default:
		s.mutateVariable(c, v, step)
	}
	for _, counts := range s.Scope.Variables {
		if counts.Kind.Total != nil {
			c.Repair(counts)
		}
	}
}

// pickVariable favours large arrays, with weights that grow more slowly than their lengths.
func (s *Sampler) pickVariable(c *Candidate, free []*expr.Variable) *expr.Variable {
	a, b := pick(s, free...), pick(s, free...)
	if len(c.Values[a.Index]) < len(c.Values[b.Index]) && s.OneIn(2) {
		return b
	}
	return a
}

// pickEntry returns the position of an entry of v, which is mostly one of an element in focus.
func (s *Sampler) pickEntry(c *Candidate, v *expr.Variable) int {
	i := s.IntN(len(c.Values[v.Index]))
	if position := slices.Index(v.Shape, s.Focus.set); position >= 0 && !s.OneIn(4) {
		return findAxis(v, position, c.Sizes).withIndex(i, s.Focus.first+s.IntN(2))
	}
	return i
}

// findScale returns a length against which a step of v is large or small.
func (s *Sampler) findScale(c *Candidate, v *expr.Variable) float64 {
	values := c.Values[v.Index]
	if lower, upper := Bounds(v, c.Sizes); !IsUnbounded(v) && !HasRows(v) && !s.OneIn(4) {
		return upper - lower
	}
	other := c.Values[pick(s, s.Scope.Variables...).Index]
	for _, scale := range [...]float64{pick(s, slices.Max(values)-slices.Min(values), maxMagnitude(values), maxMagnitude(values), maxMagnitude(other)), maxMagnitude(values)} {
		if scale > 0 {
			return scale
		}
	}
	return 1
}

func (s *Sampler) mutateVariable(c *Candidate, v *expr.Variable, step float64) {
	values := c.Values[v.Index]
	switch {
	case len(values) > 1 && s.OneIn(8):
		s.mutateSlice(c, v, step)
	case HasRows(v):
		s.mutateRow(c, v, step)
	default:
		i := s.pickEntry(c, v)
		s.assign(c, v, i, s.mutateEntry(c, v, values[i], step))
	}
	c.Repair(v)
}

// assign sets entry i, and sometimes every entry that equals it, which keeps a symmetric array symmetric.
func (s *Sampler) assign(c *Candidate, v *expr.Variable, i int, x float64) {
	values := c.Values[v.Index]
	if previous := values[i]; s.IntN(len(values)+24) >= 20 {
		for j := range values {
			if values[j] == previous {
				values[j] = x
			}
		}
	}
	values[i] = x
	if v.Kind.Family == expr.Metric {
		from, to := findAxis(v, len(v.Shape)-2, c.Sizes), findAxis(v, len(v.Shape)-1, c.Sizes)
		values[to.withIndex(from.withIndex(i, to.index(i)), from.index(i))] = x
	}
}

func (s *Sampler) mutateEntry(c *Candidate, v *expr.Variable, x, step float64) float64 {
	lower, upper := Bounds(v, c.Sizes)
	if IsUnbounded(v) {
		lower, upper = 0, 0
	} else if v.Kind.Family == expr.Discount {
		upper = 1
	}
	values, factor := c.Values[v.Index], floats.Exp(2*s.drawSign()*step)
	switch choice := s.IntN(16); {
	case IsDiscrete(v) && choice < 6:
		return x + s.drawSign()
	case IsDiscrete(v) && choice < 12:
		return x + float64(s.drawSign()*math.Ceil(s.Float64()*pick(s, math.Abs(x), math.Abs(x), upper-lower)))
	case choice < 5:
		return x + float64(s.drawSign()*step*s.findScale(c, v))
	case choice < 10 && x != lower && x != upper: // the distance from a bound changes by a factor
		anchor := pick(s, lower, upper, max(lower, min(0, upper)))
		return anchor + float64(factor*(x-anchor))
	case choice < 11: // so does the distance from another entry, or a near-tie is made
		other := pick(s, values...)
		return other + float64(pick(s, factor, factor, s.drawSign()*step*step/4)*(x-other))
	case choice < 13:
		return pick(s, 1.0, 1, -1) * pick(s, pick(s, values, values, values, s.constants, c.Values[pick(s, s.Scope.Variables...).Index])...)
	case choice < 15:
		bound := pick(s, lower, upper)
		if v.Kind.Family == expr.Discount && bound == 1 || v.Kind.Family == expr.Positive {
			return bound + float64((x-bound)*s.PowerOfTen(-2, 2))
		}
		return pick(s, bound, bound, 0, slices.Max(values), slices.Min(values))
	}
	return pick(s, -x, x*s.PowerOfTen(-4, 4), s.drawSign()*s.findScale(c, v), lower+float64(s.Float64()*(upper-lower)))
}

// shiftTogether adds ±distance to a few entries, which keeps the ties between them or their sum.
func (s *Sampler) shiftTogether(c *Candidate, first *expr.Variable, free []*expr.Variable, distance float64) {
	for i, count := 0, 2+s.IntN(3); i < count; i++ {
		v := pick(s, first, first, pick(s, free...))
		if HasRows(v) || IsDiscrete(v) {
			continue
		}
		c.Values[v.Index][s.IntN(len(c.Values[v.Index]))] += float64(s.drawSign() * distance)
		c.Repair(v)
	}
}

func (s *Sampler) mutateRow(c *Candidate, v *expr.Variable, step float64) {
	values, length := c.Values[v.Index], RowLength(v, c.Sizes)
	drawRow := func() []float64 { return values[s.IntN(len(values)/length)*length:][:length] }
	start := s.pickEntry(c, v) / length * length
	row, from, to := values[start:start+length], s.IntN(length), s.IntN(length)
	if row[from] == 0 {
		from = floats.ArgMax(row)
	}
	if from == to {
		to = (to + 1) % length
	}
	amount := min(row[from], step*pick(s, row[from], row[from], floats.Sum(row), row[to]))
	switch choice := s.IntN(16); {
	case choice < 2 || v.Kind.Family == expr.OneHot:
		amount = row[from]
	case v.Kind.Family == expr.Counts && choice < 12:
		amount = min(row[from], math.Ceil(s.Float64()*pick(s, 1, row[from])))
	case choice < 8:
	case choice < 12:
		s.assign(c, v, start+from, row[from]*floats.Exp(2*s.drawSign()*step))
		return
	case choice == 12:
		row[from], row[to] = row[to], row[from]
		return
	case choice == 13:
		interpolate(row, drawRow(), pick(s, 0, 1-float64(step/2)))
		return
	case choice == 14:
		setOneHot(row, to)
		return
	default:
		amount = pick(s, (row[from]-row[to])/2, row[from]*s.PowerOfTen(-9, 0), row[from]*(1-s.PowerOfTen(-9, 0)))
	}
	row[from], row[to] = row[from]-amount, row[to]+amount
}

// mutateSlice changes all of v, or its entries with one index along one axis.
func (s *Sampler) mutateSlice(c *Candidate, v *expr.Variable, step float64) {
	values, along := c.Values[v.Index], findAxis(v, s.IntN(len(v.Shape)), c.Sizes)
	index, other, choice := s.IntN(along.size), s.IntN(along.size), s.IntN(8)
	isWhole := choice >= 3 && s.OneIn(2)
	factor, shift := floats.Exp(s.drawSign()*step), float64(s.drawSign()*step*s.findScale(c, v))
	mean, constant := floats.Sum(values)/float64(len(values)), pick(s, 0, pick(s, values...))
	// A kernel moves mass to one next state, or by one offset, from every state.
	first, last := findAxis(v, 0, c.Sizes), findAxis(v, len(v.Shape)-1, c.Sizes)
	target, offset, isRelative := s.IntN(last.size), s.IntN(3)-1, s.OneIn(2)
	for i, x := range values {
		if !isWhole && along.index(i) != index {
			continue
		}
		switch j := along.withIndex(i, other); {
		case choice == 0:
			values[i], values[j] = values[j], x
		case choice <= 2:
			values[i] = values[j]
		case choice == 3:
			values[i] = constant
		case choice == 4:
			values[i] = mean + float64(factor*(x-mean))
		case HasRows(v):
			if isRelative {
				target = max(0, min(first.index(i)+offset, last.size-1))
			}
			if last.index(i) == target {
				values[i] = max(0, x+math.Copysign(step, shift))
			}
		case choice == 5:
			values[i] = x * factor
		default:
			values[i] = x + shift
		}
	}
}

// mutateWithTwin scales the distance from v to its twin, or makes one change to both.
func (s *Sampler) mutateWithTwin(c *Candidate, v, twin *expr.Variable, free []*expr.Variable, step float64) {
	values, twinValues := c.Values[v.Index], c.Values[twin.Index]
	if s.OneIn(2) || !slices.Contains(free, twin) {
		start, end := 0, len(values)
		if length := RowLength(v, c.Sizes); s.OneIn(2) {
			start = s.IntN(len(values)/length) * length
			end = start + length
		}
		interpolate(values[start:end], twinValues[start:end], pick(s, 0, s.PowerOfTen(-2, 1), floats.Exp(s.drawSign()*step)))
		c.Repair(v)
		return
	}
	s.buffer = append(s.buffer[:0], values...)
	s.mutateVariable(c, v, step)
	for i := range values {
		twinValues[i] += values[i] - s.buffer[i]
	}
	c.Repair(twin)
}

// ScaleSmallQuantities multiplies by one factor whatever is small: 1 − γ, rare transitions, and
// small entries or differences. Many worst cases are limits in which these tend to 0 together.
func (s *Sampler) ScaleSmallQuantities(c *Candidate, free []*expr.Variable, factor float64) {
	threshold, keepsScale := pick(s, 0.5, 0.2, 0.02), s.OneIn(2)
	for _, v := range free {
		values := c.Values[v.Index]
		lower, upper := Bounds(v, c.Sizes)
		switch {
		case IsDiscrete(v) && (v.Kind.Family != expr.Integer || keepsScale), s.OneIn(8):
			continue
		case IsDiscrete(v): // a number of steps grows as 1 − γ falls
			scaleBy(values, 1/factor)
			c.Repair(v)
			continue
		case HasRows(v) || v.Kind.Family == expr.Discount:
			upper = 1
		case IsUnbounded(v) && keepsScale:
			continue
		case IsUnbounded(v) && len(values) == 1:
			lower, upper = 0, values[0]/threshold*2
		case IsUnbounded(v):
			lower, upper = min(0, slices.Min(values)), slices.Max(values)
		}
		for i, x := range values {
			for _, anchor := range [...]float64{lower, upper, 0} {
				if math.Abs(x-anchor) < threshold*(upper-lower) && (anchor == 0 || !HasRows(v)) {
					values[i] = anchor + float64(factor*(x-anchor))
					break
				}
			}
		}
		c.Repair(v)
	}
}

// Extrapolate goes on from c in the direction in which it has moved since earlier, which has
// the same sizes. That follows a ridge along which several entries must change together.
func (s *Sampler) Extrapolate(c, earlier *Candidate, free []*expr.Variable) {
	factor, isGeometric := s.PowerOfTen(-1, 0.6), s.OneIn(2)
	for _, v := range free {
		anchor := 0.0
		if v.Kind.Family == expr.Discount {
			anchor = 1
		}
		for i, x := range c.Values[v.Index] {
			previous := earlier.Values[v.Index][i]
			if ratio := (x - anchor) / (previous - anchor); isGeometric && x != previous && ratio > 0 && ratio < math.MaxFloat64 {
				c.Values[v.Index][i] = anchor + float64((x-anchor)*floats.Exp(factor*floats.Log(ratio)))
			} else {
				c.Values[v.Index][i] = x + float64(factor*(x-previous))
			}
		}
		c.Repair(v)
	}
}
