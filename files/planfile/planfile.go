// Package planfile reads and writes plans by the names of a model's states and
// actions. docs/games.md describes the format.
package planfile

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/game"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// Version is the newest version of the format.
const Version = 1

// MaxNamedSize is the most probabilities that Format writes by name, so that the file can be read again.
const MaxNamedSize = 50_000

// rounding is how far from 1 the sum of probabilities may be, as in float32.
const rounding = 1e-6

// File marshals to a plan file in JSON.
type File struct {
	Version int                             `json:"version"`
	Rules   []map[string]map[string]exact.Q `json:"rules"` // [time][state][action]
}

// Of returns the plan's rules within the model's horizon.
func Of(m *indexed.Model, plan game.Plan) File {
	file := File{Version: Version}
	for t := range m.Horizon {
		rule := map[string]map[string]exact.Q{}
		for x, law := range plan.At(t) {
			probabilities := map[string]exact.Q{}
			for u, probability := range law {
				if !probability.IsZero() {
					probabilities[m.Actions[u]] = probability
				}
			}
			rule[m.States[x]] = probabilities
		}
		file.Rules = append(file.Rules, rule)
	}
	return file
}

// Format returns a plan as JSON: a File or, with more than MaxNamedSize probabilities, an array of floats.
func Format(m *indexed.Model, plan game.Plan) (jsontext.Value, error) {
	if len(m.Cost)*m.Horizon > MaxNamedSize {
		return formatArray(m, plan), nil
	}
	return jsonfile.Format(Of(m, plan), "  ")
}

// Read reads a plan for a model with a horizon.
func Read(path string, m *indexed.Model) (game.Plan, error) {
	const bytesPerProbability = 64
	data, err := files.Read(path, files.MaxBytes+bytesPerProbability*int64(len(m.Cost))*int64(m.Horizon))
	if err != nil {
		return nil, err
	}
	return Parse(path, data, m)
}

func checkRuleCount(count, horizon int) error {
	if count != 1 && count != horizon {
		return fmt.Errorf("there are %d rules; give one for all times, or one for each of the horizon's %d", count, horizon)
	}
	return nil
}

// Parse reads the bytes of a plan file. The file's name is for errors, which are *files.Error.
func Parse(file string, data []byte, m *indexed.Model) (_ game.Plan, err error) {
	// In UTF-16 the text also starts with a byte order mark, and has bytes of 0.
	if bytes.HasPrefix(bytes.TrimLeft(data, "\ufeff\xff\xfe\x00 \t\r\n"), []byte("[")) {
		return parseArray(file, data, m)
	}
	defer yamlfile.Recover(&err)
	root := yamlfile.MustParse(file, data)
	rules := root.ByKey("plan", Version, "rules")["rules"]
	if rules.Missing() {
		root.Failf(`the plan has no "rules"`)
	} else if !rules.IsList() {
		rules.Failf("expected a list, such as [a, b]")
	}
	rules.Check(checkRuleCount(len(rules.Items()), m.Horizon))
	var plan ref.Plan
	for _, item := range rules.Items() {
		var rule ref.Rule
		for x, value := range item.ByName("state", m.States) {
			if value.Missing() {
				item.Failf("the rule says nothing of the state %q", m.States[x])
			}
			rule = append(rule, readLaw(value, "action", m.Actions))
		}
		plan.Cycle = append(plan.Cycle, rule)
	}
	return plan, nil
}

// ParseLaw reads a law on the states as a command line gives it: one state's
// name, or "a: 1/3, b: rest", with or without braces, and with = for the colon if need be.
func ParseLaw(text string, states []string) (_ ref.Law, err error) {
	if x := files.Find(states, text); x >= 0 {
		return ref.Dirac(len(states), x), nil
	}
	if !strings.Contains(text, ":") {
		text = strings.ReplaceAll(text, "=", ": ")
	}
	if strings.Contains(text, ":") && !strings.HasPrefix(strings.TrimSpace(text), "{") {
		text = "{" + text + "}"
	}
	defer func() {
		if located, ok := errors.AsType[*files.Error](err); ok {
			err = errors.New(located.Cause) // there is no file
		}
	}()
	defer yamlfile.Recover(&err)
	return readLaw(yamlfile.MustParse("", []byte(text)), "state", states), nil
}

// readLaw reads one name, or a mass for some of the names. One mass may be "rest".
// Masses that sum to 1 up to rounding are rescaled.
func readLaw(value yamlfile.Value, kind string, names []string) ref.Law {
	if value.IsScalar() {
		return ref.Dirac(len(names), value.Find(kind, names))
	}
	masses, rest := make(ref.Law, len(names)), -1
	for i, entry := range value.ByName(kind, names) {
		if rest < 0 && entry.Is("rest") {
			rest = i
		} else if entry.Given() {
			masses[i] = entry.Must(exact.Parse(entry.Scalar()))
		}
	}
	if sum := exact.Sum(masses); rest >= 0 {
		masses[rest] = exact.One.Sub(sum)
	} else if math.Abs(sum.Float()-1) <= rounding {
		for i := range masses {
			masses[i] = masses[i].Div(sum)
		}
	}
	if err := masses.Validate(len(names)); err != nil {
		value.Failf("this is no probability distribution: %v", err)
	}
	return masses
}
