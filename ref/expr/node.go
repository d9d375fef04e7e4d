package expr

import "github.com/mfcheck/mfcheck/ref/exact"

// Op is the operation of a Node.
type Op uint8

// The operations. A loop binds one local variable in its body, Args[0].
const (
	OpConstant    Op = iota // Value
	OpVariable              // Variable
	OpLocal                 // a loop's variable or a function's parameter
	OpElements              // the array 0, …, size − 1 of the set Shape[0]
	OpIndex                 // Args[0][Args[1]]
	OpList                  // [Args...]
	OpIf                    // Args[2] if Args[0] is in Relation to Args[1], else Args[3]
	OpBuiltin               // Function(Args...)
	OpCall                  // a user's function of Args
	OpArray                 // a loop over the set Shape[0] that stacks its results
	OpReduce                // a loop from Args[1] to Args[2] that combines its results by Function
	OpExpectation           // a loop over the outcomes of multinomial(Args[1], Args[2])
)

// Node is a formula whose names are resolved and whose shapes are checked. The
// uses of a definition share its node. Nodes do not change once they are returned.
type Node struct {
	Op       Op
	Shape    Shape
	Args     []*Node
	Text     string // as it was written
	Value    exact.Q
	Variable *Variable
	Relation Relation
	Function string

	id       int       // its position in Scope.Nodes
	distance int       // of an OpLocal from the innermost local variable
	record   int       // the position of Function in the built-in records
	axes     []Shape   // of each symbol in that record's signature
	instance *instance // of an OpCall
	element  *Set      // the set of which it is known to be an element, if any
	reads    uint64    // the union of the masks of the variables that it depends on
	locals   int       // the number of enclosing local variables that it can read
}

// instance is a user's function, checked for one list of argument shapes.
type instance struct {
	index int
	body  *Node // nil while it is being checked
}

// Reads reports whether the node may depend on the variable. It is exact in a
// scope of at most 64 variables, and never wrongly false.
func (n *Node) Reads(v *Variable) bool { return n.reads&v.mask() != 0 }

// propagate updates reads and locals from the nodes below, and reports whether either grew.
func (n *Node) propagate() bool {
	reads, locals := n.reads, n.locals
	for i, arg := range n.Args {
		bound := 0
		if i == 0 && (n.Op == OpArray || n.Op == OpReduce || n.Op == OpExpectation) {
			bound = 1
		}
		n.reads, n.locals = n.reads|arg.reads, max(n.locals, arg.locals-bound)
	}
	if n.Op == OpCall {
		n.reads |= n.instance.body.reads
	}
	return n.reads != reads || n.locals != locals
}

// Relation is a set of the three orders of two numbers: a ≤ b is Less|Equal.
type Relation uint8

// The orders.
const (
	Less Relation = 1 << iota
	Equal
	Greater
)

// isOpen reports whether some of the possible orders are in the relation, and others are not.
func (r Relation) isOpen(possible Relation) bool { return possible&r != 0 && possible&^r != 0 }

// Comparison says that each entry of Left is in the Relation to that of Right.
// Either may be a scalar. A written a > b is stored as b < a.
type Comparison struct {
	Left, Right *Node
	Relation    Relation
	Shape       Shape
	// Text is the comparison as it was written, and LeftText and RightText are its sides.
	Text, LeftText, RightText string
}
