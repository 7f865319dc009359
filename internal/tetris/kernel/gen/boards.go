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
	held map[address]value
	// full is the rows that the move clears, lines their number, and landing the
	// row of the piece. Only features of the move may read them.
	full, lines, landing value
	// shared is what the running stage has prepared for its features.
	shared value
}

const columnSize = int(unsafe.Sizeof(scratch))

// A column is the place of an abi.Column.
type column struct {
	address
	boards *boards
}

func (c column) field(offset uintptr) value {
	place := c.Plus(int(offset))
	if r, ok := c.boards.held[place]; ok {
		return r
	}
	return c.boards.At(place)
}

func (c column) left() column  { return column{c.Plus(-columnSize), c.boards} }
func (c column) right() column { return column{c.Plus(columnSize), c.boards} }
func (c column) cells() value  { return c.field(unsafe.Offsetof(scratch.Cells)) }
func (c column) holes() value  { return c.field(unsafe.Offsetof(scratch.Holes)) }
func (c column) height() value { return c.field(unsafe.Offsetof(scratch.Height)) }
func (c column) spare() value  { return c.field(unsafe.Offsetof(scratch.Spare)) }

func (c column) difference() value { return c.field(unsafe.Offsetof(scratch.Difference)) }

func (b *boards) first() column {
	return column{b.frame.At(unsafe.Offsetof(frame.Scratch)), b}.right()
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
	cursors := []cursor{b.first().Plus(r.start * columnSize).By(columnSize)}
	b.Loop(b.width.Plus(r.extra), cursors, func(_ int, places []address) { body(column{places[0], b}) })
}

// eachPair is each for the left column of every two. An odd width's last column is paired with the wall.
func (b *boards) eachPair(body func(column)) {
	pairs := repeats{Constant: (b.width.Constant + 1) / 2}
	if b.width.Variable != nil {
		pairs.Variable = b.Word(b.frame.At(unsafe.Offsetof(frame.Pairs)), 8)
	}
	cursors := []cursor{b.first().By(2 * columnSize)}
	b.Loop(pairs, cursors, func(_ int, places []address) { body(column{places[0], b}) })
}

// eachBuilt is each for every column, with its vector in one of the frame's arrays of planes.
func (b *boards) eachBuilt(planes uintptr, body func(c column, built value)) {
	cursors := []cursor{b.first().By(columnSize), b.lanes.Plus(int(planes)).By(abi.PlaneSize)}
	b.Loop(b.width, cursors, func(_ int, places []address) { body(column{places[0], b}, b.At(places[1])) })
}

func (b *boards) fold(o op, neutral value, r reach, term func(column) value) value {
	result := b.total(o, neutral)
	b.each(r, func(c column) { result.take(term(c)) })
	return result.result()
}

func (b *boards) sum(r reach, term func(column) value) value {
	return b.fold(value.Plus, b.Number(0), r, term)
}

func (b *boards) union(r reach, term func(column) value) value {
	return b.fold(value.Or, b.Number(0), r, term)
}

// countAll counts the cells of every term.
func (b *boards) countAll(r reach, term func(column) value) value {
	return b.sum(r, func(c column) value { return term(c).PartCount() }).FinishCount()
}

// countInPairs counts the cells of every column's term. It halves the work by
// merging the terms of neighbours first, which must lose no cell.
func (b *boards) countInPairs(merge func(x, y value) value, term func(column) value) value {
	parts := b.total(value.Plus, b.Number(0))
	b.eachPair(func(c column) { parts.take(merge(term(c), term(c.right())).PartCount()) })
	return parts.result().FinishCount()
}

func (b *boards) boardWidth() value  { return b.Broadcast(b.frame.At(unsafe.Offsetof(frame.Width))) }
func (b *boards) boardHeight() value { return b.Broadcast(b.frame.At(unsafe.Offsetof(frame.Height))) }
func (b *boards) under() value       { return b.At(b.lanes.Plus(int(unsafe.Offsetof(frame.Under)))) }
func (b *boards) profile() value     { return b.At(b.lanes.Plus(int(unsafe.Offsetof(frame.Profile)))) }

// After clearing: the rows with a hole, the sum of the heights, and the number of filled cells.
func (b *boards) holeRows() value  { return b.At(b.frame.At(unsafe.Offsetof(frame.HoleRows))) }
func (b *boards) aggregate() value { return b.At(b.frame.At(unsafe.Offsetof(frame.Aggregate))) }
func (b *boards) filled() value    { return b.At(b.frame.At(unsafe.Offsetof(frame.Remaining))) }

// wallHeight is far enough above any column to count as the highest step.
const wallHeight = 64

func (b *boards) raiseWalls() {
	cells, height := b.broadcastColumn(b.frame.At(unsafe.Offsetof(frame.Wall))), b.Number(wallHeight).InRegister()
	right := b.AddressOf(b.first().address)
	b.AdvanceTimes(right, b.Word(b.frame.At(unsafe.Offsetof(frame.Width)), 8), columnSize)
	for _, wall := range []column{b.first().left(), {right.At(0), b}} {
		wall.cells().Set(cells)
		wall.height().Set(height)
		wall.holes().Set(b.Number(0))
	}
}

// load copies the built boards into the scratch columns, and finds their full rows.
// Of 32 registers, enough are spare to hold the cells and heights of the usual width.
func (b *boards) load() {
	b.held = map[address]value{}
	if b.width.Variable == nil && b.Registers() == 32 {
		b.each(everyColumn, func(c column) {
			b.held[c.Plus(int(unsafe.Offsetof(scratch.Cells)))] = b.Variable()
			b.held[c.Plus(int(unsafe.Offsetof(scratch.Height)))] = b.Variable()
		})
	}
	full := b.total(value.And, b.Number(-1))
	b.eachBuilt(unsafe.Offsetof(frame.Columns), func(c column, built value) {
		full.take(c.cells().Set(built.InRegister()))
	})
	b.full = full.result().Copy()
	b.lines, b.landing = b.full.Count(), b.under().Height()
}

// overflow returns the number of the piece's rows that are above the top row.
func (b *boards) overflow() value {
	return landingRow(b).Plus(pieceHeight(b)).Excess(b.boardHeight())
}

// clear removes the full rows, the highest first, and finds the holes and heights. Most
// vectors have a board with a full row, so the last pass is made without asking.
func (b *boards) clear() {
	built := b.At(b.lanes.Plus(int(unsafe.Offsetof(frame.Filled))))
	b.filled().Set(built.Minus(b.lines.Times(b.boardWidth())))
	again, last := b.NewLabel(), b.NewLabel()
	b.Place(again)
	row := b.full.Top()
	b.full.Set(b.full.Xor(row))
	above := row.OverOne()
	// This takes at most one row out. Adding the cells above to themselves moves them down.
	remove := func(c column) value {
		cells := c.cells().InRegister()
		return c.cells().Set(cells.Minus(row).Plus(cells.And(above)))
	}
	b.JumpIfNone(b.full, last)
	b.each(everyColumn, func(c column) { remove(c) })
	b.Jump(again)
	b.Place(last)
	aggregate := b.total(value.Plus, b.Number(0))
	holeRows := b.union(everyColumn, func(c column) value {
		cells := remove(c)
		holes := c.holes().Set(cells.Holes())
		aggregate.take(c.height().Set(cells.Height()))
		return holes
	})
	b.holeRows().Set(holeRows)
	b.aggregate().Set(aggregate.result())
}
