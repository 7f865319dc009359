package main

func holes(b *boards) vec { return b.minus(b.aggregate, b.filled) }

func (b *boards) covers(c column) vec { return b.and(b.over(c.holes()), c.cells()) }

// holeDepth is the filled cells that do not stand on the floor.
func holeDepth(b *boards) vec {
	return b.minus(b.filled, b.sum(everyColumn, func(c column) vec { return b.baseHeight(c.cells()) }))
}

func rowsWithHoles(b *boards) vec { return b.count(b.holeRows) }
func topHoleHeight(b *boards) vec { return b.height(b.holeRows) }

func columnsWithHoles(b *boards) vec {
	return b.sum(everyColumn, func(c column) vec { return b.oneIfAny(c.holes()) })
}

func coverRows(b *boards) vec { return b.count(b.union(everyColumn, b.covers)) }
func cleanCoverRows(b *boards) vec {
	return b.count(b.andNot(b.union(everyColumn, b.covers), b.holeRows))
}

// topLids returns the rows that cover the highest holes.
func (b *boards) topLids() vec {
	row := b.top(b.holeRows)
	return b.union(everyColumn, func(c column) vec {
		hole := b.and(row, c.holes())
		return b.and(b.minus(hole, b.oneIfAny(hole)), c.cells())
	})
}

func (b *boards) emptyCells(rows vec) vec {
	return b.countAll(everyColumn, func(c column) vec { return b.andNot(rows, c.cells()) })
}

func digRows(b *boards) vec  { return b.count(b.topLids()) }
func digCells(b *boards) vec { return b.emptyCells(b.topLids()) }
