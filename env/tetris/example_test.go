package tetris_test

import (
	"fmt"
	"log"

	"github.com/flipstack/flipstack/env/tetris"
)

func ExampleState_Play() {
	rules := tetris.DefaultRules(tetris.Standard)
	board, err := tetris.ParseBoard(rules.Size, "#........./########..")
	if err != nil {
		log.Fatal(err)
	}
	game, err := tetris.Scripted(rules, board, tetris.Tally{}, tetris.O)
	if err != nil {
		log.Fatal(err)
	}
	placements := game.Placements(nil)
	rightmost := placements[len(placements)-1]
	lines, err := game.Play(rightmost)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rightmost, "clears", lines, "and leaves", game.Board())
	// Output: ##/## at column 8, row 0 clears 1 and leaves #.......##
}
