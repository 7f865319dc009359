package srs

import "math/bits"

// A Move is a placement, packed so that a piece's moves sort by orientation,
// column, row and spin class. From the top it has 3 bits of piece, 2 of
// orientation, 4 of column, 6 of row and 2 of class.
type Move uint32

// Pack returns the move with a pose inside the matrix.
func Pack(piece, orientation, x, y, spin int) Move {
	return Move(piece<<14 | orientation<<12 | x<<8 | y<<2 | spin)
}

// Piece returns the piece that is placed.
func (m Move) Piece() int { return int(m >> 14 & 7) }

// Orientation is 0 to 3 for north, east, south and west.
func (m Move) Orientation() int { return int(m >> 12 & 3) }

// X returns the column of the centre.
func (m Move) X() int { return int(m >> 8 & 15) }

// Y returns the row of the centre.
func (m Move) Y() int { return int(m >> 2 & 63) }

// Spin returns the spin class.
func (m Move) Spin() int { return int(m & 3) }

// Raised returns the move on a board that has risen by some rows.
func (m Move) Raised(rows int) Move { return m + Move(rows<<2) }

// A Finder finds the placements that a system allows. Using it again saves clearing its scratch space.
type Finder struct {
	System
	vector vectorFlood
}

// Moves appends a piece's placements to list, in no promised order. afterClear allows a clutch.
func (f *Finder) Moves(list []Move, b *Board, piece int, afterClear bool) []Move {
	if count, ok := f.vector.find(&f.System, b, piece, afterClear); ok {
		return f.vector.list(list, piece, count)
	}
	var l landings
	l.find(&f.System, b, piece, afterClear)
	for spin := range l {
		for o := range Orientations(piece) {
			for x, rows := range &l[spin][o] {
				for ; rows != 0; rows &= rows - 1 {
					list = append(list, Pack(piece, o, x, bits.TrailingZeros64(rows), spin))
				}
			}
		}
	}
	return list
}

// Count returns the number of a piece's placements.
func (f *Finder) Count(b *Board, piece int, afterClear bool) int {
	count, ok := f.vector.find(&f.System, b, piece, afterClear)
	if ok {
		return count
	}
	var l landings
	l.find(&f.System, b, piece, afterClear)
	for spin := range l {
		for o := range Orientations(piece) {
			for _, rows := range &l[spin][o] {
				count += bits.OnesCount64(rows)
			}
		}
	}
	return count
}

// Stack returns the rows that have a filled cell.
func Stack(b *Board) uint64 {
	return b[0] | b[1] | b[2] | b[3] | b[4] | b[5] | b[6] | b[7] | b[8] | b[9]
}

// Lock adds a piece that fits to the board, removes the full rows, and returns a bit for each. Rows
// that were full before stay: a search uses them for garbage whose hole is not known.
func Lock(b *Board, m Move) (cleared uint64) {
	x, centre := m.X(), uint64(1)<<m.Y()
	var touched uint64
	for _, c := range &Shapes[m.Piece()][m.Orientation()].Cells {
		b[x+c.X] |= raise(centre, c.Y)
		touched |= raise(centre, c.Y)
	}
	cleared = touched & b[0] & b[1] & b[2] & b[3] & b[4] & b[5] & b[6] & b[7] & b[8] & b[9]
	for full := cleared; full != 0; full = full & (full - 1) >> 1 {
		below := full&-full - 1
		for x, column := range b {
			b[x] = column&below | column>>1&^below
		}
	}
	return cleared
}
