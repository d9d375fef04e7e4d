package learn_test

import (
	"math"
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/files/logfile"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/learn"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

func parseIndexed(t *testing.T, formulas string) *indexed.Model {
	t.Helper()
	m, err := modelfile.ParseIndexed("model", []byte("states: 3\nactions: 2\nhorizon: 3\ndiscount: 1\nstart: [1, 0, 0]\n"+formulas))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func collectSteps(t *testing.T, s learn.Simulation, m *indexed.Model, count int) (steps []logfile.Step) {
	t.Helper()
	for step, err := range s.IndexedSteps(m, count) {
		if err != nil {
			t.Fatal(err)
		}
		steps = append(steps, step)
	}
	return steps
}

func TestAgentsSeeTheTimeAndTheirOwnActions(t *testing.T) {
	const agents = 5
	m := parseIndexed(t, "cost[x, u]: 10*t + nu[1] + joint[x, u]/7\nnext[x, u]: mod(x + u + floor(2*nu[0]), 3)")
	steps := collectSteps(t, learn.Simulation{Agents: agents}, m, 30)
	for i, step := range steps {
		time, takingOne, alike := i/agents%3, 0, 0
		for _, other := range steps[i/agents*agents:][:agents] {
			takingOne += other.Action
			if other.State == step.State && other.Action == step.Action {
				alike++
			}
		}
		cost, next := exact.Int(10*time).Add(exact.Frac(7*takingOne+alike, 7*agents)), (step.State+step.Action+2*(agents-takingOne)/agents)%3
		if !step.Cost.Equal(cost) || step.Next != next || time == 0 && step.State != 0 || time > 0 && step.State != steps[i-agents].Next {
			t.Fatalf("row %d is %+v, expected the cost %v and the next state %d", i, step, cost, next)
		}
	}
}

func TestAnInfinitePopulationLogsIrrationalMasses(t *testing.T) {
	m := parseIndexed(t, "cost[x, u]: log(mu[x])\ntransition[x, u, y]: if(y == 1, exp(-nu[u]), if(y == 2, 1 - exp(-nu[u]), 0))")
	steps := collectSteps(t, learn.Simulation{}, m, 2)
	if len(steps) != 4+8 {
		t.Fatalf("the log has %d rows, expected 12", len(steps))
	}
	stay, first, last := math.Exp(-0.5), steps[0], steps[len(steps)-1]
	if math.Abs(first.Weight.Float()-stay/2) > 1e-12 || math.Abs(last.Mu[1].Float()-stay) > 1e-6 || math.Abs(last.Cost.Float()-math.Log(last.Mu[2].Float())) > 1e-12 {
		t.Errorf("the first row is %+v, and the last %+v", first, last)
	}
}

func TestASimulationStopsAtAnUndefinedCost(t *testing.T) {
	var lastErr error
	rowCount := 0
	for _, lastErr = range (learn.Simulation{Agents: 2}).IndexedSteps(parseIndexed(t, "cost[x, u]: 1/mu[0]\nnext[x, u]: 1"), 5) {
		rowCount++
	}
	if rowCount != 3 || lastErr == nil || !strings.Contains(lastErr.Error(), "state 1") {
		t.Errorf("%d rows, and the error %v", rowCount, lastErr)
	}
}

func TestEveryExampleCanBeSimulated(t *testing.T) {
	for _, name := range examples.Names() {
		m, err := examples.IndexedModel(name)
		if err != nil {
			t.Fatal(err)
		}
		if steps := collectSteps(t, learn.Simulation{Agents: 3, Restart: 2}, m, 3); len(steps) != 9 {
			t.Errorf("%s has %d rows, expected 9", name, len(steps))
		}
	}
}
