package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/ci"
)

func sweepCommand() *cobra.Command {
	var flags campaignFlags
	var models modelFlags
	var by string
	cmd := &cobra.Command{
		Use:   "sweep CLAIM",
		Short: "Find the largest ratio of a claim's sides: its best constant, and its rate",
		Long: `Maximise the left side of an inequality over its right side, without stopping at 1, and save
the worst case. The ratio is proven on that case, so it is a lower bound on the best constant.
With --by, do so at each value of a set's size, a scalar variable or a built-in size, and fit
the exponent: the slope of log ratio on log NAME, or on log 1/(1 - NAME) for a discount.

Exit status: 0 finished, whatever the ratios; 2 bad usage or input; 3 interrupted, or no case decided.`,
		Example: `  mfcheck sweep bound.yaml
  mfcheck sweep bound.yaml --by N=4,16,64 --plot rate.svg
  mfcheck sweep limit/open --by beta=0.5,0.9,0.99 --json`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeClaims,
		RunE: func(cmd *cobra.Command, arguments []string) error {
			name, list, hasValues := strings.Cut(by, "=")
			values := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
			name = strings.TrimSpace(name)
			switch {
			case cmd.Flags().Changed("by") && (!hasValues || name == ""):
				return fmt.Errorf("--by is written NAME=V1,V2,..., as in N=4,16,64, and not %.60q", by)
			case flags.plot != "" && by == "":
				return errors.New("--plot needs --by")
			case flags.regressions != "":
				return errors.New("a sweep takes no --regressions; use check")
			}
			choices, err := selectClaims(cmd, &models, arguments)
			if err != nil {
				return err
			} else if len(choices) != 1 {
				return fmt.Errorf("a sweep takes one claim, and %s names %d", arguments[0], len(choices))
			}
			campaign := newCampaign(cmd, arguments)
			campaign.Claims, err = ci.SweepClaims(choices[0].Claim, flags.settings.Seed, name, values)
			if err != nil {
				return err
			}
			return flags.run(cmd.Context(), cmd, campaign)
		},
	}
	cmd.Flags().StringVar(&by, "by", "", "maximise at each value in `NAME=V1,V2,...`")
	flags.addPlotFlag(cmd)
	flags.addTo(cmd)
	models.addTo(cmd)
	_ = cmd.Flags().MarkHidden("regressions")
	return cmd
}
