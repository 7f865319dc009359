package main

import (
	"unsafe"

	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

// boards is the vector of boards being scored, as the features see it.
type boards struct {
	*gen
	// lanes is the frame's address, moved on to this vector's place in the planes.
	lanes address
	// held has the registers that stand in for vectors of the scratch columns.
	held map[address]vec
	// full is the rows that the move clears, lines their number, and landing the
	// row of the piece. Only features of the move may read them.
	full, lines, landing vec
	// shared is what the running stage has prepared for its features.
	shared vec
}

const columnSize = int(unsafe.Sizeof(scratch))

// A column is the place of an abi.Column.
type column struct {
	address
	held map[address]vec
}

func (c column) field(offset uintptr) vec {
	place := c.plus(int(offset))
	if r, ok := c.held[place]; ok {
		return r
	}
	return place
}

func (c column) left() column  { return column{c.plus(-columnSize), c.held} }
func (c column) right() column { return column{c.plus(columnSize), c.held} }
func (c column) cells() vec    { return c.field(unsafe.Offsetof(scratch.Cells)) }
func (c column) holes() vec    { return c.field(unsafe.Offsetof(scratch.Holes)) }
func (c column) height() vec   { return c.field(unsafe.Offsetof(scratch.Height)) }
func (c column) spare() vec    { return c.field(unsafe.Offsetof(scratch.Spare)) }

func (c column) difference() vec { return c.field(unsafe.Offsetof(scratch.Difference)) }

func (b *boards) first() column {
	return column{at(b.frame, unsafe.Offsetof(frame.Scratch)), b.held}.right()
}

// A reach is a run of columns: from column start, the width plus extra.
type reach struct{ start, extra int }

var (
	everyColumn = reach{0, 0}
	// everyStep has the right column of each two neighbours, and everyTwoSteps the last of each three.
	everyStep     = reach{1, -1}
	everyTwoSteps = reach{2, -2}
)

func (b *boards) each(r reach, body func(column)) {
	cursors := []cursor{{b.first().plus(r.start * columnSize), columnSize}}
	b.loop(b.width.plus(r.extra), cursors, func(_ int, places []address) { body(column{places[0], b.held}) })
}

// eachPair is each for the left column of every two. An odd width's last column is paired with the wall.
func (b *boards) eachPair(body func(column)) {
	pairs := repeats{constant: (b.width.constant + 1) / 2}
	if b.width.variable != nil {
		pairs.variable = b.word(at(b.frame, unsafe.Offsetof(frame.Pairs)), 8)
	}
	cursors := []cursor{{b.first().address, 2 * columnSize}}
	b.loop(pairs, cursors, func(_ int, places []address) { body(column{places[0], b.held}) })
}

// eachBuilt is each for every column, with its vector in one of the frame's arrays of planes.
func (b *boards) eachBuilt(planes uintptr, body func(c column, built vec)) {
	cursors := []cursor{{b.first().address, columnSize}, {b.lanes.plus(int(planes)), abi.PlaneSize}}
	b.loop(b.width, cursors, func(_ int, places []address) { body(column{places[0], b.held}, places[1]) })
}

func (b *boards) fold(o op, neutral vec, r reach, term func(column) vec) vec {
	result := b.total(o, neutral)
	b.each(r, func(c column) { result.take(term(c)) })
	return result.result()
}

func (b *boards) sum(r reach, term func(column) vec) vec   { return b.fold(opPlus, b.zero, r, term) }
func (b *boards) union(r reach, term func(column) vec) vec { return b.fold(opOr, b.zero, r, term) }

// countAll counts the cells of every term.
func (b *boards) countAll(r reach, term func(column) vec) vec {
	return b.finishCount(b.sum(r, func(c column) vec { return b.partCount(term(c)) }))
}

// countInPairs counts the cells of every column's term. It halves the work by
// merging the terms of neighbours first, which must lose no cell.
func (b *boards) countInPairs(merge func(x, y vec) vec, term func(column) vec) vec {
	parts := b.total(opPlus, b.zero)
	b.eachPair(func(c column) { parts.take(b.partCount(merge(term(c), term(c.right())))) })
	return b.finishCount(parts.result())
}

func (b *boards) boardWidth() vec  { return b.broadcast(at(b.frame, unsafe.Offsetof(frame.Width))) }
func (b *boards) boardHeight() vec { return b.broadcast(at(b.frame, unsafe.Offsetof(frame.Height))) }
func (b *boards) under() vec       { return b.lanes.plus(int(unsafe.Offsetof(frame.Under))) }
func (b *boards) profile() vec     { return b.lanes.plus(int(unsafe.Offsetof(frame.Profile))) }

// After clearing: the rows with a hole, the sum of the heights, and the number of filled cells.
func (b *boards) holeRows() vec  { return at(b.frame, unsafe.Offsetof(frame.HoleRows)) }
func (b *boards) aggregate() vec { return at(b.frame, unsafe.Offsetof(frame.Aggregate)) }
func (b *boards) filled() vec    { return at(b.frame, unsafe.Offsetof(frame.Remaining)) }

// wallHeight is far enough above any column to count as the highest step.
const wallHeight = 64

func (b *boards) raiseWalls() {
	cells, height := b.broadcastColumn(at(b.frame, unsafe.Offsetof(frame.Wall))), b.copy(b.number(wallHeight))
	right := b.addressOf(b.first().address)
	b.advanceTimes(right, b.word(at(b.frame, unsafe.Offsetof(frame.Width)), 8), columnSize)
	for _, wall := range []column{b.first().left(), {address: at(right, 0)}} {
		b.move(cells, wall.cells())
		b.move(height, wall.height())
		b.move(b.zero, wall.holes())
	}
}

// load copies the built boards into the scratch columns, and finds their full rows.
// Of 32 registers, enough are spare to hold the cells and heights of the usual width.
func (b *boards) load() {
	b.held = map[address]vec{}
	if b.width.variable == nil && len(b.vectorBank.names) == 32 {
		b.each(everyColumn, func(c column) {
			b.held[c.cells().(address)], b.held[c.height().(address)] = b.fresh(), b.fresh()
		})
	}
	full := b.total(opAnd, b.number(-1))
	b.eachBuilt(unsafe.Offsetof(frame.Columns), func(c column, built vec) {
		full.take(b.keep(b.copy(built), c.cells()))
	})
	b.full = full.result()
	b.lines, b.landing = b.count(b.full), b.height(b.under())
}

// overflow returns the number of the piece's rows that are above the top row.
func (b *boards) overflow() vec {
	return b.excess(b.plus(landingRow(b), pieceHeight(b)), b.boardHeight())
}

// clear removes the full rows, the highest first, and finds the holes and heights. Most
// vectors have a board with a full row, so the last pass is made without asking.
func (b *boards) clear() {
	built := b.lanes.plus(int(unsafe.Offsetof(frame.Filled)))
	b.move(b.minus(built, b.times(b.lines, b.boardWidth())), b.filled())
	again, last := b.newLabel(), b.newLabel()
	b.place(again)
	row := b.top(b.full)
	b.set(opXor, b.full, row, b.full)
	above := b.minus(row, b.oneIfAny(row))
	// This takes at most one row out. Adding the cells above to themselves moves them down.
	remove := func(c column) vec {
		cells := b.inRegister(c.cells())
		return b.applyAt(opPlus, b.minus(cells, row), b.and(cells, above), c.cells())
	}
	b.jumpIfNone(b.full, last)
	b.each(everyColumn, func(c column) { remove(c) })
	b.jump(again)
	b.place(last)
	aggregate := b.total(opPlus, b.zero)
	holeRows := b.union(everyColumn, func(c column) vec {
		cells := remove(c)
		negated := b.negate(cells)
		holes := b.keep(b.andNot(negated, cells), c.holes())
		aggregate.take(b.keep(b.heightFrom(cells, negated), c.height()))
		return holes
	})
	b.move(holeRows, b.holeRows())
	b.move(aggregate.result(), b.aggregate())
}
