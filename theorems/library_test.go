package theorems_test

import (
	"os"
	"slices"
	"testing"

	"github.com/mfcheck/mfcheck/bounds"
	"github.com/mfcheck/mfcheck/files/claimfile"
	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/transport"
	"github.com/mfcheck/mfcheck/theorems"
)

// The commands report these bounds, so they must be the ones that the catalogue checks.
func TestReportedLossBoundsAreTheCatalogues(t *testing.T) {
	count := 0
	for _, claim := range theorems.All() {
		if spec, ok := bounds.Derived(claim.Name); ok {
			count++
			if spec.Claim != claim.Statement {
				t.Errorf("%s is %q, and bounds.Derived has %q", claim.Name, claim.Statement, spec.Claim)
			}
		}
	}
	if count != 8 {
		t.Errorf("%d claims are in bounds.Derived, expected 8", count)
	}
}

func readClaimFile(t *testing.T, name string) expr.Claim {
	t.Helper()
	data, err := os.ReadFile("claims/" + name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	root, err := yamlfile.Parse(name, data)
	if err != nil {
		t.Fatal(err)
	}
	file, err := claimfile.ReadClaim(root)
	if err != nil {
		t.Fatal(err)
	}
	return file.Claim
}

// Each function gets the entries of a formula in the names of a claim file, and must return the file's right side.
func TestLibraryFunctionsAgreeWithTheClaimFiles(t *testing.T) {
	type values = []exact.Interval
	splitInTwo := func(v values) (first, second []exact.Q) {
		var entries []exact.Q
		for _, entry := range v {
			entries = append(entries, entry.Lo)
		}
		return entries[:len(v)/2], entries[len(v)/2:]
	}
	for _, test := range []struct {
		name, arguments string
		function        func(values) exact.Interval
	}{
		{"metric/w1-is-tv", "[p, q]", func(v values) exact.Interval { return exact.Point(ref.TV(splitInTwo(v))) }},
		{"uniform/leverage", "[sup_norm(deviation), sqrt(leverage)]", func(v values) exact.Interval { return fit.LeverageBound(v[0], v[1]) }},
		{"uniform/leverage-any", "[epsilon, sqrt(leverage), sqrt(w @ error^2)]", func(v values) exact.Interval { return fit.AnyThetaBound(v[0], v[1], v[2]) }},
		{"uniform/near-linear", "[sup_norm(deviation), size(F), lambda]", func(v values) exact.Interval {
			return fit.NearLinearBound(v[0], int(v[1].Lo.Float()), v[2])
		}},
		{"uniform/cover", "[sqrt(w @ f^2), least_weight, slope, radius]", func(v values) exact.Interval { return fit.CoverBound(v[0], v[1].Lo, v[2], v[3].Lo) }},
	} {
		t.Run(test.name, func(t *testing.T) {
			claim := readClaimFile(t, test.name)
			forEachCase(t, claim.Scope, []*expr.Node{compileFormula(t, claim.Scope, test.arguments), claim.Conclusion.Right}, func(v []values) {
				if actual := test.function(v[0]); !actual.Overlaps(v[1][0]) {
					t.Fatalf("at %v the function gives %v, and the file %v", v[0], actual, v[1][0])
				}
			})
		})
	}
	t.Run("uniform/projection", func(t *testing.T) {
		scope := readClaimFile(t, "uniform/projection").Scope
		forEachCase(t, scope, []*expr.Node{compileFormula(t, scope, "[fitted, project(fitted)]")}, func(v []values) {
			if row, expected := splitInTwo(v[0]); !slices.EqualFunc(ref.Project(row), expected, exact.Q.Equal) {
				t.Fatalf("ref.Project(%v) is %v, expected %v", row, ref.Project(row), expected)
			}
		})
	})
	t.Run("transport/monge", func(t *testing.T) {
		scope := readClaimFile(t, "transport/monge").Scope
		var nodes []*expr.Node
		for _, formula := range []string{"p", "q", "array(-z[i, 0] for i in X)", "z[0]", "sorted"} {
			nodes = append(nodes, compileFormula(t, scope, formula))
		}
		forEachCase(t, scope, nodes, func(v []values) {
			toCloud := func(masses, positions values) (cloud transport.Cloud) {
				for i, mass := range masses { // the index separates equal positions
					cloud.Masses, cloud.Points = append(cloud.Masses, mass.Lo), append(cloud.Points, []exact.Q{positions[i].Lo.Add(exact.Int(i))})
				}
				return cloud
			}
			actual := make(values, len(v[4]))
			for _, move := range transport.Sorted(toCloud(v[0], v[2]), toCloud(v[1], v[3])) {
				actual[move.From*len(v[1])+move.To] = exact.Point(move.Mass)
			}
			if !slices.EqualFunc(actual, v[4], exact.Interval.Overlaps) {
				t.Fatalf("transport.Sorted gives %v, expected %v", actual, v[4])
			}
		})
	})
}

func compileFormula(t *testing.T, scope *expr.Scope, formula string) *expr.Node {
	t.Helper()
	node, err := scope.Compile(expr.Source{Text: formula})
	if err != nil {
		t.Fatal(err)
	}
	return node
}

// forEachCase passes the values of the nodes in each generated case in which they all have one.
func forEachCase(t *testing.T, scope *expr.Scope, nodes []*expr.Node, verify func([][]exact.Interval)) {
	t.Helper()
	const caseCount, minDefinedCount = 100, 20
	definedCount := 0
	for seed := range caseCount {
		evaluator := expr.NewCaseEvaluator(scope, &expr.Enclosures{Precision: expr.ExactPrecision, MaxCost: expr.MaxCost}, arrays.Generator(scope).Example(seed))
		var values [][]exact.Interval
		for _, node := range nodes {
			if entries, err := evaluator.Evaluate(node); err == nil {
				values = append(values, slices.Clone(entries))
			}
		}
		if len(values) == len(nodes) {
			definedCount++
			verify(values)
		}
	}
	if definedCount < minDefinedCount {
		t.Errorf("only %d of %d cases are defined", definedCount, caseCount)
	}
}
