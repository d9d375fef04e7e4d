package transport_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/exact/exactcmp"
	"github.com/mfcheck/mfcheck/ref/mdp"
	"github.com/mfcheck/mfcheck/ref/transport"
)

// costKinds give the cost of a pair, which may depend on the offset between its points.
var costKinds = []struct {
	name string
	cost func(r *rand.Rand, dx, dy float64) exact.Q
}{
	{"random", func(r *rand.Rand, _, _ float64) exact.Q { return exact.Int(r.IntN(2e6) - 1e6) }},
	{"ties", func(r *rand.Rand, _, _ float64) exact.Q { return exact.Int(r.IntN(3)) }},
	{"cloud", func(_ *rand.Rand, dx, dy float64) exact.Q { return exact.FromFloat(dx*dx + dy*dy) }},
	{"grid", func(_ *rand.Rand, dx, _ float64) exact.Q { return exact.Frac(int(20*dx), 7).Abs() }},
	{"near ties", func(r *rand.Rand, dx, _ float64) exact.Q {
		return exact.FromFloat(dx).Abs().Add(exact.Int(r.IntN(5)).Mul(exact.Half.Pow(70*r.IntN(3) + 70)))
	}},
	{"beyond floats", func(r *rand.Rand, _, _ float64) exact.Q {
		return exact.Int(r.IntN(9) - 4).Mul(exact.Int(10).Pow([]int{-330, 0, 16, 310}[r.IntN(4)]))
	}},
}

func drawCosts(r *rand.Rand, kind, m, n int) [][]exact.Q {
	points := make([][2]float64, m+n)
	for k := range points {
		points[k] = [2]float64{r.Float64(), r.Float64()}
	}
	cost := make([][]exact.Q, m)
	for i, x := range points[:m] {
		for _, y := range points[m:] {
			cost[i] = append(cost[i], costKinds[kind].cost(r, x[0]-y[0], 2*x[1]-y[1]))
		}
	}
	return cost
}

// drawAtoms returns the law of some atoms on n points, and the point of each atom.
func drawAtoms(r *rand.Rand, atoms, n int) (ref.Law, []int) {
	counts, points := make([]int, n), make([]int, atoms)
	for k := range points {
		points[k] = r.IntN(n)
		counts[points[k]]++
	}
	return ref.Empirical(counts), points
}

// cheapestMatching tries every way to pair the atoms.
func cheapestMatching(from, to []int, cost [][]exact.Q) (minimum exact.Q) {
	for k, j := range to {
		if total := cost[from[0]][j].Add(cheapestMatching(from[1:], slices.Concat(to[:k], to[k+1:]), cost)); k == 0 || total.Less(minimum) {
			minimum = total
		}
	}
	return minimum
}

func TestSolveAgreesWithEveryMatchingOfAtoms(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for trial := range 600 {
		m, n, atoms := 1+r.IntN(4), 1+r.IntN(4), 1+r.IntN(5)
		from, starts := drawAtoms(r, atoms, m)
		to, ends := drawAtoms(r, atoms, n)
		cost := drawCosts(r, trial%len(costKinds), m, n)
		expected := cheapestMatching(starts, ends, cost).Div(exact.Int(atoms))
		if diff := cmp.Diff(expected, transport.Solve(from, to, cost).Value, exactcmp.Exact()); diff != "" {
			t.Fatalf("from %v to %v at %v: %s", from, to, cost, diff)
		}
	}
}

// The sizes reach the coarse start, and the masses need one word or several.
func TestSolveGivesAProvenVertexOfLargeProblems(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	laws := []func(n int) ref.Law{ref.Uniform, func(n int) ref.Law {
		law, _ := drawAtoms(r, 2*n, n)
		return law
	}, func(n int) ref.Law {
		law, _ := drawAtoms(r, n, n)
		tiny := exact.Frac(1, 3).Pow(50)
		return ref.Mix(ref.Law{tiny, exact.One.Sub(tiny)}, []ref.Law{ref.Uniform(n), law})
	}}
	for kind := range costKinds {
		for _, law := range laws {
			for _, size := range [][2]int{{1, 30}, {30, 1}, {9, 14}, {64, 64}, {71, 60}, {210, 230}} {
				if kind > 3 && size[0] > 64 {
					continue
				}
				from, to, cost := law(size[0]), law(size[1]), drawCosts(r, kind, size[0], size[1])
				s := transport.Solve(from, to, cost)
				if err := transport.Verify(from, to, cost, s); err != nil || len(s.Plan) >= size[0]+size[1] {
					t.Errorf("%s, %v: %d moves, error %v", costKinds[kind].name, size, len(s.Plan), err)
				}
			}
		}
	}
}

func TestVerifyRefusesEachFlaw(t *testing.T) {
	half, tiny := exact.Half, exact.Half.Pow(200)
	law, cost := ref.Uniform(2), [][]exact.Q{{exact.One, exact.One}, {exact.One, exact.One}}
	for flaw, corrupt := range map[string]func(*transport.Solution){
		"":              func(*transport.Solution) {},
		"wrong source":  func(s *transport.Solution) { s.Plan[0].From = 1 },
		"wrong sink":    func(s *transport.Solution) { s.Plan[0].To = 1 },
		"no such point": func(s *transport.Solution) { s.Plan[0].To = 2 },
		"negative mass": func(s *transport.Solution) {
			s.Plan = append(s.Plan, transport.Move{Mass: half}, transport.Move{Mass: half.Neg()})
		},
		"few potentials":  func(s *transport.Solution) { s.Psi = s.Psi[:1] },
		"barely too high": func(s *transport.Solution) { s.Psi = []exact.Q{half.Add(tiny), half.Sub(tiny)} },
		"a costlier plan": func(s *transport.Solution) { s.Value, s.Psi = half, make([]exact.Q, 2) },
		"too high by 1": func(s *transport.Solution) {
			s.Phi, s.Psi = []exact.Q{exact.One, exact.One}, []exact.Q{exact.One, exact.Int(-1)}
		},
		"a gap": func(s *transport.Solution) { s.Psi[0] = half.Sub(tiny) },
	} {
		s := transport.Solution{Value: exact.One, Phi: ref.Uniform(2), Psi: ref.Uniform(2),
			Plan: transport.Plan{{From: 0, To: 0, Mass: half}, {From: 1, To: 1, Mass: half}}}
		corrupt(&s)
		if err := transport.Verify(law, law, cost, s); (err == nil) != (flaw == "") {
			t.Errorf("flaw %q: error %v", flaw, err)
		}
	}
}

func TestMongeAgreesWithEveryMap(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	searchedCount := 0
	for trial := range 500 {
		m, n := 1+r.IntN(5), 1+r.IntN(3)
		from, _ := drawAtoms(r, 8, m)
		to, _ := drawAtoms(r, 4<<r.IntN(2), n)
		cost := drawCosts(r, trial%2, m, n)
		var values []exact.Q
		for rule := range mdp.PureRules(m, n) {
			var value exact.Q
			for i := range rule {
				value = value.Add(from[i].Mul(exact.Dot(rule[i], cost[i])))
			}
			if ref.Mix(from, rule).Equal(to) {
				values = append(values, value)
			}
		}
		plan, err := transport.Monge(from, to, cost)
		if values == nil && errors.Is(err, transport.ErrNoMap) {
			continue
		}
		if values == nil || !plan.IsMap() || !plan.Couples(from, to) || !plan.Cost(cost).Equal(slices.MinFunc(values, exact.Q.Cmp)) {
			t.Fatalf("from %v to %v at %v: got %v, %v; the maps cost %v", from, to, cost, plan, err, values)
		}
		if transport.Solve(from, to, cost).Value.Less(plan.Cost(cost)) {
			searchedCount++
		}
	}
	if searchedCount < 20 {
		t.Errorf("only %d maps had to be searched for", searchedCount)
	}
}

func TestMongeSaysWhenItGivesUp(t *testing.T) {
	// Every mass is even and both demands are odd, which the search can only find by trying.
	var from ref.Law
	for i := range 41 {
		from = append(from, exact.Int(2*i+2))
	}
	demand := exact.Sum(from).Mul(exact.Half)
	if _, err := transport.Monge(from, ref.Law{demand, demand}, slices.Repeat([][]exact.Q{make([]exact.Q, 2)}, 41)); !errors.Is(err, transport.ErrTooHard) {
		t.Errorf("got %v", err)
	}
	if _, err := transport.Monge(ref.Uniform(40), ref.Uniform(19), drawCosts(rand.New(rand.NewPCG(4, 4)), 0, 40, 19)); !errors.Is(err, transport.ErrNoMap) {
		t.Errorf("got %v", err)
	}
}

// A cloud that is shifted by v is at the distance |v|, in W1 and in W2.
func TestAShiftIsAtItsLength(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for _, n := range []int{1, 7, 101} {
		for _, shift := range [][]int{{-3}, {3, 4}, {1, 1, 1}, {1, 1}} {
			a, b, square := transport.Cloud{Masses: ref.Uniform(n)}, transport.Cloud{Masses: ref.Uniform(n)}, exact.Zero
			for range n {
				var x, y []exact.Q
				square = exact.Zero
				for _, step := range shift {
					coordinate := exact.Frac(r.IntN(1000), 100)
					x, y, square = append(x, coordinate), append(y, coordinate.Add(exact.Int(step))), square.Add(exact.Int(step*step))
				}
				a.Points, b.Points = append(a.Points, x), append(b.Points, y)
			}
			w1, _ := transport.W1(a, b)
			w2, _ := transport.W2(a, b)
			if !w1.Pow(2).Contains(square) || !w2.Pow(2).Contains(square) || !w1.Width().Max(w2.Width()).Less(exact.Half.Pow(45)) {
				t.Errorf("%d points shifted by %v: W1 = %v, W2 = %v", n, shift, w1, w2)
			}
		}
	}
}

// The twin is Solve on the full table of exact distances. A coarse grid gives ties,
// the perturbation breaks them below the precision of floats, and the outlier sets the scale.
func TestCloudsAgreeWithTheFullTable(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for trial := range 300 {
		dimension, perturbation := 1+r.IntN(3), exact.Half.Pow([]int{3, 50, 56, 90, 600}[trial%5])
		var clouds [2]transport.Cloud
		for side := range clouds {
			n := 1 + r.IntN(9)
			clouds[side].Masses, _ = drawAtoms(r, 2*n, n)
			for range n {
				var point []exact.Q
				for range dimension {
					point = append(point, exact.Frac(r.IntN(3), 3).Add(exact.Int(r.IntN(9)).Mul(perturbation)))
				}
				clouds[side].Points = append(clouds[side].Points, point)
			}
		}
		a, b := clouds[0], clouds[1]
		a.Points[0][0] = exact.Int(10).Pow(7 * r.IntN(3))
		squares, roots := make([][]exact.Q, len(a.Points)), make([][]exact.Q, len(a.Points))
		for i, x := range a.Points {
			for _, y := range b.Points {
				var square exact.Q
				for k := range x {
					square = square.Add(x[k].Sub(y[k]).Pow(2))
				}
				squares[i], roots[i] = append(squares[i], square), append(roots[i], exact.Point(square).Sqrt().Lo)
			}
		}
		actual, plan := transport.W2Squared(a, b)
		if expected := transport.Solve(a.Masses, b.Masses, squares).Value; !actual.Equal(expected) || !plan.Cost(squares).Equal(expected) || !plan.Couples(a.Masses, b.Masses) {
			t.Fatalf("%v to %v: W2² is %v, expected %v", a, b, actual, expected)
		}
		w1, _ := transport.W1(a, b)
		if expected := transport.Solve(a.Masses, b.Masses, roots).Value; !w1.Widen(exact.Half.Pow(95)).Contains(expected) || !w1.Width().Less(exact.Half.Pow(95)) {
			t.Fatalf("%v to %v: W1 is %v, expected %v", a, b, w1, expected)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, n := range []int{3, 16, 128, 512, 2000} {
		for kind := range 3 {
			b.Run(fmt.Sprint(costKinds[kind].name, "/", n), func(b *testing.B) {
				law, cost := ref.Uniform(n), drawCosts(rand.New(rand.NewPCG(6, 6)), kind, n, n)
				for b.Loop() {
					transport.Solve(law, law, cost)
				}
			})
		}
	}
}
