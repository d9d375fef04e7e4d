package expr

import "github.com/mfcheck/mfcheck/ref/exact"

// Arithmetic is a number type. A value of T stands for one real number, exactly
// or within some error. An operation with no result panics with a *Failure.
type Arithmetic[T any] interface {
	FromRational(exact.Q) T
	FromInt(int) T
	Add(a, b T) T
	Sub(a, b T) T
	Mul(a, b T) T
	Div(a, b T) T
	Pow(a T, exponent int) T // exponent ≥ 0, and 0⁰ = 1
	Min(a, b T) T
	Max(a, b T) T
	Abs(a T) T
	Floor(a T) T
	Sqrt(a T) T
	Exp(a T) T
	Log(a T) T

	// Compare returns every order that a can have to b.
	Compare(a, b T) Relation
	// ToInt returns a, if it is known to be an integer that fits in 32 bits.
	ToInt(a T) (int, bool)
	// Center returns a number near a that has no error.
	Center(a T) T
	// Widen returns a value that stands for any number within |radius| of a.
	Widen(a, radius T) T

	// Hash and Same identify the arguments of memoised calls.
	Hash(a T) uint64
	Same(a, b T) bool
}

// Selector is a symbolic Arithmetic, which has a result where a test or an index is not known.
type Selector[T any] interface {
	// Select stands for if(a relation b, then, otherwise). Both branches are evaluated.
	Select(a T, relation Relation, b, then, otherwise T) T
	// Choose stands for options[index]. It must not keep the slice.
	Choose(index T, options []T) T
	// RealPow and XLogX stand for aᵇ and a·log a, whose formulas need the sign of a.
	RealPow(a, b T) T
	XLogX(a T) T
}

// holds decides whether a is in the relation to b.
func (e *Evaluator[T]) holds(a T, relation Relation, b T) bool {
	possible := e.Compare(a, b)
	if relation.isOpen(possible) {
		panic(ErrUndecided)
	}
	return possible&relation != 0
}

// require fails unless a is in the relation to b.
func (e *Evaluator[T]) require(a T, relation Relation, b T, failure *Failure) {
	if !e.holds(a, relation, b) {
		panic(failure)
	}
}

// measureMass returns the sum of the entries, and fails if one is negative.
func (e *Evaluator[T]) measureMass(entries []T) T {
	for _, entry := range entries {
		e.require(entry, Greater|Equal, e.zero, errNegative)
	}
	return e.sum(entries)
}

// requireMass fails unless the enclosure of the entries' mass contains mass.
func (e *Evaluator[T]) requireMass(entries []T, mass T) {
	if e.Compare(e.measureMass(entries), mass)&Equal == 0 {
		panic(errMass)
	}
}

// requireInt returns a as an integer, or fails.
func (e *Evaluator[T]) requireInt(a T, failure *Failure) int {
	n, ok := e.ToInt(a)
	if !ok {
		e.require(a, Equal, e.Floor(a), failure)
		panic(ErrWork) // an integer of more than 32 bits
	}
	return n
}

func (e *Evaluator[T]) isZero(a T) bool { return e.Compare(a, e.zero) == Equal }

func (e *Evaluator[T]) sum(entries []T) T { return reduce(entries, e.Add) }

func reduce[T any](entries []T, combine func(a, b T) T) T {
	result := entries[0]
	for _, entry := range entries[1:] {
		result = combine(result, entry)
	}
	return result
}

// getRow returns row i of an array whose rows have the given length.
func getRow[T any](entries []T, i, length int) []T { return entries[i*length : (i+1)*length] }

// GetEntry returns entry i of an array, or the scalar that stands for every entry.
func GetEntry[T any](entries []T, i int) T { return entries[min(i, len(entries)-1)] }

func fill[T any](entries []T, value T) []T {
	for i := range entries {
		entries[i] = value
	}
	return entries
}
