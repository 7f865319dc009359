package env_test

import (
	"testing"

	"github.com/flipstack/flipstack/env"
	"github.com/flipstack/flipstack/flipbfs"
)

func flipAt(t *testing.T, rows string, options env.FlipOptions) *env.Flip {
	t.Helper()
	board, err := flipbfs.ParseBoard(rows)
	if err != nil {
		t.Fatal(err)
	}
	game, err := env.NewFlip(flipbfs.Rules{Size: board.Size(), Goal: flipbfs.Off, Toggle: flipbfs.Cross}, options)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := game.ResetTo(board); err != nil {
		t.Fatal(err)
	}
	return game
}

func TestFlipEndings(t *testing.T) {
	type ending struct {
		total                                  float64
		terminated, truncated, solved, illegal bool
	}
	for name, c := range map[string]struct {
		rows     string
		maxSteps int64
		actions  []int
		want     ending
	}{
		"at the goal":          {"#../##.", 0, []int{3}, ending{-1, true, false, true, false}},
		"after the goal":       {"#../##.", 0, []int{3, 0, 3}, ending{-1, true, false, true, false}},
		"already solved":       {".../...", 0, []int{0}, ending{0, true, false, true, false}},
		"no cell left":         {"#../##.", 0, []int{0, 1, 2, 4, 5, 3}, ending{-6, true, false, false, false}},
		"at the limit":         {"#../##.", 2, []int{0, 1}, ending{-2, false, true, false, false}},
		"solved at the limit":  {"#../##.", 1, []int{3}, ending{-1, true, true, true, false}},
		"a cell pressed twice": {"#../##.", 0, []int{0, 1, 0}, ending{-7, true, false, false, true}},
		"no such cell":         {"#../##.", 0, []int{-1}, ending{-7, true, false, false, true}},
	} {
		game, total := flipAt(t, c.rows, env.FlipOptions{MaxSteps: c.maxSteps}), 0.0
		for _, action := range c.actions {
			total += game.Step(action).Reward
		}
		end := game.Observe()
		if got := (ending{total, end.Terminated, end.Truncated, end.Info.Solved, end.Info.Illegal}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestFlipOfSixtyFourCells(t *testing.T) {
	rules := flipbfs.Rules{Size: flipbfs.Size{Width: 8, Height: 8}, Goal: flipbfs.On, Toggle: flipbfs.Cross}
	game, err := env.NewFlip(rules, env.FlipOptions{})
	if err != nil {
		t.Fatal(err)
	}
	solution, _ := rules.Solve(game.Reset(7).Board)
	for cell := range solution.Presses.Cells() {
		game.Step(rules.Size.Index(cell))
	}
	if err := game.Restore(game.Snapshot()); err != nil {
		t.Fatal(err)
	}
	if end := game.Observe(); !end.Info.Solved || !end.Observation.Pressed.Equal(solution.Presses) {
		t.Errorf("the solver's presses led to %+v", end)
	}
	if _, err := game.ResetTo(flipbfs.NewBoard(flipbfs.Size{Width: 4, Height: 4})); err == nil {
		t.Error("a board of another size was accepted")
	}
}
