package mfcheck_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func listPages(t *testing.T, patterns ...string) (pages []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, err := fs.Glob(os.DirFS("."), pattern)
		if err != nil || len(matches) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		pages = append(pages, matches...)
	}
	return pages
}

var (
	codeBlock   = regexp.MustCompile("(?s:```.*?```)|(?m:^    .*$)")
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// listAnchors returns the anchors that GitHub gives a page's headings.
func listAnchors(text string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

func TestManualHasNoDeadLink(t *testing.T) {
	for _, page := range listPages(t, "*.md", "docs/*.md", "docs/*/*.md") {
		prose := inlineCode.ReplaceAllString(codeBlock.ReplaceAllString(readPage(t, page), ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, match[1])
			} else if anchor != "" && !slices.Contains(listAnchors(readPage(t, target)), anchor) {
				t.Errorf("%s links to %s, which is no heading", page, match[1])
			}
		}
	}
}

func TestManualIsShort(t *testing.T) {
	const maxWordCount = 12_000
	wordCount := 0
	for _, page := range listPages(t, "README.md", "docs/*.md") {
		wordCount += len(strings.Fields(readPage(t, page)))
	}
	if wordCount > maxWordCount {
		t.Errorf("the user's pages have %d words, more than %d", wordCount, maxWordCount)
	}
}
