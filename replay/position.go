// Package replay records games of Tetris and flip, and reads them back.
//
// A [Game] lets a bot play move by move, a [Writer] stores moves as they are
// made, and a [Reader] steps through them, seeks and verifies. All work in
// constant memory. A replay holds the pieces and where each locked, so reading
// it needs neither the bot nor the generator. docs/replay-format.md specifies the file.
//
// [OpenFile] also reads TETR.IO's files, and [Reader.Plays] gives a side's moves with what the player saw.
package replay

import (
	"fmt"

	"github.com/flipstack/flipstack/internal/game"
)

// A Position is a game of any kind between two moves. Every position has the methods
// Moves, which lists the legal moves, Play, Tally and End. [OfTetris] and its like make a
// position, and [Position.Tetris] and its like give the game's own state.
//
// Copies of a Position share one state. [Position.Clone] takes a snapshot.
type Position struct{ game.State }

// A Move is a Shape at a Column and a Row, as the game numbers them.
// [TetrisMove] and its like make a move from a game's own type.
type Move = game.Move

// A Tally counts Moves, Lines, Score, Attack and the Garbage that rose. A game leaves at zero
// what it does not count. A versus game counts turns as its moves, and adds up both sides' other counts.
type Tally = game.Tally

// An End says why a game stopped.
type End = game.End

// The endings. Where several apply, the first in this list counts.
const (
	Lost        = game.Lost // in flip, the bot had no press left to try; in versus, either side lost
	Solved      = game.Solved
	Forfeit     = game.Forfeit
	Finished    = game.Finished // a sprint reached its goal, or a side that is stored alone won its game
	Capped      = game.Capped
	OutOfPieces = game.OutOfPieces
	Quit        = game.Quit
	Unfinished  = game.Unfinished // the game is still going on, or its recording was cut off
)

// Clone returns a position that has a state of its own. The zero Position stays zero.
func (p Position) Clone() Position {
	if p.State == nil {
		return p
	}
	return Position{p.State.Clone()}
}

// Game returns "tetris" or "flip".
func (p Position) Game() string { return p.Rules().Game().Name }

// ending returns Lost or Solved if the position itself ends the game, and the fallback if not.
func (p Position) ending(fallback End) End {
	if end := p.End(); end == Lost || end == Solved {
		return end
	}
	return fallback
}

// checkSummary says why a game can't have stopped here with an ending and the causes of a forfeit.
func (p Position) checkSummary(end End, causes []string) error {
	resigned := end == Lost && p.Rules().Game().Resigns
	chosen := end == Finished || end == Capped || end == Quit || p.needsCause(end) || resigned
	if chosen && p.ending(end) == end || end != Unfinished && end == p.End() {
		return p.checkForfeits(end, causes)
	}
	return fmt.Errorf("the last position does not fit the ending %.30q", end)
}
