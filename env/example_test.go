package env_test

import (
	"fmt"
	"log"

	"github.com/flipstack/flipstack/env"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
)

// A player that always leaves the lowest board it can.
func ExampleTetris() {
	game, err := env.NewTetris(tetris.DefaultRules(tetris.Standard), env.TetrisOptions{MaxSteps: 20})
	if err != nil {
		log.Fatal(err)
	}
	game.Reset(1)
	result := game.Observe()
	for !result.Ended() {
		best, lowest := -1, 0
		for action := range game.Actions() {
			if board, legal := game.After(action); legal && (best < 0 || board.AggregateHeight() < lowest) {
				best, lowest = action, board.AggregateHeight()
			}
		}
		result = game.Step(best)
	}
	fmt.Println("steps:", result.Info.Steps, "truncated:", result.Truncated, "terminated:", result.Terminated)
	// Output: steps: 20 truncated: true terminated: false
}

func ExampleVector() {
	puzzle, err := env.NewFlip(flipbfs.DefaultRules(), env.FlipOptions{})
	if err != nil {
		log.Fatal(err)
	}
	puzzles, err := env.NewVector(puzzle, 2, env.SameStep)
	if err != nil {
		log.Fatal(err)
	}
	puzzles.Reset(1)
	results, err := puzzles.Step([]int{5, 99}) // There is no cell 99.
	if err != nil {
		log.Fatal(err)
	}
	for i, result := range results {
		fmt.Println("reward:", result.Reward, "illegal:", result.Info.Illegal, "reset:", puzzles.Final(i) != nil)
	}
	// Output:
	// reward: -1 illegal: false reset: false
	// reward: -17 illegal: true reset: true
}
