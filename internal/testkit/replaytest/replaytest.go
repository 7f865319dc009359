// Package replaytest makes games and replays for tests.
package replaytest

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/replay"
)

// T is what the helpers need of a test, or of a property test's case.
type T interface {
	Helper()
	Fatal(args ...any)
}

// Must fails the test on an error.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Tetris returns a game of the [Tidy] bot.
func Tetris(t T, rules tetris.Rules, seed uint64, maxMoves int64) *replay.Game {
	t.Helper()
	state, err := tetris.New(rules, seed)
	Must(t, err)
	return &replay.Game{Position: replay.OfTetris(state), Choose: Tidy, MaxMoves: maxMoves}
}

// Tidy lands low and covers few cells. It lasts thousands of moves on a large board.
func Tidy(_ context.Context, p replay.Position) (replay.Move, error) {
	board := p.Tetris().Board()
	var best replay.Move
	leastCost, found := 0, false
	for _, placement := range p.Tetris().Placements(nil) {
		after, lines := board.After(placement)
		cost := 8*(after.AggregateHeight()+lines*board.Size().Width) + 3*placement.Row
		for column := 1; column < board.Size().Width; column++ {
			cost += max(after.Height(column)-after.Height(column-1), after.Height(column-1)-after.Height(column))
		}
		if !board.Fatal(placement) && (!found || cost < leastCost) {
			best, leastCost, found = replay.TetrisMove(placement), cost, true
		}
	}
	if !found {
		return best, replay.ErrNoMove
	}
	return best, nil
}

// Person presses random keys, and so makes fatal moves and slides under overhangs.
func Person(stream seed.Stream) replay.Chooser {
	return func(_ context.Context, p replay.Position) (replay.Move, error) {
		if p.Flip() != nil {
			presses := p.Moves()
			return presses[stream.IntN(len(presses))], nil
		}
		at := p.Tetris().Spawn()
		for range 3 {
			key := tetris.Key(stream.IntN(3))
			for _, key := range append(slices.Repeat([]tetris.Key{key}, stream.IntN(8)), tetris.Drop) {
				at, _ = p.Tetris().Press(at, key)
			}
		}
		return replay.TetrisMove(at), nil
	}
}

// A Recording is a replay beside the game that it was made from.
type Recording struct {
	Data      []byte
	Positions []replay.Position // one more than the moves
	Moves     []replay.Move
	End       replay.End
}

// Record plays a game to its end.
func Record(t T, game *replay.Game) Recording {
	t.Helper()
	var out bytes.Buffer
	w, err := replay.NewWriter(&out, replay.Header{Start: game.Position})
	Must(t, err)
	recording := Recording{Positions: []replay.Position{game.Position.Clone()}}
	for {
		move, err := game.Next(context.Background())
		if err == io.EOF {
			break
		}
		Must(t, err)
		Must(t, w.Add(move, game.Position))
		recording.Moves = append(recording.Moves, move)
		recording.Positions = append(recording.Positions, game.Position.Clone())
	}
	Must(t, w.Close(game.End()))
	recording.Data, recording.End = out.Bytes(), game.End()
	return recording
}

// Open opens and verifies a replay.
func Open(t T, data []byte) *replay.Reader {
	t.Helper()
	r, err := replay.Open(bytes.NewReader(data))
	Must(t, err)
	Must(t, r.Verify(context.Background(), nil))
	return r
}

// Feed returns a [replay.Game.Refill] that gives a scripted game of Tetris one of some pieces after each move.
func Feed(pieces []tetris.Piece) func(replay.Position) error {
	return func(p replay.Position) error {
		if len(pieces) == 0 || p.Tetris().Known() > p.Tetris().Rules().Preview {
			return nil
		}
		next := pieces[0]
		pieces = pieces[1:]
		return p.Tetris().Feed(next)
	}
}
