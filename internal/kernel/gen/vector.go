package main

import (
	"encoding/binary"
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/flipstack/flipstack/internal/kernel/abi"
)

// A vec is a vector in a register or in memory.
type vec = operand.Op

// A gen writes code for one vector size and lane size. Its methods hide which:
// they work lane by lane and return a new register.
type gen struct {
	name       string
	size, lane int // in bytes
	pool       *pool
	labels     int

	// Registers that a whole function shares.
	frame, width           reg.Register
	zero, nibbles, bitsLUT vec
}

func (g *gen) avx512() bool { return g.size == 64 }
func (g *gen) bits() int    { return 8 * g.lane }

func (g *gen) fresh() reg.VecVirtual {
	if g.avx512() {
		return ZMM()
	}
	return YMM()
}

func (g *gen) move(from, to vec) {
	if g.avx512() {
		VMOVDQU64(from, to)
	} else {
		VMOVDQU(from, to)
	}
}

// copy returns a register of its own that holds v.
func (g *gen) copy(v vec) vec {
	r := g.fresh()
	g.move(v, r)
	return r
}

func (g *gen) inRegister(v vec) vec {
	if operand.IsMem(v) {
		return g.copy(v)
	}
	return v
}

// An op sets to = a ∘ b. Only b may be in memory.
type op func(b, a, to vec)

func (g *gen) apply(o op, a, b vec) vec {
	to := g.fresh()
	o(b, g.inRegister(a), to)
	return to
}

func (g *gen) byLane(word, dword func(...operand.Op)) op {
	if g.lane == 2 {
		return func(b, a, to vec) { word(b, a, to) }
	}
	return func(b, a, to vec) { dword(b, a, to) }
}

func (g *gen) bySize(avx2 op, avx512 func(...operand.Op)) op {
	if g.avx512() {
		return func(b, a, to vec) { avx512(b, a, to) }
	}
	return avx2
}

func (g *gen) andOp() op  { return g.bySize(VPAND, VPANDD) }
func (g *gen) orOp() op   { return g.bySize(VPOR, VPORD) }
func (g *gen) maxOp() op  { return g.byLane(VPMAXSW, VPMAXSD) }
func (g *gen) minOp() op  { return g.byLane(VPMINSW, VPMINSD) }
func (g *gen) plusOp() op { return g.byLane(VPADDW, VPADDD) }

func (g *gen) and(a, b vec) vec    { return g.apply(g.andOp(), a, b) }
func (g *gen) or(a, b vec) vec     { return g.apply(g.orOp(), a, b) }
func (g *gen) xor(a, b vec) vec    { return g.apply(g.bySize(VPXOR, VPXORD), a, b) }
func (g *gen) andNot(a, b vec) vec { return g.apply(g.bySize(VPANDN, VPANDND), b, a) }
func (g *gen) plus(a, b vec) vec   { return g.apply(g.plusOp(), a, b) }
func (g *gen) minus(a, b vec) vec  { return g.apply(g.byLane(VPSUBW, VPSUBD), a, b) }
func (g *gen) times(a, b vec) vec  { return g.apply(g.byLane(VPMULLW, VPMULLD), a, b) }
func (g *gen) max(a, b vec) vec    { return g.apply(g.maxOp(), a, b) }
func (g *gen) min(a, b vec) vec    { return g.apply(g.minOp(), a, b) }

// up moves the cells of a column up by n rows. The floor is the high bit, so it
// divides a number, and twice moves cells down a row.
func (g *gen) up(a vec, n int) vec { return g.apply(g.byLane(VPSRLW, VPSRLD), a, operand.U8(n)) }

func (g *gen) negate(a vec) vec { return g.minus(g.zero, a) }
func (g *gen) not(a vec) vec    { return g.xor(a, g.number(-1)) }
func (g *gen) twice(a vec) vec  { a = g.inRegister(a); return g.plus(a, a) }

func (g *gen) abs(a vec) vec {
	to := g.fresh()
	if g.lane == 2 {
		VPABSW(a, to)
	} else {
		VPABSD(a, to)
	}
	return to
}

// oneIfAny is 1 in the lanes that are not 0.
func (g *gen) oneIfAny(a vec) vec { return g.apply(g.byLane(VPMINUW, VPMINUD), a, g.number(1)) }

// excess returns a - b, or 0 if that is negative.
func (g *gen) excess(a, b vec) vec { return g.max(g.minus(a, b), g.zero) }

// top, solid, over and runsFrom are those of bitboard.Column.
func (g *gen) top(c vec) vec   { return g.and(g.negate(c), c) }
func (g *gen) solid(c vec) vec { return g.or(g.negate(c), c) }

func (g *gen) over(c vec) vec {
	c = g.up(c, 1)
	for n := 1; n < g.bits(); n *= 2 {
		c = g.or(c, g.up(c, n))
	}
	return c
}

func (g *gen) runsFrom(c, starts vec) vec { return g.or(g.andNot(c, g.plus(c, starts)), starts) }

// lookup returns f(index) for indexes from 1 to 15, where f gives a byte.
// Index 0 gives 0, as a lane's other bytes are looked up too.
func (g *gen) lookup(index vec, f func(int) int) vec { return g.shuffle(g.lookupTable(f), index) }

func (g *gen) lookupTable(f func(int) int) vec {
	var table [16]byte
	for i := 1; i < len(table); i++ {
		table[i] = byte(f(i))
	}
	return g.pool.repeat(table[:])
}

func (g *gen) shuffle(table, index vec) vec {
	to := g.fresh()
	VPSHUFB(index, g.inRegister(table), to)
	return to
}

// number returns a vector with n in every lane.
func (g *gen) number(n int) vec {
	return g.pool.repeat(binary.LittleEndian.AppendUint32(nil, uint32(n))[:g.lane])
}

// broadcast fills every lane with the low part of a number in memory.
func (g *gen) broadcast(from operand.Mem) vec {
	to := g.fresh()
	if g.lane == 2 {
		VPBROADCASTW(from, to)
	} else {
		VPBROADCASTD(from, to)
	}
	return to
}

// broadcastColumn fills every lane with as many of a column's low rows as fit.
func (g *gen) broadcastColumn(from operand.Mem) vec { return g.broadcast(from.Offset(4 - g.lane)) }

func (g *gen) label() string {
	g.labels++
	return fmt.Sprint("l", g.labels)
}

// testAny clears the zero flag if any lane of v is not 0.
func (g *gen) testAny(v vec) {
	if g.avx512() {
		k := K()
		VPTESTMD(v, v, k)
		KORTESTW(k, k)
	} else {
		VPTEST(v, v)
	}
}

// whileAny sets v to what body returns, as long as any lane of v is not 0.
func (g *gen) whileAny(v vec, body func() vec) {
	again, done := g.label(), g.label()
	Label(again)
	g.testAny(v)
	JZ(operand.LabelRef(done))
	g.move(body(), v)
	JMP(operand.LabelRef(again))
	Label(done)
}

// A pool holds the constants that all functions share, each a full vector.
type pool struct{ vectors []abi.Vector }

func (p *pool) repeat(pattern []byte) operand.Mem {
	v := abi.Vector(slices.Repeat(pattern, abi.MaxVector/len(pattern)))
	at := slices.Index(p.vectors, v)
	if at < 0 {
		at, p.vectors = len(p.vectors), append(p.vectors, v)
	}
	return operand.NewDataAddr(operand.NewStaticSymbol("constants"), at*abi.MaxVector)
}

func (p *pool) emit() {
	GLOBL("constants", RODATA|NOPTR)
	for i, v := range p.vectors {
		for at := 0; at < len(v); at += 8 {
			DATA(i*len(v)+at, operand.U64(binary.LittleEndian.Uint64(v[at:])))
		}
	}
}
