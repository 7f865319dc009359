package agent

import (
	"testing"

	"github.com/flipstack/flipstack/env/tetris"
)

func widePosition(t *testing.T, size tetris.Size, rows string, piece tetris.Piece) *tetris.State {
	t.Helper()
	board, err := tetris.ParseBoard(size, rows)
	if err != nil {
		t.Fatal(err)
	}
	state, err := tetris.Scripted(tetris.Rules{Name: tetris.Wide, Size: size, Randomizer: tetris.AllShapes}, board, tetris.Tally{}, piece)
	if err != nil {
		t.Fatal(err)
	}
	return &state
}

func TestRookiePlaysItsDefaultWhenNoValueIsAboveZero(t *testing.T) {
	// Wherever the O lands it is at the top, over a shaft.
	state := widePosition(t, tetris.Size{Width: 8, Height: 8}, "#.#.#.#./#.#.#.#./#.#.#.#./#.#.#.#./#.#.#.#.", tetris.O)
	view := newRookieView(state.Board(), state.Spawn())
	for _, p := range state.Placements(nil) {
		if value := view.value(p); value > 0 {
			t.Fatalf("%v is worth %d", p, value)
		}
	}
	if move, _ := (Rookie{}).Choose(state); move != (tetris.Placement{Column: 4, Row: 5}) {
		t.Errorf("played %v, want the spawn's column", move)
	}
}

func TestRookieCountsOnlyRowsOfExactlyTheWidth(t *testing.T) {
	// An O that overlaps the stack, as the preview piece may: it brings the
	// upper row's count to 6 without filling it, and the lower row's to 7.
	state := widePosition(t, tetris.Size{Width: 6, Height: 8}, "####../#####.", tetris.O)
	view := newRookieView(state.Board(), state.Spawn())
	if full := view.fullRows(tetris.Placement{Column: 3}); full != 1 {
		t.Errorf("counted %d full rows, want 1", full)
	}
	if full := view.fullRows(tetris.Placement{Column: 4}); full != 1 {
		t.Errorf("counted %d full rows where a filled one holds 7, want 1", full)
	}
}
