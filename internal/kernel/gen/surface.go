package main

func maxHeight(b *boards) vec       { return b.count(b.solid(b.union(everyColumn, column.cells))) }
func aggregateHeight(b *boards) vec { return b.sum(everyColumn, column.height) }

func (b *boards) rise(c column) vec { return b.minus(c.height(), c.left().height()) }

func bumpiness(b *boards) vec {
	return b.sum(everyStep, func(c column) vec { return b.abs(b.rise(c)) })
}

func diversity(b *boards) vec {
	return b.count(b.union(everyStep, func(c column) vec {
		return b.ofDifference(c.step(), func(d int) int { return 1 << (d + 7) >> 5 & 0b11111 })
	}))
}
