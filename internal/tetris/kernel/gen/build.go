package main

import (
	"unsafe"

	"github.com/flipstack/flipstack/internal/tetris/bitboard"
	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

// Values to take offsets from.
var (
	frame   abi.Frame
	scratch abi.Column
	drop    abi.Drop
	span    abi.Span
)

const boardColumnSize = int(unsafe.Sizeof(bitboard.Column(0)))

// emitBuild writes the function that builds boards. Its lanes are the
// placements of one piece on one board. It stores them right after the previous
// drop's placements, over its unused lanes, so that scoring gets full vectors.
func (g *gen) emitBuild() string {
	return g.onFrame("build", []string{"drops *byte", "count int"}, func(arguments []*register) {
		end := g.addressOf(at(g.frame, 0))
		drops := []cursor{{at(arguments[0], 0), int(unsafe.Sizeof(drop))}}
		g.loop(repeats{variable: arguments[1]}, drops, func(_ int, places []address) {
			field := func(offset uintptr) address { return places[0].plus(int(offset)) }
			board := g.word(field(unsafe.Offsetof(drop.Columns)), 8)
			table := g.word(field(unsafe.Offsetof(drop.Table)), 8)
			filled, out := g.broadcast(field(unsafe.Offsetof(drop.Filled))), g.addressOf(at(end, 0))
			g.advanceTimes(end, g.word(field(unsafe.Offsetof(drop.Slots)), 4), g.lane)
			// Columns that are written out can stay in registers for all the drop's vectors.
			var columns []vec
			for x := range g.width.constant {
				columns = append(columns, g.broadcastColumn(address{board, x * boardColumnSize}))
			}
			again := g.newLabel()
			g.place(again)
			g.buildVector(board, table, out, filled, columns)
			g.advance(out, g.size)
			g.jumpIfBelow(out, end, again)
		})
	})
}

// buildVector builds one vector's worth of placements, and moves table past them.
func (g *gen) buildVector(board, table, out *register, filled vec, columns []vec) {
	eachColumn := func(body func(cells func() vec, sink, piece vec, plane address)) {
		cursors := []cursor{
			{at(board, 0), boardColumnSize}, {address{table, 2 * g.size}, 2 * g.size}, {at(out, 0), abi.PlaneSize},
		}
		g.loop(g.width, cursors, func(x int, places []address) {
			cells := func() vec {
				if columns != nil {
					return columns[x]
				}
				return g.broadcastColumn(places[0])
			}
			body(cells, places[1], places[1].plus(g.size), places[2])
		})
	}

	g.move(g.copy(at(table, 0)), at(out, unsafe.Offsetof(frame.Profile)))
	g.move(g.plus(filled, address{table, g.size}), at(out, unsafe.Offsetof(frame.Filled)))
	beneath := g.total(opOr, g.zero)
	eachColumn(func(cells func() vec, sink, _ vec, _ address) { beneath.take(g.times(cells(), sink)) })
	lift := g.lift(g.keep(g.solid(beneath.result()), at(out, unsafe.Offsetof(frame.Under))))

	g.ifAny(at(g.frame, unsafe.Offsetof(frame.KeepPiece)), needPiece(), func() {
		eachColumn(func(_ func() vec, _, piece vec, plane address) {
			g.move(g.times(lift, piece), plane.plus(int(unsafe.Offsetof(frame.Piece))))
		})
	})
	eachColumn(func(cells func() vec, _, piece vec, plane address) {
		g.move(g.or(g.times(lift, piece), cells()), plane.plus(int(unsafe.Offsetof(frame.Columns))))
	})
	g.advance(table, (g.width.constant+1)*2*g.size)
	if g.width.variable != nil {
		g.advanceTimes(table, g.width.variable, 2*g.size)
	}
}

// lift returns the factor that takes a nibble to the four rows above the rows in under.
func (g *gen) lift(under vec) vec { return g.plus(g.up(g.not(under), bitboard.Box), g.number(1)) }
