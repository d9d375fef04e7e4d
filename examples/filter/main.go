// Filter estimates the contagion rate of the model sis from a simulated log with the
// direct filter, and compares the result with the exact posterior on a grid. The
// filter's figures are measurements. It fails if they are not near the exact ones.
//
//	go run ./examples/filter [-seed S]
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/mfcheck/mfcheck/examples"
	"github.com/mfcheck/mfcheck/files/logfile"
	"github.com/mfcheck/mfcheck/learn"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/neural"
	"github.com/mfcheck/mfcheck/ref/team"
	"github.com/mfcheck/mfcheck/train"
)

const (
	healthy, sick, mingle = 0, 1, 0
	trueContagion         = 0.81

	agentCount, stepCount, reportInterval = 20, 600, 200
	particleCount, gridSize               = 2000, 200
)

var seed = flag.Uint64("seed", 0, "seed of the simulation and the filter")

// withContagion returns sis with another contagion rate.
func withContagion(sis ref.Model, contagion exact.Q) *ref.Model {
	infection := ref.Fraction(sick).Scale(contagion)
	sis.Kernel = slices.Clone(sis.Kernel)
	sis.Kernel[healthy] = slices.Clone(sis.Kernel[healthy])
	sis.Kernel[healthy][mingle] = []*ref.Func{ref.Const(exact.One).Sub(infection), infection}
	return &sis
}

func uniformPrior(random *rand.Rand, count int) (cloud train.Cloud) {
	for range count {
		cloud = append(cloud, []neural.Float{neural.Float(random.Float64())})
	}
	return cloud
}

// gridPosterior has the likelihood of each contagion rate g/gridSize, times a factor that they share.
type gridPosterior []*big.Int

// observe uses that a healthy agent who mingles among k sick ones falls sick with probability g·k/(gridSize·agentCount).
func (p gridPosterior) observe(step logfile.Step) {
	if step.State != healthy || step.Action != mingle {
		return
	}
	for g, likelihood := range p {
		numerator := g * team.NearestCounts(step.Mu, agentCount)[sick]
		if step.Next == healthy {
			numerator = gridSize*agentCount - numerator
		}
		likelihood.Mul(likelihood, big.NewInt(int64(numerator)))
	}
}

// estimate rounds the exact mean and variance.
func (p gridPosterior) estimate() (mean, deviation float64) {
	var sums [3]big.Int // of the likelihood times 1, g and g²
	for g, likelihood := range p {
		for power, factor := range []int{1, g, g * g} {
			sums[power].Add(&sums[power], new(big.Int).Mul(likelihood, big.NewInt(int64(factor))))
		}
	}
	first, second := exact.FromBig(&sums[1], &sums[0]), exact.FromBig(&sums[2], &sums[0])
	return first.Float() / gridSize, math.Sqrt(second.Sub(first.Pow(2)).Float()) / gridSize
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	sis, err := examples.Model("sis")
	if err != nil {
		log.Fatal(err)
	}
	likelihood := train.AffineKernel(withContagion(*sis, exact.Zero), withContagion(*sis, exact.One))
	filter, err := train.NewFilter(uniformPrior, likelihood, particleCount, *seed)
	if err != nil {
		log.Fatal(err)
	}
	var grid gridPosterior
	for range gridSize + 1 {
		grid = append(grid, big.NewInt(1))
	}
	rowCount := 0
	for step := range (learn.Simulation{Agents: agentCount, Restart: 5, Seed: *seed}).Steps(sis, stepCount) {
		if err := filter.Observe(step); err != nil {
			log.Fatal(err)
		}
		grid.observe(step)
		rowCount++
		if rowCount%(agentCount*reportInterval) == 0 {
			report(rowCount, filter, grid)
		}
	}
}

func report(rowCount int, filter *train.Filter, grid gridPosterior) {
	mean, deviation := filter.Estimate(0)
	exactMean, exactDeviation := grid.estimate()
	fmt.Printf("%d rows: filter (measured) %.3f ± %.3f, exact posterior %.3f ± %.3f\n", rowCount, mean, deviation, exactMean, exactDeviation)
	isNearPosterior := math.Abs(mean-exactMean) < exactDeviation/4 && math.Abs(deviation/exactDeviation-1) < 0.15
	if !isNearPosterior || math.Abs(mean-trueContagion) > 4*deviation {
		log.Fatalf("the filter is not near the exact posterior and the true contagion rate %v", trueContagion)
	}
}
