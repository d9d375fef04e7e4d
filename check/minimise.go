package check

import "iter"

// Minimise replaces c by a smaller case that still fails, until none does or it has called fails budget times.
func Minimise[C any](c C, shrink func(C) iter.Seq[C], budget int, fails func(C) bool) C {
	return MinimiseInPasses(c, []func(C) iter.Seq[C]{shrink}, budget, fails)
}

// MinimiseInPasses is Minimise with the edits split into passes, which it runs in turn until none succeeds.
// After a success it continues at the same index of the same pass, so the candidates that just failed are not
// tried again. They are computed again, so short passes are faster than one long pass.
func MinimiseInPasses[C any](c C, passes []func(C) iter.Seq[C], budget int, fails func(C) bool) C {
	// findSmaller returns the index, at least first, of the candidate that replaced c, or -1.
	findSmaller := func(candidates iter.Seq[C], first int) int {
		index := 0
		for candidate := range candidates {
			if budget <= 0 {
				break
			}
			if index >= first {
				budget--
				if fails(candidate) {
					c = candidate
					return index
				}
			}
			index++
		}
		return -1
	}
	// exhausted counts the consecutive passes of which every candidate for the current c has been tried.
	for pass, exhausted := 0, 0; exhausted < len(passes) && budget > 0; pass = (pass + 1) % len(passes) {
		exhausted++
		for index := findSmaller(passes[pass](c), 0); index >= 0; index = findSmaller(passes[pass](c), index) {
			exhausted = 1 - min(index, 1) // the candidates before index have not been tried for the new c
		}
	}
	return c
}
