package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/internal/chart"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/ref/limit"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/study"
)

// studyFlags are those that solve, loss, game and steer share.
type studyFlags struct {
	tol     string
	effort  int
	exports map[string]*[]string // the files of each table's flag
	options study.Options
}

func (f *studyFlags) addTo(cmd *cobra.Command, defaultWidth, budgetedTask string, tables map[string]string) {
	flags := cmd.Flags()
	flags.StringVar(&f.tol, "tol", "", "the widest enclosure accepted, `T` (default: about "+defaultWidth+")")
	flags.IntVar(&f.effort, "effort", 1, "work up to `K` times as long on "+budgetedTask+"; 1 is about a minute")
	addJSONFlag(cmd)
	f.exports = map[string]*[]string{}
	for name, content := range tables {
		f.exports[name] = flags.StringArray(name, nil, "write "+content+" to `FILE`: .csv, .json, .svg or .png")
	}
}

func (f *studyFlags) listExports() (paths []string) {
	for _, name := range slices.Sorted(maps.Keys(f.exports)) {
		paths = append(paths, *f.exports[name]...)
	}
	return paths
}

// prepare checks the flags and the files, so that no error shows only after the work.
func (f *studyFlags) prepare(cmd *cobra.Command, inputs []string, otherOutputs ...string) (err error) {
	const maxEffort = 10_000
	if cmd.Flags().Changed("tol") {
		if f.options.Width, err = exact.Parse(f.tol); err != nil || f.options.Width.Sign() <= 0 {
			return fmt.Errorf("--tol needs a positive number, such as 1e-6, not %.40q", f.tol)
		}
	}
	if f.effort < 1 || f.effort > maxEffort {
		return fmt.Errorf("--effort must be from 1 to %d", maxEffort)
	}
	f.options.Work = f.effort * limit.DefaultWork
	for _, path := range f.listExports() {
		if err := study.CheckName(path); err != nil {
			return err
		}
	}
	return checkOutputs(append(f.listExports(), otherOutputs...), inputs...)
}

func (f *studyFlags) watch() *progress {
	bar := startProgress("solving")
	f.options.Progress = func(task string, done, total int) {
		bar.describe(task)
		bar.update(done, total)
	}
	return bar
}

// studyResult is what a command has to show.
type studyResult struct {
	json    any
	text    func(io.Writer)
	tables  map[string]func() *study.Table // by flag
	reached bool
}

// finish prints the result first, so that a file that cannot be written does not lose it.
// It then saves the tables, and the other files through saveOthers.
func (f *studyFlags) finish(cmd *cobra.Command, result studyResult, saveOthers func() error) error {
	err := errors.Join(printResult(cmd, result.json, result.text), saveOthers())
	for _, name := range slices.Sorted(maps.Keys(result.tables)) {
		if len(*f.exports[name]) == 0 {
			continue
		}
		bar := startProgress("--" + name)
		table := result.tables[name]()
		bar.finish()
		for _, path := range *f.exports[name] {
			if table == nil || len(table.Rows) == 0 {
				cmd.PrintErrf("mfcheck: %s was not written, since the work was stopped too soon\n", path)
			} else {
				err = errors.Join(err, table.Save(path))
			}
		}
	}
	switch {
	case err != nil:
		return err
	case cmd.Context().Err() != nil:
		return newInconclusiveError("interrupted; these are the enclosures so far")
	case !result.reached:
		return newInconclusiveError("the tolerance was not reached; these are the best enclosures found. Give a wider --tol or, for an infinite population, more --effort")
	}
	return nil
}

// populationFlags are those that solve and loss share.
type populationFlags struct {
	studyFlags
	agentsText, csv, plot string
	resolution, steps     int

	// prepare sets these.
	agents []int
	grid   simplex.Lattice
}

func (f *populationFlags) addTo(cmd *cobra.Command, tables map[string]string) {
	f.studyFlags.addTo(cmd, "1e-9 for a team, else 1e-4 or 1e-3", "an infinite population", tables)
	flags := cmd.Flags()
	flags.StringVar(&f.agentsText, "agents", "", "a team of `N` agents, or a sweep such as 2,5,10 or 2..20 or 10..100:10 (default: infinite)")
	flags.StringVar(&f.csv, "csv", "", "write the sweep over N to `FILE` as CSV; - is standard output")
	flags.StringVar(&f.plot, "plot", "", "plot the sweep over N in `FILE`, .svg or .png")
	flags.IntVar(&f.resolution, "grid", 0, "list an infinite population's laws in steps of 1/`R` (default: about 50 laws)")
	flags.IntVar(&f.steps, "steps", 30, "follow --flow for `T` steps")
	f.agents = []int{0}
}

func (f *populationFlags) isSweep() bool { return len(f.agents) > 1 || f.csv != "" || f.plot != "" }

// prepare takes the model whose policy is asked for.
func (f *populationFlags) prepare(cmd *cobra.Command, m *indexed.Model, inputs []string) (err error) {
	isSet := cmd.Flags().Changed
	if isSet("agents") {
		if f.agents, err = parseAgents(f.agentsText); err != nil {
			return err
		}
	}
	for _, name := range []string{"policy", "values"} {
		if isSet(name) && !isSet("agents") {
			if err := study.CheckPolicy(m); err != nil {
				return fmt.Errorf("--%s needs --agents, since this infinite population is solved only from its start; %w", name, err)
			}
		}
	}
	_, plotErr := chart.Format(f.plot)
	switch {
	case f.steps < 0 || f.steps >= study.MaxRows:
		return fmt.Errorf("--steps must be from 0 to %d", study.MaxRows-1)
	case f.isSweep() && !isSet("agents"):
		return errors.New("--csv and --plot show a sweep, which needs --agents, such as --agents 2..20")
	case len(f.agents) > 1 && len(f.listExports()) > 0:
		return errors.New("a policy, a plan, values or a flow need one number of agents; a sweep has --csv and --plot")
	case f.csv == "-" && isSet("json"):
		return errors.New("--csv - and --json cannot share standard output")
	case f.plot != "" && plotErr != nil:
		return plotErr
	case f.resolution != 0 || isSet("policy") || isSet("values"):
		if f.grid, err = study.Grid(len(m.States), m.Horizon, f.agents[0], f.resolution); err != nil {
			return err
		}
	}
	return f.studyFlags.prepare(cmd, inputs, f.csv, f.plot)
}

// finish takes the result of the first population, and shows the sweep in its place if there are several.
func (f *populationFlags) finish(cmd *cobra.Command, result studyResult, sweep interface{ Table() *study.Table }, printSweep func(io.Writer)) error {
	if len(f.agents) > 1 {
		result.json, result.text = map[string]any{"sweep": sweep}, printSweep
	}
	if f.csv == "-" {
		result.text = func(out io.Writer) { _, _ = out.Write(sweep.Table().CSV()) } // printResult reports an error
	}
	return f.studyFlags.finish(cmd, result, func() (err error) {
		if f.csv != "" && f.csv != "-" {
			err = files.Write(f.csv, sweep.Table().CSV())
		}
		if f.plot != "" {
			err = errors.Join(err, sweep.Table().Save(f.plot))
		}
		return err
	})
}

// parseAgents reads a list of numbers and ranges, and sorts it.
func parseAgents(text string) (agents []int, err error) {
	const maxSweepSizes = 1000
	for item := range strings.SplitSeq(text, ",") {
		span, stepText, hasStep := strings.Cut(item, ":")
		fromText, toText, isRange := strings.Cut(span, "..")
		if !isRange {
			toText = fromText
		}
		if !hasStep {
			stepText = "1"
		}
		var numbers [3]int
		for i, part := range []string{fromText, toText, stepText} {
			numbers[i], err = strconv.Atoi(strings.TrimSpace(part))
			if err != nil && !errors.Is(err, strconv.ErrRange) || numbers[i] < 1 || hasStep && !isRange || i == 1 && numbers[1] < numbers[0] {
				return nil, fmt.Errorf("--agents needs integers from 1, as in 10 or 2,5,10 or 2..20 or 10..100:10, not %.40q", item)
			}
		}
		from, to, step := numbers[0], numbers[1], numbers[2]
		for i := 0; i <= (to-from)/step; i++ {
			agents = append(agents, from+i*step)
			if len(agents) > maxSweepSizes {
				return nil, fmt.Errorf("a sweep has at most %d numbers of agents", maxSweepSizes)
			}
		}
	}
	slices.Sort(agents)
	return slices.Compact(agents), nil
}
