package headcounts_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/solver/headcounts"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/mdp"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Independent agents pay the mean of what each would alone, which exact elimination gives.
// One proposer solves, in turn, chains that mix quickly, slowly, periodically and not at all.
func TestValuesOfIndependentAgents(t *testing.T) {
	lattice, costs := simplex.Lattice{Parts: 3, Total: 12}, []exact.Q{exact.One, exact.Zero, exact.Frac(-1, 3)}
	for _, discount := range []exact.Q{exact.Half, exact.MustParse("0.999")} {
		proposer := headcounts.NewProposer(lattice.Successors(), lattice.Sizes(), discount.Float())
		for _, rate := range []string{"1/2", "1/1000", "1", "0"} {
			rows := []ref.Law{make(ref.Law, 3), make(ref.Law, 3), make(ref.Law, 3)}
			for x, row := range rows {
				row[(x+1)%3], row[x] = exact.MustParse(rate), exact.One.Sub(exact.MustParse(rate))
			}
			moves, alone := make([]headcounts.Move, lattice.Size()), floats.FromRationals(mdp.Evaluate(costs, rows, discount))
			for rank, counts := range lattice.All() {
				moves[rank].Cost = exact.Dot(lattice.Point(counts), costs).Float()
				for x, agents := range counts {
					moves[rank].Groups = append(moves[rank].Groups, headcounts.Group{Agents: agents, Law: floats.FromRationals(rows[x])})
				}
			}
			offsets := proposer.ProposeValues(t.Context(), moves)
			for rank, counts := range lattice.All() {
				offsets[rank] -= floats.Dot(floats.FromRationals(lattice.Point(counts)), alone)
			}
			if spread := slices.Max(offsets) - slices.Min(offsets); math.IsNaN(spread) || spread > 1e-8 {
				t.Errorf("discount %v, rate %s: the errors spread over %g", discount, rate, spread)
			}
		}
	}
}
