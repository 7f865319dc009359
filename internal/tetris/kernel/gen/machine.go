package main

// A vec is a vector: a *register or an address.
type vec = any

// An op combines two vectors lane by lane.
type op int

const (
	opAnd op = iota
	opOr
	opXor
	opAndNot
	opPlus
	opMinus
	opTimes
	opMax
	opMin
	opMinUnsigned
)

// A machine writes the instructions of one kind of CPU. All the rest of the
// generator, and so every feature, is the same for all.
type machine interface {
	scalars
	vectors
	counts
	sums
}

type scalars interface {
	// enter and leave begin and end a function.
	enter()
	leave()
	// word loads a number of 4 or 8 bytes from an address or an argument.
	word(from any, bytes int) *register
	addressOf(address) *register
	advance(r *register, by int)
	// advanceTimes adds a multiple of another register.
	advanceTimes(r, by *register, times int)

	jump(label)
	// countDown takes 1 from a register, and jumps unless that leaves 0.
	countDown(*register, label)
	jumpIfBelow(a, b *register, to label)
	// jumpIfClear jumps if the 8 bytes at an address have none of a run of up to 24 bits.
	jumpIfClear(at address, bits uint64, to label)
	// jumpIfNone jumps if every lane is 0.
	jumpIfNone(vec, label)
}

type vectors interface {
	move(from, to vec)
	// set makes a register a ∘ b.
	set(o op, a, b, to vec)
	// up moves the cells of a column up by n rows. The floor is the high bit, so it
	// divides a number, and twice moves cells down a row.
	up(a vec, n int) vec
	abs(vec) vec
	// shuffle looks each byte, from 0 to 15, up in a table.
	shuffle(table, index vec) vec
	// broadcast fills every lane with the low part of a number in memory.
	broadcast(address) vec

	// These need 32-bit lanes.

	// whereEqual returns v in the lanes where a and b are equal, and 0 elsewhere.
	whereEqual(a, b, v vec) vec
	// across combines all lanes, and puts the result in each.
	across(op, vec) vec
	// storeLane writes the first lane to an address or an argument.
	storeLane(v vec, to any)
}

type counts interface {
	// prepareCounts loads the registers that counting needs.
	prepareCounts()
	// partCount returns counts of cells that can be added up, for every column
	// and a wall, before finishCount.
	partCount(cells vec) vec
	finishCount(parts vec) vec
	// heightFrom and over are Height and Over of bitboard.Column, and bases returns its Base.
	heightFrom(cells, negated vec) vec
	over(cells vec) vec
	bases() func(cells vec) vec
}

// Sums are 32 bits wide, so 16-bit lanes have two vectors of them, in an order of the machine's own.
type sums interface {
	// weigh adds a value times one of Frame.Weights.
	weigh(sums []vec, value vec, weight address)
	// markFatal sets the sums to the lowest number in the lanes where fatal is all ones.
	markFatal(sums []vec, fatal vec)
	// inLaneOrder returns one vector's worth of the sums of 16-bit lanes.
	inLaneOrder(sums []vec, half int) vec
}
