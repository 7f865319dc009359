package terminal

import (
	"image"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"

	"github.com/flipstack/flipstack/internal/game/scene"
)

func (c canvas) drawBoard(p *scene.Scene, g grid) {
	p.Settle(g.sky)
	c.drawTiles(p, g)
	if !p.Lights {
		c.drawWalls(g)
	} else if g.labelled() {
		c.drawLabels(g)
	}
}

func (c canvas) drawTiles(p *scene.Scene, g grid) {
	dot := func(x, y int) scene.Tile {
		y -= g.top
		if y < 0 || y >= g.rows*g.scale || max(x%g.scale, y%g.scale) >= g.scale-g.gap {
			return scene.Tile{}
		}
		return *p.At(x/g.scale, g.rows-1-y/g.scale)
	}
	size := g.size()
	for y := range size.Y {
		for x := range size.X {
			upper, lower := dot(x, 2*y), dot(x, 2*y+1)
			glyph, style := c.halves(upper, lower, g.scale == 1)
			// Under an odd scale, a pattern would show in only a part of each tile.
			if upper == lower && (g.scale%2 == 0 || g.scale > 1 && upper.Fill == scene.Empty) {
				// Of a large empty tile, one character has the dot.
				x0, y0 := x%g.scale, (2*y-g.top+g.scale)%g.scale
				glyph, style = c.whole(upper, x0%2)
				if upper.Fill == scene.Empty && (x0 != 1 || y0 > 1) {
					glyph = " "
				}
			}
			c.screen.Put(g.origin.X+x, g.origin.Y+y, glyph, style)
		}
	}
	for row := 0; row < g.rows && g.scale > 1; row++ {
		for column := range g.columns {
			c.drawMarks(*p.At(column, g.rows-1-row), g.middle(column, row), g.scale-g.gap)
		}
	}
}

// middle returns the left of the two characters nearest to the middle of a tile.
func (g grid) middle(column, row int) image.Point {
	side, top := g.scale-g.gap, g.top+row*g.scale
	return g.origin.Add(image.Pt(column*g.scale+(side-2)/2, (top+1)/2+(side/2-1)/2))
}

// whole returns the left or right character of a tile's pattern.
func (c canvas) whole(t scene.Tile, side int) (string, tcell.Style) {
	glyph, color := string([]rune(c.pattern(t.Fill))[side]), c.color(t)
	switch {
	case c.rich && t.Fill == scene.Empty:
		return glyph, c.plain.Background(color).Foreground(dotColor)
	case c.rich && t.Fill == scene.Ghost:
		return glyph, c.plain.Background(color).Foreground(c.color(scene.Tile{Fill: scene.Falling, Kind: t.Kind}))
	case c.rich && t.Fill == scene.Fatal:
		return glyph, c.strong.Background(color)
	case c.rich:
		// The same colour behind closes the seams that some fonts leave.
		return glyph, c.plain.Background(color).Foreground(color)
	case t.Fill == scene.Empty || t.Fill == scene.Off:
		return glyph, c.faint
	}
	return glyph, c.plain.Foreground(color)
}

// halves returns a character that shows one tile over another. If the tiles
// are tiny, their colour must stand for their marks too.
func (c canvas) halves(upper, lower scene.Tile, tiny bool) (string, tcell.Style) {
	if c.rich {
		color := func(t scene.Tile) tcell.Color {
			switch {
			case tiny && t.Focused:
				return tcell.Color81
			case tiny && t.Mark == scene.Rival && t.Fill != scene.Falling:
				return tcell.Color245
			case tiny && t.Mark > scene.Pressed && t.Fill != scene.Falling:
				return brightColor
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
	for half, t := range []scene.Tile{upper, lower} {
		if t.Fill > scene.Ghost && t.Fill != scene.Off {
			index, style = index|1<<half, c.plain.Foreground(c.color(t))
		}
	}
	switch {
	case tiny && (upper.Focused || lower.Focused):
		style = style.Reverse(true)
	case index > 0:
	case upper.Mark > scene.Pressed || lower.Mark > scene.Pressed:
		return "+", c.strong
	case upper.Fill == scene.Ghost || lower.Fill == scene.Ghost:
		return ":", c.plain
	case upper.Fill != scene.Sky || lower.Fill != scene.Sky:
		return ".", c.faint
	}
	return string(glyphs[index]), style
}

func (c canvas) markStyle(t scene.Tile) tcell.Style {
	style := c.strong
	switch dark := t.Fill <= scene.Ghost || t.Fill == scene.Off; {
	case c.rich && dark:
		style = style.Background(c.color(t))
	case c.rich:
		style = style.Background(c.color(t)).Foreground(wellColor)
	case !dark || t.Fill == scene.Ghost:
		style = style.Foreground(c.color(t)).Reverse(true)
	}
	return style
}

// drawMarks draws over a tile that is width characters wide.
func (c canvas) drawMarks(t scene.Tile, at image.Point, width int) {
	style := c.markStyle(t)
	if t.Mark != scene.Unmarked {
		c.write(at.X, at.Y, t.Mark.String(), style)
	}
	switch {
	case t.Focused && width >= 4:
		c.write(at.X-1, at.Y, "[", style)
		c.write(at.X+2, at.Y, "]", style)
	case t.Focused && t.Mark == scene.Hint:
		c.write(at.X, at.Y, "{}", style)
	case t.Focused:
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
	floor = string(ends[0]) + strings.Repeat(string(ends[1]), size.X) + string(ends[2])
	c.write(g.origin.X-1, g.origin.Y+size.Y, floor, style)
}

func (c canvas) drawLabels(g grid) {
	for column := range g.columns {
		c.writeBefore(g.middle(column, 0).X+2, g.origin.Y-1, strconv.Itoa(column+1), c.faint)
	}
	for row := range g.rows {
		c.writeBefore(g.origin.X-1, g.middle(0, row).Y, strconv.Itoa(row+1), c.faint)
	}
}
