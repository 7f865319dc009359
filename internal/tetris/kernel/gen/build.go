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
		end := g.AddressOf(g.frame.At(0))
		drops := []cursor{arguments[0].At(0).By(int(unsafe.Sizeof(drop)))}
		g.Loop(repeats{Variable: arguments[1]}, drops, func(_ int, places []address) {
			field := func(offset uintptr) address { return places[0].Plus(int(offset)) }
			board := g.Word(field(unsafe.Offsetof(drop.Columns)), 8)
			table := g.Word(field(unsafe.Offsetof(drop.Table)), 8)
			filled, out := g.Broadcast(field(unsafe.Offsetof(drop.Filled))), g.AddressOf(end.At(0))
			g.AdvanceTimes(end, g.Word(field(unsafe.Offsetof(drop.Slots)), 4), g.Lane)
			// Columns that are written out can stay in registers for all the drop's vectors.
			var columns []value
			for x := range g.width.Constant {
				columns = append(columns, g.broadcastColumn(board.At(0).Plus(x*boardColumnSize)))
			}
			again := g.NewLabel()
			g.Place(again)
			g.buildVector(board, table, out, filled, columns)
			g.Advance(out, g.Size)
			g.JumpIfBelow(out, end, again)
		})
	})
}

// buildVector builds one vector's worth of placements, and moves table past them.
func (g *gen) buildVector(board, table, out *register, filled value, columns []value) {
	eachColumn := func(body func(cells func() value, sink, piece value, plane address)) {
		cursors := []cursor{
			board.At(0).By(boardColumnSize), table.At(0).Plus(2 * g.Size).By(2 * g.Size), out.At(0).By(abi.PlaneSize),
		}
		g.Loop(g.width, cursors, func(x int, places []address) {
			cells := func() value {
				if columns != nil {
					return columns[x]
				}
				return g.broadcastColumn(places[0])
			}
			body(cells, g.At(places[1]), g.At(places[1].Plus(g.Size)), places[2])
		})
	}

	g.At(out.At(unsafe.Offsetof(frame.Profile))).Set(g.At(table.At(0)))
	g.At(out.At(unsafe.Offsetof(frame.Filled))).Set(filled.Plus(g.At(table.At(0).Plus(g.Size))))
	beneath := g.total(value.Or, g.Number(0))
	eachColumn(func(cells func() value, sink, _ value, _ address) { beneath.take(cells().Times(sink)) })
	lift := g.lift(g.At(out.At(unsafe.Offsetof(frame.Under))).Set(beneath.result().Solid()))

	g.IfAny(g.frame.At(unsafe.Offsetof(frame.KeepPiece)), needPiece(), func() {
		eachColumn(func(_ func() value, _, piece value, plane address) {
			g.At(plane.Plus(int(unsafe.Offsetof(frame.Piece)))).Set(lift.Times(piece))
		})
	})
	eachColumn(func(cells func() value, _, piece value, plane address) {
		g.At(plane.Plus(int(unsafe.Offsetof(frame.Columns)))).Set(lift.Times(piece).Or(cells()))
	})
	g.Advance(table, (g.width.Constant+1)*2*g.Size)
	if g.width.Variable != nil {
		g.AdvanceTimes(table, g.width.Variable, 2*g.Size)
	}
}

// lift returns the factor that takes a nibble to the four rows above the rows in under.
func (g *gen) lift(under value) value { return under.Not().Up(bitboard.Box).Plus(g.Number(1)) }
