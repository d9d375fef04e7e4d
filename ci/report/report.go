// Package report writes the result of a campaign as text, Markdown, JUnit XML
// or one HTML page. Whatever comes from a user's files stays text in each.
package report

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ci"
	"github.com/mfcheck/mfcheck/internal/text"
)

// columns are those of the table of verdicts. The first textColumns hold words, and the others numbers.
var columns = []string{"claim", "verdict", "expected", "cases", "decided", "informative", "searched", "tightness"}

const textColumns = 3

// claimReport is a claim as every format shows it. The page's template calls its exported methods.
type claimReport struct {
	*ci.Claim
	Status ci.Status
	seed   uint64
}

func listClaims(r *ci.Result) (claims []claimReport) {
	for _, c := range r.Claims {
		claims = append(claims, claimReport{c, r.StatusOf(c), r.Run.Seed})
	}
	return claims
}

// Cells is the claim's row in the table of verdicts.
func (c claimReport) Cells() []string {
	searched := "-"
	if c.Searched > 0 {
		searched = strconv.Itoa(c.Searched)
	}
	return []string{toOneLine(c.Name), c.formatVerdict(), string(c.Expected),
		strconv.Itoa(c.Cases), strconv.Itoa(c.Decided), strconv.Itoa(c.Informative), searched, c.formatTightness()}
}

func (c claimReport) formatVerdict() string {
	if c.FalseAlarm != "" {
		return string(c.Verdict) + " (statistical)"
	} else if c.Caveat != "" {
		return string(c.Verdict) + " (ratio still grows)"
	}
	return string(c.Verdict)
}

// formatTightness is rounded down, so that 0.99996 does not read as 1.
func (c claimReport) formatTightness() string {
	switch {
	case c.Refutation != nil && (c.Tightest == nil || c.Tightest.Index != c.Refutation.Index):
		// The counterexample has no ratio, and that of an earlier case would mislead.
	case c.Tightness != nil && math.Abs(*c.Tightness) < 1e6:
		return strconv.FormatFloat(math.Floor(math.Round(*c.Tightness*1e6)/100)/1e4, 'f', 4, 64)
	case c.Tightness != nil:
		return fmt.Sprintf("%.3g", *c.Tightness)
	case c.Slack != nil:
		return fmt.Sprintf("slack %g", *c.Slack)
	}
	return "-"
}

// formatSummary is the result in one sentence.
func formatSummary(r *ci.Result) string {
	var counts [ci.Passed + 1]int
	for _, c := range listClaims(r) {
		counts[c.Status]++
	}
	var parts []string
	for s, words := range [...]string{ci.Failed: "refuted", ci.Inconclusive: "inconclusive", ci.Pending: "left to the merge", ci.Passed: "as expected"} {
		if counts[s] > 0 {
			parts = append(parts, fmt.Sprint(counts[s], " ", words))
		}
	}
	return text.JoinNonEmpty("; ", text.Plural(len(r.Claims), "claim")+": "+strings.Join(parts, ", "), r.Incomplete) + "."
}

// describeFailure says in a line why a claim did not come out as expected.
func (c claimReport) describeFailure() string {
	switch {
	case c.Verdict == c.Expected:
		return ""
	case c.Verdict == check.Undecided:
		return c.Reason
	case c.Verdict == check.Holds:
		return fmt.Sprintf("it should be refuted, and %s did not refute it", text.Plural(c.Cases, "case"))
	case c.Refutation.Outcome.Note != "":
		return c.Refutation.Outcome.Note
	case c.Refutation.Outcome.Sides != nil:
		return fmt.Sprintf("the left side is %v and the right side is %v", c.Refutation.Outcome.Sides.Left, c.Refutation.Outcome.Sides.Right)
	}
	return "a case refutes it"
}

// fact is a labelled line about a claim or a run.
type fact struct {
	Label, Text string
	IsCommand   bool
}

type facts []fact

func (f *facts) add(label, text string) {
	if text != "" {
		*f = append(*f, fact{Label: label, Text: toOneLine(text)})
	}
}

func (f *facts) addCommand(label, command string) {
	if command != "" {
		*f = append(*f, fact{label, toOneLine(command), true})
	}
}

// Describe describes the claim and the search. It includes the definitions of the names if withNames is set.
func (c claimReport) Describe(withNames bool) (f facts) {
	f.add("claim", c.Statement)
	if c.Origin == "" {
		f.add("about", c.Source)
	} else {
		f.add("source", text.JoinNonEmpty(": ", string(c.Origin), c.Source))
	}
	for i := 0; withNames && i < len(c.Names); i++ {
		f.add("where", c.Names[i])
	}
	if c.FalseAlarm != "" {
		f.add("statistical", "a failure is evidence, not proof; false alarms: "+c.FalseAlarm)
	}
	f.add("caveat", c.Caveat)
	f.add("scope", c.Scope)
	counts := fmt.Sprintf("%d decided (%d informative), %d undecided, %d undefined, %d with an assumption unmet",
		c.Decided, c.Informative, c.Unsettled(), c.Undefined, c.Unmet)
	if c.Searched > 0 {
		counts += "; " + text.Plural(c.Searched, "candidate") + " searched"
	}
	f.add("cases", counts)
	if c.Warning != nil {
		f.add("warning", fmt.Sprintf("%s held only by an allowance: %s", text.Plural(c.Warnings, "case"), c.Warning.Outcome.Note))
	}
	for _, a := range c.Assumptions {
		f.add("assumption", describeAssumption(a))
	}
	if c.Status == ci.Inconclusive {
		f.add("inconclusive", c.describeFailure())
	}
	for _, p := range c.Panics {
		f.add("panic", fmt.Sprintf("case %d of seed %d: %s", p.Index, c.seed, p.Message))
	}
	return f
}

// ListCommands says how to see the claim's result again.
func (c claimReport) ListCommands() (f facts) {
	f.add("saved", c.Counterexample)
	f.addCommand("replay", c.Replay)
	f.addCommand("repeat", c.Repeat)
	return f
}

// selectWitness returns the case that a report shows, if there is one, and its title.
func (c claimReport) selectWitness() (*check.Witness, string) {
	switch {
	case c.Regression != "":
		return c.Refutation, "Counterexample, replayed from " + toOneLine(c.Regression)
	case c.Refutation != nil && c.FalseAlarm != "":
		return c.Refutation, fmt.Sprintf("Failing sample (case %d)", c.Refutation.Index)
	case c.Refutation != nil:
		return c.Refutation, fmt.Sprintf("Counterexample (case %d)", c.Refutation.Index)
	case c.Warning != nil:
		return c.Warning, fmt.Sprintf("First warning (case %d)", c.Warning.Index)
	case c.Tightest != nil:
		return c.Tightest, fmt.Sprintf("Tightest case (case %d, %s)", c.Tightest.Index, c.formatTightness())
	}
	return nil, ""
}

func describeRun(r *ci.Result) (f facts) {
	f.add("version", r.Run.Mfcheck)
	f.add("seed", fmt.Sprint(r.Run.Seed))
	if r.Run.Cases > 0 {
		f.add("cases", fmt.Sprint(r.Run.Cases))
	}
	f.add("time", r.Run.Time)
	if r.Run.Shard.Count > 0 {
		f.add("shard", r.Run.Shard.String())
	}
	f.add("run", r.Run.ID)
	f.addCommand("repeat", r.Run.Command)
	return f
}

// describeRegressions says what became of each saved counterexample.
func describeRegressions(r *ci.Result) (f facts) {
	for _, saved := range r.Regressions {
		labels := map[check.Status]string{check.StatusRefuted: "still refutes", check.StatusHolds: "now holds"}
		f.add(cmp.Or(labels[saved.Status], toOneLine(string(saved.Status))), text.JoinNonEmpty(": ", saved.File, saved.Note))
	}
	return f
}

// escapeControls spells out the characters that would act on a terminal, reorder text or break XML.
func escapeControls(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}

var lineJoiner = strings.NewReplacer("\n", " ", "\t", " ")

func toOneLine(text string) string {
	return lineJoiner.Replace(escapeControls(strings.TrimRight(text, "\n")))
}
