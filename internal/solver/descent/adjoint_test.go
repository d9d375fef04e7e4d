package descent

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/internal/floats"
)

// Raising the logit of an action by h raises the cost by about h·μ(x)·γ(u|x)·(its advantage − their mean).
func TestAdvantagesAgreeWithFiniteDifferences(t *testing.T) {
	m, err := modelfile.ParseIndexed("model.yaml", []byte(`{states: 2, actions: 2, horizon: 3, discount: 0.9, start: [0.3, 0.7],
"cost[x, u]": "nu[u]^2 + sqrt(joint[x, u]) + if(mu[0] >= 0.4, mu[1], 2*mu[0])*(u + t) + mu[floor(1.9*mu[1])]", "terminal[x]": "x*log(mu[x])",
"transition[x, u, y]": "if(y == u, 1 - mu[x]*nu[0], mu[x]*nu[0])"}`))
	if err != nil {
		t.Fatal(err)
	}
	const h = 1e-6
	s := Problem{Model: m, Start: floats.FromRationals(m.Start)}.newSolver(RandomRules(m, m.Horizon, rand.New(rand.NewPCG(1, 2))), 0)
	if err := s.simulate(s.current); err != nil {
		t.Fatal(err)
	}
	s.differentiate()
	for step, rule := range s.current.Rules {
		for pair, probability := range rule {
			for i, logits := range s.current.logits {
				copy(s.trial.logits[i], logits)
			}
			s.trial.logits[step][pair] += h
			advantages, other := s.advantages[step], pair^1
			expected := s.current.Mu[step][pair/2] * probability * rule[other] * (advantages[pair] - advantages[other])
			if err := s.simulate(s.trial); err != nil || math.Abs((s.trial.Cost-s.current.Cost)/h-expected) > 1e-5 {
				t.Errorf("step %d, pair %d: the slope is %v, expected %v (%v)", step, pair, (s.trial.Cost-s.current.Cost)/h, expected, err)
			}
		}
	}
}
