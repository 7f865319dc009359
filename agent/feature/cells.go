package feature

import "github.com/flipstack/flipstack/internal/tetris/bitboard"

// Features that count cells: transitions and wells.

func rowTransitions(o *Outcome) int { return o.transitions(^bitboard.Column(0)) }

// transitions counts the changes between filled and empty along some rows.
func (o *Outcome) transitions(rows bitboard.Column) int {
	columns := o.after.Walled()
	sum, left := 0, columns[0]
	for _, c := range columns[1:] {
		sum += ((left ^ c) & rows).Count()
		left = c
	}
	return sum
}

// columnTransitions counts one at the top of each column, and two for each run of holes.
func columnTransitions(o *Outcome) int {
	if o.holeRows == 0 {
		return o.after.Width()
	}
	runs := 0
	for _, c := range o.after.Columns() {
		runs += (c << 1 &^ c).Count()
	}
	return o.after.Width() + 2*runs
}

// wellCells returns the empty cells of the middle column that have both sides filled.
func wellCells(left, middle, right bitboard.Column) bitboard.Column { return left & right &^ middle }

func wells(o *Outcome) int {
	columns := o.after.Walled()
	sum := 0
	for x := 2; x < len(columns); x++ {
		// Each well cell falls to the bottom of its run, and counts at every step.
		falling := wellCells(columns[x-2], columns[x-1], columns[x])
		for ; falling != 0; falling = falling << 1 &^ columns[x-1] {
			sum += falling.Count()
		}
	}
	return sum
}

func wellShafts(o *Outcome) int {
	columns := o.after.Walled()
	sum, left, middle := 0, columns[0], columns[1]
	for _, right := range columns[2:] {
		for cells := wellCells(left, middle, right); cells != 0; {
			// Taking a cell from a column borrows down through the empty run under it.
			shaft := (middle - cells.Top()) &^ middle
			depth := shaft.Count()
			sum += depth * (depth + 1)
			cells &^= shaft
		}
		left, middle = middle, right
	}
	return sum / 2
}
