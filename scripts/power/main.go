// Command power measures the search on claim files, for docs/performance.md.
// It prints a row for each file and seed, and replays each counterexample.
//
//	go run ./scripts/power [-seeds N] [-time D] [-plain] FILE ...
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/bounds"
	"github.com/mfcheck/mfcheck/check"
)

// plainTrial decides generated cases with no search.
type plainTrial struct{ check.RapidTrial }

func (t plainTrial) Attempt(seed uint64, _ int) check.Attempt {
	return check.Draw(rapid.Custom(t.AttemptFrom), seed)
}

func main() {
	seeds := flag.Uint64("seeds", 1, "run the seeds from 1 to this")
	limit := flag.Duration("time", 0, "search each file for this long, and not for its default number of cases")
	plain := flag.Bool("plain", false, "use plain generated models, with no search")
	flag.Parse()
	var times []time.Duration
	verdicts := map[check.Verdict]int{}
	for _, path := range flag.Args() {
		claim, err := bounds.Read(path)
		if err != nil {
			log.Fatal(err)
		}
		if *plain {
			claim.Trial = plainTrial{claim.Trial.(check.RapidTrial)}
		}
		for seed := range *seeds {
			began := time.Now()
			result := run(claim, seed+1, *limit)
			times = append(times, time.Since(began).Round(10*time.Millisecond))
			verdicts[result.Verdict]++
			fmt.Printf("%-26s seed %d  %-9s %7v  %5d cases %5d decided  %s\n",
				claim.Name, seed+1, result.Verdict, times[len(times)-1], result.Cases, result.Decided, evidence(claim, result))
		}
	}
	slices.Sort(times)
	fmt.Printf("%v; median %v, longest %v\n", verdicts, times[len(times)/2], times[len(times)-1])
}

func run(claim check.Claim, seed uint64, limit time.Duration) *check.Result {
	if limit == 0 {
		return check.Run(context.Background(), claim, check.Settings{Seed: seed})
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return check.Run(ctx, claim, check.Settings{Seed: seed, Cases: math.MaxInt32})
}

var denominator = regexp.MustCompile(`/(\d+)`)

func evidence(claim check.Claim, result *check.Result) string {
	if result.Refutation == nil {
		if result.Tightness == nil {
			return result.Reason
		}
		return fmt.Sprintf("tightness %.4f", *result.Tightness)
	}
	again, err := claim.Trial.Replay(result.Refutation.Case)
	if err != nil || again.Outcome.Status != check.StatusRefuted {
		log.Fatalf("the counterexample to %s does not replay: %v", claim.Name, err)
	}
	largest := 1.0
	for _, match := range denominator.FindAllSubmatch(result.Refutation.Case, -1) {
		value, _ := strconv.ParseFloat(string(match[1]), 64)
		largest = max(largest, value)
	}
	sizes := ""
	switch c := again.Case.(type) {
	case *bounds.Case:
		sizes = fmt.Sprintf("%d states, %d agents", len(c.True.States), c.Agents)
	case *bounds.GivenCase:
		sizes = c.Sizes()
	}
	return fmt.Sprintf("%s, denominators up to %.0f", sizes, largest)
}
