package kernel

import (
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

// surveyor is chosen once, since a survey takes less time than choosing.
var surveyor = chosenSet()

// Survey sums a board up: its columns' heights, its row transitions beyond the two
// that every row has, its well cells that are open to the sky, and its rows with a hole.
func Survey(board *tetris.Board) (heights, transitions, openWellCells int, holeRows bitboard.Column) {
	b := (*bitboard.Board)(board)
	columns, falls := b.Walled(), 0
	if surveyor != nil {
		const mask = 1<<abi.SurveyBits - 1
		sums, rows := surveyor.survey((*uint32)(&columns[0]), b.Width())
		heights = int(sums & mask)
		falls = int(sums >> abi.SurveyBits & mask)
		openWellCells = int(sums >> (2 * abi.SurveyBits))
		holeRows = bitboard.Column(rows)
	} else {
		for x := 2; x < len(columns); x++ {
			left, column, right := columns[x-2], columns[x-1], columns[x]
			heights += column.Height()
			falls += (left &^ column).Count()
			openWellCells += (left & right &^ column.Solid()).Count()
			holeRows |= column.Holes()
		}
	}
	// Between two walls, a row falls from filled to empty as often as it rises again.
	return heights, 2 * (falls - b.Height()), openWellCells, holeRows
}
