// Command mfcheck checks claims about finite mean-field control, solves models
// with proven error bars, and fuzzes other solvers. It holds flags and printing
// only: the packages do the work.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ci"
	"github.com/mfcheck/mfcheck/cmd/mfcheck/internal/rapidenv"
	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

func main() { os.Exit(run()) }

func run() int {
	rapidenv.Restore()
	err := runInterruptibly(rootCommand().ExecuteContext)
	if err == nil {
		return check.ExitOK
	}
	if err.Error() != "" {
		fmt.Fprintln(os.Stderr, "mfcheck:", err)
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	return check.ExitUsage
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "mfcheck",
		Short:         "An exact reference for finite mean-field control",
		Version:       "on request",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(checkCommand(), sweepCommand(), mergeCommand(), listCommand(), replayCommand(),
		solveCommand(), lossCommand(), gameCommand(), steerCommand(), simulateCommand(), learnCommand(),
		transportCommand(), fuzzCommand(), oracleCommand(), vectorsCommand())
	for _, command := range root.Commands() {
		addUsageHint(command)
	}
	// Finding the version may read the executable, so it waits until it is asked for.
	cobra.AddTemplateFunc("version", ci.Version)
	root.SetVersionTemplate("mfcheck {{version}}\n")
	return root
}

// addUsageHint makes a wrong number of arguments show which ones the command takes.
func addUsageHint(command *cobra.Command) {
	if validate := command.Args; validate != nil {
		command.Args = func(cmd *cobra.Command, args []string) error {
			if err := validate(cmd, args); err != nil {
				return fmt.Errorf("%w\nusage: %s\nSee %s --help for examples", err, cmd.UseLine(), cmd.CommandPath())
			}
			return nil
		}
	}
}

// readModel reads a model that is a ref.Model, and refuses any other with the reason.
func readModel(path string) (*ref.Model, error) {
	return readFileOrBuiltIn(path, modelfile.Read, examples.Model)
}

// readIndexedModel reads any model.
func readIndexedModel(path string) (*indexed.Model, error) {
	return readFileOrBuiltIn(path, modelfile.ReadIndexed, examples.IndexedModel)
}

// readFileOrBuiltIn reads a model file or, for a bare name such as taxi that is no file, the built-in model.
func readFileOrBuiltIn[Model any](path string, readFile, readBuiltIn func(string) (*Model, error)) (*Model, error) {
	model, err := readFile(path)
	if !errors.Is(err, fs.ErrNotExist) || strings.ContainsAny(path, `./\`) {
		return model, err
	} else if !slices.Contains(examples.Names(), path) {
		return nil, fmt.Errorf("%s is no file, and none of the built-in models %s", path, strings.Join(examples.Names(), ", "))
	}
	return readBuiltIn(path)
}
