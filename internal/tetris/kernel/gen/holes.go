package main

func holes(b *boards) vec { return b.minus(b.aggregate(), b.filled()) }

func (b *boards) covers(c column) vec { return b.and(b.over(c.holes()), c.cells()) }

// holeDepth is the filled cells that do not stand on the floor.
func holeDepth(b *boards) vec {
	base := b.bases()
	return b.minus(b.filled(), b.sum(everyColumn, func(c column) vec { return base(c.cells()) }))
}

func rowsWithHoles(b *boards) vec { return b.count(b.holeRows()) }
func topHoleHeight(b *boards) vec { return b.height(b.holeRows()) }

func columnsWithHoles(b *boards) vec {
	return b.sum(everyColumn, func(c column) vec { return b.oneIfAny(c.holes()) })
}

func topHoles(b *boards) vec {
	row := b.top(b.holeRows())
	return b.sum(everyColumn, func(c column) vec { return b.oneIfAny(b.and(row, c.holes())) })
}

func buriedRows(b *boards) vec {
	rows := b.copy(b.holeRows())
	buried := func(c column) vec { return b.and(b.negate(b.and(rows, c.cells())), c.holes()) }
	return b.count(b.union(everyColumn, buried))
}

// The rest measure a set of rows, which their stage finds once and shares.

func (b *boards) findCoverRows() { b.shared = b.union(everyColumn, b.covers) }

func (b *boards) findDigRows() {
	row := b.top(b.holeRows())
	b.shared = b.union(everyColumn, func(c column) vec {
		hole := b.and(row, c.holes())
		return b.and(b.minus(hole, b.oneIfAny(hole)), c.cells())
	})
}

func (b *boards) findLid() {
	floor := b.number(1 << (b.bits() - 1))
	b.shared = b.top(b.or(b.up(b.holeRows(), 1), floor))
}

func rowCount(b *boards) vec  { return b.count(b.shared) }
func cleanRows(b *boards) vec { return b.count(b.andNot(b.shared, b.holeRows())) }

func emptyCells(b *boards) vec {
	return b.countAll(everyColumn, func(c column) vec { return b.andNot(b.shared, c.cells()) })
}

func transitions(b *boards) vec {
	return b.twice(b.countInPairs(b.or, func(c column) vec { return b.and(b.falls(c), b.shared) }))
}
