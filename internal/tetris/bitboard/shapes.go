package bitboard

import "strings"

// ShapeCount is the number of shapes: 19 of tetrominoes and 5 of larger pieces.
const ShapeCount = 24

// A Shape is a stamp and where it lies in the box in which it turns.
type Shape struct {
	Stamp
	// Left and Below count the box's empty columns and rows to the left of the stamp and below it.
	Left, Below int
}

// Shapes holds every shape by its number. Nothing may change it.
var Shapes = func() (shapes [ShapeCount]Shape) {
	for i, box := range [ShapeCount]string{
		"..../.##./.##./....",                        // O
		"..../..../####/....", ".#../.#../.#../.#..", // I
		"..../.#../###./....", "..../.#../.##./.#..", "..../..../###./.#..", "..../.#../##../.#..", // T
		"..../.#../.##./..#.", "..../.##./##../....", // S
		"..../..#./.##./.#..", "..../##../.##./....", // Z
		"..../.##./..#./..#.", "..../..#./###./....", ".#../.#../.##./....", "..../.###/.#../....", // L
		"..../.##./.#../.#..", "..../###./..#./....", "..#./..#./.##./....", "..../.#../.###/....", // J
		"..../.###/.###/.###",                        // block3x3
		".##./.##./.##./.##.", "..../####/####/....", // bar2x4
		"..../.#../###./.#..", // plus
		"..../.###/.#.#/.###", // ring3x3
	} {
		shapes[i] = parseBox(box)
	}
	return shapes
}()

func parseBox(box string) Shape {
	var columns [Box]Column
	shape := Shape{Left: Box}
	right := 0
	for fromTop, row := range strings.Split(box, "/") {
		for x, cell := range row {
			if cell == '#' {
				shape.Left, right = min(shape.Left, x), max(right, x)
				shape.Below = Box - 1 - fromTop
				columns[x] |= Cell(shape.Below)
			}
		}
	}
	for x := range columns {
		columns[x] <<= shape.Below
	}
	shape.Stamp = newStamp(columns[shape.Left : right+1]...)
	return shape
}
