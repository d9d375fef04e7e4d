package indexed

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Arithmetic is a number type in which formulas are evaluated. The zero T is 0. If
// T is an enclosure, each result must enclose the results on all enclosed operands.
type Arithmetic[T any] interface {
	FromRational(value exact.Q) T
	Add(a, b T) T
	Mul(a, b T) T
	// Apply does an operation from OpAdd on, with the exponent of OpPow. It reports
	// false unless the result is proven to be finite.
	Apply(op Op, a, b T, exponent int) (T, bool)
	// Hull encloses a number that is a or b.
	Hull(a, b T) T
	// Signs returns the minimum and the maximum sign that a may have.
	Signs(a T) (minimum, maximum int)
	// Integers returns the range of the integers that a may equal.
	Integers(a T) (first, last int)
	// MayBeDistribution reports false if the row is proven to be no distribution.
	MayBeDistribution(row []T) bool
	// Approximate returns a nearby float, for messages.
	Approximate(a T) float64
}

// Point is where formulas are evaluated.
type Point[T any] struct {
	Time int
	Mu   []T
	// Joint is by state and action. It may be nil unless the model depends OnActions.
	Joint []T
	// Used reports whether the caller's result depends on the state x and the action u.
	// Only there is an undefined cost or an invalid row an error. Nil means everywhere.
	Used func(x, u int) bool
}

// Rows holds a sparse row for each state and action, in compressed form.
type Rows[T any] struct {
	Offsets       []int32 // row i has the entries Offsets[i] … Offsets[i+1] − 1
	Next          []int32 // a state may occur more than once in a row
	Probabilities []T
}

// Row returns the next states and their probabilities for the index x·actions + u.
func (r *Rows[T]) Row(pair int) (next []int32, probabilities []T) {
	first, end := r.Offsets[pair], r.Offsets[pair+1]
	return r.Next[first:end], r.Probabilities[first:end]
}

// Clone returns a copy that outlives the next call of Evaluator.Rows.
func (r *Rows[T]) Clone() *Rows[T] {
	return &Rows[T]{slices.Clone(r.Offsets), slices.Clone(r.Next), slices.Clone(r.Probabilities)}
}

// Evaluator computes a model's costs and rows. What depends on no variable is
// computed once. Results are valid until the next call of the same method, and
// must not be changed. An Evaluator is not safe for concurrent use.
type Evaluator[T any] struct {
	model      *Model
	arithmetic Arithmetic[T]

	values    []T    // by node
	undefined []bool // by node
	nu        []T    // nil unless the model depends OnActions
	// The tapes list the nodes that each method must compute again.
	costTape, kernelTape, terminalTape []Node

	costs, terminal []T
	rows            Rows[T]
	rowsAreFinal    bool // the kernel is constant, and every row is valid
}

// NewEvaluator returns an evaluator of the model in the arithmetic.
func NewEvaluator[T any](m *Model, arithmetic Arithmetic[T]) *Evaluator[T] {
	g := m.Graph
	e := &Evaluator[T]{model: m, arithmetic: arithmetic, values: make([]T, g.Size()), undefined: make([]bool, g.Size()),
		costs: make([]T, len(m.Cost)), terminal: make([]T, len(m.States))}
	if m.Dependence()&OnActions != 0 {
		e.nu = make([]T, len(m.Actions))
	}
	record := func(roots []Node) (tape []Node) {
		for _, node := range g.schedule(roots) {
			if g.dependences[node] == 0 {
				e.compute(node, nil)
			} else {
				tape = append(tape, node)
			}
		}
		return tape
	}
	e.costTape, e.kernelTape, e.terminalTape = record(m.Cost), record(m.listKernelNodes()), record(m.Terminal)
	return e
}

func (e *Evaluator[T]) run(tape []Node, at *Point[T]) {
	if e.nu != nil && at.Joint != nil {
		clear(e.nu)
		for masses := range slices.Chunk(at.Joint, len(e.nu)) {
			for u, mass := range masses {
				e.nu[u] = e.arithmetic.Add(e.nu[u], mass)
			}
		}
	}
	for _, node := range tape {
		e.compute(node, at)
	}
}

func (e *Evaluator[T]) compute(node Node, at *Point[T]) {
	g := e.model.Graph
	in := &g.instructions[node]
	var value T
	defined := !e.undefined[in.a]
	switch in.op {
	case OpConstant:
		value = e.arithmetic.FromRational(g.constants[in.index])
	case OpUndefined:
		defined = false
	case OpTime:
		value = e.arithmetic.FromRational(exact.Int(at.Time))
	case OpMu:
		value = at.Mu[in.index]
	case OpNu:
		value = e.nu[in.index]
	case OpJoint:
		value = at.Joint[in.index]
	case OpIf:
		if defined {
			minimum, maximum := e.arithmetic.Signs(e.values[in.a])
			branches := [...]Node{in.c, in.b}
			value, defined = e.enclose(branches[min(minimum+1, 1) : min(maximum+1, 1)+1])
		}
	case OpSelect:
		options := g.options[in.index]
		first, last := e.arithmetic.Integers(e.values[in.a])
		defined = defined && 0 <= first && first <= last && last < len(options)
		if defined {
			value, defined = e.enclose(options[first : last+1])
		}
	default: // every other operation is the arithmetic's
		defined = defined && !e.undefined[in.b]
		if defined {
			value, defined = e.arithmetic.Apply(in.op, e.values[in.a], e.values[in.b], int(in.index))
		}
	}
	e.values[node], e.undefined[node] = value, !defined
}

// enclose returns the hull of the nodes, and whether all are defined.
func (e *Evaluator[T]) enclose(nodes []Node) (hull T, defined bool) {
	hull, defined = e.values[nodes[0]], !e.undefined[nodes[0]]
	for _, node := range nodes[1:] {
		hull, defined = e.arithmetic.Hull(hull, e.values[node]), defined && !e.undefined[node]
	}
	return hull, defined
}

// Value returns a node's value in the last call that computed it.
func (e *Evaluator[T]) Value(node Node) T { return e.values[node] }

// Costs returns the cost of each state and action. One that is undefined and not used is 0.
func (e *Evaluator[T]) Costs(at Point[T]) ([]T, error) {
	e.run(e.costTape, &at)
	return e.gather(e.costs, e.model.Cost, &at, e.model.Actions, "the cost or reward "+noFiniteValue)
}

// Terminal returns the terminal cost of each state. It reads only at.Mu, and calls at.Used with the action 0.
func (e *Evaluator[T]) Terminal(at Point[T]) ([]T, error) {
	at.Time = e.model.Horizon
	e.run(e.terminalTape, &at)
	return e.gather(e.terminal, e.model.Terminal, &at, []string{""}, "the terminal value "+noFiniteValue)
}

const noFiniteValue = "is not proven to be a finite number"

// gather copies the value of the node of each state and action.
func (e *Evaluator[T]) gather(results []T, nodes []Node, at *Point[T], actions []string, cause string) ([]T, error) {
	for pair, node := range nodes {
		if e.undefined[node] {
			if err := e.reportIfUsed(at, pair, actions, cause); err != nil {
				return nil, err
			}
			node = Zero
		}
		results[pair] = e.values[node]
	}
	return results, nil
}

// Rows returns the transition row of each state and action. One that is invalid and not used is empty.
func (e *Evaluator[T]) Rows(at Point[T]) (*Rows[T], error) {
	r := &e.rows
	if e.rowsAreFinal {
		return r, nil
	}
	e.run(e.kernelTape, &at)
	r.Offsets, r.Next, r.Probabilities = append(r.Offsets[:0], 0), r.Next[:0], r.Probabilities[:0]
	allValid := true
	for pair, row := range e.model.Kernel {
		if cause := e.appendRow(row); cause != "" {
			if err := e.reportIfUsed(&at, pair, e.model.Actions, cause); err != nil {
				return nil, err
			}
			allValid, r.Next, r.Probabilities = false, r.Next[:r.Offsets[pair]], r.Probabilities[:r.Offsets[pair]]
		}
		r.Offsets = append(r.Offsets, int32(len(r.Next)))
	}
	e.rowsAreFinal = allValid && len(e.kernelTape) == 0
	return r, nil
}

// appendRow appends one row to e.rows, and returns what is wrong with it, or "".
func (e *Evaluator[T]) appendRow(row []Transition) (cause string) {
	r, stateCount := &e.rows, len(e.model.States)
	start := len(r.Next)
	for _, entry := range row {
		probability := e.values[entry.Probability]
		if e.undefined[entry.Probability] {
			return "a transition probability " + noFiniteValue
		}
		first, last := e.arithmetic.Integers(e.values[entry.Next])
		if e.undefined[entry.Next] || first < 0 || last < first || last >= stateCount {
			if minimum, maximum := e.arithmetic.Signs(probability); minimum == 0 && maximum == 0 {
				continue
			} else if e.undefined[entry.Next] {
				return "the next state " + noFiniteValue
			}
			return fmt.Sprintf("the next state %.6g is not an integer from 0 to %d", e.arithmetic.Approximate(e.values[entry.Next]), stateCount-1)
		}
		if first < last { // each of these states gets the probability or nothing
			probability = e.arithmetic.Hull(probability, e.values[Zero])
		}
		for y := first; y <= last; y++ {
			r.Next, r.Probabilities = append(r.Next, int32(y)), append(r.Probabilities, probability)
		}
	}
	if probabilities := r.Probabilities[start:]; !e.arithmetic.MayBeDistribution(probabilities) {
		return e.describeRow(r.Next[start:], probabilities)
	}
	return ""
}

func (e *Evaluator[T]) describeRow(next []int32, probabilities []T) string {
	var sum T
	for i, probability := range probabilities {
		if _, maximum := e.arithmetic.Signs(probability); maximum < 0 {
			return fmt.Sprintf("the row is no distribution: the probability of %s is %.6g", e.model.States[next[i]], e.arithmetic.Approximate(probability))
		}
		sum = e.arithmetic.Add(sum, probability)
	}
	excess, _ := e.arithmetic.Apply(OpSub, sum, e.arithmetic.FromRational(exact.One), 0)
	return fmt.Sprintf("the row is no distribution: it sums to %.6g, which differs from 1 by %.3g", e.arithmetic.Approximate(sum), e.arithmetic.Approximate(excess))
}

// Error says where a model has no value, or a row that is no distribution.
type Error struct{ error }

// reportIfUsed returns an *Error if the caller uses the state and action of the index pair.
func (e *Evaluator[T]) reportIfUsed(at *Point[T], pair int, actions []string, cause string) error {
	const maxShown = 12
	x, u := pair/len(actions), pair%len(actions)
	if at.Used != nil && !at.Used(x, u) {
		return nil
	}
	var masses []string
	for _, mass := range at.Mu[:min(len(at.Mu), maxShown)] {
		masses = append(masses, fmt.Sprintf("%.6g", e.arithmetic.Approximate(mass)))
	}
	if len(at.Mu) > maxShown {
		masses = append(masses, "...")
	}
	location := "state " + e.model.States[x]
	if actions[u] != "" {
		location += ", action " + actions[u]
	}
	return &Error{fmt.Errorf("%s, at t = %d and mu = (%s): %s", location, at.Time, strings.Join(masses, ", "), cause)}
}
