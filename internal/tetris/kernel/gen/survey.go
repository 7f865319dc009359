package main

import (
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

// emitSurvey writes the function that sums one board up. Its lanes are the board's columns.
func (g *gen) emitSurvey() string {
	parameters, results := []string{"wall *uint32", "width int"}, []string{"sums uint32", "holeRows uint32"}
	return g.function("survey", parameters, results, func(arguments []*register) []vec {
		// Read from the right place, this is all ones up to the board's last column.
		const half = bitboard.MaxWidth
		onBoard := g.addressOf(g.words(2*half, func(i int) int { return i/half - 1 }).plus(4 * half))
		g.advanceTimes(onBoard, arguments[1], -4)
		g.prepareCounts()
		heights, falls := g.total(opPlus, g.zero), g.total(opPlus, g.zero)
		wells, holes := g.total(opPlus, g.zero), g.total(opOr, g.zero)
		cursors := []cursor{{at(arguments[0], 0), g.size}, {at(onBoard, 0), g.size}}
		g.loop(repeats{constant: 4 * bitboard.MaxWidth / g.size}, cursors, func(_ int, places []address) {
			mask := g.copy(places[1])
			left, cells, right := g.and(mask, places[0]), g.and(mask, places[0].plus(4)), places[0].plus(8)
			solid := g.solid(cells)
			heights.take(g.partCount(solid))
			falls.take(g.partCount(g.andNot(left, cells)))
			wells.take(g.partCount(g.andNot(g.and(left, right), solid)))
			holes.take(g.xor(solid, cells))
		})
		sums := g.finishCount(heights.result())
		for i, t := range []*total{falls, wells} {
			sums = g.plus(sums, g.times(g.finishCount(t.result()), g.number(1<<((i+1)*abi.SurveyBits))))
		}
		return []vec{g.across(opPlus, sums), g.across(opOr, holes.result())}
	})
}
