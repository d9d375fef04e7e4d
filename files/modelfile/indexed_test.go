package modelfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/indexed"
)

const ring = `states: 3
actions: [stay, go]
horizon: 4
discount: 1
start: uniform
params: {step: [0, 1], toll: [1, 2, 4, 8]}
noise: {e: [3/4, 1/4]}
cost[x, u]: mu[x]
next[x, u]: mod(x + step[u]*(1 + e), 3)
`

func TestEveryExampleLoads(t *testing.T) {
	for _, name := range examples.Names() {
		if _, err := examples.IndexedModel(name); err != nil {
			t.Error(err)
		}
	}
}

func TestAnIndexedFileInMuAloneIsATable(t *testing.T) {
	m, err := modelfile.Parse("m.yaml", []byte(strings.Replace(ring, "mod(x + step[u]*(1 + e), 3)", "if(mu[0] > 1/2, 0, mod(x + step[u]*(1 + e), 3))", 1)))
	if err != nil {
		t.Fatal(err)
	}
	spread, gathered := m.At(ref.Law{exact.Half, exact.Frac(1, 6), exact.Frac(1, 3)}), m.At(ref.Dirac(3, 0))
	if diff := cmp.Diff("1/6 [1/4 0 3/4] [1 0 0]", fmt.Sprint(spread.Cost[1][1], spread.Kernel[1][1], gathered.Kernel[1][1])); diff != "" {
		t.Error(diff)
	}
}

// Each formula is the cost of state 1 and action 1 at t = 2, with the joint distribution (1, 2, 3, 4, 0, 0)/10.
func TestFormulasReadTimeAndDistributions(t *testing.T) {
	at := indexed.Point[exact.Interval]{Time: 2, Used: func(x, u int) bool { return x == 1 && u == 1 }}
	for _, mass := range []int{1, 2, 3, 4, 0, 0} {
		at.Joint = append(at.Joint, exact.Point(exact.Frac(mass, 10)))
	}
	for _, mass := range []int{3, 7, 0} {
		at.Mu = append(at.Mu, exact.Point(exact.Frac(mass, 10)))
	}
	for formula, expected := range map[string]string{
		"nu[u] + nu(stay)/10": "0.64", "joint[x, u] + joint(0, go)/10": "0.42", "toll[t] + toll[t - 1]/10": "4.2", "mu[mod(t, 2)]": "0.3",
		"if(t == 2, 1, 0) + if(t != 2, 10, 0) + if(t < 2, 100, 0) + if(t > 1, 1000, 0)": "1001", "if(t > 5, toll[9], 1)": "1",
		"sum(toll[k] for k in 0..t)": "7", "(-1)^t": "1", "2^t": "4", "mu[2]^0.3": "0", "4^1.5": "8", "1/mu[x]": "1.428571429",
		"entropy(mu)": "0.6108643021", "kl(mu, [1/2, 1/2, 0])": "0.08228287851", "softmax(nu)[u]": "0.5498339973", "floor(10*mu[x] + 1/2)": "7",
	} {
		m, err := modelfile.ParseIndexed("m.yaml", []byte(strings.Replace(ring, "mu[x]", formula, 1)))
		if err != nil {
			t.Errorf("%s: %v", formula, err)
			continue
		}
		costs, err := indexed.NewEvaluator(m, indexed.Rationals{}).Costs(at)
		if err != nil {
			t.Errorf("%s: %v", formula, err)
		} else if got := fmt.Sprintf("%.10g", costs[3].Mid().Float()); got != expected {
			t.Errorf("%s: got %s, expected %s", formula, got, expected)
		}
	}
}

// Each kernel is evaluated at mu = (1/2, 1/2, 0), in a model that is general because its cost reads t.
func TestRowsOfAGeneralModel(t *testing.T) {
	const header = "states: 3\nactions: 1\nhorizon: 2\ndiscount: 1\nstart: [1, 0, 0]\ncost[x, u]: t\n"
	at := indexed.Point[exact.Interval]{Mu: []exact.Interval{exact.Point(exact.Half), exact.Point(exact.Half), {}}}
	for kernel, expected := range map[string]string{
		"noise: {e: [1/4, 3/4], f: '[e/2, 1 - e/2]'}\nnext[x, u]: e + f": "[0 5/8 3/8]",
		"noise: {e: mu}\nnext[x, u]: mod(e + 1, 3)":                      "[0 1/2 1/2]",
		"projected: true\ntransition[x, u, y]: 2*y - 1":                  "[0 1/4 3/4]",
		"projected: true\ntransition[x, u, y]: mu[y]/(y + 1) - 1/8":      "[3/4 1/4 0]",
		"projected: true\ntransition[x, u, y]: -mu[y]":                   "[1/3 1/3 1/3]",
	} {
		m, err := modelfile.ParseIndexed("m.yaml", []byte(header+kernel))
		if err != nil {
			t.Fatalf("%s: %v", kernel, err)
		}
		rows, err := indexed.NewEvaluator(m, indexed.Rationals{}).Rows(at)
		if err != nil {
			t.Fatalf("%s: %v", kernel, err)
		}
		row := make([]exact.Interval, len(m.States))
		next, probabilities := rows.Row(0)
		for i, y := range next {
			row[y] = row[y].Add(probabilities[i])
		}
		if actual := fmt.Sprint(row); actual != expected {
			t.Errorf("%s: got the row %s, expected %s", kernel, actual, expected)
		}
	}
}

func TestParametersMayHaveTheNamesOfVariables(t *testing.T) {
	m, err := modelfile.Parse("m.yaml", []byte(strings.NewReplacer("p: 0.25", "p: 0.25, mu: 2, nu: 3, t: 5, X: 7", "2*mu(a)", "mu*nu*t*X*mu(a)").Replace(clean)))
	if err != nil {
		t.Fatal(err)
	} else if cost := m.At(ref.Uniform(2)).Cost[1][0]; cost.String() != "105" {
		t.Errorf("got the cost %v, expected 105", cost)
	}
}

func TestIndexedErrorsHaveTheirPositionAndCause(t *testing.T) {
	const next = "noise: {e: [3/4, 1/4]}\ncost[x, u]: mu[x]\nnext[x, u]: mod(x + step[u]*(1 + e), 3)"
	for _, c := range []struct{ old, faulty, expected string }{
		{"mod(x + step[u]*(1 + e), 3)", "x + u", "m.yaml:9:13: at x = 2, u = 1, e = 0: the next state is 3, and must be an integer from 0 to 2"},
		{"mu[x]", "mu[x + 1]", "m.yaml:8:13: at x = 2, u = 0: the index 3 is out of range"},
		{"mu[x]", "log(x)", "at x = 0, u = 0: the logarithm"},
		{"mu[x]", "mu", "expected a number, and mu is an array over [X]"},
		{"mu[x]", "e", "the index e has no meaning here"},
		{"mu[x]", "mu @ nu", "mu is [X] and nu is [U]"},
		{"mu[x]", "greedy(mu)[x]", "do not depend on the distribution"},
		{"3/4", "1/2", "the noise is no probability distribution: it sums to 3/4"},
		{"cost[x, u]", "cost[x]", "write the key as cost[x, u]"},
		{"cost[x, u]", "cost", "For one formula, write the key as cost[x, u]"},
		{"cost[x, u]", "cost[u, x]", "x already has another meaning"},
		{"cost[x, u]", "cots[x, u]", "unknown key"},
		{"step:", "x: 1, step:", "x already has another meaning"},
		{"uniform", "[1/2, 1/2]", "it has 2 entries, not 3"},
		{"uniform", "mu", "the start cannot depend on the distribution of states"},
		{"states: 3", "states: 1000000", "a count from 1 to 100000"},
		{"toll: [1, 2, 4, 8]", "toll: [[1], [2, 3]]", "different shapes"},
		{"cost[x, u]", "terminal[x]: t\ncost[x, u]", "terminal may depend only on mu"},
		{"cost[x, u]", "terminal: x\ncost[x, u]", "For one formula, write the key as terminal[x]"},
		{"cost[x, u]", "projected: true\ncost[x, u]", "projected needs transition"},
		{"cost[x, u]", "reward[x, u]: 0\ncost[x, u]", "a model has cost or reward, not both"},
		{next, "cost[x, u]: t\ntransition[x, u, y]: 1/2", "the row of state 0, action stay is no probability distribution: it sums to 3/2"},
		{next, "cost[x, u]: 0\ntransition[x, u, y]: mu[x]", "it sums to 3 at mu = {0: 1, 1: 0, 2: 0}"},
	} {
		_, err := modelfile.ParseIndexed("m.yaml", []byte(strings.Replace(ring, c.old, c.faulty, 1)))
		if err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("with %q: got %v, expected %q", c.faulty, err, c.expected)
		}
	}
}
