package scene

import (
	"bytes"
	"image"
	"strings"
)

// Letters names the tetrominoes, by kind.
const Letters = "IOTZSJL"

// Letter returns a kind's letter, or '#' if the kind is no tetromino.
func Letter(kind int) byte {
	if kind < 0 || kind >= len(Letters) {
		return '#'
	}
	return Letters[kind]
}

// Paint is the history that a picture needs and the rules don't, such as which piece filled each cell.
// It is a value. In the zero value, no cell's piece is known.
type Paint struct {
	// Pressed has a bit for each light that has been pressed, and Last is the latest.
	Pressed uint64
	Last    image.Point

	Well
	// Second is the other side's paint in a versus game.
	Second Well
}

// Side returns the paint of side 0 or 1.
func (p *Paint) Side(i int) *Paint {
	if i == 0 {
		return p
	}
	return &Paint{Well: p.Second}
}

// A Well is the paint of one stack of pieces.
type Well struct {
	// News names the latest clear, and is stale from move NewsUntil.
	News      string
	NewsUntil int64
	// Risen counts the rows of garbage so far. Chain counts the difficult clears in a row.
	Risen int64
	Chain int

	width, height uint8
	// rows holds four bits a cell: 0 if empty, else the piece's kind + 1, or unknownKind.
	rows [maxRows]uint64
}

const (
	maxRows     = 40
	unknownKind = 15
	lowBitsOf4  = 0x1111_1111_1111_1111
)

// NewPaint starts from a board whose filled cells came from unknown pieces.
func NewPaint(width, height int, filled func(column, row int) bool) Paint {
	w := Well{width: uint8(width), height: uint8(height)}
	for row := range height {
		for column := range width {
			if filled(column, row) {
				w.rows[row] |= unknownKind << (4 * column)
			}
		}
	}
	return Paint{Well: w}
}

func (w *Well) code(column, row int) int {
	if column < 0 || column >= int(w.width) || row < 0 || row >= int(w.height) {
		return 0
	}
	return int(w.rows[row] >> (4 * column) & 15)
}

// Kind returns the kind of the piece that left a cell, or -1 if the cell is
// empty or its piece is unknown.
func (w *Well) Kind(column, row int) int {
	if code := w.code(column, row); code != unknownKind {
		return code - 1
	}
	return -1
}

// Color gives filled cells the kinds that a picture names by their [Letters].
// Its rows are from the top, joined by "/". Other characters change nothing.
func (w *Well) Color(picture string) {
	row := strings.Count(picture, "/")
	for letters := range strings.SplitSeq(picture, "/") {
		for column := range len(letters) {
			if kind := strings.IndexByte(Letters, letters[column]); kind >= 0 && w.code(column, row) != 0 {
				w.rows[row] = w.rows[row]&^(15<<(4*column)) | uint64(kind+1)<<(4*column)
			}
		}
		row--
	}
}

// Colors returns the picture that [Well.Color] takes, without the empty rows on top.
func (w *Well) Colors() string {
	var rows []string
	for row := int(w.height) - 1; row >= 0; row-- {
		if rows == nil && w.rows[row] == 0 {
			continue
		}
		letters := bytes.Repeat([]byte("."), int(w.width))
		for column := range letters {
			if w.code(column, row) != 0 {
				letters[column] = Letter(w.Kind(column, row))
			}
		}
		rows = append(rows, string(letters))
	}
	return strings.Join(rows, "/")
}

// IsEmpty reports whether no cell is filled.
func (w *Well) IsEmpty() bool { return w.rows == [maxRows]uint64{} }

// Lock paints a piece's cells, removes the rows that they fill, and counts the rows.
// A piece that sticks out at the top changes nothing.
func (w *Well) Lock(piece Piece) (cleared int) {
	top := piece.Top()
	if top > int(w.height) {
		return 0
	}
	for cell := range piece.Cells() {
		w.rows[cell.Y] |= uint64(piece.Kind+1) << (4 * cell.X)
	}
	for row := top - 1; row >= piece.At.Y; row-- {
		if cells := w.rows[row]; (cells|cells>>1|cells>>2|cells>>3)&lowBitsOf4 == w.lowBits() {
			copy(w.rows[row:], w.rows[row+1:])
			w.rows[len(w.rows)-1] = 0
			cleared++
		}
	}
	return cleared
}

// Raise adds a row of garbage at the bottom.
func (w *Well) Raise(hole int) {
	copy(w.rows[1:w.height], w.rows[:])
	w.rows[0] = unknownKind * w.lowBits() &^ (15 << (4 * hole))
}

// lowBits returns the lowest bit of each cell of a row.
func (w *Well) lowBits() uint64 { return lowBitsOf4 >> (64 - 4*w.width) }
