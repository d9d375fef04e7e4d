// Package process talks to another program a line at a time, and survives
// whatever that program does: time and memory stay bounded.
package process

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// MaxLine is the most that a program may write in answer to one line.
const MaxLine = 4 << 20

// The ways in which an exchange fails. Each ends the process.
var (
	ErrExited  = errors.New("it exited")
	ErrSilent  = errors.New("no reply came")
	ErrFlooded = errors.New("it flooded its output")
)

// exitTimeout is how long a program gets to exit by itself.
const exitTimeout = time.Second

// Process is a running program. One goroutine at a time may call Exchange.
type Process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *os.File
	lines  *bufio.Reader
	stderr tail
	exited chan struct{}
	kill   func()
}

// Start starts the command. The process is killed when the context ends.
func Start(ctx context.Context, command []string) (*Process, error) {
	// Unlike cmd.StdoutPipe, this pipe can still be read after the process has exited.
	stdout, childStdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childStdout.Close()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	p := &Process{cmd: cmd, stdout: stdout, lines: bufio.NewReaderSize(stdout, MaxLine), exited: make(chan struct{}),
		kill: sync.OnceFunc(func() { killTree(cmd.Process) })}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = childStdout, &p.stderr, exitTimeout/10
	cmd.Cancel = func() error {
		p.kill()
		return stdout.Close()
	}
	isolate(cmd)
	if p.stdin, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	go func() {
		_ = p.cmd.Wait() // the status is read from ProcessState
		p.kill()         // children that outlive it would hold its output open
		close(p.exited)
	}()
	return p, nil
}

// Exchange writes a line, which ends in a newline, and returns the next line
// that is not blank, with whatever else has arrived by then.
func (p *Process) Exchange(line []byte, timeout time.Duration) ([]byte, error) {
	timer := time.AfterFunc(timeout, p.Kill)
	_, _ = p.stdin.Write(line) // if it has exited, reading finds that out
	reply, err := p.readLine()
	switch isInTime := timer.Stop(); {
	case !isInTime && len(reply) > 0:
		err = fmt.Errorf("%w in %v, only %.80q with no newline", ErrSilent, timeout, reply)
	case !isInTime:
		err = fmt.Errorf("%w in %v", ErrSilent, timeout)
	case err == nil:
		p.stderr.drain() // it says nothing about a later crash
		return reply, nil
	case errors.Is(err, bufio.ErrBufferFull):
		err = fmt.Errorf("%w: %d MiB with no reply in them", ErrFlooded, MaxLine>>20)
	case p.ExitsWithin(exitTimeout):
		err = fmt.Errorf("%w (%v)%s", ErrExited, p.cmd.ProcessState, p.stderr.format())
	default:
		err = fmt.Errorf("%w, or closed its standard output%s", ErrExited, p.stderr.format())
	}
	p.Kill()
	return nil, err
}

func (p *Process) readLine() ([]byte, error) {
	for read := 0; read < MaxLine; {
		line, err := p.lines.ReadSlice('\n')
		read += len(line)
		if err != nil {
			return bytes.TrimSpace(line), err
		}
		if len(bytes.TrimSpace(line)) > 0 {
			more, _ := p.lines.Peek(p.lines.Buffered())
			return bytes.TrimSpace(append(bytes.Clone(line), more...)), nil
		}
	}
	return nil, bufio.ErrBufferFull
}

// ExitsWithin reports whether the process ends in the given time.
func (p *Process) ExitsWithin(timeout time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(timeout):
		return false
	}
}

// Kill ends the process and its children.
func (p *Process) Kill() {
	p.kill()
	p.stdin.Close()
	p.stdout.Close()
	p.ExitsWithin(exitTimeout)
}

// Close ends the program's input, lets it exit, and then kills what is left.
func (p *Process) Close() {
	p.stdin.Close()
	p.ExitsWithin(exitTimeout)
	p.Kill()
}

// tail keeps the end of what is written to it.
type tail struct {
	mutex sync.Mutex
	text  []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const maxBytes = 1500
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.text = append(t.text, data[max(0, len(data)-maxBytes):]...)
	t.text = t.text[max(0, len(t.text)-maxBytes):]
	return len(data), nil
}

func (t *tail) drain() (text []byte) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	text, t.text = t.text, nil
	return text
}

func (t *tail) format() string {
	text := strings.TrimSpace(string(t.drain()))
	if text == "" {
		return ""
	}
	return "; its standard error ends:\n  " + strings.ReplaceAll(text, "\n", "\n  ")
}
