package check

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"runtime"
	"runtime/debug"
)

// Settings are those of one run. The zero value is the default.
type Settings struct {
	Seed  uint64
	Cases int // 0 means each claim's own number
	Jobs  int // 0 means one for each CPU
}

// CasesOf returns the number of units that the run gives the claim.
func (s Settings) CasesOf(claim Claim) int {
	return cmp.Or(claim.Trial.Info().Exhaustive, s.Cases, claim.Cases, DefaultCases)
}

// Run checks a claim. If the context ends first, the result counts the units done so far.
func Run(ctx context.Context, claim Claim, settings Settings) *Result {
	result := NewResult(claim)
	for unit := range Units(ctx, claim, settings, 0, 1) {
		result.Add(unit)
	}
	return result
}

// Units does the units first, first + stride, … of a run in parallel and yields
// them in order, up to the first that refutes. No unit is running when it ends.
func Units(ctx context.Context, claim Claim, settings Settings, first, stride int) iter.Seq[Unit] {
	const queuedPerJob = 64 // units that may finish ahead of a slow one
	return func(yield func(Unit) bool) {
		ctx, cancel := context.WithCancel(ctx)
		jobs, cases := cmp.Or(settings.Jobs, runtime.GOMAXPROCS(0)), settings.CasesOf(claim)
		tasks, queue := make(chan func(), queuedPerJob*jobs), make(chan chan Unit, queuedPerJob*jobs)
		for range jobs {
			go func() {
				for task := range tasks {
					task()
				}
			}()
		}
		go func() {
			defer close(tasks)
			defer close(queue)
			for index := first; index < cases && ctx.Err() == nil; index += stride {
				result := make(chan Unit, 1)
				queue <- result
				tasks <- func() {
					defer close(result)
					if ctx.Err() == nil {
						result <- RunUnit(claim, settings.Seed, index)
					}
				}
			}
		}()
		defer func() { // no unit outlives the loop, even if its body panics
			cancel()
			for result := range queue {
				<-result
			}
		}()
		for result := range queue {
			if unit := <-result; ctx.Err() != nil || !yield(unit) || unit.Outcome.Status == StatusRefuted {
				return
			}
		}
	}
}

// Unit is a finished unit of work.
type Unit struct {
	Index int
	Attempt
	// Panic is set if the unit panicked. Its case is then undecided.
	Panic string
}

// RunUnit does the numbered unit of a claim.
func RunUnit(claim Claim, seed uint64, index int) (unit Unit) {
	defer func() {
		if caught := recover(); caught != nil {
			unit = Unit{Index: index, Outcome: Outcome{Status: StatusUndecided, Note: string(debug.Stack())}, Panic: fmt.Sprint(caught)}
		}
	}()
	// A trial with a definition is seeded by that, so its file's name changes nothing.
	identity := claim.Trial.Info().Definition
	if identity == nil {
		identity = []byte(claim.Name)
	}
	hash := sha256.Sum256(fmt.Appendf(nil, "%d %d %s", seed, index, identity))
	return Unit{Index: index, Attempt: claim.Trial.Attempt(binary.LittleEndian.Uint64(hash[:]), index)}
}
