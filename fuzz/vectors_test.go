package fuzz_test

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/fuzz"
)

type vectorFile struct {
	Version int               `json:"version"`
	Flags   map[string]string `json:"flags"`
	Vectors []vector          `json:"vectors"`
}

type vector struct {
	Flags    []string       `json:"flags"`
	Request  jsontext.Value `json:"request"`
	Expected jsontext.Value `json:"right,omitzero"`
}

// faultyClaims are the claims of the float solver with each fault of one operation.
type faultyClaims struct {
	faults       []fault
	claims       []check.Claim
	descriptions map[string]string
}

func newFaultyClaims(t *testing.T, op string) faultyClaims {
	f := faultyClaims{descriptions: map[string]string{}}
	for _, fault := range faults {
		if fault.op == op {
			claims, err := fuzz.Claims(floatSolver{fault.name}, floatOptions(op))
			if err != nil {
				t.Fatal(err)
			}
			f.faults, f.claims, f.descriptions[fault.name] = append(f.faults, fault), append(f.claims, claims[0]), fault.about
		}
	}
	return f
}

// listDetected returns the faults with which the solver fails on the request.
func (f faultyClaims) listDetected(t *testing.T, request jsontext.Value) (names []string) {
	for i, claim := range f.claims {
		attempt, err := claim.Trial.Replay(fmt.Appendf(nil, `{"request": %s}`, request))
		if err != nil {
			t.Fatalf("%s: %v", request, err)
		}
		if attempt.Outcome.Status == check.StatusRefuted {
			names = append(names, f.faults[i].name)
		}
	}
	return names
}

func TestVectorsHaveTheOraclesRepliesAndDetectExactlyTheirFlags(t *testing.T) {
	directory := t.TempDir()
	if _, err := fuzz.WriteVectors(t.Context(), directory); err != nil {
		t.Fatal(err)
	}
	for _, op := range fuzz.Operations() {
		file, solvers := readVectors(t, filepath.Join(directory, op+".json")), newFaultyClaims(t, op)
		if diff := cmp.Diff(solvers.descriptions, file.Flags); diff != "" {
			t.Errorf("the faults of %s differ:\n%s", op, diff)
		}
		for name := range solvers.descriptions {
			if !slices.ContainsFunc(file.Vectors, func(v vector) bool { return slices.Contains(v.Flags, name) }) {
				t.Errorf("no vector of %s detects %s", op, name)
			}
		}
		for _, v := range file.Vectors {
			if detected := solvers.listDetected(t, v.Request); !slices.Equal(detected, v.Flags) {
				t.Errorf("%s detects %q, and is flagged %q", v.Request, detected, v.Flags)
			}
		}
		confirmVectors(t, file)
	}
}

// TestUpdateVectors selects the requests of vectors.json: for each fault, the first generated case that detects it, shrunk and as it came.
func TestUpdateVectors(t *testing.T) {
	if os.Getenv("UPDATE") == "" {
		t.Skip("UPDATE=1 rewrites vectors.json")
	}
	marshal := func(value any) string {
		text, err := json.Marshal(value, json.Deterministic(true))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	var members []string
	for _, op := range fuzz.Operations() {
		var lines []string
		solvers := newFaultyClaims(t, op)
		for _, claim := range solvers.claims {
			shrunk := check.Run(t.Context(), claim, check.Settings{}).Refutation
			original := check.RunUnit(claim, 0, shrunk.Index)
			original.Shrunk = nil
			for _, witness := range []*check.Witness{shrunk, original.Witness()} {
				var stored vector
				if err := json.Unmarshal(witness.Case, &stored); err != nil {
					t.Fatal(err)
				}
				if line := marshal(vector{Flags: solvers.listDetected(t, stored.Request), Request: stored.Request}); !slices.Contains(lines, line) {
					lines = append(lines, line)
				}
			}
		}
		members = append(members, fmt.Sprintf("%q: {\"flags\": %s, \"vectors\": [\n  %s\n]}", op, marshal(solvers.descriptions), strings.Join(lines, ",\n  ")))
	}
	if err := os.WriteFile("vectors.json", []byte("{\n"+strings.Join(members, ",\n")+"\n}\n"), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestVectorsOfVersion1AreStillRight(t *testing.T) {
	confirmVectors(t, readVectors(t, "testdata/tv.json"))
}

func readVectors(t *testing.T, path string) (file vectorFile) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil || file.Version != 1 || len(file.Vectors) == 0 {
		t.Fatalf("%s: %v, version %d", path, err, file.Version)
	}
	return file
}

// compareTolerances allows for a change in how the rounding term of a tolerance is bounded.
var compareTolerances = cmp.FilterPath(func(path cmp.Path) bool { return strings.Contains(path.GoString(), `["tolerance"]`) }, cmpopts.EquateApprox(0.01, 0))

func confirmVectors(t *testing.T, file vectorFile) {
	for _, v := range file.Vectors {
		var reply strings.Builder
		var actual, expected map[string]any
		_ = fuzz.Oracle(strings.NewReader(string(v.Request)), &reply)
		_, _ = json.Unmarshal([]byte(reply.String()), &actual), json.Unmarshal(v.Expected, &expected)
		delete(actual, "id")
		if diff := cmp.Diff(expected, actual, compareTolerances); diff != "" || len(v.Flags) == 0 || actual["value"] == nil {
			t.Errorf("%s, flagged %q:\n%s", v.Request, v.Flags, diff)
		}
	}
}
