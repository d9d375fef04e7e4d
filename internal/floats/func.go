package floats

import "github.com/mfcheck/mfcheck/ref"

// At is f.At in floats.
func At(f *ref.Func, mu []float64) float64 {
	arg := func(i int) float64 { return At(f.Args[i], mu) }
	switch f.Op {
	case ref.OpFraction:
		return mu[f.Index]
	case ref.OpAdd:
		return arg(0) + arg(1)
	case ref.OpSub:
		return arg(0) - arg(1)
	case ref.OpMul:
		return float64(arg(0) * arg(1))
	case ref.OpPow:
		base, power := arg(0), 1.0
		for range f.Index {
			power = float64(power * base)
		}
		return power
	case ref.OpAbs:
		a := arg(0)
		return max(a, -a)
	case ref.OpMax:
		return max(arg(0), arg(1))
	case ref.OpMin:
		return min(arg(0), arg(1))
	case ref.OpIf:
		if arg(0) >= 0 {
			return arg(1)
		}
		return arg(2)
	case ref.OpProjected:
		mass := 0.0
		for y := range f.Args {
			mass += max(arg(y), 0)
		}
		if mass == 0 {
			return 1 / float64(len(f.Args))
		}
		return max(arg(f.Index), 0) / mass
	default:
		return f.Value.Float()
	}
}
