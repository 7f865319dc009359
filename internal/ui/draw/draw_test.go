package draw

import (
	"image"
	"image/color"
	"testing"

	"github.com/flipstack/flipstack/internal/game/scene"
)

// area counts the pixels of one colour.
func area(picture *image.Paletted, c color.RGBA) (pixels int) {
	for _, ink := range picture.Pix {
		if picture.Palette[ink] == c {
			pixels++
		}
	}
	return pixels
}

func bar(kind, column, row, length int) scene.Piece {
	piece := scene.Piece{Kind: kind, At: image.Pt(column, row)}
	for x := range length {
		piece.Shape = append(piece.Shape, image.Pt(x, 0))
	}
	return piece
}

func TestAWellShowsEachCellInItsPiecesColour(t *testing.T) {
	board := scene.New(10, 20)
	board.Stamp(bar(-1, 4, 0, 6), scene.Locked)
	board.Aimed, board.Current, board.Facts = true, new(bar(0, 3, 20, 4)), []scene.Fact{{Name: "Score", Value: "1,152,921,504,606,846,976"}}
	first := Image(board, Captions{Player: "a very long name \x1b 名"})
	cell := area(first, PieceColor(-1)) / 6
	if got := area(first, PieceColor(0)); cell == 0 || got != 4*cell {
		t.Fatalf("the piece covers %d pixels, and a cell %d", got, cell)
	}

	flashing := board.Clone()
	flashing.Clear(bar(0, 0, 0, 4), 0)
	if got := area(Image(flashing, Captions{}), PieceColor(-1)); got != 0 {
		t.Errorf("the flash leaves %d pixels of the full row", got)
	}

	board.Clear(bar(0, 5, 1, 4), 0)
	last := Image(board, Captions{})
	if got := area(last, PieceColor(0)); got != 4*cell || last.Rect != first.Rect {
		t.Errorf("the locked piece covers %d pixels of %v, want %d of %v", got, last.Rect, 4*cell, first.Rect)
	}
}

func TestLightsShowWhichAreOn(t *testing.T) {
	for _, size := range []image.Point{{4, 4}, {64, 1}, {1, 64}} {
		lit := func(cells ...int) int {
			board := scene.New(size.X, size.Y)
			board.Lights = true
			for _, i := range cells {
				board.At(i%size.X, i/size.X).Fill = scene.On
			}
			return area(Image(board, Captions{}), rgb(blockColors[onBlock]))
		}
		if one, three := lit(0), lit(0, 2, 4); one == 0 || three != 3*one {
			t.Errorf("%v: one cell covers %d pixels, and three %d", size, one, three)
		}
	}
}
