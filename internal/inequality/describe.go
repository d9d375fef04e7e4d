package inequality

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/team"
)

// Info describes the cases, and defines each name that the claim uses.
func (b *Bound) Info() check.Info {
	info := check.Info{Scope: b.describeRestrictions(), Definition: b.Definition.JSON()}
	for _, v := range b.Used {
		info.Names = append(info.Names, v.Name+": "+b.quantities[v.Index].Meaning)
	}
	for _, l := range b.usedLets {
		info.Names = append(info.Names, l.name+" = "+l.text)
	}
	if b.OptimalPlansOnly {
		info.Names = append(info.Names, "eps is not mentioned, so the claim speaks of exactly optimal plans")
	}
	for _, m := range []*ref.Model{b.Fixed.True, b.Fixed.Learned} {
		if m != nil {
			data, _ := modelfile.JSON{Model: m}.MarshalJSON() // it cannot fail
			info.Inputs += fmt.Sprintln(string(data), b.Fixed.Near)
		}
	}
	return info
}

// describeRestrictions says what is true of every case.
func (b *Bound) describeRestrictions() (text string) {
	if !b.HasHorizon() {
		text = "infinite horizon; "
	}
	switch {
	case b.Fixed.True == nil:
		text += [...]string{Affine: "models affine in mu; ", MDP: "models that ignore mu; "}[b.Class]
	case b.Fixed.Learned == nil:
		text += "the given true model" + b.Fixed.describeFreedom()
	default:
		text += "the given true and learned models" + b.Fixed.describeFreedom()
	}
	if b.Needs.Any(NeedsPolicy) && b.PolicyIgnoresMu() {
		text += "policies that ignore mu; "
	}
	return text + "one class of agents; no common noise; dependence on the distribution of states only"
}

func (f Fixed) describeFreedom() (text string) {
	if f.Near {
		text = fmt.Sprintf(", with each row moved by up to %v and each cost by up to %.3g", f.Radius(), f.Radius()*CostUnit(f.True).Float())
	}
	return text + ", from any start; "
}

// page is text with one fact a line.
type page struct{ strings.Builder }

func (p *page) writeLine(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// describe shows a case so that it can be checked on paper.
func (m *Measurement) describe() string {
	b := m.bound
	var p page
	if slices.ContainsFunc(b.Used, func(v *expr.Variable) bool { return b.NeedsOf(v.Name) != NeedsFit && v.Name != "states" }) {
		p.writeModels(m.Case)
	}
	p.writeControls(m)
	if m.Fit != nil {
		p.writeFit(m.Case)
	}
	for _, total := range m.totals {
		p.writeLine("%s: %s", total, formatValue(m.values[total]))
	}
	values, shown := b.newEvaluator(m.Of), []string{}
	for _, v := range b.Used {
		if value, err := m.Of(v.Name); err == nil {
			shown = append(shown, v.Name+" = "+formatValue(value))
		}
	}
	for _, l := range b.usedLets {
		if value, err := values.evaluate(l.node); err == nil {
			shown = append(shown, l.name+" = "+formatValue(value))
		}
	}
	for row := range slices.Chunk(shown, 4) {
		p.writeLine("%s", strings.Join(row, ", "))
	}
	return p.String()
}

// formatValue adds a decimal to a fraction that is hard to size up.
func formatValue(value exact.Interval) string {
	if text := value.String(); !value.IsPoint() || len(text) <= 6 || strings.HasPrefix(text, "[") {
		return text
	}
	return fmt.Sprintf("%v (%.6g)", value, value.Lo.Float())
}

func (p *page) writeModels(c *Case) {
	sizes := ""
	if c.True.Horizon > 0 {
		sizes = fmt.Sprint(", horizon ", c.True.Horizon)
	}
	if c.Agents > 0 {
		sizes += fmt.Sprint(", N = ", c.Agents)
	}
	p.writeLine("start %s, discount %v%s", modelfile.FormatLaw(c.True.Start, c.True.States), c.True.Discount, sizes)
	if c.Other != nil {
		p.writeLine("other start %s", modelfile.FormatLaw(c.Other, c.True.States))
	}
	for _, side := range []Side{True, Learned} {
		if model := c.Model(side); model != nil {
			p.writeLine("%v model:", side)
			for x, state := range model.States {
				for u, action := range model.Actions {
					p.writeLine("  %s, %s: cost %s; next %s", state, action, modelfile.FormatFunc(model.Cost[x][u], model.States), c.formatRow(model.Kernel[x][u], model.States))
				}
			}
		}
	}
}

// formatRow shows a law that depends on μ, without its zero entries.
func (c *Case) formatRow(row []*ref.Func, names []string) string {
	if raw := rewrite.Unprojected(row); raw != nil {
		return "clipped and rescaled " + c.formatRow(raw, names)
	}
	var entries []string
	for i, text := range c.formatFuncs(row) {
		if text != "0" {
			entries = append(entries, names[i]+": "+text)
		}
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

func (p *page) writeControls(m *Measurement) {
	p.writePlan("plan", m.True, m.Plan)
	p.writePlan("closed loop, along the true flow", m.True, m.Closed)
	for t, rules := range m.Feedback {
		for rank, counts := range team.Lattice(m.HeadCounts()).All() {
			p.writeLine("feedback at time %d and head counts %v: %s", t, counts, formatRule(m.True, rules[rank]))
		}
	}
	if solved := m.solutions[True]; solved != nil && len(m.True.Actions) > 1 {
		p.writePlan("best plan found in the true model", m.True, new(solved.Plan(m.True.Start)))
	}
	for x, row := range m.Policy {
		p.writeLine("policy in %s: %s", m.True.States[x], m.formatRow(row, m.True.Actions))
	}
}

func (p *page) writePlan(title string, m *ref.Model, plan *ref.Plan) {
	const maxRulesShown = 8
	if plan == nil {
		return
	} else if len(plan.First) == 0 && len(plan.Cycle) == 1 {
		p.writeLine("%s: always %s", title, formatRule(m, plan.Cycle[0]))
		return
	}
	p.writeLine("%s, with a cycle of length %d from time %d:", title, len(plan.Cycle), len(plan.First))
	for t, rule := range slices.Concat(plan.First, plan.Cycle) {
		if t == maxRulesShown {
			p.writeLine("  and so on")
			break
		}
		p.writeLine("  time %d: %s", t, formatRule(m, rule))
	}
}

func formatRule(m *ref.Model, rule ref.Rule) string {
	choices := make([]string, len(rule))
	for x, law := range rule {
		choices[x] = modelfile.FormatLaw(law, m.Actions) + " in " + m.States[x]
		if u := slices.IndexFunc(law, exact.One.Equal); u >= 0 {
			choices[x] = m.Actions[u] + " in " + m.States[x]
		}
	}
	return strings.Join(choices, ", ")
}

func (p *page) writeFit(c *Case) {
	states := c.True.States
	p.writeLine("target: %s", modelfile.FormatFunc(c.target(), states))
	p.writeLine("features: %s", strings.Join(c.formatFuncs(c.Fit.Features), "; "))
	for i, point := range c.Fit.Training.Points {
		p.writeLine("training point %s with weight %v", modelfile.FormatLaw(point, states), c.Fit.Training.Weights[i])
	}
	p.writeLine("coefficients of the fit %v, and of the one linear model %v", c.fitTarget(), c.Fit.Linear)
}
