package terminal

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/uniseg"

	"github.com/flipstack/flipstack/internal/base/text"
)

// A canvas draws views on a screen.
type canvas struct {
	screen tcell.Screen
	*theme
}

func (c canvas) width(s string) int { return uniseg.StringWidth(c.printable(s)) }

// write draws text and returns the column after it.
func (c canvas) write(x, y int, s string, style tcell.Style) int {
	c.screen.PutStrStyled(x, y, c.printable(s), style)
	return x + c.width(s)
}

// writeBefore draws text that ends just before a column.
func (c canvas) writeBefore(x, y int, s string, style tcell.Style) {
	c.write(x-c.width(s), y, s, style)
}

// cut shortens text to a width.
func (c canvas) cut(s string, width int) string {
	if c.width(s) <= width {
		return s
	}
	runes := []rune(s)
	runes = runes[:min(len(runes), max(0, width))]
	for len(runes) > 0 && c.width(string(runes)) >= width {
		runes = runes[:len(runes)-1]
	}
	return string(runes) + "…"
}

// wrap breaks text into lines between words.
func (c canvas) wrap(s string, width int) []string {
	return text.Wrap(s, func(line string) bool { return c.width(line) <= width })
}

// noticeStyle returns the style for a board's notice.
func (c canvas) noticeStyle(b *boardView) tcell.Style {
	if b.bad {
		return c.bad.Bold(true)
	}
	return c.accent.Bold(true)
}

func (c canvas) drawView(v *view, l *layout, keys []binding) {
	c.screen.Fill(' ', c.plain)
	if !l.fits() {
		c.drawTooSmall(l)
		return
	}
	for i, board := range v.boards {
		c.drawBoardView(board, l.gridOf(i), len(v.boards) > 1)
	}
	if len(v.boards) == 1 {
		c.drawPanel(v, l.panel, l.grid.scale)
	}
	if v.timeline != nil {
		c.drawTimeline(v.timeline, l)
	}
	c.drawFooter(v, l.footer, keys)
}

func (c canvas) drawTooSmall(l *layout) {
	lines := c.wrap("Window too small.", l.window.X)
	lines = append(lines, c.wrap(fmt.Sprintf("It is %dx%d, and this game needs %dx%d. Enlarge it, or press q to quit.",
		l.window.X, l.window.Y, l.least.X, l.least.Y), min(l.window.X, 36))...)
	for i, line := range lines {
		c.write(max(0, l.window.X-c.width(line))/2, max(0, l.window.Y-len(lines))/2+i, line, c.plain)
	}
}

// stateWidth is the room before the timeline's track, as for "paused 100k/s".
const stateWidth = 15

// count writes how far along the timeline a position is.
func (t *timeline) count(at int64) string {
	if t.live {
		return text.Count(at) + " / " + text.Count(t.last) + "+"
	}
	count := text.Count(at) + " / " + text.Count(t.last)
	if t.clock != "" {
		// The count is padded, so that the clock keeps its place.
		return fmt.Sprintf("%s  %*s", t.clock, 2*len(text.Count(t.last))+len(" / "), count)
	}
	return count
}

func (c canvas) drawTimeline(t *timeline, l *layout) {
	y, state := l.timeline.Min.Y, "▶"
	switch {
	case t.at == t.last && !t.live:
		state = "■ end"
	case t.pace == still:
		state = "paused"
	}
	x := c.write(l.timeline.Min.X, y, state, c.accent)
	c.write(x+1, y, t.speed, c.plain)
	c.writeBefore(l.timeline.Max.X, y, t.count(t.at), c.plain)
	if l.bar.Empty() {
		return
	}
	column := func(move int64) int {
		along := float64(move-t.first) / float64(max(1, t.last-t.first))
		return l.bar.Min.X + int(along*float64(l.bar.Dx()-1)+0.5)
	}
	head := column(t.at)
	c.write(l.bar.Min.X, y, strings.Repeat("─", l.bar.Dx()), c.faint)
	c.write(l.bar.Min.X, y, strings.Repeat("━", head-l.bar.Min.X), c.accent)
	if t.highest >= t.first {
		c.write(column(t.highest), y, "▲", c.bad)
	}
	c.drawMistakes(t.mistakes, y, column)
	c.write(head, y, "●", c.strong)
}

func (c canvas) drawFooter(v *view, row image.Rectangle, keys []binding) {
	x, y := row.Min.X, row.Min.Y
	switch {
	case v.asking:
		x = c.write(x, y, "Go to move: ", c.accent)
		x = c.write(x, y, v.typed+"█", c.strong) + 2
	case v.message != "":
		c.write(x, y, c.cut(v.message, row.Dx()), c.strong)
		return
	case v.caption != "":
		caption := v.caption
		if c.width(caption) > row.Dx() {
			caption, _, _ = strings.Cut(caption, " and ") // One whole clause says more than a cut second.
		}
		x = c.write(x, y, c.cut(caption, row.Dx()), c.strong) + 2
	}
	keys = slices.DeleteFunc(slices.Clone(keys), func(b binding) bool { return b.label == "" })
	needed := func() (width int) {
		for _, b := range keys {
			width += c.width(b.label+b.brief) + 3
		}
		return width - 2
	}
	for v.caption != "" && len(keys) > 0 && x+needed() > row.Max.X {
		keys = keys[:len(keys)-1]
	}
	// The last two keys, help and quit, stay whatever else goes.
	for len(keys) > 2 && x+needed() > row.Max.X {
		keys = slices.Delete(keys, len(keys)-3, len(keys)-2)
	}
	for _, b := range keys {
		x = c.write(x, y, b.label, c.plain.Bold(true)) + 1
		x = c.write(x, y, b.brief, c.faint) + 2
	}
}

// drawHelp lists the keys in a box or, in a small window, all over the window.
func (c canvas) drawHelp(keys []binding, width, height int) {
	keys = slices.DeleteFunc(slices.Clone(keys), func(b binding) bool { return b.name == "" })
	var nameWidth, aboutWidth int
	for _, b := range keys {
		nameWidth, aboutWidth = max(nameWidth, len(b.name)+2), max(aboutWidth, len(b.about))
	}
	inner := nameWidth + aboutWidth + 4
	x, y := (width-inner-2)/2, (height-len(keys)-4)/2
	if x < 0 || y < 0 {
		c.screen.Fill(' ', c.plain)
		x, y = 0, 0
	} else {
		c.write(x, y, "╭"+strings.Repeat("─", inner)+"╮", c.accent)
		c.write(x+2, y, " Keys ", c.strong)
		for row := range len(keys) + 2 {
			c.write(x, y+1+row, "│"+strings.Repeat(" ", inner)+"│", c.accent)
		}
		c.write(x, y+len(keys)+3, "╰"+strings.Repeat("─", inner)+"╯", c.accent)
		c.writeBefore(x+inner, y+len(keys)+3, " any other key goes back ", c.faint)
		x, y = x+3, y+2
	}
	for i, b := range keys {
		c.write(x, y+i, b.name, c.strong)
		c.write(x+nameWidth, y+i, b.about, c.plain)
	}
}
