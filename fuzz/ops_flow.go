package fuzz

import (
	"context"
	"slices"

	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/game"
	"github.com/mfcheck/mfcheck/ref/linear"
	"github.com/mfcheck/mfcheck/ref/rewrite"
)

// overlapRows often mixes every row with one distribution, so that δ is below 1 and the worst pair matters.
func overlapRows(s *source, r *request) {
	const total = 8
	if !s.OneIn(3) {
		return
	}
	common := s.Partition(total, r.size("X"))
	for _, row := range r.rows("kernel") {
		for y := range row {
			row[y] = row[y].Add(exact.Frac(common[y], total)).Mul(exact.Half)
		}
	}
}

func (r *request) buildModel() *ref.Model {
	states, actions := r.size("X"), r.size("U")
	m := &ref.Model{States: generators.Names("x", states), Actions: generators.Names("u", actions), Discount: r.scalar("discount"),
		Cost: chunk(mapSlice(r.rows("cost"), rewrite.Affine), actions), Kernel: chunk(r.buildAffineLaws("kernel"), actions)}
	if r.has("start") {
		m.Start = r.entries("start")
	}
	if r.has("horizon") {
		m.Horizon = toInt(r.scalar("horizon"))
	} else if r.has("plan") {
		m.Horizon = r.size("T")
	}
	return m
}

// buildAffineLaws reads an array [·][z][y] as distributions on y that are affine in μ.
func (r *request) buildAffineLaws(name string) [][]*ref.Func {
	return mapSlice(chunk(r.rows(name), r.size("X")), func(atVertex [][]exact.Q) []*ref.Func {
		return mapSlice(linear.Transpose(atVertex), rewrite.Affine)
	})
}

// buildPlan groups the rows of an array [t][x][u].
func (r *request) buildPlan(rows []ref.Law) ref.Plan {
	return ref.Plan{Cycle: mapSlice(chunk(rows, r.size("X")), func(laws []ref.Law) ref.Rule { return laws })}
}

// newCostSolution is a solution, without its value, that sums discounted costs. A step multiplies an error in μ by at most growth.
func (r *request) newCostSolution(m *ref.Model, growth float64) *solution {
	beta, maxCost := m.Discount.Float(), maxAbs(r.entries("cost"))
	s, sensitivity := &solution{}, 0.0
	if m.Horizon == 0 {
		s.scale, s.maxInput = maxCost/(1-beta), max(1, maxCost)/(1-beta)
		sensitivity = growth * s.scale / (1 - beta)
	}
	for range m.Horizon {
		s.scale, sensitivity = maxCost+float64(beta*s.scale), maxCost+float64(beta*growth*sensitivity)
	}
	s.rounding = r.format.methodError * sensitivity
	return s
}

// scaleBy returns a fraction of the scale.
func (s *solution) scaleBy(fraction float64) exact.Q {
	return exact.FromFloat(clampBound(s.scale) * fraction)
}

// makeMonotone makes a game on which fictitious play and mirror descent converge: the kernel
// ignores μ, and the cost is c(x,u) + λ(x)·μ(x) with λ ≥ 0. Often the agents choose their next state.
func makeMonotone(s *source, r *request) {
	states, actions, choosesState := r.size("X"), r.size("U"), s.OneIn(2)
	unit := exact.FromFloat(pick(s, 1, 1, 1, 1, 0x1p-10, 0x1p20))
	for x, byAction := range chunk(r.rows("cost"), actions) {
		congestion := s.Between(0, 9)
		for u, costs := range byAction {
			own, rows := s.Between(-2, 2), r.rows("kernel")[(x*actions+u)*states:][:states]
			if choosesState {
				copy(rows[0], ref.Dirac(states, u%states))
			}
			for z := range costs {
				costs[z] = exact.Int(own).Mul(unit)
				copy(rows[z], rows[0])
			}
			costs[x] = exact.Int(own + congestion).Mul(unit)
		}
	}
}

// solveEquilibrium verifies a plan by its exploitability, which needs no equilibrium of the reference's own.
func solveEquilibrium(r *request) *solution {
	m := r.buildModel()
	s, actions := r.newCostSolution(m, 2), r.size("U")
	measureExploitability := func(rows []ref.Law) exact.Q {
		return game.Evaluate(m, r.buildPlan(rows), s.scaleBy(0x1p-50)).Exploitability.Lo.Max(exact.Zero)
	}
	s.isInexact, s.measuredPart = true, valuePart
	s.zeroError = measureExploitability(slices.Repeat([]ref.Law{ref.Dirac(actions, 0)}, m.Horizon*len(m.States))).Float()
	s.measure = func(v *verifier, plan []exact.Q) {
		v.compareMass(minNegative(plan), exact.Zero, "the plan's most negative probability")
		var rows []ref.Law
		for i, row := range chunk(plan, actions) {
			v.compareMass(exact.Sum(row), exact.One, "the sum of value[%d][%d]", i/len(m.States), i%len(m.States))
			rows = append(rows, float64Format.roundDistribution(floats.FromRationals(ref.Project(row))))
		}
		v.compare(measureExploitability(rows), exact.Zero, "the plan's exploitability")
	}
	s.computeValue = func() (entries []exact.Q) {
		tolerance := s.scaleBy(0x1p-24)
		found, _ := game.Solve(context.Background(), m, tolerance, 1) // the sizes are within its limits
		if !found[0].Within(tolerance) {
			found, _ = game.Solve(context.Background(), m, tolerance, game.DefaultPaths)
		}
		for t := range m.Horizon {
			entries = append(entries, slices.Concat(found[0].Plan.At(t)...)...)
		}
		return entries
	}
	return s
}
