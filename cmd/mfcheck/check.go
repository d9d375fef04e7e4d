package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/bounds"
	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ci"
	"github.com/mfcheck/mfcheck/theorems"
)

func checkCommand() *cobra.Command {
	var flags campaignFlags
	var models modelFlags
	var ablate bool
	cmd := &cobra.Command{
		Use:   "check [NAME | GLOB | FILE ...]",
		Short: "Search for counterexamples to claims",
		Long: `Search for counterexamples to claims: those of the catalogue by name, family or
glob, and your own by claim file or directory. With no argument, the whole catalogue.
An interrupted run goes on where it stopped when the same command is given again.

Exit status: 0 all as expected, 1 refuted, 2 bad usage or input, 3 inconclusive.`,
		Example: `  mfcheck check
  mfcheck check limit/open 'errata/*' --html report.html
  mfcheck check bound.yaml --time 10m
  mfcheck check bound.yaml --model true.yaml --learned learned.yaml
  mfcheck check claims --regressions counterexamples --junit junit.xml`,
		ValidArgsFunction: completeClaims,
		RunE: func(cmd *cobra.Command, arguments []string) error {
			choices, err := selectClaims(cmd, &models, arguments)
			if err != nil {
				return err
			}
			campaign, argumentOf := newCampaign(cmd, arguments), map[string]string{}
			for _, choice := range choices {
				campaign.Claims, argumentOf[choice.Name] = append(campaign.Claims, choice.Claim), cmp.Or(choice.File, choice.Name)
			}
			campaign.CommandFor = func(claim string) []string { return formatCommand(cmd, argumentOf[claim]) }
			for i := 0; ablate && i < len(choices); i++ {
				variants, err := ci.AblatedClaims(choices[i].Claim)
				if err != nil {
					return err
				}
				campaign.Claims = append(campaign.Claims, variants...)
			}
			return flags.run(cmd.Context(), cmd, campaign)
		},
	}
	flags.addTo(cmd)
	models.addTo(cmd)
	cmd.Flags().BoolVar(&ablate, "ablate", false, "also check each claim without each of its assumptions in turn")
	return cmd
}

// loadCatalogue suspends the garbage collector, which would otherwise take nearly half of the time to start.
func loadCatalogue() []check.Claim {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	return theorems.All()
}

// selectClaims returns the claims that the arguments name, on the models that the flags give.
func selectClaims(cmd *cobra.Command, models *modelFlags, arguments []string) ([]ci.Choice, error) {
	choices, err := ci.Select(loadCatalogue(), func(path string) (check.Claim, error) { return bounds.Read(path) }, arguments...)
	if err != nil {
		return nil, err
	}
	return models.applyTo(cmd, choices)
}

// newCampaign returns a campaign of check or sweep, with no claims.
func newCampaign(cmd *cobra.Command, arguments []string) ci.Campaign {
	campaign := ci.Campaign{Command: formatCommand(cmd, arguments...), Resume: ci.ResumeInterrupted}
	if cmd.Flags().Changed("out") {
		campaign.Resume = ci.ResumeAlways
	}
	return campaign
}

// formatCommand returns a command line with the arguments, and the flags of cmd that choose the claims.
func formatCommand(cmd *cobra.Command, arguments ...string) []string {
	words := []string{"mfcheck", cmd.Name()}
	for _, argument := range arguments {
		words = append(words, ci.AsArgument(argument))
	}
	for _, name := range []string{"model", "learned", "near", "ablate", "by"} {
		if isSet, _ := cmd.Flags().GetBool(name); isSet {
			words = append(words, "--"+name)
		} else if value, _ := cmd.Flags().GetString(name); value != "" {
			words = append(words, "--"+name, value)
		}
	}
	return words
}

// modelFlags hold the search to the user's own models.
type modelFlags struct {
	trueModel, learned string
	near               bool
}

func (f *modelFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.trueModel, "model", "", "keep the model file `TRUE` fixed, and search only what is left open")
	cmd.Flags().StringVar(&f.learned, "learned", "", "keep the learned model `FILE` fixed too")
	cmd.Flags().BoolVar(&f.near, "near", false, "also try small perturbations of the fixed models")
}

// applyTo gives each claim the models. One that cannot take them is left out, unless it was named.
func (f *modelFlags) applyTo(cmd *cobra.Command, choices []ci.Choice) (kept []ci.Choice, err error) {
	if given := cmd.Flags().Changed; !given("model") && !given("learned") && !f.near {
		return choices, nil
	} else if f.trueModel == "" || given("learned") && f.learned == "" {
		return nil, errors.New("--model needs a model file, and --learned and --near need --model")
	}
	fixed := bounds.Fixed{Near: f.near}
	fixed.True, err = readModel(f.trueModel)
	if err == nil && f.learned != "" {
		fixed.Learned, err = readModel(f.learned)
	}
	if err != nil {
		return nil, err
	}
	for _, choice := range choices {
		var takes bool
		choice.Claim, takes, err = bounds.Fix(choice.Claim, fixed)
		if err != nil {
			return nil, err
		} else if takes {
			kept = append(kept, choice)
		} else if choice.Named {
			return nil, fmt.Errorf("the claim %s is not a bound that ranges over the given model", choice.Name)
		}
	}
	if kept == nil {
		return nil, errors.New("none of these claims is a bound that ranges over the given model")
	} else if len(kept) < len(choices) {
		cmd.PrintErrf("mfcheck: %d of the %d claims are bounds that range over the given model; the others are left out\n", len(kept), len(choices))
	}
	return kept, nil
}

// completeClaims offers the catalogue's names. Where none fits, the shell offers files.
func completeClaims(_ *cobra.Command, _ []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, claim := range loadCatalogue() {
		if strings.HasPrefix(claim.Name, typed) {
			names = append(names, cobra.CompletionWithDesc(claim.Name, claim.Statement))
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}
