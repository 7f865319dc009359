package hazard

import (
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
	"github.com/flipstack/flipstack/internal/tetris/kernel"
)

const (
	seenPieces = 3
	// pieceKinds counts the values of tetris.Piece.Kind.
	pieceKinds = 11
	// A step between two columns is seen up to farStep rows, and each of three steps in a row up to nearStep.
	farStep, nearStep = 8, 3
	// maxInputs has room for three rows a column, the summaries of the board and the known pieces.
	maxInputs = 3*tetris.MaxWidth + 12 + seenPieces
)

// A view is what a network sees of a game that waits for a piece: the rows that the game selects from its tables.
type view struct {
	room   [maxInputs]uint16
	inputs int
	rows   int // in the tables so far

	dangerPoints int
}

// choose appends a table of so many rows, and selects a row of it. Values past the table share its last row.
func (v *view) choose(value, rows int) {
	v.room[v.inputs] = uint16(v.rows + min(value, rows-1))
	v.inputs++
	v.rows += rows
}

func (v *view) selected() []uint16 { return v.room[:v.inputs] }

// load looks at a game's board and its known pieces.
func (v *view) load(game *tetris.State) {
	v.inputs, v.rows = 0, 0
	v.loadSurface(game.Board())
	v.loadInside(game.Board())
	v.loadContours(game.Board())
	for i := range min(game.Known(), seenPieces) {
		v.choose(game.Peek(i).Kind(), pieceKinds)
	}
}

func (v *view) loadSurface(board *tetris.Board) {
	size := board.Size()
	heights := size.Height + 1
	left := 0
	lowest, highest := size.Height, 0
	for x, column := range (*bitboard.Board)(board).Columns() {
		height := column.Height()
		v.choose(height, heights)
		if x >= 1 {
			v.choose(stepIndex(height-left, farStep), 2*farStep+1)
		}
		left = height
		lowest, highest = min(lowest, height), max(highest, height)
	}
	gap, valley := WideGaps(board)
	v.choose(highest, heights)
	v.choose(highest-lowest, heights)
	v.choose(gap, heights)
	v.choose(valley, heights)
}

// loadContours selects a row for each three steps in a row, from one table for all columns. A wall is a high step.
func (v *view) loadContours(board *tetris.Board) {
	const steps = 2*nearStep + 1
	const contours = steps * steps * steps
	columns := (*bitboard.Board)(board).Columns()
	contour := stepIndex(-nearStep, nearStep)
	for x := 1; x <= len(columns); x++ {
		step := nearStep
		if x < len(columns) {
			step = columns[x].Height() - columns[x-1].Height()
		}
		contour = contour%(steps*steps)*steps + stepIndex(step, nearStep)
		if x >= 2 {
			v.room[v.inputs] = uint16(v.rows + contour)
			v.inputs++
		}
	}
	v.rows += contours
}

// stepIndex numbers the steps from -limit to limit.
func stepIndex(step, limit int) int { return min(max(step, -limit), limit) + limit }

func (v *view) loadInside(board *tetris.Board) {
	bits, size := (*bitboard.Board)(board), board.Size()
	heights, transitions, openWellCells, holeRows := kernel.Survey(board)
	var overHoles, overTopHoles bitboard.Column
	for _, column := range bits.Columns() {
		overHoles |= column & column.Holes().Over()
		overTopHoles |= column & (column.Holes() & holeRows.Top()).Over()
	}
	holes := heights - bits.Cells()
	v.dangerPoints = dangerPoints(heights, transitions, openWellCells, holeRows)
	v.choose(v.dangerPoints/pointsPerLevel, DangerLevels(size))
	v.choose(holeRows.Count(), size.Height+1)
	v.choose(holeRows.Height(), size.Height+1)
	v.choose(holes-holeRows.Count(), 12)
	v.choose((overHoles &^ holeRows).Count(), 12)
	v.choose(overTopHoles.Count(), 12)
	v.choose(openWellCells, 20)
	v.choose(transitions/2, 40)
}
