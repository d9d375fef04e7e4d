package simplex_test

import (
	"testing"

	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

func TestEveryBranchOfARowOfBinsMustBeALaw(t *testing.T) {
	bins := fit.Bins(3, 3)
	for wrong := -1; wrong < len(bins); wrong++ {
		var first, second []exact.Q
		for i := range bins {
			if first, second = append(first, exact.Frac(i/2, 2)), append(second, exact.Frac(2-i/2, 2)); i == wrong {
				second[i] = exact.Frac(1, 3)
			}
		}
		if fault := simplex.CheckRow(3, []*ref.Func{bins.Combine(first), bins.Combine(second)}); (fault == nil) != (wrong < 0) {
			t.Errorf("with bin %d wrong, the fault is %v", wrong, fault)
		}
	}
}

// Each entry is negative at some μ, and only one of its operations shows that.
func TestCheckRowFindsANegativeEntry(t *testing.T) {
	for _, formula := range []string{
		"mu(a) - 1/2", "mu(b)/2 + mu(a)*(-1/2)", "(mu(a) - 1/2)^3", "1/4 - abs(mu(a) - 1/2)", "max(-1/2, mu(a) - 1)", "min(1/2, mu(a) - 1/2)",
		"if(mu(a) >= 1/2, 1/2, -1/2)", "if(mu(a) >= 1/2, -1/2, 1/2)",
	} {
		f, err := modelfile.ParseFunc(formula, []string{"a", "b"})
		if err != nil {
			t.Fatal(err)
		}
		if fault := simplex.CheckRow(2, []*ref.Func{f, ref.Const(exact.One).Sub(f)}); fault == nil || fault.Entry != 0 || fault.Value.Sign() >= 0 {
			t.Errorf("%s gives the fault %v", formula, fault)
		}
	}
}
