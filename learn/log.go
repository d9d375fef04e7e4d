package learn

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/logfile"
	"github.com/mfcheck/mfcheck/internal/powersums"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/linear"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// FromLog is weighted least squares on a log, read once in constant memory.
//
// The learned model starts at the first row's μ. Like gives the rest of what a
// log cannot: the discount, and any horizon and terminal cost. If like has
// states, the log must use its names, and the learned model has its order.
// Otherwise the states are in the order of the columns and the actions in that of the alphabet.
func FromLog(ctx context.Context, log *logfile.Reader, like *ref.Model, options Options) (*Result, error) {
	if err := simplex.CheckDiscount(like.Discount, like.Horizon); err != nil {
		return nil, err
	}
	if like.States != nil {
		if err := log.Use(like.States, like.Actions); err != nil {
			return nil, err
		}
	} else if options.Basis.custom != nil {
		return nil, errors.New("custom features need a model that numbers the states and actions")
	}
	d, err := newDesign(options.Basis, len(log.States), max(1, len(log.Actions)))
	if err != nil {
		return nil, err
	}
	frame, sums, rows, actionCount := *like, powersums.New(d.states, d.degree), 0, 0
	group := func(x, u, bin int) int { return (u*d.states+x)*len(d.bins) + bin }
	var r *Result
	if d.custom != nil {
		r = newResult(d, like)
	}
	err = forEachRow(ctx, log, func(row *logfile.Row) error {
		rows++
		if rows == 1 {
			frame.Start = row.Step().Mu
		}
		switch {
		case row.Weight.Num.Sign() == 0:
		case r != nil:
			step := row.Step()
			targets := append([]exact.Q{step.Cost}, ref.Dirac(d.states, step.Next)...)
			r.Pairs[step.State*len(like.Actions)+step.Action].observe(0, fit.Training{Points: []ref.Law{step.Mu}, Weights: ref.Law{step.Weight}}, linear.Matrix{targets})
		default:
			if row.Action >= actionCount {
				actionCount = row.Action + 1
				if err := d.validateSize(d.states, actionCount); err != nil {
					return err
				}
			}
			bin := d.binIndex(func(x int) int { return int(sums.Level(uint64(d.resolution), row, x)) })
			sums.Add(group(row.State, row.Action, bin), row)
		}
		return nil
	})
	if err != nil {
		return nil, err
	} else if rows == 0 {
		return nil, &files.Error{File: log.File, Cause: "the log has a header and no rows"}
	}
	if like.States == nil {
		frame.States, frame.Actions = log.States, slices.Sorted(slices.Values(log.Actions))
	}
	if r == nil {
		r = newResult(d, &frame)
		for _, p := range r.Pairs {
			for bin := range p.bins {
				moments, rowCount := sums.Moments(group(p.x, slices.Index(log.Actions, p.Action), bin))
				p.bins[bin], p.Seen = moments, p.Seen+rowCount
			}
		}
	}
	r.Model.Start, r.Training = frame.Start, fmt.Sprintf("a log of %d rows", rows)
	if log.Ignored != nil {
		r.Notes = append(r.Notes, "ignored columns: "+strings.Join(log.Ignored, ", "))
	}
	if sums.Rounded() {
		r.Notes = append(r.Notes, "the log's numbers have no short common denominator, so the fractions of mu and other ratios are rounded to 18 digits")
	}
	if r, err = r.solve(ctx, options); err != nil {
		return nil, fmt.Errorf("%s: %w", log.File, err)
	}
	return r, nil
}

// forEachRow passes the rows to use in order, while another goroutine reads ahead.
func forEachRow(ctx context.Context, log *logfile.Reader, use func(*logfile.Row) error) error {
	const batches, rowsInBatch = 4, 256
	type batch struct {
		rows []logfile.Row
		err  error
	}
	empty, full := make(chan []logfile.Row, batches), make(chan batch, batches)
	defer close(empty)
	for range batches {
		empty <- make([]logfile.Row, rowsInBatch)
	}
	go func() {
		for rows := range empty {
			for i := range rows {
				if err := log.Read(&rows[i]); err != nil {
					full <- batch{rows[:i], err}
					return
				}
			}
			full <- batch{rows, nil}
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case b := <-full:
			for i := range b.rows {
				if err := use(&b.rows[i]); err != nil {
					return err
				}
			}
			if errors.Is(b.err, io.EOF) {
				return nil
			} else if b.err != nil {
				return b.err
			}
			empty <- b.rows
		}
	}
}
