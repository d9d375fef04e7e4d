package fuzz

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// request is one problem. Its arrays are never changed once it is made.
type request struct {
	op *operation
	// Case is the problem that the reference solves. It is what is sent, with each distribution divided by its total.
	expr.Case
	sent     [][]exact.Q
	source   expr.Case // what shrinking starts from, if the request was generated
	rescaled []string  // the names of the variables in which the two differ
	format   *floatFormat

	solution *solution // the result of solve, once it is known
}

const (
	// maxNumberBits admits every float64 and its decimal.
	maxNumberBits = 1200
	// maxIDs bounds the id of a request.
	maxIDs = 99_999
)

// maxTotalError is how far from 1 the total of a distribution may be. It admits masses that were rounded to float32.
var maxTotalError = exact.Frac(1, 100_000)

// newRequest validates the arrays, except for the operation's assumptions.
func newRequest(op *operation, sent expr.Case, format *floatFormat) (*request, error) {
	r := &request{op: op, Case: expr.Case{Sizes: sent.Sizes, Values: slices.Clone(sent.Values)}, sent: sent.Values, format: format}
	for _, set := range op.scope.Sets {
		if size := set.Size(r.Sizes); set.Max > 0 && size > set.Max {
			return nil, fmt.Errorf("%s takes at most %d entries along %s, not %d", op.name, set.Max, formatAxis(set), size)
		}
	}
	validated := expr.Case{Sizes: r.Sizes}
	for i, v := range op.scope.Variables {
		if j := slices.IndexFunc(r.sent[i], func(q exact.Q) bool { return q.Bits() > maxNumberBits }); j >= 0 {
			return nil, fmt.Errorf("%s is longer than %d bits", entryName{v.Name, v.Shape, j, r.Sizes}, maxNumberBits)
		}
		if v.Kind.Family == expr.Distribution {
			r.rescale(v)
		}
		validated.Values = append(validated.Values, r.Values[i])
		if v.Kind.Family == expr.Real { // any entries are valid, and a cost matrix may be longer than Length counts
			validated.Values[i] = r.Values[i][:v.Shape.Length(r.Sizes)]
		}
	}
	if err := op.scope.Validate(validated); err != nil {
		return nil, err
	}
	if op.validate != nil {
		return r, op.validate(r)
	}
	return r, nil
}

// rescale divides each row of a distribution by its total, if that is near 1.
func (r *request) rescale(v *expr.Variable) {
	length := v.GroupShape().Length(r.Sizes)
	for i, row := range chunk(r.sent[v.Index], length) {
		total := exact.Sum(row)
		if total.Equal(exact.One) || maxTotalError.Less(total.Sub(exact.One).Abs()) {
			continue
		}
		if !slices.Contains(r.rescaled, v.Name) {
			r.rescaled, r.Values[v.Index] = append(r.rescaled, v.Name), slices.Clone(r.sent[v.Index])
		}
		for j, mass := range row {
			r.Values[v.Index][i*length+j] = mass.Div(total)
		}
	}
}

// isRepresentable reports whether every number that is sent belongs to the request's format.
func (r *request) isRepresentable() bool {
	return !slices.ContainsFunc(slices.Concat(r.sent...), func(q exact.Q) bool { return !r.format.roundToNearest(q).Equal(q) })
}

// readRequest reads a request for one of the operations.
func readRequest(o object, available []*operation, read numberReader) (*request, error) {
	name, err := jsontext.AppendUnquote(nil, o["op"])
	if err != nil {
		return nil, errors.New(`the request has no "op"`)
	}
	op, err := findOperation(available, string(name))
	if err != nil {
		return nil, fmt.Errorf("%w %.40q", errors.ErrUnsupported, name)
	}
	keys := append(mapSlice(op.variables, func(v *expr.Variable) string { return v.Name }), "id", "op")
	var unknownKeys []string
	for key := range o {
		if !slices.Contains(keys, key) {
			unknownKeys = append(unknownKeys, key)
		}
	}
	if unknownKeys != nil {
		return nil, fmt.Errorf("%s has no key %.40q; its keys are %q", name, slices.Min(unknownKeys), keys)
	}
	c := expr.Case{Sizes: make([]int, len(op.scope.Sets))}
	for _, v := range op.scope.Variables {
		if o[v.Name] == nil {
			return nil, fmt.Errorf("%s needs %q, %s", name, v.Name, describeShape(v.Shape))
		}
		entries, err := readArray(v.Name, v.Shape, o[v.Name], c.Sizes, read)
		if err != nil {
			return nil, err
		}
		c.Values = append(c.Values, entries)
	}
	for i, set := range op.scope.Sets {
		c.Sizes[i] = set.Size(c.Sizes)
	}
	return newRequest(op, c, float64Format)
}

// message is a request as it is sent.
type message struct {
	*request
	id   int
	line []byte // ends in a newline
}

// encode takes the id from the request's text, so that neither depends on which job sends it.
func (r *request) encode() message {
	body := r.appendVariables(appendString(append(make([]byte, 0, lineCapacity), `, "op": `...), r.op.name), ", ", appendInFull)
	id := 1 + int(crc32.ChecksumIEEE(body)%maxIDs)
	return message{r, id, fmt.Appendf(nil, "{\"id\": %d%s}\n", id, body)}
}

// appendVariables writes the separator and a member for each variable.
func (r *request) appendVariables(text []byte, separator string, write numberWriter) []byte {
	for _, v := range r.op.variables {
		text = appendMember(append(text, separator...), v.Name, v.Shape, r.sent[v.Index], r.Sizes, write)
	}
	return text
}

// solve returns the reference's answer. Unless isExactRequired is set, it may be a narrow enclosure of a long rational.
func (r *request) solve(isExactRequired bool) (_ *solution, err error) {
	switch {
	case r.op.solve == nil && (r.solution == nil || isExactRequired && !r.solution.radius.IsZero()):
		r.solution, err = r.evaluateSpec(isExactRequired)
	case r.solution == nil:
		r.solution = r.op.solve(r)
	}
	return r.solution, err
}

// replySizes are the sizes of the sets, and then that of the steps of a plan in a reply.
func (r *request) replySizes() []int {
	if r.has("horizon") && r.op.isBuiltin() {
		return append(slices.Clip(r.Sizes), toInt(r.scalar("horizon")))
	}
	return r.Sizes
}

// The methods below give the variables, by name, in the types of ref.

func (r *request) has(name string) bool { return r.op.scope.FindVariable(name) != nil }

func (r *request) size(set string) int { return r.op.scope.FindSet(set).Size(r.Sizes) }

func (r *request) entries(name string) []exact.Q {
	return r.Values[r.op.scope.FindVariable(name).Index]
}

func (r *request) scalar(name string) exact.Q { return r.entries(name)[0] }

// rows groups an array by its last axis.
func (r *request) rows(name string) [][]exact.Q {
	shape := r.op.scope.FindVariable(name).Shape
	return chunk(r.entries(name), shape[len(shape)-1].Size(r.Sizes))
}

func (r *request) laws(name string) []ref.Law {
	return mapSlice(r.rows(name), func(row []exact.Q) ref.Law { return row })
}

func toInt(q exact.Q) int { return int(q.Float()) }

// maxAbs returns the largest absolute value.
func maxAbs(entries []exact.Q) (maximum float64) {
	for _, q := range entries {
		maximum = max(maximum, q.Abs().Float())
	}
	return maximum
}

// chunk groups a row-major array by its last axis.
func chunk[T any](entries []T, length int) [][]T {
	return slices.Collect(slices.Chunk(entries, length))
}

func mapSlice[A, B any](items []A, convert func(A) B) []B {
	converted := make([]B, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
