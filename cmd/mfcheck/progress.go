package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// progress is one line on standard error that says how long work is going. It
// shows only on a terminal, and only once the work has taken a moment. Its
// methods are safe for concurrent use, and update is cheap.
type progress struct {
	mutex       sync.Mutex
	label       string
	done, total int
	isFinished  bool
}

func startProgress(label string) *progress {
	p := &progress{label: label, isFinished: !term.IsTerminal(int(os.Stderr.Fd()))}
	const redrawInterval = 200 * time.Millisecond
	go func(started time.Time) {
		for now := range time.Tick(redrawInterval) {
			if !p.draw(now.Sub(started)) {
				return
			}
		}
	}(time.Now())
	return p
}

// update sets how much is done. A total of 0 is unknown.
func (p *progress) update(done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done, p.total = done, total
}

// describe replaces the label.
func (p *progress) describe(label string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.label = label
}

// finish erases the line. Call it before printing; calling it again does nothing.
func (p *progress) finish() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.isFinished {
		replaceProgressLine("")
	}
	p.isFinished = true
}

// draw returns false once the work is finished.
func (p *progress) draw(elapsed time.Duration) bool {
	const barWidth = 20
	p.mutex.Lock()
	defer p.mutex.Unlock()
	line := p.label
	if p.total > 0 {
		fraction := min(max(float64(p.done)/float64(p.total), 0), 1)
		line += fmt.Sprintf(" %3d%% |%-*s|", int(100*fraction), barWidth, strings.Repeat("█", int(barWidth*fraction)))
	}
	if !p.isFinished {
		replaceProgressLine(fmt.Sprintf("%s [%v]", line, elapsed.Truncate(time.Second)))
	}
	return !p.isFinished
}

// replaceProgressLine overwrites the current line of a terminal, and leaves the cursor at its start.
func replaceProgressLine(line string) {
	const defaultWidth = 80 // of a terminal that reports 0
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil {
		fmt.Fprintf(os.Stderr, "\r%-*.[1]*s\r", cmp.Or(width, defaultWidth)-1, line)
	}
}
