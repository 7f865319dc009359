package assess

import "github.com/flipstack/flipstack/env/tetris"

// A gauge sorts boards into levels of danger, two to a row.
type gauge struct {
	width, levels int
}

func newGauge(size tetris.Size) gauge {
	return gauge{size.Width, 2*size.Height + 1}
}

func (g gauge) level(board *tetris.Board) int {
	return 2 * board.AggregateHeight() / g.width
}
