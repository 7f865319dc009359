package terminal

import (
	"image"

	"github.com/flipstack/flipstack/internal/game/scene"
)

// Sizes are in characters. A character is one dot wide and two high, so a dot is about square.
const (
	minPanelWidth    = 20
	whyPanelWidth    = 44 // the least that shows all of the why panel's columns
	lightsPanelWidth = 38 // worth it, to keep lights apart
	maxPanelWidth    = 56
	minPanelHeight   = 8
	maxPanelHeight   = 30
	gutter           = 2
)

// A layout says where the parts of a view go.
type layout struct {
	window image.Point
	// least is the smallest window that would fit.
	least image.Point

	// grid is the first board's. The other boards follow by step, perRow to a row.
	grid   grid
	step   image.Point
	perRow int
	panel  image.Rectangle
	// timeline and footer are one row each, and bar is the timeline's track.
	timeline, bar, footer image.Rectangle
}

func (l *layout) fits() bool { return l.least.X <= l.window.X && l.least.Y <= l.window.Y }

// A grid places the tiles of a picture.
type grid struct {
	origin image.Point // of the top left tile
	// columns and rows count tiles, and sky is how many of the rows are above the board.
	columns, rows, sky int
	// scale is the dots from one tile to the next, of which gap stay blank.
	scale, gap int
	// top is the blank dots above the first row, so that the last row ends with a character.
	top int
}

func (g grid) size() image.Point {
	return image.Pt(g.columns*g.scale-g.gap, (g.top+g.rows*g.scale-g.gap+1)/2)
}

// labelled reports whether there is room to number the rows and columns of lights.
func (g grid) labelled() bool { return g.scale >= 4 }

// margins returns the room that a grid needs before and after it, for walls or labels.
func (g grid) margins(lights bool) (before, after image.Point) {
	switch {
	case !lights:
		return image.Pt(1, 0), image.Pt(1, 1)
	case g.labelled():
		return image.Pt(3, 1), image.Pt(1, 0)
	}
	return image.Pt(1, 0), image.Pt(1, 0)
}

func (g grid) outerSize(lights bool) image.Point {
	before, after := g.margins(lights)
	return g.size().Add(before).Add(after)
}

// gridChoices lists the ways to draw a picture, the best first.
func gridChoices(p *scene.Scene, t *theme) []grid {
	var list []grid
	if p.Lights {
		for _, scale := range []int{12, 10, 8, 6, 4, 2, 1} {
			g := grid{columns: p.Width, rows: p.Height, scale: scale}
			if g.labelled() {
				g.gap = 2
			}
			if scale == 4 && t.rich {
				g.gap = 1
			}
			list = append(list, g)
		}
		return list
	}
	fewest, most := 0, 0
	if p.Aimed {
		fewest, most = 1, scene.MaxSky
	}
	for scale := 4; scale > 0; scale-- {
		// An odd scale splits characters between tiles, which takes colour to do well.
		for sky := most; sky >= fewest && (scale != 3 || t.rich); sky-- {
			rows := p.Height + sky
			list = append(list, grid{columns: p.Width, rows: rows, sky: sky, scale: scale, top: rows * scale % 2})
		}
	}
	return list
}

// arrange draws the board as large as leaves the panel its room. Only to keep
// tiles easy to tell apart does it narrow the panel.
func arrange(v *view, width, height int, t *theme) layout {
	l := layout{window: image.Pt(width, height)}
	below := 1
	if v.timeline != nil {
		below = 2
	}
	if len(v.boards) > 1 {
		l.arrangeSeveral(v, below, t)
		return l
	}
	var board image.Point
	left, right := sidebarWidths(v.board, false)
	for _, l.grid = range gridChoices(v.board, t) {
		board = l.grid.outerSize(v.board.Lights).Add(image.Pt(left+right, 0))
		panel := minPanelWidth
		if v.board.Lights && l.grid.scale == 4 {
			panel = lightsPanelWidth
		} else if l.grid.scale > 2 {
			panel = whyPanelWidth + 2 // and a margin at each side
		}
		l.least = image.Pt(board.X+gutter+panel, max(board.Y, minPanelHeight)+below)
		if l.fits() {
			break
		}
	}
	if !l.fits() {
		return l
	}
	used := image.Pt(min(width, board.X+gutter+maxPanelWidth), min(height-below, max(board.Y, maxPanelHeight)))
	if used.X >= board.X+gutter+whyPanelWidth+2 || v.board.Lights && used.X >= l.least.X+2 {
		used.X = min(used.X, width-2)
	}
	space := min(1, height-below-used.Y) // between the board and the rows below it
	corner := image.Pt(width-used.X, height-below-space-used.Y).Div(2)
	before, _ := l.grid.margins(v.board.Lights)
	l.grid.origin = corner.Add(before).Add(image.Pt(left, (used.Y-board.Y)/2))
	l.panel = image.Rectangle{corner.Add(image.Pt(board.X+gutter, 0)), corner.Add(used)}
	l.arrangeBelow(v, image.Rect(corner.X, 0, corner.X+used.X, 1).Add(image.Pt(0, l.panel.Max.Y+space)))
	return l
}

// arrangeSeveral draws several boards as large as lets them all fit, in as few rows as it can.
func (l *layout) arrangeSeveral(v *view, below int, t *theme) {
	left, right := sidebarWidths(v.board, true)
	var used image.Point
	ways := gridChoices(v.board, t)
	if v.board.Aimed { // Two rows of small boards fit a usual window only without their sky.
		ways = append(ways, grid{columns: v.board.Width, rows: v.board.Height, scale: 1, top: v.board.Height % 2})
	}
	for _, l.grid = range ways {
		outer := l.grid.outerSize(v.board.Lights).Add(image.Pt(left+right, 0))
		if v.board.Lights {
			outer.Y = max(outer.Y+2, minPanelHeight+1) // with room for the title
		}
		l.perRow = min(max((l.window.X+1)/(outer.X+1), 1), len(v.boards))
		gap := min(max((l.window.X-l.perRow*outer.X)/l.perRow, 1), 2*gutter)
		l.step = image.Pt(outer.X+gap, max(outer.Y, minPanelHeight))
		used = image.Pt(l.perRow*l.step.X-gap, (len(v.boards)+l.perRow-1)/l.perRow*l.step.Y)
		l.least = used.Add(image.Pt(0, below))
		if l.fits() {
			break
		}
	}
	space := min(1, l.window.Y-l.least.Y)
	corner := l.window.Sub(l.least).Sub(image.Pt(0, space)).Div(2)
	before, _ := l.grid.margins(v.board.Lights)
	l.grid.origin = corner.Add(before).Add(image.Pt(left, 0))
	l.arrangeBelow(v, image.Rect(corner.X, 0, corner.X+used.X, 1).Add(image.Pt(0, corner.Y+used.Y+space)))
}

// gridOf returns the grid of a board.
func (l *layout) gridOf(board int) grid {
	g := l.grid
	if board > 0 {
		g.origin = g.origin.Add(image.Pt(board%l.perRow*l.step.X, board/l.perRow*l.step.Y))
	}
	return g
}

// arrangeBelow puts the timeline and the footer from a row down.
func (l *layout) arrangeBelow(v *view, row image.Rectangle) {
	l.footer = row
	if v.timeline != nil {
		l.footer = row.Add(image.Pt(0, 1))
		l.timeline, l.bar = row, row
		l.bar.Min.X += stateWidth
		l.bar.Max.X = max(l.bar.Min.X, row.Max.X-len(v.timeline.count(v.timeline.last))-1)
	}
}

// A target is what the mouse points at.
type target struct {
	onBoard     bool
	column, row int
	// along is the way along the timeline, from 0 to 1.
	onTimeline bool
	along      float64
}

func (l *layout) targetAt(x, y int) target {
	at, g := image.Pt(x, y), l.grid
	switch inside := at.Sub(g.origin); {
	case !l.fits():
	case at.In(l.bar):
		return target{onTimeline: true, along: float64(x-l.bar.Min.X) / float64(max(1, l.bar.Dx()-1))}
	case inside.In(image.Rectangle{Max: g.size()}):
		return target{onBoard: true, column: inside.X / g.scale, row: g.rows - 1 - 2*inside.Y/g.scale}
	}
	return target{}
}
