package main

import "math/bits"

// AVX-512 has an instruction that counts bits. AVX2 looks up each nibble, and
// keeps its sums in bytes until the end.

func (m *avx) prepareCounts() {
	if !m.is512 {
		m.nibbles = m.g.copy(m.g.repeat(15))
		m.bitsOfNibble = m.g.copy(m.g.lookupTable(func(i int) int { return bits.OnesCount(uint(i)) }))
	}
}

func (m *avx) partCount(cells vec) vec {
	if m.is512 {
		return m.result(m.byLane("VPOPCNT"), cells)
	}
	inNibble := func(cells vec) vec { return m.shuffle(m.bitsOfNibble, m.g.and(cells, m.nibbles)) }
	cells = m.g.inRegister(cells)
	return m.g.plus(inNibble(cells), inNibble(m.up(cells, 4)))
}

func (m *avx) finishCount(parts vec) vec {
	if m.is512 {
		return parts
	}
	parts = m.result("VPMADDUBSW", m.g.repeat(1), parts)
	if m.g.lane == 2 {
		return parts
	}
	return m.result("VPMADDWD", m.g.repeat(1, 0), parts)
}

// floorExponent is the exponent of the floor's cell as a float.
// AVX2 finds the rows of 32-bit lanes by converting them.
const floorExponent = 127 + 31

func (m *avx) heightFrom(cells, negated vec) vec {
	g := m.g
	if m.is512 {
		return g.count(g.or(negated, cells))
	}
	if g.lane == 4 {
		// A solid column is minus its top cell, so the sign comes along with the exponent, unless it is empty.
		exponent := m.shift("VPSRAD", m.result("VCVTDQ2PS", g.or(negated, cells)), 23)
		return g.excess(g.number(floorExponent+1-256), exponent)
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

func (m *avx) over(cells vec) vec {
	g := m.g
	if m.is512 && g.lane == 4 {
		return m.result("VPSRLVD", m.result("VPLZCNTD", cells), g.copy(g.number(1<<31-1)))
	}
	cells = g.up(cells, 1)
	for n := 1; n < g.bits(); n *= 2 {
		cells = g.or(cells, g.up(cells, n))
	}
	return cells
}

func (m *avx) bases() func(vec) vec {
	g := m.g
	switch {
	case m.is512 && g.lane == 4:
		return func(cells vec) vec { return m.result("VPLZCNTD", g.not(cells)) }
	case m.is512:
		return func(cells vec) vec {
			// With the bits reversed, adding 1 carries up through just the cells that stand on the floor.
			reversal := g.repeat(1, 2, 4, 8, 16, 32, 64, 128)
			inBytes := m.result("VGF2P8AFFINEQB", immediate(0), reversal, g.inRegister(cells))
			reversed := m.shuffle(inBytes, g.repeat(1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14))
			return g.count(g.andNot(reversed, g.plus(reversed, g.number(1))))
		}
	case g.lane == 4:
		exponent := g.copy(g.number(floorExponent))
		return func(cells vec) vec {
			// No two of the empty cells that rest on something are neighbours, so they round safely.
			// An empty cell on the floor sets the sign, and then the subtraction stops at 0.
			cells = g.inRegister(cells)
			resting := g.andNot(g.or(g.up(cells, 1), g.number(1<<31)), cells)
			return m.result("VPSUBUSW", g.up(m.result("VCVTDQ2PS", resting), 23), exponent)
		}
	}
	// Each nibble gives the row of its lowest empty cell, and the least of them is the answer.
	// The nibbles need no mask: a byte's top bit makes VPSHUFB give 0, but only where that
	// is the answer or a lower row is empty.
	table := func(firstRow int) vec {
		const none = 64
		rows := [16]byte{none}
		for empty := byte(1); empty < 16; empty++ {
			rows[empty] = byte(firstRow + bits.LeadingZeros8(empty<<4))
		}
		return g.copy(g.repeat(rows[:]...))
	}
	upper, lower := table(4), table(0)
	return func(cells vec) vec {
		empty := g.not(cells)
		least := m.result("VPMINUB", m.shuffle(upper, empty), m.shuffle(lower, g.up(empty, 4)))
		least = m.result("VPADDB", g.repeat(8, 0), least)
		return m.result("VPMINUB", g.up(least, 8), least)
	}
}
