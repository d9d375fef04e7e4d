package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/files/planfile"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// horizonFlags are those that game and steer share.
type horizonFlags struct {
	studyFlags
	horizon int
	save    string
}

func (f *horizonFlags) addTo(cmd *cobra.Command, tables map[string]string) {
	f.studyFlags.addTo(cmd, "1e-4 for two states, else 1e-3", "the optimum", tables)
	cmd.Flags().IntVar(&f.horizon, "horizon", 0, "the number of steps, `H` (default: the model's)")
	cmd.Flags().StringVar(&f.save, "save", "", "write the plan to `FILE` as a plan file, in JSON")
}

// indexedModel reads the first input, gives it its horizon, and checks the flags.
func (f *horizonFlags) indexedModel(cmd *cobra.Command, inputs ...string) (*indexed.Model, error) {
	m, err := readIndexedModel(inputs[0])
	if err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("horizon") {
		m.Horizon = f.horizon
	}
	if m.Horizon < 1 {
		return nil, fmt.Errorf("%s needs a horizon of at least 1: give --horizon H", cmd.Name())
	}
	return m, f.prepare(cmd, inputs, f.save)
}

func (f *horizonFlags) finish(cmd *cobra.Command, plan planfile.File, result studyResult) error {
	return f.studyFlags.finish(cmd, result, func() error {
		if f.save == "" {
			return nil
		}
		data, err := jsonfile.Format(plan, "  ")
		return errors.Join(err, files.Write(f.save, data))
	})
}
