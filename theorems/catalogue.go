// Package theorems is the catalogue of claims. A theorem that the expression
// language can state is the claim file claims/FAMILY/NAME.yaml. The claims in Go
// compare a solver with its definition, or need a search over policies.
// docs/claims.md gives their sources, hypotheses and proofs.
package theorems

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/generators"
	"github.com/mfcheck/mfcheck/ref"
)

// families is the order in which the catalogue is shown.
var families = []string{
	"metric", "dobrushin", "lifting", "lstsq", "uniform", "learning", "limit", "finite", "transport", "game", "neural",
	"mdp", "markov", "information", "meanfield", "errata",
}

var loadCatalogue = sync.OnceValue(func() []check.Claim {
	builtIn, given := readClaimFiles()
	claims := slices.Concat(builtIn, given, newLiftingClaims(), newLearningClaims(), newEnumeratedClaims(builtIn),
		newGameClaims(), newNetworkClaims(), []check.Claim{newDualityClaim()})
	slices.SortFunc(claims, func(a, b check.Claim) int {
		return cmp.Or(cmp.Compare(slices.Index(families, familyOf(a)), slices.Index(families, familyOf(b))), cmp.Compare(a.Name, b.Name))
	})
	return claims
})

// All returns every claim of the catalogue, the errata last.
func All() []check.Claim { return slices.Clone(loadCatalogue()) }

// Named returns the catalogue's claim with the given name.
func Named(name string) (claim check.Claim, ok bool) {
	claims := loadCatalogue()
	if i := slices.IndexFunc(claims, func(c check.Claim) bool { return c.Name == name }); i >= 0 {
		return claims[i], true
	}
	return claim, false
}

func familyOf(claim check.Claim) string {
	family, _, _ := strings.Cut(claim.Name, "/")
	return family
}

// must panics on an error that only a fault in the catalogue itself can cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// shrinkModel yields copies of a case in which the selected model is smaller.
func shrinkModel[Case any](c Case, model func(*Case) *modelfile.JSON) iter.Seq[Case] {
	return generators.Edit(generators.ShrinkModel(model(&c).Model), func(smaller *ref.Model) Case {
		edited := c
		model(&edited).Model = smaller
		return edited
	})
}

func formatModel(m modelfile.JSON) []byte {
	text, _ := modelfile.Format(m.Model) // a model that cannot be written is reported when it is saved
	return text
}
