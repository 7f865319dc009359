package main

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

func abs(n int) int { return max(n, -n) }

// rise is a column's height less the height of the column to its left.
func (b *boards) rise(c column) vec { return b.minus(c.height(), c.left().height()) }

func bumpiness(b *boards) vec {
	return b.sum(everyStep, func(c column) vec { return b.abs(b.rise(c)) })
}

func peaks(b *boards) vec {
	return b.sum(everyColumn, func(c column) vec {
		neighbour := b.max(c.left().height(), c.right().height())
		return b.oneIfAny(b.minus(b.max(neighbour, c.height()), neighbour))
	})
}

// findSteps and findOpenWells give each column a difference in height, for
// the features of their stage to look up.

func (b *boards) findSteps() {
	b.move(b.copy(b.number(2*farStep+1)), b.first().difference())
	b.setDifferences(everyStep, b.rise)
}

func (b *boards) findOpenWells() {
	b.setDifferences(everyColumn, func(c column) vec {
		return b.minus(b.min(c.left().height(), c.right().height()), c.height())
	})
}

// farStep is where a table stops: greater differences count as farStep.
const farStep = 7

func (b *boards) setDifferences(r reach, d func(column) vec) {
	least, middle, most := b.copy(b.number(1)), b.copy(b.number(farStep+1)), b.copy(b.number(2*farStep+1))
	b.each(r, func(c column) { b.move(b.min(b.max(b.plus(d(c), middle), least), most), c.difference()) })
}

// table returns a function that gives f of a column's difference.
func (b *boards) table(f func(d int) int) func(column) vec {
	table := b.copy(b.lookupTable(func(index int) int { return f(index - farStep - 1) }))
	return func(c column) vec { return b.shuffle(table, c.difference()) }
}

func sumOf(r reach, f func(d int) int) func(*boards) vec {
	return func(b *boards) vec { return b.sum(r, b.table(f)) }
}

var (
	levelSteps = sumOf(everyStep, func(d int) int { return oneIf(d == 0) })
	unitSteps  = sumOf(everyStep, func(d int) int { return oneIf(abs(d) == 1) })
	cliffs     = sumOf(everyStep, func(d int) int { return max(0, abs(d)-3) })
	notches    = sumOf(everyColumn, func(d int) int { return oneIf(d == 1) })
	deepWells  = sumOf(everyColumn, func(d int) int { return oneIf(d >= 3) })
	openShafts = sumOf(everyColumn, func(d int) int { return max(0, d) * (d + 1) / 2 })
)

func diversity(b *boards) vec {
	return b.count(b.union(everyStep, b.table(func(d int) int { return oneIf(abs(d) <= 2) << ((d + 2) & 7) })))
}

// szWith returns the feature that counts how many of S and Z have more than some places.
func szWith(places int) func(*boards) vec {
	// S counts in the low nibble, and Z in the next.
	when := func(s, z int) func(int) int { return func(d int) int { return oneIf(d == s) | oneIf(d == z)<<4 } }
	return func(b *boards) vec {
		upright, flatFirst, flatSecond := b.table(when(-1, 1)), b.table(when(0, -1)), b.table(when(1, 0))
		spots := b.sum(everyStep, func(c column) vec {
			return b.plus(upright(c), b.and(flatFirst(c.left()), flatSecond(c)))
		})
		enough := func(count vec) vec { return b.lookup(count, func(n int) int { return oneIf(n > places) }) }
		return b.plus(enough(b.and(spots, b.number(15))), enough(b.up(spots, 4)))
	}
}
