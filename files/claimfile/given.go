package claimfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// parseRange reads "a..b", or "a" for a..a.
func parseRange(text string) (minimum, maximum exact.Q, err error) {
	first, last, isRange := strings.Cut(strings.ReplaceAll(text, "−", "-"), "..")
	if !isRange {
		last = first
	}
	minimum, firstErr := exact.Parse(first)
	maximum, lastErr := exact.Parse(last)
	if cmp.Or(firstErr, lastErr) != nil || strings.HasPrefix(last, ".") || maximum.Less(minimum) {
		err = fmt.Errorf("expected a range of two numbers, such as 1..10, not %.40q; a bound that is a formula goes in assume", text)
	}
	return minimum, maximum, err
}

// ParseIntegerRange reads "a..b" or "a", where a and b are integers from lowest to highest.
func ParseIntegerRange(text string, lowest, highest int) (minimum, maximum int, err error) {
	first, last, err := parseRange(text)
	for _, end := range []exact.Q{first, last} {
		if err == nil && (!end.Equal(end.Floor()) || end.Less(exact.Int(lowest)) || exact.Int(highest).Less(end)) {
			err = fmt.Errorf("%.40s is not an integer from %d to the limit of %d", end, lowest, highest)
		}
	}
	return int(first.Float()), int(last.Float()), err
}

func (f *File) readOver(over yamlfile.Value) {
	for _, entry := range over.Mapping() {
		minimum, maximum, err := ParseIntegerRange(entry.Value.Scalar(), 1, MaxSetSize)
		entry.Value.Check(err)
		f.Claim.Scope.AddSet(entry.Name, minimum, maximum)
		f.Definition.Over = append(f.Definition.Over, Entry{entry.Name, entry.Value.Scalar()})
	}
}

// checkSetsAreUsed refuses a key of over that narrows nothing, such as a misspelt set or a variable.
func (f *File) checkSetsAreUsed(over yamlfile.Value) {
	var used []string
	for _, v := range f.Claim.Scope.Variables {
		for _, set := range append(slices.Clone(v.Shape), v.Kind.Set) {
			if set != nil {
				used = append(used, set.Name)
			}
		}
	}
	formulas := fmt.Sprint(f.Definition.Let, f.Definition.Assume, " ", f.Definition.Claim, f.Definition.Return)
	for _, entry := range over.Mapping() {
		use := regexp.MustCompile(`(\bin\s+|(size|identity)\(\s*)` + regexp.QuoteMeta(entry.Name) + `([^\pL\pN_]|$)`)
		switch {
		case slices.Contains(used, entry.Name) || use.MatchString(formulas):
		case f.Claim.Scope.FindVariable(entry.Name) != nil:
			entry.Key.Failf("%s is a variable and not a set; its range goes in given, as in `%[1]s: integer 1..10`", entry.Name)
		default:
			entry.Key.Failf("%s", files.Unknown("set", entry.Name, used))
		}
	}
}

func (f *File) readGiven(given yamlfile.Value) {
	entries := given.Mapping()
	if len(entries) == 0 || len(entries) > MaxVariables {
		given.Failf("given needs from 1 to the limit of %d variables", MaxVariables)
	}
	var others, counts []yamlfile.Entry
	for _, entry := range entries {
		f.Definition.Given = append(f.Definition.Given, Entry{entry.Name, entry.Value.Trimmed()})
		if strings.HasPrefix(strings.ToLower(entry.Value.Trimmed()), "counts") {
			counts = append(counts, entry)
		} else {
			others = append(others, entry)
		}
	}
	// A variable of counts is declared after the others, one of which may be its total.
	for _, entry := range append(others, counts...) {
		name, axes, err := expr.ParseDeclaration(entry.Key.Formula())
		entry.Key.Check(err)
		if f.Claim.Scope.FindVariable(name) != nil {
			entry.Key.Failf("%s is given twice", name)
		}
		var shape expr.Shape
		for _, axis := range axes {
			shape = append(shape, f.declareSet(axis))
		}
		f.Claim.Scope.AddVariable(name, entry.Value.Must(f.parseKind(entry.Value.Scalar(), shape)), shape...)
	}
}

func (f *File) declareSet(name string) *expr.Set {
	if set := f.Claim.Scope.FindSet(name); set != nil {
		return set
	}
	return f.Claim.Scope.AddSet(name, 1, 0)
}

var kindNames = []string{expr.Real: "real", expr.Nonnegative: "nonnegative", expr.Positive: "positive", expr.Bounded: "real a..b", expr.Discount: "discount",
	expr.Integer: "integer", expr.Element: "element", expr.Distribution: "distribution", expr.OneHot: "one_hot", expr.Counts: "counts", expr.Metric: "metric"}

func (f *File) parseKind(text string, shape expr.Shape) (kind expr.Kind, err error) {
	name, parameter, _ := strings.Cut(strings.Join(strings.Fields(text), " "), " ")
	family := files.Find(kindNames, name)
	if family < 0 {
		return kind, errors.New(files.Unknown("kind", name, kindNames))
	}
	kind.Family = expr.Family(family)
	total, axisCount := f.Claim.Scope.FindVariable(parameter), len(shape)
	switch {
	case axisCount == 0 && slices.Contains([]expr.Family{expr.Distribution, expr.OneHot, expr.Counts}, kind.Family):
		err = fmt.Errorf("the kind %s needs an axis, as in p[S]", name)
	case kind.Family == expr.Metric && (axisCount < 2 || shape[axisCount-1] != shape[axisCount-2]):
		err = errors.New("a metric needs the same set on its last two axes, as in d[S, S]")
	case kind.Family == expr.Real && parameter != "":
		kind.Family = expr.Bounded
		kind.Min, kind.Max, err = parseRange(parameter)
	case kind.Family == expr.Element && expr.IsName(parameter):
		kind.Set = f.declareSet(parameter)
	case kind.Family == expr.Element:
		err = errors.New("the kind element needs a set, as in `element S`")
	case kind.Family == expr.Counts && expr.IsName(parameter):
		kind.Total = total
		if total == nil || total.Kind.Family != expr.Integer || len(total.Shape) > 0 || total.Kind.Min.Sign() < 0 {
			err = fmt.Errorf("the total of counts must be a given integer that is not negative, as in `%s: integer 1..10`", parameter)
		}
	case kind.Family == expr.Integer || kind.Family == expr.Counts:
		lowest := map[expr.Family]int{expr.Integer: -math.MaxInt32}[kind.Family]
		var minimum, maximum int
		minimum, maximum, err = ParseIntegerRange(parameter, lowest, math.MaxInt32)
		kind.Min, kind.Max = exact.Int(minimum), exact.Int(maximum)
	case parameter != "":
		err = fmt.Errorf("the kind %s takes no parameter; a range is written `real a..b`, and anything else goes in assume", name)
	}
	return kind, err
}
