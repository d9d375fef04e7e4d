package modelfile

import (
	"fmt"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/simplex"
)

// tabulate checks the rows as far as that can be done for every μ. It returns the
// model as a ref.Model, or the reason why it is only a general one.
func (r *reader) tabulate() (table *ref.Model, refusal error) {
	projected := r.keys["projected"]
	isProjected := projected.Is("true")
	if projected.Given() && !isProjected && !projected.Is("false") {
		projected.Failf("projected is true or false")
	} else if isProjected && r.keys["next"].Given() {
		projected.Failf("projected needs transition in place of next")
	}
	table, err := r.model.TabulateUnchecked()
	if err != nil {
		r.checkGeneralRows(isProjected)
		return nil, r.root.Locate(fmt.Errorf("this job needs a model that is piecewise polynomial in mu alone, and this one is not: %w", err))
	}
	for x := range table.Kernel {
		for u, row := range table.Kernel[x] {
			switch fault, pair := simplex.CheckRow(len(row), row), x*len(table.Actions)+u; {
			case fault == nil:
			case isProjected:
				table.Kernel[x][u] = ref.Projected(row)
			case fault.Mu == nil:
				r.checkGeneralRows(false)
				return nil, r.locateRow(pair, "could not be proven to be a probability distribution at every mu; "+
					"use rest for one entry, and max(0, ...) for one that touches 0")
			default:
				r.root.Check(r.locateRow(pair, explainRow(fault, table.States)))
			}
		}
	}
	return table, nil
}

// checkGeneralRows checks the rows of rational constants. An indexed.Evaluator checks the others as it uses them.
func (r *reader) checkGeneralRows(isProjected bool) {
	var probabilities []node
	for pair, row := range r.model.Kernel {
		probabilities = probabilities[:0]
		for _, entry := range row {
			probabilities = append(probabilities, entry.Probability)
		}
		if err := r.checkConstantLaw(probabilities); isProjected && (err != nil || r.getValues(probabilities) == nil) {
			r.model.Kernel[pair] = r.graph.SparseRow(r.graph.Project(r.graph.DenseRow(row, len(r.model.States))))
		} else if err != nil {
			r.root.Check(r.locateRow(pair, fmt.Sprint("is no probability distribution: ", err)))
		}
	}
}

// checkConstantLaw reports why the entries are no distribution, if all are rational constants.
func (r *reader) checkConstantLaw(entries []node) error {
	if values := r.getValues(entries); values != nil {
		return ref.Law(values).Validate(len(values))
	}
	return nil
}

// locateRow returns an error at the row of a state and an action, whose text follows the row's name.
func (r *reader) locateRow(pair int, text string) error {
	m := r.model
	row := cell{r.requireKey("transition", "next").Value, "state " + m.States[pair/len(m.Actions)] + ", action " + m.Actions[pair%len(m.Actions)]}
	if r.rows != nil {
		row = r.rows[pair]
	}
	return row.Locate(fmt.Errorf("the row of %s %s", row.name, text))
}

func explainRow(fault *simplex.RowError, states []string) string {
	cause := fmt.Sprintf("it sums to %v", fault.Value)
	if fault.Entry >= 0 {
		cause = fmt.Sprintf("the probability of %s is %v", states[fault.Entry], fault.Value)
	}
	return fmt.Sprintf("is no probability distribution: %s at mu = %s", cause, FormatLaw(fault.Mu, states))
}
