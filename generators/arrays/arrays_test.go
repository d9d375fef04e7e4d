package arrays_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files/claimfile"
	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

const everyKind = `
over: {A: 2..3}
given:
  n[A, S]: counts N
  m[S]: counts 1..9
  N: integer 0..40
  k[S]: integer -5..5
  r[S, A]: real
  c[S, A]: real -1/3..2/3
  w[S]: positive
  z: nonnegative
  gamma: discount
  s[A]: element S
  P[S, A, S]: distribution
  Q[S, A, S]: distribution
  f[S, S]: one_hot
  d[S, S]: metric
claim: z <= 1
`

func parseScope(t *testing.T, text string) *expr.Scope {
	t.Helper()
	root, err := yamlfile.Parse("claim.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	file, err := claimfile.ReadClaim(root)
	if err != nil {
		t.Fatal(err)
	}
	return file.Claim.Scope
}

func TestGeneratedCasesAreValidDistinctAndSurviveJSON(t *testing.T) {
	scope, sizes, distinct := parseScope(t, everyKind), map[int]bool{}, map[string]bool{}
	for seed := range uint64(200) {
		c := check.Draw(arrays.Generator(scope), rand.NewPCG(seed, 0).Uint64())
		if err := scope.Validate(c); err != nil {
			t.Fatal(err)
		}
		data, _ := jsonfile.Marshal(arrays.Store(scope, c))
		var stored arrays.Stored
		if err := jsonfile.Unmarshal(data, &stored); err != nil {
			t.Fatal(err)
		}
		if loaded, err := stored.Load(scope); err != nil || !cmp.Equal(loaded, c) {
			t.Fatalf("%s was loaded as %v (%v)", data, loaded, err)
		}
		sizes[c.Sizes[scope.FindSet("S").Index]], distinct[string(data)] = true, true
	}
	if len(sizes) < 7 || len(distinct) < 200 {
		t.Errorf("%d sizes and %d distinct cases", len(sizes), len(distinct))
	}
}

func TestMutationsKeepTheKinds(t *testing.T) {
	scope := parseScope(t, everyKind)
	s := arrays.NewSampler(scope, rand.NewPCG(1, 1))
	for range 100 {
		c := s.Generate(s.DrawSizes(arrays.SmallSize))
		earlier := new(arrays.Candidate).CopyFrom(c)
		for step := range 200 {
			s.Mutate(c, scope.Variables, 3)
			if step == 20 {
				s.Extrapolate(c, earlier, scope.Variables)
			} else if step%25 == 24 {
				s.Resize(c, scope.FindSet("S"), 1+s.IntN(6))
			}
			if step%10 == 0 {
				if err := scope.Validate(c.Round(scope, []float64{0.1, 1e-6, 0}[step%3])); err != nil {
					t.Fatalf("%v in %v", err, c)
				}
			}
		}
	}
}

func TestShrinkingReachesTheKnownMinimum(t *testing.T) {
	scope := parseScope(t, everyKind)
	index := scope.FindVariable("r").Index
	fails := func(c expr.Case) bool {
		if err := scope.Validate(c); err != nil {
			t.Fatal(err)
		}
		return slices.ContainsFunc(c.Values[index], func(q exact.Q) bool { return q.Sign() < 0 })
	}
	for seed := range uint64(10) {
		s := arrays.NewSampler(scope, rand.NewPCG(seed, 1))
		c := s.Generate([]int{3, 4}).Round(scope, 1e-3)
		c.Values[index][5] = exact.Frac(-7, 13)
		c = check.MinimiseInPasses(c, arrays.ShrinkPasses(scope), 5000, fails)
		if actual := fmt.Sprint(c.Sizes, c.Values[index], c.Values[scope.FindVariable("N").Index]); strings.Replace(actual, "0 -1", "-1 0", 1) != "[2 1] [-1 0] [0]" {
			t.Errorf("seed %d shrinks to %s", seed, actual)
		}
	}
}

func TestTablesLabelEachAxis(t *testing.T) {
	scope := parseScope(t, "given:\n  g: real\n  P[S, A]: real\nclaim: g <= 1")
	c := expr.Case{Sizes: []int{2, 2}, Values: [][]exact.Q{{exact.Half}, {exact.One, exact.Zero, exact.Frac(-1, 10), exact.Int(2)}}}
	expected := "size(S) = 2, size(A) = 2\ng = 1/2\nP[S, A]:\n  S    A=0  A=1\n  0      1    0\n  1  -1/10    2\n"
	if diff := cmp.Diff(expected, arrays.Format(scope, c.Sizes, arrays.Tables(scope, c))); diff != "" {
		t.Error(diff)
	}
}
