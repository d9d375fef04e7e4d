package fuzz

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"pgregory.net/rapid"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/generators/arrays"
)

// ClaimPrefix comes before an operation's name in the name of its claim.
const ClaimPrefix = "fuzz/"

// sender gets the reply of an implementation under test.
type sender func(m message, timeout time.Duration) reply

// trial compares one operation of an implementation with the reference.
type trial struct {
	op      *operation
	send    sender // nil verifies stored replies
	options Options
	info    check.Info
	// isInProcess is set for a Go value, which needs no restart and cannot be stopped.
	isInProcess bool
	// needsExactTotals is set for a program that answers in fractions.
	needsExactTotals bool
	maxDuration      atomic.Int64 // of a correct reply
	// declinedRegression is a stored case that was declined. It replaces a first case that
	// passes, so that declining a counterexample does not count as fixing it.
	declinedRegression atomic.Pointer[exchange]
}

func newTrial(op *operation, send sender, options Options) *trial {
	tolerance := options.tolerance(op)
	info := check.Info{DecideAll: true, Inputs: fmt.Sprint(options.Strict, options.MaxStates, options.MaxAgents, options.Timeout),
		Scope: fmt.Sprintf("%s, with a tolerance of %g of the answer's scale", formats[options.Precision].precision, tolerance.Relative)}
	if tolerance.Absolute > 0 {
		info.Scope += fmt.Sprint(", plus ", tolerance.Absolute)
	}
	if tolerance.Approximate > 0 {
		info.Scope += fmt.Sprintf(", plus %g of the data's scale", tolerance.Approximate)
	}
	if assumptions := op.file.Definition.Assume; !op.isBuiltin() && assumptions != nil || op.assumed != nil {
		info.Scope += "; assuming " + strings.Join(assumptions, ", ")
	}
	if !op.isBuiltin() {
		info.Definition = op.file.Definition.JSON()
	}
	return &trial{op: op, send: send, options: options, info: info}
}

func (t *trial) claim() check.Claim {
	return check.Claim{Name: ClaimPrefix + t.op.name, Cases: cmp.Or(t.op.cases, defaultCases), Trial: t,
		Statement: "the implementation agrees with the reference on " + t.op.file.About}
}

// Info describes the cases.
func (t *trial) Info() check.Info { return t.info }

// Attempt sends one generated request.
func (t *trial) Attempt(seed uint64, index int) check.Attempt {
	attempt := t.attemptWith(rand.NewPCG(seed, seed), index < plainCaseCount)
	if e := t.declinedRegression.Load(); e != nil && index == 0 && attempt.Outcome.Status != check.StatusRefuted {
		return e.toAttempt()
	}
	return attempt
}

// AttemptFrom sends a request whose random choices are rapid's.
func (t *trial) AttemptFrom(choices *rapid.T) check.Attempt {
	return t.attemptWith(arrays.NewRapidSource(choices), false)
}

func (t *trial) attemptWith(random rand.Source, isPlain bool) check.Attempt {
	r, outcome := t.generate(random, isPlain)
	if r == nil {
		return check.Attempt{Outcome: outcome}
	}
	e := t.exchange(r, t.options.timeout(t.op))
	attempt := e.toAttempt()
	for _, set := range t.op.scope.Sets {
		attempt.Coverage.AddValue("size("+set.Name+")", float64(set.Size(r.Sizes)))
	}
	if len(r.rescaled) > 0 {
		attempt.Coverage.AddFeature("masses whose total is not exactly 1")
	}
	if e.isRefuted() || attempt.Outcome.Warning {
		attempt.Shrunk = sync.OnceValue(func() check.Attempt { return t.shrinkAndExplain(e) })
	}
	return attempt
}

func (t *trial) exchange(r *request, timeout time.Duration) *exchange {
	e := &exchange{message: r.encode(), tolerance: t.options.tolerance(t.op), isStrict: t.options.Strict}
	e.reply = t.send(e.message, timeout)
	e.verdict = r.verify(e.reply, e.tolerance)
	if e.kind == "" && int64(e.reply.duration) > t.maxDuration.Load() {
		t.maxDuration.Store(int64(e.reply.duration))
	}
	return e
}

// shortTimeout is the wait for a reply where a hang is likely.
func (t *trial) shortTimeout() time.Duration {
	const minTimeout, margin = 200 * time.Millisecond, 4
	return min(t.options.timeout(t.op), max(minTimeout, margin*time.Duration(t.maxDuration.Load())))
}

// Replay sends a stored request again or, with no implementation, verifies the stored reply again.
func (t *trial) Replay(stored jsontext.Value) (check.Attempt, error) {
	e, err := readExchange(stored, t.op)
	if err == nil && t.send == nil {
		err = e.verifyStored()
	} else if err == nil {
		e, err = t.resend(e.request)
	}
	if err != nil {
		return check.Attempt{}, err
	}
	return e.toAttempt(), nil
}

// resend rounds a stored request again if this run could not have sent it.
func (t *trial) resend(r *request) (_ *exchange, err error) {
	r.format = formats[t.options.Precision]
	if !r.isRepresentable() || t.needsExactTotals && len(r.rescaled) > 0 {
		r, err = t.buildRequest(r.Case, true)
	} else {
		err = r.checkDomain(t.needsExactTotals)
	}
	if err != nil {
		return nil, err
	}
	e := t.exchange(r, t.options.timeout(t.op))
	if e.kind == declined {
		t.declinedRegression.CompareAndSwap(nil, e)
	}
	return e, nil
}

// IsStored reports whether fuzzing saved the counterexample. A claim file may have any name, but no "return".
func IsStored(c check.Counterexample) bool {
	definition, _ := parseObject(c.Definition)
	return strings.HasPrefix(c.Claim, ClaimPrefix) && (c.Definition == nil || definition["return"] != nil)
}

// Stored returns the claim of a counterexample that fuzzing saved.
// Its Replay verifies the stored reply against the reference. It cannot generate cases.
func Stored(c check.Counterexample) (check.Claim, error) {
	name := strings.TrimPrefix(c.Claim, ClaimPrefix)
	op, err := findOperation(loadBuiltinOperations(), name)
	if c.Definition != nil {
		op, err = compileSpec(name, "definition", c.Definition)
	}
	if err != nil {
		return check.Claim{}, err
	}
	return newTrial(op, nil, Options{}).claim(), nil
}
