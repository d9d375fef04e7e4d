package report

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/mfcheck/mfcheck/ci"
)

type junitSuite struct {
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Time       string          `xml:"time,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Skipped *junitMessage `xml:"skipped"`
	Error   *junitMessage `xml:"error"`
	Failure *junitMessage `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit returns JUnit XML with a test case for each claim. An unexpected
// refutation is a failure, and an inconclusive claim or an incomplete run is an
// error. A claim that a shard leaves to the merge is skipped.
func JUnit(r *ci.Result) []byte {
	suite, total := junitSuite{Name: "mfcheck"}, 0.0
	for _, setting := range describeRun(r) {
		suite.Properties = append(suite.Properties, junitProperty{setting.Label, setting.Text})
	}
	for _, c := range listClaims(r) {
		test := junitCase{Name: toOneLine(c.Name), Class: "mfcheck", Time: fmt.Sprintf("%.3f", c.Spent.Seconds())}
		if family, _, ok := strings.Cut(test.Name, "/"); ok {
			test.Class += "." + family
		}
		message := &junitMessage{toOneLine(c.describeFailure()), c.formatVerdict(), c.formatDetails()}
		switch c.Status {
		case ci.Passed:
			test.Output = fmt.Sprintf("%s, tightness %s\n%s%s", c.formatVerdict(), c.formatTightness(), c.Describe(true), c.ListCommands())
		case ci.Failed:
			test.Failure, suite.Failures = message, suite.Failures+1
		case ci.Inconclusive:
			test.Error, suite.Errors = message, suite.Errors+1
		case ci.Pending:
			test.Skipped, suite.Skipped = &junitMessage{Message: message.Message}, suite.Skipped+1
		}
		suite.Cases, total = append(suite.Cases, test), total+c.Spent.Seconds()
	}
	if r.Incomplete != "" {
		suite.Errors++
		suite.Cases = append(suite.Cases, junitCase{Name: "the run is complete", Class: "mfcheck", Time: "0.000",
			Error: &junitMessage{Message: r.Incomplete, Type: "incomplete"}})
	}
	suite.Tests, suite.Time = len(suite.Cases), fmt.Sprintf("%.3f", total)
	data, _ := xml.MarshalIndent(struct { // strings and numbers always marshal
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data)
}
