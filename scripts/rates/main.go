// Command rates sweeps the four loss bounds, published and derived, with each error term
// alone. It prints the table of docs/claims/rates.md, and draws its plot.
//
//	go run ./scripts/rates -cases 32 -plot docs/img/rates.svg
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"strings"

	"github.com/mfcheck/mfcheck/bounds"
	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ci"
	"github.com/mfcheck/mfcheck/ci/report"
	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/internal/chart"
	"github.com/mfcheck/mfcheck/theorems"
)

// terms has the assumptions that leave one term of a bound. The last needs N agents.
var terms = []struct{ name, assumptions string }{{"cost error", "lambda_T == 0"}, {"kernel error", "lambda_c == 0"}, {"N", "lambda_c == 0,lambda_T == 0"}}

// axes has the values of each sweep. The last needs N agents.
var axes = []struct{ name, values string }{{"beta", "0.5,0.8,0.95"}, {"states", "2,3,4"}, {"N", "2,8,32"}}

func main() {
	caseCount, plotPath := flag.Int("cases", 32, "units of work for each point"), flag.String("plot", "", "write the plot against N to this file")
	flag.Parse()
	plot := chart.Chart{Title: "The N term alone", XLabel: "N", YLabel: "loss/bound", LogX: true, LogY: true}
	fmt.Println("| bound | term alone | β = 0.5, 0.8, 0.95 | 2, 3, 4 states | N = 2, 8, 32 |\n| --- | --- | --- | --- | --- |")
	for _, name := range strings.Fields("limit/open limit/closed finite/open finite/closed") {
		count := len(axes)
		if strings.HasPrefix(name, "limit") {
			count--
		}
		for _, name := range []string{name, name + "-published"} {
			for _, term := range terms[:count] {
				cells := []string{"`" + name + "`", term.name, "", "", ""}
				for i, axis := range axes[:count] {
					sweep := runSweep(name, term.assumptions, axis.name, axis.values, *caseCount)
					cells[2+i] = formatSweep(sweep)
					if series := report.SweepChart(sweep).Series[0]; term.name == "N" && axis.name == "N" {
						plot.Series = append(plot.Series, chart.Series{Name: name, X: series.X, Y: series.Y, Style: chart.LineAndPoints})
					}
				}
				fmt.Println("| " + strings.Join(cells, " | ") + " |")
			}
		}
	}
	if *plotPath != "" {
		exitOnError(plot.Save(*plotPath))
	}
}

func runSweep(name, assumptions, by, values string, caseCount int) *ci.Sweep {
	original, _ := theorems.Named(name)
	var stored struct {
		bounds.Spec
		Version int `json:"version"`
	}
	exitOnError(jsonfile.Unmarshal(original.Trial.Info().Definition, &stored))
	stored.Assume = append(stored.Assume, strings.Split(assumptions, ",")...)
	claim, err := bounds.New(name, stored.Spec)
	exitOnError(err)
	points, err := ci.SweepClaims(claim, 0, by, strings.Split(values, ","))
	exitOnError(err)
	result, err := ci.Campaign{Claims: points, Settings: check.Settings{Cases: caseCount}}.Run(context.Background())
	exitOnError(err)
	return result.Sweep()
}

// formatSweep gives each ratio, rounded down, and the exponent in brackets.
func formatSweep(sweep *ci.Sweep) string {
	var ratios []string
	for _, point := range sweep.Points {
		lower := "none"
		if point.Ratio != nil {
			const scale = 1000
			lower = fmt.Sprint(math.Floor(point.Ratio.Lo.Float()*scale) / scale)
		}
		ratios = append(ratios, lower)
	}
	if sweep.Exponent == nil {
		return strings.Join(ratios, ", ")
	}
	return strings.Join(ratios, ", ") + strings.Replace(fmt.Sprintf(" (%.2f)", *sweep.Exponent), "-0.00", "0.00", 1)
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
