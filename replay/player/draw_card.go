package player

import (
	"image"
	"strconv"
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game/scene"
)

// Sizes are in characters.
const (
	pieceFlank = 8 // an I piece, two characters a cell
	factsFlank = 10
	meterWidth = 1
)

// flanks returns the room that a board needs at each side. One with hold has that
// on its left and the queue on its right. One among others has no panel for its facts.
func flanks(p *scene.Scene, amongOthers bool) (left, right int) {
	switch {
	case p.Hold != nil:
		return pieceFlank + meterWidth, pieceFlank
	case amongOthers:
		return 0, factsFlank
	}
	return 0, 0
}

// A column is a narrow strip that is filled from the top, and leaves out what it has no room for.
type column struct {
	canvas
	room image.Rectangle
	// scale is that of the pieces in it.
	scale int
}

// take returns the corner of so many rows, and whether they fit.
func (c *column) take(rows int) (image.Point, bool) {
	at := c.room.Min
	c.room.Min.Y += rows
	return at, c.room.Min.Y <= c.room.Max.Y
}

func (c *column) pieces(label string, pieces ...scene.Piece) {
	if at, _ := c.take(1); c.room.Dy() >= c.scale {
		c.write(at.X, at.Y, label, c.faint)
	}
	for _, piece := range pieces {
		p := piece.Alone()
		g, fits := grid{columns: p.Width, rows: p.Height, scale: c.scale}, false
		if g.origin, fits = c.take(max(c.scale, g.size().Y)); fits {
			c.drawTiles(p, g)
		}
		c.take(1)
	}
}

func (c *column) facts(facts []scene.Fact) {
	for _, f := range facts {
		if count, err := strconv.ParseFloat(strings.ReplaceAll(f.Value, ",", ""), 64); err == nil && len(f.Value) > c.room.Dx() {
			f.Value = roughly(count) // Cutting digits off would change it.
		}
		lines := c.wrap(f.Value, c.room.Dx())
		if at, fits := c.take(1 + len(lines)); fits {
			c.write(at.X, at.Y, f.Name, c.faint)
			for i, line := range lines {
				c.write(at.X, at.Y+1+i, c.cut(line, c.room.Dx()), c.strong)
			}
		}
	}
	c.take(1)
}

func (c *column) news(words string) {
	for _, line := range c.wrap(strings.ReplaceAll(words, ",", ""), c.room.Dx()) {
		if at, fits := c.take(1); fits {
			c.write(at.X, at.Y, line, c.accent.Bold(true))
		}
	}
}

// drawCard draws a board and its flanks. Among others it has its title and its notice too.
func (c canvas) drawCard(card *card, g grid, amongOthers bool) {
	p := card.board
	c.drawBoard(p, g)
	before, after := g.margins(p.Lights)
	board := image.Rectangle{g.origin.Sub(before), g.origin.Add(g.size()).Add(after)}
	top, bottom := board.Min.Y+g.sky*g.scale/2, max(board.Max.Y, board.Min.Y+minPanelHeight)
	leftWidth, rightWidth := flanks(p, amongOthers)
	left := column{c, image.Rect(board.Min.X-leftWidth, top, board.Min.X-meterWidth, bottom), min(g.scale, 2)}
	right := column{c, image.Rect(board.Max.X, top, board.Max.X+rightWidth, bottom), min(g.scale, 2)}

	switch {
	case p.Hold != nil:
		held := p.Hold.Piece
		if p.Hold.Used {
			held.Kind = -1
		}
		if left.pieces("Hold", held); amongOthers {
			left.facts(p.Facts)
		}
		left.news(p.News)
	case amongOthers:
		right.room.Min.X++
		right.facts(p.Facts)
	}
	if rightWidth > 0 && len(p.Next) > 0 {
		right.pieces("Next", p.Next...)
	}
	if p.Incoming != nil {
		c.drawMeter(*p.Incoming, p.Height, g)
	}
	if amongOthers {
		c.drawCaptions(card, board, board.Dx()+rightWidth)
	}
}

// drawMeter draws a bar as high as the rows of garbage that wait, with their number at its foot.
func (c canvas) drawMeter(rows, most int, g grid) {
	x, floor, bar := g.origin.X-1-meterWidth, g.origin.Y+g.size().Y, "█"
	if c.ascii {
		bar = "!"
	}
	for i := range (min(rows, most)*g.scale + 1) / 2 {
		c.write(x, floor-1-i, bar, c.bad)
	}
	if rows > 0 {
		c.writeBefore(x+1, floor, "+"+text.Count(rows), c.bad.Bold(true))
	}
}

// drawCaptions writes a card's title along the foot of its board, and its notice across the middle.
func (c canvas) drawCaptions(card *card, board image.Rectangle, room int) {
	centred := func(line string) int { return board.Min.X + max(0, board.Dx()-c.width(line))/2 }
	title, foot := " "+c.cut(card.title, room-2)+" ", board.Max.Y-1
	if card.board.Lights {
		foot++
	}
	c.write(centred(title), foot, title, c.strong)

	style := c.accent
	if card.bad {
		style = c.bad
	}
	width := max(board.Dx()-4, 8)
	lines := c.wrap(card.notice, width)
	lines = lines[:min(len(lines), max(1, board.Dy()/2))]
	for i, line := range lines {
		line = " " + c.cut(line, width) + " "
		c.write(centred(line), board.Min.Y+board.Dy()/3+i, line, style.Bold(true))
	}
}
