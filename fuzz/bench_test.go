package fuzz

import (
	"bytes"
	"testing"
	"time"

	"github.com/mfcheck/mfcheck/check"
)

// sendToOracle is the oracle without a process.
func sendToOracle(m message, _ time.Duration) reply {
	line := respondToLine(m.line, func(o object) ([]byte, error) { return answerFromReference(o, []*operation{m.op}) })
	return parseReply(bytes.TrimSpace(line), m.id)
}

// BenchmarkCase times both sides of a default run against the oracle, on one core and without the pipe.
func BenchmarkCase(b *testing.B) {
	spec, err := ParseSpec("spec", []byte("given:\n gamma: discount\n r[S, A]: real\n P[S, A, S]: distribution\nreturn: optimal_value(r, P, gamma)"))
	if err != nil {
		b.Fatal(err)
	}
	for _, op := range append([]*operation{spec.op}, loadBuiltinOperations()...) {
		b.Run(op.name, func(b *testing.B) {
			trial := newTrial(op, sendToOracle, Options{})
			trial.needsExactTotals = true
			for index := 0; b.Loop(); index++ {
				if unit := check.RunUnit(trial.claim(), 0, index); unit.Outcome.Status != check.StatusHolds {
					b.Fatal(unit.Witness())
				}
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "cases/s")
		})
	}
}
