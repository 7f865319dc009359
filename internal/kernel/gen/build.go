package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/flipstack/flipstack/internal/bitboard"
	"github.com/flipstack/flipstack/internal/kernel/abi"
)

// Values to take offsets from.
var (
	frame   abi.Frame
	scratch abi.Column
	drop    abi.Drop
	span    abi.Span
)

func at(base reg.Register, offset uintptr) operand.Mem {
	return operand.Mem{Base: base, Disp: int(offset)}
}

func loaded(from operand.Op) reg.GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
}

func advance(pointer reg.Register, bytes int) { ADDQ(operand.U32(bytes), pointer) }

// begin starts a function whose first parameter is the frame.
func (g *gen) begin(name, signature, doc string) {
	TEXT(name+g.name, NOSPLIT, signature)
	Pragma("noescape")
	Doc(name + g.name + " " + doc)
	g.frame = Load(Param("frame"), GP64())
	g.width = loaded(at(g.frame, unsafe.Offsetof(frame.Width)))
	g.zero = g.copy(g.number(0))
}

// loop runs body a number of times that is at least 1: a register's, plus extra.
func (g *gen) loop(times reg.Register, extra int, body func()) {
	left, again := GP64(), g.label()
	LEAQ(operand.Mem{Base: times, Disp: extra}, left)
	Label(again)
	body()
	DECQ(left)
	JNZ(operand.LabelRef(again))
}

// emitBuild writes the function that builds boards. Its lanes are the
// placements of one piece on one board. It stores them right after those of the
// drop before, over that one's unused lanes, so that scoring gets full vectors.
func (g *gen) emitBuild() {
	g.begin("build", "func(frame, drops *byte, count int)", "locks each placement of each drop into the frame's planes.")
	drops, lanes := Load(Param("drops"), GP64()), loaded(g.frame)
	g.loop(Load(Param("count"), GP64()), 0, func() {
		board, table := loaded(at(drops, unsafe.Offsetof(drop.Columns))), loaded(at(drops, unsafe.Offsetof(drop.Table)))
		out, slots, again := loaded(lanes), GP64(), g.label()
		MOVL(at(drops, unsafe.Offsetof(drop.Slots)), slots.As32())
		filled := g.broadcast(at(drops, unsafe.Offsetof(drop.Filled)))
		LEAQ(operand.Mem{Base: lanes, Index: slots, Scale: uint8(g.lane)}, lanes)
		Label(again)
		g.buildVector(board, table, out, filled)
		advance(out, g.size)
		CMPQ(out, lanes)
		JB(operand.LabelRef(again))
		advance(drops, int(unsafe.Sizeof(drop)))
	})
	VZEROUPPER()
	RET()
}

// buildVector builds one vector's worth of placements, and moves table past them.
func (g *gen) buildVector(board, table, out reg.Register, filled vec) {
	// eachColumn returns where the table's columns end.
	eachColumn := func(body func(cells func() vec, sink, piece vec, plane reg.Register)) reg.Register {
		column, entry, plane := loaded(board), loaded(table), loaded(out)
		g.loop(g.width, 0, func() {
			body(func() vec { return g.broadcastColumn(at(column, 0)) }, at(entry, 0), at(entry, uintptr(g.size)), plane)
			advance(column, int(unsafe.Sizeof(bitboard.Column(0))))
			advance(entry, 2*g.size)
			advance(plane, abi.PlaneSize)
		})
		return entry
	}

	beneath := g.copy(g.zero)
	eachColumn(func(cells func() vec, sink, _ vec, _ reg.Register) {
		g.orOp()(g.times(cells(), sink), beneath, beneath)
	})
	under := g.solid(beneath)
	g.move(under, at(out, unsafe.Offsetof(frame.Under)))
	lift := g.lift(under)

	skip := g.label()
	CMPQ(at(g.frame, unsafe.Offsetof(frame.KeepPiece)), operand.U8(0))
	JE(operand.LabelRef(skip))
	eachColumn(func(_ func() vec, _, piece vec, plane reg.Register) {
		g.move(g.times(lift, piece), at(plane, unsafe.Offsetof(frame.Piece)))
	})
	Label(skip)

	end := eachColumn(func(cells func() vec, _, piece vec, plane reg.Register) {
		g.move(g.or(g.times(lift, piece), cells()), at(plane, unsafe.Offsetof(frame.Columns)))
	})
	g.move(g.copy(at(end, 0)), at(out, unsafe.Offsetof(frame.Profile)))
	g.move(g.plus(filled, at(end, uintptr(g.size))), at(out, unsafe.Offsetof(frame.Filled)))
	LEAQ(at(end, uintptr(2*g.size)), table)
}

// lift returns the factor that takes a nibble to the four rows above the given ones.
func (g *gen) lift(under vec) vec { return g.plus(g.up(g.not(under), bitboard.Box), g.number(1)) }
