package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/mfcheck/mfcheck/check"
)

// shutdownTimeout is how long a command has, after a signal, to kill its children and print a partial result.
const shutdownTimeout = 700 * time.Millisecond

// runInterruptibly cancels the command's context on SIGINT, SIGTERM or SIGHUP, and
// then waits at most shutdownTimeout. So a command need not watch its context to
// obey a signal. An interrupted command is inconclusive, unless it has a refutation.
func runInterruptibly(command func(context.Context) error) error {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	// The handler stays until the process exits: a second signal must not orphan a child.
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	done := make(chan error, 1)
	go func() { done <- command(ctx) }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case err = <-done:
		case <-time.After(shutdownTimeout):
			replaceProgressLine("")
		}
	}
	if ctx.Err() == nil || errors.Is(err, exitStatus(check.ExitRefuted)) || errors.Is(err, exitStatus(check.ExitInconclusive)) {
		return err
	}
	if err == nil || err.Error() == "" || errors.Is(err, context.Canceled) {
		return newInconclusiveError("interrupted")
	}
	return newInconclusiveError("%v", err)
}
