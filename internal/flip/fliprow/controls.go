package fliprow

import (
	"time"

	"github.com/flipstack/flipstack/internal/flip/flipplay"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/game/scene"
)

// controls move a cursor over the cells.
type controls struct {
	state  flipplay.State
	cursor game.Move
}

func newControls(s game.State) ability.Controls { return &controls{state: s.(flipplay.State)} }

func (c *controls) Keys() []ability.Key {
	return []ability.Key{
		{Name: "Mouse", About: "press a cell", Label: "click", Brief: "press"},
		{Runes: "a", Special: "Left", Name: "Arrows  a d w s", About: "move the cursor",
			Label: "←→↑↓", Brief: "move", Press: c.step(-1, 0)},
		{Runes: "d", Special: "Right", Press: c.step(1, 0)},
		{Runes: "w", Special: "Up", Press: c.step(0, -1)},
		{Runes: "s", Special: "Down", Press: c.step(0, 1)},
		{Runes: " ", Special: "Enter", Name: "Space  Enter", About: "press the cell at the cursor",
			Label: "space", Brief: "press", Press: func() *game.Move { return new(c.cursor) }},
	}
}

func (c *controls) step(right, down int) func() *game.Move {
	return func() *game.Move {
		to := game.Move{Column: c.cursor.Column + right, Row: c.cursor.Row + down}
		if c.state.Board.Size().Contains(flipplay.CellOf(to)) {
			c.cursor = to
		}
		return nil
	}
}

func (c *controls) Click(column, row int) *game.Move {
	c.cursor = game.Move{Column: column, Row: c.state.Board.Size().Height - 1 - row}
	return new(c.cursor)
}

func (c *controls) Seen() game.State              { return c.state }
func (c *controls) Timed() bool                   { return false }
func (c *controls) Wait(time.Duration) *game.Move { return nil }
func (c *controls) Played()                       {}

func (c *controls) Draw(on *scene.Scene) {
	at := c.state.Picture().Piece(c.cursor).At
	on.At(at.X, at.Y).Focused = true
}
