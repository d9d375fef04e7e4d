package theorems

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/internal/labelled"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/mdp"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/team"
)

func newLiftingClaims() []check.Claim {
	const scope = "up to 3 states, 3 actions and 3 agents, with at most 9 tuples of each; kinks and jumps; "
	onTeams := func(generate *rapid.Generator[teamCase], decide func(teamCase) check.Outcome, horizons string) check.Trial {
		return check.Property[teamCase]{Generate: generate, Validate: teamCase.validate, Check: decide, Shrink: teamCase.shrink, Scope: scope + horizons}
	}
	return []check.Claim{
		{
			Name: "lifting/value", Origin: check.Published, Source: "BK Theorem 1(i)", Cases: 200,
			Statement: "The MDP on head counts has the value of the MDP on X^N.",
			Trial:     onTeams(teamCases(teamSizes, true), checkLiftedValue, "finite and infinite horizons"),
		},
		{
			Name: "lifting/ranked-policies", Origin: check.Derived, Source: "repairs BK Theorem 1(ii)", Cases: 200,
			Statement: "Fixed maps γⁱ(own state, μ, own rank among the agents in that state) attain the team's optimum.",
			Trial:     onTeams(teamCases(teamSizes, false), checkRankedMaps, "infinite horizon"),
		},
		{
			Name: "errata/local-policies", Origin: check.Erratum, ExpectRefuted: true, Source: "BK Theorem 1(ii)", Cases: 1000,
			Statement: "Fixed maps γⁱ(own state, μ) attain the team's optimum.",
			Trial:     onTeams(teamCases(teamSizes[:1], false), checkLocalMaps, "infinite horizon"),
		},
	}
}

// teamCase is a team that is small enough for brute force. It starts at the head counts nearest to the model's start.
type teamCase struct {
	Model  modelfile.JSON `json:"model"`
	Agents int            `json:"agents"`
}

const maxTuples = 9

// teamSizes are numbers of states, actions and agents.
var teamSizes = [][3]int{{2, 2, 3}, {2, 2, 2}, {3, 2, 2}, {2, 3, 2}, {2, 2, 3}, {3, 3, 1}, {1, 2, 3}, {2, 1, 3}}

// teamCases yields random models, half of them with a cost for missing a target
// fraction, which makes it pay to split the agents of a state.
func teamCases(sizes [][3]int, withHorizons bool) *rapid.Generator[teamCase] {
	return rapid.Custom(func(t *rapid.T) teamCase {
		size := rapid.SampledFrom(sizes).Draw(t, "size")
		states, actions, agents := size[0], size[1], size[2]
		m := generators.Model(states, actions, generators.Shape(rapid.IntRange(0, int(generators.Jumping)).Draw(t, "shape"))).Draw(t, "model")
		if rapid.Bool().Draw(t, "has a target") {
			target := ref.Const(exact.Frac(rapid.IntRange(min(1, agents-1), agents-1).Draw(t, "target"), agents))
			for x := range m.Cost {
				m.Cost[x] = slices.Repeat([]*ref.Func{ref.Fraction(0).Sub(target).Abs()}, actions)
			}
		}
		if withHorizons {
			m.Horizon = rapid.IntRange(0, 3).Draw(t, "horizon")
		}
		if m.Horizon > 0 {
			m.Terminal = rapid.SliceOfN(generators.Func(states, generators.Kinked), states, states).Draw(t, "terminal")
		}
		return teamCase{modelfile.JSON{Model: m}, agents}
	})
}

func (c teamCase) validate() error {
	if c.Model.Model == nil {
		return errors.New("the model is missing")
	}
	labels := exact.Int(max(len(c.Model.States), len(c.Model.Actions), 2))
	if c.Agents < 1 || c.Agents > maxTuples || exact.Int(maxTuples).Less(labels.Pow(c.Agents)) || c.Model.Horizon > 10 {
		return fmt.Errorf("brute force needs an agent, at most %d tuples of states or of actions, and a horizon of at most 10", maxTuples)
	}
	return simplex.ValidateModel(c.Model.Model)
}

func (c teamCase) shrink() iter.Seq[teamCase] {
	return generators.Edits(slices.Values([]teamCase{{c.Model, c.Agents - 1}}), shrinkModel(c, func(c *teamCase) *modelfile.JSON { return &c.Model }))
}

func (c teamCase) String() string {
	return fmt.Sprintf("%s%d agents, who start at the head counts %v", formatModel(c.Model), c.Agents, team.NearestCounts(c.Model.Start, c.Agents))
}

// compareValues decides that the values of the tuples are those of their head counts.
// The case is informative if there are agents to tell apart and the values differ.
func (c teamCase) compareValues(bruteForce labelled.Team, values []exact.Q, lifted *team.Solution) check.Outcome {
	var parts []check.Outcome
	for i, tuple := range bruteForce.States {
		parts = append(parts, check.Equal(values[i], lifted.At(bruteForce.Counts(tuple)).Lo).About("from the states %v", tuple))
	}
	differs := slices.ContainsFunc(values, func(value exact.Q) bool { return !value.Equal(values[0]) })
	return check.All(parts...).InformativeIf(c.Agents > 1 && differs)
}

func checkLiftedValue(c teamCase) check.Outcome {
	bruteForce := labelled.New(c.Model.Model, c.Agents)
	return c.compareValues(bruteForce, bruteForce.Optimum(), team.Exact(c.Model.Model, c.Agents))
}

func checkRankedMaps(c teamCase) check.Outcome {
	bruteForce, lifted := labelled.New(c.Model.Model, c.Agents), team.Exact(c.Model.Model, c.Agents)
	ranked := bruteForce.AssignByRank(func(time int, counts []int) [][]int { return lifted.Split(time, counts) })
	return c.compareValues(bruteForce, bruteForce.Cost(ranked, 0, 1), lifted)
}

// checkLocalMaps tries all maps, by backtracking. With β > 0, maps attain the
// optimum exactly if their joint action is optimal at every tuple that they reach.
// They may be chosen for the start.
func checkLocalMaps(c teamCase) check.Outcome {
	m := c.Model.Model
	if m.Horizon > 0 || m.Discount.IsZero() {
		return check.Outcome{Status: check.StatusUnmet, Note: "the theorem needs an infinite horizon and β > 0"}
	}
	bruteForce := labelled.New(m, c.Agents)
	stage := bruteForce.MDP()
	values, _ := mdp.Solve(stage, m.Discount)
	q := mdp.Q(stage, m.Discount, values)
	// conflicts reports whether an agent sees the same at the two tuples and acts differently.
	conflicts := func(i, a, j, b int) bool {
		for agent, x := range bruteForce.States[i] {
			if x == bruteForce.States[j][agent] && bruteForce.Actions[a][agent] != bruteForce.Actions[b][agent] {
				return slices.Equal(bruteForce.Counts(bruteForce.States[i]), bruteForce.Counts(bruteForce.States[j]))
			}
		}
		return false
	}
	// extend reports whether the actions taken at the first reached tuples can be completed.
	var extend func(reached, taken []int) bool
	extend = func(reached, taken []int) bool {
		if len(taken) == len(reached) {
			return true
		}
		i := reached[len(taken)]
		for a := range bruteForce.Actions {
			allowed, further := q[i][a].Equal(values[i]), slices.Clone(reached)
			for earlier, b := range taken {
				allowed = allowed && !conflicts(i, a, reached[earlier], b)
			}
			for j, probability := range stage.Kernel[i][a] {
				if !probability.IsZero() && !slices.Contains(further, j) {
					further = append(further, j)
				}
			}
			if allowed && extend(further, append(taken, a)) {
				return true
			}
		}
		return false
	}
	counts := team.NearestCounts(m.Start, c.Agents)
	start := slices.IndexFunc(bruteForce.States, func(tuple []int) bool { return slices.Equal(bruteForce.Counts(tuple), counts) })
	return check.True(extend([]int{start}, nil), "from the states %v the optimum is %v, and all fixed maps cost more", bruteForce.States[start], values[start]).
		InformativeIf(c.Agents > 1)
}
