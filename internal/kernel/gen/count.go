package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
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

// triangle returns n(n+1)/2 for a number of rows.
func (g *gen) triangle(n vec) vec {
	if g.lane == 2 {
		return g.lookup(n, func(n int) int { return n * (n + 1) / 2 })
	}
	return g.up(g.plus(g.times(n, n), n), 1)
}

// height is that of bitboard.Column.
func (g *gen) height(cells vec) vec { return g.heightFrom(cells, g.negate(cells)) }

func (g *gen) heightFrom(cells, negated vec) vec {
	if g.avx512() || g.lane == 4 {
		return g.count(g.or(negated, cells))
	}
	// The top four bits of a de Bruijn sequence tell how far it was shifted.
	// They are 0 for an empty column, and for the top row, which is never used.
	const deBruijn = 0x09af
	var heights [16]int
	for height := 1; height < 16; height++ {
		heights[uint16(deBruijn)<<(16-height)>>12] = height
	}
	return g.lookup(g.up(g.times(g.and(negated, cells), g.number(deBruijn)), 12), func(i int) int { return heights[i] })
}

// baseHeight returns the number of cells that are filled from the floor up without a gap.
func (g *gen) baseHeight(cells vec) vec {
	if g.avx512() {
		// With the bits reversed, adding 1 carries up through just those cells.
		reversed := g.reverse(cells)
		return g.count(g.andNot(reversed, g.plus(reversed, g.number(1))))
	}
	// Each nibble gives the row of its lowest empty cell, and the least of them is the answer.
	const none = 64
	var lower, upper [16]byte
	rows := make([]byte, g.lane)
	for i := range rows {
		rows[i] = byte(8 * (g.lane - 1 - i))
	}
	for nibble := range byte(15) {
		lower[nibble] = byte(bits.LeadingZeros8(^(nibble << 4)))
		upper[nibble] = lower[nibble] + 4
	}
	lower[15], upper[15] = none, none
	cells = g.inRegister(cells)
	least := g.fresh()
	VPMINUB(g.shuffle(g.pool.repeat(lower[:]), g.and(g.up(cells, 4), g.nibbles)), g.shuffle(g.pool.repeat(upper[:]), g.and(cells, g.nibbles)), least)
	VPADDB(g.pool.repeat(rows), least, least)
	for shift := g.bits() / 2; shift >= 8; shift /= 2 {
		VPMINUB(g.up(least, shift), least, least)
	}
	return least
}

// reverse turns each lane's bits round. It needs AVX-512.
func (g *gen) reverse(cells vec) vec {
	var order [16]byte
	for i := range order {
		order[i] = byte(i ^ (g.lane - 1))
	}
	reversed := g.fresh()
	VGF2P8AFFINEQB(operand.U8(0), g.pool.repeat([]byte{1, 2, 4, 8, 16, 32, 64, 128}), g.inRegister(cells), reversed)
	return g.shuffle(reversed, g.pool.repeat(order[:]))
}
