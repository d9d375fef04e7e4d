package fuzz

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/claimfile"
	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// operation is a compiled definition, or a user's specification.
type operation struct {
	definition
	file      *claimfile.File
	scope     *expr.Scope
	variables []*expr.Variable // in the order of a request's keys
	reply     []part           // the first is the value
	scale     *expr.Node       // nil, unless a built-in specification states it
	assumed   []string         // those of Options.Assume that apply

	evaluatorPool sync.Pool
}

const valuePart = "value"

// part is one array of a reply.
type part struct {
	name       string
	shape      expr.Shape
	node       *expr.Node // in a specification
	isOptional bool
}

func (op *operation) isBuiltin() bool { return op.method != nil }

// compileOperation reads a specification. The path is for errors.
func compileOperation(d definition, path string, text []byte) (*operation, error) {
	root, err := yamlfile.Parse(path, text)
	if err != nil {
		return nil, err
	}
	file, err := claimfile.ReadSpecification(root)
	if err != nil {
		return nil, err
	}
	file.About = cmp.Or(file.About, file.Definition.Return)
	op := &operation{definition: d, file: file, scope: file.Claim.Scope, reply: []part{{name: valuePart, shape: file.Return.Shape, node: file.Return}}}
	for _, entry := range file.Definition.Given {
		name, _, _ := expr.ParseDeclaration(expr.Source{Text: entry.Key}) // it was parsed
		op.variables = append(op.variables, op.scope.FindVariable(name))
	}
	for _, let := range file.Lets {
		switch name, isReply := strings.CutPrefix(let.Name, "reply_"); {
		case !isReply || !op.isBuiltin():
		case name == "scale":
			op.scale = let.Node
		default:
			op.reply = append(op.reply, part{name: name, shape: let.Node.Shape, node: let.Node})
		}
	}
	if d.replyParts != nil {
		op.reply = mapSlice(d.replyParts, op.declarePart)
	}
	return op, nil
}

// declarePart reads one of definition.replyParts. An axis that no variable has is the steps of a plan: see replySizes.
func (op *operation) declarePart(declaration string) part {
	name, axes, _ := expr.ParseDeclaration(expr.Source{Text: declaration})
	shape := mapSlice(axes, func(axis string) *expr.Set {
		return cmp.Or(op.scope.FindSet(axis), &expr.Set{Name: axis, Min: 1, Index: len(op.scope.Sets)})
	})
	return part{name: name, shape: shape, isOptional: name == "plan" || name == "policy"}
}

// withAssumption returns a copy that also has the assumption, or op itself if that names a variable that op lacks.
func (op *operation) withAssumption(assumption string) (*operation, error) {
	narrowed, err := compileOperation(op.definition, op.name, op.file.Definition.JSON())
	if err != nil {
		return nil, err
	}
	isApplicable := true
	narrowed.scope.Resolve = func(kind, name string, known []string) (string, error) {
		isApplicable = kind == "function"
		return claimfile.SuggestName(kind, name, known)
	}
	if err := narrowed.file.Assume(expr.Source{Text: assumption}); !isApplicable {
		return op, nil
	} else if err != nil {
		return nil, fmt.Errorf("the assumption %.100q, for %s: %w", assumption, op.name, err)
	}
	narrowed.file.About, narrowed.assumed = op.file.About, append(slices.Clip(op.assumed), assumption)
	return narrowed, nil
}

// listOperations returns the operations of the specifications, or the built-in ones if there are none.
func listOperations(specs []*Spec) ([]*operation, error) {
	if len(specs) == 0 {
		return loadBuiltinOperations(), nil
	}
	names := Operations(specs...)
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return nil, fmt.Errorf("two specifications are named %q", name)
		}
	}
	return mapSlice(specs, func(s *Spec) *operation { return s.op }), nil
}

func findOperation(available []*operation, name string) (*operation, error) {
	if i := slices.IndexFunc(available, func(op *operation) bool { return op.name == name }); i >= 0 {
		return available[i], nil
	}
	return nil, errors.New(files.Unknown("operation", name, mapSlice(available, func(op *operation) string { return op.name })))
}

// Spec is an operation that a user specifies: a claim file with "return: expression" in place of "claim".
// A request has a key for each given variable, and the reply's value has the shape of the expression.
type Spec struct{ op *operation }

// Name returns the operation's name.
func (s *Spec) Name() string { return s.op.name }

// ReadSpec reads a specification file.
func ReadSpec(path string) (*Spec, error) {
	text, err := files.Read(path, claimfile.MaxBytes)
	if err != nil {
		return nil, err
	}
	return ParseSpec(path, text)
}

// ParseSpec reads the text of a specification. The operation's name is the base of the path, without its extension.
func ParseSpec(path string, text []byte) (*Spec, error) {
	op, err := compileSpec(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), path, text)
	if err != nil {
		return nil, err
	}
	return &Spec{op}, nil
}

// compileSpec is compileOperation, and refuses what the protocol cannot carry.
func compileSpec(name, path string, text []byte) (*operation, error) {
	op, err := compileOperation(definition{name: name}, path, text)
	if err != nil {
		return nil, err
	}
	if v := cmp.Or(op.scope.FindVariable("id"), op.scope.FindVariable("op")); v != nil {
		return nil, &files.Error{File: path, Cause: fmt.Sprintf("a variable cannot be named %s, which is a key of every request", v.Name)}
	}
	for _, set := range op.scope.Sets {
		isAxis := func(v *expr.Variable) bool { return slices.Contains(v.Shape, set) }
		if set.Min != set.Max && !slices.ContainsFunc(op.variables, isAxis) {
			return nil, &files.Error{File: path, Cause: fmt.Sprintf("no given array has the axis %s, so a request cannot show its size: give it one size under over", set.Name)}
		}
	}
	if op.file.Expect == "refuted" {
		return nil, &files.Error{File: path, Cause: "a specification cannot expect to be refuted"}
	}
	return op, nil
}
