package main

// falls returns the rows in which a column is empty and its left neighbour is filled. With a wall at each end,
// falls are half a row's transitions, and neighbours never have a fall in the same row.
func (b *boards) falls(c column) vec { return b.andNot(c.left().cells(), c.cells()) }

// rowTransitions adds two for each empty row that is too high for the lanes.
func rowTransitions(b *boards) vec {
	return b.twice(b.plus(b.countInPairs(b.or, b.falls), b.excess(b.boardHeight(), b.number(b.bits()))))
}

// columnTransitions counts the cells right above a hole. No such cell is on the floor or on another,
// so where two columns have such a cell in the same row, their sum carries it into a free row.
func columnTransitions(b *boards) vec {
	merge := func(x, y vec) vec { return b.or(b.plus(x, y), b.and(x, y)) }
	holeRuns := b.countInPairs(merge, func(c column) vec { return b.and(b.up(c.holes(), 1), c.cells()) })
	return b.plus(b.twice(holeRuns), b.boardWidth())
}

func (b *boards) wellCells(c column, cells vec) vec {
	return b.andNot(b.and(c.left().cells(), c.right().cells()), cells)
}

// drain sums what take gives for the first cells of each column or pair, again and again
// with the rest that it leaves, until no lane has any.
func (b *boards) drain(each func(func(column)), first func(column) vec,
	take func(c column, cells vec) (value, rest vec)) vec {
	sum, left := b.copy(b.zero), b.fresh()
	pass := func(source func(column) vec) {
		b.move(b.zero, left)
		each(func(c column) {
			value, rest := take(c, source(c))
			b.set(opOr, left, b.keep(rest, c.spare()), left)
			b.set(opPlus, sum, value, sum)
		})
	}
	pass(first)
	b.whileAny(left, func() { pass(func(c column) vec { return b.copy(c.spare()) }) })
	return sum
}

func wells(b *boards) vec {
	return b.drain(func(body func(column)) { b.each(everyColumn, body) },
		func(c column) vec { return b.wellCells(c, c.cells()) },
		func(c column, falling vec) (vec, vec) { return b.count(falling), b.andNot(b.twice(falling), c.cells()) })
}

// wellShafts counts the shafts' top cells all at once, and drains only their tails. Most
// shafts are single holes, so one pass is usually enough. The shafts of neighbours share
// no row, as each begins beside a filled cell of the other, and so their tails never touch.
func wellShafts(b *boards) vec {
	twiceWorth, tops := b.twiceTailWorth(), b.copy(b.zero)
	find := func(c column) (cells, tails vec) {
		// Taking a cell from a column borrows down through the empty run under it.
		filled := b.inRegister(c.cells())
		cells = b.wellCells(c, filled)
		return cells, b.andNot(b.xor(b.minus(filled, cells), cells), filled)
	}
	twiceTails := b.drain(b.eachPair, func(c column) vec {
		leftCells, leftTails := find(c)
		rightCells, rightTails := find(c.right())
		tails := b.or(leftTails, rightTails)
		b.set(opPlus, tops, b.partCount(b.andNot(b.or(leftCells, rightCells), tails)), tops)
		return tails
	}, func(_ column, tails vec) (vec, vec) {
		// Adding a run's top cell carries down through the run.
		carried := b.plus(tails, b.top(tails))
		return twiceWorth(b.count(b.andNot(tails, carried))), b.and(tails, carried)
	})
	return b.plus(b.finishCount(tops), b.up(twiceTails, 1))
}

// twiceTailWorth returns a function for twice what a tail of n cells adds to its shaft: 2 + 3 + ... + (n+1).
func (g *gen) twiceTailWorth() func(n vec) vec {
	if g.lane == 2 {
		table := g.copy(g.lookupTable(func(n int) int { return n * (n + 3) }))
		return func(n vec) vec { return g.shuffle(table, n) }
	}
	three := g.copy(g.number(3))
	return func(n vec) vec { return g.times(n, g.plus(n, three)) }
}
