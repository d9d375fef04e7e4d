package nash

import (
	"math"

	"github.com/mfcheck/mfcheck/internal/solver/floatmodel"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

type dual = floatmodel.Dual

// system is the game with a barrier τ. For each time t its unknowns are μ_t, V_t
// and γ_t, and with Q = c + β·T·V_{t+1} its equations are
//
//	Σᵤ γ(u|x) = 1,   γ(u|x)·(Q(x,u) − V(x) + τ) = τ·prior(u|x),   μ_{t+1} = F(μ_t, γ_t).
//
// Then V is the value of γ, and no action saves more than τ. The system covers a window of times,
// which it counts from 0. Its first μ is fixed. Its last V is fixed too, or is the terminal cost.
type system struct {
	*Solver
	firstTime, length int
	blockSize         int       // the unknowns of one time
	prior             []float64 // indexed like the unknowns; 0 off γ
	jacobian          *band
	duals             *indexed.Evaluator[dual]
	dependence        indexed.Dependence
	mu, masses        []dual // μ_t and the joint distribution, with the direction of a derivative
	// The barrier grows by tilt/4 bits from one time to the next, within its bounds.
	tilt            int
	lowest, highest float64
}

// newSystem returns the system of the whole horizon.
func newSystem(solver *Solver) *system {
	m := solver.model
	s := &system{Solver: solver, length: m.Horizon, blockSize: blockSizeOf(m), duals: indexed.NewEvaluator(m, floatmodel.Duals{}),
		dependence: m.Dependence(), mu: make([]dual, len(m.States)), masses: make([]dual, len(m.Cost))}
	s.prior = make([]float64, s.ruleIndex(m.Horizon, 0))
	s.jacobian = newBand(len(s.prior), s.blockSize+s.stateCount)
	return s
}

// restrict returns the system of the steps from first to end − 1, and its part of the unknowns z.
func (s *system) restrict(z []float64, first, end int) (*system, []float64) {
	window, from, to := *s, s.massIndex(first, 0), s.ruleIndex(end, 0)
	window.firstTime, window.length, window.prior = first, end-first, s.prior[from:to]
	return &window, z[from:to]
}

// The indices of μ_t(x), V_t(x) and γ_t(pair) among the unknowns, and of their equations.
func (s *system) massIndex(t, x int) int    { return t*s.blockSize + x }
func (s *system) valueIndex(t, x int) int   { return t*s.blockSize + s.stateCount + x }
func (s *system) ruleIndex(t, pair int) int { return t*s.blockSize + 2*s.stateCount + pair }

func (s *system) muAt(z []float64, t int) []float64   { return z[s.massIndex(t, 0):][:s.stateCount] }
func (s *system) ruleAt(z []float64, t int) []float64 { return z[s.ruleIndex(t, 0):][:len(s.masses)] }

func (s *system) barrier(p point, t int) float64 {
	return max(s.lowest, min(math.Ldexp(p.tau, p.shift+s.tilt*(s.firstTime+t)/4), s.highest))
}

// newton returns the step that solves the linearised equations at fixed τ, the change
// of their solution with log τ, and the sign of their Jacobian's determinant.
func (s *system) newton(p point) (step, tangent []float64, sign float64) {
	step, tangent = make([]float64, len(p.z)), make([]float64, len(p.z))
	for t := range s.length {
		s.linearizeTime(p, t, step, tangent)
	}
	for x := range s.stateCount {
		s.jacobian.add(s.massIndex(0, x), s.massIndex(0, x), 1)
		s.jacobian.add(s.valueIndex(s.length, x), s.valueIndex(s.length, x), 1)
	}
	if s.model.Terminal != nil && s.firstTime+s.length == s.model.Horizon {
		s.linearizeTerminal(p.z, step)
	}
	return step, tangent, s.jacobian.solve(step, tangent)
}

// linearizeTerminal adds the terminal cost to the equations of the last V.
func (s *system) linearizeTerminal(z, residuals []float64) {
	mu := s.muAt(z, s.length)
	for x, mass := range mu {
		setDirection(s.mu, mu, x)
		terminal, _ := s.duals.Terminal(indexed.Point[dual]{Mu: s.mu, Used: nothingIsUsed})
		residuals[s.valueIndex(s.length, x)] = terminal[x].Value - z[s.valueIndex(s.length, x)]
		for y := 0; y < len(terminal) && mass > 0; y++ {
			s.jacobian.add(s.valueIndex(s.length, y), s.massIndex(s.length, x), -terminal[y].Slope)
		}
	}
}

// linearizeTime writes the equations of time t: their negated residuals, their
// negated derivatives in log τ, and their rows of the Jacobian.
func (s *system) linearizeTime(p point, t int, residuals, tangent []float64) {
	z, add := p.z, s.jacobian.add
	mu, rule, later := s.muAt(z, t), s.ruleAt(z, t), z[s.valueIndex(t+1, 0):]
	at := s.locate(s.firstTime+t, mu, rule)
	costs, _ := s.evaluator.Costs(at)
	rows, _ := s.evaluator.Rows(at)
	tau, growth := s.barrier(p, t), 0.0
	if s.lowest < tau && tau < s.highest {
		growth = tau
	}
	for pair, probability := range rule {
		x, q := pair/s.actionCount, costs[pair]
		v, g := s.valueIndex(t, x), s.ruleIndex(t, pair)
		next, moves := rows.Row(pair)
		for i, y := range next {
			move, mass := moves[i], s.massIndex(t+1, int(y))
			q += float64(s.discount * move * later[y])
			residuals[mass] += float64(s.joint[pair] * move)
			add(g, s.valueIndex(t+1, int(y)), float64(probability*s.discount*move))
			add(mass, g, -float64(mu[x]*move))
			add(mass, s.massIndex(t, x), -float64(probability*move))
		}
		slack := q - z[v] + tau
		residuals[v] -= probability
		residuals[g], tangent[g] = float64(tau*s.prior[g])-float64(probability*slack), growth*(s.prior[g]-probability)
		add(v, g, 1)
		add(g, g, slack)
		add(g, v, -probability)
	}
	for x := range s.stateCount {
		mass := s.massIndex(t+1, x)
		if residuals[mass] == 0 { // rounding must not put mass into a state that nobody enters
			z[mass] = 0
		}
		residuals[s.valueIndex(t, x)]++
		residuals[mass] -= z[mass]
		add(mass, mass, 1)
	}
	s.addModelSlopes(z, t, later)
}

// setDirection sets a distribution with its derivative toward one vertex of the simplex.
// Off the simplex, rows need not sum to 1, and a derivative there could make the flow unstable.
func setDirection(duals []dual, masses []float64, vertex int) {
	for i, mass := range masses {
		duals[i] = dual{Value: mass, Slope: -mass}
	}
	duals[vertex].Slope++
}

// addModelSlopes adds what the costs and the rows of time t contribute through μ_t and γ_t.
func (s *system) addModelSlopes(z []float64, t int, later []float64) {
	mu, rule := s.muAt(z, t), s.ruleAt(z, t)
	for x, mass := range mu {
		if !(mass > 0) {
			continue
		}
		if t > 0 && s.dependence&^indexed.OnTime != 0 {
			setDirection(s.mu, mu, x)
			for pair, probability := range rule {
				s.masses[pair] = dual{Value: s.joint[pair], Slope: s.mu[pair/s.actionCount].Slope * probability}
			}
			s.addColumn(s.massIndex(t, x), t, rule, later)
		}
		for u := 0; u < s.actionCount && s.dependence&indexed.OnActions != 0; u++ {
			for pair, joint := range s.joint {
				s.mu[pair/s.actionCount], s.masses[pair] = dual{Value: mu[pair/s.actionCount]}, dual{Value: joint}
				if pair/s.actionCount == x {
					s.masses[pair].Slope = -joint
				}
			}
			s.masses[x*s.actionCount+u].Slope += mass
			s.addColumn(s.ruleIndex(t, x*s.actionCount+u), t, rule, later)
		}
	}
}

// addColumn adds the derivatives in the direction that s.mu and s.masses hold.
func (s *system) addColumn(column, t int, rule, later []float64) {
	at := indexed.Point[dual]{Time: s.firstTime + t, Mu: s.mu, Joint: s.masses, Used: nothingIsUsed}
	costs, _ := s.duals.Costs(at)
	rows, _ := s.duals.Rows(at)
	for pair, probability := range rule {
		slope := costs[pair].Slope
		next, moves := rows.Row(pair)
		for i, y := range next {
			slope += float64(s.discount * moves[i].Slope * later[y])
			s.jacobian.add(s.massIndex(t+1, int(y)), column, -float64(s.joint[pair]*moves[i].Slope))
		}
		s.jacobian.add(s.ruleIndex(t, pair), column, float64(probability*slope))
	}
}
