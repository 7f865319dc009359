package assess

import (
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/bitboard"
)

// A gauge sorts boards into levels of danger. Any gauge gives the right answer in
// the end; one that foretells losses well gives it sooner.
type gauge struct {
	width, height, levels int
}

func newGauge(size tetris.Size) gauge { return gauge{size.Width, size.Height, 4*size.Height + 1} }

// level is 0 for an empty board and rises by 2 with each tidy row. The weights
// come from a log-linear fit of how often copies of a board were lost.
func (g gauge) level(board *tetris.Board) int {
	columns := (*bitboard.Board)(board).Walled()
	var heights, transitions int
	var holeRows bitboard.Column
	left := columns[0]
	for _, column := range columns[1:] {
		heights += column.Height()
		transitions += (left ^ column).Count()
		holeRows |= column.Holes()
		left = column
	}
	// The right wall was counted as a column, and an empty row has two transitions.
	heights, transitions = heights-g.height, transitions-2*g.height
	danger := 2*heights + 3*transitions + 4*holeRows.Count()
	return min(int(uint32(danger)/uint32(g.width)), g.levels-1)
}
