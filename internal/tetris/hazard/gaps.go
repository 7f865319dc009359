package hazard

import (
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

// WideGaps measures two shapes that look tidy, but are traps for a bot that puts off filling them.
//
// Gap is the depth of the deepest gap two columns wide, away from the walls. Valley is how far
// the lowest two neighbouring columns lie under the highest two.
func WideGaps(board *tetris.Board) (gap, valley int) {
	columns := (*bitboard.Board)(board).Columns()
	bank, left, right := columns[0].Height(), columns[1].Height(), columns[2].Height()
	high, low := min(left, max(bank, right)), max(left, min(bank, right))
	for _, column := range columns[3:] {
		otherBank := column.Height()
		gap = max(gap, min(bank, otherBank)-max(left, right))
		bank, left, right = left, right, otherBank
		high, low = max(high, min(left, right)), min(low, max(left, right))
	}
	return gap, max(high-low, 0)
}
