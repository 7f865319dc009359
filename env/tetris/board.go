package tetris

import (
	"github.com/flipstack/flipstack/internal/notation/cells"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

// A Board is the locked cells of a game. It is a value: assignment copies it,
// and == compares it.
type Board bitboard.Board

// NewBoard returns an empty board. It panics on a size that [Rules.Validate] refuses.
func NewBoard(size Size) Board {
	if err := size.validate(); err != nil {
		panic("tetris: " + err.Error())
	}
	return Board(bitboard.New(size.Width, size.Height))
}

func (b *Board) bits() *bitboard.Board { return (*bitboard.Board)(b) }

// Size returns the board's width and height.
func (b *Board) Size() Size { return Size{b.bits().Width(), b.bits().Height()} }

func (b *Board) holds(column, row int) bool {
	return uint(column) < uint(b.bits().Width()) && uint(row) < uint(b.bits().Height())
}

// Filled reports whether a cell is filled. Cells off the board are not.
func (b *Board) Filled(column, row int) bool {
	return b.holds(column, row) && b.bits().Columns()[column]&bitboard.Cell(row) != 0
}

// Fill fills a cell, if it is on the board. It clears no row.
func (b *Board) Fill(column, row int) {
	if b.holds(column, row) {
		b.bits().Fill(column, bitboard.Cell(row))
	}
}

// Height returns one more than the row of a column's top cell, or 0 if it has none.
func (b *Board) Height(column int) int { return b.bits().Columns()[column].Height() }

// StackHeight returns the greatest column height.
func (b *Board) StackHeight() int { return b.bits().Stack().Height() }

// AggregateHeight returns the sum of the column heights.
func (b *Board) AggregateHeight() int {
	sum := 0
	for _, c := range b.bits().Columns() {
		sum += c.Height()
	}
	return sum
}

// String returns the rows from the top of the stack down, joined by "/", with
// "#" for a filled cell and "." for an empty cell.
func (b Board) String() string { return cells.String(b.bits().Width(), b.StackHeight(), b.Filled) }

// Fits reports whether each cell of p is on the board and empty.
func (b *Board) Fits(p Placement) bool {
	return b.spans(p) && p.Row >= 0 && !b.Fatal(p) && !b.bits().Overlaps(p.Shape.stamp(), p.Column, p.Row)
}

// spans reports whether p is a shape between the walls.
func (b *Board) spans(p Placement) bool {
	return p.Shape < ShapeCount && p.Column >= 0 && p.Column <= b.bits().Width()-p.Shape.Width()
}

// Fatal reports whether p leaves a cell above the top row.
func (b *Board) Fatal(p Placement) bool { return p.Row > b.bits().Height()-p.Shape.Height() }

// After returns the board that a placement which fits leads to, and the number
// of rows it clears. A fatal placement changes nothing.
func (b *Board) After(p Placement) (after Board, lines int) {
	after = *b
	if !b.Fatal(p) {
		lines = after.lock(p)
	}
	return after, lines
}

func (b *Board) lock(p Placement) (lines int) {
	bits := b.bits()
	bits.Lock(p.Shape.stamp(), p.Column, p.Row)
	if full := bits.FullRows(); full != 0 {
		bits.Remove(full)
		return full.Count()
	}
	return 0
}
