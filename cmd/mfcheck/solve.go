package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/study"
)

func solveCommand() *cobra.Command {
	var f populationFlags
	cmd := &cobra.Command{
		Use:   "solve MODEL",
		Short: "Enclose a model's optimum, for N agents or infinitely many",
		Long: `Enclose a model's optimum, with proof: that of an infinite population over all
randomised rules, or that of N coordinated agents. MODEL is a model file, or a
built-in model such as taxi, sis, cyber or beach-bar. Ctrl-C gives the enclosure so far.

Exit status: 0 done, 2 bad usage or input, 3 the tolerance was not reached.`,
		Example: `  mfcheck solve taxi --tol 1e-6
  mfcheck solve model.yaml --agents 4 --exact
  mfcheck solve model.yaml --agents 100 --policy policy.csv --values values.svg
  mfcheck solve model.yaml --agents 10..100:10 --csv sweep.csv --plot sweep.png`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, arguments []string) error { return runSolve(cmd, &f, arguments) },
	}
	f.addTo(cmd, map[string]string{"plan": "the optimal rules from the start", "policy": "the optimal policy", "values": "the value function", "flow": "the optimal flow"})
	cmd.Flags().BoolVar(&f.options.Exact, "exact", false, "give a team's optimum as a fraction")
	return cmd
}

func runSolve(cmd *cobra.Command, f *populationFlags, arguments []string) error {
	m, err := readIndexedModel(arguments[0])
	if err != nil {
		return err
	} else if cmd.Flags().Changed("plan") && cmd.Flags().Changed("agents") {
		return errors.New("--plan is for the infinite population; a team's optimum is a --policy")
	} else if err := f.prepare(cmd, m, arguments); err != nil {
		return err
	}
	ctx, bar, optima := cmd.Context(), f.watch(), study.Optima{nil}
	if f.isSweep() {
		optima, err = study.Sweep(ctx, m, f.agents, f.options)
	} else {
		optima[0], err = study.Solve(ctx, m, f.agents[0], f.options)
	}
	bar.finish()
	if err != nil {
		return err
	}
	first := optima[0]
	return f.finish(cmd, studyResult{
		json: first, text: func(out io.Writer) { printOptimum(out, m, first) },
		reached: !slices.ContainsFunc(optima, func(o *study.Optimum) bool { return !o.Reached }),
		tables: map[string]func() *study.Table{
			"plan":   first.Plan,
			"policy": func() *study.Table { return first.Policy(f.grid) },
			"values": func() *study.Table { return first.Values(f.grid) },
			"flow":   func() *study.Table { return first.Flow(ctx, f.steps) },
		},
	}, optima, func(out io.Writer) {
		printModel(out, m)
		printConstants(out, first)
		fmt.Fprintf(out, "values\toptimal %ss\n", first.Objective)
		printSweep(out, optima.Table(), "N", "team_value", "limit_value", "gap")
	})
}

func printConstants(out io.Writer, o *study.Optimum) {
	if c := o.Constants; c == nil {
		fmt.Fprintf(out, "constants\tnone; %v\n", o.NoConstants())
	} else {
		fmt.Fprintf(out, "constants\tdelta %v, Kf %s, Kc %s, span %v\n", c.Delta, showEnclosure(c.Kf), showEnclosure(c.Kc), c.Span)
	}
}

func printOptimum(out io.Writer, m *indexed.Model, o *study.Optimum) {
	printModel(out, m)
	printConstants(out, o)
	printPopulation(out, m, o.Population)
	if !o.Value.IsPoint() {
		fmt.Fprintf(out, "optimal %s\t%s\n", o.Objective, showEnclosure(&o.Value))
	} else if lo, hi := o.Value.Decimals(12); lo == hi {
		fmt.Fprintf(out, "optimal %s\t%v\n", o.Objective, o.Value.Lo)
	} else {
		fmt.Fprintf(out, "optimal %s\t%v\n\tin [%s, %s]\n", o.Objective, o.Value.Lo, lo, hi)
	}
	if o.Team == nil || o.Team.HasPolicy() {
		printFirstStep(out, m, o)
	}
}

func printFirstStep(out io.Writer, m *indexed.Model, o *study.Optimum) {
	plan, label, lineCount := o.Rules(), "first step", 0
	for x, state := range m.States {
		var choices []string
		for u, action := range m.Actions {
			if o.Team != nil {
				if agents := o.Team.Split(0, o.HeadCounts)[x][u]; agents > 0 {
					choices = append(choices, fmt.Sprint(action, " ", agents))
				}
			} else if probability := plan.At(0)[x][u]; !probability.IsZero() {
				choices = append(choices, fmt.Sprintf("%s %.6g", action, probability.Float()))
			}
		}
		if choices == nil {
			continue
		} else if lineCount == maxListedStates {
			fmt.Fprintln(out, "\t...")
			return
		}
		fmt.Fprintf(out, "%s\t%s: %s\n", label, state, strings.Join(choices, ", "))
		label, lineCount = "", lineCount+1
	}
}
