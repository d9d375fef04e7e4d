// Package indexed is the general model: its costs and sparse transition rows are
// formulas in the time t and the population's distribution of states (mu), of
// actions (nu) and of both (joint).
//
// A Model is no ref.Model, so it cannot reach a solver whose proof assumes
// dependence on mu alone. Tabulate converts it where that is valid, and FromTable
// converts the other way. An Evaluator computes the formulas in any Arithmetic.
package indexed

import (
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// Model is a finite mean-field model. The fields that ref.Model has too mean the
// same. A state x and an action u have the index x·len(Actions) + u.
type Model struct {
	About           string
	States, Actions []string
	Discount        exact.Q
	Start           ref.Law
	Horizon         int // 0 is an infinite horizon
	Reward          bool

	Graph    *Graph
	Cost     []Node         // by state and action
	Kernel   [][]Transition // by state and action
	Terminal []Node         // by state; nil is 0

	table *ref.Model // the source of FromTable
}

// Transition is one entry of a sparse row. Next is the index of the next state,
// and is usually constant. The probabilities of equal next states add up.
type Transition struct{ Next, Probability Node }

// Dependence returns the variables that any formula of the model reads.
func (m *Model) Dependence() Dependence {
	return m.KernelDependence() | m.Graph.Dependence(m.Cost...) | m.Graph.Dependence(m.Terminal...)
}

// KernelDependence returns the variables that the transition rows read.
func (m *Model) KernelDependence() (variables Dependence) {
	for _, row := range m.Kernel {
		for _, entry := range row {
			variables |= m.Graph.Dependence(entry.Next, entry.Probability)
		}
	}
	return variables
}

// ReadsJoint reports whether a formula may read joint. If none does, a model that
// depends OnActions reads only nu.
func (m *Model) ReadsJoint() bool {
	return slices.ContainsFunc(m.Graph.instructions, func(in instruction) bool { return in.op == OpJoint })
}

// MayJump reports whether a cost or a row has an if, a floor or an index that depends on the population.
func (m *Model) MayJump() bool {
	roots := slices.Concat(m.Cost, m.Terminal, m.listKernelNodes())
	return slices.ContainsFunc(m.Graph.schedule(roots), func(node Node) bool {
		in := m.Graph.instructions[node]
		return (in.op == OpIf || in.op == OpFloor || in.op == OpSelect) && m.Graph.Dependence(in.a)&^OnTime != 0
	})
}

func (m *Model) listKernelNodes() []Node {
	nodes := make([]Node, 0, 2*m.TransitionCount())
	for _, row := range m.Kernel {
		for _, entry := range row {
			nodes = append(nodes, entry.Next, entry.Probability)
		}
	}
	return nodes
}

// TransitionCount returns the number of entries in all rows.
func (m *Model) TransitionCount() (count int) {
	for _, row := range m.Kernel {
		count += len(row)
	}
	return count
}

// String names the variables, as in "the time t and the distribution of states".
func (d Dependence) String() string {
	var names []string
	for i, name := range []string{"the time t", "the distribution of states", "the distribution of actions"} {
		if d&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}
