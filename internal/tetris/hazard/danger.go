// Package hazard says how near a Tetris board is to a loss, for splitting.
//
// [Danger] is a fixed formula, which suits any bot roughly. A [Network] learns one bot's own ways
// to lose from a [Lesson] of some seconds, and gives the risk for each piece that could come next.
package hazard

import (
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
	"github.com/flipstack/flipstack/internal/tetris/kernel"
)

// pointsPerLevel makes a loss about twice as likely from each level of danger as from the level below.
const pointsPerLevel = 10

// DangerLevels counts the levels of danger, which reach up to a full stack of ragged rows.
func DangerLevels(size tetris.Size) int {
	raggedRow := 2*size.Width + 30
	return size.Height*raggedRow/pointsPerLevel + 1
}

// Danger returns a board's level of danger, which is 0 for an empty board.
func Danger(board *tetris.Board) int {
	return min(dangerPoints(kernel.Survey(board))/pointsPerLevel, DangerLevels(board.Size())-1)
}

// dangerPoints has weights that are rounded from log-linear fits of how often
// the copies of a board were lost, with and without a preview.
func dangerPoints(heights, transitions, openWellCells int, holeRows bitboard.Column) int {
	return 2*heights + 3*transitions + 6*openWellCells + 2*holeRows.Count() + 3*holeRows.Height()
}
