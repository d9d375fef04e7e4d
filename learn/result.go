package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/internal/parallel"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// Options are those of every learner.
type Options struct {
	Basis Basis
	// Fill accepts features that the data do not determine. An empty bin takes the
	// mean of its state and action, and other features take the fit of least norm.
	Fill bool
	// Exact keeps every digit of a fit to a log. Otherwise coefficients of more
	// than 128 bits are rounded to 15 decimals of the target's size.
	Exact bool
}

// Result is a learned model, with what the data say about it.
type Result struct {
	Model *ref.Model `json:"-"`
	// Training says what the model was learned from.
	Training string `json:"training"`
	// Notes tell of each value that was rounded or filled in, and of what was ignored.
	Notes []string `json:"notes"`
	// Pairs has the state x and the action u at x·actions + u.
	Pairs []*Pair `json:"pairs"`

	design design
	// lattice is the total of the training lattice, if there was one.
	lattice int
	// ofModel says that each pair is the exact fit of a model's own values.
	ofModel bool
}

// forEachPair does some work for every pair, on all CPUs.
func (r *Result) forEachPair(ctx context.Context, work func(i int, p *Pair)) error {
	const workPerFeature = 10_000
	parallel.For(ctx, len(r.Pairs), workPerFeature*(r.Pairs[0].Features+r.lattice), func(i int) { work(i, r.Pairs[i]) })
	return ctx.Err()
}

// newResult has no data yet, and takes from like all but its cost and kernel.
func newResult(d design, like *ref.Model) *Result {
	r := &Result{Model: new(*like), Notes: []string{}, design: d}
	for x, state := range like.States {
		for u, action := range like.Actions {
			local := d.localFeatures(x, u)
			r.Pairs = append(r.Pairs, &Pair{State: state, Action: action, Features: len(local) * len(d.bins),
				x: x, u: u, local: local, bins: make([]*fit.Moments, len(d.bins))})
		}
	}
	return r
}

// solve fits every pair to its data.
func (r *Result) solve(ctx context.Context, options Options) (*Result, error) {
	if i := slices.IndexFunc(r.Pairs, func(p *Pair) bool { return p.Features == 0 }); i >= 0 {
		return nil, fmt.Errorf("%s has no features", r.Pairs[i].name())
	}
	if err := cmp.Or(r.computeConditioning(ctx), r.requireData(options.Fill)); err != nil {
		return nil, err
	}
	if err := r.forEachPair(ctx, func(_ int, p *Pair) {
		for target := range 1 + r.design.states {
			p.Theta = append(p.Theta, p.solveLeastSquares(target))
		}
		if !options.Exact && !r.ofModel {
			p.roundCoefficients(maxCoefficientBits)
		}
	}); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(r.Pairs, func(p *Pair) bool { return p.rounded }) {
		r.Notes = append(r.Notes, "long coefficients are rounded to 15 decimals of their target's size; the errors are those of the rounded model")
	}
	return r.buildModel(ctx)
}

// computeConditioning does one action for each state if all share their features and training points.
func (r *Result) computeConditioning(ctx context.Context) error {
	isShared := r.ofModel && r.design.custom == nil
	err := r.forEachPair(ctx, func(_ int, p *Pair) {
		if !isShared || p.u == 0 {
			p.computeConditioning(r.design.states)
		}
	})
	for i, p := range r.Pairs {
		if first := r.Pairs[i-p.u]; isShared {
			p.Rank, p.LambdaMin, p.Kappa, p.weight = first.Rank, first.LambdaMin, first.Kappa, first.weight
		}
	}
	return err
}

// DataError names each state and action whose fit the data do not determine.
type DataError struct {
	// Unvisited have no data; Undetermined have a singular Σ.
	Unvisited, Undetermined []*Pair
	text                    string
}

func (e *DataError) Error() string { return e.text }

func (r *Result) requireData(fill bool) error {
	var e DataError
	lines := []string{"the data do not determine the model"}
	for _, p := range r.Pairs {
		switch name := p.name(); {
		case p.Seen == 0:
			e.Unvisited, lines = append(e.Unvisited, p), append(lines, "  "+name+": never visited")
		case p.Rank < p.Features && fill:
			how := "the fit is the one of least norm"
			if r.design.binned {
				how = "they take the mean of the others"
			}
			r.Notes = append(r.Notes, fmt.Sprintf("%s: %s; %s, which the data do not support", name, r.describeRankDeficit(p), how))
		case p.Rank < p.Features:
			e.Undetermined, lines = append(e.Undetermined, p), append(lines, "  "+name+": "+r.describeRankDeficit(p))
		}
	}
	if e.Unvisited != nil {
		lines = append(lines, "Explore for longer, with every action tried in every state.")
	}
	if e.Undetermined != nil {
		lines = append(lines, "Collect data at more values of mu (simulate with --restart), choose a smaller basis, or pass --fill to accept a guess.")
	}
	e.text = strings.Join(lines, "\n")
	if len(lines) > 1 {
		return &e
	}
	return nil
}

func (r *Result) describeRankDeficit(p *Pair) string {
	if !r.design.binned {
		return fmt.Sprintf("the values of mu seen determine only %d of the %d features", p.Rank, p.Features)
	}
	return fmt.Sprintf("%d of the %d bins are empty, the first being %s",
		p.Features-p.Rank, p.Features, r.design.describeBin(slices.Index(p.bins, nil), r.Model.States))
}

// buildModel builds the model from the coefficients. A row that is not proven to be a distribution is projected.
func (r *Result) buildModel(ctx context.Context) (*Result, error) {
	m := r.Model
	m.About = fmt.Sprintf("Learned with %v from %s.", r.design.Basis, r.Training)
	costs, rows := make([]*ref.Func, len(r.Pairs)), make([][]*ref.Func, len(r.Pairs))
	err := r.forEachPair(ctx, func(i int, p *Pair) {
		features := r.design.allFeatures(p)
		costs[i], p.CostL2, p.KernelL2 = features.Combine(p.Theta[0]), p.encloseL2Error(0, p.Theta[0]), exact.Interval{}
		for y, theta := range p.Theta[1:] {
			rows[i], p.KernelL2 = append(rows[i], features.Combine(theta)), p.KernelL2.Add(p.encloseL2Error(1+y, theta).Scale(exact.Half))
		}
		if simplex.CheckRow(len(m.States), rows[i]) != nil {
			rows[i] = ref.Projected(rows[i])
		}
	})
	if err != nil {
		return nil, err
	}
	m.Cost, m.Kernel = slices.Collect(slices.Chunk(costs, len(m.Actions))), slices.Collect(slices.Chunk(rows, len(m.Actions)))
	return r, nil
}

// File returns the learned model as a model file, once it has been read back.
func (r *Result) File() ([]byte, error) {
	data, err := modelfile.Format(r.Model)
	if err == nil && len(data) > files.MaxBytes {
		err = errors.New("it is too large")
	}
	if err == nil {
		_, err = modelfile.Parse("the learned model", data)
	}
	if err != nil {
		return nil, fmt.Errorf("the learned model does not fit in a model file; choose a smaller basis: %w", err)
	}
	return data, nil
}
