package ci

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// MaxSweepPoints is the largest number of values of one sweep.
const MaxSweepPoints = 100

const (
	sweepCases = 32 // of each point; a single point has twice as many
	pilotCases = 4
)

// SweepClaims returns the claims whose campaign is a sweep: one for each value of the
// name by, or one if by is empty. Each maximises left/right, and is never refuted.
// The seed must be the campaign's. Result.Sweep then has the ratios.
func SweepClaims(claim check.Claim, seed uint64, by string, values []string) (points []check.Claim, err error) {
	maximizer, ok := claim.Trial.(check.Maximizer)
	switch {
	case !ok:
		return nil, fmt.Errorf("the claim %s is no inequality between formulas, so it has no ratio to maximise", claim.Name)
	case by == "":
		values = []string{""}
	case len(values) == 0 || len(values) > MaxSweepPoints:
		return nil, fmt.Errorf("a sweep by %s needs from 1 to %d values", by, MaxSweepPoints)
	}
	var previous *sweepTrial
	for _, value := range values {
		point, variant := claim, check.Variant{Of: claim.Name, IsSweep: true, By: by, At: value}
		point.Cases = 2 * sweepCases
		if by != "" {
			point, variant.IsDiscount, err = maximizer.Fix(by, value)
			if err != nil {
				return nil, fmt.Errorf("%s=%s: %w", by, value, err)
			}
			point.Name, point.Cases = fmt.Sprintf("%s at %s=%s", claim.Name, by, value), sweepCases
		}
		trial := &sweepTrial{Maximizer: point.Trial.(check.Maximizer), previous: previous}
		trial.pilot = sync.OnceValue(func() jsontext.Value { return trial.runPilot(seed) })
		if previous != nil {
			previous.next = trial
		}
		point.Trial, point.Variant, previous = trial, &variant, trial
		points = append(points, point)
	}
	return points, nil
}

// sweepTrial is one point. Its units start from its neighbours' worst cases. For a
// unit to depend on no other, those come from a short pilot search that every shard repeats.
type sweepTrial struct {
	check.Maximizer
	previous, next *sweepTrial
	pilot          func() jsontext.Value
}

// runPilot returns the worst of a few cases, one of which continues the previous point's.
func (t *sweepTrial) runPilot(seed uint64) jsontext.Value {
	var tally check.Tally
	for index := range pilotCases {
		from := map[int]*sweepTrial{0: t.previous}[index]
		tally.Add(check.Unit{Attempt: t.maximizeFrom(from, seed*pilotCases+uint64(index), index)})
	}
	if tally.Tightest == nil {
		return nil
	}
	return tally.Tightest.Case
}

func (t *sweepTrial) Attempt(seed uint64, index int) check.Attempt {
	return t.maximizeFrom(map[int]*sweepTrial{1: t.previous, 3: t.next, 5: t}[index%8], seed, index)
}

// maximizeFrom counts every decided case as one that holds, so that a ratio above 1 does not end the run.
func (t *sweepTrial) maximizeFrom(neighbor *sweepTrial, seed uint64, index int) check.Attempt {
	var start jsontext.Value
	if neighbor != nil {
		start = neighbor.pilot()
	}
	attempt := t.Maximize(seed, index, start)
	if o := &attempt.Outcome; o.Sides != nil && o.Decided() {
		o.Status, o.Informative, o.Note = check.StatusHolds, o.Sides.Right.Lo.Sign() > 0, ""
	}
	attempt.Outcome.Suspect, attempt.Shrunk = false, nil
	return attempt
}

// Sweep is the largest ratio of left side to right side that was found at each point.
type Sweep struct {
	Claim     string       `json:"claim"`
	Statement string       `json:"statement"`
	By        string       `json:"by,omitempty"`
	Points    []SweepPoint `json:"points"`
	// Exponent estimates e in ratio ≈ c·xᵉ by least squares on the logarithms, and Factor is that c.
	// x is the value of By, or 1/(1 − By) if IsDiscount.
	Exponent   *float64 `json:"exponent,omitempty"`
	Factor     float64  `json:"-"`
	IsDiscount bool     `json:"-"`

	Run        Run    `json:"run"`
	Incomplete string `json:"incomplete,omitempty"`
}

// SweepPoint is one value of a sweep.
type SweepPoint struct {
	At string `json:"at,omitempty"`
	// Ratio is proven on the saved case, so it bounds the best constant from below.
	// It is nil if no case with a positive right side was decided, and Reason then says why.
	Ratio  *exact.Interval `json:"ratio"`
	Reason string          `json:"reason,omitempty"`
	// Near is a simple fraction that the ratio is just below or at, if there is one.
	Near   string `json:"near,omitempty"`
	Case   string `json:"case,omitempty"`
	Caveat string `json:"caveat,omitempty"`
	// X is the abscissa of the fit.
	X float64 `json:"-"`
}

// Sweep returns the ratios if the result is that of SweepClaims, and otherwise nil.
func (r *Result) Sweep() *Sweep {
	if len(r.Claims) == 0 || r.Claims[0].Variant == nil || !r.Claims[0].Variant.IsSweep {
		return nil
	}
	first := r.Claims[0]
	s := &Sweep{Claim: first.Variant.Of, Statement: first.Statement, By: first.Variant.By, IsDiscount: first.Variant.IsDiscount, Run: r.Run, Incomplete: r.Incomplete}
	var logX, logRatio []float64
	for _, c := range r.Claims {
		p := SweepPoint{At: c.Variant.At, Case: c.Counterexample, Caveat: c.Caveat}
		if at, err := exact.Parse(p.At); err == nil && s.IsDiscount && at.Less(exact.One) {
			p.X = exact.One.Div(exact.One.Sub(at)).Float()
		} else if err == nil && !s.IsDiscount {
			p.X = at.Float()
		}
		if c.Tightest == nil || len(c.Panics) > 0 {
			p.Reason = cmp.Or(c.Reason, "no case was decided")
		}
		if c.Tightest != nil {
			const precision = 64
			p.Ratio = new(c.Tightest.Outcome.Sides.Left.Div(c.Tightest.Outcome.Sides.Right).Round(precision))
			ratio := p.Ratio.Lo.Float()
			p.Near = findSimpleFraction(ratio)
			if p.X > 0 && ratio > 0 && ratio < math.MaxFloat64 {
				logX, logRatio = append(logX, floats.Log(p.X)), append(logRatio, floats.Log(ratio))
			}
		}
		s.Points = append(s.Points, p)
	}
	if len(logX) > 1 && slices.Min(logX) < slices.Max(logX) {
		const scale = 1e4 // the last bits of the fit may differ by processor
		intercept, slope := stat.LinearRegression(logX, logRatio, nil, false)
		s.Exponent, s.Factor = new(math.Round(slope*scale)/scale+0), floats.Exp(intercept)
	}
	return s
}

// findSimpleFraction returns the fraction of small terms that is at most 0.1% above the ratio, or "".
// A search approaches a supremum from below, so a fraction under the ratio is refuted as the constant.
func findSimpleFraction(ratio float64) string {
	const tolerance, maxProduct = 1e-3, 64
	if !(ratio > 0 && ratio < maxProduct) {
		return ""
	}
	for denominator := 1; denominator <= maxProduct; denominator++ {
		numerator := math.Ceil(ratio * float64(denominator) * (1 - 1e-12))
		if numerator*float64(denominator) <= maxProduct && numerator <= ratio*float64(denominator)*(1+tolerance) {
			return exact.Frac(int(numerator), denominator).String()
		}
	}
	return ""
}
