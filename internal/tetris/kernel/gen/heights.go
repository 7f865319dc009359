package main

func maxHeight(b *boards) value       { return b.fold(value.Max, b.Number(0), everyColumn, column.height) }
func minHeight(b *boards) value       { return b.lowest(everyColumn, column.height) }
func aggregateHeight(b *boards) value { return b.aggregate() }

func (b *boards) lowest(r reach, term func(column) value) value {
	return b.fold(value.Min, b.Number(wallHeight), r, term)
}

func (b *boards) higherOfTwo(c column) value { return c.left().height().Max(c.height()) }

func pairFloor(b *boards) value { return b.lowest(everyStep, b.higherOfTwo) }

func tripleFloor(b *boards) value {
	return b.lowest(everyTwoSteps, func(c column) value { return b.higherOfTwo(c.left()).Max(c.height()) })
}

func intrusion(rows int) func(*boards) value {
	return func(b *boards) value {
		line := b.boardHeight().Minus(b.Number(rows))
		return b.sum(everyColumn, func(c column) value {
			reach := line.Max(c.height()).Minus(line)
			return reach.Times(reach)
		})
	}
}
