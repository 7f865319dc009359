package draw

import (
	"image"
	"image/color"
	"testing"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/replaytest"
	"github.com/flipstack/flipstack/replay"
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

func TestTetrisShowsEachCellInItsPiecesColour(t *testing.T) {
	rules := tetris.DefaultRules(tetris.Standard)
	board, err := tetris.ParseBoard(rules.Size, "....######")
	replaytest.Must(t, err)
	state, err := tetris.Scripted(rules, board, tetris.Tally{Score: 1 << 60}, tetris.I)
	replaytest.Must(t, err)
	colors := replay.NewColors(&board)
	scene := Tetris{State: &state, Colors: &colors, Captions: Captions{Player: "a very long name \x1b 名"}}
	first := scene.Image()
	cell := area(first, PieceColor(-1)) / 6
	if got := area(first, PieceColor(tetris.I.Kind())); cell == 0 || got != 4*cell {
		t.Fatalf("the piece covers %d pixels, and a cell %d", got, cell)
	}

	scene.Falling, scene.Flash = &tetris.Placement{Shape: tetris.Shape(tetris.I)}, true
	if got := area(scene.Image(), PieceColor(-1)); got != 0 {
		t.Errorf("the flash leaves %d pixels of the full row", got)
	}

	onTop := tetris.Placement{Shape: tetris.Shape(tetris.I), Column: 5, Row: 1}
	_, err = state.Play(onTop)
	replaytest.Must(t, err)
	colors.Lock(onTop)
	last := Tetris{State: &state, Colors: &colors}.Image()
	if got := area(last, PieceColor(tetris.I.Kind())); got != 4*cell || last.Rect != first.Rect {
		t.Errorf("the locked piece covers %d pixels of %v, want %d of %v", got, last.Rect, 4*cell, first.Rect)
	}
}

func TestFlipShowsTheCellsThatAreOn(t *testing.T) {
	for _, size := range []flipbfs.Size{{Width: 4, Height: 4}, {Width: 64, Height: 1}, {Width: 1, Height: 64}} {
		one := Flip{Board: flipbfs.FromBits(size, 1)}.Image()
		three := Flip{Board: flipbfs.FromBits(size, 0b10101)}.Image()
		on := rgb(blockColors[onBlock])
		if area(one, on) == 0 || area(three, on) != 3*area(one, on) {
			t.Errorf("%v: one cell covers %d pixels, and three %d", size, area(one, on), area(three, on))
		}
	}
}
