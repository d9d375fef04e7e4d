package limit

import (
	"testing"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

func TestAnyProposalRoundsToARule(t *testing.T) {
	if err := simplex.ValidatePlan(ref.Stationary(roundRule([]float64{0.9, 0.8, 0.7, -1, 0, 5}, 3, 1e-3)), 2, 3); err != nil {
		t.Error(err)
	}
}
