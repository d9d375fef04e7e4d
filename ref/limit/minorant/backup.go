package minorant

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
)

// Lagrangian is a table of prices p, which vary affinely over a Source, with an affine
// lower bound on k(μ,γ) + p·F(μ,γ) that holds for every rule γ.
type Lagrangian struct {
	Prices, Least []float64
	size          float64 // the largest |p|
}

// Step proposes a table of prices for the moves that end in one cell. Any prices give a true bound.
type Step struct {
	TargetID int
	Prices   []float64
}

// Checker has the buffers of one goroutine. Several may work at once while nothing changes W.
type Checker struct {
	minorant                          *Minorant
	forms                             *form.Evaluator
	least, option, sizes, leastBuffer []float64
	marks                             []int // by cell: mark if the current cover has it
	mark                              int
}

// NewChecker returns a checker.
func (w *Minorant) NewChecker() *Checker {
	n := w.table.States
	return &Checker{minorant: w, forms: w.table.NewEvaluator(), least: make([]float64, n*n), option: make([]float64, n), sizes: make([]float64, n), leastBuffer: make([]float64, n)}
}

// belowProduct puts an affine function below a(λ)·b(λ), for two tables. It uses
// a·b = Σλⱼ·aⱼ·bⱼ − Σλᵢλⱼ(aᵢ − aⱼ)·(bᵢ − bⱼ) over i < j, and λᵢλⱼ ≤ (λᵢ + λⱼ)/4.
// Each result sums at most n terms of n products, so it errs by less than
// boundRounding(n) times a bound on |aᵢ·bⱼ|.
func belowProduct(below, a, b []float64, n int) {
	for j := range below {
		aj, bj := a[j*n:j*n+n], b[j*n:j*n+n]
		below[j] = floats.Dot(aj, bj)
		for i := range j {
			bend, ai, bi := 0.0, a[i*n:i*n+n], b[i*n:i*n+n]
			for y := range aj {
				bend += float64((ai[y] - aj[y]) * (bi[y] - bj[y]))
			}
			if bend > 0 {
				below[i], below[j] = below[i]-float64(bend/4), below[j]-float64(bend/4)
			}
		}
	}
}

func boundRounding(n int) float64 { return float64(2 * form.Eps * float64((n+2)*(n+2))) }

// BoundLagrangian bounds k + p·F ≥ Σₓ μ(x)·minᵤ (c + p·T). It keeps the prices, and puts Least into the buffer.
func (c *Checker) BoundLagrangian(s *Source, prices, buffer []float64) Lagrangian {
	n, k, actions := c.minorant.table.States, s.VertexCount(), c.minorant.table.Actions
	q := Lagrangian{Prices: prices, Least: buffer[:k], size: form.Magnitude(prices)}
	if !(q.size < Huge && s.costSize < Huge && s.kernelSize < Huge) {
		for j := range q.Least {
			q.Least[j] = math.Inf(-1)
		}
		return Lagrangian{Prices: make([]float64, k*n), Least: q.Least}
	}
	clear(c.sizes)
	for j := range k {
		for y := range n {
			c.sizes[y] = max(c.sizes[y], math.Abs(prices[j*n+y]))
		}
	}
	least, option := c.least[:k*n], c.option[:k]
	for x := range n {
		for u := range actions {
			o := &s.entries[x*actions+u]
			belowProduct(option, prices, o.kernel, n)
			radius := o.costRadius + floats.Dot(c.sizes, o.kernelRadius)
			for j := range option {
				if value := o.cost[j] + option[j] - radius; u == 0 || value < least[j*n+x] {
					least[j*n+x] = value
				}
			}
		}
	}
	belowProduct(q.Least, s.laws, least, n)
	slack := float64(boundRounding(n)*(s.costSize+float64(q.size*s.kernelSize))) + float64((boundRounding(n)+s.blur)*form.Magnitude(least))
	for j := range q.Least {
		q.Least[j] -= float64(slack*form.Up) + form.Tiny
	}
	return q
}

// BoundTarget puts an affine function below k + βW(F), for all moves that end in the target, where W
// has the given values: βW − p·ν is affine in ν, so it is least at one of the target's vertices.
func (c *Checker) BoundTarget(below []float64, q *Lagrangian, targetID int, values []float64) {
	n, target := c.minorant.table.States, c.minorant.cells[targetID]
	slack := float64(form.Eps*float64(n+4)*(form.Magnitude(values)+q.size)) + float64(target.blur*q.size)
	for j := range below {
		least, prices := math.Inf(1), q.Prices[j*n:j*n+n]
		for v, vertex := range target.Vertices {
			if value := float64(c.minorant.discount*values[v]) - floats.Dot(prices, vertex); value < least {
				least = value
			}
		}
		below[j] = q.Least[j] + least - slack
	}
}

// Bound returns an affine function below TW = min over γ of k + βW(F) on the
// source, or nil unless the steps' targets cover all laws that can follow.
func (c *Checker) Bound(s *Source, cover []Step) []float64 {
	k, cells, next := s.VertexCount(), c.minorant.cells, c.minorant.nextLayer(s.time)
	if next == nil {
		return c.BoundLagrangian(s, make([]float64, len(s.laws)), make([]float64, k)).Least
	}
	c.mark, c.marks = c.mark+1, append(c.marks, make([]int, len(cells)-len(c.marks))...)
	bound := slices.Repeat([]float64{Huge}, k)
	var lagrangian Lagrangian
	for i, step := range cover {
		if i == 0 || &step.Prices[0] != &lagrangian.Prices[0] {
			lagrangian = c.BoundLagrangian(s, step.Prices, c.leastBuffer)
		}
		c.marks[step.TargetID] = c.mark
		c.BoundTarget(c.option[:k], &lagrangian, step.TargetID, cells[step.TargetID].Values)
		for j := range bound {
			bound[j] = min(bound[j], c.option[j])
		}
	}
	if !c.isCovered(s, next.rootIDs) {
		return nil
	}
	return bound
}

func (c *Checker) isCovered(s *Source, ids []int) bool {
	for _, id := range ids {
		cell := c.minorant.cells[id]
		if c.marks[id] != c.mark && !s.Avoids(cell.Piece) && (cell.HalfIDs == nil || !c.isCovered(s, cell.HalfIDs)) {
			return false
		}
	}
	return true
}

// Backup is Bound on a leaf, which Commit will remember.
func (c *Checker) Backup(id int, cover []Step) []float64 {
	leaf := c.minorant.cells[id]
	leaf.backup = c.Bound(c.EncloseLeaf(id), cover)
	if next := c.minorant.nextLayer(leaf.Time); next != nil {
		leaf.version = next.version
	}
	return slices.Clone(leaf.backup)
}

// Lower returns a proven lower bound on V at a point.
func (c *Checker) Lower(at Point, cover []Step) float64 {
	floor := c.minorant.layers[min(at.time, len(c.minorant.layers)-1)].floor
	if bound := c.Bound(c.EnclosePoint(at), cover); bound != nil && c.minorant.isProven {
		return max(floor, bound[0])
	}
	return floor
}
