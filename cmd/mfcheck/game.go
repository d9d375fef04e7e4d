package main

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/planfile"
	"github.com/mfcheck/mfcheck/internal/chart"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/game"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/study"
)

// maxListedSize limits states·actions·horizon for the plans in --json, and for tables of a plan or a flow.
const maxListedSize = 2_000_000

type gameFlags struct {
	horizonFlags
	given, exploitability string
	paths                 int
	noOptimum             bool

	history []float64 // the search's estimates of the exploitability
}

func gameCommand() *cobra.Command {
	var f gameFlags
	cmd := &cobra.Command{
		Use:   "game MODEL",
		Short: "Find an equilibrium of selfish agents, or evaluate a given plan",
		Long: `Find equilibria of the model's mean-field game, prove how much one agent could
still gain by deviating, and set the worst of them beside the control optimum.
With --given, do that for a plan of your own. An interrupt prints the best plan so far.

Exit status: 0 done, 2 bad usage or input, 3 no equilibrium was found, or the
tolerance was not reached.`,
		Example: `  mfcheck game sis --horizon 50
  mfcheck game crowd --save plan.json --flow flow.png --convergence search.png
  mfcheck game model.yaml --given plan.json --no-optimum --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, arguments []string) error { return f.run(cmd, arguments[0]) },
	}
	f.addTo(cmd, map[string]string{"plan": "the rules that are played", "flow": "the flows of the game and the optimum",
		"convergence": "the estimated exploitability of each iteration"})
	flags := cmd.Flags()
	flags.StringVar(&f.given, "given", "", "evaluate the plan in `FILE`, or the plan uniform, and search for none")
	flags.StringVar(&f.exploitability, "exploitability", "", "the most that deviating may gain at an equilibrium, `E` (default: 1e-9 of the range of the costs; 1e-6 in a large game)")
	flags.IntVar(&f.paths, "paths", 0, "search `K` times; more may find worse equilibria, and 1 stops at the first (default: 6 in a small game)")
	flags.BoolVar(&f.noOptimum, "no-optimum", false, "leave out the control optimum and the price of anarchy")
	for _, name := range []string{"paths", "exploitability", "convergence"} {
		cmd.MarkFlagsMutuallyExclusive("given", name)
	}
	return cmd
}

// gameReport is the result, as --json prints it.
type gameReport struct {
	*study.Play
	Equilibria []exact.Interval `json:"equilibria"` // the value of each that was found
	Tolerance  exact.Q          `json:"tolerance"`
	Plan       jsontext.Value   `json:"plan"`
	Response   jsontext.Value   `json:"response"`

	played     game.Plan
	optimumErr error // why there is no optimum, if one was asked for
}

func (f *gameFlags) run(cmd *cobra.Command, path string) error {
	m, err := f.indexedModel(cmd, path, f.given)
	if err != nil {
		return err
	} else if err := cmp.Or(game.CheckSize(m), f.checkTableSizes(m)); err != nil {
		return err
	}
	bar := f.watch()
	report, err := f.play(cmd, m, bar)
	bar.finish()
	if _, isModelError := errors.AsType[*indexed.Error](err); isModelError {
		return fmt.Errorf("%s: %w", path, err)
	} else if err != nil {
		return err
	}
	isSolved := f.given != "" || len(report.Equilibria) > 0
	result := studyResult{json: report, text: func(out io.Writer) { report.print(out, m) }, reached: report.Reached || !isSolved}
	if err := f.studyFlags.finish(cmd, result, func() error { return f.saveFiles(m, report) }); err != nil || isSolved {
		return err
	}
	advice := "Try more --paths or --effort, or a larger --exploitability"
	if m.MayJump() {
		advice += ". A model with jumps may have no equilibrium"
	}
	return newInconclusiveError("no equilibrium was found; this is the least exploitable plan, and the bound is %.3g. %s", report.Tolerance.Float(), advice)
}

func (f *gameFlags) checkTableSizes(m *indexed.Model) error {
	for name, size := range map[string]int{"plan": len(m.Cost) * m.Horizon, "flow": len(m.States) * m.Horizon} {
		for _, path := range *f.exports[name] {
			if _, notPlot := chart.Format(path); notPlot != nil && size > maxListedSize {
				return fmt.Errorf("%s would have %d numbers, above the limit of %d for a table; use a plot, or --save", path, size, maxListedSize)
			}
		}
	}
	return nil
}

func (f *gameFlags) newSearch(cmd *cobra.Command, m *indexed.Model, bar *progress) (search game.Search, err error) {
	search = game.DefaultSearch(cmd.Context(), m)
	if cmd.Flags().Changed("exploitability") {
		if search.Tolerance, err = exact.Parse(f.exploitability); err != nil || search.Tolerance.Sign() < 0 {
			return search, fmt.Errorf("--exploitability needs a number that is not negative, not %.40q", f.exploitability)
		}
	}
	if cmd.Flags().Changed("paths") {
		search.Paths, search.FirstOnly = f.paths, f.paths == 1
	}
	if f.options.Width.Sign() > 0 {
		search.Width = search.Width.Min(f.options.Width)
	}
	least := math.MaxFloat64
	search.Effort, search.Progress = f.effort, func(exploitability float64) {
		if exploitability <= math.MaxFloat64 {
			f.history, least = append(f.history, exploitability), min(least, exploitability)
			bar.describe(fmt.Sprintf("iteration %d: exploitability %.1e", len(f.history), least))
		}
	}
	return search, nil
}

func (f *gameFlags) findPlans(ctx context.Context, m *indexed.Model, search game.Search) (found []*game.Result, err error) {
	var plan game.Plan
	switch f.given {
	case "":
		return game.SolveIndexed(ctx, m, search)
	case "uniform":
		plan = game.Uniform(len(m.States), len(m.Actions))
	default:
		if plan, err = planfile.Read(f.given, m); err != nil {
			return nil, err
		}
	}
	result, err := game.EvaluateIndexed(ctx, m, plan, search.Width)
	return []*game.Result{result}, err
}

func (f *gameFlags) play(cmd *cobra.Command, m *indexed.Model, bar *progress) (report gameReport, err error) {
	ctx := cmd.Context()
	search, err := f.newSearch(cmd, m, bar)
	if err != nil {
		return report, err
	}
	found, err := f.findPlans(ctx, m, search)
	if err != nil {
		return report, err
	}
	width := cmp.Or(f.options.Width, search.CostRange.Mul(exact.MustParse("1e-4")))
	report = gameReport{Play: study.NewPlay(m, found[0], width), Tolerance: search.Tolerance, played: found[0].Plan}
	if !f.noOptimum && ctx.Err() == nil {
		report.optimumErr = report.AddOptimum(ctx, f.options)
	}
	report.Equilibria = []exact.Interval{}
	for _, result := range found {
		if f.given == "" && result.Within(search.Tolerance) {
			report.Equilibria = append(report.Equilibria, study.NewPlay(m, result, width).Value)
		}
	}
	if cmd.Flags().Changed("json") && len(m.Cost)*m.Horizon <= maxListedSize {
		if report.Plan, err = planfile.Format(m, found[0].Plan); err == nil {
			report.Response, err = planfile.Format(m, found[0].Response)
		}
	}
	return report, err
}

// saveFiles makes no table for a plot of a large game.
func (f *gameFlags) saveFiles(m *indexed.Model, report gameReport) (err error) {
	if f.save != "" {
		var data []byte
		if data, err = planfile.Format(m, report.played); err == nil {
			err = files.Write(f.save, data)
		}
	}
	for _, path := range *f.exports["plan"] {
		err = errors.Join(err, report.SavePlan(path))
	}
	for _, path := range *f.exports["flow"] {
		err = errors.Join(err, report.SaveFlow(path))
	}
	for _, path := range *f.exports["convergence"] {
		err = errors.Join(err, study.SaveConvergence(path, f.history))
	}
	return err
}

func (r gameReport) print(out io.Writer, m *indexed.Model) {
	printModel(out, m)
	if len(m.States) <= maxListedStates {
		printPopulation(out, m, r.Population)
	}
	if n := len(r.Equilibria); n > 1 {
		fmt.Fprintf(out, "equilibria\t%d found; the best has the %s %s, and this is the worst\n", n, r.Objective, showBriefly(r.Equilibria[n-1]))
	}
	fmt.Fprintf(out, "%s\t%s\nbest response\t%s\nexploitability\t%s\n", r.Objective, showBriefly(r.Value), showBriefly(r.BestResponse), showBriefly(r.Exploitability))
	if r.optimumErr != nil {
		fmt.Fprintf(out, "control optimum\tnot computed: %v\n", r.optimumErr)
	} else if r.Optimum != nil {
		fmt.Fprintf(out, "control optimum\t%s\n", showBriefly(*r.Optimum))
	}
	switch {
	case r.PriceOfAnarchy == nil:
	case len(r.Equilibria) == 0:
		fmt.Fprintf(out, "ratio\t%s\n", showBriefly(*r.PriceOfAnarchy))
	default: // a worse equilibrium may exist
		fmt.Fprintf(out, "price of anarchy\tat least %s\n", showLowerEnd(*r.PriceOfAnarchy))
	}
}

func showLowerEnd(value exact.Interval) string {
	if value.Lo.Bits() <= maxShortBits {
		return value.Lo.String()
	}
	lower, _ := value.Decimals(briefDigits)
	return lower
}
