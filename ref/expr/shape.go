package expr

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Set is an index set with the elements 0, …, size − 1.
type Set struct {
	Name string // empty for the axis of a list, which fits any set of its length
	// Min and Max bound the size. A Max of 0 is no bound.
	Min, Max int
	// Labels names the elements, for Scope.FindLabelled.
	Labels []string
	// Index is the set's position in Scope.Sets and in a case's sizes.
	Index int
}

// Size returns the size of the set in a case with the given sizes.
func (s *Set) Size(sizes []int) int {
	if s.Min == s.Max {
		return s.Min
	}
	return sizes[s.Index]
}

func (s *Set) String() string { return cmp.Or(s.Name, fmt.Sprint(s.Min)) }

func (s *Set) matches(t *Set) bool {
	return s == t || (s.Name == "" || t.Name == "") && s.Min == t.Min && s.Max == t.Max
}

// Shape is the sets of an array's axes. A scalar has none.
type Shape []*Set

// Length returns the number of entries, or MaxEntries + 1 if that is less.
func (s Shape) Length(sizes []int) int {
	length := 1
	for _, set := range s {
		length = min(length*min(set.Size(sizes), MaxEntries+1), MaxEntries+1)
	}
	return length
}

// FormatIndex returns the index of the entry at a row-major position, as in "[1, 0]".
func (s Shape) FormatIndex(position int, sizes []int) string {
	if len(s) == 0 {
		return ""
	}
	indices := make([]string, len(s))
	for i, set := range slices.Backward(s) {
		indices[i], position = fmt.Sprint(position%set.Size(sizes)), position/set.Size(sizes)
	}
	return "[" + strings.Join(indices, ", ") + "]"
}

func (s Shape) String() string {
	if len(s) == 0 {
		return "a scalar"
	}
	return strings.ReplaceAll(fmt.Sprint([]*Set(s)), " ", ", ")
}

// Unify returns the shape that is both s and t, if there is one.
func (s Shape) Unify(t Shape) (Shape, bool) {
	if !slices.EqualFunc(s, t, (*Set).matches) {
		return nil, false
	}
	unified := slices.Clone(s)
	for i, set := range s {
		if set.Name == "" {
			unified[i] = t[i]
		}
	}
	return unified, true
}

// broadcast is Unify, except that a scalar fits any shape.
func (s Shape) broadcast(t Shape) (Shape, bool) {
	if len(s) == 0 || len(t) == 0 {
		return slices.Concat(s, t), true
	}
	return s.Unify(t)
}

// signature is the shape rule of a built-in function, written as in
//
//	M[S, S], b[S, *B] -> [S, *B]
//
// A parameter without brackets is a scalar. A symbol stands for one axis, and
// with a star for any number of them. The symbol ~ is any shape or a scalar.
type signature struct {
	parameters [][]string
	result     []string
	symbols    []string // in the order of their first use
}

var parameterPattern, symbolPattern = regexp.MustCompile(`\w+(\[.*?\])?`), regexp.MustCompile(`[*~\w]+`)

func parseSignature(text string) (s signature) {
	parameters, result, _ := strings.Cut(text, "->")
	for _, match := range parameterPattern.FindAllStringSubmatch(parameters, -1) {
		s.parameters = append(s.parameters, symbolPattern.FindAllString(match[1], -1))
	}
	for _, symbol := range slices.Concat(s.parameters...) {
		if !slices.Contains(s.symbols, symbol) {
			s.symbols = append(s.symbols, symbol)
		}
	}
	s.result = symbolPattern.FindAllString(result, -1)
	return s
}

// match returns the shape of the result and the axes of each symbol, if the arguments fit.
func (s signature) match(args []*Node) (result Shape, axes []Shape, ok bool) {
	bound := map[string]Shape{}
	for i, symbols := range s.parameters {
		remaining := args[i].Shape
		for j, symbol := range symbols {
			count, unify := 1, Shape.Unify
			if symbol[0] == '*' {
				count = len(remaining) - (len(symbols) - 1 - j)
			} else if symbol == "~" {
				count, unify = len(remaining), Shape.broadcast
			}
			if count < 0 || count > len(remaining) {
				return nil, nil, false
			}
			shape := remaining[:count]
			if earlier, isBound := bound[symbol]; isBound {
				if shape, ok = unify(earlier, shape); !ok {
					return nil, nil, false
				}
			}
			bound[symbol], remaining = shape, remaining[count:]
		}
		if len(remaining) > 0 {
			return nil, nil, false
		}
	}
	for _, symbol := range s.result {
		result = append(result, bound[symbol]...)
	}
	for _, symbol := range s.symbols {
		axes = append(axes, bound[symbol])
	}
	return result, axes, true
}
