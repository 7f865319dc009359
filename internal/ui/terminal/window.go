package terminal

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/uniseg"
)

// A window shows a mode, and handles what all modes share: help, quitting,
// resizing and the mouse.
type window struct {
	mode  mode
	theme *theme
	bell  bool

	help, quit bool
	dragging   bool
	layout     layout // of the last drawing

	mutex  sync.Mutex // held while the screen is written to
	screen tcell.Screen
	closed bool
	// busySince is when the work on the next drawing began, or zero.
	busySince time.Time
}

func newWindow(screen tcell.Screen, m mode, options Options) *window {
	screen.EnableMouse(tcell.MouseButtonEvents, tcell.MouseDragEvents)
	unicode := slices.Contains([]string{"utf-8", "utf8", "utf-16le"}, strings.ToLower(screen.CharacterSet()))
	// Where block characters count as two cells, as on some East Asian terminals, no board can be built of them.
	ascii := options.ASCII || !unicode || uniseg.StringWidth("█") > 1
	return &window{mode: m, theme: newTheme(screen.Colors(), ascii), bell: options.Bell, screen: screen}
}

// close restores the terminal. Any goroutine may call it, any number of times.
func (w *window) close() {
	w.write(func() {
		w.closed = true
		w.screen.Fini()
	})
}

func (w *window) write(change func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !w.closed {
		change()
	}
}

// pace is the mode's, except that a game which can't be seen stands still.
func (w *window) pace() pace {
	if w.help || !w.layout.fits() {
		return still
	}
	return w.mode.pace()
}

func (w *window) draw() {
	v := w.mode.view()
	w.write(func() {
		width, height := w.screen.Size()
		w.layout = arrange(&v, width, height, w.theme)
		c := canvas{w.screen, w.theme}
		c.drawView(&v, &w.layout, w.mode.keys())
		if w.help && w.layout.fits() {
			c.drawHelp(w.mode.keys(), width, height)
		}
		w.screen.Show()
		w.busySince = time.Time{}
		if w.mode.ring() && w.bell {
			w.screen.Beep()
		}
	})
}

// beginWork notes that the screen is out of date until the next drawing.
func (w *window) beginWork() { w.write(func() { w.busySince = time.Now() }) }

// reportDelays counts the seconds of a long search on the last line, so that it doesn't look like a hang.
func (w *window) reportDelays(ctx context.Context) {
	for tick := time.Tick(time.Second / 4); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		w.write(func() {
			if waited := time.Since(w.busySince); !w.busySince.IsZero() && waited >= time.Second {
				width, height := w.screen.Size()
				line := fmt.Sprintf("Thinking for %v. Ctrl-C quits.", waited.Truncate(time.Second))
				canvas{w.screen, w.theme}.write(0, height-1, fmt.Sprintf("%-*s", width, line), w.theme.strong)
				w.screen.Show()
			}
		})
	}
}

func (w *window) handle(event tcell.Event) error {
	switch event := event.(type) {
	case *tcell.EventResize:
		w.write(w.screen.Sync)
	case *tcell.EventKey:
		return w.press(event)
	case *tcell.EventMouse:
		dragged := w.dragging
		w.dragging = event.Buttons()&tcell.ButtonPrimary != 0
		if !w.dragging || w.help {
			return nil
		}
		if t := w.layout.targetAt(event.Position()); t.onTimeline || t.onBoard && !dragged {
			return w.mode.click(t)
		}
	}
	return nil
}

func (w *window) press(key *tcell.EventKey) error {
	a := actionOf(w.mode.keys(), key)
	switch {
	case key.Key() == tcell.KeyCtrlL:
		w.write(w.screen.Sync)
	case a == quit && !(w.help && key.Key() == tcell.KeyEscape):
		w.quit = true
	case w.help:
		w.help = false
	case !w.layout.fits():
	case a == showHelp:
		w.help = true
	default:
		return w.mode.do(a, key.Rune())
	}
	return nil
}
