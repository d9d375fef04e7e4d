package checktest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/check"
)

// Check runs the claim through rapid.Check, under rapid's own flags, such as
// -rapid.checks and -rapid.seed. It fails on a panic or a proven, unexpected
// refutation. Unlike Test, it does not require that enough cases are informative.
func Check(t rapid.TB, claim check.Claim) {
	t.Helper()
	runProperty(t, claim, func(property func(*rapid.T)) { rapid.Check(t, property) })
}

// rapid skips an input that is too short for a case, so each is padded.
const (
	seedInputBytes = 4 << 10
	paddingBytes   = 64 << 10
)

// Fuzz is the body of a go test -fuzz target, with the failures of Check. The fuzzer
// chooses a claim, and through rapid.MakeFuzz its bytes are the generator's choices.
func Fuzz(f *testing.F, claims ...check.Claim) {
	source := rand.NewChaCha8([32]byte{})
	randomBytes := func(count int) []byte {
		data := make([]byte, count)
		_, _ = source.Read(data) // it never fails
		return data
	}
	padding := randomBytes(paddingBytes)
	for index := range claims {
		f.Add(uint16(index), randomBytes(seedInputBytes))
	}
	f.Fuzz(func(t *testing.T, claimIndex uint16, input []byte) {
		runProperty(t, claims[int(claimIndex)%len(claims)], func(property func(*rapid.T)) { rapid.MakeFuzz(property)(t, slices.Concat(input, padding)) })
	})
}

// runProperty gives run the claim as a property of rapid, and then logs the counterexample, if there is one.
func runProperty(t rapid.TB, claim check.Claim, run func(property func(*rapid.T))) {
	t.Helper()
	var refutation *check.Attempt // the last one: after shrinking, rapid runs its smallest case last
	defer func() {
		if refutation != nil {
			t.Logf("counterexample:\n%s", check.Unit{Attempt: *refutation}.Witness())
		}
	}()
	run(func(t *rapid.T) {
		attempt := drawAttempt(t, claim.Trial)
		// A statistical check raises a false alarm if enough cases are tried.
		if attempt.Outcome.Status == check.StatusRefuted && !claim.ExpectRefuted && claim.Trial.Info().FalseAlarm == "" {
			refutation = &attempt
			t.Fatalf("%s is refuted: %s", claim.Name, claim.Statement)
		}
	})
}

// drawAttempt draws only the seed and the index of a unit, unless trial is a check.RapidTrial.
func drawAttempt(t *rapid.T, trial check.Trial) check.Attempt {
	if rapidTrial, ok := trial.(check.RapidTrial); ok {
		return rapidTrial.AttemptFrom(t)
	}
	// rapid's integers lean small, and a trial expects a uniform seed.
	seed := rand.NewPCG(rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "stream")).Uint64()
	return trial.Attempt(seed, rapid.IntRange(0, math.MaxUint16).Draw(t, "index"))
}
