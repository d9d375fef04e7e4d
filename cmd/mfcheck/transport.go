package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/files/transportfile"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/transport"
)

// transportResult has no value and no plan if a map was asked for and there is none.
type transportResult struct {
	name       string
	Value      *exact.Interval      `json:"value"`
	Plan       transport.Plan       `json:"plan"`
	Potentials map[string][]exact.Q `json:"potentials,omitempty"`
}

func transportCommand() *cobra.Command {
	var monge bool
	var order int
	cmd := &cobra.Command{
		Use:   "transport FILE",
		Short: "Solve an optimal transport problem exactly",
		Long: `Find the cheapest way to move one law onto another, and prove it by its dual.
The file is JSON, of numbers or "p/q", in one of two forms:

  {"from": [0.25, 0.75], "to": [0.5, 0.5], "cost": [[0, 3], [3, 0]]}
  {"from_points": [[0, 0], [1, 0]], "to_points": [[0, 1], [2, 2]]}

For points the value is their Wasserstein distance, and from and to may give
their masses. The plan counts points from 0.`,
		Example: `  mfcheck transport problem.json
  mfcheck transport problem.json --monge --json
  mfcheck transport clouds.json --order 1`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, arguments []string) error {
			if order != 1 && order != 2 || monge && order == 1 {
				return errors.New("--order is 1 or 2, and 2 with --monge")
			}
			problem, err := transportfile.Read(arguments[0])
			if err != nil {
				return err
			}
			if problem.Cost != nil && cmd.Flags().Changed("order") {
				return errors.New("--order is for a file of points, and this one has a cost")
			}
			for _, note := range problem.Notes {
				cmd.PrintErrf("%s: %s\n", arguments[0], note)
			}
			var result transportResult
			err = result.solve(problem, order, monge)
			if errors.Is(err, transport.ErrTooHard) {
				return newInconclusiveError("%v", err)
			}
			return printResult(cmd, result, result.print)
		},
	}
	flags := cmd.Flags()
	flags.Bool("json", false, "print JSON, with the potentials that prove the value")
	flags.BoolVar(&monge, "monge", false, "allow only maps, which split no point's mass")
	flags.IntVar(&order, "order", 2, "for points: 1 gives W1 and 2 gives W2")
	return cmd
}

func (r *transportResult) solve(p *transportfile.Problem, order int, monge bool) (err error) {
	var value exact.Interval
	from, to := p.Clouds()
	r.name = "value"
	switch {
	case monge && p.Cost == nil:
		value, r.Plan, err = transport.MongeW2(from, to)
	case monge:
		r.Plan, err = transport.Monge(p.From, p.To, p.Cost)
		value = exact.Point(r.Plan.Cost(p.Cost))
	case p.Cost != nil:
		s := transport.Solve(p.From, p.To, p.Cost)
		value, r.Plan, r.Potentials = exact.Point(s.Value), s.Plan, map[string][]exact.Q{"from": s.Phi, "to": s.Psi}
	case order == 1:
		r.name = "W1"
		value, r.Plan = transport.W1(from, to)
	default:
		r.name = "W2"
		value, r.Plan = transport.W2(from, to)
	}
	if err == nil {
		r.Value = &value
	}
	return err
}

func (r *transportResult) print(out io.Writer) {
	if r.Value == nil {
		fmt.Fprintln(out, transport.ErrNoMap)
		return
	}
	fmt.Fprintf(out, "%s  %v\n\nfrom\tto\tmass\n", r.name, r.Value)
	for _, move := range r.Plan {
		fmt.Fprintf(out, "%d\t%d\t%v\n", move.From, move.To, exact.Point(move.Mass))
	}
}
