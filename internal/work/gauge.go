package work

import (
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/bitboard"
)

// dangerPerLevel makes a loss about twice as likely from each level as from the one below.
const dangerPerLevel = 10

// A gauge sorts boards into levels of danger. Any gauge gives the right answer in
// the end; one that foretells losses well gives it sooner.
type gauge struct {
	height, levels int
}

func newGauge(size tetris.Size) gauge {
	// The top level is that of a full stack of ragged rows.
	raggedRow := 2*size.Width + 30
	return gauge{size.Height, size.Height*raggedRow/dangerPerLevel + 1}
}

// Levels is how many levels of danger a board of this size has.
func Levels(size tetris.Size) int { return newGauge(size).levels }

// level is 0 for an empty board. The weights are rounded from log-linear fits of
// how often the copies of a board were lost, with and without a preview.
func (g gauge) level(board *tetris.Board) int {
	columns := (*bitboard.Board)(board).Walled()
	left, column := columns[0], columns[1]
	// The two transitions that every row has don't count.
	transitions := (left ^ column).Count() - 2*g.height
	var heights, openWellCells int
	var holeRows bitboard.Column
	for _, right := range columns[2:] {
		heights += column.Height()
		transitions += (column ^ right).Count()
		openWellCells += (left & right &^ column.Solid()).Count()
		holeRows |= column.Holes()
		left, column = column, right
	}
	danger := 2*heights + 3*transitions + 6*openWellCells + 2*holeRows.Count() + 3*holeRows.Height()
	return min(danger/dangerPerLevel, g.levels-1)
}
