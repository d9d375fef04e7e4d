package ci

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files"
)

// Choice is a claim that an argument selected.
type Choice struct {
	check.Claim
	// File is the claim file, or empty for a claim of the catalogue.
	File string
	// Named says that an argument stood for this claim alone.
	Named bool
}

// Select returns the claims that the arguments stand for, each once, or the
// whole catalogue if there are none. An argument is the first of these that
// fits: a claim's name; a claim file; a directory of claim files; a family or a
// glob of names; a glob of files. The function read reads a claim file.
func Select(catalogue []check.Claim, read func(path string) (check.Claim, error), arguments ...string) ([]Choice, error) {
	if len(arguments) == 0 {
		arguments = []string{"*"}
	}
	var chosen []Choice
	for _, argument := range arguments {
		choices, err := resolveArgument(catalogue, argument)
		if err != nil {
			return nil, err
		}
		for _, choice := range choices {
			if choice.File != "" {
				choice.Claim, err = read(choice.File)
				if err != nil {
					return nil, err
				}
			}
			switch i := slices.IndexFunc(chosen, func(other Choice) bool { return other.Name == choice.Name }); {
			case i < 0:
				chosen = append(chosen, choice)
			case isSameSource(chosen[i].File, choice.File):
				chosen[i].Named = chosen[i].Named || choice.Named
			default:
				return nil, fmt.Errorf("two claims are named %q: those of %s and %s", choice.Name,
					cmp.Or(chosen[i].File, "the catalogue"), cmp.Or(choice.File, "the catalogue"))
			}
		}
	}
	return chosen, nil
}

func isSameSource(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a == b || firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// resolveArgument leaves the claims of files unread.
func resolveArgument(catalogue []check.Claim, argument string) (choices []Choice, err error) {
	var names []string
	var matching []Choice
	for _, claim := range catalogue {
		if claim.Name == argument {
			return []Choice{{Claim: claim, Named: true}}, nil
		} else if matchesName(argument, claim.Name) {
			matching = append(matching, Choice{Claim: claim})
		}
		family, _, _ := strings.Cut(claim.Name, "/")
		names = append(names, claim.Name, family)
	}
	info, statErr := os.Stat(argument)
	if statErr == nil && !info.IsDir() {
		return []Choice{{File: argument, Named: true}}, nil
	} else if statErr == nil {
		choices, err = findClaimFiles(argument)
	}
	if choices == nil && matching == nil && err == nil {
		paths, _ := filepath.Glob(argument) // not every shell expands a glob
		choices, err = findClaimFiles(paths...)
	}
	switch {
	case choices != nil || err != nil:
		return choices, err
	case matching != nil:
		return matching, nil
	case statErr == nil:
		return nil, fmt.Errorf("the directory %s holds no claim file (*.yaml or *.yml)", argument)
	case strings.ContainsAny(argument, "*?["):
		return nil, fmt.Errorf("no claim and no claim file matches %.200q", argument)
	case filepath.Ext(argument) != "":
		return nil, fmt.Errorf("%s: %w", argument, errors.Unwrap(statErr))
	}
	return nil, errors.New(files.Unknown("claim", argument, names))
}

// matchesName lets a glob's * cross slashes, and a family stand for its claims.
func matchesName(pattern, name string) bool {
	pattern, name = strings.ReplaceAll(strings.TrimSuffix(pattern, "/"), "/", "\x00"), strings.ReplaceAll(name, "/", "\x00")
	matchesClaim, _ := path.Match(pattern, name)
	family, _ := path.Match(pattern+"\x00*", name)
	return matchesClaim || family
}

// findClaimFiles returns the roots that are claim files, and those below the roots that are directories.
func findClaimFiles(roots ...string) (choices []Choice, err error) {
	for _, root := range roots {
		if info, err := os.Stat(root); claimFileName.MatchString(filepath.Base(root)) || err == nil && info.IsDir() {
			paths, err := findFiles(root, claimFileName)
			if err != nil {
				return nil, err
			}
			for _, path := range paths {
				choices = append(choices, Choice{File: path})
			}
		}
	}
	return choices, nil
}
