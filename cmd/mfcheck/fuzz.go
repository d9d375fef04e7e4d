package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ci"
	"github.com/mfcheck/mfcheck/fuzz"
)

// fuzzFlags are the flags of fuzz that check does not have.
type fuzzFlags struct {
	fuzz.Options
	relative, absolute, specPaths []string
	set                           *pflag.FlagSet
}

func (f *fuzzFlags) addTo(cmd *cobra.Command) {
	f.set = pflag.NewFlagSet("fuzz", pflag.ContinueOnError)
	f.set.SortFlags = false
	f.set.StringSliceVar(&f.Ops, "ops", nil, "test only the operations `A,B`, and require them")
	addSpecFlag(f.set, &f.specPaths)
	f.set.StringArrayVar(&f.Assume, "assume", nil, "send only requests that meet the `COMPARISON`, such as \"discount > 0\"; may be repeated")
	f.set.BoolVar(&f.KeepGoing, "keep-going", false, "go on after a failure, and report each distinct kind once")
	f.set.StringVar((*string)(&f.Precision), "precision", string(fuzz.Float64), "send only numbers of the `FORMAT` float32 or float64, and allow for its rounding")
	f.set.Float64Var(&f.Approximate, "approximate", 0, "allow an error of `T` times the scale of the problem's data, for iterative and regularised solvers")
	f.set.StringSliceVar(&f.relative, "tol", nil, "allow an operation an error of T times the answer's scale: `OP=T`")
	f.set.StringSliceVar(&f.absolute, "abs-tol", nil, "allow an operation a further error of A, whatever the scale: `OP=A`")
	f.set.BoolVar(&f.Strict, "strict", false, "fail on a loss of accuracy")
	f.set.IntVar(&f.MaxStates, "max-states", 0, "generate up to `N` states or points (default: each operation's own)")
	f.set.IntVar(&f.MaxAgents, "max-agents", 0, fmt.Sprintf("generate teams of up to `N` agents (default %d)", fuzz.DefaultMaxAgents))
	f.set.DurationVar(&f.Timeout, "timeout", 0, fmt.Sprintf("wait `D` for a reply (default %v, and 30s for an optimal value)", fuzz.DefaultTimeout))
	f.set.DurationVar(&f.StartupTimeout, "startup-timeout", fuzz.DefaultStartupTimeout, "wait `D` for the first reply to each operation")
	cmd.Flags().AddFlagSet(f.set)
	_ = cmd.RegisterFlagCompletionFunc("ops", cobra.FixedCompletions(fuzz.Operations(), cobra.ShellCompDirectiveNoFileComp))
}

func addSpecFlag(flags *pflag.FlagSet, paths *[]string) {
	flags.StringArrayVar(paths, "spec", nil, "use the operation that `FILE` specifies, in place of the built-in ones; may be repeated")
}

func readSpecs(paths []string) (specs []*fuzz.Spec, err error) {
	for _, path := range paths {
		spec, err := fuzz.ReadSpec(path)
		if err != nil {
			return nil, err
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

func (f *fuzzFlags) parse(cmd *cobra.Command) error {
	if f.set.Changed("ops") && len(f.Ops) == 0 {
		return errors.New("--ops names no operation")
	}
	for i := range f.Ops {
		f.Ops[i] = strings.TrimSpace(f.Ops[i])
	}
	var relativeErr, absoluteErr, specErr error
	f.Relative, relativeErr = parseTolerances("tol", f.relative)
	f.Absolute, absoluteErr = parseTolerances("abs-tol", f.absolute)
	f.Specs, specErr = readSpecs(f.specPaths)
	return cmp.Or(requirePositive(cmd, "max-states", "max-agents", "timeout", "startup-timeout"), relativeErr, absoluteErr, specErr)
}

func parseTolerances(flag string, pairs []string) (map[string]float64, error) {
	tolerances := map[string]float64{}
	for _, pair := range pairs {
		name, text, _ := strings.Cut(pair, "=")
		tolerance, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil {
			return nil, fmt.Errorf("--%s takes an operation and a number, as in limit_value=1e-3, and not %.60q", flag, pair)
		}
		tolerances[strings.TrimSpace(name)] = tolerance
	}
	return tolerances, nil
}

// formatCommand returns the command line that gives these flags again, for the given operations.
func (f *fuzzFlags) formatCommand(ops ...string) []string {
	words := []string{"mfcheck", "fuzz"}
	if len(ops) > 0 {
		words = append(words, "--ops", strings.Join(ops, ","))
	}
	f.set.VisitAll(func(flag *pflag.Flag) {
		switch list, isList := flag.Value.(pflag.SliceValue); {
		case !flag.Changed || flag.Name == "ops":
		case isList:
			for _, item := range list.GetSlice() {
				words = append(words, "--"+flag.Name, item)
			}
		default:
			words = append(words, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return words
}

// addOtherFailures adds a row to the result for each further kind of failure of a refuted operation.
func addOtherFailures(cmd *cobra.Command, result *ci.Result, claims []check.Claim, shared *campaignFlags) (err error) {
	ctx := cmd.Context()
	if shared.time > 0 { // the operations that pass have used up the run's own time
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, shared.time)
		defer cancel()
	}
	for row, claim := range slices.Backward(claims) {
		first := result.Claims[row].Refutation
		if first == nil {
			continue
		}
		others, isComplete := fuzz.FindOtherFailures(ctx, claim, first, shared.settings)
		if !isComplete {
			cmd.PrintErrf("mfcheck: --keep-going stopped before the last case of %s, so it may fail in other ways too\n", claim.Name)
		}
		for _, other := range slices.Backward(others) {
			err = errors.Join(err, result.AddRefutation(row, other, shared.out))
		}
	}
	return err
}

func fuzzCommand() *cobra.Command {
	var shared campaignFlags
	var own fuzzFlags
	var resume bool
	cmd := &cobra.Command{
		Use:   "fuzz [flags] -- COMMAND ...",
		Short: "Test another program against the reference",
		Long: `Test another program against the reference.

The program reads one JSON request a line, and writes one reply a line:

  > {"id": 7, "op": "transport", "from": [0.25, 0.75], "to": [0.5, 0.5], "cost": [[0, 3], [3, 0]]}
  < {"id": 7, "value": 0.75}

To an operation that it lacks it replies {"id": 8, "unsupported": true}.
A wrong answer, an error, a crash or a hang is shrunk and saved. See docs/protocol.md.

Operations: ` + strings.Join(fuzz.Operations(), ", ") + `

Exit status: 0 it agrees; 1 it does not; 2 bad usage, or it cannot start;
3 it supports nothing, or declines a case of an operation that it has.`,
		Example: `  mfcheck fuzz -- python solver.py
  mfcheck fuzz --ops limit_value --tol limit_value=1e-2 --max-states 2 -- ./grid-solver
  mfcheck fuzz --precision float32 --assume "discount > 0" --keep-going -- python solver.py
  mfcheck fuzz --spec chain_value.yaml -- python solver.py
  mfcheck fuzz --regressions mfcheck-out -- python solver.py    # after a fix`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || cmd.ArgsLenAtDash() > 0 {
				return errors.New("give the program to test after --, as in: mfcheck fuzz -- python solver.py")
			} else if err := own.parse(cmd); err != nil {
				return err
			}
			own.Seed, own.Regressions = shared.settings.Seed, shared.regressions
			program, err := fuzz.Start(cmd.Context(), args, own.Options)
			if err != nil {
				return err
			}
			defer program.Close()
			if len(program.Unsupported) == len(fuzz.Operations(own.Specs...)) {
				cmd.PrintErrln("mfcheck: the program supports no operation")
			} else if program.Unsupported != nil {
				cmd.PrintErrln("mfcheck: not supported:", strings.Join(program.Unsupported, ", "))
			}
			campaign := ci.Campaign{Claims: program.Claims, Program: slices.Clone(args), Command: own.formatCommand(own.Ops...),
				CommandFor: func(claim string) []string { return own.formatCommand(strings.TrimPrefix(claim, fuzz.ClaimPrefix)) }}
			if resume {
				campaign.Resume = ci.ResumeAlways
			}
			if own.KeepGoing {
				shared.afterRun = func(result *ci.Result) error { return addOtherFailures(cmd, result, program.Claims, &shared) }
			}
			return shared.run(cmd.Context(), cmd, campaign)
		},
	}
	own.addTo(cmd)
	shared.addTo(cmd)
	cmd.Flags().BoolVar(&resume, "resume", false, "go on from the progress saved in --out; only if the program has not changed")
	return cmd
}

func oracleCommand() *cobra.Command {
	var specPaths []string
	cmd := &cobra.Command{
		Use:   "oracle",
		Short: "Answer the fuzzing protocol from the reference",
		Long: `Answer the fuzzing protocol from the reference, a line for each line of standard input.

A reply has the exact "value" as "p/q", the same as floats under "floats", and
the "tolerance" that fuzz would allow. See docs/protocol.md.`,
		Example: `  echo '{"id": 1, "op": "tv", "mu": [0.25, 0.75], "nu": [1, 0]}' | mfcheck oracle`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			specs, err := readSpecs(specPaths)
			if err != nil {
				return err
			}
			// This block is never touched. It spares a collection after every few small requests.
			defer runtime.KeepAlive(make([]byte, 16<<20))
			return fuzz.Oracle(os.Stdin, cmd.OutOrStdout(), specs...)
		},
	}
	addSpecFlag(cmd.Flags(), &specPaths)
	return cmd
}

func vectorsCommand() *cobra.Command {
	var out string
	var specPaths []string
	cmd := &cobra.Command{
		Use:   "vectors --out DIR",
		Short: "Write test vectors for the fuzzing protocol",
		Long: `Write a file of test vectors for each operation, and their JSON Schema.
Each vector has a request, the right reply, and the faults that it catches.`,
		Example: "  mfcheck vectors --out tests/vectors",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if out == "" {
				return errors.New("--out needs the name of a directory")
			}
			specs, err := readSpecs(specPaths)
			if err != nil {
				return err
			}
			count, err := fuzz.WriteVectors(cmd.Context(), out, specs...)
			if err != nil {
				return err
			}
			names := fuzz.Operations(specs...)
			return printResult(cmd, map[string]any{"out": out, "vectors": count, "operations": names}, func(text io.Writer) {
				fmt.Fprintf(text, "wrote %d vectors for %d operations, and schema.json, to %s\n", count, len(names), out)
			})
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write the files to `DIR`")
	addJSONFlag(cmd)
	addSpecFlag(cmd.Flags(), &specPaths)
	_ = cmd.MarkFlagDirname("out")
	return cmd
}
