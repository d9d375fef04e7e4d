package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/study"
)

func lossCommand() *cobra.Command {
	var f populationFlags
	cmd := &cobra.Command{
		Use:   "loss TRUE LEARNED",
		Short: "Enclose what is lost by planning in a learned model",
		Long: `Run a learned model's optimal policy in the true model, and enclose its cost and
its loss, beside our derived bounds. Open loop follows the rules planned along the learned
model's own flow. Closed loop feeds its policy the true law. With --agents, each
of N agents draws its own action; give one model twice to see what that alone costs.

Exit status: 0 done, 2 bad usage or input, 3 the tolerance was not reached.`,
		Example: `  mfcheck loss true.yaml learned.yaml
  mfcheck loss true.yaml learned.yaml --agents 20 --plan plan.json --flow flow.svg
  mfcheck loss taxi taxi --agents 2,10,100 --plot taxi.svg`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, arguments []string) error { return runLoss(cmd, &f, arguments) },
	}
	f.addTo(cmd, map[string]string{"plan": "the rules of open loop", "policy": "the rules of closed loop", "flow": "the infinite population's planned and true flows"})
	return cmd
}

func runLoss(cmd *cobra.Command, f *populationFlags, arguments []string) error {
	trueModel, err := readIndexedModel(arguments[0])
	learned := trueModel
	if err == nil && arguments[1] != arguments[0] {
		learned, err = readIndexedModel(arguments[1])
	}
	if err != nil {
		return err
	} else if err := f.prepare(cmd, learned, arguments); err != nil {
		return err
	}
	bar := f.watch()
	sweep, err := study.LossSweep(cmd.Context(), trueModel, learned, f.agents, f.options)
	bar.finish()
	if err != nil {
		return err
	}
	first := sweep[0]
	return f.finish(cmd, studyResult{
		json: first, text: func(out io.Writer) { printLosses(out, trueModel, first) },
		reached: !slices.ContainsFunc(sweep, func(l *study.Losses) bool { return !l.Reached }),
		tables: map[string]func() *study.Table{
			"plan":   first.Plan,
			"policy": func() *study.Table { return first.Policy(f.grid) },
			"flow":   func() *study.Table { return first.Flow(f.steps) },
		},
	}, sweep, func(out io.Writer) {
		printModel(out, trueModel)
		printSweep(out, sweep.Table(), "N", "team_value", "open_loss", "open_bound", "closed_loss", "closed_bound", "closed_excess")
		fmt.Fprintf(out, "A loss is against the team's optimal %s, and an excess against the infinite population's.\n", first.Objective)
		printUnmet(out, first.Open.Bounds[0], first.Closed.Bounds[0])
	})
}

func printLosses(out io.Writer, m *indexed.Model, l *study.Losses) {
	printModel(out, m)
	printPopulation(out, m, l.Population)
	for _, line := range [][]string{{"constants", "delta", "Kf", "Kc", "span"}, {"errors", "lambda_c", "lambda_T", "M"}} {
		var texts []string
		for _, name := range line[1:] {
			if value, ok := l.Constants[name]; ok {
				texts = append(texts, name+" "+showRoughly(value))
			}
		}
		if texts != nil {
			fmt.Fprintf(out, "%s\t%s\n", line[0], strings.Join(texts, ", "))
		}
	}
	fmt.Fprintf(out, "optimal %s\t%s for the infinite population\n", l.Objective, showEnclosure(&l.LimitValue))
	if l.TeamValue != nil {
		fmt.Fprintf(out, "\t%s for the team\n", showEnclosure(l.TeamValue))
	}
	for i, e := range []study.Execution{l.Open, l.Closed} {
		value, eps := cmp.Or(e.Reward, &e.Cost), "not proven"
		if e.Eps != nil {
			eps = showRoughly(e.Eps)
		}
		fmt.Fprintf(out, "\n%s loop\n  %s\t%s\n  loss\t%s\n  eps\t%s\n", []string{"open", "closed"}[i], l.Objective, showEnclosure(value), showEnclosure(&e.Loss), eps)
		for _, bound := range e.Bounds {
			upperEnd := "none"
			if bound.Value != nil {
				_, upperEnd = bound.Value.Decimals(6)
			}
			fmt.Fprintf(out, "  bound\t%s (%s)\n", upperEnd, bound.Claim)
		}
	}
	printUnmet(out, slices.Concat(l.Open.Bounds, l.Closed.Bounds)...)
}

func showRoughly(value *exact.Interval) string {
	if value == nil || value.IsPoint() && value.Lo.Bits() <= 20 {
		return showEnclosure(value)
	}
	lo, hi := value.Decimals(4)
	return "[" + lo + ", " + hi + "]"
}

// printUnmet gives each hypothesis that fails once, with the bounds that need it.
func printUnmet(out io.Writer, bounds ...study.Bound) {
	var reasons []string
	claims := map[string][]string{}
	for _, bound := range bounds {
		if bound.Value == nil {
			if claims[bound.Unmet] == nil {
				reasons = append(reasons, bound.Unmet)
			}
			claims[bound.Unmet] = append(claims[bound.Unmet], bound.Claim)
		}
	}
	for _, reason := range reasons {
		fmt.Fprintf(out, "\nNo bound from %s:\n  %s\n", strings.Join(claims[reason], ", "), reason)
	}
}
