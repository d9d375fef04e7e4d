package expr

// wasserstein solves the transport problem at the centers of its data, and widens
// the result. If the marginals move by d in L1, removing mass of at most d and adding
// at most 2d turns a plan for either problem into one for the other. So the value
// moves by at most 3d·sup|cost|, plus the mass times the largest move of a cost.
func (e *Evaluator[T]) wasserstein(p, q, cost []T) T {
	mass := e.measureMass(p)
	e.requireMass(q, mass)
	center := func(a []T) (centers []T, distance T) {
		centers, distance = e.allocate(len(a)), e.zero
		for i := range a {
			centers[i] = e.Center(a[i])
			distance = e.Add(distance, e.Abs(e.Sub(a[i], centers[i])))
		}
		return centers, distance
	}
	supply, supplyDistance := center(p)
	demand, demandDistance := center(q)
	costs, costDistance := center(cost)
	radius := e.Mul(e.Mul(e.FromInt(3), e.supNorm(costs)), e.Add(supplyDistance, demandDistance))
	value := e.allocate(1)
	e.multiply(value, e.transport(supply, demand, costs), costs, len(costs))
	return e.Widen(value[0], e.Add(radius, e.Mul(mass, costDistance)))
}

// transport returns a cheapest plan, by successive shortest paths. Vertices are the
// n sources and then the m targets. It uses up supply and demand.
func (e *Evaluator[T]) transport(supply, demand, cost []T) []T {
	const unreached, origin = -2, -1
	n, m := len(supply), len(demand)
	plan, distance, parent := fill(e.allocate(n*m), e.zero), e.allocate(n+m), e.indices.allocate(n+m)
	relax := func(from, to int, length T) bool {
		if parent[from] == unreached {
			return false
		}
		candidate := e.Add(distance[from], length)
		isShorter := parent[to] == unreached || e.holds(candidate, Less, distance[to])
		if isShorter {
			distance[to], parent[to] = candidate, from
		}
		return isShorter
	}
	for {
		fill(parent, unreached)
		for x := range n {
			if e.holds(supply[x], Greater, e.zero) {
				distance[x], parent[x] = e.zero, origin
			}
		}
		for hasChanged := true; hasChanged; { // Bellman–Ford; mass can also be sent back
			e.charge(2 * n * m)
			hasChanged = false
			for i, c := range cost {
				hasChanged = relax(i/m, n+i%m, c) || hasChanged
				if e.holds(plan[i], Greater, e.zero) {
					hasChanged = relax(n+i%m, i/m, e.Sub(e.zero, c)) || hasChanged
				}
			}
		}
		target := unreached
		for y := n; y < n+m; y++ {
			if parent[y] != unreached && e.holds(demand[y-n], Greater, e.zero) && (target == unreached || e.holds(distance[y], Less, distance[target])) {
				target = y
			}
		}
		if target == unreached {
			return plan
		}
		amount, source := demand[target-n], parent[target]
		for ; parent[source] != origin; source = parent[parent[source]] {
			e.charge(1)
			amount = e.Min(amount, plan[source*m+parent[source]-n])
		}
		amount = e.Min(amount, supply[source])
		supply[source], demand[target-n] = e.Sub(supply[source], amount), e.Sub(demand[target-n], amount)
		for y := target; y != origin; y = parent[parent[y]] {
			x := parent[y]
			plan[x*m+y-n] = e.Add(plan[x*m+y-n], amount)
			if parent[x] != origin {
				plan[x*m+parent[x]-n] = e.Sub(plan[x*m+parent[x]-n], amount)
			}
		}
	}
}
