// Package bitboard is the bit layout of a Tetris board, shared by the engine,
// the features and the kernels.
//
// A column is one word with the floor in its highest bit. A carry therefore
// runs down the board, and x & -x is the top cell of x.
package bitboard

import "math/bits"

const (
	MaxWidth = 16
	// MaxHeight leaves room in a word for a piece that sticks out at the top.
	MaxHeight = 32 - Box
	// Box is the side of a square that holds any shape.
	Box = 4
)

// A Column is a set of rows.
type Column uint32

// Cell returns the set of one row, counted from 0 at the floor.
func Cell(row int) Column { return 1 << 31 >> (row & 31) }

// Rows returns the set of the n lowest rows.
func Rows(n int) Column { return ^Column(uint64(1<<32-1) >> (n & 63)) }

// Count returns the number of cells.
func (c Column) Count() int { return bits.OnesCount32(uint32(c)) }

// Height returns one more than the top cell's row, or 0.
func (c Column) Height() int { return 32 - bits.TrailingZeros32(uint32(c)) }

// Base returns the number of cells that stand on the floor without a gap.
func (c Column) Base() int { return bits.LeadingZeros32(^uint32(c) | 1) }

// OnFloor returns 1 if the lowest row is in c, and otherwise 0.
func (c Column) OnFloor() int { return int(c >> 31) }

// Top returns the top cell alone.
func (c Column) Top() Column { return c & -c }

// Solid returns the top cell and every cell under it.
func (c Column) Solid() Column { return c | -c }

// Holes returns the empty cells under the top cell.
func (c Column) Holes() Column { return -c &^ c }

// Over returns every cell higher than the lowest cell of c.
func (c Column) Over() Column { return 1<<31>>(bits.LeadingZeros32(uint32(c)|1)&31) - 1 }

// RunsFrom returns the cells of c that hang together below a cell of starts,
// itself included. Starts must lie within c.
func (c Column) RunsFrom(starts Column) Column { return c&^(c+starts) | starts }

// A Stamp is a shape resting on the floor.
type Stamp struct {
	Columns              [Box]Column
	Width, Height, Cells int
	// rows is the union of the columns.
	rows Column
	// sink is 2 to the power of the empty rows under each column, or 0 past the width.
	sink [Box]Column
}

func newStamp(columns ...Column) Stamp {
	s := Stamp{Width: len(columns)}
	for i, c := range columns {
		s.Columns[i] = c
		s.Height = max(s.Height, c.Height())
		s.rows |= c
		s.Cells += c.Count()
		s.sink[i] = 1 << bits.LeadingZeros32(uint32(c))
	}
	return s
}

// Sink returns the factor that lowers a board's column by the empty rows under
// the stamp's column i.
func (s *Stamp) Sink(i int) Column { return s.sink[i] }

// A Board is its columns between two walls. Its fields are hidden so that an
// exported type can be defined on it.
type Board struct {
	// The spare words let a stamp be applied at full width anywhere.
	columns       [1 + MaxWidth + Box - 1]Column
	width, height uint8
	// cells and stack sum the columns up, as every move needs them.
	cells uint16
	stack Column
}

// New returns an empty board.
func New(width, height int) Board {
	b := Board{width: uint8(width), height: uint8(height)}
	b.columns[0], b.columns[width+1] = Rows(height), Rows(height)
	return b
}

func (b *Board) Width() int  { return int(b.width) }
func (b *Board) Height() int { return int(b.height) }

// Columns returns the columns from the left, without the walls. Only the
// board's methods may change them.
func (b *Board) Columns() []Column { return b.columns[1 : b.width+1] }

// Walled returns the columns with a wall at each end.
func (b *Board) Walled() []Column { return b.columns[:b.width+2] }

// Stack returns the rows that hold a filled cell.
func (b *Board) Stack() Column { return b.stack }

// Cells returns the number of filled cells.
func (b *Board) Cells() int { return int(b.cells) }

// Fill fills cells of column x.
func (b *Board) Fill(x int, cells Column) {
	b.cells += uint16((cells &^ b.Columns()[x]).Count())
	b.stack |= cells
	b.Columns()[x] |= cells
}

// Roomy reports whether the stack leaves every shape room at the top.
func (b *Board) Roomy() bool { return b.stack&^(b.columns[0]<<Box) == 0 }

// FullRows returns the rows that have no empty cell.
func (b *Board) FullRows() Column {
	// The last window may overlap the window before, which changes nothing.
	full := ^Column(0)
	for x := int(b.width) - Box; x > 0; x -= Box {
		w := b.Window(x)
		full &= w[0] & w[1] & w[2] & w[3]
	}
	return full & b.columns[1] & b.columns[2] & b.columns[3] & b.columns[4]
}

// Window returns the Box columns that start at x. Past the board they hold a
// wall and then nothing.
func (b *Board) Window(x int) *[Box]Column {
	return (*[Box]Column)(b.columns[x&(MaxWidth-1)+1:])
}

// Landing returns the row on which s comes to rest when dropped from the sky
// with its left edge in column x.
func (b *Board) Landing(s *Stamp, x int) int {
	w := b.Window(x)
	return (w[0]*s.sink[0] | w[1]*s.sink[1] | w[2]*s.sink[2] | w[3]*s.sink[3]).Height()
}

// Overlaps reports whether s, at column x and the given row, covers a filled cell.
func (b *Board) Overlaps(s *Stamp, x, row int) bool {
	w := b.Window(x)
	row &= 31
	return w[0]<<row&s.Columns[0]|w[1]<<row&s.Columns[1]|w[2]<<row&s.Columns[2]|w[3]<<row&s.Columns[3] != 0
}

// Lock fills the cells of s at column x and the given row.
func (b *Board) Lock(s *Stamp, x, row int) {
	w := b.Window(x)
	row &= 31
	w[0] |= s.Columns[0] >> row
	w[1] |= s.Columns[1] >> row
	w[2] |= s.Columns[2] >> row
	w[3] |= s.Columns[3] >> row
	b.stack |= s.rows >> row
	b.cells += uint16(s.Cells)
}

// Remove takes out full rows and moves the rows above them down.
func (b *Board) Remove(rows Column) {
	columns := b.Columns()
	// From the top, so that the rows still to go stay where they are.
	for ; rows != 0; rows &= rows - 1 {
		// Adding the cells above to themselves moves them down.
		row := rows.Top()
		above := row - 1
		for i, c := range columns {
			columns[i] = c - row + c&above
		}
		b.stack += b.stack&above - row
		b.cells -= uint16(b.width)
	}
}
