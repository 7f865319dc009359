// Package srs holds the geometry of modern Tetris: the pieces' cells, the kicks
// of the Super Rotation System, and a bit-parallel search for placements.
package srs

// The matrix, and where a piece's centre spawns.
const (
	Width, Height  = 10, 40
	SpawnX, SpawnY = 4, 19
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
	// Kicks are the moves of the centre that a turn tries in order: clockwise
	// first, then anticlockwise.
	Kicks [2][5]Offset
}

// Turned returns the orientation after a clockwise (0) or anticlockwise (1) turn.
func Turned(orientation, direction int) int { return (orientation + 1 + 2*direction) & 3 }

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

// Test n of a turn moves the centre by the old orientation's offset n minus the new orientation's offset n.
var (
	usualOffsets = [4][5]Offset{
		1: {{0, 0}, {1, 0}, {1, -1}, {0, 2}, {1, 2}},
		3: {{0, 0}, {-1, 0}, {-1, -1}, {0, 2}, {-1, 2}},
	}
	offsetsOfI = [4][5]Offset{
		{{0, 0}, {-1, 0}, {2, 0}, {-1, 0}, {2, 0}},
		{{-1, 0}, {0, 0}, {0, 0}, {0, 1}, {0, -2}},
		{{-1, 1}, {1, 1}, {-2, 1}, {1, 0}, {-2, 0}},
		{{0, 1}, {0, 1}, {0, 1}, {0, -1}, {0, 2}},
	}
)

// Shapes is indexed by piece and orientation. An O never turns, so its kicks mean nothing.
var Shapes = func() (shapes [Z + 1][4]Shape) {
	for piece := I; piece <= Z; piece++ {
		offsets, cells := &usualOffsets, northCells[piece]
		if piece == I {
			offsets = &offsetsOfI
		}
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
			for direction := range shape.Kicks {
				for test, to := range offsets[Turned(o, direction)] {
					shape.Kicks[direction][test] = offsets[o][test].minus(to)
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
