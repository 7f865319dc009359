// Play makes so many moves in so many games, with features and weights given as
// NAME=WEIGHT, and prints the kernel's name. It imports little, so that it starts quickly.
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
	"strconv"
	"strings"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/feature"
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
	count, length := flag.Int("games", 1, ""), flag.Int("moves", 1, "")
	flag.Parse()
	bot := agent.Bot{Rules: tetris.DefaultRules(tetris.Standard), Search: agent.Search{Depth: 1}}
	var names []string
	for _, argument := range flag.Args() {
		name, weight, _ := strings.Cut(argument, "=")
		names, bot.Weights = append(names, name), append(bot.Weights, must(strconv.ParseFloat(weight, 64)))
	}
	bot.Features = must(feature.Builtin().Select(strings.Join(names, ",")))
	policy := must(bot.Policy())
	games, moves := make([]*tetris.State, *count), make([]tetris.Placement, *count)
	for i := range games {
		games[i] = new(must(tetris.New(bot.Rules, uint64(i))))
	}
	runtime.LockOSThread()
	for turn := range 1 + *length {
		policy.ChooseAll(games, moves)
		for i, move := range moves {
			must(games[i].Play(move))
		}
		if turn == 0 || turn == *length {
			mark()
		}
	}
	fmt.Print(agent.Kernel())
}
