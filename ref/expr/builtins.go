package expr

import (
	"slices"
	"strings"
	"sync"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// Builtin documents a built-in function or operator.
type Builtin struct {
	Name string
	// Signature gives the shapes of the parameters and of the result. A capital
	// letter is one axis, *B is any number of axes, and ~ is any shape or a scalar.
	Signature string
	Doc       string
}

// String returns a use of the function, with the shapes that are not entrywise.
func (b Builtin) String() string {
	signature := strings.TrimSuffix(strings.ReplaceAll(b.Signature, "[~]", ""), " -> ")
	if parameters, _, _ := strings.Cut(signature, " ->"); IsName(b.Name) {
		return b.Name + "(" + parameters + ")" + signature[len(parameters):]
	}
	return strings.Replace(signature, ", b", " "+b.Name+" b", 1)
}

// applyFunc writes a function's result. sizes holds the length of each symbol of
// its signature, in the order of their first use.
type applyFunc[T any] func(e *Evaluator[T], result []T, args [][]T, sizes []int)

// record is all that defines a built-in function. To add one, add a record to newRecords.
type record[T any] struct {
	Builtin
	apply applyFunc[T]
	// A reduction has combine in place of apply, and an identity if an empty range has a value.
	combine  func(e *Evaluator[T], a, b T) T
	identity *int
}

func newRecords[T any]() []record[T] {
	type evaluator = *Evaluator[T]
	function := func(name, signature, doc string, apply applyFunc[T]) record[T] {
		return record[T]{Builtin: Builtin{name, signature, doc}, apply: apply}
	}
	unary := func(name, doc string, f func(evaluator, T) T) record[T] {
		return function(name, "a[~] -> [~]", "entrywise "+doc, func(e evaluator, result []T, args [][]T, _ []int) {
			for i, a := range args[0] {
				result[i] = f(e, a)
			}
		})
	}
	binary := func(name, doc string, f func(evaluator, T, T) T) record[T] {
		return function(name, "a[~], b[~] -> [~]", "entrywise "+doc, func(e evaluator, result []T, args [][]T, _ []int) {
			for i := range result {
				result[i] = f(e, GetEntry(args[0], i), GetEntry(args[1], i))
			}
		})
	}
	reduction := func(name, doc string, identity *int, combine func(evaluator, T, T) T) record[T] {
		return record[T]{Builtin: Builtin{name, "a[*B]", doc}, combine: combine, identity: identity}
	}
	// byRow applies f to each row of the first argument, and of the last; a scalar result has one row.
	byRow := func(f func(e evaluator, a, b []T) T) applyFunc[T] {
		return func(e evaluator, result []T, args [][]T, _ []int) {
			length := len(args[0]) / len(result)
			for i := range result {
				result[i] = f(e, getRow(args[0], i, length), getRow(args[len(args)-1], i, length))
			}
		}
	}
	return []record[T]{
		binary("+", "sum", evaluator.Add),
		binary("-", "difference", evaluator.Sub),
		binary("*", "product", evaluator.Mul),
		binary("/", "quotient", evaluator.Div),
		binary("^", "power; a negative base needs an integer exponent, and 0^0 is 1", evaluator.power),
		function("@", "a[*A, K], b[K, *B] -> [*A, *B]", "contracts the last axis of a with the first of b", func(e evaluator, result []T, args [][]T, sizes []int) {
			e.multiply(result, args[0], args[1], sizes[1])
		}),
		function("if", "a < b, then, otherwise", "evaluates only the chosen branch", nil),
		function("array", "e for s in S", "stacks the values of e along a new first axis", nil),
		function("expectation", "e for m in multinomial(n, P)", "the exact mean of e over the counts m of n independent draws from P, or of n[x] draws from each row P[x]", nil),
		reduction("sum", "the sum of an array's entries; or entrywise, of several arguments, of `e for s in S` or of `e for k in a..b`", new(0), evaluator.Add),
		reduction("prod", "the product, as in sum", new(1), evaluator.Mul),
		reduction("max", "the maximum, as in sum", nil, evaluator.Max),
		reduction("min", "the minimum, as in sum", nil, evaluator.Min),
		unary("abs", "absolute value", evaluator.Abs),
		unary("sqrt", "square root", evaluator.Sqrt),
		unary("exp", "exponential", evaluator.Exp),
		unary("log", "natural logarithm", evaluator.Log),
		unary("floor", "floor", evaluator.Floor),
		binary("mod", "a − b·floor(a/b)", func(e evaluator, a, b T) T { return e.Sub(a, e.Mul(b, e.Floor(e.Div(a, b)))) }),
		binary("geometric", "Σ a^k over 0 ≤ k < b", func(e evaluator, a, b T) T {
			sum := e.zero
			for range e.requireInt(b, errInteger) {
				e.charge(1)
				sum = e.Add(e.Mul(sum, a), e.one)
			}
			return sum
		}),
		function("size", "set[S]", "the number of elements", func(e evaluator, result []T, _ [][]T, sizes []int) { result[0] = e.FromInt(sizes[0]) }),
		function("identity", "set[S] -> [S, S]", "the identity matrix", func(e evaluator, result []T, _ [][]T, sizes []int) {
			fill(result, e.zero)
			for i := range sizes[0] {
				result[i*sizes[0]+i] = e.one
			}
		}),
		function("transpose", "M[A, B] -> [B, A]", "the transpose", func(_ evaluator, result []T, args [][]T, sizes []int) { transpose(result, args[0], sizes[0]) }),
		function("solve", "M[S, S], b[S, *B] -> [S, *B]", "the x with M @ x = b; undefined if M is singular", func(e evaluator, result []T, args [][]T, sizes []int) {
			copy(result, args[1])
			e.solve(append(e.allocate(len(args[0]))[:0], args[0]...), result, sizes[0])
		}),
		function("sup_norm", "a[*B]", "the largest absolute entry", byRow(func(e evaluator, a, _ []T) T { return e.supNorm(a) })),
		function("l1_norm", "a[*B]", "the sum of the absolute entries", byRow(func(e evaluator, a, _ []T) T {
			return e.sumTerms(len(a), func(i int) T { return e.Abs(a[i]) })
		})),
		function("span", "a[*B]", "the largest entry minus the least", byRow(func(e evaluator, a, _ []T) T { return e.Sub(reduce(a, e.Max), reduce(a, e.Min)) })),
		function("tv", "p[*B, X], q[*B, X] -> [*B]", "total variation: half the L1 distance", byRow(evaluator.totalVariation)),
		function("entropy", "p[*B, X] -> [*B]", "−Σ p·log p, with 0·log 0 = 0", byRow(func(e evaluator, p, _ []T) T {
			return e.Sub(e.zero, e.sumTerms(len(p), func(i int) T { return e.relativeEntropy(p[i], e.one) }))
		})),
		function("kl", "p[*B, X], q[*B, X] -> [*B]", "Σ p·log(p/q), with 0·log(0/q) = 0", byRow(func(e evaluator, p, q []T) T {
			return e.sumTerms(len(p), func(i int) T { return e.relativeEntropy(p[i], q[i]) })
		})),
		function("softmax", "v[*B, X] -> [*B, X]", "exp(v)/sum(exp(v)) along the last axis", func(e evaluator, result []T, args [][]T, sizes []int) {
			for i := range sizes[0] {
				v, weights := getRow(args[0], i, sizes[1]), getRow(result, i, sizes[1])
				largest := e.Center(reduce(v, e.Max)) // any shift cancels; this one prevents overflow
				for x := range v {
					weights[x] = e.Exp(e.Sub(v[x], largest))
				}
				total := e.sum(weights)
				for x := range weights {
					weights[x] = e.Div(weights[x], total)
				}
			}
		}),
		function("wasserstein", "p[X], q[Y], cost[X, Y]", "the least Σ π·cost over the couplings π of p and q", func(e evaluator, result []T, args [][]T, _ []int) {
			result[0] = e.wasserstein(args[0], args[1], args[2])
		}),
		function("dobrushin", "P[*B, Y]", "the largest tv between two rows", func(e evaluator, result []T, args [][]T, sizes []int) {
			result[0] = e.zero
			for i := range sizes[0] {
				e.charge(i * sizes[1])
				for j := range i {
					result[0] = e.Max(result[0], e.totalVariation(getRow(args[0], i, sizes[1]), getRow(args[0], j, sizes[1])))
				}
			}
		}),
		function("stationary", "P[S, S] -> [S]", "the stationary distribution; undefined unless it is unique", func(e evaluator, result []T, args [][]T, _ []int) {
			e.stationary(result, args[0])
		}),
		function("policy_mean", "pi[S, A], f[S, A, *B] -> [S, *B]", "the sum over a of pi[s, a]·f[s, a]", func(e evaluator, result []T, args [][]T, sizes []int) {
			e.policyMean(result, args[0], args[1], sizes[0])
		}),
		function("greedy", "Q[*B, A] -> [*B, A]", "one-hot on the first largest entry of each row", func(e evaluator, result []T, args [][]T, sizes []int) {
			fill(result, e.zero)
			for i := range sizes[0] {
				result[i*sizes[1]+e.argmax(getRow(args[0], i, sizes[1]))] = e.one
			}
		}),
		function("policy_value", "r[S, A], P[S, A, S], gamma, pi[S, A] -> [S]", "the discounted sum of rewards under pi", func(e evaluator, result []T, args [][]T, sizes []int) {
			e.policyMean(result, args[3], args[0], sizes[0])
			e.solve(e.discountedSystem(args[1], args[2][0], args[3], sizes[0]), result, sizes[0])
		}),
		function("optimal_value", "r[S, A], P[S, A, S], gamma -> [S]", "the largest discounted sum of rewards", func(e evaluator, result []T, args [][]T, _ []int) {
			e.optimalValue(result, args[0], args[1], args[2][0])
		}),
		function("occupancy", "P[S, A, S], gamma, pi[S, A], mu[S] -> [S]", "the discounted distribution of states from mu; it sums to 1", func(e evaluator, result []T, args [][]T, sizes []int) {
			gamma, system := args[1][0], e.allocate(sizes[0]*sizes[0])
			transpose(system, e.discountedSystem(args[0], gamma, args[2], sizes[0]), sizes[0])
			for s, mass := range args[3] {
				result[s] = e.Mul(e.Sub(e.one, gamma), mass)
			}
			e.solve(system, result, sizes[0])
		}),
	}
}

// records serves the checker, which reads only what is the same for every number type.
var records = newRecords[exact.Interval]()

var getSignatures = sync.OnceValue(func() (signatures []signature) {
	for _, r := range records {
		signatures = append(signatures, parseSignature(r.Signature))
	}
	return signatures
})

func findRecord(name string) int {
	return slices.IndexFunc(records, func(r record[exact.Interval]) bool { return r.Name == name })
}

// Builtins lists the built-in functions and operators.
func Builtins() (builtins []Builtin) {
	for _, r := range records {
		builtins = append(builtins, r.Builtin)
	}
	return builtins
}
