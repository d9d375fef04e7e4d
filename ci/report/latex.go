package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// tabulated is a case that consists of labelled arrays.
type tabulated interface {
	Sizes() string
	Tables() []arrays.Table
	Comparison() string
}

// LaTeX returns a decided case and both sides as a fragment that needs no package.
func LaTeX(claim check.Claim, attempt check.Attempt) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\\begin{flushleft}\n\\textbf{Claim} %s: %s\n\n\\medskip\n", escapeLaTeX(claim.Name), escapeLaTeX(claim.Statement))
	if c, ok := attempt.Case.(tabulated); ok {
		fmt.Fprintf(&out, "%s\n\n\\medskip\n\\lineskip=1ex\n", escapeLaTeX(c.Sizes()))
		for _, table := range c.Tables() {
			out.WriteString(formatLaTeXTable(table) + "\\hskip 2em\n")
		}
		fmt.Fprintf(&out, "\n\\medskip\nCompared: %s\n\n", escapeLaTeX(c.Comparison()))
	} else {
		for line := range strings.Lines(check.Unit{Attempt: attempt}.Witness().Text) {
			content := strings.TrimLeft(line, " ")
			fmt.Fprintf(&out, "\\hspace*{%gem}%s\\par\n", float64(len(line)-len(content))/2, escapeLaTeX(content))
		}
	}
	if sides := attempt.Outcome.Sides; sides != nil {
		fmt.Fprintf(&out, "\\medskip\nLeft side: %s. Right side: %s.\n", formatLaTeXNumber(sides.Left.String()), formatLaTeXNumber(sides.Right.String()))
	}
	fmt.Fprintf(&out, "%s\n\\end{flushleft}\n", DescribeReplay(attempt.Outcome))
	return out.String()
}

// DescribeReplay says in a sentence what a replayed case shows.
func DescribeReplay(outcome check.Outcome) string {
	predicates := map[check.Status]string{check.StatusRefuted: "is a counterexample", check.StatusUndecided: "is undecided"}
	return "The case " + cmp.Or(predicates[outcome.Status], "refutes nothing") + "."
}

func formatLaTeXTable(t arrays.Table) string {
	const maxColumns = 12
	title, indexCount := escapeLaTeX(t.Title()), len(t.RowSets)
	switch {
	case t.ColumnSet == "":
		return title + "~=~" + formatLaTeXNumber(t.Rows[0][0])
	case t.EntryCount() > arrays.MaxPrintedEntries || len(t.Header()) > maxColumns:
		return fmt.Sprintf("%s: %d entries, too many to print", title, t.EntryCount())
	}
	formatRow := func(cells []string, format func(string) string) string {
		cells = slices.Clone(cells)
		for i := range cells {
			cells[i] = format(cells[i])
		}
		return strings.Join(cells, " & ") + " \\\\\n"
	}
	text := fmt.Sprintf("\\begin{tabular}[t]{%s|%s|}\n\\multicolumn{%d}{l}{%s} \\\\ \\hline\n%s\\hline\n", "|"[:min(indexCount, 1)]+strings.Repeat("r", indexCount),
		strings.Repeat("r", len(t.Header())-indexCount), len(t.Header()), title, formatRow(t.Header(), escapeLaTeX))
	for _, row := range t.Rows {
		text += formatRow(row, formatLaTeXNumber)
	}
	return text + "\\hline\n\\end{tabular}"
}

// formatLaTeXNumber sets a fraction "p/q" or an enclosure "[lo, hi]".
func formatLaTeXNumber(text string) string {
	if _, err := exact.Parse(text); err == nil {
		return "$" + text + "$"
	}
	ends := strings.Split(strings.Trim(text, "[]"), ", ")
	for i, end := range ends {
		if mantissa, exponent, ok := strings.Cut(end, "e"); ok {
			ends[i] = fmt.Sprintf("%s \\cdot 10^{%s}", mantissa, strings.Replace(strings.TrimLeft(exponent, "+0"), "-0", "-", 1))
		}
	}
	return "$[" + strings.Join(ends, ", ") + "]$"
}

// latexSymbols has the mathematical characters of statements and cases. The Greek letters follow Unicode's order from α.
var (
	latexSymbols = map[rune]string{'≤': `\leq`, '≥': `\geq`, '≠': `\neq`, '−': "-", '–': "-", '×': `\times`, '·': `\cdot`, '‖': `\|`, '√': `\surd`, '∞': `\infty`,
		'→': `\to`, '′': "'", '½': `\frac12`, '²': "^2", 'Σ': `\Sigma`, 'Φ': `\Phi`, 'Λ': `\Lambda`, 'Δ': `\Delta`, '…': `\ldots`, '∈': `\in`, 'ᵀ': "^T", '±': `\pm`}
	latexGreek = strings.Fields(`\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega`)
)

// escapeLaTeX sets users' text in typewriter type. A special character goes by its code, so none is a command.
func escapeLaTeX(text string) string {
	var out strings.Builder
	for _, r := range toOneLine(text) {
		switch {
		case strings.ContainsRune("\\{}$&#^_%~`\"", r):
			fmt.Fprintf(&out, `\symbol{%d}`, r)
		case r <= unicode.MaxASCII:
			out.WriteRune(r)
		case r >= 'α' && r <= 'ω':
			out.WriteString("$" + latexGreek[r-'α'] + "$")
		case latexSymbols[r] != "":
			out.WriteString("$" + latexSymbols[r] + "$")
		default:
			fmt.Fprintf(&out, "<%U>", r)
		}
	}
	return `\texttt{` + out.String() + "}"
}
