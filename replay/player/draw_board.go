package player

import (
	"image"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"
)

func (c canvas) drawBoard(p *picture, g grid) {
	p.settle(g.sky)
	c.drawTiles(p, g)
	if !p.flip {
		c.drawWalls(g)
	} else if g.labelled() {
		c.drawLabels(g)
	}
}

func (c canvas) drawTiles(p *picture, g grid) {
	dot := func(x, y int) tile {
		y -= g.top
		if y < 0 || y >= g.rows*g.scale || max(x%g.scale, y%g.scale) >= g.scale-g.gap {
			return tile{}
		}
		return *p.at(x/g.scale, g.rows-1-y/g.scale)
	}
	size := g.size()
	for y := range size.Y {
		for x := range size.X {
			upper, lower := dot(x, 2*y), dot(x, 2*y+1)
			glyph, style := c.halves(upper, lower, g.scale == 1)
			// Under an odd scale, a pattern would show in only a part of each tile.
			if upper == lower && (g.scale%2 == 0 || g.scale > 1 && upper.fill == empty) {
				// Of a large empty tile, one character has the dot.
				x0, y0 := x%g.scale, (2*y-g.top+g.scale)%g.scale
				if glyph, style = c.whole(upper, x0%2); upper.fill == empty && (x0 != 1 || y0 > 1) {
					glyph = " "
				}
			}
			c.screen.Put(g.origin.X+x, g.origin.Y+y, glyph, style)
		}
	}
	for row := 0; row < g.rows && g.scale > 1; row++ {
		for column := range g.columns {
			c.drawMarks(*p.at(column, g.rows-1-row), g.middle(column, row), g.scale-g.gap)
		}
	}
}

// middle returns the left of the two characters nearest to the middle of a tile.
func (g grid) middle(column, row int) image.Point {
	side, top := g.scale-g.gap, g.top+row*g.scale
	return g.origin.Add(image.Pt(column*g.scale+(side-2)/2, (top+1)/2+(side/2-1)/2))
}

// whole returns the left or right character of a tile's pattern.
func (c canvas) whole(t tile, side int) (string, tcell.Style) {
	glyph, color := string([]rune(c.pattern(t.fill))[side]), c.color(t)
	switch {
	case c.rich && t.fill == empty:
		return glyph, c.plain.Background(color).Foreground(dotColor)
	case c.rich && t.fill == ghost:
		return glyph, c.plain.Background(color).Foreground(c.color(tile{fill: falling, kind: t.kind}))
	case c.rich && t.fill == fatal:
		return glyph, c.strong.Background(color)
	case c.rich:
		// The same colour behind closes the seams that some fonts leave.
		return glyph, c.plain.Background(color).Foreground(color)
	case t.fill == empty || t.fill == off:
		return glyph, c.faint
	}
	return glyph, c.plain.Foreground(color)
}

// halves returns a character that shows one tile over another. If the tiles
// are tiny, their colour must stand for their marks too.
func (c canvas) halves(upper, lower tile, tiny bool) (string, tcell.Style) {
	if c.rich {
		color := func(t tile) tcell.Color {
			switch {
			case tiny && t.focused:
				return tcell.Color81
			case tiny && t.mark > pressedMark && t.fill != falling:
				return [...]tcell.Color{pressMark: brightColor, rivalMark: tcell.Color245, hintMark: brightColor}[t.mark]
			}
			return c.color(t)
		}
		return "▀", c.plain.Foreground(color(upper)).Background(color(lower))
	}
	glyphs := []rune(" ▀▄█")
	if c.ascii {
		glyphs = []rune(` "o8`)
	}
	index, style := 0, c.plain
	for half, t := range []tile{upper, lower} {
		if t.fill > ghost && t.fill != off {
			index, style = index|1<<half, c.plain.Foreground(c.color(t))
		}
	}
	switch {
	case tiny && (upper.focused || lower.focused):
		style = style.Reverse(true)
	case index > 0:
	case upper.mark > pressedMark || lower.mark > pressedMark:
		return "+", c.strong
	case upper.fill == ghost || lower.fill == ghost:
		return ":", c.plain
	case upper.fill != sky || lower.fill != sky:
		return ".", c.faint
	}
	return string(glyphs[index]), style
}

func (c canvas) markStyle(t tile) tcell.Style {
	style := c.strong
	switch dark := t.fill <= ghost || t.fill == off; {
	case c.rich && dark:
		style = style.Background(c.color(t))
	case c.rich:
		style = style.Background(c.color(t)).Foreground(wellColor)
	case !dark || t.fill == ghost:
		style = style.Foreground(c.color(t)).Reverse(true)
	}
	return style
}

// drawMarks draws over a tile that is so many characters wide.
func (c canvas) drawMarks(t tile, at image.Point, width int) {
	style := c.markStyle(t)
	if t.mark != unmarked {
		c.write(at.X, at.Y, symbol(t.mark), style)
	}
	switch {
	case t.focused && width >= 4:
		c.write(at.X-1, at.Y, "[", style)
		c.write(at.X+2, at.Y, "]", style)
	case t.focused && t.mark == hintMark:
		c.write(at.X, at.Y, "{}", style)
	case t.focused:
		c.write(at.X, at.Y, "[]", style)
	}
}

func (c canvas) drawWalls(g grid) {
	left, right, floor, style := "│", "│", "└─┘", c.plain
	if c.rich {
		left, right, floor, style = "▐", "▌", "▝▀▘", c.plain.Foreground(wallColor)
	} else if c.ascii {
		floor = "+-+"
	}
	size, ends := g.size(), []rune(floor)
	for y := (g.top + g.sky*g.scale) / 2; y < size.Y; y++ {
		c.write(g.origin.X-1, g.origin.Y+y, left, style)
		c.write(g.origin.X+size.X, g.origin.Y+y, right, style)
	}
	c.write(g.origin.X-1, g.origin.Y+size.Y, string(ends[0])+strings.Repeat(string(ends[1]), size.X)+string(ends[2]), style)
}

func (c canvas) drawLabels(g grid) {
	for column := range g.columns {
		c.writeBefore(g.middle(column, 0).X+2, g.origin.Y-1, strconv.Itoa(column+1), c.faint)
	}
	for row := range g.rows {
		c.writeBefore(g.origin.X-1, g.middle(0, row).Y, strconv.Itoa(row+1), c.faint)
	}
}
