package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/bounds"
	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ref/expr"
)

func listCommand() *cobra.Command {
	var names, functions bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the catalogue, or the names and functions that formulas may use",
		Example: "  mfcheck list\n  mfcheck list --functions\n  mfcheck list --names",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case functions:
				return printFunctions(cmd)
			case names:
				return printResult(cmd, map[string]any{"names": bounds.Names()}, func(out io.Writer) {
					for _, name := range bounds.Names() {
						fmt.Fprintf(out, "%s\t%s\n", name.Name, name.Meaning)
					}
				})
			}
			return printCatalogue(cmd)
		},
	}
	cmd.Flags().BoolVar(&functions, "functions", false, "list the built-in functions and operators")
	cmd.Flags().BoolVar(&names, "names", false, "list the quantities of a claim file that has no \"given\"")
	addJSONFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("functions", "names")
	return cmd
}

func printFunctions(cmd *cobra.Command) error {
	var records []map[string]string
	for _, builtin := range expr.Builtins() {
		records = append(records, map[string]string{"name": builtin.Name, "signature": builtin.Signature, "doc": builtin.Doc})
	}
	return printResult(cmd, map[string]any{"functions": records}, func(out io.Writer) {
		for _, builtin := range expr.Builtins() {
			fmt.Fprintf(out, "%v\n    %s\n", builtin, builtin.Doc)
		}
		fmt.Fprintln(out, "\nIn a shape, a capital letter is one axis and *B is any number of axes. Other arguments are scalars, unless the function is entrywise.")
	})
}

func printCatalogue(cmd *cobra.Command) error {
	type record struct {
		Name            string        `json:"name"`
		Statement       string        `json:"statement"`
		Source          string        `json:"source"`
		Origin          check.Origin  `json:"origin"`
		Expected        check.Verdict `json:"expected"`
		AddedHypothesis string        `json:"added_hypothesis,omitempty"`
	}
	var records []record
	for _, c := range loadCatalogue() {
		records = append(records, record{c.Name, c.Statement, c.Source, c.Origin, c.Expected(), c.AddedHypothesis})
	}
	return printResult(cmd, map[string]any{"claims": records}, func(out io.Writer) {
		for _, c := range records {
			fmt.Fprintf(out, "%s  (%s; %s)", c.Name, c.Origin, c.Source)
			if c.Expected == check.Refuted {
				fmt.Fprint(out, "  [false: expected to be refuted]")
			}
			if c.AddedHypothesis != "" {
				fmt.Fprintf(out, "  [added hypothesis: %s]", c.AddedHypothesis)
			}
			fmt.Fprintf(out, "\n    %s\n", c.Statement)
		}
	})
}
