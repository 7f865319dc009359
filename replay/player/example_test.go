package player_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
	"github.com/flipstack/flipstack/replay/player"
)

func ExampleReplay() {
	file, err := os.Open("game.replay")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	reader, err := replay.Open(file)
	if err != nil {
		log.Fatal(err)
	}
	defer reader.Close()
	// With the model that played, the player can say why it chose each move.
	model, err := models.Parse(reader.Header().Model, nil)
	if err != nil {
		log.Fatal(err)
	}
	if err := player.Replay(context.Background(), reader, player.Options{Model: model}); err != nil {
		log.Fatal(err)
	}
}

// Any function that chooses moves can be watched. This one takes the lowest placement.
func ExampleWatch() {
	state, err := tetris.New(tetris.DefaultRules(tetris.Standard), 7)
	if err != nil {
		log.Fatal(err)
	}
	lowest := func(_ context.Context, p replay.Position) (replay.Move, error) {
		return slices.MinFunc(p.Moves(), func(a, b replay.Move) int { return a.Row - b.Row }), nil
	}
	game := replay.Game{Position: replay.OfTetris(state), Choose: lowest}
	last, err := player.Watch(context.Background(), game, nil, player.Options{Title: "lowest first"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(last.Tally().Lines, "lines")
}
