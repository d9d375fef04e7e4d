package fuzz_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/fuzz"
	"github.com/mfcheck/mfcheck/internal/floats"
)

func parseSpec(t testing.TB, text string) *fuzz.Spec {
	t.Helper()
	spec, err := fuzz.ParseSpec("example.yaml", []byte(strings.ReplaceAll(text, ";", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func multiplyAll(values []float64, factor float64) []float64 {
	product := make([]float64, len(values))
	floats.AddScaled(product, factor, values)
	return product
}

// specExamples pair a specification with a float program, whose algorithm often differs, and which multiplies its result by k.
var specExamples = []struct {
	name, text string
	implement  func(k float64) any
}{
	{"linear system by an inverse", "given:; gamma: discount; r[S]: real; P[S, S]: distribution;assume: [gamma > 0];return: solve(identity(S) - gamma*P, r)",
		func(k float64) any {
			return func(gamma float64, r []float64, p [][]float64) ([]float64, error) {
				system := mat.NewDense(len(r), len(r), multiplyAll(slices.Concat(p...), -gamma))
				for i := range r {
					system.Set(i, i, 1+system.At(i, i))
				}
				var value mat.VecDense
				err := system.Inverse(system)
				value.MulVec(system, mat.NewVecDense(len(r), r))
				return multiplyAll(value.RawVector().Data, k), err
			}
		}},
	{"optimal value", "over: {S: 1..4, A: 1..3};given:; r[S, A]: real; P[S, A, S]: distribution; gamma: discount;return: -optimal_value(-r, P, gamma)",
		func(k float64) any {
			return func(r [][]float64, p [][][]float64, gamma float64) ([]float64, error) {
				value, err := floatSolver{}.MDPValue(r, p, gamma)
				return multiplyAll(value, k), err
			}
		}},
	{"transport on a metric", "over: {S: 1..5};given:; p[S]: distribution; q[S]: distribution; d[S, S]: metric;return: wasserstein(p, q, d)",
		func(k float64) any {
			return func(p, q []float64, d [][]float64) (float64, error) {
				value, err := floatSolver{}.Transport(p, q, d)
				return k * value, err
			}
		}},
	{"transport with any costs", "over: {S: 1..5, T: 1..5};given:; p[S]: distribution; q[T]: distribution; c[S, T]: real;return: wasserstein(p, q, c)",
		func(k float64) any {
			return func(p, q []float64, c [][]float64) (float64, error) {
				value, err := floatSolver{}.Transport(p, q, c)
				return k * value, err
			}
		}},
	{"overflow", "given:; v[S]: real;return: log(sum(exp(v)))",
		func(k float64) any {
			return func(v []float64) float64 {
				sum := 0.0
				for _, x := range v {
					sum += math.Exp(x - slices.Max(v))
				}
				return k * (slices.Max(v) + math.Log(sum))
			}
		}},
	{"undefined cases", "given:; p[S]: distribution; q[S]: distribution;return: kl(p, q)",
		func(k float64) any {
			return func(p, q []float64) (sum float64) {
				for i := range p {
					if p[i] > 0 {
						sum += k * p[i] * (math.Log(p[i]) - math.Log(q[i]))
					}
				}
				return sum
			}
		}},
	{"cancellation", "given:; x[S]: real; w[S]: distribution;return: sqrt(w @ (x - w @ x)^2)",
		func(k float64) any {
			return func(x, w []float64) float64 {
				mean, sum := floats.Dot(w, x), 0.0
				for i := range x {
					sum += w[i] * (x[i] - mean) * (x[i] - mean)
				}
				return k * math.Sqrt(sum)
			}
		}},
	{"a choice after rounding", "given:; a[S]: real; b[S]: real;return: greedy(a/3 + b/10)",
		func(k float64) any {
			return func(a, b []float64) []float64 {
				scores, choice := multiplyAll(a, 10), make([]float64, len(a))
				floats.AddScaled(scores, 3, b)
				choice[slices.Index(scores, slices.Max(scores))] = k
				return choice
			}
		}},
	{"integers, declared before their total", "given:; m[S]: counts N; N: integer 1..50; s: element S;return: if(m[s] > 1, m[s]/N, 1)",
		func(k float64) any {
			return func(m []int, n, s int) float64 {
				if m[s] > 1 {
					return k * float64(m[s]) / float64(n)
				}
				return k
			}
		}},
}

func TestADerivedTolerancePassesACorrectProgramAndNotASmallError(t *testing.T) {
	for _, example := range specExamples {
		t.Run(example.name, func(t *testing.T) {
			spec := parseSpec(t, example.text)
			fuzz.Options{Cases: 150, Strict: true}.Test(t, spec.Implement(example.implement(1)))
			claims, _ := fuzz.Claims(spec.Implement(example.implement(1+1e-6)), fuzz.Options{})
			result := check.Run(t.Context(), claims[0], check.Settings{Cases: 20, Jobs: 1})
			requireVerdict(t, result, check.Refuted, "wrong answer")
			requireReplay(t, check.NewCounterexample(claims[0], 0, result.Refutation))
		})
	}
}

func TestADerivedToleranceCoversCancellationAndOpenChoices(t *testing.T) {
	for _, test := range []struct{ spec, variables, expected string }{
		{"given: {x: real, y: real};return: x + y - y", `"x": 1, "y": 2`, `"tolerance": 1e-09}`},
		{"given: {x: real, y: real};return: x + y - y", `"x": 1, "y": 1e16`, `e+03}`}, // 3·2⁻⁴⁴·1e16
		{"given:; a[S]: real; b[S]: real;return: greedy(a/3 + b/10)", `"a": [3, 0], "b": [0, 10]`, `"tolerance": 1e+300}`},
	} {
		var reply strings.Builder
		err := fuzz.Oracle(strings.NewReader(`{"id": 1, "op": "example", `+test.variables+"}"), &reply, parseSpec(t, test.spec))
		if err != nil || !strings.Contains(reply.String(), test.expected) {
			t.Errorf("%s at %s gives %s, %v; expected %s", test.spec, test.variables, reply.String(), err, test.expected)
		}
	}
}

func TestTiesBetweenInputsAreTested(t *testing.T) {
	chooseLast := func(q []float64) []int {
		choice, best := make([]int, len(q)), 0
		for i := range q {
			if q[i] >= q[best] {
				best = i
			}
		}
		choice[best] = 1
		return choice
	}
	requireVerdict(t, runClaim(t, parseSpec(t, "given:; q[A]: real;return: greedy(q)").Implement(chooseLast), fuzz.Options{}), check.Refuted, "wrong answer")
}

func TestAResultThatIsNotFiniteIsAFailure(t *testing.T) {
	spec := parseSpec(t, "given:; x[S]: real;return: x")
	for text, function := range map[string]any{
		`value[0]: "NaN" is not a number`:  func([]float64) []float64 { return []float64{math.NaN()} },
		`value[0]: "+Inf" is not a number`: func([]float32) []float32 { return []float32{float32(math.Inf(1))} },
	} {
		requireVerdict(t, runClaim(t, spec.Implement(function), fuzz.Options{}), check.Refuted, text)
	}
}

func TestASpecificationWithNoValueIsInconclusive(t *testing.T) {
	spec := parseSpec(t, "given:; x: real;return: 1/(x - x)")
	result := runClaim(t, spec.Implement(func(float64) float64 { return 0 }), fuzz.Options{Cases: 20})
	if requireVerdict(t, result, check.Undecided, ""); !strings.Contains(result.Reason, "division by zero") {
		t.Errorf("the reason is %q", result.Reason)
	}
}

func TestBadSpecificationsNameTheirCause(t *testing.T) {
	for text, expected := range map[string]string{
		"given: {id: real};return: id":               "cannot be named id",
		"given: {s: element S};return: s":            "cannot show its size",
		"given: {x: real};claim: x <= 1":             "claim",
		"given:; x[S]: real; y[T]: real;return: x@y": "bad.yaml:4",
	} {
		if _, err := fuzz.ParseSpec("bad.yaml", []byte(strings.ReplaceAll(text, ";", "\n"))); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s gives %v, expected %q", text, err, expected)
		}
	}
	spec := parseSpec(t, "given:; x[S]: real;return: sum(x)")
	for _, function := range []any{nil, 7, func(float64) float64 { return 0 }, func([]int) float64 { return 0 }, func([]float64) {}} {
		if _, err := fuzz.Claims(spec.Implement(function), fuzz.Options{}); err == nil || !strings.Contains(err.Error(), "func(x []float64) (float64, error)") {
			t.Errorf("%T gives %v", function, err)
		}
	}
}

func ExampleSpec_Implement() {
	spec, _ := fuzz.ParseSpec("largest.yaml", []byte("given:\n  x[S]: real\nreturn: max(x)"))
	startAtZero := func(x []float64) float64 { return max(0, slices.Max(x)) }
	claims, _ := fuzz.Claims(spec.Implement(startAtZero), fuzz.Options{})
	fmt.Println(check.Run(context.Background(), claims[0], check.Settings{}).Refutation.Outcome.Note)
	// Output: wrong answer: value is 0, not -1: off by 1, where 1e-09 is allowed
}
