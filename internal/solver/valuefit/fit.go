// Package valuefit proposes quadratic functions W_t with W_t(μ) ≤ k + βW_{t+1}(F), and W_0 as
// high as it can be. That is a linear program in their coefficients, with a constraint for
// each μ and rule. It is solved on samples, to which a search adds those that it finds violated.
// It proves nothing, and gives the same bits on every machine.
package valuefit

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/solver/descent"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// sample is the constraint at one μ and rule: row·θ ≤ cost, for the coefficients θ of its layer and the next.
type sample struct {
	point []float64 // μ, then the rule by x·actions + u
	row   []float64
	cost  float64
	slack float64
}

// tightSamplesPerCoefficient is how many of a layer's samples of least slack are starts of searches.
const tightSamplesPerCoefficient = 3

func compareSlacks(a, b *sample) int { return cmp.Compare(a.slack, b.slack) }

// layer is one time, or all times from its own on. Its W is in the coordinates
// (μ(x) − centre(x))/radius(x) for x ≥ 1, and includes the discount factor of its time.
type layer struct {
	box            []exact.Bounds
	centre, radius []float64
	weight         float64 // βᵗ
	samples        []*sample
}

// Fit holds the samples and the coefficients. It is not safe for concurrent use.
type Fit struct {
	descent.Problem
	layers       []layer
	stepper      *descent.Stepper // it counts all work
	random       *rand.Rand
	basisSize    int
	coefficients []float64 // basisSize for each layer, and as many zeros
}

// New returns a fit on one box for each layer, with samples around the trajectory.
func New(p descent.Problem, boxes [][]exact.Bounds, trajectory descent.Trajectory) *Fit {
	const minRadius = 0x1p-7
	n := len(p.Start)
	f := &Fit{Problem: p, stepper: descent.NewStepper(p.Model), random: rand.New(rand.NewPCG(1, 1)), basisSize: n * (n + 1) / 2}
	f.coefficients = make([]float64, (len(boxes)+1)*f.basisSize)
	weight := 1.0
	for t, box := range boxes {
		l := layer{box: box, centre: trajectory.Mu[t], weight: weight}
		if f.isStationary(t, len(boxes)) {
			l.centre = trajectory.Mu[max(t, len(trajectory.Rules)/2)]
		}
		for _, r := range box {
			l.radius = append(l.radius, max(r.Width()/2, minRadius))
		}
		f.layers, weight = append(f.layers, l), weight*floats.Approximate(p.Model.Discount)
	}
	f.AddTrajectory(trajectory)
	return f
}

func (f *Fit) isStationary(t, layerCount int) bool { return f.Model.Horizon == 0 && t == layerCount-1 }

// AddTrajectory adds the samples of a trajectory, and others at every distance from it.
func (f *Fit) AddTrajectory(trajectory descent.Trajectory) {
	const samplesPerCoefficient, maxStationarySteps, maxMutations = 12, 24, 8
	for t := range f.layers {
		end := t + 1
		if f.isStationary(t, len(f.layers)) {
			end = max(end, min(t+maxStationarySteps, len(trajectory.Rules)/2))
		}
		var points [][]float64
		for step := t; step < end; step++ {
			rule := slices.Repeat([]float64{1}, len(f.Start)) // the terminal stage has one action
			if step < len(trajectory.Rules) {
				rule = trajectory.Rules[step]
			}
			points = append(points, slices.Concat(trajectory.Mu[step], rule))
			f.addSample(t, f.newSample(t, points[step-t]))
		}
		for i := range samplesPerCoefficient * f.basisSize {
			point := slices.Clone(points[i%len(points)])
			for range 1 + f.random.IntN(maxMutations) {
				f.mutate(t, point, true)
			}
			f.addSample(t, f.newSample(t, point))
		}
	}
}

// AddViolation adds the constraint of layer t at a μ and a rule that violate it, and those of a few local searches from there.
func (f *Fit) AddViolation(t int, point []float64) {
	start := f.newSample(t, point)
	f.addSample(t, start)
	for range len(f.Start) {
		f.addSample(t, f.lowerSlack(t, start, true))
	}
}

func (f *Fit) addSample(t int, s *sample) {
	if s.row != nil && !slices.Contains(f.layers[t].samples, s) {
		f.layers[t].samples = append(f.layers[t].samples, s)
	}
}

// newSample returns a sample with no row and an infinite slack where the model is not valid.
func (f *Fit) newSample(t int, point []float64) *sample {
	n, size, l := len(f.Start), f.basisSize, &f.layers[t]
	s, mu := &sample{point: point, row: make([]float64, 2*size)}, point[:n]
	l.addBasis(s.row, 1, mu)
	var err error
	if f.Model.Horizon > 0 && t == f.Model.Horizon {
		s.cost, err = f.stepper.TerminalCost(mu)
		s.cost = float64(l.weight*s.cost) + float64(f.Weight*floats.TV(f.Target, mu))
	} else {
		next := make([]float64, n)
		s.cost, err = f.stepper.Step(t, mu, point[n:], next)
		s.cost *= l.weight
		if f.isStationary(t, len(f.layers)) {
			l.addBasis(s.row, -floats.Approximate(f.Model.Discount), next)
		} else {
			f.layers[t+1].addBasis(s.row[size:], -1, next)
		}
	}
	s.slack = s.cost - floats.Dot(s.row, f.coefficients[t*size:])
	if err != nil || !(math.Abs(s.slack) <= math.MaxFloat64) {
		return &sample{point: point, slack: math.Inf(1)}
	}
	return s
}

// addBasis adds to the row a multiple of the monomials zᵢzⱼ for j ≤ i, where z₀ = 1.
func (l *layer) addBasis(row []float64, factor float64, mu []float64) {
	z := make([]float64, len(mu))
	z[0] = 1
	for x := 1; x < len(mu); x++ {
		z[x] = (mu[x] - l.centre[x]) / l.radius[x]
	}
	for i := range z {
		floats.AddScaled(row[:i+1], factor*z[i], z)
		row = row[i+1:]
	}
}

// mutate moves mass between two states within the box, or moves one state's rule toward an action.
func (f *Fit) mutate(t int, point []float64, movesMu bool) {
	const fullStepOdds, scaleCount = 3, 8
	n, step := len(f.Start), 1.0
	if f.random.IntN(fullStepOdds) > 0 {
		step = math.Ldexp(f.random.Float64(), -f.random.IntN(scaleCount))
	}
	x, actionCount := f.random.IntN(n), len(point)/n-1
	if movesMu && n > 1 && (actionCount == 1 || f.random.IntN(2) == 0) {
		f.moveMass(t, point, x, (x+1+f.random.IntN(n-1))%n, step)
		return
	}
	rule := point[n+x*actionCount:][:actionCount]
	for u := range rule {
		rule[u] *= 1 - step
	}
	rule[f.random.IntN(actionCount)] += step
}

// drawVertex returns the point with μ moved to a random vertex of the box, or near one.
func (f *Fit) drawVertex(t int, point []float64) []float64 {
	point, n := slices.Clone(point), len(f.Start)
	for range n {
		f.moveMass(t, point, f.random.IntN(n), f.random.IntN(n), 1)
	}
	return point
}

// moveMass moves a fraction of the mass that the box allows from the state x to y.
func (f *Fit) moveMass(t int, mu []float64, x, y int, fraction float64) {
	box := f.layers[t].box
	mass := float64(fraction * max(0, min(mu[x]-box[x].Lo, box[y].Hi-mu[y])))
	mu[x] -= mass
	mu[y] += mass
}

// lowerSlack is a local search for a sample with less slack.
func (f *Fit) lowerSlack(t int, best *sample, movesMu bool) *sample {
	const trialsPerEntry = 3
	for range trialsPerEntry * len(best.point) {
		point := slices.Clone(best.point)
		f.mutate(t, point, movesMu)
		if trial := f.newSample(t, point); trial.slack < best.slack {
			best = trial
		}
	}
	return best
}

// Refine solves the program and adds violated samples, until searches of cleanWork in all find no violation
// that costs more than the tolerance, or it has done maxWork. It returns the work since its last call, in units of roughly a nanosecond.
func (f *Fit) Refine(ctx context.Context, cleanWork, maxWork int) (work int) {
	const maxSolves = 40
	f.solve()
	for solves, cleanEnd := 1, f.stepper.Work+cleanWork; solves < maxSolves && f.stepper.Work < maxWork && ctx.Err() == nil; {
		loss := f.addViolations()
		if loss > f.Tolerance {
			f.solve()
			solves, cleanEnd = solves+1, f.stepper.Work+cleanWork
		} else if f.stepper.Work >= cleanEnd {
			break
		}
	}
	work, f.stepper.Work = f.stepper.Work, 0
	return work
}

// Value returns W_0 at the start: the bound, if no constraint beyond the samples is violated.
func (f *Fit) Value() float64 { return f.coefficients[0] }

// addViolations searches from the tightest samples, from any, and from random vertices. It returns how much the violations would lower the bound.
func (f *Fit) addViolations() (loss float64) {
	const searchesPerCoefficient = 2
	for t := range f.layers {
		l, worst := &f.layers[t], 0.0
		slices.SortStableFunc(l.samples, compareSlacks)
		sorted := l.samples
		for i := range searchesPerCoefficient * f.basisSize {
			start := sorted[f.random.IntN(min(len(sorted), tightSamplesPerCoefficient*f.basisSize))]
			isNew := i%3 == 0
			if isNew {
				start = f.newSample(t, f.drawVertex(t, start.point))
			} else if i%3 == 1 {
				start = sorted[f.random.IntN(len(sorted))]
			}
			if found := f.lowerSlack(t, start, true); found.slack < 0 && (found != start || isNew) {
				l.samples, worst = append(l.samples, found), max(worst, -found.slack)
			}
		}
		if f.isStationary(t, len(f.layers)) {
			worst /= 1 - floats.Approximate(f.Model.Discount)
		}
		loss += worst
	}
	return loss
}

// TightestPoint returns the sample of layer t with the least slack.
func (f *Fit) TightestPoint(t int) []float64 {
	return slices.MinFunc(f.layers[t].samples, compareSlacks).point
}

// FindGreedyRules returns rules that minimise k + βW(F) along their own flow, starting each search from the given rule.
// If usesSamples is set, it starts from the rule of one of the layer's tightest samples where that is better, which can leave a local minimum.
func (f *Fit) FindGreedyRules(rules [][]float64, usesSamples bool) (greedy [][]float64) {
	n, mu := len(f.Start), slices.Clone(f.Start)
	tightest := make([][]*sample, len(f.layers))
	for t := 0; usesSamples && t < len(f.layers); t++ {
		sorted := slices.SortedStableFunc(slices.Values(f.layers[t].samples), compareSlacks)
		tightest[t] = sorted[:min(len(sorted), tightSamplesPerCoefficient*f.basisSize)]
	}
	for step, rule := range rules {
		t := min(step, len(f.layers)-1)
		best := f.newSample(t, slices.Concat(mu, rule))
		for _, s := range tightest[t] {
			if trial := f.newSample(t, slices.Concat(mu, s.point[n:])); trial.slack < best.slack {
				best = trial
			}
		}
		best = f.lowerSlack(t, f.lowerSlack(t, best, false), false)
		if _, err := f.stepper.Step(t, best.point[:n], best.point[n:], mu); err != nil {
			return rules
		}
		greedy = append(greedy, best.point[n:])
	}
	return greedy
}
