package draw

import (
	"image"

	"github.com/flipstack/flipstack/flipbfs"
)

// Flip is a moment of a flip puzzle. Only Board is required.
type Flip struct {
	Board   flipbfs.Board
	Presses int64
	// Pressing is the cell that is marked as being pressed.
	Pressing *flipbfs.Cell
	// Needed is what the optimum still needs, in words such as "3 presses".
	Needed string
	Captions
}

// Image draws the board and the count of presses.
func (f Flip) Image() *image.Paletted {
	size := f.Board.Size()
	side := min(max(240/max(size.Width, size.Height), 12), 48)
	gap := max(side/12, 1)
	c := newCanvas(image.Pt(size.Width*side+gap, size.Height*side+gap), 3*entryHeight+lineHeight)
	c.fill(c.board.Inset(-2), rim)
	c.fill(c.board, well)
	for i := range size.Cells() {
		cell := size.Cell(i)
		tile := square(c.board.Min.Add(image.Pt(cell.Column*side+gap, cell.Row*side+gap)), side-gap)
		block := offBlock
		if f.Board.On(cell) {
			block = onBlock
		}
		if f.Pressing != nil && *f.Pressing == cell {
			c.fill(tile.Inset(-gap/2), inkOf(flashBlock, face))
			c.fill(tile.Inset(gap/2+1), well)
			tile = tile.Inset(gap + 1)
		}
		c.block(tile, block)
	}
	c.captions(f.Captions)
	c.count("PRESSES", f.Presses)
	if f.Needed != "" {
		c.entry("OPTIMUM NEEDS", f.Needed)
	}
	return c.Paletted
}
