package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/mfcheck/mfcheck/ci"
)

// Text returns the table of verdicts and, before it, the details of each
// unexpected refutation and of the named claims.
func Text(r *ci.Result, detailed ...string) []byte {
	var repeat string
	if r.Run.Command != "" {
		repeat = fmt.Sprintf("Repeat with mfcheck %s: %s\n", toOneLine(r.Run.Mfcheck), toOneLine(r.Run.Command))
	}
	if sweep := r.Sweep(); sweep != nil {
		return []byte(formatSweep(r, sweep) + repeat)
	}
	var out, notes strings.Builder
	rows := [][]string{columns}
	for _, c := range listClaims(r) {
		rows = append(rows, c.Cells())
		switch s := c.Status; {
		case s == ci.Failed || len(c.Panics) > 0 || c.Warning != nil || s != ci.Pending && (c.Assumptions != nil || slices.Contains(detailed, c.Name)):
			fmt.Fprintf(&out, "%s: %s\n%s\n", toOneLine(c.Name), c.formatVerdict(), indent(c.formatDetails()))
		case s == ci.Inconclusive && r.Incomplete == "":
			fmt.Fprintf(&notes, "%s is inconclusive: %s\n", toOneLine(c.Name), toOneLine(c.describeFailure()))
		}
	}
	if saved := describeRegressions(r); saved != nil {
		fmt.Fprintf(&out, "Regressions:\n%s\n", indent(saved.String()))
	}
	return fmt.Appendf(nil, "%s%s\n%s%s\n%s", &out, formatTable(rows), &notes, formatSummary(r), repeat)
}

// formatDetails is all that is known of a claim, as plain text.
func (c claimReport) formatDetails() string {
	text := c.Describe(true).String()
	if w, title := c.selectWitness(); w != nil {
		text += "\n" + title + ":\n" + indent(escapeControls(w.String())+"\n") + "\n"
	}
	return text + c.ListCommands().String()
}

func (f facts) String() string {
	var out strings.Builder
	width := 0
	for _, line := range f {
		width = max(width, len(line.Label))
	}
	for i, line := range f {
		label := line.Label + ":"
		if i > 0 && f[i-1].Label == line.Label {
			label = ""
		}
		fmt.Fprintf(&out, "%-*s %s\n", width+1, label, line.Text)
	}
	return out.String()
}

var nonEmptyLine = regexp.MustCompile(`.+`)

func indent(text string) string { return nonEmptyLine.ReplaceAllString(text, "  $0") }

// formatTable aligns words to the left and numbers to the right.
func formatTable(rows [][]string) string {
	widths := make([]int, len(columns))
	for _, cells := range rows {
		for i, cell := range cells {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	var out strings.Builder
	for _, cells := range rows {
		padded := make([]string, len(cells))
		for i, cell := range cells {
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			padded[i] = padding + cell
			if i < textColumns {
				padded[i] = cell + padding
			}
		}
		out.WriteString(strings.Join(padded, "  ") + "\n")
	}
	return out.String()
}
