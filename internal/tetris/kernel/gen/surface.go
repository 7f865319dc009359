package main

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

func abs(n int) int { return max(n, -n) }

// rise is a column's height less the height of the column to its left.
func (b *boards) rise(c column) value { return c.height().Minus(c.left().height()) }

func bumpiness(b *boards) value {
	return b.sum(everyStep, func(c column) value { return b.rise(c).Abs() })
}

func peaks(b *boards) value {
	return b.sum(everyColumn, func(c column) value {
		neighbour := c.left().height().Max(c.right().height())
		return neighbour.Max(c.height()).Minus(neighbour).OneIfAny()
	})
}

// findSteps and findOpenWells give each column a difference in height, for
// the features of their stage to look up.

func (b *boards) findSteps() {
	b.first().difference().Set(b.Number(2*farStep + 1).InRegister())
	b.setDifferences(everyStep, b.rise)
}

func (b *boards) findOpenWells() {
	b.setDifferences(everyColumn, func(c column) value {
		return c.left().height().Min(c.right().height()).Minus(c.height())
	})
}

// farStep is where a table stops: greater differences count as farStep.
const farStep = 7

func (b *boards) setDifferences(r reach, d func(column) value) {
	held := func(n int) value { return b.Number(n).InRegister() }
	least, middle, most := held(1), held(farStep+1), held(2*farStep+1)
	b.each(r, func(c column) { c.difference().Set(d(c).Plus(middle).Max(least).Min(most)) })
}

// table returns a function that gives f of a column's difference.
func (b *boards) table(f func(d int) int) func(column) value {
	table := b.lookupTable(func(index int) int { return f(index - farStep - 1) }).InRegister()
	return func(c column) value { return c.difference().Lookup(table) }
}

func sumOf(r reach, f func(d int) int) func(*boards) value {
	return func(b *boards) value { return b.sum(r, b.table(f)) }
}

var (
	levelSteps = sumOf(everyStep, func(d int) int { return oneIf(d == 0) })
	unitSteps  = sumOf(everyStep, func(d int) int { return oneIf(abs(d) == 1) })
	cliffs     = sumOf(everyStep, func(d int) int { return max(0, abs(d)-3) })
	notches    = sumOf(everyColumn, func(d int) int { return oneIf(d == 1) })
	deepWells  = sumOf(everyColumn, func(d int) int { return oneIf(d >= 3) })
	openShafts = sumOf(everyColumn, func(d int) int { return max(0, d) * (d + 1) / 2 })
)

func diversity(b *boards) value {
	return b.union(everyStep, b.table(func(d int) int { return oneIf(abs(d) <= 2) << ((d + 2) & 7) })).Count()
}

// szWith returns the feature that counts how many of S and Z have more than some places.
func szWith(places int) func(*boards) value {
	// S counts in the low nibble, and Z in the next.
	when := func(s, z int) func(int) int { return func(d int) int { return oneIf(d == s) | oneIf(d == z)<<4 } }
	return func(b *boards) value {
		upright, flatFirst, flatSecond := b.table(when(-1, 1)), b.table(when(0, -1)), b.table(when(1, 0))
		spots := b.sum(everyStep, func(c column) value {
			return upright(c).Plus(flatFirst(c.left()).And(flatSecond(c)))
		})
		enough := func(count value) value { return count.Lookup(b.Table(func(n int) int { return oneIf(n > places) })) }
		return enough(spots.And(b.Number(15))).Plus(enough(spots.ShiftRight(4)))
	}
}
