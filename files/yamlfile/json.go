package yamlfile

import (
	"bytes"
	"encoding/json/jsontext"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// jsonReader builds the tree of a valid JSON document. The YAML parser refuses
// some: those with a surrogate pair, a long key or certain control characters.
type jsonReader struct {
	data    []byte
	decoder *jsontext.Decoder
	// line and column are the position of the byte at offset.
	offset, line, column int
}

// parseJSON returns nil unless data is valid JSON. Mapping reports duplicate keys.
func parseJSON(data []byte) *yaml.Node {
	allowDuplicates := jsontext.AllowDuplicateNames(true)
	if !jsontext.Value(data).IsValid(allowDuplicates) {
		return nil
	}
	reader := jsonReader{data: data, decoder: jsontext.NewDecoder(bytes.NewBuffer(data), allowDuplicates), line: 1, column: 1}
	return reader.readNode()
}

var nodeKinds = map[jsontext.Kind]yaml.Kind{jsontext.KindBeginObject: yaml.MappingNode, jsontext.KindBeginArray: yaml.SequenceNode}

// readNode returns the next value, or nil at the end of an object or an array.
func (r *jsonReader) readNode() *yaml.Node {
	r.advanceToNextToken()
	token, _ := r.decoder.ReadToken() // the document is valid
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: token.String(), Line: r.line, Column: r.column}
	switch token.Kind() {
	case jsontext.KindEndObject, jsontext.KindEndArray:
		return nil
	case jsontext.KindBeginObject, jsontext.KindBeginArray:
		node.Kind, node.Value = nodeKinds[token.Kind()], ""
		for child := r.readNode(); child != nil; child = r.readNode() {
			node.Content = append(node.Content, child)
		}
	case jsontext.KindString:
		node.Style = yaml.DoubleQuotedStyle
	case jsontext.KindNull:
		node.Tag = "!!null"
	default: // a number or a boolean is its text
	}
	return node
}

func (r *jsonReader) advanceToNextToken() {
	start := len(r.data) - len(bytes.TrimLeft(r.data[r.decoder.InputOffset():], " \t\r\n,:"))
	skipped := r.data[r.offset:start]
	if newline := bytes.LastIndexByte(skipped, '\n'); newline >= 0 {
		r.line += bytes.Count(skipped, []byte("\n"))
		r.column, skipped = 1, skipped[newline+1:]
	}
	r.offset, r.column = start, r.column+utf8.RuneCount(skipped)
}
