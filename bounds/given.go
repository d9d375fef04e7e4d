package bounds

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/claimfile"
	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/internal/search"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// givenTrial is the trial of a claim with its own variables.
type givenTrial struct {
	source
	search *search.Search
}

func (s source) compileGiven(root yamlfile.Value) (_ check.Claim, err error) {
	t := &givenTrial{source: s}
	if t.file, err = claimfile.ReadClaim(root); err != nil {
		return check.Claim{}, err
	}
	if t.search, err = search.New(&t.file.Claim); err != nil {
		return check.Claim{}, root.Locate(err)
	}
	if t.file.Claim.Conclusion.Relation == expr.Equal {
		return t.newClaim(t, t.search.UnitCount()), nil
	}
	return t.newClaim(givenInequality{t}, t.search.UnitCount()), nil
}

func (t *givenTrial) Info() check.Info { return check.Info{Definition: t.file.Definition.JSON()} }

func (t *givenTrial) Attempt(seed uint64, index int) check.Attempt {
	return t.newShrinkableAttempt(seed, t.search.Refute(seed, index))
}

func (t *givenTrial) AttemptFrom(source *rapid.T) check.Attempt {
	return t.newShrinkableAttempt(0, t.search.Decide(arrays.Generator(t.file.Claim.Scope).Draw(source, "case")))
}

func (t *givenTrial) newShrinkableAttempt(seed uint64, result search.Result) check.Attempt {
	attempt := t.newAttempt(result)
	if result.Decision.Status == expr.Refuted {
		attempt.Shrunk = sync.OnceValue(func() check.Attempt {
			shrunk, _ := t.decide(t.search.Shrink(seed, result.Case)) // an attempt with another status is not kept
			return shrunk
		})
	}
	return attempt
}

func (t *givenTrial) Replay(stored jsontext.Value) (check.Attempt, error) {
	c, err := arrays.Unmarshal(t.file.Claim.Scope, stored)
	if err != nil {
		return check.Attempt{}, err
	}
	return t.decide(c)
}

func (t *givenTrial) decide(c expr.Case) (check.Attempt, error) {
	decision, err := t.file.Claim.Decide(c, expr.MaxCost)
	if err != nil {
		return check.Attempt{}, err
	}
	return t.newAttempt(search.Result{Case: c, Decision: decision}), nil
}

func (t *givenTrial) newAttempt(result search.Result) check.Attempt {
	outcome, entry := t.summarize(result.Decision)
	outcome.Suspect = result.IsSuspect
	c := &GivenCase{Stored: arrays.Store(t.file.Claim.Scope, result.Case), file: t.file, values: result.Case, entry: entry}
	return check.Attempt{Outcome: outcome, Searched: result.Searched, Coverage: result.Coverage, Case: c, Describe: c.String}
}

var statusByDecision = map[expr.Status]check.Status{expr.Holds: check.StatusHolds, expr.Refuted: check.StatusRefuted, expr.Unmet: check.StatusUnmet,
	expr.Undefined: check.StatusUndefined, expr.Undecided: check.StatusUndecided, expr.TooLarge: check.StatusUndecided}

// summarize returns the outcome of a case, with the sides of the entry that decides it or is tightest.
func (t *givenTrial) summarize(d expr.Decision) (outcome check.Outcome, entry int) {
	conclusion := t.file.Claim.Conclusion
	isConstant := func(n *expr.Node) bool { return !slices.ContainsFunc(t.file.Claim.Scope.Variables, n.Reads) }
	outcome = check.Outcome{Status: statusByDecision[d.Status], Warning: d.IsApproximate, Note: d.Note}
	for i, left := range d.Left {
		candidate, right := outcome, d.Right[i]
		candidate.Sides = &check.Sides{Left: left, Right: right, Equation: conclusion.Relation == expr.Equal}
		// A left side that vanishes tests no bound. A comparison with a written 0 is tested by any value.
		comparesWithZero := isConstant(conclusion.Left) && left.IsZero() || isConstant(conclusion.Right) && right.IsZero()
		candidate.Informative = d.Status == expr.Refuted || d.Status == expr.Holds && (comparesWithZero || !left.Contains(exact.Zero))
		isKept := i == d.Entry
		if d.Status == expr.Holds {
			isKept = i == 0 || candidate.Informative && (!outcome.Informative || candidate.TighterThan(outcome))
		}
		if isKept {
			outcome, entry = candidate, i
		}
	}
	if d.Status == expr.Holds && !outcome.Informative {
		outcome.Note = "the smaller side is 0"
	}
	return outcome, entry
}

// GivenCase is the Case of an attempt on a claim with its own variables.
type GivenCase struct {
	arrays.Stored
	file   *claimfile.File
	values expr.Case
	entry  int // of the sides, if they are arrays
}

// Sizes returns a line such as "size(S) = 2, size(A) = 3".
func (c *GivenCase) Sizes() string {
	return strings.TrimSpace(arrays.Format(c.file.Claim.Scope, c.values.Sizes, nil))
}

// Tables returns each given variable, and then each let that has a value.
func (c *GivenCase) Tables() []arrays.Table {
	const precision, maxCost = 256, 1 << 26
	tables := arrays.Tables(c.file.Claim.Scope, c.values)
	e := expr.NewCaseEvaluator(c.file.Claim.Scope, &expr.Enclosures{Precision: precision, MaxCost: maxCost}, c.values)
	for _, let := range c.file.Lets {
		if entries, err := e.Evaluate(let.Node); err == nil {
			tables = append(tables, arrays.NewTable(let.Name, entries, let.Node.Shape, c.values.Sizes))
		}
	}
	return tables
}

// Comparison returns the claim with the smaller side on the left, and the entry that the outcome's sides are of.
func (c *GivenCase) Comparison() string {
	conclusion := c.file.Claim.Conclusion
	symbol := map[expr.Relation]string{expr.Less: "<", expr.Less | expr.Equal: "<=", expr.Equal: "=="}[conclusion.Relation]
	text := fmt.Sprint(conclusion.LeftText, " ", symbol, " ", conclusion.RightText)
	if index := conclusion.Shape.FormatIndex(c.entry, c.values.Sizes); index != "" {
		text += ", at the entry " + index
	}
	return text
}

func (c *GivenCase) String() string {
	return arrays.Format(c.file.Claim.Scope, c.values.Sizes, c.Tables()) + "compared: " + c.Comparison()
}

// givenInequality is a givenTrial whose ratio a sweep can maximise.
type givenInequality struct{ *givenTrial }

func (t givenInequality) Fix(name, value string) (fixed check.Claim, isDiscount bool, err error) {
	d, scope := t.file.Definition, t.file.Claim.Scope
	number, err := exact.Parse(value)
	switch v := scope.FindVariable(name); {
	case err != nil:
	case v != nil && len(v.Shape) == 0 && v.Kind.Family == expr.Integer:
		_, _, err = claimfile.ParseIntegerRange(value, -math.MaxInt32, math.MaxInt32)
		d.Given = setEntry(d.Given, name, "integer "+number.String())
	case v != nil && len(v.Shape) == 0 && v.Kind.Family != expr.Element:
		var alone expr.Scope
		alone.AddVariable(name, v.Kind)
		err = alone.Validate(expr.Case{Values: [][]exact.Q{{number}}})
		d.Given, isDiscount = setEntry(d.Given, name, "real "+number.String()), v.Kind.Family == expr.Discount
	case scope.FindSet(name) != nil:
		_, _, err = claimfile.ParseIntegerRange(value, 1, claimfile.MaxSetSize)
		d.Over = setEntry(d.Over, name, number.String())
	default:
		var known []string
		for _, set := range scope.Sets {
			known = append(known, set.Name)
		}
		for _, v := range scope.Variables {
			if len(v.Shape) == 0 && v.Kind.Family != expr.Element {
				known = append(known, v.Name)
			}
		}
		err = errors.New(files.Unknown("set or scalar variable", name, known))
	}
	if err == nil {
		fixed, err = t.derive(d)
	}
	return fixed, isDiscount, err
}

func (t givenInequality) Maximize(seed uint64, index int, start jsontext.Value) check.Attempt {
	var from *expr.Case
	if c, err := arrays.Unmarshal(t.file.Claim.Scope, start); err == nil {
		from = &c
	}
	return t.newAttempt(t.search.Maximize(seed, index, from))
}
