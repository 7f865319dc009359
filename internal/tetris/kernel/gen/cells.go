package main

// falls returns the rows in which a column is empty and its left neighbour is filled. With a wall at each end,
// falls are half a row's transitions, and neighbours never have a fall in the same row.
func (b *boards) falls(c column) value { return c.left().cells().AndNot(c.cells()) }

// rowTransitions adds two for each empty row that is too high for the lanes.
func rowTransitions(b *boards) value {
	return b.countInPairs(value.Or, b.falls).Plus(b.boardHeight().Excess(b.Number(b.Bits()))).Twice()
}

// columnTransitions counts the cells right above a hole. No such cell is on the floor or on another,
// so where two columns have such a cell in the same row, their sum carries it into a free row.
func columnTransitions(b *boards) value {
	merge := func(x, y value) value { return x.Plus(y).Or(x.And(y)) }
	holeRuns := b.countInPairs(merge, func(c column) value { return c.holes().Up(1).And(c.cells()) })
	return holeRuns.Twice().Plus(b.boardWidth())
}

func (b *boards) wellCells(c column, cells value) value {
	return c.left().cells().And(c.right().cells()).AndNot(cells)
}

// drain sums what take gives for the first cells of each column or pair, again and again
// with the rest that it leaves, until no lane has any.
func (b *boards) drain(each func(func(column)), first func(column) value,
	take func(c column, cells value) (worth, rest value)) value {
	sum, left := b.Number(0).Copy(), b.Variable()
	pass := func(source func(column) value) {
		left.Set(b.Number(0))
		each(func(c column) {
			worth, rest := take(c, source(c))
			left.Set(left.Or(c.spare().Set(rest)))
			sum.Set(sum.Plus(worth))
		})
	}
	pass(first)
	b.WhileAny(left, func() { pass(func(c column) value { return c.spare().InRegister() }) })
	return sum
}

func wells(b *boards) value {
	return b.drain(func(body func(column)) { b.each(everyColumn, body) },
		func(c column) value { return b.wellCells(c, c.cells()) },
		func(c column, falling value) (value, value) {
			return falling.Count(), falling.Down(1).AndNot(c.cells())
		})
}

// wellShafts counts the shafts' top cells all at once, and drains only their tails. Most
// shafts are single holes, so one pass is usually enough. The shafts of neighbours share
// no row, as each begins beside a filled cell of the other, and so their tails never touch.
func wellShafts(b *boards) value {
	twiceWorth, tops := b.twiceTailWorth(), b.Number(0).Copy()
	find := func(c column) (cells, tails value) {
		// Taking a cell from a column borrows down through the empty run under it.
		filled := c.cells().InRegister()
		cells = b.wellCells(c, filled)
		return cells, filled.Minus(cells).Xor(cells).AndNot(filled)
	}
	twiceTails := b.drain(b.eachPair, func(c column) value {
		leftCells, leftTails := find(c)
		rightCells, rightTails := find(c.right())
		tails := leftTails.Or(rightTails)
		tops.Set(tops.Plus(leftCells.Or(rightCells).AndNot(tails).PartCount()))
		return tails
	}, func(_ column, tails value) (value, value) {
		// Adding a run's top cell carries down through the run.
		carried := tails.Plus(tails.Top())
		return twiceWorth(tails.AndNot(carried).Count()), tails.And(carried)
	})
	return tops.FinishCount().Plus(twiceTails.ShiftRight(1))
}

// twiceTailWorth returns a function for twice what a tail of n cells adds to its shaft: 2 + 3 + ... + (n+1).
func (g *gen) twiceTailWorth() func(n value) value {
	if g.Lane == 2 {
		table := g.lookupTable(func(n int) int { return n * (n + 3) }).InRegister()
		return func(n value) value { return n.Lookup(table) }
	}
	three := g.Number(3).InRegister()
	return func(n value) value { return n.Times(n.Plus(three)) }
}
