package main

// rowTransitions adds two for each empty row that is too high for the lanes.
func rowTransitions(b *boards) vec {
	inLanes := b.countAll(everySide, func(c column) vec { return b.xor(c.left().cells(), c.cells()) })
	return b.plus(inLanes, b.twice(b.excess(b.boardHeight(), b.number(b.bits()))))
}

func columnTransitions(b *boards) vec {
	holeRuns := b.countAll(everyColumn, func(c column) vec { return b.and(b.twice(c.cells()), c.holes()) })
	return b.plus(b.twice(holeRuns), b.boardWidth())
}

func (b *boards) wellCells(c column) vec {
	return b.andNot(b.and(c.left().cells(), c.right().cells()), c.cells())
}

// drain sums what take gives for the well cells of each column, again and again
// with the rest that it leaves, until no lane has any.
func (b *boards) drain(take func(c column, cells vec) (value, rest vec)) vec {
	sum := b.copy(b.zero)
	pass := func(source func(column) vec) vec {
		return b.union(everyColumn, func(c column) vec {
			value, rest := take(c, source(c))
			b.plusOp()(value, sum, sum)
			b.move(rest, c.spare())
			return rest
		})
	}
	left := pass(b.wellCells)
	b.whileAny(left, func() vec { return pass(func(c column) vec { return b.copy(c.spare()) }) })
	return sum
}

func wells(b *boards) vec {
	return b.drain(func(c column, falling vec) (vec, vec) { return b.count(falling), b.andNot(b.twice(falling), c.cells()) })
}

func wellShafts(b *boards) vec {
	return b.drain(func(c column, cells vec) (vec, vec) {
		// Taking a cell from a column borrows down through the empty run under it.
		filled := b.copy(c.cells())
		shaft := b.andNot(b.minus(filled, b.top(cells)), filled)
		return b.triangle(b.count(shaft)), b.andNot(cells, shaft)
	})
}
