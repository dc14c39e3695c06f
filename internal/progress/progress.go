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
	bounded  bool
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
	bounded := total > 0
	// A bar that reaches its total stops drawing, yet an estimated total may still grow.
	total = max(total, done+1)
	if !bounded {
		total = -1
	}
	if changed || d.bar == nil || bounded != d.bounded {
		d.clear()
		d.bounded = bounded
		d.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(d.out),
			progressbar.OptionSetDescription(d.label),
			progressbar.OptionSetWidth(24),
			progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetSpinnerChangeInterval(0),
		)
	}
	if bounded && total != d.bar.GetMax64() {
		d.bar.ChangeMax64(total)
	}
	// A terminal that cannot be drawn on is no reason to stop the work.
	_ = d.bar.Set64(done)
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
