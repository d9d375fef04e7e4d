package report

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/ci"
	"github.com/mfcheck/mfcheck/internal/chart"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit"
)

// figure is a chart with its caption. The plotting library escapes the labels in the SVG.
type figure struct {
	SVG     template.HTML
	Caption string
}

func newFigure(c chart.Chart, caption string) *figure {
	svg, err := c.Inline()
	if err != nil {
		return &figure{Caption: "The plot could not be drawn: " + err.Error()}
	}
	return &figure{template.HTML(svg), caption}
}

// PlotSides plots the left side of a bound against its right side, or returns nil for a claim that is no bound.
func (c claimReport) PlotSides() *figure {
	marked, caption := c.Tightest, "the tightest: "+c.formatTightness()
	if c.Refutation != nil {
		marked, caption = c.Refutation, "the counterexample"
	}
	if marked == nil {
		return nil
	}
	tightest := ci.ListPoints(marked.Outcome)
	if tightest == nil {
		return nil
	}
	points := slices.Concat(c.Points, tightest)
	minimum, maximum := math.Inf(1), math.Inf(-1)
	for _, p := range points {
		minimum, maximum = min(minimum, float64(min(p[0], p[1]))), max(maximum, float64(max(p[0], p[1])))
	}
	plot, scale := chart.Chart{XLabel: "right side", YLabel: "left side"}, func(v float64) float64 { return v }
	if minimum > 0 && maximum > 100*minimum {
		plot, scale = chart.Chart{XLabel: "log₁₀ right side", YLabel: "log₁₀ left side"}, math.Log10
	}
	dots := func(points []ci.Point) chart.Series {
		series, drawn := chart.Series{Style: chart.Points}, map[ci.Point]bool{}
		for _, p := range points {
			if !drawn[p] {
				series.X, series.Y, drawn[p] = append(series.X, scale(float64(p[1]))), append(series.Y, scale(float64(p[0]))), true
			}
		}
		return series
	}
	ends := []float64{scale(minimum), scale(maximum)}
	plot.Series = []chart.Series{dots(c.Points), dots(tightest), {X: ends, Y: ends, Style: chart.Dashed}}
	return newFigure(plot, caption)
}

// plotFlows follows the plan from the start of the true model, which is the first, in each of the models.
func plotFlows(models []*ref.Model, plan ref.Plan) (figures []*figure) {
	const minSteps, maxSteps = 12, 40
	trueModel := models[0]
	steps := min(cmp.Or(trueModel.Horizon, max(minSteps, len(plan.First)+2*len(plan.Cycle))), maxSteps)
	var flows [][][]exact.Interval
	for _, m := range models {
		flows = append(flows, limit.Flow(m, trueModel.Start, plan, steps))
	}
	for x, state := range trueModel.States {
		plot, visited := chart.Chart{XLabel: "time", YLabel: "fraction"}, false
		for i, flow := range flows {
			series := chart.Series{Style: []chart.Style{chart.LineAndPoints, chart.Dashed}[i]}
			// Near a jump an enclosure can grow too wide to stand for a point.
			for t := 0; t < len(flow) && flow[t][x].Width().Float() < 1e-3; t++ {
				series.X, series.Y = append(series.X, float64(t)), append(series.Y, flow[t][x].Mid().Float())
				visited = visited || !flow[t][x].IsZero()
			}
			plot.Series = append(plot.Series, series)
		}
		if visited {
			figures = append(figures, newFigure(plot, fmt.Sprintf("μ(%s)", toOneLine(state))))
		}
	}
	return figures
}
