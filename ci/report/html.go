package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"slices"

	"github.com/mfcheck/mfcheck/ci"
)

//go:embed page.html
var pageSource string

type page struct {
	Summary                      string
	Status                       int
	Columns                      []string
	Claims                       []claimReport
	Settings, Regressions, Sweep facts
	SweepFigure                  *figure
}

// HTML returns one page that needs no network and runs no script. The claims that need attention come first.
func HTML(r *ci.Result) []byte {
	p := page{Summary: formatSummary(r), Status: r.ExitStatus(), Columns: columns, Claims: listClaims(r), Settings: describeRun(r), Regressions: describeRegressions(r)}
	slices.SortStableFunc(p.Claims, func(a, b claimReport) int { return cmp.Compare(min(a.Status, ci.Pending), min(b.Status, ci.Pending)) })
	if sweep := r.Sweep(); sweep != nil {
		p.Sweep = describeSweep(sweep)
		if plot := SweepChart(sweep); sweep.Exponent != nil {
			plot.Title, plot.Series[0].Name, plot.Series[1].Name = "", "", ""
			p.SweepFigure = newFigure(plot, "The largest ratios found, and the fitted line.")
		}
	}
	var out bytes.Buffer
	if err := template.Must(template.New("page").Funcs(template.FuncMap{"oneLine": toOneLine}).Parse(pageSource)).Execute(&out, p); err != nil {
		panic(err) // the template is ours, and a buffer takes every write
	}
	return out.Bytes()
}

// Meter returns the tightness, if it is a fraction of a bound that holds.
func (c claimReport) Meter() *float64 {
	if c.Refutation == nil && c.Tightness != nil && *c.Tightness >= 0 && *c.Tightness <= 1 {
		return c.Tightness
	}
	return nil
}

type witnessSection struct {
	Title, Text string
	Drawing     drawing
}

// DrawWitness returns nil if the claim has no case to show.
func (c claimReport) DrawWitness() *witnessSection {
	if w, title := c.selectWitness(); w != nil {
		return &witnessSection{title, escapeControls(w.String()), drawCase(c.Definition, w.Case)}
	}
	return nil
}
