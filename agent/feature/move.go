package feature

import "github.com/flipstack/flipstack/internal/tetris/bitboard"

// Features of the move.

// landingHeight counts half rows.
func landingHeight(o *Outcome) int { return 2*o.placement.Row + o.stamp().Height - 1 }

func landingRow(o *Outcome) int { return o.placement.Row }

func erodedCells(o *Outcome) int {
	if o.cleared == 0 {
		return 0
	}
	cells := 0
	for _, c := range o.stamp().Columns {
		cells += (c >> o.placement.Row & o.cleared).Count()
	}
	return cells * o.Lines()
}

// eachPieceColumn sums f over the piece's columns, given the piece's cells and
// all filled cells there, before clearing.
func (o *Outcome) eachPieceColumn(f func(piece, filled bitboard.Column) int) int {
	sum := 0
	for i, c := range o.stamp().Columns[:o.stamp().Width] {
		piece := c >> o.placement.Row
		sum += f(piece, piece|o.before.Columns()[o.placement.Column+i])
	}
	return sum
}

func supports(o *Outcome) int {
	return o.eachPieceColumn(func(piece, filled bitboard.Column) int { return (piece & filled.Over()).Count() })
}

func gaps(o *Outcome) int {
	return o.eachPieceColumn(func(piece, filled bitboard.Column) int {
		return (^filled).RunsFrom(piece << 1 &^ filled).Count()
	})
}
