package learn

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// MaxLatticeWork limits the points of a training lattice times the products summed at each.
const MaxLatticeWork = 200_000_000

// MaxLatticePoints limits a training lattice.
const MaxLatticePoints = 100_000

// FromModel is the coordinator's least squares. It trains each state x on the μ
// with μ(x) > 0 whose fractions are multiples of 1/lattice, all weighted alike.
// A lattice of 0 is the default, which determines polynomials and meets every bin.
func FromModel(ctx context.Context, m *ref.Model, lattice int, options Options) (*Result, error) {
	d, err := newDesign(options.Basis, len(m.States), len(m.Actions))
	if err != nil {
		return nil, err
	}
	r := newResult(d, m)
	r.lattice = cmp.Or(lattice, d.defaultLattice())
	local := len(r.Pairs[0].local)
	maxPoints := min(MaxLatticePoints, MaxLatticeWork/(len(r.Pairs)*(local+1)*(local/2+d.states+1)))
	if r.lattice < 1 || r.lattice > MaxLatticePoints || (simplex.Lattice{Parts: d.states, Total: r.lattice}).Size() > maxPoints {
		return nil, fmt.Errorf("a training lattice with steps of 1/%d must have from 1 to %d points for this model and basis; choose a smaller basis or lattice", r.lattice, maxPoints)
	}
	training := LatticeLaw(d.states, r.lattice)
	r.Training = fmt.Sprintf("the %d values of mu whose fractions are multiples of 1/%d", len(training.Points), r.lattice)
	return r.fitModel(ctx, m, training.Support, options)
}

// FromTraining fits the model in L2 of a training distribution for each state. With
// SeenFrom of Simulation.Law, this is the point that the learners converge to.
func FromTraining(ctx context.Context, m *ref.Model, training func(x int) fit.Training, options Options) (*Result, error) {
	d, err := newDesign(options.Basis, len(m.States), len(m.Actions))
	if err != nil {
		return nil, err
	}
	r := newResult(d, m)
	r.Training = "a training distribution for each state"
	return r.fitModel(ctx, m, training, options)
}

func (r *Result) fitModel(ctx context.Context, m *ref.Model, training func(x int) fit.Training, options Options) (*Result, error) {
	var byState [][]fit.Training
	for x := range m.States {
		byState = append(byState, r.design.splitByBin(training(x)))
	}
	r.ofModel = true
	if err := r.forEachPair(ctx, func(_ int, p *Pair) {
		for bin, part := range byState[p.x] {
			if part.Points != nil {
				p.observe(bin, part, targetsOf(m, p).Rows(part))
			}
		}
	}); err != nil {
		return nil, err
	}
	return r.solve(ctx, options)
}

// splitByBin returns the points of positive weight in each bin. It scales the weights so that equal ones are 1.
func (d design) splitByBin(training fit.Training) []fit.Training {
	parts := make([]fit.Training, len(d.bins))
	for j, mu := range training.Points {
		if weight := training.Weights[j].Mul(exact.Int(len(training.Points))); !weight.IsZero() {
			part := &parts[d.findBin(mu)]
			part.Points, part.Weights = append(part.Points, mu), append(part.Weights, weight)
		}
	}
	return parts
}

// targetsOf returns the cost and the row of a model at a pair's state and action.
func targetsOf(m *ref.Model, p *Pair) fit.Features {
	return append([]*ref.Func{m.Cost[p.x][p.u]}, m.Kernel[p.x][p.u]...)
}

// defaultLattice doubles the coarsest lattice that serves while it stays small.
// Steps of 1/(2R) reach every bin with any one fraction positive. Steps of
// 1/(D + 1) leave a lattice of total D in each P_x, which determines the degree D.
func (d design) defaultLattice() int {
	const points = 1000
	total := max(2*d.resolution, d.degree+1)
	for total < points && (simplex.Lattice{Parts: d.states, Total: 2 * total}).Size() <= points {
		total *= 2
	}
	return total
}

// LatticeLaw is the uniform distribution on the μ whose fractions are multiples of 1/total.
func LatticeLaw(states, total int) (training fit.Training) {
	for _, counts := range (simplex.Lattice{Parts: states, Total: total}).All() {
		training.Points = append(training.Points, ref.Empirical(counts))
	}
	training.Weights = ref.Uniform(len(training.Points))
	return training
}
