package report

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// kernelDrawing is a transition kernel as one graph for each action.
type kernelDrawing struct {
	Title  string
	Graphs []graph
}

type graph struct {
	Caption, ViewBox string
	Nodes            []node
	Edges            []edge
}

// entry is a cost or a probability: its value if it has one, whether it depends on μ, and whether it differs from the true model's.
type entry struct {
	value           *exact.Q
	Varies, Differs bool
}

// Value gives a fraction if it is short, and otherwise an approximation that is not rounded to 1.
func (e entry) Value() string {
	if e.value == nil {
		return ""
	} else if fraction := e.value.String(); len(fraction) < maxLabelLength {
		return fraction
	}
	rounded := fmt.Sprintf("≈%.3g", e.value.Float())
	if rounded == "≈1" && e.value.Less(exact.One) {
		return fmt.Sprintf("≈1−%.1g", exact.One.Sub(*e.value).Float())
	}
	return rounded
}

type node struct {
	At         point
	Name, Full string
	entry
}

type edge struct {
	Path, Head string
	Label      point
	entry
}

func (e edge) Width() string { return fmt.Sprintf("%.1f", 0.8+1.8*e.value.Float()) }

// point is a position in the picture, as a complex number so that it rotates by multiplication.
type point complex128

func (p point) X() string      { return fmt.Sprintf("%.1f", real(p)) }
func (p point) Y() string      { return fmt.Sprintf("%.1f", imag(p)) }
func (p point) String() string { return p.X() + "," + p.Y() }

func (p point) unit() point { return p / point(complex(cmplx.Abs(complex128(p)), 0)) }

func rotation(angle float64) point { return point(cmplx.Rect(1, angle)) }

const (
	nodeRadius     = 27
	maxDrawnStates = 8
	maxGraphs      = 8
	maxLabelLength = 8
)

func isDrawable(states, actions []string) bool {
	return len(states) > 0 && len(states) <= maxDrawnStates && len(actions) <= maxGraphs
}

// drawKernel has a graph for each caption u, with an edge from x to y unless its probability is the constant 0.
func drawKernel(title string, states, captions []string, describeNode func(x, u int) entry, describeEdge func(x, u, y int) entry) kernelDrawing {
	d := kernelDrawing{Title: title}
	positions, outward, viewBox := layOutStates(len(states))
	for u, caption := range captions {
		g := graph{Caption: toOneLine(caption), ViewBox: viewBox}
		for x, state := range states {
			label := []rune(toOneLine(state))
			if len(label) > maxLabelLength {
				label = append(label[:maxLabelLength-1], '…')
			}
			g.Nodes = append(g.Nodes, node{positions[x], string(label), toOneLine(state), describeNode(x, u)})
			for y := range states {
				e := drawLoop(positions[x], outward[x])
				if y != x {
					e = drawArrow(positions[x], positions[y])
				}
				e.entry = describeEdge(x, u, y)
				if e.Varies || !e.value.IsZero() {
					g.Edges = append(g.Edges, e)
				}
			}
		}
		d.Graphs = append(d.Graphs, g)
	}
	return d
}

// layOutStates puts the states on a circle, and gives the direction of each one's loop.
func layOutStates(states int) (positions, outward []point, viewBox string) {
	if states <= 2 {
		return [][]point{{0}, {-80, 80}}[states-1], []point{-1i, -1i}, "-130 -80 260 120"
	}
	radius, top, bottom := 20+25*float64(states), 0.0, 0.0
	for x := range states {
		direction := -1i * rotation(2*math.Pi*(float64(x)-0.5)/float64(states))
		positions, outward = append(positions, direction*point(complex(radius, 0))), append(outward, direction)
		top, bottom = min(top, imag(direction)*(radius+66)), max(bottom, imag(direction)*(radius+66))
	}
	return positions, outward, fmt.Sprintf("%.0f %.0f %.0f %.0f", -radius-80, top-25, 2*radius+160, bottom-top+40)
}

// drawArrow bends to its left, so that the way back does not cover it.
func drawArrow(from, to point) edge {
	control := (from+to)/2 - 36i*(to-from).unit()
	start, end := from+nodeRadius*(control-from).unit(), to+nodeRadius*(control-to).unit()
	const t = 0.42 // off the middle, where diagonals cross
	label := (1-t)*(1-t)*start + 2*t*(1-t)*control + t*t*end
	return addArrowhead(fmt.Sprintf("M%v Q%v", start, control), control, end, label)
}

func drawLoop(at, outward point) edge {
	left, right := outward*rotation(-0.5), outward*rotation(0.5)
	return addArrowhead(fmt.Sprintf("M%v C%v %v", at+nodeRadius*left, at+75*left, at+75*right), at+75*right, at+nodeRadius*right, at+66*outward)
}

// addArrowhead ends a curve, whose last control point is given, in an arrowhead.
func addArrowhead(curve string, control, tip, label point) edge {
	back := (control - tip).unit()
	return edge{Path: fmt.Sprint(curve, " ", tip+7*back), Label: label,
		Head: fmt.Sprint(tip, " ", tip+10*back*rotation(0.42), " ", tip+10*back*rotation(-0.42))}
}
