package main

import (
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

// emitSurvey writes the function that sums one board up. Its lanes are the board's columns.
func (g *gen) emitSurvey() string {
	parameters, results := []string{"wall *uint32", "width int"}, []string{"sums uint32", "holeRows uint32"}
	return g.function("survey", parameters, results, func(arguments []*register) []value {
		// Read from the right place, this is all ones up to the board's last column.
		const half = bitboard.MaxWidth
		onBoard := g.AddressOf(g.Words(2*half, func(i int) int { return i/half - 1 }).Plus(4 * half))
		g.AdvanceTimes(onBoard, arguments[1], -4)
		heights, falls := g.total(value.Plus, g.Number(0)), g.total(value.Plus, g.Number(0))
		wells, holes := g.total(value.Plus, g.Number(0)), g.total(value.Or, g.Number(0))
		cursors := []cursor{arguments[0].At(0).By(g.Size), onBoard.At(0).By(g.Size)}
		g.Loop(repeats{Constant: 4 * bitboard.MaxWidth / g.Size}, cursors, func(_ int, places []address) {
			mask := g.At(places[1]).InRegister()
			left, cells, right := mask.And(g.At(places[0])), mask.And(g.At(places[0].Plus(4))), g.At(places[0].Plus(8))
			solid := cells.Solid()
			heights.take(solid.PartCount())
			falls.take(left.AndNot(cells).PartCount())
			wells.take(left.And(right).AndNot(solid).PartCount())
			holes.take(solid.Xor(cells))
		})
		sums := heights.result().FinishCount()
		for i, t := range []*total{falls, wells} {
			sums = sums.Plus(t.result().FinishCount().Times(g.Number(1 << ((i + 1) * abi.SurveyBits))))
		}
		return []value{g.Across(value.Plus, sums), g.Across(value.Or, holes.result())}
	})
}
