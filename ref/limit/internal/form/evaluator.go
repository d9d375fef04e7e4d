package form

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// Side is the outcome of a test on a region.
type Side int8

// The outcomes.
const (
	Below   Side = -1 // test < 0
	Unknown Side = 0
	Above   Side = 1 // test ≥ 0
)

var realLine = exact.Bounds{Lo: math.Inf(-1), Hi: math.Inf(1)}

// Evaluator encloses the nodes of a Graph on one region at a time: a cell, a ball or a box.
// Its forms last until the next region. The graph must not grow meanwhile.
type Evaluator struct {
	// Work counts what was enclosed on the current region, in units of roughly a nanosecond.
	Work int

	graph       *Graph
	testIndices map[Node]int // as in Table
	values      []value      // by node
	arena       []float64

	version, dimension int
	// The coordinates lie in the box if that is set, and otherwise form a distribution.
	// If centre is set, they are within the radius of it in total variation.
	box    []exact.Bounds
	centre []float64
	radius float64
	sides  []Side // by test, if set
}

// value encloses a node on the region that has the version.
type value struct {
	Form
	bounds  exact.Bounds
	version int
}

// NewEvaluator returns an evaluator with no region.
func (g *Graph) NewEvaluator() *Evaluator {
	return &Evaluator{graph: g, values: make([]value, len(g.definitions))}
}

func (e *Evaluator) reset(dimension int) {
	*e = Evaluator{graph: e.graph, testIndices: e.testIndices, values: e.values, arena: e.arena[:0], version: e.version + 1, dimension: dimension}
}

// EnterCell moves to the mixtures of some distributions, with their weights as the coordinates. Each of
// the vertices is within the L1 distance blur of the true one. The sides, by test, may be nil.
func (e *Evaluator) EnterCell(vertices [][]float64, blur float64, sides []Side) {
	e.reset(len(vertices))
	e.sides = sides
	for x := range vertices[0] {
		f := e.NewForm()
		for j, vertex := range vertices {
			f.Slopes[j] = vertex[x]
		}
		f.Radius, f.size = blur, Magnitude(f.Slopes)
		e.values[x] = value{f, e.Range(&f), e.version}
	}
}

// EnterBall moves to the distributions within the radius of the centre in total variation, with their masses
// as the coordinates. The centre must sum to 1 exactly.
func (e *Evaluator) EnterBall(centre []float64, radius float64) {
	e.reset(len(centre))
	e.centre, e.radius = centre, radius
	for x, mass := range centre {
		r := Point(mass).Add(exact.Bounds{Lo: -radius, Hi: radius})
		e.bindCoordinate(Node(x), x, exact.Bounds{Lo: max(r.Lo, 0), Hi: min(r.Hi, 1)})
	}
}

// EnterBox moves to a box, with the inputs as independent coordinates. A formula must read variables only through them.
func (e *Evaluator) EnterBox(inputs []Node, box []exact.Bounds) {
	e.reset(len(inputs))
	e.box = box[:len(inputs)]
	for j, input := range inputs {
		e.bindCoordinate(input, j, box[j])
	}
}

func (e *Evaluator) bindCoordinate(node Node, index int, r exact.Bounds) {
	f := e.NewForm()
	f.Slopes[index], f.size = 1, max(-r.Lo, r.Hi)
	if !(f.size < Huge) {
		f.Radius = math.Inf(1)
	}
	e.values[node] = value{f, r, e.version}
}

// NewForm returns a form that encloses 0.
func (e *Evaluator) NewForm() Form {
	used := len(e.arena)
	if used+e.dimension > cap(e.arena) {
		used, e.arena = 0, make([]float64, 0, 2*cap(e.arena)+32*e.dimension)
	}
	e.arena = e.arena[:used+e.dimension]
	clear(e.arena[used:])
	return Form{Slopes: e.arena[used:]}
}

// Range encloses the values of f on the region.
func (e *Evaluator) Range(f *Form) exact.Bounds {
	var lo, hi float64
	slack := f.BoundRounding()
	if e.box != nil || e.dimension == 0 {
		for j, r := range e.box {
			first, second := float64(f.Slopes[j]*r.Lo), float64(f.Slopes[j]*r.Hi)
			lo, hi = lo+min(first, second), hi+max(first, second)
		}
	} else {
		lo, hi = slices.Min(f.Slopes), slices.Max(f.Slopes)
	}
	if e.centre != nil {
		middle, reach := floats.Dot(e.centre, f.Slopes), float64(e.radius*(hi-lo)*Up)
		lo, hi = max(lo, middle-reach), min(hi, middle+reach)
	}
	return exact.Bounds{Lo: f.Constant + lo - slack, Hi: f.Constant + hi + slack}
}

// Form encloses a node. The result must not be changed.
func (e *Evaluator) Form(node Node) *Form { return &e.evaluate(node).Form }

// Bounds encloses the values of a node on the region.
func (e *Evaluator) Bounds(node Node) exact.Bounds { return e.evaluate(node).bounds }

// evaluate encloses a node by its form, and by interval arithmetic too, which keeps signs and exact zeros.
func (e *Evaluator) evaluate(node Node) *value {
	v := &e.values[node]
	if v.version == e.version {
		return v
	}
	v.Form, v.version = e.NewForm(), e.version
	v.bounds = e.enclose(&v.Form, &e.graph.definitions[node])
	if r := e.Range(&v.Form); r.Lo <= r.Hi {
		v.bounds = exact.Bounds{Lo: max(v.bounds.Lo, r.Lo), Hi: min(v.bounds.Hi, r.Hi)}
	}
	return v
}

// enclose adds a node to f, and returns its bounds by interval arithmetic.
func (e *Evaluator) enclose(f *Form, d *definition) exact.Bounds {
	const operandWork, functionWork = 30, 400
	e.Work += operandWork * (1 + len(d.operands))
	if d.op == indexed.OpAdd {
		return e.encloseSum(f, d)
	}
	a := e.evaluate(d.operands[0])
	switch d.op {
	case indexed.OpMul:
		if b := e.evaluate(d.operands[1]); b != a {
			f.AddProduct(&a.Form, &b.Form, a.bounds, b.bounds)
			return arithmetic.Mul(a.bounds, b.bounds)
		}
		f.AddSquare(1, &a.Form, a.bounds)
		return function{op: indexed.OpPow, exponent: Point(2)}.enclose(a.bounds)
	case indexed.OpIf:
		if branch, isDecided := e.decideBranch(d); isDecided {
			*f = *e.Form(branch)
			return e.Bounds(branch)
		}
		return f.addRange(e.Bounds(d.operands[1]).Hull(e.Bounds(d.operands[2])))
	case indexed.OpFraction:
		if !(a.Radius < 0.5) {
			return f.addRange(exact.Bounds{Hi: 1})
		}
		*f = a.Form
		return exact.Bounds{Hi: 1}
	default: // a function of one operand
		e.Work += functionWork
		return function{d.op, d.constant}.addTo(f, &a.Form, a.bounds)
	}
}

// addRange adds a function of which only the range is known, and returns that range.
func (f *Form) addRange(r exact.Bounds) exact.Bounds {
	f.AddConstant(ToMiddle(r))
	return r
}

func (e *Evaluator) encloseSum(f *Form, d *definition) exact.Bounds {
	sum := f.addRange(d.constant)
	for i, operand := range d.operands {
		term := e.evaluate(operand)
		f.AddScaled(d.factors[i], &term.Form)
		if d.isAffine && e.box == nil { // on distributions, the range of its form is narrower
			sum = realLine
		} else {
			sum = arithmetic.Add(sum, arithmetic.Mul(d.coefficients[i], term.bounds))
		}
	}
	return sum
}

// decideBranch returns the branch that an If takes throughout the region, if that is known.
func (e *Evaluator) decideBranch(d *definition) (branch Node, isDecided bool) {
	side := Unknown
	if test, isTest := e.testIndices[d.operands[0]]; isTest && test < 0 {
		side = Above
	} else if isTest && e.sides != nil {
		side = e.sides[test]
	}
	r := e.Bounds(d.operands[0])
	if side == Above || side == Unknown && r.Lo >= 0 {
		return d.operands[1], true
	}
	return d.operands[2], side == Below || r.Hi < 0
}

// IsConstant reports whether a node is written as a constant on the region.
func (e *Evaluator) IsConstant(node Node) bool {
	d := &e.graph.definitions[node]
	if d.op == indexed.OpIf {
		branch, isDecided := e.decideBranch(d)
		return isDecided && e.IsConstant(branch)
	}
	return d.op != indexed.OpMu && !slices.ContainsFunc(d.operands, func(operand Node) bool { return !e.IsConstant(operand) })
}
