package main

import (
	"errors"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/files/logfile"
	"github.com/mfcheck/mfcheck/learn"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

func simulateCommand() *cobra.Command {
	var simulation learn.Simulation
	var steps int
	var noise string
	cmd := &cobra.Command{
		Use:   "simulate MODEL --steps T",
		Short: "Write an exploration log",
		Long: `Write an exploration log, as CSV on standard output. Every action is equally likely.
With --agents, each step has a row for each agent. Without it the population is
infinite, and each step has a row for each state, action and next state, weighted
by its exact mass. A model that reads t starts again after its horizon.
Irrational numbers have 13 digits. The same arguments give the same log.`,
		Example: `  mfcheck simulate taxi.yaml --agents 20 --steps 5000 --restart 5 > log.csv
  mfcheck simulate taxi.yaml --steps 100 --restart 2 > exact.csv
  mfcheck simulate taxi.yaml --noise common --one-agent --steps 100000 > stream.csv`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, arguments []string) error {
			if err := requirePositive(cmd, "steps", "agents", "restart"); err != nil {
				return err
			} else if steps == 0 {
				return errors.New("say how long to explore with --steps")
			} else if noise != "common" && noise != "private" {
				return fmt.Errorf("--noise is private or common, not %q", noise)
			}
			simulation.Exploration.Common = noise == "common"
			model, err := readIndexedModel(arguments[0])
			if err != nil {
				return err
			}
			return writeLog(cmd, simulation, model, steps)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&steps, "steps", 0, "the number of time steps")
	flags.IntVar(&simulation.Agents, "agents", 0, "the number of agents (default: an infinite population)")
	flags.IntVar(&simulation.Restart, "restart", 0, "draw a new mu, uniformly, after every so many steps")
	flags.StringVar(&noise, "noise", "private", "private: each agent draws its own action; common: those in one state share a draw")
	flags.BoolVar(&simulation.OneAgent, "one-agent", false, "log one agent only, as an online learner sees it")
	flags.Uint64Var(&simulation.Seed, "seed", 0, "the seed")
	return cmd
}

// writeLog writes no header if the first step fails.
func writeLog(cmd *cobra.Command, simulation learn.Simulation, model *indexed.Model, steps int) error {
	bar := startProgress("simulating")
	defer bar.finish()
	next, stop := iter.Pull2(simulation.IndexedSteps(model, steps))
	defer stop()
	step, stepErr, hasStep := next()
	if stepErr != nil {
		return stepErr
	}
	err := logfile.Write(cmd.OutOrStdout(), model.States, model.Actions, simulation.Weighted(), func(yield func(logfile.Step) bool) {
		for hasStep && stepErr == nil && cmd.Context().Err() == nil && yield(step) {
			step, stepErr, hasStep = next()
		}
	})
	if stepErr != nil {
		return fmt.Errorf("the log is incomplete: %w", stepErr)
	} else if cmd.Context().Err() != nil {
		return errors.New("interrupted; the log is incomplete")
	}
	return err
}
