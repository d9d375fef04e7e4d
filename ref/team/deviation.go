package team

import (
	"math/big"
	"sync"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/solver/headcounts"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

var cachedM sync.Map // simplex.Lattice → exact.Interval

// M encloses M_N, the sup over μ of E‖μᴺ − μ‖ for N independent draws from μ.
// Past MaxHeadCounts agents it gives only [0, ½√((states − 1)/N)].
//
// By De Moivre's formula, E‖μᴺ − μ‖ = Σ g(μ(x)), where g(p) = C(N−1,j)·pʲ⁺¹(1−p)ᴺ⁻ʲ
// on piece j, the interval [j/N, (j+1)/N]. Each piece lies between the inflection
// points of its polynomial, so g is concave on it. Every μ lies on pieces whose
// numbers sum to some s with N − states < s < N, and each s is bounded in turn.
func M(states, agents int) (m exact.Interval) {
	if states == 1 || agents > MaxHeadCounts {
		return exact.Interval{Hi: exact.Point(exact.Frac(states-1, agents)).Sqrt().Hi.Mul(exact.Half)}
	}
	key := simplex.Lattice{Parts: states, Total: agents}
	if cached, ok := cachedM.Load(key); ok {
		return cached.(exact.Interval)
	}
	g := deviation{headcounts.NewPieces(agents), []exact.Q{exact.One}}
	for j := 1; j < agents; j++ {
		g.binomials = append(g.binomials, g.binomials[j-1].Mul(exact.Frac(agents-j, j)))
	}
	for s := max(0, agents-states+1); s < agents; s++ {
		m = m.Max(g.encloseMaxSum(states, s))
	}
	if !m.IsPoint() {
		m = m.Round(64)
	}
	cachedM.Store(key, m)
	return m
}

// deviation is the function g.
type deviation struct {
	floats    headcounts.Pieces
	binomials []exact.Q // C(N−1,j)
}

// encloseMaxSum encloses the largest Σ g(μ(x)) over the laws on pieces that sum to s.
// From below it takes a law on two adjacent pieces. From above, whatever λ and η,
// Σ g(μ(x)) ≤ λ + ηs + states·max over j and p of (g(p) − λp − ηj).
func (g deviation) encloseMaxSum(states, s int) exact.Interval {
	agents, j, high := len(g.floats), s/states, s%states
	low, proposed := states-high, g.floats.FindBalancingSlope(j, states-high, high)
	tangentPoint := func(j int) exact.Q {
		return floats.Simplest(g.floats.FindTangentPoint(j, proposed), 1e-15).Max(exact.Frac(j, agents)).Min(exact.Frac(j+1, agents))
	}
	points := make([]exact.Q, agents)
	for i := range points {
		points[i] = tangentPoint(i)
	}
	var attained exact.Q
	remainder := exact.One
	if high > 0 {
		points[j+1] = points[j+1].Min(exact.Frac(1, high))
		remainder, attained = remainder.Sub(points[j+1].Mul(exact.Int(high))), g.at(j+1, points[j+1]).Lo.Mul(exact.Int(high))
	}
	// Off its piece, the polynomial of piece j is below g.
	p := remainder.Div(exact.Int(low))
	attained = attained.Add(g.at(j, p).Lo.Mul(exact.Int(low)))
	lambda := exact.FromFloat(proposed)
	if exact.Frac(j, agents).Less(p) && p.Less(exact.Frac(j+1, agents)) {
		points[j], lambda = p, g.core(j, p).Lo.Mul(exact.Int(j+1).Sub(p.Mul(exact.Int(agents+1))))
	}
	heights := make([]exact.Q, agents)
	for i := range heights {
		heights[i] = g.boundByTangent(i, points[i], lambda)
	}
	// η is the slope of the heights at s/states.
	before, after := j, min(j+1, agents-1)
	if high == 0 {
		before = max(j-1, 0)
	}
	eta := heights[after].Sub(heights[before]).Div(exact.Int(max(after-before, 1)))
	maxHeight := heights[0]
	for i, height := range heights {
		maxHeight = maxHeight.Max(height.Sub(eta.Mul(exact.Int(i))))
	}
	return exact.Interval{Lo: attained, Hi: lambda.Add(eta.Mul(exact.Int(s))).Add(maxHeight.Mul(exact.Int(states)))}
}

// boundByTangent bounds g(q) − λq on piece j from above, by the tangent at its point p.
func (g deviation) boundByTangent(j int, p, lambda exact.Q) exact.Q {
	agents, core := len(g.floats), g.core(j, p)
	slope := exact.Int(j + 1).Sub(p.Mul(exact.Int(agents + 1)))
	at := func(end exact.Q) exact.Q {
		return core.Scale(p.Mul(exact.One.Sub(p)).Add(slope.Mul(end.Sub(p)))).Hi.Sub(lambda.Mul(end))
	}
	return at(exact.Frac(j, agents)).Max(at(exact.Frac(j+1, agents)))
}

func (g deviation) at(j int, p exact.Q) exact.Interval {
	return g.core(j, p).Scale(p.Mul(exact.One.Sub(p)))
}

// core encloses g(p)/(p(1−p)). The derivative of g is core·(j + 1 − (N+1)p).
func (g deviation) core(j int, p exact.Q) exact.Interval {
	const exactAgents = 40 // the largest N for which powers are not rounded
	q, remainder := exact.One.Sub(p), len(g.floats)-j-1
	if len(g.floats) <= exactAgents {
		return exact.Point(g.binomials[j].Mul(p.Pow(j)).Mul(q.Pow(remainder)))
	}
	rounded := func(mode big.RoundingMode) exact.Q {
		float := func(a exact.Q) *big.Float { return new(big.Float).SetPrec(64).SetMode(mode).SetRat(a.Rat()) }
		product := float(g.binomials[j])
		for i, base := range []*big.Float{float(p), float(q)} {
			for n := []int{j, remainder}[i]; n > 0; n, base = n/2, base.Mul(base, base) {
				if n%2 == 1 {
					product.Mul(product, base)
				}
			}
		}
		r, _ := product.Rat(nil)
		return exact.FromRat(r)
	}
	return exact.Interval{Lo: rounded(big.ToNegativeInf), Hi: rounded(big.ToPositiveInf)}
}
