package fuzz

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/generators/arrays"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Claims returns a claim for each operation whose interface a Go value implements, or
// the one claim of a [Function]. Methods are called one at a time. One that returns
// [errors.ErrUnsupported] declines the case, which leaves the claim undecided.
//
// A method that hangs cannot be stopped, and its case is barely shrunk. To do
// both, make the value a program with [Serve].
func Claims(implementation any, options Options) (claims []check.Claim, err error) {
	if len(options.Specs) > 0 {
		return nil, errors.New("the option Specs is for programs; test a Go function with Spec.Implement")
	}
	selected, err := options.selectOperations(listCandidates(implementation))
	if err != nil {
		return nil, err
	}
	var mutex sync.Mutex
	for _, op := range selected {
		function, err := op.findFunction(implementation, len(options.Ops) > 0)
		if errors.Is(err, errors.ErrUnsupported) {
			continue
		} else if err != nil {
			return nil, err
		}
		t := newTrial(op, func(m message, timeout time.Duration) reply {
			mutex.Lock()
			defer mutex.Unlock()
			return m.callGuarded(function, timeout)
		}, options)
		t.isInProcess, claims = true, append(claims, t.claim())
	}
	if claims == nil {
		return nil, fmt.Errorf("%T implements none of the interfaces of package fuzz; do its methods need a pointer?", implementation)
	}
	return claims, nil
}

// Serve answers the protocol from a Go implementation until its input ends. See [Claims].
func Serve(implementation any, in io.Reader, out io.Writer) error {
	available := listCandidates(implementation)
	return serve(in, out, func(o object) ([]byte, error) {
		r, err := readRequest(o, available, readFloat)
		if err != nil {
			return nil, err
		}
		function, err := r.op.findFunction(implementation, false)
		if err != nil {
			return nil, err
		}
		parameters, _ := r.buildArguments(function.Type())
		return callFunction(function, parameters), nil
	})
}

// Function is a Go function that implements a specification. [Test], [Fuzz], [Claims] and [Serve] accept it.
type Function struct {
	spec     *Spec
	function any
}

// Implement pairs the specification with a function. It has a parameter for each given variable, in order:
// a float64, a float32 or an int, in one slice for each axis. It returns the value in the same way, and
// optionally an error.
func (s *Spec) Implement(function any) Function { return Function{s, function} }

// listCandidates returns the operations that a value may implement.
func listCandidates(implementation any) []*operation {
	if f, isFunction := implementation.(Function); isFunction {
		return []*operation{f.spec.op}
	}
	return loadBuiltinOperations()
}

// findFunction returns errors.ErrUnsupported if the operation is not required, and the value has no method of that name.
func (op *operation) findFunction(implementation any, isRequired bool) (reflect.Value, error) {
	if f, isFunction := implementation.(Function); isFunction {
		return reflect.ValueOf(f.function), op.validateSignature(reflect.TypeOf(f.function))
	}
	value, method := reflect.ValueOf(implementation), op.method.Method(0)
	isImplemented := value.IsValid() && value.Type().Implements(op.method)
	switch {
	case isImplemented && op.adapt != nil:
		return reflect.ValueOf(op.adapt(implementation)), nil
	case isImplemented:
		return value.MethodByName(method.Name), nil
	case isRequired || value.IsValid() && value.MethodByName(method.Name).IsValid():
		return value, fmt.Errorf("%T is no %v: it needs the method %s of type %v", implementation, op.method, method.Name, method.Type)
	}
	return value, errors.ErrUnsupported
}

// validateSignature checks the type of a function against the rules of Spec.Implement.
func (op *operation) validateSignature(t reflect.Type) error {
	isValid := t != nil && t.Kind() == reflect.Func && t.NumIn() == len(op.variables) && !t.IsVariadic() &&
		(t.NumOut() == 1 || t.NumOut() == 2 && t.Out(1) == reflect.TypeFor[error]()) && isArrayType(t.Out(0), op.reply[0].shape, true)
	var parameters []string
	for i, v := range op.variables {
		isValid = isValid && isArrayType(t.In(i), v.Shape, arrays.IsDiscrete(v))
		parameters = append(parameters, v.Name+" "+strings.Repeat("[]", len(v.Shape))+"float64")
	}
	if isValid {
		return nil
	}
	return fmt.Errorf("%s needs a function such as func(%s) (%sfloat64, error)", op.name, strings.Join(parameters, ", "), strings.Repeat("[]", len(op.reply[0].shape)))
}

func isArrayType(t reflect.Type, shape expr.Shape, allowsInt bool) bool {
	if len(shape) > 0 {
		return t.Kind() == reflect.Slice && isArrayType(t.Elem(), shape[1:], allowsInt)
	}
	return t.Kind() == reflect.Float64 || t.Kind() == reflect.Float32 || allowsInt && t.Kind() == reflect.Int
}

// callGuarded calls the function, and detects a panic, a modified argument and a hang.
func (r *request) callGuarded(function reflect.Value, timeout time.Duration) reply {
	replies, started := make(chan reply, 1), time.Now()
	go func() {
		result := newFailure(panicked, "it ended its goroutine")
		defer func() {
			if caught := recover(); caught != nil {
				result = newFailure(panicked, caught)
			}
			replies <- result
		}()
		parameters, variables := r.buildArguments(function.Type())
		parts, _ := parseObject(callFunction(function, parameters))
		result = reply{parts: parts, duration: time.Since(started)}
		_, originals := r.buildArguments(function.Type())
		for i, original := range originals {
			if !reflect.DeepEqual(variables[i].Interface(), original.Interface()) {
				result = newFailure(modifiedInput, "the method changed "+r.op.variables[i].Name)
			}
		}
	}()
	select {
	case result := <-replies:
		return result
	case <-time.After(timeout):
		return newFailure(hang, fmt.Sprint("the method did not return in ", timeout))
	}
}

// buildArguments returns a function's parameters, and the variables in them. A struct takes one for each field, while any remain.
func (r *request) buildArguments(function reflect.Type) (parameters, variables []reflect.Value) {
	for t := range function.Ins() {
		parameter := reflect.New(t).Elem()
		parameters = append(parameters, parameter)
		if t.Kind() != reflect.Struct {
			variables = append(variables, parameter)
			continue
		}
		for _, field := range parameter.Fields() {
			variables = append(variables, field)
		}
	}
	for i, v := range r.op.variables {
		assignArray(variables[i], v.Shape, r.sent[v.Index], r.Sizes)
	}
	return parameters, variables[:len(r.op.variables)]
}

func assignArray(destination reflect.Value, shape expr.Shape, entries []exact.Q, sizes []int) {
	switch {
	case len(shape) > 0:
		length := shape[0].Size(sizes)
		destination.Set(reflect.MakeSlice(destination.Type(), length, length))
		for i, row := range chunk(entries, len(entries)/length) {
			assignArray(destination.Index(i), shape[1:], row, sizes)
		}
	case destination.CanInt():
		destination.SetInt(int64(toInt(entries[0])))
	default:
		destination.SetFloat(entries[0].Float())
	}
}

// callFunction returns the function's result as a reply with no id.
func callFunction(function reflect.Value, parameters []reflect.Value) []byte {
	results := function.Call(parameters)
	result := results[0].Interface()
	if results[0].Kind() != reflect.Struct {
		result = map[string]any{valuePart: result}
	}
	text, marshalErr := jsonfile.Marshal(result, floatMarshalers)
	methodErr, _ := reflect.TypeAssert[error](results[len(results)-1])
	if err := cmp.Or(methodErr, marshalErr); err != nil {
		return formatError(err)
	}
	return text
}

var floatMarshalers = json.WithMarshalers(json.JoinMarshalers(json.MarshalToFunc(writeFloat[float64]), json.MarshalToFunc(writeFloat[float32])))

// writeFloat writes a float32 with the digits of its float64, and a string where JSON has no number.
func writeFloat[F float32 | float64](encoder *jsontext.Encoder, value F) error {
	f := float64(value)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return encoder.WriteToken(jsontext.String(fmt.Sprint(f)))
	}
	return encoder.WriteToken(jsontext.Float(f))
}
