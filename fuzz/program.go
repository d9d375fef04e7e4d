package fuzz

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/fuzz/internal/process"
)

// Program is another program under test. Each job that sends a request at the same time gets its own copy.
type Program struct {
	// Claims has a claim for each operation that is required: those of Options.Ops
	// or Options.Specs, or else those that the program did not decline at the start.
	// If it declined all, Claims has them all, and none can hold.
	Claims []check.Claim
	// Unsupported names the operations that it declined at the start.
	Unsupported []string

	ctx            context.Context
	command        []string
	startupTimeout time.Duration
	// hasStarted is set once the first request is sent, and lastAnswered is the latest probe that got a reply.
	hasStarted   bool
	lastAnswered *message

	mutex sync.Mutex
	idle  []*instance
}

// instance is one running copy.
type instance struct {
	*process.Process
	isWarm map[*operation]bool // it has been sent the operation, so has compiled or imported what that needs
}

// probeCount is how many cases of an operation a program must decline for it to count as unsupported.
const probeCount = 100

// Start runs the command, and sends the first cases of the run to learn which
// operations it has. It is an error if the program cannot start, or is silent on
// the first request. The program ends with Close, or with the context.
func Start(ctx context.Context, command []string, options Options) (*Program, error) {
	available, err := listOperations(options.Specs)
	if err != nil {
		return nil, err
	}
	selected, err := options.selectOperations(available)
	if err != nil {
		return nil, err
	} else if len(command) == 0 {
		return nil, errors.New("there is no program to test")
	}
	p := &Program{ctx: ctx, command: command, startupTimeout: cmp.Or(options.StartupTimeout, DefaultStartupTimeout)}
	var declinedClaims []check.Claim
	saved := findSavedClaims(options.Regressions)
	for _, op := range selected {
		t := newTrial(op, nil, options)
		isSupported, err := p.probe(t)
		if err != nil {
			return nil, err // after a failure no copy is running
		}
		claim := t.claim()
		if !isSupported {
			claim.Cases = probeCount
			p.Unsupported, declinedClaims = append(p.Unsupported, op.name), append(declinedClaims, claim)
		}
		if isSupported || len(options.Ops)+len(options.Specs) > 0 || saved[claim.Name] {
			p.Claims = append(p.Claims, claim)
		}
	}
	if p.Claims == nil {
		p.Claims = declinedClaims
	}
	return p, nil
}

// probe reports whether the program has the trial's operation, and makes the program the trial's target.
// The totals of the distributions stay exact if one of the first replies has a fraction.
func (p *Program) probe(t *trial) (isSupported bool, err error) {
	var probed sync.Map // the replies by their request, until the run reaches it: a failure that comes only once must not be lost
	replyCount, declinedCount, hasFractions := 0, 0, false
	t.needsExactTotals = true
	t.send = func(m message, timeout time.Duration) (r reply) {
		if !p.hasStarted {
			r, err = p.sendFirst(m)
		} else if replyCount == 0 {
			r = p.send(p.lastAnswered, m, max(timeout, p.startupTimeout))
		} else {
			r = p.send(p.lastAnswered, m, timeout)
		}
		if replyCount == 0 {
			r.duration = 0 // it says nothing of how long a reply takes
		}
		if r.failure == nil {
			p.lastAnswered = &m
		}
		return r
	}
	for index := 0; index < probeCount && replyCount < plainCaseCount; index++ {
		e, isSent := check.RunUnit(t.claim(), t.options.Seed, index).Case.(*exchange)
		if isSent && e.reply.isDeclined() {
			declinedCount++
		} else if isSent {
			probed.Store(string(e.line), e.reply)
			replyCount, hasFractions = replyCount+1, e.reply.hasFractions()
			if hasFractions || e.kind != "" {
				break
			}
		}
	}
	warmUp := p.lastAnswered
	t.needsExactTotals = hasFractions
	t.send = func(m message, timeout time.Duration) reply {
		if r, isProbed := probed.LoadAndDelete(string(m.line)); isProbed {
			return r.(reply)
		}
		return p.send(warmUp, m, timeout)
	}
	return replyCount > 0 || declinedCount == 0, err
}

// sendFirst returns an error if a failure on the very first request is bad usage, and not a fault of the program.
func (p *Program) sendFirst(m message) (reply, error) {
	p.hasStarted = true
	r := p.send(nil, m, p.startupTimeout)
	switch {
	case r.failure == nil:
	case r.failure.Kind == hang:
		return r, fmt.Errorf("%s is silent on its first request: %s\n"+
			"Does it flush standard output after each reply? Does it reply \"unsupported\" to an operation that it lacks? "+
			"If it is slow to start, raise --startup-timeout", p.command[0], r.failure.Detail)
	case r.failure.Kind == crash: // the request is to blame only if the program stays up without one
		idle, err := process.Start(p.ctx, p.command)
		if err != nil {
			return r, fmt.Errorf("%s cannot start: %w", p.command[0], err)
		}
		defer idle.Kill()
		if idle.ExitsWithin(2*r.duration+time.Second) && p.ctx.Err() == nil {
			return r, fmt.Errorf("%s cannot start: before it read a request, %s", p.command[0], r.failure.Detail)
		}
	}
	return r, nil
}

// findSavedClaims skips what it cannot read: the campaign that replays the files reports that.
func findSavedClaims(path string) map[string]bool {
	saved := map[string]bool{}
	if resolved, err := filepath.EvalSymlinks(path); path != "" && err == nil {
		_ = filepath.WalkDir(resolved, func(name string, _ fs.DirEntry, _ error) error {
			if name == resolved || strings.EqualFold(filepath.Ext(name), ".json") {
				c, _ := check.ReadCounterexample(name)
				saved[c.Claim] = true
			}
			return nil
		})
	}
	return saved
}

// Close ends every copy of the program.
func (p *Program) Close() {
	var closing sync.WaitGroup
	for running := p.takeIdle(); running != nil; running = p.takeIdle() {
		closing.Go(running.Close)
	}
	closing.Wait()
}

// takeIdle returns nil if no copy is idle.
func (p *Program) takeIdle() (running *instance) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		running, p.idle = p.idle[last], p.idle[:last]
	}
	return running
}

// send uses an idle copy, or starts one. The request warmUp, which is known to get
// a reply, takes the slow start, so that a hang does not cost the startup timeout.
func (p *Program) send(warmUp *message, m message, timeout time.Duration) reply {
	running := p.takeIdle()
	if running == nil {
		started, err := process.Start(p.ctx, p.command)
		if err != nil {
			return p.classifyError(fmt.Errorf("it cannot start: %w", err))
		}
		running = &instance{started, map[*operation]bool{}}
		if warmUp == nil {
			timeout = max(timeout, p.startupTimeout)
		}
	}
	if warmUp != nil && !running.isWarm[warmUp.op] {
		if r := p.sendTo(running, *warmUp, max(timeout, p.startupTimeout)); r.failure != nil {
			r.failure.Detail = "on an earlier request, which it had answered before: " + r.failure.Detail
			return r
		}
	}
	r := p.sendTo(running, m, timeout)
	if r.failure == nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.idle = append(p.idle, running)
	}
	return r
}

// sendTo kills the copy after a failure.
func (p *Program) sendTo(running *instance, m message, timeout time.Duration) (r reply) {
	started := time.Now()
	output, err := running.Exchange(m.line, timeout)
	line, excess, hasExcess := bytes.Cut(output, []byte("\n"))
	if err != nil {
		r = p.classifyError(err)
	} else {
		r = parseReply(bytes.TrimSpace(line), m.id)
	}
	if r.failure == nil && hasExcess {
		r = newFailure(junk, fmt.Sprintf("%.120q follows the reply", excess))
	}
	r.duration, running.isWarm[m.op] = time.Since(started), true
	if r.failure != nil {
		running.Kill()
	}
	return r
}

func (p *Program) classifyError(err error) reply {
	switch {
	case p.ctx.Err() != nil:
		return newFailure(interrupted, p.ctx.Err())
	case errors.Is(err, process.ErrSilent):
		return newFailure(hang, err)
	case errors.Is(err, process.ErrFlooded):
		return newFailure(flood, err)
	}
	return newFailure(crash, err)
}
