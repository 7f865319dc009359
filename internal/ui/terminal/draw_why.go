package terminal

import (
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"

	"github.com/flipstack/flipstack/agent/explain"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game/scene"
)

// The widths of the why panel's columns.
const (
	featureWidth = 19
	valueWidth   = 5
	leadWidth    = 8
)

func (c canvas) drawWhy(e *explanation, legend []entry, r image.Rectangle) {
	x, y := r.Min.X, r.Min.Y
	c.write(x, y, strings.Repeat("─", r.Dx()), c.faint)
	after := c.write(x, y, e.heading+" ", c.accent.Bold(true))
	if e.search != "" && after+len(e.search)+2 < r.Max.X {
		c.writeBefore(r.Max.X, y, " "+e.search, c.faint)
	}
	y++
	if len(legend) > 0 {
		at := x
		for _, entry := range legend {
			if at+len(entry.meaning)+3 <= r.Max.X {
				at = c.write(at, y, entry.sample, entry.style) + 1
				at = c.write(at, y, entry.meaning, c.plain) + 2
			}
		}
		y++
	}
	note := c.wrap(e.Note, r.Dx())
	// The table needs its heading, two shares and the total.
	if rows := r.Max.Y - y - 2; len(e.Shares) > 0 && rows >= 2 {
		if rows-len(note) < 4 {
			note = nil
		}
		y = c.drawShares(e, e.top(rows-len(note)), image.Rect(x, y, r.Max.X, r.Max.Y))
	}
	for i := 0; i < len(note) && y+i < r.Max.Y; i++ {
		c.write(x, y+i, note[i], c.faint)
	}
}

// An entry of the legend shows how the board draws a move.
type entry struct {
	sample  string
	style   tcell.Style
	meaning string
}

func (c canvas) legend(v *view, scale int) []entry {
	sample := func(t scene.Tile, meaning string) entry {
		glyph, style := c.whole(t, 0)
		switch {
		case scale > 1 && t.Mark != scene.Unmarked:
			return entry{t.Mark.String(), c.markStyle(t), meaning}
		case scale%2 == 1:
			glyph, style = c.halves(t, t, scale == 1)
		}
		return entry{glyph + glyph, style, meaning}
	}
	e, chosen := v.why, scene.Tile{Fill: scene.Empty, Mark: scene.Pressing}
	if !v.board.Lights {
		chosen = scene.Tile{Fill: scene.Ghost, Kind: e.piece.Kind}
	}
	switch {
	case e.isHint:
		return []entry{sample(scene.Tile{Fill: scene.Empty, Mark: scene.Hint}, "the model's move")}
	case e.Rival != nil:
		rival := scene.Tile{Fill: scene.Empty, Mark: scene.Rival}
		return []entry{sample(chosen, "chosen"), sample(rival, e.rivalName())}
	}
	return nil
}

// drawShares draws the table, and returns the row after it.
func (c canvas) drawShares(e *explanation, shares []explain.Share, r image.Rectangle) int {
	x, y := r.Min.X, r.Min.Y
	nameWidth := min(featureWidth, r.Dx()-leadWidth)
	leadEnd, withValues := x+nameWidth+leadWidth, r.Dx() >= whyPanelWidth
	chosenEnd, rivalEnd := x+nameWidth+valueWidth, x+nameWidth+2*valueWidth+1
	c.write(x, y, "feature", c.faint)
	if withValues {
		leadEnd = rivalEnd + leadWidth
		c.writeBefore(chosenEnd, y, "this", c.faint)
		c.writeBefore(rivalEnd, y, "other", c.faint)
	}
	c.writeBefore(leadEnd, y, "share", c.faint)

	largest := 0.0
	for _, s := range shares {
		largest = max(largest, math.Abs(s.Lead))
	}
	for _, s := range shares {
		y++
		style := c.plain
		if s.Lead == 0 {
			style = c.faint
		}
		c.write(x, y, c.cut(s.Name, nameWidth), style)
		if withValues && s.IsFeature {
			c.writeBefore(chosenEnd, y, strconv.FormatFloat(s.Value, 'g', 4, 64), style)
			c.writeBefore(rivalEnd, y, strconv.FormatFloat(s.RivalValue, 'g', 4, 64), style)
		}
		c.drawSigned(s.Lead, largest, image.Pt(leadEnd, y), r.Max.X)
	}
	c.write(x, y+1, "lead", c.strong)
	c.writeBefore(leadEnd, y+1, signed(e.Lead(), largest), c.strong)
	return y + 2
}

// drawSigned writes a value that ends at a point, and draws its bar from there. The largest value's bar reaches right.
func (c canvas) drawSigned(value, largest float64, at image.Point, right int) {
	style := c.good
	if value == 0 {
		style = c.faint
	} else if value < 0 {
		style = c.bad
	}
	c.writeBefore(at.X, at.Y, signed(value, largest), style)
	if room := right - at.X - 1; room > 0 && value != 0 {
		c.write(at.X+1, at.Y, c.bar(value/largest*float64(room)), style)
	}
}

// signed writes a share with the decimals that suit the largest of its table.
func signed(lead, largest float64) string {
	switch {
	case lead == 0:
		return "0"
	case largest >= 1e5 || largest < 0.01:
		return fmt.Sprintf("%+.0e", lead)
	}
	return text.Signed(lead, min(4, max(0, 2-int(math.Floor(math.Log10(largest))))))
}

// bar draws a length. Without colour, its characters tell its sign.
func (c canvas) bar(length float64) string {
	switch size := math.Abs(length); {
	case c.rich:
		halves := max(1, int(2*size+0.5))
		return strings.Repeat("━", halves/2) + strings.Repeat("╸", halves%2)
	case length < 0:
		return strings.Repeat("-", int(math.Ceil(size)))
	default:
		return strings.Repeat("+", int(math.Ceil(size)))
	}
}
