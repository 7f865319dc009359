package main

import (
	"encoding/binary"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// emitScore writes the function that scores built boards, whatever built them.
// It jumps over each feature, and each stage, that the model does not use.
func (g *gen) emitScore() {
	g.begin("score", "func(frame *byte, vectors int, values, moveValues *int32)",
		"weighs the boards in the frame's planes. It writes whole vectors.")
	values, moveValues := Load(Param("values"), GP64()), Load(Param("moveValues"), GP64())
	b := &boards{gen: g, lanes: loaded(g.frame)}
	g.prepareCounts()
	b.raiseWalls()
	g.loop(Load(Param("vectors"), GP64()), 0, func() {
		fatal := b.first().left().spare()
		g.move(g.negate(g.oneIfAny(b.overflow())), fatal)
		b.load()
		sums := g.newSums()
		for i, s := range stages {
			if i > 0 && stages[i-1].ofMove && !s.ofMove {
				g.storeSums(sums, moveValues)
				b.clear()
			}
			g.ifEnabled(s.bits(), func() {
				if s.prepare != nil {
					s.prepare(b)
				}
				for _, f := range s.features {
					Comment(f.name)
					g.ifEnabled(1<<f.bit(), func() { g.weigh(sums, f.measure(b), f.bit()) })
				}
			})
		}
		g.markFatal(sums, fatal)
		g.storeSums(sums, values)
		advance(b.lanes, g.size)
	})
	VZEROUPPER()
	RET()
}

func (g *gen) ifEnabled(features uint64, body func()) {
	skip := g.label()
	TESTQ(loaded(operand.U64(features)), at(g.frame, unsafe.Offsetof(frame.Enabled)))
	JZ(operand.LabelRef(skip))
	body()
	Label(skip)
}

// newSums returns 32-bit sums: one vector, or for 16-bit lanes one for the
// even lanes and one for the odd.
func (g *gen) newSums() []vec {
	sums := make([]vec, 4/g.lane)
	for i := range sums {
		sums[i] = g.copy(g.zero)
	}
	return sums
}

func (g *gen) weigh(sums []vec, value vec, feature int) {
	for half, sum := range sums {
		product := g.fresh()
		VPBROADCASTD(at(g.frame, unsafe.Offsetof(frame.Weights)).Offset(8*feature+4*half), product)
		VPMADDWD(value, product, product)
		VPADDD(product, sum, sum)
	}
}

// markFatal sets the sums to the lowest number in the lanes where fatal is all ones.
func (g *gen) markFatal(sums []vec, fatal vec) {
	for half, sum := range sums {
		mask, lowest := g.copy(fatal), g.fresh()
		if half < len(sums)-1 {
			VPSLLD(operand.U8(16), mask, mask)
		}
		VPSRAD(operand.U8(31), mask, mask)
		VPSLLD(operand.U8(31), mask, lowest)
		g.orOp()(lowest, g.andNot(sum, mask), sum)
	}
}

// storeSums writes the sums in lane order, and moves out past them.
func (g *gen) storeSums(sums []vec, out reg.Register) {
	for half := range sums {
		ordered := sums[0]
		switch {
		case len(sums) == 1:
		case g.avx512():
			var order []byte
			for i := range uint32(16) {
				order = binary.LittleEndian.AppendUint32(order, i%2*16+i/2+8*uint32(half))
			}
			ordered = g.copy(g.pool.repeat(order))
			VPERMI2D(sums[1], sums[0], ordered)
		default:
			low, high := g.fresh(), g.fresh()
			VPUNPCKLDQ(sums[1], sums[0], low)
			VPUNPCKHDQ(sums[1], sums[0], high)
			ordered = g.fresh()
			VPERM2I128(operand.U8(0x20+0x11*half), high, low, ordered)
		}
		g.move(ordered, at(out, uintptr(half*g.size)))
	}
	advance(out, len(sums)*g.size)
}
