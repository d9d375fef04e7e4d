package theorems

import (
	"cmp"
	"embed"
	"encoding/json/jsontext"
	"io/fs"
	"strings"
	"sync"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/bounds"
	"github.com/mfcheck/mfcheck/check"
)

//go:embed claims
var claimFiles embed.FS

// addedHypotheses has what a published claim file assumes beyond its source. Each bound on the
// built-in quantities that assumes nonnegativeCosts has added that.
var addedHypotheses = map[string]string{"lstsq/recovers": "Σ is invertible"}

const nonnegativeCosts = "cmin >= 0"

// The default numbers of cases keep the whole catalogue within a minute on two cores.
const (
	builtInCases = 96 // of a bound on the built-in quantities
	givenCases   = 24 // of a claim with its own variables
)

// casesByName replaces givenCases for the claims that have many undecided or uninformative cases.
var casesByName = map[string]int{
	"mdp/planning-discount":             48,
	"mdp/policy-iteration":              48,
	"information/entropy-continuity":    40,
	"information/fano":                  40,
	"information/empirical-divergence":  40,
	"mdp/td-fixed-point":                32,
	"mdp/conservative-policy-iteration": 32,
	"uniform/leverage":                  32,
	"uniform/leverage-kernel":           32,
	"uniform/leverage-any":              32,
	"uniform/leverage-any-kernel":       32,
	"learning/chain":                    40,
	"lstsq/mass":                        40,
	"uniform/near-linear":               32,
	"uniform/near-linear-kernel":        32,
}

// readClaimFiles returns the bounds on the built-in quantities, and the claims with their own variables.
func readClaimFiles() (builtIn, given []check.Claim) {
	for _, path := range must(fs.Glob(claimFiles, "claims/*/*.yaml")) {
		name, data := strings.TrimSuffix(strings.TrimPrefix(path, "claims/"), ".yaml"), must(claimFiles.ReadFile(path))
		// Every command loads the catalogue, so this parses no YAML. Each header value is one unquoted line.
		keys := map[string]string{}
		for line := range strings.Lines(string(data)) {
			key, value, _ := strings.Cut(line, ":")
			keys[key] = strings.TrimSpace(value)
		}
		claim := check.Claim{Name: name, Statement: keys["about"], Source: keys["source"], Origin: check.Origin(keys["origin"]),
			AddedHypothesis: addedHypotheses[name], ExpectRefuted: keys["expect"] == string(check.Refuted)}
		if _, hasGiven := keys["given"]; !hasGiven {
			compiled := must(bounds.Parse(path, data))
			claim.Statement, claim.Trial, claim.Cases = compiled.Statement, compiled.Trial, builtInCases
			if claim.ExpectRefuted { // a run ends at the first refutation
				claim.Cases = compiled.Cases
			}
			if strings.Contains(claim.Statement, nonnegativeCosts) {
				claim.AddedHypothesis = nonnegativeCosts
			}
			builtIn = append(builtIn, claim)
			continue
		}
		trial := &lazyTrial{sync.OnceValue(func() givenTrial { return must(bounds.Parse(path, data)).Trial.(givenTrial) }), migrations[name]}
		claim.Trial = lazyInequality{trial}
		if strings.Contains(keys["claim"], "==") {
			claim.Trial = trial
		}
		if !claim.ExpectRefuted {
			claim.Cases = cmp.Or(casesByName[name], givenCases)
		}
		given = append(given, claim)
	}
	return builtIn, given
}

// givenTrial is the trial of a claim file with its own variables.
type givenTrial interface {
	check.RapidTrial
	check.Conditional
}

// lazyTrial is a givenTrial that is compiled on first use, since every command
// loads the catalogue. It also replays the cases of the first release.
type lazyTrial struct {
	compile func() givenTrial
	migrate migration
}

func (t *lazyTrial) Replay(stored jsontext.Value) (check.Attempt, error) {
	stored, err := t.migrate.apply(stored)
	if err != nil {
		return check.Attempt{}, err
	}
	return t.compile().Replay(stored)
}

func (t *lazyTrial) Info() check.Info { return t.compile().Info() }

func (t *lazyTrial) Attempt(seed uint64, index int) check.Attempt {
	return t.compile().Attempt(seed, index)
}

func (t *lazyTrial) AttemptFrom(source *rapid.T) check.Attempt {
	return t.compile().AttemptFrom(source)
}

func (t *lazyTrial) Assumptions() []string { return t.compile().Assumptions() }

func (t *lazyTrial) Without(index int) (check.Claim, error) { return t.compile().Without(index) }

// lazyInequality is a lazyTrial whose ratio a sweep can maximise.
type lazyInequality struct{ *lazyTrial }

func (t lazyInequality) Fix(name, value string) (check.Claim, bool, error) {
	return t.compile().(check.Maximizer).Fix(name, value)
}

func (t lazyInequality) Maximize(seed uint64, index int, start jsontext.Value) check.Attempt {
	return t.compile().(check.Maximizer).Maximize(seed, index, start)
}
