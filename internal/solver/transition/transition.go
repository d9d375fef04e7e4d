// Package transition proposes, in floats, the cheapest rule that takes a population
// into a simplex. It proves nothing.
package transition

import "math"

// Problem is to choose a law λ on the sources and a rule γ for each, to minimise
// Σ λ(j)γⱼ(u|x)·Cost[j,x,u], subject to Σ λ(j)γⱼ(u|x)·Weights[j,x,u][v] ≥ 0 for
// each vertex v of the target. It is the solver's working space too.
type Problem struct {
	sources, states, actions int

	Cost      []float64 // by option: (j·states + x)·actions + u
	Weights   []float64 // by option·states + v
	Tolerance []float64 // by v: a weight this far below 0 counts as 0

	// Solve sets these.
	Value   float64   // a lower bound; the optimum if Solve returned true
	Rule    []float64 // by option: λ(j)γⱼ(u|x)
	Arrival []float64 // by v: the sum of the weights
	Duals   []float64 // by v

	// Row r says: variable basic[r] = rhs[r] + Σ tableau[r][c]·variable free[c].
	// The variables are Arrival, then Rule, then λ.
	tableau, rhs, reduced []float64
	basic, free           []int
	totals                []float64 // by source: its cheapest rule's weights, then its cost
}

// New returns a problem of the given sizes.
func New(sources, states, actions int) *Problem {
	groups := sources * states
	rows, columns := states+groups+1, groups*(actions-1)+sources-1
	floats := func(n int) []float64 { return make([]float64, n) }
	return &Problem{
		sources: sources, states: states, actions: actions,
		Cost: floats(groups * actions), Weights: floats(groups * actions * states), Tolerance: floats(states),
		Rule: floats(groups * actions), Arrival: floats(states), Duals: floats(states),
		tableau: floats(rows * columns), rhs: floats(rows), reduced: floats(columns),
		basic: make([]int, rows), free: make([]int, columns), totals: floats(sources * (states + 1)),
	}
}

// start takes the first cheapest action in each state, and the cheapest source.
func (p *Problem) start() {
	n, columns, column := p.states, len(p.free), 0
	clear(p.tableau[n*columns:])
	clear(p.totals)
	total := func(j int) []float64 { return p.totals[j*(n+1) : (j+1)*(n+1)] }
	for group := range p.sources * n {
		first, sums := group*p.actions, total(group/n)
		best := first
		for i := first + 1; i < first+p.actions; i++ {
			if p.Cost[i] < p.Cost[best] {
				best = i
			}
		}
		p.basic[n+group], sums[n] = n+best, sums[n]+p.Cost[best]
		base := p.Weights[best*n : best*n+n]
		for v, weight := range base {
			sums[v] += weight
		}
		for i := first; i < first+p.actions; i++ {
			if i != best {
				for v, weight := range p.Weights[i*n : i*n+n] {
					p.tableau[v*columns+column] = weight - base[v]
				}
				p.tableau[(n+group)*columns+column], p.reduced[column], p.free[column] = -1, p.Cost[i]-p.Cost[best], n+i
				column++
			}
		}
	}
	best, last := 0, len(p.rhs)-1
	for j := range p.sources {
		if total(j)[n] < total(best)[n] {
			best = j
		}
	}
	clear(p.rhs)
	p.Value, p.basic[last], p.rhs[last] = total(best)[n], n+len(p.Rule)+best, 1
	for x := range n {
		p.basic[x], p.rhs[x], p.rhs[n+best*n+x] = x, total(best)[x], 1
	}
	for j := range p.sources {
		if j != best {
			for x := range n {
				p.tableau[x*columns+column] = total(j)[x] - total(best)[x]
				p.tableau[(n+j*n+x)*columns+column], p.tableau[(n+best*n+x)*columns+column] = 1, -1
			}
			p.tableau[last*columns+column], p.reduced[column], p.free[column] = -1, total(j)[n]-p.Value, n+len(p.Rule)+j
			column++
		}
	}
}

// Solve runs the dual simplex method, and reports whether it reached the optimum.
// It stops as soon as the duals show that the value is at least cutoff.
func (p *Problem) Solve(cutoff float64) bool {
	p.start()
	clear(p.Duals)
	optimal, columns := false, len(p.free)
	for range 4 * len(p.rhs) {
		r, tolerance := p.worstRow()
		optimal = r < 0
		if optimal || p.Value >= cutoff {
			break
		}
		row, entering, step := p.tableau[r*columns:(r+1)*columns], -1, (cutoff-p.Value)/-p.rhs[r]
		for c, rise := range row {
			if rise > tolerance && p.reduced[c] < float64(step*rise) {
				entering, step = c, max(0, p.reduced[c]/rise)
			}
		}
		if math.IsInf(step, 0) {
			break
		}
		p.Value -= float64(step * p.rhs[r])
		for c, rise := range row {
			p.reduced[c] -= float64(step * rise)
		}
		if entering < 0 {
			if p.basic[r] < p.states {
				p.Duals[p.basic[r]] = step
			}
			break
		}
		p.reduced[entering] = step
		p.pivot(r, entering)
	}
	p.read()
	return optimal
}

func (p *Problem) worstRow() (worst int, itsTolerance float64) {
	worst, excess := -1, 1.0
	for r, value := range p.rhs {
		tolerance := 1e-13
		if p.basic[r] < p.states {
			tolerance = p.Tolerance[p.basic[r]]
		}
		if -value > float64(excess*tolerance) {
			worst, excess, itsTolerance = r, -value/tolerance, tolerance
		}
	}
	return worst, itsTolerance
}

func (p *Problem) pivot(r, entering int) {
	columns := len(p.free)
	row := p.tableau[r*columns : (r+1)*columns]
	inverse := 1 / row[entering]
	for c := range row {
		row[c] *= -inverse
	}
	row[entering], p.rhs[r] = inverse, -p.rhs[r]*inverse
	for i := range p.rhs {
		other := p.tableau[i*columns : (i+1)*columns]
		if factor := other[entering]; i != r && factor != 0 {
			other[entering] = 0
			for c, entry := range row {
				other[c] += float64(factor * entry)
			}
			p.rhs[i] += float64(factor * p.rhs[r])
		}
	}
	p.basic[r], p.free[entering] = p.free[entering], p.basic[r]
}

func (p *Problem) read() {
	clear(p.Rule)
	clear(p.Arrival)
	for r, variable := range p.basic {
		if variable < p.states {
			p.Arrival[variable] = p.rhs[r]
		} else if variable < p.states+len(p.Rule) {
			p.Rule[variable-p.states] = p.rhs[r]
		}
	}
	for c, variable := range p.free {
		if variable < p.states {
			p.Duals[variable] = p.reduced[c]
		}
	}
}
