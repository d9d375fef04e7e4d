package fuzz

import (
	"fmt"
	"math"
	"slices"

	"github.com/mfcheck/mfcheck/files/transportfile"
	"github.com/mfcheck/mfcheck/internal/floats"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/linear"
	"github.com/mfcheck/mfcheck/ref/transport"
)

// validatePointCounts keeps the reference's work to seconds.
func validatePointCounts(r *request) error {
	const maxEuclideanPairs = 100_000 // each needs a root
	n, m, maxPairs := r.size("I"), r.size("J"), transportfile.MaxPairs
	if r.has("x") && len(r.entries("x")) == n { // sorting lists no pairs
		maxPairs = transportfile.MaxPoints * transportfile.MaxPoints
	} else if r.has("x") {
		maxPairs = maxEuclideanPairs
	}
	if max(n, m) > transportfile.MaxPoints || n*m > maxPairs {
		return fmt.Errorf("%s takes at most %d points a side and %d pairs of points, not %d × %d", r.op.name, transportfile.MaxPoints, maxPairs, n, m)
	}
	return nil
}

// shareMasses sometimes gives both sides the same masses, in another order.
func shareMasses(s *source, r *request) {
	if from, to := r.entries("from"), r.entries("to"); len(from) == len(to) && s.OneIn(4) {
		copy(to, from)
		slices.Reverse(to[s.IntN(len(to)):])
	}
}

// structureCosts adds the structures that costs drawn one by one seldom have.
func structureCosts(s *source, r *request) {
	shareMasses(s, r)
	n, m, costs := r.size("I"), r.size("J"), r.entries("cost")
	points := make([]float64, max(n, m))
	for i := range points {
		points[i] = float64(s.Between(0, 9))
	}
	unit, huge, chosen := pick(s, 1, 0.1, 1e7/3, 1e7/3, 1e9/7), pick(s, 1e12, 5e15, 1e16, 1e18), s.IntN(n*m)
	addHugeCost := func(isChosen bool, cost float64) float64 {
		if isChosen {
			return cost
		}
		return float64(s.Between(0, 3))
	}
	styles := []func(i, j int) float64{
		func(i, j int) float64 { return math.Abs(points[i] - points[j]) },
		func(i, j int) float64 { return (points[i] - points[j]) * (points[i] - points[j]) },
		func(i, j int) float64 { return (points[i] + points[j]) * unit },     // every plan ties, up to rounding
		func(i, j int) float64 { return addHugeCost(i*m+j == chosen, huge) }, // a forbidden route
		func(i, j int) float64 { return addHugeCost(i*m+j == chosen, huge) },
		func(i, _ int) float64 { return addHugeCost(i == chosen/m, -huge) },          // a source with a large reward
		func(i, j int) float64 { return -huge * (1 + float64(points[i]*points[j])) }, // a maximisation
	}
	if style := s.IntN(3 * len(styles)); style < len(styles) {
		for cell := range costs {
			costs[cell] = exact.FromFloat(styles[style](cell/m, cell%m))
		}
	}
}

func solveTransport(r *request) *solution {
	from, to, cost := r.entries("from"), r.entries("to"), r.rows("cost")
	best := transport.Solve(from, to, cost)
	s, plan := (&solution{measuredPart: "plan"}).setValue(best.Value), make([]exact.Q, len(from)*len(to))
	s.parts["plan"], s.maxInput = plan, maxAbs(r.entries("cost"))
	for _, move := range best.Plan {
		plan[move.From*len(to)+move.To] = move.Mass
		s.scale += float64(move.Mass.Float() * cost[move.From][move.To].Abs().Float())
	}
	s.rounding = float64(r.format.methodError * s.scale)
	if len(r.rescaled) > 0 { // a program may move the excess mass along any route
		s.rounding += float64(r.format.methodError * s.maxInput)
	}
	s.measure = func(v *verifier, plan []exact.Q) {
		v.compareMass(minNegative(plan), exact.Zero, "the plan's most negative mass")
		rows := chunk(plan, len(to))
		for i, row := range rows {
			v.compareMass(exact.Sum(row), from[i], "the sum of the plan's row %d", i)
		}
		for j, column := range linear.Transpose(rows) {
			v.compareMass(exact.Sum(column), to[j], "the sum of the plan's column %d", j)
		}
		v.compare(exact.Dot(plan, r.entries("cost")), best.Value, "the plan's cost")
	}
	return s
}

// minNegative returns the least entry, or 0 if none is negative.
func minNegative(masses []exact.Q) exact.Q {
	return slices.MinFunc(masses, exact.Q.Cmp).Min(exact.Zero)
}

// structurePoints draws the usual orders, and coordinates whose powers fit every precision. They are often integers.
func structurePoints(s *source, r *request) {
	shareMasses(s, r)
	r.entries("p")[0] = exact.FromFloat(pick(s, 1, 1, 1, 1, 2, 2, 2, 2, 3, 4, 1.5))
	unit, offset, reach := exact.MustParse(pick(s, "1", "1", "1", "1", "1/10", "1/8", "1/1000", "1/1048576", "1000")), pick(s, 0, 0, 0, 0, 10, 1000), pick(s, 2, 9, 9, 200)
	for _, coordinates := range [][]exact.Q{r.entries("x"), r.entries("y")} {
		for i := range coordinates {
			coordinates[i] = exact.Int(offset + s.Between(-reach, reach)).Mul(unit)
		}
	}
}

// enclosePower encloses aᵇ for a ≥ 0 and b > 0.
func enclosePower(a, b exact.Q) exact.Interval {
	const precision = 72
	switch numerator, denominator, isSmall := b.Small(); {
	case a.IsZero() || a.Equal(exact.One):
		return exact.Point(a)
	case isSmall && denominator == 1:
		return exact.Point(a.Pow(int(numerator)))
	case isSmall && denominator == 2:
		return exact.Sqrt(a.Pow(int(numerator)), precision)
	case isSmall && denominator == 4:
		root := exact.Sqrt(a.Pow(int(numerator)), precision)
		return exact.Interval{Lo: exact.Sqrt(root.Lo, precision).Lo, Hi: exact.Sqrt(root.Hi, precision).Hi}
	}
	exponent := exact.Log(a, precision).Scale(b).Round(precision)
	return exact.Interval{Lo: exact.Exp(exponent.Lo, precision).Lo, Hi: exact.Exp(exponent.Hi, precision).Hi}
}

// solveWasserstein encloses the least Σπ·|x − y|ᵖ by the cost of a plan that is optimal for the
// costs rounded down. On the line the cost is convex, so the sorted plan is optimal.
func solveWasserstein(r *request) *solution {
	dimension, p := len(r.entries("x"))/r.size("I"), r.scalar("p")
	a := transport.Cloud{Points: chunk(r.entries("x"), dimension), Masses: r.entries("from")}
	b := transport.Cloud{Points: chunk(r.entries("y"), dimension), Masses: r.entries("to")}
	encloseCost := func(i, j int) exact.Interval {
		var square exact.Q
		for d, coordinate := range a.Points[i] {
			square = square.Add(coordinate.Sub(b.Points[j][d]).Pow(2))
		}
		return enclosePower(square, p.Mul(exact.Half))
	}
	var plan transport.Plan
	if dimension == 1 {
		plan = transport.Sorted(a, b)
	} else {
		lowerCosts := make([]exact.Q, len(a.Points)*len(b.Points))
		for cell := range lowerCosts {
			lowerCosts[cell] = encloseCost(cell/len(b.Points), cell%len(b.Points)).Lo
		}
		plan = transport.Solve(a.Masses, b.Masses, chunk(lowerCosts, len(b.Points))).Plan
	}
	var power exact.Interval
	for _, move := range plan {
		power = power.Add(encloseCost(move.From, move.To).Scale(move.Mass))
	}
	distance := enclosePower(power.Lo, exact.One.Div(p))
	if !power.IsPoint() {
		distance.Hi = enclosePower(power.Hi, exact.One.Div(p)).Hi
	}
	// Rounding the points moves the distance by their own error. Rounding the masses by ε moves its power by ε·diameterᵖ.
	coordinates, epsilon := slices.Concat(r.entries("x"), r.entries("y")), r.format.methodError
	diameter := slices.MaxFunc(coordinates, exact.Q.Cmp).Sub(slices.MinFunc(coordinates, exact.Q.Cmp)).Float() * math.Sqrt(float64(dimension))
	s := &solution{scale: distance.Hi.Float(), maxInput: maxAbs(coordinates)}
	massError := diameter * estimatePower(epsilon, 1/p.Float())
	if massError < s.scale { // the root has a finite slope there
		massError = epsilon * diameter * estimatePower(diameter/s.scale, p.Float()-1)
	}
	s.rounding = massError + float64(epsilon*s.maxInput)
	return s.setEnclosure(distance)
}

func estimatePower(a, b float64) float64 { return floats.Exp(b * floats.Log(a)) }

// drawNoisyDistribution often makes the row a distribution with some noise, as a fit gives.
func drawNoisyDistribution(s *source, r *request) {
	if s.OneIn(2) {
		total, noise := pick(s, 4, 16, 64, 10, 100), pick(s, 0x1p-3, 0x1p-5, 0x1p-20)
		for x, count := range s.Partition(total, r.size("X")) {
			r.entries("row")[x] = exact.Frac(count, total).Add(exact.FromFloat(noise * float64(s.Between(-2, 2))))
		}
	}
}

// solveProjection allows for the row's rounding, which a Euclidean projection carries into its masses by subtracting a threshold.
func solveProjection(r *request) *solution {
	row := r.entries("row")
	nearest := ref.Project(row)
	return &solution{parts: map[string][]exact.Q{valuePart: nearest}, scale: 1, zeroError: 1, rounding: r.format.methodError * max(1, maxAbs(row)),
		measuredPart: valuePart, measure: func(v *verifier, law []exact.Q) {
			v.compare(minNegative(law), exact.Zero, "the value's most negative mass")
			v.compare(exact.Sum(law), exact.One, "the sum of the value")
			v.compare(ref.TV(law, row).Sub(ref.TV(nearest, row)), exact.Zero, "the value's distance from the row, beyond the least,")
		}}
}
