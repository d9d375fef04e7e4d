package limit

import (
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// comparison returns, for two actions in the state x, a lower bound on what the first
// saves now and an upper bound on the total variation between their rows.
type comparison func(x, first, second int) (saving, change exact.Q)

// isDominant proves a rule optimal, if each action that it uses beats every
// other one now by more than it can change the future:
// c(x,u′) − c(x,u) ≥ β·L·‖T(·|x,u′) − T(·|x,u)‖, where V is L-Lipschitz at time t + 1.
func (g *general) isDominant(t int, rule ref.Rule, compare comparison) bool {
	var allowed []exact.Q // the largest β·L that would do
	for x, probabilities := range rule {
		for u, probability := range probabilities {
			for other := 0; other < len(probabilities) && !probability.IsZero(); other++ {
				saving, change := compare(x, u, other)
				if saving.Sign() < 0 {
					return false
				} else if !change.IsZero() {
					allowed = append(allowed, saving.Div(change))
				}
			}
		}
	}
	return allowed == nil || g.isSlopeWithin(t, slices.MinFunc(allowed, exact.Q.Cmp))
}

// dominates is isDominant at μ, where the model has the given stage.
func (g *general) dominates(t int, mu ref.Law, stage ref.Stage, rule ref.Rule) bool {
	return g.isDominant(t, rule, func(x, u, other int) (saving, change exact.Q) {
		if mu[x].IsZero() {
			return exact.Zero, exact.Zero
		}
		return stage.Cost[x][other].Sub(stage.Cost[x][u]), ref.TV(stage.Kernel[x][u], stage.Kernel[x][other])
	})
}

// dominatesOn is isDominant at every law of a ball.
func (g *general) dominatesOn(t int, b ball, rule ref.Rule) bool {
	g.forms.EnterBall(b.centre, b.radius)
	subtract := func(a, b form.Node) exact.Bounds {
		if a == b {
			return exact.Bounds{}
		}
		difference := g.forms.NewForm()
		difference.Set(1, g.forms.Form(a))
		difference.AddScaled(-1, g.forms.Form(b))
		return g.forms.Range(&difference)
	}
	return g.isDominant(t, rule, func(x, u, other int) (exact.Q, exact.Q) {
		i, j := x*len(g.Actions)+u, x*len(g.Actions)+other
		saving, change := subtract(g.table.Cost[j], g.table.Cost[i]).Lo, 0.0
		for y, node := range g.table.Kernel[i] {
			entry := subtract(node, g.table.Kernel[j][y])
			change += float64(max(-entry.Lo, entry.Hi) * form.Up / 2)
		}
		if !(saving >= 0 && saving+change < form.Huge) {
			return exact.One.Neg(), exact.Zero
		}
		return exact.FromFloat(saving), exact.FromFloat(change)
	})
}

// isSlopeWithin reports whether β·L ≤ allowed, for the Lipschitz constant L of V at time t + 1.
func (g *general) isSlopeWithin(t int, allowed exact.Q) bool {
	if g.Discount.IsZero() || g.countStepsLeft(t) == 1 && g.Terminal == nil {
		return true
	}
	if g.slopes == nil {
		g.slopes = new(valueSlopes(g.Model))
	}
	return len(*g.slopes) > 0 && g.Discount.Mul((*g.slopes)[min(t+1, g.Horizon)]).AtMost(allowed)
}

// valueSlopes bounds the Lipschitz constant of V at each time, or returns nil.
// Under one rule, k is (span + Kc)-Lipschitz and F is (Kf + δ_T)-Lipschitz.
func valueSlopes(m *ref.Model) []exact.Q {
	kf, kc := simplex.Kf(m, simplex.Quick), simplex.Kc(m, simplex.Quick)
	if kf == nil || kc == nil {
		return nil
	}
	now, growth := simplex.Span(m, simplex.Quick).Add(*kc), kf.Add(simplex.Delta(m, simplex.Quick)).Scale(m.Discount)
	if m.Horizon == 0 {
		if !growth.Hi.Less(exact.One) {
			return nil
		}
		return []exact.Q{now.Hi.Div(exact.One.Sub(growth.Hi))}
	}
	terminal := ref.Const(exact.Zero)
	for x, f := range m.Terminal {
		terminal = terminal.Add(ref.Fraction(x).Mul(f))
	}
	slope := simplex.Lipschitz(len(m.States), simplex.MaxNorm, []*ref.Func{terminal}, simplex.Quick)
	if slope == nil {
		return nil
	}
	slopes := make([]exact.Q, m.Horizon+1)
	for t := m.Horizon; t >= 0; t-- {
		slopes[t], *slope = slope.Hi, now.Add(growth.Mul(*slope)).Round(64)
	}
	return slopes
}
