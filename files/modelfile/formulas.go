package modelfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/ref/expr"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

const (
	// maxEvaluations limits states²·actions for transition[x, u, y], and states·actions·outcomes for next[x, u].
	maxEvaluations = 50_000_000
	maxNoises      = 32
)

// declareIndices adds the variables that the keys of formulas name, and those of the noise.
func (r *reader) declareIndices(userNames []string) {
	declare := func(name string, set *expr.Set, key yamlfile.Value) {
		switch earlier := r.FindVariable(name); {
		case !expr.IsName(name):
			key.Failf("%q cannot be the name of an index", name)
		case slices.Contains(userNames, name) || earlier != nil && (set == nil || earlier.Kind.Set != set):
			key.Failf("%s already has another meaning; give the index another name", name)
		case earlier == nil:
			r.AddVariable(name, expr.Kind{Family: expr.Element, Set: set})
		}
	}
	for _, key := range keyNames {
		f := r.keys[key]
		for i, name := range f.indices {
			if slices.Contains(f.indices[:i], name) {
				f.key.Failf("the index %s is named twice", name)
			}
			declare(name, [...]*expr.Set{r.states, r.actions, r.states}[i], f.key)
		}
	}
	for i, noise := range r.keys["noise"].Mapping() {
		if i == maxNoises {
			noise.Key.Failf("the model has more than the limit of %d noises", maxNoises)
		}
		declare(noise.Name, nil, noise.Key)
	}
}

// loop evaluates the formula of a key at every value of its indices. For next[x, u]
// the noises follow as further indices. Each may depend on those before it.
type loop struct {
	*reader
	source  field
	formula *expr.Node
	indices []*expr.Variable
	noises  []noise // of the last indices
	values  []node  // of the indices that are set
}

// noise is the distribution of one index.
type noise struct {
	source  yamlfile.Value
	formula *expr.Node
}

func (r *reader) newLoop(f field) *loop {
	l, count := &loop{reader: r, source: f}, 1
	for _, name := range f.indices {
		l.indices, count = append(l.indices, r.FindVariable(name)), count*r.FindVariable(name).Kind.Set.Min
	}
	if count > maxEvaluations {
		f.Failf("states²·actions is %d, above the limit of %d for transition[x, u, y]; write next[x, u]", count, maxEvaluations)
	}
	if f.name == "next" {
		for _, entry := range r.keys["noise"].Mapping() {
			formula := r.compileVector(entry.Value, l.indices...)
			l.indices, l.noises = append(l.indices, r.FindVariable(entry.Name)), append(l.noises, noise{entry.Value, formula})
			count *= formula.Shape.Length(nil)
			if count > maxEvaluations {
				entry.Value.Failf("states·actions·outcomes of the noise is above the limit of %d", maxEvaluations)
			}
		}
	}
	l.formula = f.Must(r.compileScalar(f.Formula(), l.indices...))
	return l
}

// check fails, with the values of the indices, unless err is nil.
func (l *loop) check(source yamlfile.Value, err error) {
	if err != nil {
		var indices []string
		for i, value := range l.values {
			indices = append(indices, l.indices[i].Name+" = "+l.describe(value))
		}
		source.Failf("at %s: %v", strings.Join(indices, ", "), err)
	}
}

// iterate calls body at every value of the unset indices before end, in row-major order,
// with the probability of the noises' outcomes. It skips those of probability 0.
func (l *loop) iterate(end int, probability node, body func(probability node)) {
	i := len(l.values)
	if i == end {
		body(probability)
		return
	}
	visit := func(value int, probability node) {
		l.values = append(l.values, l.FromInt(value))
		l.evaluator.Set(l.indices[i], l.values[i:])
		l.iterate(end, probability, body)
		l.values = l.values[:i]
	}
	if set := l.indices[i].Kind.Set; set != nil {
		for value := range set.Min {
			visit(value, probability)
		}
		return
	}
	noise := l.noises[i-len(l.source.indices)]
	weights, err := l.evaluate(noise.formula)
	l.check(noise.source, err)
	if err := l.checkConstantLaw(weights); err != nil {
		l.check(noise.source, fmt.Errorf("the noise is no probability distribution: %w", err))
	}
	for value, weight := range slices.Clone(weights) {
		if weight != indexed.Zero {
			visit(value, l.graph.Binary(indexed.OpMul, probability, weight))
		}
	}
}

func (l *loop) evaluateEntry() node {
	entries, err := l.evaluate(l.formula)
	l.check(l.source.Value, err)
	return entries[0]
}

// appendEntries appends the formula at every value of the unset indices.
func (l *loop) appendEntries(entries []node) []node {
	l.iterate(len(l.indices), indexed.One, func(node) { entries = append(entries, l.evaluateEntry()) })
	return entries
}

// listRows returns the row of transition[x, u, y] or next[x, u] for each state and action.
func (l *loop) listRows() (rows [][]indexed.Transition) {
	const rowIndexCount = 2 // x and u
	var probabilities []node
	var outcomes []indexed.Transition
	l.iterate(rowIndexCount, indexed.One, func(node) {
		if l.source.name == "transition" {
			probabilities = l.appendEntries(probabilities[:0])
			rows = append(rows, l.graph.SparseRow(probabilities))
			return
		}
		l.iterate(len(l.indices), indexed.One, func(probability node) {
			outcomes = append(outcomes, indexed.Transition{Next: l.evaluateNextState(), Probability: probability})
		})
		rows, outcomes = append(rows, l.graph.Row(outcomes)), outcomes[:0]
	})
	return rows
}

func (l *loop) evaluateNextState() node {
	next := l.evaluateEntry()
	_, isConstant := l.graph.Value(next)
	if y, isInteger := l.graph.Integer(next); isConstant && (!isInteger || y < 0 || y >= l.states.Min) {
		l.check(l.source.Value, fmt.Errorf("the next state is %s, and must be an integer from 0 to %d", l.describe(next), l.states.Min-1))
	}
	return next
}
