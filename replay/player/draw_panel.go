package player

import (
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/flipstack/flipstack/env/tetris"
)

const (
	factsWidth  = 21
	factsHeight = 4
)

// drawPanel fills the space beside the board from the top, and leaves out what there is no room for.
func (c canvas) drawPanel(v *view, r image.Rectangle) {
	x, y := r.Min.X, r.Min.Y
	titleWidth := r.Dx() - len(v.seed) - 1
	if titleWidth < min(c.width(v.title), 12) && v.seed != "" {
		titleWidth = r.Dx()
		y++
	}
	c.write(x, r.Min.Y, c.cut(v.title, titleWidth), c.strong)
	c.writeBefore(r.Max.X, y, c.cut(v.seed, r.Dx()), c.faint)
	if y++; r.Dy() >= 14 {
		c.write(x, y, c.cut(v.rules, r.Dx()), c.faint)
		y += 2
	}
	nameWidth := len(v.facts[0].name) + 1
	for i, f := range v.facts {
		c.write(x, y+i, f.name, c.faint)
		c.write(x+nameWidth, y+i, c.cut(f.value, r.Dx()-nameWidth), c.strong)
	}
	if len(v.next) > 0 {
		if r.Dx() >= whyPanelWidth {
			c.write(x+factsWidth, y, "Next", c.faint)
			c.drawPreview(v.next, image.Rect(x+factsWidth, y+1, r.Max.X, y+1+factsHeight))
			y++
		} else {
			y += factsHeight
			c.write(x, y, "Next", c.faint)
			c.drawPreview(v.next, image.Rect(x+nameWidth, y, r.Max.X, min(r.Max.Y, y+factsHeight)))
		}
	}
	y += factsHeight
	if v.notice != "" {
		style := c.accent
		if v.bad {
			style = c.bad
		}
		for i, line := range c.wrap(v.notice, r.Dx()) {
			c.write(x, min(y, r.Max.Y-2)+i, line, style.Bold(true))
		}
	}
	if v.why != nil && y+3 <= r.Max.Y {
		c.drawWhy(v.why, v.board.flip, image.Rect(x, y+1, r.Max.X, r.Max.Y))
	}
}

// drawPreview draws the coming pieces in reading order: large if all fit so,
// or else only the first.
func (c canvas) drawPreview(pieces []tetris.Piece, r image.Rectangle) {
	at, rowStart := r.Min, r.Min.X
	for i, piece := range pieces {
		shape := tetris.Shape(piece)
		p := picture{width: shape.Width(), height: shape.Height(), tiles: make([]tile, shape.Width()*shape.Height())}
		p.stamp(tetris.Placement{Shape: shape}, locked)
		g := grid{columns: p.width, rows: p.height, scale: 1}
		if r.Dy() >= factsHeight && (i == 0 || 10*len(pieces)-2 <= r.Dx()) {
			g.scale = 2
		}
		if at.X+4*g.scale > r.Max.X {
			at = image.Pt(rowStart, at.Y+2)
		}
		if g.origin = at; at.Y+g.size().Y > r.Max.Y {
			return
		}
		c.drawTiles(&p, g)
		if at.X += 5 * g.scale; g.scale == 2 {
			if 10*len(pieces)-2 > r.Dx() {
				at.X--
			}
			rowStart = at.X
		}
	}
}

// The widths of the why panel's columns.
const (
	featureWidth = 19
	valueWidth   = 5
	leadWidth    = 8
)

func (c canvas) drawWhy(e *explanation, flip bool, r image.Rectangle) {
	x, y := r.Min.X, r.Min.Y
	c.write(x, y, strings.Repeat("─", r.Dx()), c.faint)
	if after := c.write(x, y, e.heading+" ", c.accent.Bold(true)); e.search != "" && after+len(e.search)+2 < r.Max.X {
		c.writeBefore(r.Max.X, y, " "+e.search, c.faint)
	}
	if y++; e.rival != nil || e.isHint {
		c.drawLegend(e, flip, image.Rect(x, y, r.Max.X, y+1))
		y++
	}
	note := c.wrap(e.note, r.Dx())
	// The table needs its heading, two shares and the total.
	if rows := r.Max.Y - y - 2; len(e.shares) > 0 && rows >= 2 {
		if rows-len(note) < 4 {
			note = nil
		}
		y = c.drawShares(e, e.top(rows-len(note)), image.Rect(x, y, r.Max.X, r.Max.Y))
	}
	for i := 0; i < len(note) && y+i < r.Max.Y; i++ {
		c.write(x, y+i, note[i], c.faint)
	}
}

// drawLegend says how the board shows the two moves.
func (c canvas) drawLegend(e *explanation, flip bool, r image.Rectangle) {
	x, y := r.Min.X, r.Min.Y
	if e.isHint {
		c.write(c.write(x, y, symbol(hintMark), c.strong)+1, y, c.cut("the model's move", r.Dx()-3), c.plain)
		return
	}
	if flip {
		c.write(x, y, symbol(pressMark), c.strong)
	} else {
		glyph, style := c.whole(tile{fill: ghost, kind: e.chosen.move.Placement.Shape.Piece().Kind()}, 0)
		c.write(x, y, glyph+glyph, style)
	}
	x = c.write(x+3, y, "chosen", c.plain) + 2
	if e.rival != nil {
		c.write(c.write(x, y, symbol(rivalMark), c.strong)+1, y, c.cut(e.rivalName, r.Max.X-x-3), c.plain)
	}
}

// drawShares draws the table, and returns the row after it.
func (c canvas) drawShares(e *explanation, shares []share, r image.Rectangle) int {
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
		largest = max(largest, math.Abs(s.lead))
	}
	for _, s := range shares {
		y++
		style, leadStyle := c.plain, c.good
		if s.lead == 0 {
			style, leadStyle = c.faint, c.faint
		} else if s.lead < 0 {
			leadStyle = c.bad
		}
		c.write(x, y, c.cut(s.name, nameWidth), style)
		if withValues && s.counted {
			c.writeBefore(chosenEnd, y, strconv.FormatFloat(s.chosen, 'g', 4, 64), style)
			c.writeBefore(rivalEnd, y, strconv.FormatFloat(s.rival, 'g', 4, 64), style)
		}
		c.writeBefore(leadEnd, y, signed(s.lead, largest), leadStyle)
		if room := r.Max.X - leadEnd - 1; room > 0 && s.lead != 0 {
			c.write(leadEnd+1, y, c.bar(s.lead/largest*float64(room)), leadStyle)
		}
	}
	c.write(x, y+1, "lead", c.strong)
	c.writeBefore(leadEnd, y+1, signed(total(shares), largest), c.strong)
	return y + 2
}

// signed writes a share with the decimals that suit the largest of its table.
func signed(lead, largest float64) string {
	var s string
	switch {
	case lead == 0:
		return "0"
	case largest >= 1e5 || largest < 0.01:
		s = strconv.FormatFloat(lead, 'e', 0, 64)
	default:
		s = strconv.FormatFloat(lead, 'f', min(4, max(0, 2-int(math.Floor(math.Log10(largest))))), 64)
	}
	if lead > 0 {
		return "+" + s
	}
	return s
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
