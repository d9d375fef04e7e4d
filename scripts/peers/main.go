//go:build unix

// Command peers is mfcheck's side of the comparison that run.sh makes. It reads
// a problem, times its solution and proof, and prints both as JSON:
//
//	peers transport FILE | peers linear FILE | peers team MODEL AGENTS
//	peers exploitability MODEL PLAN | peers equilibrium MODEL TOLERANCE
package main

import (
	"context"
	"encoding/json"
	"log"
	"math"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/mfcheck/mfcheck/files/modelfile"
	"github.com/mfcheck/mfcheck/files/planfile"
	"github.com/mfcheck/mfcheck/files/transportfile"
	"github.com/mfcheck/mfcheck/ref/exact"
	"github.com/mfcheck/mfcheck/ref/game"
	"github.com/mfcheck/mfcheck/ref/linear"
	"github.com/mfcheck/mfcheck/ref/team"
	"github.com/mfcheck/mfcheck/ref/transport"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("run scripts/peers/run.sh")
	}
	ctx := context.Background()
	var answer any
	var solve func()
	switch job, path := os.Args[1], os.Args[2]; job {
	case "transport":
		p := must(transportfile.Read(path))
		solve = func() { answer = transport.Solve(p.From, p.To, p.Cost).Value }
	case "linear":
		var system struct {
			A linear.Matrix
			B []exact.Q
		}
		must(0, json.Unmarshal(must(os.ReadFile(path)), &system))
		solve = func() { answer, _ = linear.Solve(system.A, system.B) }
	case "team":
		model, agents := must(modelfile.Read(path)), must(strconv.Atoi(os.Args[3]))
		solve = func() {
			answer = must(team.Solve(ctx, model, agents, exact.MustParse("1e-9"), nil)).At(team.NearestCounts(model.Start, agents))
		}
	case "exploitability":
		model, width := must(modelfile.ReadIndexed(path)), exact.MustParse("1e-9")
		plan := must(planfile.Read(os.Args[3], model))
		solve = func() { answer = describeExploitability(must(game.EvaluateIndexed(ctx, model, plan, width))) }
	case "equilibrium":
		model, tolerance := must(modelfile.ReadIndexed(path)), must(exact.Parse(os.Args[3]))
		search := game.Search{Tolerance: tolerance, Width: tolerance, Paths: 1, FirstOnly: true}
		solve = func() { answer = describeExploitability(must(game.SolveIndexed(ctx, model, search))[0]) }
	default:
		log.Fatalf("unknown job %q", job)
	}
	seconds := measure(solve)
	must(0, json.NewEncoder(os.Stdout).Encode(map[string]any{"seconds": seconds, "answer": answer}))
}

func describeExploitability(result *game.Result) [2]float64 {
	return [2]float64{result.Exploitability.Lo.Float(), result.Exploitability.Hi.Float()}
}

const (
	batchCount = 5
	batchTime  = 30 * time.Millisecond
)

// measure returns the mean CPU seconds of a call in the fastest batch, as compare.py does.
func measure(solve func()) float64 {
	best := math.Inf(1)
	for range batchCount {
		callCount, start := 0, cpuTime()
		for ; cpuTime()-start < batchTime; callCount++ {
			solve()
		}
		best = min(best, (cpuTime()-start).Seconds()/float64(callCount))
	}
	return best
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
