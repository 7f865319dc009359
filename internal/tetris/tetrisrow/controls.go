package tetrisrow

import (
	"time"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/internal/tetris/tetrisplay"
)

const (
	// A row takes slowestFall at first, and fallStep less for each ten lines.
	slowestFall = 800 * time.Millisecond
	fallStep    = 50 * time.Millisecond
	fastestFall = 150 * time.Millisecond
	// lockDelay is the least time that a resting piece leaves for a slide.
	lockDelay = 500 * time.Millisecond
)

// controls steer the falling piece. Under the wide rules it falls by itself.
// Under the standard ones it stays above the board until it is dropped.
type controls struct {
	state   *tetris.State
	falling tetris.Placement
	// sunk is how far an aimed piece is drawn below where it really is.
	sunk int
	// waited is the time since the piece last fell a row.
	waited time.Duration
}

func newControls(s game.State) ability.Controls {
	state := s.(*tetrisplay.State).Core()
	return &controls{state: state, falling: state.Spawn()}
}

func (c *controls) Keys() []ability.Key {
	return []ability.Key{
		{Runes: "a", Special: "Left", Name: "Left  a", About: "move left",
			Label: "←→", Brief: "move", Press: c.steer(tetris.Left)},
		{Runes: "d", Special: "Right", Name: "Right  d", About: "move right", Press: c.steer(tetris.Right)},
		{Runes: "w", Special: "Up", Name: "Up  w", About: "turn",
			Label: "↑", Brief: "turn", Press: c.steer(tetris.Turn)},
		{Runes: "s", Special: "Down", Name: "Down  s", About: "one row down; lock if it rests",
			Label: "↓", Brief: "lower", Press: c.lower},
		{Runes: " ", Name: "Space", About: "drop and lock",
			Label: "space", Brief: "drop", Press: c.lock, HardDrop: true},
		ability.Pause,
	}
}

func (c *controls) Click(int, int) *game.Move { return nil }
func (c *controls) Seen() game.State          { return (*tetrisplay.State)(c.state) }
func (c *controls) Timed() bool               { return c.state.Rules().Name == tetris.Wide }
func (c *controls) Played()                   { c.falling, c.sunk, c.waited = c.state.Spawn(), 0, 0 }
func (c *controls) Draw(on *scene.Scene) {
	on.Drop(tetrisplay.PieceAt(c.shown()), tetrisplay.PieceAt(c.landing()))
}

func (c *controls) Wait(elapsed time.Duration) *game.Move {
	wait := max(fastestFall, slowestFall-time.Duration(c.state.Tally().Lines/10)*fallStep)
	if c.falling == c.landing() {
		wait = max(wait, lockDelay)
	}
	c.waited += elapsed
	if c.waited < wait {
		return nil
	}
	return c.lower()
}

func (c *controls) steer(key tetris.Key) func() *game.Move {
	return func() *game.Move {
		c.falling, _ = c.state.Press(c.falling, key)
		return nil
	}
}

// lower takes the piece down a row, or locks it if it rests.
func (c *controls) lower() *game.Move {
	c.waited = 0
	switch {
	case c.shown() == c.landing():
		return c.lock()
	case c.Timed():
		c.falling, _ = c.state.Press(c.falling, tetris.Down)
	default:
		c.sunk++
	}
	return nil
}

func (c *controls) lock() *game.Move { return new(tetrisplay.MoveOf(c.landing())) }

func (c *controls) landing() tetris.Placement {
	landing, _ := c.state.Press(c.falling, tetris.Drop)
	return landing
}

// shown returns where the piece is drawn.
func (c *controls) shown() tetris.Placement {
	p := c.falling
	if c.sunk > 0 {
		p.Row = max(c.landing().Row, p.Row-p.Shape.Height()-c.sunk)
	}
	return p
}
