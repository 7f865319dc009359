package agent_test

import (
	"fmt"
	"log"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
)

// A bot with four features and one piece of preview plays a thousand moves.
func Example() {
	features, err := feature.Builtin().Select("aggregate_height,lines,holes,bumpiness")
	if err != nil {
		log.Fatal(err)
	}
	rules := tetris.DefaultRules(tetris.Standard)
	rules.Preview = 1
	policy, err := agent.NewLookahead(features, []float64{-0.51, 0.76, -0.36, -0.18}, agent.DefaultSearch(rules.Preview))
	if err != nil {
		log.Fatal(err)
	}
	game, err := tetris.New(rules, 1)
	if err != nil {
		log.Fatal(err)
	}
	for range 1000 {
		move, ok := policy.Choose(&game)
		if !ok {
			break
		}
		if _, err := game.Play(move); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(game.Tally().Lines, "lines, lost:", game.Lost())
	// Output: 399 lines, lost: false
}
