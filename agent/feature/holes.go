package feature

import "github.com/flipstack/flipstack/internal/bitboard"

// Features of the holes, and of what it takes to dig them out.

func holes(o *Outcome) int { return o.aggregate - o.after.Cells() }

func holeDepth(o *Outcome) int {
	sum := 0
	for _, c := range o.after.Columns() {
		if c.Holes() != 0 {
			sum += covers(c).Count()
		}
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

// lids returns the rows with a filled cell over a hole in one of the given rows.
func (o *Outcome) lids(rows bitboard.Column) bitboard.Column {
	var lids bitboard.Column
	for _, c := range o.after.Columns() {
		lids |= c & (c.Holes() & rows).Over()
	}
	return lids
}

// emptyCells counts the empty cells in some rows.
func (o *Outcome) emptyCells(rows bitboard.Column) int {
	sum := 0
	for _, c := range o.after.Columns() {
		sum += (rows &^ c).Count()
	}
	return sum
}

func coverRows(o *Outcome) int      { return o.lids(o.holeRows).Count() }
func cleanCoverRows(o *Outcome) int { return (o.lids(o.holeRows) &^ o.holeRows).Count() }
func digRows(o *Outcome) int        { return o.lids(o.holeRows.Top()).Count() }
func digCells(o *Outcome) int       { return o.emptyCells(o.lids(o.holeRows.Top())) }
func topHoleHeight(o *Outcome) int  { return o.holeRows.Height() }
