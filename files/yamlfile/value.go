package yamlfile

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Value is a node of a file. The zero Value is a key that was left out.
type Value struct {
	file string
	node *yaml.Node
}

// Entry is a key of a mapping with its value.
type Entry struct {
	Name       string
	Key, Value Value
}

func (v Value) child(node *yaml.Node) Value {
	if node.Alias != nil {
		node = node.Alias
	}
	return Value{v.file, node}
}

// Given reports whether the key of the value is in the file, even with a blank value.
func (v Value) Given() bool { return v.node != nil }

// Missing reports whether the value was left out or left blank.
func (v Value) Missing() bool { return !v.Given() || v.IsScalar() && v.node.ShortTag() == "!!null" }

// IsScalar reports whether the value is a single one.
func (v Value) IsScalar() bool { return v.Given() && v.node.Kind == yaml.ScalarNode }

// IsMapping reports whether the value has keys.
func (v Value) IsMapping() bool { return v.Given() && v.node.Kind == yaml.MappingNode }

// IsList reports whether the value is a list.
func (v Value) IsList() bool { return v.Given() && v.node.Kind == yaml.SequenceNode }

// Is reports whether the value is the word, in any letter case.
func (v Value) Is(word string) bool {
	return v.IsScalar() && strings.EqualFold(strings.TrimSpace(v.node.Value), word)
}

// Locate turns an error into a *files.Error at the value. An error inside a
// formula points at its own column.
func (v Value) Locate(err error) error {
	if _, located := errors.AsType[*files.Error](err); located || err == nil {
		return err
	}
	at := &files.Error{File: v.file, Line: v.node.Line, Column: v.node.Column, Cause: err.Error()}
	if inside, ok := errors.AsType[*expr.Error](err); ok && v.node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 {
		at.Column += inside.Offset
		if v.node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
			at.Column++
		}
	}
	return at
}

// Check fails at the value unless err is nil.
func (v Value) Check(err error) {
	if err != nil {
		panic(v.Locate(err))
	}
}

// Must returns the result, or fails at the value unless err is nil.
func (v Value) Must[T any](result T, err error) T {
	v.Check(err)
	return result
}

// Failf fails at the value.
func (v Value) Failf(format string, args ...any) { v.Check(fmt.Errorf(format, args...)) }

// Scalar returns a single value as it was written.
func (v Value) Scalar() string {
	if !v.IsScalar() {
		v.Failf("expected a single value, not a list or a mapping")
	} else if v.node.Value == "" && v.Missing() {
		v.Failf("a value is missing")
	}
	return v.node.Value
}

// Trimmed returns a single value without the spaces around it.
func (v Value) Trimmed() string { return strings.TrimSpace(v.Scalar()) }

// Formula returns a single value as a formula whose errors point at their own columns.
func (v Value) Formula() expr.Source { return expr.Source{Text: v.Scalar(), Locate: v.Locate} }

// ParseInteger returns the value, if it is an integer from minimum to maximum.
func (v Value) ParseInteger(minimum, maximum int) (n int, isValid bool) {
	n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(v.node.Value), ".0"))
	return n, err == nil && minimum <= n && n <= maximum
}

// Integer returns an integer from minimum to maximum.
func (v Value) Integer(minimum, maximum int) int {
	n, isValid := v.ParseInteger(minimum, maximum)
	if !isValid {
		v.Failf("expected an integer from %d to %d, not %.40q", minimum, maximum, v.Scalar())
	}
	return n
}

// Choice returns the index of the value among the words.
func (v Value) Choice(words ...string) int {
	i := files.Find(words, v.Trimmed())
	if i < 0 {
		v.Failf("expected one of %s, not %.40q", strings.Join(words, ", "), v.Scalar())
	}
	return i
}

// Find returns the index of the value among the known names of a kind.
func (v Value) Find(kind string, names []string) int {
	i := files.Find(names, v.Trimmed())
	if i < 0 {
		v.Failf("%s", files.Unknown(kind, v.Scalar(), names))
	}
	return i
}

// Items returns the items of a list. Any other value is its own only item.
func (v Value) Items() []Value {
	if !v.IsList() {
		return []Value{v}
	}
	items := make([]Value, len(v.node.Content))
	for i, item := range v.node.Content {
		items[i] = v.child(item)
	}
	return items
}

// Mapping returns the entries of a mapping in order, or none if it is missing.
// Those of a merge key (<<) come last, without the ones that are overridden.
func (v Value) Mapping() (entries []Entry) {
	if v.Missing() {
		return nil
	} else if !v.IsMapping() {
		v.Failf("expected a mapping, such as {name: value}")
	}
	var mergeSources []Value
	lines := map[string]int{}
	for i := 0; i < len(v.node.Content); i += 2 {
		key, value := v.child(v.node.Content[i]), v.child(v.node.Content[i+1])
		name := key.Scalar()
		switch {
		case v.node.Style&yaml.FlowStyle != 0 && value.node.Value == "" && value.Missing():
			key.Failf("%.40q has no value. Inside {...} a comma ends an entry: quote a formula "+
				"such as \"min(a, b)\", write decimals with a point, and put a space after each colon", name)
		case lines[name] > 0:
			key.Failf("duplicate key %.60q; the first is on line %d", name, lines[name])
		case name == "<<" && key.node.Style == 0:
			mergeSources = value.Items()
		default:
			entries = append(entries, Entry{name, key, value})
		}
		lines[name] = key.node.Line
	}
	for _, source := range mergeSources {
		if !source.IsMapping() {
			source.Failf("the merge key << needs a mapping or a list of mappings, such as <<: *defaults")
		}
		for _, entry := range source.Mapping() {
			if lines[entry.Name] == 0 {
				entries, lines[entry.Name] = append(entries, entry), entry.Key.node.Line
			}
		}
	}
	return entries
}

// ByName returns a mapping's values in the order of the known names of a kind,
// with the zero Value for one that is left out.
func (v Value) ByName(kind string, names []string) []Value {
	values := make([]Value, len(names))
	for _, entry := range v.Mapping() {
		i := entry.Key.Find(kind, names)
		if values[i].Given() {
			entry.Key.Failf("duplicate key %q", names[i])
		}
		values[i] = entry.Value
	}
	return values
}

// ByKey returns the top-level values of a file of the given format. It checks the optional
// key "version" first, since a newer file may have keys that this program does not know.
func (v Value) ByKey(format string, newestVersion int, keys ...string) map[string]Value {
	keys = append([]string{"version"}, keys...)
	for _, entry := range v.Mapping() {
		if entry.Key.Is("version") {
			entry.Value.Check(files.CheckVersion(format, entry.Value.Integer(1, math.MaxInt32), newestVersion))
		}
	}
	for _, entry := range v.Mapping() {
		if files.Find(keys, entry.Key.Trimmed()) < 0 {
			entry.Key.Failf("%s. A %s file has the keys %s", files.Unknown("key", entry.Name, keys), format, strings.Join(keys, ", "))
		}
	}
	values := map[string]Value{}
	for i, value := range v.ByName("key", keys) {
		values[keys[i]] = value
	}
	return values
}
