package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ci"
	"github.com/mfcheck/mfcheck/ci/report"
	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/fuzz"
	"github.com/mfcheck/mfcheck/internal/chart"
)

// reportFlags say where the result of check, fuzz or merge goes.
type reportFlags struct {
	out, junit, html, markdown, plot string
}

func (f *reportFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "mfcheck-out", "save counterexamples and progress in `DIR`")
	flags.StringVar(&f.junit, "junit", "", "write JUnit XML to `FILE`")
	flags.StringVar(&f.html, "html", "", "write a self-contained report to `FILE`")
	flags.StringVar(&f.markdown, "markdown", "", "write a summary for a pull request to `FILE`")
	addJSONFlag(cmd)
	_ = cmd.MarkFlagDirname("out")
}

func (f *reportFlags) addPlotFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.plot, "plot", "", "plot a sweep's ratios and fitted line to `FILE`, .svg or .png")
}

// prepare finds a report that cannot be written before the work, and not after it.
func (f *reportFlags) prepare() error {
	if f.out == "" {
		return errors.New("--out needs the name of a directory")
	} else if _, err := chart.Format(f.plot); f.plot != "" && err != nil {
		return err
	}
	return checkOutputs([]string{f.plot, f.junit, f.markdown, f.html})
}

// finish prints the result and writes the reports. A file that could not be written,
// now or with the error saveErr, makes the exit status 2, unless a claim is refuted.
func (f *reportFlags) finish(cmd *cobra.Command, result *ci.Result, saveErr error) (err error) {
	sweep := result.Sweep()
	switch isJSON, _ := cmd.Flags().GetBool("json"); {
	case !isJSON:
		_, err = cmd.OutOrStdout().Write(report.Text(result, listDetailedClaims(result)...))
	case sweep != nil:
		err = printJSON(cmd.OutOrStdout(), sweep)
	default:
		err = printJSON(cmd.OutOrStdout(), result)
	}
	err = errors.Join(saveErr, err)
	if f.plot != "" && sweep == nil {
		err = errors.Join(err, errors.New("--plot needs the shards of a sweep"))
	} else if f.plot != "" {
		err = errors.Join(err, report.SweepChart(sweep).Save(f.plot))
	}
	formats := []func(*ci.Result) []byte{report.JUnit, report.Markdown, report.HTML}
	for i, path := range []string{f.junit, f.markdown, f.html} {
		if path != "" {
			err = errors.Join(err, files.Write(path, formats[i](result)))
		}
	}
	if result.Incomplete != "" {
		cmd.PrintErrln("mfcheck:", result.Incomplete)
	}
	if err == nil {
		return exitStatus(result.ExitStatus())
	} else if result.ExitStatus() == check.ExitRefuted {
		return fmt.Errorf("%w%w", err, exitStatus(check.ExitRefuted))
	}
	return err
}

// listDetailedClaims names the claims that are shown in detail even if they come
// out as expected: those of files, which have no family, and one that is checked alone.
func listDetailedClaims(result *ci.Result) (names []string) {
	for _, claim := range result.Claims {
		if !strings.Contains(claim.Name, "/") || len(result.Claims) == 1 && !strings.HasPrefix(claim.Name, fuzz.ClaimPrefix) {
			names = append(names, claim.Name)
		}
	}
	return names
}

// campaignFlags are the flags that check and fuzz share.
type campaignFlags struct {
	reportFlags
	settings    check.Settings
	time        time.Duration
	shard       ci.Shard
	regressions string
	// afterRun, if not nil, may add to the result before it is printed.
	afterRun func(*ci.Result) error
}

func (f *campaignFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Uint64Var(&f.settings.Seed, "seed", 0, "generate the cases from seed `S`")
	flags.IntVar(&f.settings.Cases, "cases", 0, "try `N` cases of each claim (default: the claim's own number)")
	flags.DurationVar(&f.time, "time", 0, "search for the time `D`, such as 10m; with --cases, stop then at the latest")
	flags.IntVar(&f.settings.Jobs, "jobs", 0, "use `J` workers (default: one for each CPU)")
	flags.Func("shard", "do only part `I/N` of the work, for merge to join; I counts from 0", func(text string) error { return f.shard.UnmarshalText([]byte(text)) })
	flags.StringVar(&f.regressions, "regressions", "", "first replay the counterexamples saved in `DIR` against today's claims")
	f.reportFlags.addTo(cmd)
}

// run checks the campaign's claims under the flags' settings, prints the result, and returns
// the exit status as an error. The caller sets Claims, Resume, Command, CommandFor and Program.
func (f *campaignFlags) run(ctx context.Context, cmd *cobra.Command, campaign ci.Campaign) error {
	if err := requirePositive(cmd, "cases", "jobs", "time"); err != nil {
		return err
	}
	if cmd.Flags().Changed("regressions") && f.regressions == "" { // as from an unset variable in a script
		return errors.New("--regressions needs a path")
	}
	if err := f.prepare(); err != nil {
		return err
	}
	campaign.Settings, campaign.Time, campaign.Shard, campaign.Out, campaign.Regressions = f.settings, f.time, f.shard, f.out, f.regressions
	campaign.Notice = func(message string) { cmd.PrintErrln("mfcheck:", message) }
	// Cases keep little and discard much, so the collector would run hundreds of times a second and
	// stall every worker. This block is never touched, and lets as much garbage gather between runs.
	const heapBallastBytes = 64 << 20
	defer runtime.KeepAlive(make([]byte, heapBallastBytes))
	bar := startProgress("checking")
	campaign.Progress = func(done float64, unfinished int) {
		bar.describe(fmt.Sprintf("%d of %d claims left", unfinished, len(campaign.Claims)))
		bar.update(int(100*done), 100)
	}
	result, err := campaign.Run(ctx)
	if result != nil && f.afterRun != nil {
		err = errors.Join(err, f.afterRun(result))
	}
	bar.finish()
	if result == nil {
		return err
	} else if result.Incomplete != "" && err == nil && campaign.Resume != ci.ResumeNever {
		defer campaign.Notice("the same command goes on from here")
	}
	return f.finish(cmd, result, err)
}
