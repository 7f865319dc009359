package main

import (
	"unsafe"

	"github.com/flipstack/flipstack/internal/modern/srs"
	"github.com/flipstack/flipstack/internal/simd/lanes"
)

const width = srs.Width

// A stack is the stored board. Its methods mirror agent/modernbot's stack and
// slots. They may be called again and again, as equal expressions are shared.
type stack struct {
	gen
	columns board
}

func (g gen) stack() stack {
	s := stack{gen: g}
	for x := range s.columns {
		s.columns[x] = g.vector(unsafe.Offsetof(frame.Columns), x)
	}
	return s
}

func sum(n int, term func(i int) value) value   { return lanes.Fold(n, value.Plus, term) }
func union(n int, term func(i int) value) value { return lanes.Fold(n, value.Or, term) }

// countAll counts the cells of every term.
func countAll(n int, term func(i int) value) value {
	return sum(n, func(i int) value { return term(i).PartCount() }).FinishCount()
}

func square(v value) value { return v.ShortTimes(v) }

// excess returns how far v is above n, or 0.
func (s stack) excess(v value, n int) value { return v.Excess(s.Number(n)) }

func (s stack) height(x int) value { return s.columns[x].Height() }
func (s stack) sky(x int) value    { return s.columns[x].Sky() }
func (s stack) holes(x int) value  { return s.columns[x].Holes() }
func (s stack) holeRows() value    { return union(width, s.holes) }

// digits returns the four binary digits of each row's number of cells, the lowest first. It is a tree of full adders.
func (s stack) digits() [4]value {
	add := func(a, b, c value) (sum, carry value) { return a.Xor(b).Xor(c), a.Xor(b).And(c).Or(a.And(b)) }
	c := s.columns
	ones, carries := c[0].Xor(c[1]), [5]value{c[0].And(c[1])}
	for i := 1; i < len(carries); i++ {
		ones, carries[i] = add(c[2*i], c[2*i+1], ones)
	}
	twos, firstCarry := add(carries[0], carries[1], carries[2])
	twos, secondCarry := add(carries[3], carries[4], twos)
	return [4]value{ones, twos, firstCarry.Xor(secondCarry), firstCarry.And(secondCarry)}
}

// cellsIn counts the filled cells of some rows.
func (s stack) cellsIn(rows value) value {
	nextDigit := func(count, digit value) value { return count.Twice().Plus(digit) }
	return lanes.Fold(4, nextDigit, func(i int) value { return s.digits()[3-i].And(rows).PartCount() }).FinishCount()
}

// lacking returns the rows with exactly n empty cells, for n from 1 to 4.
func (s stack) lacking(n int) value {
	digits := s.digits()
	// The rows with 8 or 9 cells, or else those with 6 or 7.
	rows := digits[3].AndNot(digits[1])
	if n > 2 {
		rows = digits[2].And(digits[1])
	}
	if n%2 == 0 {
		return rows.AndNot(digits[0])
	}
	return rows.And(digits[0])
}

// inner returns the union of a pattern over the columns that have two neighbours.
func inner(pattern func(x int) value) value {
	return union(width-2, func(i int) value { return pattern(i + 1) })
}

func (s stack) floor(x int) value  { return s.sky(x).And(s.columns[x-1]).And(s.columns[x+1]).Up(1) }
func (s stack) roofed(x int) value { return s.columns[x].Down(1).AndNot(s.columns[x]) }

func (s stack) notches() value {
	return inner(func(x int) value { return s.floor(x).And(s.sky(x - 1)).And(s.sky(x + 1)) })
}

func (s stack) doubles() value {
	return inner(func(x int) value {
		return s.floor(x).And(s.sky(x - 1).And(s.roofed(x + 1)).Or(s.sky(x + 1).And(s.roofed(x - 1))))
	})
}

// triples finds each slot two rows above the T's centre, where the T comes in, and then moves it down.
func (s stack) triples() value {
	shaft := func(x int) value {
		c := s.columns[x]
		return s.roofed(x).AndNot(c.Up(1).Or(c.Up(2)).Or(c.Up(3)))
	}
	return inner(func(x int) value {
		stem := s.roofed(x).Up(2).And(s.columns[x].Up(3)).And(s.sky(x))
		return stem.And(shaft(x - 1).And(s.sky(x + 1)).Or(shaft(x + 1).And(s.sky(x - 1))))
	}).Down(2)
}

func (s stack) readyDoubles() value { return s.doubles().And(s.lacking(3)).And(s.lacking(1).Up(1)) }

func (s stack) readyTriples() value {
	return s.triples().And(s.lacking(2)).And(s.lacking(1).Up(1)).And(s.lacking(1).Down(1))
}

func (s stack) readyRows() value {
	doubles, triples := s.readyDoubles(), s.readyTriples()
	return doubles.Or(doubles.Down(1)).Or(triples.Up(1)).Or(triples).Or(triples.Down(1))
}

// lowest returns the well's height times 16, plus its column.
func (s stack) lowest() value {
	return lanes.Fold(width, value.Min, func(x int) value { return s.height(x).ShiftLeft(4).Or(s.Number(x)) })
}

func (s stack) well() value       { return s.lowest().And(s.Number(15)) }
func (s stack) wellHeight() value { return s.lowest().ShiftRight(4) }

// pastWell is all ones where the well is left of column x.
func (s stack) pastWell(x int) value { return s.well().Below(s.Number(x)) }

func (s stack) wellRows() value {
	// From the well's top up, a row that lacks one cell lacks the well's.
	under := s.Number(-2).ShiftLeftBy(s.Number(s.Bits() - 1).Minus(s.wellHeight()))
	return s.Bases()(s.lacking(1).Or(under)).Minus(s.wellHeight())
}

func (s stack) step(i int) value {
	height := func(i int) value { return s.pastWell(i+1).Pick(s.height(i+1), s.height(i)) }
	return height(i).Minus(height(i + 1)).Abs()
}

// overhangs returns a column's holes that a piece can slide into from a side.
func (s stack) overhangs(x int) value {
	open := func(x int) value { return s.sky(x).And(s.sky(x + 1)) }
	switch {
	case x < 2:
		return s.holes(x).And(open(x + 1))
	case x >= width-2:
		return s.holes(x).And(open(x - 2))
	}
	return s.holes(x).And(open(x - 2).Or(open(x + 1)))
}

func (s stack) cover(x int) value { return s.holes(x).Over().And(s.columns[x]) }

// lid returns the rows of the cells over the highest holes.
func (s stack) lid() value {
	top := s.holeRows().Top()
	columns := union(width, func(x int) value { return s.columns[x].WhereEqual(s.columns[x].And(top), s.Number(0)) })
	return columns.And(top.OverOne())
}

func (s stack) open(lacking int) value { return s.lacking(lacking).AndNot(s.holeRows()).Count() }

func (s stack) tWait() value { return s.piece().Lookup(s.vector(unsafe.Offsetof(frame.TWaits), 0)) }
