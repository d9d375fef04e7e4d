package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/jsonfile"
)

// exitStatus is an error that sets the exit status, and has no message of its own. Any other error is bad usage.
type exitStatus int

func (exitStatus) Error() string { return "" }

// newInconclusiveError returns an error with the exit status 3.
func newInconclusiveError(format string, args ...any) error {
	return fmt.Errorf("%s%w", fmt.Sprintf(format, args...), exitStatus(check.ExitInconclusive))
}

func addJSONFlag(cmd *cobra.Command) { cmd.Flags().Bool("json", false, "print the result as JSON") }

// printResult prints value under --json. Otherwise it prints what printText writes, aligned at the tabs.
func printResult(cmd *cobra.Command, value any, printText func(io.Writer)) error {
	if isJSON, _ := cmd.Flags().GetBool("json"); isJSON {
		return printJSON(cmd.OutOrStdout(), value)
	}
	buffer := bufio.NewWriter(cmd.OutOrStdout())
	table := tabwriter.NewWriter(buffer, 0, 0, 2, ' ', 0)
	printText(table)
	return errors.Join(table.Flush(), buffer.Flush())
}

func printJSON(out io.Writer, value any) error {
	data, err := jsonfile.Format(value, "  ")
	if err != nil {
		return err
	}
	_, err = out.Write(data)
	return err
}

// requirePositive refuses a value of at most 0 for any of the named integer or duration flags that was given.
func requirePositive(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		flag := cmd.Flag(name)
		if text := flag.Value.String(); flag.Changed && (text == "0" || text == "0s" || strings.HasPrefix(text, "-")) {
			return fmt.Errorf("--%s must be positive", name)
		}
	}
	return nil
}

// checkOutputs finds, before the work, an output that is a directory or would replace an input or
// another output, and creates the outputs' directories. It ignores empty paths, FIFOs and devices.
func checkOutputs(outputs []string, inputs ...string) error {
	resolve := func(path string) string {
		absolute, _ := filepath.Abs(path) // without a working directory, MkdirAll fails below
		return files.ResolveLinks(absolute)
	}
	for _, path := range outputs {
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			return fmt.Errorf("a result cannot replace the directory %s", path)
		} else if path == "" || err == nil && !info.Mode().IsRegular() {
			continue
		}
		for _, other := range inputs {
			if otherInfo, _ := os.Stat(other); resolve(other) == resolve(path) || os.SameFile(info, otherInfo) {
				return fmt.Errorf("%s is named twice, and would be overwritten", path)
			}
		}
		inputs = append(inputs, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	}
	return nil
}
