package lanes

import "math/bits"

// These methods take a lane as a column of a board, with the floor in its highest bit, so that a carry runs down the
// board. They mirror the methods of bitboard.Column.

// Cell returns a column that has only the cell in one row.
func (g *Gen) Cell(row int) Value { return g.Number(1 << (g.Bits() - 1 - row)) }

// Up moves the cells up by n rows, which may be negative.
func (a Value) Up(n int) Value {
	switch {
	case n > 0:
		return a.g.shift(shiftRight, a, n)
	case n == -1:
		return a.Twice()
	case n < 0:
		return a.g.shift(shiftLeft, a, -n)
	}
	return a
}

// Down moves the cells down by n rows.
func (a Value) Down(n int) Value { return a.Up(-n) }

// Top returns the highest cell, Solid the cells from the top down, and Sky the cells above the top.
func (a Value) Top() Value   { return a.Negated().And(a) }
func (a Value) Solid() Value { return a.Negated().Or(a) }
func (a Value) Sky() Value   { return a.Plus(a.g.Number(-1)).AndNot(a) }

// Holes returns the empty cells under the top.
func (a Value) Holes() Value { return a.Negated().AndNot(a) }

// Height needs the top row of a 16-bit lane to be empty.
func (a Value) Height() Value { return a.g.height(a) }

// Over returns all cells above the lowest filled cell, and OverOne does so faster for at most one filled cell.
func (a Value) Over() Value    { return a.g.over(a) }
func (a Value) OverOne() Value { return a.Minus(a.OneIfAny()) }

// RunsFrom returns the starts, and the cells of a that are joined to them from below.
func (a Value) RunsFrom(starts Value) Value { return a.AndNot(a.Plus(starts)).Or(starts) }

// Count returns the number of cells. It is FinishCount of PartCount, and up to 31 parts can be added up in between.
func (a Value) Count() Value       { return a.PartCount().FinishCount() }
func (a Value) PartCount() Value   { return a.g.partCount(a) }
func (a Value) FinishCount() Value { return a.g.finishCount(a) }

// Flipped turns a column that has its floor in the lowest bit into a column of this file's kind.
func (a Value) Flipped() Value {
	g := a.g
	nibbles := g.repeat(15)
	reversed := func(place int) Value {
		table := g.Table(func(i int) int { return int(bits.Reverse8(uint8(i << place))) })
		return a.ShiftRight(place).And(nibbles).Lookup(table)
	}
	return g.Table(func(i int) int { return i ^ (g.Lane - 1) }).Lookup(reversed(0).Or(reversed(4)))
}
