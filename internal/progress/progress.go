// Package progress shows long work as a bar on a terminal, and as plain lines anywhere else.
package progress

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// lineInterval is the time between plain lines within one phase.
const lineInterval = 5 * time.Second

// Display shows one piece of work at a time. Send log lines through it, so that they do not run into the bar.
type Display struct {
	out      io.Writer
	terminal bool

	mu       sync.Mutex
	label    string
	bar      *progressbar.ProgressBar
	total    int64
	lastLine time.Time
}

// New returns a display that writes to out.
func New(out io.Writer) *Display {
	file, ok := out.(*os.File)
	return &Display{out: out, terminal: ok && term.IsTerminal(int(file.Fd()))}
}

// Terminal reports whether a person is watching.
func (d *Display) Terminal() bool { return d.terminal }

// Update shows the present state. A total of zero is unknown.
func (d *Display) Update(subject, phase string, done, total int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	label := subject + ": " + cmp.Or(phase, "waiting")
	changed := label != d.label
	d.label = label
	switch {
	case d.terminal:
		d.draw(changed, done, total)
	case phase != "" && (changed || time.Since(d.lastLine) >= lineInterval):
		d.lastLine = time.Now()
		fmt.Fprintln(d.out, label+counts(done, total))
	}
}

func counts(done, total int64) string {
	switch {
	case total > 0:
		return fmt.Sprintf(" %d/%d", done, total)
	case done > 0:
		return fmt.Sprintf(" %d", done)
	default:
		return ""
	}
}

func (d *Display) draw(changed bool, done, total int64) {
	const unknown = -1
	if total <= 0 {
		total = unknown
	} else {
		// A bar that reaches its total stops drawing, yet an estimated total may still grow.
		total = max(total, done+1)
	}
	if changed || d.bar == nil || total != d.total {
		d.clear()
		d.total, d.bar = total, newBar(d.out, total)
	}
	if total == unknown {
		d.bar.Describe(d.label + counts(done, 0))
		return
	}
	d.bar.Describe(d.label)
	// A terminal that cannot be drawn on is no reason to stop the work.
	_ = d.bar.Set64(done)
}

// newBar returns a spinner for a negative total.
func newBar(out io.Writer, total int64) *progressbar.ProgressBar {
	options := []progressbar.Option{
		progressbar.OptionSetWriter(out),
		progressbar.OptionSetWidth(24),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetSpinnerChangeInterval(0),
	}
	if total > 0 {
		options = append(options, progressbar.OptionShowCount())
	}
	return progressbar.NewOptions64(total, options...)
}

// Done removes the bar.
func (d *Display) Done() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.clear()
	d.bar, d.label = nil, ""
}

// Write prints text in place of the bar, which the next Update draws again.
func (d *Display) Write(text []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.clear()
	return d.out.Write(text)
}

func (d *Display) clear() {
	const eraseLine = "\r\x1b[K"
	if d.bar != nil {
		fmt.Fprint(d.out, eraseLine)
	}
}
