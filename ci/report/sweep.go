package report

import (
	"fmt"
	"math"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ci"
	"github.com/mfcheck/mfcheck/internal/chart"
	"github.com/mfcheck/mfcheck/internal/text"
)

func formatAbscissa(s *ci.Sweep) string {
	if s.IsDiscount {
		return "1/(1 - " + toOneLine(s.By) + ")"
	}
	return toOneLine(s.By)
}

// describeSweep has a line for each point, and one for the fit.
func describeSweep(s *ci.Sweep) (f facts) {
	const digits = 6
	for _, p := range s.Points {
		label, line := "ratio", "no ratio"
		if s.By != "" {
			label = toOneLine(s.By + " = " + p.At)
		}
		if p.Ratio != nil {
			lower, _ := p.Ratio.Decimals(digits)
			line = "left/right reaches " + lower
		}
		line = text.JoinNonEmpty(", in ", text.JoinNonEmpty(", near ", line, p.Near), p.Case)
		f.add(label, text.JoinNonEmpty("; ", line, p.Caveat, p.Reason))
	}
	if s.Exponent != nil {
		f.add("exponent", fmt.Sprintf("%.3f, an estimate: the fitted slope of log ratio on log %s", *s.Exponent, formatAbscissa(s)))
	}
	return f
}

// formatSweep is the text of a sweep. A single point comes with its worst case.
func formatSweep(r *ci.Result, s *ci.Sweep) string {
	details := "claim: " + toOneLine(s.Statement) + "\n"
	if len(r.Claims) == 1 {
		details = listClaims(r)[0].formatDetails()
	}
	summary := "Each ratio is proven on its saved case, and is a lower bound on the best constant."
	if s.Incomplete != "" || r.Run.Shard.Count > 0 {
		summary += " This is only part of the sweep."
	}
	return fmt.Sprintf("%s: sweep\n%s\n%s\n%s\n", toOneLine(s.Claim), indent(details), describeSweep(s), summary)
}

// SweepChart plots the ratios on logarithmic axes, with the fitted line.
func SweepChart(s *ci.Sweep) chart.Chart {
	found, fitted := chart.Series{Name: "largest ratio found", Style: chart.Points}, chart.Series{Style: chart.Dashed}
	for _, p := range s.Points {
		if p.Ratio != nil && p.X > 0 {
			found.X, found.Y = append(found.X, p.X), append(found.Y, p.Ratio.Lo.Float())
		}
		if s.Exponent != nil && p.X > 0 {
			fitted.Name = fmt.Sprintf("fit, exponent %.2f", *s.Exponent)
			fitted.X, fitted.Y = append(fitted.X, p.X), append(fitted.Y, s.Factor*math.Pow(p.X, *s.Exponent))
		}
	}
	return chart.Chart{Title: toOneLine(s.Claim), XLabel: formatAbscissa(s), YLabel: "left/right", LogX: true, LogY: true, Series: []chart.Series{found, fitted}}
}

// describeAssumption does not call an assumption unnecessary: a search that finds nothing proves nothing.
func describeAssumption(a ci.Assumption) string {
	switch {
	case a.Necessary:
		return text.JoinNonEmpty(" by ", a.Text+" is necessary: the claim without it is refuted", a.Counterexample)
	case a.Verdict == check.Refuted:
		return a.Text + ": the counterexample found without it meets it too"
	}
	return fmt.Sprintf("%s: no counterexample was found without it in %s, %d of them undefined", a.Text, text.Plural(a.Cases, "case"), a.Undefined)
}
