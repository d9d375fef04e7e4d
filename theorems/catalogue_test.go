package theorems_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/bounds"
	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/check/checktest"
	"github.com/mfcheck/mfcheck/theorems"
)

// setFlagDefault sets a flag unless the command line has it.
func setFlagDefault(t *testing.T, name, value string) {
	t.Helper()
	isSet := false
	flag.Visit(func(f *flag.Flag) { isSet = isSet || f.Name == name })
	if isSet {
		return
	}
	if err := flag.Set(name, value); err != nil {
		t.Fatal(err)
	}
}

func TestClaimsUnderRapid(t *testing.T) {
	setFlagDefault(t, "rapid.seed", "1")
	setFlagDefault(t, "rapid.checks", "5")
	for _, claim := range theorems.All() {
		if _, ok := claim.Trial.(check.RapidTrial); ok && !claim.ExpectRefuted {
			t.Run(claim.Name, func(t *testing.T) { checktest.Check(t, claim) })
		}
	}
}

// runShortened runs a third of a claim's cases. That is too few for a verdict, so only a refutation or a panic fails.
func runShortened(t *testing.T, claim check.Claim) *check.Result {
	t.Helper()
	result := check.Run(t.Context(), claim, check.Settings{Cases: claim.Cases / 3})
	if result.Verdict == check.Refuted || len(result.Panics) > 0 || result.Decided == 0 {
		t.Errorf("%s is %s: %s\n%v", claim.Name, result.Verdict, result.Reason, result.Refutation)
	}
	return result
}

// The true claim files get a shortened run, which leaves the full one to mfcheck check. They
// do not if MFCHECK_CASES is set, or if they are selected, as by -run 'TestClaims$/limit/open$'.
func TestClaims(t *testing.T) {
	isFullRun := strings.Contains(flag.Lookup("test.run").Value.String(), "/") || os.Getenv("MFCHECK_CASES") != ""
	for _, claim := range theorems.All() {
		t.Run(claim.Name, func(t *testing.T) {
			var result *check.Result
			if isFullRun || claim.ExpectRefuted || claim.Trial.Info().Definition == nil {
				result = checktest.Test(t, claim, check.Settings{})
			} else {
				result = runShortened(t, claim)
			}
			for _, witness := range []*check.Witness{result.Refutation, result.Tightest} {
				if witness == nil {
					continue
				}
				if again, err := claim.Trial.Replay(witness.Case); err != nil || again.Outcome.Status != witness.Outcome.Status {
					t.Errorf("case %d was %s, and replays as %q with error %v", witness.Index, witness.Outcome.Status, again.Outcome.Status, err)
				}
			}
		})
	}
}

func findClaim(tb testing.TB, name string) check.Claim {
	tb.Helper()
	claim, ok := theorems.Named(name)
	if !ok {
		tb.Fatalf("the catalogue has no claim %s", name)
	}
	return claim
}

func fuzzClaim(f *testing.F, name string) { checktest.Fuzz(f, findClaim(f, name)) }

func TestEveryClaimHasAnOriginASourceAndAUniqueName(t *testing.T) {
	seen := map[string]bool{}
	for _, claim := range theorems.All() {
		isErratum := strings.HasPrefix(claim.Name, "errata/")
		if seen[claim.Name] || claim.Origin == "" || claim.Source == "" || isErratum != (claim.Origin == check.Erratum) || isErratum && !claim.ExpectRefuted {
			t.Errorf("%s has the origin %q and the source %q, and is expected to be %s", claim.Name, claim.Origin, claim.Source, claim.Expected())
		}
		seen[claim.Name] = true
	}
}

func TestEveryClaimFileHasTheTrialOfItsFile(t *testing.T) {
	paths, _ := filepath.Glob("claims/*/*.yaml")
	for _, path := range paths {
		expected, err := bounds.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		actual := findClaim(t, strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "claims/"), ".yaml"))
		// The catalogue reads the header without a YAML parser. A file's own claim has about and source in its Source.
		hasHeader := strings.HasSuffix(expected.Source, " "+actual.Source) && (actual.Statement == expected.Statement || expected.Source == actual.Statement+" "+actual.Source)
		if !hasHeader || actual.Origin != expected.Origin || actual.ExpectRefuted != expected.ExpectRefuted {
			t.Errorf("the header of %s is read as %+v, expected %+v", path, actual, expected)
		}
		_, expectedMaximizer := expected.Trial.(check.Maximizer)
		_, isMaximizer := actual.Trial.(check.Maximizer)
		if isMaximizer != expectedMaximizer || !bytes.Equal(actual.Trial.Info().Definition, expected.Trial.Info().Definition) {
			t.Errorf("%s has the definition %s, and that it is a Maximizer is %v", actual.Name, actual.Trial.Info().Definition, isMaximizer)
		}
	}
}

func TestEveryReleasedNameIsKept(t *testing.T) {
	names, err := os.ReadFile("testdata/release1/names.txt")
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(names)) {
		findClaim(t, name)
	}
}

// BenchmarkClaims reports the decided cases a second of one worker, over each claim's default run.
func BenchmarkClaims(b *testing.B) {
	for _, claim := range theorems.All() {
		if claim.ExpectRefuted {
			continue
		}
		b.Run(claim.Name, func(b *testing.B) {
			decided := 0
			for b.Loop() {
				decided += check.Run(b.Context(), claim, check.Settings{Jobs: 1}).Decided
			}
			b.ReportMetric(float64(decided)/b.Elapsed().Seconds(), "decided/s")
		})
	}
}
