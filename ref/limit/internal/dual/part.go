package dual

import (
	"slices"

	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/limit/internal/form"
)

// part is the objective formula − tilt·features, whose inputs are the features that the formula reads.
type part struct {
	terms    []form.Term
	formula  form.Node
	features []form.Node
	tilt     []float64 // nil is 0
	last     form.Form // of the last relaxation
	forms    *form.Evaluator
}

// separate splits a sum with no constant into parts of which no two read the same feature.
func separate(g *form.Graph, sum form.Sum) (parts []*part) {
	// The nodes that read a feature form a graph, whose connected components are the parts.
	neighbours, readsFeature := map[form.Node][]form.Node{}, map[form.Node]bool{}
	var link func(node form.Node)
	link = func(node form.Node) {
		if _, isKnown := readsFeature[node]; isKnown {
			return
		}
		readsFeature[node] = g.Feature(node) != nil
		if readsFeature[node] {
			return
		}
		for _, operand := range g.Operands(node) {
			link(operand)
			if readsFeature[operand] {
				readsFeature[node], neighbours[node], neighbours[operand] = true, append(neighbours[node], operand), append(neighbours[operand], node)
			}
		}
	}
	owners := map[form.Node]*part{}
	var collect func(node form.Node, owner *part)
	collect = func(node form.Node, owner *part) {
		if owners[node] != nil {
			return
		}
		owners[node] = owner
		if g.Feature(node) != nil {
			owner.features = append(owner.features, node)
		}
		for _, neighbour := range neighbours[node] {
			collect(neighbour, owner)
		}
	}
	for _, term := range sum.Terms {
		link(term.Node)
	}
	for _, term := range sum.Terms {
		if owners[term.Node] == nil {
			parts = append(parts, &part{})
			collect(term.Node, parts[len(parts)-1])
		}
		owners[term.Node].terms = append(owners[term.Node].terms, term)
	}
	for _, p := range parts {
		p.formula = g.ToNode(form.Sum{Terms: p.terms})
	}
	return parts
}

// estimate encloses the formula at the point itself: the form of a box that holds a jump is far above it.
func (p *part) estimate(point []float64) float64 {
	p.relax(toBox(point))
	return p.last.Constant + floats.Dot(p.last.Slopes, point) + p.last.Radius
}

func (p *part) relax(box []exact.Bounds) relaxation {
	p.forms.EnterBox(p.features, box)
	p.last = p.forms.NewForm()
	p.last.Set(1, p.forms.Form(p.formula))
	for j, slope := range p.tilt {
		p.last.AddScaled(-slope, p.forms.Form(p.features[j]))
	}
	// The loss is blamed on all inputs alike, so the widest is split.
	sensitivities := slices.Repeat([]float64{form.Tiny}, len(box))
	return relaxation{lower: p.forms.Range(&p.last).Lo, reducedCosts: p.last.Slopes, sensitivities: sensitivities, work: p.forms.Work}
}
