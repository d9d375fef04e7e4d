package fuzz_test

import (
	"errors"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/fuzz"
	"github.com/mfcheck/mfcheck/internal/floats"
)

// TV implements fuzz.TotalVariator.
func (s floatSolver) TV(mu, nu []float64) (float64, error) {
	var total, largest float64
	for x := range mu {
		gap := math.Abs(mu[x] - nu[x])
		if s.hasFault("single-precision") {
			gap = math.Abs(float64(float32(mu[x]) - float32(nu[x])))
		}
		total, largest = total+gap, max(largest, gap)
	}
	switch s.fault {
	case "l1-not-halved":
		return total, nil
	case "largest-entry":
		return largest, nil
	}
	return total / 2, nil
}

// Transport implements fuzz.Transporter.
func (s floatSolver) Transport(from, to []float64, cost [][]float64) (total float64, _ error) {
	n, m := len(from), len(to)
	if s.hasFault("transposed-cost") && n == m {
		cost = transpose(cost)
	}
	if s.hasFault("negative-costs-clipped") {
		cost = tabulate(n, func(i int) []float64 { return tabulate(m, func(j int) float64 { return max(cost[i][j], 0) }) })
	}
	if s.hasFault("exact-totals") && floats.Sum(from) != floats.Sum(to) {
		return 0, errors.New("the problem is infeasible")
	}
	for i, row := range s.findPlan(from, to, cost) {
		for j, mass := range row {
			if !s.hasFault("large-rewards-ignored") || cost[i][j] >= -1e15 {
				total += float64(mass * cost[i][j])
			}
		}
	}
	return total, nil
}

// findPlan uses successive shortest paths.
func (s floatSolver) findPlan(from, to []float64, cost [][]float64) [][]float64 {
	n, m, minimum := len(from), len(to), 0.0
	if s.hasFault("small-masses-dropped") {
		minimum = 1e-8
	}
	remaining := slices.Concat(from, to) // sources, then sinks
	plan, potential := tabulate(n, func(int) []float64 { return make([]float64, m) }), make([]float64, n+m)
	for j, column := range transpose(cost) {
		potential[n+j] = slices.Min(column)
	}
	for source := range n {
		for remaining[source] > minimum && slices.Max(remaining[n:]) > 0 {
			path := s.findPath(source, remaining, plan, cost, potential)
			if path == nil {
				break
			}
			mass := min(remaining[path[0]], remaining[path[len(path)-1]])
			for k := 2; k < len(path); k += 2 {
				mass = min(mass, plan[path[k]][path[k-1]-n])
			}
			for k := 0; k < len(path); k += 2 {
				if plan[path[k]][path[k+1]-n] += mass; k > 0 {
					plan[path[k]][path[k-1]-n] -= mass
				}
			}
			remaining[path[0]] -= mass
			remaining[path[len(path)-1]] -= mass
		}
	}
	return plan
}

// findPath runs Dijkstra's algorithm on reduced costs, from the source to the nearest sink that has room.
func (s floatSolver) findPath(source int, remaining []float64, plan, cost [][]float64, potential []float64) []int {
	n, infinity, margin := len(plan), math.Inf(1), 0.0
	switch s.fault {
	case "north-west-corner":
		return []int{source, n + slices.IndexFunc(remaining[n:], func(capacity float64) bool { return capacity > 0 })}
	case "greedy":
		return findCheapestCell(remaining, cost)
	case "big-m":
		infinity = 1e9
	case "absolute-epsilon":
		margin = 1e-7
	}
	distance, before, done := slices.Repeat([]float64{infinity}, len(remaining)), make([]int, len(remaining)), make([]bool, len(remaining))
	distance[source] = 0
	at := source
	for at < n || remaining[at] <= 0 {
		done[at] = true
		nearest := -1
		for next := range remaining {
			step := math.Inf(1)
			if at < n && next >= n {
				step = cost[at][next-n]
			} else if at >= n && next < n && plan[next][at-n] > 0 {
				step = -cost[next][at-n]
			}
			if reach := distance[at] + (step + potential[at] - potential[next]); !done[next] && reach < distance[next]-margin {
				distance[next], before[next] = reach, at
			}
			if !done[next] && distance[next] < infinity && (nearest < 0 || distance[next] < distance[nearest]-margin) {
				nearest = next
			}
		}
		if at = nearest; at < 0 {
			return nil
		}
	}
	for node := range potential {
		potential[node] += min(distance[node], distance[at])
	}
	path := []int{at}
	for path[0] != source {
		path = slices.Insert(path, 0, before[path[0]])
	}
	return path
}

func findCheapestCell(remaining []float64, cost [][]float64) (cell []int) {
	n := len(cost)
	for i, row := range cost {
		for j := range row {
			if remaining[i] > 0 && remaining[n+j] > 0 && (cell == nil || row[j] < cost[cell[0]][cell[1]-n]) {
				cell = []int{i, n + j}
			}
		}
	}
	return cell
}

// Dobrushin implements fuzz.DobrushinMeter.
func (s floatSolver) Dobrushin(kernel fuzz.Kernel) (delta float64, _ error) {
	type row struct {
		x, u, z int
		law     []float64
	}
	var rows []row
	for x := range kernel {
		for u := range kernel[x] {
			for z, law := range kernel[x][u] {
				if s.hasFault("centre-only") {
					law = mixRows(slices.Repeat([]float64{1 / float64(len(law))}, len(law)), kernel[x][u])
				}
				rows = append(rows, row{x, u, z, law})
			}
		}
	}
	for i, a := range rows {
		for _, b := range rows[:i] {
			switch {
			case a.x == b.x && !s.hasFault("same-state-pairs"), a.z != b.z && !s.hasFault("two-laws"):
			case a.u != b.u && s.hasFault("same-action-only"), a.x > b.x+1 && s.hasFault("neighbours-only"):
			default:
				distance, _ := s.TV(a.law, b.law)
				delta = max(delta, distance)
			}
		}
	}
	return delta, nil
}

// Project implements fuzz.Projector.
func (s floatSolver) Project(row []float64) ([]float64, error) {
	law, total := make([]float64, len(row)), 0.0
	for x, entry := range row {
		if law[x] = max(entry, 0); s.hasFault("absolute-values") {
			law[x] = math.Abs(entry)
		}
		if total += law[x]; s.hasFault("sum-before-clipping") {
			total += min(entry, 0)
		}
	}
	if total <= 0 && !s.hasFault("no-positive-entry") {
		return unitVector(len(row), 0), nil
	} else if s.hasFault("epsilon-in-divisor") {
		total += 1e-12
	}
	return tabulate(len(row), func(x int) float64 { return law[x] / total }), nil
}
