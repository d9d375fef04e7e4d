package fuzz

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
	"github.com/mfcheck/mfcheck/ref/game"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

func queryOracle(t testing.TB, lines string) string {
	var out bytes.Buffer
	if err := Oracle(strings.NewReader(lines), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func getOperation(name string) *operation {
	op, _ := findOperation(loadBuiltinOperations(), name)
	return op
}

func generateRequest(t testing.TB, op *operation, index int, options Options, needsExactTotals bool) *request {
	trial := newTrial(op, nil, options)
	trial.needsExactTotals = needsExactTotals
	r, outcome := trial.generate(rand.NewPCG(1, uint64(index)), index < plainCaseCount)
	if r == nil {
		t.Fatalf("%s: %s", op.name, outcome.Note)
	}
	return r
}

func TestRequestsAreValidAndReadAlikeAsFloatsAndExactly(t *testing.T) {
	for _, op := range loadBuiltinOperations() {
		for index := range 120 {
			options := []Options{{}, {}, {Precision: Float32}, {MaxStates: 1, MaxAgents: 1}, {MaxStates: 6, MaxAgents: 30}}[index%5]
			needsExactTotals := index%2 == 0
			r := generateRequest(t, op, index, options, needsExactTotals)
			o, _ := parseObject(r.encode().line)
			read, err := readRequest(o, loadBuiltinOperations(), func(value jsontext.Value) (exact.Q, error) { return exact.Parse(string(value)) })
			if err != nil {
				t.Fatalf("%s: %v", r.encode().line, err)
			}
			if fmt.Sprint(read.sent) != fmt.Sprint(r.sent) || !r.isRepresentable() || needsExactTotals && read.rescaled != nil {
				t.Fatalf("%v is sent as %s", r.sent, r.encode().line)
			}
		}
	}
}

func TestTheOraclePassesAndAnErrorInItsLastDigitDoesNot(t *testing.T) {
	for _, op := range loadBuiltinOperations() {
		for index := range 10 {
			m := generateRequest(t, op, index, Options{}, true).encode()
			r := parseReply([]byte(queryOracle(t, string(m.line))), m.id)
			if v := m.verify(r, Options{}.tolerance(op)); v.kind != "" {
				t.Fatalf("%s: %+v", m.line, v)
			}
			if ratio := string(r.parts[valuePart]); ratio[0] == '"' {
				changed := exact.MustParse(strings.Trim(ratio, `"`)).Add(exact.MustParse("1e-40"))
				r.parts[valuePart] = appendQuotedFraction(nil, changed)
				if v := m.verify(r, Tolerance{Relative: 1}); v.kind != wrongAnswer {
					t.Fatalf("%s: %v passes for %s", m.line, changed, ratio)
				}
			}
		}
	}
}

func TestSpecificationsAgreeWithTheModelPackages(t *testing.T) {
	for index := range 40 {
		r := generateRequest(t, getOperation("exploitability"), index, Options{MaxStates: 3}, true)
		m := r.buildModel()
		evaluation := game.Evaluate(m, r.buildPlan(r.laws("plan")), exact.Zero)
		kernel := r.Case
		kernel.Values = [][]exact.Q{r.entries("kernel")}
		for name, expected := range map[string]exact.Interval{"exploitability": evaluation.Exploitability, "plan_cost": evaluation.Cost, "dobrushin": simplex.Delta(m, simplex.Quick)} {
			other := &request{op: getOperation(name), Case: r.Case, format: float64Format}
			if name == "dobrushin" {
				other.Case = kernel
			}
			if actual, err := other.solve(true); err != nil || !expected.IsPoint() || !expected.Contains(actual.parts[valuePart][0]) {
				t.Fatalf("%s of %s is %v, %v; expected %v", name, r.encode().line, actual, err, expected)
			}
		}
	}
}

const (
	tiedTransport  = `"op": "transport", "from": [0.5, 0.5], "to": [0.5, 0.5], "cost": [[1, 1], [1, 1]]`
	hugeCost       = `"op": "transport", "from": [0.5, 0.5], "to": [0.5, 0.5], "cost": [[1, 1e16], [3, 0]]`
	rankTwo        = `"op": "lstsq", "a": [[2, 0, 2], [3, 0, 3], [0, 0, 0], [1, 1, 2]], "b": [1, 0, 0, 0]`
	nearlySingular = `"op": "lstsq", "a": [[1, 1, 0], [1, "1099511627777/1099511627776", 0], [0, 0, 1]], "b": [1, 2, 1]`
	twoRoads       = `"op": "equilibrium", "cost": [[[1, 0], [1, 0]], [[0, 3], [0, 3]]], "discount": 1, "start": [1, 0], "horizon": 2,` +
		`"kernel": [[[[1, 0], [1, 0]], [[0, 1], [0, 1]]], [[[1, 0], [1, 0]], [[0, 1], [0, 1]]]]`
	twoActions = `"op": "mdp_value", "cost": [[1, 1, 2]], "kernel": [[[1], [1], [1]]], "discount": 0.5`
)

func TestVerification(t *testing.T) {
	for _, test := range []struct {
		request, reply string
		expected       failureKind
	}{
		{tiedTransport, `"value": 1.0000000001`, ""},
		{tiedTransport, `"value": 1.00000001`, wrongAnswer},
		{tiedTransport, `"value": "2/2"`, ""},
		{tiedTransport, `"value": "1.0000000001"`, wrongAnswer},
		{tiedTransport, `"value": 1, "plan": [[0.25, 0.25], [0.25, 0.25]]`, ""},
		{tiedTransport, `"value": 1, "plan": [[0.5, 0], [0.5, 0]]`, wrongAnswer},
		{tiedTransport, `"value": 1, "plan": [[0.5, 0.5], [0, 0]]`, wrongAnswer},
		{tiedTransport, `"value": 1, "plan": [[1, -0.5], [-0.5, 1]]`, wrongAnswer},
		{tiedTransport, `"value": 1, "plan": [[0.5, 0.5]]`, malformed},
		{tiedTransport, `"value": [1]`, malformed},
		{tiedTransport, `"value": null`, malformed},
		{tiedTransport, `"value": -Infinity`, malformed},
		{tiedTransport, `"value": 1e999`, malformed},
		{tiedTransport, `"result": 1`, malformed},
		{tiedTransport, `"error": "infeasible"`, errorReply},
		{hugeCost, `"value": 1.5`, lossOfAccuracy},
		{hugeCost, `"value": 1e6`, wrongAnswer},
		{hugeCost, `"value": 0.5, "plan": [[0, 0.5], [0.5, 0]]`, wrongAnswer},
		{rankTwo, `"error": "singular"`, ""},
		{rankTwo, `"value": ["0", "-4/13", "2/13"]`, ""},
		{rankTwo, `"value": [1e15, 1e15, -1e15]`, wrongAnswer},
		{`"op": "lstsq", "a": [[1], [1]], "b": [0, 1]`, `"error": "not square"`, errorReply},
		{tiedTransport, `"value": 7, "value": 1`, junk},
		{nearlySingular, `"value": [-1099511627775, 1099511627776, 1]`, ""},
		{nearlySingular, `"value": [-1099511627775, 1099511627776, 0]`, wrongAnswer},
		{nearlySingular, `"value": [1e18, -1e18, 1]`, wrongAnswer},
		{twoRoads, `"value": [[[0.75, 0.25], [0.75, 0.25]], [[1, 0], [0, 1]]]`, ""},
		{twoRoads, `"value": [[[0.5, 0.5], [0.5, 0.5]], [[1, 0], [0, 1]]]`, wrongAnswer},
		{twoRoads, `"value": [[[1.5, 0.5], [0.75, 0.25]], [[1, 0], [0, 1]]]`, wrongAnswer},
		{twoRoads, `"value": [[[0.75, 0.25], [0.75, 0.25]]]`, malformed},
		{twoActions, `"value": [2], "policy": [1]`, ""},
		{twoActions, `"value": [2], "policy": [2]`, wrongAnswer},
		{twoActions, `"value": [2], "policy": [3]`, malformed},
		{`"op": "project", "row": [1, 0.5]`, `"value": [0.75, 0.25]`, ""},
		{`"op": "project", "row": [1, 0.5]`, `"value": [0.25, 0.75]`, wrongAnswer},
	} {
		o, _ := parseObject([]byte("{" + test.request + "}"))
		r, err := readRequest(o, loadBuiltinOperations(), readExactly)
		if err != nil {
			t.Fatal(err)
		}
		if actual := r.verify(parseReply([]byte(`{"id": 1.0, `+test.reply+"}"), 1), Options{}.tolerance(r.op)); actual.kind != test.expected {
			t.Errorf("%s\n%s is %+v, expected %q", test.request, test.reply, actual, test.expected)
		}
	}
}

func TestALossOfAccuracyFailsOnlyWhenStrict(t *testing.T) {
	for strict, expected := range map[string]check.Status{"false": check.StatusHolds, "true": check.StatusRefuted} {
		stored := `{"request": {` + hugeCost + `}, "answer": {"value": 1.5}, "tolerance": {"relative": 1e-9}, "strict": ` + strict + `}`
		attempt, err := newTrial(getOperation("transport"), nil, Options{}).Replay([]byte(stored))
		if err != nil || attempt.Outcome.Status != expected || attempt.Outcome.Warning != (expected == check.StatusHolds) {
			t.Errorf("strict %s gives %+v, %v", strict, attempt.Outcome, err)
		}
	}
}

func TestTheOracleNamesWhatIsWrongAndGoesOn(t *testing.T) {
	tests := [][2]string{
		{"\uFEFF" + `{"id": "a", "op": "tv", "mu": [0.1, 0.9], "nu": [1, 0]}` + "\r\n", `{"id": "a", "value": "9/10"`},
		{`{"id": 1, "op": "tv", "mu": [0.3333333333, 0.6666666666], "nu": [1, 0]}`, `"value": "2/3"`},
		{`{"id": 1, "op": "tv", "mu": [0.3333333333, 0.6666666666], "nu": [1, 0]}`, `"rescaled": ["mu"]`},
		{`{"id": 1, "op": "tv", "mu": [0.33, 0.66], "nu": [1, 0]}`, `"error": "mu: the entries sum to 99/100, not 1"`},
		{`{"id": 1, "op": "tv", "mu": [1], "nu": [1, 0]}`, `with 1 entries along x, not 2`},
		{`{"id": 1, "op": "tv", "mu": [], "nu": []}`, `mu must be an array [x]`},
		{`{"id": 1, "op": "tv", "mu": [1]}`, `needs \"nu\"`},
		{`{"id": 1, "op": "tv", "mu": [1], "nu": [NaN]}`, `{"id": 1, "error": "nu[0]: \"NaN\" is not a number"}`},
		{`{"id": 1, "op": "sinkhorn"}`, `{"id": 1, "unsupported": true}`},
		{`{"id": 1, ` + twoActions + `, "horizon": 3}`, `has no key \"horizon\"`},
		{`{"id": 1, "op": "mdp_value", "cost": [[1]], "kernel": [[[1]]], "discount": 1}`, `discount: 1 is not at least 0 and below 1`},
		{`{"id": 1, "op": "team_value", "cost": [[[1]]], "kernel": [[[[1]]]], "discount": 0.5, "counts": [1e9]}`, `not an integer from 0 to 200`},
		{`{"id": 1, ` + rankTwo + `}`, `"value": ["2/13", "-2/13", "0"]`},
		{strings.Repeat("[", maxRequestBytes+1), `longer than 160 MiB`},
		{`{"id": 1, "op": "tv", "mu": [1], "nu": [1], "nu": [1]}`, `duplicate key \"nu\"`},
		{`{"id": 1, "op": "tv", "mu": [0.3333333432674408, 0.6666666865348816], "nu": [1, 0]}`, `"rescaled": ["mu"]`},
		{`{"id": 1, "op": "transport", "from": [0.75, 0.25], "to": [0.5, 0.5], "cost": [[0, 0], [-5e15, -5e15]]}`, `"value": "-1250000000000000"`},
		{`{"id": 1, "op": "wasserstein_1d", "x": [3, 0], "from": [0.5, 0.5], "y": [1, 10], "to": [0.5, 0.5], "p": 2}`, `"value": "5"`},
		{`{"id": 1, "op": "wasserstein", "x": [[0, 0]], "from": [1], "y": [[1, 1]], "to": [1], "p": 3}`, `"value": 1.4142135623730951, "lo"`},
		{`{"id": 1, "op": "mdp_restricted_value", "cost": [[1, 3]], "kernel": [[[1], [1]]], "discount": 0.5, "allowed": [[0, 1]]}`, `"value": ["6"]`},
		{`{"id": 1, "op": "mdp_restricted_value", "cost": [[1]], "kernel": [[[1]]], "discount": 0.5, "allowed": [[0]]}`, `is not met`},
		{`{"id": 1, "op": "mdp_horizon_value", "cost": [[1]], "kernel": [[[1]]], "discount": 0.5, "terminal": [8], "horizon": 2}`, `"value": ["7/2"]`},
		{`{"id": 1, "op": "mdp_absorbing_value", "cost": [[1], [0]], "kernel": [[[0.75, 0.25]], [[0, 1]]], "absorbing": [0, 1]}`, `"value": ["4", "0"]`},
		{`{"id": 1, "op": "mdp_absorbing_value", "cost": [[1], [0]], "kernel": [[[1, 0]], [[0, 1]]], "absorbing": [0, 1]}`, `never reaches`},
		{`nonsense`, `{"id": null, "error"`},
	}
	replies := strings.Split(queryOracle(t, strings.Join(mapSlice(tests, func(test [2]string) string { return test[0] }), "\n")), "\n")
	for i, test := range tests {
		if !strings.Contains(replies[i], test[1]) {
			t.Errorf("%.200s gives %.200s, expected %s", test[0], replies[i], test[1])
		}
	}
}

func TestACostMatrixMayHaveMoreEntriesThanTheLanguageAllows(t *testing.T) {
	const pointCount = 2100
	masses := slices.Repeat([]exact.Q{exact.Frac(1, pointCount)}, pointCount)
	c := expr.Case{Sizes: []int{pointCount, pointCount}, Values: [][]exact.Q{masses, masses, make([]exact.Q, pointCount*pointCount)}}
	if r, err := newRequest(getOperation("transport"), c, float64Format); err != nil || len(r.entries("cost")) <= expr.MaxEntries+1 {
		t.Fatalf("the request is refused or truncated: %v", err)
	}
}

func TestTheManualHasEveryOperationAndKey(t *testing.T) {
	manual, err := os.ReadFile("../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, op := range loadBuiltinOperations() {
		_, row, _ := strings.Cut(string(manual), "| `"+op.name+"` |")
		row, _, _ = strings.Cut(row, "\n")
		row = strings.NewReplacer("[y]", "[x]", "[z]", "[x]", "a model", "`cost[x][u][x]`, `kernel[x][u][x][x]`, `discount`", "an MDP", "`cost[x][u]`, `kernel[x][u][x]`",
			"a network", "`root_step`, `inputs[p][d]`, `targets[p][d]`, `inner[n][k][d]`, `outer[n][k][d]`, `bias[n][k]`").Replace(row)
		keys := strings.Join(mapSlice(op.variables, func(v *expr.Variable) string { return "`" + v.Name + formatAxes(v.Shape) + "`" }), ", ")
		keys = strings.ReplaceAll(keys, "[y]", "[x]")
		if !strings.HasPrefix(row, " "+keys+" |") {
			t.Errorf("docs/protocol.md should give %s the request %s", op.name, keys)
		}
	}
}

func TestASavedCounterexampleOfVersion1StillReplays(t *testing.T) {
	saved, err := check.ReadCounterexample("testdata/counterexample.json")
	claim, storedErr := Stored(saved)
	if err != nil || storedErr != nil || !IsStored(saved) {
		t.Fatal(err, storedErr)
	}
	if attempt, err := claim.Trial.Replay(saved.Case); err != nil || attempt.Outcome.Status != check.StatusRefuted {
		t.Errorf("the replay gives %+v, %v", attempt.Outcome, err)
	}
}

func FuzzOracle(f *testing.F) {
	for _, op := range loadBuiltinOperations() {
		f.Add(generateRequest(f, op, 0, Options{}, true).encode().line)
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		for reply := range strings.Lines(queryOracle(t, string(line))) {
			if !jsontext.Value(reply).IsValid() {
				t.Errorf("the reply is %s", reply)
			}
		}
		_ = Serve(nil, bytes.NewReader(line), io.Discard)
	})
}

func FuzzStoredCase(f *testing.F) {
	f.Add(uint8(1), []byte(`{"request": {`+hugeCost+`}, "answer": {"value": 1.5, "plan": [[0.5, 0], [0, "1/2"]]}}`))
	f.Add(uint8(3), []byte(`{"request": {`+rankTwo+`}, "failure": {"kind": "hang"}}`))
	f.Fuzz(func(_ *testing.T, choice uint8, stored []byte) {
		if attempt, err := newTrial(loadBuiltinOperations()[int(choice)%len(definitions)], nil, Options{}).Replay(stored); err == nil {
			check.Unit{Attempt: attempt}.Witness()
		}
	})
}
