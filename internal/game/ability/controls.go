package ability

import (
	"time"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/scene"
)

// Controls turn a person's keys and clicks, and the passing of time, into moves.
// A method that returns a move returns nil while there is none yet.
type Controls interface {
	Keys() []Key
	Click(column, row int) *game.Move
	// Timed reports whether the game goes on by itself, and Wait lets time pass if so.
	Timed() bool
	Wait(elapsed time.Duration) *game.Move
	// Played says that a move was made.
	Played()
	// Seen returns the state as the keys so far have left it, which is what a hint is for.
	Seen() game.State
	// Draw adds the falling piece or the cursor to the state's scene.
	Draw(on *scene.Scene)
}

// A Key is one of the [Controls].
type Key struct {
	// Runes are the characters that stand for it, and Special the other keys by name, as in "Left Enter".
	Runes, Special string
	// Name and About make a line of the help, and Label and Brief an entry of the
	// footer. Either pair may be empty.
	Name, About  string
	Label, Brief string
	// Press is nil for an entry that only explains, and for [Pause].
	Press func() *game.Move
	// HardDrop marks the key that places a piece at once, so that a stray press is costly.
	HardDrop bool
}

// Pause is the key of a game that can be paused.
var Pause = Key{Runes: "p", Special: "Esc", Name: "p  Esc", About: "pause, or go on", Label: "p", Brief: "pause"}
