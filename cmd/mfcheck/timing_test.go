package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/check"
)

var inputSeed = flag.Uint64("seed", 0, "the seed of the inputs of BenchmarkCommands")

const simulateLog = "simulate model.yaml --agents 20 --restart 5 --steps {n}"

// timedJobs has a usual size, or 0, for each job. In a command line, {n} stands for the size.
// Only the last line is timed; the output of each earlier one is saved as setup.out.
var timedJobs = []struct {
	name   string // ends in what the size counts
	size   int
	inputs inputGenerator
	lines  string
}{
	{"check-catalogue-cases", 100, noInputs, "check lifting/value --cases {n}"},
	{"check-built-in-cases", 30, fixedFile(claimFile, builtInClaim), "check claim.yaml --cases {n}"},
	{"check-given-cases", 30, fixedFile(claimFile, trueGivenClaim), "check claim.yaml --cases {n}"},
	{"ablate-cases", 30, fixedFile(claimFile, builtInClaim), "check claim.yaml --ablate --cases {n}"},
	{"sweep-cases", 30, fixedFile(claimFile, trueGivenClaim), "sweep claim.yaml --by S=2,3,4 --cases {n}"},
	{"merge-cases", 1000, noInputs, "check lifting/value --cases {n} --shard 0/2 --out a; check lifting/value --cases {n} --shard 1/2 --out b; merge a b"},
	{"replay", 0, fixedFile(claimFile, falseGivenClaim), "check claim.yaml --out .; replay claim-*.json"},
	{"solve-3-states-precision", 1000, discountedModel(3), "solve model.yaml --tol 1/{n}"},
	{"solve-4-states-precision", 100, discountedModel(4), "solve model.yaml --tol 1/{n}"},
	{"solve-3-states-horizon", 10, finiteModel(3), "solve model.yaml --tol 1/100"},
	{"solve-2-states-agents", 40, discountedModel(2), "solve model.yaml --agents {n}"},
	{"solve-3-states-agents", 4, discountedModel(3), "solve model.yaml --agents {n}"},
	{"solve-exact-agents", 4, discountedModel(2), "solve model.yaml --agents {n} --exact"},
	{"loss-2-states-agents", 10, discountedModel(2), "loss model.yaml learned.yaml --agents {n}"},
	{"loss-3-states-agents", 2, discountedModel(3), "loss model.yaml learned.yaml --agents {n}"},
	{"steer-horizon", 10, finiteModel(2), "steer model.yaml --to s0=0.5,s1=0.5 --weight 10"},
	{"game-horizon", 20, finiteModel(3), "game model.yaml --no-optimum"},
	{"game-indexed-states", 30, ringGame, "game model.yaml --no-optimum"},
	{"game-given-states", 300, ringGame, "game model.yaml --given uniform --no-optimum"},
	{"simulate-steps", 5000, discountedModel(4), simulateLog},
	{"learn-poly2-steps", 5000, discountedModel(4), simulateLog + "; learn setup.out --basis poly:2 --true model.yaml -o out.yaml"},
	{"learn-poly4-steps", 5000, discountedModel(4), simulateLog + "; learn setup.out --basis poly:4 --true model.yaml -o out.yaml"},
	{"learn-bins-resolution", 4, discountedModel(3), "learn model.yaml --basis bins:{n} -o out.yaml"},
	{"transport-costs-points", 100, costTable, "transport problem.json"},
	{"transport-clouds-points", 200, twoClouds, "transport problem.json"},
	{"fuzz-transport-cases", 1000, noInputs, "fuzz --ops transport --cases {n} -- mfcheck oracle"},
	{"fuzz-spec-cases", 300, fixedFile("value.yaml", specification), "fuzz --spec value.yaml --cases {n} -- mfcheck oracle --spec value.yaml"},
	{"oracle-requests", 1000, oracleRequests, "oracle"},
	{"vectors", 0, noInputs, "vectors --out vectors"},
	{"list", 0, noInputs, "list"},
}

// BenchmarkCommands times every command on seeded random inputs, at a usual size and at ten times it.
// "process" runs it on one thread, and reports its CPU time. "go" calls it in this process, where it can be profiled.
func BenchmarkCommands(b *testing.B) {
	for _, job := range timedJobs {
		for _, size := range slices.Compact([]int{job.size, 10 * job.size}) {
			b.Run(fmt.Sprint(job.name, "=", size), func(b *testing.B) {
				b.Chdir(b.TempDir())
				writeInput(b, standardInput, "")
				// Both sizes get the same random stream, so a model is the same unless the size counts its parts.
				for name, text := range job.inputs(rand.New(rand.NewPCG(*inputSeed, 0)), size) {
					writeInput(b, name, text)
				}
				lines := strings.Split(strings.ReplaceAll(job.lines, "{n}", strconv.Itoa(size)), ";")
				for _, line := range lines[:len(lines)-1] {
					var output bytes.Buffer
					runInProcess(b, line, &output)
					writeInput(b, "setup.out", output.String())
				}
				b.Run("process", func(b *testing.B) {
					for b.Loop() {
						runAsProcess(b, lines[len(lines)-1])
					}
				})
				b.Run("go", func(b *testing.B) {
					for b.Loop() {
						runInProcess(b, lines[len(lines)-1], io.Discard)
					}
				})
			})
		}
	}
}

func writeInput(b *testing.B, name, text string) {
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		b.Fatal(err)
	}
}

// prepareCommand splits a line into arguments, expands its globs, and opens the standard input.
func prepareCommand(b *testing.B, line string) (arguments []string, input *os.File) {
	for word := range strings.FieldsSeq(line) {
		if matches, _ := filepath.Glob(word); matches != nil {
			word = matches[0]
		}
		arguments = append(arguments, word)
	}
	input, err := os.Open(standardInput)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { input.Close() })
	return arguments, input
}

// runAsProcess reports the exit status, since a refutation or an inconclusive result is no failure.
func runAsProcess(b *testing.B, line string) {
	arguments, input := prepareCommand(b, line)
	command := exec.CommandContext(b.Context(), "mfcheck", arguments...)
	command.Stdin, command.Stderr, command.Env = input, b.Output(), append(os.Environ(), "GOMAXPROCS=1")
	status := statusOf(command.Run())
	if status == check.ExitUsage || status < 0 {
		b.Fatalf("exit status %d", status)
	}
	b.ReportMetric((command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), "cpu-s")
	b.ReportMetric(float64(status), "status")
}

func runInProcess(b *testing.B, line string, out io.Writer) {
	arguments, input := prepareCommand(b, line)
	defer func(original *os.File) { os.Stdin = original }(os.Stdin)
	os.Stdin = input
	root := rootCommand()
	root.SetArgs(arguments)
	root.SetOut(out)
	root.SetErr(io.Discard)
	err := root.ExecuteContext(b.Context())
	if _, isStatus := errors.AsType[exitStatus](err); err != nil && !isStatus {
		b.Fatal(err)
	}
}
