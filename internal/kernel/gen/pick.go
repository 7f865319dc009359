package main

import (
	"math"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/flipstack/flipstack/internal/kernel/abi"
)

// emitPick writes the function that finds the best value of each span. It reads
// the same number of vectors for all, so that no branch depends on the piece.
func (g *gen) emitPick() {
	// Read from the right place, this caps every value past a span's end.
	caps := GLOBL("caps", RODATA|NOPTR)
	for i := range 2 * abi.MaxSlots {
		DATA(4*i, operand.U32(math.MaxInt32+uint32(i/abi.MaxSlots)))
	}

	TEXT("pickAVX2", NOSPLIT, "func(values *int32, spans *byte, count, stride, vectors int)")
	Pragma("noescape")
	Doc("pickAVX2 sets Best and Value in spans that lie stride bytes apart.", "It reads a number of vectors from the start of each.")
	values, spans, stride := Load(Param("values"), GP64()), Load(Param("spans"), GP64()), Load(Param("stride"), GP64())
	vectors := Load(Param("vectors"), GP64())
	g.loop(Load(Param("count"), GP64()), 0, func() {
		value, limit, count := GP64(), GP64(), GP64()
		MOVL(at(spans, unsafe.Offsetof(span.First)), value.As32())
		LEAQ(operand.Mem{Base: values, Index: value, Scale: 4}, value)
		MOVL(at(spans, unsafe.Offsetof(span.Count)), count.As32())
		NEGQ(count)
		LEAQ(caps.Offset(4*abi.MaxSlots), limit)
		LEAQ(operand.Mem{Base: limit, Index: count, Scale: 4}, limit)

		best := YMM()
		VMOVDQU(g.number(math.MinInt32), best)
		g.loop(vectors, 0, func() {
			VPMAXSD(g.min(at(value, 0), at(limit, 0)), best, best)
			advance(value, g.size)
			advance(limit, g.size)
		})
		g.spreadMax(best)
		VMOVD(best.AsX(), at(spans, unsafe.Offsetof(span.Value)))

		// Backwards, so that the first value's bit ends lowest.
		matches := GP64()
		XORQ(matches, matches)
		g.loop(vectors, 0, func() {
			SUBQ(operand.U8(g.size), value)
			equal, found := YMM(), GP64()
			VPCMPEQD(at(value, 0), best, equal)
			VMOVMSKPS(equal, found.As32())
			SHLQ(operand.U8(8), matches)
			ORQ(found, matches)
		})
		TZCNTQ(matches, matches)
		MOVL(matches.As32(), at(spans, unsafe.Offsetof(span.Best)))
		ADDQ(stride, spans)
	})
	VZEROUPPER()
	RET()
}

// spreadMax puts the greatest lane in every lane.
func (g *gen) spreadMax(v reg.VecVirtual) {
	swapped := YMM()
	VPERM2I128(operand.U8(1), v, v, swapped)
	VPMAXSD(swapped, v, v)
	for _, order := range []operand.U8{0b01_00_11_10, 0b10_11_00_01} {
		VPSHUFD(order, v, swapped)
		VPMAXSD(swapped, v, v)
	}
}
