package modernrow

import (
	"math"
	"slices"
	"time"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
)

const (
	// A row takes slowestFall at first, and a share of that for each ten lines. A
	// terminal repeats a held key slowly, so it never gets as fast as a console's.
	slowestFall = time.Second
	fallFactor  = 0.85
	fastestFall = 100 * time.Millisecond
	// A resting piece locks after lockDelay. Moving or turning it starts that
	// again, up to maxResets times for each lowest row that it reaches.
	lockDelay = 500 * time.Millisecond
	maxResets = 15
)

// controls steer the falling piece.
type controls struct {
	state *modernplay.State
	// held is true once hold was used for this piece. The state learns of it with the move.
	held    bool
	falling modern.Placement
	// fallen is the time since the piece last fell, and rested the time on the stack since the last reset.
	fallen, rested time.Duration
	resets, lowest int
}

func newControls(s game.State) ability.Controls {
	c := &controls{state: s.(*modernplay.State)}
	c.Played()
	return c
}

func (c *controls) Keys() []ability.Key {
	turns, halfTurn := "z x", []ability.Key(nil)
	if c.state.Core().Rules().HalfTurns {
		turns = "z x e"
		halfTurn = []ability.Key{{Runes: "e", Name: "e", About: "half turn", Press: c.steer(modern.HalfTurn)}}
	}
	return slices.Concat([]ability.Key{
		{Runes: "a", Special: "Left", Name: "Left  a", About: "move left",
			Label: "←→", Brief: "move", Press: c.steer(modern.Left)},
		{Runes: "d", Special: "Right", Name: "Right  d", About: "move right", Press: c.steer(modern.Right)},
		{Runes: "xw", Special: "Up", Name: "Up  x  w", About: "turn clockwise",
			Label: turns, Brief: "turn", Press: c.steer(modern.Clockwise)},
		{Runes: "zy", Name: "z  y", About: "turn anticlockwise", Press: c.steer(modern.Anticlockwise)},
	}, halfTurn, []ability.Key{
		{Runes: "c", Special: "Tab", Name: "c  Tab", About: "hold", Label: "c", Brief: "hold", Press: c.hold},
		{Runes: " ", Name: "Space", About: "hard drop: drop and lock",
			Label: "space", Brief: "drop", Press: c.lock, HardDrop: true},
		{Runes: "s", Special: "Down", Name: "Down  s", About: "soft drop: one row down",
			Label: "↓ v", Brief: "lower", Press: c.steer(modern.Down)},
		{Runes: "v", Special: "PgDn", Name: "v  PgDn", About: "all the way down, without locking",
			Press: c.steer(modern.Drop)},
		ability.Pause,
	})
}

func (c *controls) Click(int, int) *game.Move { return nil }
func (c *controls) Timed() bool               { return true }
func (c *controls) Played()                   { c.spawn(c.state.Core().Piece(), false) }

func (c *controls) spawn(piece modern.Piece, held bool) {
	at, fits := c.state.Core().Spawn(piece)
	if !fits && !held && !c.state.Core().Lost() && c.canHold() {
		c.spawn(c.state.Core().HoldChoice(), true) // Only the other piece can save the game.
		return
	}
	*c = controls{state: c.state, held: held, falling: at, lowest: at.Y}
}

func (c *controls) canHold() bool {
	_, fits := c.state.Core().Spawn(c.state.Core().HoldChoice())
	return fits
}

func (c *controls) hold() *game.Move {
	if !c.held && c.canHold() {
		c.spawn(c.state.Core().HoldChoice(), true)
	}
	return nil
}

func (c *controls) Seen() game.State {
	seen := *c.state
	if c.held {
		seen.Core().Swap() // The hold key has checked that it can.
	}
	return &seen
}

func (c *controls) Draw(on *scene.Scene) {
	c.Seen().(*modernplay.State).DrawPieces(on)
	on.Hold.Used = c.held
	on.Drop(modernplay.PieceAt(c.falling), modernplay.PieceAt(c.landing()))
}

func (c *controls) Wait(elapsed time.Duration) *game.Move {
	if c.resting() {
		c.fallen, c.rested = 0, c.rested+elapsed
		if c.rested >= lockDelay {
			return c.lock()
		}
		return nil
	}
	level := float64(c.state.Tally().Lines / 10)
	fall := max(fastestFall, time.Duration(float64(slowestFall)*math.Pow(fallFactor, level)))
	c.fallen += elapsed
	if c.fallen >= fall {
		c.press(modern.Down)
	}
	return nil
}

func (c *controls) steer(key modern.Key) func() *game.Move {
	return func() *game.Move {
		c.press(key)
		return nil
	}
}

func (c *controls) press(key modern.Key) {
	wasResting := c.resting()
	var moved bool
	c.falling, moved = c.state.Core().Press(c.falling, key)
	if !moved {
		return
	}
	if key == modern.Down || key == modern.Drop {
		c.fallen = 0
	}
	switch {
	case c.falling.Y < c.lowest:
		c.lowest, c.resets, c.rested = c.falling.Y, 0, 0
	case wasResting && c.resets < maxResets:
		c.resets, c.rested = c.resets+1, 0
	}
}

func (c *controls) resting() bool { return c.falling == c.landing() }

func (c *controls) landing() modern.Placement {
	landing, _ := c.state.Core().Press(c.falling, modern.Drop)
	return landing
}

func (c *controls) lock() *game.Move {
	move := modernplay.MoveOf(c.landing().Canonical())
	if c.held && c.falling.Piece == c.state.Core().Piece() {
		move = modernplay.Swapped(move)
	}
	return &move
}
