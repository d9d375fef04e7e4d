package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/files/planfile"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/study"
)

type steerFlags struct {
	horizonFlags
	to, weight string
}

func steerCommand() *cobra.Command {
	var f steerFlags
	cmd := &cobra.Command{
		Use:   "steer MODEL --to LAW",
		Short: "Bring the population to a given final law at least cost",
		Long: `Find the cheapest plan that ends at a given law, or prove that none does. That is
exact for a small model that ignores mu. For any other, the plan ends within --tol
of the target, and comes with a lower bound on the cost of reaching it.
--weight W replaces the constraint by a penalty: W times the total variation
between the final law and the target, not discounted.

Exit status: 0 done, or the target is proven unreachable; 2 bad usage or input;
3 no plan was found, or the tolerance was not reached.`,
		Example: `  mfcheck steer model.yaml --to "here: 1/3, there: rest"
  mfcheck steer sis --horizon 5 --to healthy=0.8,sick=0.2
  mfcheck steer sis --horizon 5 --to healthy=0.8,sick=0.2 --weight 10 --flow flow.svg`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, arguments []string) error { return f.run(cmd, arguments[0]) },
	}
	f.addTo(cmd, map[string]string{"plan": "the rules", "flow": "the flow"})
	cmd.Flags().StringVar(&f.to, "to", "", "the final `LAW`: a state, or masses as in \"a: 1/3, b: rest\"")
	cmd.Flags().StringVar(&f.weight, "weight", "", "pay `W` for each unit of mass that misses the target")
	_ = cmd.MarkFlagRequired("to") // the flag exists
	return cmd
}

func (f *steerFlags) run(cmd *cobra.Command, path string) error {
	m, err := f.indexedModel(cmd, path)
	if err != nil {
		return err
	}
	target, err := planfile.ParseLaw(f.to, m.States)
	if err != nil {
		return fmt.Errorf("--to: %w", err)
	}
	var weight *exact.Q
	if cmd.Flags().Changed("weight") {
		value, err := exact.Parse(f.weight)
		if err != nil {
			return fmt.Errorf("--weight: %w", err)
		}
		weight = &value
	}
	bar := f.watch()
	s, err := study.Steer(cmd.Context(), m, target, weight, f.options)
	bar.finish()
	if err != nil {
		return err
	}
	report := struct {
		*study.Steering
		Plan planfile.File `json:"plan"`
	}{s, planfile.Of(m, s.Rules)}
	isUndecided := s.Arrival == study.Undecided
	err = f.finish(cmd, report.Plan, studyResult{
		json: report, text: func(out io.Writer) { printSteering(out, m, s) }, reached: s.Reached || isUndecided,
		tables: map[string]func() *study.Table{"plan": s.Plan, "flow": s.Flow},
	})
	if err == nil && isUndecided {
		return newInconclusiveError("no plan was found that ends within the tolerance of the target, and it is not proven unreachable; raise --effort, or give --weight W")
	}
	return err
}

func printSteering(out io.Writer, m *indexed.Model, s *study.Steering) {
	printModel(out, m)
	printPopulation(out, m, s.Population)
	fmt.Fprintf(out, "target\t%s\n", modelfile.FormatLaw(s.Target, m.States))
	switch s.Arrival {
	case study.Exactly:
		fmt.Fprintf(out, "optimal %s\t%s\n", s.Objective, showBriefly(*s.Optimum))
	case study.Within:
		fmt.Fprintf(out, "optimum with the penalty\t%s, at the weight %v\n", showBriefly(*s.Optimum), s.Weight)
		lo, hi := s.Optimum.Decimals(briefDigits)
		if m.Reward {
			fmt.Fprintf(out, "reward at the target\tat most %s\n", hi)
		} else {
			fmt.Fprintf(out, "cost at the target\tat least %s\n", lo)
		}
	case study.Penalised:
		fmt.Fprintf(out, "optimum with the penalty\t%s\n", showBriefly(*s.Optimum))
	case study.Unreachable:
		fmt.Fprintf(out, "unreachable\tthe least miss of any plan is %s\n", showBriefly(*s.LeastMiss))
	case study.Undecided:
		fmt.Fprintf(out, "least miss\t%s\n", showBriefly(*s.LeastMiss))
	}
	if s.Arrival != study.Exactly {
		fmt.Fprintf(out, "the plan's %s\t%s\nthe plan's miss\t%s\n", s.Objective, showBriefly(s.Value), showBriefly(s.Miss))
	}
	if s.Potential != nil {
		fmt.Fprintln(out, "\nstate\tfinal share\tpotential")
	} else {
		fmt.Fprintln(out, "\nstate\tfinal share")
	}
	for x, state := range m.States {
		fmt.Fprintf(out, "%s\t%s", state, showBriefly(s.Final[x]))
		if s.Potential != nil {
			fmt.Fprintf(out, "\t%s", showBriefly(exact.Point(s.Potential[x])))
		}
		fmt.Fprintln(out)
	}
}
