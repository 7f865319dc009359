package replay

import "github.com/flipstack/flipstack/env/tetris"

// Colors remembers which kind of piece left each locked cell of a Tetris
// board. It is a value, and the zero value knows no cell.
type Colors struct {
	// rows holds four bits a cell: 0 if empty, else the piece's kind + 1, or unknownKind.
	rows          [tetris.MaxHeight]uint64
	width, height uint8
}

const (
	unknownKind = 15
	lowBitsOf4  = 0x1111_1111_1111_1111
)

// NewColors starts from a board whose cells came from unknown pieces.
func NewColors(board *tetris.Board) Colors {
	size := board.Size()
	c := Colors{width: uint8(size.Width), height: uint8(size.Height)}
	for row := range board.StackHeight() {
		for column := range size.Width {
			if board.Filled(column, row) {
				c.rows[row] |= unknownKind << (4 * column)
			}
		}
	}
	return c
}

// Kind returns the [tetris.Piece.Kind] of the piece that left a cell, or -1
// if the cell is empty or its piece is unknown.
func (c *Colors) Kind(column, row int) int {
	if column < 0 || column >= int(c.width) || row < 0 || row >= int(c.height) {
		return -1
	}
	if code := int(c.rows[row] >> (4 * column) & 15); code != unknownKind {
		return code - 1
	}
	return -1
}

// Lock follows a placement that was played on the board, and removes the rows
// that it fills. A fatal one changes nothing.
func (c *Colors) Lock(p tetris.Placement) {
	if p.Row+p.Shape.Height() > int(c.height) {
		return
	}
	code := uint64(p.Shape.Piece().Kind() + 1)
	for row := p.Shape.Height() - 1; row >= 0; row-- {
		at := p.Row + row
		for column := range p.Shape.Width() {
			if p.Shape.Filled(column, row) {
				c.rows[at] |= code << (4 * (p.Column + column))
			}
		}
		if c.full(at) {
			copy(c.rows[at:], c.rows[at+1:])
			c.rows[len(c.rows)-1] = 0
		}
	}
}

func (c *Colors) full(row int) bool {
	cells := c.rows[row]
	return (cells|cells>>1|cells>>2|cells>>3)&lowBitsOf4 == lowBitsOf4>>(64-4*c.width)
}
