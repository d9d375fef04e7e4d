package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/bounds"
	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ci/report"
	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/fuzz"
	"github.com/mfcheck/mfcheck/theorems"
)

func replayCommand() *cobra.Command {
	var asJSON, asLaTeX bool
	command := &cobra.Command{
		Use:   "replay FILE",
		Short: "Decide a saved counterexample again, from the file alone",
		Long: "Replay validates the stored case and decides it with no search. It trusts no stored result.\n" +
			"It exits 0 if it confirms the refutation, 1 if the file refutes nothing, and 3 if it stays undecided.",
		Example: "  mfcheck replay mfcheck-out/bound.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			stored, err := check.ReadCounterexample(args[0])
			if err != nil {
				return err
			}
			claim, err := findStoredClaim(stored)
			var attempt check.Attempt
			if err == nil {
				attempt, err = claim.Trial.Replay(stored.Case)
			}
			if err != nil {
				return &files.Error{File: args[0], Cause: err.Error()}
			}
			outcome := attempt.Outcome
			switch {
			case asLaTeX:
				_, err = fmt.Fprint(cmd.OutOrStdout(), report.LaTeX(claim, attempt))
			case asJSON:
				err = printJSON(cmd.OutOrStdout(), map[string]any{"name": claim.Name, "statement": claim.Statement,
					"confirmed": outcome.Status == check.StatusRefuted, "outcome": outcome})
			default:
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n%s\n%s\n", claim.Name, claim.Statement, check.Unit{Attempt: attempt}.Witness(), report.DescribeReplay(outcome))
			}
			if err != nil || outcome.Status == check.StatusRefuted {
				return err
			} else if outcome.Status == check.StatusUndecided {
				return exitStatus(check.ExitInconclusive)
			}
			return exitStatus(check.ExitRefuted)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.Flags().BoolVar(&asLaTeX, "latex", false, "print the case and both sides as a LaTeX fragment")
	command.MarkFlagsMutuallyExclusive("json", "latex")
	return command
}

// findStoredClaim returns the claim that a counterexample speaks of.
func findStoredClaim(stored check.Counterexample) (check.Claim, error) {
	if fuzz.IsStored(stored) {
		return fuzz.Stored(stored)
	} else if stored.Definition != nil {
		return bounds.Stored(stored)
	} else if claim, ok := theorems.Named(stored.Claim); ok {
		return claim, nil
	}
	return check.Claim{}, fmt.Errorf("the catalogue has no claim %q; a claim written in Go is replayed by its own program", stored.Claim)
}
