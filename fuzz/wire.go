package fuzz

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// lineCapacity is enough bytes for most requests and replies.
const lineCapacity = 512

// numberWriter appends one entry of an array.
type numberWriter func(text []byte, q exact.Q) []byte

// appendInFull writes every digit of a float64, so that an exact reader and a
// float reader get the same number. A large integer ends in ".0": read as
// an integer, it would overflow in a product.
func appendInFull(text []byte, q exact.Q) []byte { return appendFloatInFull(text, q.Float()) }

func appendFloatInFull(text []byte, f float64) []byte {
	const integerLimit = 1e6
	if math.Abs(f) < integerLimit && f == math.Trunc(f) {
		return strconv.AppendInt(text, int64(f), 10)
	}
	// A float with k binary places has k decimal places.
	mantissa, exponent := math.Frexp(math.Abs(f))
	places := 53 - exponent - bits.TrailingZeros64(uint64(mantissa*(1<<53)))
	return strconv.AppendFloat(text, f, 'f', max(places, 1), 64)
}

// appendNearest writes the shortest digits of the nearest finite float64.
func appendNearest(text []byte, q exact.Q) []byte {
	return jsontext.AppendFloat(text, max(-math.MaxFloat64, min(q.Float(), math.MaxFloat64)), 64)
}

func appendFraction(text []byte, q exact.Q) []byte { return append(text, q.String()...) }

func appendQuotedFraction(text []byte, q exact.Q) []byte {
	return append(appendFraction(append(text, '"'), q), '"')
}

func appendString(text []byte, s string) []byte {
	text, _ = jsontext.AppendQuote(text, s) // invalid UTF-8 is replaced
	return text
}

// appendMember writes "name": entries. A name of the language needs no escapes.
func appendMember(text []byte, name string, shape expr.Shape, entries []exact.Q, sizes []int, write numberWriter) []byte {
	text = append(append(append(text, '"'), name...), `": `...)
	return appendArray(text, shape, entries, sizes, write)
}

func appendArray(text []byte, shape expr.Shape, entries []exact.Q, sizes []int, write numberWriter) []byte {
	if len(shape) == 0 {
		return write(text, entries[0])
	}
	text = append(text, '[')
	for start, stride := 0, len(entries)/shape[0].Size(sizes); start < len(entries); start += stride {
		if start > 0 {
			text = append(text, ", "...)
		}
		text = appendArray(text, shape[1:], entries[start:start+stride], sizes, write)
	}
	return append(text, ']')
}

// object is a line of the protocol.
type object map[string]jsontext.Value

// lenientText accepts an error message in another encoding. Duplicate keys are still refused.
var lenientText = jsontext.AllowInvalidUTF8(true)

// notFinite matches what Python, Julia, Go and C print where JSON has no number.
var notFinite = regexp.MustCompile(`([:,\[]\s*)([-+]?(?i:nan|infinity|inf))\b`)

// parseObject turns numbers that are not finite into strings, so that reading them can say where they are.
func parseObject(line []byte) (o object, err error) {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	err = json.Unmarshal(line, &o, lenientText)
	if err != nil && !errors.Is(err, jsontext.ErrDuplicateName) {
		o = nil
		err = json.Unmarshal(notFinite.ReplaceAll(line, []byte(`$1"$2"`)), &o, lenientText)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && errors.Is(err, jsontext.ErrDuplicateName) {
		return nil, fmt.Errorf("%.120q has the duplicate key %.40q", line, syntax.JSONPointer.LastToken())
	} else if err != nil || o == nil {
		return nil, fmt.Errorf("%.120q is not one JSON object", line)
	}
	return o, nil
}

// formatValue returns a parsed value as valid UTF-8 on one line.
func formatValue(value jsontext.Value) string {
	text, _ := jsontext.AppendFormat(nil, value, lenientText, jsontext.SpaceAfterComma(true)) // it was parsed
	return string(text)
}

// numberReader reads one entry of an array.
type numberReader func(jsontext.Value) (exact.Q, error)

// readArray flattens a parsed array. A set whose size is 0 gets the length that it is first seen to have.
func readArray(name string, shape expr.Shape, value jsontext.Value, sizes []int, read numberReader) (entries []exact.Q, err error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), lenientText) // it was parsed, so decoding cannot fail
	var readItem func(depth int) error
	readItem = func(depth int) error {
		if isArray := decoder.PeekKind() == jsontext.KindBeginArray; isArray != (depth < len(shape)) {
			return fmt.Errorf("%s must be %s", name, describeShape(shape))
		}
		if depth == len(shape) {
			entry, _ := decoder.ReadValue()
			q, err := read(entry)
			if err != nil {
				return fmt.Errorf("%s: %w", entryName{name, shape, len(entries), sizes}, err)
			}
			entries = append(entries, q)
			return nil
		}
		_, _ = decoder.ReadToken()
		set, length := shape[depth], 0
		for ; decoder.PeekKind() != jsontext.KindEndArray; length++ {
			if err := readItem(depth + 1); err != nil {
				return err
			}
		}
		_, _ = decoder.ReadToken()
		switch expected := set.Size(sizes); {
		case length == 0:
			return fmt.Errorf("%s must be %s", name, describeShape(shape))
		case expected == 0:
			sizes[set.Index] = length
		case expected != length:
			return fmt.Errorf("%s must be %s with %d entries along %s, not %d", name, describeShape(shape), expected, formatAxis(set), length)
		}
		return nil
	}
	err = readItem(0)
	return entries, err
}

func formatAxis(set *expr.Set) string { return strings.ToLower(set.String()) }

// formatAxes returns text such as "[x][u]".
func formatAxes(shape expr.Shape) (text string) {
	for _, set := range shape {
		text += "[" + formatAxis(set) + "]"
	}
	return text
}

func describeShape(shape expr.Shape) string {
	if len(shape) == 0 {
		return "a number"
	}
	return "an array " + formatAxes(shape)
}

// entryName prints the entry at a row-major position, as in cost[1][0].
type entryName struct {
	array    string
	shape    expr.Shape
	position int
	sizes    []int
}

func (e entryName) String() string {
	// While an array is being read, a size may be unknown. The position is then inside the first row of that axis.
	known := mapSlice(e.sizes, func(size int) int { return cmp.Or(size, e.position+1) })
	return e.array + strings.ReplaceAll(e.shape.FormatIndex(e.position, known), ", ", "][")
}

// readExactly reads a JSON number or a string "p/q" as it is written.
func readExactly(value jsontext.Value) (exact.Q, error) {
	if value.Kind() != jsontext.KindNumber {
		return readFloat(value)
	}
	var buffer [128]byte
	if f, err := strconv.ParseFloat(string(value), 64); err == nil && bytes.Equal(appendFloatInFull(buffer[:0], f), value) {
		return exact.FromFloat(f), nil // this spares reducing a long decimal
	}
	return exact.Parse(string(value))
}

// readFloat reads a JSON number as the float64 that it was printed from, and a string "p/q" exactly.
func readFloat(value jsontext.Value) (exact.Q, error) {
	if value.Kind() == jsontext.KindString {
		text, _ := jsontext.AppendUnquote(nil, value) // invalid UTF-8 is no number either
		return exact.Parse(string(text))
	}
	f, err := strconv.ParseFloat(string(value), 64)
	if errors.Is(err, strconv.ErrRange) {
		return exact.Zero, fmt.Errorf("%.40s is not a finite number", []byte(value))
	} else if err != nil {
		return exact.Zero, fmt.Errorf("%.40s is not a number", formatValue(value))
	}
	return exact.FromFloat(f), nil
}
