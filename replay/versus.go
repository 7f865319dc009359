package replay

import (
	"errors"
	"slices"

	"github.com/flipstack/flipstack/internal/game"
)

// maxCause is the most characters of a forfeit's cause that a replay keeps.
const maxCause = 1000

// Forfeit is [Writer.Close] for a versus game that one side gives up, or both.
// It takes the cause for each side that gives up.
func (w *Writer) Forfeit(causes [2]string) error { return w.CloseFor(Forfeit, causes) }

// CloseFor is [Writer.Close] with a cause for each side that is out of the game. A forfeit needs a cause, and so
// does a modern game that is lost although no board shows it, as when a player holds a piece that has no room.
func (w *Writer) CloseFor(end End, causes [2]string) error {
	for i, cause := range causes {
		letters := []rune(cause)
		causes[i] = string(letters[:min(len(letters), maxCause)])
	}
	return w.close(end, causes[:])
}

// needsCause reports whether an ending puts a side out of the game for a reason that the position doesn't show.
func (p Position) needsCause(end End) bool {
	return end == Forfeit || end == Lost && p.End() != Lost && p.Rules().Game().Attacks
}

// checkForfeits says why a summary's causes don't fit its ending.
func (p Position) checkForfeits(end End, causes []string) error {
	switch {
	case !p.needsCause(end) && causes != nil:
		return errors.New("a game that did not end in a forfeit has a cause for one")
	case !p.needsCause(end):
	case end == Forfeit && len(game.Sides(p.State)) == 1:
		return errors.New("only a versus game can be forfeited")
	case len(causes) != 2 || causes[0]+causes[1] == "":
		return errors.New("a forfeit needs a cause for one of the two sides, as does a loss that no board shows")
	}
	return nil
}

// judge completes the summary of a game that has ended in a position.
func (s *Summary) judge(final Position, end End, causes []string) {
	s.End = end
	copy(s.Forfeits[:], causes)
	verdicts := game.Verdicts(final.State, end, s.Forfeits)
	s.Winner = 1 + slices.Index(verdicts[:], game.Won)
}
