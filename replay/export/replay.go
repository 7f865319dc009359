package export

import (
	"context"
	"errors"
	"io"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/replay"
)

// Replay writes a span as a replay of its own, in which the moves keep their numbers.
// A span that stops before the game does ends as capped.
func Replay(ctx context.Context, w io.Writer, r *replay.Reader, span Span) error {
	if err := span.enter(r); err != nil {
		return err
	}
	header := r.Header()
	if header.Start = r.Position(); span.From > r.First() {
		header.Colors = ""
	}
	out, err := replay.NewWriter(w, header)
	if err != nil {
		return err
	}
	store := func(_ *moment, move game.Move) error { return out.Add(move, r.Position()) }
	if err := span.each(ctx, r, store); err != nil {
		return err
	}
	if span.To < r.Summary().Moves {
		return out.Close(replay.Capped)
	}
	return out.CloseFor(r.Summary().End, r.Summary().Forfeits)
}

// Side writes side 0 or 1 of a versus game as a replay of one player, whose garbage comes from no opponent.
func Side(ctx context.Context, w io.Writer, r *replay.Reader, side int) error {
	header := r.Header()
	if len(header.Names()) == 1 {
		return errors.New("the replay is not of a versus game")
	}
	if err := r.SeekSide(side, header.Start.Side(side).Tally().Moves); err != nil {
		return err
	}
	header.Start, header.Player, header.Opponent = r.Position().Side(side), header.Names()[side], ""
	if side > 0 {
		header.Model, header.Colors = header.OpponentModel, ""
	}
	header.OpponentModel = nil
	out, err := replay.NewWriter(w, header)
	if err != nil {
		return err
	}
	// A move is stored with the position before the side's next move, which has all the attacks between the two.
	var pending game.Move
	store := func(after game.State) error {
		if pending == (game.Move{}) {
			return nil
		}
		return out.Add(pending, replay.Position{State: game.Sides(after)[side]})
	}
	err = Whole(r).each(ctx, r, func(before *moment, turn game.Move) (err error) {
		if !before.passes(side, turn) {
			err = store(before.State)
			pending = turn.Side(side)
		}
		return err
	})
	if err == nil {
		err = store(r.Position().State)
	}
	if err != nil {
		return err
	}
	return out.CloseFor(endOfSide(r.Summary(), side), [2]string{r.Summary().Forfeits[side]})
}

// endOfSide returns how a versus game ended for a side whose own board is not lost.
func endOfSide(summary replay.Summary, side int) replay.End {
	switch {
	case summary.Winner == side+1:
		return replay.Finished
	case summary.End == replay.Lost && summary.Forfeits[side] != "":
		return replay.Lost
	case summary.End == replay.Unfinished || summary.End == replay.Capped:
		return summary.End
	}
	return replay.Quit
}
