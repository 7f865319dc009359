package lanes

import "math/bits"

// AVX-512 has an instruction that counts bits. AVX2 looks up each nibble, and
// keeps its sums in bytes until the end.

func (m *avx) partCount(cells Value) Value {
	if m.is512 {
		return m.result(m.byLane("VPOPCNT"), cells)
	}
	inNibble := func(cells Value) Value { return cells.And(m.nibbles).Lookup(m.bitsOfNibble) }
	cells = cells.InRegister()
	return inNibble(cells).Plus(inNibble(cells.Up(4)))
}

func (m *avx) finishCount(parts Value) Value {
	if m.is512 {
		return parts
	}
	parts = m.result("VPMADDUBSW", m.g.repeat(1), parts)
	if m.g.Lane == 2 {
		return parts
	}
	return m.result("VPMADDWD", m.g.repeat(1, 0), parts)
}

// floorExponent is the exponent of the floor's cell as a float.
// AVX2 finds the rows of 32-bit lanes by converting them.
const floorExponent = 127 + 31

func (m *avx) height(cells Value) Value {
	g := m.g
	if m.is512 {
		return cells.Solid().Count()
	}
	if g.Lane == 4 {
		// A solid column is minus its top cell, so the sign comes along with the exponent, unless it is empty.
		exponent := m.shift(shiftSigned, m.result("VCVTDQ2PS", cells.Solid()), 23)
		return g.Number(floorExponent + 1 - 256).Excess(exponent)
	}
	// The top four bits of a de Bruijn sequence tell how far it was shifted.
	// They are 0 for an empty column, and for the top row, which is never used.
	const deBruijn = 0x09af
	var heights [16]int
	for height := 1; height < 16; height++ {
		heights[uint16(deBruijn)<<(16-height)>>12] = height
	}
	return cells.Top().Times(g.Number(deBruijn)).ShiftRight(12).Lookup(g.Table(func(i int) int { return heights[i] }))
}

func (m *avx) over(cells Value) Value {
	g := m.g
	if m.is512 && g.Lane == 4 {
		return m.result("VPSRLVD", m.result("VPLZCNTD", cells), g.Number(1<<31-1))
	}
	cells = cells.Up(1)
	if g.Lane == 4 {
		// Dropping each cell that rests on another keeps rounding from raising the exponent.
		exponent := m.result("VCVTDQ2PS", cells.AndNot(cells.Up(1))).ShiftRight(23)
		return m.result("VPSRLVD", g.Number(floorExponent).Minus(exponent), g.Number(-1))
	}
	for n := 1; n < g.Bits(); n *= 2 {
		cells = cells.Or(cells.Up(n))
	}
	return cells
}

func (m *avx) Bases() func(Value) Value {
	g := m.g
	switch {
	case m.is512 && g.Lane == 4:
		return func(cells Value) Value { return m.result("VPLZCNTD", cells.Not()) }
	case m.is512:
		return func(cells Value) Value {
			// With the bits reversed, adding 1 carries up through just the cells that stand on the floor.
			inBytes := m.result("VGF2P8AFFINEQB", immediate(0), g.repeat(1, 2, 4, 8, 16, 32, 64, 128), cells)
			reversed := g.Table(func(i int) int { return i ^ 1 }).Lookup(inBytes)
			return reversed.AndNot(reversed.Plus(g.Number(1))).Count()
		}
	case g.Lane == 4:
		exponent := g.Number(floorExponent).InRegister()
		return func(cells Value) Value {
			// No two of the empty cells that rest on something are neighbours, so they round safely.
			// An empty cell on the floor sets the sign, and then the subtraction stops at 0.
			cells = cells.InRegister()
			resting := cells.Up(1).Or(g.Cell(0)).AndNot(cells)
			return m.result("VPSUBUSW", m.result("VCVTDQ2PS", resting).ShiftRight(23), exponent)
		}
	}
	// Each nibble gives the row of its lowest empty cell, and the least of them is the answer.
	// The nibbles need no mask: a byte's top bit makes VPSHUFB give 0, but only where that
	// is the answer or a lower row is empty.
	table := func(firstRow int) Value {
		const none = 64
		rows := [16]byte{none}
		for empty := byte(1); empty < 16; empty++ {
			rows[empty] = byte(firstRow + bits.LeadingZeros8(empty<<4))
		}
		return g.repeat(rows[:]...).InRegister()
	}
	upper, lower := table(4), table(0)
	return func(cells Value) Value {
		empty := cells.Not()
		least := m.result("VPMINUB", empty.Lookup(upper), empty.Up(4).Lookup(lower))
		least = m.result("VPADDB", g.repeat(8, 0), least)
		return m.result("VPMINUB", least.Up(8), least)
	}
}
