package main

func maxHeight(b *boards) vec       { return b.fold(opMax, b.zero, everyColumn, column.height) }
func minHeight(b *boards) vec       { return b.lowest(everyColumn, column.height) }
func aggregateHeight(b *boards) vec { return b.aggregate() }

func (b *boards) lowest(r reach, term func(column) vec) vec {
	return b.fold(opMin, b.number(wallHeight), r, term)
}

func (b *boards) higherOfTwo(c column) vec { return b.max(c.left().height(), c.height()) }

func pairFloor(b *boards) vec { return b.lowest(everyStep, b.higherOfTwo) }

func tripleFloor(b *boards) vec {
	return b.lowest(everyTwoSteps, func(c column) vec { return b.max(b.higherOfTwo(c.left()), c.height()) })
}

func intrusion(rows int) func(*boards) vec {
	return func(b *boards) vec {
		line := b.minus(b.boardHeight(), b.number(rows))
		return b.sum(everyColumn, func(c column) vec {
			reach := b.minus(b.max(line, c.height()), line)
			return b.times(reach, reach)
		})
	}
}
