package ci

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/mfcheck/mfcheck/files"
)

// The names of the files that are read from a directory. Hidden files are not among them.
var (
	claimFileName = regexp.MustCompile(`(?is)^[^.].*\.ya?ml$`)
	jsonFileName  = regexp.MustCompile(`(?is)^[^.].*\.json$`)
	stateFileName = regexp.MustCompile(`(?is)^shard-.*\.json$`)
)

// findFiles returns root itself if it is a file. Otherwise it returns, in order, the files below
// it whose names match the pattern. It follows symbolic links, and visits each directory once.
func findFiles(root string, pattern *regexp.Regexp) ([]string, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{root}, err
	}
	return walkDirectory(root, pattern, map[string]bool{})
}

func walkDirectory(directory string, pattern *regexp.Regexp, visited map[string]bool) (paths []string, err error) {
	resolved, err := filepath.Abs(directory)
	resolved = files.ResolveLinks(resolved)
	if err != nil || visited[resolved] {
		return nil, err
	}
	visited[resolved] = true
	entries, err := os.ReadDir(directory)
	for _, entry := range entries {
		path, isMatch := filepath.Join(directory, entry.Name()), pattern.MatchString(entry.Name())
		isLink := entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 // a junction on Windows is irregular
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir() || entry.IsDir():
			below, err := walkDirectory(path, pattern, visited)
			if err != nil {
				return nil, err
			}
			paths = append(paths, below...)
		case err != nil && isLink && (isMatch || filepath.Ext(path) == ""): // a name with no extension may stand for a directory
			return nil, fmt.Errorf("the symbolic link %s is broken: %w", path, errors.Unwrap(err))
		case isMatch:
			paths = append(paths, path)
		}
	}
	return paths, err
}
