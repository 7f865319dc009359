package lanes

import "encoding/binary"

// A Value is a vector in a register or in memory. Its methods work lane by lane.
// Memory and variables are read when they are used, not when they are named.
type Value struct {
	g *Gen
	// place is a *Register or an Address.
	place any
}

// Bits returns the size of a lane in bits.
func (g *Gen) Bits() int { return 8 * g.Lane }

// Lanes returns the number of lanes in a vector.
func (g *Gen) Lanes() int { return g.Size / g.Lane }

// Registers returns the number of vector registers.
func (g *Gen) Registers() int { return len(g.vectorBank.names) }

// At returns the vector at an address.
func (g *Gen) At(a Address) Value { return Value{g, a} }

// LowHalves returns lanes that start with the low 16 bits of successive 32-bit words.
func (g *Gen) LowHalves(a Address) Value {
	if g.Lane == 4 {
		return g.At(a)
	}
	return g.narrow(g.At(a), g.At(a.Plus(g.Size)))
}

// Number returns a vector with n in every lane.
func (g *Gen) Number(n int) Value {
	if n == 0 {
		return g.zero
	}
	return g.repeat(binary.LittleEndian.AppendUint32(nil, uint32(n))[:g.Lane]...)
}

// Table returns entry(0) to entry(15) as bytes, for [Value.Lookup].
func (g *Gen) Table(entry func(i int) int) Value {
	var table [16]byte
	for i := range table {
		table[i] = byte(entry(i))
	}
	return g.repeat(table[:]...)
}

// Variable returns a register that can be set.
func (g *Gen) Variable() Value { return Value{g, &Register{bank: g.vectorBank, variable: true}} }

// Copy returns a variable that starts as a.
func (a Value) Copy() Value { return a.g.Variable().Set(a) }

// Set writes b to a variable or to memory, and returns a register that holds b.
func (a Value) Set(b Value) Value {
	if a.inMemory() {
		b = b.InRegister()
		a.g.add(a.g.move(), b, a)
		return b
	}
	if !a.place.(*Register).variable {
		panic("only memory and variables can be set")
	}
	a.g.add(a.g.move(), b, a)
	return a
}

func (a Value) inMemory() bool { return isAddress(a.place) }

// InRegister loads a, if it is in memory. That takes a constant out of a loop, or keeps what will be overwritten.
func (a Value) InRegister() Value {
	if a.inMemory() {
		return a.g.compute("load", a.g.move(), a)
	}
	return a
}

func (a Value) And(b Value) Value    { return a.g.apply(opAnd, a, b) }
func (a Value) Or(b Value) Value     { return a.g.apply(opOr, a, b) }
func (a Value) Xor(b Value) Value    { return a.g.apply(opXor, a, b) }
func (a Value) AndNot(b Value) Value { return a.g.apply(opAndNot, a, b) }
func (a Value) Not() Value           { return a.Xor(a.g.Number(-1)) }
func (a Value) Plus(b Value) Value   { return a.g.apply(opPlus, a, b) }
func (a Value) Minus(b Value) Value  { return a.g.apply(opMinus, a, b) }
func (a Value) Times(b Value) Value  { return a.g.apply(opTimes, a, b) }
func (a Value) Max(b Value) Value    { return a.g.apply(opMax, a, b) }
func (a Value) Min(b Value) Value    { return a.g.apply(opMin, a, b) }
func (a Value) Abs() Value           { return a.g.abs(a) }
func (a Value) Negated() Value       { return a.g.zero.Minus(a) }
func (a Value) Twice() Value         { return a.InRegister().Plus(a.InRegister()) }

// ShortTimes is a faster Times for factors and a product that fit in 16 bits.
func (a Value) ShortTimes(b Value) Value { return a.g.apply(opShortTimes, a, b) }

func (a Value) ShiftLeft(n int) Value  { return a.Down(n) }
func (a Value) ShiftRight(n int) Value { return a.Up(n) }

// ShiftLeftBy needs counts that are less than a lane's bits.
func (a Value) ShiftLeftBy(n Value) Value { return a.g.shiftLeftBy(a, n) }

// OneIfAny is 1 in the lanes that are not 0.
func (a Value) OneIfAny() Value { return a.g.apply(opMinUnsigned, a, a.g.Number(1)) }

// Excess returns a - b, or 0 if b is greater.
func (a Value) Excess(b Value) Value { return a.Minus(b).Max(a.g.zero) }

// Below is all ones where a < b, and else 0. The difference must not overflow.
func (a Value) Below(b Value) Value { return a.g.shift(shiftSigned, a.Minus(b), a.g.Bits()-1) }

// WhereEqual returns a in the lanes where b and c are equal, and 0 elsewhere.
func (a Value) WhereEqual(b, c Value) Value { return a.g.whereEqual(a, b, c) }

// Pick takes each bit from ifSet where a has it, and from ifClear elsewhere.
func (a Value) Pick(ifSet, ifClear Value) Value { return ifSet.Xor(ifClear).And(a).Xor(ifClear) }

// Lookup replaces every byte, from 0 to 15, by its entry in a table. A byte from 128 up gives 0.
func (a Value) Lookup(table Value) Value { return a.g.shuffle(table, a) }

// RotateLanes moves each 32-bit lane n lanes on, and the last lanes to the front.
func (a Value) RotateLanes(n int) Value {
	if n &= a.g.Lanes() - 1; n == 0 {
		return a
	}
	return a.g.rotateLanes(a, n)
}

// Sums are variables of 32 bits for each lane. So 16-bit lanes have two vectors, in an order of the machine's own.
type Sums []Value

// NewSums returns sums that are 0.
func (g *Gen) NewSums() Sums {
	sums := make(Sums, 4/g.Lane)
	for i := range sums {
		sums[i] = g.zero.Copy()
	}
	return sums
}

// StoreSums writes the sums in the order of their lanes.
func (g *Gen) StoreSums(sums Sums, to Address) {
	for half, sum := range sums {
		if len(sums) > 1 {
			sum = g.inLaneOrder(sums, half)
		}
		g.At(to.Plus(half * g.Size)).Set(sum)
	}
}
