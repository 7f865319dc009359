package feature

import "github.com/flipstack/flipstack/internal/tetris/bitboard"

// Features of the holes, and of what it takes to dig them out.

func holes(o *Outcome) int { return o.aggregate - o.after.Cells() }

// holeDepth is the filled cells that do not stand on the floor.
func holeDepth(o *Outcome) int {
	if o.holeRows == 0 {
		return 0
	}
	sum := o.after.Cells()
	for _, c := range o.after.Columns() {
		sum -= c.Base()
	}
	return sum
}

func rowsWithHoles(o *Outcome) int { return o.holeRows.Count() }

func columnsWithHoles(o *Outcome) int {
	sum := 0
	for _, c := range o.after.Columns() {
		sum += oneIf(c.Holes() != 0)
	}
	return sum
}

func topHoleHeight(o *Outcome) int { return o.holeRows.Height() }

func topHoles(o *Outcome) int {
	sum := 0
	for _, c := range o.after.Columns() {
		sum += oneIf(c.Holes()&o.holeRows.Top() != 0)
	}
	return sum
}

func buriedRows(o *Outcome) int {
	var rows bitboard.Column
	for _, c := range o.after.Columns() {
		rows |= (c & o.holeRows).Holes() &^ c
	}
	return rows.Count()
}

// rowsOver returns the rows with a filled cell over a hole in one of the given rows.
func (o *Outcome) rowsOver(rows bitboard.Column) (over bitboard.Column) {
	if rows == 0 {
		return 0
	}
	for _, c := range o.after.Columns() {
		over |= c & (c.Holes() & rows).Over()
	}
	return over
}

func (o *Outcome) coverRows() bitboard.Column { return o.rowsOver(o.holeRows) }
func (o *Outcome) digRows() bitboard.Column   { return o.rowsOver(o.holeRows.Top()) }

// lid returns the row above the highest hole, or the lowest row if there is no hole.
func (o *Outcome) lid() bitboard.Column { return bitboard.Cell(o.holeRows.Height()) }

func (o *Outcome) emptyCells(rows bitboard.Column) int {
	sum := 0
	for _, c := range o.after.Columns() {
		sum += (rows &^ c).Count()
	}
	return sum
}

func cleanCoverRows(o *Outcome) int { return (o.coverRows() &^ o.holeRows).Count() }
func coverGaps(o *Outcome) int      { return o.emptyCells(o.coverRows()) }
func digRows(o *Outcome) int        { return o.digRows().Count() }
func digGaps(o *Outcome) int        { return o.emptyCells(o.digRows()) }
func digTransitions(o *Outcome) int { return o.transitions(o.digRows()) }
func lidGaps(o *Outcome) int        { return o.emptyCells(o.lid()) }
func lidTransitions(o *Outcome) int { return o.transitions(o.lid()) }
