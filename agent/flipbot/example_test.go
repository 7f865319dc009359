package flipbot_test

import (
	"fmt"
	"log"

	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/flipbfs"
)

func ExampleBot() {
	bot := flipbot.Bot{Rules: flipbfs.DefaultRules(), Depth: 2, Features: []string{"unequal_neighbours"}, Weights: []float64{-1}}
	policy, err := bot.Policy()
	if err != nil {
		log.Fatal(err)
	}
	board, _ := flipbfs.ParseBoard("##../#.../...#/..##")
	var pressed []flipbfs.Cell
	for {
		cell, ok := policy.Choose(board, flipbfs.NewBoard(board.Size(), pressed...))
		if !ok {
			break
		}
		board, pressed = bot.Rules.Press(board, cell), append(pressed, cell)
	}
	fmt.Println(pressed, bot.Rules.Solved(board))
	// Output: [{0 0} {3 3}] true
}
