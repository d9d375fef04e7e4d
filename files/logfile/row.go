// Package logfile reads and writes exploration logs: CSV with one row for each
// observed step of one agent. docs/learn.md describes them. Both directions
// stream, so a log may have any length.
package logfile

import (
	"math/big"
	"strings"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Step is one observed step of one agent. Weight is the number of times that it counts.
type Step struct {
	State, Action, Next int
	Cost, Weight        exact.Q
	Mu                  ref.Law
}

// Row is a step as it was read. Its numbers are exact but not in lowest terms,
// since reducing them would take longer than all the rest of learning.
type Row struct {
	Line                int
	State, Action, Next int
	Cost, Weight        Ratio
	// μ(x) is Shares[x]/Total. Total is their sum, so rounded fractions are rescaled.
	Shares []big.Int
	Total  big.Int
}

// Step returns the row in lowest terms.
func (r *Row) Step() Step {
	mu := make(ref.Law, len(r.Shares))
	for x := range mu {
		mu[x] = exact.FromBig(&r.Shares[x], &r.Total)
	}
	return Step{r.State, r.Action, r.Next, r.Cost.Q(), r.Weight.Q(), mu}
}

// A spreadsheet runs a cell that starts like a formula, so such a name is
// written after an apostrophe, which reading takes off again.
func needsApostrophe(name string) bool {
	name = strings.TrimLeft(name, "'")
	_, err := exact.Parse(name)
	return err != nil && strings.IndexAny(name, "=+-@") == 0
}

func escapeAll(names []string) (cells []string) {
	for _, name := range names {
		if needsApostrophe(name) {
			name = "'" + name
		}
		cells = append(cells, name)
	}
	return cells
}

func unescape(cell string) string {
	if strings.HasPrefix(cell, "'") && needsApostrophe(cell) {
		return cell[1:]
	}
	return cell
}
