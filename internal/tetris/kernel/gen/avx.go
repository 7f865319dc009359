package main

import (
	"math/bits"
	"strings"
)

// avx is the machine of AVX2 and of AVX-512. Of an instruction's sources, only the first may be in memory.
type avx struct {
	g     *gen
	is512 bool
	// What AVX2 counts with.
	nibbles, bitsOfNibble vec
}

func newAVX(g *gen) machine {
	m := &avx{g: g, is512: g.size == 64}
	// Go restores R14 and X15 after assembly, but it may need BP and R15 meanwhile.
	g.scalarBank = &bank{strings.Fields("AX BX CX DX SI DI R8 R9 R10 R11 R12 R13 R14")}
	g.vectorBank = numbered("Y", 16)
	if m.is512 {
		g.vectorBank = numbered("Z", 32)
	}
	return m
}

func (m *avx) enter() {}

func (m *avx) leave() {
	m.g.line("VZEROUPPER")
	m.g.line("RET")
	m.g.fuseLogic()
}

func (m *avx) word(from any, bytes int) *register {
	if bytes == 4 {
		return m.g.scalar("MOVL %v, %v", from)
	}
	return m.g.scalar("MOVQ %v, %v", from)
}

func (m *avx) addressOf(a address) *register { return m.g.scalar("LEAQ %v, %v", a) }
func (m *avx) advance(r *register, by int)   { m.g.line("ADDQ $%d, %v", by, r) }

func (m *avx) advanceTimes(r, by *register, times int) {
	if times == 1 || times == 2 || times == 4 {
		m.g.line("LEAQ (%v)(%v*%d), %v", r, by, times, r)
	} else {
		m.g.line("ADDQ %v, %v", m.g.scalar("IMUL3Q $%d, %v, %v", times, by), r)
	}
}

func (m *avx) jump(to label) { m.g.line("JMP %s", to) }

func (m *avx) countDown(r *register, to label) {
	m.g.line("DECQ %v", r)
	m.g.line("JNZ %s", to)
}

func (m *avx) jumpIfBelow(a, b *register, to label) {
	m.g.line("CMPQ %v, %v", a, b)
	m.g.line("JCS %s", to)
}

func (m *avx) jumpIfClear(flags address, mask uint64, to label) {
	skipped := min(bits.TrailingZeros64(mask)/8, 4)
	m.g.line("TESTL $%#x, %v", mask>>(8*skipped), flags.plus(skipped))
	m.g.line("JZ %s", to)
}

func (m *avx) jumpIfNone(v vec, to label) {
	if m.is512 {
		m.g.line("VPTESTMD %v, %[1]v, K1", v)
		m.g.line("KORTESTW K1, K1")
	} else {
		m.g.line("VPTEST %v, %[1]v", v)
	}
	m.g.line("JZ %s", to)
}

func (m *avx) move(from, to vec) {
	if m.is512 {
		m.g.moveLine("VMOVDQU64 %v, %v", from, to)
	} else {
		m.g.moveLine("VMOVDQU %v, %v", from, to)
	}
}

// write writes an instruction with its operands in the assembler's order.
func (m *avx) write(mnemonic string, operands ...any) *instruction {
	return m.g.line(mnemonic+strings.Repeat(" %v,", len(operands)-1)+" %v", operands...)
}

// result is write with a new register as the last operand.
func (m *avx) result(mnemonic string, sources ...any) vec {
	to := m.g.fresh()
	m.write(mnemonic, append(sources, to)...)
	return to
}

// byLane completes a mnemonic with the size of a lane.
func (m *avx) byLane(stem string) string {
	if m.g.lane == 2 {
		return stem + "W"
	}
	return stem + "D"
}

var avxStems = map[op]string{
	opAnd: "VPAND", opOr: "VPOR", opXor: "VPXOR", opAndNot: "VPANDN", opPlus: "VPADD", opMinus: "VPSUB",
	opTimes: "VPMULL", opMax: "VPMAXS", opMin: "VPMINS", opMinUnsigned: "VPMINU",
}

func (m *avx) set(o op, a, b, to vec) {
	formula, isLogic := logicOf(o, a, b)
	// VPANDN negates the source that must be in a register.
	if o == opAndNot || o != opMinus && inMemory(a) {
		a, b = b, a
	}
	held := m.g.inRegister(a)
	switch {
	case !isLogic:
		m.write(m.byLane(avxStems[o]), b, held, to)
	case !m.is512:
		m.write(avxStems[o], b, held, to)
	case held != a:
		m.write(avxStems[o]+"D", b, held, to)
	default:
		m.write(avxStems[o]+"D", b, a, to).logic = formula
	}
}

func (m *avx) shift(mnemonic string, a vec, n int) vec {
	if !m.is512 {
		a = m.g.inRegister(a)
	}
	return m.result(mnemonic, immediate(n), a)
}

func (m *avx) up(a vec, n int) vec { return m.shift(m.byLane("VPSRL"), a, n) }
func (m *avx) abs(a vec) vec       { return m.result(m.byLane("VPABS"), a) }

func (m *avx) shuffle(table, index vec) vec { return m.result("VPSHUFB", index, m.g.inRegister(table)) }
func (m *avx) broadcast(from address) vec   { return m.result(m.byLane("VPBROADCAST"), from) }

func (m *avx) whereEqual(a, b, v vec) vec {
	if !m.is512 {
		return m.g.and(m.result("VPCMPEQD", b, a), v)
	}
	m.write("VPCMPEQD", b, a, "K1")
	return m.result("VMOVDQU32.Z", v, "K1")
}

func (m *avx) across(o op, v vec) vec {
	const swapHalves, swapNeighbours immediate = 0b01_00_11_10, 0b10_11_00_01
	if m.is512 {
		v = m.g.apply(o, v, m.result("VSHUFI32X4", swapHalves, v, v))
		v = m.g.apply(o, v, m.result("VSHUFI32X4", swapNeighbours, v, v))
	} else {
		v = m.g.apply(o, v, m.result("VPERMQ", swapHalves, v))
	}
	v = m.g.apply(o, v, m.result("VPSHUFD", swapHalves, v))
	return m.g.apply(o, v, m.result("VPSHUFD", swapNeighbours, v))
}

func (m *avx) storeLane(v vec, to any) { m.g.line("VMOVSS X%d, %v", v, to) }

// The sums of 16-bit lanes are one vector for the even lanes and one for the odd.

func (m *avx) weigh(sums []vec, value vec, weight address) {
	for half, sum := range sums {
		if m.is512 {
			m.write("VPDPWSSD.BCST", weight.plus(4*half), value, sum)
		} else {
			m.write("VPADDD", m.result("VPMADDWD", value, m.result("VPBROADCASTD", weight.plus(4*half))), sum, sum)
		}
	}
}

func (m *avx) markFatal(sums []vec, fatal vec) {
	for half, sum := range sums {
		mask := fatal
		if half < len(sums)-1 {
			mask = m.shift("VPSLLD", mask, 16)
		}
		mask = m.shift("VPSRAD", mask, 31)
		m.set(opOr, m.shift("VPSLLD", mask, 31), m.g.andNot(sum, mask), sum)
	}
}

func (m *avx) inLaneOrder(sums []vec, half int) vec {
	if m.is512 {
		ordered := m.g.copy(m.g.words(16, func(i int) int { return i%2*16 + i/2 + 8*half }))
		m.write("VPERMI2D", sums[1], sums[0], ordered)
		return ordered
	}
	low, high := m.result("VPUNPCKLDQ", sums[1], sums[0]), m.result("VPUNPCKHDQ", sums[1], sums[0])
	return m.result("VPERM2I128", immediate(0x20+0x11*half), high, low)
}
