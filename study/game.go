package study

import (
	"context"
	"slices"

	"github.com/mfcheck/mfcheck/internal/chart"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/game"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// Play is the outcome of a plan that selfish agents all follow, beside the control optimum.
type Play struct {
	// Value is what each agent pays, and BestResponse what one pays who deviates as well as she can.
	Value          exact.Interval `json:"value"`
	BestResponse   exact.Interval `json:"best_response"`
	Exploitability exact.Interval `json:"exploitability"`
	// Optimum is nil until AddOptimum succeeds. PriceOfAnarchy is that of game.PriceOfAnarchy.
	Optimum        *exact.Interval `json:"optimum"`
	PriceOfAnarchy *exact.Interval `json:"price_of_anarchy"`
	Population
	// Reached says that every value is as narrow as was asked.
	Reached bool `json:"reached"`

	model   *forms
	played  *game.Result
	control *infiniteSolution
}

// Compare sets an evaluated plan beside the control optimum, if the model is not too large for that.
func Compare(ctx context.Context, m *ref.Model, played game.Equilibrium, options Options) *Play {
	f := formsOf(m)
	p := NewPlay(f.Model, played.Result(), options.widthFor(f, 0))
	_ = p.AddOptimum(ctx, options) // the Optimum stays nil
	return p
}

// NewPlay states a result in the model's own terms. The exploitability's enclosure should be at most width wide.
func NewPlay(m *indexed.Model, played *game.Result, width exact.Q) *Play {
	f := &forms{Model: m} // only AddOptimum needs the other forms
	return &Play{Value: f.toObjective(played.Cost), BestResponse: f.toObjective(played.Best), Exploitability: clampAtZero(played.Exploitability),
		Population: f.newPopulation(0), Reached: areWithin(width, played.Exploitability), model: f, played: played}
}

// AddOptimum solves the control problem, or returns the reason why it cannot. For a model that fails
// CheckPolicy the enclosure may stay wide, and that counts against Reached only if the options have a Width.
func (p *Play) AddOptimum(ctx context.Context, options Options) (err error) {
	const workDivisor = 10
	f := formsOf(p.model.Model)
	width := options.widthFor(f, 0)
	if p.control, err = f.solveInfinite(ctx, []ref.Law{f.Start}, options.limitEffort("optimum", width), workDivisor); err != nil {
		return err
	}
	optimum := p.control.valueFrom(f.Start).Min(p.played.Cost)
	p.Reached = p.Reached && (areWithin(width, optimum) || p.control.cells == nil && options.Width.IsZero())
	p.Optimum, p.PriceOfAnarchy = new(f.toObjective(optimum)), game.PriceOfAnarchy(f.Reward, p.played.Cost, optimum)
	if p.PriceOfAnarchy != nil { // no plan is better than the optimum
		p.PriceOfAnarchy.Lo = p.PriceOfAnarchy.Lo.Max(exact.One)
	}
	return nil
}

// Plan lists the rules that are played.
func (p *Play) Plan() *Table { return p.model.tabulateHorizon(p.played.Plan.At) }

// Flow lists the distributions under the plan, and under the control optimum.
func (p *Play) Flow() *Table {
	flows := []namedFlow{{"game", p.played.Flow(p.model.Horizon)}}
	if c := p.control; c != nil {
		flows = append(flows, namedFlow{"optimum", c.encloseFlow(c.Start, c.planFrom(c.Start), c.Horizon)})
	}
	return p.model.tabulateFlows(flows...)
}

// SaveFlow saves the Flow as Table.Save does. With many states, a plot is a heat map.
func (p *Play) SaveFlow(path string) error {
	if !p.isHeatMap(path) {
		return p.Flow().Save(path)
	}
	return p.drawHeatMap("distribution of states", p.model.Horizon, func(t int) (masses []float64) {
		for _, mass := range p.played.Mu(t) {
			masses = append(masses, mass.Hi.Float())
		}
		return masses
	}).Save(path)
}

// SavePlan saves the Plan as Table.Save does. With many states, a plot is a heat map for each of the first actions.
func (p *Play) SavePlan(path string) error {
	if !p.isHeatMap(path) {
		return p.Plan().Save(path)
	}
	const maxActions = 10
	var charts []chart.Chart
	for u, action := range p.model.Actions[:min(len(p.model.Actions), maxActions)] {
		charts = append(charts, p.drawHeatMap("probability of the action "+action, p.model.Horizon-1, func(t int) (probabilities []float64) {
			for law := range slices.Chunk(game.Approximate(p.played.Plan, t), len(p.model.Actions)) {
				probabilities = append(probabilities, law[u])
			}
			return probabilities
		}))
	}
	return chart.Save(path, charts...)
}

func (p *Play) isHeatMap(path string) bool {
	const maxLineStates = 8
	_, err := chart.Format(path)
	return err == nil && len(p.model.States) > maxLineStates
}

// drawHeatMap shows a number for each state, at evenly spaced times from 0 to lastTime.
func (p *Play) drawHeatMap(title string, lastTime int, columnAt func(t int) []float64) chart.Chart {
	const maxTimes = 200
	columns := make([][]float64, min(lastTime+1, maxTimes))
	for i := range columns {
		columns[i] = columnAt(i * lastTime / max(len(columns)-1, 1))
	}
	return chart.Chart{Title: title, XLabel: "time", YLabel: "state",
		HeatMap: &chart.HeatMap{Columns: columns, MaxX: lastTime, MaxY: len(p.model.States) - 1}}
}

// SaveConvergence saves the estimates that game.Search.Progress received, as Table.Save does.
func SaveConvergence(path string, exploitabilities []float64) error {
	table, least := &Table{ExactColumns: []string{"iteration", "exploitability"}}, chart.Series{Name: "least so far", Style: chart.Dashed}
	for i, estimate := range exploitabilities {
		table.add([]exact.Q{exact.Int(i + 1), exact.FromFloat(estimate)})
		least.X, least.Y = append(least.X, float64(i+1)), append(least.Y, estimate)
		least.Y[i] = min(estimate, least.Y[max(i-1, 0)])
	}
	if _, err := chart.Format(path); err != nil {
		return table.Save(path)
	}
	estimates := chart.Series{Name: "estimate", X: least.X, Y: exploitabilities}
	return chart.Chart{XLabel: "iteration", YLabel: "exploitability", LogY: true, Series: []chart.Series{estimates, least}}.Save(path)
}
