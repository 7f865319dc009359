package main

import "encoding/binary"

func (g *gen) bits() int  { return 8 * g.lane }
func (g *gen) fresh() vec { return g.vectorBank.fresh() }

// copy returns a register of its own that holds v.
func (g *gen) copy(v vec) vec {
	r := g.fresh()
	g.move(v, r)
	return r
}

func inMemory(v vec) bool {
	_, is := v.(address)
	return is
}

func (g *gen) inRegister(v vec) vec {
	if inMemory(v) {
		return g.copy(v)
	}
	return v
}

// keep moves v to a place, and returns a register that holds it.
func (g *gen) keep(v, place vec) vec {
	g.move(v, place)
	if inMemory(place) {
		return v
	}
	return place
}

func (g *gen) apply(o op, a, b vec) vec {
	to := g.fresh()
	g.set(o, a, b, to)
	return to
}

// applyAt is apply followed by keep.
func (g *gen) applyAt(o op, a, b, place vec) vec {
	if inMemory(place) {
		return g.keep(g.apply(o, a, b), place)
	}
	g.set(o, a, b, place)
	return place
}

func (g *gen) and(a, b vec) vec    { return g.apply(opAnd, a, b) }
func (g *gen) or(a, b vec) vec     { return g.apply(opOr, a, b) }
func (g *gen) xor(a, b vec) vec    { return g.apply(opXor, a, b) }
func (g *gen) andNot(a, b vec) vec { return g.apply(opAndNot, a, b) }
func (g *gen) plus(a, b vec) vec   { return g.apply(opPlus, a, b) }
func (g *gen) minus(a, b vec) vec  { return g.apply(opMinus, a, b) }
func (g *gen) times(a, b vec) vec  { return g.apply(opTimes, a, b) }
func (g *gen) max(a, b vec) vec    { return g.apply(opMax, a, b) }
func (g *gen) min(a, b vec) vec    { return g.apply(opMin, a, b) }

func (g *gen) negate(a vec) vec { return g.minus(g.zero, a) }
func (g *gen) not(a vec) vec    { return g.xor(a, g.number(-1)) }
func (g *gen) twice(a vec) vec  { a = g.inRegister(a); return g.plus(a, a) }

// oneIfAny is 1 in the lanes that are not 0.
func (g *gen) oneIfAny(a vec) vec { return g.apply(opMinUnsigned, a, g.number(1)) }

// excess returns a - b, or 0 if b is greater.
func (g *gen) excess(a, b vec) vec { return g.max(g.minus(a, b), g.zero) }

// count, height, top, solid and runsFrom mirror the methods of bitboard.Column.
func (g *gen) count(c vec) vec  { return g.finishCount(g.partCount(c)) }
func (g *gen) height(c vec) vec { c = g.inRegister(c); return g.heightFrom(c, g.negate(c)) }
func (g *gen) top(c vec) vec    { c = g.inRegister(c); return g.and(g.negate(c), c) }
func (g *gen) solid(c vec) vec  { return g.or(g.negate(c), c) }

func (g *gen) runsFrom(c, starts vec) vec { return g.or(g.andNot(c, g.plus(c, starts)), starts) }

// lookup returns f(index) for indexes from 1 to 15, where f gives a byte.
// Index 0 gives 0, as a lane's other bytes are looked up too.
func (g *gen) lookup(index vec, f func(int) int) vec { return g.shuffle(g.lookupTable(f), index) }

func (g *gen) lookupTable(f func(int) int) vec {
	var table [16]byte
	for i := 1; i < len(table); i++ {
		table[i] = byte(f(i))
	}
	return g.repeat(table[:]...)
}

// number returns a vector with n in every lane.
func (g *gen) number(n int) vec {
	return g.repeat(binary.LittleEndian.AppendUint32(nil, uint32(n))[:g.lane]...)
}

// broadcastColumn fills every lane with as many of a column's low rows as fit.
func (g *gen) broadcastColumn(from address) vec { return g.broadcast(from.plus(4 - g.lane)) }
