package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/internal/text"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
	"github.com/mfcheck/mfcheck/study"
)

// This file has the text that solve, loss, game and steer share.

func printModel(out io.Writer, m *indexed.Model) {
	fmt.Fprintf(out, "model\t%s, %s, discount %v", text.Plural(len(m.States), "state"), text.Plural(len(m.Actions), "action"), m.Discount)
	if m.Horizon > 0 {
		fmt.Fprintf(out, ", horizon %d", m.Horizon)
	}
	fmt.Fprintln(out)
}

func printPopulation(out io.Writer, m *indexed.Model, p study.Population) {
	if p.Agents == 0 {
		fmt.Fprintf(out, "population\tinfinite, from %s\n", formatByState(p.Start, m.States))
		return
	}
	counts := make([]exact.Q, len(m.States))
	for x, count := range p.HeadCounts {
		counts[x] = exact.Int(count)
	}
	fmt.Fprintf(out, "population\t%s, from %s", text.Plural(p.Agents, "agent"), formatByState(counts, m.States))
	if !p.Start.Equal(m.Start) {
		fmt.Fprintf(out, ", the nearest head count to %s", formatByState(m.Start, m.States))
	}
	fmt.Fprintln(out)
}

// maxListedStates keeps the text about a large model readable. JSON and the exports list every state.
const maxListedStates = 16

// formatByState lists all values or, for a large model, the first few that are not 0.
func formatByState(values []exact.Q, states []string) string {
	const maxListedOfLargeModel = 6
	if len(states) <= maxListedStates {
		return modelfile.FormatLaw(values, states)
	}
	var entries []string
	for x, value := range values {
		if !value.IsZero() {
			entries = append(entries, fmt.Sprint(states[x], ": ", value))
		}
	}
	if len(entries) > maxListedOfLargeModel {
		entries = append(entries[:maxListedOfLargeModel], "...")
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

// showEnclosure rounds outward, to two digits more than the width leaves certain.
func showEnclosure(value *exact.Interval) string {
	if value == nil {
		return "not proven finite"
	} else if value.IsPoint() {
		return value.String()
	}
	digits := 3
	for width := value.Width(); width.Less(value.Abs().Hi) && digits < 40; width = width.Mul(exact.Int(10)) {
		digits++
	}
	lo, hi := value.Decimals(digits)
	return "[" + lo + ", " + hi + "]"
}

// printSweep shows the midpoints of some columns, and how far from the truth they can be.
func printSweep(out io.Writer, table *study.Table, names ...string) {
	fmt.Fprintf(out, "\n%s\n", strings.Join(names, "\t"))
	var maxError exact.Q
	for _, row := range table.Rows {
		texts := slices.Repeat([]string{"-"}, len(names))
		for i, name := range names {
			switch value := row[table.Index(name)]; {
			case value == nil:
			case strings.HasSuffix(name, "_bound"):
				_, texts[i] = value.Decimals(4)
			default:
				texts[i], _ = exact.Point(value.Mid()).Decimals(7)
				if shown, err := exact.Parse(texts[i]); err == nil {
					maxError = maxError.Max(value.Sub(exact.Point(shown)).Abs().Hi)
				}
			}
		}
		fmt.Fprintln(out, strings.Join(texts, "\t"))
	}
	_, upperEnd := exact.Point(maxError).Decimals(2)
	fmt.Fprintf(out, "\nEach team starts at its nearest head count. Values are off by at most %s; --csv and --json give their enclosures.\n", upperEnd)
}

const maxShortBits, briefDigits = 16, 10

// showBriefly shows a short fraction as it is, and anything else in at most briefDigits, rounded outward.
func showBriefly(value exact.Interval) string {
	lo, hi := value.Decimals(briefDigits)
	switch text := "[" + lo + ", " + hi + "]"; {
	case value.IsPoint() && value.Lo.Bits() <= maxShortBits:
		return value.String()
	case lo == hi:
		return lo
	case value.IsPoint() || len(text) < len(showEnclosure(&value)):
		return text
	}
	return showEnclosure(&value)
}
