package expr

// multiply writes the product of the matrices a and b, whose shared axis has the given length.
func (e *Evaluator[T]) multiply(product, a, b []T, inner int) {
	columns := len(b) / inner
	e.charge(len(product) * inner)
	for i := range len(a) / inner {
		row := getRow(a, i, inner)
		for j := range columns {
			sum := e.Mul(row[0], b[j])
			for k := 1; k < inner; k++ {
				sum = e.Add(sum, e.Mul(row[k], b[k*columns+j]))
			}
			product[i*columns+j] = sum
		}
	}
}

func transpose[T any](result, a []T, rows int) {
	columns := len(a) / rows
	for i, entry := range a {
		result[i%columns*rows+i/columns] = entry
	}
}

// solve replaces b by the x with Ax = b, by Gaussian elimination, and destroys A. Both have n rows.
func (e *Evaluator[T]) solve(a, b []T, n int) {
	columns := len(b) / n
	e.charge(n * n * (n/3 + columns))
	for j := range n {
		pivot := j // any pivot that is not 0 is right; a large one keeps enclosures narrow
		for i := j + 1; i < n; i++ {
			if e.isZero(a[pivot*n+j]) || e.Compare(e.Center(e.Abs(a[i*n+j])), e.Center(e.Abs(a[pivot*n+j]))) == Greater {
				pivot = i
			}
		}
		swap(getRow(a, j, n), getRow(a, pivot, n))
		swap(getRow(b, j, columns), getRow(b, pivot, columns))
		e.require(a[j*n+j], Less|Greater, e.zero, errSingular)
		for i := j + 1; i < n; i++ {
			factor := e.Div(a[i*n+j], a[j*n+j])
			e.subtractScaled(getRow(a, i, n)[j+1:], factor, getRow(a, j, n)[j+1:])
			e.subtractScaled(getRow(b, i, columns), factor, getRow(b, j, columns))
		}
	}
	for j := n - 1; j >= 0; j-- {
		x := getRow(b, j, columns)
		for k := range x {
			x[k] = e.Div(x[k], a[j*n+j])
		}
		for i := range j {
			e.subtractScaled(getRow(b, i, columns), a[i*n+j], x)
		}
	}
}

func swap[T any](a, b []T) {
	for i := range a {
		a[i], b[i] = b[i], a[i]
	}
}

func (e *Evaluator[T]) subtractScaled(a []T, factor T, b []T) {
	for i := range a {
		a[i] = e.Sub(a[i], e.Mul(factor, b[i]))
	}
}

// subtractFromIdentity replaces the n × n matrix M by I − γM.
func (e *Evaluator[T]) subtractFromIdentity(m []T, gamma T, n int) {
	negated := e.Sub(e.zero, gamma)
	for i := range m {
		m[i] = e.Mul(negated, m[i])
	}
	for i := range n {
		m[i*n+i] = e.Add(e.one, m[i*n+i])
	}
}

// stationary solves (I − Pᵀ)d = 0 with Σd = 1. The equations sum to 0, so the
// last can give way to Σd = 1, and the system is then regular exactly if d is unique.
func (e *Evaluator[T]) stationary(d, kernel []T) {
	n, system := len(d), e.allocate(len(kernel))
	for s := range n {
		e.requireMass(getRow(kernel, s, n), e.one)
	}
	transpose(system, kernel, n)
	e.subtractFromIdentity(system, e.one, n)
	fill(getRow(system, n-1, n), e.one)
	fill(d, e.zero)[n-1] = e.one
	e.solve(system, d, n)
}

// policyMean writes Σ_a π[s, a]·f[s, a, …].
func (e *Evaluator[T]) policyMean(mean, policy, f []T, states int) {
	actions := len(policy) / states
	for s := range states {
		e.multiply(getRow(mean, s, len(mean)/states), getRow(policy, s, actions), getRow(f, s, len(f)/states), actions)
	}
}

// requireContraction returns ρ = γ·(the largest row sum), and fails unless no entry is
// negative and 0 ≤ ρ < 1. Then Σ γᵗPᵗ converges to (I − γP)⁻¹.
func (e *Evaluator[T]) requireContraction(kernel []T, gamma T, states int) T {
	mass := e.zero
	for i := range len(kernel) / states {
		mass = e.Max(mass, e.measureMass(getRow(kernel, i, states)))
	}
	e.require(gamma, Greater|Equal, e.zero, errDiscount)
	rate := e.Mul(gamma, mass)
	e.require(rate, Less, e.one, errDiscount)
	return rate
}

// discountedSystem returns I − γP_π.
func (e *Evaluator[T]) discountedSystem(kernel []T, gamma T, policy []T, states int) []T {
	system := e.allocate(states * states)
	e.policyMean(system, policy, kernel, states)
	e.requireContraction(system, gamma, states)
	e.subtractFromIdentity(system, gamma, states)
	return system
}

// optimalValue is policy iteration, which changes an action only for one that is
// proven better. For any v, ‖v* − v‖ ≤ ‖Tv − v‖/(1 − ρ), and the result is widened
// by that. In exact arithmetic the residual ends at 0.
func (e *Evaluator[T]) optimalValue(v, rewards, kernel []T, gamma T) {
	states, actions := len(v), len(rewards)/len(v)
	rate := e.requireContraction(kernel, gamma, states)
	choice, system, q := fill(e.indices.allocate(states), 0), e.allocate(states*states), e.allocate(len(rewards))
	improve := func(q []T) (hasChanged bool) {
		for s := range states {
			for a, value := range getRow(q, s, actions) {
				if e.Compare(value, q[s*actions+choice[s]]) == Greater {
					choice[s], hasChanged = a, true
				}
			}
		}
		return hasChanged
	}
	backUp := func() { // q = r + γPv
		e.multiply(q, kernel, v, states)
		for i, reward := range rewards {
			q[i] = e.Add(reward, e.Mul(gamma, q[i]))
		}
	}
	improve(rewards)
	for hasChanged := true; hasChanged; hasChanged = improve(q) {
		for s, a := range choice {
			v[s] = rewards[s*actions+a]
			copy(getRow(system, s, states), getRow(kernel, s*actions+a, states))
		}
		e.subtractFromIdentity(system, gamma, states)
		e.solve(system, v, states)
		backUp()
	}
	for s := range v {
		v[s] = e.Center(v[s])
	}
	backUp()
	residual := e.zero
	for s := range v {
		residual = e.Max(residual, e.Abs(e.Sub(reduce(getRow(q, s, actions), e.Max), v[s])))
	}
	radius := e.Div(residual, e.Sub(e.one, rate))
	for s := range v {
		v[s] = e.Widen(v[s], radius)
	}
}
