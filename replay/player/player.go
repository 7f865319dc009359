// Package player shows games in the terminal: a replay, a bot's game as it is played, or a person's own game.
//
// Each function takes over the process's terminal until the person quits, and
// restores the terminal however it ends. Ctrl-C, a signal to stop and a lost terminal
// count as a cancelled context: a recording is finished first, and
// the error is [context.Canceled]. On the screen, ? lists the keys.
package player

import (
	"context"

	"github.com/flipstack/flipstack/internal/ui/terminal"
	"github.com/flipstack/flipstack/replay"
)

// Options say how to show a game. The zero value is ready to use. The fields are:
//
//	Title    string        // heads the screen
//	Seed     *uint64       // shown beside the title
//	Round    string        // shown beside a timed game's clock, as in "round 2/9"
//	Colors   string        // colours the starting board, as in replay.Header
//	Model    *models.Model // explains moves and gives hints; it must be for the game's rules
//	Opponent Opponent      // the second side of a versus game
//	Speed    float64       // moves a second: 0 is easy to follow, and +Inf is as fast as possible;
//	                       // for a timed replay, a multiple of its real pace
//	Paused   bool          // wait for a key before the first move
//	ASCII    bool          // draw with ASCII characters alone
//	Bell     bool          // ring when rows clear and when the game ends
//
//	OpponentModel *models.Model // explains the second side's moves
//	Side          int           // the side in focus at first, 0 or 1
//	Practice      func(r *replay.Reader, side int) error // what the key t of Replay calls, at the position shown
type Options = terminal.Options

// An Opponent is the second side of a versus game. It has a Name and, for [Play],
// a Choose function (a [replay.Chooser]) and a Speed in moves a second.
type Opponent = terminal.Opponent

// Replay shows a recorded game, starting where the reader stands.
func Replay(ctx context.Context, reader *replay.Reader, options Options) error {
	return terminal.Replay(ctx, reader, options)
}

// Watch shows a bot playing, in constant memory, and returns the furthest
// position shown. If w is not nil, Watch records the moves shown and closes w.
func Watch(ctx context.Context, game replay.Game, w *replay.Writer, options Options) (replay.Position, error) {
	return terminal.Watch(ctx, game, w, options)
}

// WatchAll shows several bots side by side, move for move, each under its name.
// It returns each game's furthest position shown. The games must be of the same kind and size.
func WatchAll(ctx context.Context, games []replay.Game, names []string, options Options) ([]replay.Position, error) {
	return terminal.WatchAll(ctx, games, names, options)
}

// Play lets a person play from a position, and returns the last position. If w is
// not nil, Play records the moves and closes w. In a versus game the person has
// the first side, and the options' Opponent has the second.
func Play(ctx context.Context, start replay.Position, w *replay.Writer, options Options) (replay.Position, error) {
	return terminal.Play(ctx, start, w, options)
}
