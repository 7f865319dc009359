package frame

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/flipstack/flipstack/internal/base/text"
)

const (
	barDelay      = 300 * time.Millisecond // Quick work shows no bar at all.
	barInterval   = 100 * time.Millisecond
	plainInterval = 10 * time.Second
	barSteps      = 1000
	barWidth      = 10
)

// Progress shows long work on stderr: a bar on a terminal, and elsewhere an
// occasional line. Any goroutine may call it, as often as it likes.
type Progress struct {
	call  *Call
	label string
	total int64
	now   func() time.Time

	mutex       sync.Mutex
	start, next time.Time
	bar         *progressbar.ProgressBar
	onTerminal  bool
	finished    bool
	// The last update is shown again now and then, so that a long step doesn't look like a hang.
	done   int64
	status string
	timer  *time.Timer
}

// Progress starts to show work of total units; 0 means that its end is not
// known. The display ends with [Progress.Done], or with the command.
func (c *Call) Progress(label string, total int64) *Progress {
	p := &Progress{call: c, label: label, total: total, now: time.Now, start: time.Now()}
	p.onTerminal = IsTerminal(c.Stderr) && os.Getenv("TERM") != "dumb"
	p.next = p.start.Add(plainInterval)
	if p.onTerminal {
		p.next = p.start.Add(barDelay)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.timer = time.AfterFunc(time.Second, p.repeat)
	c.Defer(p.Done)
	return p
}

// Update says how many units are done, with a short status such as
// "generation 12, best 480 lines".
func (p *Progress) Update(done int64, status string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done, p.status = done, status
	p.show()
}

func (p *Progress) repeat() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.finished {
		p.show()
		p.timer.Reset(time.Second)
	}
}

func (p *Progress) show() {
	now := p.now()
	if p.finished || now.Before(p.next) {
		return
	}
	share := min(max(float64(p.done)/float64(max(p.total, 1)), 0), 1)
	elapsed := now.Sub(p.start).Round(time.Second)
	if p.onTerminal {
		p.next = now.Add(barInterval)
		p.draw(share, elapsed)
		return
	}
	p.next = now.Add(plainInterval)
	line := fmt.Sprintf("%s: %v", p.label, elapsed)
	if p.total > 0 {
		line = fmt.Sprintf("%s: %d%% after %v", p.label, int(share*100), elapsed)
	}
	p.call.Notef("%s", strings.TrimSuffix(line+", "+p.status, ", "))
}

func (p *Progress) draw(share float64, elapsed time.Duration) {
	if p.bar == nil {
		steps := int64(barSteps)
		if p.total <= 0 {
			steps = -1 // A spinner.
		}
		p.bar = progressbar.NewOptions64(steps,
			progressbar.OptionSetWriter(p.call.Stderr),
			progressbar.OptionSetWidth(barWidth),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(),
			progressbar.OptionSetSpinnerChangeInterval(0))
	}
	description := text.Safe(strings.TrimSuffix(fmt.Sprintf("%s %v, %s", p.label, elapsed, p.status), ", "))
	p.bar.Describe(fitClauses(description, p.columns()-barWidth-12)) // A line that wraps can't be redrawn in place.
	p.bar.Set64(min(int64(share*barSteps), barSteps-1))              // A full bar would stop drawing.
}

// fitClauses drops a line's last clauses until it fits, since half a number would mislead.
func fitClauses(line string, columns int) string {
	for line != "" && uniseg.StringWidth(line) > columns {
		line = line[:max(strings.LastIndex(line, ", "), 0)]
	}
	return line
}

func (p *Progress) columns() int {
	columns, _, err := term.GetSize(int(p.call.Stderr.(*os.File).Fd()))
	if err != nil || columns == 0 {
		return helpWidth
	}
	return columns
}

// Notef is [Call.Notef] while the bar may be showing.
func (p *Progress) Notef(format string, args ...any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.clear()
	p.call.Notef(format, args...)
}

// Done removes the bar. Call it before printing a result.
func (p *Progress) Done() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.clear()
	p.finished = true
	p.timer.Stop()
}

func (p *Progress) clear() {
	if p.bar != nil {
		// The bar's own Clear would leave the terminal's echo of Ctrl-C behind.
		fmt.Fprintf(p.call.Stderr, "\r%*s\r", p.columns()-1, "")
		p.bar = nil
	}
}

// ShowProgress shows work from its first update, which brings the total.
func (c *Call) ShowProgress(label string) (update func(done, most int64, status string), end func()) {
	var progress *Progress
	update = func(done, most int64, status string) {
		if progress == nil {
			progress = c.Progress(label, most)
		}
		progress.Update(done, status)
	}
	return update, func() {
		if progress != nil {
			progress.Done()
		}
	}
}
