package lanes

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
	opShortTimes
	opMax
	opMin
	opMinUnsigned
)

// A shift moves each lane's bits by a constant.
type shift int

const (
	shiftLeft shift = iota
	shiftRight
	shiftSigned
)

// A machine writes the instructions of one kind of CPU. All the rest of the
// compiler, and so every feature, is the same for all.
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
	// Word loads a number of 4 or 8 bytes from an address or an argument.
	Word(from any, bytes int) *Register
	AddressOf(Address) *Register
	Advance(r *Register, by int)
	// AdvanceTimes adds a multiple of another register.
	AdvanceTimes(r, by *Register, times int)

	Jump(Label)
	// countDown takes 1 from a register, and jumps unless that leaves 0.
	countDown(*Register, Label)
	JumpIfBelow(a, b *Register, to Label)
	// jumpIfClear jumps if the 8 bytes at an address have none of a run of up to 24 bits.
	jumpIfClear(at Address, bits uint64, to Label)
	// JumpIfNone jumps if every lane is 0.
	JumpIfNone(Value, Label)
}

type vectors interface {
	// moveText is the text of a move between two registers, or a register and memory.
	moveText(operands []any) string
	apply(o op, a, b Value) Value
	shift(s shift, a Value, n int) Value
	shiftLeftBy(a, n Value) Value
	abs(Value) Value
	shuffle(table, index Value) Value
	whereEqual(v, a, b Value) Value
	// Broadcast fills every lane with the low part of a number in memory.
	Broadcast(Address) Value
	// narrow packs the low halves of two vectors of 32-bit lanes into 16-bit lanes.
	narrow(first, second Value) Value

	// These need 32-bit lanes.

	rotateLanes(v Value, n int) Value
	// Across combines all lanes, and puts the result in each.
	Across(combine func(a, b Value) Value, v Value) Value
	// StoreLane writes the first lane to an address or an argument.
	StoreLane(v Value, to any)
	// Append stores the lanes of v in which chosen is not 0, and moves the pointer past them. It writes a whole vector.
	Append(pointer *Register, v, chosen Value)
}

type counts interface {
	partCount(cells Value) Value
	finishCount(parts Value) Value
	height(cells Value) Value
	over(cells Value) Value
	// Bases returns a function that counts the cells that stand on a column's floor. A loop can share its tables.
	Bases() func(cells Value) Value
}

type sums interface {
	// Weigh adds the low 16 bits of a value times a [simd.Weight].
	Weigh(sums Sums, value Value, weight Address)
	// MarkFatal sets the sums to the lowest number in the lanes where fatal is all ones.
	MarkFatal(sums Sums, fatal Value)
	// inLaneOrder returns one vector's worth of the sums of 16-bit lanes.
	inLaneOrder(sums Sums, half int) Value
}
