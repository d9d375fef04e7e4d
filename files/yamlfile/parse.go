// Package yamlfile reads YAML, and so JSON, as a tree that keeps each value's
// exact text and position.
//
// A method of Value that finds a fault in the file panics with a *files.Error.
// A reader turns that into its result with `defer yamlfile.Recover(&err)`.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mfcheck/mfcheck/files"
)

// MaxValues limits the values in a file, an alias counting for all that it repeats.
const MaxValues = 300_000

// Recover stores in err the fault that a method of Value reported. It must be deferred.
func Recover(err *error) {
	switch caught := recover().(type) {
	case nil:
	case *files.Error:
		*err = caught
	default:
		panic(caught)
	}
}

// Parse reads the one document in data. The file's name is for errors.
func Parse(name string, data []byte) (root Value, err error) {
	defer Recover(&err)
	return MustParse(name, data), nil
}

// MustParse is Parse for a reader that has deferred Recover.
func MustParse(name string, data []byte) Value {
	file := Value{name, &yaml.Node{}} // its faults have no line
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	file.Check(err)
	// Each value after the first needs one of these, so this refuses before the tree is built.
	var estimate size
	for _, separator := range []byte(",:-?[") {
		estimate.values += bytes.Count(data, []byte{separator})
	}
	estimate.check(file)
	root := Value{name, parseJSON(data)}
	if root.node == nil {
		root = parseYAML(file, data)
	}
	if root.Missing() {
		file.Failf("the file is empty")
	}
	new(size).add(root.node, file)
	return root
}

// size measures a file with its aliases expanded.
type size struct{ values, bytes int }

func (s *size) check(file Value) {
	if s.values > MaxValues {
		file.Failf("the file has more than the limit of %d values, aliases expanded", MaxValues)
	} else if s.bytes > files.MaxBytes {
		file.Failf("the file is larger than the limit of %d MiB, aliases expanded", files.MaxBytes>>20)
	}
}

func (s *size) add(node *yaml.Node, file Value) {
	s.values, s.bytes = s.values+1, s.bytes+len(node.Value)
	s.check(file)
	if node.Alias != nil {
		s.add(node.Alias, file)
	}
	for _, child := range node.Content {
		s.add(child, file)
	}
}

// versionDirective matches a file's header up to "%YAML 1.2". The parser accepts only 1.1 there.
// The versions differ in the types of scalars, and those are read as text.
var versionDirective = regexp.MustCompile(`\A((?:\s|#.*|%TAG.*)*%YAML[ \t]+1\.)2\b`)

func parseYAML(file Value, data []byte) (root Value) {
	decoder := yaml.NewDecoder(bytes.NewReader(versionDirective.ReplaceAll(data, []byte("${1}1"))))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return root
		} else if load, ok := errors.AsType[*yaml.LoadError](err); ok {
			position := file.child(&yaml.Node{Line: load.Mark.Line, Column: load.Mark.Column})
			position.Failf("not valid YAML: %s%s", load.Message, guessCause(data, load.Mark.Line))
		}
		file.Check(err)
		if next := file.child(document.Content[0]); root.Missing() {
			root = next
		} else if !next.Missing() {
			next.Failf("a second document starts here; a file holds one")
		}
	}
}

// guessCause names what is hard to see, or came with pasting, in the lines up to an error.
func guessCause(data []byte, last int) (cause string) {
	number := 0
	for line := range bytes.Lines(data) {
		number++
		switch {
		case number > last:
			return cause
		case bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("#")):
		case bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")):
			cause = fmt.Sprintf("; line %d is indented with a tab, and YAML needs spaces", number)
		case bytes.Contains(line, []byte("\u00a0")):
			cause = fmt.Sprintf("; line %d has a no-break space, and YAML needs a plain one", number)
		case bytes.HasPrefix(line, []byte("```")):
			cause = fmt.Sprintf("; remove the code fence on line %d", number)
		}
	}
	return cause
}
