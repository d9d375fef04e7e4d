// Features learns a model of six levels whose cost depends on the mean level,
// with bin densities and with moments as features, and proves each fit's error.
//
//	go run ./examples/features
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/mfcheck/mfcheck/learn"
	"github.com/mfcheck/mfcheck/ref"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/fit"
	"github.com/mfcheck/mfcheck/ref/rewrite"
)

const states = 6

func main() {
	// Level x stands at x/5. Everybody pays the square of the mean, and moves up one level.
	model, levels := &ref.Model{Actions: []string{"wait"}, Discount: exact.Half, Start: ref.Uniform(states)}, make([]exact.Q, states)
	for x := range levels {
		levels[x] = exact.Frac(x, states-1)
	}
	for x := range states {
		row := rewrite.Consts(ref.Dirac(states, (x+1)%states))
		model.States, model.Kernel = append(model.States, fmt.Sprint("level", x)), append(model.Kernel, [][]*ref.Func{row})
		model.Cost = append(model.Cost, []*ref.Func{rewrite.Affine(levels).Pow(2)})
	}
	reportFit(model, "2 bins", fit.BinDensity(states, 2, 2))
	reportFit(model, "3 bins", fit.BinDensity(states, 3, 2))
	reportFit(model, "the mean", fit.Cylindrical([][]exact.Q{levels}, 2))
}

func reportFit(trueModel *ref.Model, name string, features fit.Features) {
	basis := learn.Custom(func(_, _ int) fit.Features { return features })
	learned, err := learn.FromModel(context.Background(), trueModel, 4, learn.Options{Basis: basis})
	if err != nil {
		log.Fatal(err)
	}
	compared, err := learned.Compare(context.Background(), trueModel)
	if err != nil {
		log.Fatal(err)
	}
	_, upperEnd := compared.CostError.Decimals(3)
	fmt.Printf("%s: %d features, and the cost is off by at most %s\n", name, len(features), upperEnd)
}
