package logfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/logfile"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

func ExampleWrite() {
	step := logfile.Step{State: 0, Next: 1, Cost: exact.Frac(3, 2), Mu: ref.Law{exact.Frac(1, 3), exact.Frac(2, 3)}}
	_ = logfile.Write(os.Stdout, []string{"well", "ill"}, []string{"rest"}, false, slices.Values([]logfile.Step{step}))
	// Output:
	// state,action,cost,next,mu(well),mu(ill)
	// well,rest,1.5,ill,1/3,2/3
}

type log struct {
	States, Actions []string
	Steps           []logfile.Step
}

func read(text string) (l log, err error) {
	r, err := logfile.NewReader("log.csv", strings.NewReader(text))
	if err != nil {
		return l, err
	}
	for row := new(logfile.Row); ; l.Steps = append(l.Steps, row.Step()) {
		if err := r.Read(row); errors.Is(err, io.EOF) {
			return log{r.States, r.Actions, l.Steps}, nil
		} else if err != nil {
			return l, err
		}
	}
}

const (
	header = "state,action,cost,next,mu(a),mu(b)\n"
	clean  = header + "a,go,0.001,b,0.25,0.75\nb,stay,-12,b,0,1\n"
)

func forms() map[string]string {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	return map[string]string{
		"clean":                 clean,
		"BOM and CRLF":          "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                    strings.ReplaceAll(clean, "\n", "\r"),
		"another case in a row": strings.Replace(clean, "0.001,b", "0.001,B", 1),
		"UTF-16 with tabs":      wide,
		"decimal commas":        "sep=;\n" + strings.NewReplacer(",", ";", ".", ",").Replace(clean),
		"quoted commas":         header + `a,go,"0,001",b,"0,25","0,75"` + "\nb,stay,-12,b,0,1",
		"quotes and spaces":     `"state", "action", "cost", "next", "mu( a )", mu (b) ` + "\n\"a\", go , 0.001\u00a0, \"b\",0.25,0.75\nb,stay,-12,b,0,1",
		"upper-case header":     strings.ToUpper(header) + clean[len(header):],
		"title, empty rows":     "Run 3, \"final\n\n,,,,,\n" + strings.ReplaceAll(clean, "\n", "\n,,,,,\n \n\n"),
		"index and order":       ",mu(a),next,note,cost,action,state,mu(b),,\n0,0.25,b,\"x\ny\",0.001,go,a,0.75,,\n1,0,b,,-12,stay,b,1\n",
		"other numbers":         "weight," + header + "1.0,a,go,1e-3,b,25%,3/4\n+1,b,stay,−1.2E+1,b,.0,1.0000000000000000000000\n",
		"rounded fractions":     header + "a,go,0.001,b,0.249,0.747\nb,stay,-12,b,0,0.999\n",
	}
}

func TestEveryFormReadsAlike(t *testing.T) {
	q := exact.MustParse
	expected := log{[]string{"a", "b"}, []string{"go", "stay"}, []logfile.Step{
		{State: 0, Action: 0, Next: 1, Cost: q("0.001"), Weight: exact.One, Mu: ref.Law{q("1/4"), q("3/4")}},
		{State: 1, Action: 1, Next: 1, Cost: q("-12"), Weight: exact.One, Mu: ref.Dirac(2, 1)},
	}}
	for name, text := range forms() {
		if got, err := read(text); err != nil || !cmp.Equal(expected, got) {
			t.Errorf("%s: %v\n%s", name, err, cmp.Diff(expected, got))
		}
	}
}

func TestErrorsAreNamedByLine(t *testing.T) {
	semicolons := strings.ReplaceAll(header, ",", ";")
	for text, expected := range map[string]string{
		"":                                                     "log.csv: found no header",
		"a,go,1,b,0.5,0.5\n":                                   "log.csv: found no header",
		"state,action,reward,next,mu(a)":                       "log.csv:1: the header has no column cost; its other columns are reward",
		"\nstate,action,cost,next,mu_a\n":                      "log.csv:2: the header has no column mu(NAME)",
		"Cost," + header:                                       "log.csv:1: the header has the column cost twice",
		"mu(a)," + header:                                      "log.csv:1: the header has the column mu(a) twice",
		"mu(\xe9)," + header:                                   "is not UTF-8",
		"title\n" + clean + "\nc,go,1,b,0,1":                   `log.csv:6: state: unknown state "c"`,
		clean + clean:                                          "log.csv:4: the header is repeated",
		clean + "a,go,1,,0,1":                                  "log.csv:4: next: the cell is empty",
		clean + "a,Go,1,b,0,1":                                 "log.csv:4: the action \"Go\" differs",
		clean + "a,any,1,b,0,1":                                "log.csv:4: a model cannot have the action",
		clean + "a,go,1,b,0":                                   "log.csv:4: the row has 5 cells",
		clean + "a,go,1,b,0,5,0,5":                             "log.csv:4: the row has 8 cells",
		clean + "a,go,,b,0,1":                                  "log.csv:4: cost: the cell is empty",
		clean + "a,go,NaN,b,0,1":                               `log.csv:4: cost: "NaN" is not a number`,
		clean + "a,go,1/0,b,0,1":                               "log.csv:4: cost: division by zero",
		clean + "a,go,1e9999,b,0,1":                            "log.csv:4: cost: the exponent",
		clean + "a,go,1,b,-0.5,1.5":                            "log.csv:4: mu(a): -0.5 is negative",
		clean + "a,go,1,b,0.5,0.4":                             "log.csv:4: the fractions sum to 0.9,",
		clean + "a,go,1,b,0,0":                                 "log.csv:4: the fractions sum to 0,",
		clean + "a,go,1,b,25,75":                               "log.csv:4: the fractions sum to 100,",
		clean + "a,\"go,1,b,0,1\na,go,1,b,0,1\n":               "log.csv:4: the row is not CSV",
		clean + "a,\"" + strings.Repeat("go\n", 1<<19):         "log.csv:4: a row is longer than the limit",
		clean + "a,go," + strings.Repeat("1", 1001) + ",b,0,1": "log.csv:4: cost: a number has more than the limit",
		clean + `a,go,"1,234",b,0,1`:                           "log.csv:4: cost: \"1,234\" is ambiguous",
		semicolons + "a;go;1.234;b;0,5;0,5":                    "log.csv:2: mu(a): \"0,5\" is ambiguous",
		semicolons + "a;go;1.234,5;b;0;1":                      "without thousands separators",
		semicolons + "a;go;1,234;b;0;1":                        "log.csv:2: \"1,234\" is ambiguous",
		"weight," + header + "-1,a,go,1,b,0,1":                 "log.csv:2: weight: -1 is negative",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.80q gave %v, expected %s", text, err, expected)
		}
	}
}

func TestNumbersAreThoseOfModelFiles(t *testing.T) {
	for _, number := range []string{"9999999999999999999", "18446744073709551616", "0.00012345678901234567891", "5.", "1e39", "1e-40", "1.5e-128", "007/010", "1.5/3", "1/18446744073709551616", "-0"} {
		if l, err := read(header + "a,go," + number + ",b,0,1"); err != nil || !l.Steps[0].Cost.Equal(exact.MustParse(number)) {
			t.Errorf("%s was read as %v, with the error %v", number, l, err)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	expected := log{[]string{"=1+1", `a,"b"`, "-1"}, []string{"'@x"}, nil}
	for x := range expected.States {
		expected.Steps = append(expected.Steps, logfile.Step{State: x, Next: x, Weight: exact.Half, Mu: ref.Uniform(3)})
	}
	var out bytes.Buffer
	if err := logfile.Write(&out, expected.States, expected.Actions, true, slices.Values(expected.Steps)); err != nil {
		t.Fatal(err)
	}
	if got, err := read(out.String()); err != nil || !cmp.Equal(expected, got) || !strings.Contains(out.String(), "\n'=1+1,''@x,") {
		t.Errorf("%s%v\n%s", &out, err, cmp.Diff(expected, got))
	}
}

// FuzzRead requires a located error, or rows that are valid and survive being written.
func FuzzRead(f *testing.F) {
	for _, text := range forms() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		l, err := read(text)
		if _, located := errors.AsType[*files.Error](err); located {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		for _, step := range l.Steps {
			if err := step.Mu.Validate(len(l.States)); err != nil || step.Weight.Sign() < 0 {
				t.Fatalf("the step %v is not valid: %v", step, err)
			}
		}
		var out bytes.Buffer
		_ = logfile.Write(&out, l.States, l.Actions, true, slices.Values(l.Steps)) // a buffer takes everything
		again, err := read(out.String())
		if !cmp.Equal(l.Steps, again.Steps) && !strings.Contains(fmt.Sprint(err), "limit") {
			t.Fatalf("written as %q, the steps change: %v", &out, err)
		}
	})
}
