package nash

import (
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/ref/indexed"
)

const (
	// pureWork is the budget, in operations, of the enumeration and of the random starts.
	pureWork = 30_000_000
	// maxResponseCount limits the best responses from one start.
	maxResponseCount = 12
	maxPureStarts    = 200
)

// setPure makes the law of state x certain of action u.
func (s *Solver) setPure(rule []float64, x, u int) {
	clear(rule[x*s.actionCount : (x+1)*s.actionCount])
	rule[x*s.actionCount+u] = 1
}

// iterateResponses replaces the policy by its best response until its exploitability is at most target, or
// keeps failing to fall. It returns the least exploitable policy. A game past pureWork is only evaluated.
func (s *search) iterateResponses(policy Policy, target float64, report func(exploitability float64)) (best Candidate) {
	const maxRises = 2
	if s.work > pureWork {
		return s.evaluate(s.ctx, policy, nil)
	}
	for i, rises := 0, 0; i < maxResponseCount && rises <= maxRises && (i == 0 || best.Exploitability > target); i++ {
		response := s.newPolicy()
		candidate := s.evaluate(s.ctx, policy, func(t int) { s.respond(policy[t], response[t], target/float64(len(policy))) })
		report(candidate.Exploitability)
		if i == 0 || candidate.Exploitability < best.Exploitability {
			best = candidate
		} else {
			rises++
		}
		policy = response
	}
	return best
}

// respond writes the best response of the time that was backed up last. A state keeps a pure action that is within tolerance of the best.
func (s *Solver) respond(rule, response []float64, tolerance float64) {
	for x, best := range s.best {
		q := s.qBest[x*s.actionCount:][:s.actionCount]
		u := slices.Index(rule[x*s.actionCount:][:s.actionCount], 1)
		if u < 0 || q[u] > best+tolerance {
			u = max(0, slices.Index(q, best))
		}
		s.setPure(response, x, u)
	}
}

// searchPure submits pure policies whose exploitability is at most target. It tries all
// pure policies if they are few. Otherwise it iterates best responses from some of them.
func (s *search) searchPure(target float64) {
	// Evaluating even the smallest game has a fixed cost.
	const overhead = 100
	submit := func(c Candidate) {
		if c.Exploitability <= target {
			s.Submit(Candidate{c.Policy.clone(), c.Cost, c.Exploitability})
		}
	}
	budget, random := pureWork/(s.work+overhead), rand.New(rand.NewPCG(0, 0))
	if s.enumeratePure(budget, func(Policy) {}) {
		s.enumeratePure(budget, func(policy Policy) { submit(s.evaluate(s.ctx, policy, nil)) })
		return
	}
	for start := 0; start < min(maxPureStarts, budget/maxResponseCount) && s.ctx.Err() == nil; start++ {
		submit(s.iterateResponses(s.drawPure(start, random), target, func(float64) {}))
	}
}

// drawPure returns first the policies that always take one action, and then in turn
// random ones that are the same in all states, the same at all times, and neither.
func (s *Solver) drawPure(index int, random *rand.Rand) Policy {
	policy := s.newPolicy()
	for t, rule := range policy {
		common := random.IntN(s.actionCount)
		for x := range s.stateCount {
			switch kind := index % 3; {
			case index < s.actionCount:
				s.setPure(rule, x, index)
			case kind == 0:
				s.setPure(rule, x, common)
			case kind == 1 && t > 0:
				copy(rule, policy[0])
			default:
				s.setPure(rule, x, random.IntN(s.actionCount))
			}
		}
	}
	return policy
}

// enumeratePure visits, in one buffer, a pure policy for each way to act in the states that
// have mass. It reports false if it gives up, because there are more than limit.
func (s *search) enumeratePure(limit int, visit func(Policy)) bool {
	// With this many choices in one policy there are too many policies, unless the choices end each other.
	const maxChoices = 64
	actions, policy := s.distinctActions(), s.newPolicy()
	digits := make([]int, len(policy)*s.stateCount) // an odometer: the index in actions[x], by time and state
	for count, changedTime := 0, 0; count < limit && s.ctx.Err() == nil; count++ {
		for t := changedTime; t < len(policy); t++ {
			for x := range s.stateCount {
				s.setPure(policy[t], x, actions[x][digits[t*s.stateCount+x]])
			}
			s.advance(t, policy[t])
		}
		visit(policy)
		last, openChoices := -1, 0
		for i, digit := range digits {
			if t, x := i/s.stateCount, i%s.stateCount; s.flow[t][x] > 0 && digit < len(actions[x])-1 {
				last, openChoices = i, openChoices+1
			}
		}
		if last < 0 || count == 0 && openChoices > maxChoices {
			return last < 0
		}
		digits[last]++
		clear(digits[last+1:])
		changedTime = last / s.stateCount
	}
	return false
}

// distinctActions lists for each state the actions that differ in cost or row from all earlier ones.
func (s *Solver) distinctActions() [][]int {
	m, actions := s.model, make([][]int, s.stateCount)
	allDiffer := m.Dependence()&indexed.OnActions != 0
	for pair := range m.Cost {
		x := pair / s.actionCount
		isSame := func(u int) bool {
			other := x*s.actionCount + u
			return m.Cost[other] == m.Cost[pair] && slices.Equal(m.Kernel[other], m.Kernel[pair])
		}
		if allDiffer || !slices.ContainsFunc(actions[x], isSame) {
			actions[x] = append(actions[x], pair%s.actionCount)
		}
	}
	return actions
}
