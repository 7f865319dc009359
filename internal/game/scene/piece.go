package scene

import (
	"image"
	"iter"
)

// A Piece is some cells of one colour, at a place.
type Piece struct {
	Kind int
	// At is the bottom left corner of the piece's bounding box, and Shape its cells from there.
	At    image.Point
	Shape []image.Point
}

// Cells yields the piece's cells on the board.
func (p Piece) Cells() iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for _, cell := range p.Shape {
			if !yield(p.At.Add(cell)) {
				return
			}
		}
	}
}

// Size returns the width and height of the piece's bounding box.
func (p Piece) Size() (size image.Point) {
	for _, cell := range p.Shape {
		size = image.Pt(max(size.X, cell.X+1), max(size.Y, cell.Y+1))
	}
	return size
}

// Top returns one more than the row of the piece's highest cell.
func (p Piece) Top() int { return p.At.Y + p.Size().Y }

// Alone returns a scene just large enough for the piece.
func (p Piece) Alone() *Scene {
	s := New(p.Size().X, p.Size().Y)
	clear(s.tiles)
	p.At = image.Point{}
	s.Stamp(p, Locked)
	return s
}
