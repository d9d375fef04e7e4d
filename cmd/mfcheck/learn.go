package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/logfile"
	"github.com/mfcheck/mfcheck/learn"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

type learnFlags struct {
	learn.Options
	basis, discount, trueModel, out string
	lattice, agents                 int
	online                          bool
}

func learnCommand() *cobra.Command {
	var f learnFlags
	cmd := &cobra.Command{
		Use:   "learn MODEL|LOG.csv --basis poly:D|bins:R -o LEARNED",
		Short: "Fit a model to a log or to another model",
		Long: `Fit a linear model by least squares, and write it as a model file. The input is a
model if it is named .yaml, .yml or .json or is a built-in one, and otherwise an
exploration log; - is a log on standard input. Given the true model, the report
adds the proven uniform errors, their bounds, and the bounds on the loss that follow.`,
		Example: `  mfcheck learn taxi.yaml --basis bins:8 -o learned.yaml
  mfcheck learn log.csv --basis poly:2 --discount 0.7 -o learned.yaml
  mfcheck learn log.csv --basis bins:8 --true taxi.yaml --agents 20 -o learned.yaml`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, arguments []string) error { return f.run(cmd, arguments[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.basis, "basis", "", "poly:D, the monomials of degree at most D, or bins:R, with each fraction cut in R parts")
	flags.StringVarP(&f.out, "out", "o", "", "the model file to write")
	flags.StringVar(&f.discount, "discount", "", "the learned model's discount (default: that of the model, or of --true)")
	flags.StringVar(&f.trueModel, "true", "", "the true model, to compare with (default: the input, if it is a model)")
	flags.IntVar(&f.agents, "agents", 0, "give the loss bounds for this many agents too")
	flags.IntVar(&f.lattice, "lattice", 0, "train on the mu with fractions in steps of one over this (default: chosen to meet every bin)")
	flags.BoolVar(&f.Fill, "fill", false, "guess what the data leave undetermined, and say so")
	flags.BoolVar(&f.Exact, "exact", false, "keep every digit of the fit to a log")
	flags.BoolVar(&f.online, "online", false, "run the online learner through the log, and write where it ends")
	addJSONFlag(cmd)
	_ = cmd.MarkFlagRequired("basis") // both flags exist
	_ = cmd.MarkFlagRequired("out")
	return cmd
}

func (f *learnFlags) run(cmd *cobra.Command, input string) (err error) {
	ctx, isModel := cmd.Context(), namesModel(input)
	if f.Basis, err = learn.ParseBasis(f.basis); err != nil {
		return err
	}
	switch {
	case f.agents < 0 || f.agents > 0 && f.trueModel == "" && !isModel:
		return errors.New("--agents takes a positive number, and its bounds need the true model: give --true")
	case f.online && isModel:
		return errors.New("--online needs a log; mfcheck simulate writes one")
	case f.lattice != 0 && !isModel:
		return errors.New("--lattice is for learning from a model, not from a log")
	}
	if err := checkOutputs([]string{f.out}, input, f.trueModel); err != nil {
		return err
	}
	var trueModel *ref.Model
	if f.trueModel != "" {
		if trueModel, err = readModel(f.trueModel); err != nil {
			return err
		}
	}
	bar := startProgress("learning")
	defer bar.finish()
	report := learnReport{Output: f.out}
	if isModel {
		var model *ref.Model
		if model, err = readModel(input); err == nil {
			trueModel = cmp.Or(trueModel, model)
			report.Result, err = f.fromModel(ctx, model)
		}
	} else {
		report.Result, err = f.fromLog(ctx, input, trueModel, bar)
	}
	if err != nil {
		return err
	}
	bar.describe("proving")
	bar.update(0, 0)
	if trueModel != nil {
		if report.True, err = report.Compare(ctx, trueModel); err != nil {
			return err
		}
		report.Loss = report.True.LossBounds(f.agents)
	}
	data, err := report.File()
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	if err := files.Write(f.out, data); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.out, err)
	}
	bar.finish()
	return printResult(cmd, report, report.print)
}

// namesModel tells a model from a log by the name alone, since a pipe can be read only once.
func namesModel(path string) bool {
	_, err := os.Stat(path)
	builtIn := err != nil && path != "-" && !strings.ContainsAny(path, `./\`)
	return builtIn || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

// applyDiscount returns the model with the discount of the flag, if there is one.
func (f *learnFlags) applyDiscount(model ref.Model) (_ *ref.Model, err error) {
	if f.discount == "" {
		return &model, nil
	}
	if model.Discount, err = exact.Parse(f.discount); err == nil {
		err = simplex.CheckDiscount(model.Discount, model.Horizon)
	}
	if err != nil {
		return nil, fmt.Errorf("--discount: %w", err)
	}
	return &model, nil
}

func (f *learnFlags) fromModel(ctx context.Context, model *ref.Model) (*learn.Result, error) {
	model, err := f.applyDiscount(*model)
	if err != nil {
		return nil, err
	}
	return learn.FromModel(ctx, model, f.lattice, f.Options)
}

func (f *learnFlags) fromLog(ctx context.Context, path string, trueModel *ref.Model, bar *progress) (result *learn.Result, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	} else if f.online && !info.Mode().IsRegular() {
		return nil, errors.New("--online reads the log twice, first to whiten the features, so it needs a file")
	}
	open := func(in io.Reader) (*logfile.Reader, error) {
		return logfile.NewReader(path, &progressReader{Reader: in, size: info.Size(), bar: bar})
	}
	log, err := open(file)
	if err != nil {
		return nil, err
	} else if trueModel == nil && f.discount == "" {
		return nil, errors.New("a log has no discount; give one with --discount, or the true model with --true")
	}
	like, err := f.applyDiscount(*cmp.Or(trueModel, &ref.Model{}))
	if err != nil {
		return nil, err
	}
	if result, err = learn.FromLog(ctx, log, like, f.Options); err != nil || !f.online {
		return result, err
	}
	online, err := result.Online()
	if err != nil {
		return nil, err
	}
	if log, err = open(io.NewSectionReader(file, 0, info.Size())); err != nil {
		return nil, err
	}
	if err := online.Read(ctx, log); err != nil {
		return nil, err
	}
	return online.Result(ctx)
}

// progressReader shows how much of a file has been read.
type progressReader struct {
	io.Reader
	done, size int64
	bar        *progress
}

func (w *progressReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.done += int64(n)
	w.bar.update(int(w.done>>10), int(w.size>>10))
	return n, err
}

type learnReport struct {
	*learn.Result
	Output string            `json:"output"`
	True   *learn.Comparison `json:"true,omitempty"`
	Loss   []learn.LossBound `json:"loss_bounds,omitempty"`
}

func (r learnReport) print(table io.Writer) {
	fmt.Fprintf(table, "%s\nWrote %s.\n\nstate\taction\tseen\trank\tlambda_min\tkappa\tcost L2\tkernel L2\n", r.Model.About, r.Output)
	for _, p := range r.Pairs {
		lambdaMin, _ := p.LambdaMin.Decimals(4)
		fmt.Fprintf(table, "%s\t%s\t%d\t%d of %d\t%s\t%s\t%s\t%s\n", p.State, p.Action, p.Seen, p.Rank, p.Features,
			lambdaMin, upperEnd(p.Kappa), upperEnd(&p.CostL2), upperEnd(&p.KernelL2))
	}
	for _, note := range r.Notes {
		fmt.Fprintf(table, "note: %s\n", note)
	}
	if r.True == nil {
		return
	}
	fmt.Fprint(table, "\nProven uniform errors, and the bounds of uniform/* (upper ends; - does not apply):\n")
	fmt.Fprint(table, "state\taction\tof\terror\tepsilon\tleverage, any fit\tleverage\tnear-linear\tbins\tcover\n")
	for _, p := range r.True.Pairs {
		for i, e := range []learn.Errors{p.Cost, p.Kernel} {
			fmt.Fprintf(table, "%s\t%s\t%s", p.State, p.Action, []string{"cost", "kernel"}[i])
			for _, value := range []*exact.Interval{&e.Uniform, &e.Linear, e.AnyTheta, e.Leverage, e.NearLinear, e.Bins, e.Cover} {
				fmt.Fprint(table, "\t", upperEnd(value))
			}
			fmt.Fprintln(table)
		}
	}
	fmt.Fprintf(table, "\nlambda_c\t%v\nlambda_T\t%v\n", r.True.CostError, r.True.KernelError)
	fmt.Fprint(table, "\nThe loss of the learned model's optimal plan is at most:\n")
	for _, loss := range r.Loss {
		if loss.Bound == nil {
			fmt.Fprintf(table, "%s\tdoes not apply: %s\n", loss.Claim, loss.Unmet)
		} else {
			fmt.Fprintf(table, "%s\t%s\n", loss.Claim, upperEnd(loss.Bound))
		}
	}
}

func upperEnd(value *exact.Interval) string {
	if value == nil {
		return "-"
	}
	_, hi := value.Decimals(4)
	return hi
}
