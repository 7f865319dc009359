package main

func maxHeight(b *boards) vec       { return b.fold(b.maxOp(), b.zero, everyColumn, column.height) }
func aggregateHeight(b *boards) vec { return b.aggregate }

// The steps from -3 to 3 each have a bit in a set of steps.
func stepBit(d int) int { return 1 << (d + maxStep) >> (maxStep - 3) & 0x7f }

// measureSteps fills in each column's step, and shares the set of those that occur.
func (b *boards) measureSteps() {
	b.shared = b.union(everyStep, func(c column) vec {
		step := b.tableIndex(b.rise(c))
		b.move(step, c.step())
		return b.ofDifference(step, stepBit)
	})
}

func bumpiness(b *boards) vec {
	return b.sum(everyStep, func(c column) vec { return b.abs(b.rise(c)) })
}

func diversity(b *boards) vec { return b.count(b.and(b.shared, b.number(stepBit(3)-stepBit(-2)))) }
