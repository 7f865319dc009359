// Package fumen reads and writes the notation in which Tetris players share boards.
//
// Version 115 is a string of base-64 digits, lowest first. A page is its field,
// as runs of differences from what the page before left, and then an action: a
// piece that locks, and some flags.
package fumen

import (
	"image"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/env/modern"
)

// The size of a field.
const (
	Width  = 10
	Height = 23
)

// EditorPages is the most pages that the fumen editor opens.
const EditorPages = 2000

const (
	cells  = Width * (Height + 1) // from the top; the last row is for rising garbage
	digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	// letters names what a cell holds, by its number.
	letters      = ".ILOZTJS#"
	grey         = 8
	noDifference = 8
	// unchanged is the run of a field that is all as the page before left it.
	unchanged = noDifference*cells + cells - 1
)

// An action is type + 8 * (rotation + 4 * (cell + cells * flags)).
const (
	riseFlag = 1 << iota
	mirrorFlag
	guidelineColorFlag
	commentFlag
	noLockFlag
)

// A Field is a page's cells. The zero value is empty.
type Field [cells]uint8

func index(column, row int) int { return (Height-1-row)*Width + column }

// Fill gives a cell the colour of a piece, by its letter. Any other letter is grey.
func (f *Field) Fill(column, row int, letter byte) { f[index(column, row)] = numberOf(letter) }

func numberOf(letter byte) uint8 {
	if number := strings.IndexByte(letters, letter); number > 0 {
		return uint8(number)
	}
	return grey
}

// String returns the rows from the top of the stack down, joined by "/". A cell
// is ".", a piece's letter, or "#" for grey.
func (f *Field) String() string {
	var rows []string
	for row := range slices.Chunk(f[:Height*Width], Width) {
		if rows == nil && slices.Max(row) == 0 {
			continue
		}
		line := make([]byte, Width)
		for column, number := range row {
			line[column] = letters[number]
		}
		rows = append(rows, string(line))
	}
	return strings.Join(rows, "/")
}

// A piece is an action without its flags. Its type is 0 if there is none.
type piece struct{ kind, rotation, cell int }

// orientations gives the orientation for each of fumen's rotation numbers.
var orientations = [...]modern.Orientation{modern.South, modern.East, modern.North, modern.West}

// offCentre has the poses that fumen places by another cell than their centre, and the step to the centre.
var offCentre = map[modern.Placement]image.Point{
	{Piece: modern.O, Orientation: modern.North}: {0, -1},
	{Piece: modern.O, Orientation: modern.South}: {1, 0},
	{Piece: modern.O, Orientation: modern.West}:  {1, -1},
	{Piece: modern.I, Orientation: modern.South}: {1, 0},
	{Piece: modern.I, Orientation: modern.West}:  {0, -1},
	{Piece: modern.S, Orientation: modern.North}: {0, -1},
	{Piece: modern.S, Orientation: modern.East}:  {-1, 0},
	{Piece: modern.Z, Orientation: modern.North}: {0, -1},
	{Piece: modern.Z, Orientation: modern.West}:  {1, 0},
}

// covers returns the piece's cells, and whether it is a tetromino with all of them in the field.
func (p piece) covers() (covered []image.Point, ok bool) {
	pose := modern.Placement{Orientation: orientations[p.rotation]}
	if pose.Piece.UnmarshalText([]byte{letters[p.kind]}) != nil {
		return nil, false
	}
	centre := image.Pt(p.cell%Width, Height-1-p.cell/Width).Add(offCentre[pose])
	for _, c := range pose.Cells() {
		cell := centre.Add(image.Pt(c.X, c.Y))
		if !cell.In(image.Rect(0, 0, Width, Height)) {
			return nil, false
		}
		covered = append(covered, cell)
	}
	return covered, true
}

// ClearFullRows removes the full rows, lets the rows above them fall, and returns how many there were.
func (f *Field) ClearFullRows() (cleared int) {
	for start := 0; start < Height*Width; start += Width {
		if !slices.Contains(f[start:start+Width], 0) {
			copy(f[Width:], f[:start])
			clear(f[:Width])
			cleared++
		}
	}
	return cleared
}

// lock turns a page's field into what it leaves for the next.
func (f *Field) lock(p piece, flags int) {
	covered, _ := p.covers()
	for _, cell := range covered {
		f[index(cell.X, cell.Y)] = uint8(p.kind)
	}
	f.ClearFullRows()
	if flags&riseFlag != 0 {
		copy(f[:], f[Width:])
		clear(f[Height*Width:])
	}
	if flags&mirrorFlag != 0 {
		for row := range slices.Chunk(f[:Height*Width], Width) {
			slices.Reverse(row)
		}
	}
}
