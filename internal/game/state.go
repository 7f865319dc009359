package game

import "time"

// A Move is what goes where. Each game numbers its own shapes, columns and rows.
type Move struct {
	Shape, Column, Row int
	// second is the same of the other side, in a [Round].
	second [3]int
	// Timing is zero unless the game was played against a clock.
	Timing Timing
}

// Timing says when a move was made, and what the clock did to its attack and garbage.
type Timing struct {
	// At is the time since the start of the game, in whole milliseconds.
	At time.Duration
	// Multiplier, which is above 0, scaled the attack. Travelling counts the queued rows that could not rise yet.
	Multiplier float64
	Travelling int
}

// Timed reports whether the move was made against a clock.
func (m Move) Timed() bool { return m.Timing != Timing{} }

// A Tally counts what a game has done so far. Garbage is the rows that rose.
type Tally struct{ Moves, Lines, Score, Attack, Garbage int64 }

// AttackPerPiece is 0 before the first move.
func (t Tally) AttackPerPiece() float64 { return float64(t.Attack) / float64(max(t.Moves, 1)) }

// An End says why a game stopped. Package replay explains each.
type End string

// The endings.
const (
	Lost        End = "lost"
	Solved      End = "solved"
	Capped      End = "capped"
	OutOfPieces End = "out_of_pieces"
	Forfeit     End = "forfeit"
	Finished    End = "finished"
	Quit        End = "quit"
	Unfinished  End = "unfinished"
)

// A State is a game between two moves.
type State interface {
	Rules() Rules
	Tally() Tally
	// End returns Lost, Solved or OutOfPieces if the position ends the game, and otherwise Unfinished.
	End() End
	// Height returns the rows of the stack, or 0 if the game has none.
	Height() int
	// Known names the pieces that a player sees, the current one first.
	Known() []string
	// Outcome words how the game stands, as in "Solved after 4 presses".
	Outcome() string

	// Moves lists the legal moves.
	Moves() []Move
	// Play makes a move. One that the rules forbid is an error and changes nothing.
	Play(Move) error
	Clone() State

	// Picture returns what draws the state, and follows the state as it changes.
	Picture() Picture
	Recordable
}

// A Standing is a [State] in which a player knows more than the board and the pieces.
type Standing interface {
	// Standing returns the rest, such as the held piece, under the keys of exported JSON.
	Standing() Fields
}
