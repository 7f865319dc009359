package lanes

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// avx is the machine of AVX2 and of AVX-512. Of an instruction's sources, only the first may be in memory.
type avx struct {
	g     *Gen
	is512 bool
	// What AVX2 counts with.
	nibbles, bitsOfNibble Value
}

func newAVX(g *Gen) machine {
	m := &avx{g: g, is512: g.Size == 64}
	// Go restores R14 and X15 after assembly, but it may need BP and R15 meanwhile.
	g.scalarBank = &bank{strings.Fields("AX BX CX DX SI DI R8 R9 R10 R11 R12 R13 R14")}
	g.vectorBank = numbered("Y", 16)
	if m.is512 {
		g.vectorBank = numbered("Z", 32)
	}
	return m
}

func (m *avx) enter() {
	if !m.is512 {
		m.nibbles = m.g.repeat(15).InRegister()
		m.bitsOfNibble = m.g.Table(func(i int) int { return bits.OnesCount(uint(i)) }).InRegister()
	}
}

func (m *avx) leave() {
	m.g.line("VZEROUPPER")
	m.g.line("RET")
	m.g.fuseLogic()
}

func (m *avx) Word(from any, bytes int) *Register {
	if bytes == 4 {
		return m.g.scalar("MOVL %v, %v", from)
	}
	return m.g.scalar("MOVQ %v, %v", from)
}

func (m *avx) AddressOf(a Address) *Register { return m.g.scalar("LEAQ %v, %v", a) }
func (m *avx) Advance(r *Register, by int)   { m.g.line("ADDQ $%d, %v", by, r) }

func (m *avx) AdvanceTimes(r, by *Register, times int) {
	if times == 1 || times == 2 || times == 4 {
		m.g.line("LEAQ (%v)(%v*%d), %v", r, by, times, r)
	} else {
		m.g.line("ADDQ %v, %v", m.g.scalar("IMUL3Q $%d, %v, %v", times, by), r)
	}
}

func (m *avx) Jump(to Label) { m.g.line("JMP %s", to) }

func (m *avx) countDown(r *Register, to Label) {
	m.g.line("DECQ %v", r)
	m.g.line("JNZ %s", to)
}

func (m *avx) JumpIfBelow(a, b *Register, to Label) { m.g.line("CMPQ %v, %v\n\tJCS %s", a, b, to) }

func (m *avx) jumpIfClear(flags Address, mask uint64, to Label) {
	skipped := min(bits.TrailingZeros64(mask)/8, 4)
	m.g.line("TESTL $%#x, %v\n\tJZ %s", mask>>(8*skipped), flags.Plus(skipped), to)
}

func (m *avx) JumpIfNone(v Value, to Label) {
	if m.is512 {
		m.g.line("VPTESTMD %v, %[1]v, K1\n\tKORTESTW K1, K1\n\tJZ %s", v.InRegister(), to)
	} else {
		m.g.line("VPTEST %v, %[1]v\n\tJZ %s", v.InRegister(), to)
	}
}

func (m *avx) moveText(operands []any) string {
	if m.is512 {
		return fmt.Sprintf("VMOVDQU64 %v, %v", operands...)
	}
	return fmt.Sprintf("VMOVDQU %v, %v", operands...)
}

// instruction prepares an instruction whose sources are in the assembler's order, and loads the sources that need it.
func (m *avx) instruction(mnemonic string, sources []any) instruction {
	in := instruction{text: formatted(mnemonic + strings.Repeat(" %v,", len(sources)) + " %v")}
	first := slices.IndexFunc(sources, func(source any) bool { _, is := source.(immediate); return !is })
	for i, source := range sources[first+1:] {
		sources[first+1+i] = source.(Value).InRegister()
	}
	if v, ok := sources[first].(Value); ok && !slices.Contains(sources[first+1:], any(v)) {
		in.flexible = v.place
	}
	return in
}

// result writes an instruction that sets a new register.
func (m *avx) result(mnemonic string, sources ...any) Value {
	return m.g.compute(mnemonic, m.instruction(mnemonic, sources), sources...)
}

// update writes an instruction that reads and writes a variable.
func (m *avx) update(mnemonic string, variable Value, sources ...any) Value {
	in := m.instruction(mnemonic, sources)
	m.g.add(in, append(sources, variable)...)
	return variable
}

// byLane completes a mnemonic with the size of a lane.
func (m *avx) byLane(stem string) string {
	if m.g.Lane == 2 {
		return stem + "W"
	}
	return stem + "D"
}

var avxStems = map[op]string{
	opAnd: "VPAND", opOr: "VPOR", opXor: "VPXOR", opAndNot: "VPANDN", opPlus: "VPADD", opMinus: "VPSUB",
	opTimes: "VPMULL", opMax: "VPMAXS", opMin: "VPMINS", opMinUnsigned: "VPMINU",
}

func (m *avx) apply(o op, a, b Value) Value {
	// VPANDN negates the source that must be in a register.
	if o == opAndNot || o != opMinus && a.inMemory() {
		a, b = b, a
	}
	switch combine := bitwise[o]; {
	case o == opShortTimes:
		return m.result("VPMULLW", b, a)
	case combine == nil:
		return m.result(m.byLane(avxStems[o]), b, a)
	case !m.is512:
		return m.result(avxStems[o], b, a)
	default:
		sources := []any{b, a}
		in := m.instruction(avxStems[o]+"D", sources)
		in.logic = logicOf(combine, places(sources...))
		return m.g.compute(avxStems[o], in, sources...)
	}
}

func (m *avx) shift(s shift, a Value, n int) Value {
	return m.shiftAs(m.byLane([]string{shiftLeft: "VPSLL", shiftRight: "VPSRL", shiftSigned: "VPSRA"}[s]), a, n)
}

func (m *avx) shiftAs(mnemonic string, a Value, n int) Value {
	if m.is512 {
		return m.result(mnemonic, immediate(n), a)
	}
	return m.g.compute(mnemonic, instruction{text: formatted(mnemonic + " $%d, %v, %v")}, n, a.InRegister())
}

func (m *avx) shiftLeftBy(a, n Value) Value {
	if m.is512 || m.g.Lane == 4 {
		return m.result(m.byLane("VPSLLV"), n, a)
	}
	// AVX2 multiplies instead. Each byte of the power of two is looked up.
	places := n.Times(m.g.Number(0x0101)).Xor(m.g.Number(0x0800))
	return a.Times(places.Lookup(m.g.Table(func(i int) int { return 1 << i })))
}

func (m *avx) abs(a Value) Value                { return m.result(m.byLane("VPABS"), a) }
func (m *avx) shuffle(table, index Value) Value { return m.result("VPSHUFB", index, table) }
func (m *avx) Broadcast(from Address) Value     { return m.result(m.byLane("VPBROADCAST"), from) }

func (m *avx) whereEqual(v, a, b Value) Value {
	if !m.is512 {
		return m.result(m.byLane("VPCMPEQ"), b, a).And(v)
	}
	format := fmt.Sprintf("%s %%v, %%v, K1\n\tVMOVDQU%d.Z %%v, K1, %%v", m.byLane("VPCMPEQ"), m.g.Bits())
	return m.g.compute(format, instruction{text: formatted(format)}, b, a.InRegister(), v)
}

// indexes returns a vector of 32-bit lanes.
func (m *avx) indexes(index func(lane int) int) Value { return m.g.At(m.g.Words(m.g.Size/4, index)) }

func (m *avx) narrow(first, second Value) Value {
	// Packing takes 8 bytes from each vector in turn.
	low, half := m.g.repeat(255, 255, 0, 0), m.g.Size/8
	packed := m.result("VPACKUSDW", second.And(low), first.And(low))
	return m.result("VPERMD", packed, m.indexes(func(i int) int { return i%half/2*4 + i/half*2 + i%2 }))
}

func (m *avx) rotateLanes(v Value, n int) Value {
	if m.is512 {
		return m.result("VALIGND", immediate(16-n), v.InRegister(), v)
	}
	return m.result("VPERMD", v, m.indexes(func(i int) int { return (i - n) & 7 }))
}

func (m *avx) Across(combine func(a, b Value) Value, v Value) Value {
	const swapHalves, swapNeighbours immediate = 0b01_00_11_10, 0b10_11_00_01
	if m.is512 {
		v = combine(v, m.result("VSHUFI32X4", swapHalves, v, v))
		v = combine(v, m.result("VSHUFI32X4", swapNeighbours, v, v))
	} else {
		v = combine(v, m.result("VPERMQ", swapHalves, v))
	}
	v = combine(v, m.result("VPSHUFD", swapHalves, v))
	return combine(v, m.result("VPSHUFD", swapNeighbours, v))
}

func (m *avx) StoreLane(v Value, to any) { m.g.line("VMOVSS X%d, %v", v.InRegister(), to) }

func (m *avx) Append(pointer *Register, v, chosen Value) {
	g, packed := m.g, m.g.Variable()
	var mask *Register
	if m.is512 {
		g.line("VPTESTMD %v, %[1]v, K1\n\tVPCOMPRESSD.Z %v, K1, %v", chosen.InRegister(), v.InRegister(), packed)
		mask = g.scalar("KMOVW K1, %v")
	} else {
		// For each mask of the lanes to skip, a word has the other lanes' numbers as nibbles.
		order := g.AddressOf(g.Words(256, func(skipped int) (nibbles int) {
			for lane := 7; lane >= 0; lane-- {
				if skipped>>lane&1 == 0 {
					nibbles = nibbles<<4 | lane
				}
			}
			return nibbles
		}))
		mask = g.scalar("VMOVMSKPS %v, %v", m.result("VPCMPEQD", chosen, g.zero))
		g.AdvanceTimes(order, mask, 4)
		numbers := m.result("VPSRLVD", m.indexes(func(i int) int { return 4 * i }), g.Broadcast(order.At(0)))
		packed.Set(m.result("VPERMD", v, numbers))
		g.line("XORL $255, %v", mask)
	}
	g.At(pointer.At(0)).Set(packed)
	g.AdvanceTimes(pointer, g.scalar("POPCNTL %v, %v", mask), 4)
}

// The sums of 16-bit lanes are one vector for the even lanes and one for the odd.

func (m *avx) Weigh(sums Sums, value Value, weight Address) {
	for half, sum := range sums {
		if m.is512 {
			m.update("VPDPWSSD.BCST", sum, weight.Plus(4*half), value)
		} else {
			product := m.result("VPMADDWD", value, m.result("VPBROADCASTD", weight.Plus(4*half)))
			sum.Set(m.result("VPADDD", product, sum))
		}
	}
}

func (m *avx) MarkFatal(sums Sums, fatal Value) {
	for half, sum := range sums {
		mask := fatal
		if half < len(sums)-1 {
			mask = m.shiftAs("VPSLLD", mask, 16)
		}
		mask = m.shiftAs("VPSRAD", mask, 31)
		sum.Set(m.shiftAs("VPSLLD", mask, 31).Or(sum.AndNot(mask)))
	}
}

func (m *avx) inLaneOrder(sums Sums, half int) Value {
	if m.is512 {
		order := m.indexes(func(i int) int { return i%2*16 + i/2 + 8*half })
		return m.update("VPERMI2D", order.Copy(), sums[1], sums[0])
	}
	low, high := m.result("VPUNPCKLDQ", sums[1], sums[0]), m.result("VPUNPCKHDQ", sums[1], sums[0])
	return m.result("VPERM2I128", immediate(0x20+0x11*half), high, low)
}
