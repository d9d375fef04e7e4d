package fuzz

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/mdp"
)

func (r *request) buildStage() ref.Stage {
	return ref.Stage{Cost: r.rows("cost"), Kernel: chunk(r.laws("kernel"), r.size("U"))}
}

func solveDiscounted(r *request) *solution {
	discount := r.scalar("discount")
	return r.solveMDP(r.buildStage(), discount, exact.One.Div(exact.One.Sub(discount)).Float())
}

// solveMDP needs a bound on the expected discounted number of steps. A policy is verified by its exact cost.
func (r *request) solveMDP(stage ref.Stage, discount exact.Q, stepCount float64) *solution {
	value, choice := mdp.Solve(stage, discount)
	s := &solution{scale: maxAbs(value), rounding: r.format.methodError * maxAbs(value) * stepCount,
		maxInput: max(1, maxAbs(r.entries("cost"))) * stepCount, measuredPart: "policy"}
	s.setValue(value...).parts["policy"] = mapSlice(choice, exact.Int[int])
	s.measure = func(v *verifier, policy []exact.Q) {
		actions := r.size("U")
		isInvalid := func(u exact.Q) bool { return u.Sign() < 0 || !u.Equal(u.Floor()) || !u.Less(exact.Int(actions)) }
		if x := slices.IndexFunc(policy, isInvalid); x >= 0 {
			v.report(malformed, "policy[%d]: %v is not an integer from 0 to %d", x, policy[x], actions-1)
		} else if chosen := mapSlice(policy, toInt); !slices.Equal(chosen, choice) {
			cost, next := stage.Under(ref.Pure(actions, chosen))
			for x, policyValue := range mdp.Evaluate(cost, next, discount) {
				v.compare(policyValue, value[x], "the policy's cost from state %d", x)
			}
		}
	}
	return s
}

func allowOneAction(s *source, r *request) {
	for _, allowed := range r.rows("allowed") {
		allowed[s.IntN(len(allowed))] = exact.One
	}
}

// makeAbsorbing puts the states in a random order, makes the first ones absorbing, and lets every action of another move to an earlier one.
func makeAbsorbing(s *source, r *request) {
	stage, order, absorbing := r.buildStage(), s.Perm(r.size("X")), r.entries("absorbing")
	absorbingCount, minExit := 1+s.IntN(1+len(order)/3), exact.Frac(1, 8)
	clear(absorbing)
	for rank, x := range order {
		for u, row := range stage.Kernel[x] {
			if rank < absorbingCount {
				absorbing[x], stage.Cost[x][u] = exact.One, exact.Zero
				copy(row, ref.Dirac(len(order), x))
			} else if earlier := order[s.IntN(rank)]; row[earlier].Less(minExit) {
				for y := range row {
					row[y] = row[y].Mul(exact.Half)
				}
				row[earlier] = row[earlier].Add(exact.Half)
			}
		}
	}
}

// validateAbsorbing requires absorbing states to be free and closed, and every policy to reach one.
func validateAbsorbing(r *request) error {
	stage := r.buildStage()
	isTerminating := slices.Clone(r.entries("absorbing")) // 0 or 1
	for x, rows := range stage.Kernel {
		for u, row := range rows {
			if !isTerminating[x].IsZero() && (!row[x].Equal(exact.One) || !stage.Cost[x][u].IsZero()) {
				return fmt.Errorf("state %d is absorbing, so cost[%[1]d][%d] must be 0 and kernel[%[1]d][%d][%[1]d] must be 1", x, u)
			}
		}
	}
	avoidsTermination := func(row ref.Law) bool { return exact.Dot(row, isTerminating).IsZero() }
	for range stage.Kernel {
		for x, rows := range stage.Kernel {
			if isTerminating[x].IsZero() && !slices.ContainsFunc(rows, avoidsTermination) {
				isTerminating[x] = exact.One
			}
		}
	}
	if slices.ContainsFunc(isTerminating, exact.Q.IsZero) {
		return errors.New("some policy never reaches an absorbing state")
	}
	return nil
}

// solveAbsorbing removes the mass that is absorbed. I − P is then regular for every policy, so policy iteration needs no discount.
func solveAbsorbing(r *request) *solution {
	stage, states, actions := r.buildStage(), r.size("X"), r.size("U")
	for x, isAbsorbing := range r.entries("absorbing") {
		if !isAbsorbing.IsZero() {
			stage.Kernel[x] = slices.Repeat([]ref.Law{make(ref.Law, states)}, actions)
		}
	}
	rewardPerStep := chunk(slices.Repeat([]exact.Q{exact.One.Neg()}, states*actions), actions)
	maxSteps, _ := mdp.Solve(ref.Stage{Cost: rewardPerStep, Kernel: stage.Kernel}, exact.One)
	return r.solveMDP(stage, exact.One, maxAbs(maxSteps))
}
