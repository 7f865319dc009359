package main

import (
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
		s.columns[x] = g.Load(columnAt(x))
	}
	return s
}

func sum(n int, term func(i int) value) value   { return lanes.Fold(n, value.Plus, term) }
func union(n int, term func(i int) value) value { return lanes.Fold(n, value.Or, term) }

func square(v value) value { return v.Times(v) }

// excess returns how far v is above n, or 0.
func (s stack) excess(v value, n int) value { return v.Minus(s.Number(n)).Max(s.Number(0)) }

func (s stack) height(x int) value     { return s.columns[x].Len() }
func (s stack) skyOf(rows value) value { return s.Number(-1).LeftBy(rows.Len()) }
func (s stack) sky(x int) value        { return s.skyOf(s.columns[x]) }
func (s stack) holes(x int) value      { return s.columns[x].Or(s.sky(x)).Not() }
func (s stack) holeRows() value        { return union(width, s.holes) }

// lacking returns the rows with exactly n empty cells, for n from 1 to 4.
func (s stack) lacking(n int) value {
	// whole[i] has the rows with at most i empty cells so far.
	var whole [5]value
	for x, column := range s.columns {
		for i := len(whole) - 1; i >= 0; i-- {
			switch {
			case i > x:
			case x == 0:
				whole[i] = column
			case i == x:
				whole[i] = whole[i-1].Or(column)
			case i == 0:
				whole[i] = whole[i].And(column)
			default:
				whole[i] = whole[i].And(column).Or(whole[i-1])
			}
		}
	}
	return whole[n].AndNot(whole[n-1])
}

// inner returns the union of a pattern over the columns that have two neighbours.
func inner(pattern func(x int) value) value {
	return union(width-2, func(i int) value { return pattern(i + 1) })
}

func (s stack) floor(x int) value  { return s.sky(x).And(s.columns[x-1]).And(s.columns[x+1]).Left(1) }
func (s stack) roofed(x int) value { return s.columns[x].Right(1).AndNot(s.columns[x]) }

func (s stack) notches() value {
	return inner(func(x int) value { return s.floor(x).And(s.sky(x - 1)).And(s.sky(x + 1)) })
}

func (s stack) doubles() value {
	return inner(func(x int) value {
		return s.floor(x).And(s.sky(x - 1).And(s.roofed(x + 1)).Or(s.sky(x + 1).And(s.roofed(x - 1))))
	})
}

func (s stack) triples() value {
	shaft := func(x int) value {
		c := s.columns[x]
		return s.roofed(x).Right(2).AndNot(c.Left(1).Or(c).Or(c.Right(1)))
	}
	return inner(func(x int) value {
		stem := s.columns[x].Left(1).And(s.roofed(x)).And(s.sky(x).Right(2))
		return stem.And(shaft(x - 1).And(s.sky(x + 1).Right(2)).Or(shaft(x + 1).And(s.sky(x - 1).Right(2))))
	})
}

func (s stack) readyDoubles() value { return s.doubles().And(s.lacking(3)).And(s.lacking(1).Left(1)) }

func (s stack) readyTriples() value {
	return s.triples().And(s.lacking(2)).And(s.lacking(1).Left(1)).And(s.lacking(1).Right(1))
}

func (s stack) readyRows() value {
	doubles, triples := s.readyDoubles(), s.readyTriples()
	return doubles.Or(doubles.Right(1)).Or(triples.Left(1)).Or(triples).Or(triples.Right(1))
}

// lowest returns the well's height times 16, plus its column.
func (s stack) lowest() value {
	return lanes.Fold(width, value.Min, func(x int) value { return s.height(x).Left(4).Or(s.Number(x)) })
}

func (s stack) well() value { return s.lowest().And(s.Number(15)) }

// pastWell is all ones where the well is left of column x.
func (s stack) pastWell(x int) value { return s.well().Below(s.Number(x)) }

func (s stack) wellRows() value {
	// From the well's top up, a row that lacks one cell lacks the well's.
	rows := s.lacking(1).RightBy(s.lowest().Right(4))
	return rows.AndNot(rows.Plus(s.Number(1))).Count()
}

func (s stack) step(i int) value {
	height := func(i int) value { return s.pastWell(i+1).Pick(s.height(i+1), s.height(i)) }
	return height(i).Minus(height(i + 1)).Abs()
}

func (s stack) over(x int, holes value) value { return s.columns[x].And(holes.Or(holes.Negated())) }

func (s stack) cover(x int) value { return s.over(x, s.holes(x)) }

func (s stack) lid() value {
	top := s.skyOf(s.holeRows()).Right(1)
	return union(width, func(x int) value { return s.over(x, s.holes(x).And(top)) })
}

func (s stack) open(lacking int) value { return s.lacking(lacking).AndNot(s.holeRows()).Count() }

func (s stack) tWait() value {
	return s.Broadcast("(R8)").RightBy(s.field(14, 3).Left(2)).And(s.Number(7))
}
