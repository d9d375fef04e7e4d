// Stochastic trains a stochastic network on noisy data, once with a proper
// scoring rule and once with the pointwise loss. It fails unless the first
// recovers the mean and the spread within 10% at every input,
// and the second's spread collapses.
//
//	go run ./examples/stochastic [-seed S] [-plot FILE.png]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/mfcheck/mfcheck/internal/chart"
	"github.com/mfcheck/mfcheck/ref/neural"
	"github.com/mfcheck/mfcheck/train"
)

// trueMoments is the mean and the standard deviation of the label, at an input in [−2, 2].
func trueMoments(x neural.Float) (mean, spread neural.Float) {
	return 2 + 2*x/(1+x.Mul(x)), 0.4 + x.Mul(0.05)
}

func drawExample(random *rand.Rand) ([]neural.Float, neural.Float) {
	x := neural.Float(random.Float64()).Mul(4) - 2
	mean, spread := trueMoments(x)
	return []neural.Float{x}, mean + spread.Mul(train.Normals(random, 1, 1)[0][0])
}

// fit is how a trained network compares with the true moments, at its worst input.
type fit struct {
	meanError, spreadError, spreadRatio float64
	figure                              chart.Chart
}

// extendBand inserts mean ± 2·spread in the middle of a line that runs out along the lower edge and back along the upper.
func extendBand(band *chart.Series, x, mean, spread float64) {
	middle := len(band.X) / 2
	band.X, band.Y = slices.Insert(band.X, middle, x, x), slices.Insert(band.Y, middle, mean-2*spread, mean+2*spread)
}

func trainAndMeasure(name string, score train.Score, seed uint64) (f fit) {
	net, err := train.Regression{Example: drawExample, Score: score}.Train(context.Background(),
		train.Settings{Layers: 6, Units: 12, Batch: 192, Steps: 9000, Rate: 0.02, Seed: seed})
	if err != nil {
		log.Fatal(err)
	}
	random := rand.New(rand.NewPCG(seed, 1))
	outputs := chart.Series{Name: "outputs", Style: chart.Points}
	trueBand, learnedBand := chart.Series{Name: "true mean ± 2 sd", Style: chart.Dashed}, chart.Series{Name: "learned mean ± 2 sd"}
	for i := range 21 {
		x := neural.Float(i-10) / 5
		mean, spread := stat.MeanStdDev(train.Predict(net, random, []neural.Float{x}, 10_000), nil)
		trueMean, trueSpread := trueMoments(x)
		f.meanError = max(f.meanError, math.Abs(mean/float64(trueMean)-1))
		f.spreadError = max(f.spreadError, math.Abs(spread/float64(trueSpread)-1))
		f.spreadRatio = max(f.spreadRatio, spread/float64(trueSpread))
		extendBand(&trueBand, float64(x), float64(trueMean), float64(trueSpread))
		extendBand(&learnedBand, float64(x), mean, spread)
	}
	for range 400 {
		input, _ := drawExample(random)
		outputs.X, outputs.Y = append(outputs.X, float64(input[0])), append(outputs.Y, train.Predict(net, random, input, 1)[0])
	}
	f.figure = chart.Chart{Title: name, XLabel: "input", YLabel: "output", Series: []chart.Series{outputs, trueBand, learnedBand}}
	fmt.Printf("%s: mean within %.1f%%, spread within %.1f%% and at most %.1f%% of the true one\n",
		name, 100*f.meanError, 100*f.spreadError, 100*f.spreadRatio)
	return f
}

func main() {
	log.SetFlags(0)
	seed, plot := flag.Uint64("seed", 0, "seed of the training"), flag.String("plot", "", "draw the fits in this .png or .svg file")
	flag.Parse()
	energy, pointwise := trainAndMeasure("energy score", train.Energy, *seed), trainAndMeasure("pointwise loss", train.Pointwise, *seed)
	if *plot != "" {
		if err := chart.Save(*plot, energy.figure, pointwise.figure); err != nil {
			log.Fatal(err)
		}
	}
	if !(max(energy.meanError, energy.spreadError, pointwise.meanError) < 0.1 && pointwise.spreadRatio < 0.05) {
		log.Fatal("a fit is not as expected")
	}
}
