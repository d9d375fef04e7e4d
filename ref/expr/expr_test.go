package expr_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/internal/approx"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// newScope returns a scope with a small MDP, and its case.
func newScope(t *testing.T) (*expr.Scope, expr.Case) {
	t.Helper()
	scope := &expr.Scope{}
	states, actions := scope.AddSet("S", 2, 2), scope.AddSet("A", 1, 3)
	states.Labels = []string{"in use", "2nd"}
	c := expr.Case{Sizes: []int{2, 2}}
	add := func(name, entries string, shape ...*expr.Set) *expr.Variable {
		var values []exact.Q
		for field := range strings.FieldsSeq(entries) {
			values = append(values, exact.MustParse(field))
		}
		c.Values = append(c.Values, values)
		return scope.AddVariable(name, expr.Kind{}, shape...)
	}
	add("gamma", "1/2")
	add("r", "1 0 0 3", states, actions)
	add("P", "1 0 0 1 1/2 1/2 1 0", states, actions, states)
	add("M", "1/2 1/2 1/4 3/4", states, states)
	labelled := map[string]*expr.Variable{"mu": add("mu", "1/4 3/4", states)}
	scope.FindLabelled = func(name string) *expr.Variable { return labelled[strings.ToLower(name)] }
	for head, body := range map[string]string{
		"fibonacci(n)":      "if(n < 2, n, fibonacci(n - 1) + fibonacci(n - 2))",
		"Q(k)":              "r + gamma * P @ V(k - 1)",
		"V(k)":              "if(k > 0, array(max(Q(k)[s]) for s in S), 0*mu)",
		"d[x in S, y in S]": "if(x == y, 0, 3)",
		"scale(v, c)":       "c*v",
		"span(v)":           "7",
		"endless(n)":        "if(n < 0, 0, endless(n + 1))",
		"baseless(n)":       "1 + baseless(n)",
		"mixed(n)":          "if(n == 0, 0, mu + mixed(n - 1))",
		"circular":          "circular + 1",
	} {
		if _, _, err := scope.Define(expr.Source{Text: head}, expr.Source{Text: body}); err != nil {
			t.Fatal(err)
		}
	}
	return scope, c
}

// valueByFormula is worked out by hand.
var valueByFormula = map[string]string{
	"1 + 2*3^2 - -1":                       "20",
	"-2^2 + 2^-1 + 2^3^2":                  "1017/2",
	"0.1 + 25% + 1e-1":                     "9/20",
	"(4/9)^0.5 + 0^0 + 0^0.3":              "5/3",
	"2 × 3 − 1":                            "5",
	"MAX(1, 3, 2) + min(mu)":               "13/4",
	"max(mu, 1/2)":                         "1/2 3/4",
	"mu @ M":                               "5/16 11/16",
	"M @ mu":                               "1/2 5/8",
	"2 * P @ mu":                           "1/2 3/2 1 1/2",
	"P[1, 0] + P[0][1]":                    "1/2 3/2",
	"mu(2nd) - MU( in use )":               "1/2",
	"[1, 2] @ mu + [[1, 2], [3, 4]][1, 0]": "19/4",
	"S @ mu + size(A)":                     "11/4",
	"if(1 != 1, 1/0, mu)":                  "1/4 3/4",
	"if(1 <= 1, 5, mu)":                    "5 5",
	"sum(r[s, a]*(s + 1) for s in S for a in A)":                            "7",
	"sum(M[s] for s in S)":                                                  "3/4 5/4",
	"prod(k for k in 1..5) + prod(k for k in 1..0) + sum(k for k in 1..0)":  "121",
	"sum(j for k in 0..3 for j in 0..k)":                                    "10",
	"array(s - a for a in A for s in S)":                                    "0 1 -1 0",
	"floor(-1/2) + mod(-1, 3) + mod(6, 3)":                                  "1",
	"geometric(2, 4) + geometric(2, 0)":                                     "15",
	"identity(S) + transpose(M)":                                            "3/2 1/4 1/2 7/4",
	"solve(M, mu)":                                                          "-3/4 5/4",
	"solve([[0, 1], [1, 0]], M)":                                            "1/4 3/4 1/2 1/2",
	"sup_norm(-r) + l1_norm(r - 1)":                                         "7",
	"span(mu) + max(r) - min(r)":                                            "10",
	"tv(M, identity(S))":                                                    "1/2 1/4",
	"entropy([1, 0]) + kl([0, 1], [0, 1]) + log(1)":                         "0",
	"softmax([5, 5]) * exp(0)":                                              "1/2 1/2",
	"sqrt(abs(-9/4))":                                                       "3/2",
	"wasserstein(mu, M[0], d)":                                              "3/4",
	"dobrushin(M) + dobrushin(P)":                                           "5/4",
	"stationary(M)":                                                         "1/3 2/3",
	"greedy([[1, 2, 2], [0, 0, 0]])":                                        "0 1 0 1 0 0",
	"policy_mean(greedy(r), P)":                                             "1 0 1 0",
	"policy_value(r, P, gamma, greedy(r))":                                  "2 4",
	"optimal_value(r, P, 3/4)":                                              "36/7 48/7",
	"occupancy(P, gamma, greedy(r), mu)":                                    "5/8 3/8",
	"expectation(m^2 for m in multinomial(4, mu))":                          "7/4 39/4",
	"expectation(m[0]^2 for m in multinomial([2, 4], M))":                   "21/4",
	"expectation(1/m[0] for m in multinomial(2, [1, 0]))":                   "1/2",
	"expectation(k for m in multinomial(4, mu) for k in multinomial(m, M))": "5/4 11/4",
	"fibonacci(50)":                                                         "12586269025",
	"Q(2)":                                                                  "3/2 3/2 1 7/2",
	"scale(mu, 4) + scale(2, 3) + scale(4, mu)":                             "8 12",
}

func TestFormulasHaveTheirValuesInEachArithmetic(t *testing.T) {
	for formula, expected := range valueByFormula {
		scope, c := newScope(t)
		node, err := scope.Compile(expr.Source{Text: formula})
		if err != nil {
			t.Errorf("%s: %v", formula, err)
			continue
		}
		values, err := expr.NewCaseEvaluator(scope, &expr.Enclosures{Precision: 64}, c).Evaluate(node)
		if actual := strings.Trim(fmt.Sprint(values), "[]"); err != nil || actual != expected {
			t.Errorf("%s is %s (%v), expected %s", formula, actual, err, expected)
			continue
		}
		estimates, err := expr.NewCaseEvaluator(scope, &approx.Arithmetic{}, c).Evaluate(node)
		for i, value := range values {
			if err != nil || math.Abs(estimates[i].Value-value.Lo.Float()) > estimates[i].Error || estimates[i].Error > 1e-12*(1+value.Lo.Abs().Float()) {
				t.Errorf("%s is %v in floats (%v), expected %s", formula, estimates, err, expected)
			}
		}
	}
}

func TestEachBuiltinHasATestedValue(t *testing.T) {
	for _, builtin := range expr.Builtins() {
		if !strings.Contains(strings.ToLower(fmt.Sprint(valueByFormula)), builtin.Name) {
			t.Errorf("no formula uses %s", builtin.Name)
		}
	}
}

func TestFaultsHaveAnOffsetAndACause(t *testing.T) {
	for formula, expected := range map[string]string{
		"γ + 1":                     `0: unknown name "γ"`,
		"2 × (1 + r @ mu)":          "11: the shapes must fit a[*A, K] @ b[K, *B] -> [*A, *B], but r is [S, A] and mu is [S]",
		"r + mu":                    "2: + needs equal shapes or a scalar, but r is [S, A] and mu is [S]",
		"mu + [1, 2, 3]":            "3: + needs equal shapes or a scalar",
		"sum(mu[a] for a in A)":     "7: in mu[a] the index a is an element of A, and its axis is S",
		"mu[0, 0]":                  "6: too many indices",
		"mu[mu]":                    "3: expected a scalar",
		"tv(mu)":                    "0: tv(p[*B, X], q[*B, X]) -> [*B] takes 2 argument(s), not 1",
		"size(T)":                   `5: unknown set "T"`,
		"array(k for k in 0..2)":    "17: expected the name of a set",
		"if(mu < 1, 0, 1)":          "3: expected a scalar",
		"if(1, 0, 1)":               "0: write if(a >= b",
		"abs(1 < 2)":                "6: a comparison can only be",
		"gamma(1 - gamma)":          "0: gamma is no function",
		"2gamma":                    "1: expected an operator",
		"(1 + 2":                    "6: expected a closing bracket",
		"0,5":                       "1: unexpected comma",
		"SPAN(mu)":                  `0: unknown function "SPAN"`,
		"fibonacci":                 "0: fibonacci is a function",
		"circular":                  "0: circular is defined in terms of itself",
		"baseless(1)":               "4: baseless is defined in terms of itself, with no if",
		"mixed(2)":                  "0: the branches of a recursion need the same shape",
		"mu(3rd)":                   `0: unknown S "3rd"`,
		"expectation(1 for s in S)": "23: expected multinomial",
		strings.Repeat("(", 300):    "200: the formula is nested deeper than the limit of 200",
	} {
		scope, _ := newScope(t)
		_, err := scope.Compile(expr.Source{Text: formula})
		if fault, ok := errors.AsType[*expr.Error](err); !ok || !strings.HasPrefix(fmt.Sprint(fault.Offset, ": ", fault.Cause), expected) {
			t.Errorf("%.40s: got %#v, expected %s", formula, err, expected)
		}
	}
}

func TestFailuresHaveTheirStatus(t *testing.T) {
	for expected, formulas := range map[expr.Status][]string{
		expr.Undefined: {"1/(gamma - 1/2)", "sqrt(-1)", "log(0)", "(-1)^0.5", "0^-1", "0^-0.3", "mu[2]", "mu[-1]", "mu[1/2]", "kl(mu, [1, 0])", "entropy(-mu)",
			"stationary(identity(S))", "stationary(2*M)", "solve(0*M, mu)", "optimal_value(r, P, 1)", "optimal_value(r, -P, gamma)", "optimal_value(r, P, -gamma)",
			"policy_value(r, 2*P, gamma, greedy(r))", "max(k for k in 1..0)", "wasserstein(mu, 2*mu, d)", "wasserstein([2, -1], mu, d)",
			"expectation(m for m in multinomial(1/2, mu))", "expectation(m for m in multinomial(2, 2*mu))", "expectation(m for m in multinomial(-1, mu))"},
		expr.Undecided: {"if(sqrt(2)^2 < 2, 0, 1)", "greedy([log(4), 2*log(2)])", "solve([[0, 1], [sqrt(2)^2 - 2, 0]], mu)", "1/(exp(log(2)) - 2)", "mu[floor(sqrt(2)^2) - 1]"},
		expr.TooLarge:  {"endless(0)", "3^1e6", "exp(1e9)", "sum(0 for k in 0..1e9)", "expectation(0 for m in multinomial(1e9, [1/4, 1/4, 1/2]))"},
	} {
		for _, formula := range formulas {
			scope, c := newScope(t)
			node, err := scope.Compile(expr.Source{Text: formula})
			if err != nil {
				t.Fatalf("%s: %v", formula, err)
			}
			e := expr.NewCaseEvaluator(scope, &expr.Enclosures{Precision: 64}, c)
			e.MaxWork = 100_000
			values, err := e.Evaluate(node)
			if failure, ok := errors.AsType[*expr.Failure](err); !ok || failure.Status != expected {
				t.Errorf("%s is %v (%v), expected the status %d", formula, values, err, expected)
			}
		}
	}
}

func TestOnlyWhatChangedIsEvaluatedAndNothingIsAllocated(t *testing.T) {
	scope, c := newScope(t)
	node, err := scope.Compile(expr.Source{Text: "(optimal_value(r, P, gamma) + V(9)) @ expectation(m for m in multinomial([1, 1], M))"})
	if err != nil {
		t.Fatal(err)
	}
	e := expr.NewCaseEvaluator(scope, &approx.Arithmetic{}, c)
	evaluate := func(name string, entries ...approx.Number) (value float64, work int) {
		start := e.Work
		e.Set(scope.FindVariable(name), entries)
		values, _ := e.Evaluate(node)
		return values[0].Value, e.Work - start
	}
	zero, half, one := approx.Number{}, []approx.Number{{Value: 0.5}}, approx.Number{Value: 1}
	_, fullWork := evaluate("gamma", half...)
	if _, work := evaluate("M", one, zero, one, zero); work > fullWork/4 {
		t.Errorf("a change of M took %d of %d operations", work, fullWork)
	}
	if value, _ := evaluate("gamma", zero); value != 4 {
		t.Errorf("at discount 0 the value is %v, expected 4", value)
	}
	if allocations := testing.AllocsPerRun(10, func() { evaluate("gamma", half...) }); allocations > 0 {
		t.Errorf("an evaluation made %v allocations", allocations)
	}
}
