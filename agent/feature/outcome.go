package feature

import (
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

// An Outcome is a placement and the board that it leaves. One can be loaded
// again and again without allocating.
type Outcome struct {
	before    *bitboard.Board
	after     bitboard.Board
	placement tetris.Placement
	cleared   bitboard.Column

	// What many features share.
	heights   [bitboard.MaxWidth]int
	aggregate int
	holeRows  bitboard.Column
}

// Load makes o the outcome of a placement that fits on a board. It keeps the
// board, which must not change while o is in use.
func (o *Outcome) Load(before *tetris.Board, p tetris.Placement) {
	o.before, o.placement = (*bitboard.Board)(before), p
	o.after = *o.before
	o.after.Lock(o.stamp(), p.Column, p.Row)
	o.cleared = o.after.FullRows()
	if o.cleared != 0 {
		o.after.Remove(o.cleared)
	}
	var holeRows bitboard.Column
	aggregate := 0
	for x, c := range o.after.Columns() {
		height := c.Height()
		o.heights[x&(bitboard.MaxWidth-1)] = height
		aggregate += height
		holeRows |= c.Holes()
	}
	o.aggregate, o.holeRows = aggregate, holeRows
}

// Placement returns where the piece locked.
func (o *Outcome) Placement() tetris.Placement { return o.placement }

// Lines returns the number of rows that the placement cleared.
func (o *Outcome) Lines() int { return o.cleared.Count() }

// Before returns the board without the piece. The caller must not change it.
func (o *Outcome) Before() *tetris.Board { return (*tetris.Board)(o.before) }

// After returns the board after clearing. The caller must not change it.
func (o *Outcome) After() *tetris.Board { return (*tetris.Board)(&o.after) }

// Heights returns the column heights after clearing. The caller must not change them.
func (o *Outcome) Heights() []int { return o.heights[:o.after.Width()] }

func (o *Outcome) stamp() *bitboard.Stamp { return &bitboard.Shapes[o.placement.Shape].Stamp }

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

func abs(n int) int { return max(n, -n) }
