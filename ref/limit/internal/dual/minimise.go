package dual

import (
	"container/heap"
	"context"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
)

// objective is a function of inputs, of which some may form distributions.
type objective interface {
	// estimate returns about the value at a point. It proves nothing.
	estimate(point []float64) float64
	// relax bounds the function on a box. The result is valid until the next call of either method.
	relax(box []exact.Bounds) relaxation
}

// relaxation says that on a box the objective is at least lower + Σ |reducedCosts[i]|·distanceᵢ, where the
// distance is that of input i from its lower end if reducedCosts[i] > 0, and else from its upper end.
type relaxation struct {
	lower        float64 // −∞ or NaN if there is no bound
	reducedCosts []float64
	// sensitivities estimate the loss for each unit of an input's width. They only choose where to split.
	sensitivities []float64
	work          int
}

// span is the indices first … end − 1 of the inputs that form a distribution.
type span struct{ first, end int }

// Search says when a branch and bound stops. Nothing in it affects whether the bound is true.
type Search struct {
	Hint      []float64 // a point with a low value, or nil
	Tolerance float64   // the accepted distance between the bound and the least value found
	MaxWork   int       // in units of roughly a nanosecond
	// MaxDrop, if positive, ends the search soon after a point whose value is this far below that of the hint.
	MaxDrop float64
}

// Minimum is the result of a search.
type Minimum struct {
	Lower      float64   // a proven lower bound on the objective; it may be −∞
	Point      []float64 // the point with the least value found, or nil
	HasDropped bool      // the value there is below that of the hint by MaxDrop
	Work       int
}

// region is a box that may hold values below the cutoff.
type region struct {
	box   []exact.Bounds
	lower float64
	split int // the input to bisect, or −1
}

// regionQueue is a heap with the least lower bound first.
type regionQueue []region

func (q regionQueue) Len() int           { return len(q) }
func (q regionQueue) Less(i, j int) bool { return q[i].lower < q[j].lower }
func (q regionQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *regionQueue) Push(r any)        { *q = append(*q, r.(region)) }

func (q *regionQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// minimiser keeps this invariant: each point of the first box at which the objective
// is below the cutoff lies in a region of the queue. The cutoff never rises.
type minimiser struct {
	objective
	Minimum
	distributions     []span
	tolerance, cutoff float64
	queue             regionQueue
}

// minimise bounds the objective from below, on the points of the box whose distributions sum to 1.
func minimise(ctx context.Context, f objective, box []exact.Bounds, distributions []span, search Search) Minimum {
	const maxQueuedInputs = 1 << 23 // bounds the memory
	m := &minimiser{objective: f, distributions: distributions, tolerance: search.Tolerance, cutoff: form.Huge}
	stopBelow := math.Inf(-1)
	if search.Hint != nil {
		m.tryPoint(search.Hint)
	}
	if search.MaxDrop > 0 {
		stopBelow = m.cutoff - search.MaxDrop
	}
	m.process(slices.Clone(box), math.Inf(-1))
	for len(m.queue) > 0 && m.queue[0].lower < m.cutoff && m.queue[0].split >= 0 {
		if m.cutoff < stopBelow { // as much work again often finds a much lower point
			search.MaxWork = min(search.MaxWork, 2*m.Work)
		}
		if m.Work >= search.MaxWork || len(m.queue)*len(box) > maxQueuedInputs || ctx.Err() != nil {
			break
		}
		r := heap.Pop(&m.queue).(region)
		upperHalf := slices.Clone(r.box)
		middle, _ := form.ToMiddle(r.box[r.split])
		r.box[r.split].Hi, upperHalf[r.split].Lo = middle, middle
		m.process(r.box, r.lower)
		m.process(upperHalf, r.lower)
	}
	m.Lower, m.HasDropped = m.cutoff, m.cutoff < stopBelow
	if len(m.queue) > 0 {
		m.Lower = min(m.cutoff, m.queue[0].lower)
	}
	return m.Minimum
}

// tryPoint lowers the cutoff if the objective is low at the point, which it keeps.
func (m *minimiser) tryPoint(point []float64) {
	if cutoff := m.estimate(point) - m.tolerance; cutoff < m.cutoff && cutoff > -form.Huge {
		m.cutoff, m.Point = cutoff, point
	}
}

// process bounds a box on which the objective is at least lower, and shrinks it for as long
// as that pays. It queues the box unless it is excluded.
func (m *minimiser) process(box []exact.Bounds, lower float64) {
	const maxPasses, minShrinkage = 8, 0.3
	var r relaxation
	for pass, shrinkage := 0, 1.0; ; pass++ {
		isFeasible := tightenDistributions(box, m.distributions)
		if !isFeasible {
			return
		} else if pass == maxPasses || !(shrinkage >= minShrinkage) {
			break
		}
		r = m.relax(box)
		m.Work += r.work
		if r.lower >= m.cutoff {
			return
		} else if r.lower > lower {
			lower = r.lower
		}
		shrinkage = shrink(box, r, m.cutoff)
	}
	heap.Push(&m.queue, region{box, lower, chooseSplit(box, r)})
	m.tryPoint(m.choosePoint(box, r))
}

// tightenDistributions narrows each input to 1 minus the others of its distribution,
// and reports whether the box may still hold a point.
func tightenDistributions(box []exact.Bounds, distributions []span) bool {
	for _, d := range distributions {
		entries, sum := box[d.first:d.end], exact.Bounds{}
		for _, r := range entries {
			sum.Lo, sum.Hi = sum.Lo+r.Lo, sum.Hi+r.Hi
		}
		slack := float64(float64(len(entries)+3) * form.Eps * (1 + sum.Hi))
		if sum.Lo > 1+slack || sum.Hi < 1-slack {
			return false
		}
		for i, r := range entries {
			entries[i].Hi = min(r.Hi, r.Lo+max(0, 1-sum.Lo)+slack)
			entries[i].Lo = max(r.Lo, r.Hi-max(0, sum.Hi-1)-slack)
		}
	}
	return true
}

// shrink cuts off the points at which the relaxation reaches the cutoff. It returns the fraction of the estimated loss that it removed.
func shrink(box []exact.Bounds, r relaxation, cutoff float64) float64 {
	var before, after float64
	for i, input := range box {
		reach := form.Point(float64((cutoff-r.lower)/math.Abs(r.reducedCosts[i])*form.Up) + form.Tiny)
		if reach.Hi < input.Width() && r.reducedCosts[i] > 0 {
			box[i].Hi = min(input.Hi, form.Point(input.Lo).Add(reach).Hi)
		} else if reach.Hi < input.Width() {
			box[i].Lo = max(input.Lo, form.Point(input.Hi).Sub(reach).Lo)
		}
		before, after = before+float64(r.sensitivities[i]*input.Width()), after+float64(r.sensitivities[i]*box[i].Width())
	}
	return 1 - after/before
}

// chooseSplit returns the input that causes most of the loss, or −1 if none can be bisected.
func chooseSplit(box []exact.Bounds, r relaxation) int {
	const minRelativeWidth, minWidth = 0x1p-44, 0x1p-200
	split, largest := -1, 0.0
	for i, input := range box {
		loss := (r.sensitivities[i] + form.Tiny) * input.Width()
		if !(r.sensitivities[i] < form.Huge) { // no bound: split the widest input
			loss = form.Huge * input.Width()
		}
		if input.Width() > float64(minRelativeWidth*max(-input.Lo, input.Hi))+minWidth && !(loss <= largest) {
			split, largest = i, loss
		}
	}
	return split
}

// choosePoint returns a point of the box: the best end of each input with a clear slope, and near the middle of the others.
func (m *minimiser) choosePoint(box []exact.Bounds, r relaxation) []float64 {
	point := make([]float64, len(box))
	isFree := func(i int) bool { return math.Abs(r.reducedCosts[i]) <= r.sensitivities[i] }
	for i, input := range box {
		point[i], _ = form.ToMiddle(input)
		if !isFree(i) && r.reducedCosts[i] > 0 {
			point[i] = input.Lo
		} else if !isFree(i) {
			point[i] = input.Hi
		}
	}
	for _, d := range m.distributions {
		excess := floats.Sum(point[d.first:d.end]) - 1
		for _, movesAll := range [...]bool{false, true} {
			for i := d.first; i < d.end; i++ {
				if movesAll || isFree(i) {
					moved := min(max(point[i]-excess, box[i].Lo), box[i].Hi)
					point[i], excess = moved, excess+moved-point[i]
				}
			}
		}
	}
	return point
}

func toBox(point []float64) []exact.Bounds {
	box := make([]exact.Bounds, len(point))
	for i, value := range point {
		box[i] = form.Point(value)
	}
	return box
}
