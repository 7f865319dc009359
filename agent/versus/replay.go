package versus

import (
	"io"

	"github.com/flipstack/flipstack/replay"
)

// WriteReplay writes the game as a replay, with the names of its two players.
func (g Game) WriteReplay(out io.Writer, names [2]string) error {
	position := replay.OfVersus(g.start)
	w, err := replay.NewWriter(out, replay.Header{Start: position, Player: names[0], Opponent: names[1]})
	if err != nil {
		return err
	}
	for _, move := range g.rounds {
		if err := position.Play(move); err != nil {
			return err
		}
		if err := w.Add(move, position); err != nil {
			return err
		}
	}
	if g.Forfeits != [2]string{} {
		return w.Forfeit(g.Forfeits)
	}
	// The writer sees for itself whether a side has lost.
	return w.Close(replay.Capped)
}
