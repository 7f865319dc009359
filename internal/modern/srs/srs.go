// Package srs holds the geometry of modern Tetris: the pieces' cells, the kicks
// of the Super Rotation System, and a bit-parallel search for placements.
package srs

// The matrix, and the column in which a piece's centre spawns.
const (
	Width, Height = 10, 40
	SpawnX        = 4
	// Rows has a bit for each row of the matrix.
	Rows = 1<<Height - 1
)

// A Board has a word for each column, with row y in bit y.
type Board = [Width]uint64

// The pieces. Zero is no piece.
const (
	I = iota + 1
	O
	T
	L
	J
	S
	Z
)

// The spin classes.
const (
	NoSpin = iota
	Mini
	Full
)

// An Offset is a step to the right and up.
type Offset struct{ X, Y int }

// A Shape is a piece in one of the orientations north, east, south and west.
type Shape struct {
	// Cells are relative to the centre, which comes first.
	Cells [4]Offset
	// Canonical is the first orientation that can cover the same cells, and
	// Recentre is the step from this shape's centre to the canonical shape's centre.
	Canonical int
	Recentre  Offset
}

// Reach returns how many columns the shape has to each side of its centre.
func (s *Shape) Reach() (left, right int) {
	for _, c := range s.Cells {
		left, right = max(left, -c.X), max(right, c.X)
	}
	return left, right
}

// Top returns the height, from the centre, of the highest cell in one of the shape's columns.
func (s *Shape) Top(column int) int {
	top := -Height
	for _, c := range s.Cells {
		if c.X == column {
			top = max(top, c.Y)
		}
	}
	return top
}

// CellsInRow counts the shape's cells at a height from its centre.
func (s *Shape) CellsInRow(height int) (cells int) {
	for _, c := range s.Cells {
		if c.Y == height {
			cells++
		}
	}
	return cells
}

// Corners are the cells diagonal to a T's centre in each orientation. The first
// two flank its stem.
var Corners = [4][4]Offset{
	{{-1, 1}, {1, 1}, {-1, -1}, {1, -1}},
	{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}},
	{{1, -1}, {-1, -1}, {1, 1}, {-1, 1}},
	{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}},
}

var northCells = [...][4]Offset{
	I: {{0, 0}, {-1, 0}, {1, 0}, {2, 0}},
	O: {{0, 0}, {0, 1}, {1, 0}, {1, 1}},
	T: {{0, 0}, {-1, 0}, {0, 1}, {1, 0}},
	L: {{0, 0}, {-1, 0}, {1, 0}, {1, 1}},
	J: {{0, 0}, {-1, 0}, {-1, 1}, {1, 0}},
	S: {{0, 0}, {-1, 0}, {0, 1}, {1, 1}},
	Z: {{0, 0}, {-1, 1}, {0, 1}, {1, 0}},
}

// Shapes is indexed by piece and orientation.
var Shapes = func() (shapes [Z + 1][4]Shape) {
	for piece := I; piece <= Z; piece++ {
		cells := northCells[piece]
		for o := range 4 {
			shape := &shapes[piece][o]
			shape.Cells = cells
			for shape.Canonical = 0; ; shape.Canonical++ {
				var same bool
				shape.Recentre, same = displacement(shapes[piece][shape.Canonical].Cells, cells)
				if same {
					break
				}
			}
			for i, c := range cells {
				cells[i] = Offset{c.Y, -c.X}
			}
		}
	}
	return shapes
}()

func (a Offset) minus(b Offset) Offset { return Offset{a.X - b.X, a.Y - b.Y} }

// displacement returns the step that lays one set of cells on another, if any does.
func displacement(from, to [4]Offset) (Offset, bool) {
	for _, step := range to {
		matches := 0
		for _, a := range from {
			for _, b := range to {
				if b.minus(a) == step {
					matches++
				}
			}
		}
		if matches == len(from) {
			return step, true
		}
	}
	return Offset{}, false
}

// Orientations returns how many of a piece's orientations, from north on, are canonical.
func Orientations(piece int) int {
	switch piece {
	case O:
		return 1
	case I, S, Z:
		return 2
	}
	return 4
}
