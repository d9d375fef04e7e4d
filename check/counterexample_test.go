package check_test

import (
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/check"
)

const version1 = `{
 "format": "mfcheck counterexample",
 "version": 1,
 "claim": "small",
 "statement": "n <= 2",
 "seed": 7,
 "index": 4,
 "outcome": {"status": "refuted", "sides": {"left": {"lo": "3", "hi": "3"}, "right": {"lo": "2", "hi": "2"}}},
 "case": 3
}
`

func TestCounterexampleIsReadAsEditorsSaveIt(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(version1, ""), "\x00") + "\x00"
	for _, text := range []string{version1, "\ufeff" + strings.ReplaceAll(version1, "\n", "\r\n"), utf16} {
		if c, err := check.ParseCounterexample("saved.json", []byte(text)); err != nil || c.Claim != "small" || string(c.Case) != "3" {
			t.Errorf("%+v, error %v", c, err)
		}
	}
}

func TestCounterexampleErrorsAreNamed(t *testing.T) {
	for _, test := range [][3]string{
		{`"version": 1`, `"version": 2`, "version 2 of the counterexample format"},
		{`"version": 1`, `"version": "1"`, `saved.json:3: "version" cannot be a string`},
		{`"seed": 7,`, `"seed": 7,,`, "saved.json:6: not valid JSON"},
		{`"seed": 7,`, `"seed": 7, "case": 1,`, `saved.json:9: duplicate key "case"`},
		{`"seed": 7`, `"seed": 7.5`, `saved.json:6: "seed" cannot be 7.5`},
		{`"case"`, `"CASE"`, `needs the keys "claim" and "case"`},
		{`mfcheck counterexample`, `other`, "not a counterexample"},
	} {
		_, err := check.ParseCounterexample("saved.json", []byte(strings.Replace(version1, test[0], test[1], 1)))
		if err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%s: %v", test[1], err)
		}
	}
}

func FuzzParseCounterexample(f *testing.F) {
	f.Add([]byte(version1))
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, err := check.ParseCounterexample("saved.json", data); err == nil && c.Version != check.CounterexampleVersion {
			t.Errorf("version %d was accepted", c.Version)
		}
	})
}

func TestAPanicInShrinkingKeepsTheCase(t *testing.T) {
	attempt := check.Attempt{Outcome: check.Outcome{Status: check.StatusRefuted}, Case: 7, Shrunk: func() check.Attempt { panic("fault") }}
	if w := (check.Unit{Attempt: attempt}).Witness(); string(w.Case) != "7" || !strings.Contains(w.Text, "shrinking panicked: fault") {
		t.Errorf("the case is %s, with the text %q", w.Case, w.Text)
	}
}
