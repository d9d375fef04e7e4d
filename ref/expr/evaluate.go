package expr

import (
	"fmt"
	"slices"
)

// Evaluator computes the nodes of a scope in one Arithmetic. It keeps the value
// of each node that reads no local variable, and of each call, until a variable
// that it depends on is set. It reuses its buffers, and is not safe for concurrent use.
type Evaluator[T any] struct {
	Arithmetic[T]
	// Work counts the operations so far, and MaxWork limits those of one Evaluate.
	Work, MaxWork int

	scope     *Scope
	selector  Selector[T] // the Arithmetic, if it is one
	records   []record[T]
	zero, one T
	sizes     []int
	values    [][]T // of the variables
	changed   uint64
	states    []state[T] // of the nodes
	memos     []memo[T]  // of the instances

	temporaries stack[T]
	indices     stack[int]
	arguments   [][]T
	locals      [][]T
	outcomes    []outcome[T]
	positions   map[uint64]int
	depth       int // of calls
	nesting     int // of built-in functions, which bounds the stack of a recursion with a long body
	workLimit   int
	current     *Node
}

const hashMultiplier = 0x9e3779b97f4a7c15

// state is what an evaluator knows of a node.
type state[T any] struct {
	length   int
	axes     []int // the length of each of Node.axes
	value    []T
	isCached bool
}

// memo holds the calls of one instance: in entries, each call's arguments and then its result.
type memo[T any] struct {
	offsets map[uint64]int // by the hash of the arguments
	entries []T
}

// stack allocates slices, which are freed by lowering top.
type stack[T any] struct {
	entries []T
	top     int
}

func (s *stack[T]) allocate(length int) []T {
	s.top += length
	if s.top > MaxEntries {
		panic(errEntries)
	}
	if s.top > len(s.entries) {
		s.entries = make([]T, min(2*s.top, MaxEntries)) // earlier slices keep the earlier array
	}
	return s.entries[s.top-length : s.top]
}

// NewEvaluator returns an evaluator for the given size of each set. The sizes may be nil if all are fixed.
func NewEvaluator[T any](scope *Scope, arithmetic Arithmetic[T], sizes []int) *Evaluator[T] {
	selector, _ := arithmetic.(Selector[T])
	return &Evaluator[T]{Arithmetic: arithmetic, selector: selector, MaxWork: MaxWork, scope: scope, records: newRecords[T](), sizes: slices.Clone(sizes),
		zero: arithmetic.FromInt(0), one: arithmetic.FromInt(1), positions: map[uint64]int{}}
}

// Resize changes the sizes of the sets. Each variable must then be set again.
func (e *Evaluator[T]) Resize(sizes []int) {
	e.sizes = append(e.sizes[:0], sizes...)
	for i := range e.states {
		e.resetState(i)
	}
	for i := range e.memos {
		e.memos[i].reset()
	}
}

func (e *Evaluator[T]) resetState(id int) {
	n, s := e.scope.Nodes[id], &e.states[id]
	s.length, s.axes, s.isCached = n.Shape.Length(e.sizes), s.axes[:0], false
	for _, shape := range n.axes {
		s.axes = append(s.axes, shape.Length(e.sizes))
	}
}

func (m *memo[T]) reset() {
	clear(m.offsets)
	m.entries = m.entries[:0]
}

// Set gives a variable its entries, which must not change until it is set again.
func (e *Evaluator[T]) Set(v *Variable, entries []T) {
	for len(e.values) <= v.Index {
		e.values = append(e.values, nil)
	}
	e.values[v.Index] = entries
	e.changed |= v.mask()
}

// Evaluate returns the entries of a node, which are valid until the next Set. An error is a *Failure.
func (e *Evaluator[T]) Evaluate(n *Node) (entries []T, err error) {
	defer func() {
		if caught := recover(); caught != nil {
			failure, ok := caught.(*Failure)
			if !ok {
				panic(caught)
			}
			err = failure
		}
	}()
	e.refresh()
	e.temporaries.top, e.indices.top, e.depth, e.nesting, e.workLimit, e.current = 0, 0, 0, 0, e.Work+e.MaxWork, n
	e.arguments, e.locals, e.outcomes = e.arguments[:0], e.locals[:0], e.outcomes[:0]
	return e.evaluate(n), nil
}

// Explain adds to a failure of the last Evaluate the part of the formula in which it arose.
func (e *Evaluator[T]) Explain(err error) string {
	return fmt.Sprintf("%v, in %.80s", err, e.current.Text)
}

// refresh forgets what the changed variables outdate, and takes in newly compiled nodes.
func (e *Evaluator[T]) refresh() {
	if e.changed != 0 {
		for i := range e.states {
			e.states[i].isCached = e.states[i].isCached && e.scope.Nodes[i].reads&e.changed == 0
		}
		for i := range e.memos {
			if e.scope.instances[i].body.reads&e.changed != 0 {
				e.memos[i].reset()
			}
		}
		e.changed = 0
	}
	for len(e.states) < len(e.scope.Nodes) {
		e.states = append(e.states, state[T]{})
		e.resetState(len(e.states) - 1)
	}
	for len(e.memos) < len(e.scope.instances) {
		e.memos = append(e.memos, memo[T]{offsets: map[uint64]int{}})
	}
}

func (e *Evaluator[T]) charge(operations int) {
	e.Work += operations
	if e.Work > e.workLimit {
		panic(ErrWork)
	}
}

func (e *Evaluator[T]) allocate(length int) []T {
	e.charge(length)
	return e.temporaries.allocate(length)
}

// evaluate returns entries that must not be changed. They may be temporaries, which the caller frees.
func (e *Evaluator[T]) evaluate(n *Node) []T {
	s := &e.states[n.id]
	switch {
	case s.isCached:
	case n.locals > 0 || n.Op == OpVariable:
		return e.compute(n, s)
	default:
		top := e.temporaries.top
		s.value, s.isCached = append(s.value[:0], e.compute(n, s)...), true
		e.temporaries.top = top
	}
	return s.value
}

func (e *Evaluator[T]) compute(n *Node, s *state[T]) []T {
	switch n.Op {
	case OpConstant:
		return fill(e.allocate(1), e.FromRational(n.Value))
	case OpVariable:
		return e.values[n.Variable.Index]
	case OpLocal:
		return e.locals[len(e.locals)-1-n.distance]
	case OpElements:
		elements := e.allocate(s.length)
		for i := range elements {
			elements[i] = e.FromInt(i)
		}
		return elements
	case OpIndex:
		return e.computeIndex(n, s.length)
	case OpList:
		items := e.allocate(s.length)
		for i, item := range n.Args {
			copy(getRow(items, i, s.length/len(n.Args)), e.evaluate(item))
		}
		return items
	case OpIf:
		return e.computeIf(n, s.length)
	case OpBuiltin:
		return e.computeBuiltin(n, s)
	case OpCall:
		return e.computeCall(n, s.length)
	case OpArray:
		rows, rowLength := e.allocate(s.length), e.states[n.Args[0].id].length
		for i := range s.length / rowLength {
			top := e.temporaries.top
			copy(getRow(rows, i, rowLength), e.evaluateBody(n, fill(e.allocate(1), e.FromInt(i))))
			e.temporaries.top = top
		}
		return rows
	case OpReduce:
		return e.computeReduction(n, s.length)
	case OpExpectation:
		return e.computeExpectation(n, s)
	}
	panic(fmt.Sprint("expr: unknown operation ", n.Op))
}

// evaluateBody evaluates the body of a loop at one value of its variable.
func (e *Evaluator[T]) evaluateBody(loop *Node, variable []T) []T {
	e.locals = append(e.locals, variable)
	result := e.evaluate(loop.Args[0])
	e.locals = e.locals[:len(e.locals)-1]
	return result
}

// pushArguments evaluates the arguments of n. The caller lowers e.arguments again.
func (e *Evaluator[T]) pushArguments(n *Node) [][]T {
	for _, arg := range n.Args {
		value := e.evaluate(arg)
		e.arguments = append(e.arguments, value)
	}
	e.current = n
	return e.arguments[len(e.arguments)-len(n.Args):]
}

func (e *Evaluator[T]) computeIndex(n *Node, length int) []T {
	array, index := e.evaluate(n.Args[0]), e.evaluate(n.Args[1])[0]
	e.current = n
	i, isKnown := e.ToInt(index)
	if !isKnown && e.selector != nil {
		result, options := e.allocate(length), e.allocate(len(array))
		transpose(options, array, len(array)/length)
		for j := range result {
			result[j] = e.selector.Choose(index, getRow(options, j, len(array)/length))
		}
		return result
	} else if !isKnown {
		i = e.requireInt(index, errIndex)
	}
	if i >= 0 && i*length < len(array) {
		return getRow(array, i, length)
	} else if e.selector != nil { // the index may be in a branch that is never taken
		return fill(e.allocate(length), e.selector.Choose(index, nil))
	}
	panic(errIndex)
}

func (e *Evaluator[T]) computeIf(n *Node, length int) []T {
	a, b := e.evaluate(n.Args[0])[0], e.evaluate(n.Args[1])[0]
	e.current = n
	if e.selector != nil && n.Relation.isOpen(e.Compare(a, b)) {
		result, then, otherwise := e.allocate(length), e.evaluate(n.Args[2]), e.evaluate(n.Args[3])
		e.current = n
		for i := range result {
			result[i] = e.selector.Select(a, n.Relation, b, GetEntry(then, i), GetEntry(otherwise, i))
		}
		return result
	}
	branch := n.Args[3]
	if e.holds(a, n.Relation, b) {
		branch = n.Args[2]
	}
	result := e.evaluate(branch)
	if len(result) < length {
		return fill(e.allocate(length), result[0])
	}
	return result
}

func (e *Evaluator[T]) computeBuiltin(n *Node, s *state[T]) []T {
	result := e.allocate(s.length)
	e.nesting++
	top, indexTop, args := e.temporaries.top, e.indices.top, e.pushArguments(n)
	e.nesting--
	e.charge(len(args[0]))
	switch r := &e.records[n.record]; {
	case r.combine == nil:
		r.apply(e, result, args, s.axes)
	case len(args) == 1:
		result[0] = reduce(args[0], func(a, b T) T { return r.combine(e, a, b) })
	default:
		for i := range result {
			result[i] = GetEntry(args[0], i)
			for _, arg := range args[1:] {
				result[i] = r.combine(e, result[i], GetEntry(arg, i))
			}
		}
	}
	e.temporaries.top, e.indices.top, e.arguments = top, indexTop, e.arguments[:len(e.arguments)-len(args)]
	return result
}

func (e *Evaluator[T]) computeReduction(n *Node, length int) []T {
	first, last := e.requireInt(e.evaluate(n.Args[1])[0], errInteger), e.requireInt(e.evaluate(n.Args[2])[0], errInteger)
	r, result := &e.records[n.record], e.allocate(length)
	if last < first {
		e.current = n
		if r.identity == nil {
			panic(errEmpty)
		}
		return fill(result, e.FromInt(*r.identity))
	}
	for k := first; k <= last; k++ {
		top := e.temporaries.top
		for i, term := range e.evaluateBody(n, fill(e.allocate(1), e.FromInt(k))) {
			if k > first {
				term = r.combine(e, result[i], term)
			}
			result[i] = term
		}
		e.charge(length)
		e.temporaries.top = top
	}
	return result
}

func (e *Evaluator[T]) computeCall(n *Node, length int) []T {
	top, args, m := e.temporaries.top, e.pushArguments(n), &e.memos[n.instance.index]
	base, hash, keyLength := len(e.locals), uint64(0), 0
	e.locals, e.arguments = append(e.locals, args...), e.arguments[:len(e.arguments)-len(args)]
	for _, arg := range args {
		keyLength += len(arg)
	}
	key := e.allocate(keyLength + 1)[:0]
	for _, arg := range args {
		key = append(key, arg...)
	}
	for _, entry := range key {
		hash = (hash>>32 ^ hash ^ e.Hash(entry)) * hashMultiplier
	}
	offset, isKnown := m.offsets[hash]
	if !isKnown || !slices.EqualFunc(key, m.entries[offset:offset+keyLength], e.Same) {
		if e.depth == MaxDepth || e.nesting > 2*MaxTerms {
			panic(errDepth)
		}
		e.depth++
		result := e.evaluate(n.instance.body)
		e.depth--
		offset = len(m.entries)
		if offset > MaxEntries {
			panic(errEntries)
		}
		m.entries, m.offsets[hash] = append(append(m.entries, key...), result...), offset
	}
	e.temporaries.top, e.locals = top, e.locals[:base]
	return m.entries[offset+keyLength:][:length]
}
