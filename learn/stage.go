package learn

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

const (
	loggedDigits     = 13    // the significant digits of an irrational number in a log
	maxRelativeWidth = 1e-12 // of an enclosure that stands for one number
	maxCachedEntries = 100_000
)

// stage is the model at one time and one distribution.
type stage struct {
	mu      ref.Law
	options []option // by state and action; the zero value where no agent is
}

// option is the cost and the sparse row of one state and action.
type option struct {
	cost      exact.Q
	next      []int
	sampler        // of an index in next
	isRounded bool // the row has an irrational entry
}

// stageEvaluator evaluates and caches the stages of a model.
type stageEvaluator struct {
	model                   *indexed.Model
	readsTime, readsActions bool
	rationals               *indexed.Evaluator[exact.Interval]
	// floats is much faster for logarithms. It is nil until a cost has been irrational.
	floats *indexed.Evaluator[exact.Bounds]

	cache     map[string]*stage
	stageSize int // the most costs and row entries of a stage
	key       []byte
}

func newStageEvaluator(m *indexed.Model) stageEvaluator {
	dependence := m.Dependence()
	return stageEvaluator{model: m, readsTime: dependence&indexed.OnTime != 0, readsActions: dependence&indexed.OnActions != 0,
		rationals: indexed.NewEvaluator(m, indexed.Rationals{}), cache: map[string]*stage{}, stageSize: len(m.Cost) + m.TransitionCount()}
}

// findStage returns the stage at the present time, counts and actions.
func (sim *simulator) findStage() (_ *stage, err error) {
	// The agent of an infinite population may be in a state whose fraction is rounded to 0.
	if sim.Agents == 0 && (sim.readsActions || sim.OneAgent && sim.counts[sim.agents[0].state] == 0) {
		return sim.evaluateStage()
	}
	counts := sim.counts
	if sim.readsActions {
		counts = sim.countActions()
	}
	sim.key = binary.AppendUvarint(sim.key[:0], uint64(sim.time))
	for _, count := range counts {
		sim.key = binary.AppendUvarint(sim.key, uint64(count))
	}
	s := sim.cache[string(sim.key)]
	if s == nil {
		if len(sim.cache)*sim.stageSize > maxCachedEntries {
			clear(sim.cache)
		}
		s, err = sim.evaluateStage()
		sim.cache[string(sim.key)] = s
	}
	return s, err
}

// countActions returns the number of agents in each state and action.
func (sim *simulator) countActions() []int {
	counts := make([]int, len(sim.model.Cost))
	for _, a := range sim.agents {
		counts[a.state*len(sim.pure)+a.action]++
	}
	return counts
}

// computeJoint returns the distribution of states and actions, or nil if the model does not read it.
func (sim *simulator) computeJoint() (joint ref.Law) {
	if !sim.readsActions {
		return nil
	} else if sim.Agents > 0 {
		return ref.Empirical(sim.countActions())
	}
	for x, count := range sim.counts {
		for _, probability := range sim.rule[x].law {
			joint = append(joint, exact.Frac(count, Grid).Mul(probability))
		}
	}
	return joint
}

func (sim *simulator) evaluateStage() (*stage, error) {
	s := &stage{mu: ref.Empirical(sim.counts), options: make([]option, len(sim.model.Cost))}
	joint, actions, first := sim.computeJoint(), len(sim.pure), sim.agents[0]
	isUsed := func(x, u int) bool {
		isOccupied := sim.counts[x] > 0 && (joint == nil || !joint[x*actions+u].IsZero())
		return isOccupied || sim.OneAgent && x == first.state && u == first.action
	}
	at := indexed.Point[exact.Interval]{Time: sim.time, Mu: convert(s.mu, exact.Point), Joint: convert(joint, exact.Point), Used: isUsed}
	costs, err := sim.evaluateCosts(at)
	if err != nil {
		return nil, err
	}
	rows, err := sim.rationals.Rows(at)
	if err != nil {
		return nil, err
	}
	for pair, cost := range costs {
		x, u := pair/actions, pair%actions
		if !isUsed(x, u) {
			continue
		}
		next, probabilities := rows.Row(pair)
		if isUndecided(cost) || slices.ContainsFunc(probabilities, isUndecided) {
			return nil, fmt.Errorf("state %s, action %s, at t = %d: the cost or the row depends on a comparison that enclosures cannot decide",
				sim.model.States[x], sim.model.Actions[u], sim.time)
		}
		s.options[pair] = newOption(cost, next, probabilities)
	}
	return s, nil
}

// evaluateCosts encloses the costs that are used, in floats if those decide them.
func (e *stageEvaluator) evaluateCosts(at indexed.Point[exact.Interval]) ([]exact.Interval, error) {
	if e.floats != nil {
		toBounds := func(point exact.Interval) exact.Bounds { return indexed.Bounds{}.FromRational(point.Lo) }
		bounds, err := e.floats.Costs(indexed.Point[exact.Bounds]{Time: at.Time, Mu: convert(at.Mu, toBounds), Joint: convert(at.Joint, toBounds), Used: at.Used})
		costs := make([]exact.Interval, len(bounds))
		for pair, cost := range bounds {
			if actions := len(e.model.Actions); at.Used(pair/actions, pair%actions) {
				costs[pair], _ = cost.Interval() // the evaluator has checked that it is finite
			}
		}
		if err == nil && !slices.ContainsFunc(costs, isUndecided) {
			return costs, nil
		}
	}
	costs, err := e.rationals.Costs(at)
	if e.floats == nil && slices.ContainsFunc(costs, isIrrational) {
		e.floats = indexed.NewEvaluator(e.model, indexed.Bounds{})
	}
	return costs, err
}

// newOption leaves out the entries of probability 0, and adds those of one next state.
func newOption(cost exact.Interval, next []int32, probabilities []exact.Interval) option {
	states, row := make([]int, 0, len(next)), make(ref.Law, 0, len(next))
	for i, y := range next {
		probability := toLogged(probabilities[i])
		if earlier := slices.Index(states, int(y)); earlier >= 0 {
			row[earlier] = row[earlier].Add(probability)
		} else if probability.Sign() > 0 {
			states, row = append(states, int(y)), append(row, probability)
		}
	}
	return option{toLogged(cost), states, newSampler(row), slices.ContainsFunc(probabilities, isIrrational)}
}

func convert[From, To any](items []From, f func(From) To) []To {
	results := make([]To, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

func isIrrational(value exact.Interval) bool { return !value.IsPoint() }

// isUndecided reports whether an enclosure is too wide to stand for one number.
func isUndecided(value exact.Interval) bool {
	return isIrrational(value) && value.Width().Float() > maxRelativeWidth*max(1, math.Abs(value.Hi.Float()))
}

// toLogged returns a rational number as it is, and rounds any other to loggedDigits.
func toLogged(value exact.Interval) exact.Q {
	if value.IsPoint() {
		return value.Lo
	}
	return roundToLoggedDigits(value.Mid())
}

func roundToLoggedDigits(value exact.Q) exact.Q {
	rounded, err := exact.Parse(strconv.FormatFloat(value.Float(), 'e', loggedDigits-1, 64))
	if err != nil { // it is too large for a float
		return value
	}
	return rounded
}
