package replay_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/replay"
)

// Record a game on given pieces, and look at the position after its second move.
func Example() {
	rules := tetris.DefaultRules(tetris.Standard)
	state, err := tetris.Scripted(rules, tetris.NewBoard(rules.Size), tetris.Tally{}, tetris.O)
	if err != nil {
		log.Fatal(err)
	}
	coming := []tetris.Piece{tetris.T, tetris.I}
	game := replay.Game{
		Position: replay.OfTetris(state),
		Refill: func(p replay.Position) error {
			if len(coming) == 0 {
				return nil
			}
			next := coming[0]
			coming = coming[1:]
			return p.Tetris().Feed(next)
		},
		// This bot takes each piece's first placement.
		Choose: func(_ context.Context, p replay.Position) (replay.Move, error) {
			return replay.TetrisMove(p.Tetris().Placements(nil)[0]), nil
		},
	}
	var file bytes.Buffer
	w, err := replay.NewWriter(&file, replay.Header{Start: game.Position, Player: "leftmost"})
	if err != nil {
		log.Fatal(err)
	}
	if err := game.Record(context.Background(), w, nil); err != nil {
		log.Fatal(err)
	}

	r, err := replay.Open(bytes.NewReader(file.Bytes()))
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	if err := r.SeekTo(2); err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Summary().Moves, "moves,", r.Summary().End)
	fmt.Println(r.Position().Tetris().Board(), "then", r.Position().Tetris().Piece())
	// Output:
	// 3 moves, out_of_pieces
	// #........./##......../#........./##......../##........ then I
}
