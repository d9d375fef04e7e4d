package ci

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/internal/text"
)

// Merge joins the shards that it finds in the given directories, at any depth, or
// in the given files, and saves their counterexamples in out, unless that is
// empty. It refuses shards of different runs, and counts a repeated shard once.
// An error that comes with a result means that a file could not be written.
func Merge(out string, paths ...string) (*Result, error) {
	shards, err := readShards(paths)
	if err != nil {
		return nil, err
	}
	run := shards[0].Run
	run.Shard = Shard{}
	return buildResult(run, shards, out)
}

// readShards returns one state for each shard that was found, in order.
func readShards(paths []string) ([]*state, error) {
	var all []*state
	for _, path := range paths {
		names, err := findFiles(path, stateFileName)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			s, err := readState(name)
			if err != nil {
				return nil, err
			}
			all = append(all, s)
		}
	}
	if len(all) == 0 {
		return nil, errors.New("there is no shard in " + strings.Join(paths, ", "))
	}
	slices.SortStableFunc(all, func(a, b *state) int { return cmp.Compare(a.Run.Shard.Index, b.Run.Shard.Index) })
	shards := []*state{all[0]}
	for _, next := range all[1:] {
		switch last := shards[len(shards)-1]; {
		case !next.isSameRun(last):
			return nil, fmt.Errorf("these are shards of different runs, which differ in %s:\n  %s\n  %s\nremove the old ones, or name the files of one run",
				describeDifference(last.Run, next.Run), all[0].file, next.file)
		case next.Run.Shard == last.Run.Shard:
			last.mergeDuplicate(next)
		default:
			shards = append(shards, next)
		}
	}
	return shards, nil
}

func describeDifference(a, b Run) string {
	switch {
	case a.Mfcheck != b.Mfcheck:
		return fmt.Sprintf("the version of mfcheck (%s and %s)", a.Mfcheck, b.Mfcheck)
	case a.Seed != b.Seed:
		return fmt.Sprintf("the seed (%d and %d)", a.Seed, b.Seed)
	case a.Shard.Count != b.Shard.Count:
		return fmt.Sprintf("the number of shards (%d and %d)", a.Shard.effectiveCount(), b.Shard.effectiveCount())
	case a.Cases != b.Cases || a.Time != b.Time:
		return "the number of cases or the time"
	}
	return "their claims, models or program"
}

// mergeDuplicate takes the further of two copies of a shard's work on each claim. The other is a prefix of it.
func (s *state) mergeDuplicate(duplicate *state) {
	s.Ended = s.Ended || duplicate.Ended
	for claimIndex, other := range duplicate.Claims {
		own := s.Claims[claimIndex]
		if other.end() > own.end() || other.end() == own.end() && other.isRefuted() {
			s.Claims[claimIndex] = other
		}
		s.Claims[claimIndex].Regressed = cmp.Or(own.Regressed, other.Regressed)
	}
}

// describeIncomplete names the shards that did not end or, unless run is one shard, are not there.
func describeIncomplete(run Run, shards []*state) string {
	count := shards[0].Run.Shard.Count
	if count == 0 && !shards[0].Ended {
		return "the run was interrupted"
	}
	var missing, unfinished []string
	for index := range count {
		at, found := slices.BinarySearchFunc(shards, index, func(s *state, index int) int { return s.Run.Shard.Index - index })
		switch name := (Shard{index, count}).String(); {
		case found && !shards[at].Ended:
			unfinished = append(unfinished, name)
		case !found && run.Shard.Count == 0:
			missing = append(missing, name)
		}
	}
	return text.JoinNonEmpty(" and ", describeShards(missing, "missing"), describeShards(unfinished, "unfinished"))
}

func describeShards(names []string, adjective string) string {
	const maxNamed = 50
	switch {
	case len(names) == 0:
		return ""
	case len(names) == 1:
		return fmt.Sprintf("shard %s is %s", names[0], adjective)
	case len(names) > maxNamed:
		return fmt.Sprintf("shards %s and %d more are %s", strings.Join(names[:maxNamed], ", "), len(names)-maxNamed, adjective)
	}
	return fmt.Sprintf("shards %s are %s", strings.Join(names, ", "), adjective)
}
