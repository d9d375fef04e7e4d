package team

import (
	"cmp"
	"fmt"
	"sort"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

// Limits on the size of a team. Within them a solution takes minutes, and under 1 GB.
const (
	// MaxHeadCounts bounds the states of the MDP, and MaxExactHeadCounts those of an exact solution.
	MaxHeadCounts      = 6000
	MaxExactHeadCounts = 500

	maxEntries = 8e6 // of the kernel, over all head counts
	// Over a finite horizon: pairs of a time and a head count. Exact values grow longer with each step.
	maxStages, maxExactStages = 4e6, 3000.0
	// Operations of the backups, if no box of splits could be ruled out.
	maxWork, maxExactWork = 4e11, 4e8
	// Factors in an exact transition matrix: one for each entry and agent.
	maxExactFactors = 2.2e6
	// Of a model that depends on the distribution of actions; see mixtureErrorBound.
	maxEnumeratedAgents = 400
)

// TooLarge says that a team is past a limit.
type TooLarge struct {
	Agents int
	Exact  bool
	Reason string
	// MaxAgents is the largest team that fits; it may be 0.
	MaxAgents int
}

func (e *TooLarge) Error() string {
	fits := fmt.Sprintf("at most %d agents fit", e.MaxAgents)
	if e.MaxAgents == 0 {
		fits = "no team of this model fits"
	}
	if e.Exact {
		fits += " in exact arithmetic"
	}
	return fmt.Sprintf("%d agents need %s; %s", e.Agents, e.Reason, fits)
}

// Fits returns a *TooLarge if the team is past the limits, at once. The function Solve calls it, and the others leave it to their callers.
func Fits(m *ref.Model, agents int, exactly bool) error { return tableShape(m).check(agents, exactly) }

// FitsIndexed is Fits for an indexed model.
func FitsIndexed(m *indexed.Model, agents int, exactly bool) error {
	return indexedShape(m).check(agents, exactly)
}

// shape is what a model's problem depends on, besides the values of its formulas.
type shape struct {
	stateCount, actionCount, horizon int
	// The other fields are zero for a table.
	formulaSize                                                          int
	readsTime, readsStates, readsActions, readsJoint, kernelReadsActions bool
}

func tableShape(m *ref.Model) shape {
	return shape{stateCount: len(m.States), actionCount: len(m.Actions), horizon: m.Horizon}
}

func indexedShape(m *indexed.Model) shape {
	reads := m.Dependence()
	return shape{stateCount: len(m.States), actionCount: len(m.Actions), horizon: m.Horizon, formulaSize: m.Graph.Size() + m.TransitionCount(),
		readsTime: reads&indexed.OnTime != 0, readsStates: reads&indexed.OnStates != 0, readsActions: reads&indexed.OnActions != 0,
		readsJoint: m.ReadsJoint(), kernelReadsActions: m.KernelDependence()&indexed.OnActions != 0}
}

func (s shape) pairCount() int { return s.stateCount * s.actionCount }

// cacheSize returns the number of different stages of an indexed model at one time, or 0 if they are too many to keep.
func (s shape) cacheSize(agents int) int {
	const numbersPerOption, maxCachedNumbers = 7, 3e7
	stages, occupied := 1.0, s.stateCount
	if s.readsStates {
		stages, occupied = countCompositions(s.stateCount, agents), min(s.stateCount, agents)
	}
	if s.readsActions {
		stages *= countCompositions(s.actionCount, agents)
	}
	if s.readsActions && s.readsJoint || stages*float64(s.pairCount()*(occupied+numbersPerOption)) > maxCachedNumbers {
		return 0
	}
	return int(stages)
}

func (s shape) check(agents int, exactly bool) error {
	if agents < 1 {
		return fmt.Errorf("a team needs at least 1 agent, not %d", agents)
	}
	reason := s.describeExcess(agents, exactly)
	if reason == "" {
		return nil
	}
	maxAgents := sort.Search(MaxHeadCounts, func(n int) bool { return s.describeExcess(n+1, exactly) != "" })
	return &TooLarge{agents, exactly, reason, maxAgents}
}

// describeExcess names the first limit that the team passes, or returns "".
func (s shape) describeExcess(agents int, exactly bool) string {
	// Typical counts: the backups of policy iteration, and the operations of a split or a formula's node.
	const typicalBackups, perSplit, perNode = 4, 30, 40
	headCounts, splits := countCompositions(s.stateCount, agents), countCompositions(s.pairCount(), agents)
	factors := float64(headCounts * headCounts * float64(agents))
	work, evaluations, rowStates, enumeratedAgents := float64(perSplit*splits)+factors, headCounts, s.stateCount, 0
	if s.formulaSize > 0 {
		rowStates = min(s.stateCount, agents)
	}
	if s.readsActions {
		enumeratedAgents, evaluations = agents, cmp.Or(float64(s.cacheSize(agents)), splits)
		work += float64(splits * float64(perSplit*s.pairCount()/4))
	}
	if s.kernelReadsActions {
		work += float64(splits * headCounts * float64(agents))
	}
	work += float64(evaluations * float64(perNode*s.formulaSize))
	for _, limit := range []struct {
		quantity               string
		size, maximum, ifExact float64
	}{
		{"head counts", max(headCounts, float64(agents)), MaxHeadCounts, MaxExactHeadCounts},
		{"entries of the kernel", headCounts * float64(rowStates*s.pairCount()), maxEntries, maxEntries},
		{"pairs of a time and a head count", headCounts * float64(s.horizon), maxStages, maxExactStages},
		{"factors in the transition matrix", factors, maxWork, maxExactFactors},
		{"factors in the probability of a split", float64(enumeratedAgents), maxEnumeratedAgents, maxEnumeratedAgents},
		{fmt.Sprintf("operations on %.4g splits", splits), work * float64(cmp.Or(s.horizon, typicalBackups)), maxWork, maxExactWork},
	} {
		if exactly {
			limit.maximum = limit.ifExact
		}
		if limit.size > limit.maximum {
			return fmt.Sprintf("%.4g %s, and the limit is %.4g", limit.size, limit.quantity, limit.maximum)
		}
	}
	return ""
}

// countCompositions is the size of a lattice, in a float so that it can be stated however large it is.
func countCompositions(parts, total int) float64 {
	size := 1.0
	for i := 1; i < parts; i++ {
		size = size * (float64(total) + float64(i)) / float64(i)
	}
	return size
}
