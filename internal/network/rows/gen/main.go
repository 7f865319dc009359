// Command gen writes the amd64 code of package rows. Each function has a twin in
// plain Go there, and rounds as the twin does: no multiplication is fused with an addition.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/flipstack/flipstack/internal/network/rows"
)

const (
	vectors  = rows.Width / 8
	rowBytes = 4 * rows.Width
)

func main() {
	for _, set := range []instructionSet{{"AVX2", 32, build.YMM}, {"AVX512", 64, build.ZMM}} {
		set.sum()
		set.mix()
	}
	gate()
	dot()
	adam()
	build.Generate()
}

// An instructionSet is a kind of vector code, with the size of its vectors.
type instructionSet struct {
	name     string
	bytes    int
	register func() reg.VecVirtual
}

func (s instructionSet) vector(row reg.Register, i int) operand.Mem {
	return operand.Mem{Base: row, Disp: s.bytes * i}
}

func param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func vector(row reg.Register, i int) operand.Mem { return operand.Mem{Base: row, Disp: 32 * i} }

func end() {
	build.VZEROUPPER()
	build.RET()
}

// accumulate runs add "count" times, and stores the sums at "to".
func (s instructionSet) accumulate(add func(sums []reg.VecVirtual)) {
	to, count := param("to"), param("count")
	sums := make([]reg.VecVirtual, rowBytes/s.bytes)
	for i := range sums {
		sums[i] = s.register()
		build.VXORPS(sums[i].AsX(), sums[i].AsX(), sums[i].AsX())
	}
	build.Label("row")
	add(sums)
	build.DECQ(count)
	build.JNZ(operand.LabelRef("row"))
	for i, sum := range sums {
		build.VMOVUPS(sum, s.vector(to, i))
	}
	end()
}

func (s instructionSet) sum() {
	build.TEXT("sum"+s.name, build.NOSPLIT, "func(to, rows *float32, indexes *uint16, count int)")
	rows, indexes, offset := param("rows"), param("indexes"), build.GP64()
	s.accumulate(func(sums []reg.VecVirtual) {
		build.MOVWQZX(operand.Mem{Base: indexes}, offset)
		build.IMUL3Q(operand.U32(rowBytes), offset, offset)
		for i, sum := range sums {
			build.VADDPS(s.vector(rows, i).Idx(offset, 1), sum, sum)
		}
		build.ADDQ(operand.U8(2), indexes)
	})
}

func (s instructionSet) mix() {
	build.TEXT("mix"+s.name, build.NOSPLIT, "func(to, rows, factors *float32, stride, count int)")
	rows, factors, stride := param("rows"), param("factors"), param("stride")
	s.accumulate(func(sums []reg.VecVirtual) {
		factor, product := s.register(), s.register()
		build.VBROADCASTSS(operand.Mem{Base: factors}, factor)
		for i, sum := range sums {
			build.VMULPS(s.vector(rows, i), factor, product)
			build.VADDPS(product, sum, sum)
		}
		build.ADDQ(operand.U32(rowBytes), rows)
		build.LEAQ(operand.Mem{Base: factors, Index: stride, Scale: 4}, factors)
	})
}

func gate() {
	build.TEXT("gateAVX2", build.NOSPLIT, "func(row, gates *float32)")
	row, gates, zero, open := param("row"), param("gates"), build.YMM(), build.YMM()
	build.VXORPS(zero, zero, zero)
	for i := range vectors {
		const lessThan = 1
		build.VCMPPS(operand.U8(lessThan), vector(gates, i), zero, open)
		build.VANDPS(vector(row, i), open, open)
		build.VMOVUPS(open, vector(row, i))
	}
	end()
}

func dot() {
	build.TEXT("dotAVX2", build.NOSPLIT, "func(a, b *float32) float32")
	a, b, sums, product := param("a"), param("b"), build.YMM(), build.YMM()
	build.VXORPS(sums, sums, sums)
	for i := range vectors {
		build.VMOVUPS(vector(a, i), product)
		build.VMULPS(vector(b, i), product, product)
		build.VADDPS(product, sums, sums)
	}
	total := build.XMM()
	build.VEXTRACTF128(operand.U8(1), sums, total)
	build.VADDPS(sums.AsX(), total, total)
	build.VHADDPS(total, total, total)
	build.VHADDPS(total, total, total)
	build.VZEROUPPER()
	build.Store(total, build.ReturnIndex(0))
	build.RET()
}

func adam() {
	build.TEXT("adamAVX2", build.NOSPLIT, "func(weights, mean, square, gradient, rates *float32)")
	weights, mean, square := param("weights"), param("mean"), param("square")
	gradient, rates := param("gradient"), param("rates")
	rate := func(field int) reg.VecVirtual {
		v := build.YMM()
		build.VBROADCASTSS(operand.Mem{Base: rates, Disp: 4 * field}, v)
		return v
	}
	step, meanRate, squareRate, floor, tiny := rate(0), rate(1), rate(2), rate(3), rate(4)
	// follow moves a stored average towards a value, and leaves the new average in the value's register.
	follow := func(average operand.Mem, value, rate reg.VecVirtual) {
		build.VSUBPS(average, value, value)
		build.VMULPS(rate, value, value)
		build.VADDPS(average, value, value)
		build.VMOVUPS(value, average)
	}
	for i := range vectors {
		m, s, w := build.YMM(), build.YMM(), build.YMM()
		build.VADDPS(vector(gradient, i), tiny, m)
		build.VMULPS(m, m, s)
		follow(vector(mean, i), m, meanRate)
		follow(vector(square, i), s, squareRate)
		build.VSQRTPS(s, s)
		build.VADDPS(floor, s, s)
		build.VMULPS(step, m, m)
		build.VDIVPS(s, m, m)
		build.VMOVUPS(vector(weights, i), w)
		build.VSUBPS(m, w, w)
		build.VMOVUPS(w, vector(weights, i))
	}
	end()
}
