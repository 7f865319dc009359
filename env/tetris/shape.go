package tetris

import (
	"fmt"

	"github.com/flipstack/flipstack/internal/notation/cells"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

// A Shape is one orientation of a piece, numbered from 0 to 23 as in docs/rules.md.
type Shape uint8

// ShapeCount is the number of shapes.
const ShapeCount = bitboard.ShapeCount

// A Piece is what a randomizer deals. A piece has the number of the shape in which
// it spawns. The spawning shape matters only under the wide rules.
type Piece uint8

// The seven tetrominoes, each in its lowest-numbered orientation.
const (
	O Piece = 0
	I Piece = 1
	T Piece = 3
	S Piece = 7
	Z Piece = 9
	L Piece = 11
	J Piece = 15
)

// kinds lists each piece's orientations in the order of the two rule sets.
var kinds = [...]struct {
	name           string
	standard, wide []Shape
}{
	{"I", []Shape{2, 1}, []Shape{1, 2}},
	{"O", []Shape{0}, []Shape{0}},
	{"T", []Shape{4, 3, 6, 5}, []Shape{3, 4, 5, 6}},
	{"Z", []Shape{9, 10}, []Shape{9, 10}},
	{"S", []Shape{7, 8}, []Shape{7, 8}},
	{"J", []Shape{18, 17, 16, 15}, []Shape{15, 16, 17, 18}},
	{"L", []Shape{14, 13, 12, 11}, []Shape{11, 12, 13, 14}},
	{"block3x3", nil, []Shape{19}},
	{"bar2x4", nil, []Shape{20, 21}},
	{"plus", nil, []Shape{22}},
	{"ring3x3", nil, []Shape{23}},
}

// kindOf gives each shape's index into kinds, and turnsTo the shape after a turn.
var kindOf, turnsTo = func() (kindOf [ShapeCount]uint8, turnsTo [ShapeCount]Shape) {
	for k, kind := range kinds {
		for i, s := range kind.wide {
			kindOf[s] = uint8(k)
			turnsTo[s] = kind.wide[(i+1)%len(kind.wide)]
		}
	}
	return
}()

// Kind numbers the piece whatever its orientation: 0 to 6 for I, O, T, Z, S, J
// and L, and 7 to 10 for block3x3, bar2x4, plus and ring3x3.
func (p Piece) Kind() int { return int(kindOf[p]) }

// String returns the piece's letter or name.
func (p Piece) String() string {
	if p >= ShapeCount {
		return fmt.Sprintf("piece %d", uint8(p))
	}
	return kinds[p.Kind()].name
}

func (s Shape) stamp() *bitboard.Stamp { return &bitboard.Shapes[s].Stamp }

// Piece returns the piece that s is an orientation of, in the piece's lowest-numbered orientation.
func (s Shape) Piece() Piece { return Piece(kinds[kindOf[s]].wide[0]) }

// Width returns the number of columns that the shape spans.
func (s Shape) Width() int { return s.stamp().Width }

// Height returns the number of rows that the shape spans.
func (s Shape) Height() int { return s.stamp().Height }

// Filled reports whether the shape has a cell at a column and row of its tight
// bounding box, counted from the left and the bottom.
func (s Shape) Filled(column, row int) bool {
	return column >= 0 && column < s.Width() && row >= 0 && row < s.Height() &&
		s.stamp().Columns[column]&bitboard.Cell(row) != 0
}

// String returns the shape's picture: its rows from the top, joined by "/".
func (s Shape) String() string {
	if s >= ShapeCount {
		return fmt.Sprintf("shape %d", uint8(s))
	}
	return cells.String(s.Width(), s.Height(), s.Filled)
}
