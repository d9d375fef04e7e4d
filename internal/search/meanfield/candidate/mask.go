package candidate

import (
	"math/rand/v2"

	"github.com/mfcheck/mfcheck/internal/inequality"
)

// dependence says what a function may depend on.
type dependence struct {
	State, Action, Mu bool
	Curve             bool
	Differs           bool // between the true and the learned model
}

// Mask is a random choice of which ingredients an annealing run may use. Many bounds
// are attained by a trivial model, and an annealing run that may go there stays there.
// Leaving ingredients out at random makes it try every term of a bound alone,
// and constructs what a claim assumes to be 0.
type Mask struct {
	Parts       [LearnedCost]dependence
	AnyPlan     bool // the plan is Rule, whether or not that is optimal in the learned model
	Additive    bool // every row has the same dependence on μ
	Indifferent bool // the learned model ignores the action, so that all plans tie
	Steering    bool // at first, action u leads to state u
	KeepsBeta   bool
	KeepsSizes  bool // N and the horizon
	Curve       curve
	Anchor      anchor
	Basis       Basis
	FitRow      int // whose cost is fitted
}

func bernoulli(r *rand.Rand, p float64) bool { return r.Float64() < p }

func choose[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// drawMask returns a mask for a candidate that may be extended to targetStates.
func drawMask(r *rand.Rand, sp *Space, sizes Sizes, targetStates int) Mask {
	const basisOrderCount = 3
	mask := Mask{
		AnyPlan:     sp.allowsAnyPlan() && bernoulli(r, 0.6),
		Additive:    bernoulli(r, 0.75),
		Indifferent: sp.Plan && bernoulli(r, 0.5),
		KeepsBeta:   bernoulli(r, 0.6),
		KeepsSizes:  bernoulli(r, 0.5),
		Basis:       Basis{choose(r, freeFeatures, polynomials, bins), r.IntN(basisOrderCount)},
	}
	isGeneral, controlsVary := sp.Class == inequality.AnyModel, !sp.policy || !sp.PolicyIgnoresMu()
	cost, kernel := &mask.Parts[Cost], &mask.Parts[Kernel]
	for _, part := range []*dependence{cost, kernel} {
		*part = dependence{State: bernoulli(r, 0.75), Action: bernoulli(r, 0.75), Mu: sp.Class != inequality.MDP && bernoulli(r, 0.6),
			Curve: isGeneral && bernoulli(r, 0.7), Differs: true}
	}
	mask.Parts[Policy] = dependence{State: true, Mu: controlsVary && bernoulli(r, 0.6), Curve: controlsVary && bernoulli(r, 0.6)}
	mask.Parts[Features] = mask.Parts[Policy]
	// N agents differ from the limit only where the model is not linear in μγ, and then even with no error.
	curveProbability, noErrorProbability := 0.4, 0.1
	if sp.HeadCounts || sp.fit {
		curveProbability, noErrorProbability = 0.65, 0.45
	}
	if sp.learned && bernoulli(r, 0.75) {
		choose(r, cost, cost, kernel).Differs = false
		if bernoulli(r, noErrorProbability) {
			cost.Differs, kernel.Differs, mask.Indifferent = false, false, false
		}
	}
	jumpProbability := 0.1
	if sp.hasClosedLoop() { // a jump matters most where the learned model's policy sees the true μ
		jumpProbability = 0.25
	}
	switch maxStates := max(sizes.States, targetStates); {
	case sizes.States == 1:
	case maxStates == 2 && isGeneral && sp.learned && bernoulli(r, jumpProbability):
		mask.chooseStep(r, sp)
	case (isGeneral || sp.policy && controlsVary) && bernoulli(r, curveProbability):
		mask.chooseCurve(r, sp)
		if (mask.Curve == kink || sp.policy) && sizes.Actions > 1 && (sp.Plan && sp.Optimum || sp.policy) && !sp.IsFixed() && bernoulli(r, 0.35) {
			mask.chooseSteering(r, sp)
		}
	}
	if max(sizes.States, targetStates) > MaxGeneralStates {
		mask.restrictToManyStates(r, sp, sizes.Actions)
	} else if sizes.States == MaxGeneralStates && mask.Curve == kink && bernoulli(r, 0.8) {
		kernel.Curve = false // its many pieces make a case slow to decide
	}
	return mask
}

func (mask *Mask) chooseCurve(r *rand.Rand, sp *Space) {
	cost, kernel := &mask.Parts[Cost], &mask.Parts[Kernel]
	mask.Curve = choose(r, kink, notch)
	if sp.HeadCounts && bernoulli(r, 0.3) {
		mask.Curve = kink
	}
	if !sp.IsFixed() {
		mask.Anchor = choose(r, noAnchor, anchorAtStart, anchorAtFirstRow)
	}
	if mask.Curve == notch && !sp.IsFixed() && bernoulli(r, 0.6) { // a steep kernel or policy amplifies a deviation from a fixed point
		mask.Anchor, kernel.Curve, mask.Parts[Policy].Curve = anchorAtFirstRow, sp.Class == inequality.AnyModel, true
	}
	if mask.Anchor == anchorAtFirstRow { // the centre is then a fixed point of the true flow
		kernel.State, kernel.Mu, kernel.Action = false, false, kernel.Action && (sp.policy || sp.Optimum && bernoulli(r, 0.7))
	}
	if mask.Curve == notch && bernoulli(r, 0.5) { // an error of the cost would hide what the slope does to one of the kernel
		cost.Differs, kernel.Differs = false, true
		if sp.Plan && sp.Optimum && bernoulli(r, 0.7) { // actions then differ by that error alone
			mask.Indifferent, kernel.Action = true, true
		}
	}
}

// chooseSteering makes the action choose the next state, so that a plan can hold the flow at a kink by mixing actions.
func (mask *Mask) chooseSteering(r *rand.Rand, sp *Space) {
	cost, kernel := &mask.Parts[Cost], &mask.Parts[Kernel]
	mask.Steering, mask.Anchor, mask.Indifferent, cost.Curve = true, anchorAtStart, false, sp.Class == inequality.AnyModel
	*kernel = dependence{Action: true, Differs: kernel.Differs}
	if sp.HeadCounts && bernoulli(r, 0.6) {
		cost.Differs, kernel.Differs = false, false
	}
	if bernoulli(r, 0.7) {
		cost.State, cost.Action, cost.Mu = false, false, false
	}
}

func (mask *Mask) chooseStep(r *rand.Rand, sp *Space) {
	mask.Curve, mask.Indifferent = step, false
	for p := range mask.Parts {
		mask.Parts[p].Curve = false
	}
	if !sp.IsFixed() && bernoulli(r, 0.6) {
		mask.Anchor, mask.Parts[Kernel] = anchorAtJump, dependence{}
		mask.Parts[Cost].Action, mask.Parts[Cost].Differs = true, bernoulli(r, 0.7)
	}
}

// MaxGeneralStates is the most states on which any model can be decided. On more,
// only a cost has a kink, and an optimum is seldom decided unless the model is an MDP or ignores actions.
const MaxGeneralStates = 4

func (mask *Mask) restrictToManyStates(r *rand.Rand, sp *Space, actions int) {
	mask.restrictKink()
	switch {
	case !sp.Optimum || actions == 1 || mask.Steering || bernoulli(r, 0.2):
	case bernoulli(r, 0.5) || sp.IsFixed():
		mask.Additive, mask.Curve, mask.Anchor = true, noCurve, noAnchor
	default:
		mask.Indifferent, mask.Parts[Cost].Action, mask.Parts[Kernel].Action = true, false, false
	}
}

// restrictKink leaves a kink only in the cost, and not in a fit by bins.
func (mask *Mask) restrictKink() {
	if mask.Curve == kink {
		mask.Parts[Kernel].Curve, mask.Parts[Policy].Curve, mask.Parts[Features].Curve = false, false, false
		mask.Basis.Family = min(mask.Basis.Family, polynomials)
	}
}
