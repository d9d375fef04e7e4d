package modelfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// FormatLaw writes a law as {name: mass, ...}.
func FormatLaw(law ref.Law, names []string) string {
	entries := make([]string, len(law))
	for i, mass := range law {
		entries[i] = fmt.Sprintf("%s: %v", names[i], mass)
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

// FormatFunc writes a formula that ParseFunc reads as the same function.
// It panics on an entry of a projected row, which only a whole model can express.
func FormatFunc(f *ref.Func, states []string) string {
	sum := func(g *ref.Func) string { return FormatFunc(g, states) }
	factor := func(g *ref.Func) string {
		if g.Op == ref.OpAdd || g.Op == ref.OpSub || isNegative(g) {
			return "(" + sum(g) + ")"
		}
		return sum(g)
	}
	switch args := f.Args; {
	case f.Op == ref.OpConst:
		return f.Value.String()
	case isNegative(f):
		return "-" + factor(args[0].Neg().Mul(args[1]))
	case f.Op == ref.OpFraction:
		return "mu(" + states[f.Index] + ")"
	case f.Op == ref.OpAdd && isNegative(args[1]):
		return sum(args[0]) + " - " + strings.TrimPrefix(sum(args[1]), "-")
	case f.Op == ref.OpAdd:
		return sum(args[0]) + " + " + factor(args[1])
	case f.Op == ref.OpSub && args[0].Is(exact.Zero):
		return "-" + factor(args[1])
	case f.Op == ref.OpSub:
		return sum(args[0]) + " - " + factor(args[1])
	case f.Op == ref.OpMul:
		return factor(args[0]) + "*" + factor(args[1])
	case f.Op == ref.OpPow && slices.Contains([]ref.Op{ref.OpAdd, ref.OpSub, ref.OpMul, ref.OpPow}, args[0].Op):
		return fmt.Sprintf("(%s)^%d", sum(args[0]), f.Index)
	case f.Op == ref.OpPow:
		return fmt.Sprintf("%s^%d", sum(args[0]), f.Index)
	case f.Op == ref.OpAbs:
		return "abs(" + sum(args[0]) + ")"
	case f.Op == ref.OpMax:
		return "max(" + sum(args[0]) + ", " + sum(args[1]) + ")"
	case f.Op == ref.OpMin:
		return "min(" + sum(args[0]) + ", " + sum(args[1]) + ")"
	case f.Op == ref.OpIf && args[0].Op == ref.OpSub:
		return fmt.Sprintf("if(%s >= %s, %s, %s)", sum(args[0].Args[0]), factor(args[0].Args[1]), sum(args[1]), sum(args[2]))
	case f.Op == ref.OpIf:
		return fmt.Sprintf("if(%s >= 0, %s, %s)", sum(args[0]), sum(args[1]), sum(args[2]))
	}
	panic("modelfile: an entry of a projected row has no formula of its own")
}

// isNegative reports whether f is a negative number, or such a number times something.
func isNegative(f *ref.Func) bool {
	return f.Op == ref.OpConst && f.Value.Sign() < 0 ||
		f.Op == ref.OpMul && f.Args[0].Op == ref.OpConst && isNegative(f.Args[0])
}
