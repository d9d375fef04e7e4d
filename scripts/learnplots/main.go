// Command learnplots draws the plots of docs/learn.md, from the repository's root.
// It fails if an error or a loss is not proven to be under its bound.
package main

import (
	"context"
	"fmt"
	"io"
	"log"

	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/files/logfile"
	"github.com/mfcheck/mfcheck/internal/chart"
	"github.com/mfcheck/mfcheck/learn"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/study"
)

var (
	ctx  = context.Background()
	taxi = must(examples.Model("taxi"))
)

func main() {
	must(0, chart.Save("docs/img/learn-bins.png", binCharts()...))
	must(0, chart.Save("docs/img/learn-online.png", onlineChart()))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func requireBound(value, bound exact.Interval) {
	if !value.Hi.AtMost(bound.Lo) {
		log.Fatalf("%v is not under its bound %v", value, bound)
	}
}

// plot adds one point to each series of a chart, and prints them.
func plot(c *chart.Chart, x float64, ys ...float64) {
	for i, y := range ys {
		c.Series[i].X, c.Series[i].Y = append(c.Series[i].X, x), append(c.Series[i].Y, y)
	}
	fmt.Printf("%s, at %.0f: %.3g\n", c.Title, x, ys)
}

func newChart(title, xLabel string, series ...chart.Series) chart.Chart {
	return chart.Chart{Title: title, XLabel: xLabel, LogX: true, LogY: true, Series: series}
}

func measured(name string) chart.Series { return chart.Series{Name: name, Style: chart.LineAndPoints} }
func bound(name string) chart.Series    { return chart.Series{Name: name, Style: chart.Dashed} }

func binCharts() []chart.Chart {
	simulation, options := learn.Simulation{Agents: 20, Restart: 5}, learn.Options{Basis: learn.Bins(5)}
	limit := must(learn.FromTraining(ctx, taxi, must(simulation.Law(taxi)).SeenFrom, options))
	averages := newChart("Largest distance to the exact bin averages", "rows", measured("cost"), measured("kernel"))
	errors := newChart("Uniform error, and uniform/leverage for any θ", "rows", measured("λ_c"), bound("its bound"), measured("λ_T"), bound("its bound"))
	losses := newChart("Loss of 20 agents", "rows", measured("open loop"), bound("finite/open"), measured("closed loop"), bound("finite/closed"))
	for steps := 250; steps <= 1_024_000; steps *= 4 {
		in, out := io.Pipe()
		go func() {
			out.CloseWithError(logfile.Write(out, taxi.States, taxi.Actions, false, simulation.Steps(taxi, steps)))
		}()
		result := must(learn.FromLog(ctx, must(logfile.NewReader("the log", in)), taxi, options))
		comparison, rows := must(result.Compare(ctx, taxi)), float64(steps*simulation.Agents)
		var distances, bounds [2]float64 // of the cost and the kernel
		for i, pair := range result.Pairs {
			for k, e := range []learn.Errors{comparison.Pairs[i].Cost, comparison.Pairs[i].Kernel} {
				for bin, average := range limit.Pairs[i].Theta[k] {
					distances[k] = max(distances[k], pair.Theta[k][bin].Sub(average).Abs().Float())
				}
				requireBound(e.Uniform, *e.AnyTheta)
				bounds[k] = max(bounds[k], e.AnyTheta.Lo.Float())
			}
		}
		plot(&averages, rows, distances[:]...)
		plot(&errors, rows, comparison.CostError.Hi.Float(), bounds[0], comparison.KernelError.Hi.Float(), bounds[1])
		loss := must(study.Loss(ctx, taxi, result.Model, simulation.Agents, study.Options{}))
		var values []float64
		for _, e := range []study.Execution{loss.Open, loss.Closed} {
			requireBound(e.Loss, *e.Bound)
			values = append(values, e.Loss.Hi.Float(), e.Bound.Lo.Float())
		}
		plot(&losses, rows, values...)
	}
	return []chart.Chart{averages, errors, losses}
}

func onlineChart() chart.Chart {
	team := learn.Simulation{Agents: 20, OneAgent: true}
	teamLimit := must(learn.FromTraining(ctx, taxi, must(team.Law(taxi)).SeenFrom, learn.Options{Basis: learn.Polynomials(1)}))

	// The taxi is linear in poly:2, so under any law the exact limit is the true model. A short run whitens.
	population := learn.Simulation{Exploration: learn.Exploration{Common: true}, OneAgent: true}
	pilot := fit.Training{Weights: ref.Uniform(1000)}
	for step := range population.Steps(taxi, len(pilot.Weights)) {
		pilot.Points = append(pilot.Points, step.Mu)
	}
	populationLimit := must(learn.FromTraining(ctx, taxi, pilot.SeenFrom, learn.Options{Basis: learn.Polynomials(2)}))
	population.Seed++

	c := newChart("Largest L2 distance of an online learner to its exact limit", "steps",
		measured("20 agents, poly:1: cost"), measured("20 agents, poly:1: kernel"), measured("infinite, poly:2: cost"), measured("infinite, poly:2: kernel"))
	const first, last = 100, 1_000_000
	byCheckpoint := map[int][]float64{}
	for i, limit := range []*learn.Result{teamLimit, populationLimit} {
		online, steps, checkpoint := must(limit.Online()), 0, first
		for step := range []learn.Simulation{team, population}[i].Steps(taxi, last) {
			online.Observe(step)
			steps++
			if steps < checkpoint {
				continue
			}
			var cost, kernel float64
			for pair := range 4 {
				cost, kernel = max(cost, online.Distance(pair/2, pair%2, 0)), max(kernel, online.Distance(pair/2, pair%2, 1))
			}
			byCheckpoint[steps], checkpoint = append(byCheckpoint[steps], cost, kernel), 10*checkpoint
		}
	}
	for steps := first; steps <= last; steps *= 10 {
		plot(&c, float64(steps), byCheckpoint[steps]...)
	}
	return c
}
