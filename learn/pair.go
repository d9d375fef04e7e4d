package learn

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/linear"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

const (
	reportedBits = 48 // of a long end of a reported enclosure
	// Unless Options.Exact, a coefficient of more than maxCoefficientBits is rounded to roundedDecimals.
	maxCoefficientBits = 128
	roundedDecimals    = 15
)

// Pair is the fit for one state and action.
type Pair struct {
	State  string `json:"state"`
	Action string `json:"action"`
	// Seen counts the rows or the training points.
	Seen      int             `json:"seen"`
	Features  int             `json:"features"`
	Rank      int             `json:"rank"`
	LambdaMin exact.Interval  `json:"lambda_min"`
	Kappa     *exact.Interval `json:"kappa"` // nil if Σ is singular
	// CostL2 is the L2 error of the cost, and KernelL2 half the sum of those of
	// the next states, before projection. For a log they include its noise.
	CostL2   exact.Interval `json:"cost_l2"`
	KernelL2 exact.Interval `json:"kernel_l2"`
	// Theta has the coefficients of each target.
	Theta [][]exact.Q `json:"-"`

	x, u    int
	local   fit.Features   // the features within one bin
	bins    []*fit.Moments // of the local features; nil if empty
	weight  exact.Q
	rounded bool
}

func (p *Pair) name() string { return fmt.Sprintf("state %s, action %s", p.State, p.Action) }

// observe adds observations that lie in one bin. targets has a row for each training point.
func (p *Pair) observe(bin int, training fit.Training, targets linear.Matrix) {
	moments := fit.MomentsOf(p.local.Rows(training), targets, training.Weights)
	if p.bins[bin] == nil {
		p.bins[bin] = moments
	} else {
		p.bins[bin].Add(moments)
	}
	p.Seen += len(targets)
}

// computeSigma returns the block of Σ that has a bin's moments.
func (p *Pair) computeSigma(m *fit.Moments) linear.Matrix {
	return convert(m.Gram, func(row []exact.Q) []exact.Q { return convert(row, exact.One.Div(p.weight).Mul) })
}

// computeConditioning finds the rank, λ_min and κ, block by block.
func (p *Pair) computeConditioning(states int) {
	for _, m := range p.bins {
		if m != nil {
			p.weight, p.Rank = p.weight.Add(m.Weight), p.Rank+linear.Rank(m.Gram)
		}
	}
	if p.Rank == p.Features {
		// With several bins, each has one weight, and the smallest decides both.
		inverse := fit.Invert(p.computeSigma(slices.MinFunc(p.bins, func(a, b *fit.Moments) int { return a.Weight.Cmp(b.Weight) })))
		p.LambdaMin, p.Kappa = inverse.LambdaMin(), inverse.Kappa(states, p.local, simplex.Quick)
	}
}

// solveLeastSquares returns the coefficients of one target. An empty bin takes the target's mean.
func (p *Pair) solveLeastSquares(target int) (theta []exact.Q) {
	var mean exact.Q
	if slices.Contains(p.bins, nil) {
		mean = p.average(func(_ int, m *fit.Moments) exact.Q { return m.Cross[target][0] })
	}
	for _, m := range p.bins {
		if m == nil {
			theta = append(theta, mean)
		} else {
			theta = append(theta, m.Solve(target)...)
		}
	}
	return theta
}

// average returns the mean under the training distribution of what each bin sums.
// The argument first is the index of the bin's first coefficient.
func (p *Pair) average(sumInBin func(first int, m *fit.Moments) exact.Q) (sum exact.Q) {
	for bin, m := range p.bins {
		if m != nil {
			sum = sum.Add(sumInBin(bin*len(p.local), m))
		}
	}
	return sum.Div(p.weight)
}

// encloseL2Error encloses the L2 error of some coefficients against the observations of a target.
func (p *Pair) encloseL2Error(target int, theta []exact.Q) exact.Interval {
	return encloseRoot(p.average(func(first int, m *fit.Moments) exact.Q { return m.SquaredError(target, theta[first:][:len(p.local)]) }))
}

// encloseDistance encloses the L2 distance between the linear models of two lists of coefficients.
func (p *Pair) encloseDistance(a, b []exact.Q) exact.Interval {
	return encloseRoot(p.average(func(first int, m *fit.Moments) exact.Q {
		difference := make([]exact.Q, len(p.local))
		for i := range difference {
			difference[i] = a[first+i].Sub(b[first+i])
		}
		return exact.Dot(difference, linear.MulVec(m.Gram, difference))
	}))
}

func encloseRoot(square exact.Q) exact.Interval {
	return exact.Point(square).Round(2 * reportedBits).Sqrt().Round(reportedBits)
}

// roundCoefficients rounds the coefficients of more than maxBits bits. A feature's
// coefficients for the next states keep their sum, so a row that sums to 1 still does.
func (p *Pair) roundCoefficients(maxBits int) {
	isLong := func(q exact.Q) bool { return q.Bits() > maxBits }
	round := func(q, unit exact.Q) exact.Q {
		p.rounded = true
		return q.Div(unit).Add(exact.Half).Floor().Mul(unit)
	}
	unit := exact.Int(10).Pow(-roundedDecimals)
	size := new(big.Float).SetRat(p.encloseL2Error(0, make([]exact.Q, p.Features)).Hi.Rat()).MantExp(nil) * 3 / 10 // in decimal digits
	for i, q := range p.Theta[0] {
		if isLong(q) {
			p.Theta[0][i] = round(q, unit.Mul(exact.Int(10).Pow(size)))
		}
	}
	for i, column := range linear.Transpose(p.Theta[1:]) {
		if !slices.ContainsFunc(column, isLong) {
			continue
		}
		// Rounding the partial sums keeps each sign, each 0 and an integer sum.
		var sum, before exact.Q
		for y, q := range column {
			sum = sum.Add(q)
			after := round(sum, unit)
			p.Theta[1+y][i], before = after.Sub(before), after
		}
	}
}

// rowSumDeficit returns the coefficients of 1 minus the sum of the row. It is nil for
// custom features, which need not span the constants.
func (p *Pair) rowSumDeficit(d design) (deficit []exact.Q) {
	if d.custom != nil {
		return nil
	}
	for i, column := range linear.Transpose(p.Theta[1:]) {
		deficit = append(deficit, exact.Sum(column).Neg())
		if i%len(d.polynomials) == 0 {
			deficit[i] = deficit[i].Add(exact.One)
		}
	}
	return deficit
}
