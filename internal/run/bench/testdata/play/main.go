// Play plays for each argument, which is "RULES GAMES MOVES FEATURES WEIGHTS" with commas within the lists. It prints
// the kernel's name, and a board from each argument's end. It imports little, so that it starts quickly.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/env/tetris"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// mark shows in an emulator's log where the moves begin and end, after a first one that sets up tables.
//
//go:noinline
func mark() {}

func main() {
	runtime.LockOSThread()
	fmt.Println(agent.Kernel())
	for _, argument := range os.Args[1:] {
		var rules, features, list string
		var games, moves int
		must(fmt.Sscan(argument, &rules, &games, &moves, &features, &list))
		var weights []float64
		for weight := range strings.SplitSeq(list, ",") {
			weights = append(weights, must(strconv.ParseFloat(weight, 64)))
		}
		var move func() (board any)
		if rules == "standard" {
			move = standardGames(features, weights, games)
		} else {
			move = modernGame(features, weights, rules)
		}
		board := move()
		mark()
		for range moves {
			board = move()
		}
		mark()
		fmt.Println(board)
	}
}

func standardGames(features string, weights []float64, count int) (move func() any) {
	bot := agent.Bot{Rules: tetris.DefaultRules(tetris.Standard), Search: agent.Search{Depth: 1}, Weights: weights}
	bot.Features = must(feature.Builtin().Select(features))
	policy := must(bot.Policy())
	games, moves := make([]*tetris.State, count), make([]tetris.Placement, count)
	for i := range games {
		games[i] = new(must(tetris.New(bot.Rules, uint64(i))))
	}
	return func() any {
		policy.ChooseAll(games, moves)
		for i, move := range moves {
			must(games[i].Play(move))
		}
		return games[count-1].Board()
	}
}

func modernGame(features string, weights []float64, ruleSet string) (move func() any) {
	bot := modernbot.Bot{Rules: must(modern.NamedRules(ruleSet)), Search: modernbot.Search{Nodes: 400}, Weights: weights}
	bot.Features = must(modernbot.Builtin().Select(features))
	policy := must(bot.Policy())
	// The overhang gives the move generator work, and the short queue lets so few nodes make a beam.
	at := modern.Position{
		Board: must(modern.ParseBoard("##......../#...##..##/##.#######/#######.##/###.######")),
		Queue: must(modern.ParsePieces("LSTIZ")),
	}
	state := must(modern.Scripted(bot.Rules, at, modern.Tally{}))
	return func() any {
		must(state.Play(must(policy.Choose(context.Background(), &state))))
		return state.Board()
	}
}
