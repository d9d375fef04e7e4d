package modelfile

import (
	"bytes"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/rewrite"
)

// Format returns the model as a YAML model file.
func Format(m *ref.Model) ([]byte, error) {
	return yaml.Dump(buildDocument(m), yaml.WithIndent(2), yaml.WithLineWidth(-1))
}

// JSON lets a model stand inside a JSON document, as a model file.
type JSON struct{ *ref.Model }

// MarshalJSON writes the model file, with every number as a string.
func (j JSON) MarshalJSON() ([]byte, error) {
	if j.Model == nil {
		return []byte("null"), nil
	}
	var out bytes.Buffer
	writeJSON(&out, buildDocument(j.Model))
	return out.Bytes(), nil
}

// UnmarshalJSON reads and validates the model.
func (j *JSON) UnmarshalJSON(data []byte) (err error) {
	if string(data) != "null" {
		j.Model, err = Parse("the stored model", data)
	}
	return err
}

func writeJSON(out *bytes.Buffer, node *yaml.Node) {
	if node.Kind == yaml.ScalarNode {
		quoted, _ := jsonfile.Marshal(node.Value) // a string always marshals
		out.Write(quoted)
		return
	}
	brackets, separators := "{}", ",:"
	if node.Kind == yaml.SequenceNode {
		brackets, separators = "[]", ",,"
	}
	out.WriteByte(brackets[0])
	for i, child := range node.Content {
		if i > 0 {
			out.WriteByte(separators[i%2])
		}
		writeJSON(out, child)
	}
	out.WriteByte(brackets[1])
}

func newScalar(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: value} }

// newString is quoted where YAML would read it as something other than text.
func newString(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

func newList(names []string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, item := range names {
		node.Content = append(node.Content, newString(item))
	}
	return node
}

// newMapping has each key whose value is not nil. It stays on one line if it is short.
func newMapping(keys []string, value func(i int) *yaml.Node) *yaml.Node {
	node, length := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}, 0
	for i, key := range keys {
		if v := value(i); v != nil {
			node.Content, length = append(node.Content, newString(key), v), length+len(key)+len(v.Value)
			if v.Kind != yaml.ScalarNode || length > 80 {
				node.Style = 0
			}
		}
	}
	return node
}

func buildDocument(m *ref.Model) *yaml.Node {
	root := &yaml.Node{Kind: yaml.MappingNode}
	add := func(key string, value *yaml.Node) { root.Content = append(root.Content, newString(key), value) }
	cost := func(f *ref.Func) *yaml.Node {
		if m.Reward {
			f = f.Neg()
		}
		return newScalar(FormatFunc(f, m.States))
	}
	byStateAndAction := func(value func(x, u int) *yaml.Node) *yaml.Node {
		return newMapping(m.States, func(x int) *yaml.Node {
			return newMapping(m.Actions, func(u int) *yaml.Node { return value(x, u) })
		})
	}
	add("version", newScalar(strconv.Itoa(Version)))
	if m.About != "" {
		add("about", newString(m.About))
	}
	add("states", newList(m.States))
	add("actions", newList(m.Actions))
	add("discount", newScalar(m.Discount.String()))
	if m.Horizon > 0 {
		add("horizon", newScalar(strconv.Itoa(m.Horizon)))
	}
	add("start", newMapping(m.States, func(x int) *yaml.Node { return newScalar(m.Start[x].String()) }))
	add(map[bool]string{false: "cost", true: "reward"}[m.Reward], byStateAndAction(func(x, u int) *yaml.Node { return cost(m.Cost[x][u]) }))
	if m.Terminal != nil {
		add("terminal", newMapping(m.States, func(x int) *yaml.Node { return cost(m.Terminal[x]) }))
	}
	// Projection leaves a row that is already a law as it is.
	if slices.ContainsFunc(slices.Concat(m.Kernel...), func(row []*ref.Func) bool { return rewrite.Unprojected(row) != nil }) {
		add("projected", newScalar("true"))
	}
	add("transition", byStateAndAction(func(x, u int) *yaml.Node { return buildRow(m.Kernel[x][u], m.States) }))
	return root
}

func buildRow(row []*ref.Func, states []string) *yaml.Node {
	if raw := rewrite.Unprojected(row); raw != nil {
		row = raw
	}
	restWritten := false
	return newMapping(states, func(y int) *yaml.Node {
		switch {
		case row[y].Is(exact.Zero):
			return nil
		case !restWritten && row[y].Op != ref.OpConst && row[y].Equal(rewrite.Complement(row, y)):
			restWritten = true
			return newScalar(rest)
		}
		return newScalar(FormatFunc(row[y], states))
	})
}
