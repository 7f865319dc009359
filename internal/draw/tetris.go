package draw

import (
	"image"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/replay"
)

const (
	cellSide    = 16
	previewSide = 10
	// shapeSide is the most cells that a shape spans.
	shapeSide = 4
)

// Tetris is a moment of a game of Tetris. Only State is required.
type Tetris struct {
	State *tetris.State
	// Colors tells locked cells apart. Without it they are grey.
	Colors *replay.Colors
	// Falling is where the current piece is. Without it, it is at its spawn.
	Falling *tetris.Placement
	// Landing is marked with the current piece's shadow.
	Landing *tetris.Placement
	// Flash whitens the rows that the falling piece fills.
	Flash bool
	Captions
}

// Image draws the board, the current piece, the preview and the tally.
func (t Tetris) Image() *image.Paletted {
	rules := t.State.Rules()
	rows := rules.Size.Height
	if rules.Name == tetris.Standard {
		rows += shapeSide // pieces are aimed from above the board
	}
	// Previews stand two abreast.
	previewHeight := 0
	if rules.Preview > 0 {
		previewHeight = lineHeight + (rules.Preview+1)/2*(shapeSide+1)*previewSide + 4
	}
	c := newCanvas(image.Pt(rules.Size.Width*cellSide+1, rows*cellSide+1), 4*entryHeight+previewHeight+lineHeight)
	c.board = c.board.Add(image.Pt(0, c.Rect.Max.Y-margin-c.board.Max.Y))
	t.drawWell(c)
	t.drawPiece(c)

	c.captions(t.Captions)
	if rules.Preview > 0 {
		t.drawPreview(c)
		c.pen.Y += previewHeight
	}
	tally := t.State.Tally()
	c.count("LINES", tally.Lines)
	c.count("SCORE", tally.Score)
	c.count("MOVES", tally.Moves)
	return c.Paletted
}

func (c *canvas) cell(column, row int) image.Rectangle {
	return square(image.Pt(c.board.Min.X+column*cellSide+1, c.board.Max.Y-(row+1)*cellSide), cellSide-1)
}

func (t Tetris) drawWell(c *canvas) {
	board := t.State.Board()
	size := board.Size()
	inside := c.board
	inside.Min.Y = inside.Max.Y - size.Height*cellSide - 1
	walls := inside.Inset(-2)
	walls.Min.Y = inside.Min.Y
	c.fill(walls, rim)
	c.fill(inside, grid)
	for row := range size.Height {
		for column := range size.Width {
			switch {
			case !board.Filled(column, row):
				c.fill(c.cell(column, row), well)
			case t.Colors == nil:
				c.block(c.cell(column, row), unknownBlock)
			default:
				c.block(c.cell(column, row), blockOf(t.Colors.Kind(column, row)))
			}
		}
	}
}

func (t Tetris) drawPiece(c *canvas) {
	if t.State.Known() == 0 {
		return
	}
	kind, falling := t.State.Piece().Kind(), t.State.Spawn()
	if t.Falling != nil {
		falling = *t.Falling
	}
	if t.Landing != nil {
		eachCell(*t.Landing, func(column, row int) { c.fill(c.cell(column, row), inkOf(kind, ghost)) })
	}
	locked := *t.State.Board()
	eachCell(falling, func(column, row int) {
		c.block(c.cell(column, row), kind)
		locked.Fill(column, row)
	})
	if !t.Flash {
		return
	}
	width := locked.Size().Width
	for row := falling.Row; row < falling.Row+falling.Shape.Height(); row++ {
		column := 0
		for locked.Filled(column, row) {
			column++
		}
		if column == width {
			c.fill(c.cell(0, row).Union(c.cell(width-1, row)), inkOf(flashBlock, face))
		}
	}
}

func (t Tetris) drawPreview(c *canvas) {
	c.write(c.pen, "NEXT", dim)
	for i, piece := range t.State.Preview() {
		shape := tetris.Shape(piece)
		const slot = (shapeSide + 1) * previewSide
		corner := c.pen.Add(image.Pt(i%2*slot, lineHeight+4+i/2*slot))
		eachCell(tetris.Placement{Shape: shape}, func(column, row int) {
			offset := image.Pt(column, shape.Height()-1-row).Mul(previewSide)
			c.block(square(corner.Add(offset), previewSide-1), piece.Kind())
		})
	}
}

func eachCell(p tetris.Placement, visit func(column, row int)) {
	for row := range p.Shape.Height() {
		for column := range p.Shape.Width() {
			if p.Shape.Filled(column, row) {
				visit(p.Column+column, p.Row+row)
			}
		}
	}
}
