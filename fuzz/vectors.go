package fuzz

import (
	"bytes"
	"cmp"
	"context"

	"github.com/mfcheck/mfcheck/internal/floats"

	_ "embed"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/ref/expr"
)

const vectorsFormat, vectorsVersion = "mfcheck vectors", 1

// vectorFile holds the test vectors of one operation.
type vectorFile struct {
	Format  string            `json:"format"`
	Version int               `json:"version"`
	Op      string            `json:"op"`
	Compare string            `json:"compare"` // how to verify an answer
	Flags   map[string]string `json:"flags"`   // the description of each fault
	Vectors []vector          `json:"vectors,omitempty"`
}

// vector is a request, the faults that it detects, and the oracle's reply.
type vector struct {
	Flags    []string       `json:"flags"`
	Request  jsontext.Value `json:"request"`
	Expected jsontext.Value `json:"right,omitzero"`
}

// builtinVectors has the flags and the requests of each built-in operation, and no replies.
// The tests run a float solver with each fault on each request, and require these flags.
//
//go:embed vectors.json
var builtinVectors []byte

var comparisons = map[string]string{
	"lstsq":       "each entry of a·value must be within right.tolerance of that of a·right.floats.value; if right.ill_posed is set, an error is right too; if right.max_residual is set, the Euclidean norm of a·value − b must be at most that",
	"equilibrium": "value must be a plan whose exploitability is at most right.tolerance; right.floats.value is one of several, and is not to be compared",
	"project":     "value must be a distribution, as near to row in total variation as right.floats.value is, all within right.tolerance",
}

const entryByEntry = "each entry must be within right.tolerance of that in right.floats; a plan or a policy there is one of several, and is not to be compared"

// WriteVectors writes test vectors as OP.json, for each built-in operation or else for each
// of the specs, and their JSON Schema as schema.json. It returns the number of vectors.
func WriteVectors(ctx context.Context, directory string, specs ...*Spec) (count int, err error) {
	operations, err := listOperations(specs)
	if slices.Contains(Operations(specs...), "schema") {
		err = errors.New("a specification cannot be named schema, since schema.json would replace its vectors")
	}
	var stored map[string]vectorFile
	if err := cmp.Or(err, jsonfile.Unmarshal(builtinVectors, &stored)); err != nil {
		return 0, err
	}
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return 0, err
	}
	for _, op := range operations {
		file := vectorFile{Format: vectorsFormat, Version: vectorsVersion, Op: op.name, Compare: entryByEntry, Flags: map[string]string{}}
		if op.isBuiltin() {
			file.Compare, file.Flags, file.Vectors = cmp.Or(comparisons[op.name], entryByEntry), stored[op.name].Flags, stored[op.name].Vectors
			err = file.addReplies(op)
		} else {
			err = file.generate(ctx, op)
		}
		if err = cmp.Or(ctx.Err(), err); err == nil {
			err = files.Write(filepath.Join(directory, op.name+".json"), file.format())
		}
		if err != nil {
			return 0, err
		}
		count += len(file.Vectors)
	}
	return count, files.Write(filepath.Join(directory, "schema.json"), formatSchema(operations))
}

func (f *vectorFile) addReplies(op *operation) (err error) {
	for i := 0; i < len(f.Vectors) && err == nil; i++ {
		request, _ := parseObject(f.Vectors[i].Request) // it was parsed
		f.Vectors[i].Expected, err = answerFromReference(request, []*operation{op})
	}
	return err
}

// outputFaults are the faults that any specification can have. Each changes every entry of a correct answer.
var outputFaults = []struct {
	name, about string
	apply       func(float64) float64
}{
	{"absolute-error", "each entry is off by 1e-6", func(x float64) float64 { return x + 1e-6 }},
	{"relative-error", "each entry is off by 1e-6 of itself", func(x float64) float64 { return x * (1 + 1e-6) }},
	{"single-precision", "the answer is stored as float32", func(x float64) float64 { return float64(float32(x)) }},
}

// generate adds the first generated cases of a specification that detect one of the outputFaults.
func (f *vectorFile) generate(ctx context.Context, op *operation) error {
	const vectorCount, maxCases = 50, 200
	t, cause := &trial{op: op, needsExactTotals: true}, fmt.Sprintf("none of %d cases tells a wrong answer from a right one", maxCases)
	for index := 0; index < maxCases && len(f.Vectors) < vectorCount && ctx.Err() == nil; index++ {
		r, outcome := t.generate(rand.NewPCG(0, uint64(index)), index < plainCaseCount)
		if r == nil {
			cause = outcome.Note
			continue
		}
		expected, _ := r.formatReferenceReply() // a generated request has a value
		parts, _ := parseObject(expected)
		tolerance, _ := readFloat(parts["tolerance"])
		v := vector{Request: r.encode().line, Expected: expected}
		for _, fault := range outputFaults {
			isDetected := func(x float64) bool { return math.Abs(float64(fault.apply(x))-x) > tolerance.Float() }
			if slices.ContainsFunc(floats.FromRationals(r.solution.parts[valuePart]), isDetected) {
				v.Flags, f.Flags[fault.name] = append(v.Flags, fault.name), fault.about
			}
		}
		if v.Flags != nil {
			f.Vectors = append(f.Vectors, v)
		}
	}
	if f.Vectors == nil {
		return fmt.Errorf("there are no vectors for %s: %s", op.name, cause)
	}
	return nil
}

// format returns the file as JSON, with a vector on each line.
func (f vectorFile) format() []byte {
	lines := mapSlice(f.Vectors, func(v vector) []byte {
		line, _ := jsonfile.Marshal(v) // its parts are JSON
		return line
	})
	f.Vectors = nil
	head, _ := jsonfile.Marshal(f, jsontext.WithIndent(" "))
	return fmt.Appendf(nil, "%s,\n \"vectors\": [\n  %s\n ]\n}\n", bytes.TrimSuffix(head, []byte("\n}")), bytes.Join(lines, []byte(",\n  ")))
}

type schema = map[string]any

// formatSchema returns the JSON Schema of the files. It does not say that lengths agree, or that distributions sum to 1.
func formatSchema(operations []*operation) []byte {
	text, number, ratio := schema{"type": "string"}, schema{"type": "number"}, schema{"type": "string", "pattern": "^-?[0-9]+(/[0-9]+)?$"}
	kinds := mapSlice(operations, func(op *operation) schema {
		variables := mapSlice(op.variables, func(v *expr.Variable) part { return part{name: v.Name, shape: v.Shape} })
		request := buildObjectSchema(variables, number, schema{"id": schema{"type": "integer"}, "op": schema{"const": op.name}}, "id", "op")
		request["description"] = op.file.About
		end := buildArraySchema(len(op.reply[0].shape), ratio)
		reply := buildObjectSchema(op.reply, schema{"anyOf": []schema{ratio, number}}, schema{
			"floats": buildObjectSchema(op.reply, number, schema{}), "tolerance": number, "max_residual": number, "lo": end, "hi": end,
			"id": schema{}, "ill_posed": schema{"const": true}, "rescaled": schema{"type": "array", "items": text},
		}, "floats", "tolerance")
		item := buildObjectSchema(nil, nil, schema{"flags": buildArraySchema(1, text), "request": request, "right": reply}, "flags", "request", "right")
		return schema{"properties": schema{"op": schema{"const": op.name}, "vectors": schema{"items": item}}}
	})
	root := buildObjectSchema(nil, nil, schema{
		"format": schema{"const": vectorsFormat}, "version": schema{"const": vectorsVersion}, "op": text, "compare": text,
		"flags": schema{"type": "object", "additionalProperties": text}, "vectors": schema{"type": "array", "minItems": 1},
	}, "format", "version", "op", "compare", "flags", "vectors")
	root["$schema"], root["title"], root["oneOf"] = "https://json-schema.org/draft/2020-12/schema", vectorsFormat, kinds
	data, _ := jsonfile.Format(root, " ")
	return data
}

func buildArraySchema(axisCount int, entry schema) schema {
	if axisCount == 0 {
		return maps.Clone(entry)
	}
	return schema{"type": "array", "minItems": 1, "items": buildArraySchema(axisCount-1, entry)}
}

// buildObjectSchema adds a required array of the entry for each part to the properties.
func buildObjectSchema(parts []part, entry, properties schema, required ...string) schema {
	for _, p := range parts {
		array := buildArraySchema(len(p.shape), entry)
		array["description"] = p.name + formatAxes(p.shape)
		properties[p.name], required = array, append(required, p.name)
	}
	return schema{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}
