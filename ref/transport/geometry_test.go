package transport

import (
	"math/rand/v2"
	"testing"

	"github.com/mfcheck/mfcheck/ref/exact"
)

// The points lie close together and far from the first one, so floats round away most of their differences.
func TestEstimatesDoNotExceedTheCosts(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for trial := range 90 {
		cloud := Cloud{Points: [][]exact.Q{{exact.Zero, exact.Zero}}}
		for range 6 {
			draw := func() exact.Q { return exact.Int(2).Pow(trial).Add(exact.Int(random.IntN(1000))) }
			cloud.Points = append(cloud.Points, []exact.Q{draw(), draw()})
		}
		for _, kind := range []distanceKind{squared, preciseRoot, floatRoot} {
			g, estimates := newGeometry(cloud, cloud, kind), make([]float64, len(cloud.Points))
			for i := range cloud.Points {
				g.EstimateRow(i, estimates)
				for j, estimate := range estimates {
					if g.At(i, j).Less(exact.FromFloat(estimate)) {
						t.Fatalf("kind %d, %v to %v: the estimate %v exceeds the cost %v", kind, cloud.Points[i], cloud.Points[j], estimate, g.At(i, j))
					}
				}
			}
		}
	}
}
