// Package lanes turns expressions over vectors of 32-bit lanes into amd64
// assembly. It serves generators only.
//
// Unlike the generator of internal/tetris/kernel, it computes equal expressions once
// and spills registers, so a feature can be written as a formula, with no thought
// of what other features have computed or hold.
package lanes

import (
	"fmt"
	"math/bits"
	"slices"
)

// A Value is a vector that a block of code computes or reads. Its methods work lane by lane.
type Value = *value

type value struct {
	expression
	file *File
	// order is the value's place in its block.
	order int
}

// An expression is an instruction and its sources, in the assembler's order, or
// else a place in memory.
type expression struct {
	op, immediate string
	sources       [2]Value
	memory        string
}

func (f *File) intern(e expression) Value {
	if f.values[e] == nil {
		f.values[e] = &value{e, f, len(f.values)}
	}
	return f.values[e]
}

// apply returns a ∘ b.
func (a Value) apply(op string, b Value) Value {
	return a.file.intern(expression{op: op, sources: [2]Value{b, a}})
}

// commute is apply for an op whose sources can swap. Only b may stay in memory.
func (a Value) commute(op string, b Value) Value {
	if a.op == "" && b.op != "" || (a.op == "") == (b.op == "") && a.order > b.order {
		a, b = b, a
	}
	return a.apply(op, b)
}

func (a Value) unary(op string) Value { return a.file.intern(expression{op: op, sources: [2]Value{a}}) }

func (a Value) byCount(op string, n int) Value {
	if n == 0 {
		return a
	}
	return a.file.intern(expression{op: op, immediate: fmt.Sprint("$", n), sources: [2]Value{a}})
}

// logic returns the name of a bitwise instruction.
func (f *File) logic(op string) string {
	if f.AVX512 {
		return op + "D"
	}
	return op
}

// Load returns the vector at an address.
func (f *File) Load(address string) Value { return f.intern(expression{memory: address}) }

// Broadcast returns the 32 bits at an address, in every lane.
func (f *File) Broadcast(address string) Value { return f.Load(address).unary("VPBROADCASTD") }

// Table returns the vector whose lane i holds entry(i).
func (f *File) Table(entry func(i int) int) Value {
	var vector [16]uint32
	for i := range vector {
		vector[i] = uint32(entry(i))
	}
	if !slices.Contains(f.constants, vector) {
		f.constants = append(f.constants, vector)
	}
	return f.Load(fmt.Sprintf("constants<>+%d(SB)", 64*slices.Index(f.constants, vector)))
}

// Number returns a vector with n in every lane.
func (f *File) Number(n int) Value { return f.Table(func(int) int { return n }) }

func (f *File) byteTable(entry func(i int) int) Value {
	return f.Table(func(lane int) (word int) {
		for i := range 4 {
			word |= entry((4*lane+i)%16) << (8 * i)
		}
		return word
	})
}

func (a Value) And(b Value) Value    { return a.commute(a.file.logic("VPAND"), b) }
func (a Value) Or(b Value) Value     { return a.commute(a.file.logic("VPOR"), b) }
func (a Value) Xor(b Value) Value    { return a.commute(a.file.logic("VPXOR"), b) }
func (a Value) AndNot(b Value) Value { return b.apply(a.file.logic("VPANDN"), a) }
func (a Value) Not() Value           { return a.Xor(a.file.Number(-1)) }
func (a Value) Plus(b Value) Value   { return a.commute("VPADDD", b) }
func (a Value) Minus(b Value) Value  { return a.apply("VPSUBD", b) }
func (a Value) Times(b Value) Value  { return a.commute("VPMULLD", b) }
func (a Value) Min(b Value) Value    { return a.commute("VPMINSD", b) }
func (a Value) Max(b Value) Value    { return a.commute("VPMAXSD", b) }
func (a Value) Abs() Value           { return a.unary("VPABSD") }
func (a Value) Negated() Value       { return a.file.Number(0).Minus(a) }
func (a Value) Left(n int) Value     { return a.byCount("VPSLLD", n) }
func (a Value) Right(n int) Value    { return a.byCount("VPSRLD", n) }

// LeftBy and RightBy give 0 for a count that is not from 0 to 31.
func (a Value) LeftBy(n Value) Value  { return a.apply("VPSLLVD", n) }
func (a Value) RightBy(n Value) Value { return a.apply("VPSRLVD", n) }

// OneIfAny is 1 in the lanes that are not 0.
func (a Value) OneIfAny() Value { return a.commute("VPMINUD", a.file.Number(1)) }

// Below is all ones where a < b, and else 0. The difference must not overflow.
func (a Value) Below(b Value) Value { return a.Minus(b).byCount("VPSRAD", 31) }

// Pick takes each bit from ifSet where a has it, and from ifClear elsewhere.
func (a Value) Pick(ifSet, ifClear Value) Value { return ifSet.Xor(ifClear).And(a).Xor(ifClear) }

// Index returns the lane of a table that each lane of a names. All must be among
// the lanes that the instruction set has.
func (a Value) Index(table Value) Value { return a.apply("VPERMD", table) }

// Count returns the number of set bits.
func (a Value) Count() Value {
	f := a.file
	if f.AVX512 {
		return a.unary("VPOPCNTD")
	}
	counts, nibbles := f.byteTable(func(i int) int { return bits.OnesCount(uint(i)) }), f.Number(0x0f0f0f0f)
	byByte := counts.apply("VPSHUFB", a.And(nibbles)).Plus(counts.apply("VPSHUFB", a.Right(4).And(nibbles)))
	return byByte.apply("VPMADDUBSW", f.Number(0x01010101)).apply("VPMADDWD", f.Number(0x00010001))
}

// Len returns one more than the place of the highest set bit, which must not be bit 31.
func (a Value) Len() Value {
	f := a.file
	if f.AVX512 {
		return f.Number(32).Minus(a.leadingZeros())
	}
	// This is a float's exponent. Clearing the second bit keeps rounding from raising it.
	return a.AndNot(a.Right(1)).unary("VCVTDQ2PS").Right(23).Minus(f.Number(126)).Max(f.Number(0))
}

// The rest needs AVX-512.

// leadingZeros counts the clear bits above the highest set bit.
func (a Value) leadingZeros() Value { return a.unary("VPLZCNTD") }

// RotateRight rotates each lane's bits by n, which may be negative.
func (a Value) RotateRight(n int) Value { return a.byCount("VPRORD", n&31) }

// RotateLanes moves lane i to lane i+n, modulo 16.
func (a Value) RotateLanes(n int) Value {
	if n == 0 {
		return a
	}
	return a.file.intern(expression{op: "VALIGND", immediate: fmt.Sprint("$", -n&15), sources: [2]Value{a, a}})
}

// Reversed returns each lane's bits in the opposite order.
func (a Value) Reversed() Value {
	f := a.file
	identity := f.byteTable(func(i int) int { return 1 << (i % 8) })
	inBytes := f.intern(expression{op: "VGF2P8AFFINEQB", immediate: "$0", sources: [2]Value{identity, a}})
	return inBytes.apply("VPSHUFB", f.byteTable(func(i int) int { return i ^ 3 }))
}

// Fold combines term(0) to term(n-1) with an operation such as [Value.Plus].
func Fold(n int, combine func(a, b Value) Value, term func(i int) Value) Value {
	result := term(0)
	for i := 1; i < n; i++ {
		result = combine(result, term(i))
	}
	return result
}
