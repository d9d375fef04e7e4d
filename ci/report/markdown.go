package report

import (
	"fmt"
	"strings"

	"github.com/mfcheck/mfcheck/ci"
	"github.com/mfcheck/mfcheck/internal/text"
)

// markdownDetails bounds the bytes of details, since a comment on a pull request holds 65,536 characters.
const markdownDetails = 40_000

// Markdown returns a summary for a pull request, with the claims that need attention first.
// Users' text stands only in code, where it cannot be markup, a link or a mention.
func Markdown(r *ci.Result) []byte {
	var out, unexpected, expected, shown strings.Builder
	omitted := 0
	for _, c := range listClaims(r) {
		cells := c.Cells()
		cells[0] = formatCode(strings.ReplaceAll(cells[0], "|", `\|`)) // a bar ends a cell even inside code
		if c.Status == ci.Passed || c.Status == ci.Pending {
			expected.WriteString(formatMarkdownRow(cells))
			continue
		}
		cells[1] = "**" + cells[1] + "**"
		unexpected.WriteString(formatMarkdownRow(cells))
		section := fmt.Sprintf("### %s: %s\n\n%s\n", formatCode(toOneLine(c.Name)), c.formatVerdict(), formatCodeBlock(c.formatDetails()))
		if shown.Len()+len(section) > markdownDetails {
			omitted++
		} else {
			shown.WriteString(section)
		}
	}
	header := formatMarkdownRow(columns) + "|" + strings.Repeat(" --- |", textColumns) + strings.Repeat(" ---: |", len(columns)-textColumns) + "\n"
	fmt.Fprintf(&out, "## mfcheck\n\n%s\n\n", formatSummary(r))
	if unexpected.Len() > 0 {
		fmt.Fprintf(&out, "%s%s\n%s", header, &unexpected, &shown)
	}
	if omitted > 0 {
		fmt.Fprintf(&out, "The details of %s more are too long for this summary.\n\n", text.Plural(omitted, "claim"))
	}
	if unexpected.Len() > 0 && expected.Len() > 0 {
		fmt.Fprintf(&out, "<details><summary>The other claims</summary>\n\n%s%s\n</details>\n\n", header, &expected)
	} else if expected.Len() > 0 {
		fmt.Fprintf(&out, "%s%s\n", header, &expected)
	}
	if saved := describeRegressions(r); saved != nil {
		fmt.Fprintf(&out, "<details><summary>Regressions</summary>\n\n%s\n</details>\n\n", formatCodeBlock(saved.String()))
	}
	out.WriteString(formatCodeBlock(describeRun(r).String()))
	return []byte(out.String())
}

func formatMarkdownRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// makeFence returns a run of at least the given number of backticks that the text does not hold.
func makeFence(text string, minimum int) string {
	longest := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return strings.Repeat("`", max(minimum, longest+1))
}

func formatCode(text string) string {
	if mark := makeFence(text, 1); len(mark) > 1 || text == "" {
		return mark + " " + text + " " + mark
	}
	return "`" + text + "`"
}

func formatCodeBlock(text string) string {
	return makeFence(text, 3) + "text\n" + text + makeFence(text, 3) + "\n"
}
