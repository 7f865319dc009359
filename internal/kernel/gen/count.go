package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build" //lint:ignore ST1001 avo programs read as assembly
	"github.com/mmcloughlin/avo/operand"
)

// Population counts. AVX-512 has an instruction for them. AVX2 looks up each
// nibble, and keeps its sums in bytes until the end.

// prepareCounts loads the registers that counting needs.
func (g *gen) prepareCounts() {
	if g.avx512() {
		return
	}
	var table [16]byte
	for i := range table {
		table[i] = byte(bits.OnesCount(uint(i)))
	}
	g.nibbles, g.bitsLUT = g.copy(g.pool.repeat([]byte{15})), g.copy(g.pool.repeat(table[:]))
}

// count returns the number of cells in each lane.
func (g *gen) count(cells vec) vec { return g.finishCount(g.partCount(cells)) }

// partCount returns counts that can be added up, for every column and a wall,
// before finishCount.
func (g *gen) partCount(cells vec) vec {
	to := g.fresh()
	switch {
	case !g.avx512():
		cells = g.inRegister(cells)
		VPSRLW(operand.U8(4), cells, to)
		return g.plus(g.shuffle(g.bitsLUT, g.and(cells, g.nibbles)), g.shuffle(g.bitsLUT, g.and(to, g.nibbles)))
	case g.lane == 2:
		VPOPCNTW(cells, to)
	default:
		VPOPCNTD(cells, to)
	}
	return to
}

func (g *gen) finishCount(parts vec) vec {
	if g.avx512() {
		return parts
	}
	to := g.fresh()
	VPMADDUBSW(g.pool.repeat([]byte{1}), parts, to)
	if g.lane == 4 {
		VPMADDWD(g.pool.repeat([]byte{1, 0}), to, to)
	}
	return to
}
