package report

import (
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/internal/text"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// drawing is what can be drawn of a case: its kernels or models, and its flows state by state.
type drawing struct {
	Kernels, Models []kernelDrawing
	Flows           []*figure
	// Planned says that the flows include the learned model's, and Agents how many the case has.
	Planned bool
	Agents  int
}

// drawCase reads the keys "sets" and "given", or "true" (or "model"), "learned", "agents" and "plan"
// (or "closed_loop"). A key that is missing or means something else in this claim is not drawn.
func drawCase(definition, storedCase jsontext.Value) (d drawing) {
	keys := decode[map[string]jsontext.Value](storedCase)
	kinds := decode[map[string]string](decode[map[string]jsontext.Value](definition)["given"])
	for _, declaration := range slices.Sorted(maps.Keys(kinds)) {
		// A transition kernel is an array of distributions whose first and last axes are the same set.
		name, axes, _ := expr.ParseDeclaration(expr.Source{Text: declaration})
		kind, array := strings.ToLower(strings.TrimSpace(kinds[declaration])), decode[map[string]jsontext.Value](keys["given"])[name]
		if array != nil && len(axes) >= 2 && axes[0] == axes[len(axes)-1] && (kind == "distribution" || kind == "one_hot") {
			d.Kernels = append(d.Kernels, drawArray(toOneLine(declaration), name, axes, decode[map[string]int](keys["sets"]), flattenArray(array)))
		}
	}

	trueModel, title := decode[modelfile.JSON](keys["true"]).Model, "True model"
	if trueModel == nil {
		trueModel, title = decode[modelfile.JSON](keys["model"]).Model, "Model"
	}
	if trueModel == nil {
		return d
	}
	stateCount, actionCount := len(trueModel.States), len(trueModel.Actions)
	models := []*ref.Model{trueModel}
	d.Models, d.Agents = []kernelDrawing{drawModel(title, trueModel, trueModel)}, decode[int](keys["agents"])
	if learned := decode[modelfile.JSON](keys["learned"]).Model; learned != nil && len(learned.States) == stateCount && len(learned.Actions) == actionCount {
		models, d.Models, d.Planned = append(models, learned), append(d.Models, drawModel("Learned model", learned, trueModel)), true
	}
	plans := []ref.Plan{decode[ref.Plan](keys["plan"]), decode[ref.Plan](keys["closed_loop"]), ref.Stationary(ref.Pure(1, make([]int, stateCount)))}
	index := slices.IndexFunc(plans, func(plan ref.Plan) bool { return simplex.ValidatePlan(plan, stateCount, actionCount) == nil })
	if index >= 0 && stateCount > 1 && d.Models[0].Graphs != nil {
		d.Flows = plotFlows(models, plans[index])
	}
	return d
}

// decode returns the zero value if data is no T.
func decode[T any](data jsontext.Value) (value T) {
	if jsonfile.Unmarshal(data, &value) != nil {
		return *new(T)
	}
	return value
}

func flattenArray(array jsontext.Value) (entries []exact.Q) {
	if array.Kind() != '[' {
		return []exact.Q{decode[exact.Q](array)}
	}
	for _, element := range decode[[]jsontext.Value](array) {
		entries = append(entries, flattenArray(element)...)
	}
	return entries
}

// drawArray draws one graph for each combination of the indices of the middle axes.
func drawArray(title, name string, axes []string, sizes map[string]int, entries []exact.Q) kernelDrawing {
	var states []string
	for x := range min(sizes[axes[0]], maxDrawnStates+1) {
		states = append(states, strconv.Itoa(x))
	}
	captions := []string{name}
	for _, axis := range axes[1 : len(axes)-1] {
		prefixes := captions
		captions = nil
		for _, prefix := range prefixes {
			for index := range min(sizes[axis], maxGraphs+1) {
				captions = append(captions, fmt.Sprintf("%s, %s = %d", prefix, axis, index))
			}
		}
	}
	if !isDrawable(states, captions) {
		return kernelDrawing{Title: title + ": too large to draw"}
	} else if len(entries) != len(states)*len(captions)*len(states) {
		return kernelDrawing{Title: title + ": the stored array has another shape"}
	}
	describeEdge := func(x, u, y int) entry { return entry{value: &entries[(x*len(captions)+u)*len(states)+y]} }
	return drawKernel(title, states, captions, func(_, _ int) entry { return entry{} }, describeEdge)
}

// drawModel draws m with μ at the start, and marks the entries that differ from those of trueModel.
func drawModel(title string, m, trueModel *ref.Model) kernelDrawing {
	var captions []string
	for _, action := range m.Actions {
		captions = append(captions, "action "+action)
	}
	if !isDrawable(m.States, captions) {
		return kernelDrawing{Title: fmt.Sprintf("%s: too large to draw, with %s and %s", title, text.Plural(len(m.States), "state"), text.Plural(len(m.Actions), "action"))}
	}
	stage := m.At(trueModel.Start)
	describeNode := func(x, u int) entry {
		cost := stage.Cost[x][u]
		if m.Reward {
			cost = cost.Neg()
		}
		return entry{&cost, m.Cost[x][u].Op != ref.OpConst, !m.Cost[x][u].Equal(trueModel.Cost[x][u])}
	}
	describeEdge := func(x, u, y int) entry {
		return entry{&stage.Kernel[x][u][y], m.Kernel[x][u][y].Op != ref.OpConst, !m.Kernel[x][u][y].Equal(trueModel.Kernel[x][u][y])}
	}
	return drawKernel(title, m.States, captions, describeNode, describeEdge)
}
