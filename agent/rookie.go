package agent

import (
	"encoding/binary"
	"math/bits"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

// Rookie is the bot of a 15x20 Tetris from a blog, which the wide rules copy. It
// plays move for move as the original does, with all its quirks.
//
// A placement's value is 1000 full + 10 depth + stops - 10 gaps:
//
//   - From each cell of the piece, walk down its column. A locked cell, a cell of
//     the piece or a ghost cell ends the walk and adds 1 to stops. The floor adds
//     nothing. Each cell passed adds 1 to gaps, but 8 or more gaps count as none.
//   - The ghost is the current piece at its spawn. It matters only in these walks.
//   - depth is the row of the piece's lowest cell, from 0 at the top.
//   - full counts the rows of the piece's box in which locked cells and the
//     piece's cells number exactly the width.
//
// With a preview, each placement in turn is locked on a scratch board, without
// clearing rows, and the ghost cells under it vanish for the rest of the decision.
// The next piece's best value there is added, if positive. The next piece may step
// out of an overlap at its spawn, and is valued overlapping if it cannot step down.
//
// The first placement with the highest sum is played. If no sum is positive, the
// piece drops as it spawned.
type Rookie struct{}

// Choose returns the current piece's move. It returns false if the game is
// lost, out of pieces or not under the wide rules.
func (Rookie) Choose(state *tetris.State) (tetris.Placement, bool) {
	if state.Known() == 0 || state.Lost() || state.Rules().Name != tetris.Wide {
		return tetris.Placement{}, false
	}
	spawn := state.Spawn()
	view := newRookieView(state.Board(), spawn)
	choice, _ := state.Press(spawn, tetris.Drop)
	best := 0
	var firsts, seconds [4 * tetris.MaxWidth]tetris.Placement
	for _, first := range state.Placements(firsts[:0]) {
		value := view.value(first)
		// The ghost loses for good the cells that any placement covers.
		view.unghost(first)
		if state.Known() > 1 {
			scratch := view
			scratch.lock(first)
			board, next := (*tetris.Board)(&scratch.locked), 0
			for _, second := range board.Sweep(seconds[:0], board.Spawn(state.Peek(1))) {
				next = max(next, scratch.value(second))
			}
			value += next
		}
		if value > best {
			choice, best = first, value
		}
	}
	return choice, true
}

// ChooseAll implements [Policy].
func (r Rookie) ChooseAll(states []*tetris.State, moves []tetris.Placement) {
	for i, state := range states {
		moves[i], _ = r.Choose(state)
	}
}

// A rookieView is a board as rookie sees it. It never clears a row.
type rookieView struct {
	locked bitboard.Board
	// ghost is the cells of the current piece at its spawn.
	ghost [tetris.MaxWidth + bitboard.Box]bitboard.Column
	// rowCells counts each row's locked cells, with rows to spare for a box
	// that hangs under the floor.
	rowCells [bitboard.Box + tetris.MaxHeight + bitboard.Box]uint8
}

// boxRowCells has a byte for each row of a shape's box, the lowest first, that
// counts the shape's cells there.
var boxRowCells = func() (counts [bitboard.ShapeCount]uint32) {
	for s, shape := range bitboard.Shapes {
		for _, c := range shape.Columns {
			for ; c != 0; c &^= c.Top() {
				counts[s] += 1 << (8 * (shape.Below + c.Height() - 1))
			}
		}
	}
	return counts
}()

func newRookieView(board *tetris.Board, spawn tetris.Placement) rookieView {
	v := rookieView{locked: bitboard.Board(*board)}
	for i, c := range bitboard.Shapes[spawn.Shape].Columns {
		v.ghost[spawn.Column+i] = c >> spawn.Row
	}
	for _, c := range v.locked.Columns() {
		for ; c != 0; c &^= c.Top() {
			v.rowCells[bitboard.Box+c.Height()-1]++
		}
	}
	return v
}

func (v *rookieView) unghost(p tetris.Placement) {
	for i, c := range bitboard.Shapes[p.Shape].Columns {
		v.ghost[p.Column+i] &^= c >> p.Row
	}
}

// boxRows returns the counts of locked cells in the rows of p's box.
func (v *rookieView) boxRows(p tetris.Placement) []uint8 {
	return v.rowCells[bitboard.Box+p.Row-bitboard.Shapes[p.Shape].Below:]
}

func (v *rookieView) lock(p tetris.Placement) {
	v.locked.Lock(&bitboard.Shapes[p.Shape].Stamp, p.Column, p.Row)
	rows := v.boxRows(p)
	binary.LittleEndian.PutUint32(rows, binary.LittleEndian.Uint32(rows)+boxRowCells[p.Shape])
}

func (v *rookieView) value(p tetris.Placement) int {
	shape := &bitboard.Shapes[p.Shape]
	locked, ghost := v.locked.Window(p.Column), (*[bitboard.Box]bitboard.Column)(v.ghost[p.Column:])
	// Each cell's walk stops on another, unless it reaches the floor.
	gaps, stops := 0, shape.Cells
	for i, c := range shape.Columns[:shape.Width] {
		piece := c >> (p.Row & 31)
		solid := piece | locked[i] | ghost[i]
		passed := (^solid).RunsFrom(piece << 1 &^ solid)
		gaps += passed.Count()
		stops -= (piece | passed).OnFloor()
	}
	if gaps >= 8 {
		gaps = 0
	}
	depth := v.locked.Height() - 1 - p.Row
	return 1000*v.fullRows(p) + 10*depth + stops - 10*gaps
}

// fullRows counts the rows of p's box in which locked cells and p's number
// exactly the width. A cell that is both counts twice.
func (v *rookieView) fullRows(p tetris.Placement) int {
	const eachByte = 0x01010101
	differences := (binary.LittleEndian.Uint32(v.boxRows(p)) + boxRowCells[p.Shape]) ^ eachByte*uint32(v.locked.Width())
	// Adding 127 sets a byte's top bit unless the byte is 0.
	return bits.OnesCount32(^(differences + 127*eachByte) & (128 * eachByte))
}
