// Package parallel runs independent pieces of a loop on every core.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// minSharedOperations is the number of operations below which one core is as quick.
const minSharedOperations = 1 << 18

// For calls do for each i below n, in any order, and stops early once the
// context ends. Each call takes roughly the given number of operations.
func For(ctx context.Context, n, operations int, do func(i int)) {
	var next atomic.Int64
	batch := 1 + minSharedOperations/16/max(operations, 1)
	work := func() {
		for ctx.Err() == nil {
			end := int(next.Add(int64(batch)))
			for i := end - batch; i < min(end, n); i++ {
				do(i)
			}
			if end >= n {
				return
			}
		}
	}
	var others sync.WaitGroup
	if n*operations >= minSharedOperations {
		for range runtime.GOMAXPROCS(0) - 1 {
			others.Go(work)
		}
	}
	work()
	others.Wait()
}

// Start starts work that cannot be stopped. The function that it returns
// waits for the result, or gives the zero value once the context has ended.
func Start[T any](ctx context.Context, work func() T) func() T {
	var result atomic.Pointer[T]
	running, finish := context.WithCancel(ctx)
	go func() {
		defer finish()
		result.Store(new(work()))
	}()
	return func() T {
		<-running.Done()
		return *cmp.Or(result.Load(), new(T))
	}
}
