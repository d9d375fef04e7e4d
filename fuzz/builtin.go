package fuzz

import (
	"embed"
	"reflect"
	"slices"
	"sync"
)

// definition describes a built-in operation. To add one, write its specification as operations/NAME.yaml,
// add a record to definitions and an interface to interfaces.go, and describe it in docs/protocol.md.
// In the file, a let named reply_scale is the answer's scale, and reply_NAME is a further part of the reply.
type definition struct {
	name string
	// method is the Go interface. adapt, if not nil, wraps a method whose parameters are not the variables in order.
	method reflect.Type
	adapt  func(implementation any) any

	// An operation that the language cannot state, or not fast enough, has these in place of its file's return.
	solve      func(*request) *solution
	replyParts []string             // such as "value[X]"; nil is a scalar value; a plan or a policy is optional
	validate   func(*request) error // checks what the kinds of the variables do not; may be nil

	// maxSizes bounds the generated sets, and the horizon. Options.MaxStates replaces it for the stateSets, by default X.
	maxSizes  sizeLimits
	stateSets []string
	// hasModerateNumbers keeps the generated real numbers near 1.
	hasModerateNumbers bool
	// specialise makes a case, other than the first few, harder. Then prepare makes every case valid. Either may be nil.
	specialise, prepare func(*source, *request)
	// isAffordable, if not nil, rejects generated cases whose reference is slow.
	isAffordable func(*request) bool

	tolerance   float64 // the least default of Tolerance.Relative
	cases       int     // 0 is defaultCases
	isIterative bool    // a correct program may need long for it
}

type sizeLimits = map[string]int

var (
	modelSizes = sizeLimits{"X": 4, "U": 3, "T": 5, "horizon": 4}
	mdpSizes   = sizeLimits{"X": 8, "U": 4, "horizon": 6}
	teamSizes  = sizeLimits{"X": 3, "U": 3, "T": 4, "horizon": 4}
	pointSets  = []string{"I", "J"}
	mdpReply   = []string{"value[X]", "policy[X]"}
)

var definitions = []definition{
	{name: "tv", method: reflect.TypeFor[TotalVariator](), maxSizes: sizeLimits{"X": 40}},
	{name: "transport", method: reflect.TypeFor[Transporter](), cases: 2000,
		solve: solveTransport, replyParts: []string{"value", "plan[I, J]"}, validate: validatePointCounts,
		maxSizes: sizeLimits{"I": 20, "J": 20}, stateSets: pointSets, specialise: structureCosts},
	{name: "wasserstein_1d", method: reflect.TypeFor[LineWassersteinMeter](), solve: solveWasserstein, validate: validatePointCounts,
		maxSizes: sizeLimits{"I": 12, "J": 12}, stateSets: pointSets, prepare: structurePoints},
	{name: "wasserstein", method: reflect.TypeFor[WassersteinMeter](), solve: solveWasserstein, validate: validatePointCounts,
		maxSizes: sizeLimits{"I": 6, "J": 6, "D": 3}, stateSets: pointSets, prepare: structurePoints},
	{name: "dobrushin", method: reflect.TypeFor[DobrushinMeter](), maxSizes: modelSizes, specialise: overlapRows},
	{name: "lstsq", method: reflect.TypeFor[Fitter](), solve: solveLeastSquares, replyParts: []string{"value[J]"},
		maxSizes: sizeLimits{"I": 8, "J": 6}, stateSets: []string{"J"}, specialise: structureColumns},
	{name: "project", method: reflect.TypeFor[Projector](), solve: solveProjection, replyParts: []string{"value[X]"},
		maxSizes: sizeLimits{"X": 20}, specialise: drawNoisyDistribution},
	{name: "flow", method: reflect.TypeFor[Flower](), maxSizes: modelSizes},
	{name: "plan_cost", method: reflect.TypeFor[PlanCoster](), maxSizes: modelSizes},
	{name: "open_loop_cost", method: reflect.TypeFor[OpenLooper](), maxSizes: modelSizes},
	{name: "closed_loop_cost", method: reflect.TypeFor[ClosedLooper](), maxSizes: modelSizes},
	{name: "mdp_value", method: reflect.TypeFor[MDPSolver](), isIterative: true,
		solve: solveDiscounted, replyParts: mdpReply, maxSizes: mdpSizes},
	{name: "mdp_restricted_value", method: reflect.TypeFor[RestrictedMDPSolver](), isIterative: true,
		maxSizes: sizeLimits{"X": 5, "U": 4}, prepare: allowOneAction},
	{name: "mdp_horizon_value", method: reflect.TypeFor[HorizonMDPSolver](), maxSizes: mdpSizes},
	{name: "mdp_absorbing_value", method: reflect.TypeFor[AbsorbingMDPSolver](), isIterative: true,
		solve: solveAbsorbing, replyParts: mdpReply, validate: validateAbsorbing, maxSizes: mdpSizes, prepare: makeAbsorbing},
	{name: "team_value", method: reflect.TypeFor[TeamSolver](), cases: 300, isIterative: true,
		solve: solveTeam, validate: validateTeam, maxSizes: teamSizes, specialise: addCongestion, prepare: drawAgents},
	{name: "team_open_loop_cost", method: reflect.TypeFor[TeamOpenLooper](), cases: 300,
		solve: solveTeam, validate: validateTeam, maxSizes: teamSizes, prepare: drawAgents},
	{name: "team_closed_loop_cost", method: reflect.TypeFor[TeamClosedLooper](), cases: 300,
		solve: solveTeam, validate: validateTeam, maxSizes: teamSizes, prepare: drawAgents},
	{name: "limit_value", method: reflect.TypeFor[LimitSolver](), cases: 100, isIterative: true, tolerance: 1e-6,
		solve: solveLimit, maxSizes: sizeLimits{"X": 2, "U": 3}, specialise: structureLimit},
	{name: "learn_steps", method: reflect.TypeFor[Learner](), adapt: adaptLearner,
		maxSizes: sizeLimits{"Y": 4, "D": 4, "T": 4}, stateSets: []string{"Y"}, hasModerateNumbers: true},
	{name: "exploitability", method: reflect.TypeFor[Exploiter](), maxSizes: modelSizes},
	{name: "equilibrium", method: reflect.TypeFor[EquilibriumSolver](), cases: 200, isIterative: true, tolerance: 1e-6,
		solve: solveEquilibrium, replyParts: []string{"value[T, X, U]"},
		maxSizes: sizeLimits{"X": 3, "U": 3, "horizon": 3}, prepare: makeMonotone},
	defineGradient("resnet_gradient", reflect.TypeFor[ResNetDifferentiator]()),
	defineGradient("stochastic_gradient", reflect.TypeFor[StochasticDifferentiator](), "d_sigma[N, D]"),
	defineGradient("particle_gradient", reflect.TypeFor[ParticleDifferentiator](), "d_sigma[N, D]", "d_coupling[N, K, D]"),
}

func defineGradient(name string, method reflect.Type, extraParts ...string) definition {
	return definition{name: name, method: method, cases: 300, solve: solveGradient, validate: validateGradientBits,
		replyParts: slices.Concat([]string{"value", "d_inner[N, K, D]", "d_outer[N, K, D]", "d_bias[N, K]"}, extraParts),
		maxSizes:   sizeLimits{"N": 3, "P": 3, "K": 2, "D": 3}, stateSets: []string{"D"},
		hasModerateNumbers: true, prepare: drawRootStep, isAffordable: hasShortGradient}
}

// Operations returns the name of each of the specs, or of every built-in operation if there are none.
func Operations(specs ...*Spec) []string {
	if len(specs) > 0 {
		return mapSlice(specs, (*Spec).Name)
	}
	return mapSlice(definitions, func(d definition) string { return d.name })
}

//go:embed operations/*.yaml
var specifications embed.FS

var loadBuiltinOperations = sync.OnceValue(func() []*operation {
	return mapSlice(definitions, func(d definition) *operation {
		text, _ := specifications.ReadFile("operations/" + d.name + ".yaml")
		if d.solve != nil {
			text = append(text, "return: 0"...)
		}
		op, err := compileOperation(d, d.name, text)
		if err != nil {
			panic(err)
		}
		return op
	})
})
