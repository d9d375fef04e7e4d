package descent

import (
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/internal/solver/floatmodel"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// instruction is a node that depends on the population, as Graph.Inspect defines it.
type instruction struct {
	node     indexed.Node
	op       indexed.Op
	index    int
	operands []indexed.Node
}

// differentiator computes marginal costs by the adjoint equation, backward in time.
type differentiator struct {
	*Stepper
	model    *indexed.Model
	tape     []instruction
	adjoints []float64 // by node; 0 on the tape between steps
	// At the current time, by state: the derivative of the cost to go by μ(x), and
	// what one agent there would gain against those marginal costs by a best response.
	prices, gains []float64
}

func newDifferentiator(m *indexed.Model) *differentiator {
	d := &differentiator{Stepper: NewStepper(m), model: m, adjoints: make([]float64, m.Graph.Size())}
	d.prices, d.gains = make([]float64, len(m.States)), make([]float64, len(m.States))
	for node := range indexed.Node(m.Graph.Size()) {
		if m.Graph.Dependence(node)&^indexed.OnTime != 0 {
			op, index, operands := m.Graph.Inspect(node)
			d.tape = append(d.tape, instruction{node, op, index, operands})
		}
	}
	return d
}

// propagate is reverse differentiation at the last point of the stepper. It adds the derivatives by μ to the prices, and those by the joint distribution to byJoint.
func (d *differentiator) propagate(byJoint []float64) {
	valueOf := d.evaluator.Value
	add := func(node indexed.Node, term float64) {
		if math.Abs(term) <= math.MaxFloat64 { // the slope of √0 is taken as 0
			d.adjoints[node] += term
		}
	}
	for _, in := range slices.Backward(d.tape) {
		adjoint := d.adjoints[in.node]
		d.adjoints[in.node] = 0
		switch {
		case adjoint == 0:
		case in.op == indexed.OpMu:
			d.prices[in.index] += adjoint
		case in.op == indexed.OpJoint:
			byJoint[in.index] += adjoint
		case in.op == indexed.OpNu:
			for pair := in.index; pair < len(byJoint); pair += d.actionCount {
				byJoint[pair] += adjoint
			}
		case in.op == indexed.OpSelect:
			add(in.operands[1+int(math.Round(valueOf(in.operands[0])))], adjoint)
		case in.op == indexed.OpIf && valueOf(in.operands[0]) >= 0:
			add(in.operands[1], adjoint)
		case in.op == indexed.OpIf:
			add(in.operands[2], adjoint)
		default:
			byA, byB := floatmodel.Differentiate(in.op, valueOf(in.operands[0]), valueOf(in.operands[1]), valueOf(in.node), in.index)
			add(in.operands[0], float64(adjoint*byA))
			add(in.operands[1], float64(adjoint*byB))
		}
	}
}

// start sets the prices at the horizon, where the terminal cost has the given weight. The forward pass has found the flow valid.
func (d *differentiator) start(mu []float64, weight float64) {
	_, _ = d.TerminalCost(mu)
	clear(d.prices)
	clear(d.gains)
	for x, node := range d.model.Terminal {
		d.prices[x] = weight * d.costs[x]
		d.adjoints[node] += float64(weight * mu[x])
	}
	d.propagate(nil)
}

// stepBack moves the prices to time t, whose cost has the given weight. It sets each
// advantage to the marginal cost of a state and action, less the least of that state.
func (d *differentiator) stepBack(t int, mu, rule []float64, weight float64, advantages []float64) {
	_ = d.evaluate(t, mu, rule)
	laterGains, base := make([]float64, len(rule)), slices.Min(d.prices)
	for pair, mass := range d.joint {
		advantages[pair] = float64(weight * d.costs[pair])
		d.adjoints[d.model.Cost[pair]] += float64(weight * mass)
		states, probabilities := d.rows.Row(pair)
		for i, y := range states {
			advantages[pair] += float64(probabilities[i] * (d.prices[y] - base))
			laterGains[pair] += float64(probabilities[i] * d.gains[y])
		}
		for _, entry := range d.model.Kernel[pair] {
			if y := d.evaluator.Value(entry.Next) + 0.5; mass > 0 && 0 <= y && y < float64(len(mu)) {
				d.adjoints[entry.Probability] += float64(mass * (d.prices[int(y)] - base))
			}
		}
	}
	clear(d.prices)
	d.propagate(advantages)
	for x := range mu {
		first := x * d.actionCount
		marginals := advantages[first : first+d.actionCount]
		mean, least := floats.Dot(marginals, rule[first:]), slices.Min(marginals)
		d.prices[x], d.gains[x] = d.prices[x]+mean, 0
		for u, marginal := range marginals {
			d.gains[x], marginals[u] = max(d.gains[x], mean-marginal+laterGains[first+u]), marginal-least
		}
	}
}
