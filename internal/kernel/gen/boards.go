package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/flipstack/flipstack/internal/kernel/abi"
)

// boards is the vector of boards being scored, as the features see it.
type boards struct {
	*gen
	// lanes is the frame's address, moved on to this vector's place in the planes.
	lanes reg.Register
	// full is the rows that the move clears. Only features of the move may read it.
	full vec
	// After clearing: the rows with a hole, the sum of the heights, and the number of filled cells.
	holeRows, aggregate, filled vec
	// shared is what the running stage has prepared for its features.
	shared vec
}

const columnSize = int(unsafe.Sizeof(scratch))

// A column is the address of an abi.Column.
type column operand.Mem

func (c column) field(offset uintptr) vec { return operand.Mem(c).Offset(int(offset)) }

func (c column) left() column  { return column(operand.Mem(c).Offset(-columnSize)) }
func (c column) right() column { return column(operand.Mem(c).Offset(columnSize)) }
func (c column) cells() vec    { return c.field(unsafe.Offsetof(scratch.Cells)) }
func (c column) holes() vec    { return c.field(unsafe.Offsetof(scratch.Holes)) }
func (c column) height() vec   { return c.field(unsafe.Offsetof(scratch.Height)) }
func (c column) spare() vec    { return c.field(unsafe.Offsetof(scratch.Spare)) }

func (c column) difference() vec { return c.field(unsafe.Offsetof(scratch.Difference)) }

func (b *boards) first() column { return column(at(b.frame, unsafe.Offsetof(frame.Scratch))).right() }

func (b *boards) last() column {
	offset := GP64()
	IMUL3Q(operand.U32(columnSize), b.width, offset)
	return column(operand.Mem(b.first().left()).Idx(offset, 1))
}

// A reach is a run of columns: from the one at start, the width plus extra.
type reach struct{ start, extra int }

var (
	everyColumn = reach{0, 0}
	// everyStep has the right one of each two neighbours, and everyTwoSteps the last of each three.
	everyStep     = reach{1, -1}
	everyTwoSteps = reach{2, -2}
	// everySide has what is right of each side of a column, so it ends with the wall.
	everySide = reach{0, 1}
)

func (b *boards) each(r reach, body func(column)) {
	pointer := GP64()
	LEAQ(operand.Mem(b.first()).Offset(r.start*columnSize), pointer)
	b.loop(b.width, r.extra, func() {
		body(column(at(pointer, 0)))
		advance(pointer, columnSize)
	})
}

// eachBuilt is each for every column, with its address in the planes.
func (b *boards) eachBuilt(body func(c column, plane reg.Register)) {
	plane := loaded(b.lanes)
	b.each(everyColumn, func(c column) {
		body(c, plane)
		advance(plane, abi.PlaneSize)
	})
}

func (b *boards) fold(o op, start vec, r reach, term func(column) vec) vec {
	result := b.copy(start)
	b.each(r, func(c column) { o(term(c), result, result) })
	return result
}

func (b *boards) sum(r reach, term func(column) vec) vec   { return b.fold(b.plusOp(), b.zero, r, term) }
func (b *boards) union(r reach, term func(column) vec) vec { return b.fold(b.orOp(), b.zero, r, term) }

// countAll counts the cells of every term.
func (b *boards) countAll(r reach, term func(column) vec) vec {
	return b.finishCount(b.sum(r, func(c column) vec { return b.partCount(term(c)) }))
}

func (b *boards) boardWidth() vec  { return b.broadcast(at(b.frame, unsafe.Offsetof(frame.Width))) }
func (b *boards) boardHeight() vec { return b.broadcast(at(b.frame, unsafe.Offsetof(frame.Height))) }
func (b *boards) under() vec       { return at(b.lanes, unsafe.Offsetof(frame.Under)) }
func (b *boards) profile() vec     { return at(b.lanes, unsafe.Offsetof(frame.Profile)) }

// wallHeight is far enough above any column to count as the highest step.
const wallHeight = 64

func (b *boards) raiseWalls() {
	cells, height := b.broadcastColumn(at(b.frame, unsafe.Offsetof(frame.Wall))), b.copy(b.number(wallHeight))
	for _, wall := range []column{b.first().left(), b.last().right()} {
		b.move(cells, wall.cells())
		b.move(height, wall.height())
	}
}

// load copies the built boards into the scratch columns, and finds their full rows.
func (b *boards) load() {
	b.full = b.copy(b.number(-1))
	b.eachBuilt(func(c column, plane reg.Register) {
		cells := b.copy(at(plane, unsafe.Offsetof(frame.Columns)))
		b.andOp()(cells, b.full, b.full)
		b.move(cells, c.cells())
	})
}

// overflow returns the number of the piece's rows that are above the top row.
func (b *boards) overflow() vec {
	return b.excess(b.plus(landingRow(b), pieceHeight(b)), b.boardHeight())
}

// clear removes the full rows, the highest first, and finds the holes and heights. Most
// vectors have a board with one, so the last pass is made without asking.
func (b *boards) clear() {
	// remover returns a function that takes at most one row out of a column.
	remover := func(row vec) func(column) vec {
		above := b.minus(row, b.oneIfAny(row))
		// Adding the cells above to themselves moves them down.
		return func(c column) vec {
			cells := b.copy(c.cells())
			cells = b.plus(b.minus(cells, row), b.and(cells, above))
			b.move(cells, c.cells())
			return cells
		}
	}
	b.filled = b.minus(at(b.lanes, unsafe.Offsetof(frame.Filled)), b.times(b.count(b.full), b.boardWidth()))
	again, last := b.label(), b.label()
	Label(again)
	row := b.top(b.full)
	b.move(b.xor(b.full, row), b.full)
	remove := remover(row)
	b.testAny(b.full)
	JZ(operand.LabelRef(last))
	b.each(everyColumn, func(c column) { remove(c) })
	JMP(operand.LabelRef(again))
	Label(last)
	b.aggregate = b.copy(b.zero)
	b.holeRows = b.union(everyColumn, func(c column) vec {
		cells := remove(c)
		negated := b.negate(cells)
		holes, height := b.andNot(negated, cells), b.heightFrom(cells, negated)
		b.move(holes, c.holes())
		b.move(height, c.height())
		b.plusOp()(height, b.aggregate, b.aggregate)
		return holes
	})
}
