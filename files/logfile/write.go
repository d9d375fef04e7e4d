package logfile

import (
	"encoding/csv"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Write writes the steps as a log, with a weight column if weighted is set.
// Numbers are exact: decimals where those end, and otherwise fractions.
func Write(out io.Writer, states, actions []string, weighted bool, steps iter.Seq[Step]) error {
	cells := slices.Clone(columnNames)
	if !weighted {
		cells = cells[:weightColumn]
	}
	firstFraction := len(cells)
	for _, state := range states {
		cells = append(cells, "mu("+state+")")
	}
	records := csv.NewWriter(out)
	if err := records.Write(cells); err != nil {
		return err
	}
	states, actions = escapeAll(states), escapeAll(actions)
	var mu ref.Law
	for step := range steps {
		cells[stateColumn], cells[actionColumn], cells[nextColumn] = states[step.State], actions[step.Action], states[step.Next]
		cells[costColumn] = formatNumber(step.Cost)
		if weighted {
			cells[weightColumn] = formatNumber(step.Weight)
		}
		if !step.Mu.Equal(mu) {
			mu = append(mu[:0], step.Mu...)
			for x, fraction := range mu {
				cells[firstFraction+x] = formatNumber(fraction)
			}
		}
		if err := records.Write(cells); err != nil {
			return err
		}
	}
	records.Flush()
	return records.Error()
}

// formatNumber avoids big.Rat where it can, which takes longer than the simulation of a step.
func formatNumber(q exact.Q) string {
	const scale int64 = 1e18
	if numerator, denominator, isSmall := q.Small(); isSmall && scale%denominator == 0 {
		sign := ""
		if numerator < 0 {
			sign, numerator = "-", -numerator
		}
		decimals := strconv.FormatInt(scale+numerator%denominator*(scale/denominator), 10)[1:]
		return strings.TrimSuffix(sign+strconv.FormatInt(numerator/denominator, 10)+"."+strings.TrimRight(decimals, "0"), ".")
	} else if isSmall && !hasOnlyFactors2And5(denominator) {
		return strconv.FormatInt(numerator, 10) + "/" + strconv.FormatInt(denominator, 10)
	}
	r := q.Rat()
	if decimalCount, finite := r.FloatPrec(); finite {
		return r.FloatString(decimalCount)
	}
	return r.RatString()
}

func hasOnlyFactors2And5(n int64) bool {
	for n%5 == 0 {
		n /= 5
	}
	return n&(n-1) == 0
}
