package lanes

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// neon is the machine of arm64. Only its loads and stores reach memory.
type neon struct{ g *Gen }

func newNEON(g *Gen) machine {
	// The linker, macOS and Go keep registers from R16 up for themselves. R15 is the scratch of broadcasts.
	g.scalarBank, g.vectorBank = numbered("R", 15), numbered("V", 32)
	return neon{g}
}

func (m neon) enter() { m.g.pool = m.g.scalar("MOVD $constants<>(SB), %v") }
func (m neon) leave() { m.g.line("RET") }

func (m neon) Word(from any, bytes int) *Register {
	if bytes == 4 {
		return m.g.scalar("MOVWU %v, %v", from)
	}
	return m.g.scalar("MOVD %v, %v", from)
}

func (m neon) AddressOf(a Address) *Register { return m.g.scalar("ADD $%d, %v, %v", a.offset, a.base) }
func (m neon) Advance(r *Register, by int)   { m.g.line("ADD $%d, %v", by, r) }

func (m neon) AdvanceTimes(r, by *Register, times int) {
	m.g.line("MADD %v, %v, %v, %v", by, r, m.g.scalar("MOVD $%d, %v", times), r)
}

func (m neon) Jump(to Label) { m.g.line("B %s", to) }

func (m neon) countDown(r *Register, to Label) {
	m.g.line("SUB $1, %v", r)
	m.g.line("CBNZ %v, %s", r, to)
}

func (m neon) JumpIfBelow(a, b *Register, to Label) { m.g.line("CMP %v, %v\n\tBLO %s", b, a, to) }

func (m neon) jumpIfClear(flags Address, mask uint64, to Label) {
	m.g.line("TST $%#x, %v\n\tBEQ %s", mask, m.Word(flags, 8), to)
}

func (m neon) JumpIfNone(v Value, to Label) {
	m.g.line("CBZ %v, %s", m.g.scalar("VMOV %v.D[0], %v", m.result("UMAXP", 4, v, v)), to)
}

func (m neon) moveText(operands []any) string {
	switch {
	case isAddress(operands[0]):
		return fmt.Sprintf("FMOVQ %v, F%d", operands...)
	case isAddress(operands[1]):
		return fmt.Sprintf("FMOVQ F%d, %v", operands...)
	}
	return fmt.Sprintf("VMOV %v.B16, %v.B16", operands...)
}

// neonWords encodes the instructions that Go's assembler lacks, with no registers and a lane size of 0.
var neonWords = map[string]int{
	"ABS": 0x4e20b800, "BIC": 0x4e601c00, "CLZ": 0x6e204800, "MUL": 0x4e209c00, "NEG": 0x6e20b800, "NOT": 0x6e205800,
	"SMAX": 0x4e206400, "SMIN": 0x4e206c00, "SMLAL": 0x0e208000, "SMLAL2": 0x4e208000, "SSHL": 0x4e204400,
	"UADDLP": 0x6e202800, "UMAXP": 0x6e20a400, "USHL": 0x6e204400,
}

var arrangements = map[int]string{1: "B16", 2: "H8", 4: "S4"}

// instruction prepares an instruction that sets a register from one or two vectors, with lanes of lane bytes.
func (m neon) instruction(mnemonic string, lane int, sources []Value) (in instruction, loaded []any) {
	for _, source := range sources {
		loaded = append(loaded, source.InRegister())
	}
	// The assembler lists the second source first.
	slices.Reverse(loaded)
	return instruction{text: func(operands []any) string {
		word, lacking := neonWords[mnemonic]
		var names []string
		for i, operand := range operands {
			names = append(names, fmt.Sprintf("%v.%s", operand, arrangements[lane]))
			word |= operand.(*Register).number << []int{0, 5, 16}[len(operands)-1-i]
		}
		text := "V" + mnemonic + " " + strings.Join(names, ", ")
		if lacking {
			return fmt.Sprintf("WORD $%#08x // %s", word|lane/2<<22, text)
		}
		return text
	}}, loaded
}

// result writes an instruction that sets a new register.
func (m neon) result(mnemonic string, lane int, sources ...Value) Value {
	in, loaded := m.instruction(mnemonic, lane, sources)
	return m.g.compute(mnemonic+arrangements[lane], in, loaded...)
}

// update writes an instruction that reads and writes a variable.
func (m neon) update(mnemonic string, lane int, variable Value, sources ...Value) {
	in, loaded := m.instruction(mnemonic, lane, sources)
	m.g.add(in, append(loaded, variable)...)
}

// vector is result for an instruction with operands of other kinds. Its format has # for a lane's arrangement.
func (m neon) vector(format string, sources ...any) Value {
	format = strings.ReplaceAll(format, "#", arrangements[m.g.Lane])
	return m.g.compute(format, instruction{text: formatted(format)}, sources...)
}

func (m neon) apply(o op, a, b Value) Value {
	if mnemonic, bitwise := map[op]string{opAnd: "AND", opOr: "ORR", opXor: "EOR", opAndNot: "BIC"}[o]; bitwise {
		return m.result(mnemonic, 1, a, b)
	}
	mnemonics := map[op]string{
		opPlus: "ADD", opMinus: "SUB", opTimes: "MUL", opShortTimes: "MUL",
		opMax: "SMAX", opMin: "SMIN", opMinUnsigned: "UMIN",
	}
	return m.result(mnemonics[o], m.g.Lane, a, b)
}

// A negative count makes SSHL and USHL shift right.

func (m neon) shift(s shift, a Value, n int) Value {
	if s == shiftSigned {
		return m.result("SSHL", m.g.Lane, a, m.g.Number(-n))
	}
	return m.vector([]string{shiftLeft: "VSHL", shiftRight: "VUSHR"}[s]+" $%d, %v.#, %v.#", n, a.InRegister())
}

func (m neon) shiftLeftBy(a, n Value) Value { return m.result("USHL", m.g.Lane, a, n) }
func (m neon) abs(a Value) Value            { return m.result("ABS", m.g.Lane, a) }

func (m neon) shuffle(table, index Value) Value {
	return m.vector("VTBL %v.B16, [%v.B16], %v.B16", index.InRegister(), table.InRegister())
}

func (m neon) Broadcast(from Address) Value { return m.broadcast(from, m.g.Lane) }

func (m neon) broadcast(from Address, lane int) Value {
	return m.vector("MOVD $%v, R15\n\tVLD1R (R15), [%v."+arrangements[lane]+"]", from)
}

func (m neon) whereEqual(v, a, b Value) Value   { return m.result("CMEQ", m.g.Lane, a, b).And(v) }
func (m neon) narrow(first, second Value) Value { return m.result("UZP1", 2, first, second) }

func (m neon) rotateLanes(v Value, n int) Value {
	return m.vector("VEXT $%d, %v.B16, %[2]v.B16, %v.B16", 16-4*n, v.InRegister())
}

func (m neon) Across(combine func(a, b Value) Value, v Value) Value {
	v = combine(v, v.RotateLanes(2))
	return combine(v, v.RotateLanes(1))
}

func (m neon) StoreLane(v Value, to any) { m.g.line("FMOVS F%d, %v", v.InRegister(), to) }

func (m neon) Append(pointer *Register, v, chosen Value) {
	g := m.g
	// For each mask of chosen lanes, a vector has the numbers of their bytes.
	var orders []byte
	for mask := range 16 {
		var order []byte
		for i := range byte(16) {
			if mask>>(i/4)&1 != 0 {
				order = append(order, i)
			}
		}
		orders = append(orders, append(order, make([]byte, 16)...)[:16]...)
	}
	// The sum of the chosen lanes' marks has the order's offset in its first byte, and their size in its second.
	marks := g.At(g.Words(4, func(lane int) int { return 16<<lane | 4<<8 }))
	sum := m.vector("VADDV %v.S4, %v", m.result("CMTST", 4, chosen, chosen).And(marks))
	order := g.AddressOf(g.constant(orders))
	g.line("ADD %v, %v", g.scalar("VMOV %v.B[0], %v", sum), order)
	g.At(pointer.At(0)).Set(g.At(order.At(0)).Lookup(v))
	g.line("ADD %v, %v", g.scalar("VMOV %v.B[1], %v", sum), pointer)
}

// NEON counts the bits of each byte, and the sums stay in bytes until the end.

func (m neon) partCount(cells Value) Value { return m.result("CNT", 1, cells) }

func (m neon) finishCount(parts Value) Value {
	for size := 1; size < m.g.Lane; size *= 2 {
		parts = m.result("UADDLP", size, parts)
	}
	return parts
}

func (m neon) height(cells Value) Value { return cells.Solid().Count() }

func (m neon) over(cells Value) Value {
	lane := m.g.Lane
	return m.g.Number(1<<(m.g.Bits()-1) - 1).ShiftLeftBy(m.result("NEG", lane, m.result("CLZ", lane, cells)))
}

func (m neon) Bases() func(Value) Value {
	return func(cells Value) Value { return m.result("CLZ", m.g.Lane, m.result("NOT", 1, cells)) }
}

// The sums of 16-bit lanes are one vector for the first four and one for the rest.

func (m neon) Weigh(sums Sums, value Value, weight Address) {
	if m.g.Lane == 4 {
		value = m.narrow(value, value)
	}
	for half, sum := range sums {
		m.update([]string{"SMLAL", "SMLAL2"}[half], 2, sum, value, m.broadcast(weight, 2))
	}
}

func (m neon) MarkFatal(sums Sums, fatal Value) {
	lowest := m.g.At(m.g.Words(4, func(int) int { return math.MinInt32 }))
	for half, sum := range sums {
		mask := fatal
		if len(sums) == 2 {
			mask = m.result([]string{"ZIP1", "ZIP2"}[half], 2, fatal, fatal)
		}
		m.update("BIT", 1, sum, lowest, mask)
	}
}

func (m neon) inLaneOrder(sums Sums, half int) Value { return sums[half] }
