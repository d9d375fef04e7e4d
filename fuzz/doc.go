// Package fuzz tests other implementations against the exact reference.
//
// Each operation is a [check.Claim] that the implementation agrees with the
// reference. A Go implementation has the methods of any of the small interfaces
// here, such as [Transporter], and is tested in one line:
//
//	func TestSolver(t *testing.T) { fuzz.Test(t, solver{}) }
//	func FuzzSolver(f *testing.F) { fuzz.Fuzz(f, solver{}) }
//
// A [Spec] is an operation that a user writes in the expression language. Many
// built-in operations are such files too, in the directory operations.
//
// A program in any language speaks the JSON lines of docs/protocol.md, and is
// run by [Start]. [Oracle] answers the same protocol from the reference,
// and [WriteVectors] writes test vectors for it.
package fuzz
