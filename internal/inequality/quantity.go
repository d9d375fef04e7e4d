package inequality

import (
	"errors"
	"slices"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/simplex"
	"github.com/mfcheck/mfcheck/ref/team"
)

// Quantity gives a name in formulas its meaning.
type Quantity struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning"` // one line
	// Needs lists the parts of a case, beside the true model, that Measure reads.
	Needs Needs `json:"-"`
	// Measure returns a proven enclosure, or an error if the quantity has no
	// finite value in this case. It must be pure.
	Measure func(*Measurement) (exact.Interval, error) `json:"-"`
}

// Needs is a set of parts of a case. A claim ranges over what its quantities need.
type Needs uint

// The parts of a case. Package bounds describes them.
const (
	NeedsLearned Needs = 1 << iota
	NeedsOther
	NeedsAgents
	NeedsTeam
	NeedsPlan
	NeedsOpenLoop
	NeedsClosedLoop
	NeedsFeedback
	NeedsPolicy
	NeedsFit
	NeedsHorizon

	// AnyLoop is the parts that execute what was planned in the learned model.
	AnyLoop = NeedsOpenLoop | NeedsClosedLoop | NeedsFeedback
)

// Any reports whether n has at least one of the parts.
func (n Needs) Any(parts Needs) bool { return n&parts != 0 }

// addImplied adds the parts that the others cannot do without.
func (n Needs) addImplied() Needs {
	for _, rule := range [][2]Needs{{AnyLoop, NeedsLearned}, {NeedsOpenLoop, NeedsPlan}, {NeedsFeedback, NeedsTeam}, {NeedsTeam, NeedsAgents}} {
		if n.Any(rule[0]) {
			n |= rule[1]
		}
	}
	return n
}

// ListNames returns the built-in quantities, then the name and the meaning of each shorthand.
func ListNames() []Quantity {
	names := slices.Clone(builtInQuantities)
	for _, s := range shorthands {
		meaning := s.text + ", unless let defines it"
		if s.assumption != "" {
			meaning += "; it assumes " + s.assumption
		}
		names = append(names, Quantity{Name: s.name, Meaning: meaning})
	}
	return names
}

// MeasureConstants measures the sizes, the constants and the errors of a true and
// a learned model. M and N are given only for a positive number of agents.
func MeasureConstants(trueModel, learned *ref.Model, agents int, budget simplex.Budget) Values {
	m, values := &Measurement{Case: &Case{True: trueModel, Learned: learned, Agents: agents}, Effort: budget}, Values{}
	for _, q := range constantQuantities {
		if q.Needs.Any(NeedsAgents) && agents == 0 {
			continue
		}
		values[q.Name] = nil
		if value, err := q.Measure(m); err == nil {
			values[q.Name] = &value
		}
	}
	return values
}

var (
	// constantQuantities are properties of the sizes and the models alone.
	constantQuantities = slices.Concat(sizeQuantities, newModelConstants(True), newModelConstants(Learned), errorQuantities)
	builtInQuantities  = slices.Concat(constantQuantities, gapQuantities, fitQuantities)
)

// newQuantity returns a quantity that has a value in every case.
func newQuantity(name, meaning string, needs Needs, measure func(*Measurement) exact.Interval) Quantity {
	return Quantity{name, meaning, needs, func(m *Measurement) (exact.Interval, error) { return measure(m), nil }}
}

// newPartialQuantity is newQuantity for a measure that returns nil where the quantity has no value.
func newPartialQuantity(name, meaning string, needs Needs, undefinedCause string, measure func(*Measurement) *exact.Interval) Quantity {
	return Quantity{name, meaning, needs, func(m *Measurement) (exact.Interval, error) {
		if value := measure(m); value != nil {
			return *value, nil
		}
		return exact.Interval{}, errors.New(undefinedCause)
	}}
}

func encloseInt(n int) exact.Interval { return exact.Point(exact.Int(n)) }

var sizeQuantities = []Quantity{
	newQuantity("beta", "the discount", 0, func(m *Measurement) exact.Interval { return exact.Point(m.True.Discount) }),
	newQuantity("states", "the number of states", 0, func(m *Measurement) exact.Interval { return encloseInt(len(m.True.States)) }),
	newQuantity("actions", "the number of actions", 0, func(m *Measurement) exact.Interval { return encloseInt(len(m.True.Actions)) }),
	newQuantity("N", "the number of agents", NeedsAgents, func(m *Measurement) exact.Interval { return encloseInt(m.Agents) }),
	newQuantity("horizon", "the number of steps", NeedsHorizon, func(m *Measurement) exact.Interval { return encloseInt(m.True.Horizon) }),
	newQuantity("M", "the sup over mu of the mean total variation (half L1) between mu and the law of N independent draws from it", NeedsAgents,
		func(m *Measurement) exact.Interval { return team.M(len(m.True.States), m.Agents) }),
}

// newModelConstants returns the constants of one model. Those of the learned model end in _hat.
func newModelConstants(side Side) []Quantity {
	const notFinite = "a Lipschitz constant is not proven finite, as where a model jumps"
	constants := []Quantity{
		newPartialQuantity("Kf", "the least Lipschitz constant in mu of the kernel, with total variation (half L1) on both sides", 0, notFinite,
			func(m *Measurement) *exact.Interval { return simplex.Kf(m.Model(side), m.Effort) }),
		newPartialQuantity("Kc", "the least Lipschitz constant in mu of the cost, for total variation (half L1)", 0, notFinite,
			func(m *Measurement) *exact.Interval { return m.encloseCostLipschitz(side) }),
		newQuantity("delta", "the largest total variation (half L1) between the kernel's rows of two different states, at one mu and any actions", 0,
			func(m *Measurement) exact.Interval { return simplex.Delta(m.Model(side), m.Effort) }),
		newQuantity("span", "the largest difference between the costs of two different states, at one mu and any actions", 0,
			func(m *Measurement) exact.Interval { return m.encloseSpan(side) }),
		newQuantity("cmax", "the sup of |cost|", 0, func(m *Measurement) exact.Interval {
			inf, sup := m.CostRange(side)
			return sup.Max(inf.Neg()).Max(exact.Interval{})
		}),
		newQuantity("cmin", "the inf of the cost", 0, func(m *Measurement) exact.Interval {
			inf, _ := m.CostRange(side)
			return inf
		}),
		newQuantity("crange", "the sup of the cost minus its inf", 0, func(m *Measurement) exact.Interval {
			inf, sup := m.CostRange(side)
			return encloseExcess(sup, inf)
		}),
	}
	for i := 0; side == Learned && i < len(constants); i++ {
		q := &constants[i]
		q.Name, q.Meaning, q.Needs = q.Name+"_hat", "in the learned model, "+q.Meaning, NeedsLearned
	}
	return constants
}

var errorQuantities = []Quantity{
	newQuantity("lambda_c", "the sup of |true cost - learned cost|", NeedsLearned, (*Measurement).encloseCostError),
	newQuantity("lambda_T", "the sup of the total variation (half L1) between the true and the learned kernel", NeedsLearned,
		func(m *Measurement) exact.Interval { return simplex.KernelError(m.True, m.Learned, m.Effort) }),
}

var gapQuantities = []Quantity{
	newQuantity("value_gap", "|true optimal cost - learned optimal cost| of the infinite population, from one start", NeedsLearned,
		func(m *Measurement) exact.Interval {
			return m.encloseOptimum(True).Sub(m.encloseOptimum(Learned)).Abs()
		}),
	newPartialQuantity("value_slope", "|V(mu) - V(nu)| over the total variation (half L1) between mu and nu, V being the optimal cost of the infinite population",
		NeedsOther, "value_slope needs two different starts", (*Measurement).encloseValueSlope),
	newQuantity("population_gap", "|optimal cost of N coordinated agents - optimal cost of the infinite population|", NeedsTeam,
		func(m *Measurement) exact.Interval { return m.encloseTeamOptimum().Sub(m.encloseOptimum(True)).Abs() }),
	newQuantity("loss_open", "the true cost, minus the optimum, of the rules planned along the learned model's own flow", NeedsOpenLoop,
		func(m *Measurement) exact.Interval { return m.encloseLoss(True, "plan", m.Plan) }),
	newQuantity("loss_closed", "the true cost, minus the optimum, of the learned model's policy fed the true mu", NeedsClosedLoop,
		func(m *Measurement) exact.Interval { return m.encloseLoss(True, "closed loop", m.Closed) }),
	newQuantity("loss_open_n", "loss_open for N agents who each draw their own action, minus the optimum of N coordinated agents",
		NeedsOpenLoop|NeedsTeam, (*Measurement).encloseOpenTeamLoss),
	newQuantity("loss_closed_n", "loss_closed for N agents who see their own law and each draw their own action, minus the optimum of N coordinated agents",
		NeedsFeedback, (*Measurement).encloseClosedTeamLoss),
	newQuantity("eps", "how far the executed plan is from optimal in the learned model: in open loop its whole regret, in closed loop its largest one-step regret where it goes",
		NeedsLearned, (*Measurement).encloseEps),
	newQuantity("drift", "the total variation (half L1) between the true and the learned flow under any one plan, at the horizon",
		NeedsLearned|NeedsPlan|NeedsHorizon, (*Measurement).encloseDrift),
	newQuantity("drift_n", "the mean of drift when N agents take the place of the true flow",
		NeedsLearned|NeedsPlan|NeedsHorizon|NeedsTeam, (*Measurement).encloseTeamDrift),
	newQuantity("policy_gap", "|true cost - learned cost| of any one policy, for the infinite population", NeedsLearned|NeedsPolicy,
		func(m *Measurement) exact.Interval {
			return m.enclosePolicyCost(True).Sub(m.enclosePolicyCost(Learned)).Abs()
		}),
	newQuantity("policy_gap_n", "|cost for N agents - cost for the infinite population| of any one policy",
		NeedsTeam|NeedsPolicy, (*Measurement).encloseTeamPolicyGap),
	newPartialQuantity("Kpi", "the least Lipschitz constant in mu of that policy, with total variation (half L1) on both sides",
		NeedsPolicy, "Kpi is not proven finite, as where a policy jumps",
		func(m *Measurement) *exact.Interval { return simplex.Kpi(m.Policy, m.Effort) }),
}

// The names of the bounds on a gap that need no theorem. Formulas cannot use them.
const (
	MaxCostGap  = "largest cost gap"  // of two total costs in the true model
	MaxModelGap = "largest model gap" // of a total cost in the true model and one in the learned model
	MaxDistance = "largest distance"  // of two distributions
)

// TrivialBounds names the bound on each gap or loss that needs no theorem.
var TrivialBounds = map[string]string{"value_gap": MaxModelGap, "policy_gap": MaxModelGap, "drift": MaxDistance, "drift_n": MaxDistance,
	"population_gap": MaxCostGap, "policy_gap_n": MaxCostGap,
	"loss_open": MaxCostGap, "loss_closed": MaxCostGap, "loss_open_n": MaxCostGap, "loss_closed_n": MaxCostGap}

var fitQuantities = []Quantity{
	newQuantity("l2_error", "the root mean square error, under the training law, of the least-squares fit of one function of mu (a cost)", NeedsFit,
		func(m *Measurement) exact.Interval { return fit.L2Error(m.Fit.Training, m.newResidual(m.fitTarget())) }),
	newQuantity("sup_error", "the largest error of that fit over all mu", NeedsFit,
		func(m *Measurement) exact.Interval { return m.encloseFitError(m.fitTarget()) }),
	newQuantity("linear_error", "the largest error over all mu of any one linear model in the same features", NeedsFit,
		func(m *Measurement) exact.Interval { return m.encloseFitError(m.Fit.Linear) }),
	newQuantity("features", "the number of features, each within [-1, 1]", NeedsFit,
		func(m *Measurement) exact.Interval { return encloseInt(len(m.Fit.Features)) }),
	newQuantity("lambda_min", "the least eigenvalue of Sigma, the mean of Phi Phi' under the training law", NeedsFit,
		func(m *Measurement) exact.Interval { return fit.LambdaMin(fit.Sigma(m.Fit.Features, m.Fit.Training)) }),
	newPartialQuantity("kappa", "the square root of the sup over mu of Phi' inverse(Sigma) Phi", NeedsFit, "kappa is infinite, since Sigma is singular",
		func(m *Measurement) *exact.Interval {
			return fit.Kappa(len(m.True.States), m.Fit.Features, m.Fit.Training, m.Effort)
		}),
}
