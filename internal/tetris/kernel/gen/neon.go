package main

import (
	"fmt"
	"math"
	"strings"
)

// neon is the machine of arm64. Only its loads and stores reach memory.
type neon struct{ g *gen }

func newNEON(g *gen) machine {
	// The linker, macOS and Go keep registers from R16 up for themselves.
	g.scalarBank, g.vectorBank = numbered("R", 16), numbered("V", 32)
	return neon{g}
}

func (m neon) enter() { m.g.pool = m.g.scalar("MOVD $constants<>(SB), %v") }
func (m neon) leave() { m.g.line("RET") }

func (m neon) word(from any, bytes int) *register {
	if bytes == 4 {
		return m.g.scalar("MOVWU %v, %v", from)
	}
	return m.g.scalar("MOVD %v, %v", from)
}

func (m neon) addressOf(a address) *register { return m.g.scalar("ADD $%d, %v, %v", a.offset, a.base) }
func (m neon) advance(r *register, by int)   { m.g.line("ADD $%d, %v", by, r) }

func (m neon) advanceTimes(r, by *register, times int) {
	m.g.line("MADD %v, %v, %v, %v", by, r, m.g.scalar("MOVD $%d, %v", times), r)
}

func (m neon) jump(to label) { m.g.line("B %s", to) }

func (m neon) countDown(r *register, to label) {
	m.g.line("SUB $1, %v", r)
	m.g.line("CBNZ %v, %s", r, to)
}

func (m neon) jumpIfBelow(a, b *register, to label) {
	m.g.line("CMP %v, %v", b, a)
	m.g.line("BLO %s", to)
}

func (m neon) jumpIfClear(flags address, mask uint64, to label) {
	m.g.line("TST $%#x, %v", mask, m.word(flags, 8))
	m.g.line("BEQ %s", to)
}

func (m neon) jumpIfNone(v vec, to label) {
	m.g.line("CBZ %v, %s", m.g.scalar("VMOV %v.D[0], %v", m.result("UMAXP", 4, v, v)), to)
}

func (m neon) move(from, to vec) {
	switch {
	case inMemory(from):
		m.g.line("FMOVQ %v, F%d", from, to)
	case inMemory(to):
		m.g.line("FMOVQ F%d, %v", from, to)
	default:
		m.g.moveLine("VMOV %v.B16, %v.B16", from, to)
	}
}

// neonWords encodes the instructions that Go's assembler lacks, with no registers and a lane size of 0.
var neonWords = map[string]int{
	"ABS": 0x4e20b800, "BIC": 0x4e601c00, "CLZ": 0x6e204800, "MUL": 0x4e209c00, "NEG": 0x6e20b800, "NOT": 0x6e205800,
	"SMAX": 0x4e206400, "SMIN": 0x4e206c00, "SMLAL": 0x0e208000, "SMLAL2": 0x4e208000,
	"UADDLP": 0x6e202800, "UMAXP": 0x6e20a400, "USHL": 0x6e204400,
}

// write writes an instruction that sets a register from one or two vectors, with lanes of lane bytes.
func (m neon) write(mnemonic string, lane int, to vec, sources ...vec) {
	// The assembler lists the second source first.
	operands := []any{to}
	for _, source := range sources {
		operands = append([]any{m.g.inRegister(source)}, operands...)
	}
	m.g.add(func() string {
		arrangement := map[int]string{1: "B16", 2: "H8", 4: "S4"}[lane]
		word, lacking := neonWords[mnemonic]
		var names []string
		for i, operand := range operands {
			names = append(names, fmt.Sprintf("%v.%s", operand, arrangement))
			word |= operand.(*register).number << []int{0, 5, 16}[len(operands)-1-i]
		}
		text := "V" + mnemonic + " " + strings.Join(names, ", ")
		if lacking {
			return fmt.Sprintf("WORD $%#08x // %s", word|lane/2<<22, text)
		}
		return text
	}, operands...)
}

// result is write to a new register.
func (m neon) result(mnemonic string, lane int, sources ...vec) vec {
	to := m.g.fresh()
	m.write(mnemonic, lane, to, sources...)
	return to
}

// vector is result for an instruction with operands of other kinds. Its format has # for a lane's arrangement.
func (m neon) vector(format string, sources ...any) vec {
	to := m.g.fresh()
	m.g.line(strings.ReplaceAll(format, "#", map[int]string{2: "H8", 4: "S4"}[m.g.lane]), append(sources, to)...)
	return to
}

func (m neon) set(o op, a, b, to vec) {
	if mnemonic, bitwise := map[op]string{opAnd: "AND", opOr: "ORR", opXor: "EOR", opAndNot: "BIC"}[o]; bitwise {
		m.write(mnemonic, 1, to, a, b)
		return
	}
	mnemonics := map[op]string{
		opPlus: "ADD", opMinus: "SUB", opTimes: "MUL", opMax: "SMAX", opMin: "SMIN", opMinUnsigned: "UMIN",
	}
	m.write(mnemonics[o], m.g.lane, to, a, b)
}

func (m neon) up(a vec, n int) vec { return m.vector("VUSHR $%d, %v.#, %v.#", n, m.g.inRegister(a)) }
func (m neon) abs(a vec) vec       { return m.result("ABS", m.g.lane, a) }

func (m neon) shuffle(table, index vec) vec {
	return m.vector("VTBL %v.B16, [%v.B16], %v.B16", m.g.inRegister(index), m.g.inRegister(table))
}

func (m neon) broadcast(from address) vec { return m.vector("VLD1R (%v), [%v.#]", m.addressOf(from)) }

func (m neon) whereEqual(a, b, v vec) vec { return m.g.and(m.result("CMEQ", 4, a, b), v) }

func (m neon) across(o op, v vec) vec {
	for _, bytes := range []int{8, 4} {
		v = m.g.apply(o, v, m.vector("VEXT $%d, %v.B16, %v.B16, %v.B16", bytes, v, v))
	}
	return v
}

func (m neon) storeLane(v vec, to any) { m.g.line("FMOVS F%d, %v", v, to) }

// NEON counts the bits of each byte, and the sums stay in bytes until the end.

func (m neon) prepareCounts()          {}
func (m neon) partCount(cells vec) vec { return m.result("CNT", 1, cells) }

func (m neon) finishCount(parts vec) vec {
	for size := 1; size < m.g.lane; size *= 2 {
		parts = m.result("UADDLP", size, parts)
	}
	return parts
}

func (m neon) heightFrom(cells, negated vec) vec { return m.g.count(m.g.or(negated, cells)) }

func (m neon) over(cells vec) vec {
	// A negative shift goes right.
	lane := m.g.lane
	return m.result("USHL", lane, m.g.number(1<<(m.g.bits()-1)-1), m.result("NEG", lane, m.result("CLZ", lane, cells)))
}

func (m neon) bases() func(vec) vec {
	return func(cells vec) vec { return m.result("CLZ", m.g.lane, m.result("NOT", 1, cells)) }
}

// The sums of 16-bit lanes are one vector for the first four and one for the rest.

func (m neon) weigh(sums []vec, value vec, weight address) {
	if m.g.lane == 4 {
		value = m.result("UZP1", 2, value, value)
	}
	factor := m.vector("VLD1R (%v), [%v.H8]", m.addressOf(weight))
	for half, sum := range sums {
		m.write([]string{"SMLAL", "SMLAL2"}[half], 2, sum, value, factor)
	}
}

func (m neon) markFatal(sums []vec, fatal vec) {
	lowest := m.g.words(4, func(int) int { return math.MinInt32 })
	for half, sum := range sums {
		mask := fatal
		if len(sums) == 2 {
			mask = m.result([]string{"ZIP1", "ZIP2"}[half], 2, fatal, fatal)
		}
		m.write("BIT", 1, sum, lowest, mask)
	}
}

func (m neon) inLaneOrder(sums []vec, half int) vec { return sums[half] }
