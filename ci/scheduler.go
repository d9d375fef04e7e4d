package ci

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/mfcheck/mfcheck/check"
)

const (
	progressInterval = 100 * time.Millisecond
	// The interval between saves is snapshotCostFactor times the duration of a snapshot, within these limits.
	minSaveInterval, maxSaveInterval = 500 * time.Millisecond, 10 * time.Second
	snapshotCostFactor               = 100
)

// scheduler gives the units of a shard to the workers. The clock only chooses which claim
// is next. Tallies join in the order of their units, so it cannot change the result.
type scheduler struct {
	Campaign
	started time.Time
	queues  []*claimQueue
	mutex   sync.Mutex // guards the queues, and through them the state
}

// claimQueue is the work in progress on one claim.
type claimQueue struct {
	*progress
	claimIndex int
	// next is the next unit to start. None is needed from cutoff on, which is Planned or follows a refutation.
	next, cutoff int
	// running has the started units in order, and waiting the finished ones that follow one of them.
	running []int
	waiting []part
	// witnesses has only the tightest case and the first warning of the finished units.
	witnesses check.Tally
}

// runWorkers does the shard's units until they, the time or the context end. When the context
// ends, it does not wait for the units in progress: each worker exits after its own.
func (c Campaign) runWorkers(ctx context.Context, s *state) {
	w := &scheduler{Campaign: c, started: time.Now().Add(-s.Elapsed)}
	for claimIndex, p := range s.Claims {
		q := &claimQueue{progress: p, claimIndex: claimIndex, cutoff: p.Planned}
		q.next, _ = c.Shard.nextBlock(claimIndex, p.Planned, p.end())
		for _, saved := range p.Parts {
			q.recordWitnesses(saved)
		}
		w.queues = append(w.queues, q)
	}
	var workers sync.WaitGroup
	for range cmp.Or(c.Jobs, runtime.GOMAXPROCS(0)) {
		workers.Go(func() { w.runUnits(ctx) })
	}
	working, stop := context.WithCancel(ctx)
	go func() {
		workers.Wait()
		stop()
	}()
	w.monitor(working, s)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	s.Ended, s.Elapsed = ctx.Err() == nil, time.Since(w.started)
}

// runUnits is one worker. Nothing counts once the context has ended, since
// the signal that ended it may also have killed a program under test.
func (w *scheduler) runUnits(ctx context.Context) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for q := w.selectClaim(); q != nil && ctx.Err() == nil; q = w.selectClaim() {
		index, witnesses, started := q.next, q.witnesses, time.Now()
		q.running = append(q.running, index)
		q.next, _ = w.Shard.nextBlock(q.claimIndex, q.Planned, index+1)
		var unit check.Unit
		w.runUnlocked(func() { unit = check.RunUnit(w.Claims[q.claimIndex], w.Seed, index) })
		if index >= q.cutoff || ctx.Err() != nil {
			continue // it stays in q.running, since no later unit counts either
		}
		if unit.Outcome.Status == check.StatusRefuted {
			q.cutoff = index + 1
		}
		var finished part
		w.runUnlocked(func() { finished = newPart(unit, witnesses) }) // it may shrink the case
		if ctx.Err() == nil {
			q.Spent += time.Since(started)
			q.addFinished(finished)
		}
	}
}

func (w *scheduler) runUnlocked(work func()) {
	w.mutex.Unlock()
	defer w.mutex.Lock()
	work()
}

// selectClaim returns the claim whose unit is next, or nil at the deadline or if no unit is left.
func (w *scheduler) selectClaim() (best *claimQueue) {
	if w.Time > 0 && time.Since(w.started) >= w.Time {
		return nil
	}
	for _, q := range w.queues {
		if q.next < q.cutoff && !q.isRefuted() && (best == nil || comparePriorities(q, best) < 0) {
			best = q
		}
	}
	return best
}

// comparePriorities puts first a claim that lacks the units that a verdict needs, then one with fewer workers, then one that has had less time.
func comparePriorities(a, b *claimQueue) int {
	return cmp.Or(cmp.Compare(min(a.next/a.Needed, 1), min(b.next/b.Needed, 1)),
		cmp.Compare(len(a.running), len(b.running)), cmp.Compare(a.Spent, b.Spent))
}

// addFinished adds the part of one unit. The saved Parts get only what no running unit precedes.
func (q *claimQueue) addFinished(finished part) {
	q.recordWitnesses(finished)
	q.running = slices.DeleteFunc(q.running, func(index int) bool { return index == finished.From })
	q.waiting = insertPart(q.waiting, finished)
	for len(q.waiting) > 0 && !q.isRefuted() && (len(q.running) == 0 || q.waiting[0].From < q.running[0]) {
		q.Parts, q.waiting = insertPart(q.Parts, q.waiting[0]), slices.Delete(q.waiting, 0, 1)
	}
}

func (q *claimQueue) recordWitnesses(p part) {
	q.witnesses.Join(check.Tally{Tightest: p.Tightest, Warning: p.Warning})
}

// monitor reports the progress and saves the state until the context ends.
func (w *scheduler) monitor(ctx context.Context, s *state) {
	var saveDue <-chan time.Time
	if w.Out != "" {
		saveDue = time.After(minSaveInterval)
	}
	for progressDue := time.Tick(progressInterval); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case <-progressDue:
			if w.Progress != nil {
				w.Progress(w.measureProgress())
			}
		case <-saveDue:
			// The disk must not hold up the workers, so only the snapshot is taken under the lock.
			w.mutex.Lock()
			before := time.Now()
			s.Elapsed = before.Sub(w.started)
			write := s.takeSnapshot(w.Out)
			w.mutex.Unlock()
			interval := min(max(minSaveInterval, snapshotCostFactor*time.Since(before)), maxSaveInterval)
			if err := write(); err != nil {
				w.notify("progress is not being saved: %v", err)
			} else {
				saveDue = time.After(interval)
			}
		}
	}
}

// measureProgress returns how much of the run is done, from 0 to 1, and how many claims are not.
func (w *scheduler) measureProgress() (fraction float64, unfinished int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, q := range w.queues {
		if q.isRefuted() || q.next >= q.cutoff && len(q.running) == 0 {
			fraction++
		} else {
			unfinished++
			fraction += float64(q.end()) / float64(q.Planned)
		}
	}
	fraction /= float64(len(w.queues))
	if w.isOpenEnded() {
		fraction = 0
	}
	if w.Time > 0 {
		fraction = max(fraction, min(float64(time.Since(w.started))/float64(w.Time), 1))
	}
	return fraction, unfinished
}
