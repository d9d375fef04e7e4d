package inequality

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"

	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/rewrite"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/team"
)

// Case is one instance of a bound. It has the parts that the bound's quantities need.
type Case struct {
	// True gives the case its start, discount and horizon. Learned has the same.
	True    *ref.Model `json:"-"`
	Learned *ref.Model `json:"-"`
	Other   ref.Law    `json:"other_start,omitempty"`
	Agents  int        `json:"agents,omitempty"`
	// Plan is what open loop executes, and Closed the rules that closed loop takes
	// along the true flow. Feedback is the closed loop of N agents.
	Plan     *ref.Plan     `json:"plan,omitempty"`
	Closed   *ref.Plan     `json:"closed_loop,omitempty"`
	Feedback team.Feedback `json:"feedback,omitempty"`
	Policy   ref.Policy    `json:"-"`
	Fit      *Fit          `json:"fit,omitempty"`
	// SearchState lets a sweep start from the case. No decision reads it.
	SearchState jsontext.Value `json:"search_state,omitzero"`
}

// Fit is a least-squares problem whose target is the true cost of one state and action.
type Fit struct {
	State    int          `json:"state"`
	Action   int          `json:"action"`
	Features fit.Features `json:"-"`
	Training fit.Training `json:"training"`
	// Linear has the coefficients of the one linear model that linear_error speaks of.
	Linear []exact.Q `json:"linear_model"`
}

func (c *Case) target() *ref.Func { return c.True.Cost[c.Fit.State][c.Fit.Action] }

func (c *Case) fitTarget() []exact.Q { return fit.Fit(c.Fit.Features, c.Fit.Training, c.target()) }

func (c *Case) newResidual(theta []exact.Q) *ref.Func {
	return c.target().Sub(c.Fit.Features.Combine(theta))
}

// plainCase is Case without its JSON methods.
type plainCase Case

// storedCase writes models as model files, and functions as their formulas.
type storedCase struct {
	True    modelfile.JSON `json:"true"`
	Learned modelfile.JSON `json:"learned,omitzero"`
	*plainCase
	Policy   [][]string `json:"policy,omitempty"`
	Features []string   `json:"features,omitempty"`
}

// MarshalJSON writes everything that is needed to decide the case.
func (c *Case) MarshalJSON() ([]byte, error) {
	stored := storedCase{True: modelfile.JSON{Model: c.True}, Learned: modelfile.JSON{Model: c.Learned}, plainCase: (*plainCase)(c)}
	for _, row := range c.Policy {
		stored.Policy = append(stored.Policy, c.formatFuncs(row))
	}
	if c.Fit != nil {
		stored.Features = c.formatFuncs(c.Fit.Features)
	}
	return jsonfile.Marshal(stored)
}

func (c *Case) formatFuncs(fs []*ref.Func) (texts []string) {
	for _, f := range fs {
		texts = append(texts, modelfile.FormatFunc(f, c.True.States))
	}
	return texts
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (c *Case) UnmarshalJSON(data []byte) error {
	stored := storedCase{plainCase: (*plainCase)(c)}
	err := jsonfile.Unmarshal(data, &stored)
	c.True, c.Learned = stored.True.Model, stored.Learned.Model
	if err != nil || c.True == nil {
		return err
	}
	read := func(texts []string) (fs []*ref.Func) {
		for _, text := range texts {
			f, parseErr := modelfile.ParseFunc(text, c.True.States)
			fs, err = append(fs, f), errors.Join(err, parseErr)
		}
		return fs
	}
	for _, row := range stored.Policy {
		c.Policy = append(c.Policy, read(row))
	}
	if c.Fit != nil {
		c.Fit.Features = read(stored.Features)
	}
	return err
}

// Side is the true or the learned model.
type Side int

// The sides.
const (
	True Side = iota
	Learned
)

func (s Side) String() string { return [...]string{"true", "learned"}[s] }

// Model returns the model of one side.
func (c *Case) Model(side Side) *ref.Model { return [...]*ref.Model{c.True, c.Learned}[side] }

// HeadCounts returns the number of agents that start in each state.
func (c *Case) HeadCounts() []int { return team.NearestCounts(c.True.Start, c.Agents) }

// validate reports why the case is not one that the bound ranges over. It assumes valid models.
func (b *Bound) validate(c *Case) error {
	if c.True == nil {
		return errors.New("the case has no true model")
	}
	states, actions := len(c.True.States), len(c.True.Actions)
	for _, part := range []struct {
		needs    Needs
		name     string
		present  bool
		validate func() error
	}{
		{0, "true model", true, func() error { return b.checkModel(c.True) }},
		{NeedsLearned, "learned model", c.Learned != nil, func() error { return errors.Join(b.checkModel(c.Learned), checkSameShape(c.True, c.Learned)) }},
		{NeedsOther, "other start", c.Other != nil, func() error { return c.Other.Validate(states) }},
		{NeedsAgents, "number of agents", c.Agents > 0, func() error {
			return require(b.isInOver("N", c.Agents) && c.Agents <= MaxSizes["N"], "the claim does not range over it")
		}},
		{NeedsTeam, "team", true, func() error {
			return errors.Join(team.Fits(c.True, c.Agents, false), require(ref.Empirical(c.HeadCounts()).Equal(c.True.Start), "the start is no law of so many agents"))
		}},
		{NeedsPlan, "plan", c.Plan != nil, func() error { return validatePlan(*c.Plan, states, actions) }},
		{NeedsClosedLoop, "closed loop", c.Closed != nil, func() error { return validatePlan(*c.Closed, states, actions) }},
		{NeedsFeedback, "feedback", c.Feedback != nil, func() error {
			return errors.Join(c.Feedback.Validate(states, actions, c.Agents), require(len(c.Feedback) == max(1, c.True.Horizon), "it needs one table for each step of the horizon"))
		}},
		{NeedsPolicy, "policy", c.Policy != nil, func() error { return simplex.ValidatePolicy(c.Policy, states, actions) }},
		{NeedsFit, "fit", c.Fit != nil, func() error { return c.Fit.validate(states, actions) }},
	} {
		if part.needs != 0 && !b.Needs.Any(part.needs) {
			continue
		}
		if !part.present {
			return fmt.Errorf("the case has no %s", part.name)
		}
		if err := part.validate(); err != nil {
			return fmt.Errorf("the %s: %w", part.name, err)
		}
	}
	return nil
}

func validatePlan(plan ref.Plan, states, actions int) error {
	const maxRules = 10_000
	if len(plan.First)+len(plan.Cycle) > maxRules {
		return fmt.Errorf("it has more than the limit of %d rules", maxRules)
	}
	return simplex.ValidatePlan(plan, states, actions)
}

func require(fact bool, otherwise string) error {
	if fact {
		return nil
	}
	return errors.New(otherwise)
}

// checkModel reports why the bound does not range over the model.
func (b *Bound) checkModel(m *ref.Model) error {
	isInClass := func(f *ref.Func) bool {
		return b.Class == AnyModel || f.Op == ref.OpConst || b.Class == Affine && f.IsAffine()
	}
	switch {
	case m.Terminal != nil:
		return errors.New("it has a terminal cost, which no name in a formula accounts for")
	case !b.isInOver("states", len(m.States)) || !b.isInOver("actions", len(m.Actions)):
		return errors.New("the claim's over excludes its number of states or actions")
	case !b.isInOver("horizon", m.Horizon) || !b.HasHorizon() && m.Horizon > 0:
		return errors.New("its horizon is not one that the claim's over gives; without one the horizon is infinite")
	}
	return require(rewrite.Every(m, isInClass), "the claim is over "+classNames[b.Class]+" models only")
}

func checkSameShape(m, learned *ref.Model) error {
	return require(slices.Equal(m.States, learned.States) && slices.Equal(m.Actions, learned.Actions) &&
		m.Discount.Equal(learned.Discount) && m.Horizon == learned.Horizon,
		"its states, actions, discount or horizon are not the true model's")
}

func (f *Fit) validate(states, actions int) error {
	if f.State < 0 || f.State >= states || f.Action < 0 || f.Action >= actions || len(f.Features) == 0 || len(f.Linear) != len(f.Features) {
		return errors.New("its sizes do not match")
	}
	bounded := simplex.Sup(simplex.Standard(states), simplex.MaxNorm, f.Features, simplex.Thorough).Hi.AtMost(exact.One)
	return errors.Join(f.Training.Validate(states), require(bounded, "a feature is not proven to be within [-1, 1]"))
}
