package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/ci"
)

func mergeCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "merge DIR ...",
		Short: "Join the shards of a run into one result",
		Long: `Join the shards that check, sweep or fuzz saved in the directories, at any depth, into the
result of the unsplit run. A repeated shard counts once. Shards of different runs
are refused; a missing or unfinished one is named, and the exit status is then 3.`,
		Example: `  mfcheck check --shard 0/2 --out first
  mfcheck check --shard 1/2 --out second
  mfcheck merge first second --html report.html`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("merge needs the directories that hold the shards")
			}
			if err := flags.prepare(); err != nil {
				return err
			}
			result, err := ci.Merge(flags.out, paths...)
			if result == nil {
				return err
			}
			return flags.finish(cmd, result, err)
		},
	}
	flags.addTo(cmd)
	flags.addPlotFlag(cmd)
	cmd.Flags().Lookup("out").Usage = "save counterexamples in `DIR`"
	return cmd
}
