package modern

import (
	"errors"
	"math/bits"

	"github.com/flipstack/flipstack/internal/modern/srs"
	"github.com/flipstack/flipstack/internal/notation/cells"
)

// The size of the matrix, and how many of its rows a player sees.
const (
	Width         = srs.Width
	Height        = srs.Height
	VisibleHeight = 20
)

// A Board is the locked cells of a game: a word for each column, with row y in
// bit y. The zero Board is empty.
type Board [Width]uint64

func (b *Board) bits() *srs.Board { return (*srs.Board)(b) }

func inMatrix(x, y int) bool { return uint(x) < Width && uint(y) < Height }

// Filled reports whether a cell is filled. Cells off the board are not.
func (b *Board) Filled(x, y int) bool { return inMatrix(x, y) && b[x]>>y&1 != 0 }

func (b *Board) solid(x, y int) bool { return !inMatrix(x, y) || b.Filled(x, y) }

// Fill fills a cell, if it is on the board. It clears no row.
func (b *Board) Fill(x, y int) {
	if inMatrix(x, y) {
		b[x] |= 1 << y
	}
}

// Height returns one more than the row of a column's top cell, or 0 if it has none.
func (b *Board) Height(x int) int { return bits.Len64(b[x]) }

// StackHeight returns the greatest column height.
func (b *Board) StackHeight() int { return bits.Len64(srs.Stack(b.bits())) }

// String returns the rows from the top of the stack down, joined by "/", with
// "#" for a filled cell and "." for an empty cell.
func (b Board) String() string { return cells.String(Width, b.StackHeight(), b.Filled) }

// Fits reports whether p is well formed, with each cell on the board and empty.
func (b *Board) Fits(p Placement) bool {
	if !p.Piece.valid() || p.Orientation > West || p.Spin > Full {
		return false
	}
	for _, c := range p.Cells() {
		if b.solid(c.X, c.Y) {
			return false
		}
	}
	return true
}

// After returns the board that a placement leads to, and the number of rows it
// clears. A placement that does not fit changes nothing.
func (b *Board) After(p Placement) (after Board, lines int) {
	after = *b
	if b.Fits(p) {
		lines = bits.OnesCount64(srs.Lock(after.bits(), p.pack()))
	}
	return after, lines
}

// raise adds a row of garbage at the bottom. Cells pushed past the top are discarded.
func (b *Board) raise(hole int) {
	for x, column := range b {
		b[x] = (column<<1 | 1) & srs.Rows
	}
	b[hole] &^= 1
}

func (b *Board) validate() error {
	full := uint64(srs.Rows)
	for _, column := range b {
		full &= column
	}
	switch {
	case b.StackHeight() > Height:
		return errors.New("the board has a cell above the top row")
	case full != 0:
		return errors.New("the board has a full row")
	}
	return nil
}
