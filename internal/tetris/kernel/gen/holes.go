package main

func holes(b *boards) value { return b.aggregate().Minus(b.filled()) }

func (b *boards) covers(c column) value { return c.holes().Over().And(c.cells()) }

// holeDepth is the filled cells that do not stand on the floor.
func holeDepth(b *boards) value {
	base := b.Bases()
	return b.filled().Minus(b.sum(everyColumn, func(c column) value { return base(c.cells()) }))
}

func rowsWithHoles(b *boards) value { return b.holeRows().Count() }
func topHoleHeight(b *boards) value { return b.holeRows().Height() }

func columnsWithHoles(b *boards) value {
	return b.sum(everyColumn, func(c column) value { return c.holes().OneIfAny() })
}

func topHoles(b *boards) value {
	row := b.holeRows().Top()
	return b.sum(everyColumn, func(c column) value { return row.And(c.holes()).OneIfAny() })
}

func buriedRows(b *boards) value {
	rows := b.holeRows().InRegister()
	buried := func(c column) value { return rows.And(c.cells()).Negated().And(c.holes()) }
	return b.union(everyColumn, buried).Count()
}

// The rest measure a set of rows, which their stage finds once and shares.

func (b *boards) findCoverRows() { b.shared = b.union(everyColumn, b.covers) }

func (b *boards) findDigRows() {
	row := b.holeRows().Top()
	b.shared = b.union(everyColumn, func(c column) value {
		hole := row.And(c.holes())
		return hole.OverOne().And(c.cells())
	})
}

func (b *boards) findLid() {
	floor := b.Cell(0)
	b.shared = b.holeRows().Up(1).Or(floor).Top()
}

func rowCount(b *boards) value  { return b.shared.Count() }
func cleanRows(b *boards) value { return b.shared.AndNot(b.holeRows()).Count() }

func emptyCells(b *boards) value {
	return b.countAll(everyColumn, func(c column) value { return b.shared.AndNot(c.cells()) })
}

func transitions(b *boards) value {
	return b.countInPairs(value.Or, func(c column) value { return b.falls(c).And(b.shared) }).Twice()
}
